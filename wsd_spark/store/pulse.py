"""Tells at once whether a run on this machine is still alive.

A run holds a kernel lock on an empty file, its pulse. The kernel lets go however the process ends, and
unlike a process id the lock means the same in every container and is never reused.
"""

import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def this_machine() -> tuple[str, str]:
    """The host's name, which outlasts a reboot, and the kernel's id, which containers share."""
    host = socket.gethostname()
    return host, _BOOT_ID.read_text().strip() if _BOOT_ID.exists() else host


def start_pulse(path: Path) -> IO[bytes] | None:
    """A file that beats until it is closed, or None where the file system has no locks."""
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        file = path.open("xb")
        try:
            _lock(file, exclusive=True)
            return file
        except OSError:
            file.close()
            path.unlink()
    return None


def has_pulse(path: Path) -> bool | None:
    """None if there is no telling. Asking disturbs neither the run nor others who ask."""
    try:
        with path.open("rb") as file:
            _lock(file, exclusive=False)
    except BlockingIOError:
        return True
    except OSError:
        return None
    return False


def _lock(file: IO[bytes], *, exclusive: bool) -> None:
    if sys.platform == "win32":
        raise OSError("there is no flock")
    import fcntl

    fcntl.flock(file, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
