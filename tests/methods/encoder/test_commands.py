import shutil

import numpy as np
import pytest

from tests.engines import forbid_spark
from tests.methods.support import senses_by_place
from wsd_spark import SAMPLE, Store, main


@pytest.fixture(scope="module")
def taught(model, sample_store, tmp_path_factory):
    """The sample's senses of two words, found by the encoder on Spark."""
    store = str(shutil.copytree(sample_store, tmp_path_factory.mktemp("encoder") / "store"))
    flags = "--preset", "encoder", "--encoder-model", model, "--targets", "pitch,plant"
    assert main(["induce", store, *flags]) == main(["tag", store]) == 0
    return store


@pytest.fixture
def store(taught, tmp_path, in_process):
    return shutil.copytree(taught, tmp_path / "store")


def test_the_taught_tagger_parts_the_senses(taught, rows):
    sentences = (
        "The striker ran across the pitch to the goal.",
        "The singer's pitch was flat on the high note.",
    )
    on_grass, in_music = Store(taught).tag(sentences)["sense"]
    assert on_grass != in_music
    for sense in rows(taught, "senses"):
        assert 0.7 < sense["agreement"] <= 1
        assert sense["label"]
        assert sense["substitutes"]
        assert sense["word"] not in sense["substitutes"].split(", ")
        assert all(sense["word"] in example.lower() for example in sense["examples"])


def test_the_encoder_itself_tags_on_request(store, wsd, rows):
    fast = rows(store, "tags")
    wsd("tag", store, "--tagger", "encoder")
    slow = rows(store, "tags")
    assert [tag["confidence"] for tag in slow] != [tag["confidence"] for tag in fast]
    fast, slow = senses_by_place(fast), senses_by_place(slow)
    assert fast.keys() == slow.keys()
    assert np.mean([fast[place] == slow[place] for place in fast]) > 0.85


def test_an_update_needs_no_encoder(store, wsd, rows, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_spark.methods.encoder.loading._load", lambda _: pytest.fail("it was loaded"))
    (tmp_path / "new.txt").write_text("The players left the muddy pitch after the match.\n")
    before = len(rows(store, "tags"))
    wsd("update", store, *sorted(SAMPLE.glob("*.sgml")), tmp_path / "new.txt")
    assert len(rows(store, "tags")) == before + 1


def test_instances_are_clustered_in_any_order(model, wsd, tmp_path):
    frames = {
        "money": "The {} bank raised its interest rate on {} loans.",
        "river": "They fished from the {} bank of the {} river.",
    }
    lines = [
        f"bank.n,{sense}{number},{frame.format(first, second)}"
        for sense, frame in frames.items()
        for number, (first, second) in enumerate(
            (first, second) for first in ("old", "other", "big", "far") for second in ("small", "new", "long")
        )
    ]
    keys = []
    for ordered in lines, lines[::-1]:
        (tmp_path / "bank.csv").write_text("\n".join(["word,id,text", *ordered]))
        flags = "--preset", "encoder", "--encoder-model", model, "--key", tmp_path / "bank.key"
        wsd("discriminate", tmp_path / "bank.csv", *flags)
        keys.append(sorted(line.split()[1:] for line in (tmp_path / "bank.key").read_text().splitlines()))
    assert keys[0] == keys[1]
    assert (
        len({(id_[:5], cluster) for id_, cluster in keys[0]}) == len({cluster for _, cluster in keys[0]}) == 2
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--preset encoder --encoder-model ./nowhere", "is not a folder"),
        ("--preset encoder --encoder-model .", "cannot load the model"),
        ("--encoder-model bert", "no effect without --preset encoder"),
        ("--tagger encoder", "needs --preset encoder"),
    ],
)
@pytest.mark.usefixtures("model")
def test_a_mistake_is_named_before_spark_starts(wsd, flags, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    forbid_spark(monkeypatch)
    assert message in wsd("run", "--sample", "--out", "store", *flags.split(), status=2).err
