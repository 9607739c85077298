"""The scheduler, on made-up studies and a clock that counts their trials."""

import contextlib
import math
from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from tuner.errors import EmptySpaceError
from tuner.tuning.trials import scheduler
from tuner.tuning.trials.scheduler import OPENING_TRIALS, Scheduler, Stake
from tuner.tuning.trials.testbed import Cutoff

CAPACITY = 4


class Bench:
    """Each finished trial takes a second. `order` has the studies' names as their trials began."""

    def __init__(self, monkeypatch):
        self.now, self.order, self.open, self.most_open, self.most_in_flight = 0.0, [], set(), 0, 0
        self.loops = {}
        monkeypatch.setattr(scheduler, "time", SimpleNamespace(monotonic=lambda: self.now))

    def stake(self, name, default_us, best_us=None, floor_us=1.0, budget=64, window=CAPACITY, **more):
        loop = self.loops[name] = Loop(self, name, best_us or default_us, budget, window)

        def opened():
            self.open.add(name)
            self.most_open = max(self.most_open, len(self.open))
            return loop

        return Stake(opened, lambda: self.open.remove(name), 1, default_us, floor_us, **more)

    def run(self, stakes, deadline=math.inf, **options):
        bed = SimpleNamespace(
            capacity=CAPACITY, measuring=False, threads=contextlib.nullcontext, cutoff=Cutoff()
        )
        Scheduler(bed, contextlib.nullcontext).run(stakes, deadline, **options)


class Loop:
    def __init__(self, bench, name, time_us, budget, window):
        self.bench, self.name, self.time_us, self.budget, self.window = bench, name, time_us, budget, window
        self.begun, self.best_us, self.in_flight = 0, math.inf, set()

    @property
    def has_room(self):
        return len(self.in_flight) < self.window and self.begun < self.budget

    def begin(self, threads):
        future, bench = Future(), self.bench
        future.set_result(None)
        self.in_flight.add(future)
        self.begun += 1
        bench.order.append(self.name)
        bench.most_in_flight = max(bench.most_in_flight, sum(len(o.in_flight) for o in bench.loops.values()))
        return future

    def finish(self, future):
        self.in_flight.remove(future)
        self.bench.now += 1
        self.best_us = self.time_us


@pytest.fixture
def bench(monkeypatch):
    return Bench(monkeypatch)


def test_every_heavy_dispatch_has_its_opening_before_any_has_more(bench):
    times = {"a": 900, "b": 60, "c": 30, "light": 2}
    bench.run([bench.stake(name, time_us) for name, time_us in times.items()], 100)
    opening = bench.order[: 3 * OPENING_TRIALS]
    assert [opening.count(name) for name in times] == [OPENING_TRIALS] * 3 + [0]
    assert opening[0] == "a" and set(opening[:9]) == {"a", "b", "c"}


def test_the_other_trials_go_where_the_floor_is_farthest(bench):
    stakes = [bench.stake("near", 1000, 100, floor_us=95), bench.stake("far", 1000, 100, floor_us=20)]
    bench.run(stakes, 40)
    assert bench.order.count("far") > 2 * bench.order.count("near") >= 2 * OPENING_TRIALS


def test_a_light_dispatch_gets_trials_once_the_heavy_one_is_tuned(bench):
    bench.run([bench.stake("heavy", 10_000, 50, floor_us=45), bench.stake("light", 20)], 30)
    assert bench.order.count("light") >= OPENING_TRIALS


def test_time_is_left_for_the_finals(bench):
    bench.run([bench.stake("a", 100, budget=1000, finals_trials=20)], 100)
    assert 75 <= bench.now <= 90


@pytest.mark.parametrize(("insist", "trials"), [(True, 1), (False, 0)])
def test_with_no_time_there_is_one_trial_at_most(bench, insist, trials):
    bench.run([bench.stake("light", 10), bench.stake("heavy", 100)], -1, insist=insist)
    assert bench.order == ["heavy"] * trials


def test_studies_with_small_windows_fill_the_cores_together(bench):
    bench.run([bench.stake(name, 10, budget=3, window=1) for name in "abcdefgh"])
    assert bench.most_in_flight == bench.most_open == CAPACITY
    assert sorted(bench.order) == sorted("abcdefgh" * 3) and not bench.open


def test_few_studies_are_open_at_once_under_a_time_limit(bench):
    bench.run([bench.stake(number, 10, budget=8) for number in range(40)], 10_000)
    assert len(bench.order) == 320 and bench.most_open <= scheduler._MOST_OPEN + 1


def test_an_error_ends_one_study_alone(bench):
    def refuse():
        raise EmptySpaceError("nothing is legal")

    broken = Stake(refuse, pytest.fail)
    bench.run([broken, bench.stake("a", 10, budget=5)])
    assert str(broken.error) == "nothing is legal" and bench.order == ["a"] * 5
