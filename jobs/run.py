"""Run all stages, with the flags of `wsd-spark run`.

spark-submit jobs/run.py INPUT... --out STORE
"""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
