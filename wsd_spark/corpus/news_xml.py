"""What the XML formats share. Only the document's own element is parsed, so no DTD is ever read."""

import html.entities
import re
from collections.abc import Iterator, Set
from xml.etree.ElementTree import Element, ParseError, XMLParser

from wsd_spark.corpus import markup
from wsd_spark.corpus.stream import Stream
from wsd_spark.corpus.wrapping import rejoined_markup

# XML cannot hold these two.
JOIN = "\1"  # stands where a word goes on after a line's end
_PARAGRAPH_END = "\0"

_BLOCKS = frozenset({"p", "li", "tr", "hl2", "dt", "dd", "caption"})
_SPACED = frozenset({"br", "td", "th"})
_PREFIX = re.compile(r"\sxmlns:(?!xml\b)([A-Za-z][\w-]*)\s*=")
_ENTITY = re.compile(r'<!ENTITY\s+([\w.-]+)\s+"([^"]{0,200})"')
_BROKEN_WORD = re.compile(rf"[-¬\xad]? ?(?:{JOIN} ?)+")


def parse_documents(stream: Stream, root: str, *, names: str = "") -> Iterator[tuple[int, Element]]:
    """The number and tree of each ``root`` element, which may also have the pattern ``names`` for its name.

    Namespaces are dropped from tags.
    """
    # What the file declares before its documents. An entity's text is taken as it stands, never expanded.
    prefixes = " ".join(f'xmlns:{name}="{name}"' for name in set(_PREFIX.findall(stream.text_head)))
    entities = {name: markup.one_line(text) for name, text in _ENTITY.findall(stream.text_head)}
    documents = markup.split_documents(stream, markup.boundary(names or root))
    for number, attributes, content in rejoined_markup(documents, stream.settings):
        parser = XMLParser()
        parser.entity.update(html.entities.entitydefs | entities)
        try:
            # The parser consults its table of entities only if the document claims to have a DTD.
            parser.feed(
                f'<!DOCTYPE file SYSTEM ""><file {prefixes}><{root}{attributes}>{content}</{root}></file>'
            )
            [tree] = parser.close()
        except ParseError as error:
            raise stream.error(f"document {number}", f"bad XML, counting from <{root}>: {error}") from error
        for element in tree.iter():
            element.tag = element.tag.rpartition("}")[2]
        yield number, tree


def attribute(tree: Element, path: str, name: str) -> str | None:
    """The first value that an element at ``path`` has for the attribute."""
    return next(filter(None, (element.get(name) for element in tree.iterfind(path))), None)


def language(tree: Element) -> str | None:
    return tree.get("{http://www.w3.org/XML/1998/namespace}lang")


def field(tree: Element, *paths: str) -> str | None:
    """The text, on one line, at the first of ``paths`` that has any."""
    elements = (tree.find(path) for path in paths)
    texts = (" ".join("".join(element.itertext()).split()) for element in elements if element is not None)
    return next(filter(None, texts), None)


def paragraphs(bodies: list[Element], *, blocks: Set[str] = _BLOCKS, spaced: Set[str] = _SPACED) -> str:
    """The text within ``bodies``, a paragraph a line."""
    for body in bodies:
        for element in body.iter():
            mark = _PARAGRAPH_END if element.tag in blocks else " " if element.tag in spaced else ""
            element.text = mark + (element.text or "")
            element.tail = mark + (element.tail or "")
    parts = _PARAGRAPH_END.join("".join(body.itertext()) for body in bodies).split(_PARAGRAPH_END)
    text = "\n".join(filter(None, (" ".join(part.split()) for part in parts)))
    return _BROKEN_WORD.sub("", text) if JOIN in text else text
