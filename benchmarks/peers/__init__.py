"""The peers' environment. The other files here are scripts that run in it, and print one JSON object."""

import shutil
import subprocess
import sys
from pathlib import Path

from ..bench import Bench
from ..corpora import Record, printed

# spaCy's model is on conda-forge and not on PyPI.
_CONDA = ("python=3.11", "spacy=3.8", "spacy-model-en_core_web_lg", "pip")
_PRESIDIO = ("presidio-analyzer~=2.2", "presidio-anonymizer~=2.2")
# In turn: medspaCy asks for an older spaCy, under which it does not import.
_PIP = ((*_PRESIDIO, "medspacy==1.3.1", "mne", "bm25s", "pystemmer"), ("spacy~=3.8.0", "srsly==2.5.1"))


def python(bench: Bench) -> Path:
    return bench.peer or bench.kept("peers", _install) / "bin" / "python"


def ask(bench: Bench, script: str, *arguments: str | Path) -> Record:
    one_thread = ("env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
    return printed(*one_thread, python(bench), Path(__file__).with_name(f"{script}.py"), *arguments)[-1]


def require(bench: Bench, *modules: str) -> None:
    """Before anything is timed, so that a missing peer does not come to light at the end."""
    check = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"
    if subprocess.run([python(bench), "-c", check, *modules]).returncode:
        sys.exit(f"{python(bench)} must have {', '.join(modules)}. Without --peer, an environment is made that does.")


def _install(folder: Path) -> None:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not conda:
        sys.exit("Making the peers' environment needs micromamba or conda. --peer PYTHON names one that exists.")
    folder.rmdir()
    create = [conda, "create", "--quiet", "--yes", "--prefix", folder, "--override-channels", "-c", "conda-forge"]
    subprocess.run([*create, *_CONDA], stdout=sys.stderr, check=True)
    for packages in _PIP:
        install = [folder / "bin" / "python", "-m", "pip", "install", "--quiet", "--no-warn-conflicts"]
        subprocess.run([*install, *packages], stdout=sys.stderr, check=True)
