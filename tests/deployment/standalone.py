"""A Spark standalone cluster on this machine, from the jars that come with pyspark."""

import venv
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pyspark

from tests.deployment.processes import LOOPBACK, Program, free_port, started

SPARK_HOME = Path(pyspark.__file__).parent
REPOSITORY = Path(__file__).parents[2]

# Spark never speculates on the host of the first attempt, so the workers go by two names for one address.
HOSTS = (LOOPBACK, "localhost")


@dataclass(frozen=True)
class Cluster:
    url: str
    python: Path  # the workers' own, without any package
    workers: dict[str, Program]

    def executor(self, host):
        children = psutil.Process(self.workers[host].process.pid).children()
        (process,) = _named("java", children)  # the script that started the worker may leave a shell behind
        return process

    def pythons(self, host):
        """The executor's Python processes. Until it has unpacked the archive, there are none."""
        return _named("python", self.executor(host).children(recursive=True))


@contextmanager
def standalone_cluster(folder):
    """A master, and two workers with one core each."""
    venv.create(folder / "python", symlinks=True)
    port = free_port()
    url = f"spark://{LOOPBACK}:{port}"
    env = {"SPARK_HOME": SPARK_HOME, "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"}
    with ExitStack() as running:

        def start(role, host, *arguments):
            main_class = f"org.apache.spark.deploy.{role.lower()}.{role}"
            command = [SPARK_HOME / "bin/spark-class", main_class, "--host", host, "--webui-port", 0]
            log = folder / f"{role}-{host}.log"
            return running.enter_context(started([*command, *arguments], log, env=env))

        master = start("Master", LOOPBACK, "--port", port)
        master.wait_until(lambda: "I have been elected leader" in master.output)
        workers = {
            host: start("Worker", host, "--cores", 1, "--memory", "4g", "--work-dir", folder / host, url)
            for host in HOSTS
        }
        master.wait_until(lambda: master.output.count("Registering worker") >= len(HOSTS))
        yield Cluster(url, folder / "python/bin/python", workers)


def conf_flags(properties):
    return [word for name, value in properties.items() for word in ("--conf", f"{name}={value}")]


def _named(prefix, processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.name().startswith(prefix):
                found.append(process)
    return found
