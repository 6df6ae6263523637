"""Joins the words that a typesetter has divided at the end of a line."""

import regex

# OCR writes ¬, and Fraktur has ⸗. The hyphen stays where it is likely to belong: before a capital, as in
# "Nord-Amerika", and before a conjunction, as in "Ein- und Ausgang".
_LINE_END = r"[-‐‑\u00ad¬⸗][ \t]*\n[ \t]*"
_DIVIDED = regex.compile(
    rf"{_LINE_END}(?<=\pL\pM*{_LINE_END})"
    rf"(?:(?=[\p{{Ll}}\p{{Lo}}])(?!(?:and|und|oder|bzw|sowie)\b)|(?<=\p{{Lu}}{{2}}{_LINE_END})(?=\p{{Lu}}{{2}}))"
)


def join_hyphenated(text: str) -> str:
    """``text`` without the hyphen and the line's end between the halves of each such word."""
    return _DIVIDED.sub("", text)
