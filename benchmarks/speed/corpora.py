"""Synthetic corpora made from real text: more of it, and the same text in awkward shapes."""

import html
import re
import shutil
from collections import Counter
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
from isal import igzip

from wsd_spark.corpus.reading import read_documents
from wsd_spark.files import Opener
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.text.tokens import Tokenizer
from wsd_spark.text.word_index import WordIndex

# Then distinct pairs grow with about the 0.8th power of the text, as from 4 of the real files to all 16.
_COMMON_WORDS = 12_000
_MARK = "\x01"  # stands after each rarer word, for the letters of a copy
_LINE = re.compile(r"(?m)(.{65}\S*) ")


def texts(file: Path) -> list[str]:
    return [document.text for document in read_documents(str(file), ReadSettings(), Opener(), Counter())]


def write_months(files: list[Path], folder: Path, copies: range):
    """Each file as gzipped Gigaword months, ``folder/COPY/``, with its rarer words respelled in each copy."""
    common = _common_words(files)
    for number, file in enumerate(files):
        markup = "".join(
            _story(i, text) for i, text in enumerate(_mark_rarer_words(texts(file), common))
        ).encode()
        for copy in copies:
            year, month = divmod(copy * len(files) + number, 12)
            stamp = f"{2000 + year}{month + 1:02}"
            ending = "qx"[copy // 26] + ascii_lowercase[copy % 26] if copy else ""
            content = markup.replace(_MARK.encode(), ending.encode()).replace(b"YYYYMM", stamp.encode())
            (folder / str(copy)).mkdir(parents=True, exist_ok=True)
            (folder / str(copy) / f"syn_eng_{stamp}.gz").write_bytes(igzip.compress(content, 1))


def write_one_gzip(months: list[Path], file: Path):
    with file.open("wb") as whole:
        for month in months:
            with month.open("rb") as member:
                shutil.copyfileobj(member, whole)


def write_tiny_files(files: list[Path], folder: Path, count: int):
    lines = [line for file in files for text in texts(file) for line in text.split("\n")]
    for number in range(count):
        path = folder / f"{number // 1000:03}" / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines[number::count]), encoding="utf-8")


def write_one_line(files: list[Path], file: Path):
    with file.open("w", encoding="utf-8") as line:
        for source in files:
            line.write(" ".join(texts(source)).replace("\n", " ") + " ")


def _common_words(files):
    counts = Counter()
    for file in files:
        tokens = Tokenizer().tokenize(texts(file))
        counts.update(dict(zip(tokens.words.to_pylist(), tokens.word_counts().tolist(), strict=True)))
    return WordIndex(pa.array([word for word, _ in counts.most_common(_COMMON_WORDS)]))


def _mark_rarer_words(stories, common):
    tokens = Tokenizer().tokenize(stories)
    is_rarer = np.append(common.find(tokens.words) < 0, False)[tokens.ids]
    data = tokens.data.copy()
    data[tokens.text_offsets[1:] - 1] = 0
    marked = np.insert(data[: tokens.text_offsets[-1] - 1], tokens.ends[is_rarer].astype(int), ord(_MARK))
    return marked.tobytes().decode().split("\0")


def _story(number, text):
    paragraphs = html.escape(text, quote=False).split("\n")
    body = "".join("<P>\n" + _LINE.sub("\\1\n", paragraph) + "\n</P>\n" for paragraph in paragraphs)
    name = f"SYN_ENG_YYYYMM{number % 28 + 1:02}.{number:04}"
    return f'<DOC id="{name}" type="story" >\n<TEXT>\n{body}</TEXT>\n</DOC>\n'
