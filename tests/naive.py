"""Slow, obvious versions of the kernels, to test them against."""

import math
import unicodedata
from collections import Counter

import regex


def tokens(text, pattern=r"\w+", keep_case=False):
    flags = 0 if keep_case else regex.IGNORECASE
    pieces = unicodedata.normalize("NFC", text).split()
    found = [match[0] for piece in pieces for match in regex.finditer(pattern, piece, flags) if match[0]]
    if keep_case:
        return found
    return [unicodedata.normalize("NFC", unicodedata.normalize("NFD", token).casefold()) for token in found]


def pair_tables(contexts, window, ordered, stop=(), stop_mode="or", min_count=1):
    """{(word1, word2): (n11, n1p, np1, npp)}; without order, a pair's words are sorted."""
    dropped = any if stop_mode == "or" else all
    pairs = Counter()
    for context in contexts:
        for i, first in enumerate(context):
            for second in context[i + 1 : i + window]:
                if not dropped(word in stop for word in (first, second)):
                    pairs[(first, second) if ordered else tuple(sorted((first, second)))] += 1
    as_first, as_second = Counter(), Counter()
    for pair, n in pairs.items():
        as_first.update(dict.fromkeys(pair[:1] if ordered else pair, n))
        as_second.update(dict.fromkeys(pair[1:] if ordered else pair, n))
    total = pairs.total()
    return {(a, b): (n, as_first[a], as_second[b], total) for (a, b), n in pairs.items() if n >= min_count}


def g2(n11, n1p, np1, npp):
    cells = [
        (n11, n1p, np1),
        (n1p - n11, n1p, npp - np1),
        (np1 - n11, npp - n1p, np1),
        (npp - n1p - np1 + n11, npp - n1p, npp - np1),
    ]
    return 2 * sum(n * math.log(n * npp / (row * column)) for n, row, column in cells if n)
