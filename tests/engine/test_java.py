import shlex
from pathlib import Path

import pytest

from wsd_spark.engine.java import Java, jvm_files, local_options

HOTSPOT = Java(17, 'openjdk version "17.0.15"\nOpenJDK 64-Bit Server VM (mixed mode, sharing)')


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_spark.engine.java.user_cache_path", lambda *_, **__: tmp_path)


def archive_options(java):
    options = (option.removeprefix("-XX:").split("=") for option in shlex.split(local_options(java)))
    return {option[0]: option[1] for option in options if "Archive" in option[0]}


def test_the_first_jvm_saves_its_classes_and_later_ones_use_them():
    archive = archive_options(HOTSPOT)["ArchiveClassesAtExit"]
    Path(archive).touch()
    assert archive_options(HOTSPOT) == {"SharedArchiveFile": archive}


def test_saving_that_was_cut_short_does_not_slow_every_later_run():
    assert archive_options(HOTSPOT)
    assert not archive_options(HOTSPOT)


@pytest.mark.parametrize("java", [HOTSPOT._replace(version=11), Java(17, "Eclipse OpenJ9 VM")])
def test_other_javas_get_no_archive(java):
    assert not archive_options(java)


def test_old_logs_and_the_folders_of_ended_runs_are_removed(tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_spark.engine.java.private_folder", lambda: tmp_path)
    runs = []
    monkeypatch.setattr("time.strftime", lambda _: f"spark-{len(runs):02}-")
    for number in range(13):
        runs.append(files := jvm_files.__wrapped__())
        files.log.touch()
        (files.scratch / "shuffle.data").touch()
        if number > 0:  # the first goes on
            files.pulse.close()
    assert set(tmp_path.glob("*.log")) == {files.log for files in [runs[0], *runs[3:]]}
    assert set(tmp_path.glob("*/")) == {runs[0].scratch, runs[-1].scratch}
    runs[0].pulse.close()
