"""Exports a model: a new store with the senses and their curation, and nothing of the corpus."""

import posixpath
from dataclasses import replace
from functools import cache, partial

import pyarrow as pa

from wsd_spark.errors import InputError
from wsd_spark.senses.stored import LESSONS, current_inventory
from wsd_spark.senses.stored_curation import CURATION, PASSAGES
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Manifest, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.reading import computed_senses


def export_model(store: Snapshot, url: str, *, with_examples: bool) -> Snapshot:
    """Memory holds one file at a time. An export that failed has published nothing, and can be repeated."""
    senses = store.result("senses")
    model = Snapshot.open_or_new(url, store.folder.opener)
    if model.manifest.version:
        raise InputError(f"{url} is a store already; name a new folder for the model")
    model.create()

    copy = cache(partial(_copy, store.folder, model.folder))  # the senses and the lessons share their vectors

    def copied(result: Result, *but: str) -> dict[str, list[DataFile]]:
        return {table: list(map(copy, files)) for table, files in result.tables.items() if table not in but}

    def exported(result: Result, rows: pa.Table, **settings: object) -> Result:
        if not with_examples:
            none = pa.repeat(pa.scalar([], rows["examples"].type), len(rows))
            rows = rows.set_column(rows.schema.get_field_index("examples"), "examples", none)
        folder, name = posixpath.split(result.tables["senses"][0].path)
        tables = copied(result, "senses", "described")
        tables["senses"] = [(model.folder / folder).write_table(name, rows)]
        recipe = result.recipe.model_copy(
            update={"settings": result.recipe.settings | settings, "sources": {}, "inputs": []}
        )
        return Result(recipe=recipe, fingerprint=recipe.fingerprint, tables=tables, counters=result.counters)

    untaught = store.manifest.results.get("tags", senses).tables["senses"][0]
    counted = (
        store.folder.read_table(untaught) if LESSONS in store.manifest.results else computed_senses(store)
    )
    results = {"senses": exported(senses, counted, inventory=current_inventory(store))}
    if lessons := store.manifest.results.get(LESSONS):
        results[LESSONS] = exported(lessons, computed_senses(store))
    if curation := store.manifest.results.get(CURATION):
        results[CURATION] = curation.model_copy(update={"tables": copied(curation, PASSAGES)})
    return replace(model, manifest=Manifest(results=results)).publish()


def _copy(source: Folder, target: Folder, file: DataFile) -> DataFile:
    return target.write_bytes(file.path, source.read_bytes(file), rows=file.rows)
