from types import SimpleNamespace

import pytest

from wsd_spark.engine import memory
from wsd_spark.engine.in_process import InProcessEngine

MIB = 1 << 20
NO_LIMIT = 2**63 - 4096  # as version 1 of control groups says it


def version_2(limit, used=0):
    return {"memory.max": limit, "memory.stat": f"anon {used}\nfile {900 * MIB}"}


def version_1(limit, used=0):
    return {"memory.limit_in_bytes": limit, "memory.stat": f"cache {900 * MIB}\ntotal_rss {used}"}


@pytest.mark.parametrize(
    ("own", "groups", "mebibytes"),
    [
        (None, {}, 800),
        ("0::/", {"": version_2("max")}, 800),
        ("0::/", {"": version_2(2000 * MIB, 800 * MIB)}, 300),
        ("0::/job/step", {"job": version_2(1000 * MIB), "job/step": version_2("max")}, 250),
        ("0::/", {"": version_2(64_000 * MIB)}, 800),
        ("4:memory:/\n0::/", {"memory": version_1(NO_LIMIT)}, 800),
        ("5:pids:/\n4:memory:/docker/1f2e", {"memory": version_1(2000 * MIB, 400 * MIB)}, 400),
    ],
)
def test_in_local_mode_memory_follows_the_tightest_limit(own, groups, mebibytes, tmp_path, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=3200 * MIB))
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "_ALL_GROUPS", tmp_path)
    if own:
        (tmp_path / "own").write_text(f"{own}\n")
    for group, files in groups.items():
        (tmp_path / group).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (tmp_path / group / name).write_text(f"{content}\n")
    assert memory.local_task_memory(2) == mebibytes * MIB
    assert InProcessEngine().memory == min(2 * mebibytes, 1024) * MIB


@pytest.mark.parametrize(
    ("properties", "mebibytes"),
    [
        ({}, 384),
        ({"executor.memory": "20g", "executor.cores": "4"}, 512),
        ({"executor.memoryOverhead": "1200", "executor.cores": "2"}, 600),
        ({"executor.memoryOverhead": "1200", "executor.cores": "2", "task.cpus": "0.5"}, 300),
        ({"executor.memoryOverhead": "1200", "executor.cores": "5", "task.cpus": "2"}, 600),
        ({"executor.pyspark.memory": "64GB", "executor.cores": "4"}, 1024),
    ],
)
def test_on_a_cluster_memory_follows_the_overhead(properties, mebibytes):
    assert memory.cluster_task_memory(properties.get) == mebibytes * MIB
