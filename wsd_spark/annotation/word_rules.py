"""Applies an English pipeline's rules for lemma and part of speech once to each distinct word.

spaCy tries some 180 rules on every token, which takes as long as tagging and parsing it. Yet all but a few
see only one token's form, tag and relation, so their outcome can be remembered.
"""

from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc

_ENGLISH_PIPELINE = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"]
_KEY = ["ORTH", "TAG", "DEP"]
_OUTCOME = ["LEMMA", "POS"]


class WordRules:
    """Takes the rules about single tokens out of a pipeline. Those about several tokens stay in it."""

    def __init__(self, nlp: Language) -> None:
        self._vocab = nlp.vocab
        self._lemmatizer = nlp.remove_pipe("lemmatizer")[1]
        self._ruler = AttributeRuler(nlp.vocab)
        self._outcomes: dict[bytes, list[int]] = {}
        ruler = nlp.get_pipe("attribute_ruler")
        assert isinstance(ruler, AttributeRuler)
        rules: list[Any] = ruler.patterns
        ruler.clear()
        for rule in rules:
            (ruler if any(len(tokens) > 1 for tokens in rule["patterns"]) else self._ruler).add(**rule)

    @staticmethod
    def suit(nlp: Language) -> bool:
        """Whether the pipeline is built as spaCy's own English ones are."""
        return (
            nlp.lang == "en"
            and nlp.pipe_names == _ENGLISH_PIPELINE
            and getattr(nlp.get_pipe("lemmatizer"), "mode", None) == "rule"
        )

    def complete(self, tokens: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """From columns of ``Doc.to_array``, LEMMA and POS with the gaps that the pipeline left filled in."""
        rows = np.column_stack([tokens[name] for name in _KEY]).view(f"V{8 * len(_KEY)}").ravel()
        distinct, ids = np.unique(rows, return_inverse=True)
        keys = distinct.tolist()
        if new := [key for key in keys if key not in self._outcomes]:
            self._outcomes.update(zip(new, self._work_out(new), strict=True))
        outcomes = np.array([self._outcomes[key] for key in keys], np.uint64).reshape(-1, len(_OUTCOME))[ids]
        return {name: np.where(tokens[name], tokens[name], outcomes[:, n]) for n, name in enumerate(_OUTCOME)}

    def _work_out(self, keys: list[bytes]) -> list[list[int]]:
        words: Any = np.frombuffer(b"".join(keys), np.uint64).reshape(-1, len(_KEY))
        doc = Doc(self._vocab, words=[self._vocab.strings[form] for form in words[:, 0].tolist()])
        doc.from_array([*_KEY[1:]], words[:, 1:].copy())
        return self._lemmatizer(self._ruler(doc)).to_array([*_OUTCOME]).tolist()
