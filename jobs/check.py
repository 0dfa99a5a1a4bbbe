"""`check`: the source through intake and the input gate, with nothing read closely and nothing written."""

import secrets
from collections.abc import Mapping

from pyspark.sql import SparkSession

from ..expectations.gate import Gate
from ..expectations.suites import input_suite
from ..schemas.errors import InputError
from ..schemas.ledger import Account
from ..schemas.models import MODELS
from ..schemas.settings import Settings
from ..udfs.keys import Key
from .intake import Records
from .ledger import accounts, require_rows
from .site import eeg_weights, text_options
from .tasks import load_task


def check_source(spark: SparkSession, settings: Settings) -> dict[str, Account]:
    for tagger in text_options(settings).taggers:
        tagger.load()([""])
    eeg_weights(settings)
    for name in MODELS:
        load_task(name, settings, synthetic=True)
    records = Records(spark, settings, Key(secrets.token_bytes(32)))
    try:
        return accounts({name: records.resolved(name) for name in records.warehouse.tables})
    finally:
        records.release()


def require_usable(found: Mapping[str, Account], settings: Settings) -> None:
    require_rows(found)
    gate = Gate()
    gate.check_counts(input_suite(found, {}, settings.gates))
    gate.stop_on_failure(InputError, "A run would fail its gate.")
