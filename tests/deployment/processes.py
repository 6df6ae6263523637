"""Programs that tests start, watch and always end."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

LOOPBACK = "127.0.0.1"
PATIENCE = 900  # seconds; only a hang should ever reach it


@dataclass(frozen=True)
class Program:
    process: subprocess.Popen
    log: Path

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def family(self):
        """The program and all that it started, orphans included: they share its session."""
        members = []
        for process in psutil.process_iter():
            with suppress(ProcessLookupError, psutil.NoSuchProcess):
                if os.getsid(process.pid) == self.process.pid and process.status() != psutil.STATUS_ZOMBIE:
                    members.append(process)
        return members

    def wait_until(self, condition):
        """The first true value of ``condition()``. Fails if the program ends first."""

        def holds():
            ended = self.process.poll() is not None
            value = condition()
            assert value or not ended, f"ended too early:\n{self.output[-5000:]}"
            return value

        return eventually(holds)

    def finish(self, *, status=0):
        """Wait for the end, check the exit status, and return all that was printed."""
        assert self.process.wait(PATIENCE) == status, self.output[-5000:]
        return self.output


@contextmanager
def started(command, log, *, env):
    """Runs ``command`` in the folder of ``log``, with no variables but ``env`` and the bare necessities."""
    with log.open("w") as file:
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=log.parent,
            env=_bare_environment(log.parent) | {name: str(value) for name, value in env.items()},
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    program = Program(process, log)
    try:
        yield program
    finally:
        eventually(lambda: not signal_all(program.family(), psutil.Process.kill))
        process.wait()


def signal_all(processes, send):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            send(process)
    return processes


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server((LOOPBACK, 0)) as server:
        return server.getsockname()[1]


def _bare_environment(home):
    """What cron would give a job, and the settings that make this machine's Java and BLAS work."""
    kept = {name: value for name, value in os.environ.items() if name.startswith(("JAVA_HOME", "OPENBLAS_"))}
    return kept | {
        "PATH": os.defpath,
        "HOME": str(home),
        "SPARK_LOCAL_IP": LOOPBACK,
        "SPARK_LOCAL_DIRS": str(home),
        "AWS_EC2_METADATA_DISABLED": "true",
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",  # many short JVMs share a few cores
    }
