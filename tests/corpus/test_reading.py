import bz2
import gzip
import lzma
import random
import tracemalloc
from collections import Counter

import fsspec
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from tests.corpus.reading_support import GIGAWORD, JSONL, read, texts
from wsd_spark.corpus import compression, stream
from wsd_spark.corpus.reading import read_documents
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.reading import ReadSettings

CODECS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": lambda content: pa.compress(content, "zstd", asbytes=True),
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("reading") / "input"


@pytest.mark.parametrize("codec", CODECS)
@given(members=st.lists(st.text("ab é\n", max_size=200), min_size=1, max_size=4), size=st.integers(10, 90))
def test_members_join_up_whatever_the_chunk_size(file, codec, members, size):
    content = b"".join(CODECS[codec](member.encode()) for member in members)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compression, "CHUNK_BYTES", size)
        assert texts(file, content) == [line for line in "".join(members).split("\n") if line.strip()]


@pytest.mark.parametrize("codec", CODECS)
def test_members_larger_than_a_chunk(file, codec):
    lines = [random.Random(seed).randbytes(150_000).hex() for seed in range(2)] + ["a" * 900_000]
    assert texts(file, b"".join(CODECS[codec](f"{line}\n".encode()) for line in lines)) == lines


@pytest.mark.parametrize("codec", CODECS)
def test_truncation_at_any_byte_is_an_error(file, codec):
    member = CODECS[codec](b"the river bank\n" * 20)
    for end in set(range(4, 2 * len(member))) - {len(member)}:
        with pytest.raises(InputError, match=f"input: the {codec} .*(truncated|damaged)"):
            read(file, (member * 2)[:end])


@pytest.mark.parametrize("codec", CODECS)
def test_a_damaged_later_member_is_an_error(file, codec):
    member = CODECS[codec](b"the river bank\n" * 20)
    with pytest.raises(InputError, match=f"the {codec} data is damaged after 300 bytes"):
        read(file, member + b"\x07" + member[1:])
    assert len(texts(file, member + bytes(8) + member + bytes(4))) == 40


def test_a_wrong_gzip_checksum_is_an_error(file):
    content = bytearray(gzip.compress(b"the river bank\n"))
    content[-6] ^= 1
    with pytest.raises(InputError, match="damaged"):
        read(file, bytes(content))


def test_memory_is_bounded(file):
    file.write_bytes(gzip.compress(GIGAWORD.replace("A crane", "word " * 2000).encode() * 200) * 20)
    tracemalloc.start()
    size = sum(len(d.text) for d in read_documents(str(file), ReadSettings(), Opener(), Counter()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size > 40e6
    assert peak < 6e6


@pytest.mark.parametrize(
    ("content", "settings", "place"),
    [
        ("short\n" + "é" * 600, {}, "line 2"),
        ("short\n\n" + "word\n" * 300, {"paragraphs": True}, "line 3"),
        (GIGAWORD.replace("A crane", "word\n" * 300), {}, "document 2"),
    ],
    ids=["line", "paragraph", "story"],
)
def test_the_document_limit(file, monkeypatch, content, settings, place):
    monkeypatch.setattr(stream, "MAX_DOCUMENT_BYTES", 1000)
    monkeypatch.setattr(stream, "HEAD_BYTES", 100)
    monkeypatch.setattr(compression, "CHUNK_BYTES", 100)
    with pytest.raises(InputError, match=f"{place}: .*limit of 1,000 bytes"):
        read(file, content, **settings)


def test_undecodable_bytes_are_replaced_and_counted(file):
    documents, tally = read(file, b"caf\xe9 \xef\xbf\xbd\nend \xe2\x82")
    assert [d.text for d in documents] == ["caf\ufffd \ufffd", "end \ufffd"]
    assert tally == {"undecodable bytes": 3}


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16", "UTF8"])
def test_other_encodings(file, encoding):
    assert texts(file, "замок\nлук".encode(encoding), encoding=encoding) == ["замок", "лук"]


def test_empty_and_missing_files(file, tmp_path):
    assert read(file, b"") == read(file, gzip.compress(b"")) == ([], {"empty files": 1})
    with pytest.raises(InputError, match=r"cannot read .*absent: No such file"):
        read(tmp_path / "absent")


def test_urls():
    fsspec.filesystem("memory").pipe("/reading/a", gzip.compress(b"river bank"))
    assert texts("memory://reading/a") == ["river bank"]


@pytest.mark.parametrize(
    ("content", "settings", "kept", "reasons"),
    [
        (GIGAWORD, {"since": "2001-04-07"}, ["NYT"], {"documents outside the dates": 1}),
        (GIGAWORD, {"until": "2001-03-05"}, ["APW"], {"documents outside the dates": 2}),
        (GIGAWORD, {"sources": ("Apw",)}, ["APW"], {"documents from other sources": 2}),
        (GIGAWORD, {"sources": ("nyt_eng",)}, ["NYT"], {"documents from other sources": 2}),
        (GIGAWORD, {"languages": ("English",)}, ["APW", "NYT"], {"documents in other languages": 1}),
        (JSONL, {"languages": ("spa",)}, [None], {"documents in other languages": 1}),
        (JSONL, {"since": "2020-01-01"}, ["Courier"], {"documents without a date": 2}),
        (JSONL, {"sources": ("courier",)}, ["Courier"], {"documents without a source": 2}),
        ("no language", {"languages": ("en",)}, [None], {}),
    ],
    ids=lambda value: str(value)[:30],
)
def test_selection(file, content, settings, kept, reasons):
    documents, tally = read(file, content, **settings)
    assert [document.source for document in documents] == kept
    assert tally.items() >= reasons.items()


@pytest.mark.parametrize(
    "settings",
    [
        {"encoding": "utf-9"},
        {"encoding": "hex"},
        {"document_types": ("stories",)},
        {"since": "2002-01-01", "until": "2001-01-01"},
    ],
)
def test_wrong_settings(settings):
    with pytest.raises(ValidationError):
        ReadSettings(**settings)
