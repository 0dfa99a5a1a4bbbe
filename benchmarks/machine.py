"""The machine on which the figures are measured."""

import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import psutil

CORES = 2
MASTER = f"local[{CORES}]"


def keep_to_two_cores() -> None:
    """Spark is told to use two. On Linux its JVM and every other child are also held to them."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])


def described() -> str:
    about, home = Path("/proc/cpuinfo"), os.environ.get("JAVA_HOME")
    model = re.search(r"model name\s*: (.+)", about.read_text()) if about.exists() else None
    said = subprocess.run([Path(home, "bin", "java") if home else "java", "-version"], capture_output=True, text=True)
    java = re.search(r'version "(\d+)', said.stderr)
    return (
        f"Measured on {CORES} of {os.cpu_count()} cores ({model[1] if model else platform.machine()}) with "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB of memory, under {platform.system()}, "
        f"Python {platform.python_version()}, Java {java[1] if java else 'unknown'} and Spark {version('pyspark')}. "
        f"The load average at the start was {psutil.getloadavg()[0]:.1f}."
    )
