"""Tag occurrences: ``spark-submit jobs/tag.py STORE [INPUT...]``, with the flags of `wsd-spark tag`."""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["tag", *sys.argv[1:]]))
