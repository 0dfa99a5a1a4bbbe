import json

import pyarrow.parquet as pq
import pytest
import typer
from nightrounds.jobs.cli.search import evaluate_search, search, similar
from nightrounds.jobs.search import open_search
from nightrounds.schemas.errors import InputError, SettingsError
from nightrounds.udfs.keys import KEY_VARIABLE, Key
from nightrounds.udfs.text.options import SiteTerm, TextOptions
from typer.testing import CliRunner

SECRET = "a key that is long enough"
KEY = Key(SECRET.encode())
QUERY = "adults with TIRDA without spikes"
# A note's id, patient, age, impression and fingerprint. Those from `alike` on are near `source`, in order.
NOTES = [
    ("source", "ann", 40, "TIRDA on the left. No spikes. [bold]\x1b[2J", [9, 9, 0]),
    ("second", "ann", 41, "Some TIRDA, among a great many other words that make this report the longer.", [9, 9, 0.1]),
    ("excluded", "bob", 40, "Spikes.", [9, 9, 0.2]),
    ("child", "cat", 7, "Slowing.", [9, 9, 0.3]),
    ("ageless", "dan", None, "TIRDA.", [9, 9, 0.4]),
    ("denies", "eve", 40, "No TIRDA.", [9, 9, 0.5]),
    ("alike", "fay", 40, "Slowing.", [9, 9, 1]),
    ("less alike", "gus", 40, "Slowing.", [9, 8, 2]),
    ("least alike", "hal", 40, "Slowing.", [8, 7, 3]),
    ("unlike", "ivy", 40, "Slowing.", [-9, -9, 9]),
]
KEYS = {name: KEY.pseudonym("note", name) for name, *_ in NOTES}

app = typer.Typer()
for command in (search, similar, evaluate_search):
    app.command()(command)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def lines(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]


@pytest.fixture(scope="module")
def out(publish):
    reports = [
        {"key": KEYS[name], "patient_key": patient, "age": age, "text": f"IMPRESSION: {text}", "eeg_keys": [name]}
        for name, patient, age, text, _ in NOTES
    ]
    fingerprints = [
        {"eeg_key": name, "patient_key": patient, "note_key": KEYS[name], "fingerprint": values}
        for name, patient, _, _, values in NOTES
    ]
    unlinked = {"eeg_key": "unlinked", "patient_key": "joe", "fingerprint": [9, 9, 0.05]}
    return publish(reports, [*fingerprints, unlinked], key_check=KEY.check)


def test_neighbours_keep_to_filters_and_exclusions(out):
    found = lines("search", "--out", out, QUERY)
    assert [(line["eeg_key"], line["match"], line["neighbour_of"]) for line in found] == [
        ("source", "full", None),
        *((name, "neighbour", KEYS["source"]) for name in ("alike", "less alike", "least alike")),
    ]
    assert [line["patient_key"] for line in lines("search", "--out", out, QUERY, "--exact")] == ["ann"]


def test_a_neighbour_never_passes_a_full_match(out):
    found = lines("search", "--out", out, "TIRDA")
    assert [line["match"] for line in found] == ["full", "full", "neighbour", "neighbour"]
    assert [line["score"] for line in found] == sorted((line["score"] for line in found), reverse=True)


def test_the_table_explains_itself_and_prints_text_as_text(out):
    shown = run("search", "--out", out, QUERY).stdout
    for expected in ("Excluded  spike in the findings", "18 and over", "«TIRDA»", "No «spikes». [bold]", "10 of 11"):
        assert expected in shown
    assert "signal neighbour of 1" in shown
    assert "\x1b" not in shown


def test_json_goes_alone_to_standard_output(out):
    result = run("search", "--out", out, QUERY, "--json", "--top", 1)
    assert json.loads(result.stdout)["highlights"][0] == {"start": 12, "end": 17, "denied": False}
    assert "Included" in result.stderr


def test_a_cohort_file_has_no_text_and_no_partial_match(out, tmp_path):
    run("search", "--out", out, "left TIRDA", "--cohort", tmp_path / "cohort.parquet")
    rows = pq.read_table(tmp_path / "cohort.parquet").to_pylist()
    assert [row["match"] for row in rows if row["match"] != "neighbour"] == ["full"]
    assert "TIRDA" not in str(rows)


def test_similar_lists_other_recordings_nearest_first(out):
    assert [line["eeg_key"] for line in lines("similar", "--out", out, "source", "--top", 2)] == ["unlinked", "second"]


@pytest.mark.parametrize(("like", "message"), [("nothing", "No recording"), ("new.edf", "cannot be compared")])
def test_similar_refuses_an_unknown_key_and_another_version(out, like, message):
    with pytest.raises(SettingsError, match=message):
        run("similar", "--out", out, like)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ids.jsonl", json.dumps({"query": QUERY, "relevant": ["source", "alike", "gone"]})),
        ("keys.csv", f"query,note_key,relevant\n{QUERY},{KEYS['source']},1\n{QUERY},{KEYS['alike']},1\n{QUERY},x,0\n"),
    ],
)
def test_evaluation_shows_what_neighbours_add(out, tmp_path, monkeypatch, name, content):
    monkeypatch.setenv(KEY_VARIABLE, SECRET)
    (tmp_path / name).write_text(content)
    rows = lines("evaluate-search", "--out", out, tmp_path / name)
    found = {row["model"]: row["map"] for row in rows if row["dictionary"]}
    assert (len(rows), found["Case 1"], found["Case 2"]) == (10, 0.5, 1)


@pytest.mark.parametrize(
    ("content", "secret", "error", "message"),
    [
        ('{"query": "spikes"}', SECRET, InputError, "line 1"),
        ('{"query": "spikes", "relevant": ["gone"]}', SECRET, InputError, "No note"),
        ('{"query": "spikes", "relevant": ["source"]}', "", SettingsError, "no key"),
        ('{"query": "spikes", "relevant": ["source"]}', SECRET * 2, SettingsError, "another key"),
    ],
)
def test_unusable_judgments(out, tmp_path, monkeypatch, content, secret, error, message):
    monkeypatch.setenv(KEY_VARIABLE, secret)
    (tmp_path / "judged.jsonl").write_text(content)
    with pytest.raises(error, match=message):
        run("evaluate-search", "--out", out, tmp_path / "judged.jsonl")


def test_a_site_vocabulary_is_read_in_queries(publish, tmp_path):
    options = TextOptions(terms=(SiteTerm("blue funk", "syncope", "symptom"),))
    out = publish([{"key": "a", "text": "Two faints, called syncope."}], options=options)
    (tmp_path / "terms.csv").write_text("term,concept,kind\nblue funk,syncope,symptom\n")
    (tmp_path / "site.toml").write_text('[text]\nvocabularies = ["terms.csv"]\n')
    assert [
        line["note_key"] for line in lines("search", "--out", out, "blue funk", "--config", tmp_path / "site.toml")
    ] == ["a"]


def test_an_empty_index_finds_nothing_and_says_why(publish):
    out = publish([])
    assert open_search(out).search("left spikes in men over 60 without zebras").hits == []
    assert "search.note_types" in run("search", "--out", out, "crystalline lens").stdout
