"""Whole methods, most of them from Purandare (2004), as TOML files, with the same keys as ``--config``."""

from pathlib import Path

from wsd_spark.errors import InputError
from wsd_spark.settings.discrimination import PresetChoice
from wsd_spark.settings.given import Given

PRESETS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def preset_file(name: str) -> Path:
    """The file of a shipped preset, or the user's own file of that name."""
    path = PRESETS.get(name.lower(), Path(name))
    if not path.is_file():
        raise InputError(f"--preset {name} is neither a file nor one of {', '.join(PRESETS)}")
    return path


def with_preset(given: Given, default: str | None = None) -> Given:
    """``given`` laid over the settings of its preset."""
    name = given.get(PresetChoice).preset or default
    return given.over_file(str(preset_file(name))) if name else given
