"""The demand of the wgmma kernel, as that of its busiest workgroup. Its costs are fitted to an H100."""

from functools import cache

import numpy as np

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import tiles
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.kernels import hopper
from tuner.schedules.kernels.attention import mask_bytes_per_score
from tuner.schedules.kernels.hopper import WARPGROUP_ROWS
from tuner.schedules.kernels.work import Sequences, Work
from tuner.values.problem import Problem
from tuner.values.target import Target

# These scale the cost model, which is that of `mma.sync` and plain loads, to `wgmma` and `cp.async`.
_MATRIX_SHARE, _TRAFFIC_SHARE = 0.31, 0.54
# A warp's instructions: for each key, more if it looks for the maximum, and for each step.
_KEY_OPS, _MAXIMUM_OPS, _STEP_OPS = 2.0, 0.55, 53
# Its wait for its own products, for each key at a head of 64, if no other warpgroup fills the gap.
_WAIT_OPS = {"none": 1.64, "products": 1.4, "softmax": 1.14}
# Starting and storing an item take as long as this many keys.
_ITEM_KEYS = 66
# What is saved on a warpgroup without queries.
_IDLE_SAVING = 0.5
# As bytes stored: launching one more workgroup, and merging one more part.
_LAUNCH_BYTES, _MERGE_BYTES = 230_000, 157_000
_MOST_DEALT_ROUNDS = 16


def demand(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    width, mask_bytes = problem.size("k1") + problem.size("n"), mask_bytes_per_score(problem)
    tile_m, tile_k = knobs.size("tile_m", 128), knobs.size("tile_k", 128)
    occupancy, split = knobs.size("occupancy", 1), knobs.size("split_k", 1)
    persistent, warpgroups = knobs.number("persistent"), tile_m / WARPGROUP_ROWS

    @cache
    def load(height: int, step: int, parts: int, per_unit: int, stays: int) -> tuple[int, int, float]:
        work = hopper.work_of(problem, target, height, step, parts, per_unit * stays)
        return _load(work, per_unit * target.compute_units)

    columns = (own.astype(int).tolist() for own in (tile_m, tile_k, split, occupancy, persistent))
    workgroups, rounds, steps = np.array([*map(load, *columns)]).reshape(-1, 3).T
    waits = sum(knobs.equals("overlap", name) * ops for name, ops in _WAIT_OPS.items()) * width / 128
    sharing = warpgroups * np.ceil(workgroups / target.compute_units)
    key_ops = _KEY_OPS + _MAXIMUM_OPS * (1 - knobs.number("lazy_rescale")) + mask_bytes / 2 + waits / sharing
    nothing = np.zeros(len(knobs))
    return GpuDemand(
        workgroups=workgroups,
        waves=4 * warpgroups,
        steps=steps,
        matrix_flops=_MATRIX_SHARE * 2 * 16 * tile_k * width,
        vector_ops=tile_k * key_ops + _STEP_OPS,
        shared_traffic=nothing,
        global_traffic=tile_k * (_TRAFFIC_SHARE * 2 * width + tile_m * mask_bytes),
        load_bytes=nothing + tiles.WIDEST_LOAD,
        end_bytes=_LAUNCH_BYTES * (1 - persistent) * (rounds - 1) + _MERGE_BYTES * (split - 1),
        # The kernel's rules have made sure that its workgroups fit.
        shared_bytes=nothing,
        registers=nothing + tiles.ADDRESS_REGISTERS,
        spills=nothing,
        prefetched=nothing == 0,
        waves_per_eu=nothing,
    )


def _load(work: Work, room: int) -> tuple[int, int, float]:
    """The workgroups that run at once, of `room` at most, and the items and the steps of the busiest."""
    sequences = Sequences(work.problem)
    idle = 1 - np.ceil(work.heights() / WARPGROUP_ROWS) * WARPGROUP_ROWS / work.tile_m
    steps = np.resize(np.ceil(sequences.steps(work.tile_m, work.tile_k) / work.split), len(idle))
    costs = (steps + _ITEM_KEYS / work.tile_k) * (1 - _IDLE_SAVING * idle)
    count = sequences.count * work.split
    at_once = min(len(costs) * count, room)
    rounds = -(-len(costs) * count // at_once)
    if rounds > _MOST_DEALT_ROUNDS:
        return at_once, rounds, costs.sum() * count / at_once + costs.mean() / 2
    ordered = np.sort(costs)[::-1].repeat(count) if work.section > 1 else np.tile(costs, count)
    dealt = np.pad(ordered, (0, rounds * at_once - len(ordered))).reshape(rounds, at_once)
    return at_once, rounds, (dealt[::2].sum(0) + dealt[1::2, ::-1].sum(0)).max()
