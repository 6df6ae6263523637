import re

import pytest

from wsd_spark.engine.failures import explain, explaining
from wsd_spark.errors import WsdSparkError

CALL = "An error occurred while calling o65.collectToPython.\n: "
ABORTED = (
    "org.apache.spark.SparkException: Job aborted due to stage failure: Task 0 in stage 0.0 failed 1 times, "
    "most recent failure: Lost task 0.0 in stage 0.0 (TID 0) (127.0.0.1 executor driver): "
)
FRAMES = "\n\tat sun.misc.Unsafe.park(Native Method)\n\tat java.base/java.lang.Thread.run(Thread.java:840)\n"
NO_SPACE = "java.io.IOException: No space left on device"
NEW_JAVA = (
    "java.lang.UnsupportedOperationException: sun.misc.Unsafe or java.nio.DirectByteBuffer not available"
)


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (f"{CALL}{ABORTED}{NO_SPACE}{FRAMES}Caused by: {NO_SPACE}{FRAMES}", f"{NO_SPACE}. Shuffles go to .*"),
        (f"{CALL}{ABORTED}{NEW_JAVA}{FRAMES}", f"{NEW_JAVA}. This Java is too new .*"),
        (f"{CALL}java.lang.OutOfMemoryError: Java heap space{FRAMES}", ".* heap space. Raise spark.exec.*"),
        (
            f"{ABORTED}org.apache.spark.SparkException: Task failed.{FRAMES}Caused by: {NO_SPACE}{FRAMES}",
            f".*: Task failed, caused by {NO_SPACE}. Shuffles go to .*",
        ),
        (
            f"{CALL}{ABORTED}org.apache.spark.SparkException: Python worker exited unexpectedly (crashed)"
            f"{FRAMES}Caused by: java.io.EOFException{FRAMES}",
            r".* \(crashed\). Most often .* lack of memory",
        ),
        (f"{CALL}{ABORTED}ExecutorLostFailure (executor 1 exited){FRAMES}", r"ExecutorLostFailure \(.*\)"),
    ],
)
def test_the_cause_is_found_among_the_frames(failure, message):
    assert re.fullmatch(f"it failed: {message}", str(explain("it failed", failure)))


def test_a_real_failure_in_the_jvm(spark, tmp_path):
    rows = spark.range(1).selectExpr("java_method('java.lang.Integer', 'parseInt', concat('bank', id))")
    with pytest.raises(WsdSparkError) as caught, explaining("it failed", tmp_path / "log"):
        rows.collect()
    assert re.fullmatch(r'it failed: .*NumberFormatException: .*"bank0" \(see \S+log\)', str(caught.value))


def test_a_jvm_that_has_died_is_named():
    with pytest.raises(WsdSparkError, match="JVM has ended"), explaining("it failed"):
        raise ConnectionRefusedError(111, "Connection refused")
