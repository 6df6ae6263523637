from collections import Counter

import pytest

from wsd_spark.errors import InputError
from wsd_spark.evaluation.evaluation import evaluate
from wsd_spark.instances import read_answers, read_instances
from wsd_spark.instances.keys import make_key, parse_key, read_key
from wsd_spark.settings.evaluation import EvaluationSettings


def key(lines):
    return parse_key(lines.replace(";", "\n"), name="test", tally=Counter())


GOLD = key("art.n art.1 x; art.n art.2 x; art.n art.3 y; art.n art.4 y; bar.n 1 x; bar.n 2 x; bar.n 3 y")


def test_omitted_instances_are_one_cluster_for_semeval_and_lost_recall_for_the_thesis():
    art = evaluate(key("art.n art.1 a/1 b/3; art.n art.2 b"), GOLD).words["art.n"]
    assert (art.scores.v_measure, art.scores.paired_f, art.scores.adjusted_rand) == pytest.approx((1, 1, 1))
    assert (art.scores.precision, art.scores.recall, art.scores.unclustered) == (1, 0.5, 2)
    assert (art.baseline.v_measure, art.baseline.paired_f, art.baseline.f) == (0, 0.5, 0.5)


def test_semeval_measures_weight_words_by_instances_and_the_others_do_not():
    evaluation = evaluate({"art.n": GOLD["art.n"]}, GOLD)
    assert (evaluation.scores.v_measure, evaluation.scores.adjusted_rand) == pytest.approx((4 / 7, 1 / 2))
    assert evaluation.notes == {"gold words that the key lacks, scored as unclustered": 1}
    keyed = evaluate({"art.n": GOLD["art.n"]}, GOLD, EvaluationSettings(keyed_words_only=True))
    assert list(keyed.words) == ["art.n"]


def test_b_cubed_f_is_given_as_a_plain_mean_and_weighted_by_instances():
    one_cluster = evaluate(GOLD, GOLD).baseline
    art, bar = 2 / 3, 5 / 7  # recall is 1, and precision 1/2 over four instances and 5/9 over three
    assert one_cluster.b_cubed_f == pytest.approx((art + bar) / 2)
    assert one_cluster.b_cubed_f_weighted == pytest.approx((4 * art + 3 * bar) / 7)


def test_filters_remove_instances_before_scoring():
    evaluation = evaluate(GOLD, GOLD, EvaluationSettings(percent_filter=40))
    assert [word.scores.instances for word in evaluation.words.values()] == [4, 2]
    with pytest.raises(InputError, match="leaves no sense"):
        evaluate(GOLD, GOLD, EvaluationSettings(percent_filter=90))


@pytest.mark.parametrize("word", ["art", "ART-N", "arte", "*"])
def test_other_spellings_of_a_word_match(word):
    assert evaluate(key(f"{word} art.1 a"), GOLD).words["art.n"].scores.unclustered == 3


@pytest.mark.parametrize("lines", ["", "bank.n 1 a", "bar.v 1 a", "art.n art.9 a"])
def test_keys_that_share_no_instance_are_an_error(lines):
    with pytest.raises(InputError, match="share no instance"):
        evaluate(key(lines), GOLD)


def test_a_word_that_could_be_two_is_an_error():
    with pytest.raises(InputError, match="could be of"):
        evaluate(key("bar 1 a"), key("bar.n 1 x; bar.v 1 x"))


def test_gold_without_words_takes_them_from_the_key_or_the_ids():
    evaluation = evaluate(key("art.n art.1 a"), key("* art.1 x; * art.2 y; * bar.1 x"))
    assert {name: word.scores.instances for name, word in evaluation.words.items()} == {"art.n": 2, "bar": 1}


@pytest.mark.parametrize(
    ("system", "clusters", "v_measure", "paired_f", "supervised_recall"),
    [
        ("one-cluster", 1.0, 0, 0.6342955, 0.5867),
        ("random", 3.99, 0.046, 0.3204589, 0.5738),
        ("duluth-wsi", 4.15, 0.090, 0.4105270, 0.6046),
        ("duluth-mix-uni-pk2", 2.04, 0.024, 0.5664003, None),
        ("hermit", 10.78, 0.162, 0.2670638, 0.5834),
        ("ksu-kdd", 17.5, 0.157, 0.3685126, 0.5218),
    ],
)
def test_official_semeval_figures(data, system, clusters, v_measure, paired_f, supervised_recall):
    folder = data / "gold/semeval2010/keys"
    splits = [read_key(path) for path in folder.glob("80_20/test.*.key")]
    gold = read_answers([folder / "all.key"])
    scores = evaluate(read_key(folder / f"systems/{system}.key"), gold, splits=splits).scores
    assert scores.clusters == pytest.approx(clusters)
    assert scores.v_measure == pytest.approx(v_measure, abs=5e-4)
    assert scores.paired_f == pytest.approx(paired_f, abs=5e-8)
    if supervised_recall:
        assert scores.supervised_recall == pytest.approx(supervised_recall, abs=5e-5)


@pytest.mark.parametrize("name", ["Senseval2.key", "eng-lex-sample.key"])
def test_both_senseval_keys_match_the_instance_file(data, name):
    folder = data / "gold/senseval2"
    instances = read_instances([folder / "eng-lex-sample.evaluation.xml.gz"])
    evaluation = evaluate(
        make_key((i.word, i.instance_id, 0) for i in instances), read_answers([folder / name])
    )
    assert (len(evaluation.words), evaluation.scores.instances, evaluation.scores.unclustered) == (
        73,
        4265,
        0,
    )
