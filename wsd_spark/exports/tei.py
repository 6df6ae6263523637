"""Dictionary entries in TEI Lex-0."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_IN_ID = re.compile(r"[^A-Za-z0-9]")
_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title type="full">Word senses induced from a corpus</title></titleStmt>
      <publicationStmt>
        <publisher>Unpublished draft, made with wsd-spark</publisher>
        <availability><licence>The terms of use of the quoted corpus apply.</licence></availability>
      </publicationStmt>
    </fileDesc>
    <profileDesc>
      <langUsage>
        <language ident="{language}" role="objectLanguage">{language}</language>
        <language ident="en" role="workingLanguage">English</language>
      </langUsage>
    </profileDesc>
  </teiHeader>
  <text>
    <body>
"""
_CLOSING = "    </body>\n  </text>\n</TEI>\n"


def tei_blocks(entries: Iterable[Element], language: str) -> Iterator[tuple[bytes, int]]:
    """A file's content, and the number of entries in each block. ``language`` is a code of BCP 47."""
    yield _OPENING.format(language=language).encode(), 0
    for entry in entries:
        entry.set("xml:lang", language)
        indent(entry, level=3)
        yield f"      {_NOT_IN_XML.sub(' ', tostring(entry, 'unicode'))}\n".encode(), 1
    yield _CLOSING.encode(), 0


def tei_entry(
    word: str, senses: Sequence[Mapping[str, Any]], forms: Sequence[str], *, is_lemma: bool
) -> Element:
    """``senses`` are rows of that table, each with its "sketch" and "citations"."""
    name = "w." + _NOT_IN_ID.sub(lambda match: f"_{ord(match[0]):x}_", word)
    entry, headword = Element("entry", {"xml:id": name, "type": "mainEntry"}), word[:-2] if is_lemma else word
    _add(SubElement(entry, "form", type="lemma"), "orth", headword)
    for form in forms:
        if form.replace(" ", "") != headword.replace(" ", ""):
            _add(SubElement(entry, "form", type="inflected"), "orth", form)
    if is_lemma:
        _add(SubElement(entry, "gramGrp"), "gram", _PARTS_OF_SPEECH[word[-1]], type="pos")
    total = max(1, sum(sense["count"] for sense in senses))
    for sense in senses:
        element = SubElement(entry, "sense", {"xml:id": f"{name}.{sense['sense']}", "n": str(sense["sense"])})
        _add(element, "usg", f"{sense['count']} occurrences ({sense['count'] / total:.0%})", type="frequency")
        _describe(element, sense)
    return entry


def _describe(element: Element, sense: Mapping[str, Any]) -> None:
    if sense["label"]:
        _add(element, "usg", sense["label"], type="hint")
    if sense["name"]:
        _add(element, "def", sense["name"])
    for relation, collocates in sense["sketch"].items():
        group = SubElement(element, "gramGrp")
        for row in collocates:
            _add(
                group,
                "gram",
                row["collocate"],
                type="collocate",
                subtype=re.sub(r"\W+", "_", relation),
                n=str(row["count"]),
            )
    for example in sense["citations"]:
        citation = SubElement(element, "cit", type="example")
        _add(citation, "quote", example["text"])
        if example.get("source") or example.get("title") or example.get("date"):
            origin = SubElement(citation, "bibl")
            for key, level in ("title", "a"), ("source", "j"):
                if example[key]:
                    _add(origin, "title", example[key], level=level)
            if example["date"]:
                _add(origin, "date", str(example["date"]), when=str(example["date"]))
    if sense["substitutes"]:
        related = SubElement(element, "xr", type="related")
        for word in sense["substitutes"].split(", "):
            _add(related, "ref", word, type="entry")


def _add(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = text
