import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from tests.engines import forbid_spark
from tests.teaching.support import (
    EARLY,
    EXAMPLES,
    LATE,
    NEW_TEXT,
    assert_consistent,
    assert_tagger_agrees,
    lines,
    names_near,
    tags,
)
from wsd_spark import Store


def assert_taught(store):
    assert [sense.name for sense in Store(store).senses("bank")] == ["money", "river"]
    assert names_near(store, "loans|deposits")["money"] > 0.9
    assert names_near(store, "river")["river"] > 0.9
    assert list(Store(store).tag(NEW_TEXT)["name"]) == ["money", "river"]


def test_examples_retag_their_word_alone_in_one_version_that_can_be_undone(
    store, examples, wsd, rows, monkeypatch
):
    forbid_spark(monkeypatch)
    before, trends = tags(store), Store(store).table("trends")
    printed = wsd("curate", "teach", store, examples)
    assert "examples: 3, 3 of 3 recognised" in printed.out
    assert "would help most" in printed.out
    assert_taught(store)
    assert_consistent(store)
    pd.testing.assert_frame_equal(
        tags(store, ["court", "strike"]), before[before["word"] != "bank"].reset_index(drop=True)
    )
    assert sorted(map(str, rows(store, "tags"))) == sorted(
        map(
            str,
            Store(store)
            .table("tags")
            .astype(object)
            .where(lambda frame: frame.notna(), None)
            .to_dict("records"),
        )
    )
    assert '"money"' in wsd("curate", "list", store).out
    wsd("changes", store)

    wsd("rollback", store)
    pd.testing.assert_frame_equal(tags(store), before)
    wsd("curate", "teach", store, examples)
    wsd("curate", "undo", store)
    pd.testing.assert_frame_equal(tags(store), before)
    pd.testing.assert_frame_equal(Store(store).table("trends"), trends)


def test_taught_senses_and_their_edits_outlive_all_that_changes_a_store(store, examples, wsd, tmp_path):
    wsd("curate", "teach", store, examples)
    river = Store(store).senses("bank")[1].sense
    for command in [
        ("tag", store, LATE),
        ("induce", store, "--add", "--targets", "plant"),
        ("update", store, *EARLY, LATE),
        ("update", store, "--refresh"),
        ("run", *EARLY, "--out", store, "--targets", "bank,cell", "--seed", 5),
    ]:
        assert "no longer apply" not in wsd(*command).err
        assert_taught(store)
        if command[0] in ("update", "run"):
            assert_consistent(store)
    wsd("induce", store, "--targets", "bank", "--granularity", 0.9)
    assert [sense.name for sense in Store(store).senses("bank")] == ["money", "river"]
    wsd("curate", "name", store, "bank", river, "shore")
    assert "no longer apply" in wsd("induce", store, "--targets", "cell").err
    wsd("induce", store, "--add", "--targets", "bank")
    wsd("tag", store)
    wsd("vacuum", store, "--keep", 1)
    wsd("verify", store)

    model = Store(store).export_model(tmp_path / "model")
    assert list(model.tag(NEW_TEXT)["name"]) == ["money", "shore"]
    assert model.table("senses")["examples"].map(len).sum() == 0
    assert not list((tmp_path / "model").rglob("passages"))
    wsd("tag", model.path, LATE)
    assert names_near(model.path, "river")["shore"] > 0.9
    assert "exported model" in wsd("curate", "teach", model.path, examples, status=2).err


def test_corrected_rows_keep_their_senses_and_the_others_mostly_stay(store, wsd, tmp_path):
    Store(store).teach(EXAMPLES)
    file = tmp_path / "bank.tsv"
    wsd("export", store, "concordance", "--words", "bank", "--to", file)
    assert "nothing to teach" in wsd("curate", "teach", store, file, status=2).err
    table = pd.read_csv(file, sep="\t", dtype=str)
    money, river = (sense.sense for sense in Store(store).senses("bank"))
    surest = table[table["name"] == "money"].sort_values("confidence").index[-3:]
    table.loc[surest[0], "sense"], table.loc[surest[1], "name"], table.loc[surest[2], "sense"] = (
        str(river),
        "River",
        "none",
    )
    table.to_csv(file, sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    wsd("curate", "teach", store, file)
    wsd("curate", "teach", store, file)
    for command in (
        ("status", store),
        ("update", store, *EARLY, LATE, "--refresh"),
        ("run", *EARLY, "--out", store, "--targets", "bank", "--seed", 3),
    ):
        wsd(*command)
        now = lines(store).set_index(["doc_id", "start"])["sense"].fillna(0)
        places = list(zip(table["doc_id"], table["start"].astype(int), strict=True))
        assert [now[places[row]] for row in surest] == [river, river, 0]
        assert (now[places].to_numpy() == pd.to_numeric(table["sense"], errors="coerce")).mean() > 0.85
    assert [sense.sense for sense in Store(store).senses("bank")] == [money, river]


def test_a_few_rows_give_an_untaught_word_a_further_sense(store):
    opened = Store(store)
    first, *others = (sense.sense for sense in opened.senses("bank"))
    if others:
        opened.merge_senses("bank", others, into=first)
    opened.name_sense("bank", first, "money")
    table = lines(store)
    marked = table.index[table["text"].str.contains("river")][:5]
    table.loc[marked, "name"] = "river"
    report = opened.teach(table.drop(columns="text"))["bank"]
    assert list(report.senses["name"]) == ["money", "river"]
    assert set(lines(store)["name"][marked]) == {"river"}
    assert (lines(store)["name"] == "river").sum() > len(marked)
    assert names_near(store, "loans|deposits")["money"] > 0.9
    assert_consistent(store)
    # The file is now out of date for the lines that followed the five, which is no correction of them.
    assert list(opened.teach(table.drop(columns="text"))["bank"].senses["examples"]) == [0, 5]


def test_the_questions_are_the_next_lesson_and_replace_begins_afresh(store, examples, wsd, tmp_path):
    wsd("curate", "teach", store, examples, "--ask", 4, "--to", tmp_path / "next.tsv")
    asked = pd.read_csv(tmp_path / "next.tsv", sep="\t").query("reason == 'doubtful'")
    assert len(asked) == 4
    assert "no row has a sense" in wsd("curate", "teach", store, tmp_path / "next.tsv", status=2).err
    report = Store(store).teach(asked.assign(sense=["money", "river", "river", None]))["bank"]
    assert list(report.senses["examples"]) == [4, 5]
    assert not set(report.questions["left"].str.strip()) & set(asked["left"][:3].str.strip())
    assert "undo that first" in wsd("curate", "undo", store, 1, status=2).err

    report = Store(store).teach(EXAMPLES.replace({"money": "firm"}), replace=True)["bank"]
    assert dict(zip(report.senses["name"], report.senses["examples"], strict=True)) == {"firm": 3, "river": 3}
    assert_consistent(store)


def test_mixed_up_examples_are_reported_as_such(store):
    mixed = EXAMPLES.assign(sense=list("ababab"))
    assert Store(store).teach(mixed)["bank"].accuracy < 0.7
    assert Store(store).teach(EXAMPLES, replace=True)["bank"].accuracy == 1


def test_uses_that_fit_no_sense_get_none_and_are_offered(store):
    report = Store(store).teach(EXAMPLES[:3])["bank"]
    assert names_near(store, "river")[""] > 0.7
    assert names_near(store, "loans|deposits")["money"] > 0.9
    assert report.without_sense == lines(store)["sense"].isna().sum()
    offered = report.questions.query("reason != 'doubtful'")
    assert (offered["left"] + offered["right"]).str.contains("river|water|flood").any()


def test_definitions_and_entries_stand_in_for_examples(store, wsd, tmp_path):
    (tmp_path / "words.csv").write_text(
        "word,sense,definition\nbank,b1,land beside a river or stream that holds back flood water\n"
    )
    (tmp_path / "senses.csv").write_text(
        "Word,Sense,Definition,Entry\nbank,money,it takes deposits and makes loans,\nbank,river,,b1\n"
    )
    wsd("curate", "teach", store, tmp_path / "senses.csv", "--dictionary", tmp_path / "words.csv")
    assert_taught(store)
    (tmp_path / "senses.csv").write_text("word,sense\nbank,b2\n")
    refusal = wsd(
        "curate", "teach", store, tmp_path / "senses.csv", "--dictionary", tmp_path / "words.csv", status=2
    )
    assert "line 2" in refusal.err
    assert "only: b1" in refusal.err


def test_a_word_that_is_no_target_is_added_and_other_lessons_stay(store, examples, wsd):
    wsd("curate", "teach", store, examples)
    before = tags(store, "bank")
    rows = [
        ("Plant", "works", "Workers at the car plant went home."),
        ("Plant", "green", "The plants have leaves, roots and seeds."),
    ]
    Store(store).teach(pd.DataFrame(rows, columns=EXAMPLES.columns))
    assert [sense.name for sense in Store(store).senses("plant")] == ["works", "green"]
    pd.testing.assert_frame_equal(tags(store, "bank"), before)
    assert_consistent(store, "plant")
    wsd("curate", "undo", store, 1)
    assert_consistent(store)
    assert_consistent(store, "plant")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header row"),
        ("sense\tcontext\nmoney\tthe bank\n", "no column is named word"),
        ("word\tsense\tcontext\n\tmoney\tthe bank\n", "line 2: the word is empty"),
        ("word\tsense\tcontext\nbnak\tmoney\tthe bnak\n", "near spellings: bank"),
        ("word\tsense\tcontext\nbank\tnone\tthe bank\n", "no sense but none"),
        (f"word\tsense\tcontext\nbank\t{'x' * 201}\tthe bank\n", "1 to 200 characters"),
        (
            "word\tsense\tcontext\n" + "".join(f"bank\ts{n}\tbank {n}\n" for n in range(101)),
            "up to 100 senses",
        ),
    ],
)
def test_a_bad_file_changes_nothing(store, wsd, tmp_path, content, message):
    (tmp_path / "bad.tsv").write_text(content)
    assert message in wsd("curate", "teach", store, tmp_path / "bad.tsv", status=2).err
    assert len(list(store.glob("manifests/*"))) == 1


def test_damaged_taught_tags_are_repaired(store, examples, wsd):
    wsd("curate", "teach", store, examples)
    before = tags(store)
    for pattern in "data/taught-*/tags/*", "data/lessons-*/taggers/*":
        next(store.glob(pattern)).write_bytes(b"damaged")
    wsd("verify", store, "--repair")
    pd.testing.assert_frame_equal(tags(store), before)


def test_a_store_of_the_first_release_is_taught_and_split(tmp_path, wsd):
    """Its taggers are a column narrower than those of lessons and of added words."""
    zipfile.ZipFile(Path(__file__).parents[1] / "compatibility/format-1.zip").extractall(tmp_path)
    [store] = (marker.parent for marker in tmp_path.rglob("wsd-spark-store.json"))
    word = next(word for word in Store(store).targets if word != "bank")
    others = [other for other in Store(store).targets if other not in (word, "bank")]
    before = tags(store)
    Store(store).add("said")
    Store(store).teach(EXAMPLES)
    for split in word, "said":
        wsd(
            "curate",
            "split",
            store,
            split,
            max(Store(store).senses(split), key=lambda sense: sense.count).sense,
        )
    for changed in "bank", word, "said":
        assert_tagger_agrees(store, changed)
    after = tags(store)
    pd.testing.assert_frame_equal(
        *(rows[rows["word"].isin(others)].reset_index(drop=True) for rows in (before, after))
    )
    assert [sense["name"] for sense in json.loads(wsd("show", store, "bank", "--json").out)["senses"]] == [
        "money",
        "river",
    ]
