"""Admissions in no cohort. Some have an EEG; some mention a bleed that is old, traumatic or a relative's."""

from ..chart import Chart
from ..measurements import measure
from ..studies import add_study


def write(chart: Chart, turn: int) -> None:
    story = chart.story(turn)
    chart.admit(story["ages"], is_open=turn % 7 == 6)
    chart.settle("treatment")
    chart.words["days"] = chart.rng.randint(2, 6)

    measure(chart, ["vitals", "routine"], 0.5, story.get("labs", {}))
    chart.note("admission_note", 2)
    chart.drug("treatment", 3, chart.stay_hours)
    if "eeg" in story:
        add_study(chart, story["eeg"], 20)
    if "code" in story:
        chart.code(story["code"])
    chart.discharge()
