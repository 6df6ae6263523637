"""SemEval-2010 XML: the root ``<lie.v.test>`` holds ``<lie.v.1>``, ``<lie.v.2>`` and so on."""

import re
from collections.abc import Iterator

from wsd_spark.instances.instance import Entry
from wsd_spark.instances.markup import elements, fault, text_and_span

SIGNATURE = re.compile(r"<[\w-]+\.[a-z]\.(?:test|train|\d+)\s*>")

_START = re.compile(r"<(([\w-]+\.[a-z])\.\d+)\s*>")


def read_semeval(document: str, *, name: str) -> Iterator[Entry]:
    """The instances of a file. No target is marked, but a test instance marks the sentence that holds it."""
    for tag, content in elements(document, _START):
        instance_id, word = tag.groups()
        markup, closed, _ = content.partition(f"</{instance_id}")
        if not closed and tag.end() + len(content) == len(document):
            raise fault(name, tag, f"the file ends inside instance {instance_id}; is it cut short?")
        text, sentence = text_and_span(markup, "TargetSentence")
        yield Entry(word, instance_id, text, search=sentence or (0, len(text)))
