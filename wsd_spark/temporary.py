"""This user's own folder in the temporary folder, and Numba's cache there if it has no other place."""

import os
import stat
import sys
import tempfile
from pathlib import Path


def private_folder() -> Path:
    """The same in every process of a user. Nobody else can write to it, since code is loaded from it."""
    user = os.getuid() if hasattr(os, "getuid") else 0  # on Windows, each user has a temporary folder
    folder = Path(tempfile.gettempdir(), f"wsd-spark-{user}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    is_shared = sys.platform != "win32" and status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    if status.st_uid != user or is_shared or not stat.S_ISDIR(status.st_mode):
        return Path(tempfile.mkdtemp(prefix="wsd-spark-"))
    return folder


def give_numba_a_cache() -> None:
    """Numba refuses to define a cached kernel unless it can write beside the source or in the home folder."""
    home_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (no error)
    places = os.environ.get("NUMBA_CACHE_DIR"), Path(__file__).with_name("__pycache__"), f"{home_cache}/numba"
    if any(_can_write(Path(place)) for place in places if place):
        return
    os.environ["NUMBA_CACHE_DIR"] = str(private_folder() / "numba")
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()


def _can_write(folder: Path) -> bool:
    nearest = next((path for path in (folder, *folder.parents) if os.path.lexists(path)), folder)
    return os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir()
