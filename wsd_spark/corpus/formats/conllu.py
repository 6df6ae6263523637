"""CoNLL-U: a sentence is a context. "# newdoc" groups sentences; without it each is a document."""

import re
from collections.abc import Iterator

from conllu import TokenList, parse_token_and_metadata
from conllu.exceptions import ParseException

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.stream import Pieces, Stream

# The library leaves columns with other names than its own unparsed, which saves time.
_COLUMNS = ("id", "form", *(f"unused {number}" for number in range(3, 10)), "spacing")
_FIRST_WORD = re.compile(r"^1(?:-\d+)?(?:\t[^\t\n]+){9}\t*$", re.MULTILINE)
_SPACES = re.compile("  +")
_COMMENT = re.compile(r"^\s*#.*\n?", re.MULTILINE)
_TAGGED_WORD = re.compile(r"^\d+\t[^\t]*\t[^\t]*\t[^_\t]", re.MULTILINE)
_BARE_NEWDOC = {"newdoc": lambda key, value: (key, value or "")}


def recognises(stream: Stream) -> bool:
    return "\t" in stream.text_head and bool(_FIRST_WORD.search(stream.text_head))


def read(stream: Stream) -> Iterator[Document]:
    doc_id: str | None = None
    sentences, lines = Pieces(stream, separator="\n"), Pieces(stream, separator="\n\n")
    for number, spaced in stream.blocks():
        block = _SPACES.sub(" ", spaced)  # or the library would take them for the end of a column
        sentence = _parse(stream, number, block)
        comments = sentence.metadata
        if "newdoc id" in comments or "newdoc" in comments:
            if doc_id:
                yield _document(doc_id, sentences.take(), lines.take())
            doc_id = comments.get("newdoc id") or str(number)
        if not sentence:
            continue
        text = comments.get("text") or _surface_text(sentence)
        tokens = _COMMENT.sub("", block).strip("\n")
        if doc_id:
            sentences.add(text, "line", number)
            lines.add(tokens, "line", number)
        else:
            yield _document(comments.get("sent_id") or str(number), text, tokens)
    if doc_id:
        yield _document(doc_id, sentences.take(), lines.take())


def _document(doc_id: str, text: str, tokens: str) -> Document:
    """Tokens without tags are not worth keeping: such text is parsed like any other."""
    return Document(doc_id, None, None, None, None, text, tokens if _TAGGED_WORD.search(tokens) else None)


def _parse(stream: Stream, first: int, block: str) -> TokenList:
    # The library lets a short line pass, and that is how a file ends when it is cut off.
    for number, line in enumerate(block.split("\n"), first):
        if line.count("\t") < 9 and not line.lstrip().startswith("#"):
            raise stream.error(f"line {number}", "a CoNLL-U token has 10 columns, with tabs between them")
    try:
        return parse_token_and_metadata(block, fields=_COLUMNS, metadata_parsers=_BARE_NEWDOC)
    except (ParseException, ValueError) as error:
        raise stream.error(f"the sentence at line {first}", str(error)) from error


def _surface_text(sentence: TokenList) -> str:
    """The words as written: a range such as 1-2 stands for its parts, and an empty node for nothing."""
    pieces = []
    covered = 0
    for token in sentence:
        match token["id"]:
            case (_, "-", last):
                covered = last
            case int(position) if position > covered:
                pass
            case _:
                continue
        pieces += [token["form"], "" if "SpaceAfter=No" in token.get("spacing", "") else " "]
    return "".join(pieces).strip()
