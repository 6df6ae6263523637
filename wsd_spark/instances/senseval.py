"""Senseval-2 XML: ``<instance>`` elements with a ``<context>``, under a ``<lexelt>`` for each word."""

import re
from collections import Counter
from collections.abc import Iterator

from wsd_spark.instances.instance import Entry
from wsd_spark.instances.markup import attributes, elements, fault, text_and_span

SIGNATURE = re.compile(r"<(?:lexelt|instance)\s", re.IGNORECASE)

_START = re.compile(r"<(lexelt|instance)(?:\s[^<>]*)?>", re.IGNORECASE)
_ANSWER = re.compile(r"<answer\s[^<>]*>", re.IGNORECASE)
_CONTEXT = re.compile(r"<context(?:\s[^<>]*)?>", re.IGNORECASE)
_END = re.compile(r"</(?:context|instance)\s*>", re.IGNORECASE)
_HEAD = re.compile(r"<head[\s>]", re.IGNORECASE)


def read_senseval(document: str, *, name: str, word: str, tally: Counter[str]) -> Iterator[Entry]:
    """The instances of a file. ``word`` is the target of those that stand under no ``<lexelt>``."""
    for tag, content in elements(document, _START):
        given = attributes(tag[0])
        if tag[1].lower() == "lexelt":
            word = given.get("item", "").strip() or word
            continue
        if not given.get("id", "").strip():
            raise fault(name, tag, "an <instance> has no id")
        if not (context := _CONTEXT.search(content)):
            raise fault(name, tag, f"instance {given['id']} has no <context>")
        end = _END.search(content, context.end())
        if not end and tag.end() + len(content) == len(document):
            raise fault(name, tag, f"the file ends inside instance {given['id']}; is it cut short?")
        markup = content[context.end() : end.start() if end else None]
        if len(_HEAD.findall(markup)) > 1:
            tally["instances with several heads, of which the first is taken"] += 1
        senses = (attributes(answer).get("senseid", "") for answer in _ANSWER.findall(content))
        text, head = text_and_span(markup, "head")
        yield Entry(word, given["id"], text, head, answers=tuple(filter(None, senses)))
