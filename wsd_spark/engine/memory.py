"""How much memory the Python side of a task can plan for."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_LEAST = 1 << 27
_MOST = 1 << 30  # larger buffers are no faster
_LEAST_OVERHEAD = 384 << 20  # Spark's own floor

_OWN_GROUPS, _ALL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# For versions 2 and 1 of control groups: the file with the limit, and the name of what cannot be given back.
_LIMIT_AND_USE = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


def local_task_memory(slots: int) -> int:
    """Bytes for the buffers of each of ``slots`` tasks here, in a container or not."""
    return _within_bounds(min([psutil.virtual_memory().available, *_room_under_limits()]) // 2 // slots)


def cluster_task_memory(setting: Callable[[str, str], str]) -> int:
    """On a cluster Python lives outside the JVM's heap. ``setting(name, default)`` is a Spark property."""
    heap = _bytes(setting("executor.memory", "1g"))
    by_factor = max(_LEAST_OVERHEAD, int(heap * float(setting("executor.memoryOverheadFactor", "0.1"))))
    overhead = _bytes(setting("executor.memoryOverhead", "0")) or by_factor
    for_python = _bytes(setting("executor.pyspark.memory", "0")) or overhead
    n_tasks = int(int(setting("executor.cores", "1")) / float(setting("task.cpus", "1")))
    return _within_bounds(for_python // max(1, n_tasks))


def _room_under_limits() -> Iterator[int]:
    """Containers and batch schedulers put their limit on the process's control group, or on one above it."""
    groups = _OWN_GROUPS.read_text() if _OWN_GROUPS.exists() else ""
    for controller, group in re.findall(r"^\d+:(memory|):/(.*)", groups, re.MULTILINE):
        limit, use = _LIMIT_AND_USE[controller]
        for level in Path(group), *Path(group).parents:
            with suppress(OSError, ValueError, KeyError):  # out of a container's sight, or "max"
                folder = _ALL_GROUPS / controller / level
                uses = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield int((folder / limit).read_text()) - int(uses[use])


def _within_bounds(size: int) -> int:
    return min(max(size, _LEAST), _MOST)


def _bytes(size: str) -> int:
    """A size as Spark spells it; a bare number is in MiB."""
    number, unit = re.findall(r"(\d+)\s*([a-z]?)", size.lower())[0]
    return int(number) << 10 * "bkmgtp".index(unit or "m")
