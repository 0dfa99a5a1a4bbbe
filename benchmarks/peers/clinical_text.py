"""Presidio and medspaCy over JSON Lines notes; prints their rate.

They have their default settings, with a sectionizer added, and medspaCy is given the terms in TERMS, one a line.
"""

import json
import os
import sys
import time
from pathlib import Path

os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""  # Keeps Presidio offline.

import medspacy
from loguru import logger
from medspacy.ner import TargetRule
from presidio_analyzer import AnalyzerEngine
from presidio_anonymizer import AnonymizerEngine


def main(notes: str, terms: str) -> None:
    logger.remove()  # medspaCy's sentence splitter logs every token.
    texts = [json.loads(line)["text"] for line in Path(notes).read_text(encoding="utf-8").splitlines()]
    analyzer, anonymizer, reader = AnalyzerEngine(), AnonymizerEngine(), medspacy.load()
    reader.add_pipe("medspacy_sectionizer")
    rules = [TargetRule(term, "PROBLEM") for term in Path(terms).read_text(encoding="utf-8").splitlines()]
    reader.get_pipe("medspacy_target_matcher").add(rules)

    def read(text: str) -> None:
        reader(anonymizer.anonymize(text, analyzer.analyze(text, language="en")).text)

    read("No fever. Seen by Dr. Lee.")
    started = time.process_time()
    for text in texts:
        read(text)
    print(json.dumps({"bytes_a_second": sum(len(text.encode()) for text in texts) / (time.process_time() - started)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
