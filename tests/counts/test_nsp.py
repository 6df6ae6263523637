from collections import Counter

import pyarrow as pa
import pytest

from wsd_spark.counts import nsp
from wsd_spark.counts.measures import MEASURES
from wsd_spark.counts.scored import score_pairs
from wsd_spark.errors import InputError
from wsd_spark.settings.association import RankingSettings

COUNTS = "20\n@@home<>now<>4 4 5 \na<>b<>2 4 6 \nc<>d<>2 5 5 \ne<>f<>1 9 9 \n"


def rewritten(document, tally=None, **settings):
    ranking = RankingSettings(**settings)
    pairs, npp = nsp.parse_counts(document, name="a.cnt")
    parts = [score_pairs(part, ranking) for part in (pairs[2:], pairs[:2])]
    tally = Counter() if tally is None else tally
    return b"".join(nsp.format_pairs(parts, ranking, npp=npp, tally=tally)).decode()


def test_counts_come_back_as_they_were():
    assert nsp.parse_counts(COUNTS, name="a.cnt")[0]["word1"][0].as_py() == "@home"
    assert rewritten("@count.Ngram=2\n\n" + COUNTS.replace(" \n", "\n")) == COUNTS
    assert rewritten(rewritten(COUNTS, measure="ps")) == COUNTS


def test_equal_scores_share_a_rank_and_none_is_skipped():
    assert rewritten(COUNTS, measure="dice", precision=2) == (
        "20\n@@home<>now<>1 0.89 4 4 5 \na<>b<>2 0.40 2 4 6 \nc<>d<>2 0.40 2 5 5 \ne<>f<>3 0.11 1 9 9 \n"
    )


@pytest.mark.parametrize(
    ("cutoff", "pairs"),
    [
        ({"rank_cutoff": 2}, 3),
        ({"score_cutoff": 0.5}, 1),
        ({"min_n11": 2}, 3),
        ({"min_n11": 9}, 0),
        ({"max_n11": 1}, 1),
    ],
)
def test_cutoffs(cutoff, pairs):
    assert rewritten(COUNTS, measure="dice", **cutoff).count("\n") == 1 + pairs


def test_pmi_exponent():
    assert "now<>1 4.0000 " in rewritten(COUNTS, measure="pmi", pmi_exponent=2)


def test_pairs_without_a_table_get_no_score():
    tally = Counter()
    assert rewritten("5\na<>b<>3 2 3\n", tally, measure="ll") == "5\n"
    assert tally.total() == 1
    with_itself = nsp.parse_counts("9\na<>a<>1 2 2", name="")[0].append_column(
        "g2", pa.nulls(1, pa.float64())
    )
    assert score_pairs(with_itself, RankingSettings(measure="dice"))["dice"].to_pylist() == [None]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("\n", "is empty"),
        ("a<>b<>1 1 1", "line 1: expected the number"),
        ("9\n\na<>b<>1 1 1\na<>b<>c<>1 1 1 1 1 1 1", "line 4: expected a pair"),
        ("1\na<>b<>2 2 2", "more than the total"),
    ],
)
def test_bad_count_files(document, message):
    with pytest.raises(InputError, match=message):
        nsp.parse_counts(document, name="a.cnt")


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(nsp, "MAX_PAIRS", 3)
    with pytest.raises(InputError, match="at most 3 pairs"):
        rewritten(COUNTS)


@pytest.mark.parametrize("measure", MEASURES)
def test_scores_and_ranks_equal_those_of_nsp(data, measure):
    ours = rewritten((data / "nsp/window5.cnt").read_text(), measure=measure, precision=6)
    assert sorted(ours.splitlines()) == sorted((data / f"nsp/window5.{measure}").read_text().splitlines())
