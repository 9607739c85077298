"""How long a GPU takes to meet a demand."""

from dataclasses import dataclass

import numpy as np

from tuner.cost.breakdown import Breakdown
from tuner.cost.demand import Demand
from tuner.values.dtypes import byte_size, short_name
from tuner.values.problem import Problem
from tuner.values.target import Target

_SHARED_BYTES_PER_CYCLE = 128
_CYCLES_PER_VECTOR_OP = {"hip": 4, "cuda": 1.5}
_LAUNCH_US = 2.0


@dataclass(frozen=True)
class Constants:
    """The figures that no data sheet gives. `benchmarks/fit_model.py` fits them."""

    step_cycles: float = 300
    global_bytes_per_cycle: float = 40
    shared_cost: float = 1
    spill_cycles: float = 20
    overlap: float = 2


FITTED = Constants()


def gpu_time(problem: Problem, target: Target, demand: Demand, constants: Constants = FITTED) -> Breakdown:
    """A compute unit runs several workgroups at once, which queue for its pipes and hide each other's waits."""
    waves_per_simd = np.ceil(demand.waves / target.simds_per_unit)
    budget = np.minimum(
        target.max_registers,
        target.registers_per_simd_lane // np.maximum(waves_per_simd, demand.waves_per_eu),
    )
    registers = np.ceil(np.minimum(demand.registers, budget) / 8) * 8
    spills = np.maximum(demand.registers - budget, 0)
    slots = np.minimum(target.registers_per_simd_lane // registers, target.max_waves_per_simd)
    fits = np.minimum(
        slots * target.simds_per_unit // demand.waves,
        target.shared_bytes_per_unit // np.maximum(demand.shared_bytes, 1),
    )
    per_unit = np.ceil(demand.workgroups / target.compute_units)
    resident = np.clip(fits, 1, per_unit)

    peak = target.peak_tflops.get(short_name(problem.dtype)) or max(target.peak_tflops.values(), default=100)
    flops_per_cycle = peak * 1e6 / (target.clock_mhz * target.compute_units * target.simds_per_unit)
    matrix = demand.matrix_flops / flops_per_cycle
    vector = demand.vector_ops * _CYCLES_PER_VECTOR_OP[target.backend]
    shared = demand.shared_traffic * demand.waves / _SHARED_BYTES_PER_CYCLE * constants.shared_cost
    memory = demand.global_traffic / constants.global_bytes_per_cycle
    spilling = spills * demand.waves * constants.spill_cycles
    wait = constants.step_cycles * np.where(demand.prefetched, 1, 2)

    def run(groups: np.ndarray) -> np.ndarray:
        crowd = np.ceil(groups * demand.waves / target.simds_per_unit)
        alone = wait + matrix + vector + shared + memory
        pipes = (alone, crowd * (matrix + vector), groups * shared, groups * memory)
        step = sum(pipe**constants.overlap for pipe in pipes) ** (1 / constants.overlap) + groups * spilling
        return np.asarray(np.where(groups > 0, (demand.steps + 1) * step, 0))

    cycles = per_unit // resident * run(resident) + run(per_unit % resident)
    written = problem.size("batch") * problem.size("m") * problem.size("n") * byte_size(problem.output.dtype)
    time_us = _LAUNCH_US + cycles / target.clock_mhz + written / (target.bandwidth_tbps * 1e6)
    return Breakdown(time_us, {"resident": resident, "waves": demand.waves, "registers": registers})
