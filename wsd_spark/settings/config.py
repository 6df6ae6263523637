"""Reads a TOML configuration. Its keys are the long flags; a table [COMMAND] holds for that command alone."""

import difflib
import json
import os
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from wsd_spark.errors import InputError

MAX_CONFIG_BYTES = 16 << 20

# Flags that are given as KEY=VALUE may be written as a table.
_TABLES_OF_PAIRS = ("conf", "storage_option")
_STAGES = ("ingest", "count", "embed", "induce", "tag")
_WHOLE_JOBS = ("run", "update")  # they read the tables of the stages as well as their own


def read_config(path: str, command: str, known: Mapping[str, Collection[str]]) -> dict[str, Any]:
    """The values for ``command``. One file can serve all commands, so others' keys are passed over."""
    shared: dict[str, Any] = {}
    own: dict[str, Any] = {}
    for key, value in _load(path).items():
        if isinstance(value, dict) and key in known:
            section = _checked(value, known[key], f"{path}, [{key}]")
            own |= section if key == command or (command in _WHOLE_JOBS and key in _STAGES) else {}
        else:
            shared[key] = value
    every_key = {key for keys in known.values() for key in keys}
    values = _checked(shared, every_key, path, tables=known) | own
    return {key: value for key, value in values.items() if key in known[command]}


def read_keywords(keywords: Mapping[str, Any], known: Collection[str], function: str) -> dict[str, Any]:
    """The keyword arguments of a Python call, read as a configuration's keys. None means not given."""
    values = _checked(keywords, known, f"{function}()", hyphen="_")
    return {
        key: os.fspath(value) if isinstance(value, os.PathLike) else value
        for key, value in values.items()
        if value is not None
    }


def _load(path: str) -> dict[str, Any]:
    try:
        if Path(path).expanduser().stat().st_size > MAX_CONFIG_BYTES:
            raise InputError(
                f"{path} is too large for a configuration: the limit is {MAX_CONFIG_BYTES >> 20} MiB"
            )
        return tomllib.loads(Path(path).expanduser().read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read the configuration {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} must be saved as UTF-8") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error


def _checked(
    table: Mapping[str, Any],
    known: Collection[str],
    place: str,
    tables: Collection[str] = (),
    hyphen: str = "-",
) -> dict[str, Any]:
    values = {}
    for spelling, value in table.items():
        key = spelling.lower().replace("-", "_")
        if key not in known:
            near = difflib.get_close_matches(key, [*known, *tables], n=1, cutoff=0.4)
            advice = f"; did you mean {near[0].replace('_', hyphen)!r}?" if near else ""
            raise InputError(f"{place}: unknown key {spelling!r}{advice}")
        if key in values:
            raise InputError(f"{place}: {spelling!r} is set twice")
        if key == "storage_option" and isinstance(
            value, dict
        ):  # such as client_kwargs, which stays one option
            value = {
                name: json.dumps(one, default=str) if isinstance(one, dict) else one
                for name, one in value.items()
            }
        values[key] = _pairs(value) if key in _TABLES_OF_PAIRS and isinstance(value, dict) else value
    return values


def _pairs(table: Mapping[str, Any], prefix: str = "") -> list[str]:
    """TOML reads ``spark.driver.memory = "2g"`` as nested tables; this joins the names again."""
    pairs = []
    for key, value in table.items():
        if isinstance(value, dict):
            pairs += _pairs(value, f"{prefix}{key}.")
        else:
            pairs.append(f"{prefix}{key}={str(value).lower() if isinstance(value, bool) else value}")
    return pairs
