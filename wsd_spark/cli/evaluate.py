"""The command that scores a key against gold senses."""

import json
from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from wsd_spark.cli.options import command
from wsd_spark.errors import InputError
from wsd_spark.settings.evaluation import EvaluationSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.instances import InstanceSettings

if TYPE_CHECKING:
    from wsd_spark.evaluation.evaluation import Evaluation
    from wsd_spark.files import Opener
    from wsd_spark.instances.keys import Key


@command("evaluate")
@click.argument("system", metavar="SYSTEM.key")
@click.argument("gold", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with measures as shares of 1.")
@click.option("--confusion", is_flag=True, help="Print the confusion table of every word.")
@click.option("--against", metavar="OTHER.key", help="Compare with another key by a paired t-test.")
@click.option("--splits", metavar="FOLDER", help="Take supervised recall's splits from its test*.key files.")
def evaluate(
    system: str,
    gold: tuple[str, ...],
    as_json: bool,
    confusion: bool,
    against: str | None,
    splits: str | None,
    given: Given,
) -> None:
    """Score a key, for each word and overall, beside one cluster a word.

    GOLD is a key, or an instance file that holds answers.
    """
    from wsd_spark.evaluation import evaluation, report
    from wsd_spark.evaluation.comparison import compare
    from wsd_spark.instances import read_answers
    from wsd_spark.instances.keys import read_key

    settings, opener = given.get(EvaluationSettings), given.opener()
    skipped: Counter[str] = Counter()
    answers = read_answers(gold, given.get(InstanceSettings), tally=skipped, opener=opener)
    held_out = _read_splits(splits, opener) if splits else []

    def score(url: str) -> "Evaluation":
        key = read_key(url, tally=skipped, opener=opener)
        try:
            return evaluation.evaluate(key, answers, settings, splits=held_out)
        except InputError as error:
            raise InputError(f"{url} against {gold[0]}: {error}") from error

    scored = score(system)
    tests = compare(scored, score(against)) if against else {}
    scored.notes.update(+skipped)
    if as_json:
        comparison = {"against": {measure: asdict(test) for measure, test in tests.items()}} if tests else {}
        click.echo(json.dumps(report.as_json(scored) | comparison, indent=1))
    else:
        sections = [
            f"{name}\n{report.confusion_report(word.confusion)}"
            for name, word in scored.words.items()
            if confusion or len(scored.words) == 1
        ]
        sections += [report.word_report(scored), report.overall_report(scored)]
        sections += [f"{system} minus {against}\n{report.comparison_report(tests)}"] if tests else []
        click.echo("\n\n".join(sections))
    for what, count in scored.notes.items():
        click.echo(f"note: {count:,} {what}", err=True)


def _read_splits(folder: str, opener: "Opener") -> list["Key"]:
    from wsd_spark.corpus.inputs import find_inputs
    from wsd_spark.instances.keys import read_key

    files = find_inputs([f"{folder.rstrip('/')}/test*.key"], opener).files
    return [read_key(file.url, opener=opener) for file in files]
