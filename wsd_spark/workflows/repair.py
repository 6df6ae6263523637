"""Repair: damaged results are computed again from the stored text, under the recipes that they had.

The fingerprints stay the same, so the senses and all else that came from those results stay valid.
"""

from dataclasses import replace

from wsd_spark.engine.job import Job
from wsd_spark.report.stage import report
from wsd_spark.store.verify import Verification
from wsd_spark.trends.stage import trends
from wsd_spark.workflows.update import follow_text


def repair(job: Job, found: Verification) -> None:
    """For a store that was found repairable."""
    before = job.store
    lost = found.damaged_results(before.manifest)
    whole = {name: result for name, result in before.manifest.results.items() if name not in lost}
    job.store = replace(job.store, manifest=before.manifest.model_copy(update={"results": whole}))
    job.is_update = True
    follow_text(job, before)
    trends(job)
    if "report" in before.manifest.results:
        report(job)
