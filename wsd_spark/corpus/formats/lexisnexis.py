"""The text exports of LexisNexis and Nexis Uni: articles between heads and feet of labelled lines."""

import re
from collections.abc import Iterator

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.records import described
from wsd_spark.corpus.stream import Pieces, Stream
from wsd_spark.corpus.wrapping import rejoined
from wsd_spark.text.month_names import named_months, words_of

_DIVIDER = re.compile(r"\s*(?:\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|of) \d+|End of Document)\s*")
_LENGTH = re.compile(r"(?i)\s*(?:length|länge|longueur):\s+\d+ \w+")
_LABELLED = re.compile(r"([A-ZÄÖÜ][\w-]+(?: [A-Z]+)?):\s+(.*)", re.DOTALL)
_HEAD_LABELS = {
    "byline",
    "section",
    "length",
    "dateline",
    "highlight",
    "autor",
    "rubrik",
    "länge",
    "longueur",
}
_FOOT = re.compile(
    r"(?i:load-date|update|date-chargement|publication-type):|(?:LANGUAGE|SPRACHE|LANGUE|GRAPHIC|URL):"
    r"|(?:Classification|Graphic)\Z|Copyright:? (?:©|\d{4})"
)
_UP_TO_YEAR = re.compile(r".{5,30}?\b\d{4}\b")
_HEAD_BLOCKS = 15  # at most


def recognises(stream: Stream) -> bool:
    head = stream.text_head
    if not any(sign in head for sign in (" DOCUMENT", "Dokument ", "Document ", "\nBody")):
        return False
    lines = [line.strip() for line in stream.head_lines]
    has_length = any(map(_LENGTH.match, lines))
    numbered = [line for line in lines if _DIVIDER.fullmatch(line) and not line.startswith("End")]
    return any("DOCUMENT" in line for line in numbered) or (has_length and bool(numbered or "Body" in lines))


def read(stream: Stream) -> Iterator[Document]:
    is_nexis_uni = any(line.strip() == "Body" for line in stream.head_lines)
    for number, article in enumerate(_articles(stream, has_cover=not is_nexis_uni), 1):
        # The older exports wrap their lines.
        blocks = article.split("\n") if is_nexis_uni else re.split(r"\n\s*\n", article)
        yield _document(
            stream,
            str(number),
            [" ".join(rejoined(block, stream.settings).split()) for block in blocks if block.strip()],
        )


def _articles(stream: Stream, *, has_cover: bool) -> Iterator[str]:
    lines = Pieces(stream, separator="\n")
    for number, line in stream.numbered_lines():
        if not _DIVIDER.fullmatch(line):
            lines.add(line, "line", number)
            continue
        if (article := lines.take().strip()) and has_cover:
            stream.tally["passages outside any document"] += 1
        elif article:
            yield article
        has_cover = False
    if article := lines.take().strip():
        yield article


def _document(stream: Stream, doc_id: str, blocks: list[str]) -> Document:
    labelled = {i: match for i, block in enumerate(blocks) if (match := _LABELLED.match(block))}
    top = blocks[:_HEAD_BLOCKS]
    dated = next((i for i, block in enumerate(top) if _date_in(block)), None)
    if "Body" in top:
        start = top.index("Body") + 1
        title: str | None = top[0]
        source = top[dated - 1] if dated else None
    else:
        labels = [i for i in labelled if i < _HEAD_BLOCKS and labelled[i][1].casefold() in _HEAD_LABELS]
        after_date = 0 if dated is None else dated + 1
        start = max(labels) + 1 if labels else after_date
        title = top[labels[0] - 1] if labels and labels[0] > after_date else None
        source = top[0] if dated else None
    end = next((i for i in range(start, len(blocks)) if _FOOT.match(blocks[i])), len(blocks))
    about = {match[1]: match[2] for i, match in labelled.items() if not start <= i < end}
    about |= {"title": title, "source": source, "date": None if dated is None else _date_in(top[dated])}
    return described(stream, about, "\n".join(blocks[start:end]), doc_id=doc_id)


def _date_in(block: str) -> str | None:
    """The start of a line such as "March 14, 2021 Sunday, Late Edition"."""
    start = _UP_TO_YEAR.match(block)
    return start[0] if start and named_months(words_of(start[0]), ()) else None
