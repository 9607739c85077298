"""What a config asks of a GPU, worked out from its knobs."""

from dataclasses import dataclass, fields

import numpy as np

from tuner.cost.knobs import Knobs
from tuner.values.dtypes import byte_size, short_name
from tuner.values.problem import Problem
from tuner.values.target import Target, intrinsic_named

_CACHE_LINE = 128
_WIDEST_LOAD = 16
_ADDRESS_REGISTERS = 24
# Vector instructions per attention score. On CUDA, IREE expands exp2 into a polynomial.
_SOFTMAX_INSTRUCTIONS = {"hip": 8, "cuda": 18}


@dataclass(frozen=True)
class Demand:
    """One array entry per config. A step is one pass of the reduction loop.

    `matrix_flops`, `vector_ops` and `shared_traffic` (bytes) are per wave and step. `global_traffic` is
    bytes per workgroup and step, in whole cache lines. `registers` are those that a lane would like to
    have, and `spills` those that it is known to have lost.
    """

    workgroups: np.ndarray
    waves: np.ndarray
    steps: np.ndarray
    matrix_flops: np.ndarray
    vector_ops: np.ndarray
    shared_traffic: np.ndarray
    global_traffic: np.ndarray
    shared_bytes: np.ndarray
    registers: np.ndarray
    prefetched: np.ndarray
    waves_per_eu: np.ndarray


def demand_of(problem: Problem, target: Target, knobs: Knobs) -> Demand:
    tiled = (_attention if problem.kind == "attention" else _contraction)(problem, target, knobs)
    reduces = knobs.equals("pipeline", "Reduction")
    if not reduces.any():
        return tiled
    reduction = _reduction(problem, target, knobs)
    return Demand(
        *(np.where(reduces, getattr(reduction, f.name), getattr(tiled, f.name)) for f in fields(Demand))
    )


def _contraction(problem: Problem, target: Target, knobs: Knobs) -> Demand:
    m, n, k = (problem.size(role) for role in "mnk")
    width, lanes = byte_size(problem.dtype), target.subgroup_size
    tile_m, tile_n = knobs.size("tile_m", min(m, 64)), knobs.size("tile_n", min(n, 64))
    tile_k = knobs.size("tile_k", min(k, 32))
    scalar = _without_matrix_unit(problem, target, knobs)
    thread_m, thread_n = knobs.size("thread_m", 4), knobs.size("thread_n", 4)
    along_m, along_n = knobs.size("subgroups_m", 2), knobs.size("subgroups_n", 2)
    waves = np.where(scalar, np.ceil(tile_m * tile_n / (thread_m * thread_n * lanes)), along_m * along_n)
    wave_m, wave_n = tile_m / along_m, tile_n / along_n
    staged = (tile_m + tile_n) * tile_k * width
    # Lanes that share a row or a column read it as one broadcast.
    read = np.where(scalar, (thread_m + thread_n) * lanes / 4, wave_m + wave_n) * tile_k * width
    products = tile_m * tile_n * tile_k / waves
    stages = np.maximum(knobs.number("prefetch", 2) - 1, 0)
    operands = np.minimum(read, (wave_m + wave_n) * 64)
    lhs, rhs = (reduction_is_contiguous(problem, index) for index in (0, 1))
    return Demand(
        workgroups=problem.size("batch") * np.ceil(m / tile_m) * np.ceil(n / tile_n),
        waves=waves,
        steps=np.ceil(k / tile_k),
        matrix_flops=np.where(scalar, 0, 2 * products),
        vector_ops=(np.where(scalar, products, 0) + (read + 2 * staged / waves) / _WIDEST_LOAD) / lanes,
        shared_traffic=(read + staged / waves) * _bank_conflicts(knobs),
        global_traffic=_lines(tile_m, tile_k, width, lhs) + _lines(tile_n, tile_k, width, rhs),
        shared_bytes=(tile_m + tile_n) * (tile_k * width + 8 * knobs.number("pad_shared", 1)),
        registers=_ADDRESS_REGISTERS
        + (tile_m * tile_n / waves + (operands + np.maximum(stages, 1) * staged / waves) / 4) / lanes,
        prefetched=stages > 0,
        waves_per_eu=knobs.number("waves_per_eu"),
    )


def _attention(problem: Problem, target: Target, knobs: Knobs) -> Demand:
    m, n, head, keys = (problem.size(role) for role in ("m", "n", "k1", "k2"))
    width, lanes = byte_size(problem.dtype), target.subgroup_size
    tile_m, tile_n = knobs.size("tile_m", min(m, 64)), knobs.size("tile_n", n)
    tile_k = knobs.size("tile_k", min(keys, 64))
    scalar = _without_matrix_unit(problem, target, knobs)
    along_m, along_n = knobs.size("subgroups_m", 2), knobs.size("subgroups_n", 1)
    waves = along_m * along_n
    wave_m, wave_n = tile_m / along_m, tile_n / along_n
    # Subgroups that split the value width each compute all of their queries' scores.
    scores = wave_m * tile_k
    products = scores * (head + wave_n)
    staged = tile_k * (head + tile_n) * width
    # Unless V is transposed, a lane reads it from shared memory an element at a time.
    value_reads = tile_k * wave_n / (4 if reduction_is_contiguous(problem, 2) else 1)
    reads = tile_k * head / 4 + value_reads
    stages = np.maximum(knobs.number("prefetch", 2) - 1, 0)
    query_bytes = knobs.equals("promote", "qkv") * tile_m * head * width
    padding = 8 * knobs.number("pad_shared", 1)
    mask_bytes = tile_m * tile_k * byte_size(problem.mask.dtype) if problem.mask else 0
    softmax = scores * _SOFTMAX_INSTRUCTIONS[target.backend] + wave_m * (wave_n + 64)
    held = wave_m * (wave_n + head * width / 4) + 1.5 * scores + np.maximum(stages, 1) * staged / waves / 4
    return Demand(
        workgroups=problem.size("batch") * np.ceil(m / tile_m) * np.ceil(n / tile_n),
        waves=waves,
        steps=np.ceil(keys / tile_k),
        matrix_flops=np.where(scalar, 0, 2 * products),
        vector_ops=(np.where(scalar, products, 0) + softmax + reads + 2 * staged / waves / _WIDEST_LOAD)
        / lanes,
        shared_traffic=(tile_k * head * width + value_reads * 4 + staged / waves) * _bank_conflicts(knobs),
        global_traffic=staged + mask_bytes,
        shared_bytes=staged + 2 * tile_k * padding + query_bytes,
        registers=2 * _ADDRESS_REGISTERS + held / lanes,
        prefetched=stages > 0,
        waves_per_eu=knobs.number("waves_per_eu"),
    )


def _reduction(problem: Problem, target: Target, knobs: Knobs) -> Demand:
    attention = problem.kind == "attention"
    m, n, k = (problem.size(role) for role in ("m", "n", "k2" if attention else "k"))
    width, lanes = byte_size(problem.dtype), target.subgroup_size
    tile_n, waves, thread_k = knobs.size("tile_n", 1), knobs.size("subgroups_k", 1), knobs.size("thread_k", 4)
    tile_k = knobs.size("tile_k", waves * lanes * thread_k)
    rows = tile_n + (problem.size("k1") if attention else 1)
    steps = np.ceil(k / tile_k)
    loads = rows * np.ceil(thread_k * width / _WIDEST_LOAD)
    shuffles = 4 * np.log2(lanes * waves) * tile_n / steps
    nothing = np.zeros(len(knobs))
    return Demand(
        workgroups=problem.size("batch") * min(m, n) * np.ceil(max(m, n) / tile_n),
        waves=waves,
        steps=steps,
        matrix_flops=nothing,
        vector_ops=2 * rows * thread_k + 4 * loads + shuffles,
        shared_traffic=nothing,
        global_traffic=rows * tile_k * width,
        shared_bytes=4 * waves * tile_n,
        registers=_ADDRESS_REGISTERS + tile_n + np.minimum(rows, 32) * thread_k * width / 4,
        prefetched=nothing > 0,
        waves_per_eu=knobs.number("waves_per_eu"),
    )


def _without_matrix_unit(problem: Problem, target: Target, knobs: Knobs) -> np.ndarray:
    """A config that names neither an intrinsic nor a thread tile uses a matrix unit if the target has one."""
    named = [isinstance(name, str) and bool(intrinsic_named(name)) for name in knobs.levels("intrinsic")]
    has_intrinsic = np.array([*named, False])[knobs.codes("intrinsic")]
    available = any(short_name(i.dtype) == short_name(problem.dtype) for i in target.intrinsics)
    by_threads = knobs.equals("pipeline", "Threads") | (knobs.number("thread_m") > 0)
    return np.asarray(~has_intrinsic & (by_threads | (not available)))


def _bank_conflicts(knobs: Knobs) -> np.ndarray:
    return np.where(knobs.number("pad_shared", 1) > 0, 1.0, 2.0)


def reduction_is_contiguous(problem: Problem, operand: int) -> bool:
    innermost = problem.inputs[operand].indices[-1:]
    roles = {f"d{index}": loop.role for index, loop in enumerate(problem.gemm_loops)}
    return any(roles.get(index) in ("k", "k2") for index in innermost)


def _lines(rows: np.ndarray, depth: np.ndarray, width: int, contiguous_depth: bool) -> np.ndarray:
    outer, inner = (rows, depth) if contiguous_depth else (depth, rows)
    return np.asarray(outer * np.maximum(inner * width, _CACHE_LINE / 2))
