"""Exports a model: a new store with the senses and their curation, and nothing of the corpus."""

import posixpath
from dataclasses import replace

import pyarrow as pa

from wsd_spark.errors import InputError
from wsd_spark.senses.stored import current_inventory
from wsd_spark.senses.stored_curation import CURATION
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Manifest, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.reading import table_files


def export_model(store: Snapshot, url: str, *, with_examples: bool) -> Snapshot:
    """Memory holds one file at a time. An export that failed has published nothing, and can be repeated."""
    senses = store.result("senses")
    model = Snapshot.open_or_new(url, store.folder.opener)
    if model.manifest.version:
        raise InputError(f"{url} is a store already; name a new folder for the model")
    model.create()

    def copied(result: Result, *, but: str = "") -> dict[str, list[DataFile]]:
        tables = {table: files for table, files in result.tables.items() if table != but}
        return {
            table: [_copy(store.folder, file, model.folder) for file in files]
            for table, files in tables.items()
        }

    rows = store.folder.read_table(table_files(store, "senses", DEFAULT_SET)[0])  # with the true counts
    if not with_examples:
        none = pa.repeat(pa.scalar([], rows["examples"].type), len(rows))
        rows = rows.set_column(rows.schema.get_field_index("examples"), "examples", none)
    folder, name = posixpath.split(senses.tables["senses"][0].path)
    tables = copied(senses, but="senses") | {"senses": [(model.folder / folder).write_table(name, rows)]}

    settings = senses.recipe.settings | {"inventory": current_inventory(store)}
    recipe = senses.recipe.model_copy(update={"settings": settings, "sources": {}, "inputs": []})
    results = {
        "senses": Result(
            recipe=recipe, fingerprint=recipe.fingerprint, tables=tables, counters=senses.counters
        )
    }
    if curation := store.manifest.results.get(CURATION):
        results[CURATION] = curation.model_copy(update={"tables": copied(curation)})
    return replace(model, manifest=Manifest(results=results)).publish()


def _copy(source: Folder, file: DataFile, target: Folder) -> DataFile:
    return target.write_bytes(file.path, source.read_bytes(file), rows=file.rows)
