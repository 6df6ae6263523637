import pandas as pd

from tests.engines import forbid_spark
from tests.teaching.support import EARLY, EXAMPLES, LATE, assert_consistent, lines, names_near, tags
from wsd_spark import Store


def merged(store, wsd):
    first, *others = (sense.sense for sense in Store(store).senses("bank"))
    if others:
        wsd("curate", "merge", store, "bank", *others, first)
    return first


def test_a_split_finds_the_meanings_that_were_merged(store, wsd, monkeypatch):
    forbid_spark(monkeypatch)
    wsd("curate", "split", store, "bank", merged(store, wsd))
    found = lines(store)
    money, river = (
        found["sense"][found["text"].str.contains(cue)].value_counts(normalize=True)
        for cue in ("loans|deposits", "river")
    )
    assert money.index[0] != river.index[0]
    assert min(money.iloc[0], river.iloc[0]) > 0.9
    assert len(Store(store).senses("bank")) == 2
    assert_consistent(store)


def test_the_other_senses_stay_and_the_parts_outlive_new_senses(store, wsd, tmp_path):
    wsd("curate", "name", store, "bank", 1, "divided")
    before, old = tags(store), Store(store).senses("bank")
    wsd("curate", "split", store, "bank", 1, "--parts", 3)
    after, is_divided = tags(store), (before["word"] == "bank") & (before["sense"] == 1)
    pd.testing.assert_frame_equal(after[~is_divided], before[~is_divided])
    assert set(after["sense"][is_divided]) == {1, len(old) + 1, len(old) + 2}
    assert Store(store).senses("bank")[1 : len(old)] == old[1:]
    assert len(Store(store).export_model(tmp_path / "model").senses("bank")) == len(old) + 2
    wsd("curate", "name", store, "bank", len(old) + 1, "part")

    split = lines(store).set_index(["doc_id", "start"])["sense"]
    for command in (
        ("update", store, *EARLY, LATE),
        ("update", store, "--refresh"),
        ("run", *EARLY, "--out", store, "--targets", "bank", "--seed", 2),
    ):
        assert "no longer apply" not in wsd(*command).err
        assert (lines(store).set_index(["doc_id", "start"])["sense"][split.index] == split).mean() > 0.85
        assert {sense.name for sense in Store(store).senses("bank")} == {"divided", "part", None}
        assert_consistent(store)


def test_a_taught_sense_is_split_and_several_senses_merge_in_one_version(store, wsd):
    Store(store).teach(EXAMPLES)
    money, before = Store(store).senses("bank")[0].sense, tags(store)
    Store(store).split_sense("bank", money, parts=3)
    assert names_near(store, "river")["river"] > 0.9
    parts, n_versions = (
        [sense.sense for sense in Store(store).senses("bank")[2:]],
        len(list(store.glob("manifests/*"))),
    )
    assert "no sense 99" in wsd("curate", "merge", store, "bank", *parts, 99, money, status=2).err
    wsd("curate", "merge", store, "bank", *parts, money)
    assert len(list(store.glob("manifests/*"))) == n_versions + 1
    pd.testing.assert_frame_equal(tags(store), before)

    wsd("curate", "split", store, "bank", money)
    assert len(Store(store).senses("bank")) == 3
    assert "does not apply" not in wsd("curate", "list", store).out
    assert "undo that first" in wsd("curate", "undo", store, 3, status=2).err
    Store(store).teach(EXAMPLES[3:])
    assert len(Store(store).senses("bank")) == 3
    assert_consistent(store)


def test_what_cannot_be_split_says_why(store, wsd):
    assert "too few different lines" in wsd("curate", "split", store, "bank", 1, "--parts", 20, status=2).err
    assert "no sense 9" in wsd("curate", "split", store, "bank", 9, status=2).err
    wsd("induce", store, "--targets", "bank")
    assert "`wsd-spark tag`" in wsd("curate", "split", store, "bank", 1, status=2).err
