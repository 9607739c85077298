"""The demand of a product's wgmma kernel, as that of its busiest multiprocessor. It is fitted to an H100."""

from dataclasses import dataclass

import numpy as np

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import tiles
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.kernels.product import BATCH, COLUMN, DEPTH, ROW, Factor, Product, product_of
from tuner.schedules.kernels.windows import window_of
from tuner.values.problem import Problem
from tuner.values.target import Target

_PANEL = 64


@dataclass(frozen=True)
class WgmmaCosts:
    """The shares scale the cost model, which is that of `mma.sync`. A fixed cost counts as bytes stored."""

    matrix_share: float = 0.39
    # A product takes as long as if it had this many more columns.
    extra_columns: float = 36
    traffic_share: float = 0.39
    # What lines that straddle cache lines add, and the cost of gathering a factor's elements.
    straddling: float = 1.2
    gathering: float = 8
    # That cost falls with this power of the warpgroups that copy.
    sharing: float = 0.1
    # The same two for windows, for each load and store that an element needs.
    windowing: float = 8
    window_sharing: float = 0.5
    # As bytes loaded in each step, if there are only two stages.
    waiting_bytes: float = 1000
    item_bytes: float = 2000
    # For each result: a store of its own, and each op of the consumers.
    run_bytes: float = 66
    consumer_bytes: float = 0.2
    # What remains of an item's end when another team or workgroup works meanwhile.
    exposed_share: float = 0.8
    split_bytes: float = 207_000
    merge_share: float = 19
    # What a cluster of four or eight loses, since not all multiprocessors can form one.
    crowding: float = 1.1


COSTS = WgmmaCosts()


def demand(problem: Problem, target: Target, knobs: KnobColumns, costs: WgmmaCosts = COSTS) -> GpuDemand:
    product, units = product_of(problem), target.compute_units
    tile_m, tile_n, tile_k = (knobs.size(name, 128) for name in ("tile_m", "tile_n", "tile_k"))
    split, occupancy, teams = knobs.size("split_k", 1), knobs.size("occupancy", 1), knobs.number("ping_pong")
    rows = np.minimum(tile_m, product.size(ROW))
    items = product.size(BATCH) * np.ceil(product.size(ROW) / tile_m) * np.ceil(product.size(COLUMN) / tile_n)
    crowded = (split > 2) & (items * split > 0.9 * units * occupancy)
    rounds = np.ceil(items * split / units) * (1 + costs.crowding * crowded)
    copiers = knobs.size("producers", 1) * occupancy
    loaded = sum(
        _loaded_bytes(product, factor, lines, copiers, costs) * tile_k
        for factor, lines in zip(product.factors, (rows, tile_n), strict=True)
    )
    per_result = (
        costs.run_bytes / knobs.size("thread_n", 4) + costs.consumer_bytes * problem.fusion.consumer_ops
    )
    item_end = costs.item_bytes + rows * tile_n * per_result / split
    exposed = np.where(teams + occupancy > 1, 1 + costs.exposed_share * (rounds - 1), rounds)
    merging = (split > 1) * (costs.split_bytes + costs.merge_share * rows * tile_n)
    nothing = np.zeros(len(knobs))
    return GpuDemand(
        workgroups=np.minimum(items * split, units),
        waves=nothing + 4,
        steps=rounds * np.ceil(product.size(DEPTH) / tile_k / split),
        matrix_flops=costs.matrix_share * 2 * tile_m * (tile_n + costs.extra_columns) * tile_k / 4,
        vector_ops=nothing,
        shared_traffic=nothing,
        global_traffic=loaded + costs.waiting_bytes / (knobs.size("stages", 2) * occupancy - 1).clip(1),
        load_bytes=nothing + tiles.WIDEST_LOAD,
        end_bytes=exposed * item_end + merging,
        # The kernel's rules have made sure that its workgroups fit.
        shared_bytes=nothing,
        registers=nothing + tiles.ADDRESS_REGISTERS,
        spills=nothing,
        prefetched=nothing == 0,
        waves_per_eu=nothing,
    )


def _loaded_bytes(
    product: Product, factor: Factor, lines: np.ndarray, copiers: np.ndarray, costs: WgmmaCosts
) -> np.ndarray:
    """For each place along the depth."""
    if window := window_of(product, factor):
        slowing = costs.windowing * (1 + len(window.loads) / window.taps) / window.run
        padded = np.ceil(lines / _PANEL) * _PANEL
        return np.asarray(costs.traffic_share * 2 * padded * slowing / copiers**costs.window_sharing)
    if factor.run == 1:
        return np.asarray(costs.traffic_share * 2 * lines * costs.gathering / copiers**costs.sharing)
    straddles = (factor.stored.shape[-1] or _PANEL) % _PANEL > 0
    ragged = (factor.along != DEPTH) & (lines % _PANEL > 0)
    slowing = 1 + costs.straddling * (straddles | ragged)
    return np.asarray(costs.traffic_share * 2 * lines * slowing)
