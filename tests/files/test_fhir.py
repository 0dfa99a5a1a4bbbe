import base64
import json

import pytest
from nightrounds.udfs.files.fhir import resource_rows
from nightrounds.udfs.files.streams import File
from nightrounds.udfs.intake.known import IDENTIFIERS, known_identifiers


def rows(table, columns, *resources):
    content = "\n".join(map(json.dumps, resources)).encode()
    return [cells for _, cells in resource_rows(File("x.ndjson", content=content), table, columns)]


def document(data, content_type):
    attachment = {"contentType": content_type, "data": base64.b64encode(data).decode()}
    return {"resourceType": "DocumentReference", "id": "d", "content": [{"attachment": attachment}]}


@pytest.mark.parametrize(
    ("data", "content_type", "expected"),
    [
        ("头痛".encode(), "text/plain", ["头痛"]),
        ("头痛".encode("gbk"), "text/plain; charset=GBK", ["头痛"]),
        (b"<style>p{}</style><b>No</b> fever&amp;rash<br>Well", "text/html", ["No fever&rash\nWell"]),
        (b"%PDF", "application/pdf", [None]),
        ("发热咳嗽".encode("gbk"), "text/plain", None),
    ],
)
def test_an_attachment_gives_its_text(data, content_type, expected):
    assert rows("notes", ["text"], document(data, content_type)) == [expected]


@pytest.mark.parametrize("reference", ["Patient/7", "urn:uuid:7", "https://example.org/fhir/Patient/7/_history/2"])
def test_a_reference_in_any_form_gives_the_id(reference):
    resource = {"resourceType": "Observation", "id": "o", "subject": {"reference": reference}}
    assert rows("labs", ["patient_id"], resource) == [["7"]]


def test_a_panel_gives_a_row_for_each_component():
    parts = [
        {"code": {"text": "Systolic"}, "valueQuantity": {"value": 190, "code": "mm[Hg]"}},
        {"code": {"text": "Diastolic"}, "valueQuantity": {"value": 30, "comparator": "<"}},
    ]
    panel = {"resourceType": "Observation", "id": "o", "status": "entered-in-error", "component": parts}
    assert rows("labs", ["lab_id", "name", "value", "unit", "deleted"], panel) == [
        ["o/0", "Systolic", "190", "mm[Hg]", "True"],
        ["o/1", "Diastolic", "<30", None, "True"],
    ]


def test_a_patients_names_contacts_and_ids_are_known():
    patient = {
        "resourceType": "Patient",
        "id": "p",
        "name": [{"family": "Lee", "given": ["Ann", "B"]}],
        "contact": [{"name": {"text": "Bo Chan"}, "telecom": [{"value": "bo@example.org"}]}],
        "telecom": [{"value": "555-0100"}],
        "address": [{"line": ["1 Elm St"], "city": "Lynn", "state": "MA"}],
        "identifier": [{"value": "A123"}],
    }
    [[cell]] = rows("patients", [IDENTIFIERS], patient)
    assert set(known_identifiers([cell])) == {
        *(("NAME", "Ann B Lee"), ("NAME", "Bo Chan"), ("EMAIL", "bo@example.org"), ("PHONE", "555-0100")),
        *(("LOCATION", "1 Elm St"), ("LOCATION", "Lynn"), ("ID", "A123")),
    }


@pytest.mark.parametrize(("status", "stopped"), [("active", None), ("stopped", "2011-01-05")])
def test_a_course_that_is_over_has_an_end(status, stopped):
    request = {"resourceType": "MedicationRequest", "status": status, "authoredOn": "2011-01-05"}
    assert rows("medications", ["stopped_at"], request) == [[stopped]]


def test_a_resource_of_another_type_is_a_malformed_row():
    assert rows("labs", ["lab_id"], {"resourceType": "Patient"}, {}) == [None, None]
