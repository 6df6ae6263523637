"""The universal part of speech for a tag of the common tag sets, which is told from the tag alone."""

import re
from functools import lru_cache

# Universal Dependencies, Penn and TreeTagger's English, CLAWS 5 and 7, STTS, and TreeTagger's Romance sets.
# The first pattern that matches the start of a tag applies. Lower-case endings are those of MULTEXT.
_PATTERNS = {
    "PUNCT": r"\W|PUN|PU[LRQ]|SENT|PON|HYPH",
    "INTJ": r"INT|UH|ITJ",
    "SYM": r"SYM",
    "NUM": r"NUM|CD|CARD|CRD|ORD|M[CF]|M[a-z-]",
    "PART": r"PART|PTK|POS|TO|RP|AVP|XX|NEG|GE",
    "PROPN": r"PROPN|NNP|NP|NE$|NAM|Np",
    "NOUN": r"N|SUBST",
    "AUX": r"AUX|MD|VM(?:[0K]|FIN|INF|PP|$)|VA[A-Z]",
    "VERB": r"V",
    "ADP": r"ADP|IN|APP[RO]|APZR|PRP:|PRF$|PRE(?!L)|I[FIOW]|Sp",
    "ADV": r"ADV|AV|WRB|R|PR?O?AV",
    "DET": r"DET|ART|[WP]?DT|AT|APPGE|D",
    "ADJ": r"ADJ|AJ|J|A[a-z]",
    "CCONJ": r"CCONJ|CC|CJC|KON|CONJ",
    "SCONJ": r"SCONJ|CS|CJ|KO",
    "PRON": r"P|WP|EX",
    "X": r"X|FW|FM|LS|UNC|TRUNC|ZZ|FU|FO",
}
_TAG = re.compile("|".join(f"(?P<{name}>{tags})" for name, tags in _PATTERNS.items()))
# The endings of Sketch Engine's lempos, as in river-n.
_LETTERS = {
    "n": "NOUN",
    "v": "VERB",
    "j": "ADJ",
    "a": "ADV",
    "i": "ADP",
    "d": "PRON",
    "c": "CCONJ",
    "m": "NUM",
}


@lru_cache(maxsize=4096)
def universal_tag(tag: str, letter: str = "") -> str | None:
    """None for a tag that is not known. ``letter`` is the ending of a lempos, which helps with such tags."""
    match = _TAG.match(tag.upper() if tag.islower() else tag)
    return match.lastgroup if match else _LETTERS.get(letter)
