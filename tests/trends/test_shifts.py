import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from wsd_spark.text.tokens import Tokenizer
from wsd_spark.trends.evidence import contrast
from wsd_spark.trends.means import compare_means, measure_means
from wsd_spark.trends.shifts import find_shifts, measure_words, stretch_length

N_WORDS = 400


def simulate(shares, stories, n_later, *, confidence=0.8):
    """Tallies of words with two senses, from the second's true share (words, stretches)."""
    rng = np.random.default_rng(0)
    stories = np.broadcast_to(stories, shares.shape)
    second = rng.binomial(stories, shares)
    word, stretch = np.indices(shares.shape).reshape(2, -1)
    frames = []
    for sense, votes in (1, stories - second), (2, second):
        sure = rng.binomial(votes, confidence).ravel()
        keys = {"word": word, "sense": sense, "is_later": stretch >= shares.shape[1] - n_later}
        counts = {"stretch": stretch, "count": votes.ravel(), "unfit": votes.ravel() - sure}
        sums = {"stories": votes.ravel(), "confidence": sure, "confidence_squared": sure}
        frames.append(pd.DataFrame(keys | counts | sums))
    return pd.concat(frames).query("count > 0")


def shifts_of(tallies, n_shards=1, **options):
    shards = (tallies[tallies["word"] % n_shards == shard] for shard in range(n_shards))
    return find_shifts([measure_words(own, **options) for own in shards], **options)


def listed(words):
    return words.query("q <= 0.05")["word"].tolist()


def test_without_bursts_the_test_is_the_g_test():
    hits = np.array([30.0, 55.0])
    found = compare_means(
        measure_means(np.array([0, 0]), np.array([False, True]), np.array([200.0, 220.0]), hits, hits)
    )
    expected = chi2_contingency([[30, 170], [55, 165]], correction=False, lambda_="log-likelihood")
    assert 2 * found.p_of_rise[0] == pytest.approx(expected.pvalue, rel=1e-3)
    assert found.p_of_fall[0] == pytest.approx(1 - found.p_of_rise[0])


@pytest.mark.parametrize(("n_earlier", "n_later"), [(26, 26), (50, 2), (10, 1), (3, 3)])
@pytest.mark.parametrize("steadiness", [5, 50, 1e6])
def test_words_that_only_vary_from_day_to_day_are_rarely_significant(n_earlier, n_later, steadiness):
    rng, shape = np.random.default_rng(1), (4000, n_earlier + n_later)
    stories = rng.geometric(1 / 40, shape)
    hits = rng.binomial(stories, rng.beta(0.3 * steadiness, 0.7 * steadiness, shape)).ravel()
    tests, stretches = np.indices(shape).reshape(2, -1)
    found = compare_means(measure_means(tests, stretches >= n_earlier, stories.ravel(), hits, hits))
    p = 2 * np.minimum(found.p_of_rise, found.p_of_fall)
    assert np.mean(p < 0.05) <= 0.075
    assert np.mean(p < 0.001) <= 0.004


def test_a_lasting_shift_is_listed_by_its_size_and_a_burst_of_the_same_weight_is_not():
    shares, stories = np.full((N_WORDS, 40), 0.1), np.full((N_WORDS, 40), 30)
    shares[0, -10:], shares[1, -10:] = 0.3, 0.5
    shares[2, -4], stories[2, -4] = 1, 216  # also makes half of the later stories
    found = shifts_of(simulate(shares, stories, 10))
    assert listed(found.shifted) == [1, 0]
    shift = found.shifted.set_index("word")["shift"]
    assert shift[[0, 1, 2]].tolist() == pytest.approx([0.2, 0.4, 0.4], abs=0.1)
    assert listed(found.unfit) == []


def test_a_word_that_fits_worse_is_listed_but_not_a_drift_of_all_words():
    confidence = np.full((N_WORDS, 20), 0.8)
    confidence[:, 10:], confidence[3, 10:], confidence[4, 10:] = 0.75, 0.6, 0.95
    found = shifts_of(simulate(np.zeros((N_WORDS, 20)), 200, 10, confidence=confidence))
    assert listed(found.unfit) == [3]
    assert found.drift == pytest.approx(-0.05, abs=0.005)
    assert found.unfit.iloc[0][["earlier", "later"]].tolist() == pytest.approx([0.2, 0.4], abs=0.03)
    assert found.shifted.empty  # every word has one sense


@pytest.mark.parametrize(("stories", "tested"), [([[9, 50], [50, 0], [10, 10]], [2]), ([[9, 9]] * 3, [])])
def test_a_word_needs_ten_stories_in_each_period(stories, tested):
    assert shifts_of(simulate(np.full((3, 2), 0.5), stories, 1)).unfit["word"].tolist() == tested


def test_a_trifle_is_not_listed_however_certain():
    shares, confidence = np.array([[0.3, 0.305], [0.3, 0.32]]), np.array([[0.8, 0.78], [0.8, 0.795]])
    found = shifts_of(simulate(shares, 10**7, 1, confidence=confidence))
    assert (listed(found.shifted), listed(found.unfit)) == ([1], [0])


def test_a_word_that_comes_up_in_one_burst_alone_is_not_tested():
    stories = [[20] * 8, [20, 20, 20, 20, 0, 90, 0, 0]]
    assert shifts_of(simulate(np.full((2, 8), 0.5), stories, 4)).unfit["word"].tolist() == [0]


@pytest.mark.parametrize("n_shards", [7, 100])
def test_words_may_be_measured_in_any_shards(n_shards):
    """The last word has two stretches a side, which would do if it were alone."""
    rng = np.random.default_rng(2)
    stories = rng.poisson(20, (60, 8))
    stories[-1, ::2] = 0
    tallies = simulate(rng.random(stories.shape), stories, 4, confidence=np.repeat([0.8, 0.7], 4))
    whole, shared = shifts_of(tallies), shifts_of(tallies, n_shards)
    assert (len(shared.unfit), shared.drift) == (59, whole.drift)
    pd.testing.assert_frame_equal(shared.shifted, whole.shifted)
    pd.testing.assert_frame_equal(shared.unfit, whole.unfit)


def test_stretches_grow_with_the_shorter_period_up_to_a_week():
    assert [stretch_length(days) for days in (1, 15, 30, 365)] == [1, 1, 3, 7]


def test_examples_show_each_thing_that_is_new():
    earlier = [f"the bank lent {number} dollars" for number in range(30)]
    later = ["the bank lent more", *["the river bank flooded"] * 6, *["the blood bank"] * 4]
    assert contrast(later, earlier, Tokenizer(), 2) == (["river", "flooded", "blood"], [1, 7])
    assert contrast(later[:1], [], Tokenizer(), 3) == ([], [0])


@pytest.mark.parametrize("concentration", [0.5, 4, 50])
def test_ten_long_documents_a_side_show_real_shifts_and_few_others(concentration):
    """Each document has a share of its own, the farther from its period's the lower the concentration."""
    rng, means = np.random.default_rng(1), np.full((N_WORDS, 20), 0.1)
    means[:40, 10:] = 0.9
    tallies = simulate(
        rng.beta(concentration * means, concentration * (1 - means)), rng.poisson(2, means.shape) * 3, 10
    )
    tallies["stories"] /= tallies.groupby(["word", "stretch"])["count"].transform("sum")
    tallies["confidence"] = tallies["confidence_squared"] = tallies["stories"]
    found = np.array(listed(shifts_of(tallies, are_long=True).shifted))
    assert (found >= 40).sum() <= 4
    assert (found < 40).sum() >= 20 > len(listed(shifts_of(tallies).shifted))
