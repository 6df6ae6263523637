"""The default method: from a word's contexts to labelled senses and a tagger. See docs/method.md.

Memory is 1.2 kB for each word with a vector, and 6 kB for each context of the word at hand.
"""

from wsd_spark.senses.induction.agglomeration import Clusters
from wsd_spark.senses.induction.clusters import cluster_contexts
from wsd_spark.senses.induction.contexts import REACH, Contexts, cut_windows
from wsd_spark.senses.induction.senses import Senses, describe_senses, induce_senses
from wsd_spark.senses.induction.space import WordSpace
from wsd_spark.senses.induction.tagger import NO_SENSE, Tagger

__all__ = [
    "NO_SENSE",
    "REACH",
    "Clusters",
    "Contexts",
    "Senses",
    "Tagger",
    "WordSpace",
    "cluster_contexts",
    "cut_windows",
    "describe_senses",
    "induce_senses",
]
