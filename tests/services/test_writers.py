import shutil
import subprocess
from contextlib import nullcontext

import pytest
import ward
from nightrounds.jobs import pipeline
from nightrounds.schemas.errors import NightroundsError
from nightrounds.schemas.settings import load_settings
from support import all_tables, write_source

pytestmark = pytest.mark.services


@pytest.fixture
def disk(tmp_path):
    """A real file system of 8 MB."""
    folder = tmp_path / "disk"
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], check=True)
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_and_a_second_writer_leave_the_last_good_tables(spark, tmp_path, disk):
    source = write_source(tmp_path / "source", notes=[ward.note("n1", "7", "Has a cough.")])
    out, settings = disk / "out", load_settings(source=source, out=disk / "out")

    def during(stage, action):
        return lambda name: nullcontext(action() if name == stage else None)

    with pytest.raises(NightroundsError, match="Another run published"):
        pipeline.run(spark, settings, progress=during("labs", lambda: pipeline.run(spark, settings)))
    good = all_tables(out)
    assert len(good["notes"]) == 1

    def fill():
        (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - 16_384))

    with pytest.raises(NightroundsError, match="The disk is full"):
        pipeline.run(spark, settings, progress=during("publish", fill))
    assert all_tables(out) == good
    (disk / "filler").unlink()
    assert pipeline.run(spark, settings).status == "published"
