"""Stand-ins for Spark."""

import pickle
from contextlib import nullcontext

import pytest
from pyspark import cloudpickle

from wsd_spark.engine.in_process import InProcessEngine


class PicklingEngine(InProcessEngine):
    """Tasks run here, but they and their outcomes travel as on Spark, so none can lean on shared state."""

    def map(self, label, work, items):
        return pickle.loads(pickle.dumps(super().map(label, *sent((work, items)))))

    def shuffle(self, label, send, items, receive, n_shards):
        outcomes = super().shuffle(label, *sent((send, items)), sent(receive), n_shards)
        return pickle.loads(pickle.dumps(outcomes))


def sent(task):
    return pickle.loads(cloudpickle.dumps(task))


def replace_spark(monkeypatch):
    """Jobs get a `PicklingEngine`, also those so small that they would start no Spark."""
    monkeypatch.setattr("wsd_spark.engine.starting.InProcessEngine", PicklingEngine)
    monkeypatch.setattr("wsd_spark.engine.starting.start_spark", lambda *_: nullcontext(PicklingEngine()))


def forbid_spark(monkeypatch):
    monkeypatch.setattr("wsd_spark.engine.starting.start_spark", lambda *_: pytest.fail("Spark was started"))
