"""The whole text of a file that fits in memory: instances, a key, patterns."""

from collections import Counter

from pydantic import ValidationError

from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.reading import ReadSettings

MAX_CHARACTERS = 1 << 30


def read_text(url: str, *, encoding: str = "utf-8", opener: Opener, tally: Counter[str]) -> str:
    """Decompressed and decoded, with newlines for line ends. ``tally`` counts bytes that do not decode."""
    try:
        settings = ReadSettings.model_validate({"encoding": encoding})
    except ValidationError:
        raise InputError(f"{encoding!r} is not an encoding; examples are utf-8, latin-1, cp1251") from None
    fs, path = opener.locate(url)
    faults: Counter[str] = Counter()
    chunks, size = [], 0
    try:
        with fs.open(path, "rb") as file:
            for chunk in Stream(file, url, settings, faults).text(forgiving=True):
                if "\0" in chunk:
                    raise InputError(f"{url} is not text in {encoding}; save it as UTF-8")
                if (size := size + len(chunk)) > MAX_CHARACTERS:
                    raise InputError(f"{url} is larger than the limit of {MAX_CHARACTERS:,} characters")
                chunks.append(chunk)
    except OSError as error:
        raise InputError(f"cannot read {url}: {error.strerror or error}") from error
    tally.update({f"{fault} in {url}": count for fault, count in faults.items()})
    return "".join(chunks)
