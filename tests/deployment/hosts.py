"""Hosts on this machine: network namespaces that are joined by a bridge, and by nothing else."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.deployment.processes import started

_PATH = f"{os.defpath}:/usr/sbin:/sbin"
_OWN_NETWORK = ["unshare", "--user", "--map-root-user", "--net"]
_STAY = "echo ready && exec sleep infinity"


@dataclass(frozen=True)
class Host:
    """``private`` has the same path on every host, and other files."""

    number: int
    pid: int
    switch: int  # a process in the bridge's namespace
    private: Path

    @property
    def address(self):
        return f"10.0.0.{self.number}"

    def start(self, command, log, **env):
        own = dict.fromkeys(["HOME", "TMPDIR", "SPARK_LOCAL_DIRS"], self.private)
        entered = [*_inside(self.pid), "--mount", "--uts", f"--wd={log.parent}", *command]
        return started(entered, log, env=own | {"SPARK_LOCAL_IP": self.address} | env)

    def cut_link(self):
        _run(self.switch, f"ip link set port{self.number} down")


def are_allowed():
    if not all(shutil.which(program, path=_PATH) for program in ("unshare", "nsenter", "ip", "hostname")):
        return False
    trial = "mount --rbind /usr /usr && ip link add type bridge && ip link add type veth"
    command = [*_OWN_NETWORK, "--mount", "sh", "-c", trial]
    return not subprocess.run(command, env={"PATH": _PATH}, capture_output=True, check=False).returncode


@contextmanager
def hosts(folder, count):
    with ExitStack() as running:

        def hold(name, command, setup):
            command = [*command, "sh", "-c", f"{setup} && {_STAY}", "sh", folder / name, folder / "private"]
            (folder / name).mkdir()
            running.callback(shutil.rmtree, folder / name, ignore_errors=True)
            holder = running.enter_context(started(command, folder / f"{name}.log", env={"PATH": _PATH}))
            holder.wait_until(lambda: "ready" in holder.output)
            return holder.process.pid

        def add_host(number):
            apart = [*_inside(switch), "unshare", "--net", "--mount", "--uts"]
            pid = hold(f"host{number}", apart, 'mount --bind "$1" "$2" && hostname localhost')
            host = Host(number, pid, switch, folder / "private")
            _run(switch, f"ip link add port{number} master bridge0 up type veth peer name eth0 netns {pid}")
            _run(
                pid, f"ip link set lo up && ip link set eth0 up && ip address add {host.address}/24 dev eth0"
            )
            return host

        (folder / "private").mkdir()
        switch = hold("switch", _OWN_NETWORK, "ip link add bridge0 up type bridge")
        yield [add_host(number) for number in range(1, count + 1)]


def _inside(pid):
    return ["nsenter", f"--target={pid}", "--user", "--preserve-credentials", "--net"]


def _run(pid, script):
    subprocess.run([*_inside(pid), "sh", "-c", script], env={"PATH": _PATH}, check=True)
