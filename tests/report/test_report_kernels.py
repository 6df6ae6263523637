import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from tests.report.support import unpacked
from wsd_spark.report import pages
from wsd_spark.report.charts import dendrogram_chart
from wsd_spark.report.context_map import ContextMap
from wsd_spark.report.cutting import cut_lines
from wsd_spark.report.drawing import SenseDraw
from wsd_spark.report.likeness import LineComparer
from wsd_spark.report.stored_overview import Holdings
from wsd_spark.report.word import LINES, ShownSense, Word, sense_tree
from wsd_spark.text.excerpts import surroundings
from wsd_spark.text.tokens import Tokenizer

STRETCHES = st.tuples(
    st.sampled_from(["a", " ", "\n", "é ", "\u0301", "水", "กิ", "🙂", "word "]), st.integers(1, 60)
)


@given(st.lists(st.lists(STRETCHES, min_size=1, max_size=12), min_size=1, max_size=3))
def test_cutting_many_lines_equals_cutting_one(documents):
    texts = ["".join(piece * times for piece, times in stretches) for stretches in documents]
    places = [(row, at, at + 1) for row, text in enumerate(texts) for at in range(len(text))][::-1]
    columns = cut_lines(pa.chunked_array([texts]), *np.array(places).T)
    for (row, start, end), left, match, right in zip(places, *(c.to_pylist() for c in columns), strict=True):
        assert (left, right, match) == (*surroundings(texts[row], start, end), texts[row][start:end])


def draw(n_parts, seed):
    senses = np.repeat([1, 2, 0, 1], [5000, 30, 300, 400])
    tags = pa.table(
        {
            "doc_key": np.arange(len(senses)) // 3 + (5 << 40),
            "start": np.arange(len(senses)) % 3,
            "word": ["bank"] * 5330 + ["not listed"] * 400,
            "sense": pa.array(senses, mask=senses == 0),
        }
    ).take(np.random.default_rng(n_parts).permutation(len(senses)))
    counts = pa.table({"word": ["bank", "bank"], "sense": [1, 2], "count": [5000, 30]})
    plan = SenseDraw.of(pa.array(["bank"]), counts, seed)
    parts = (tags.take(rows) for rows in np.array_split(np.arange(len(tags)), n_parts))
    return plan.drawn(pa.concat_tables(map(plan.candidates, parts)))


def test_the_draw_follows_the_seed_and_not_the_parts():
    drawn = draw(1, seed=0)
    assert draw(7, seed=0) == drawn != draw(1, seed=1)
    without, frequent, rare = np.bincount(drawn["sense"])
    assert (frequent, rare) == (100, 30)
    assert 0 < without < 30
    places = drawn.filter(np.array(drawn["sense"]) == 1)["doc_key"].to_numpy() - (5 << 40)
    assert np.histogram(places, 4, (0, 5000 / 3))[0].min() > 12


def test_a_word_with_many_senses_gets_fewer_lines_of_each():
    senses = pa.table({"word": ["a"] * 20 + ["b"], "sense": [*range(1, 21), 1], "count": [900] * 21})
    plan = SenseDraw.of(pa.array(["a", "b"]), senses, 0)
    tags = senses.take(np.repeat(np.arange(21), 900)).append_column("doc_key", [np.arange(21 * 900)])
    drawn = plan.drawn(plan.candidates(tags.append_column("start", tags["count"])))
    assert (np.bincount(drawn["word"]).tolist(), plan.most_lines) == ([500, 100], 600)


def lines_of(*texts):
    rows = [dict(zip(("left", "match", "right"), text.partition("*"), strict=True)) for text in texts]
    return pa.Table.from_pylist(rows, LINES)


def test_likeness_equals_the_weighted_cosine_and_the_bonus_for_a_neighbour():
    concordances = lines_of("*", "* !"), lines_of("c * a"), lines_of("a b * c", "B * d a", "*", "e *")
    empty, _, likeness = LineComparer(Tokenizer()).likenesses(concordances)
    shared, own = np.log(5 / 2), np.log(5)
    first, second = np.array([[shared / 2**0.5, shared, own, 0], [shared / 2**0.5, shared, 0, own]])
    assert likeness[0, 1] == pytest.approx(first @ second / (first @ first) + 0.05)
    assert not likeness[2:, :2].any()
    assert empty[0, 1] == 0


def test_word_vectors_make_lines_alike_that_share_no_word():
    words, vectors = (
        pa.array(["river", "stream", "loan", "debt"]),
        np.repeat(np.eye(2, dtype=np.float32), 2, 0),
    )
    lines = lines_of("river *", "* stream", "loan * unknown", "unknown *")
    [likeness] = LineComparer(Tokenizer(), words, vectors).likenesses([lines])
    assert likeness[0] == pytest.approx([1.1, 1, -1, 0], abs=1e-5)


def planted(apart, labels):
    vectors = np.random.default_rng(0).normal(size=(150, 200)) + apart * np.repeat(np.eye(3, 200), 50, axis=0)
    vectors[:, -1] += 6  # what all the uses of a word share
    return ContextMap((vectors @ vectors.T / 200).astype(np.float32), np.eye(3, dtype=np.float32)[labels])


def share_with_a_like_neighbour(context_map, labels):
    places = context_map.places()
    distances = np.linalg.norm(places[:, None] - places, axis=2) + 9 * np.eye(len(places))
    return (labels[distances.argmin(axis=1)] == labels).mean()


def test_the_map_parts_real_senses_but_does_not_flatter_unfounded_ones():
    labels = np.repeat([0, 1, 2], 50)
    real, unfounded = planted(7, labels), planted(0, labels)
    assert share_with_a_like_neighbour(real, labels) > 0.95
    assert share_with_a_like_neighbour(unfounded, labels) < 0.5
    assert (real.fits() > 0).mean() > 0.95
    even, skewed = np.full(3, 1 / 3), np.array([0.98, 0.01, 0.01])
    assert real.ambiguity(even) > 0.5 > 0.15 > max(unfounded.ambiguity(even), real.ambiguity(skewed))


@pytest.mark.parametrize("n_lines", [1, 2, 3, 5])
def test_lines_without_any_likeness_still_have_places(n_lines):
    context_map = ContextMap(np.zeros((n_lines, n_lines), np.float32), np.eye(n_lines, 2, dtype=np.float32))
    assert np.isfinite(
        [*context_map.places().ravel(), *context_map.fits(), *context_map.cosines().ravel()]
    ).all()


@pytest.mark.parametrize("n_senses", [0, 1])
def test_lines_that_are_all_alike_have_places(n_senses):
    for n in range(3, 80):
        places = ContextMap(np.ones((n, n), np.float32), np.ones((n, n_senses), np.float32)).places()
        assert places.shape == (n, 2)


@pytest.mark.parametrize(
    ("branches", "expected"),
    [
        (["1.1", "2", "1.2"], [[1, 3], 2]),
        (["1.1.2", "1.2", "1.1.1"], [[1, 3], 2]),  # the root's other side is hidden
        (["", "", ""], [1, 2, 3]),
    ],
)
def test_the_tree_follows_the_branches(branches, expected):
    def nested(fork):
        return fork.sense.id if fork.sense else list(map(nested, fork.children))

    senses = [ShownSense(number, 1, [], branch=branch) for number, branch in enumerate(branches, start=1)]
    assert nested(sense_tree(senses)) == expected


@pytest.mark.parametrize("n_branches", [2, 6, 50])
def test_the_dendrogram_has_the_branches_of_scipys_cut(n_branches):
    merges = linkage(np.random.default_rng(0).random((30, 2)), "average")
    senses, children = fcluster(merges, 3, "maxclust"), merges[:, :2].astype(int)
    chart = dendrogram_chart(children, 1 - merges[:, 2], senses, np.ones(30), n_branches=n_branches)
    sizes = np.bincount(fcluster(merges, n_branches, "maxclust"))[1:]
    assert sorted(leaf["size"] for leaf in chart["leaves"]) == sorted(sizes)
    assert all(leaf["pure"] for leaf in chart["leaves"]) == (n_branches >= 3)
    assert [fork["level"] for fork in chart["forks"]][-1] == pytest.approx(1 - merges[-1, 2], abs=1e-4)


@given(st.text() | st.sampled_from(["</script>", "<!--<script>", "\\</", "<\\!"]))
def test_a_script_carries_any_text_and_cannot_end_its_element(text):
    script = pages.words_script(0, [Word(text, 1)]).decode()
    assert "</" not in script
    assert "<!" not in script
    assert unpacked(script)[0]["name"] == text


def test_the_start_page_of_ten_thousand_words_is_small():
    words = [pages.Listed(f"многозначность{number}", 123_456, 3) for number in range(10_000)]
    assert 300_000 < len(pages.start_page(pages.StartPage({}, words, {}))) < 600_000


def test_holdings_stay_short_for_many_sources_and_years():
    dates = np.append(np.datetime64("2001-01-01") + 30 * np.arange(39), np.datetime64("NaT"))
    sources = [f"host{number}" for number in range(40)]
    holdings = Holdings.of(pa.table({"source": sources, "date": dates, "count_all": np.arange(40)}))
    assert list(holdings.sources.items())[::12] == [("host39", 39), ("28 more", sum(range(28)))]
    assert list(holdings.periods) == ["2001", "2002", "2003", "2004", "no date"]
    assert sum(holdings.periods.values()) == sum(range(40))
