"""A nominal model of a processor with vector registers. It only orders configs before they are measured."""

import numpy as np

from tuner.cost.breakdown import Breakdown
from tuner.cost.knobs import KnobColumns
from tuner.values.problem import Problem
from tuner.values.target import Target

_LANES = 16
_REGISTERS = 32
_OPS_PER_CYCLE = 2
_FMA_CYCLES = 4
_BYTES_PER_CYCLE = 16
_TASK_CYCLES = 500
_EXP_OPS = 20
# Past this many vector operations, an unrolled register tile is slow to compile and to fetch.
_UNROLL_LIMIT = 2048


def cpu_time(problem: Problem, target: Target, knobs: KnobColumns) -> Breakdown:
    attention = problem.kind == "attention"
    m, n, k = (problem.size(role) for role in ("m", "n", "k2" if attention else "k"))
    head = problem.size("k1") if attention else 0
    tile_m, tile_n = knobs.size("tile_m", min(m, 64)), knobs.size("tile_n", min(n, 64))
    rows, columns, depth = knobs.size("vector_m", 1), knobs.size("vector_n", 4), knobs.size("vector_k", 1)

    vectors = np.ceil(columns / _LANES)
    accumulators = rows * vectors
    spills = np.maximum(accumulators + vectors + 1 - _REGISTERS, 0)
    ops = np.maximum(accumulators, rows + vectors) + 2 * spills
    # Each block of value columns computes its queries' scores again.
    scoring = rows * np.ceil(depth / _LANES) * (head + _EXP_OPS) + accumulators if attention else 0
    body = depth * ops + scoring
    step = 2 + np.maximum(body / _OPS_PER_CYCLE, depth * _FMA_CYCLES) * (1 + body / _UNROLL_LIMIT)
    blocks = np.ceil(tile_m / rows) * np.ceil(tile_n / columns)
    touched = 4 * k * (tile_n + (head or tile_m))
    fetched = touched * np.where(touched > target.l2_bytes, 2, 1)
    task = _TASK_CYCLES + blocks * np.ceil(k / depth) * step + fetched / _BYTES_PER_CYCLE
    tasks = problem.size("batch") * np.ceil(m / tile_m) * np.ceil(n / tile_n)
    time_us = np.ceil(tasks / target.compute_units) * task / target.clock_mhz
    return Breakdown(time_us, {"tasks": tasks, "accumulators": accumulators, "body": body})
