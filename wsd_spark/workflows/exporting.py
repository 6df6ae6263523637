"""`export`: chooses a table's rows, and the writer for the file's ending."""

from collections import Counter
from collections.abc import Iterator

import pyarrow as pa

from wsd_spark.engine.starting import engine_for
from wsd_spark.errors import InputError
from wsd_spark.exports.word2vec import word2vec_blocks
from wsd_spark.settings.association import RankingSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.running import SetChoice, SparkSettings
from wsd_spark.settings.viewing import ExportSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.catalogue import ENTRIES
from wsd_spark.tables.export import check_destination, ending_of, export_blocks, export_pairs, export_rows
from wsd_spark.tables.reading import table_files
from wsd_spark.tables.words import spellings
from wsd_spark.workflows.looking_up import rows_about
from wsd_spark.workflows.summary import say

_TABLE_OF_ENDING = (
    {".xml": ENTRIES}
    | dict.fromkeys([".vert", ".vrt"], "documents")
    | dict.fromkeys([".vec", ".w2v", ".txt", ".bin"], "vectors")
)


def export(store: Snapshot, table: str, url: str, given: Given, tally: Counter[str]) -> int:
    """Returns the number of rows."""
    name, words, opener = given.get(SetChoice).set, list(given.get(ExportSettings).words), store.folder.opener
    if table == "concordance" and not words:
        raise InputError("a concordance needs --words, such as --words bank,plant")
    if table == ENTRIES or ending_of(url, opener) in _TABLE_OF_ENDING:
        return export_blocks(_for_other_tool(store, table, url, given), url, opener)
    parts, ranking = rows_about(store, table, name, words), given.get(RankingSettings)
    if table == "pairs":
        npp = store.result(f"counts/{name}").counters["pairs"]
        return export_pairs(parts, url, opener, ranking, npp=npp, tally=tally)
    if table == "ngrams":
        table_files(store, table, name)
        nppp = store.result(f"ngrams/{name}").counters["trigrams"]
        return export_pairs(parts, url, opener, ranking, npp=nppp, tally=tally, are_trigrams=True)
    if ranking.measure or ranking.min_n11 > 1 or ranking.max_n11:
        raise InputError("--measure, --min-n11 and --max-n11 are for the tables pairs and ngrams")
    if table == "phrases":
        return _export_phrases(store, name, words, url, given)
    return export_rows(parts, url, opener)


def _for_other_tool(store: Snapshot, table: str, url: str, given: Given) -> Iterator[tuple[bytes, int]]:
    from wsd_spark.exports.stored import entry_blocks, vertical_blocks  # slow to import

    name, settings, ending = (
        given.get(SetChoice).set,
        given.get(ExportSettings),
        ending_of(url, store.folder.opener),
    )
    if table == ENTRIES and ending != ".xml":
        raise InputError(
            f"--to {url} should end in .xml, for TEI; the tables senses, sketch and examples have the rows"
        )
    if _TABLE_OF_ENDING[ending] != table:
        raise InputError(f"{ending} is for {_TABLE_OF_ENDING[ending]}; {table} can be .csv, .tsv or .parquet")
    if table == ENTRIES:
        senses = pa.concat_tables(rows_about(store, "senses", name, settings.words))
        if not senses:
            raise InputError("all senses are hidden; `wsd-spark curate undo` brings them back")
        return entry_blocks(store, senses, settings.entry_language)
    if table == "vectors":
        return word2vec_blocks(rows_about(store, table, name, settings.words), binary=ending == ".bin")
    if settings.words:
        raise InputError("a vertical file has all the text, so leave out --words")
    return vertical_blocks(store)


def _export_phrases(store: Snapshot, count_set: str, typed: list[str], url: str, given: Given) -> int:
    """In this process, unless ``given`` names a master."""
    from wsd_spark.phrases.stage import find_phrases  # slow to import

    check_destination(url, store.folder.opener)
    with engine_for(given.get(SparkSettings), needs_spark=False)(None, None) as engine:
        phrases = find_phrases(engine, store, count_set, spellings(store, typed, count_set))
    if not phrases:
        say(f"note: no phrase{' with those words' if typed else ''} stands by itself often enough")
    return export_rows(iter([phrases]), url, store.folder.opener)
