import gzip
import json

import pytest
from nightrounds.models.evaluation.reader import read_gold
from nightrounds.schemas.errors import InputError, SettingsError


def lines(folder, *records):
    path = folder / "gold.jsonl.gz"
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    return path


def brat(folder, text, *annotations):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes("\r\n".join(annotations).encode())
    return folder


def span(label, start=0, end=3, **more):
    return {"start": start, "end": end, "label": label, **more}


def described(note):
    return [(note.text[span.start : span.end], span.label.name, span.assertion) for span in note.spans]


def test_labels_are_mapped_and_the_rest_reported(tmp_path):
    spans = [span("Patient-Name"), span("SIGN_SYMPTOM", assertion="Negated"), span("Dx"), span("colour")]
    spans += [span("section:diagnosis"), span("drug", assertion="odd")]
    (note,) = read_gold(lines(tmp_path, {"id": 7, "text": "abc", "spans": spans}), {"dx": "disease"})
    assert [(label, assertion) for _, label, assertion in described(note)] == [
        ("NAME", None),
        ("symptom", "absent"),
        ("disease", None),
        ("diagnosis", None),
        ("treatment", None),
    ]
    assert (note.id, note.unmapped) == ("7", ("colour", "assertion odd"))


def test_a_mapping_to_nothing_is_refused(tmp_path):
    with pytest.raises(SettingsError, match="'illness'"):
        read_gold(tmp_path, {"dx": "illness"})


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"spans": []}, "line 2: `text`"),
        ({"text": "secret"}, "line 2: `spans`"),
        ({"id": "a", "text": "secret", "spans": []}, "line 2: the id repeats that of line 1"),
        ({"text": "secret", "spans": [[0, 3]]}, "line 2, span 1: a span is an object"),
        ({"text": "secret", "spans": [span("NAME", "0")]}, "line 2, span 1: `start`"),
        ({"text": "secret", "spans": [span("NAME", 0, 9)]}, "line 2, span 1: 0 to 9"),
        ({"text": "secret", "spans": [span("colour")]}, r"none of its labels .*\(colour\)"),
        ({"text": "secret", "spans": []}, "no spans"),
    ],
)
def test_bad_json_lines(tmp_path, record, cause):
    with pytest.raises(InputError, match=f"gold.jsonl.gz.*{cause}") as raised:
        read_gold(lines(tmp_path, {"id": "a", "text": "", "spans": []}, record))
    assert "secret" not in str(raised.value)


def test_brat_attributes_events_and_discontinuous_spans(tmp_path):
    annotations = [
        "A1\tNegated E1",
        "T1\tSymptom 3 8\tfever",
        "E1\tSymptom:T1 ",
        "T2\tSymptom 10 13;22 26\tarm pain",
        "T3\tDisease 28 32\tgout",
        "A2\tCertainty T3 Suspected",
        "N1\tReference T3 site:g1\tgout",
        "R1\tCauses Arg1:T3 Arg2:T2",
        "#1\tAnnotatorNotes T1\tchecked",
    ]
    (note,) = read_gold(brat(tmp_path, "No fever. arm and leg pain, gout", *annotations))
    assert described(note) == [
        ("fever", "symptom", "absent"),
        ("arm and leg pain", "symptom", "present"),
        ("gout", "disease", "possible"),
    ]
    assert note.spans[2].meaning == "site:g1"


@pytest.mark.parametrize("offsets", ["6 8", "4 6"])
def test_brat_offsets_count_a_crlf_as_two_characters_or_one(tmp_path, offsets):
    (note,) = read_gold(brat(tmp_path, "𠮷\r\n乙\r\n发热", f"T1\t症状 {offsets}\t发热"))
    assert described(note) == [("发热", "symptom", None)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("T1 Symptom 0 5 fever", "standoff"), ("T1\tSymptom 1 5\tfever", "offsets"), ("A1\tNegated T9", "refers to")],
)
def test_bad_brat(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"a.ann, line 1: .*{cause}"):
        read_gold(brat(tmp_path, "fever", line))


def test_brat_needs_notes_and_their_texts(tmp_path):
    with pytest.raises(InputError, match="holds no notes"):
        read_gold(tmp_path)
    (tmp_path / "a.ann").touch()
    with pytest.raises(InputError, match=r"no a\.txt"):
        read_gold(tmp_path)
