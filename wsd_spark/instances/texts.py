"""Plain texts, a line or a file each. They are headless unless a word is marked in them, or named."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from wsd_spark.instances.instance import HEADLESS, Entry
from wsd_spark.instances.source import Source
from wsd_spark.settings.instances import InstanceSettings

_HEAD = re.compile(r"<head>([^<>]+)</head>")  # as in the training text of SenseClusters


def read_texts(source: Source, settings: InstanceSettings, *, by_line: bool, alone: bool) -> Iterator[Entry]:
    """An id is the file's path, the line's number or both; the answer is the name of the subfolder."""
    if by_line:
        prefix = "" if alone else f"{source.relative}:"
        lines = enumerate(source.text.split("\n"), start=1)
        texts = [(f"{prefix}{number}", line) for number, line in lines if line.strip()]
    else:
        texts = [(source.relative, source.text)]
    for instance_id, raw in texts:
        text = " ".join(raw.split())
        marked = _HEAD.search(text)
        head = (marked.start(), marked.start() + len(marked[1])) if marked else None
        text = _HEAD.sub(r"\1", text)
        yield Entry(
            settings.instance_word or HEADLESS,
            instance_id,
            text,
            head,
            search=(0, len(text)) if settings.instance_word and not head else None,
            answers=PurePosixPath(source.relative).parts[:-1][:1],
        )
