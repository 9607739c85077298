"""A nominal model of a processor with vector registers. It only orders configs before they are measured."""

import numpy as np

from tuner.cost.breakdown import Breakdown
from tuner.schedules.demand.records import CpuDemand
from tuner.values.target import Target

_LANES = 16
_REGISTERS = 32
_OPS_PER_CYCLE = 2
_FMA_CYCLES = 4
_BYTES_PER_CYCLE = 16
_TASK_CYCLES = 500
# Past this many vector operations, an unrolled register tile is slow to compile and to fetch.
_UNROLL_LIMIT = 2048


def cpu_time(target: Target, demand: CpuDemand) -> Breakdown:
    rows, depth = demand.rows, demand.depth
    vectors = np.ceil(demand.columns / _LANES)
    accumulators = rows * vectors
    spills = np.maximum(accumulators + vectors + 1 - _REGISTERS, 0)
    ops = np.maximum(accumulators, rows + vectors) + 2 * spills
    scoring = np.where(demand.score_ops, rows * np.ceil(depth / _LANES) * demand.score_ops + accumulators, 0)
    body = depth * ops + scoring
    step = 2 + np.maximum(body / _OPS_PER_CYCLE, depth * _FMA_CYCLES) * (1 + body / _UNROLL_LIMIT)
    fetched = demand.touched_bytes * np.where(demand.touched_bytes > target.l2_bytes, 2, 1)
    task = _TASK_CYCLES + demand.blocks * demand.steps * step + fetched / _BYTES_PER_CYCLE
    time_us = np.ceil(demand.tasks / target.compute_units) * task / target.clock_mhz
    return Breakdown(time_us, {"tasks": demand.tasks, "accumulators": accumulators, "body": body})
