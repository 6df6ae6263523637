"""Annotate a corpus, with the flags of `wsd-spark annotate`.

spark-submit jobs/annotate.py STORE
"""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["annotate", *sys.argv[1:]]))
