"""PCNMA's steps. They run on any engine, so a corpus on Spark and instances on one machine share them."""

from wsd_spark.methods.pcnma.stage import induce, induce_again

__all__ = ["induce", "induce_again"]
