"""The demand of reductions and elementwise dispatches, which wait on memory."""

from collections.abc import Mapping
from math import prod

import numpy as np

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import tiles
from tuner.schedules.demand.records import CpuDemand, GpuDemand
from tuner.values.dtypes import byte_size
from tuner.values.problem import Operand, Problem, terms
from tuner.values.target import Target

_SECTOR_BYTES = 32
# Starting a workgroup keeps a compute unit as busy as moving this many bytes would.
_LAUNCH_BYTES = 1024
_OPS_PER_ELEMENT = 2
_OPS_PER_ACCESS = 4

Sizes = Mapping[str, np.ndarray]


def narrowest_dtype(problem: Problem) -> str:
    """Of the main input and the results."""
    return min((tensor.dtype for tensor in (problem.inputs[0], *problem.writes)), key=byte_size)


def vector_widths(problem: Problem) -> list[int]:
    """Powers of two, up to the elements that fill the widest load of the main input or of the result."""
    narrowest = byte_size(narrowest_dtype(problem))
    return [width for width in (1, 2, 4, 8, 16) if width * narrowest <= tiles.WIDEST_LOAD]


def rows_on_lanes(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    """Each op that reduces or stores whole rows is a pass. A row that fits one step is loaded only once."""
    lanes, k = target.subgroup_size, problem.size("k")
    along_m, along_k = knobs.size("subgroups_m", 1), knobs.size("subgroups_k", 1)
    thread = {"m": knobs.size("thread_m", 1), "k": knobs.size("thread_k", 1)}
    tile = {"m": knobs.size("tile_m", 1), "k": knobs.size("tile_k", along_k * lanes * thread["k"])}
    sums = max(sum(bool(stage.combiner) for stage in problem.stages), 1)
    passes = sums + any("k" in _roles(problem, result) for result in problem.writes)
    sweeps = _sweeps(problem, tile["k"])
    shuffles = sums * thread["m"] * (np.log2(lanes) + np.where(along_k > 1, 4 + along_k, 0))
    rereads = np.where(tile["k"] >= k, 1, passes)
    # In a loop, LLVM often loses sight of the alignment, and splits the wide accesses.
    thread["k"] = np.where(tile["k"] >= k, thread["k"], np.ceil(thread["k"] / 4))
    return _on_gpu(problem, target, knobs, tile, thread, along_m * along_k, sweeps, rereads, shuffles)


def rows_on_threads(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    tile = {"m": knobs.size("tile_m", target.subgroup_size), "k": knobs.size("tile_k", 1)}
    thread = {"m": knobs.size("thread_m", 1), "k": tile["k"]}
    waves = np.ceil(tile["m"] / thread["m"] / target.subgroup_size)
    return _on_gpu(problem, target, knobs, tile, thread, waves, _sweeps(problem, tile["k"]))


def elements_on_threads(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    lanes = target.subgroup_size
    tile = {"m": knobs.size("tile_m", 1), "n": knobs.size("tile_n", min(problem.size("n"), lanes))}
    thread = {"m": knobs.size("thread_m", 1), "n": knobs.size("thread_n", 1)}
    waves = np.ceil(tile["m"] * tile["n"] / (thread["m"] * thread["n"] * lanes))
    return _on_gpu(problem, target, knobs, tile, thread, waves, np.ones(len(knobs)))


def on_cpu(problem: Problem, knobs: KnobColumns) -> CpuDemand:
    """The vectors lie along the loop in which the main input is contiguous."""
    tile = {role: knobs.size(f"tile_{role}", min(problem.size(role), 32)) for role in "mn"}
    vector = {role: knobs.size(f"vector_{role}", 1) for role in "mnk"}
    lengthwise = "n" if "n" in problem.op.roles else _contiguous(problem, problem.inputs[0]) or "k"
    elements = tile["m"] * tile["n"] * problem.size("k")
    return CpuDemand(
        tasks=np.ceil(problem.size("m") / tile["m"]) * np.ceil(problem.size("n") / tile["n"]),
        blocks=np.ceil(tile["m"] / vector["m"]) * np.ceil(tile["n"] / vector["n"]),
        steps=np.ceil(problem.size("k") / vector["k"]) * max(len(problem.stages), 1),
        rows=vector["m"] * vector["n"] * vector["k"] / vector[lengthwise],
        columns=vector[lengthwise],
        depth=np.ones(len(knobs)),
        score_ops=np.zeros(len(knobs)),
        touched_bytes=elements * (byte_size(problem.dtype) + byte_size(problem.writes[0].dtype)),
    )


def _on_gpu(
    problem: Problem,
    target: Target,
    knobs: KnobColumns,
    tile: Sizes,
    thread: Sizes,
    waves: np.ndarray,
    sweeps: np.ndarray,
    rereads: np.ndarray | int = 1,
    closing_ops: np.ndarray | int = 0,
) -> GpuDemand:
    """A sweep covers one `tile`, of which a thread moves `thread` elements at once along each role."""
    nothing, threads = np.zeros(len(knobs)), waves * target.subgroup_size
    held = prod(tile.values()) / threads
    traffic, accesses, loaded = nothing, nothing, nothing
    for tensors, times in ((problem.reads, rereads), (problem.writes, 1)):
        for tensor in tensors:
            roles, width = _roles(problem, tensor), byte_size(tensor.dtype)
            along = _contiguous(problem, tensor)
            if along not in tile:
                continue
            size = width * prod(tile[role] for role in tile if role in roles)
            run = np.minimum(thread[along] * width, tiles.WIDEST_LOAD)
            # Other workgroups have mostly left a small tensor in the unit's own cache.
            whole = roles >= set(tile)
            traffic = traffic + whole * times * size * np.maximum(_SECTOR_BYTES / (tile[along] * width), 1)
            accesses = accesses + times * np.maximum(size / threads / run, 1)
            loaded = loaded + np.maximum(size / threads, 4) / 4
    steps = sweeps * rereads
    work = held * _OPS_PER_ELEMENT * max(len(problem.stages), 1) + accesses * _OPS_PER_ACCESS
    along = _contiguous(problem, problem.inputs[0])
    return GpuDemand(
        workgroups=nothing + prod(np.ceil(problem.size(role) / tile[role]) for role in tile if role != "k"),
        waves=waves,
        steps=steps,
        matrix_flops=nothing,
        vector_ops=(work * sweeps + closing_ops) / steps / _OPS_PER_ACCESS,
        shared_traffic=nothing,
        global_traffic=(traffic * sweeps + _LAUNCH_BYTES) / steps,
        load_bytes=np.minimum(thread.get(along, nothing + 1) * byte_size(problem.dtype), tiles.WIDEST_LOAD),
        end_bytes=nothing,
        shared_bytes=nothing,
        registers=tiles.ADDRESS_REGISTERS + np.maximum(held, loaded),
        spills=nothing,
        prefetched=nothing > 0,
        waves_per_eu=knobs.number("waves_per_eu"),
    )


def _sweeps(problem: Problem, tile_k: np.ndarray) -> np.ndarray:
    *outer, inner = (loop.size for loop in problem.loops if loop.role == "k")
    return np.asarray(prod(outer) * np.ceil(inner / tile_k))


def _roles(problem: Problem, tensor: Operand) -> set[str]:
    return {problem.loops[loop].role for index in tensor.indices for loop, _ in terms(index)}


def _contiguous(problem: Problem, tensor: Operand) -> str:
    return next((problem.loops[loop].role for index in tensor.indices[-1:] for loop, _ in terms(index)), "")
