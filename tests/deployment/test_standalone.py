"""The jobs by spark-submit on a standalone cluster, shipped as docs/guides/deployment.md says."""

import re
import shutil
import sys
import time

import psutil
import pytest

from tests.deployment.environment import pack_environment
from tests.deployment.processes import LOOPBACK, signal_all, started
from tests.deployment.results import TARGETS, assert_same_results
from tests.deployment.standalone import HOSTS, REPOSITORY, SPARK_HOME, conf_flags, standalone_cluster
from wsd_spark import SAMPLE

CONF = REPOSITORY / "conf"
EAGER_SPECULATION = {
    "spark.speculation": "true",
    "spark.speculation.quantile": 0.5,
    "spark.speculation.minTaskRuntime": "5s",
    "spark.speculation.task.duration.threshold": "20s",  # for a stage of one task
    "spark.speculation.efficiency.enabled": "false",
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with standalone_cluster(folder) as running:
        yield running
    for host in HOSTS:
        for copy in (folder / host).glob("*/*/environment"):  # each is large; the logs beside it are kept
            shutil.rmtree(copy)


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """The flags that ship the environment."""
    archive = tmp_path_factory.mktemp("archive") / "environment.tar.gz"
    pack_environment(archive)
    yield ["--archives", f"{archive}#environment", "--conf", "spark.executorEnv.PYTHONPATH=environment"]
    archive.unlink()


@pytest.fixture
def submit(cluster, tmp_path):
    def start(flags, job, *arguments, executor_cores=1):
        properties = {
            "spark.pyspark.python": cluster.python,
            "spark.pyspark.driver.python": sys.executable,
            "spark.driver.host": LOOPBACK,
            "spark.ui.enabled": "false",
            "spark.executor.cores": executor_cores,
            "spark.cores.max": len(HOSTS),
        }
        command = [SPARK_HOME / "bin/spark-submit", "--master", cluster.url, *flags, *conf_flags(properties)]
        command += ["--properties-file", CONF / "cluster.properties"]
        command += ["--driver-java-options", f"-Dlog4j2.configurationFile={CONF / 'log4j2.properties'}"]
        command += [REPOSITORY / "jobs" / job, *arguments]
        return started(command, tmp_path / "submit.log", env={"SPARK_HOME": SPARK_HOME})

    return start


def test_results_equal_those_of_local_mode_despite_speculation_and_the_loss_of_an_executor(
    cluster, submit, shipped, sample_store, tmp_path
):
    flags = [*shipped, *conf_flags(EAGER_SPECULATION)]
    with submit(flags, "run.py", "--sample", "--out", "store", *TARGETS) as job:
        job.wait_until(lambda: "\ncorpus: " in job.output)
        _hold_up_until_overtaken(job, cluster, HOSTS[0])
        job.wait_until(lambda: "\ntokens: " in job.output)
        interrupted = _kill_during_a_task(job, cluster, HOSTS[1])
        job.finish()
    assert set(re.findall(r"Finished task .* on (\S+) \(executor", _spark_log(job))) == set(HOSTS)
    assert re.search(rf"Lost executor \d+ on {HOSTS[1]}", _spark_log(job))
    assert interrupted.isdisjoint(re.findall(r"Finished task .*?\(TID (\d+)\)", _spark_log(job)))
    assert_same_results(tmp_path / "store", sample_store)


def test_workers_without_the_package_get_a_plain_message(submit, tmp_path):
    with submit([], "count.py", REPOSITORY / "wsd_spark/sample", "--out", "store") as job:
        output = job.finish(status=2)
    assert re.search(r"^wsd-spark: the executors' Python cannot run wsd-spark .*--archives", output, re.M)
    assert "Traceback" not in output
    assert not (tmp_path / "store").exists()


def test_workers_with_too_few_cores_are_not_waited_for_in_silence(submit, tmp_path):
    flags = conf_flags({"spark.scheduler.maxRegisteredResourcesWaitingTime": "1s"})
    with submit(flags, "count.py", SAMPLE, "--out", "store", "--executor-wait", 3, executor_cores=2) as job:
        output = job.finish(status=1)
    assert re.search(r"^wsd-spark: no executor has run a task in 3 s .*spark.executor.cores", output, re.M)
    assert "Traceback" not in output
    assert not (tmp_path / "store").exists()


def _spark_log(job):
    return job.log.with_name("wsd-spark.log").read_text(errors="replace")


def _hold_up_until_overtaken(job, cluster, host):
    """Stop an executor's Python until a speculative copy of its task has won, then let both go on."""
    pythons = job.wait_until(lambda: cluster.pythons(host))
    seen = len(_spark_log(job))
    signal_all(pythons, psutil.Process.suspend)
    overtaken = rf"Killing attempt \d+ for task .* on {re.escape(host)} as the attempt \d+ succeeded"
    job.wait_until(lambda: re.search(overtaken, _spark_log(job)[seen:]))
    signal_all(pythons, psutil.Process.resume)


def _kill_during_a_task(job, cluster, host):
    """Returns the ids of the executor's tasks. It is stopped first, so that it cannot finish them."""

    def unfinished():
        log = _spark_log(job)
        begun = re.findall(rf"Starting task .*\(TID (\d+)\) \({re.escape(host)},", log)
        return set(begun) - set(re.findall(r"(?:Finished|Lost) task .*?\(TID (\d+)\)", log))

    def stuck():
        tasks = unfinished()
        time.sleep(2)  # news of a task that had just ended may still be on its way
        return tasks & unfinished()

    executor = cluster.executor(host)
    executor.suspend()
    tasks = job.wait_until(stuck)
    signal_all([executor, *cluster.pythons(host)], psutil.Process.kill)
    return tasks
