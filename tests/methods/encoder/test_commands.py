import json
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from tests.engines import forbid_spark
from tests.methods.support import senses_by_place
from wsd_spark import SAMPLE, Store, main
from wsd_spark.errors import InputError
from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.manners import Manner
from wsd_spark.methods.encoder.settings import EncoderSettings
from wsd_spark.methods.encoder.survey import Surveyor


@pytest.fixture(scope="module")
def flags(model, reading):
    return "--preset", {"careful": "encoder", "fast": "encoder-fast"}[reading], "--encoder-model", model


@pytest.fixture(scope="module")
def taught(flags, sample_store, tmp_path_factory):
    """The sample's senses of two words, found by the encoder on Spark."""
    store = str(shutil.copytree(sample_store, tmp_path_factory.mktemp("encoder") / "store"))
    assert main(["induce", store, *flags, "--targets", "pitch,plant"]) == main(["tag", store]) == 0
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
    monkeypatch.setattr("wsd_spark.methods.encoder.loading._load", lambda *_: pytest.fail("it was loaded"))
    (tmp_path / "new.txt").write_text("The players left the muddy pitch after the match.\n")
    before = len(rows(store, "tags"))
    wsd("update", store, *sorted(SAMPLE.glob("*.sgml")), tmp_path / "new.txt")
    assert len(rows(store, "tags")) == before + 1


@pytest.fixture
def passages_read(model, monkeypatch):
    from wsd_spark.methods.encoder.fast_network import FastNetwork

    read, counts = FastNetwork.read, Counter()

    def counting(network, passages, reach):
        counts.update(passage.target.lower() for passage in passages)
        return read(network, passages, reach)

    load_reader(EncoderSettings(encoder_model=model, encoder_reading="fast"))
    monkeypatch.setattr(FastNetwork, "read", counting)
    return counts


def test_only_an_ambiguous_word_is_read_beyond_a_first_look(
    sample_store, passages_read, wsd, tmp_path, in_process, monkeypatch
):
    store = shutil.copytree(sample_store, tmp_path / "store")
    monkeypatch.setattr(Manner, "first_look", 15)  # the sample corpus has "Tuesday" 25 times
    wsd("induce", store, "--preset", "encoder-fast", "--encoder-contexts", 60, "--targets", "bank,tuesday")
    assert passages_read == {"bank": 60, "tuesday": 15}
    assert len(Store(store).senses("tuesday")) == 1
    wsd("tag", store, "--tagger", "encoder")
    assert passages_read["tuesday"] == 15


def test_a_broken_run_reads_no_finished_word_again(
    sample_store, passages_read, wsd, rows, tmp_path, in_process
):
    whole, broken = (shutil.copytree(sample_store, tmp_path / name) for name in ("whole", "broken"))
    flags = "--preset", "encoder-fast", "--encoder-contexts", 50, "--targets", "bank,court,pitch,plant"
    wsd("induce", whole, *flags)
    survey = Surveyor.survey

    def fail_at_last_word(surveyor, contexts, excerpts, forms):
        if forms == ("plant",):
            raise InputError("the power failed")
        return survey(surveyor, contexts, excerpts, forms)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Surveyor, "survey", fail_at_last_word)
        wsd("induce", broken, *flags, status=2)
    damaged, *others = broken.glob("work/saved-*/*")
    assert len(others) == 2
    damaged.write_bytes(damaged.read_bytes()[:-100])
    passages_read.clear()
    wsd("induce", broken, *flags)
    assert "plant" in passages_read
    assert len(passages_read) == 2
    assert not list(broken.glob("work/saved-*"))
    for store in whole, broken:
        wsd("tag", store)
    for table in "senses", "tags":
        assert rows(broken, table) == rows(whole, table)


@pytest.mark.usefixtures("model", "in_process")
def test_the_encoder_ranks_a_changed_word_above_a_steady_one(sample_store, wsd, tmp_path):
    """The sample's lines with both words, dated so that bank moves from rivers to money."""
    stories = []
    for number, text in enumerate(Store(sample_store).table("documents")["text"]):
        for line in text.split("\n"):
            is_money, is_river = "loan" in line or "rate" in line, "river" in line
            if " bank" in line and is_money != is_river:
                stories.append({"date": "2020" if is_money else "1990", "text": line})
            elif " court" in line:
                stories.append({"date": ("1990", "2020")[number % 2], "text": line})
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, stories)))
    flags = "--preset", "encoder-fast", "--targets", "bank,court"
    wsd("run", tmp_path / "news.jsonl", "--out", tmp_path / "store", *flags)
    found = Store(tmp_path / "store").changes(earlier=1990, later=2020, rank=True, rank_by="encoder")
    bank, court = found.ranking
    assert (bank.word, court.word) == ("bank", "court")
    assert court.score < bank.low


def test_the_fast_preset_needs_no_torch(model):
    script = (
        "import sys; from wsd_spark.methods.encoder import loading, settings, stage; "
        f"loading.load_reader(settings.EncoderSettings(encoder_model={model!r}, encoder_reading='fast')); "
        "assert not {'torch', 'transformers'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_instances_are_clustered_in_any_order(flags, wsd, tmp_path):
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
        wsd("discriminate", tmp_path / "bank.csv", *flags, "--key", tmp_path / "bank.key")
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
        ("--preset encoder-fast --encoder-model .", "it has no file config.json"),
        ("--encoder-model bert", "no effect without --preset encoder"),
        ("--tagger encoder", "needs --preset encoder"),
    ],
)
@pytest.mark.usefixtures("model")
def test_a_mistake_is_named_before_spark_starts(wsd, flags, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    forbid_spark(monkeypatch)
    assert message in wsd("run", "--sample", "--out", "store", *flags.split(), status=2).err
