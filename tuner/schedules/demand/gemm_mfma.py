"""The demand of the MFMA kernel for matrix products. Its instructions were counted in the emulator."""

from collections.abc import Sequence
from dataclasses import fields

import numpy as np

from tuner.schedules.demand import tiles
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.kernels.gemm_mfma_copies import WORD, Transfer
from tuner.schedules.kernels.gemm_mfma_plan import MfmaPlan
from tuner.schedules.kernels.product import COLUMN, DEPTH, ROW
from tuner.values.dtypes import byte_size

_CHUNK_REGISTERS = 4
_OTHER_REGISTERS = 12
# The addresses of a tile whose swizzle has a long period, and the words that are being transposed.
_TRANSPOSING_REGISTERS = 8
# To find the offset of a depth that spans several loops.
_DIVIDING_OPS = 12
# To test one coordinate of a load.
_TESTING_OPS = 3
_BARRIER_OPS = 4


def registers(plan: MfmaPlan) -> int:
    chunks = plan.burst * (plan.rows + plan.columns)
    copying = sum(
        copy.pieces.registers + _offsets(plan, copy) + copy.transposes * _TRANSPOSING_REGISTERS
        for copy in plan.copies
    )
    return plan.sums + chunks * _CHUNK_REGISTERS + copying + _OTHER_REGISTERS


def demand(plans: Sequence[MfmaPlan]) -> GpuDemand:
    figures = {id(plan): _figures(plan) for plan in {id(plan): plan for plan in plans}.values()}
    return GpuDemand(*(np.array([figures[id(p)][own.name] for p in plans]) for own in fields(GpuDemand)))


def _figures(plan: MfmaPlan) -> dict[str, float]:
    """In turns, one wave's accesses to memory are taken to cost the other's products nothing."""
    grid, problem, copies = plan.grid, plan.problem, plan.copies
    height, width = (min(grid.tile(role), grid.product.size(role)) for role in (ROW, COLUMN))
    reads = plan.slices * (plan.rows + plan.columns)
    if plan.config["ping_pong"]:
        waiting = 4 * plan.slices // plan.burst * _BARRIER_OPS
    else:
        barriers = 3 - plan.config.number("stages")
        waiting = barriers * _BARRIER_OPS + reads + sum(copy.pieces.accesses for copy in copies)
    loads = sum(copy.pieces.passes * copy.pieces.loads for copy in copies)
    stored_bytes = byte_size(problem.stored_dtype)
    return {
        "workgroups": grid.timed_items,
        "waves": plan.subgroups,
        "steps": grid.count(DEPTH),
        "matrix_flops": 2 * grid.tile_m * grid.tile_n * grid.tile_k / plan.subgroups,
        "vector_ops": waiting + sum(_arithmetic(plan, copy) for copy in copies),
        "shared_traffic": reads * plan.threads * tiles.WIDEST_LOAD
        + plan.stage_bytes * tiles.SHARED_STORE_COST,
        "global_traffic": sum(map(_cache_bytes, copies, (height, width))),
        "load_bytes": plan.stage_bytes / (loads * plan.threads),
        "end_bytes": height * width * stored_bytes,
        "shared_bytes": plan.shared_bytes,
        "registers": registers(plan),
        "spills": 0,
        "prefetched": True,
        "waves_per_eu": plan.config.number("waves_per_eu"),
    }


def _cache_bytes(copy: Transfer, lines: int) -> float:
    depth = np.array(copy.walks[1].tile)
    return float(tiles.line_bytes(np.array(lines), depth, copy.pieces.width, not copy.transposes))


def _depths(copy: Transfer) -> int:
    """How many places along the depth a thread has to find in a step."""
    return copy.pieces.depth_passes * (1 if copy.has_even_pieces else copy.pieces.loads)


def _offsets(plan: MfmaPlan, copy: Transfer) -> int:
    """The registers that keep a thread's places in a factor from step to step."""
    (lines, depth), pieces, padded = copy.walks, copy.pieces, len(copy.factor.padded_axes)
    is_regular = lines.is_even and plan.grid.is_exact(lines.role)
    per_depth = 0 if depth.is_even and plan.grid.is_exact(DEPTH) else 1 + (not depth.is_even)
    return pieces.line_passes * ((not is_regular) + padded) + _depths(copy) * per_depth


def _arithmetic(plan: MfmaPlan, copy: Transfer) -> float:
    """The instructions of one step that find a thread's offsets, and pack and transpose its pieces."""
    pieces, depth = copy.pieces, copy.walks[1]
    tests = len(copy.factor.padded_axes) + (not plan.grid.is_exact(DEPTH))
    finding = pieces.passes * pieces.loads * tests * _TESTING_OPS
    if not depth.is_even:
        finding += _depths(copy) * (_DIVIDING_OPS + pieces.line_passes)
    if pieces.load_bytes < WORD:
        return finding + pieces.passes * pieces.loads * (1 - pieces.width / WORD)
    return finding + copy.transposes * pieces.registers * (3 - pieces.width)
