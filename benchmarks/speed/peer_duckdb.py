"""DuckDB counts ordered pairs in a window of 5: ``DOCUMENTS_FOLDER OUT.parquet``.

It starts from parsed documents, and computes no marginals or scores. With ``--raw OUT.parquet INPUT...`` it
reads the input files itself, but keeps their entities, titles and resent stories. This is the fastest of
three queries that were timed; the others joined integer ids by position, and united one scan a distance.
"""

import sys
import tempfile
import unicodedata
from pathlib import Path

import duckdb
import pyarrow as pa
import regex

from wsd_spark.text.stop_words import load_stop_words
from wsd_spark.text.tokens import Tokenizer

_RAW = "read_csv($files, columns={'line': 'VARCHAR'}, delim=chr(1), quote='', header=false, filename=true)"
DOCUMENT_LINES = "SELECT unnest(string_split(text, chr(10))) AS line FROM read_parquet($files)"
WIKIPEDIA_LINES = f"SELECT line FROM {_RAW} WHERE line NOT LIKE '<doc %' AND line != '</doc>'"
GIGAWORD_LINES = f"""
    SELECT unnest(string_split(string_agg(line, ' '), '<P>')) AS line FROM {_RAW}
    WHERE line = '<P>' OR line NOT LIKE '<%' GROUP BY filename
"""
QUERY = """
    WITH lines AS ({lines}), contexts AS MATERIALIZED (
        SELECT regexp_extract_all(
            CASE WHEN regexp_matches(line, $special) THEN fold(line) ELSE lower(line) END, $word
        ) AS w FROM lines
    ), windows AS (
        SELECT unnest(w) AS word1, unnest(w[2:]) AS a, unnest(w[3:]) AS b,
               unnest(w[4:]) AS c, unnest(w[5:]) AS d
        FROM contexts
    ), pairs AS (
        SELECT word1, unnest([a, b, c, d]) AS word2 FROM windows WHERE word1 NOT IN (FROM stop)
    )
    SELECT word1, word2, count(*) AS n11 FROM pairs WHERE word2 NOT IN (FROM stop)
    GROUP BY ALL HAVING n11 >= 2
"""


def fold(text: str) -> str:
    """SQL has no Unicode case folding, so the few lines where it differs from lower case come here."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def spelt_out(pattern):
    """A class of characters as ranges, since DuckDB's own know less of Unicode."""
    runs = regex.finditer(f"{pattern}+", "".join(map(chr, range(sys.maxunicode + 1))))
    return "[" + "".join(f"\\x{{{run.start():x}}}-\\x{{{run.end() - 1:x}}}" for run in runs) + "]"


def count(database, lines, files, out):
    database.create_function("fold", fold)
    database.register(
        "stop", pa.table({"word": load_stop_words("english", tokenizer=Tokenizer(rules=1)).words})
    )
    folds_oddly = "".join(c for c in map(chr, range(0x80, 0x10000)) if c.casefold() != c.lower())
    special = spelt_out(rf"[İ{folds_oddly}\p{{NFC_QC=N}}\p{{NFC_QC=M}}\p{{M}}]")
    parameters = {"files": files, "special": special, "word": spelt_out(r"\w") + "+"}
    database.execute(
        f"COPY ({QUERY.format(lines=lines)}) TO $out (FORMAT parquet)", parameters | {"out": out}
    )


def task(arguments):
    """The query for the lines, the files that it reads, and the file to write."""
    if arguments[0] != "--raw":
        return DOCUMENT_LINES, f"{arguments[0]}/*.parquet", arguments[1]
    files = [
        str(file)
        for path in map(Path, arguments[2:])
        for file in (path.iterdir() if path.is_dir() else [path])
    ]
    return GIGAWORD_LINES if files[0].endswith(".gz") else WIKIPEDIA_LINES, files, arguments[1]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as spill:
        count(
            duckdb.connect(config={"temp_directory": spill, "preserve_insertion_order": False}),
            *task(sys.argv[1:]),
        )
