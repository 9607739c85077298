"""How IREE moves a tile from global memory through shared memory to registers, whatever the op."""

import numpy as np

from tuner.schedules.columns import KnobColumns
from tuner.schedules.gpu_rules import ROW_PADDING_BYTES
from tuner.schedules.scripts.base import PIPELINE
from tuner.values.dtypes import byte_size, short_name
from tuner.values.problem import Problem
from tuner.values.target import Target, intrinsic_named

WIDEST_LOAD = 16
ADDRESS_REGISTERS = 24
SHARED_STORE_COST = 1.4
# However narrow an access is, it keeps shared memory as busy as this many bytes a lane would.
LEAST_SHARED_ACCESS = 4

_CACHE_LINE = 128


def without_matrix_unit(problem: Problem, target: Target, knobs: KnobColumns) -> np.ndarray:
    """A config that names neither an intrinsic nor a thread tile uses a matrix unit if the target has one."""
    named = [intrinsic_named(str(name)) is not None for name in knobs.levels("intrinsic")]
    has_intrinsic = np.array([*named, False])[knobs.codes("intrinsic")]
    available = any(short_name(i.dtype) == short_name(problem.dtype) for i in target.intrinsics)
    by_threads = knobs.equals("pipeline", "Threads") | (knobs.number("thread_m") > 0)
    return np.asarray(~has_intrinsic & (by_threads | (not available)))


def intrinsic_shapes(knobs: KnobColumns, name: str) -> np.ndarray:
    """The M, N and K of each config's intrinsic, as three rows."""
    named = [*(intrinsic_named(str(level)) for level in knobs.levels(name)), None]
    shapes = np.array([(i.m, i.n, i.k) if i else (16, 16, 16) for i in named])
    return shapes.take(knobs.codes(name), axis=0).T


def prefetched(target: Target, knobs: KnobColumns, scalar: np.ndarray) -> np.ndarray:
    obeyed = target.codegen.prefetches_configs | scalar | knobs.equals("pipeline", PIPELINE)
    return np.asarray(obeyed & (knobs.number("prefetch") > 1))


def tiles_in_transit(target: Target, knobs: KnobColumns) -> np.ndarray:
    """How many are on their way through registers at once. An asynchronous copy goes past them."""
    stages = np.maximum(knobs.number("prefetch") - 1, 1) * target.codegen.transit_share
    return np.where(knobs.equals("async_copy", 1), 0, stages)


def copy_instructions(knobs: KnobColumns, ragged: np.ndarray) -> np.ndarray:
    """Per load. A tile that does not divide its loop masks each one."""
    return np.asarray(np.where(knobs.equals("async_copy", 1), 1, 2) + np.where(ragged, 2, 0))


def fragment_bytes(problem: Problem, target: Target, knobs: KnobColumns, operand: int) -> np.ndarray:
    """The width of a lane's read from shared memory: one element, if the rows run across the reduction."""
    along = reduction_is_contiguous(problem, operand)
    plain = target.codegen.fragment_read_bytes if along else byte_size(problem.dtype)
    return np.where(knobs.equals("ldmatrix", 1), WIDEST_LOAD, plain)


def load_bytes(threads: np.ndarray, *tile_bytes: np.ndarray) -> np.ndarray:
    """The mean width of a load, if each tile is shared evenly among the threads."""
    loads = [size / np.gcd(np.ceil(size / threads).astype(np.int64), WIDEST_LOAD) for size in tile_bytes]
    return np.asarray(sum(tile_bytes) / sum(loads))


def line_bytes(rows: np.ndarray, depth: np.ndarray, width: float, contiguous_depth: bool) -> np.ndarray:
    """A run of memory that is shorter than a cache line costs the whole line."""
    outer, inner = (rows, depth) if contiguous_depth else (depth, rows)
    return np.asarray(outer * np.maximum(inner * width, _CACHE_LINE))


def shared_layout(
    target: Target, knobs: KnobColumns, rows: np.ndarray, row_bytes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of shared memory, and how many lanes meet in a bank. IREE pads rows only if they then fit."""
    padding = np.where(knobs.equals("pipeline", PIPELINE), knobs.number("pad_bits") / 8, ROW_PADDING_BYTES)
    padded = (knobs.number("pad_shared") > 0) & (rows * (row_bytes + padding) <= target.shared_bytes)
    conflicts = np.maximum(np.gcd(row_bytes.astype(np.int64), _CACHE_LINE) / ROW_PADDING_BYTES, 1)
    buffers = np.where(knobs.equals("async_copy", 1), knobs.number("prefetch"), 1)
    return buffers * rows * (row_bytes + padding * padded), np.where(padded, 1, conflicts)


def reduction_is_contiguous(problem: Problem, operand: int) -> bool:
    innermost = problem.inputs[operand].indices[-1:]
    roles = {f"d{index}": loop.role for index, loop in enumerate(problem.gemm_loops)}
    return any(roles.get(index) in ("k", "k2") for index in innermost)
