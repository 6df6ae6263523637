"""What a sample of the input is taken for, found without a store or an engine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.inputs import InputFile
from wsd_spark.corpus.reading import documents_of, format_of, open_streams
from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.reading import ReadSettings

_FILES_OF_AN_ENDING = 50
_ENDINGS = 20
_MEMBERS = 200  # of one archive
_DOCUMENTS = 200  # of one file


@dataclass
class FileKind:
    """Files that are read alike, or refused alike. ``url`` is the one that has the ``first`` document."""

    url: str
    format: str | None = None
    packing: str | None = None
    refusal: str | None = None
    first: Document | None = None
    n_files: int = 0


@dataclass
class Preview:
    kinds: dict[tuple, FileKind] = field(default_factory=dict)
    notes: Counter[str] = field(default_factory=Counter)
    is_partial: bool = False  # whether some files were not looked at

    def look_at(self, stream: Stream) -> None:
        if not stream.head:
            self.notes["empty files"] += 1
            return
        try:
            name = format_of(stream)
            documents = islice(documents_of(stream, name), _DOCUMENTS)
            first = next(documents, None)
            for _ in documents:  # for the faults that they show
                pass
        except InputError as error:
            self.refuse(error, stream.url)
            return
        packing = ", ".join(filter(None, [stream.codec, "in an archive" if stream.archive else None]))
        key = name, packing, _ending(stream.name.name)
        kind = self.kinds.setdefault(key, FileKind(stream.url, name, packing))
        kind.n_files += 1
        if first and not kind.first:
            kind.url, kind.first = stream.url, first

    def refuse(self, error: InputError, url: str = "") -> None:
        gist = str(error).removeprefix(url)[:15]
        self.kinds.setdefault((gist, _ending(url)), FileKind(url, refusal=str(error))).n_files += 1


def preview(files: Sequence[InputFile], settings: ReadSettings, opener: Opener) -> Preview:
    """Reads the first documents of some files of each ending."""
    found, sample = Preview(), list(_sample(files))
    found.is_partial = len(sample) < len(files)
    for url in sample:
        try:
            with open_streams(url, settings.unselective(), opener, found.notes, found.refuse) as streams:
                for stream in islice(streams, _MEMBERS):
                    found.look_at(stream)
                found.is_partial |= next(streams, None) is not None
        except InputError as error:
            found.refuse(error, url)
    return found


def _sample(files: Sequence[InputFile]) -> Iterator[str]:
    by_ending: dict[str, list[str]] = {}
    for file in files:
        by_ending.setdefault(_ending(file.url), []).append(file.url)
    for urls in islice(by_ending.values(), _ENDINGS):
        yield from urls[:: -(-len(urls) // _FILES_OF_AN_ENDING)]


def _ending(url: str) -> str:
    """Numbers, as in part.0001, are no ending."""
    return PurePosixPath(url).suffix.lower().strip("0123456789")
