"""The default method: from a word's contexts to labelled senses and a tagger. See docs/method.md.

Memory is 1.2 kB for each word with a vector, and 6 kB for each context of the word at hand.
"""

from wsd_spark.methods.default.clusters import cluster_contexts
from wsd_spark.senses.agglomeration import Clusters
from wsd_spark.senses.contexts import REACH, Contexts, cut_windows
from wsd_spark.senses.description import Senses, describe_senses, induce_senses
from wsd_spark.senses.space import WordSpace
from wsd_spark.senses.tagger import NO_SENSE, Tagger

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
