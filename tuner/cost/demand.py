"""What a config asks of a GPU, worked out from its knobs."""

from dataclasses import dataclass, fields

import numpy as np

from tuner.cost.knobs import Knobs
from tuner.values.dtypes import byte_size, short_name
from tuner.values.problem import Problem
from tuner.values.target import Target, intrinsic_named

# What a config with no such knob is taken to have: the recorded MI300X tables behave so.
USUAL_WAVES_PER_EU = 2

_CACHE_LINE = 128
_WIDEST_LOAD = 16
_ADDRESS_REGISTERS = 24
_ROW_PADDING = 8
_SHARED_STORE_COST = 1.4
# Vector instructions per attention score. On CUDA, IREE expands exp2 into a polynomial.
_SOFTMAX_INSTRUCTIONS = {"hip": 8, "cuda": 18}
# Lane instructions per query and step, for the running maximum and sum.
_ROW_INSTRUCTIONS = 64


@dataclass(frozen=True)
class Demand:
    """One array entry per config. A step is one pass of the reduction loop.

    `matrix_flops` and `vector_ops` are per wave and step. The traffic is bytes per workgroup and step: with
    bank conflicts for shared memory, and in whole cache lines for global memory. `registers` are those that a lane would like to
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
    result_bytes: np.ndarray
    registers: np.ndarray
    spills: np.ndarray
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
    rows = np.where(scalar, (thread_m + thread_n) * lanes, tile_m / along_m + tile_n / along_n)
    staged, read = (tile_m + tile_n) * tile_k * width, rows * tile_k * width
    products = tile_m * tile_n * tile_k / waves
    shared_bytes, conflicts = _shared_layout(target, knobs, tile_m + tile_n, tile_k * width)
    copies = staged / waves / _WIDEST_LOAD * np.where((m % tile_m) + (n % tile_n) + (k % tile_k), 4, 2)
    held = (
        4 * tile_m * tile_n / waves + rows * np.minimum(tile_k * width, 16) + _stages(knobs) * staged / waves
    )
    lhs, rhs = (reduction_is_contiguous(problem, index) for index in (0, 1))
    return Demand(
        workgroups=problem.size("batch") * np.ceil(m / tile_m) * np.ceil(n / tile_n),
        waves=waves,
        steps=np.ceil(k / tile_k),
        matrix_flops=np.where(scalar, 0, 2 * products),
        vector_ops=(np.where(scalar, products, 0) + read / _WIDEST_LOAD + copies) / lanes,
        # Lanes that share a row or a column of the result read their operand as one broadcast.
        shared_traffic=read * waves * np.where(scalar, 0.5, 1) * conflicts + staged * _SHARED_STORE_COST,
        global_traffic=_lines(tile_m, tile_k, width, lhs) + _lines(tile_n, tile_k, width, rhs),
        shared_bytes=shared_bytes,
        result_bytes=tile_m * tile_n * byte_size(problem.output.dtype),
        registers=_ADDRESS_REGISTERS + held / 4 / lanes,
        spills=np.zeros(len(knobs)),
        prefetched=knobs.number("prefetch", 2) > 1,
        waves_per_eu=_waves_per_eu(target, knobs),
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
    qk, pv = _shapes(knobs, "intrinsic"), _shapes(knobs, "intrinsic_pv")
    # Unless V is transposed, a lane reads it from shared memory an element at a time.
    value_reads = tile_k * wave_n / (4 if reduction_is_contiguous(problem, 2) else 1)
    reads = tile_k * head / (qk[1] * qk[2] / lanes) + value_reads
    issues = scores * (head / qk.prod(axis=0) + wave_n / pv.prod(axis=0))
    query_rows = knobs.equals("promote", "qkv") * tile_m
    shared_bytes, conflicts = _shared_layout(
        target, knobs, query_rows + tile_k * (1 + tile_n / head), np.full(len(knobs), head * width)
    )
    mask_bytes = tile_m * tile_k * byte_size(problem.mask.dtype) if problem.mask else 0
    softmax = scores * _SOFTMAX_INSTRUCTIONS[target.backend] + wave_m * (wave_n + _ROW_INSTRUCTIONS)
    copies = staged / waves / _WIDEST_LOAD * np.where((m % tile_m) + (keys % tile_k), 4, 2)
    held = wave_m * (wave_n + head * width / 4) + 1.5 * scores + _stages(knobs) * staged / waves / 4
    return Demand(
        workgroups=problem.size("batch") * np.ceil(m / tile_m) * np.ceil(n / tile_n),
        waves=waves,
        steps=np.ceil(keys / tile_k),
        matrix_flops=np.where(scalar, 0, 2 * products),
        vector_ops=(np.where(scalar, products, 0) + softmax + reads + copies) / lanes + issues,
        shared_traffic=(tile_k * head * width * conflicts + value_reads * 4) * waves
        + staged * _SHARED_STORE_COST,
        global_traffic=staged + mask_bytes,
        shared_bytes=shared_bytes,
        result_bytes=tile_m * tile_n * byte_size(problem.output.dtype) + query_rows * head * width,
        registers=2 * _ADDRESS_REGISTERS + held / lanes,
        spills=np.zeros(len(knobs)),
        prefetched=knobs.number("prefetch", 2) > 1,
        waves_per_eu=_waves_per_eu(target, knobs),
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
        result_bytes=4 * tile_n,
        spills=nothing,
        registers=_ADDRESS_REGISTERS + tile_n + np.minimum(rows, 32) * thread_k * width / 4,
        prefetched=nothing > 0,
        waves_per_eu=_waves_per_eu(target, knobs),
    )


def _without_matrix_unit(problem: Problem, target: Target, knobs: Knobs) -> np.ndarray:
    """A config that names neither an intrinsic nor a thread tile uses a matrix unit if the target has one."""
    named = [isinstance(name, str) and bool(intrinsic_named(name)) for name in knobs.levels("intrinsic")]
    has_intrinsic = np.array([*named, False])[knobs.codes("intrinsic")]
    available = any(short_name(i.dtype) == short_name(problem.dtype) for i in target.intrinsics)
    by_threads = knobs.equals("pipeline", "Threads") | (knobs.number("thread_m") > 0)
    return np.asarray(~has_intrinsic & (by_threads | (not available)))


def _shapes(knobs: Knobs, name: str) -> np.ndarray:
    """The M, N and K of each config's intrinsic, as three rows."""
    named = [*(intrinsic_named(str(level)) for level in knobs.levels(name)), None]
    return np.array([(i.m, i.n, i.k) if i else (16, 16, 16) for i in named])[knobs.codes(name)].T


def _stages(knobs: Knobs) -> np.ndarray:
    """How many tiles are on their way through registers at once."""
    return np.maximum(knobs.number("prefetch", 2) - 1, 1)


def _waves_per_eu(target: Target, knobs: Knobs) -> np.ndarray:
    return knobs.number("waves_per_eu", USUAL_WAVES_PER_EU if target.backend == "hip" else 0)


def _shared_layout(
    target: Target, knobs: Knobs, rows: np.ndarray, row_bytes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of shared memory, and how many lanes meet in a bank. IREE pads rows only if they then fit."""
    padded = (knobs.number("pad_shared", 1) > 0) & (rows * (row_bytes + _ROW_PADDING) <= target.shared_bytes)
    conflicts = np.maximum(np.gcd(row_bytes.astype(np.int64), _CACHE_LINE) / _ROW_PADDING, 1)
    return rows * (row_bytes + _ROW_PADDING * padded), np.where(padded, 1, conflicts)


def reduction_is_contiguous(problem: Problem, operand: int) -> bool:
    innermost = problem.inputs[operand].indices[-1:]
    roles = {f"d{index}": loop.role for index, loop in enumerate(problem.gemm_loops)}
    return any(roles.get(index) in ("k", "k2") for index in innermost)


def _lines(rows: np.ndarray, depth: np.ndarray, width: int, contiguous_depth: bool) -> np.ndarray:
    outer, inner = (rows, depth) if contiguous_depth else (depth, rows)
    return np.asarray(outer * np.maximum(inner * width, _CACHE_LINE))
