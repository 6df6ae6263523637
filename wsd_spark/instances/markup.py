"""Text out of XML that is often not well-formed, which is why no XML parser reads it."""

import re
from collections.abc import Iterator

from wsd_spark.corpus.markup import parse_attributes, resolve_entities
from wsd_spark.errors import InputError
from wsd_spark.instances.instance import Span

_TAG = re.compile(r"<(?:[/!?]?[^\W\d]|@|!--)[^<>]*>")
_SPACE = re.compile(r"\s+")


def attributes(tag: str) -> dict[str, str]:
    """The attributes of a start tag, by their lower-case names."""
    return {name: resolve_entities(value) for name, value in parse_attributes(tag.rstrip("/>")).items()}


def plain(markup: str) -> str:
    """``markup`` on one line, with a space for each tag and for each entity that nobody declared."""
    return _SPACE.sub(" ", resolve_entities(_TAG.sub(" ", markup)))


def text_and_span(markup: str, element: str) -> tuple[str, Span | None]:
    """The plain text of ``markup``, and where the content of the first such element lies in it."""
    markup = markup.replace("<![CDATA[", "").replace("]]>", "")
    opening = re.search(rf"<{element}(?:\s[^<>]*)?>", markup, re.IGNORECASE)
    closing = opening and re.compile(rf"</{element}\s*>", re.IGNORECASE).search(markup, opening.end())
    if not (opening and closing and (inside := plain(markup[opening.end() : closing.start()]).strip())):
        return plain(markup).strip(), None
    left = plain(markup[: opening.start()] + " ").lstrip()
    right = plain(" " + markup[closing.end() :]).rstrip()
    return left + inside + right, (len(left), len(left) + len(inside))


def elements(document: str, start_tag: re.Pattern[str]) -> Iterator[tuple[re.Match[str], str]]:
    """Each start tag with all that precedes the next one, so that a missing end tag does no harm."""
    tags = list(start_tag.finditer(document))
    ends = [tag.start() for tag in tags[1:]] + [len(document)]
    for tag, end in zip(tags, ends, strict=False):
        yield tag, document[tag.end() : end]


def fault(name: str, tag: re.Match[str], problem: str) -> InputError:
    """An error at the line of ``tag`` in the file ``name``."""
    line = tag.string.count("\n", 0, tag.start()) + 1
    return InputError(f"{name}, line {line}: {problem}")
