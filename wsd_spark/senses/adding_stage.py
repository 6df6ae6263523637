"""Add: the senses of further words join a store's, which keep their ids. The vectors stay as they are."""

from dataclasses import replace
from functools import partial

import pyarrow as pa

from wsd_spark.engine.job import Job, Site
from wsd_spark.senses.stage import SenseMethod
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.store.folder import part_name
from wsd_spark.store.manifest import Output

_ADDED = "added"


def add_senses(job: Job, method: SenseMethod, wanted: TargetSettings) -> StoredSenses:
    """``method`` is the store's own. Returns the new words' senses alone, as a model to tag with."""
    old = StoredSenses.open(job.store)
    known = frozenset(old.table(["word"])["word"].to_pylist())
    request = replace(method.request, targets=wanted.model_copy(update={"known": known}))
    job.is_update = True
    plan = replace(method, request=request).plan(job)
    job.is_update = False
    origin = {"model": method.model, "after": old.result.fingerprint}
    sources = [*plan.sources, "corpus"]  # which may have grown since the vectors were made
    found = job.stage(
        _ADDED, plan.compute, settings=plan.settings | origin, sources=sources, revision=method.revision
    )
    new = StoredSenses(old.folder, found)

    recipe, words = old.result.recipe, new.table(["word"])["word"].unique().to_pylist()
    settings = {key: plan.settings[key] for key in ("annotation",) if key in plan.settings} | recipe.settings
    settings |= old.lineage.stored() | {
        "added": sorted({*method.request.targets.added, *words}),
        "last_added": found.fingerprint,
    }
    job.stage(
        "senses",
        partial(_join, old, new),
        settings=settings,
        sources=list(dict.fromkeys([*recipe.sources, *plan.sources])),
        revision=recipe.revision,
    )
    job.store = replace(job.store, manifest=job.store.manifest.without(_ADDED))
    return new


def _join(old: StoredSenses, new: StoredSenses, site: Site) -> Output:
    """Every table of a model may have several files, so only the table `senses` is written again."""
    rows, past = new.table(), old.history()
    highest = {row["word"]: row["sense"] for row in past.sort_by("sense").to_pylist()}
    ids = [highest.get(row["word"], 0) + row["sense"] for row in rows.select(["word", "sense"]).to_pylist()]
    rows = rows.set_column(rows.column_names.index("sense"), "sense", pa.array(ids, pa.int32()))
    rows = pa.concat_tables([old.table(), rows], promote_options="default").sort_by("word")
    tables = {
        name: list(dict.fromkeys([*old.result.tables.get(name, []), *files]))
        for name, files in new.result.tables.items()
    }
    return Output(
        tables=old.result.tables
        | tables
        | {"senses": [(site.out / "senses").write_table(part_name(0), rows)]},
        counters=old.result.counters | {"targets": len(rows["word"].unique()), "senses": len(rows)},
        state=old.result.state,
    )
