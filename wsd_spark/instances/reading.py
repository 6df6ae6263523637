"""Reading files of any instance format, as instances or as their gold senses."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import PurePosixPath
from unicodedata import normalize

from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.instances import semeval, senseval, table
from wsd_spark.instances.columns import MAX_TITLE_LINES, find_header, find_key_header
from wsd_spark.instances.forms import TargetFinder
from wsd_spark.instances.instance import HEADLESS, Entry, Instance, as_field
from wsd_spark.instances.keys import UNNAMED, Key, make_key, parse_key, with_labels_alike, without_non_senses
from wsd_spark.instances.source import Source, read_sources
from wsd_spark.instances.texts import read_texts
from wsd_spark.settings.instances import InstanceSettings

_OPENING = 1 << 16
_TABLE_NAME = re.compile(r"\.(?:[ct]sv(?:\.\w{2,3})?|parquet)$", re.IGNORECASE)
_XML_NAME = re.compile(r"\.(?:xml|sval2)(?:\.\w{2,3})?$", re.IGNORECASE)
_DWUG_CLUSTERS = re.compile(r"identifier[\t,;]cluster\s")
_DEFAULTS = InstanceSettings()
_LOCAL = Opener()


def read_instances(
    paths: Iterable[str | PathLike[str]],
    settings: InstanceSettings = _DEFAULTS,
    *,
    training: bool = False,
    tally: Counter[str] | None = None,
    opener: Opener = _LOCAL,
) -> list[Instance]:
    """The instances of some files and folders, in their order, without their gold senses.

    ``tally`` receives a count of all that was skipped or mended, under a phrase to show to the user.
    ``training`` instances get no line in a key: their ids may repeat, and a plain text is a line.
    """
    tally = Counter() if tally is None else tally
    sources = read_sources(paths, encoding=settings.instance_encoding, opener=opener, tally=tally)
    entries = _entries(sources, settings, tally, training=training, heads=True)
    finder = TargetFinder({entry.word for entry in entries}, language=settings.inflection_language)
    instances = []
    for entry in entries:
        head = finder.find(entry.word, entry.text, entry.search) if entry.search else entry.head
        if entry.search and not head:
            tally["instances left headless, the word not being found (see --inflection-language)"] += 1
        instances.append(Instance(as_field(entry.word), as_field(entry.instance_id), entry.text, head))
    return instances


def read_answers(
    paths: Iterable[str | PathLike[str]],
    settings: InstanceSettings = _DEFAULTS,
    *,
    tally: Counter[str] | None = None,
    opener: Opener = _LOCAL,
) -> Key:
    """Gold senses, from keys or from the answers in instance files.

    In a folder of plain texts, the answer is the name of the subfolder that holds a text.
    """
    tally = Counter() if tally is None else tally
    sources = read_sources(paths, encoding=settings.instance_encoding, opener=opener, tally=tally)
    keys = [source for source in sources if _is_key(source, settings)]
    key: Key = {}
    if len(keys) < len(sources):
        faults: Counter[str] = Counter()
        entries = _entries(sources, settings, faults, training=False, heads=False)
        faults += Counter("instances without an answer left out" for entry in entries if not entry.answers)
        key = make_key(
            (as_field(entry.word), as_field(entry.instance_id), as_field(answer))
            for entry in entries
            for answer in entry.answers
        )
        tally += faults if key or not keys else Counter()
    for source in [] if key else keys:
        for word, instances in _read_key(source, settings, tally, alone=len(keys) == 1).items():
            key.setdefault(word, {}).update(instances)
    if not (key := without_non_senses(key, tally=tally)):
        raise InputError(
            f"{_names(sources)}: no gold senses; they come from a key, from <answer> elements, "
            "or from a table's sense column (--answer-column)"
        )
    return with_labels_alike(key, tally=tally)


def _read_key(source: Source, settings: InstanceSettings, tally: Counter[str], *, alone: bool) -> Key:
    """DWUG has a table of clusters named after each word, in which -1 marks a use that was not judged."""
    path, is_dwug = PurePosixPath(source.name), bool(_DWUG_CLUSTERS.match(source.text))
    is_named = is_dwug and ("clusters" in path.parts or not alone)
    word = settings.instance_word or (path.name.partition(".")[0] if is_named else UNNAMED)
    key = parse_key(source.text, name=source.name, tally=tally, gold=settings, word=as_field(word))
    for instances in key.values() if is_dwug else ():
        for instance in [instance for instance, labels in instances.items() if "-1" in labels]:
            tally["uses in the cluster -1 left out"] += 1
            del instances[instance]
    return key


def _entries(
    sources: Sequence[Source], settings: InstanceSettings, tally: Counter[str], *, training: bool, heads: bool
) -> list[Entry]:
    formats = [_format_of(source, settings) for source in sources]
    has_instance_files = set(formats) != {"text"}
    strays = {
        source
        for source, kind in zip(sources, formats, strict=True)
        if kind == "table" and not source.named_by_user and not _has_contexts(source, settings)
    }
    by_line = settings.text_unit == "line" or (
        settings.text_unit == "auto" and (training or (len(sources) == 1 and sources[0].named_by_user))
    )
    word = settings.instance_word or HEADLESS
    entries: list[Entry] = []
    seen: dict[tuple[str, str], str] = {}
    for source, kind in zip(sources, formats, strict=True):
        found: Iterable[Entry]
        if kind == "senseval":
            found = senseval.read_senseval(source.text, name=source.name, word=word, tally=tally)
        elif kind == "semeval":
            found = semeval.read_semeval(source.text, name=source.name)
        elif kind == "table" and source in strays and len(strays) < formats.count("table"):
            tally["tables without a context column skipped in a folder of instance files"] += 1
            continue
        elif kind == "table":
            found = table.read_table(source, settings, tally, first_number=len(entries) + 1, heads=heads)
        elif has_instance_files and not source.named_by_user and not training:
            tally["plain text files skipped in a folder of instance files"] += 1
            continue
        else:
            found = read_texts(source, settings, by_line=by_line, alone=len(sources) == 1)
        for entry in found:
            identity = as_field(entry.word), as_field(entry.instance_id)
            if not entry.text.strip():
                tally["instances without text skipped"] += 1
            elif identity in seen and not training:
                raise InputError(
                    f"{source.name}: instance {' '.join(identity)} is already in {seen[identity]}; "
                    "a key needs ids that are unique for each word"
                )
            else:
                seen[identity] = source.name
                entries.append(entry)
    if not entries:
        raise InputError(f"{_names(sources)}: no instances")
    words = {word for word, _ in seen}
    if doubles := len(words) - len({normalize("NFKC", word).casefold().rstrip(".") for word in words}):
        tally["words that differ from another only in case or form, kept apart as spelled"] += doubles
    return entries


def _format_of(source: Source, settings: InstanceSettings) -> str:
    if settings.instance_format != "auto":
        return settings.instance_format
    opening = source.text[:_OPENING]
    if senseval.SIGNATURE.search(opening):
        return "senseval"
    if semeval.SIGNATURE.search(opening):
        return "semeval"
    if _XML_NAME.search(source.name):
        raise InputError(f"{source.name}: no Senseval-2 <instance> and no SemEval-2010 instance in this XML")
    if _TABLE_NAME.search(source.name) or settings.context_column:
        return "table"
    header = find_header(opening.splitlines()[:MAX_TITLE_LINES], settings, name=source.name)
    return "table" if header and len(header.columns) > 1 else "text"


def _is_key(source: Source, settings: InstanceSettings) -> bool:
    opening = source.text[:_OPENING]
    if not source.named_by_user and not _TABLE_NAME.search(source.name):
        return source.name.lower().endswith(".key")
    if source.name.lower().endswith(".key") or "<sense id=" in opening:
        return True
    if _format_of(source, settings) == "table":
        return not _has_contexts(source, settings) and bool(
            source.named_by_user or find_key_header(opening.splitlines(), settings, name=source.name)
        )
    return _format_of(source, settings) == "text"


def _has_contexts(source: Source, settings: InstanceSettings) -> bool:
    return find_header(source.text[:_OPENING].splitlines(), settings, name=source.name) is not None


def _names(sources: Sequence[Source]) -> str:
    return sources[0].name + (f" and {len(sources) - 1} more files" if len(sources) > 1 else "")
