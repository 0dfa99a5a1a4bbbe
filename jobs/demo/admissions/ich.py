"""Spontaneous intracerebral haemorrhage: stories for each treatment plan, and for those that cannot be decided."""

from typing import Any

from ..chart import Chart
from ..measurements import measure

# By an admission's place in each run of 24.
_RUN, _UNCODED, _REBLEED = 24, 1, 14
_HYPERTENSIVE = {"systolic": (158, 205), "diastolic": (88, 116)}
# The lowest GCS of each level, and the eye, verbal and motor scores of each total that the stories use.
_LEVELS = ((15, "alert"), (13, "drowsy"), (9, "stuporous"), (7, "light_coma"), (3, "coma"))
_PARTS = {15: "456", 14: "356", 13: "346", 11: "335", 10: "235", 9: "225", 8: "224", 7: "124", 6: "114", 5: "113"}


def _describe_bleed(chart: Chart, bleed: dict[str, Any]) -> None:
    chart.choose(
        ventricles=bleed.get("ventricles", "clear_ventricles"),
        midline="shifted" if "shift" in bleed else "central",
        size="measured" if "volume" in bleed else "unmeasured",
    )
    if "shift" in bleed:
        chart.words["shift"] = chart.rng.randint(*bleed["shift"])
    if "volume" in bleed:
        volume = chart.rng.randint(*bleed["volume"])
        length, width = (round((2 * volume) ** (1 / 3) * chart.rng.uniform(*r), 1) for r in ((1.1, 1.3), (0.85, 1)))
        chart.words.update(volume=volume, length=length, width=width, height=round(2 * volume / length / width, 1))


def _describe_patient(chart: Chart, state: dict[str, Any]) -> None:
    gcs = chart.rng.choice(state["gcs"])
    level = next(level for lowest, level in _LEVELS if gcs >= lowest)
    chart.choose(level=level, pupils=state.get("pupils", "equal_pupils"))
    chart.words.update(gcs=gcs, eye=_PARTS[gcs][0], verbal=_PARTS[gcs][1], motor=_PARTS[gcs][2])


def _rebleed(chart: Chart) -> None:
    later = chart.data["rebleed"]
    _describe_patient(chart, later)
    _describe_bleed(chart, later)
    chart.note("worsening_note", 13)
    chart.note("repeat_ct_report", 14)
    chart.answer = later["answer"]


def write(chart: Chart, turn: int) -> None:
    story, place = chart.story(turn), turn % _RUN
    scanned = story.get("scanned", True)
    chart.admit((42, 79), is_open=not scanned or turn % 5 == 3 or place in (_UNCODED, _REBLEED))
    chart.words |= chart.words[chart.rng.choice(("left", "right"))]
    chart.words["hours"] = chart.rng.randint(2, 11)
    chart.choose(
        site=story["site"],
        complaint=f"{story['onset']}_complaint",
        onset=f"{story['onset']}_onset",
        signs=f"{story['onset']}_signs",
        home_drugs="on_warfarin" if story.get("warfarin") else "on_antihypertensive",
        impression="ich_impression" if scanned else "awaiting_ct",
        course="operated" if story["answer"] == "I" else "not_operated",
    )
    _describe_bleed(chart, story)
    chart.settle("site", "antihypertensive")
    _describe_patient(chart, story)

    measure(chart, ["vitals", "routine", "coagulation"], 0.2, _HYPERTENSIVE | story.get("labs", {}))
    if scanned:
        chart.note("ct_report", 0.6)
    chart.note("admission_note", 1.5)
    chart.drug("warfarin" if story.get("warfarin") else "antihypertensive", -24 * chart.rng.randint(200, 900), 0)
    chart.drug("infusion", 1, chart.stay_hours and 72)
    if place == _REBLEED:
        _rebleed(chart)
    if place != _UNCODED:
        chart.code("I61")
    chart.discharge()
    chart.label("ich", "IIA" if chart.answer == "undecidable" else chart.answer)
