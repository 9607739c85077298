"""A mask whose rows count their positions modulo a size that is known only at run time.

IREE makes one of a causal mask over grouped heads and a dynamic length.
"""

import re

from tuner.values.fusion import Formula

# The name of that size among a formula's `sizes`. It need not be the size of its axis.
PERIOD = "%period"


def has_period(formula: Formula | None) -> bool:
    return formula is not None and any(name == PERIOD for name, _ in formula.sizes)


def path_to_period(formula: Formula) -> list[int]:
    """The operands that lead to it from the formula's last op."""
    paths: dict[str, list[int]] = {}
    for line in reversed(formula.lines):
        result, *operands = re.findall(r"%\w+", line)
        for at, operand in enumerate(operands):
            paths.setdefault(operand, [*paths.get(result, []), at])
    return paths[PERIOD]
