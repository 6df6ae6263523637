"""DuckDB counts ordered pairs in a window of 5: ``DOCUMENTS_FOLDER OUT.parquet``.

It starts from parsed documents, and computes no marginals or scores. This is the fastest of three queries
that were timed; the others joined integer ids by position, and united one scan for each distance.
"""

import sys
import tempfile
import unicodedata

import duckdb
import pyarrow as pa
import regex

from wsd_spark.text.stop_words import load_stop_words
from wsd_spark.text.tokens import Tokenizer

QUERY = """
    WITH lines AS (
        SELECT unnest(string_split(text, chr(10))) AS line FROM read_parquet($files)
    ), contexts AS MATERIALIZED (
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


def count(database, documents, out):
    database.create_function("fold", fold)
    database.register(
        "stop", pa.table({"word": load_stop_words("english", tokenizer=Tokenizer(rules=1)).words})
    )
    folds_oddly = "".join(c for c in map(chr, range(0x80, 0x10000)) if c.casefold() != c.lower())
    special = spelt_out(rf"[İ{folds_oddly}\p{{NFC_QC=N}}\p{{NFC_QC=M}}\p{{M}}]")
    parameters = {"files": f"{documents}/*.parquet", "special": special, "word": spelt_out(r"\w") + "+"}
    database.execute(f"COPY ({QUERY}) TO $out (FORMAT parquet)", parameters | {"out": out})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as spill:
        count(
            duckdb.connect(config={"temp_directory": spill, "preserve_insertion_order": False}), *sys.argv[1:]
        )
