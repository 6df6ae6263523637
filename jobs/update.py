"""Take in what is new in an archive, with the flags of `wsd-spark update`.

spark-submit jobs/update.py STORE INPUT...
"""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["update", *sys.argv[1:]]))
