"""The limits of H100 and H200 for a kernel in which one warpgroup copies for the others."""

from dataclasses import dataclass, replace

from tuner.schedules.interface import TemplateValues
from tuner.schedules.kernels.work import Sequences, Work
from tuner.schedules.tiling import require
from tuner.values.problem import Problem
from tuner.values.target import Target

ARCH = "sm_90a"
WARPGROUP_THREADS = 128
WARPGROUP_ROWS = 64
# The two barriers of a slot.
BARRIER_BYTES = 16

# The assembler refuses a `wgmma` that leaves fewer registers than these.
_BESIDE_A_PRODUCT = 30
_SHARED_BYTES = 233_472
# The driver keeps this much shared memory for itself in each workgroup.
_RESERVED_BYTES = 1024
# Of each lane, over all the warps that share a scheduler.
_REGISTERS = 512
_MOST_REGISTERS = 240
_GRANULE = 8
_LONG_REDUCTION = 512


@dataclass(frozen=True)
class Registers:
    """Of each thread: at the launch, and once the copying warpgroup has given up what it does not need."""

    at_launch: int
    copying: int
    computing: int


def register_budget(warpgroups: int, occupancy: int, copying: int = 32, producers: int = 1) -> Registers:
    """`warpgroups` compute and `producers` copy, in each of the `occupancy` workgroups of a multiprocessor.

    Those that copy keep at least `copying` registers, if they have that many.
    """
    at_launch = min(_rounded(_REGISTERS // occupancy // (warpgroups + producers)), _MOST_REGISTERS)
    total = at_launch * (warpgroups + producers)
    copying = min(-_rounded(-copying), at_launch)
    computing = min(_rounded((total - producers * copying) // warpgroups), _MOST_REGISTERS)
    return Registers(
        at_launch, min(_rounded((total - warpgroups * computing) // producers), at_launch), computing
    )


def _rounded(registers: int) -> int:
    return registers // _GRANULE * _GRANULE


def shared_budget(occupancy: int) -> int:
    return _SHARED_BYTES // occupancy - _RESERVED_BYTES


def check_registers(registers: Registers, needed: int, widest_product: int) -> None:
    """A thread that computes holds half as many sums as a product has columns."""
    require(
        needed <= registers.computing,
        f"the tiles need about {needed:,} registers, and a thread has {registers.computing}",
    )
    require(
        widest_product // 2 + _BESIDE_A_PRODUCT <= registers.at_launch,
        f"one product must fit the {registers.at_launch} registers that a thread has at the launch",
    )


def check_shared_memory(needed: int, occupancy: int) -> None:
    budget = shared_budget(occupancy)
    require(
        needed <= budget, f"the tiles need {needed:,} bytes of shared memory, and a workgroup has {budget:,}"
    )


def work_of(problem: Problem, target: Target, tile_m: int, tile_k: int, split: int, occupancy: int) -> Work:
    """With an `occupancy`, the workgroups persist.

    Unequal items are sorted by length, among as many sequences as have their keys in half of the L2 cache.
    """
    sequences, resident = Sequences(problem), occupancy * target.compute_units
    head_bytes = 2 * problem.size("k2") * (problem.size("k1") + problem.size("n"))
    cached = max(target.l2_bytes // 2 // head_bytes, 1) * problem.size("m") // sequences.length
    work = Work(problem, tile_m, tile_k, 1, split, resident)
    if resident and sequences.count <= cached:
        work = replace(work, shortening=sequences.shortening(tile_m, WARPGROUP_ROWS, resident))
    return replace(work, section=cached) if work.last_first or work.shortening else work


def launch_values(
    warpgroups: int, occupancy: int, cluster: int, copying: int = 32, producers: int = 1
) -> TemplateValues:
    registers = register_budget(warpgroups, occupancy, copying, producers)
    attributes = {"nvvm.minctasm": f"{occupancy} : i32"}
    if cluster > 1:
        attributes["nvvm.cluster_dim"] = f"array<i32: {cluster}, 1, 1>"
    return {
        "warpgroups": warpgroups,
        "producers": producers,
        "threads": WARPGROUP_THREADS * (warpgroups + producers),
        "registers": registers if registers.copying < registers.computing else None,
        "function_attributes": attributes,
        "retarget": {"arch": ARCH, "shared_bytes": shared_budget(1)},
    }


def beats_scripts(problem: Problem) -> bool:
    """A script has only `mma.sync`, and on an H100 took at least 1.5 times as long as a kernel.

    No short reduction was timed, and the cost model puts a script ahead on some.
    """
    return problem.size(problem.op.depth_role) >= _LONG_REDUCTION
