"""Counts the work of a dispatch, and explains a gain that is too large to take on trust."""

import contextlib

import numpy as np

from tuner.errors import COMPILE_FAILURES
from tuner.schedules.kernels.work import Sequences
from tuner.schedules.kinds import KERNEL
from tuner.schedules.registry import kind_of
from tuner.tuning.trials.testbed import Testbed
from tuner.values.dispatch import Dispatch
from tuner.values.dtypes import short_name
from tuner.values.kernel import KernelStats
from tuner.values.measurement import Source, mean_us
from tuner.values.numbers import counted, figure
from tuner.values.problem import Problem
from tuner.values.result import DispatchResult
from tuner.values.roofline import Roofline
from tuner.values.target import Target

HUGE_GAIN = 20.0


def roofline_of(dispatch: Dispatch, target: Target) -> Roofline:
    """Over several lengths, the work is a geometric mean. The CPU's nominal bandwidth is left out."""

    def mean(counts: list[float]) -> int:
        return round(mean_us(counts)) if all(counts) else 0

    problems = [own.problem for own in dispatch.ranked]
    return Roofline(
        mean([own.flops * unmasked_share(own) if own else 0 for own in problems]),
        mean([own.byte_size for own in dispatch.ranked]),
        target.peak_tflops.get(short_name(dispatch.problem.dtype)) if dispatch.problem else None,
        target.bandwidth_tbps if target.is_gpu else None,
    )


def unmasked_share(problem: Problem) -> float:
    """The share of attention's scores that its mask keeps. It is 1 unless the mask is known to be a band."""
    band = problem.fusion.band
    if band is None:
        return 1.0
    keys = problem.size("k2")
    queries, end = np.arange(Sequences(problem).length), min(keys, keys if band.limit is None else band.limit)
    first = 0 * queries if band.lowest is None else np.maximum(queries + band.lowest, 0)
    last = end if band.highest is None else np.minimum(queries + band.highest + 1, end)
    return float(np.maximum(last - first, 0).mean() / keys)


def gain_note(testbed: Testbed, dispatch: Dispatch, result: DispatchResult) -> str:
    """Why the speed-up is huge, from what is known of the default's kernel. Empty for a usual gain."""
    if (result.speedup or 0) < HUGE_GAIN:
        return ""
    default = None
    with contextlib.suppress(*COMPILE_FAILURES):
        default = testbed.workers.build(testbed.job(dispatch, None, patient=True)).kernel
    causes = _weaknesses(default, result) if default else []
    skips_scores = result.config is not None and kind_of(result.config) == KERNEL
    if skips_scores and dispatch.problem and (kept := unmasked_share(dispatch.problem)) < 1:
        causes.append(f"computes every score, though the mask keeps {figure(100 * kept)}% of them")
    if result.splits > 1:
        causes.append("does not split the reduction, which leaves most of the card idle")
    share = result.limits.share(result.default_us)
    how_slow = f"reaches only {figure(100 * share)}% of the card's limit" if share else "is very slow here"
    note = f"the gain is so large because IREE's default {how_slow}"
    note += f": it {', and '.join(causes)}" if causes else ""
    if result.source is Source.ESTIMATED:
        note += "; the estimate of so slow a kernel is rough, so do not quote the ratio"
    return note


def _weaknesses(default: KernelStats, result: DispatchResult) -> list[str]:
    winner, causes = result.kernel, []
    if default.matrix_ops == 0 and winner and winner.matrix_ops:
        causes.append("uses no matrix instruction")
    if default.spills:
        causes.append(f"spills {counted(default.spills, 'register')}")
    return causes
