"""BRAT's standoff format: a .txt file and an .ann file for each note."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

from ...schemas.errors import InputError
from ...udfs.files.streams import File, opened
from .gold import Gold, GoldSpan
from .labels import FINDINGS, Labels

_ENTITY = re.compile(r"(T\S+)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\t(.*))?")
_EVENT = re.compile(r"(E\S+)\t[^\s:]+:(\S+).*")
_ATTRIBUTE = re.compile(r"[AM]\S+\t(\S+) (\S+)(?: (.+))?")
_NORMALISATION = re.compile(r"N\S+\t\S+ (\S+) (\S+).*")
_UNSCORED = re.compile(r"[R#*]\S*\t.*|")
_SWITCHED_OFF = frozenset(("false", "no", "0"))


def read_brat(folder: Path, labels: Labels, encoding: str) -> Iterator[Gold]:
    """A finding with no attribute is present, provided that some finding in the folder has one."""
    notes = [_read_note(path, folder, labels, encoding) for path in sorted(folder.rglob("*.ann"))]
    has_assertions = any(span.assertion for note in notes for span in note.spans)
    for note in notes:
        yield note._replace(spans=tuple(map(_present_by_default, note.spans))) if has_assertions else note


def _present_by_default(span: GoldSpan) -> GoldSpan:
    return span._replace(assertion=span.assertion or "present") if span.label.task == FINDINGS else span


def _read_note(path: Path, folder: Path, labels: Labels, encoding: str) -> Gold:
    name = path.relative_to(folder).with_suffix("").as_posix()
    if not path.with_suffix(".txt").is_file():
        raise InputError(f"{name}.ann has no {name}.txt beside it.")
    with opened(File(str(path.with_suffix(".txt")), encoding), newline="") as file:
        note = _Note(file.read(), labels)
    with opened(File(str(path), encoding)) as file:
        lines = [(f"{name}.ann, line {number}", line.rstrip()) for number, line in enumerate(file, 1)]
    # A line may refer to one below it, so entities are read first and events next.
    for where, line in sorted(lines, key=lambda entry: (entry[1][:1] != "T", entry[1][:1] != "E")):
        note.read(line, where)
    return Gold(name, note.text, tuple(span for span in note.spans.values() if span), tuple(note.unmapped))


class _Note:
    """The annotations of one note, gathered line by line. An entity whose label is unmapped is kept as None."""

    def __init__(self, text: str, labels: Labels) -> None:
        self.text = text
        self.spans: dict[str, GoldSpan | None] = {}
        self.unmapped: list[str] = []
        self._labels = labels
        self._triggers: dict[str, str] = {}
        self._countings = _countings(text)

    def read(self, line: str, where: str) -> None:
        if match := _ENTITY.fullmatch(line):
            self._entity(match[1], match[2], self._extent(match[3], match[4], where))
        elif match := _EVENT.fullmatch(line):
            self._triggers[match[1]] = match[2]
        elif match := _ATTRIBUTE.fullmatch(line):
            self._attribute(self._target(match[2], where), match[1], match[3])
        elif match := _NORMALISATION.fullmatch(line):
            target = self._target(match[1], where)
            if span := self.spans[target]:
                self.spans[target] = span._replace(meaning=match[2])
        elif not _UNSCORED.fullmatch(line):
            raise InputError(f"{where}: not a line of BRAT's standoff format. A tab follows the id.")

    def _target(self, name: str, where: str) -> str:
        target = self._triggers.get(name, name)
        if target not in self.spans:
            raise InputError(f"{where}: it refers to an annotation that the file does not have.")
        return target

    def _extent(self, offsets: str, quoted: str | None, where: str) -> tuple[int, int]:
        """A discontinuous span is scored as its whole extent."""
        edges = [int(offset) for offset in re.split("[ ;]", offsets)]
        for counting in self._countings:
            moved = [counting(edge) for edge in edges]
            pieces = [self.text[start:end] for start, end in zip(moved[::2], moved[1::2], strict=True)]
            is_inside = max(moved) <= len(self.text) and all(pieces)
            if is_inside and (quoted is None or "".join(" ".join(pieces).split()) == "".join(quoted.split())):
                return min(moved), max(moved)
        raise InputError(f"{where}: the offsets do not point at the words that the line quotes. Was the .txt edited?")

    def _entity(self, name: str, label: str, extent: tuple[int, int]) -> None:
        ours = self._labels.class_of(label)
        self.spans[name] = ours and GoldSpan(*extent, ours)
        if ours is None:
            self.unmapped.append(label)

    def _attribute(self, target: str, name: str, value: str | None) -> None:
        span = self.spans[target]
        if span is None or span.label.task != FINDINGS:
            return
        is_off = value is not None and value.casefold() in _SWITCHED_OFF
        assertion = self._labels.assertion_of(value or name) or self._labels.assertion_of(name)
        if assertion is None:
            self.unmapped.append(f"attribute {name}")
        elif span.assertion in (None, "present") or (assertion == "absent" and not is_off):
            self.spans[target] = span._replace(assertion="present" if is_off else assertion)


def _countings(text: str) -> list[Callable[[int], int]]:
    """Ways from a file's offsets to the text's. Some tools count a CRLF as one character, and BRAT counts two."""
    if "\r\n" not in text:
        return [int]
    widths = (len(character) for character in re.findall(r"\r\n|.", text, re.DOTALL))
    places = [0, *accumulate(widths), len(text) + 1]
    return [int, lambda offset: places[min(offset, len(places) - 1)]]
