"""Which of each task's columns the report counts."""

from typing import NamedTuple


class Histogram(NamedTuple):
    """The last bin takes whatever lies above it."""

    column: str
    title: str
    width: float
    bins: int


HISTOGRAMS = {
    "ich": (
        Histogram("volume_ml", "Volume of the bleed, mL", 10, 10),
        Histogram("ich_score", "ICH score", 1, 7),
    ),
    "ae": (
        Histogram("probability", "Probability of autoimmune encephalitis", 0.1, 10),
        Histogram("ape2", "APE2 points", 1, 13),
    ),
    "fuo": (Histogram("probability", "Probability of the likeliest cause", 0.1, 10),),
}

# Flags and statuses, counted by value.
SHARES = {
    "ich": {"urgent_review": "Flagged for urgent senior review"},
    "ae": {
        "model_status": "",
        "graus_possible": "Graus: possible autoimmune encephalitis",
        "graus_limbic": "Graus: definite limbic encephalitis",
        "graus_nmdar": "Graus: probable anti-NMDAR encephalitis",
        "ape2_positive": "APE2 of 4 or more",
    },
    "fuo": {
        "model_status": "",
        "eligible": "Fever of 38.3 °C or more",
        "classic_fuo": "Classic FUO",
        "petersdorf_beeson": "Petersdorf and Beeson",
        "nosocomial_fuo": "Nosocomial FUO",
        "neutropenic_fuo": "Neutropenic FUO",
        "hiv_fuo": "HIV-associated FUO",
    },
}
