import pytest

from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.settings import EncoderSettings


@pytest.fixture(scope="session")
def model(require):
    """The smallest masked language model of a known maker; downloaded on first use."""
    for module in "torch", "transformers", "onnx", "onnxruntime":
        require(module)
    return "distilbert/distilbert-base-uncased"


@pytest.fixture(scope="module", params=["careful", "fast"])
def reading(request):
    return request.param


@pytest.fixture
def reader(model, reading):
    return load_reader(EncoderSettings(encoder_model=model, encoder_reading=reading))
