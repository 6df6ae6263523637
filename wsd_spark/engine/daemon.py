"""Spark's Python daemon for local mode, made quicker to start and to hand a task.

Spark puts zip files first on the workers' path. Nothing imported from them is kept compiled, and Python
reads their directories again before every task. In local mode the same packages are installed anyway.
"""

import gc
import importlib
import sys

if __name__ == "__main__":
    sys.path[:] = [entry for entry in sys.path if not entry.endswith((".zip", ".jar"))]
    for entry in [entry for entry in sys.path_importer_cache if ".zip" in entry or ".jar" in entry]:
        del sys.path_importer_cache[entry]
    daemon = importlib.import_module("pyspark.daemon")
    # Imported once before the workers fork, and kept out of the collection that follows every task.
    for module in "pandas", "wsd_spark.engine.spark_engine", "wsd_spark.counts.stage":
        importlib.import_module(module)
    gc.freeze()
    daemon.manager()
