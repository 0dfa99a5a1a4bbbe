from itertools import count

import edfio
import numpy as np
import pytest
from nightrounds.jobs.demo.eeg import write_edf
from nightrounds.udfs.eeg.labels import TEN_TWENTY


@pytest.fixture
def save(tmp_path):
    """Writes microvolts as EDF+, with 10-20 labels unless others are given, and returns the path."""
    numbers = count()

    def write(microvolts, labels=None, rate=100):
        path = tmp_path / f"{next(numbers)}.edf"
        write_edf(path, np.asarray(microvolts), labels or TEN_TWENTY[: len(microvolts)], rate, "Ada Quill")
        return path

    return write


@pytest.fixture
def save_with_edfio(tmp_path):
    """Writes edfio's signals, as an independent writer."""
    numbers = count()

    def write(signals, **options):
        path = tmp_path / f"edfio-{next(numbers)}"
        (edfio.Bdf if isinstance(signals[0], edfio.BdfSignal) else edfio.Edf)(signals, **options).write(path)
        return path

    return write
