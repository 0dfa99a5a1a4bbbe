"""`train fuo --cases` on the two tables of `labs_fever`, with their own column names and raw values."""

from collections.abc import Iterator

from .bench import Bench
from .corpora import index_of, printed
from .processes import COMMAND
from .tables import Table

UNKNOWN = ("UNK", "X NO SAMPLE")


def _rows(bench: Bench) -> Iterator[list[str]]:
    folder = bench.corpora / "labs_fever"
    for table in index_of(folder):
        columns = ["--label", table["label_column"], "--patient", table["key"], "--ignore", table["clinician"]]
        labels = ["--merge-below", "30", *(word for label in UNKNOWN for word in ("--drop-label", label))]
        command = [COMMAND, "train", "fuo", "--cases", folder / table["path"], "--model", bench.scratch(), "--json"]
        [card] = printed(*command, *columns, *labels)
        for each in (card["performance"][0], card["performance"][-1]):
            figures = (f"{each['measures'][name]['value']:.3f}" for name in ("accuracy", "top_2"))
            yield [table["path"], f"{each['cases']:,}", each["name"], *figures]


def measure(bench: Bench) -> Iterator[Table]:
    about = "The model and its baseline, as the model's card gives them."
    yield Table("The cause of a fever", about, _rows(bench), ("Table", "Cases", "Model", "Accuracy", "Top 2"))
