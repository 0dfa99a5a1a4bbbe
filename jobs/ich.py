"""Scores the intracerebral haemorrhage cohort."""

from functools import partial

from pyspark.sql import DataFrame

from ..models.ich.cohort import COHORT, window
from ..schemas.staged import STAGED
from .episodes import episodes
from .frames import map_batches
from .run import Run
from .steps.ich import assess_batch


def score_ich(run: Run) -> DataFrame:
    members = episodes(run, COHORT, window(run.settings.ich.window_hours))
    return map_batches(members, partial(assess_batch, rules=run.rules), STAGED["ich"])
