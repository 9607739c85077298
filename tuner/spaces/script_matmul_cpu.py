"""The matmul script on the CPU, which packs a panel of the right operand on the stack."""

from collections.abc import Iterator
from itertools import product

from tuner.spaces import script_rules
from tuner.spaces.loops import positive, require
from tuner.spaces.script_loops import Loops
from tuner.spaces.script_rules import dividing_tile, divisors
from tuner.values.config import Config, KnobValue
from tuner.values.dtypes import byte_size
from tuner.values.problem import Problem
from tuner.values.target import Target

KNOBS = ("tile_m", "tile_n", "tile_k", "vector_m", "vector_n", "vector_k")

_STACK_BYTES = 32768
# A panel is transposed as one vector. With twice these elements, that takes over 20 s to compile.
_LARGEST_TRANSPOSE = 2048


def check(problem: Problem, target: Target, config: Config) -> None:
    loops = Loops(problem)
    script_rules.check_knobs(config, KNOBS)
    for role in "mnk":
        tile = dividing_tile(config, f"tile_{role}", loops[role].size)
        (vector,) = positive(config, f"vector_{role}")
        require(tile % vector == 0, f"vector_{role} must divide tile_{role}")
    panel = config.number("tile_k") * config.number("vector_n") * byte_size(problem.dtype)
    require(
        panel <= _STACK_BYTES, f"a panel of tile_k by vector_n is over IREE's {_STACK_BYTES} bytes of stack"
    )


def tried(problem: Problem, target: Target) -> Iterator[dict[str, KnobValue]]:
    loops = Loops(problem)
    m, n, k = (loops[role].size for role in "mnk")
    transposed = loops.roles(problem.inputs[1])[-1] == "k"
    # Only powers of two along N: other widths fill no register, and take long to compile.
    for values in product(
        divisors(m, 1, 32, 256)[-4:],
        divisors(n, 1, 32, 256)[-4:],
        divisors(k, 1, 64, 256)[-3:],
        divisors(m, 1, 4, 8),
        divisors(n & -n, 1, 16, 64),
        divisors(k, 1, 4, 4),
    ):
        _, _, tile_k, vector_m, vector_n, _ = values
        if vector_m * vector_n <= 256 and not (transposed and tile_k * vector_n > _LARGEST_TRANSPOSE):
            yield dict(zip(KNOBS, values, strict=True))
