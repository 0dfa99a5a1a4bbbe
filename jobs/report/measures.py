"""Which of each task's columns the report counts."""

from typing import NamedTuple


class Histogram(NamedTuple):
    """With `open_ended`, values may lie past the last bin, which takes them.

    A model is too sure of the cases that it was fitted on, so its probabilities count `unlabelled` admissions alone.
    """

    column: str
    title: str
    width: float
    bins: int
    open_ended: bool = False
    unlabelled: bool = False


HISTOGRAMS = {
    "ich": (
        Histogram("volume_ml", "Volume of the bleed, mL", 10, 9, open_ended=True),
        Histogram("ich_score", "ICH score", 1, 7),
    ),
    "ae": (
        Histogram("probability", "Probability of autoimmune encephalitis", 0.1, 10, unlabelled=True),
        Histogram("ape2", "APE2 points", 1, 13, open_ended=True),
    ),
    "fuo": (
        Histogram("probability", "Probability of the likeliest cause", 0.1, 10, unlabelled=True),
        Histogram("fever_days", "Days of fever", 7, 9, open_ended=True),
    ),
}

# Flags that may be true, false or unknown.
CRITERIA = {
    "ich": {
        "urgent_review": "Flagged for urgent senior review",
        "ivh": "Blood in the ventricles",
        "shift": "Midline shift",
        "anticoagulant": "On an anticoagulant",
    },
    "ae": {
        "graus_possible": "Graus: possible autoimmune",
        "graus_limbic": "Graus: definite limbic",
        "graus_nmdar": "Graus: probable anti-NMDAR",
        "ape2_positive": "APE2 of 4 or more",
    },
    "fuo": {
        "eligible": "Fever of 38.3 °C or more",
        "classic_fuo": "Classic FUO",
        "petersdorf_beeson": "Petersdorf and Beeson",
        "nosocomial_fuo": "Nosocomial FUO",
        "neutropenic_fuo": "Neutropenic FUO",
        "hiv_fuo": "HIV-associated FUO",
    },
}
