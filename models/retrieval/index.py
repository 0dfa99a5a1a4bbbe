"""A published index. Postings and texts are read when a query first needs them."""

from collections import defaultdict
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...schemas.search import FIELDS, POSTING, SEARCH_POSTINGS, SEARCH_REPORTS
from ...udfs.search.polarity import TIERS
from ...udfs.search.terms import CONCEPT, LENGTH
from .parquet import lists, numbers, row_groups
from .places import NOWHERE, Places

UNKNOWN_AGE = -1
# A row group is a few megabytes, so these bound the memory of a long session.
_GROUPS_KEPT = 64
_TERMS_KEPT = 4096


class _Rows(NamedTuple):
    """A row group of postings. `bounds` counts postings."""

    term: NDArray[np.int32]
    tier: NDArray[np.uint8]
    first_report: NDArray[np.int64]
    bounds: NDArray[np.int32]
    postings: NDArray[np.void]


class Index:
    """Reports are numbered by block and then by key."""

    def __init__(self, folder: Path) -> None:
        self._report_groups = row_groups(folder / SEARCH_REPORTS.name)
        columns = lists(self._report_groups, "block", "note_key", "patient_key", "age", "sex", "eeg_keys")
        self._rows = np.lexsort((np.array(columns[1], dtype=str), np.array(columns[0], dtype=np.int64)))
        order = self._rows.tolist()
        blocks, self.note_keys, self.patient_keys, ages, sexes, self.eeg_keys = (
            [column[row] for row in order] for column in columns
        )
        self._blocks = np.array(blocks, dtype=np.int64)
        self.ages = np.array([UNKNOWN_AGE if age is None else age for age in ages], dtype=np.int64)
        self.sexes = np.array([sex or "" for sex in sexes], dtype=str)
        self._group_starts = np.cumsum(
            [0, *(g.file.metadata.row_group(g.number).num_rows for g in self._report_groups)]
        )

        self._posting_groups = row_groups(folder / SEARCH_POSTINGS.name, ("term", "assertion"))
        self.terms: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, group in enumerate(self._posting_groups):
            for code, term in enumerate(group.read("term")[0].dictionary.to_pylist()):
                self.terms[term].append((number, code))
        self._postings = lru_cache(_GROUPS_KEPT)(self._read_postings)
        self._texts = lru_cache(_GROUPS_KEPT)(lambda number: self._report_groups[number].read("text")[0])
        self.places = lru_cache(_TERMS_KEPT)(self._places)

    def __len__(self) -> int:
        return len(self.note_keys)

    @property
    def without_age(self) -> int:
        return int(np.count_nonzero(self.ages == UNKNOWN_AGE))

    @property
    def concepts(self) -> list[str]:
        return sorted(term.removeprefix(CONCEPT) for term in self.terms if term.startswith(CONCEPT))

    @cached_property
    def lengths(self) -> NDArray[np.float32]:
        """The words of each report's fields."""
        lengths, counted = np.zeros((len(self), len(FIELDS)), dtype=np.float32), self.places(LENGTH)
        lengths[counted.report, counted.field] = counted.start
        return lengths

    @cached_property
    def report_of(self) -> dict[str, int]:
        return {key: report for report, key in enumerate(self.note_keys)}

    def text(self, report: int) -> str:
        row = self._rows[report]
        group = int(np.searchsorted(self._group_starts, row, side="right")) - 1
        return self._texts(group)[int(row - self._group_starts[group])].as_py() or ""

    def _places(self, term: str) -> Places:
        parts: list[tuple[Any, ...]] = []
        for number, code in self.terms.get(term, ()):
            group = self._postings(number)
            rows = np.flatnonzero(group.term == code)
            firsts, ends = group.bounds[rows], group.bounds[rows + 1]
            postings = b"".join(group.postings[first:end].tobytes() for first, end in zip(firsts, ends, strict=True))
            by_row = (np.repeat(column[rows], ends - firsts) for column in (group.first_report, group.tier))
            parts.append((np.frombuffer(postings, dtype=POSTING), *by_row))
        return Places.of(*map(np.concatenate, zip(*parts, strict=True))) if parts else NOWHERE

    def _read_postings(self, number: int) -> _Rows:
        term, assertion, block, postings = self._posting_groups[number].read(*SEARCH_POSTINGS.names)
        tiers = np.array([TIERS[name] for name in assertion.dictionary.to_pylist()], dtype=np.uint8)
        size = np.dtype(POSTING).itemsize
        _, offsets, content = postings.buffers()
        bounds = np.frombuffer(offsets, dtype=np.int32, count=len(postings) + 1) // size
        return _Rows(
            numbers(term.indices, np.int32),
            tiers[numbers(assertion.indices, np.int32)],
            np.searchsorted(self._blocks, numbers(block, np.int32)),
            bounds,
            np.frombuffer(content, dtype=POSTING, count=bounds[-1]),
        )
