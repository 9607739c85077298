"""The space of the flash attention script. A subgroup keeps whole rows of the result."""

from collections.abc import Iterator
from itertools import product

from tuner.spaces import attention_mma, hardware, script_rules
from tuner.spaces.loops import require
from tuner.spaces.script_loops import Loops
from tuner.values.config import Config, KnobValue
from tuner.values.lowering import Lowering
from tuner.values.problem import Problem
from tuner.values.target import Target

_TILING = ("intrinsic", "intrinsic_pv", "tile_m", "tile_k", "subgroups_m")
KNOBS = (*_TILING, *script_rules.GPU_KNOBS, "fast_exp2", "ldmatrix")

# The rows that one subgroup can keep in registers.
_MOST_ROWS = 64


def unsupported(problem: Problem, target: Target) -> str | None:
    """Why no config of the script can serve this op."""
    loops = Loops(problem)
    if problem.mask is not None:
        return "the attention script takes no mask"
    if not target.intrinsics_for(problem.dtype, "f32"):
        return f"the attention script needs matrix instructions for {problem.dtype}"
    if not loops.count("m") or any(loops.count(role) != 1 for role in ("n", "k1", "k2")):
        return "the attention script needs queries, and one loop each for the keys, the head and the values"
    if any(loops[role].dynamic or loops[role].size % 16 for role in ("m", "n", "k1", "k2")):
        return "the attention script needs static lengths and head sizes that are multiples of 16"
    return None


def configs(problem: Problem, target: Target) -> list[Config]:
    return script_rules.keep_legal(_check, problem, target, _tried(problem, target))


def violation(problem: Problem, target: Target, config: Config) -> str | None:
    return script_rules.violation_of(_check, problem, target, config)


def layouts(problem: Problem, target: Target, config: Config) -> Lowering:
    """The script lays its two matmuls out as the config with the same tiles does."""
    tiling = {knob: config[knob] for knob in _TILING if knob in config}
    return attention_mma.lower(problem, target, Config(tiling, tile_n=problem.size("n"), subgroups_n=1))


def _check(problem: Problem, target: Target, config: Config) -> None:
    loops = Loops(problem)
    script_rules.check_knobs(config, KNOBS)
    script_rules.dividing_tile(config, "tile_m", loops["m"].size)
    tile_k = script_rules.dividing_tile(config, "tile_k", loops["k2"].size)
    threads = layouts(problem, target, config).threads
    script_rules.check_gpu_options(config, target, threads, loops["k2"].size // tile_k)
    tile = {"k1": problem.size("k1"), "k2": tile_k, "n": problem.size("n")}
    shared = [(operand, loops.tile_of(operand, **tile)) for operand in problem.inputs[1:]]
    script_rules.check_async_copy(config, target, threads, shared)
    script_rules.check_shared_tiles(config, target, shared)
    script_rules.check_copies(threads, shared)
    script_rules.check_ldmatrix(config, possible=_can_use_ldmatrix(problem, target))
    if hardware.choice(config, "fast_exp2", (0, 1), 0):
        require(target.backend == "cuda", "fast_exp2 exists only on NVIDIA GPUs; AMD's already have it")
        require(_has_plain_rows(problem), "fast_exp2 needs a result whose last two dimensions are its rows")


def _can_use_ldmatrix(problem: Problem, target: Target) -> bool:
    return script_rules.can_use_ldmatrix(problem, target, problem.inputs[1:])


def _has_plain_rows(problem: Problem) -> bool:
    return set(Loops(problem).roles(problem.output)[-2:]) == {"m", "n"}


def _tried(problem: Problem, target: Target) -> Iterator[dict[str, KnobValue]]:
    loops = Loops(problem)
    for tiling in attention_mma.tilings(problem, target):
        whole_rows = (tiling["tile_n"], tiling["subgroups_n"], tiling["promote"]) == (
            problem.size("n"),
            1,
            "kv",
        )
        too_small = tiling.number("subgroups_m") < min(2, loops["m"].size // 64) or tiling.number(
            "tile_k"
        ) < min(32, loops["k2"].size & -loops["k2"].size)
        spills = tiling.number("tile_m") > _MOST_ROWS * tiling.number("subgroups_m")
        if whole_rows and not too_small and not spills:
            for variant in _variants(problem, target, loops["k2"].size // tiling.number("tile_k")):
                yield {knob: tiling[knob] for knob in _TILING} | variant


def _variants(problem: Problem, target: Target, steps: int) -> Iterator[dict[str, KnobValue]]:
    if target.backend == "hip":
        for pad_bits, prefetch, unroll, waves in product((64, 128), (2, 0), (1, 2), (0, 2)):
            yield {"pad_bits": pad_bits, "prefetch": prefetch, "unroll": unroll, "waves_per_eu": waves}
        return
    native = {"fast_exp2": int(_has_plain_rows(problem)), "ldmatrix": int(_can_use_ldmatrix(problem, target))}
    overlaps = script_rules.overlaps(steps, asynchronous=True)
    for overlap, unroll in product(overlaps, (1, 2)):
        yield {"pad_bits": 128, **overlap, "unroll": unroll, **native}
