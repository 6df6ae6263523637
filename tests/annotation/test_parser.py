import importlib.resources
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.corpus.reading_support import texts
from wsd_spark.annotation import parser
from wsd_spark.annotation.annotations import CONTEXT, PARTS_OF_SPEECH
from wsd_spark.errors import InputError
from wsd_spark.settings.annotating import DEFAULT_MODEL


@pytest.fixture(scope="module")
def spacy(require):
    require(DEFAULT_MODEL)
    return require("spacy")


@pytest.fixture(scope="module")
def stories():
    return texts(importlib.resources.files("wsd_spark") / "sample" / "nwa_eng_202401.sgml")[:8]


def test_equals_plain_spacy_token_by_token(spacy, stories):
    lines = [*"\n".join(stories).split("\n"), "There is no way,  so let's go; they ain't gonna bank it."]
    expected = [
        (t.idx, t.lemma_.casefold(), t.pos_, t.dep_, t.head.idx, t.is_sent_start)
        for doc in spacy.load(DEFAULT_MODEL, exclude=["ner"]).pipe(lines)
        for t in doc
        if not t.is_space
    ]
    text = parser.parse(lines)
    columns = [
        text.starts,
        text.lemmas.take(text.lemma_ids).to_pylist(),
        [PARTS_OF_SPEECH[pos] for pos in text.pos],
        text.relations.take(text.relation_ids).to_pylist(),
        text.starts[text.heads],
        text.opens > 0,
    ]
    assert list(zip(*columns, strict=True)) == expected


@pytest.mark.usefixtures("spacy")
def test_batches_and_reloading_change_nothing(stories, monkeypatch):
    together = parser.parse(stories[:4]).to_table()
    monkeypatch.setattr(parser, "_BATCH_CHARACTERS", 1)
    assert parser.parse(stories[:4]).to_table() == together
    monkeypatch.setattr(parser, "_MAX_REMEMBERED_FORMS", 0)
    first = parser._load(DEFAULT_MODEL)
    assert parser.parse(["It sank.\nBanks closed."]).lemmas.to_pylist() == [
        "it",
        "sink",
        ".",
        "bank",
        "close",
    ]
    assert parser._load(DEFAULT_MODEL) is not first


@pytest.mark.usefixtures("spacy")
@settings(max_examples=30)
@given(st.lists(st.text("ab. \n\té😀\x1c\xa0", max_size=60), max_size=3))
def test_tokens_cover_all_but_white_space_however_lines_are_cut(given_texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parser, "MAX_PIECE_CHARACTERS", 8)
        text = parser.parse(given_texts)
    assert len(text) == len(given_texts)
    for number, written in enumerate(given_texts):
        own = text.take(np.array([number]))
        forms = [written[start:end] for start, end in zip(own.starts, own.ends, strict=True)]
        assert "".join(forms) == "".join(written.split())
        line_starts = [line.start() for line in re.finditer(r"\S.*", written)]
        assert own.starts[own.opens == CONTEXT].tolist() == line_starts
    sentences = np.cumsum(text.opens > 0)
    assert (sentences[text.heads] == sentences).all()


@pytest.mark.parametrize(
    ("line", "sizes"),
    [
        ("Go on. " * 1000 + "on " * 1100 + "end", [7000, 3303]),
        ("on " * 3400 + "end", [9999, 204]),
        ("see " + "a@:" * 210, [304, 300, 30]),
        ("漢字。" * 3400, [9999, 201]),
    ],
    ids=["full stop", "space", "no space", "Chinese"],
)
def test_where_lines_are_cut(line, sizes):
    assert [len(piece.text) for piece in parser._pieces(0, line)] == sizes


@pytest.mark.parametrize(
    ("absent", "command"),
    [
        ({"spacy", "xx_model"}, r"pip install 'wsd-spark\[parse\]' && python -m spacy download xx_model$"),
        ({"xx_model"}, "with: python -m spacy download xx_model$"),
    ],
)
def test_what_is_missing_comes_with_its_command(monkeypatch, absent, command):
    monkeypatch.setattr(parser, "find_spec", lambda name: name not in absent)
    with pytest.raises(InputError, match=command):
        parser.require_model("xx_model")


def test_what_is_no_pipeline_is_named(spacy, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    for model, fault in [
        (tmp_path / "absent", "neither a folder nor"),
        (tmp_path, "cannot load the model"),
        ("numpy", "cannot load the model numpy"),
        (tmp_path / "blank", "gives no parts of speech"),
    ]:
        with pytest.raises(InputError, match=fault):
            parser.parse(["A word."], str(model))
