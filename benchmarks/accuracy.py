"""The text pass, the ICH plans and the AE facts, on records that nothing was trained or tuned on.

    python benchmarks/accuracy.py CORPORA SCORER [--seen]

SCORER is the corpora's own scoring script, by which the peers were measured. `--seen` scores the other part.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import COMMAND, Record, part, printed, write
from sklearn.metrics import f1_score

NOTES = ("deid_notes_en", "deid_notes_zh")
SPANS = (
    *(*NOTES, "deid_asq_phi", "deid_presidio_synth", "deid_msra_zh", "deid_resume_zh"),
    *("ner_maccrobat", "ner_bc5cdr_disease", "ner_cmedqa_zh", "ner_cehr_zh", "ner_hpo_gsc_plus"),
    *("assertion_negex", "notes_mtsamples", "sections_msdiagnosis_zh"),
)
AE_TESTS = ("csf_abnormal", "mri_abnormal", "eeg_abnormal")


def spans(gold: Path, scorer: Path) -> Record:
    found = write(gold.with_name("found.jsonl"), printed(COMMAND, "annotate", gold))
    return printed(sys.executable, scorer, gold, found)[0]


def recall_by_class(gold: Path) -> Record:
    scores = printed(COMMAND, "evaluate", "text", gold, "--json")[0]["scores"]
    tokens = [score for score in scores if score["match"] == "token" and score["recall"]]
    return {score["label"]: f"{round(score['recall']['value'] * score['gold'])}/{score['gold']}" for score in tokens}


def plans(records: list[Record], found: list[Record]) -> Record:
    pairs = [(record["label"], line["plan"]) for record, line in zip(records, found, strict=True)]
    surgical = [plan for label, plan in pairs if label == "I"]
    return {
        "right": sum(label == plan for label, plan in pairs),
        "plan_I": len(surgical),
        "missed": len(surgical) - surgical.count("I"),
        "called_IIB": surgical.count("IIB"),
    }


def sites(records: list[Record], found: list[Record]) -> Record:
    said = [line["facts"]["site"] is not None for line in found]
    return {"site_f1": round(float(f1_score([record["label"] == "ich" for record in records], said)), 3)}


def facts(records: list[Record], found: list[Record]) -> Record:
    rows = zip(records, found, strict=True)
    cells = [(name, truth, line["facts"][name]) for record, line in rows for name, truth in record["facts"].items()]
    truths, answers = zip(*((truth, said) for name, truth, said in cells if name not in AE_TESTS), strict=True)
    tests = [truth == said for name, truth, said in cells if name in AE_TESTS]
    return {"symptom_f1": round(float(f1_score(truths, answers)), 3), "tests_right": f"{sum(tests)}/{len(tests)}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--seen", action="store_true")
    arguments = parser.parse_args()
    assessed = {"plans_ich": ("ich", plans), "cases_headct_zh": ("ich", sites), "facts_encephalitis": ("ae", facts)}
    with TemporaryDirectory() as folder:
        for name in (*SPANS, *assessed):
            records = part(arguments.corpora, name, unseen=not arguments.seen)
            gold = write(Path(folder, f"{name}.jsonl"), records)
            if name in assessed:
                task, measure = assessed[name]
                figures = measure(records, printed(COMMAND, "assess", task, gold))
            else:
                figures = spans(gold, arguments.scorer) | (recall_by_class(gold) if name in NOTES else {})
            print(f"{name} ({len(records)} records):", *(f"{key} {value}" for key, value in figures.items()), sep="  ")


if __name__ == "__main__":
    main()
