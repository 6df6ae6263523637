"""A run that is killed in the middle of a stage."""

import sys

from tests.deployment.processes import eventually, started
from tests.deployment.results import TARGETS, assert_same_results


def test_a_killed_run_publishes_nothing_and_the_next_resumes(wsd, sample_store, tmp_path):
    store = tmp_path / "store"
    arguments = ["run", "--sample", "--out", store, *TARGETS]
    command = [sys.executable, "-m", "wsd_spark", *arguments, "--master", "local[2]"]
    with started(command, tmp_path / "run.log", env={"TMPDIR": tmp_path}) as run:
        run.wait_until(lambda: "\ncounts/default: " in run.output)
        written = set(store.glob("work/run-*/progress-*/*"))
        run.wait_until(lambda: set(store.glob("work/run-*/progress-*/*")) - written)  # a later task is done
        run.process.kill()
        eventually(lambda: not run.family())  # Spark follows its driver by itself

    assert "has no results yet" in wsd("show", store, "bank", status=2).err

    progress = wsd(*arguments).err.splitlines()
    computed = {line.partition(": ")[0] for line in progress if line.endswith("a second)")}
    assert "tags" in computed
    assert computed.isdisjoint({"corpus", "tokens", "counts/default"})
    assert_same_results(store, sample_store)
