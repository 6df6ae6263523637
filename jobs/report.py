"""Write the report, with the flags of `wsd-spark report`.

spark-submit jobs/report.py STORE
"""

import sys

from wsd_spark import main

if __name__ == "__main__":
    sys.exit(main(["report", *sys.argv[1:]]))
