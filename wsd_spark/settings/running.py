"""Settings that several stages share: where they run, and how they reach files."""

import json
import os
from contextlib import suppress
from typing import Any

from pydantic import Field, field_validator

from wsd_spark.settings.base import Settings
from wsd_spark.settings.counting import DEFAULT_SET


class StorageSettings(Settings):
    """How to reach remote files."""

    heading = "Spark and storage"

    storage_option: tuple[str, ...] = Field(
        default=(), description="KEY=VALUE for fsspec, such as endpoint_url=URL."
    )

    @field_validator("storage_option")
    @classmethod
    def _are_options(cls, options: tuple[str, ...]) -> tuple[str, ...]:
        return _checked_pairs(options)

    @property
    def storage_options(self) -> dict[str, Any]:
        """Values are text, except for true, false and JSON objects."""
        options: dict[str, Any] = dict(option.split("=", 1) for option in self.storage_option)
        for key, value in options.items():
            if value.lower() in ("true", "false"):
                options[key] = value.lower() == "true"
            elif value.startswith("{"):
                with suppress(ValueError):
                    options[key] = json.loads(value)
        return options


class SparkSettings(StorageSettings):
    """Where Spark runs."""

    master: str | None = Field(
        default=None, description="Spark master, or sc://HOST for Spark Connect.  [default: local[*]]"
    )
    conf: tuple[str, ...] = Field(default=(), description="KEY=VALUE, a Spark property.")
    executor_wait: float = Field(
        default=600, gt=0, le=1e6, description="Seconds to wait for a cluster to run the first task."
    )

    @field_validator("conf")
    @classmethod
    def _are_properties(cls, properties: tuple[str, ...]) -> tuple[str, ...]:
        return _checked_pairs(properties)

    @property
    def properties(self) -> dict[str, str]:
        return dict(pair.split("=", 1) for pair in self.conf)


class SetChoice(Settings):
    """Which of a store's count sets is meant."""

    set: str = Field(
        default=DEFAULT_SET, pattern=r"^\w[\w.+-]*$", max_length=100, description="Name of the count set."
    )


class SeedChoice(Settings):
    """The source of all randomness."""

    seed: int = Field(default=0, ge=0, lt=1 << 32, description="The same seed gives the same result.")


def is_submitted() -> bool:
    """Whether spark-submit runs this program, in a JVM that it has started with its own settings."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def _checked_pairs(pairs: tuple[str, ...]) -> tuple[str, ...]:
    for pair in pairs:
        if "=" not in pair[1:]:
            raise ValueError(f"expected KEY=VALUE, not {pair!r}")
    return pairs
