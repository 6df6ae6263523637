import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Seeded, and without deadlines: a kernel's first call compiles it.
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora and gold senses, which are not part of the project."""
    folder = os.environ.get("WSD_SPARK_DATA")
    if not folder:
        pytest.skip("WSD_SPARK_DATA is not set")
    return Path(folder)
