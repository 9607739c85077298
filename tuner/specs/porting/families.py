"""How old specs differ in what they state for each family of op."""

from dataclasses import dataclass

from tuner.ops.record import Op
from tuner.ops.registry import STAGED_FAMILIES


@dataclass(frozen=True)
class PortingRules:
    # Whether an old config lists its tiles in the order that the op's loops have today.
    keeps_loop_order: bool = True
    # Whether IREE now merges a static batch into a neighbouring loop, where old matchers accepted any batch.
    folds_static_batch: bool = False
    # Whether a loop that no config tiles can stay dynamic in the payload that proves an entry.
    proves_dynamic_loops: bool = True
    # The loops that a workgroup holds whole. An entry is proven up to one size of them, and no further.
    head_roles: tuple[str, ...] = ()
    # Whether the knobs can be read from one of 2024's full scripts.
    reads_old_scripts: bool = False


PORTING_RULES = {
    "contraction": PortingRules(folds_static_batch=True),
    "convolution": PortingRules(),
    **dict.fromkeys(STAGED_FAMILIES, PortingRules()),
    "attention": PortingRules(
        keeps_loop_order=False, proves_dynamic_loops=False, head_roles=("k1", "n"), reads_old_scripts=True
    ),
}


def rules_for(op: Op) -> PortingRules:
    return PORTING_RULES[op.family]
