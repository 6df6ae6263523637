"""Read text into a store: ``spark-submit jobs/ingest.py INPUT... --out STORE``, with the flags of `wsd-spark ingest`."""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["ingest", *sys.argv[1:]]))
