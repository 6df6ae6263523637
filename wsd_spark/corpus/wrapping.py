"""Mends the words that the ends of lines have cut in two, where the user asks for it."""

import re
from collections.abc import Iterable, Iterator

from wsd_spark.settings.reading import ReadSettings
from wsd_spark.text.hyphens import join_hyphenated
from wsd_spark.text.scripts import unwrapped

_Marked = tuple[int, str, str]  # a document's number, attributes and content

_TEI_LINE_END = re.compile(r"<lb\b(?![^<>]*\bbreak)[^<>]*/>\s*")


def rejoined(paragraphs: str, settings: ReadSettings) -> str:
    """For text whose line ends are about to become spaces."""
    if settings.join_hyphenated:
        paragraphs = join_hyphenated(paragraphs)
    return unwrapped(paragraphs) if settings.segmenter != "none" else paragraphs


def rejoined_markup(documents: Iterator[_Marked], settings: ReadSettings) -> Iterator[_Marked]:
    if not settings.join_hyphenated and settings.segmenter == "none":
        return documents
    return (
        (number, attributes, rejoined(_TEI_LINE_END.sub("\n", content), settings))
        for number, attributes, content in documents
    )


def joined_lines(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Numbered lines, of which one that ends in half a word takes in the next."""
    start, held = 0, list[str]()
    for number, line in lines:
        if held and "\n" in join_hyphenated(f"{held[-1].rstrip()[-20:]}\n{line.lstrip()[:20]}"):
            yield start, join_hyphenated("\n".join(held))
            held.clear()
        start = start if held else number
        held.append(line)
    if held:
        yield start, join_hyphenated("\n".join(held))
