"""Links between words that carry meaning, under one set of names for spaCy's models and for UD.

They differ in shape as well as in names. In "the bank of the river is steep" spaCy hangs *river* on *of*
and *bank* on *is*, where Universal Dependencies hang them on *bank* and *steep*. Both give the same here.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import ADP, AUX, PARTS_OF_SPEECH, Annotations
from wsd_spark.annotation.tiger import from_tiger

# Any other relation keeps its name, without a subtype.
_NAMES = {
    "acl:relcl": "relcl",
    "compound:prt": "prt",
    "csubjpass": "csubj",
    "dative": "iobj",
    "dobj": "obj",
    "flat": "compound",
    "neg": "advmod",
    "nmod:poss": "poss",
    "npadvmod": "obl",
    "nsubj:pass": "nsubjpass",
    "oprd": "xcomp",
}
_GRAMMATICAL = (
    *("_", "agent", "aux", "auxpass", "case", "cc", "cop", "dep", "det", "expl", "fixed", "goeswith"),
    *("mark", "meta", "pcomp", "pobj", "preconj", "predet", "prep", "punct", "root"),
)
_MEANINGLESS = [PARTS_OF_SPEECH.index(tag) for tag in ("PUNCT", "SYM", "X", "AUX")]


class Dependencies(NamedTuple):
    """The token ``dependents[i]`` is the ``relations[relation_ids[i]]`` of the token ``heads[i]``."""

    heads: np.ndarray
    dependents: np.ndarray
    relation_ids: np.ndarray
    relations: pa.Array  # distinct; a preposition is a relation, such as "prep:of"


def dependencies(annotations: Annotations) -> Dependencies:
    """At most one link for each token, to its head. Relations are numbered for these texts alone."""
    annotations = from_tiger(annotations)
    names = [_common_name(name.lower()) for name in annotations.relations.to_pylist()]
    pos, parents = annotations.pos, annotations.heads

    def bears(*wanted: str) -> np.ndarray:
        return np.array([name in wanted for name in names], bool)[annotations.relation_ids]

    def child(is_wanted: np.ndarray) -> np.ndarray:
        """Each token's last such child, or -1."""
        found = np.full(len(pos), -1)
        np.maximum.at(found, parents[is_wanted], np.flatnonzero(is_wanted))
        return found

    is_object = bears("pobj")
    prepositions = np.where(is_object, parents, np.where(bears("obl", "nmod"), child(bears("case")), -1))
    heads = np.where(is_object, parents[parents], parents)
    predicates = child(bears("attr", "acomp"))
    heads = np.where((pos[heads] == AUX) & (predicates[heads] >= 0), predicates[heads], heads)

    is_link = (heads != np.arange(len(pos))) & (is_object | ~bears(*_GRAMMATICAL))
    is_link &= ~np.isin(pos, _MEANINGLESS) & ~np.isin(pos[heads], [*_MEANINGLESS, ADP])
    is_link &= (pos != ADP) | bears("prt")
    dependents = np.flatnonzero(is_link)
    by = prepositions[dependents]
    codes = np.where(by >= 0, len(names) + annotations.lemma_ids[by], annotations.relation_ids[dependents])
    used, ids = np.unique(codes, return_inverse=True)
    spelled = [names[c] if c < len(names) else f"prep:{annotations.lemmas[c - len(names)]}" for c in used]
    relations = pa.array(spelled, pa.string()).dictionary_encode()
    return Dependencies(
        heads[dependents], dependents, relations.indices.to_numpy()[ids], relations.dictionary
    )


def _common_name(name: str) -> str:
    main = name.partition(":")[0]
    return _NAMES.get(name) or _NAMES.get(main, main)
