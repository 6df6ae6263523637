"""Read text into a store, with the flags of `wsd-spark ingest`.

spark-submit jobs/ingest.py INPUT... --out STORE
"""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["ingest", *sys.argv[1:]]))
