"""Renders the start page, and the scripts that hold the words' pages.

A page opened from disk may load scripts, but may not fetch files. So data comes as scripts, a few words to
each, compressed and named by number. The plotting library is one more script, loaded with the first chart.
"""

import base64
import importlib.metadata
import importlib.resources
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote_plus

import jinja2
import numpy as np
import pyarrow as pa
import xxhash
from isal import isal_zlib
from pydantic_core import to_json

from wsd_spark.report.word import NO_SENSE, Word, sense_tree

WORDS_PER_SCRIPT = 8
PLOTTING_SCRIPT = "plotly.js"

_DIGEST = re.compile(r"[0-9a-f]{16,}(/\d+)?")


class Listed(NamedTuple):
    """A word as the search knows it."""

    name: str
    occurrences: int
    n_senses: int


@dataclass(frozen=True)
class StartPage:
    """Whatever is empty is left out. A word's place in ``words`` says which script holds it."""

    facts: Mapping[str, int | str]
    words: Sequence[Listed]
    settings: Mapping[str, Mapping[str, Any]]
    ambiguous: Sequence[Word] = ()
    changes: Any = None
    sources: Mapping[str, int] = field(default_factory=dict)
    periods: Mapping[str, int] = field(default_factory=dict)
    skipped: Mapping[str, int] = field(default_factory=dict)
    notices: Sequence[str] = ()
    gold: Any = None  # a `scoring.evaluation.Evaluation`


def start_page(page: StartPage, *, folder: str = "", inlined: Sequence[bytes] = ()) -> bytes:
    """The page that loads its scripts from ``folder``, a path relative to it, or else holds them all."""
    index = {"folder": folder, "wordsPerScript": WORDS_PER_SCRIPT, "words": page.words}
    scripts = [script.decode() for script in inlined]
    return _render("start.html", page=page, index=_as_script(index), scripts=scripts).encode()


def script_name(number: int) -> str:
    return f"words-{number}.js"


def words_script(number: int, words: Sequence[Word]) -> bytes:
    """The script for the words from ``number * WORDS_PER_SCRIPT`` on."""
    packed = isal_zlib.compress(to_json([_data(word) for word in words], inf_nan_mode="null"))
    return b'receiveWords(%d, "%s");\n' % (number, base64.b64encode(packed))


def plotting_script() -> bytes:
    return (importlib.resources.files("plotly") / "package_data" / "plotly.min.js").read_bytes()


def edition() -> str:
    """Changes with the release and its templates, so that a report is made anew after an upgrade."""
    files = (importlib.resources.files("wsd_spark.report") / "templates").iterdir()
    sources = sorted(file.read_text(encoding="utf-8") for file in files)
    return xxhash.xxh3_64_hexdigest("".join([importlib.metadata.version("wsd-spark"), *sources]).encode())


def _data(word: Word) -> dict[str, Any]:
    lines = _columns(word.lines)
    tree = sense_tree(word.senses) if len(word.senses) > 1 and word.senses[0].branch else None
    return {
        "name": word.name,
        "html": _render("word.html", word=word, tree=tree, has_senseless=NO_SENSE in lines["sense"]),
        "senses": [{"id": sense.id, "title": sense.title, "count": sense.count} for sense in word.senses],
        "count": word.count,
        "lines": lines,
        "further": _columns(word.further),
        "gold": word.gold and _commonest_gold(word.gold.confusion),
        "charts": word.charts,
    }


def _columns(lines: pa.Table) -> dict[str, list]:
    return {
        name: _rounded(column.to_numpy()) if column.type == "float" else column.to_numpy().tolist()
        for name, column in zip(lines.column_names, lines.columns, strict=True)
    }


def _commonest_gold(confusion: Any) -> dict[str, str]:
    rows = zip(confusion.clusters, confusion.counts, strict=True)
    return {cluster: confusion.senses[counts.argmax()] for cluster, counts in rows}


def _rounded(values: np.ndarray) -> list[float]:
    return values.astype(np.float64).round(3).tolist()


def _as_script(value: Any) -> str:
    """JSON that cannot end, or hide the end of, a script element around it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("</", "<\\/").replace("<!", "<\\u0021")


def _render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("wsd_spark.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters: dict[str, Callable[[Any], str]] = {"number": _number, "percent": _percent, "setting": _setting}
    environment.filters |= filters | {"quoted": quote_plus, "without": _without}
    return environment


def _without(words: str, word: str) -> str:
    return " ".join(other for other in words.split() if other != word)


def _number(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:,.0f}"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _setting(value: Any) -> str:
    """A setting's value in a line. Long lists are cut short, and digests are left out."""
    if isinstance(value, str) and _DIGEST.fullmatch(value):
        return ""
    if isinstance(value, Mapping):
        return "; ".join(
            f"{key}: {_setting(item)}" for key, item in value.items() if item is not None and _setting(item)
        )
    if isinstance(value, list | tuple):
        rest = f", … ({len(value):,} in all)" if len(value) > 8 else ""
        return ", ".join(map(_setting, value[:8])) + rest
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)
