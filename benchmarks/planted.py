"""Plants new senses in Wikipedia, and measures how many of them `changes` finds.

    python benchmarks/planted.py DATA WORK

Each article gets a random day of one year. From July on, random occurrences of 50 donors are respelled as 50
hosts, so that they make 15% of each host's uses. Both are drawn from the 1,000 targets.
"""

import datetime
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import wsd_spark
from wsd_spark.corpus.reading import read_documents
from wsd_spark.files import Opener
from wsd_spark.senses.targets import content_words
from wsd_spark.settings.changes import ChangeSettings
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.text.stop_words import load_stop_words
from wsd_spark.text.tokens import Tokenizer
from wsd_spark.trends.stored_changes import find_changes

N_TARGETS, N_PLANTED, SHARE = 1000, 50, 0.15
NEW_YEAR, CHANGE = datetime.date(2021, 1, 1), datetime.date(2021, 7, 1)
PERIODS = {
    "six months each": ("2021-01..2021-06", "2021-07..2021-12"),
    "three months each": ("2021-04..2021-06", "2021-07..2021-09"),
    "July against the six months before": ("2021-01..2021-06", "2021-07"),
    "no change: the first quarter and the second": ("2021-01..2021-03", "2021-04..2021-06"),
    "no change: the third quarter and the fourth": ("2021-07..2021-09", "2021-10..2021-12"),
}


def write_corpus(files: list[Path], work: Path, rng: np.random.Generator) -> dict[str, str]:
    """Writes earlier/, later/ and targets.txt, and returns each host's donor."""
    counts = {"earlier": Counter[str](), "later": Counter[str]()}
    for file in files:
        texts = [document.text for document in read_documents(str(file), ReadSettings(), Opener(), Counter())]
        dates = np.datetime64(NEW_YEAR) + rng.integers(365, size=len(texts))
        articles, is_later = pa.table({"date": dates, "text": texts}), dates >= np.datetime64(CHANGE)
        for half, rows in ("earlier", articles.filter(~is_later)), ("later", articles.filter(is_later)):
            (work / half).mkdir(parents=True, exist_ok=True)
            pq.write_table(rows, work / half / f"{file.stem}.parquet")
            tokens = Tokenizer().tokenize(rows["text"])
            counts[half].update(
                dict(zip(tokens.words.to_pylist(), tokens.word_counts().tolist(), strict=True))
            )

    frequent = pa.array(word for word, _ in counts["earlier"].most_common(4 * N_TARGETS))
    targets = content_words(frequent, load_stop_words("english").mask(frequent, keep_case=False))[:N_TARGETS]
    (work / "targets.txt").write_text("\n".join(targets), encoding="utf-8")
    shuffled, later = rng.permutation(targets).tolist(), counts["later"]
    hosts, others, chances = shuffled[:N_PLANTED], shuffled[N_PLANTED:], {}
    for host in hosts:
        needed = later[host] * SHARE / (1 - SHARE)
        donor = next(word for word in others if word not in chances and later[word] >= needed)
        chances[donor] = host, needed / later[donor]
    for file in sorted((work / "later").iterdir()):
        pq.write_table(respell(pq.read_table(file), chances, rng), file)
    return {host: donor for donor, (host, _) in chances.items()}


def respell(articles: pa.Table, chances: dict[str, tuple[str, float]], rng: np.random.Generator) -> pa.Table:
    """``chances`` has each donor's host, and the chance that an occurrence becomes it."""
    tokens, texts = Tokenizer().tokenize(articles["text"]), articles["text"].to_pylist()
    words = tokens.words.to_pylist()
    by_id = np.array([chances[word][1] if word in chances else 0 for word in words] + [0])  # last for BREAK
    places = np.flatnonzero(rng.random(len(tokens.ids)) < by_id[tokens.ids])[::-1]
    for word, text, start, end in zip(tokens.ids[places], *tokens.locate(places), strict=True):
        texts[text] = texts[text][:start] + chances[words[word]][0] + texts[text][end:]
    return pa.table({"date": articles["date"], "text": texts})


def make_stores(work: Path) -> Iterator[tuple[str, Path]]:
    def wsd(*arguments: object) -> None:
        if status := wsd_spark.main(list(map(str, arguments))):
            raise SystemExit(status)

    halves, targets = (work / "earlier", work / "later"), ("--targets-file", work / "targets.txt")
    wsd("run", *halves, "--out", work / "everything", *targets)
    yield "on everything", work / "everything"
    wsd("run", halves[0], "--out", work / "updated", *targets)
    wsd("update", work / "updated", *halves)
    yield "before the change", work / "updated"


def measure(store: Path, donors: dict[str, str], earlier: str, later: str) -> list[object]:
    settings = ChangeSettings(earlier=earlier, later=later, limit=N_TARGETS, examples=0)
    found = find_changes(Snapshot.open(str(store), Opener()), settings)
    shifted, unfit = ({word.word for word in words} for words in (found.shifted, found.unfit))
    hosts = [len(words & donors.keys()) for words in (shifted | unfit, shifted, unfit)]
    wrong = (shifted | unfit) - donors.keys() - set(donors.values())
    return [*hosts, f"{len(wrong)} ({len(wrong) / (N_TARGETS - 2 * N_PLANTED):.1%})"]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--files", default=16, help="How many files of Wikipedia to use.")
@click.option("--seed", default=0, help="Of the dates and the planting; each seed needs its own WORK.")
def main(data: Path, work: Path, files: int, seed: int) -> None:
    key = work / "planted.json"
    if not key.exists():
        chosen = sorted((data / "wikipedia").iterdir())[:files]
        key.write_text(json.dumps(write_corpus(chosen, work, np.random.default_rng(seed)), indent=1))
    print("| senses induced | periods | hosts found | as shifted | as unfit | untouched words listed |")
    print("|---|---|--:|--:|--:|--:|")
    for induced, store in make_stores(work):
        for name, periods in PERIODS.items():
            row = induced, name, *measure(store, json.loads(key.read_text()), *periods)
            print("| " + " | ".join(map(str, row)) + " |", flush=True)


if __name__ == "__main__":
    main()
