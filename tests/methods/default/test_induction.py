"""The default method from end to end, on a toy language and on the bundled sample."""

import re
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from wsd_spark.instances import Instance
from wsd_spark.methods.default.clusters import induce_senses
from wsd_spark.methods.default.focus_merging import cluster_by_focus
from wsd_spark.methods.default.instances import InstanceClusterer
from wsd_spark.methods.default.training import train_space
from wsd_spark.senses.contexts import REACH
from wsd_spark.senses.description import describe_senses
from wsd_spark.senses.sampling import CONTEXT
from wsd_spark.senses.tagger import NO_SENSE, Tagger
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.text.stop_words import StopWords, load_stop_words
from wsd_spark.text.tokens import Tokenizer

SETTINGS = InductionSettings()
TOPICS = ("money", "river", "sport", "music", "food", "law")


def sentence(rng, topic, target=""):
    """Words such as river7, three in four of them of the topic."""
    words = [f"{topic if rng.random() < 0.75 else 'any'}{rng.integers(40)}" for _ in range(16)]
    return " ".join([*words[:8], target, *words[8:]])


def instances(topics, *, target="bank", seed=1):
    rng = np.random.default_rng(seed)
    texts = [sentence(rng, topic, target) for topic in topics]
    return [
        Instance(
            "bank", str(n), text, (text.index(target), text.index(target) + len(target)) if target else None
        )
        for n, text in enumerate(texts)
    ]


@pytest.fixture(scope="module")
def toy():
    rng = np.random.default_rng(0)
    texts = [sentence(rng, topic) for topic in TOPICS * 300]
    texts += [instance.text for instance in instances(["money", "river"] * 50, seed=2)]
    return InstanceClusterer(train_space(texts, Tokenizer(), StopWords()), Tokenizer(), SETTINGS)


def senses_of(contexts, settings=SETTINGS):
    sample = np.zeros(len(contexts), CONTEXT)
    sample["window"] = np.where(contexts.words < 0, len(contexts.space), contexts.words)
    sample["marks"] = contexts.marks
    return induce_senses(sample, contexts.space, settings)[0]


def induce(toy, topics):
    return senses_of(toy.contexts(instances(topics)))


def spell(space, ids):
    return space.words.take(ids).to_pylist()


@pytest.mark.parametrize("target", ["bank", "unheard of phrase"])
def test_instances_come_apart_by_sense(toy, target):
    topics = ["money", "money", "river"] * 40
    labels = toy.cluster(instances(topics, target=target)).labels
    assert labels.tolist() == [0, 0, 1] * 40


def test_one_meaning_is_one_sense(toy):
    senses = induce(toy, ["money"] * 200)
    assert (senses.shares.tolist(), senses.branches) == ([1], [""])


def test_senses_are_described_from_the_largest_down(toy):
    topics = ["sport", "river", "money", "money", "river", "money"] * 100  # more than the core
    senses = induce(toy, topics)
    assert senses.shares == pytest.approx([3 / 6, 2 / 6, 1 / 6])
    for sense, topic in enumerate(["money", "river", "sport"]):
        assert {re.sub(r"\d", "", word) for word in spell(toy.space, senses.markers[sense])} == {topic}
        assert spell(toy.space, senses.substitutes[sense])[0].startswith(topic)
        assert {topics[row] for row in senses.examples[sense]} == {topic}
    assert sorted(senses.branches) in (["1", "2.1", "2.2"], ["1.1", "1.2", "2"])


def test_the_affinities_cross_the_granularity_at_the_number_of_senses(toy):
    affinities = toy.cluster(instances(["sport", "river", "money"] * 50)).affinities
    assert [count for count in sorted(affinities) if affinities[count] < SETTINGS.granularity] == [2, 3]
    assert max(affinities) > 3


def test_harvested_contexts_bring_no_sense_of_their_own(toy):
    others = toy.contexts(instances(["money", "law", "sport"] * 100, seed=5))
    harvested = {"bank": {"window": others.words, "marks": others.marks}}
    listed = instances(["money", "money", "river"] * 12)
    alone, helped = toy.cluster(listed), replace(toy, harvested=harvested).cluster(listed)
    assert helped.labels.tolist() == [0, 0, 1] * 12
    assert not np.array_equal(helped.confidences, alone.confidences)


def test_in_little_text_words_that_begin_alike_share_vectors():
    texts = [
        "the rivers flood fields",
        "a river floods there",
        "therefore banks lend",
        "theres money1 money2",
    ]
    space = train_space(texts * 2, Tokenizer(), StopWords(("there",)))
    vectors = dict(zip(space.words.to_pylist(), space.topic.tolist(), strict=False))
    assert vectors["river"] == vectors["rivers"] != vectors["fields"]
    assert vectors["therefore"] == vectors["theres"] != vectors["there"]


def test_boilerplate_makes_no_sense_and_is_one_example_at_most(toy):
    notice = instances(["law"])[0]
    copies = [replace(notice, text=f"{notice.text} {number}") for number in range(60)]
    senses = senses_of(toy.contexts(copies + instances(["money"] * 100)))
    assert len(senses) == 1
    assert (senses.examples[0] < len(copies)).sum() <= 1


def test_the_order_of_instances_is_immaterial(toy):
    sampling = replace(toy, settings=InductionSettings(sample_size=50))
    listed = instances(["money", "river", "any"] * 40)
    forward, backward = sampling.cluster(listed), sampling.cluster(listed[::-1])
    np.testing.assert_array_equal(forward.labels, backward.labels[::-1])
    np.testing.assert_array_equal(forward.confidences, backward.confidences[::-1])


def test_a_context_without_a_known_word_is_unclustered(toy):
    blank = [Instance("bank", "a", "zzz bank", (4, 8)), Instance("bank", "b", "", None)]
    listed = blank + instances(["money"] * 30)
    assert toy.cluster(listed)[0].tolist() == [-1, -1] + [0] * 30
    contexts = toy.contexts(listed)
    assert cluster_by_focus(contexts, SETTINGS).labels.tolist() == [-1, -1] + [0] * 30
    assert toy.cluster(blank)[0].tolist() == [-1, -1]
    assert senses_of(toy.contexts(blank)).shares.tolist() == [1]


def test_labels_from_elsewhere_are_described(toy):
    contexts = toy.contexts(instances(["river", "money", "money", "law"] * 10))
    senses = describe_senses(contexts, np.array([0, 5, 5, -1] * 10))
    assert senses.shares == pytest.approx([2 / 3, 1 / 3])
    assert senses.branches == ["1", "2"]
    assert spell(toy.space, senses.markers[1])[0].startswith("river")


def test_the_tagger_tags_unseen_text_for_many_targets(toy):
    first, second = induce(toy, ["money", "money", "river"] * 40), induce(toy, ["law", "law", "river"] * 40)
    tagger = Tagger(np.vstack([first.weights, second.weights]), np.array([0, 2, 4, 4]), toy.space)
    windows = toy.contexts(instances(["money", "river", "law", "river", "law"] * 200, seed=9)).words
    middles, marks = np.arange(REACH, windows.size, windows.shape[1]), np.zeros(windows.size, np.uint8)
    senses, _ = tagger.tag(windows.ravel(), middles, np.array([0, 0, 1, 1, 2] * 200), marks=marks)
    assert senses.tolist() == [0, 1, 0, 1, NO_SENSE] * 200


@pytest.mark.parametrize("topics", [["money"], ["money", "money", "river"]])
def test_what_fits_no_sense_has_little_confidence(toy, topics):
    weights = induce(toy, topics * 60).weights
    tagger = Tagger(weights, np.array([0, len(weights)]), toy.space)
    contexts = toy.contexts([*instances(["money", "music"], seed=9), Instance("bank", "a", "bank", (0, 4))])
    senses, (fit, unfit, blank) = tagger.tag_contexts(contexts, np.zeros(3, int))
    assert 1 >= fit > 0.9 > 0.2 > unfit > blank == 0
    assert senses[0] == senses[2] == 0


@pytest.mark.parametrize("text", ["bank", "the bank", "a bank by a river bank by a river"])
def test_a_corpus_of_next_to_nothing_gives_one_sense(text):
    space = train_space([text], Tokenizer(), load_stop_words("english"))
    head = text.index("bank"), text.index("bank") + 4
    contexts = InstanceClusterer(space, Tokenizer(), SETTINGS).contexts(
        [Instance("bank", "1", text, head)] * 30
    )
    senses = senses_of(contexts)
    assert len(senses) == 1
    assert np.isfinite(senses.weights).all()


@pytest.fixture(scope="module")
def sample():
    markup = "".join(
        f.read_text("utf-8") for f in (files("wsd_spark") / "sample").iterdir() if "sgml" in f.name
    )
    texts = sorted({" ".join(text.split()) for text in re.findall(r"<P>(.*?)</P>", markup, re.DOTALL)})
    return texts, InstanceClusterer(
        train_space(texts, Tokenizer(), load_stop_words("en")), Tokenizer(), SETTINGS
    )


def test_each_sense_has_substitutes_of_its_own(sample):
    texts, clusterer = sample
    listed = [Instance("bank", "", text, m.span()) for text in texts for m in re.finditer(r"\bbank\b", text)]
    senses = senses_of(clusterer.contexts(listed))
    first, second = (set(spell(clusterer.space, ids)) for ids in senses.substitutes)
    assert len(first | second) == 12
    assert not {"bank", "banks"} & (first | second)


@pytest.mark.parametrize(
    ("word", "signs"),
    [
        ("bank", ("river", "savings")),
        ("cell", ("prison", "protein")),
        ("court", ("judge", "umpire")),
        ("pitch", ("ball", "music")),
        ("plant", ("factory", "soil")),
        ("strike", ("union", "army")),
    ],
)
def test_the_senses_of_the_sample_come_apart(sample, word, signs):
    texts, clusterer = sample
    listed = [Instance(word, "", text, m.span()) for text in texts for m in re.finditer(rf"\b{word}\b", text)]
    labels = clusterer.cluster(listed).labels
    has = np.array([[sign in instance.text for sign in signs] for instance in listed])
    telling = has.sum(axis=1) == 1
    assert labels.max() == 1
    assert adjusted_rand_score(has[telling, 0], labels[telling]) > 0.7


def test_headless_texts_come_apart_by_topic(sample):
    texts, clusterer = sample
    listed = [Instance("texts", "", text, None) for text in texts if re.search("river|prison", text)]
    labels = clusterer.cluster(listed).labels
    assert adjusted_rand_score(["river" in instance.text for instance in listed], labels) > 0.7


def test_granularity_sets_the_number_of_senses(sample):
    texts, clusterer = sample
    listed = [Instance("the", "", text, m.span()) for text in texts for m in re.finditer(r"\bthe\b", text)]
    contexts = clusterer.contexts(listed)
    coarse, usual, fine = (len(senses_of(contexts, InductionSettings(granularity=g))) for g in (0.2, 0.6, 1))
    assert coarse < usual < fine
