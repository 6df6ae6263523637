"""``python -m wsd_spark`` is the `wsd-spark` command."""

from wsd_spark import main

raise SystemExit(main())
