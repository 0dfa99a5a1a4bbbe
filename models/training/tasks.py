"""The tasks that a site can train. A task's modules load on first use, since each brings its own estimator."""

from importlib import import_module
from types import ModuleType

TRAINED = ("ae", "fuo")


def task_module(task: str, name: str) -> ModuleType:
    return import_module(f"...{task}.{name}", __name__)
