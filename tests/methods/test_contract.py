"""What every sense method must do. A new method adds its flags to `FLAGS`."""

import shutil
from collections import Counter

import pytest

from tests.engines import replace_spark
from tests.methods.support import senses_by_place
from tests.teaching.support import EXAMPLES, NEW_TEXT
from wsd_spark import SAMPLE, Store, main
from wsd_spark.methods import METHODS

EARLY, LATE = sorted(SAMPLE.glob("*_20240[1-3].sgml")), SAMPLE / "mpx_eng_202404.sgml"
FLAGS = {
    "default": "",
    "senseclusters": "--clusters 2",
    "pcnma": "--latent-dimensions 8 --nmf-rounds 10",
    "encoder": "--encoder-model distilbert/distilbert-base-uncased --encoder-reading fast",
}
NEEDS = {"pcnma": ["en_core_web_sm"], "encoder": ["onnx", "onnxruntime"]}
SENTENCE = "The bank raised its interest rates on loans and deposits."


@pytest.fixture(scope="module", params=METHODS)
def method(request, require):
    for module in NEEDS.get(request.param, []):
        require(module)
    return request.param


@pytest.fixture(scope="module")
def flags(method):
    return ["--method", method, *FLAGS[method].split()]


@pytest.fixture(scope="module")
def induced(flags, tmp_path_factory):
    store = str(tmp_path_factory.mktemp("contract") / "store")
    with pytest.MonkeyPatch.context() as monkeypatch:
        replace_spark(monkeypatch)
        assert main(["count", *map(str, EARLY), "--out", store]) == main(["embed", store]) == 0
        assert main(["induce", store, "--targets", "bank", *flags]) == main(["tag", store]) == 0
    return store


@pytest.fixture
def store(induced, tmp_path, in_process):
    return shutil.copytree(induced, tmp_path / "store")


def test_senses_are_described_and_their_counts_are_those_of_the_tags(store, method, flags, wsd, rows):
    senses, tags = rows(store, "senses"), rows(store, "tags")
    assert len(senses) > 1
    assert +Counter({sense["sense"]: sense["count"] for sense in senses}) == Counter(
        tag["sense"] for tag in tags if tag["sense"]
    )
    assert all("bank" in example.lower() for sense in senses for example in sense["examples"])
    assert senses[0]["label"]
    versions = sorted(store.glob("manifests/*"))
    assert f"method: {method}" in wsd("induce", store, "--targets", "bank", *flags).err
    assert sorted(store.glob("manifests/*")) == versions


def test_tags_and_names_outlive_an_update_a_refresh_and_an_export(store, wsd, rows, tmp_path):
    before = senses_by_place(rows(store, "tags"))
    [tag] = Store(store).tag(SENTENCE).to_dict("records")
    wsd("curate", "name", store, tag["word"], tag["sense"], "money")

    wsd("update", store, *EARLY, LATE)
    assert senses_by_place(rows(store, "tags")).items() > before.items()
    wsd("update", store, "--refresh")
    assert senses_by_place(rows(store, "tags")).keys() > before.keys()
    wsd("verify", store)

    wsd("export-model", store, "--to", tmp_path / "model")
    tagged = Store(store).tag(SENTENCE)
    assert Store(tmp_path / "model").tag(SENTENCE).equals(tagged)
    assert "money" in [sense.name for sense in Store(store).senses(tag["word"])]


def test_a_word_is_added_by_the_stores_method_and_the_others_stay(store, wsd, rows):
    before, old = senses_by_place(rows(store, "tags")), Store(store).targets
    wsd("induce", store, "--add", "--targets", "court")
    added = set(Store(store).targets) - set(old)
    assert {word.partition(".")[0] for word in added} == {"court"}
    assert senses_by_place(rows(store, "tags")).items() > before.items()
    documents, tags = Store(store).table("documents"), Store(store).table("tags")
    tagged = Store(store).tag(documents["text"])
    assert tagged.groupby(["word", "sense"]).size().equals(tags.groupby(["word", "sense"]).size())


def test_senses_are_split_and_taught_whichever_method_found_them(store, wsd, tmp_path):
    [word], before = Store(store).targets, Store(store).table("tags")["sense"].value_counts()
    wsd("curate", "split", store, word, before.index[0])
    after = Store(store).table("tags")["sense"].value_counts()
    assert after.sum() == before.sum()
    assert after[before.index[0]] < before.iloc[0]
    assert after[before.index[1:]].equals(before.iloc[1:])

    Store(store).teach(EXAMPLES)
    wsd("update", store, *EARLY, LATE, "--refresh")
    assert list(Store(store).export_model(tmp_path / "model").tag(NEW_TEXT)["name"]) == ["money", "river"]


def test_instances_are_discriminated(flags, wsd, tmp_path, in_process):
    lines = [line for file in EARLY for line in file.read_text().splitlines() if " bank " in line]
    table = "\n".join(f"bank.n\t{number}\t{line.replace(chr(34), '')}" for number, line in enumerate(lines))
    (tmp_path / "bank.tsv").write_text("word\tid\ttext\n" + table)
    wsd("discriminate", tmp_path / "bank.tsv", *flags, "--key", tmp_path / "key")
    answers = [line.split() for line in (tmp_path / "key").read_text().splitlines()]
    answered = {int(answer[1]) for answer in answers}
    assert answered <= set(range(len(lines)))
    assert len(lines) / 2 < len(answered) == len(answers), (
        "only those without a known feature may be left out"
    )
