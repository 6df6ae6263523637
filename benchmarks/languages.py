"""Chinese, Japanese and Thai, for the figures in docs/guides/languages.md.

python -m benchmarks.languages DATA segmenting
python -m benchmarks.languages DATA counting
python -m benchmarks.languages DATA senses STORE    with a store of `run DATA/chinese --segmenter icu`
"""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import regex
from icu4py.breakers import WordBreaker

import wsd_spark
from wsd_spark.evaluation.evaluation import evaluate
from wsd_spark.instances.keys import make_key, read_key
from wsd_spark.text.tokens import BREAK, Tokenizer

Span = tuple[int, int, int]  # a sentence's number, and a range of its characters

PRESETS = "pb1", "pb2", "pb3", "sc1", "sc2", "sc3"


def segmenting(data: Path) -> None:
    """Word F1 beside the library's on whole sentences. Punctuation is left out on every side."""
    for path in sorted((data / "gold/segmented").iterdir()):
        texts, forms = zip(*_sentences(path), strict=True)
        gold = _words(texts, (_located(text, own) for text, own in zip(texts, forms, strict=True)))
        library = _words(texts, (pairwise([0, *accumulate(map(len, WordBreaker(t, "und")))]) for t in texts))
        tokens = Tokenizer(segments=True).tokenize(texts)
        ours = set(zip(*tokens.locate(np.flatnonzero(tokens.ids != BREAK)), strict=True))
        f1 = [2 * len(found & gold) / (len(found) + len(gold)) for found in (ours, library)]
        print(f"{path.name}: {len(gold):,} words, F1 {f1[0]:.3f}, the library's {f1[1]:.3f}")


def counting(data: Path) -> None:
    """The whole command, on as many words of English as there are of Chinese."""
    english = sorted((data / "wikipedia").iterdir())[:2]
    seconds_a_word = []
    for arguments in english, [data / "chinese", "--segmenter", "icu"]:
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            _command("count", *arguments, "--out", f"{folder}/store")
            seconds = time.perf_counter() - start
            n_words = wsd_spark.Store(f"{folder}/store").table("vocabulary")["count"].sum()
        print(f"{n_words:,} words in {seconds:.1f} s")
        seconds_a_word.append(seconds / n_words)
    print(f"Chinese takes {seconds_a_word[1] / seconds_a_word[0]:.1f} times as long a word")


def senses(data: Path, store: str) -> None:
    """`discriminate` on the instances of Hou et al. (2020), whose senses it does not see."""
    with gzip.open(data / "gold/chinese/hownet.jsonl.gz") as file:
        rows = list(map(json.loads, file))
    gold = make_key((row["word"], str(n), sense) for n, row in enumerate(rows, 1) for sense in row["senses"])
    runs = {"default": ["--store", store], "default, without a store": []}
    runs |= {preset: ["--preset", preset] for preset in PRESETS}
    with tempfile.TemporaryDirectory() as folder:
        table, key = Path(folder, "instances.tsv"), Path(folder, "found.key")
        lines = (f"{row['word']}\t{row['start']}\t{row['end']}\t{row['text']}\n" for row in rows)
        table.write_text("word\tstart\tend\tcontext\n" + "".join(lines), encoding="utf-8")
        for name, flags in runs.items():
            _command("discriminate", table, "--key", key, "--segmenter", "icu", *flags)
            found = evaluate(read_key(key), gold)
            for label, scores in [("one cluster", found.baseline)] * (name == "default") + [
                (name, found.scores)
            ]:
                print(
                    f"{label}: {scores.clusters:.1f} clusters, ARI {scores.adjusted_rand:.1%}, "
                    f"V {scores.v_measure:.1%}, paired F {scores.paired_f:.1%}, "
                    f"recall {scores.supervised_recall:.1%}",
                    flush=True,
                )


def _sentences(path: Path) -> Iterator[tuple[str, list[str]]]:
    for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        yield regex.search(r"(?m)^# text = (.*)", block)[1], regex.findall(r"(?m)^\d+\t([^\t]+)", block)


def _located(text: str, forms: list[str]) -> Iterator[tuple[int, int]]:
    end = 0
    for form in forms:
        start = text.index(form, end)
        yield start, (end := start + len(form))


def _words(texts: tuple[str, ...], ranges: Iterable[Iterable[tuple[int, int]]]) -> set[Span]:
    spans = ((number, *span) for number, own in enumerate(ranges) for span in own)
    return {
        (number, start, end) for number, start, end in spans if regex.search(r"\w", texts[number][start:end])
    }


def _command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "wsd_spark", *map(str, arguments)], check=True, capture_output=True)


if __name__ == "__main__":
    {part.__name__: part for part in (segmenting, counting, senses)}[sys.argv[2]](
        Path(sys.argv[1]), *sys.argv[3:]
    )
