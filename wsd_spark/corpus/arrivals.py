"""Tells input files apart by content, and those that are complete from those that are still arriving."""

import math
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

import xxhash

from wsd_spark.corpus.compression import CHUNK_BYTES
from wsd_spark.corpus.inputs import InputFile, describe_file, open_input, split_selection
from wsd_spark.errors import InputError
from wsd_spark.files import Opener

# A file that is empty or cut off is taken for an upload this long after its last change, and then for bad.
UPLOAD_SECONDS = 24 * 3600

_WATCHED_SECONDS = 1.0
_UPLOAD_ENDING = re.compile(
    r"\.(part|partial|filepart|crdownload|download|tmp|temp|uploading|incomplete|_COPYING_)\Z", re.IGNORECASE
)


def digest(url: str, opener: Opener) -> str:
    """A 128-bit hash of a file's bytes. It is empty if the file is not there, which reading will report."""
    hashed = xxhash.xxh3_128(split_selection(url)[0].encode(errors="replace"))  # other members are no move
    with suppress(InputError), open_input(url, opener) as file:
        while chunk := file.read(CHUNK_BYTES):
            hashed.update(chunk)
        return hashed.hexdigest()
    return ""


def final_name(url: str) -> str:
    """The name that a file will have once it is uploaded: two.txt for two.txt.part."""
    return _UPLOAD_ENDING.sub("", url)


def named_as_uploads(files: Sequence[InputFile]) -> dict[str, str]:
    """The part of `why_unfinished` that needs no look at the files."""
    urls = (file.url for file in files)
    return {url: "it has the name of an unfinished upload" for url in urls if final_name(url) != url}


def age(url: str, opener: Opener) -> float:
    """Seconds since a file changed; infinite where that cannot be learnt."""
    fs, path = opener.locate(split_selection(url)[1])
    try:
        return time.time() - fs.modified(path).timestamp()
    except (OSError, NotImplementedError):
        return math.inf


def has_changed(file: InputFile, opener: Opener) -> bool:
    """Since it was listed."""
    return describe_file(file.url, opener) != file


def why_unfinished(files: Sequence[InputFile], opener: Opener, *, min_age: float) -> dict[str, str]:
    """The files that seem to be still arriving, with the reason. Fresh ones are watched for a moment."""
    reasons, fresh, youngest = named_as_uploads(files), [], _WATCHED_SECONDS
    for file in (file for file in files if file.url not in reasons):
        seconds = max(age(file.url, opener), 0)
        if seconds < 60 * min_age:
            reasons[file.url] = f"it changed {seconds / 60:.0f} minutes ago, within --min-age"
        elif not file.size and seconds < UPLOAD_SECONDS:
            reasons[file.url] = "it is still empty"
        elif seconds < _WATCHED_SECONDS:
            fresh.append(file)
            youngest = min(youngest, seconds)
    time.sleep(_WATCHED_SECONDS - youngest)
    return reasons | {file.url: "it is still growing" for file in fresh if has_changed(file, opener)}


def describe_unfinished(reasons: Mapping[str, str]) -> list[str]:
    return [
        f"{url} seems to be still uploading, and is left for the next run: {why}"
        for url, why in reasons.items()
    ]
