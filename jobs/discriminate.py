"""Cluster instances: ``spark-submit jobs/discriminate.py FILE...``, with the flags of the command."""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["discriminate", *sys.argv[1:]]))
