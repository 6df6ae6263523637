"""Tokenise the documents once, for all the count sets that agree on what a token is.

Each part keeps its own small list of words, so no task waits for the vocabulary.
"""

from collections.abc import Iterator
from functools import partial

from wsd_spark.counts.stored import TokenisedCorpus, tokenizer_for
from wsd_spark.counts.stored_tokens import write_tokens
from wsd_spark.counts.vocabulary_stage import build_vocabulary
from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import Derived, Growth, NumberedParts, growth, map_parts
from wsd_spark.errors import InputError
from wsd_spark.settings.counting import TokenSettings
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Output, Recipe
from wsd_spark.store.store import Snapshot
from wsd_spark.text.tokens import Tokenizer

_TASK_BYTES = 64 << 20  # of compressed text


def tokenize(job: Job, settings: TokenSettings) -> tuple[str, TokenisedCorpus]:
    """The corpus as word ids, and the name of that result."""
    own = TokenSettings.from_given(dict(settings))
    name, stored = _name(job.before, own), own.stored()
    compute = partial(_tokenize, job.store.result("corpus").tables["documents"], tokenizer_for(settings))
    return name, TokenisedCorpus(
        job.store.folder, job.stage(name, compute, settings=stored, growing=["corpus"])
    )


def _name(store: Snapshot, settings: TokenSettings) -> str:
    """Plain "tokens" for the defaults, unless the store has those under other rules for words."""
    special = f"tokens/{Recipe(stage='tokens', settings=settings.stored()).fingerprint[:8]}"
    results = store.manifest.results
    held = results["tokens"].settings(TokenSettings) if "tokens" in results else None
    is_plain = settings == (
        held or TokenSettings(word_rules=settings.word_rules, negations=settings.negations)
    )
    return "tokens" if is_plain and special not in results else special


def _tokenize(documents: list[DataFile], tokenizer: Tokenizer, site: Site) -> Output:
    work = partial(_tokenize_parts, site.out / "tokens", tokenizer)
    parts = map_parts(site, "tokenise", work, documents, task_bytes=_TASK_BYTES)["tokens"]
    n_tokens = sum(part.rows for part in parts)
    if not n_tokens:
        raise InputError(f"the corpus is empty: nothing in it matches the token pattern {tokenizer.pattern}")
    base, grown = None, Growth(parts, [])
    if site.earlier and (since := growth(site.earlier.tables["tokens"], parts)):
        base, grown = site.earlier.tables["vocabulary"][0], since
    vocabulary, notices = build_vocabulary(site, tokenizer, base, grown)
    return Output(
        tables={"tokens": parts, "vocabulary": [vocabulary]},
        counters={"words": n_tokens, "distinct words": vocabulary.rows},
        notices=notices,
    )


def _tokenize_parts(out: Folder, tokenizer: Tokenizer, parts: NumberedParts) -> Iterator[Derived]:
    for number, part in parts:
        tokens = tokenizer.tokenize(out.read_table(part, ["text"])["text"])
        yield {"tokens": write_tokens(out, number, tokens.ids, tokens.words, tokens.word_counts())}
