"""The tables' codes, in words for a reader who has not seen the tables."""

import re

COHORTS = {"ich": "Intracerebral haemorrhage", "ae": "Encephalitis", "fuo": "Fever"}
QUESTIONS = {"ich": "Suggested plan", "ae": "Result", "fuo": "Likeliest cause"}
METHODS = {
    "ich": "A table of rules reads the scan, the examination and the drugs, and suggests a plan of treatment.",
    "ae": "An autoimmune cause is suspected when the history points to one, by a core symptom or by the model, and the "
    "CSF, MRI or EEG is abnormal. A proven infection overrides that.",
    "fuo": "The admission note and the first results are set against the criteria for fever of unknown origin (FUO).",
}
MODEL_TITLES = {"ae": "autoimmune or infectious?", "fuo": "what is causing the fever?"}

# In the order shown. A site's own classes come first, largest first.
OUTCOMES = {
    "ich": {
        "I": "Plan I: emergency surgery",
        "IIA": "Plan IIA: medical, may need surgery",
        "IIB": "Plan IIB: medical, stable",
        "undecidable": "Undecidable from the record",
    },
    "ae": {
        "ae_suspected": "Autoimmune suspected",
        "ae_unlikely": "Autoimmune unlikely",
        "infection": "Infection found in the CSF",
        "undecidable": "Undecidable from the record",
    },
    "fuo": {},
}
NO_OUTCOME = {"unknown": "No answer", "failed": "Scoring failed"}
BASES = {"code": "by diagnosis code", "text": "by what the notes say", "label": "by a label alone"}
STATUSES = {
    "no_notes": "had no note inside the task's window",
    "failed": "could not be scored",
    "no_features": "had nothing in the record that the model was trained on",
    "no_vectors": "had a note with no BERT vector",
}

MEASURES = {
    "accuracy": "Answers that were right",
    "top_2": "The truth was one of the first two answers",
    "sensitivity": "Of those with it, the share found",
    "specificity": "Of those without it, the share cleared",
    "ppv": "Of positive answers, the share that were right",
    "npv": "Of negative answers, the share that were right",
    "auroc": "How well scores rank the cases; 0.5 is chance",
    "auroc_hard": "The same, from the answers alone",
    "kappa": "Agreement beyond chance; 0 is chance",
}
IDENTIFIERS = {
    "NAME": "Names",
    "LOCATION": "Addresses and places",
    "ORGANIZATION": "Hospitals and employers",
    "DATE": "Dates",
    "AGE": "Ages",
    "SEX": "Sex",
    "PHONE": "Phone numbers",
    "EMAIL": "Email addresses",
    "URL": "Web addresses",
    "IP": "IP addresses",
    "ID": "Record and identity numbers",
}
LEAK_CHECKS = {
    "passed": "The text was then searched for each patient's own name and identifiers, and that check passed.",
    "not checked": "The source lists no patient's identifiers, so the text could not be searched for leftovers.",
}

FACT_UNITS = {"csf_wbc": "/µL", "csf_rbc": "/µL", "csf_protein": "g/L", "platelets": "10*9/L", "max_temperature": "°C"}

_ACRONYMS = re.compile(r"\b(?:al[pt]|ana|anca|ast|bp|crp|csf|ct|eeg|esr|gcs|hiv|igra|inr|ivh|ldh|mri|[rw]bc)\b")


def worded(name: str) -> str:
    """A column's or a rule's name: `csf_protein` as CSF protein."""
    return _ACRONYMS.sub(lambda word: word[0].upper(), name.replace("_", " "))


def printed_unit(ucum: str) -> str:
    return ucum.replace("10*9", "×10⁹").replace("10*12", "×10¹²").replace("ug/", "µg/").replace("umol/", "µmol/")


def share(count: float, total: float = 1) -> str:
    """Never rounded to none or all."""
    part = count / total if total else 0
    return "<1%" if 0 < part < 0.01 else ">99%" if 0.99 < part < 1 else f"{part:.0%}"
