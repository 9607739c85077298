"""What a config asks of a GPU."""

from dataclasses import dataclass, fields

import numpy as np


@dataclass(frozen=True)
class Demand:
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

    def replaced(self, where: np.ndarray, other: "Demand") -> "Demand":
        names = (field.name for field in fields(self))
        return Demand(*(np.where(where, getattr(other, name), getattr(self, name)) for name in names))
