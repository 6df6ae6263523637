"""The files that a user names, with the names that headless texts take from them."""

import io
import os
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import csv

from wsd_spark.corpus.inputs import find_inputs
from wsd_spark.corpus.whole_file import read_text
from wsd_spark.errors import InputError
from wsd_spark.files import Opener


class Source(NamedTuple):
    """A file's URL, its path below the folder that holds all the files, and its text."""

    name: str
    relative: str
    text: str
    named_by_user: bool


def read_sources(
    paths: Iterable[str | os.PathLike[str]], *, encoding: str, opener: Opener, tally: Counter[str]
) -> list[Source]:
    """Every file that some paths, folders, globs or URLs lead to, in the order of their names."""
    given = [os.fspath(path) for path in paths]
    listing = find_inputs(given, opener)
    tally += Counter({"files that are not data skipped": len(listing.ignored)})
    urls = [file.url for file in listing.files]
    named = {*given, *map(os.path.realpath, given)}
    # A lone folder stays the root even if all its texts lie in one subfolder.
    folders = [path for path in named if all(url.startswith(f"{path}/") for url in urls)]
    root = max(folders, key=len, default=_shared_folder(urls))
    return [
        Source(
            name=url,
            relative=url.removeprefix(root).lstrip("/"),
            text=_as_csv(url, opener)
            if url.lower().endswith(".parquet")
            else read_text(url, encoding=encoding, opener=opener, tally=tally),
            named_by_user=url in named,
        )
        for url in urls
    ]


def _as_csv(url: str, opener: Opener) -> str:
    """The plain columns of a Parquet file, such as an exported concordance."""
    fs, path = opener.locate(url)
    text = io.BytesIO()
    try:
        with fs.open(path, "rb") as file:
            table = pq.ParquetFile(file).read()
        csv.write_csv(table.select([f.name for f in table.schema if not pa.types.is_nested(f.type)]), text)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"cannot read {url} as Parquet: {error}") from error
    return text.getvalue().decode()


def _shared_folder(urls: list[str]) -> str:
    levels = zip(*(url.split("/")[:-1] for url in urls), strict=False)
    return "/".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))
