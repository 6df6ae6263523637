"""Count and score pairs: ``spark-submit jobs/count.py INPUT... --out STORE``, with the flags of `wsd-spark count`."""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["count", *sys.argv[1:]]))
