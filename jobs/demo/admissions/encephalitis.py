"""Autoimmune and infectious encephalitis, with a lumbar puncture, an MRI and an EEG."""

from ..chart import Chart
from ..measurements import measure, report


def write(chart: Chart, turn: int) -> None:
    story = chart.story(turn)
    chart.admit(story["ages"], is_open=turn % 5 == 4)
    chart.settle("treatment")
    chart.words["days"] = chart.rng.randint(*story["days"])

    measure(chart, ["vitals", "routine"], 0.5, story["labs"])
    chart.note("admission_note", 2)
    measure(chart, ["csf"], 6, story["labs"])
    chart.note("mri_report", 20)
    chart.note("eeg_report", 26)
    for test in ("hsv_pcr", "nmdar_antibody", "lgi1_antibody"):
        result = "positive" if test == story.get("positive") else "negative"
        report(chart, test, result if chart.stay_hours else "pending", 6, "csf")
    chart.drug("treatment", 8, chart.stay_hours)
    if chart.stay_hours:
        chart.code(story["code"][chart.language])
    chart.discharge()
