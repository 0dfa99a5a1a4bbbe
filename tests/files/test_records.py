import gzip

import pytest
from nightrounds.schemas.errors import InputError
from nightrounds.udfs.files.records import file_batches
from nightrounds.udfs.files.streams import File

COLUMNS = ["note_id", "text"]
CLEAN = [("007", 'He said "no",\nthen left; later'), ("8", "头痛，发热")]
BODY = '007{0}"He said ""no"",\nthen left; later"\n8{0}头痛，发热\n'


def rows(tmp_path, content, name="notes.csv", encoding="utf-8"):
    path = tmp_path / name
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    kind = "csv" if ".csv" in name else "jsonl"
    batches = file_batches(File(str(path), encoding), kind, COLUMNS, COLUMNS)
    return [row["_malformed"] or (row["note_id"], row["text"]) for batch in batches for row in batch.to_pylist()]


@pytest.mark.parametrize(
    "content",
    [
        "note_id,text\n" + BODY.format(","),
        "\ufeffnote_id,text\n" + BODY.format(","),
        ("note_id,text\n" + BODY.format(",")).replace("\n", "\r\n"),
        ("note_id,text\n" + BODY.format(",")).replace("\n", "\r"),
        "note_id;text\n" + BODY.format(";"),
        "sep=;\nnote_id;text\n" + BODY.format(";"),
        "note_id\ttext\n" + BODY.format("\t"),
        " Note ID , TEXT \n" + BODY.format(","),
        "NoteId,Text,,\n" + BODY.format(",") + ",,,\n\n  \n",
        'Ward 3 export, "March"\n,\n\nnote_id,text\n' + BODY.format(","),
        "note_id,text\n" + BODY.format(",").replace("\n8", "\nnote_id,text\n8"),
        "note_id, text\n" + BODY.format(", "),
    ],
)
def test_a_csv_as_people_save_it_gives_the_clean_rows(tmp_path, content):
    assert rows(tmp_path, content) == CLEAN


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_a_named_encoding_is_read(tmp_path, encoding):
    assert rows(tmp_path, "note_id,text\n" + BODY.format(","), encoding=encoding) == CLEAN


def test_gzip_is_read_and_a_cut_one_is_refused(tmp_path):
    packed = gzip.compress(("note_id,text\n" + BODY.format(",")).encode())
    assert rows(tmp_path, packed, "notes.csv.gz") == CLEAN
    with pytest.raises(InputError, match="whole gzip"):
        rows(tmp_path, packed[:-12], "notes.csv.gz")


@pytest.mark.parametrize("name", ["notes.csv", "notes.jsonl"])
def test_undecodable_bytes_name_the_setting_however_late_they_come(tmp_path, name):
    line = b"1,fine\n" if name.endswith("csv") else b'{"note_id": 1}\n'
    with pytest.raises(InputError, match="`encoding`"):
        rows(tmp_path, b"note_id,text\n" + line * 20_000 + "2,发热咳嗽\n".encode("gbk"), name)


def test_an_open_quote_is_an_error_that_names_the_line_and_quotes_nothing(tmp_path):
    with pytest.raises(InputError, match="line 3") as raised:
        rows(tmp_path, 'note_id,text\n1,ok\n2,"Ann Lee\n3,"Bo Chan"\n')
    assert "Ann" not in str(raised.value)


def test_a_row_with_extra_cells_is_marked_and_a_short_one_is_padded(tmp_path):
    assert rows(tmp_path, "note_id,text\n1,a,b\n2\n") == ["notes.csv:2", ("2", None)]


def test_a_column_that_stands_twice_is_refused(tmp_path):
    with pytest.raises(InputError, match="two columns named text"):
        rows(tmp_path, "note_id,text,Text\n1,a,b\n")


def test_json_lines_keep_numbers_as_written_and_mark_bad_lines(tmp_path):
    lines = ['{"Note ID": 12345678901234567890, "text": 5.10}', "", "{broken", "[1]", '{"text": "\\ud800"}', "{}"]
    assert rows(tmp_path, "\n".join(lines), "notes.jsonl") == [
        ("12345678901234567890", "5.10"),
        *("notes.jsonl:3", "notes.jsonl:4", "notes.jsonl:5"),
        (None, None),
    ]
