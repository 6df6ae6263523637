from collections import Counter

import pytest
from pyspark.sql import functions as F

from wsd_spark.engine.blocks import FRAGMENT_BYTES, partition_keys
from wsd_spark.engine.memory import task_memory
from wsd_spark.engine.spark_engine import SparkEngine
from wsd_spark.errors import InputError, WsdSparkError


@pytest.fixture(scope="module")
def engine(spark):
    engine = SparkEngine(spark)
    engine.probe(lambda: None)
    return engine


def test_each_key_lands_in_a_partition_of_its_own(spark):
    keys = F.explode(F.array(*(F.lit(int(key)) for key in partition_keys(9)))).alias("key")
    placed = spark.range(1).select(keys).repartition(9, "key").select(F.spark_partition_id()).collect()
    assert Counter(partition for (partition,) in placed) == Counter(range(9))


def test_blocks_of_any_size_arrive_whole_and_in_order(engine):
    size = 2 * FRAGMENT_BYTES

    def send(letter):
        yield from [(2, letter * size), (0, letter), (2, letter.upper() * (size + 1))]

    received = engine.shuffle(
        "test", send, [b"a", b"b"], lambda _, blocks: [(set(b), len(b)) for b in blocks], 3
    )
    assert received == [
        [({97}, 1), ({98}, 1)],
        [],
        [({97}, size), ({65}, size + 1), ({98}, size), ({66}, size + 1)],
    ]


@pytest.mark.parametrize(
    ("raised", "status", "message"),
    [(InputError('naïve.gz, "line" 3'), 2, '^naïve.gz, "line" 3$'), (OSError(28, "No space"), 1, "No space")],
)
def test_a_failure_in_a_task_comes_back_as_one_line(engine, raised, status, message):
    def fail(_):
        raise raised

    with pytest.raises(WsdSparkError, match=message) as caught:
        engine.map("test", fail, [0])
    assert caught.value.exit_status == status
    assert "\n" not in str(caught.value)


def test_work_is_shared_evenly_and_in_order(engine):
    assert engine.slots == 2
    assert engine.share_out("abcdef", [50, 10, 10, 10, 10, 10], 1000) == [["a"], list("bcdef")]
    assert engine.share_out("abcd", [9] * 4, 15) == [["a"], ["b"], ["c"], ["d"]]


@pytest.mark.parametrize(
    ("properties", "mebibytes"),
    [
        ({}, 384),
        ({"executor.memory": "20g", "executor.cores": "4"}, 512),
        ({"executor.memoryOverhead": "1200", "executor.cores": "2"}, 600),
        ({"executor.pyspark.memory": "64GB", "executor.cores": "4"}, 1024),
    ],
)
def test_on_a_cluster_memory_follows_the_overhead(properties, mebibytes):
    class Session:
        conf = {f"spark.{name}": value for name, value in (properties | {"master": "yarn"}).items()}  # noqa: RUF012

    assert task_memory(Session(), 100) == mebibytes << 20
