"""One gold sense for each instance, and the filters that leave rare senses out (Purandare 2004)."""

from collections import Counter
from collections.abc import Iterable, Mapping


def single_senses(tags: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """For each instance of one word, that of its tags which is the most frequent for the word."""
    frequency = Counter(tag for own in tags.values() for tag in own)
    return {instance: min(own, key=lambda tag: (-frequency[tag], tag)) for instance, own in tags.items()}


def frequent_senses(senses: Iterable[str], *, rank: int | None = None, percent: float = 0) -> set[str]:
    """The senses among the ``rank`` most frequent, ties kept, that have ``percent`` of the instances or more.

    ``senses`` has an item for each instance of one word.
    """
    frequency = Counter(senses)
    counts = sorted(frequency.values(), reverse=True)
    least = counts[rank - 1] if rank is not None and rank <= len(counts) else 0
    total = frequency.total()
    return {sense for sense, count in frequency.items() if count >= least and 100 * count / total >= percent}
