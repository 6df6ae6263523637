"""Make word vectors, with the flags of `wsd-spark embed`.

spark-submit jobs/embed.py STORE
"""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["embed", *sys.argv[1:]]))
