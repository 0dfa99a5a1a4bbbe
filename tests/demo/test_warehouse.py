import json
import re
from collections import Counter

import pyarrow as pa
import pyarrow.csv as csv
import pyarrow.parquet as parquet
import pytest
from nightrounds.jobs.demo.warehouse import charts, write_warehouse
from nightrounds.schemas.card import FEWEST_PATIENTS
from nightrounds.schemas.inputs import INPUTS
from nightrounds.udfs.labs.normalise import normalise_labs


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warehouse")
    write_warehouse(folder)
    return folder


@pytest.fixture(scope="module")
def tables(folder):
    as_text = csv.ConvertOptions(column_types={"value": pa.string()})
    return {path.stem: parquet.read_table(path).to_pylist() for path in folder.glob("*.parquet")} | {
        "labs": csv.read_csv(folder / "labs.csv", convert_options=as_text).to_pylist(),
        "notes": [json.loads(line) for line in (folder / "notes.jsonl").read_text("utf-8").splitlines()],
    }


@pytest.fixture(scope="module")
def many():
    return list(charts(1000, 3))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.*")}


def test_the_seed_alone_decides_the_bytes(folder, tmp_path):
    write_warehouse(tmp_path)
    assert contents(tmp_path) == contents(folder)
    write_warehouse(tmp_path, seed=1, recordings=False)
    assert contents(tmp_path)["notes.jsonl"] != contents(folder)["notes.jsonl"]


def test_tables_are_in_the_native_layout_and_refer_to_each_other(tables):
    assert set(tables) == set(INPUTS)
    for name, rows in tables.items():
        assert all(row[column] is not None for row in rows for column in INPUTS[name].required)
        for key, owner in (("patient_id", "patients"), ("encounter_id", "encounters")):
            assert {row[key] for row in rows if key in row} <= {row[key] for row in tables[owner]}


def test_notes_carry_their_patients_identifiers(tables):
    patients = {row["patient_id"]: row for row in tables["patients"]}
    assert Counter(row["name"].isascii() for row in patients.values()) == {True: 200, False: 200}
    assert all(patients[note["patient_id"]]["mrn"] in note["text"] for note in tables["notes"] if note["text"])


def test_one_note_each_is_amended_deleted_and_empty(tables):
    notes = tables["notes"]
    assert len(notes) - len({note["note_id"] for note in notes}) == 1
    assert len({(note["note_id"], note["updated_at"]) for note in notes}) == len(notes)
    assert sum(note["deleted"] for note in notes) == 1
    assert sum(not note["text"] for note in notes) == 1


def test_only_the_planted_labs_are_unreadable(tables):
    rows = normalise_labs(pa.RecordBatch.from_pylist(tables["labs"])).to_pylist()
    odd = Counter((row["name_status"], row["value_status"], row["unit_status"]) for row in rows)
    assert odd.pop(("known", "number", "canonical")) > 2000
    assert odd.pop(("known", "qualitative", "not_applicable")) + odd.pop(("known", "grade", "not_applicable")) > 100
    assert odd == {
        ("unknown", "number", "unknown"): 2,
        ("known", "number", "unknown"): 2,
        ("known", "text", "not_applicable"): 2,
    }


@pytest.mark.parametrize("language", ["zh", "en"])
def test_bleeds_cover_every_plan_and_course(language):
    bleeds = [chart for chart in charts() if (chart.kind, chart.language) == ("ich", language)]
    assert Counter(chart.answer for chart in bleeds) == {"I": 7, "IIA": 8, "IIB": 5, "undecidable": 4}
    assert sum(not chart.rows["diagnoses"] for chart in bleeds) == 1
    scans = [(sum("CT" in note["note_type"] for note in chart.rows["notes"]), chart.stay_hours) for chart in bleeds]
    assert scans.count((2, None)) == 1


def test_recordings_can_be_left_out(tmp_path):
    write_warehouse(tmp_path, patients=10, recordings=False)
    assert not {"eeg.parquet", "recordings"} & {path.name for path in tmp_path.iterdir()}


def test_each_recording_bears_its_patients_name(folder, tables):
    names = {row["patient_id"]: row["name"].replace(" ", "_").encode() for row in tables["patients"]}
    assert all(names[row["patient_id"]] in (folder / row["path"]).read_bytes()[:256] for row in tables["eeg"])
    assert {row["note_id"] is None for row in tables["eeg"]} == {True, False}


def test_every_class_can_be_trained_on_and_open_admissions_have_no_label(tables):
    classes = Counter((row["task"], row["label"]) for row in tables["labels"] if row["task"] != "ich")
    assert len(classes) == 2 + 4
    assert min(classes.values()) >= FEWEST_PATIENTS
    still_in = {row["encounter_id"] for row in tables["encounters"] if row["discharged_at"] is None}
    assert len(still_in) > 40
    assert not still_in & {row["encounter_id"] for row in tables["labels"]}


@pytest.mark.parametrize(("answer", "abnormal_eeg"), [("autoimmune", 0.58), ("infectious", 0.26)])
def test_the_classes_overlap_at_the_studys_rates(many, answer, abnormal_eeg):
    patterns = [chart.study.pattern for chart in many if chart.answer == answer]
    assert 1 - patterns.count("normal") / len(patterns) == pytest.approx(abnormal_eeg, abs=0.1)


def test_no_two_notes_are_alike_and_no_markup_is_left(many):
    texts = [note["text"] for chart in many for note in chart.rows["notes"] if note["text"]]
    assert len(set(texts)) == len(texts)
    assert not re.search("[{}<>|]", "".join(texts))
