"""What the tagged formats share. They are seldom well-formed, so documents are found by their tags alone."""

import html
import html.entities
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from wsd_spark.corpus.stream import Pieces, Stream
from wsd_spark.errors import InputError

HTML_TAG = re.compile(
    r"</[A-Za-z][\w:-]*>|<(?i:a|body|br|div|font|html|img|li|p|span|table)(?:\s++[\w-]++\s*+=[^<>]*+|\s*+/?)>"
)

_NO_END_TAG = "it is cut off before its end tag"
_LONGEST_TAG = 4096
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_TAG = re.compile(r"</?[A-Za-z][\w.:-]*+(?:\s++[\w.:-]++\s*+=[^<>]*+|\s*+/?)>|<[!?][^<>]*+>")
_DOCTYPE = re.compile(r"<!DOCTYPE[^<>\[]*+\[[^\]]*+\]\s*>")  # with declarations of its own
_PARAGRAPH_TAG = re.compile(r"</?[Pp](?:\s[^<>]*)?>")
_BLANK_OR_INDENT = re.compile(r"\n\s+")
_ENTITY = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_TREC_ENTITIES = {"hyph;": "-", "blank;": " "}


def has_start_tag(stream: Stream, tag: str) -> bool:
    """Whether "<" and the pattern ``tag`` stand in the head, first on a line or straight after a tag."""
    head = stream.text_head
    return "<" in head and bool(re.search(rf"(?m)(?:^|>)[ \t]*<{tag}", head))


def boundary(name: str) -> re.Pattern[str]:
    """Matches the start tag of an element, capturing its attributes, or its end tag."""
    return re.compile(rf"<(?:(?i:{name})((?:\s[^<>]*+)?+)|/(?i:{name})\s*)>")


def split_documents(stream: Stream, tags: re.Pattern[str]) -> Iterator[tuple[int, str, str]]:
    """The number, attributes and content of each document. ``tags`` is like the result of ``boundary``."""
    number = stream.n_before
    opened: str | None = None  # the attributes of the document that is being read
    earlier = Pieces(stream)
    for text in _whole_tags(stream):
        *parts, last = tags.split(text)
        for index in range(0, len(parts), 2):
            before, attributes = parts[index], parts[index + 1]
            if index == 0:
                earlier.add(before, "document", max(number, 1))
                before = earlier.take()
            if attributes is None:
                if opened is None:
                    raise stream.error(f"after document {number}", "a document ends that never began")
                yield number, opened, before
            elif opened is not None:
                raise stream.error(_place(number, opened), _NO_END_TAG)
            else:
                if before != "\n":
                    _count_stray_text(stream, before)
                number += 1
            opened = attributes
        earlier.add(last, "document", max(number, 1))
    if opened is not None:
        raise stream.cut_off(_place(number, opened), _NO_END_TAG)
    rest = earlier.take()
    if rest.rfind("<") > rest.rfind(">"):
        raise stream.cut_off(f"after document {number}", "the file is cut off inside a tag")
    if _count_stray_text(stream, rest) and not number:
        chosen = stream.settings.format
        where = "in its markup" if chosen == "auto" else f"in the format {chosen}"
        raise InputError(f"{stream.url} holds text, but no document {where}")


def _whole_tags(stream: Stream) -> Iterator[str]:
    """The text in chunks that do not end inside a tag."""
    held = ""
    for chunk in stream.text():
        text = held + chunk
        cut = text.rfind("<", -_LONGEST_TAG)
        text, held = (text[:cut], text[cut:]) if cut >= 0 else (text, "")
        yield text
    yield held


def _place(number: int, attributes: str) -> str:
    described = f" ({' '.join(attributes[:100].split())})" if attributes.strip() else ""
    return f"document {number}{described}"


def _count_stray_text(stream: Stream, between: str) -> bool:
    if stray := bool(_TAG.sub("", _DOCTYPE.sub("", between)).strip("\ufeff \t\n\x1a")):
        stream.tally["passages outside any document"] += 1
    return stray


def parse_attributes(attributes: str) -> dict[str, str]:
    return {name.lower(): "".join(value).strip() for name, *value in _ATTRIBUTE.findall(attributes)}


def elements(markup: str, name: str) -> list[str]:
    """The content of each element whose name matches. One that lacks its end tag runs as far as it can."""
    parts = _cached_boundary(name).split(markup)
    return [parts[index + 1] for index in range(1, len(parts), 2) if parts[index] is not None]


_cached_boundary = cache(boundary)


def field(markup: str, *names: str) -> str | None:
    """The text, on one line, of the first of these elements that has any."""
    texts = (one_line(content) for name in names for content in elements(markup, name))
    return next(filter(None, texts), None)


def paragraphs(markup: str) -> str:
    """Plain text, a paragraph a line. <P> divides paragraphs, or else blank lines and indents do."""
    parts = _PARAGRAPH_TAG.split(markup)
    if len(parts) == 1:
        parts = _BLANK_OR_INDENT.split(markup)
    return "\n".join(filter(None, map(one_line, parts)))


def one_line(markup: str) -> str:
    """Plain text, with single spaces between its words."""
    return " ".join(resolve_entities(_TAG.sub("", markup) if "<" in markup else markup).split())


def resolve_entities(text: str) -> str:
    """A bare ampersand stays; typesetters' codes such as &LR; and control characters become spaces."""
    return _ENTITY.sub(_resolve, text) if "&" in text else text


def _resolve(entity: re.Match[str]) -> str:
    return _character(entity[0])


@lru_cache(maxsize=4096)
def _character(entity: str) -> str:
    name = entity[1:]
    if name.startswith("#"):
        character = html.unescape(entity)
    else:
        known = html.entities.html5
        character = _TREC_ENTITIES.get(name) or known.get(name) or known.get(name.lower(), "")
    return character if character >= " " else " "
