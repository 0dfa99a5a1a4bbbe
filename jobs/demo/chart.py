"""One fictional patient's rows. A kind of admission calls `admit`, then adds notes, labs, drugs and codes."""

from collections import defaultdict
from datetime import datetime, timedelta
from random import Random
from typing import Any, NamedTuple

from . import identity
from .rota import rota
from .wording import fill, read_data

Row = dict[str, Any]

EXPORTED_AT = datetime(2025, 12, 31, 8)


class Study(NamedTuple):
    """An EEG: what it shows, its report, and where its recording lies in the warehouse."""

    pattern: str
    note_id: str
    path: str


class Chart:
    def __init__(self, number: int, language: str, kind: str, seed: int) -> None:
        # A generator of its own keeps a patient the same however many others there are.
        self.rng = Random(f"{seed}:{number}")
        self.number, self.language, self.kind = number, language, kind
        self.patient_id, self.encounter_id = f"P{number:07}", f"E{number:07}"
        self.data = read_data(f"admissions/{kind}.toml")
        self.words: dict[str, Any] = read_data("common.toml")[language] | self.data[language]
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self.admitted_at = EXPORTED_AT
        self.stay_hours: int | None = None
        # What the story was written to show, such as the ICH plan.
        self.answer: str | None = None
        self.study: Study | None = None

    def story(self, turn: int) -> dict[str, Any]:
        """Takes this kind's stories in turn, by their shares. A named story brings the phrases listed under it."""
        order = rota(tuple(story.get("share", 1) for story in self.data["stories"]))
        story = self.data["stories"][order[turn % len(order)]]
        self.answer = story.get("answer")
        if "name" in story:
            self.words |= self.words[story["name"]]
        return story

    def say(self, phrase: str) -> str:
        return fill(self.words[phrase], self.words, self.rng)

    def settle(self, *phrases: str) -> None:
        """Fixes one wording of each phrase, so that all of the patient's notes agree on it."""
        for phrase in phrases:
            self.words[phrase] = self.say(phrase)

    def choose(self, **options: str) -> None:
        """Makes each slot stand for the named phrase."""
        self.words.update({slot: f"{{{phrase}}}" for slot, phrase in options.items()})

    def at(self, hours: float) -> datetime:
        return self.admitted_at + timedelta(minutes=round(hours * 60))

    def admit(self, ages: tuple[int, int], is_open: bool, female: float = 0.5) -> None:
        """`female` is the chance that the patient is."""
        days_ago = self.rng.uniform(2, 4) if is_open else self.rng.uniform(30, 360)
        self.admitted_at = EXPORTED_AT - timedelta(minutes=round(days_ago * 24 * 60))
        self.stay_hours = None if is_open else self.rng.randint(7 * 24, 21 * 24)
        self._register(self.rng.randint(*ages), "female" if self.rng.random() < female else "male")
        self.words["admitted"] = self._date(self.admitted_at)
        self.rows["encounters"].append(
            {
                "encounter_id": self.encounter_id,
                "patient_id": self.patient_id,
                "admitted_at": self.admitted_at,
                "discharged_at": self.at(self.stay_hours) if self.stay_hours else None,
                "department": self.say("department"),
            }
        )

    def note(self, template: str, hours: float) -> None:
        written_at = self.at(hours)
        self.words.update(today=self._date(written_at), time=f"{written_at:%H:%M}", author=self.say("staff"))
        self.rows["notes"].append(
            {
                "note_id": f"N{self.number:07}-{len(self.rows['notes']) + 1}",
                **self.owner,
                "note_type": self.words["titles"][template],
                "written_at": written_at,
                "updated_at": written_at,
                "deleted": False,
                "author": self.words["author"],
                "text": self.say(template),
            }
        )

    def lab(self, name: str, value: str, hours: float, unit: str = "", specimen: str = "", loinc: str = "") -> None:
        self.rows["labs"].append(
            {
                "lab_id": f"L{self.number:07}-{len(self.rows['labs']) + 1}",
                **self.owner,
                "name": name,
                "value": value,
                "unit": unit or None,
                "specimen": specimen or None,
                "loinc": loinc or None,
                "collected_at": self.at(hours),
                "resulted_at": self.at(hours + 0.5),
            }
        )

    def drug(self, phrase: str, from_hour: float, to_hour: float | None = None) -> None:
        self.rows["medications"].append(
            {
                "patient_id": self.patient_id,
                "name": self.say(phrase),
                "started_at": self.at(from_hour),
                "stopped_at": None if to_hour is None else self.at(to_hour),
            }
        )

    def code(self, code: str) -> None:
        self.rows["diagnoses"].append({"encounter_id": self.encounter_id, "code": code})

    def label(self, task: str, label: str | None) -> None:
        """An open encounter has no label yet, and is there to be scored."""
        if self.stay_hours:
            self.rows["labels"].append({"encounter_id": self.encounter_id, "task": task, "label": label})

    def discharge(self) -> None:
        """Writes the discharge summary, unless the encounter is still open."""
        if self.stay_hours:
            self.note("discharge_summary", self.stay_hours - 1)

    @property
    def owner(self) -> Row:
        return {"patient_id": self.patient_id, "encounter_id": self.encounter_id}

    def _date(self, day: datetime) -> str:
        month_name = read_data("common.toml")["months"][day.month - 1]
        return self.rng.choice(self.words["date_formats"]).format(day=day, month_name=month_name)

    def _register(self, age: int, sex: str) -> None:
        born = self.admitted_at - timedelta(days=round(age * 365.25) + self.rng.randint(5, 355))
        self.words |= self.words[sex]
        self.words.update(
            age=age,
            born=self._date(born),
            mrn=f"{40_000_000 + 7 * self.number}",
            phone=identity.phone(self.language, self.rng),
            relative_phone=identity.phone(self.language, self.rng),
            national_id=identity.national_id(self.language, born, sex, self.rng),
            house=self.rng.randint(2, 980),
            bed=self.rng.randint(1, 48),
        )
        self.settle("family_name", "given_name", "name", "relative", "attending", "hospital", "address", "department")
        self.rows["patients"].append(
            {
                "patient_id": self.patient_id,
                "birth_date": born.date(),
                "sex": self.words["sex_code"],
                **{column: self.words[column] for column in ("name", "mrn", "phone", "address", "national_id")},
            }
        )
