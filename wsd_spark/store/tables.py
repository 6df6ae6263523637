"""The tables that users read, by name: their files, their rows, and a folder to hand to other tools."""

import hashlib
from collections.abc import Collection, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.store import schemas
from wsd_spark.store.folder import part_name
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Store
from wsd_spark.text.excerpts import surroundings

_WORD_COLUMNS = ("word", "word1", "word2")


def tags_of(text: str) -> str:
    """The name of the result that tags one of `Store.texts`."""
    return "tags" if text == "corpus" else text.replace("texts/", "tags/")


def table_files(store: Store, table: str, count_set: str) -> list[DataFile]:
    """The Parquet files of a table. ``count_set`` chooses among vocabularies, pairs and vectors."""
    match table:
        case "documents" | "resent" | "skipped":
            results = [store.result(text) for text in store.texts]
        case "vocabulary":
            results = [store.manifest.source(store.result(f"counts/{count_set}"), "tokens")]
        case "pairs":
            results = [store.result(f"counts/{count_set}")]
        case "vectors" | "singular_values":
            results = [store.result(f"vectors/{count_set}")]
        case "senses":  # tagging the corpus turns the estimated counts into true ones
            results = [store.manifest.results.get("tags") or store.result("senses")]
        case "tags":
            results = [store.result(tags_of(text)) for text in _tagged_texts(store)]
        case _:
            raise InputError(f"{table} is not kept as files; `wsd-spark export` makes it")
    return [file for result in results for file in result.tables[table]]


def read_rows(store: Store, table: str, count_set: str, words: Collection[str] = ()) -> Iterator[pa.Table]:
    """A table, a file at a time. With ``words``, only the rows about one of them."""
    if table == "concordance":
        yield from _concordance(store, words)
    else:
        for file in table_files(store, table, count_set):
            yield _about(store.folder.read_table(file), words)


def table_folder(store: Store, table: str, count_set: str) -> str:
    """The URL of a folder that holds the table's files and nothing else.

    The files of a table that several runs wrote are gathered in a folder of links, made on first request.
    """
    files = table_files(store, table, count_set)
    folders = {file.path.rpartition("/")[0] for file in files}
    if len(folders) == 1:
        return (store.folder / folders.pop()).url
    view = (
        store.folder / "views" / f"{table}-{hashlib.sha256(repr(sorted(folders)).encode()).hexdigest()[:12]}"
    )
    present = set(view.names())
    for number, file in enumerate(files):
        if part_name(number) not in present:
            view.link(file, part_name(number))
    return view.url


def _tagged_texts(store: Store) -> list[str]:
    return [text for text in store.texts if tags_of(text) in store.manifest.results] or ["corpus"]


def _about(rows: pa.Table, words: Collection[str]) -> pa.Table:
    if not words:
        return rows
    tests = [pc.field(name).isin(list(words)) for name in _WORD_COLUMNS if name in rows.column_names]
    if not tests:
        raise InputError("--words needs a table that has words, such as pairs, senses, tags or concordance")
    return rows.filter(tests[0] | tests[-1])


def _concordance(store: Store, words: Collection[str]) -> Iterator[pa.Table]:
    yield schemas.CONCORDANCE.empty_table()
    for text in _tagged_texts(store):
        tag_files, document_files = (
            store.result(tags_of(text)).tables["tags"],
            store.result(text).tables["documents"],
        )
        for tag_file, document_file in zip(tag_files, document_files, strict=True):
            if tags := _about(store.folder.read_table(tag_file), words):
                yield _with_surroundings(tags, store.folder.read_table(document_file))


def _with_surroundings(tags: pa.Table, documents: pa.Table) -> pa.Table:
    rows = pc.index_in(tags["doc_key"], documents["doc_key"])
    texts = {row: documents["text"][row].as_py() for row in rows.unique().to_pylist()}
    lines = []
    for row, start, end in zip(
        rows.to_pylist(), tags["start"].to_pylist(), tags["end"].to_pylist(), strict=True
    ):
        left, right = surroundings(texts[row], start, end)
        lines.append((left, texts[row][start:end], right))
    about = documents.select(["date", "source", "doc_id"]).take(rows)
    return pa.table([*tags.columns, *zip(*lines, strict=True), *about.columns], schema=schemas.CONCORDANCE)
