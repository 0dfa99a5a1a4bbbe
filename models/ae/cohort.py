"""Who is scored for autoimmune encephalitis, and on what."""

from ...schemas.vocabulary import NOTE_TYPES
from ..cohort import Cohort, Window
from .labs import ANALYTES, MICROBIOLOGY

COHORT = Cohort(
    task="ae",
    included=(
        *(f"G0{digit}" for digit in range(9)),
        *(f"A8{digit}" for digit in range(10)),
        *("G131", "A17", "A321", "A390", "A521", "B003", "B004", "B010", "B011", "B020", "B021"),
        *("B050", "B262", "B375", "B451", "B582", "B690"),
    ),
    excluded=("G09", "I677"),
    rival=(),
    concepts=(
        "encephalitis",
        "autoimmune encephalitis",
        "anti-NMDA receptor encephalitis",
        "anti-LGI1 encephalitis",
        "limbic encephalitis",
        "acute disseminated encephalomyelitis",
        "infectious encephalitis",
        "viral encephalitis",
        "herpes simplex encephalitis",
        "Japanese encephalitis",
        "central nervous system infection",
        "meningoencephalitis",
        "meningitis",
        "bacterial meningitis",
        "viral meningitis",
        "tuberculous meningitis",
        "cryptococcal meningitis",
        "brain abscess",
        "neurosyphilis",
        "neurocysticercosis",
    ),
)


def window(hours: int) -> Window:
    return Window(
        hours,
        late_types=("progress", "nursing"),
        analytes=ANALYTES,
        endless=MICROBIOLOGY,  # A PCR takes days, and proven herpes encephalitis must not show as AE.
        note_types=tuple(name for name in NOTE_TYPES if name not in ("pathology", "operative", "discharge")),
    )
