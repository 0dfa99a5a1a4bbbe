"""Prolonged fever, whose cause only the discharge summary names."""

from ..chart import Chart
from ..measurements import measure, report
from ..traits import deranged, draw, narrate

_FEBRILE = {"temperature": (38.4, 39.6), "pulse": (92, 118)}


def write(chart: Chart, turn: int) -> None:
    story, usual = chart.story(turn), chart.data["usual"]
    traits = draw(chart, usual["rates"] | story["rates"])
    chart.admit(story["ages"], is_open=turn % 7 == 2, female=story["female"])
    chart.settle("treatment")
    chart.words["weeks"] = chart.rng.randint(2, 8)
    chart.words |= {"story": narrate(chart, "symptoms", traits), "found": narrate(chart, "signs", traits)}

    labs = deranged(chart, usual["labs"] | story["labs"])
    measure(chart, ["vitals", "routine", "inflammation", "coagulation"], 0.5, _FEBRILE | labs)
    chart.note("admission_note", 2)
    for test in ("culture", "ana", "igra"):
        report(chart, test, "positive" if test in traits else "negative", 3, "blood")
    measure(chart, ["vitals"], 30, _FEBRILE)
    chart.note("progress_note", 31)
    if chart.stay_hours:
        chart.drug("treatment", 96, chart.stay_hours)
    chart.code("R50")
    chart.discharge()
    chart.label("fuo", story["answer"])
