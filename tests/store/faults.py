"""Makes things go wrong at a chosen write: the process is held up and killed, or the disk fills."""

import errno
import gc
import multiprocessing
import os
import re
import shutil
import subprocess
import warnings
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from unittest import mock

import pytest
from threadpoolctl import threadpool_limits

from tests.deployment.processes import PATIENCE
from wsd_spark import main
from wsd_spark.store import folder
from wsd_spark.store.store import Snapshot

_RESULTS = re.compile(r".*/store/(data/[^/]+|finished|manifests|report\.html)(/|$)")


@contextmanager
def before_writes(action):
    """Calls ``action(number, place, draft)`` at each write of results; a place is such as data/tags-ID."""
    write_on_disk, numbers = folder.write_on_disk, count()

    def intercept(target, draft, write, **options):
        def act_and_write(file):
            if place := _RESULTS.match(str(target)):
                action(next(numbers), place[1], file)
            write(file)

        return write_on_disk(target, draft, act_and_write, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folder, "write_on_disk", intercept)
        yield


@contextmanager
def held_up(arguments, holding):
    """Runs a command in a child process up to where ``holding(hold)`` calls ``hold``, and then kills it."""
    context = multiprocessing.get_context("fork")  # a fresh interpreter would take seconds for its imports
    parent, child = context.Pipe()

    def hold():
        child.send("held")
        child.poll(PATIENCE)

    def work():
        gc.disable()  # finalisers would speak to the parent's JVM
        with threadpool_limits(1), holding(hold):  # OpenMP's threads do not survive a fork
            child.send(f"ended with {main([str(argument) for argument in arguments])}")

    process = context.Process(target=work)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        process.start()
    child.close()
    try:
        assert parent.poll(PATIENCE)
        assert parent.recv() == "held"
        yield process
    finally:
        process.kill()
        process.join()


def at_write(wanted):
    """For `held_up`: in the middle of the write with that number."""

    def holding(hold):
        def action(number, place, draft):
            if number == wanted:
                draft.write(b"half a file")
                hold()

        return before_writes(action)

    return holding


def before_publishing(hold):
    """For `held_up`, on any kind of storage."""
    return mock.patch.object(Snapshot, "publish", side_effect=hold)


class SmallDisk:
    """A file system of its own, so that it is the kernel that refuses a write."""

    is_real = True

    def __init__(self, path):
        self.path = path

    def fill(self):
        with (self.path / "ballast").open("ab", buffering=0) as ballast, suppress(OSError):
            while True:
                ballast.write(bytes(1 << 20))
        assert shutil.disk_usage(self.path).free == 0

    def free(self):
        (self.path / "ballast").unlink()


class PretendedDisk:
    """Where no file system can be mounted: once it is filled, a store's writes fail with ENOSPC."""

    is_real = False

    def __init__(self, path):
        self.path, self._patch = path, pytest.MonkeyPatch()

    def fill(self):
        def refuse(*_):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        self._patch.setattr(os, "fsync", refuse)

    def free(self):
        self._patch.undo()


@contextmanager
def small_disk(path):
    """A tmpfs in a namespace of its own, which needs no privilege and is reached through /proc."""
    script = 'mount -t tmpfs -o size=64m small "$0" && echo mounted && read -r _'
    if shutil.which("unshare"):
        command = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script, path]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            if holder.stdout.readline():
                yield SmallDisk(Path(f"/proc/{holder.pid}/root{path}"))
                return
    disk = PretendedDisk(path)
    try:
        yield disk
    finally:
        disk.free()
