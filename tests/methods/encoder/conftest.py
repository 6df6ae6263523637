import pytest


@pytest.fixture(scope="session")
def model(require):
    """The smallest masked language model of a known maker; downloaded on first use."""
    require("torch")
    require("transformers")
    return "distilbert/distilbert-base-uncased"
