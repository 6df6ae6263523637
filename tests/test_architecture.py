"""Enforces the import rule of docs/architecture.md."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import wsd_spark
from wsd_spark.cli.main import cli

PACKAGE = Path(wsd_spark.__file__).parent
LAYERS = [
    {"__init__", "__main__", "cli", "api"},
    {"stages"},
    {"store"},
    {"senses", "pcnma", "scoring", "report"},
    {"counts", "linalg"},
    {"text"},
    {"settings", "presets"},
    {"arrays", "errors", "files", "prefetch"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize(
    "part", sorted({file.relative_to(PACKAGE).parts[0] for file in PACKAGE.rglob("*.py")})
)
def test_imports_point_down_and_only_stages_know_spark(part):
    own = part.removesuffix(".py")
    for file in [PACKAGE / part] if part != own else (PACKAGE / part).rglob("*.py"):
        for package, *rest in imports(file):
            assert package not in ("pyspark", "py4j") or own == "stages", file
            if package == "wsd_spark":
                assert DEPTH.get(rest[0], 0) >= DEPTH[own], f"{file} imports {rest[0]}"
            if own in ("senses", "pcnma"):
                assert package != "wsd_spark" or rest[0] not in ("scoring", "report"), "gold must stay out"


def test_help_loads_nothing_heavy():
    script = (
        "import sys, wsd_spark; wsd_spark.main(['--help']); assert not {'numpy', 'pydantic'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_every_listed_command_is_found_under_its_name():
    assert all(command.name == name for name, command in cli.commands.items())
