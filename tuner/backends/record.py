"""The record of a backend. Other code asks it, and never compares a backend's name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class GpuDriver:
    """How to find a backend's GPUs, and what to say when they cannot be used."""

    # The kernel driver's node shows that a card is there, even when its user-space library is not.
    node: Path
    # Each group can hide every device. Within a group, the first variable that is set counts.
    hiding_variables: tuple[tuple[str, ...], ...]
    advice: str
    # If set, a card of this compute capability or later runs the code. If not, its architecture must agree.
    oldest_capability: float | None = None
    # How many processes may keep one device open for trials.
    most_runners: int = 8


@dataclass(frozen=True)
class GpuCodegen:
    """What IREE makes of a config. The counts are a lane's, and were taken from compiled kernels."""

    # Whether `prefetch` changes the kernel of a config. Scripts always obey it.
    prefetches_configs: bool
    # Whether the hint that IREE's prefetching pass leaves for the instruction scheduler can be compiled.
    takes_scheduling_hints: bool
    # Whether TileAndFuse must start its sums at zero, and add the op's accumulator afterwards.
    converts_accumulator: bool
    # Whether matrix instructions give the right numbers when the result has N before M.
    transposes_results: bool
    # Whether attention's scores pass through shared memory when the two intrinsics do not chain.
    stages_scores: bool
    # For each score.
    softmax_instructions: int
    bytes_held_per_score: int
    # For each query and step, for the running maximum and sum.
    row_instructions: int
    # How much of a tile is in registers at once while it is copied.
    transit_share: float
    fragment_read_bytes: int
    # The constants of `cost/gpu.py` that differ from the MI300X's.
    cost_constants: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Backend:
    """`name` is what a target's YAML file calls it. A GPU backend has a `driver` and a `codegen`."""

    name: str
    hardware: str
    # IREE's names: the value of --iree-hal-target-device, the backend in an executable, and the dialect
    # of its attributes.
    hal_device: str
    executable_backend: str
    dialect: str
    # The flag that takes a target's `compiler_target`, and the flags that come before it.
    target_flag: str
    fixed_flags: Mapping[str, str] = field(default_factory=dict)
    # The target that choosing this backend implies. Empty if only `target_flag` tells.
    implied_target: str = ""
    # False if IREE silently ignores a tuning spec, which must then be loaded as a transform library.
    reads_tuning_specs: bool = True
    # Whether each kernel of an executable is given the shared memory of them all, so that a kernel for one
    # range of sizes would crowd out the others.
    exports_share_memory: bool = False
    # Whether a vector is loaded or stored in pieces unless the compiler proves that it is aligned.
    splits_unaligned_vectors: bool = False
    # The flag that turns on IREE's hand-written kernels, if it has any.
    ukernel_flag: str = ""
    # A pattern that gives away a hand-written entry for this backend.
    entry_pattern: str = field(kw_only=True)
    # Keys of `toolchain.kernel_stats.READERS` and of `toolchain.load.PROBES`.
    machine_code: str = field(kw_only=True)
    load_probe: str = field(kw_only=True)
    # Flags that make the runtime keep freed memory for the next call, as a server would.
    serving_flags: tuple[str, ...] = ()
    driver: GpuDriver | None = None
    codegen: GpuCodegen | None = None

    @property
    def is_gpu(self) -> bool:
        return self.driver is not None
