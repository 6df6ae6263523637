"""WikiExtractor's <doc id= url= title=>: a paragraph a line, after a line that repeats the title."""

import re
from collections.abc import Iterator

from wsd_spark.corpus import markup
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.stream import Stream
from wsd_spark.settings.reading import ReadSettings

# Articles are not escaped, so a <doc> or </doc> in the middle of one is text.
_DOC = re.compile(r"<(?:doc(\s+(?:id|url|title)=[^<>]*)>|/doc>(?:(?<=\n</doc>)|(?=\s*(?:<doc\s|\Z))))")
_ATTRIBUTE = re.compile(r'\s(\w+)="(.*?)(?:"(?=\s+\w+="|\s*\Z)|\Z)', re.DOTALL)  # titles hold bare quotes
_HOST = re.compile(r"https?://(([a-z-]+)\.wik\w+\.org|[^/]+)")

_FIRST_ARTICLE = re.compile(r"(?m)^<doc(\s[^<>]*)>\s*(.*)")

# Only tags that the extractor is known to leave behind: any other "<" belongs to a formula or the like.
_REST_OF_TAG = r"(?:\s++\w+\s*=[^<>\n]*+|\s*+/?)>"
_WITHIN_WORDS = re.compile(rf"</?(?:a|b|i|u|em|strong){_REST_OF_TAG}")
_LEFTOVER = re.compile(
    r"</?(?i:br|hr|d[ltd]|[ou]l|li|div|span|p|poem|ref|references|dfn|nowiki|blockquote|small|big|su[bp]|center"
    rf"|h[1-6]|onlyinclude|includeonly|noinclude|templatestyles|section){_REST_OF_TAG}"
)
_ESCAPED_TWICE = re.compile(r"&amp;(?=(?:amp|lt|gt|quot|nbsp|[mn]dash);)")


def recognises(stream: Stream) -> bool:
    """Other corpora have a <doc> too, but with other attributes or with tags, and do not repeat the title."""
    if "<doc" not in stream.text_head or not (first := _FIRST_ARTICLE.search(stream.text_head)):
        return False
    named = dict(_ATTRIBUTE.findall(first[1]))
    title, first_line = (markup.resolve_entities(text).strip() for text in (named.get("title", ""), first[2]))
    if [name for name in named if name != "revid"] == ["id", "url", "title"] and first_line[:1] != "<":
        return True
    return bool(title) and (first_line == title or "curid=" in named.get("url", ""))


def divider(settings: ReadSettings) -> bytes | None:
    return b"\n<doc id="


def read(stream: Stream) -> Iterator[Document]:
    for number, attributes, content in markup.split_documents(stream, _DOC):
        named = dict(_ATTRIBUTE.findall(attributes))
        yield article(named.get("id") or str(number), named.get("url", ""), named.get("title", ""), content)


def article(doc_id: str, url: str, title: str, content: str) -> Document:
    """The document for an article, from either of the extractor's formats."""
    title = markup.resolve_entities(title)
    first_line, _, rest = content.lstrip().partition("\n")
    text = (rest if markup.resolve_entities(first_line).strip() == title else content).strip()
    if "&" in text:  # newer extractors escape the tags that they leave, as for --links
        text = markup.resolve_entities(_ESCAPED_TWICE.sub("&", text))
    if "<" in text:
        text = _LEFTOVER.sub(" ", _WITHIN_WORDS.sub("", text))
    host = _HOST.match(url)
    source, language = host.groups() if host else (None, None)
    language = "en" if language == "simple" else language
    return Document(doc_id, None, source, language, title or None, text)
