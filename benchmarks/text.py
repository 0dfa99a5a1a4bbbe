"""The whole text pass on one core: its rate, how it grows with a note's length, and how long commands take to start.

    OMP_NUM_THREADS=1 python benchmarks/text.py CORPORA [--peer PYTHON]

PYTHON is that of an environment with presidio-analyzer, presidio-anonymizer, medspacy and en_core_web_lg.
"""

import argparse
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import COMMAND, part, printed, write
from nightrounds.udfs.text.annotator import Annotator
from nightrounds.udfs.text.options import TextOptions
from nightrounds.udfs.text.spans import Note

SETS = {"English": "notes_mtsamples", "Chinese": "sections_msdiagnosis_zh"}
PEER_NOTES = 100


def rate(annotator: Annotator, texts: Sequence[str]) -> float:
    """KB a second of processor time, in one pass, so that no cache has seen these notes."""
    started = time.process_time()
    for annotation in annotator.annotate([Note(text) for text in texts]):
        annotation.published()
    return sum(len(text.encode()) for text in texts) / (time.process_time() - started) / 1000


def seconds(*arguments: str | Path) -> float:
    """The best of three."""

    def once() -> float:
        started = time.perf_counter()
        subprocess.run([COMMAND, *arguments], stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    return min(once() for _ in range(3))


def peer_rate(python: Path, annotator: Annotator, texts: Sequence[str], folder: Path) -> float:
    found = annotator.annotate([Note(text) for text in texts])
    concepts = {mention.concept for annotation in found for mention in annotation.mentions if mention.concept}
    (folder / "terms.txt").write_text("\n".join(sorted(concepts)), encoding="utf-8")
    notes = write(folder / "notes.jsonl", ({"text": text} for text in texts[:PEER_NOTES]))
    return (
        printed(python, Path(__file__).with_name("text_peer.py"), notes, folder / "terms.txt")[-1]["bytes_a_second"]
        / 1000
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--peer", type=Path)
    arguments = parser.parse_args()
    annotator = Annotator(TextOptions())
    texts = {
        language: [each["text"] for each in part(arguments.corpora, name, True)] for language, name in SETS.items()
    }
    for name in SETS.values():  # Loads what is loaded on first use.
        rate(annotator, [each["text"] for each in part(arguments.corpora, name, False)[:20]])
    rates = {language: rate(annotator, notes) for language, notes in texts.items()}
    for language, notes in texts.items():
        whole = "\n".join(notes * 20)
        growth = [f"{rate(annotator, [whole[:length]]):,.0f} at {length:,}" for length in (20_000, 200_000, 2_000_000)]
        print(
            f"{language}: {rates[language]:,.0f} KB/s on {len(notes)} notes. One note: {', '.join(growth)} characters"
        )
    with TemporaryDirectory() as name:
        one = write(Path(name, "one.jsonl"), [{"text": texts["English"][0]}])
        commands = [("--help",), ("annotate", one), *(("assess", task, one) for task in ("ich", "ae", "fuo"))]
        for command in commands:
            print(*(word for word in command if word != one), f"{seconds(*command):.2f} s")
        if arguments.peer:
            theirs = peer_rate(arguments.peer, annotator, texts["English"], Path(name))
            print(
                f"Presidio + medspaCy: {theirs:.1f} KB/s. Nightrounds is {rates['English'] / theirs:.0f} times as fast."
            )


if __name__ == "__main__":
    main()
