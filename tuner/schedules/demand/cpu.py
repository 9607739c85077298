"""The demand of any op on a CPU."""

import numpy as np

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand.records import CpuDemand
from tuner.values.problem import Problem

_EXP_OPS = 20


def tiled(problem: Problem, knobs: KnobColumns, head: int = 0) -> CpuDemand:
    """Attention has a `head` size. Each block of its value columns computes its queries' scores again."""
    m, n, k = (problem.size(role) for role in ("m", "n", problem.op.depth_role))
    tile_m, tile_n = knobs.size("tile_m", min(m, 64)), knobs.size("tile_n", min(n, 64))
    rows, columns, depth = knobs.size("vector_m", 1), knobs.size("vector_n", 4), knobs.size("vector_k", 1)
    return CpuDemand(
        tasks=problem.size("batch") * np.ceil(m / tile_m) * np.ceil(n / tile_n),
        blocks=np.ceil(tile_m / rows) * np.ceil(tile_n / columns),
        steps=np.ceil(k / depth),
        rows=rows,
        columns=columns,
        depth=depth,
        score_ops=np.full(len(knobs), head + _EXP_OPS if head else 0),
        touched_bytes=4 * k * (tile_n + (head or tile_m)),
    )
