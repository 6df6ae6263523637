"""The whole job on sessions that others have set up: spark-submit's, Spark Connect's, and a caller's."""

import runpy
import sys

import pytest

from tests.deployment.processes import LOOPBACK, free_port, started
from tests.deployment.results import TARGETS, assert_same_results
from tests.deployment.standalone import REPOSITORY, SPARK_HOME, conf_flags


def test_spark_submit_in_local_mode_with_the_environment_not_activated(sample_store, tmp_path):
    command = [SPARK_HOME / "bin/spark-submit", "--master", "local[2]"]
    command += ["--properties-file", REPOSITORY / "conf/laptop.properties", REPOSITORY / "jobs/run.py"]
    command += ["--sample", "--out", "store", *TARGETS]
    with started(command, tmp_path / "submit.log", env={"PYSPARK_DRIVER_PYTHON": sys.executable}) as job:
        job.finish()
    assert_same_results(tmp_path / "store", sample_store)


@pytest.mark.parametrize("job", ["ingest", "count", "embed", "induce", "tag", "run"])
def test_each_job_is_the_command_of_its_name(job, wsd, capsys, monkeypatch):
    expected = wsd(job, "--help").out
    monkeypatch.setattr(sys, "argv", [f"{job}.py", "--help"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(REPOSITORY / "jobs" / f"{job}.py"), run_name="__main__")
    assert capsys.readouterr().out == expected


def test_spark_connect(require, sample_store, tmp_path):
    require("grpc_status")
    port = free_port()
    properties = {
        "spark.connect.grpc.binding.address": LOOPBACK,
        "spark.connect.grpc.binding.port": port,
        "spark.log.level": "INFO",
        "spark.ui.enabled": "false",
    }
    serve = [SPARK_HOME / "bin/spark-submit", "--master", "local[2]", *conf_flags(properties)]
    serve += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    run = [sys.executable, "-m", "wsd_spark", "run", "--sample", "--out", "store", *TARGETS]
    env = {"SPARK_HOME": SPARK_HOME, "PYSPARK_PYTHON": sys.executable}
    with started(serve, tmp_path / "server.log", env=env) as server:
        server.wait_until(lambda: "Spark Connect server started" in server.output)
        with started([*run, "--master", f"sc://{LOOPBACK}:{port}"], tmp_path / "run.log", env={}) as job:
            job.finish()
        assert "Finished task" in server.output
    assert_same_results(tmp_path / "store", sample_store)


def test_ansi_mode_changes_nothing(spark, wsd, sample_store, tmp_path):
    """The sample's store was made in the default mode, which is on in Spark 4 and off in 3.5."""
    default = spark.conf.get("spark.sql.ansi.enabled")
    spark.conf.set("spark.sql.ansi.enabled", default != "true")
    try:
        wsd("run", "--sample", "--out", tmp_path / "store", *TARGETS)
    finally:
        spark.conf.set("spark.sql.ansi.enabled", default)
    assert_same_results(tmp_path / "store", sample_store)
