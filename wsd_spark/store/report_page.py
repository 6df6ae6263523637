"""report.html, a copy of the start page of the current version's report.

A report's other files lie under data/ and never change, and the copy appears whole, so a reader has either
the old report or the new one. A report depends on no result: it stays readable until the next replaces it,
and its page says so if the store has moved on.
"""

import hashlib

from wsd_spark.settings.base import Settings
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import Manifest

REPORT = "report"
REPORT_PAGE = "report.html"

_WARNING = b'<p id="outdated"'


class _Reported(Settings):
    state: str


def reported_state(manifest: Manifest) -> str:
    """A fingerprint of all that a report is made from."""
    results = sorted(
        (name, result.fingerprint) for name, result in manifest.results.items() if name != REPORT
    )
    return hashlib.sha256(repr(results).encode()).hexdigest()[:24]


def update_report_page(folder: Folder, manifest: Manifest) -> None:
    """Make report.html that of ``manifest``, which has been published."""
    if REPORT in manifest.results:
        folder.write_bytes(REPORT_PAGE, _page(folder, manifest))
    else:
        (folder / REPORT_PAGE).remove()


def restore_report_page(folder: Folder, manifest: Manifest) -> None:
    """Write report.html only if it is gone or stale, as after a run that was killed once it had published."""
    if REPORT_PAGE not in folder.names() or folder.read_bytes(folder.file(REPORT_PAGE)) != _page(
        folder, manifest
    ):
        update_report_page(folder, manifest)


def _page(folder: Folder, manifest: Manifest) -> bytes:
    report = manifest.results[REPORT]
    page = folder.read_bytes(report.tables["page"][0])
    is_current = report.settings(_Reported).state == reported_state(manifest)
    return page if is_current else page.replace(_WARNING + b" hidden", _WARNING, 1)
