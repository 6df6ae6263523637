"""`curate teach` and `curate split`, and undoing them. Each publishes its edit, tags and trends at once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wsd_spark.engine.job import Job, job_on
from wsd_spark.engine.starting import engine_for
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.instances.source import Source, read_sources
from wsd_spark.methods.senseclusters.dictionary import load_dictionary
from wsd_spark.senses.stored import StoredSenses, taught_of
from wsd_spark.senses.stored_curation import CURATION, Curation, Edit, edits_in_force, read_edits
from wsd_spark.settings.given import Given
from wsd_spark.settings.running import SparkSettings
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.settings.teaching import DivisionSettings, TeachSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables import words as known
from wsd_spark.tables.lookup import WordEntry, senses_of
from wsd_spark.tables.reading import computed_senses
from wsd_spark.teaching.examples import Example, Examples, read_examples
from wsd_spark.teaching.feedback import Feedback
from wsd_spark.teaching.lessons import Draft, Present, draft_split, draft_teaching, example_identities
from wsd_spark.teaching.lines_stage import fetch_lines
from wsd_spark.teaching.stage import follow_lessons, teaching_space
from wsd_spark.teaching.stored import reader_of, stored_courses
from wsd_spark.trends.stage import trends
from wsd_spark.workflows import curating
from wsd_spark.workflows.pipeline import keeping_sketch
from wsd_spark.workflows.summary import say


@dataclass(frozen=True)
class Taught:
    """What a lesson has made of a word. The ids are those that users see."""

    edit: Edit
    entry: WordEntry
    n_senseless: int
    feedback: Feedback

    @property
    def senses(self) -> list[dict[str, Any]]:
        """For each sense: how many of its examples could be ``tested``, and were then ``recognised``."""
        rows, outcomes = [], self.feedback.outcomes
        for sense in self.entry.senses:
            got = Counter({found: n for (own, found), n in outcomes.items() if own == sense["sense"]})
            tested, recognised = got.total(), got.pop(sense["sense"], 0)
            rows.append(
                {key: sense[key] for key in ("sense", "name", "count", "label")}
                | {"examples": self.feedback.n_examples[sense["sense"]], "tested": tested}
                | {"recognised": recognised, "mistaken_for": max(got, key=got.__getitem__, default=None)}
            )
        return rows

    @property
    def accuracy(self) -> float | None:
        """The mean over the senses of the share of examples that the others recognise."""
        shares = [row["recognised"] / row["tested"] for row in self.senses if row["tested"]]
        return float(np.mean(shares)) if shares and len(self.senses) > 1 else None

    @property
    def questions(self) -> pa.Table:
        """The doubtful lines and the candidates, as a file for the next lesson. Its column sense is empty."""
        names = {sense["sense"]: sense["name"] or str(sense["sense"]) for sense in self.entry.senses}
        lines = [
            row | {"guess": names.get(row["sense"]), "reason": "doubtful"}
            for row in self.feedback.doubtful.to_pylist()
        ]
        for number, candidate in enumerate(self.feedback.candidates, start=1):
            lines += [row | {"reason": f"candidate {number}"} for row in candidate.lines.to_pylist()]
        schema = pa.schema(
            dict.fromkeys(["word", "sense", "left", "match", "right", "guess", "reason"], pa.string())
        )
        return pa.Table.from_pylist([row | {"word": self.edit.word, "sense": None} for row in lines], schema)


def read_file(url: str, opener: Opener, tally: Counter[str]) -> Source:
    if url.lower().endswith(".parquet"):
        fs, path = opener.locate(url)
        try:
            with fs.open(path, "rb") as file:
                return as_source(url, pq.read_table(file).to_pandas())
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"cannot read {url}: {error}") from error
    sources = read_sources([url], encoding="utf-8", opener=opener, tally=tally)
    if len(sources) != 1:
        raise InputError(f"{url} should be one file, not {len(sources)}")
    return sources[0]


def as_source(name: str, frame: Any) -> Source:
    """A pandas DataFrame as if it had been saved."""
    return Source(name, name, frame.to_csv(index=False, lineterminator="\n"), named_by_user=True)


def teach(store: Snapshot, source: Source, given: Given, tally: Counter[str]) -> list[Taught]:
    """A word that is no target yet becomes one."""
    settings = given.get(TeachSettings)
    with _lesson_job(store, given) as job:
        dictionary = partial(load_dictionary, settings.dictionary, opener=store.folder.opener, tally=tally)
        language = job.store.result("senses").settings(TargetSettings).inflections
        file = read_examples(source, dictionary, language=_language(language), tally=tally)
        by_word = _by_target(job, file)
        sought = {
            word: example_identities(rows if file.is_concordance else []) for word, rows in by_word.items()
        }
        lines, edits = fetch_lines(job, sought), []
        for word, rows in by_word.items():
            present = _present(job.store, word, lines)
            if draft := draft_teaching(
                present, replace(file, rows=rows), replace=settings.replace, tally=tally
            ):
                edits.append(_add_lesson(job, word, draft))
            else:
                tally["words whose rows all have the senses that the store gives them"] += 1
        if not edits:
            raise InputError(
                f"{source.name}: every row has the sense that its line has already, so there is nothing to "
                "teach; change a row's sense, or empty its confidence to keep its sense for good"
            )
        _follow(job)
        taught = [_outcome(job, edit, settings.ask) for edit in edits]
    say(*(f"note: {count:,} {what}" for what, count in tally.items() if count))
    return taught


def split_sense(store: Snapshot, typed: str, sense: int, given: Given) -> tuple[Edit, WordEntry]:
    n_parts = given.get(DivisionSettings).parts
    with _lesson_job(store, given) as job:
        row = curating.sense_row(job.store, typed, sense)
        word, reader = row["word"], reader_of(teaching_space(job))
        divided = Curation.of(job.store).members(word, sense)
        lines = fetch_lines(job, {word: example_identities([])}, divided=divided)
        draft = draft_split(_present(job.store, word, lines), divided, n_parts, reader)
        edit = _add_lesson(job, word, draft, sense=sense, label=row["label"])
        _follow(job)
    return edit, senses_of(job.store, word)


def undo_lesson(store: Snapshot, number: int, given: Given) -> Edit:
    with job_on(store, engine_for(given.get(SparkSettings), needs_spark=False), command="curate") as job:
        undone, others = curating.without_edit(job.store, number)
        job.lock()
        job.put(CURATION, curating.write_edits(job.store, others))
        _follow(job)
    return undone


@contextmanager
def _lesson_job(store: Snapshot, given: Given) -> Iterator[Job]:
    store = curating.renewed(store)
    if store.is_model:
        raise InputError(
            f"{store.folder.url} is an exported model, and has no text to learn from; "
            "teach or split in the store, and export the model again"
        )
    store.result("senses")
    store.result("tags")
    with job_on(store, engine_for(given.get(SparkSettings), needs_spark=False), command="curate") as job:
        teaching_space(job)
        yield job


def _follow(job: Job) -> None:
    follow_lessons(job)
    trends(job)
    keeping_sketch(job)


def _language(inflections: str | None) -> str:
    from wsd_spark.text.languages import language_code

    return (language_code(inflections) if inflections else None) or "en"


def _by_target(job: Job, file: Examples) -> dict[str, list[Example]]:
    typed = list(dict.fromkeys(row.word for row in file.rows))
    if missing := [word for word, target in _targets(job.store, typed).items() if not target]:
        from wsd_spark.workflows.adding import add_words

        try:
            add_words(job, targets=tuple(missing), min_occurrences=1)
        except InputError as error:
            raise InputError(
                f"{next(row.place for row in file.rows if row.word in missing)}: {error}"
            ) from error
        follow_lessons(job)
    targets, by_word = _targets(job.store, typed), defaultdict(list)
    for row in file.rows:
        if not (target := targets[row.word]):
            raise InputError(f"{row.place}: {row.word!r} is not in the corpus")
        by_word[target].append(row)
    if missing:
        say(f"note: added as targets: {', '.join(dict.fromkeys(str(targets[word]) for word in missing))}")
    return by_word


def _targets(store: Snapshot, typed: Sequence[str]) -> dict[str, str | None]:
    """The target that each word is, or is a form of, or is the lemma of."""
    targets = {form: target for target, forms in known.forms(store).items() for form in forms}
    lemmas = known.lemma_targets(store)
    targets |= {name: name for name in known.targets(store).to_pylist()}
    found = {}
    for word, spelt in zip(typed, known.spellings(store, typed, known.searched_set(store)), strict=True):
        owners = [targets[spelt]] if spelt in targets else [name for name in lemmas if name[:-2] == spelt]
        if owners[1:]:
            raise InputError(f"{word!r} may be {' or '.join(owners)}; say which in the column word")
        found[word] = owners[0] if owners else None
    return found


def _present(store: Snapshot, word: str, lines: pa.Table) -> Present:
    edits, curation = [edit for edit in edits_in_force(store) if edit.word == word], Curation.of(store)
    names = {row["sense"]: row["name"] for row in curation.senses(computed_senses(store, [word])).to_pylist()}
    former = {name.casefold(): sense for edit in edits for sense, name in edit.named.items()}
    former |= {name.casefold(): sense for sense, name in names.items() if name}
    senses, course = StoredSenses.open(store), stored_courses(store).get(word)
    tables = senses.table(["word", "sense"]), senses.history()
    used = [
        sense for table in tables for sense in table.filter(pc.field("word") == word)["sense"].to_pylist()
    ]
    used += [sense for edit in edits for sense in (edit.sense or 0, edit.into or 0, *edit.senses)]
    lessons = course.lessons if course else ()
    seen = (
        store.folder.select(lesson.file, "role", ["seen"], ["role", "identity", "sense"])
        for lesson in lessons
    )
    return Present(
        word,
        names,
        {sense: into for (owner, sense), into in curation.moves.items() if owner == word},
        former,
        next_id=max(used) + 1,
        lessons=[lesson.action for lesson in lessons],
        seen={row["identity"]: row["sense"] for rows in seen for row in rows.to_pylist()},
        lines=lines.filter(pc.field("word") == word),
    )


def _add_lesson(job: Job, word: str, draft: Draft, *, sense: int | None = None, label: str = "") -> Edit:
    names = tuple(name and curating.checked_name(name) for name in draft.senses.values())
    edits, basis = read_edits(job.store), StoredSenses.open(job.store).basis
    edit = curating.new_edit(job.store, edits, draft.action, {"word": word, "sense": sense, "label": label})
    edit = replace(edit, senses=tuple(draft.senses), names=names, basis=basis)
    job.lock()
    job.put(CURATION, curating.write_edits(job.store, [*edits, edit], {edit.number: draft.rows}))
    return edit


def _outcome(job: Job, edit: Edit, n_asked: int) -> Taught:
    store, word = job.store, edit.word
    course = stored_courses(store)[word].fit(teaching_space(job))
    feedback = Feedback.on(course, n_asked, partial(Curation.of(store).sense_of, word))
    sizes = (
        store.folder.select(file, "word", [word])
        for file in store.result(taught_of("corpus")).tables["sizes"]
    )
    n_senseless = sum(row["count"] for rows in sizes for row in rows.to_pylist() if row["sense"] is None)
    return Taught(edit, senses_of(store, word), n_senseless, feedback)
