"""The dry run of ingest: what each kind of file is taken for, and its first document."""

from collections.abc import Iterator, Sequence

from wsd_spark.corpus.archives import find_corpus
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.preview import FileKind, preview
from wsd_spark.errors import InputError
from wsd_spark.settings.given import Given
from wsd_spark.settings.reading import IngestSettings
from wsd_spark.text.segmenter import require_segmenter
from wsd_spark.text.tokens import BREAK, Tokenizer

_CHARACTERS = 200
_TOKENS = 30
_TAGGED_TOKENS = 8
_DATE_LENGTHS = {"year": 4, "month": 7, "day": 10}


def describe_input(inputs: Sequence[str], given: Given) -> Iterator[str]:
    """The lines to print. After them InputError is raised, if ingest would stop at a file."""
    settings, opener = given.get(IngestSettings), given.opener()
    if segments := settings.segmenter != "none":
        require_segmenter()
    listing = find_corpus(inputs, opener)
    found = preview(listing.files, settings, opener)
    size = sum(file.size for file in listing.files)
    yield f"{_files(len(listing.files))}, {size:,} bytes" + ("; a sample was read" * found.is_partial)
    for kind in found.kinds.values():
        yield ""
        yield from _describe_kind(kind, settings, Tokenizer(segments=segments))
    notes = [(*note.partition(": "), count) for note, count in sorted(found.notes.items()) if count]
    if listing.ignored:
        notes.append(("files that are not data", "", f"such as {listing.ignored[0]}", len(listing.ignored)))
    if notes:
        yield ""
    for reason, _, detail, count in notes:
        yield f"note: {reason}: {count:,}" + (detail and f"; {detail}")
    if any(kind.refusal for kind in found.kinds.values()) and not settings.skip_bad_files:
        raise InputError("ingest would stop at a refused file (--skip-bad-files goes on without them)")


def _files(count: int) -> str:
    return f"{count:,} file" + "s" * (count != 1)


def _describe_kind(kind: FileKind, settings: IngestSettings, tokenizer: Tokenizer) -> Iterator[str]:
    if kind.refusal:
        yield f"refused: {_files(kind.n_files)}"
        yield f"  {kind.refusal}"
        return
    packing = f" ({kind.packing})" if kind.packing else ""
    yield f"{kind.format}{packing}: {_files(kind.n_files)}, such as {kind.url}"
    if not kind.first:
        yield "  no document with text"
        return
    parts = _parts(kind.first, settings, tokenizer)
    width = max(len(name) for name, _ in parts)
    yield from (f"  {name:{width}}  {_printable(value or '(none)')}" for name, value in parts)


def _parts(first: Document, settings: IngestSettings, tokenizer: Tokenizer) -> list[tuple[str, str | None]]:
    date = first.date.isoformat()[: _DATE_LENGTHS[first.date_precision]] if first.date else None
    start = first.text.lstrip()[: 10 * _CHARACTERS].encode(errors="replace").decode()
    tokens = tokenizer.tokenize([start])
    words = tokens.words.take(tokens.ids[tokens.ids != BREAK][: _TOKENS + 1]).to_pylist()
    parts = [
        ("id", first.doc_id),
        ("date", date and f"{date} (a {first.date_precision})"),
        ("source", first.source),
        ("language", first.language),
        ("title", first.title),
        *((name, (first.fields or {}).get(name)) for name in settings.further_fields),
        ("text", start.replace("\n", " ¶ ")),
        ("tokens", " ".join(words[:_TOKENS]) + " …" * (len(words) > _TOKENS)),
    ]
    if first.conllu:
        rows = (line.split("\t") for line in first.conllu.split("\n", _TAGGED_TOKENS)[:_TAGGED_TOKENS])
        parts.append(("lemmas", " ".join(f"{row[2]}/{row[3]}" for row in rows if len(row) > 3)))
    return parts


def _printable(value: str) -> str:
    """On one line, and without the control characters that a terminal would obey."""
    text = "".join(character if character.isprintable() else " " for character in value)
    return text if len(text) <= _CHARACTERS else text[:_CHARACTERS] + " …"
