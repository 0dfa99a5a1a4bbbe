"""The untidy rows of a real export, so that the run's accounting has something to show."""

from datetime import timedelta

from .chart import Chart


def _amend_a_note(chart: Chart) -> None:
    first = chart.rows["notes"][0]
    text = f"{first['text']}\n{chart.say('addendum')}"
    chart.rows["notes"].append(first | {"text": text, "updated_at": first["updated_at"] + timedelta(hours=3)})


def _delete_a_note(chart: Chart) -> None:
    chart.note("misfiled_note", 5)
    chart.rows["notes"][-1]["deleted"] = True


def _leave_a_note_empty(chart: Chart) -> None:
    chart.note("empty_note", 6)


def _add_odd_labs(chart: Chart) -> None:
    for name, value, unit in chart.words["odd_labs"]:
        chart.lab(name, value, 4, unit)


# By a patient's place in each run of 400.
_BLEMISHES = {2: _amend_a_note, 3: _delete_a_note, 6: _add_odd_labs, 7: _add_odd_labs, 14: _leave_a_note_empty}


def add_blemishes(chart: Chart) -> None:
    if blemish := _BLEMISHES.get(chart.number % 400):
        blemish(chart)
