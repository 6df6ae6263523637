from collections import Counter
from threading import Event

import pytest
from pyspark.errors import AnalysisException
from pyspark.sql import functions as F
from threadpoolctl import ThreadpoolController, threadpool_limits

from wsd_spark.engine import spark_engine
from wsd_spark.engine.blocks import FRAGMENT_BYTES, partition_keys
from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.engine.java import jvm_files
from wsd_spark.engine.local_spark import LocalSparkEngine
from wsd_spark.engine.spark_engine import SparkEngine
from wsd_spark.errors import CredentialsError, InputError, WsdSparkError


@pytest.fixture(scope="module", params=[SparkEngine, LocalSparkEngine])
def engine(spark, request):
    engine = request.param(spark)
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
    [
        (InputError('naïve.gz, "line" 3'), 2, '^naïve.gz, "line" 3$'),
        (CredentialsError("cannot log in"), 2, "^cannot log in$"),
        (OSError(28, "No space"), 1, "No space"),
    ],
)
def test_a_failure_in_a_task_comes_back_as_one_line(engine, raised, status, message):
    def fail(_):
        raise raised

    with pytest.raises(WsdSparkError, match=message) as caught:
        engine.map("test", fail, [0])
    assert caught.value.exit_status == status
    assert "\n" not in str(caught.value)


def test_a_local_shuffle_leaves_no_files_and_leaves_named_disks_to_spark(spark, monkeypatch):
    engine, scratch = LocalSparkEngine(spark), jvm_files().scratch

    def shuffled(receive):
        return engine.shuffle("test", lambda item: [(0, item)], [b"a", b"bc"], receive, 1)[0]

    def on_disk(*_):
        return sorted(file.read_bytes() for file in scratch.glob("tmp*/[01]"))

    assert shuffled(on_disk) == [b"a", b"bc"]
    with pytest.raises(WsdSparkError, match="ZeroDivisionError"):
        shuffled(lambda shard, _: 1 / shard)
    assert not on_disk()
    monkeypatch.setenv("SPARK_LOCAL_DIRS", "/roomy")
    assert shuffled(lambda _, blocks: ([*blocks], on_disk())) == ([b"a", b"bc"], [])


def test_work_is_shared_evenly_and_in_order(engine):
    assert engine.slots == 2
    assert engine.share_out("abcdef", [50, 10, 10, 10, 10, 10], 1000) == [["a"], list("bcdef")]
    assert engine.share_out("abcd", [9] * 4, 15) == [["a"], ["b"], ["c"], ["d"]]


@pytest.mark.parametrize(("work", "n_tasks"), [(0, 2), (500, 5), (6400, 64), (10**5, 100), (10**6, 200)])
def test_small_work_leaves_slots_idle(work, n_tasks):
    engine = InProcessEngine()
    engine.slots = 100
    assert engine.task_count(work, 6400) == n_tasks


def test_a_task_is_sent_only_its_own_large_item(engine):
    items = [bytes([number]) * 500_000 for number in range(3)]
    assert not engine._tasks(items)[1]
    assert engine.map("test", lambda item: (item[0], len(item)), items) == [(n, 500_000) for n in range(3)]
    received = engine.shuffle("test", lambda item: [(1, item[:1])], items, lambda _, got: [*got], 2)
    assert received == [[], [b"\0", b"\1", b"\2"]]
    sharing = [(number, items) for number in range(9)]
    assert engine._tasks(sharing)[1] is sharing


class Configured:
    """A session that knows only the given properties, and refuses others as Databricks serverless does."""

    def __init__(self, spark, properties):
        self.range, self.conf, self._properties = spark.range, self, properties

    def get(self, name, default=None):
        return self._properties.get(name) or self.set(name, default)

    def set(self, name, value):
        raise AnalysisException(f"[CONFIG_NOT_AVAILABLE] Configuration {name} is not available.")


@pytest.mark.parametrize(
    ("properties", "slots"), [({}, 2), ({"spark.task.cpus": "0.5"}, 4), ({"spark.task.cpus": "2"}, 1)]
)
def test_a_session_that_refuses_properties_will_do(spark, properties, slots):
    engine = SparkEngine(Configured(spark, properties))
    engine.probe(lambda: None, 600)
    assert (engine.slots, engine.memory) == (slots, (384 << 20) // max(1, slots // 2))
    assert engine.shuffle("test", lambda item: [(0, item)], [b"a"], lambda _, got: [*got], 1) == [[b"a"]]


def test_executors_that_come_late_are_counted(monkeypatch):
    have_come, counts = Event(), iter([2, 64])
    monkeypatch.setattr(spark_engine, "_USUAL_WAIT", 0)
    monkeypatch.setattr(spark_engine.logger, "warning", lambda *_: have_come.set())
    assert spark_engine._await_executors(lambda: have_come.wait() and next(counts), 600) == 64


def test_tasks_without_spark_multiply_on_one_thread_as_those_on_spark_do():
    def threads(*_):
        return max(pool["num_threads"] for pool in ThreadpoolController().select(user_api="blas").info())

    def send(_):
        yield 0, bytes([threads()])

    engine = InProcessEngine()
    with threadpool_limits(2):
        assert engine.map("test", threads, [0]) == [1]
        assert engine.shuffle("test", send, [0], lambda _, sent: [*next(sent), threads()], 1) == [[1, 1]]
        assert threads() == 2
