import itertools
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import tuner
from tuner.errors import DeviceLostError
from tuner.toolchain.devices import host_processor
from tuner.tuning.trials.device_pool import DevicePool
from tuner.values.device import Device, Survey
from tuner.workers.local import LocalWorkers

CARDS = [Device("hip", f"hip://{index}", "card", index=index) for index in range(3)]


def test_work_spreads_evenly_over_busy_devices():
    pool, together = DevicePool(CARDS), threading.Barrier(6)

    def work(device):
        together.wait(timeout=60)
        return device

    with ThreadPoolExecutor(6) as threads:
        used = Counter(threads.map(pool.on_any, [work] * 6))

    assert used == dict.fromkeys(CARDS, 2)


def test_idle_devices_take_turns():
    pool = DevicePool(CARDS)

    assert [pool.on_any(lambda device: device) for _ in range(6)] == CARDS * 2
    assert [pool.on_first(lambda device: device) for _ in range(2)] == [CARDS[0]] * 2


def test_the_work_of_a_lost_device_moves_to_the_next():
    pool, tried = DevicePool(CARDS), []

    def work(device):
        tried.append(device)
        if device == CARDS[0]:
            raise DeviceLostError
        return device

    assert [pool.on_first(work), pool.on_first(work)] == [CARDS[1]] * 2
    assert tried.count(CARDS[0]) == 1


def test_losing_every_device_says_how_to_go_on():
    def work(device):
        raise DeviceLostError

    with pytest.raises(DeviceLostError, match="the same command resumes"):
        DevicePool(CARDS).on_any(work)


def test_a_slower_card_does_not_make_its_trials_look_slower(monkeypatch, tmp_path):
    """Both cards are this host's processor. On each, every candidate takes half the time of the default."""
    fast, slow = (replace(host_processor(), host=name) for name in ("fast", "slow"))
    trial, race = LocalWorkers.trial, LocalWorkers.race
    turns, raced_on = {fast: itertools.count(), slow: itertools.count()}, set()

    def uneven_trial(self, device, *args):
        time_us = (50.0 if next(turns[device]) else 100.0) * (1.08 if device == slow else 1)
        return replace(trial(self, device, *args), samples_us=(time_us,))

    def noted_race(self, device, *args):
        raced_on.add(device)
        return race(self, device, *args)

    monkeypatch.setattr(LocalWorkers, "survey", lambda self: Survey((fast, slow)))
    monkeypatch.setattr(LocalWorkers, "trial", uneven_trial)
    monkeypatch.setattr(LocalWorkers, "race", noted_race)

    run = tuner.search("matmul", shape="32x32x8", dtype="f32", target="cpu", trials=3, out=tmp_path)

    timed = [t.measurement for t in run.results[0].trials if t.measurement.status == "ok"]
    assert {measurement.device for measurement in timed} == {str(fast), str(slow)}
    assert [measurement.time_us for measurement in timed] == pytest.approx([50.0] * len(timed))
    assert raced_on == {fast}
