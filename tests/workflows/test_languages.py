"""The rules for words, and the segmenter, through whole commands. The text is model-written."""

import random
import shutil

import pytest

import wsd_spark
from tests.compatibility.make_store import archive_of

pytestmark = pytest.mark.usefixtures("in_process")

TEXT = "Die Straße der Bundes\u00adregierung, λόγος; she won _bank_\n" * 3
LATEST = {"die", "straße", "der", "bundesregierung", "λόγος", "she", "won", "bank"}
FIRST = {"die", "strasse", "der", "bundes", "regierung", "λόγοσ", "she", "won", "_bank_"}
TOPICS = (
    "水果 果汁 香蕉 葡萄 新鲜 农民 种植 收获 味道 市场",
    "电脑 软件 公司 技术 系统 发布 产品 屏幕 用户 设计",
)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def vocabulary(rows):
    return lambda store, *flags: {row["word"] for row in rows(store, "vocabulary", *flags)}


def chinese_lines(n_lines, seed):
    """Each has 苹果 among the words of a topic, and 中央银行, which the segmenter cuts, after them."""
    draw = random.Random(seed).sample
    topics = [TOPICS[number % 2].split() for number in range(n_lines)]
    return [f"{'的'.join(draw(own, 4))}是苹果和{'与'.join(draw(own, 4))}，中央银行。" for own in topics]


def test_a_new_store_has_the_latest_rules_and_is_searched_by_them(wsd, write, vocabulary, rows, tmp_path):
    store = tmp_path / "store"
    wsd("count", write("a.txt", TEXT), "--out", store)
    assert vocabulary(store) == LATEST
    assert {"bank", "won"} in [{row["word1"], row["word2"]} for row in rows(store, "pairs")]
    for typed in "Straße", "Straß*", "ΛΌΓΟΣ", "Bundes\u00adregierung":
        assert ": 3 occurrences" in wsd("concordance", store, typed).out


def test_a_released_store_keeps_its_rules_until_others_are_asked_for(wsd, write, vocabulary, tmp_path):
    shutil.unpack_archive(archive_of(1), store := tmp_path / "store")
    wsd("update", store, write("a.txt", TEXT))
    wsd("count", "--out", store, "--set", "narrow", "--window", 2)
    for name in "default", "narrow":
        assert vocabulary(store, "--set", name) >= FIRST
    assert ": 3 occurrences" in wsd("concordance", store, "Straße").out
    assert "--word-rules" in wsd("update", store, tmp_path / "a.txt", "--word-rules", 2, status=2).err
    wsd("count", "--out", store, "--word-rules", 2)
    wsd("count", "--out", store, "--set", "wide", "--window", 9)
    for name, word in ("default", "straße"), ("wide", "straße"), ("narrow", "strasse"):
        assert vocabulary(store, "--set", name) & {"straße", "strasse"} == {word}


def test_only_the_english_stop_list_changes_negations(wsd, write, vocabulary, tmp_path):
    text, store = write("a.txt", "won't go, don't go\n"), tmp_path / "store"
    wsd("count", text, "--out", store, "--stop-words", "none")
    wsd("update", store, write("b.txt", "haven't\n"))
    wsd("count", "--out", store, "--set", "english")
    assert vocabulary(store) == {"won", "don", "haven", "t", "go"}
    assert vocabulary(store, "--set", "english") == {"will", "do", "have", "t", "go"}


def test_turkish(wsd, write, vocabulary, tmp_path):
    text, store = write("a.txt", "İçin Işık ILIK ılık kırmızı\n"), tmp_path / "store"
    assert "--dotless-i" in wsd("count", text, "--out", store).err
    wsd("count", text, "--out", store, "--stop-words", "tr,en")
    assert vocabulary(store) == {"için", "ışık", "ılık", "kırmızı"}
    assert ": 2 occurrences" in wsd("concordance", store, "ILIK").out


def test_chinese_through_the_whole_job(require, wsd, write, rows, tmp_path):
    require("icu4py")
    store, text = tmp_path / "store", write("a.txt", "\n".join(chinese_lines(300, seed=0)))
    wsd("run", text, "--out", store, "--segmenter", "icu", "--targets", "苹果，中央银行")
    wsd("update", store, write("b.txt", "\n".join(chinese_lines(20, seed=1))))
    wsd("tag", store, write("c.txt", "\n".join(chinese_lines(10, seed=2))))

    texts, tags = {row["doc_key"]: row["text"] for row in rows(store, "documents")}, rows(store, "tags")
    assert [texts[tag["doc_key"]][tag["start"] : tag["end"]] for tag in tags] == [tag["word"] for tag in tags]
    assert sorted(tag["word"] for tag in tags) == ["中央银行"] * 330 + ["苹果"] * 330
    assert not any("的" in (row["word1"], row["word2"]) for row in rows(store, "pairs"))
    for word in "苹果", "中央银行":
        assert f"{word}: 320 occurrences" in wsd("show", store, word).out
        assert f"{word}: 330 occurrences" in wsd("concordance", store, word).out
        assert word in (store / "report.html").read_text(encoding="utf-8")
    assert "is a phrase" in wsd("show", store, "中央银行").out
    tagged = wsd_spark.Store(store).tag(chinese_lines(2, seed=3)).to_dict("records")
    assert [(tag["word"], tag["start"]) for tag in tagged] == [("苹果", 12), ("中央银行", 27)] * 2


def test_a_run_that_fails_for_want_of_the_segmenter_names_it(wsd, write, tmp_path):
    text = write("a.txt", "\n".join(chinese_lines(50, seed=0)))
    for _ in "computed", "reused":
        printed = wsd("run", text, "--out", tmp_path / "store", "--targets", "苹果", status=2)
        assert "--segmenter icu" in printed.err


def test_chinese_instances(require, wsd, write, tmp_path):
    require("icu4py")
    lines = chinese_lines(100, seed=0)
    table = write("a.tsv", "word\tcontext\n" + "".join(f"苹果\t{line}\n" for line in lines))
    assert "--segmenter icu" in wsd("discriminate", table, "--key", tmp_path / "a.key").err
    flags = "--segmenter", "icu", "--preset", "topics", "--clusters", 2
    wsd("discriminate", table, "--key", tmp_path / "a.key", *flags)
    key = [line.split() for line in (tmp_path / "a.key").read_text(encoding="utf-8").splitlines()]
    assert len(key) == 100
    assert len({(int(row) % 2, label) for _, row, label in key}) == len({label for *_, label in key}) == 2


def test_a_count_follows_the_segmenter_of_its_corpus(require, wsd, write, rows, vocabulary, tmp_path):
    require("icu4py")
    store, story = tmp_path / "store", "".join(chinese_lines(2, seed=0))
    wsd("ingest", write("a.txt", f"{story}\n相关条目\n" * 2), "--out", store, "--segmenter", "icu")
    assert sorted(row["text"] for row in rows(store, "documents")) == sorted([story, "相关条目", "相关条目"])
    wsd("count", "--out", store)
    assert "苹果" in vocabulary(store)
    assert "--segmenter" in wsd("update", store, write("b.txt", story), "--segmenter", "none", status=2).err
