"""The wheel, installed in another environment and run outside the checkout with a bare PATH."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.deployment.processes import started
from tests.deployment.results import TARGETS, assert_same_results
from tests.deployment.standalone import REPOSITORY


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """It borrows the dependencies from this environment, whose editable wsd-spark stays out of sight."""
    folder = tmp_path_factory.mktemp("installed")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=REPOSITORY, check=True)
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--no-index", "--no-deps", *folder.glob("*.whl")], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder


def test_the_sample_gives_the_same_results_on_three_cores_as_on_two(environment, sample_store, tmp_path):
    command = [environment / "bin/wsd-spark", "run", "--sample", "--out", "store", *TARGETS]
    with started([*command, "--master", "local[3]"], tmp_path / "run.log", env={"TMPDIR": tmp_path}) as run:
        run.finish()
    assert_same_results(tmp_path / "store", sample_store)
    assert str(environment) in (tmp_path / "store/manifests/00000001.json").read_text()  # its own sample


def test_every_preset_is_installed(environment):
    def presets(package):
        return {file.name: file.read_text() for file in Path(package, "presets").glob("*.toml")}

    (installed,) = environment.glob("lib/*/site-packages/wsd_spark")
    assert presets(installed) == presets(REPOSITORY / "wsd_spark") != {}
