"""The tables that users read, by name: their files, their rows, and a folder to hand to other tools.

Files are as the stages wrote them. Rows and folders have the user's curation applied.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial, reduce
from itertools import product

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.corpus.stored import DOCUMENTS, further_fields, with_all_columns
from wsd_spark.counts.stored_pairs import PAIR_INDEX, rows_about
from wsd_spark.engine.starting import engine_for
from wsd_spark.errors import InputError
from wsd_spark.senses.stored import LESSONS, tagged_texts
from wsd_spark.senses.stored_curation import CURATION, EDITS, Curation
from wsd_spark.senses.tags import TAGS
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.settings.running import SparkSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.report_page import reported_state
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.catalogue import TABLES
from wsd_spark.tagging.stored_tags import Layers, tagged_documents, tagged_parts
from wsd_spark.text.excerpts import surroundings

CONCORDANCE = pa.schema(
    [
        *TAGS,
        *[(name, pa.string()) for name in ("left", "match", "right")],
        *[DOCUMENTS.field(name) for name in ("date", "source", "doc_id")],
    ]
)

WORD_COLUMNS = ("word", "word1", "word2", "word3")

_LIGHT_BYTES = 128 << 20  # of files that one process rewrites before Spark would have made up for its start
_TASK_BYTES = 128 << 20


def table_files(store: Snapshot, table: str, count_set: str) -> list[DataFile]:
    """The Parquet files of a table. ``count_set`` chooses among vocabularies, pairs and vectors."""
    results = TABLES[table].holders(store, count_set)
    if not results or any(table not in result.tables for result in results):
        raise InputError(TABLES[table].lacking.format(table=table))
    if table == "tags":
        return [file for layers in _tag_layers(store) for file in layers.files]
    return [file for result in results for file in result.tables[table]]


def _tag_layers(store: Snapshot) -> list[Layers]:
    return [part.tags for text in tagged_texts(store) or ["corpus"] for part in tagged_parts(store, text)]


def read_rows(store: Snapshot, table: str, count_set: str, words: Collection[str] = ()) -> Iterator[pa.Table]:
    """A table, a file at a time. With ``words``, only the rows about one of them."""
    if table == "concordance":
        yield from _concordance(store, words)
    elif derive := TABLES[table].derive:
        yield from derive(store, count_set, words)
    elif table == CURATION and table not in store.manifest.results:
        yield EDITS.empty_table()
    elif table == "pairs" and words and PAIR_INDEX in (counts := store.result(f"counts/{count_set}")).tables:
        vocabulary = pa.concat_tables(read_rows(store, "vocabulary", count_set))["word"].combine_chunks()
        yield from rows_about(store.folder, counts, vocabulary, words)
    elif table in ("documents", "resent"):
        fields = further_fields(TABLES[table].holders(store, count_set))
        for file in table_files(store, table, count_set):
            yield _about(with_all_columns(store.folder.read_table(file), fields), words)
    elif table == "tags":
        curation = Curation.of(store)
        for layers in _tag_layers(store):
            yield curation.renumbered(layers.read(store.folder, words or None))
    else:
        curation = _curation_for(store, table)
        for file in table_files(store, table, count_set):
            yield _curated(table, _about(store.folder.read_table(file), words), curation)


def computed_senses(store: Snapshot, words: Collection[str] = ()) -> pa.Table:
    """The table of senses, or its rows about ``words``, after lessons but before the other edits."""
    [file] = table_files(store, "senses", DEFAULT_SET)
    return _about(store.folder.read_table(file), words)


def table_folder(store: Snapshot, table: str, count_set: str, spark: SparkSettings | None = None) -> str:
    """The URL of a folder that holds the table's files and nothing else.

    Where there is none, it is made on first request, of links and of any files that curation changes.
    Given ``spark``, many such files are written by its tasks.
    """
    if TABLES[table].derive:
        return _derived_folder(store, table, count_set)
    files, curation = table_files(store, table, count_set), _curation_for(store, table)
    paths = [file.path for file in files]
    home = store.folder / paths[0].rpartition("/")[0]
    if not curation.fingerprint and {home.file(name).path for name in home.names()} == set(paths):
        return home.url
    is_taught = table == "tags" and LESSONS in store.manifest.results
    parts = _tag_layers(store) if is_taught else [Layers((file,)) for file in files]
    view = store.folder / "views" / _view_name(table, files, curation)
    present = set(view.names())
    todo = [(name, part) for number, part in enumerate(parts) if (name := part_name(number)) not in present]
    sizes = [part.size for _, part in todo]
    is_heavy = spark is not None and bool(curation.fingerprint or is_taught) and sum(sizes) > _LIGHT_BYTES
    if todo:
        with engine_for(spark or SparkSettings(), needs_spark=is_heavy)(None, None) as engine:
            batches = engine.share_out(todo, sizes, _TASK_BYTES)
            engine.map("gather", partial(_gather, view, table, curation), batches)
    return view.url


def _gather(view: Folder, table: str, curation: Curation, parts: list[tuple[str, Layers]]) -> None:
    is_changed = {name: bool(curation.fingerprint or part.taught) for name, part in parts}
    with _writing_view(table, view):
        links = [(part.computed[0], name) for name, part in parts if not is_changed[name]]
        list(view.at_once(lambda link: view.link(*link), links))
        for name, part in parts:
            if is_changed[name]:
                view.write_table(name, _curated(table, part.read(view), curation))


def _derived_folder(store: Snapshot, table: str, count_set: str) -> str:
    view = store.folder / "views" / _derived_name(store, table, count_set)
    if part_name(0) not in view.names():
        parts = read_rows(store, table, count_set)
        first = next(parts)
        with _writing_view(table, view):
            for number, part in enumerate(parts, start=1):
                view.write_table(part_name(number), part)
            view.write_table(part_name(0), first)  # last, so that it shows the folder to be whole
    return view.url


def _derived_name(store: Snapshot, table: str, count_set: str) -> str:
    content = repr([count_set, reported_state(store.manifest)])
    return f"{table}-{hashlib.sha256(content.encode()).hexdigest()[:12]}"


@contextmanager
def _writing_view(table: str, view: Folder) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot gather the table {table} in {view.url}: {error.strerror or error}. Use "
            "`wsd-spark export`, or have someone who can write to the store run `wsd-spark path` once"
        ) from error


def table_sources(
    store: Snapshot, table: str, count_set: str
) -> tuple[dict[frozenset[str], list[str]], dict[tuple[str, int], int | None]]:
    """For a reader that curates: URLs, by the words to leave out of them, and the senses that have moved."""
    curation, sources = _curation_for(store, table), defaultdict(list)
    if TABLES[table].derive or (table != "tags" and curation.fingerprint):
        return {frozenset(): [table_folder(store, table, count_set)]}, {}
    files = table_files(store, table, count_set)
    layers = _tag_layers(store) if table == "tags" else []
    replaced = {file: part.taught_words for part in layers if part.taught for file in part.computed}
    for file in files:
        sources[replaced.get(file, frozenset())].append((store.folder / file.path).url)
    return sources, curation.moves


def view_names(store: Snapshot) -> set[str]:
    """The folders of views/ that `table_folder` may hand out for this version."""
    sets = {
        name.partition("/")[2]
        for name in store.manifest.results
        if name.startswith(("counts/", "ngrams/", "vectors/"))
    }
    names = set()
    for table, count_set in product(TABLES, sets or {DEFAULT_SET}):
        if TABLES[table].derive:
            names.add(_derived_name(store, table, count_set))
        with suppress(InputError):  # it has no such table
            names.add(_view_name(table, table_files(store, table, count_set), _curation_for(store, table)))
    return names


def _view_name(table: str, files: list[DataFile], curation: Curation) -> str:
    content = repr([[file.path for file in files], curation.fingerprint])
    return f"{table}-{hashlib.sha256(content.encode()).hexdigest()[:12]}"


def _curation_for(store: Snapshot, table: str) -> Curation:
    curation = Curation.of(store) if TABLES[table].curate else Curation()
    return curation if table == "senses" else Curation(moves=curation.moves)  # names change no other table


def _curated(table: str, rows: pa.Table, curation: Curation) -> pa.Table:
    curate = TABLES[table].curate
    return curate(curation, rows) if curate else rows


def _about(rows: pa.Table, words: Collection[str]) -> pa.Table:
    if not words:
        return rows
    wanted = pa.array(words, pa.string())
    tests = [pc.is_in(rows[name], wanted) for name in WORD_COLUMNS if name in rows.column_names]
    if not tests:
        raise InputError("--words needs a table that has words, such as pairs, senses, tags or concordance")
    return rows.filter(reduce(pc.or_, tests))


def _concordance(store: Snapshot, words: Collection[str]) -> Iterator[pa.Table]:
    curation = Curation.of(store)
    yield curation.named(CONCORDANCE.empty_table())
    for text in tagged_texts(store) or ["corpus"]:
        for part in tagged_parts(store, text):
            if tags := curation.renumbered(part.tags.read(store.folder, words or None)):
                in_order = tags.sort_by([(column, "ascending") for column in ("doc_key", "start", "end")])
                yield curation.named(with_surroundings(store.folder, part.documents, in_order))


def with_surroundings(folder: Folder, documents: DataFile, tags: pa.Table) -> pa.Table:
    """Tags of one file of documents as rows of `CONCORDANCE`."""
    if not tags:
        return CONCORDANCE.empty_table()
    about, numbers = tagged_documents(folder, documents, tags, ["text", "date", "source", "doc_id"])
    texts, lines = about["text"].to_pylist(), []
    for number, start, end in zip(
        numbers.tolist(), *tags.select(["start", "end"]).to_pydict().values(), strict=True
    ):
        left, right = surroundings(texts[number], start, end)
        lines.append((left, texts[number][start:end], right))
    details = about.drop_columns("text").take(numbers)
    return pa.table([*tags.columns, *zip(*lines, strict=True), *details.columns], schema=CONCORDANCE)
