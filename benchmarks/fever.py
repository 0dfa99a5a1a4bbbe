"""`train fuo --cases` on the two tables of `labs_fever`, with their own column names and raw values.

python benchmarks/fever.py CORPORA
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import COMMAND, printed

UNKNOWN = ("UNK", "X NO SAMPLE")


def main(corpora: str) -> None:
    folder = Path(corpora, "labs_fever")
    for table in map(json.loads, (folder / "index.jsonl").read_text().splitlines()):
        columns = ["--label", table["label_column"], "--patient", table["key"], "--ignore", table["clinician"]]
        labels = ["--merge-below", "30", *(word for label in UNKNOWN for word in ("--drop-label", label))]
        with TemporaryDirectory() as model:
            command = [COMMAND, "train", "fuo", "--cases", folder / table["path"], "--model", model, "--json"]
            [card] = printed(*command, *columns, *labels)
        for each in (card["performance"][0], card["performance"][-1]):
            figures = ("{} {value:.3f}".format(name, **each["measures"][name]) for name in ("accuracy", "top_2"))
            print(table["path"], f"{each['cases']} cases", each["name"], *figures, sep="  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
