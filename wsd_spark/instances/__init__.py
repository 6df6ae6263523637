"""Instances to cluster: Senseval-2 and SemEval-2010 XML, tables and plain texts.

Files are read whole, so memory is a few times their uncompressed size.
"""

from wsd_spark.instances.instance import Instance
from wsd_spark.instances.reading import read_answers, read_instances

__all__ = ["Instance", "read_answers", "read_instances"]
