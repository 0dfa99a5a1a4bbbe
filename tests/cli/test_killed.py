import os
import signal
import subprocess
import sys
import time

import pytest
import ward
from support import KEY, all_tables, leaked, write_source

pytestmark = pytest.mark.slow


def command(*arguments):
    return [sys.executable, "-c", "from nightrounds.jobs.cli import main; main()", *map(str, arguments)]


def test_a_killed_run_leaves_the_last_tables_and_the_next_one_succeeds(tmp_path):
    source, out, spills = write_source(tmp_path / "source", **ward.tables()), tmp_path / "out", tmp_path / "spills"
    run, environment = command("run", "--source", source, "--out", out), os.environ | {"SPARK_LOCAL_DIRS": str(spills)}
    first = subprocess.run(run, capture_output=True, text=True, check=True, env=environment)
    assert not [secret for secret in (*ward.PLANTED, KEY) if secret in first.stdout + first.stderr]
    good = all_tables(out)

    with subprocess.Popen(run, start_new_session=True, stderr=subprocess.DEVNULL, env=environment) as doomed:
        while doomed.poll() is None and not list(out.glob("staging/*/version/tables/*")):
            time.sleep(0.02)
        os.killpg(doomed.pid, signal.SIGKILL)
    assert doomed.returncode == -signal.SIGKILL
    assert all_tables(out) == good
    assert not leaked(ward.PLANTED, out, spills)

    subprocess.run(run, capture_output=True, check=True, env=environment)
    assert all_tables(out) == good
    assert not list((out / "staging").iterdir())


def test_check_says_what_a_run_would_reject(tmp_path):
    write_source(tmp_path, notes=[ward.note(f"n{day}", "7", "Well.", at=f"0{day}/12/2024") for day in range(1, 4)])
    result = subprocess.run(command("check", "--source", tmp_path), capture_output=True, text=True, check=False)
    assert result.returncode == 3
    assert "3 ambiguous_written_at" in result.stdout
    assert "`date_order`" in result.stderr
