"""How the two readings differ. All was set on the development sets, with the presets' models."""

from typing import NamedTuple


class Manner(NamedTuple):
    reach: int  # word pieces on each side
    side_bytes: int  # of the text that travels with a sample
    first_look: int  # a word whose first contexts agree well enough is read no further
    task_words: int  # about a minute's work, so that progress shows
    state_weight: float  # beside the substitutes'
    lemma_columns: int  # more lemmas than this share columns
    margin: float  # two groups are one sense if their mean cosine is so far above that of the whole word
    highest_cut: float  # or if it reaches this
    coherences: tuple[float, float] | None  # a word may have one sense, and surely has; the cut falls between

    def for_instances(self) -> "Manner":
        """They are few, and given because the word has several senses, however rare the others are."""
        return self._replace(reach=max(self.reach, 16), coherences=None)


MANNERS = {
    "careful": Manner(
        reach=20,
        side_bytes=200,
        first_look=100,
        task_words=2,
        state_weight=1,
        lemma_columns=16_384,
        margin=0.06,
        highest_cut=0.35,
        coherences=(0.165, 0.205),
    ),
    "fast": Manner(
        reach=8,
        side_bytes=72,
        first_look=40,
        task_words=50,
        state_weight=0.6,
        lemma_columns=2048,
        margin=0.09,
        highest_cut=0.43,
        coherences=(0.23, 0.27),
    ),
}
