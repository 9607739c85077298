"""Renders a full transform script as the action of a spec entry."""

import textwrap

from tuner.resources import render
from tuner.spaces import script_attention
from tuner.spaces.script_loops import Loops
from tuner.spaces.script_matmul_threads import copy_width, transposed
from tuner.specs import script_helpers
from tuner.specs.script_helpers import Stage
from tuner.values.config import Config
from tuner.values.dispatch import APPLIED_MARKER
from tuner.values.lowering import Basis, Tiling
from tuner.values.problem import Problem
from tuner.values.target import Target

_Values = dict[str, object]
_NUMBERS = ("tile_m", "tile_n", "tile_k", "pad_bits", "prefetch", "async_copy", "unroll", "waves_per_eu")


def render_script(name: str, problem: Problem, target: Target, config: Config) -> str:
    """`@apply_{name}` and the symbols that it needs. The config must be legal."""
    if problem.kind == "attention":
        template, values = "attention", _attention(problem, target, config)
    elif not target.is_gpu:
        template, values = "matmul_cpu", _matmul_on_cpu(problem, config)
    elif "intrinsic" in config:
        template, values = "matmul_intrinsic", _matmul_on_intrinsics(problem, target, config)
    else:
        template, values = "matmul", _matmul_on_threads(problem, config)
    action = render(
        f"scripts/{template}.mlir.j2",
        name=name,
        marker=APPLIED_MARKER,
        backend=target.backend,
        subgroup_size=target.subgroup_size,
        flush_denormals=problem.kind == "attention",
        **{knob: config.number(knob) for knob in _NUMBERS},
        **values,
    )
    return textwrap.dedent(action)


def _matmul_tiles(loops: Loops, config: Config) -> _Values:
    return {
        "workgroup": loops.workgroup(m=config.number("tile_m"), n=config.number("tile_n")),
        "reduction": loops.sizes(k=config.number("tile_k")),
    }


def _matmul_on_threads(problem: Problem, config: Config) -> _Values:
    loops = Loops(problem)
    tile = {role: config.number(f"tile_{role}") for role in "mnk"}
    thread_m, thread_n = config.number("thread_m"), config.number("thread_n")
    stages = [
        Stage(position, operand.dtype, loops.tile_of(operand, **tile), copy_width(problem), turned)
        for position, (operand, turned) in enumerate(zip(problem.inputs, transposed(config), strict=True))
    ]
    return {
        **_matmul_tiles(loops, config),
        "helpers": [stage.symbol for stage in stages if stage.transposed],
        "threads": tile["m"] // thread_m * (tile["n"] // thread_n),
        "thread": loops.sizes(m=thread_m, n=thread_n),
        "inner": loops.sizes(k=copy_width(problem)),
        "thread_m": thread_m,
        "thread_n": thread_n,
        "stages": stages,
    }


def _matmul_on_intrinsics(problem: Problem, target: Target, config: Config) -> _Values:
    loops = Loops(problem)
    along_m, along_n = config.number("subgroups_m"), config.number("subgroups_n")
    loads = script_helpers.matmul_loads(problem, config) if config.number("ldmatrix") else []
    counts = tuple(count or 1 for count in loops.sizes(m=along_m, n=along_n))
    basis = Basis(counts, tuple(range(len(counts))))
    return {
        **_matmul_tiles(loops, config),
        "helpers": [load.symbol for load in loads],
        "threads": along_m * along_n * target.subgroup_size,
        "product": Tiling(intrinsic=config.text("intrinsic"), promote=(0, 1), subgroup_basis=basis),
        "loads": loads,
    }


def _matmul_on_cpu(problem: Problem, config: Config) -> _Values:
    loops = Loops(problem)
    vector = {role: config.number(f"vector_{role}") for role in "mnk"}
    rhs = problem.inputs[1]
    panel = loops.tile_of(rhs, n=vector["n"], k=config.number("tile_k"))
    pack = Stage(1, rhs.dtype, panel, vector["n"], transposed=loops.roles(rhs)[-1] == "k")
    return {
        **_matmul_tiles(loops, config),
        "helpers": [pack.symbol] if pack.transposed else [],
        "threads": 0,
        "stages": [pack],
        "rows": loops.sizes(m=vector["m"]),
        "columns": loops.sizes(n=vector["n"]),
        "inner": loops.sizes(k=vector["k"]),
        "vector_m": vector["m"],
        "vector_n": vector["n"],
    }


def _attention(problem: Problem, target: Target, config: Config) -> _Values:
    loops = Loops(problem)
    layouts = script_attention.layouts(problem, target, config)
    exp2s = script_helpers.exp2s(problem, config) if config.number("fast_exp2") else []
    loads = script_helpers.attention_loads(problem, config) if config.number("ldmatrix") else []
    return {
        "helpers": [exp2.symbol for exp2 in exp2s] + [load.symbol for load in loads],
        "threads": layouts.threads,
        "workgroup": loops.workgroup(m=config.number("tile_m")),
        "reduction": loops.sizes(k2=config.number("tile_k")),
        "qk": layouts.qk,
        "pv": layouts.pv,
        "exp2s": exp2s,
        "loads": loads,
    }
