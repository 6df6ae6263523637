"""Recasts the trees of spaCy's German models, which follow the TIGER treebank, as its English ones."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import ADJ, ADP, AUX, NOUN, PARTS_OF_SPEECH, PRON, PROPN, Annotations

# TIGER's "cc" is the second term of a comparison, and is told from a conjunction by its "cm".
_NAMES = {
    **dict.fromkeys(("ac", "adc", "avc", "ep", "ph", "uc"), "dep"),
    **dict.fromkeys(("ag", "ams", "mnr", "pg"), "nmod"),
    **dict.fromkeys(("cvc", "oa", "oa2", "og", "op"), "obj"),
    **dict.fromkeys(("mo", "ng", "sbp"), "advmod"),
    **dict.fromkeys(("nk", "nmc", "pnc"), "compound"),
    **{"app": "appos", "cd": "cc", "cj": "conj", "cm": "case", "cp": "mark", "da": "iobj", "dm": "discourse"},
    **{"ju": "cc", "oc": "xcomp", "par": "parataxis", "pd": "attr", "pm": "mark", "rc": "relcl"},
    **{"re": "ccomp", "rs": "ccomp", "sb": "nsubj", "sp": "nsubj", "svp": "prt", "vo": "vocative"},
}
_DET, _NUM = map(PARTS_OF_SPEECH.index, ("DET", "NUM"))
_LONGEST_VERB_GROUP = 4  # as in "soll gebaut worden sein"


def from_tiger(text: Annotations) -> Annotations:
    """The same text, in which only tokens with TIGER's labels have new heads and relations."""
    given = [name.lower() for name in text.relations.to_pylist()]
    if _NAMES.keys().isdisjoint(given):
        return text
    pos, heads, own = text.pos, text.heads, np.arange(len(text.pos))

    def bears(*wanted: str) -> np.ndarray:
        return np.isin(given, wanted)[text.relation_ids]

    def has(is_child: np.ndarray) -> np.ndarray:
        return np.isin(own, heads[is_child])

    # An auxiliary heads its clause. The full verb takes its place, and its dependents.
    is_continued = bears("oc") & (pos[heads] == AUX)
    full_verbs, places = own.copy(), own.copy()
    full_verbs[heads[is_continued]], places[is_continued] = own[is_continued], heads[is_continued]
    for _ in range(_LONGEST_VERB_GROUP // 2):
        full_verbs, places = full_verbs[full_verbs], places[places]
    # Annotations hold no tense, so "werden" is taken for the future only where the verb has an object.
    is_werden = text.lemma_ids == text.lemmas.index("werden").as_py()
    is_passive = is_continued & is_werden[heads] & ~has(bears("oa"))

    is_kernel, is_nominal = bears("nk"), np.isin(pos, [NOUN, PROPN, PRON, _NUM])
    cases = {
        "pobj": is_kernel & (pos[heads] == ADP) & is_nominal,
        "det": is_kernel & (pos == _DET),
        "amod": is_kernel & (pos == ADJ),
        "nummod": is_kernel & (pos == _NUM),
        "nsubjpass": bears("sb") & is_passive[full_verbs[heads]],
        "obl": (bears("cc") & has(bears("cm"))) | (bears("mo") & is_nominal),
        "ccomp": bears("oc") & ~is_continued & has(bears("sb", "cp")),
    }
    names = [*(_NAMES.get(name, name) for name in given), *cases]
    ids = np.select(list(cases.values()), range(len(given), len(names)), text.relation_ids)
    parents = np.where(bears("cj") & bears("cd")[heads], heads[heads], heads)  # not the "und" before it
    relations = pa.array(names, pa.string()).dictionary_encode()
    return replace(
        text,
        head_offsets=full_verbs[parents[places]] - own,
        relation_ids=relations.indices.to_numpy()[ids[places]],
        relations=relations.dictionary,
    )
