"""The same count in plain Spark SQL, by explode and group by: ``DOCUMENTS_FOLDER OUT_FOLDER``.

It starts from parsed documents, and computes no marginals or scores. Its tokens are Java's and it lowers
case, so a few pairs of words outside ASCII differ.
"""

import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from wsd_spark.text.stop_words import load_stop_words
from wsd_spark.text.tokens import Tokenizer

if __name__ == "__main__":
    documents, out = sys.argv[1:]
    spark = (
        SparkSession.builder.config("spark.driver.memory", "6g")
        .config("spark.ui.enabled", "false")
        .getOrCreate()
    )
    stop = list(load_stop_words("english", tokenizer=Tokenizer(rules=1)).words)
    lines = spark.read.parquet(documents).select(F.explode(F.split("text", "\n")).alias("line"))
    contexts = lines.select(F.regexp_extract_all(F.lower("line"), F.lit(r"(?U)\w+"), 0).alias("words"))
    firsts = contexts.select("words", F.posexplode("words").alias("place", "word1")).where(
        ~F.col("word1").isin(stop)
    )
    pairs = firsts.select("word1", F.explode(F.slice("words", F.col("place") + 2, 4)).alias("word2"))
    counts = pairs.where(~F.col("word2").isin(stop)).groupBy("word1", "word2").agg(F.count("*").alias("n11"))
    counts.where(F.col("n11") >= 2).write.parquet(out, mode="overwrite")
