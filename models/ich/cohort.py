"""Who is scored for intracerebral haemorrhage, and on what."""

from ..cohort import Cohort, Window

COHORT = Cohort(
    task="ich",
    included=("I61",),
    excluded=("S06",),
    rival=("I60", "I62", "I691"),
    concepts=("intracerebral hemorrhage",),
)


def window(hours: int) -> Window:
    return Window(
        hours,
        late_types=("progress", "nursing", "operative", "pathology"),
        analytes=("inr", "platelets", "systolic_bp", "diastolic_bp", "heart_rate", "spo2", "gcs"),
        follows_open=True,
    )
