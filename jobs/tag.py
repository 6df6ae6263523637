"""Tag occurrences, with the flags of `wsd-spark tag`.

spark-submit jobs/tag.py STORE [INPUT...]
"""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["tag", *sys.argv[1:]]))
