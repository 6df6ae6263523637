"""What `Store.teach` returns for each word."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class LessonReport:
    """What teaching has made of one word."""

    edit: int
    """The number of its edit."""
    accuracy: float | None
    """The mean over the senses of the share of examples that the other examples recognise."""
    senses: pd.DataFrame
    """Each sense's ``count`` and ``examples``, and how many of those were ``tested`` and ``recognised``."""
    without_sense: int
    """How many occurrences in the corpus fit none of the senses."""
    questions: pd.DataFrame
    """The lines to label next, and the candidates for a new sense. Fill in ``sense``, and teach it."""
