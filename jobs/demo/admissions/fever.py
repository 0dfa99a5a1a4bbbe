"""Prolonged fever, whose cause only the discharge summary names."""

from ..chart import Chart
from ..measurements import measure, report

_FEBRILE = {"temperature": (38.4, 39.6), "pulse": (92, 118)}


def write(chart: Chart, turn: int) -> None:
    story = chart.story(turn)
    chart.admit(story["ages"], is_open=turn % 5 == 2)
    chart.settle("treatment")
    chart.words["weeks"] = chart.rng.randint(3, 8)

    measure(chart, ["vitals", "routine", "inflammation"], 0.5, _FEBRILE | story["labs"])
    chart.note("admission_note", 2)
    for test in ("culture", "ana", "igra"):
        report(chart, test, "positive" if test == story.get("positive") else "negative", 3, "blood")
    measure(chart, ["vitals"], 30, _FEBRILE)
    chart.note("progress_note", 31)
    chart.drug("treatment", 40, chart.stay_hours)
    chart.code("R50")
    chart.discharge()
