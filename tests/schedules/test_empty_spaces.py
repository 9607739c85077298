"""An op whose sizes suit no usual tile falls back on slower ones, or is told the cause."""

from itertools import product

import pytest

from tests.schedules.configs.test_stages import copy_of
from tests.schedules.kernels.running import H100, MI300X, emulated_fault
from tests.schedules.samples import group_of
from tuner.errors import EmptySpaceError, IllegalConfigError
from tuner.files.targets import load_target
from tuner.schedules.nearest import completions
from tuner.schedules.registry import kind_of
from tuner.schedules.space import legal_configs, violation
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.toolchain.compiler import Compiler
from tuner.tuning.replay.table_problem import problem_from
from tuner.values.config import Config
from tuner.workloads.request import Request

CPU = load_target("cpu")


def matmul(shape, dtype="f16"):
    return problem_from({"shape": shape, "dtype": dtype}, "f8E4M3FNUZ")


def attention(queries, keys, head, dtype="f16"):
    cells = {"op": "attention", "shape": f"1x1x{queries}x{head}", "kv_len": str(keys), "dtype": dtype}
    return problem_from(cells, "f8E4M3FNUZ")


def test_generate_says_why_96_queries_with_a_head_of_80_have_no_script(cli):
    ran = cli("generate", "attention", "--shape", "1x1x96x80", "--target", "mi300x", "--schedule", "script")
    assert ran.status == 1
    assert ran.err.endswith(
        "no script for this op on mi300x: a script does not pad, so 96 queries allow only 1, 2, 3 or 6"
        " subgroups in a workgroup, and their threads cannot copy K and V in equal parts"
        " at a head size of 80\n"
    )


@pytest.mark.parametrize(
    ("problem", "target", "choice", "causes"),
    [
        (attention(16, 64, 48), H100, "script", ["16 queries allow only 1 subgroup in"]),
        (attention(32, 48, 64, "f8"), MI300X, "script", ["no matrix instruction (16x16x32 or 32x32x16)"]),
        (attention(128, 128, 512), H100, "script", ["a head size of 512 does not fit the registers"]),
        (attention(128, 128, 1024), MI300X, "script", ["bytes of shared memory, and mi300x has 65,536"]),
        (matmul("17x80x8"), H100, "script", ["a multiple of 16x16x16;", "M × N to be a multiple of 32"]),
        (
            matmul("64x64x33", "f32"),
            H100,
            "script",
            ["no matrix instruction for f32", "K to be a multiple of 4"],
        ),
        (matmul("8x8x8"), H100, "script", ["the smallest (tile_m=4 tile_n=8 tile_k=8) does: each thread"]),
        (attention(96, 1, 80), MI300X, "config", ["at least 16 keys;", "a multiple of 16 keys"]),
        (attention(3, 17, 80), MI300X, "config", ["at least 16 queries;"]),
        (attention(96, 96, 1031), H100, "config", ["a multiple of 16;", "cannot share a head of 1,031"]),
        (attention(96, 17, 4096), MI300X, "config", ["a head size of 4,096 does not fit the registers"]),
        (attention(17, 17, 80), H100, "config", ["equal tile_m and tile_k if neither divides"]),
        (attention(8, 8, 4096), CPU, "config", ["one of 4,096 elements or more"]),
        (matmul("1x1x33", "f32"), H100, "any", ["K that is a multiple of 32;", "of 32 with 1 result"]),
        (copy_of((2, 7), (0, 1)), H100, "config", ["no tile of its 14 elements keeps 96 to 512 threads"]),
    ],
)
def test_each_schedule_names_its_cause(problem, target, choice, causes):
    with pytest.raises(EmptySpaceError, match=f"^the tuner has no .* on {target.name}: ") as raised:
        legal_configs(problem, target, choice)
    assert [cause for cause in causes if cause not in str(raised.value)] == []


def test_a_knob_that_is_set_gets_the_same_cause():
    with pytest.raises(IllegalConfigError, match="96 queries allow only"):
        next(completions(attention(96, 96, 80), MI300X, Config(unroll=2), "config", list))
    assert (
        kind_of(next(completions(attention(208, 96, 64), MI300X, Config(unroll=2), "config", list)))
        == "script"
    )


@pytest.mark.parametrize("target", [MI300X, H100], ids=lambda target: target.name)
def test_the_sizes_that_the_manual_promises_have_a_script(target):
    problems = [attention(16 * q, 16 * k, head) for q, k, head in product((1, 13), (1, 7), (16, 64, 256))]
    problems += [attention(1024, 64, 80), *map(matmul, ("16x16x16", "80x80x80", "208x48x112"))]
    if target is MI300X:
        problems += [attention(32 * 13, 96, head, "f8") for head in (32, 256)]
        problems += [matmul("80x80x96", "i8"), matmul("80x80x80", "f32")]
    for problem in problems:
        assert violation(problem, target, legal_configs(problem, target, "script")[-1]) is None


def test_slow_tiles_are_left_out_where_another_kind_has_usual_ones():
    assert "script" not in map(kind_of, legal_configs(matmul("80x80x80"), MI300X, ("config", "script")))


def test_the_cpu_narrows_a_vector_that_divides_no_tile():
    configs = legal_configs(attention(16, 16, 262), CPU)
    assert {tuple(config.numbers("tile_n", "vector_n")) for config in configs} == {(131, 1)}


@pytest.mark.parametrize(
    "request_",
    [
        Request("attention", "1x1x208x64", kv_len=48),
        pytest.param(Request("matmul", "80x80x80"), marks=pytest.mark.exhaustive),
        Request("matmul", "8x40x64", "f32", transpose_b=True),
    ],
    ids=["attention", "matrix instructions", "plain threads"],
)
def test_a_script_to_fall_back_on_gives_the_right_numbers(request_):
    group = group_of(request_, MI300X)
    config = legal_configs(group.problem, MI300X, "script")[0]
    spec = marked_entry(render_entry(group.problem, MI300X, config))
    assert emulated_fault(Compiler(MI300X), group.dispatches[0], None, spec, config) == ""
