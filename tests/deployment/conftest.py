import importlib
import os

import pytest

# Set before Spark starts, so that its Python workers inherit it: no S3 client looks beyond the test's server.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.fixture(scope="session")
def require():
    """Skips a test that needs a module of an extra, except in CI, where its absence is a failure."""
    return importlib.import_module if os.environ.get("CI") else pytest.importorskip
