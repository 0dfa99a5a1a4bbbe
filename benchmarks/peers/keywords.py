"""bm25s, with its English stop words and our stemmer; prints each query's best documents and its time."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import bm25s
import Stemmer


def main(path: str) -> None:
    given, stemmer = json.loads(Path(path).read_text(encoding="utf-8")), Stemmer.Stemmer("english")

    def tokens(texts: list[str]) -> Any:
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)

    model, ranked, seconds = bm25s.BM25(), [], []
    model.index(tokens(given["texts"]), show_progress=False)
    for query in given["queries"]:
        started = time.perf_counter()
        found, _ = model.retrieve(tokens([query]), k=min(given["depth"], len(given["texts"])), show_progress=False)
        seconds.append(time.perf_counter() - started)
        ranked.append(found[0].tolist())
    print(json.dumps({"ranked": ranked, "seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
