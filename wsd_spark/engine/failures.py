"""Turns Spark's failures, which come as pages of text, into one line with the cause."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from py4j.protocol import Py4JNetworkError

from wsd_spark import errors
from wsd_spark.errors import InputError, WsdSparkError

_OUR_ERROR = "wsd-spark error "
_IN_PYTHON = re.compile(r"^(?!java\.|org\.)[\w.]*(?:Error|Exception)\b.*", re.MULTILINE)
_PREAMBLE = re.compile(r"An error occurred while calling \S+\s*:|.*most recent failure: .*?\):")
_ADVICE = {
    r"sun\.misc\.Unsafe|getSubject": "This Java is too new for this Spark; Java 17 suits every Spark",
    r"No space left": "Shuffles go to spark.local.dir, or else to the temporary folder; give them more room",
    r"OutOfMemoryError": "Raise spark.executor.memory, or in local mode spark.driver.memory",
    r"exited unexpectedly|JVM has ended": "Most often the system has killed it for lack of memory",
}


@contextmanager
def marking_our_errors() -> Iterator[None]:
    """For tasks. Spark passes their errors on as text, so ours are marked to be found again."""
    try:
        yield
    except WsdSparkError as error:
        kind = next(kind for kind in type(error).__mro__ if kind.__module__ == errors.__name__)
        raise RuntimeError(_OUR_ERROR + json.dumps([kind.__name__, str(error)])) from None


@contextmanager
def explaining(what: str, log_file: Path | None = None) -> Iterator[None]:
    """For the driver's calls of Spark. ``what`` begins the message."""
    try:
        yield
    except WsdSparkError:
        raise
    except Exception as error:
        raise explain(what, _text(error), log_file) from error


def explain(what: str, failure: str, log_file: Path | None = None) -> WsdSparkError:
    if marked := re.search(_OUR_ERROR + r'(\[".*"\])', failure):
        kind, message = json.loads(marked[1])
        return getattr(errors, kind)(message)
    if missing := re.search(r"No module named '[\w.]+'|Cannot run program \".*?\"", failure):
        return InputError(
            f"the executors' Python cannot run wsd-spark ({missing[0]}); "
            "install it there, or ship a packed environment with --archives"
        )
    cause = _cause(failure)
    advice = next((f". {advice}" for sign, advice in _ADVICE.items() if re.search(sign, cause)), "")
    return WsdSparkError(f"{what}: {cause.rstrip('.')}{advice}" + (f" (see {log_file})" if log_file else ""))


def _text(error: Exception) -> str:
    """The text of a Java exception has to be fetched from the JVM."""
    try:
        if not isinstance(error.__cause__ or error, ConnectionError | Py4JNetworkError):
            return str(error)
    except (ConnectionError, Py4JNetworkError):
        pass
    return "Spark's JVM has ended"


def _cause(failure: str) -> str:
    """Python's own error, or else what failed in the JVM and the error at the root of that."""
    if in_python := _IN_PYTHON.search(failure):
        return in_python[0]
    first = _PREAMBLE.sub("", failure).strip().partition("\n")[0]
    root = ["", *re.findall(r"^Caused by: (.+)", failure, re.MULTILINE)][-1]
    return first if root.partition(": ")[2] in first else f"{first.rstrip('.')}, caused by {root}"
