"""The Java that a session of our own runs on: whether it will do, how to start it quickly, and its files."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

import pyspark
from platformdirs import user_cache_path

from wsd_spark.errors import InputError
from wsd_spark.store.pulse import has_pulse, start_pulse
from wsd_spark.temporary import private_folder

# In local mode the JVM only passes blocks of bytes around, so it is set up to start quickly and stay small.
_SMALL_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m")
_FIRST_WITH_ARCHIVES = 17
_LOGS_KEPT = 10


class Java(NamedTuple):
    version: int
    description: str  # as `java -version` prints it


class JvmFiles(NamedTuple):
    log: Path
    scratch: Path
    pulse: IO[bytes] | None  # tells other runs that the scratch folder is in use


def find_java() -> Java:
    """Refuses a missing or unsuitable Java, which Spark would only report as a gateway that exited."""
    oldest = 17 if int(pyspark.__version__.split(".")[0]) >= 4 else 8
    advice = f"Spark {pyspark.__version__} needs Java {oldest} or later, and Java 17 suits every Spark"
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if not java:
        where = f"in JAVA_HOME ({home})" if home else "on the PATH, and JAVA_HOME is not set"
        raise InputError(f"there is no Java {where}. {advice}")
    said = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    if not (version := re.search(r'version "(?:1\.)?(\d+)', said)):
        raise InputError(f"the Java at {java} does not run: {said.strip()}. {advice}")
    if int(version[1]) < oldest:
        raise InputError(f"{java} is Java {version[1]}. {advice}; set JAVA_HOME to one")
    return Java(int(version[1]), said)


@cache
def jvm_files() -> JvmFiles:
    """Those of this process's one JVM. Removes old logs, and the scratch folders of ended runs."""
    folder = private_folder()
    for pulse in folder.glob("spark-*/pulse"):
        if has_pulse(pulse) is False:
            shutil.rmtree(pulse.parent, ignore_errors=True)
    for log in sorted(folder.glob("spark-*.log"), reverse=True)[_LOGS_KEPT - 1 :]:
        if not has_pulse(log.with_suffix("") / "pulse"):
            with suppress(OSError):
                log.unlink()
    scratch = Path(tempfile.mkdtemp(prefix=time.strftime("spark-%Y%m%d-%H%M%S-"), dir=folder))
    return JvmFiles(scratch.with_suffix(".log"), scratch, start_pulse(scratch / "pulse"))


def local_options(java: Java) -> str:
    """The JVM's options in local mode."""
    return shlex.join([*_SMALL_JVM, f"-Djava.io.tmpdir={jvm_files().scratch}", *_class_archive(java)])


def _class_archive(java: Java) -> list[str]:
    """Half of Spark's start is loading classes. The first JVM saves them as it ends, and later ones map them.

    Saving slows that run down, and outlasts it. So it is tried once only, in case a scheduler cuts it short.
    The JVM passes over an archive that it cannot use. Only HotSpot has them.
    """
    if java.version < _FIRST_WITH_ARCHIVES or "sharing" not in java.description:
        return []
    installed = Path(pyspark.__file__).with_name("jars")
    try:
        folder = user_cache_path("wsd-spark", ensure_exists=True)
        key = hashlib.sha256(f"{java.description} {installed} {installed.stat().st_mtime}".encode())
        archive = folder / f"spark-{key.hexdigest()[:16]}.jsa"
        if not (is_saved := archive.exists()):
            archive.with_suffix(".tried").touch(exist_ok=False)
    except OSError:  # tried before, or no home to write to, as for some schedulers' users
        return []
    return [f"-XX:{'SharedArchiveFile' if is_saved else 'ArchiveClassesAtExit'}={archive}", "-Xlog:disable"]
