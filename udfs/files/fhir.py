"""FHIR R4 resources as rows of the native tables."""

import base64
import json
from collections.abc import Callable, Iterator, Sequence
from email.message import Message
from html.parser import HTMLParser
from typing import Any

from ..intake.known import IDENTIFIERS
from ..text.note_types import note_type
from .jsonl import json_lines
from .records import Cells
from .streams import File

Resource = dict[str, Any]
Row = dict[str, str | None]

# The ids of the documents that a note replaces, one a line.
REPLACES = "_replaces"
_VOID = ("entered-in-error", "cancelled", "refuted", "not-done", "not-taken")


def _all(node: Any, path: str) -> list[Any]:
    """The values at a dotted path, through any lists on the way."""
    found = [node]
    for step in path.split("."):
        children = (parent.get(step) for parent in found if isinstance(parent, dict))
        found = [item for child in children for item in (child if isinstance(child, list) else [child])]
    return [value for value in found if value is not None]


def _first(node: Any, *paths: str) -> str | None:
    return next((value for path in paths for value in _all(node, path) if isinstance(value, str)), None)


def _lines(node: Any, *paths: str) -> str:
    return "\n".join(value for path in paths for value in _all(node, path) if isinstance(value, str))


def _wording(node: Any, path: str) -> str | None:
    return _first(node, f"{path}.text", f"{path}.coding.display")


def _code(node: Any, system: str) -> str | None:
    return next((c.get("code") for c in _all(node, "code.coding") if system in c.get("system", "").lower()), None)


def _target(reference: str | None) -> str | None:
    """The id in `Patient/7`, `https://host/fhir/Patient/7/_history/2` or `urn:uuid:7`."""
    return reference and reference.split("/_history/")[0].rpartition("/")[2].removeprefix("urn:uuid:")


def _common(resource: Resource) -> Row:
    status = _first(resource, "docStatus"), _first(resource, "status", "verificationStatus.coding.code")
    encounter = _first(resource, "encounter.reference", "context.encounter.reference", "context.reference")
    return {
        "patient_id": _target(_first(resource, "subject.reference")),
        "encounter_id": _target(encounter),
        "updated_at": _first(resource, "meta.lastUpdated"),
        "deleted": str(any(value in _VOID for value in status)),
    }


def _patient(resource: Resource) -> Iterator[Row]:
    people = [*_all(resource, "name"), *_all(resource, "contact.name")]
    names = [" ".join(_lines(name, "given", "family").split()) for name in people]
    maiden = [e for e in _all(resource, "extension") if e.get("url", "").endswith("mothersMaidenName")]
    places = [*_all(resource, "address"), *_all(resource, "contact.address"), *_all(resource, "extension.valueAddress")]
    contacts = _lines(resource, "telecom.value", "contact.telecom.value").split("\n")
    identifiers = {
        "name": "\n".join([*names, _lines({"n": people, "m": maiden}, "n.text", "m.valueString")]),
        "address": _lines({"a": places}, "a.text", "a.line", "a.city", "a.district", "a.postalCode"),
        "phone": "\n".join(value for value in contacts if "@" not in value),
        "email": "\n".join(value for value in contacts if "@" in value),
        "id": _lines(resource, "identifier.value"),
    }
    yield {
        "patient_id": _first(resource, "id"),
        "birth_date": _first(resource, "birthDate"),
        "sex": _first(resource, "gender"),
        IDENTIFIERS: json.dumps(identifiers, ensure_ascii=False),
    }


def _encounter(resource: Resource) -> Iterator[Row]:
    start, end = _first(resource, "period.start"), _first(resource, "period.end")
    yield {
        "encounter_id": _first(resource, "id"),
        "admitted_at": start,
        # A finished encounter with no end must not pass for an open one.
        "discharged_at": end or (start if resource.get("status") == "finished" else None),
        "department": _wording(resource, "serviceType"),
    }


class _PageText(HTMLParser):
    _BLOCKS = frozenset({"p", "div", "br", "tr", "li", "h1", "h2", "h3", "h4", "h5", "h6"})

    def __init__(self, page: str) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden = False
        self.feed(page)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in ("script", "style")
        self.pieces.append("\n" if tag in self._BLOCKS else " " if tag in ("td", "th") else "")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self.pieces.append("\n" if tag in self._BLOCKS - {"br"} else "")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(data)


def _attached_text(attachments: Sequence[Resource]) -> str | None:
    """The text of the first plain attachment, or else of the first in HTML."""
    for wanted in ("text/plain", "text/html"):
        for attachment in attachments:
            header = Message()
            header["content-type"] = attachment.get("contentType", "text/plain")
            if header.get_content_type() == wanted and attachment.get("data"):
                text = base64.b64decode(attachment["data"]).decode(header.get_content_charset("utf-8"))
                return text if wanted == "text/plain" else "".join(_PageText(text).pieces)
    return None


def _document(resource: Resource) -> Iterator[Row]:
    replaced = [link for link in _all(resource, "relatesTo") if link.get("code") == "replaces"]
    yield {
        "note_id": _first(resource, "id"),
        "text": _attached_text(_all(resource, "content.attachment")),
        "note_type": _wording(resource, "type") or _wording(resource, "category"),
        "written_at": _first(resource, "date", "content.attachment.creation", "context.period.start"),
        "author": _lines(resource, "author.display", "authenticator.display"),
        REPLACES: "\n".join(_target(_first(link, "target.reference")) or "" for link in replaced) or None,
    }


def _report(resource: Resource) -> Iterator[Row]:
    """Imaging and EEG reports only: the others repeat an export's documents and observations."""
    kinds = (note_type(_wording(resource, path)) for path in ("category", "code"))
    if kind := next((kind for kind in kinds if kind in ("imaging", "eeg")), None):
        yield {
            "note_id": f"DiagnosticReport/{resource['id']}",
            "text": _attached_text(_all(resource, "presentedForm")) or _first(resource, "conclusion"),
            "note_type": kind,
            "written_at": _first(resource, "issued", "effectiveDateTime", "effectivePeriod.start"),
            "author": _lines(resource, "resultsInterpreter.display"),
        }


def _value(part: Resource) -> str | None:
    if number := _first(part, "valueQuantity.value"):
        return (_first(part, "valueQuantity.comparator") or "") + number
    if isinstance(part.get("valueBoolean"), bool):
        return "positive" if part["valueBoolean"] else "negative"
    return _first(part, "valueString", "valueInteger") or _wording(part, "valueCodeableConcept")


def _observation(resource: Resource) -> Iterator[Row]:
    """A panel, such as a blood pressure, gives a row for each component."""
    parts = {f"{resource['id']}/{index}": part for index, part in enumerate(_all(resource, "component"))}
    if not parts or _value(resource):
        parts[resource["id"]] = resource
    for lab_id, part in parts.items():
        yield {
            "lab_id": lab_id,
            "name": _wording(part, "code") or _first(part, "code.coding.code"),
            "loinc": _code(part, "loinc"),
            "value": _value(part),
            "unit": _first(part, "valueQuantity.code", "valueQuantity.unit"),
            "specimen": _first(resource, "specimen.display"),
            "collected_at": _first(resource, "effectiveDateTime", "effectiveInstant", "effectivePeriod.start"),
            "resulted_at": _first(resource, "issued"),
        }


def _condition(resource: Resource) -> Iterator[Row]:
    """A problem-list entry belongs to no encounter, and so is no diagnosis of one."""
    if "encounter" in resource:
        yield {"code": _code(resource, "icd") or _first(resource, "code.coding.code", "code.text")}


def _medication(resource: Resource) -> Iterator[Row]:
    period = "dosageInstruction.timing.repeat.boundsPeriod"
    start = _first(resource, "effectiveDateTime", "effectivePeriod.start", f"{period}.start", "authoredOn")
    # A single dose, or a course that is over and does not say since when, must not count as taken for ever.
    over = resource.get("status") in ("stopped", "completed") and (_first(resource, "meta.lastUpdated") or start)
    end = start if resource["resourceType"] == "MedicationAdministration" else over or None
    yield {
        "name": _wording(resource, "medicationCodeableConcept")
        or _first(resource, "medicationReference.display")
        or _wording(resource, "contained.code")
        or _first(resource, "medicationReference.reference"),
        "started_at": start,
        "stopped_at": _first(resource, "effectivePeriod.end", f"{period}.end") or end,
    }


RESOURCES: dict[str, dict[str, Callable[[Resource], Iterator[Row]]]] = {
    "patients": {"Patient": _patient},
    "encounters": {"Encounter": _encounter},
    "notes": {"DocumentReference": _document, "DiagnosticReport": _report},
    "labs": {"Observation": _observation},
    "diagnoses": {"Condition": _condition},
    "medications": dict.fromkeys(("MedicationRequest", "MedicationStatement", "MedicationAdministration"), _medication),
}


def resource_rows(file: File, table: str, columns: Sequence[str]) -> Iterator[tuple[int, Cells | None]]:
    """The table's rows in a file of resources, with None for a line that is not such a resource."""
    for line, resource in json_lines(file):
        try:
            rows = _rows(resource or {}, table)
        except (ValueError, LookupError, TypeError, AttributeError):
            yield line, None
            continue
        for row in rows:
            yield line, [value if isinstance(value := row.get(name), str) else None for name in columns]


def _rows(resource: Resource, table: str) -> list[Row]:
    return [_common(resource) | row for row in RESOURCES[table][resource["resourceType"]](resource)]
