"""Compares `changes --rank` with people's judgments of how much words changed.

    python benchmarks/graded_change.py DATA WORK

Each use of DWUG English or NorDiaChange becomes a document with its year. The words' inflections are targets.
"""

import csv
import io
import json
import tarfile
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import pandas as pd
from scipy import stats

import wsd_spark


class GoldSet(NamedTuple):
    archive: str
    folder: str
    languages: tuple[str, str]  # of the stop words, and of the inflections
    earlier: str
    later: str


DWUG = GoldSet("dwug-en", "dwug_en", ("en", "en"), "1810..1860", "1960..2010")
NORWEGIAN_1 = GoldSet("nordiachange", "nordiachange/subset1", ("no", "nb"), "1929..1965", "1970..2015")
NORWEGIAN_2 = GoldSet("nordiachange", "nordiachange/subset2", ("no", "nb"), "1980..1990", "2012..2019")
RUNS = {  # the gold set, whether Wikipedia stands beside it, and further flags
    "dwug-wikipedia": (DWUG, True, []),
    "dwug-wikipedia-encoder": (DWUG, True, ["--preset", "encoder-fast"]),
    "dwug": (DWUG, False, []),
    "norwegian-1": (NORWEGIAN_1, False, []),
    "norwegian-2": (NORWEGIAN_2, False, []),
}


def read_gold(data: Path, gold: GoldSet) -> tuple[pd.DataFrame, pd.Series]:
    """The uses, and each word's graded change."""
    tables: dict[str, list[pd.DataFrame]] = {"uses": [], "stats_groupings": []}
    with tarfile.open(data / "gold" / "change" / f"{gold.archive}.tar.xz") as archive:
        for member in archive:
            if gold.folder in member.name and (kind := Path(member.name).stem) in tables:
                content = io.BytesIO(archive.extractfile(member).read())
                table = pd.read_csv(content, sep="\t", quoting=csv.QUOTE_NONE)
                words = table["lemma"].str.partition("_")[0].str.replace("æ", "ae")  # as the texts spell it
                tables[kind].append(table.assign(word=words))
    uses, grades = (pd.concat(parts, ignore_index=True) for parts in tables.values())
    return uses.sort_values("identifier"), grades.set_index("word")["change_graded"]


def make_store(data: Path, work: Path, name: str) -> Path:
    gold, with_wikipedia, flags = RUNS[name]
    uses, grades = read_gold(data, gold)
    corpus, store = work / f"{Path(gold.folder).name}.jsonl", work / name
    if not corpus.exists():
        rows = ({"date": str(use.date), "text": use.context} for use in uses.itertuples())
        corpus.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    inputs = [corpus, data / "wikipedia"] if with_wikipedia else [corpus]
    language = ["--stop-words", gold.languages[0], "--inflections", gold.languages[1]]
    command = ["run", *inputs, "--out", store, "--targets", ",".join(grades.index), *language, *flags]
    if status := wsd_spark.main(list(map(str, command))):
        raise SystemExit(status)
    return store


def correlation(scores: pd.Series, grades: pd.Series) -> str:
    """Spearman's, with a 95% interval from resampling the words. An unscored word counts as unchanged."""
    both = scores.reindex(grades.index).fillna(0).to_numpy(), grades.to_numpy()
    draws = np.random.default_rng(0).integers(len(grades), size=(2000, len(grades)))
    draws = draws[np.ptp(both[0][draws], axis=1) > 0]  # equal scores have no order
    resampled = stats.pearsonr(*(stats.rankdata(values[draws], axis=1) for values in both), axis=1).statistic
    low, high = np.percentile(resampled, [2.5, 97.5])
    return f"{stats.spearmanr(*both).statistic:.2f} ({low:.2f} to {high:.2f})"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--run", "names", multiple=True, type=click.Choice(list(RUNS)), help="Only these.")
def main(data: Path, work: Path, names: tuple[str, ...]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    print("| run | words scored | the ranking | the shares of senses alone |\n|---|--:|--:|--:|")
    for name in names or RUNS:
        gold, store = RUNS[name][0], wsd_spark.Store(make_store(data, work, name))
        grades, row = read_gold(data, gold)[1], []
        for basis in "auto", "senses":
            found = store.changes(rank=True, rank_by=basis, earlier=gold.earlier, later=gold.later)
            scores = pd.Series({word.word: word.score for word in found.ranking})
            row.append(correlation(scores, grades))
        print(f"| {name} | {len(scores)} of {len(grades)} | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
