from wsd_spark.engine.progress import Pace


def test_the_time_left_follows_from_the_rate():
    pace = Pace(100, 0)
    assert pace.describe(130, 0, 200) == "0 of 200 tasks, 30 s so far"
    assert pace.describe(160, 2, 200) == "2 of 200 tasks, 2.0 a minute, about 1 h 39 min left"
    assert pace.describe(160, 2, 12).endswith("about 5 min left")
    assert pace.describe(185, 2, 3) == "2 of 3 tasks, 2.0 a minute, under a minute left"
    assert pace.describe(280, 2, 12) == "2 of 12 tasks, 1.0 a minute, about 10 min left"


def test_the_quick_start_of_a_resumed_run_is_forgotten():
    pace = Pace(0, 0)
    pace.describe(10, 500, 600)
    *_, line = (pace.describe(10 + 60 * minute, 500 + minute, 600) for minute in range(1, 21))
    assert line == "520 of 600 tasks, 1.0 a minute, about 1 h 20 min left"
