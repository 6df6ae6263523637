import numpy as np
import pytest

from wsd_spark.errors import InputError
from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.passages import SIDE_LENGTH, Passage
from wsd_spark.methods.encoder.settings import EncoderSettings
from wsd_spark.senses.space import unit

PASSAGES = [
    Passage("She paid the cheque into the ", "bank", " on Monday."),
    Passage("The ", "bank", " raised its interest rates, and lent less money to its customers."),
    Passage("We sat on the grassy ", "bank", " of the river."),
    Passage("The stream had flooded its muddy ", "bank", "."),
]


def test_a_passage_stays_within_its_line():
    text = "first line\n" + "x" * 500 + " crane flies\nlast line"
    start = text.index("crane")
    assert Passage.around(text, start, start + 5) == ("x" * (SIDE_LENGTH - 1) + " ", "crane", " flies")


def test_each_use_is_nearest_to_the_other_of_its_sense(reader):
    readings = reader.read(PASSAGES)
    vectors = reader.vectors(readings, reader.background(readings))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert (vectors @ vectors.T - np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_substitutes_name_the_senses(reader):
    members = np.eye(2, dtype=np.float32)[[0, 0, 1, 1]]
    money, river = reader.substitutes(reader.read(PASSAGES), members, ("Bank",))
    assert {"shore", "side", "edge", "slope"} & set(river)
    assert not {"bank", "banks", "shore"} & set(money)


def test_a_reading_does_not_depend_on_its_batch(reader):
    together, alone = reader.read(PASSAGES), reader.read(PASSAGES[3:])
    assert np.vdot(unit(together.states)[3], unit(alone.states)[0]) > 0.999


def test_quantising_keeps_the_states(reader, model):
    from wsd_spark.methods.encoder.network import Network

    short = PASSAGES[::2]  # which both readings see whole
    exact, quick = Network(model, quantise=False).read(short, 20), reader.read(short)
    assert np.sum(unit(exact.states) * unit(quick.states), axis=1).min() > 0.97


def test_only_the_text_near_the_target_is_read(reader):
    near = "and so on " * 40
    states = reader.read([Passage(far + near, "bank", f" {near}{far}") for far in ("river ", "loan ")]).states
    assert np.vdot(*unit(states)) > 0.9999


@pytest.mark.parametrize("target", ["hippopotamuses", "new york", "[MASK]", "\u200b", "x" * 100, "ключ"])
def test_any_target_gets_a_vector(reader, target):
    readings = reader.read([Passage("", target, ""), Passage("They saw the ", target, " there.")])
    assert np.isfinite(reader.vectors(readings, reader.background(readings))).all()


def test_a_changed_model_is_refused(model, reading):
    with pytest.raises(InputError, match="not the one that found these senses"):
        load_reader(EncoderSettings(encoder_model=model, encoder_reading=reading), "0" * 16)
