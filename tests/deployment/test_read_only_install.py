"""An install that cannot be written to, for a user without a home, as in Spark's own image."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

import wsd_spark
from tests.deployment.processes import started
from wsd_spark.temporary import private_folder

USE_A_KERNEL = """import {first}, wsd_spark.corpus.stories as stories
assert stories.fingerprint(b"The bank cut rates. " * 50) != stories.fingerprint(b"The river rose. " * 50)
"""


@pytest.mark.parametrize("first", ["wsd_spark", "numba"])
def test_kernels_are_cached_in_the_temporary_folder(first, tmp_path):
    package = tmp_path / "install/wsd_spark"
    shutil.copytree(Path(wsd_spark.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()  # unlike permissions, a file in the way also stops root
    env = {"PYTHONPATH": package.parent, "HOME": os.devnull, "TMPDIR": tmp_path}
    with started([sys.executable, "-c", USE_A_KERNEL.format(first=first)], tmp_path / "log", env=env) as task:
        task.finish()
    assert list(tmp_path.glob("wsd-spark-*/numba/*/stories.*.nbi"))


def test_a_folder_that_others_can_write_to_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    folder = private_folder()
    assert private_folder() == folder
    folder.chmod(0o777)
    assert private_folder() != folder
