"""Find senses, with the flags of `wsd-spark induce`.

spark-submit jobs/induce.py STORE
"""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["induce", *sys.argv[1:]]))
