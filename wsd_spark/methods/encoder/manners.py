"""What differs between the careful and the fast reading, once a model has read. All was set on the
development sets, with the presets' models."""

from typing import NamedTuple


class Manner(NamedTuple):
    side_bytes: int  # of the text that travels with a sample
    first_look: int  # a word whose first contexts agree well enough is read no further
    task_words: int  # about a minute's work, so that progress shows
    state_weight: float  # beside the substitutes'
    lemma_columns: int  # more lemmas than this share columns
    margin: float  # two groups are one sense if their mean cosine is so far above that of the whole word
    highest_cut: float  # or if it reaches this
    doubtful_coherence: float  # from here the cut falls
    sure_coherence: float  # from here on a word has one sense, unless a group lies far from the rest


MANNERS = {
    "careful": Manner(
        side_bytes=200,
        first_look=100,
        task_words=2,
        state_weight=1,
        lemma_columns=16_384,
        margin=0.06,
        highest_cut=0.35,
        doubtful_coherence=0.165,
        sure_coherence=0.205,
    ),
    "fast": Manner(
        side_bytes=72,
        first_look=40,
        task_words=50,
        state_weight=0.6,
        lemma_columns=2048,
        margin=0.09,
        highest_cut=0.43,
        doubtful_coherence=0.23,
        sure_coherence=0.27,
    ),
}
