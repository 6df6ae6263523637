"""Find senses: ``spark-submit jobs/induce.py STORE``, with the flags of `wsd-spark induce`."""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["induce", *sys.argv[1:]]))
