"""Admissions that belong to no cohort. Some mention a bleed that is old, traumatic or a relative's."""

from ..chart import Chart
from ..measurements import measure


def write(chart: Chart, turn: int) -> None:
    story = chart.story(turn)
    chart.admit(story["ages"], is_open=turn % 7 == 6)
    chart.settle("treatment")
    chart.words["days"] = chart.rng.randint(2, 6)

    measure(chart, ["vitals", "routine"], 0.5, story.get("labs", {}))
    chart.note("admission_note", 2)
    chart.drug("treatment", 3, chart.stay_hours)
    if "code" in story:
        chart.code(story["code"])
    chart.discharge()
