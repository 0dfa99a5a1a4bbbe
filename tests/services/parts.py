"""Starting the real parts, on loopback. A part that is missing fails the test: `.ci/install-services` installs them."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SMALL_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
PATIENCE = 1800  # Seconds. It only keeps a hung part from hanging the suite.


def installed(pattern):
    found = sorted(ROOT.glob(pattern))
    if not found:
        pytest.fail(f"There is no {pattern}. Run .ci/install-services.")
    return found[-1]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def spark_environment(home=None, **more):
    import pyspark

    home = Path(home or Path(pyspark.__file__).parent)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYSPARK_", "AWS_"))}
    return inherited | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "NIGHTROUNDS_PYTHON": str(installed(".venv/bin/python")),
        "AWS_EC2_METADATA_DISABLED": "true",
        **more,
    }


def properties_file(folder, more=None):
    """Spark's settings for a tiny job. Its log stays at INFO, as on a cluster."""
    settings = {
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.warehouse.dir": folder / "spark-warehouse",
        "spark.driver.extraJavaOptions": SMALL_JVM,
        "spark.executor.extraJavaOptions": SMALL_JVM,
    }
    path = folder / "spark.properties"
    path.write_text("".join(f"{name} {value}\n" for name, value in (settings | (more or {})).items()))
    return path


def submit_command(bundle, folder, *arguments, master="local[2]", conf=None):
    properties = properties_file(folder, {"spark.pyspark.python": bundle / "python"} | (conf or {}))
    return ["spark-submit", "--master", master, "--properties-file", properties, bundle / "submit.py", *arguments]


def finished(command, folder, environment=None, code=0, **options):
    """Runs a command to its end, and returns all that it printed."""
    with process(command, folder, environment or spark_environment(), stdout=subprocess.PIPE, **options) as running:
        log = running.communicate(timeout=PATIENCE)[0]
    assert running.returncode == code, "\n".join(line for line in log.splitlines() if " INFO " not in line)[-6000:]
    return log


@contextmanager
def process(command, folder, environment, **options):
    """In a process group of its own, so that its children end with it."""
    options |= {"stderr": subprocess.STDOUT, "encoding": "utf-8", "errors": "replace", "start_new_session": True}
    with subprocess.Popen(list(map(str, command)), cwd=folder, env=environment, **options) as running:
        try:
            yield running
        finally:
            kill(running)


def kill(running):
    with suppress(ProcessLookupError):
        os.killpg(running.pid, signal.SIGKILL)


@contextmanager
def server(command, folder, environment, log, ready, **options):
    """A process that lasts as long as the context, which starts once its log says `ready`."""
    with log.open("w") as file, process(command, folder, environment, stdout=file, **options) as running:
        deadline = time.monotonic() + PATIENCE
        while ready not in log.read_text():
            assert running.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield running
