import pytest

from wsd_spark import SAMPLE, Store
from wsd_spark.files import Opener
from wsd_spark.senses.target_list import read_targets

pytestmark = pytest.mark.usefixtures("in_process")

PHRASES = ["black hole", "bill of rights", "new york stock exchange", "red, blue", "page 12"]
FRAMES = ["A {} was seen.", "They spoke of the {}, again.", "It is a {}.", "Where is the {} of theirs?"]


def test_terms_are_counted_whole_and_their_fragments_left_out(wsd, tmp_path):
    lines = [frame.format(phrase) for phrase in PHRASES for frame in FRAMES]
    (tmp_path / "in.txt").write_text("\n".join([*lines, "It was black. Hole by hole, a black", "hole."]))
    wsd("count", tmp_path / "in.txt", "--out", tmp_path / "store", "--ngram", 3)
    table = Store(tmp_path / "store").table("phrases")
    assert dict(table[["phrase", "count"]].values) == dict.fromkeys(PHRASES[:3], 4)
    assert table["score"].is_monotonic_decreasing
    assert list(Store(tmp_path / "store").table("phrases", words="Rights")["phrase"]) == ["bill of rights"]


@pytest.mark.parametrize("ending", ["tsv", "csv"])
def test_the_exported_table_is_a_file_of_targets(wsd, rows, tmp_path, ending):
    store, file = tmp_path / "store", tmp_path / f"phrases.{ending}"
    wsd("count", SAMPLE, "--out", store)
    wsd("export", store, "phrases", "--to", file, "--master", "local")
    assert read_targets(str(file), Opener()) == [row["phrase"] for row in rows(store, "phrases")] != []


def test_a_corpus_without_phrases_says_so(wsd, tmp_path):
    (tmp_path / "in.txt").write_text("Only a few words.")
    wsd("count", tmp_path / "in.txt", "--out", tmp_path / "store")
    assert "no phrase" in wsd("export", tmp_path / "store", "phrases", "--to", tmp_path / "out.tsv").err
