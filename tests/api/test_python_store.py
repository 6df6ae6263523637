import inspect
import shutil
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser

import pandas as pd
import pytest

import wsd_spark
from wsd_spark import InputError, Senses, Store

MONEY, RIVER = "The Bank raised its interest rates on loans.", "Flood water rose over the bank of the river."


@pytest.fixture(scope="module")
def store(sample_store):
    return Store(sample_store)


def test_every_public_name_exists_and_is_documented():
    public = [getattr(wsd_spark, name) for name in dir(wsd_spark) if name != "SAMPLE"]
    public += [member for name, member in vars(Store).items() if not name.startswith("_")]
    assert all(map(inspect.getdoc, public))
    assert (wsd_spark.SAMPLE.parent / "py.typed").exists()
    assert not hasattr(wsd_spark, "absent")


def test_a_word_is_as_the_commands_give_it(wsd, rows, sample_store, store):
    senses, stored = (
        store.senses("BANK"),
        [row for row in rows(sample_store, "senses") if row["word"] == "bank"],
    )
    assert sorted((sense.sense, sense.count, sense.label) for sense in senses) == [
        (row["sense"], row["count"], row["label"]) for row in stored
    ]
    assert sum(sense.share for sense in senses) == pytest.approx(1)
    assert store.senses(" The  River")[0].word == "the river" in store.targets

    pairs = [
        row
        for row in rows(sample_store, "pairs")
        if "bank" in (row["word1"], row["word2"]) and row["attracts"]
    ]
    assert store.collocations("Bank", 5)["g2"].tolist() == sorted(row["g2"] for row in pairs)[:-6:-1]
    printed = wsd("neighbours", sample_store, "bank", "--neighbours", 4).out
    assert store.neighbours("Bank", 4)["word"].tolist() == [
        line.split("\t")[1] for line in printed.splitlines()
    ]


def test_sentences_are_tagged_as_the_corpus_was(store):
    documents, tags = store.table("documents"), store.table("tags")
    found = store.tag(documents["text"])
    found.insert(0, "doc_key", documents["doc_key"].to_numpy()[found["text"]])
    order = ["doc_key", "start", "end", "word"]
    pd.testing.assert_frame_equal(
        found.sort_values(order, ignore_index=True)[tags.columns], tags.sort_values(order, ignore_index=True)
    )


def test_tags_keep_their_places_among_awkward_texts(store):
    texts = ["", None, "\U0001f600\udce9 " + MONEY, float("nan"), "Nothing here.\r\n" + RIVER]
    found = store.tag(iter(texts))
    assert [texts[tag.text][tag.start : tag.end] for tag in found.itertuples()] == [
        "Bank",
        "bank",
        "the river",
    ]
    assert found["label"][0] != found["label"][1]
    assert store.tag(MONEY, min_confidence=1)["sense"].isna().all()
    assert store.tag([]).columns.equals(found.columns)
    assert store.tag("").empty


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda store: Store("no such store"), "there is no store"),
        (lambda store: store.senses("bnak"), "near spellings: bank"),
        (lambda store: store.senses("river"), "is not a target"),
        (lambda store: store.collocations("bank", -1), "greater than or equal to 0"),
        (lambda store: store.collocations("bank", set="bigrams"), "only for: default"),
        (lambda store: store.neighbours("the"), "has no vector"),
        (lambda store: store.tag(MONEY, min_confidence=2), "min_confidence is 2"),
        (lambda store: store.tag([MONEY, 3]), "text 1 should be a string"),
        (lambda store: store.tag(b"bank"), "not bytes"),
        (lambda store: store.table("sense"), "no table 'sense'"),
        (lambda store: store.table("concordance"), "needs words"),
        (lambda store: store.export_model(store.path), "is a store already"),
    ],
)
def test_a_mistake_is_an_input_error(store, call, message):
    with pytest.raises(InputError, match=message):
        call(store)


def test_text_stays_text_in_a_notebook(store):
    class Page(HTMLParser):
        def __init__(self):
            super().__init__()
            self.tags, self.text = set(), ""

        def handle_starttag(self, tag, attributes):
            self.tags.add(tag)

        def handle_data(self, data):
            self.text += data

    markup, page = "<script>a</script> &amp;", Page()
    sense = replace(store.senses("bank")[0], word=markup, name=markup, label=markup, substitutes=markup)
    page.feed(Senses([replace(sense, examples=(markup,))])._repr_html_())
    assert "script" not in page.tags
    assert page.text.count(markup) == 5


def test_edits_show_at_once_and_two_editors_lose_none(sample_store, tmp_path):
    folder = shutil.copytree(sample_store, tmp_path / "store")
    mine, yours = Store(folder), Store(folder)
    money, river = mine.tag([MONEY, RIVER]).query("word == 'bank'")["sense"]
    assert (mine.name_sense("bank", money, "money"), yours.merge_senses("bank", river, into=money)) == (1, 2)
    assert mine.tag(MONEY)["name"][0] == yours.tag(RIVER)["name"][0] == "money"
    assert yours.table("curation")["action"].tolist() == ["name", "merge"]
    mine.hide_sense("bank", money)
    assert mine.tag(RIVER)["sense"][0] is pd.NA
    assert mine.undo() == 3
    assert mine.senses("bank")[0].name == "money"


def test_reading_needs_no_spark_and_a_look_up_no_compiler(sample_store):
    script = f"""import sys, wsd_spark
assert not {{"click", "numpy", "pydantic"}} & {{*sys.modules}}
assert wsd_spark.main(["show", {str(sample_store)!r}, "Bank"]) == 0
store = wsd_spark.Store({str(sample_store)!r})
store.senses("bank"), store.collocations("river")
assert not {{"numba", "scipy"}} & {{*sys.modules}}
store.tag("bank"), store.neighbours("bank"), store.table("tags")
assert "pyspark" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)
