"""What a config asks of a GPU or of a CPU."""

from dataclasses import dataclass, fields

import numpy as np


@dataclass(frozen=True)
class GpuDemand:
    """One array entry per config. A step is one pass of the reduction loop.

    `matrix_flops` and `vector_ops` are per wave and step. The traffic is bytes per workgroup and step: with
    bank conflicts for shared memory, and in whole cache lines for global memory. `load_bytes` is the width
    of one load by one lane, and `end_bytes` what a workgroup moves outside its loop. `registers` are those
    that a lane would like to have, and `spills` those that it is known to have lost.
    """

    workgroups: np.ndarray
    waves: np.ndarray
    steps: np.ndarray
    matrix_flops: np.ndarray
    vector_ops: np.ndarray
    shared_traffic: np.ndarray
    global_traffic: np.ndarray
    load_bytes: np.ndarray
    end_bytes: np.ndarray
    shared_bytes: np.ndarray
    registers: np.ndarray
    spills: np.ndarray
    prefetched: np.ndarray
    waves_per_eu: np.ndarray


@dataclass(frozen=True)
class CpuDemand:
    """One array entry per config. A task sweeps `blocks` register tiles, each through `steps` steps.

    A register tile has `rows` by `columns` sums, and a step adds `depth` products to each. A step's scores
    take `score_ops` vector operations for each row and each vector of keys. `touched_bytes` are a task's.
    """

    tasks: np.ndarray
    blocks: np.ndarray
    steps: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    depth: np.ndarray
    score_ops: np.ndarray
    touched_bytes: np.ndarray


Demand = GpuDemand | CpuDemand


def merged(where: np.ndarray, chosen: Demand, rest: Demand) -> Demand:
    names = (field.name for field in fields(rest))
    return type(rest)(*(np.where(where, getattr(chosen, name), getattr(rest, name)) for name in names))
