"""Phrases, examples, and trigrams beside DuckDB: ``DATA STORE [phrases] [examples] [trigrams]``."""

import gzip
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

import duckdb
import numpy as np

from wsd_spark import Store
from wsd_spark.counts.likelihood import log_likelihood
from wsd_spark.counts.stored import CountSet
from wsd_spark.engine.job import open_job
from wsd_spark.ngrams.stage import count_trigrams
from wsd_spark.settings.running import SparkSettings
from wsd_spark.text.stop_words import StopWords

# DuckDB starts from the same documents, and gives the same rows but for the rules of case and of words.
TRIGRAMS = r"""
    WITH contexts AS (
        SELECT regexp_extract_all(lower(unnest(string_split(text, chr(10)))), '[\pL\pM\pN_]+') AS w
        FROM read_parquet($files)
    ), counts AS (
        SELECT a, b, c, count(*) AS n
        FROM (SELECT unnest(w) AS a, unnest(w[2:]) AS b, unnest(w[3:]) AS c FROM contexts)
        WHERE c IS NOT NULL GROUP BY ALL
    )
    SELECT * FROM (FROM counts WHERE n >= 2)
"""
MARGINALS = " ".join(
    f"JOIN (SELECT {words}, sum(n)::BIGINT AS n{number} FROM counts GROUP BY ALL) USING ({words})"
    for number, words in enumerate(["a", "b", "c", "a, b", "a, c", "b, c"])
)


def phrases(data, store):
    """The other rankings order the same terms. G² is that of the first and the last word."""
    gold = set()
    for file in Path(data, "gold/phrases").glob("*.txt.gz"):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            gold |= {" ".join(re.findall(r"\w+", line.casefold())) for line in lines}
    table, frequency = (
        Store(store).table("phrases"),
        Store(store).table("vocabulary").set_index("word")["count"],
    )
    ends = (frequency[table["phrase"].str.split().str[place]].to_numpy() for place in (0, -1))
    table["g2"] = log_likelihood(table["count"], *ends, frequency.sum())
    for column in "score", "g2", "count":
        print(
            f"by {column}: {table.nlargest(1000, column)['phrase'].isin(gold).mean():.1%} of the first 1,000"
        )


def examples(_, store):
    """Also prints a hundred of the first three of each sense, to be read."""
    senses = Store(store).table("senses")
    shown = [(row.word, text) for row in senses.itertuples() for text in row.examples[:3]]
    for row in np.random.default_rng(0).choice(len(shown), 100, replace=False):
        print(*shown[row], sep="\t")
    whole = np.mean([text[0].isupper() and text[-1] in ".!?" for _, text in shown])
    fitting = np.mean([10 <= len(text.split()) <= 25 for _, text in shown])
    print(f"of {len(shown):,}: {whole:.1%} have a capital and a full stop, {fitting:.1%} have 10 to 25 words")


def trigrams(_, store):
    """CPU seconds on one thread, with tokenising and without a stop list."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(store, f"{folder}/store", ignore=shutil.ignore_patterns("part-*.run", "*.js"))
        with open_job(copy, SparkSettings(), command="count", needs_spark=False) as job:
            files = [f"{copy}/{file.path}" for file in job.store.result("corpus").tables["documents"]]
            settings = CountSet.open(job.store, "default").settings
            for name, pattern in ("loading compiled code", r"\d+"), ("ours", r"\w+"):
                own = settings.model_copy(
                    update={"token_pattern": pattern, "negations": not settings.negations}
                )
                start = time.process_time()
                listed = count_trigrams(job, name[:4], own, StopWords()).rows("ngrams")
                print(f"{name}: {time.process_time() - start:.1f} s, {listed:,} rows")
        for name, query in ("DuckDB, counts alone", TRIGRAMS), ("DuckDB", TRIGRAMS + MARGINALS):
            database, start = (
                duckdb.connect(config={"threads": 1, "temp_directory": folder}),
                time.process_time(),
            )
            parameters = {"files": files, "out": f"{folder}/out.parquet"}
            [listed] = database.execute(f"COPY ({query}) TO $out (FORMAT parquet)", parameters).fetchone()
            print(f"{name}: {time.process_time() - start:.1f} s, {listed:,} rows")


if __name__ == "__main__":
    for part in phrases, examples, trigrams:
        if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
            part(*sys.argv[1:3])
