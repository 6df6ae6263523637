"""The whole job on sessions that others have set up: spark-submit's, Spark Connect's, and a caller's."""

import runpy
import sys

import pytest

from tests.deployment.processes import LOOPBACK, free_port, started
from tests.deployment.results import TARGETS, assert_same_results
from tests.deployment.standalone import REPOSITORY, SPARK_HOME, conf_flags

TAG_A_DATAFRAME = """import sys, pyspark.sql, wsd_spark
spark = pyspark.sql.SparkSession.builder.remote(sys.argv[1]).getOrCreate()
wsd_spark.Store("store").export_model("model")
model = wsd_spark.tag(spark.sql("SELECT 'The bank cut its rates.' AS text"), "model")
assert [(tag.word, tag.start) for tag in model.dataframe("tags").collect()] == [("bank", 4)]
"""


def test_spark_submit_with_the_environment_not_activated_and_the_other_ansi_mode(
    spark, sample_store, tmp_path
):
    """The sample's store was made in the default mode, which is on in Spark 4 and off in 3.5."""
    ansi = {"spark.sql.ansi.enabled": spark.conf.get("spark.sql.ansi.enabled") != "true"}
    command = [SPARK_HOME / "bin/spark-submit", "--master", "local[2]", *conf_flags(ansi)]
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
        script = [sys.executable, "-c", TAG_A_DATAFRAME, f"sc://{LOOPBACK}:{port}"]
        with started(script, tmp_path / "script.log", env={}) as job:
            job.finish()
    assert_same_results(tmp_path / "store", sample_store)
