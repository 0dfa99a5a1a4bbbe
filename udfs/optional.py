"""Libraries that come with an extra."""

import os
from importlib import import_module
from typing import Any

from ..schemas.errors import SettingsError


def imported(name: str, extra: str) -> Any:
    """The library, with its telemetry off."""
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    try:
        return import_module(name)
    except ImportError:
        raise SettingsError(f"This needs {name}, from an extra: pip install '.[{extra}]' in the clone.") from None
