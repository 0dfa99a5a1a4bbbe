import math

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nightrounds.jobs.search import open_search
from nightrounds.models.retrieval.evaluation import measures
from nightrounds.models.retrieval.local import read_reports
from nightrounds.models.retrieval.scoring import Bm25f, baseline_ranking
from nightrounds.schemas.errors import InputError
from nightrounds.schemas.search import FIELDS, POSTING
from nightrounds.schemas.staged import STAGED
from nightrounds.udfs.search import postings

TEXTS = [
    "HISTORY: Fainting.\nIMPRESSION: No spikes. Blue haemorrhages.",
    "",
    "未见棘波，左侧慢波。",
    "Spikes, spikes and zebras.",
]


def built(texts, order=1):
    reports = read_reports([{"key": f"{number:03}", "text": text} for number, text in enumerate(texts)])
    rows = postings.block_postings(0, pa.RecordBatch.from_pylist(reports[::order], STAGED["notes"])).to_pylist()
    return reports, {(row["term"], row["assertion"]): row["postings"] for row in rows}


@pytest.mark.parametrize(
    ("term", "assertion", "expected"),
    [
        ("spike", "absent", [("spikes", "impression")]),
        ("spike", "present", [("Spikes", "other"), ("spikes", "other")]),
        ("=syncope", "present", [("Fainting", "history")]),
        ("hemorrhag", "present", [("haemorrhages", "impression")]),
        ("棘波", "absent", [("棘波", "other")]),
        ("左", "present", [("左", "other")]),
    ],
)
def test_a_posting_has_its_place_section_and_polarity(term, assertion, expected):
    reports, rows = built(TEXTS)
    found = np.frombuffer(rows[term, assertion], dtype=POSTING)
    places = [(reports[p["report"]]["text"][p["start"] : p["start"] + p["size"]], FIELDS[p["field"]]) for p in found]
    assert places == expected


def test_postings_do_not_depend_on_order_or_batching(monkeypatch):
    whole = built(TEXTS)[1]
    monkeypatch.setattr(postings, "_BATCH_CHARACTERS", 5)
    assert built(TEXTS, order=-1)[1] == whole


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.text("no spike.\n\0😀𠀀棘无:,é1", max_size=30) | st.text(max_size=20), min_size=1, max_size=4))
def test_any_text_is_indexed_within_its_bounds(texts):
    reports, rows = built(texts)
    for (term, _), content in rows.items():
        for found in np.frombuffer(content, dtype=POSTING) if term != "#length" else ():
            assert found["start"] + found["size"] <= len(reports[found["report"]]["text"])


def test_many_blocks_give_the_results_of_one(publish, monkeypatch):
    reports = [{"key": str(number), "text": text} for number, text in enumerate(TEXTS * 3)]
    one = open_search(publish(reports)).search("spikes or slowing").hits
    monkeypatch.setattr(postings, "_BLOCK_REPORTS", 3)
    assert sorted(open_search(publish(reports)).search("spikes or slowing").hits) == sorted(one)
    assert len(one) == 6


def test_bm25f_weighs_the_impression_three_times(publish):
    texts = ["IMPRESSION: zebra", "DESCRIPTION: zebra", "HISTORY: zebra", "HISTORY: horse"]
    index = open_search(publish([{"key": str(n), "text": text} for n, text in enumerate(texts)])).index
    expected = [math.log(1 + 1.5 / 3.5) * weight / (1.2 + weight) for weight in (3, 2, 1, 0)]
    assert Bm25f(index).scores(index.places("zebra")) == pytest.approx(expected)


@pytest.mark.parametrize("model", ["BM25", "LMD", "DFR"])
def test_a_baseline_counts_words_whatever_their_polarity(publish, model):
    texts = ["zebra horse horse", "no zebra zebra horse", "horse horse horse"]
    index = open_search(publish([{"key": str(n), "text": text} for n, text in enumerate(texts)])).index
    assert baseline_ranking(index, model, [index.places("zebra")]).tolist() == [1, 0]


def test_measures():
    ndcg = (1 + 1 / 2) / (1 + 1 / math.log2(3) + 1 / 2)
    assert measures(["a", "x", "b"], {"a", "b", "c"}) == pytest.approx(((1 + 2 / 3) / 3, ndcg, 0.2))


def test_a_damaged_file_is_named(publish):
    out = publish([{"key": "a", "text": "Spikes."}])
    next(out.glob("v/restricted/search_postings/*")).write_bytes(b"PAR1")
    with pytest.raises(InputError, match="damaged"):
        open_search(out)
