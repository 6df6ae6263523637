"""The vertical files of CWB, Sketch Engine and TreeTagger: a token or a tag on each line."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from wsd_spark.corpus import markup
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.records import described
from wsd_spark.corpus.stream import Pieces, Stream
from wsd_spark.corpus.tag_sets import universal_tag

_TAG = re.compile(r"""\s*<(?:(/?)([A-Za-z][\w.:-]*)((?:\s(?:"[^"]*"|[^<>])*?)??)\s*(/?)|[!?].*)>\s*""")
_DOCUMENTS = {"doc", "text", "document", "article", "file"}
_CONTEXTS = {"s", "sentence", "p", "paragraph", "head", "title", "u", "l", "item"}
_ENDINGS = (".vert", ".vrt")
_WORD = re.compile(r"[^\s<]{1,40}|<")
_DECLARED_COLUMNS = re.compile(r"<!-- #vrt positional-attributes: (.*?) ?-->")
_TAG_COLUMNS = ("upos", "pos", "tag", "xpos")
_SYNONYMS = {"token": "word", "form": "word"}
_LEMPOS = re.compile(r".+-[a-z]")
_NO_LEMMA = ("", "<unknown>", "@card@", "@ord@", "[number]", "[url]")
_FULL_STOPS = (".", "!", "?", "。")
_NEARLY_ALL = 0.9


class _Columns(NamedTuple):
    word: int
    lemma: int | None
    tag: int | None
    is_lempos: bool


def recognises(stream: Stream) -> bool:
    if stream.ending in _ENDINGS or stream.settings.vertical_columns:
        return _is_a_token_a_line(_head_rows(stream)) if stream.head_lines else False
    if "\t" not in stream.text_head and not stream.text_head.startswith("<"):
        return False
    # A look at the last lines spares most files the rest.
    if all(" " in line.partition("\t")[0] and "<" not in line for line in stream.head_lines[-3:]):
        return False
    rows = _head_rows(stream)
    if not rows or not _is_a_token_a_line(rows):
        return False
    names = {tag[2] for tag in map(_TAG.fullmatch, stream.head_lines) if tag}
    if _share([len(row) > 1 for row in rows]) >= _NEARLY_ALL:
        columns = _guess_columns(rows)
        return bool(names or _header(stream)) or _is_tagged_text(rows, columns)
    return "s" in names or (
        len(rows) > 1 and not names.isdisjoint(_DOCUMENTS) and "url=" not in stream.text_head
    )


def read(stream: Stream) -> Iterator[Document]:
    reader = _Reader(stream)
    lines = stream.numbered_lines()
    if _header(stream):
        next(line for _, line in lines if line.strip())
    for number, line in lines:
        if line.endswith((">", " ", "\t")) and (tag := _TAG.fullmatch(line)):
            yield from reader.add_tag(number, *tag.groups())
        elif not line.strip() or reader.add_token(number, line):
            yield from reader.end_context()
    yield from reader.end_file()


def _head_rows(stream: Stream) -> list[list[str]]:
    return [line.strip().split("\t") for line in stream.head_lines if not _TAG.fullmatch(line)]


def _header(stream: Stream) -> list[str]:
    """The names of the columns, if the first line has them, as in the tables of taggers."""
    first = "".join(stream.head_lines[:1]).casefold().strip()
    names = [_SYNONYMS.get(name, name) for name in first.split("\t")]
    return names if "word" in names and not {"lemma", *_TAG_COLUMNS}.isdisjoint(names) else []


def _is_tagged_text(rows: list[list[str]], columns: _Columns) -> bool:
    """Without tags between the tokens, a column has to show it by parts of speech."""
    if columns.tag is None:
        return False
    tags = [row[columns.tag] for row in rows if len(row) > columns.tag]
    are_known = _share([bool(universal_tag(tag)) for tag in tags]) >= 0.5
    are_capitals = _share([len(tag) < 8 and tag == tag.upper() for tag in tags]) >= _NEARLY_ALL
    return are_known and (columns.lemma is not None or (are_capitals and len(rows) > 2))


def _is_a_token_a_line(rows: list[list[str]]) -> bool:
    return not rows or _share([bool(_WORD.fullmatch(row[0])) for row in rows]) >= _NEARLY_ALL


def _share(truths: list[bool]) -> float:
    return sum(truths) / max(len(truths), 1)


def _columns(stream: Stream) -> _Columns:
    declared = _DECLARED_COLUMNS.search(stream.text_head)
    names = stream.settings.vertical_columns or (declared[1].split() if declared else _header(stream))
    if "word" not in names:
        return _guess_columns(_head_rows(stream))

    def first(*wanted: str) -> int | None:
        return next((names.index(name) for name in wanted if name in names), None)

    lemma, tag = first("lemma", "lempos"), first(*_TAG_COLUMNS)
    return _Columns(names.index("word"), lemma, tag, "lempos" in names and "lemma" not in names)


def _guess_columns(rows: list[list[str]]) -> _Columns:
    """Tags are capitals that the tag sets know. Lemmas begin as their words do, but are no copies."""
    are_numbered = _share([row[0].isdecimal() and len(row) > 1 for row in rows]) >= _NEARLY_ALL
    word = 1 if are_numbered else 0
    width = max(map(len, rows), default=0)
    rows = [row for row in rows if len(row) == width and any(map(str.isalpha, row[word]))]

    def best(columns: list[int], fits: Callable[[str, str], bool]) -> int | None:
        shares = {column: _share([fits(row[word], row[column]) for row in rows]) for column in columns}
        return next((column for column in columns if shares[column] >= 0.5), None)

    others = list(range(word + 1, width))
    alike = [c for c in others if best([c], lambda form, cell: form[:2].casefold() == cell[:2].casefold())]
    alike.sort(key=lambda column: all(row[column] == row[word].lower() for row in rows))
    tag = best(
        [c for c in others if c not in alike],
        lambda _, cell: cell[:1].isalpha() and bool(universal_tag(cell)),
    )
    if tag is None and alike and len(others) == 2:  # a tag set that is not known
        tag = next((column for column in others if column not in alike), None)
    lemma = next(iter(alike or [c for c in others if c != tag and width - word == 3 and tag]), None)
    is_lempos = (
        lemma is not None and _share([bool(_LEMPOS.fullmatch(row[lemma])) for row in rows]) >= _NEARLY_ALL
    )
    return _Columns(word, lemma, tag, is_lempos)


def _document_tags(stream: Stream) -> set[str]:
    """The usual ones, or else the first that has attributes, such as <speech who="...">."""
    tags = [(tag[2].lower(), tag[3]) for tag in map(_TAG.fullmatch, stream.head_lines) if tag and tag[2]]
    if any(name in _DOCUMENTS for name, _ in tags):
        return _DOCUMENTS
    outer = takewhile(lambda tag: tag[0] not in _CONTEXTS, tags)
    return _DOCUMENTS | set([name for name, attributes in outer if attributes and name != "corpus"][:1])


class _Reader:
    """Gathers tokens into contexts, and those into documents. Outside any document, a context is one."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._columns, self._document_tags = _columns(stream), _document_tags(stream)
        self._token = lru_cache(maxsize=1 << 17)(self._parse_token)
        self._open: dict[str, dict[str, str]] = {}  # the attributes of the documents' tags that are open
        self._has_closed_one = self._has_context_tags = self._is_glued = False
        self._first_line = self._last_line = 0
        self._words: list[str] = []
        self._token_lines: list[str] = []
        self._text, self._conllu = Pieces(stream, separator="\n"), Pieces(stream, separator="\n\n")

    def add_token(self, number: int, line: str) -> bool:
        """Returns whether it ends a context, as a full stop does in a file that marks none."""
        form, columns = self._token(line)
        self._first_line, self._last_line = self._first_line or number, number
        self._words.append(form if self._is_glued or not self._words else f" {form}")
        self._token_lines.append(f"{len(self._words)}\t{columns}")
        self._is_glued = False
        return not self._has_context_tags and form in _FULL_STOPS

    def add_tag(
        self, number: int, slash: str, name: str | None, attributes: str, empty: str
    ) -> Iterator[Document]:
        name = (name or "").lower()
        if name == "g":
            self._is_glued = True
        elif name in _CONTEXTS:
            self._has_context_tags |= name in ("s", "sentence")
            yield from self.end_context()
        elif name in self._document_tags and not empty:
            yield from self.end_context()
            yield from self._end_document()
            if slash:
                self._has_closed_one |= self._open.pop(name, None) is not None and not self._open
            else:
                named = markup.parse_attributes(attributes)
                self._open[name] = {key: markup.resolve_entities(value) for key, value in named.items()}
                self._first_line = number

    def end_context(self) -> Iterator[Document]:
        if self._words:
            self._text.add("".join(self._words), "line", self._first_line)
            if self._columns.tag is not None or self._columns.is_lempos:
                self._conllu.add("\n".join(self._token_lines), "line", self._first_line)
            self._words, self._token_lines = [], []
            if not self._open:
                yield from self._end_document()

    def end_file(self) -> Iterator[Document]:
        if self._open and self._has_closed_one:
            raise self._stream.cut_off(
                f"line {self._last_line}", f"it is cut off before </{min(self._open)}>"
            )
        if self._open:
            self._stream.tally["files that end without their document's end tag"] += 1
        yield from self.end_context()
        yield from self._end_document()

    def _end_document(self) -> Iterator[Document]:
        if text := self._text.take():
            attributes = {key: value for named in self._open.values() for key, value in named.items()}
            document = described(self._stream, attributes, text, doc_id=str(self._first_line))
            yield document._replace(conllu=self._conllu.take() or None)
        self._first_line = 0

    def _parse_token(self, line: str) -> tuple[str, str]:
        """A token's form, and its columns of CoNLL-U after the first."""
        cells = [markup.resolve_entities(cell).strip() for cell in line.strip().split("\t")]
        form, lemma, tag = (cells[c] if c is not None and c < len(cells) else "" for c in self._columns[:3])
        letter = ""
        if self._columns.is_lempos and _LEMPOS.fullmatch(lemma):
            lemma, letter = lemma[:-2], lemma[-1]
        lemma = "_" if lemma in _NO_LEMMA else lemma.strip("|").partition("|")[0] or lemma
        pos = universal_tag(tag, letter)
        if tag and not pos:
            self._stream.note("word forms whose tag is of no known tag set", f"such as {tag!r}")
        form = form or "_"
        return form, f"{form}\t{lemma}\t{pos or 'X'}\t{tag or '_'}\t_\t_\t_\t_\t_"
