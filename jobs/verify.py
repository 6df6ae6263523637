"""Check a store and repair it, with the flags of `wsd-spark verify`.

spark-submit jobs/verify.py STORE --repair
"""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["verify", *sys.argv[1:]]))
