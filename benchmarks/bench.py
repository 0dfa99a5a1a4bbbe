"""What every section is given: the options, a folder of kept inputs, a scratch folder, and a way to time commands."""

import secrets
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .processes import COMMAND, Usage, measured


@dataclass(eq=False)
class Bench:
    corpora: Path
    work: Path
    scale: float = 1.0
    peer: Path | None = None
    scorer: Path | None = None
    seen: bool = False
    lstm: bool = False
    key: str = field(default_factory=lambda: secrets.token_hex(32), repr=False)
    _scratch: Path = field(init=False)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Scratch folders last until this ends."""
        self.work.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=self.work) as scratch:
            self._scratch = Path(scratch)
            yield

    @property
    def log(self) -> Path:
        return self.work / "commands.log"

    def scaled(self, size: int, least: int = 1) -> int:
        return max(round(size * self.scale), least)

    def scratch(self) -> Path:
        """A new, empty folder."""
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def kept(self, name: str, make: Callable[[Path], object]) -> Path:
        """A folder that `make` fills once. One that was left half made is made again."""
        folder = self.work / "inputs" / name
        done = folder.with_name(f"{name}.done")
        if not (done.exists() and folder.exists()):
            print(f"Making {folder}.", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            make(folder)
            done.touch()
        return folder

    def call(self, *command: str | Path) -> Usage:
        return measured(command, self.log, {"NIGHTROUNDS_KEY": self.key, "PYSPARK_PYTHON": sys.executable})

    def nightrounds(self, *arguments: str | Path) -> Usage:
        return self.call(COMMAND, *arguments)
