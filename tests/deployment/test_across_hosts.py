"""An update on three hosts that share only the input and the store. The workers have a bare Python."""

import re
import shutil
import sys
import venv
from contextlib import ExitStack

import pytest

from tests.deployment.environment import pack_environment
from tests.deployment.hosts import are_allowed, hosts
from tests.deployment.results import assert_same_results
from tests.deployment.standalone import REPOSITORY, SPARK_HOME, conf_flags
from wsd_spark import SAMPLE

QUICK_TO_GIVE_UP = {
    "spark.executor.heartbeatInterval": "2s",
    "spark.network.timeout": "30s",
    "spark.network.timeoutInterval": "3s",
    "spark.shuffle.io.maxRetries": 0,
}


@pytest.fixture
def cluster(tmp_path):
    """The master's URL, its host, and the hosts of two workers."""
    if not are_allowed():
        pytest.skip("network namespaces are not allowed here")
    with ExitStack() as running:
        head, *workers = running.enter_context(hosts(tmp_path, 3))
        url = f"spark://{head.address}:7077"

        def start(host, role, *arguments):
            command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{role.lower()}.{role}"]
            log = tmp_path / f"{role}-{host.number}.log"
            return running.enter_context(
                host.start([*command, "--host", host.address, *arguments], log, SPARK_HOME=SPARK_HOME)
            )

        master = start(head, "Master")
        master.wait_until(lambda: "I have been elected leader" in master.output)
        for host in workers:
            start(host, "Worker", "--cores", 1, "--memory", "4g", "--work-dir", host.private / "work", url)
        master.wait_until(lambda: master.output.count("Registering worker") >= len(workers))
        yield url, head, workers


def test_an_update_outlasts_a_cut_link(in_process, wsd, cluster, tmp_path):
    url, head, workers = cluster
    archive, store = shutil.copytree(SAMPLE, tmp_path / "archive"), tmp_path / "store"
    wsd("count", archive, "--out", tmp_path / "expected")
    wsd("count", *sorted(archive.glob("*.sgml"))[:3], "--out", store)
    venv.create(tmp_path / "python", symlinks=True)
    pack_environment(shipped := tmp_path / "host1/environment.tar.gz")
    properties = QUICK_TO_GIVE_UP | {
        "spark.pyspark.python": tmp_path / "python/bin/python",
        "spark.pyspark.driver.python": sys.executable,
        "spark.executorEnv.PYTHONPATH": "environment",
        "spark.driver.host": head.address,
        "spark.ui.enabled": "false",
        "spark.executor.cores": 1,
        "spark.cores.max": len(workers),
    }
    command = [SPARK_HOME / "bin/spark-submit", "--master", url, *conf_flags(properties)]
    command += ["--archives", f"{head.private / shipped.name}#environment"]
    command += ["--properties-file", REPOSITORY / "conf/cluster.properties"]
    command += [
        "--driver-java-options",
        f"-Dlog4j2.configurationFile={REPOSITORY / 'conf/log4j2.properties'}",
    ]
    command += [REPOSITORY / "jobs/update.py", store, archive]

    with head.start(command, tmp_path / "submit.log", SPARK_HOME=SPARK_HOME, PYTHONPATH=REPOSITORY) as job:
        job.wait_until(lambda: "\ncorpus: " in job.output)
        workers[1].cut_link()
        job.finish()

    log = (tmp_path / "wsd-spark.log").read_text(errors="replace")
    assert set(re.findall(r"Finished task .* on (\S+) \(executor", log)) == {host.address for host in workers}
    assert re.search(rf"Lost executor \d+ on {workers[1].address}", log)
    assert_same_results(store, tmp_path / "expected", tables=("documents", "vocabulary", "pairs"))
    wsd("verify", store)
