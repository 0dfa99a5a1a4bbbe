"""What a missing table, an empty column or a rejected row means for the results, and what to do about it."""

from collections.abc import Iterator, Mapping

from . import eeg
from .ledger import Account
from .limits import MAX_LABEL_CHARACTERS, MAX_NOTE_CHARACTERS

# By the start of the reason. The rest of it names the column.
REASONS = {
    **eeg.REASONS,
    "missing_": "a required cell is empty",
    "ambiguous_": "a date such as 01/02/2024 can be read two ways; set `date_order`",
    "bad_": "the cell is not a date, age, flag or task that can be read",
    "rounded_": "a spreadsheet rounded the id to a form such as 1.1E+17; export it again as text",
    "undecodable_": "a Parquet string is not UTF-8",
    "too_long_": f"over {MAX_NOTE_CHARACTERS:,} characters in a note or value, {MAX_LABEL_CHARACTERS:,} elsewhere",
    "malformed_row": "the line is not JSON or FHIR, or its cells do not fit the header (quote commas and line breaks)",
    "conflicting_duplicate": "rows with one id differ and none is later; make ids unique, or map `updated_at`",
    "discharged_before_admitted": "the encounter ends before it starts",
    "encounter_of_another_patient": "the encounter id is also another patient's; ids must be unique in the warehouse",
    "identifier_leak": "the patient's own name or identifier was still there after de-identification",
    "failed_MisplacedChunk": "a Spark NLP chunk does not point at its words; take out the stage that cleans the text",
    "failed_": "the row made the program raise; please report it",
}
_WITHOUT = {
    "notes": "there are no mentions, and no facts for the models",
    "labs": "the models see only the results that notes quote",
    "patients": "names are found by rule and tagger alone, and the leak check has nothing to look for",
    "encounters": "a stay is scored on its latest evidence, unless it has a discharge summary",
    "diagnoses": "cohorts are selected from the text alone",
    "medications": "anticoagulants are known only from notes",
    "notes.encounter_id": "notes are placed in encounters by their dates, or else scored by patient",
    "notes.written_at": "notes cannot be put in order or kept to an admission window",
    "notes.note_type": "discharge summaries are recognised by their text alone",
    "labs.unit": "no value is converted, and the models use only those that need no unit",
    "labs.collected_at": "results are dated by `resulted_at`, if at all",
    "encounters.admitted_at": "an admission window starts at the encounter's first note",
    "encounters.discharged_at": "every encounter counts as open",
}


def advice(reason: str) -> str:
    return REASONS.get(reason) or next(
        (text for start, text in REASONS.items() if start.endswith("_") and reason.startswith(start)), ""
    )


def rejections(account: Account) -> list[str]:
    return [f"{count:,} {reason} ({advice(reason)})" for reason, count in account.reasons.items()]


def notices(accounts: Mapping[str, Account]) -> Iterator[str]:
    """How this source narrows the results."""
    for what, effect in _WITHOUT.items():
        table, _, column = what.partition(".")
        account = accounts.get(table, Account())
        if (account.rows and column in account.empty_columns) if column else not account.rows:
            yield f"No {what}: {effect}."
    for name, account in accounts.items():
        yield from (f"Rejected from {name}: {line}." for line in rejections(account))
        if account.deferred:
            yield f"{account.deferred:,} notes outside --since and --until are still unread."
        for parent, count in account.unlinked.items():
            if count:
                yield f"{count:,} rows of {name} name {parent} that the {parent} table does not have."
