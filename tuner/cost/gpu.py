"""How long a GPU takes to meet a demand."""

from dataclasses import dataclass

import numpy as np

from tuner.backends.registry import BACKENDS
from tuner.cost.breakdown import Breakdown
from tuner.schedules.demand.records import GpuDemand
from tuner.values.dtypes import bits, byte_size, is_float, short_name
from tuner.values.problem import Operand, Problem
from tuner.values.target import Target

_SHARED_BYTES_PER_CYCLE = 128
_LOADS_PER_CYCLE = 8
_STORE_BYTES_PER_CYCLE = 96
_BARRIER_CYCLES = 30
_LOAD_CYCLES = 100
# A load that is not prefetched makes its wave wait for the whole trip to the L2 cache.
_EXPOSED_LOAD_CYCLES = 500
_REGISTER_GRANULE = 8


@dataclass(frozen=True)
class Constants:
    """The figures that no data sheet gives. `benchmarks/model_fit.py` fits them to replay tables."""

    launch_us: float = 3.37
    l2_bytes_per_cycle: float = 55.9
    shared_cost: float = 0.847
    matrix_cost: float = 1.18
    write_cost: float = 0.92
    spill_cycles: float = 13
    overlap: float = 2.9
    vector_cycles: float = 4


CONSTANTS = {name: Constants(**b.codegen.cost_constants) for name, b in BACKENDS.items() if b.codegen}


def gpu_time(
    problem: Problem, target: Target, demand: GpuDemand, constants: Constants | None = None
) -> Breakdown:
    """A compute unit runs several workgroups at once, which queue for its pipes and hide each other's waits.

    A step takes as long as its busiest pipe, or as one workgroup alone would, by a smooth maximum.
    """
    fitted = constants or CONSTANTS[target.backend]
    fits, spills = _occupancy(target, demand)
    per_unit = np.ceil(demand.workgroups / target.compute_units)
    resident = np.clip(fits, 1, per_unit)
    busy = demand.workgroups / (per_unit * target.compute_units)

    matrix = demand.matrix_flops / _flops_per_cycle(problem, target) * fitted.matrix_cost
    compute = matrix + demand.vector_ops * fitted.vector_cycles
    shared = demand.shared_traffic / _SHARED_BYTES_PER_CYCLE * fitted.shared_cost
    # Idle units leave their share of the L2 cache's bandwidth to the others.
    memory = demand.global_traffic * (
        1 / (_LOADS_PER_CYCLE * np.maximum(demand.load_bytes, 8)) + busy / fitted.l2_bytes_per_cycle
    )
    spilling = spills * demand.waves * fitted.spill_cycles
    alone = _BARRIER_CYCLES + compute + shared + np.where(demand.prefetched, 0, _EXPOSED_LOAD_CYCLES)

    def longest(*times: np.ndarray) -> np.ndarray:
        return np.asarray(sum(time**fitted.overlap for time in times) ** (1 / fitted.overlap))

    def run(groups: np.ndarray) -> np.ndarray:
        crowd = np.ceil(groups * demand.waves / target.simds_per_unit)
        step = longest(alone, _LOAD_CYCLES + memory, crowd * compute, groups * shared, groups * memory)
        ends = groups * memory + shared / 2 + demand.end_bytes / _STORE_BYTES_PER_CYCLE
        return np.asarray(np.where(groups > 0, demand.steps * (step + groups * spilling) + ends, 0))

    cycles = per_unit // resident * run(resident) + run(per_unit % resident)
    bytes_per_us = target.bandwidth_tbps * 1e6
    reads = zip(problem.reads, problem.source_bits, strict=True)
    read_us = np.array(
        sum(_elements(problem, operand) * width / 8 for operand, width in reads) / bytes_per_us
    )
    written = sum(_elements(problem, result) * byte_size(result.dtype) for result in problem.writes)
    write_us = written / bytes_per_us * fitted.write_cost
    time_us = fitted.launch_us + longest(cycles / target.clock_mhz, read_us) + write_us
    factors = {
        "resident": resident,
        "rounds": per_unit / resident,
        "waves": demand.waves,
        "registers": demand.registers,
        "load_bytes": demand.load_bytes,
    }
    return Breakdown(time_us, factors)


def _occupancy(target: Target, demand: GpuDemand) -> tuple[np.ndarray, np.ndarray]:
    """How many workgroups fit a compute unit, and how many registers a lane then has to spill."""
    waves_per_simd = np.maximum(np.ceil(demand.waves / target.simds_per_unit), demand.waves_per_eu)
    budget = np.clip(target.registers_per_simd_lane // waves_per_simd, 1, target.max_registers)
    allotted = np.ceil(np.minimum(demand.registers, budget) / _REGISTER_GRANULE) * _REGISTER_GRANULE
    slots = np.minimum(target.registers_per_simd_lane // allotted, target.max_waves_per_simd)
    fits = np.minimum(
        slots * target.simds_per_unit // demand.waves,
        target.shared_bytes_per_unit // np.maximum(demand.shared_bytes, 1),
    )
    return fits, np.maximum(demand.registers - budget, 0) + demand.spills


def _flops_per_cycle(problem: Problem, target: Target) -> float:
    """Of one SIMD's matrix unit."""
    peak = target.peak_tflops.get(short_name(problem.dtype)) or max(target.peak_tflops.values(), default=100)
    if is_float(problem.dtype) and bits(problem.dtype) < 8:
        peak *= 2  # Scaled instructions take fp4 at twice the rate of f8, the highest that is listed.
    return peak * 1e6 / (target.clock_mhz * target.compute_units * target.simds_per_unit)


def _elements(problem: Problem, operand: Operand) -> float:
    sizes = {f"d{index}": loop.size for index, loop in enumerate(problem.loops)}
    extents = (
        size or sizes.get(index, 1) for size, index in zip(operand.shape, operand.indices, strict=True)
    )
    return float(np.prod(list(extents), dtype=float)) * problem.repeats
