import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from wsd_spark.senses.space import unit
from wsd_spark.trends.distances import Background, DatedUses, measure_change, time_of_change

CENTRES = unit(np.random.default_rng(0).normal(size=(12, 60))).astype(np.float32)


def uses(usages, *, senses=None, documents=None, era=0, n_earlier=None, seed=0):
    """In order of time, over ten years. ``era`` moves all later contexts the same way."""
    count, noise = len(usages), np.random.default_rng(seed).normal(size=(len(usages), 60)) / 6
    sides = (np.arange(count) >= (n_earlier or count // 2)).astype(int)
    vectors = unit(CENTRES[usages] + noise + era * np.outer(sides - 0.5, CENTRES[-1])).astype(np.float32)
    years = (np.arange(count) * 10 // count).astype("M8[Y]").astype("M8[D]")
    senses = np.zeros(count, int) if senses is None else senses
    return DatedUses(vectors, senses, sides, np.arange(count) if documents is None else documents, years)


def background(era=0):
    return Background.of(uses(np.arange(2000) % 11, era=era))


def test_the_distance_of_senses_is_jensen_and_shannons():
    senses = np.repeat([0, 1, 0, 1, 2], [800, 200, 300, 500, 200])
    score, low, high = measure_change(uses(senses, senses=senses), None)
    assert score == pytest.approx(jensenshannon([8, 2, 0], [3, 5, 2], base=2), abs=0.002)
    assert score - 0.06 < low < score < high < score + 0.06


@pytest.mark.parametrize("senses", [np.zeros(300, int), None])
def test_contexts_show_a_change_within_one_sense_and_its_time(senses):
    steady = np.arange(300) % 2
    changing = np.where(np.arange(300) >= 210, 2, steady)
    changed, unchanged = (uses(usages)._replace(senses=senses) for usages in (changing, steady))
    assert measure_change(changed, background())[1] > measure_change(unchanged, background())[2]
    assert time_of_change(changed, background()).year == 1977


def test_the_drift_of_all_words_is_no_change():
    drifting = uses(np.arange(300) % 2, era=0.8)
    assert measure_change(drifting, background(0.8))[0] < measure_change(drifting, background())[0] / 3


@pytest.mark.parametrize("n_earlier", [15, 100])
def test_an_unchanged_word_mostly_has_zero_in_its_interval_although_documents_keep_to_one_sense(n_earlier):
    documents, lows = np.arange(200) // 3, []
    for seed in range(20):
        senses = np.random.default_rng(seed).integers(3, size=len(documents))[documents]
        sample = uses(senses, senses=senses, documents=documents, n_earlier=n_earlier // 3 * 3, seed=seed)
        lows.append(measure_change(sample, background())[1])
    assert lows.count(0) >= 17


@pytest.mark.parametrize("vectors", [np.zeros((4, 60), np.float32), CENTRES[[0, 0, 0, 0]], CENTRES[:4]])
def test_two_uses_a_side_get_a_score(vectors):
    assert np.isfinite(measure_change(uses(np.arange(4))._replace(vectors=vectors), background())).all()
