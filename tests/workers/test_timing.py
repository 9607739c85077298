"""Timing under noise, on a clock that the tests move."""

import random
import statistics

import pytest

from tuner.tuning.finals.ranking import beats
from tuner.workers import timing


class Device:
    """A call costs 0.8 ms beyond its kernels, and `delays` more."""

    def __init__(self, delays):
        self.now, self.calls, self.delays = 0.0, 0, delays

    def stopwatch(self, kernel_us, drift=0.0):
        def run(count):
            self.now += 8e-4 + count * kernel_us * 1e-6 * (1 + drift * self.now) + self.delays(self.calls)
            self.calls += 1

        return timing.Stopwatch(run, timing.seconds_of(lambda: run(1)))


@pytest.fixture
def device(monkeypatch):
    made = Device(lambda call: 0)
    monkeypatch.setattr(timing, "time", type("Clock", (), {"perf_counter": lambda: made.now}))
    return made


@pytest.mark.parametrize("kernel_us", [3, 200, 5000])
def test_the_cost_of_a_call_is_left_out(device, kernel_us):
    assert device.stopwatch(kernel_us).sample_us() == pytest.approx(kernel_us, rel=1e-3)


def test_delays_while_the_repeats_are_chosen_do_not_last(device):
    device.delays = lambda call: 0.01 if call < 4 else 5e-5 * (call % 2 == 1)
    assert min(timing.trial_samples(device.stopwatch(50).sample_us, 1e9)) == pytest.approx(50, rel=0.02)


def test_a_trial_sees_through_random_delays(device):
    noise = random.Random(0)
    device.delays = lambda call: noise.uniform(0.001, 0.015) * (noise.random() < 0.3)
    times = [min(timing.trial_samples(device.stopwatch(700).sample_us, 900)) for _ in range(200)]
    assert sum(abs(time / 700 - 1) > 0.02 for time in times) <= 6


@pytest.mark.parametrize(("kernel_us", "samples"), [(700, 4), (2000, 2), (50_000, 1)])
def test_hopeless_kernels_get_fewer_timings(device, kernel_us, samples):
    assert len(timing.trial_samples(device.stopwatch(kernel_us).sample_us, 900)) == samples


def test_drift_picks_no_winner_among_equals(device):
    first, second = timing.in_turns([device.stopwatch(700, drift=1).sample_us for _ in range(2)])
    assert max(first) > 1.1 * min(first)
    assert not beats(first, second) and not beats(second, first)


def test_noise_is_a_tie_and_a_lead_is_not():
    noise = random.Random(0)

    def samples(time_us):
        return [noise.gauss(time_us, 2) for _ in range(timing.ROUNDS)]

    assert sum(beats(samples(100), samples(100)) for _ in range(1000)) <= 2
    assert statistics.mean(beats(samples(90), samples(100)) for _ in range(1000)) > 0.99
