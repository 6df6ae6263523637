"""Count and score pairs, with the flags of `wsd-spark count`.

spark-submit jobs/count.py INPUT... --out STORE
"""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["count", *sys.argv[1:]]))
