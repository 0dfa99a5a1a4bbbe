"""Runs a command, and measures its time and the peak memory of each of its processes."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import psutil

COMMAND = str(Path(sys.executable).with_name("nightrounds"))
STALLED_SECONDS = 3600
_SAMPLE_SECONDS = 0.25


class Usage(NamedTuple):
    """Wall-clock time, and the largest resident size in bytes that any one process of a kind was seen to have."""

    seconds: float
    driver: int
    jvm: int
    worker: int


class _Watch(Thread):
    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.ended = Event()
        self.peaks = {"driver": 0, "jvm": 0, "worker": 0}
        self.seen = {root := psutil.Process(pid)}
        self._root = root

    def run(self) -> None:
        deadline = time.monotonic() + STALLED_SECONDS
        while not self.ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                self.seen.update(self._root.children(recursive=True))
            self.seen = {process for process in self.seen if process.is_running()}
            for process in self.seen:
                with suppress(psutil.Error):
                    kind = _kind(process)
                    self.peaks[kind] = max(self.peaks[kind], process.memory_info().rss)
            if time.monotonic() > deadline:
                self.end_all()

    def end_all(self) -> None:
        for process in self.seen:
            with suppress(psutil.Error):
                process.kill()


def _kind(process: psutil.Process) -> str:
    words = process.cmdline()
    if words and Path(words[0]).name == "java":
        return "jvm"
    return "worker" if {"pyspark.daemon", "pyspark.worker"}.intersection(words) else "driver"


def measured(command: Sequence[str | Path], log: Path, environment: Mapping[str, str]) -> Usage:
    """Its output is thrown away, and what it says on standard error is added to `log`. A failure raises."""
    with log.open("a", encoding="utf-8") as said:
        print("$", *command, file=said, flush=True)
        started = time.perf_counter()
        root, variables = Path(__file__).parents[1], {**os.environ, **environment}
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=said, env=variables, cwd=root)
        watch = _Watch(process.pid)
        watch.start()
        try:
            code, seconds = process.wait(), time.perf_counter() - started
        finally:
            watch.ended.set()
            watch.join()
            # A JVM outlives its driver for a moment, and would slow the next command.
            psutil.wait_procs(watch.seen, timeout=10)
            watch.end_all()
    if code:
        raise subprocess.CalledProcessError(code, command)
    return Usage(seconds, **watch.peaks)
