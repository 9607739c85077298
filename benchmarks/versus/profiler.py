"""Kernel times from the CUDA profiler, which also sees what IREE's runtime launches in this process."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping

import torch
from torch.autograd import DeviceType
from torch.profiler import ProfilerActivity, profile

ROUNDS = 7
CALLS = 10


def kernel_times(
    calls: Mapping[str, Callable[[], object]], announce: Callable[[str], None]
) -> dict[str, float]:
    """In µs: the medians of short rounds, taken in turns. One of which no kernel was seen is left out."""
    samples = defaultdict(list)
    for _ in range(ROUNDS):
        for name, call in calls.items():
            announce(name)
            if time := _round_us(call):
                samples[name].append(time)
    return {name: statistics.median(times) for name, times in samples.items()}


def _round_us(call: Callable[[], object]) -> float:
    """The sum of all that one call runs on the device."""
    _repeat(call, 3)
    with profile(activities=[ProfilerActivity.CUDA]) as profiler:
        _repeat(call, CALLS)
    durations = defaultdict(list)
    for event in profiler.events():
        if event.device_type == DeviceType.CUDA and not event.is_user_annotation:
            durations[event.name].append(event.time_range.elapsed_us())
    # The profiler may lose a record at either end of a round, which must not pass for speed.
    return sum(statistics.mean(own) * -(-len(own) // CALLS) for own in durations.values())


def _repeat(call: Callable[[], object], count: int) -> None:
    """IREE's calls wait for the device, so PyTorch's do too, and both meet the same clocks."""
    for _ in range(count):
        call()
        torch.cuda.synchronize()
