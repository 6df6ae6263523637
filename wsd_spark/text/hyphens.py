"""Joins the words that a typesetter has divided at the end of a line."""

import regex

# OCR writes ¬, and Fraktur has ⸗. The hyphen stays where it is likely to belong: before a capital, as in
# "Nord-Amerika", and before a conjunction, as in "Ein- und Ausgang".
_LINE_END = r"[-‐‑\u00ad¬⸗][ \t]*\n[ \t\f]*"
_DIVIDED = regex.compile(
    rf"{_LINE_END}(?<=\pL\pM*{_LINE_END})"
    rf"(?:(?=[\p{{Ll}}\p{{Lo}}])(?!(?:and|und|oder|bzw|sowie)\b)|(?<=\p{{Lu}}{{2}}{_LINE_END})(?=\p{{Lu}}{{2}}))"
)
_LEAST_DIVIDED, _LEAST_SHARE = 3, 0.02  # of the lines


def join_hyphenated(text: str) -> str:
    """``text`` without the hyphen and the line's end between the halves of each such word."""
    return _DIVIDED.sub("", text)


def is_hyphenated(sample: str) -> bool:
    """Whether so many lines end in half a word that the user should hear of it."""
    is_possible = any(map(sample.__contains__, ("-\n", "- \n", *"‐‑\u00ad¬⸗")))
    n_divided = len(_DIVIDED.findall(sample)) if is_possible else 0
    return n_divided >= max(_LEAST_DIVIDED, _LEAST_SHARE * sample.count("\n"))
