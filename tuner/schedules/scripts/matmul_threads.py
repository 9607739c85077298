"""The matmul script on plain threads, each of which owns a small tile of the result."""

from collections.abc import Iterator
from itertools import product
from math import prod

from tuner.schedules.copies import copy_width
from tuner.schedules.interface import TemplateValues
from tuner.schedules.scripts import rules
from tuner.schedules.scripts.base import PIPELINE
from tuner.schedules.scripts.helpers import Stage
from tuner.schedules.scripts.loops import TiledLoops
from tuner.schedules.scripts.matmul import MatmulScript
from tuner.schedules.scripts.rules import dividing_tile, divisors
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.target import Target

_TILING = ("tile_m", "tile_n", "tile_k", "thread_m", "thread_n")
# A step is fully unrolled, so compile time grows with its multiplications.
_LONGEST_STEP = 2048


class MatmulScriptOnThreads(MatmulScript):
    title = "the matmul script on plain threads"
    template = "matmul"
    knobs = (*_TILING, "transpose", *rules.GPU_KNOBS)

    def claims(self, config: Config) -> bool:
        return super().claims(config) and "intrinsic" not in config

    def competes(self, problem: Problem) -> bool:
        """Threads can rival matrix instructions only in f32."""
        return problem.dtype == "f32"

    def check(self, problem: Problem, target: Target, config: Config) -> None:
        loops, width = TiledLoops(problem), copy_width(problem.dtype)
        tile = {role: dividing_tile(config, f"tile_{role}", loops[role].size) for role in "mnk"}
        thread_m, thread_n = config.numbers("thread_m", "thread_n")
        require(
            tile["m"] % thread_m == 0 and tile["n"] % thread_n == 0, "each thread tile must divide its tile"
        )
        threads = tile["m"] // thread_m * (tile["n"] // thread_n)
        require(
            threads % target.subgroup_size == 0, f"the threads must fill subgroups of {target.subgroup_size}"
        )
        rules.check_gpu_options(config, target, threads, loops["k"].size // tile["k"])
        require(tile["k"] % width == 0, f"tile_k must be a multiple of {width}")
        shared = []
        for operand, turned in zip(problem.inputs, _transposed(config), strict=True):
            shape = loops.tile_of(operand, **tile)
            require(
                shape[-1] % width == 0 and prod(shape) % (width * threads) == 0,
                f"each thread must copy the same number of {width}-element pieces of each tile",
            )
            shared.append((operand, shape[:-3:-1] if turned else shape))
        if rules.check_async_copy(config, threads, shared):
            require(not any(_transposed(config)), "async_copy cannot transpose")
        rules.check_shared_tiles(config, target, shared)

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        loops, width = TiledLoops(problem), copy_width(problem.dtype)
        m, n, k = (loops[role].size for role in "mnk")
        for tile_m, tile_n, tile_k, (thread_m, thread_n) in product(
            divisors(m, 8, 32, 256),
            divisors(n, 8, 32, 256),
            divisors(k, width, 2 * width, 64),
            ((8, 4), (16, 4), (8, 8), (4, 4), (2, 2)),
        ):
            threads = tile_m * tile_n // (thread_m * thread_n)
            too_fine = thread_m == 2 and min(m, n) > 64
            if too_fine or not 64 <= threads <= 512 or thread_m * thread_n * tile_k > _LONGEST_STEP:
                continue
            yield from _configs(problem, target, tile_m, tile_n, tile_k, thread_m, thread_n)

    def fallback_tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        """One subgroup, whose threads may have a single result each."""
        loops, width = TiledLoops(problem), copy_width(problem.dtype)
        m, n, k = (loops[role].size for role in "mnk")
        for tile_m, tile_n, tile_k, thread_m, thread_n in product(
            divisors(m, 1, 1, 256), divisors(n, 1, 1, 256), divisors(k, width, 1, 64), (1, 2, 4), (1, 2, 4)
        ):
            whole = tile_m % thread_m == tile_n % thread_n == 0
            if whole and tile_m * tile_n == thread_m * thread_n * target.subgroup_size:
                yield from _configs(problem, target, tile_m, tile_n, tile_k, thread_m, thread_n)

    def misfit(self, problem: Problem, target: Target) -> str | None:
        loops, width = TiledLoops(problem), copy_width(problem.dtype)
        for role in ("k", *(loops.roles(operand)[-1] for operand in problem.inputs)):
            if loops[role].size % width:
                return f"on plain threads, a script needs {role.upper()} to be a multiple of {width}"
        if loops["m"].size * loops["n"].size % target.subgroup_size:
            return f"on plain threads, a script needs M × N to be a multiple of {target.subgroup_size}"
        return None

    def values(self, problem: Problem, target: Target, config: Config) -> TemplateValues:
        loops = TiledLoops(problem)
        tile = {role: config.number(f"tile_{role}") for role in "mnk"}
        thread_m, thread_n = config.number("thread_m"), config.number("thread_n")
        stages = [
            Stage(position, operand.dtype, loops.tile_of(operand, **tile), copy_width(problem.dtype), turned)
            for position, (operand, turned) in enumerate(
                zip(problem.inputs, _transposed(config), strict=True)
            )
        ]
        return {
            **self.tiles(loops, config),
            "helpers": [stage.symbol for stage in stages if stage.transposed],
            "threads": tile["m"] // thread_m * (tile["n"] // thread_n),
            "thread": loops.sizes(m=thread_m, n=thread_n),
            "inner": loops.sizes(k=copy_width(problem.dtype)),
            "stages": stages,
        }


SCHEDULES = (MatmulScriptOnThreads(),)


def _configs(problem: Problem, target: Target, *sizes: int) -> Iterator[Config]:
    """`sizes` are the values of `_TILING`."""
    tiling = dict(zip(_TILING, sizes, strict=True))
    steps = TiledLoops(problem)["k"].size // tiling["tile_k"]
    for transpose in _transposes(problem):
        # Whole rows are written without bank conflicts. Columns need the padding.
        plain = transpose == "none"
        for overlap in rules.overlaps(steps, asynchronous=plain and target.has_knob("async_copy")):
            yield Config(
                pipeline=PIPELINE, **tiling, transpose=transpose, pad_bits=0 if plain else 128, **overlap
            )


def _transposed(config: Config) -> list[bool]:
    """Whether each operand is transposed on its way to shared memory."""
    return [side in config.text("transpose").split("+") for side in ("lhs", "rhs")]


def _transposes(problem: Problem) -> list[str]:
    """Neighbouring threads read along N, so the right operand's rows must run that way."""
    lhs, rhs = (TiledLoops(problem).roles(operand)[-1] == "k" for operand in problem.inputs)
    return (["rhs", "lhs+rhs"] if rhs else ["none", "lhs"])[: 2 if lhs else 1]
