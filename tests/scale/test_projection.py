import pytest

from benchmarks.speed.cluster import SECONDS_PER_TASK, Cost, Step, Trace
from benchmarks.speed.projection import extrapolate


def trace(driver, **steps):
    return Trace(4, Cost(driver), [Step(label, list(map(Cost, tasks))) for label, tasks in steps.items()])


def test_steps_grow_in_a_straight_line_and_a_serial_one_stays_serial():
    small = trace(1, read=[2], sort=[3], cluster=[5, 5])
    large = trace(2, read=[2, 2], sort=[4], cluster=[4, 4])
    grown = extrapolate(small, large, 11)
    assert [len(step.tasks) for step in grown.steps] == [12, 1, 2]
    assert grown.seconds() == pytest.approx(12 + 3 * 2 + 14 + 4 + 5 * SECONDS_PER_TASK)
