"""Kernel times from the CUDA profiler, which also sees what IREE's runtime launches in this process."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import torch
from torch.autograd import DeviceType
from torch.profiler import ProfilerActivity, profile

from tuner.workers.timing import seconds_of

ROUNDS = 7
CALLS = 10

_SLOW_CALL_SECONDS = 0.005
# One round is enough for a contender that takes this many times as long as the fastest.
_FAR_BEHIND = 3


@dataclass(frozen=True)
class Timing:
    """`us` is the sum of all that one call runs on the device, and `kernels` has its parts by name."""

    us: float
    kernels: Mapping[str, float]


def kernel_times(
    calls: Mapping[str, Callable[[], object]], announce: Callable[[str], None]
) -> dict[str, Timing]:
    """The medians of short rounds, taken in turns. One of which no kernel was seen is left out."""
    samples: dict[str, list[Timing]] = defaultdict(list)
    running = list(calls)
    for _ in range(ROUNDS):
        for name in running:
            announce(name)
            if (timing := _round(calls[name])).us:
                samples[name].append(timing)
        fastest = {name: min(timing.us for timing in own) for name, own in samples.items()}
        limit = _FAR_BEHIND * min(fastest.values(), default=0)
        running = [name for name in running if fastest.get(name, 0) <= limit]
    return {
        name: Timing(statistics.median(t.us for t in own), own[0].kernels) for name, own in samples.items()
    }


def _round(call: Callable[[], object]) -> Timing:
    slow = seconds_of(lambda: _repeat(call, 1)) > _SLOW_CALL_SECONDS
    warm_ups, count = (0, 3) if slow else (2, CALLS)
    _repeat(call, warm_ups)
    with profile(activities=[ProfilerActivity.CUDA]) as profiler:
        _repeat(call, count)
    durations = defaultdict(list)
    for event in profiler.events():
        if event.device_type == DeviceType.CUDA and not event.is_user_annotation:
            durations[event.name].append(event.time_range.elapsed_us())
    # The profiler may lose a record at either end of a round, which must not pass for speed.
    kernels = {name: statistics.mean(own) * -(-len(own) // count) for name, own in durations.items()}
    return Timing(sum(kernels.values()), kernels)


def _repeat(call: Callable[[], object], count: int) -> None:
    """IREE's calls wait for the device, so PyTorch's do too, and both meet the same clocks."""
    for _ in range(count):
        call()
        torch.cuda.synchronize()
