"""A store from Python. Only `Store.dataframe` needs Spark."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from wsd_spark.api.lesson import LessonReport
from wsd_spark.api.senses import Sense, Senses
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.senses.stored_curation import Edit
from wsd_spark.settings.base import Group
from wsd_spark.settings.changes import ChangeSettings
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.settings.discrimination import WordListSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.settings.running import SetChoice
from wsd_spark.settings.viewing import ExportSettings, ShowSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables import lookup
from wsd_spark.tables import reading as tables
from wsd_spark.tables import words as known
from wsd_spark.tables.catalogue import TABLES
from wsd_spark.workflows import curating, looking_up, pipeline
from wsd_spark.workflows.commands import COMMANDS
from wsd_spark.workflows.export_model import export_model

if TYPE_CHECKING:
    from wsd_spark.corpus.dataframe_stage import DataFrame, SparkSession
    from wsd_spark.methods.senseclusters.words import WordVectors
    from wsd_spark.tagging.stored_sentences import SentenceTagger
    from wsd_spark.trends.findings import Changes

logger = logging.getLogger(__name__)

StrPath = str | os.PathLike[str]


class Store:
    """A store, or an exported model, as it is when opened. Open it again to see what later runs publish.

    ``storage_options`` are fsspec's, for a URL. Words may be typed in any case that the store folds. Every
    method raises `InputError` for a mistake in the call, and applies the store's curation.
    """

    def __init__(self, path: StrPath, *, storage_options: Mapping[str, Any] | None = None) -> None:
        self._open(os.fspath(path), Opener(dict(storage_options or {})))

    def _open(self, url: str, opener: Opener) -> None:
        self._version = Snapshot.open(url, opener)
        self._vectors: dict[str, WordVectors] = {}
        self._tagger: SentenceTagger | None = None

    def __repr__(self) -> str:
        return f"<wsd_spark.Store {self.path}, version {self._version.manifest.version}>"

    @property
    def path(self) -> str:
        """The absolute path or URL."""
        return self._version.folder.url

    @property
    def targets(self) -> list[str]:
        """The words whose senses were induced, sorted."""
        return known.targets(self._version).to_pylist()

    def senses(self, word: str) -> Senses:
        """The senses of a target."""
        entry = lookup.senses_of(self._version, lookup.known_target(self._version, word))
        return Senses(
            Sense(
                **{name: row[name] for name in ("word", "sense", "name", "count", "label")},
                share=entry.share(row),
                substitutes=row["substitutes"] or "",
                examples=tuple(row["examples"]),
                kind=row.get("kind"),
            )
            for row in entry.senses
        )

    def collocations(
        self,
        word: str,
        n: int = 15,
        *,
        sense: int | str | None = None,
        measure: str | None = None,
        set: str = DEFAULT_SET,
    ) -> pd.DataFrame:
        """The ``n`` rows of the table ``pairs`` in which a word most attracts another, by G² or ``measure``.

        Those of a ``sense``, or of a lemma, are from the table ``sketch``, and have its ``relation`` and
        ``log_dice`` too. A sense is a number or a name, and its default measure is ``"logDice"``.
        """
        name = _checked(SetChoice, set=set).set
        settings = _checked(ShowSettings, collocations=n, sense=sense, measure=measure)
        word = lookup.known_word(self._version, word, name)
        pairs = lookup.ranked_collocations(self._version, word, name, settings)
        if settings.collocations and not pairs:
            logger.warning("note: %s", lookup.why_no_collocations(self._version, word, name, settings))
        return _to_pandas(pairs.drop_columns("attracts"))

    def concordance(self, query: str, **settings: Any) -> pd.DataFrame:
        """The uses of any word, lemma or phrase, as rows of the table ``concordance``.

        ``settings`` are the flags of `wsd-spark concordance`, such as ``near="river"`` and ``sample=100``.
        The frame's ``attrs`` have the ``total`` of matches and their frequency ``per_million`` words.
        """
        given = Given("concordance", COMMANDS).with_keywords(settings)
        with looking_up.concordance(self._version, query, given) as answer:
            lines = _to_pandas(pa.concat_tables(answer.lines))
        for note in answer.notes:
            logger.warning("note: %s", note)
        lines.attrs = {"total": answer.total, "per_million": answer.per_million}
        return lines

    def changes(self, **settings: Any) -> "Changes":
        """What differs between two periods or parts. The result has the fields of `changes --json`.

        ``settings`` are the flags of `wsd-spark changes`, such as ``later="1990s"`` and ``rank=True``.
        """
        from wsd_spark.trends.stored_changes import find_changes

        given = Given("changes", COMMANDS).with_keywords(settings)
        return find_changes(self._version, given.get(ChangeSettings))

    def neighbours(self, word: str, n: int = 10, *, set: str = DEFAULT_SET) -> pd.DataFrame:
        """The ``n`` words with the most similar vectors: ``word``, and the cosine as ``similarity``."""
        from wsd_spark.methods.senseclusters.stored import StoreCounts

        name, count = _checked(SetChoice, set=set).set, _checked(WordListSettings, neighbours=n).neighbours
        if name not in self._vectors:
            self._vectors[name] = StoreCounts(self._version, name).word_vectors()
        [row] = self._vectors[name].rows(known.spellings(self._version, [word], name))
        found = self._vectors[name].neighbours(row, count=count, measure="cosine")
        return pd.DataFrame(found, columns=["word", "similarity"])

    def tag(self, texts: str | Iterable[str], *, min_confidence: float = 0) -> pd.DataFrame:
        """The occurrences of targets in one text or several. Nothing is written to the store.

        The columns are ``text`` (its number, from 0), ``start``, ``end``, ``word``, ``sense``,
        ``confidence``, ``name`` and ``label``. A newline ends a context. The first call loads the model.
        """
        from wsd_spark.tagging.stored_sentences import SentenceTagger

        settings = _checked(TaggingSettings, min_confidence=min_confidence)
        self._tagger = self._tagger or SentenceTagger.read(self._version)
        listed = [texts] if isinstance(texts, str | bytes) or not isinstance(texts, Iterable) else texts
        return _to_pandas(self._tagger.tag(listed, settings))

    def table(self, name: str, *, words: str | Iterable[str] = (), set: str = DEFAULT_SET) -> pd.DataFrame:
        """A whole table in memory, or only its rows about ``words``, which a concordance needs."""
        count_set = _checked(SetChoice, set=set).set
        wanted = _checked(ExportSettings, words=words).words
        if name == "concordance" and not wanted:
            raise InputError("a concordance needs words, such as words=['bank', 'plant']")
        parts = looking_up.rows_about(self._version, _table(name), count_set, wanted, may_be_empty=True)
        return _to_pandas(pa.concat_tables(parts, promote_options="default"))

    def dataframe(
        self, name: str, spark: "SparkSession | None" = None, *, set: str = DEFAULT_SET
    ) -> "DataFrame":
        """A table of any size as a Spark DataFrame, of ``spark`` or else of the active session."""
        from wsd_spark.corpus.dataframe_stage import read_table

        sources, moves = tables.table_sources(self._version, _table(name), _checked(SetChoice, set=set).set)
        return read_table(sources, moves, spark)

    def add(self, targets: str | Iterable[str], **settings: Any) -> None:
        """Find and tag the senses of further words or phrases, as `wsd-spark induce --add` does."""
        pipeline.induce(self.path, self._given("induce", settings | {"add": True, "targets": targets}))
        self._reopen()

    def teach(
        self, examples: StrPath | pd.DataFrame | Iterable[Mapping[str, Any]], **settings: Any
    ) -> dict[str, LessonReport]:
        """Retag words by examples, as `wsd-spark curate teach` does, and report on each word.

        ``examples`` is a file or a frame with the columns word, sense and context, or a concordance.
        """
        from wsd_spark.workflows import teaching

        given, tally = self._given("curate", settings), Counter[str]()
        if isinstance(examples, str | os.PathLike):
            source = teaching.read_file(os.fspath(examples), self._version.folder.opener, tally)
        else:
            source = teaching.as_source("the examples", pd.DataFrame(examples))
        taught = teaching.teach(self._version, source, given, tally)
        self._reopen()
        return {
            word.edit.word: LessonReport(
                word.edit.number,
                word.accuracy,
                pd.DataFrame(word.senses).convert_dtypes(),
                word.n_senseless,
                _to_pandas(word.questions),
            )
            for word in taught
        }

    def split_sense(self, word: str, sense: int, **settings: Any) -> int:
        """Divide a sense in two, or into so many ``parts``, and leave the others."""
        from wsd_spark.workflows import teaching

        edit, _ = teaching.split_sense(self._version, word, sense, self._given("curate", settings))
        self._reopen()
        return edit.number

    def name_sense(self, word: str, sense: int, name: str) -> int:
        """Give a sense a name. Like the other edits this changes the store, and returns the edit's number."""
        return self._edit(curating.name_sense, word, sense, name)

    def merge_senses(self, word: str, sense: int | Iterable[int], *, into: int) -> int:
        """Make one or more senses part of another. Each is an edit, and the last one's number is returned."""
        return self._edit(
            curating.merge_senses, word, list(sense) if isinstance(sense, Iterable) else [sense], into
        )

    def hide_sense(self, word: str, sense: int) -> int:
        """Hide a sense, and leave its occurrences without one."""
        return self._edit(curating.hide_sense, word, sense)

    def undo(self, number: int | None = None) -> int:
        """Take back the edit with that number, or the last. ``table("curation")`` lists them."""
        edit = curating.undo(self._version, number, self._given("curate", {}))
        self._reopen()
        return edit.number

    def export_model(self, to: StrPath, *, with_examples: bool = False) -> "Store":
        """Write all that tagging needs to a new folder, and open that. It holds no sentence unless asked."""
        export_model(self._version, os.fspath(to), with_examples=with_examples)
        return Store(to, storage_options=self._version.folder.opener.storage_options)

    def _edit(self, change: Callable[..., list[Edit]], *arguments: Any) -> int:
        edits = curating.apply(self._version, change, *arguments)
        self._reopen()
        return edits[-1].number

    def _given(self, command: str, settings: Mapping[str, Any]) -> Given:
        options = {"storage_option": self._version.folder.opener.storage_options or None}
        return Given(command, COMMANDS).with_keywords(options | dict(settings))

    def _reopen(self) -> None:
        self._open(self.path, self._version.folder.opener)


def _checked(group: type[Group], **values: Any) -> Group:
    return Given("Store", {"Store": [group]}).with_keywords(values).get(group)


def _table(name: str) -> str:
    if name not in TABLES:
        raise InputError(f"there is no table {name!r}, only: {', '.join(TABLES)}")
    return name


def _to_pandas(table: pa.Table) -> pd.DataFrame:
    """Ids stay integers where some are missing."""
    return table.to_pandas(types_mapper={pa.int32(): pd.Int32Dtype()}.get)
