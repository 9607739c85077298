"""The rules of the MFMA kernel for matrix products, and what it executes in the emulator."""

import re
from functools import cache

import numpy as np
import pytest

from tests.schedules.kernels.running import MI300X
from tests.schedules.samples import group_of
from tests.schedules.selection import first
from tuner.cost.prior import prior_us
from tuner.emulator import MOST_STEPS
from tuner.emulator.assembly import read_kernel
from tuner.emulator.launch import Workgroup, run
from tuner.emulator.memory import Memory, Region
from tuner.schedules.kinds import KERNEL
from tuner.schedules.space import legal_configs, violation
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.values.config import Config
from tuner.workers.cases import case_of
from tuner.workers.emulation import Emulation
from tuner.workloads.request import Request

TILES = Config(
    **{
        "pipeline": "Kernel",
        "intrinsic": "MFMA_F32_16x16x16_F16",
        "tile_m": 256,
        "tile_n": 256,
        "tile_k": 64,
    },
    **{"subgroups_m": 2, "subgroups_n": 4, "subgroups_k": 1, "thread_n": 4, "stages": 1, "waves_per_eu": 2},
)
IN_TURNS = Config(TILES, ping_pong=1)
SQUARE = Request("matmul", "256x256x2048", transpose_b=True)


@cache
def built_for(dispatch, config):
    spec = marked_entry(render_entry(dispatch.problem, MI300X, config))
    return build(BuildJob(Compiler(MI300X), dispatch.harness, spec.text, "assembly"))


def executed(request, config, edit=str):
    """The fault and the counts."""
    dispatch = group_of(request, MI300X).dispatches[0]
    built = built_for(dispatch, config)
    kernel = read_kernel(edit(built.assembly))
    fault, execution = Emulation(case_of(dispatch, 0, None)).execute(kernel, built.grid, MOST_STEPS)
    return fault, execution.counts


def test_it_is_as_lean_as_irees_own_kernel():
    """`benchmarks/emulated_kernels.py` counts 0.75 for that one."""
    fault, counts = executed(SQUARE, IN_TURNS)
    assert (fault, counts.bank_conflicts, counts.scratch) == ("", 0, 0)
    assert counts.matrix == 256 * 256 * 2048 // 16**3
    assert counts.instructions / counts.matrix - 1 < 0.75


@pytest.mark.parametrize("side", ["before", "after"])
def test_the_turns_race_without_a_barrier_beside_the_stores(side):
    def without_it(assembly):
        store = assembly.index("ds_write", assembly.index("v_mfma"))
        at = (
            assembly.rindex("s_barrier", 0, store) if side == "before" else assembly.index("s_barrier", store)
        )
        return assembly[:at] + assembly[at:].replace("s_barrier", "s_nop 0", 1)

    request, config = Request("matmul", "64x64x1024"), Config(IN_TURNS, tile_m=64, tile_n=64)
    assert executed(request, config)[0] == ""
    assert "a race in shared memory" in executed(request, config, without_it)[0]


@pytest.mark.parametrize(
    ("request_", "knobs"),
    first(
        1,
        [
            (
                Request("matmul", "128x128x64", transpose_a=True, result_dtype="f16"),
                {"tile_k": 32, "thread_n": 8},
            ),
            (Request("matmul", "?x128x128x128", "i8"), {"intrinsic": "MFMA_I32_32x32x16_I8", "tile_k": 128}),
        ],
    ),
    ids=["f16", "i8 with a dynamic batch"],
)
def test_factors_along_their_lines_take_buffer_loads_and_have_no_bank_conflict(request_, knobs):
    fault, counts = executed(request_, Config(TILES, tile_m=128, tile_n=128, subgroups_n=2, **knobs))
    assert (fault, counts.bank_conflicts, counts.starting_with("global_load")) == ("", 0, 0)
    assert counts.starting_with("buffer_load") == counts.starting_with("buffer_load_dwordx") > 0


@pytest.mark.parametrize(
    ("rows", "stride"),
    first(1, [((1 << 19) + 128, 4096), (16, (1 << 27) + 64)]),
    ids=["many tiles", "one tile"],
)
def test_a_factor_may_span_over_4_gib(tmp_path, rows, stride):
    wide, lhs, sums = f"tensor<{rows}x{stride}xf16>", f"tensor<{rows}x64xf16>", f"tensor<{rows}x16xf32>"
    source = f"""
func.func @main(%wide: {wide}, %rhs: tensor<64x16xf16>) -> {sums} {{
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : {sums}
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : {sums}) -> {sums}
  %lhs = tensor.extract_slice %wide[0, 0] [{rows}, 64] [1, 1] : {wide} to {lhs}
  %sums = linalg.matmul ins(%lhs, %rhs : {lhs}, tensor<64x16xf16>) outs(%zeros : {sums}) -> {sums}
  return %sums : {sums}
}}"""
    (dispatch,) = read_payload(Compiler(MI300X), source).dispatches
    built = built_for(dispatch, Config(TILES, tile_m=16, tile_n=16, subgroups_m=1, subgroups_n=1))
    starts = np.cumsum([0, *(buffer.byte_size for buffer in dispatch.buffers)]).tolist()
    data = np.memmap(tmp_path / "sparse", np.uint8, "w+", shape=starts[-1])
    left, right, result = np.split(data, starts[1:3])
    last_rows, right = left.view("f2").reshape(rows, stride)[-16:, :64], right.view("f2").reshape(64, 16)
    for factor in (last_rows, right):
        factor[...] = np.random.default_rng(0).integers(-4, 5, factor.shape)
    base = 0x7F12_3456_0000
    last = Workgroup((built.grid[0] - 1, 0, 0), tuple(base + start for start in starts[:3]))
    run(read_kernel(built.assembly), Memory(data, base, [Region("all", 0, len(data))]), built.grid, [last])
    assert (result.view("f4").reshape(rows, 16)[-16:] == last_rows.astype("f4") @ right).all()


@pytest.mark.parametrize(
    ("knobs", "words"),
    [
        ({"tile_m": 48}, "tile_m must be a multiple of subgroups_m × 16"),
        ({"tile_n": 64, "thread_n": 8}, "tile_n must be a multiple of subgroups_n × 32"),
        ({"tile_k": 32, "subgroups_k": 2}, "tile_k must be a multiple of subgroups_k × 32"),
        ({"thread_n": 3}, "thread_n must divide 16"),
        ({"stages": 3}, "stages must be 1 or 2"),
        ({"stages": 2}, "need 131,072 bytes of shared memory"),
        ({"subgroups_k": 2, "subgroups_n": 2}, "need 262,144 bytes of shared memory"),
        ({"subgroups_m": 1, "subgroups_n": 2}, "the sums take 512 registers"),
        ({"ping_pong": 1, "subgroups_n": 2}, "ping_pong needs 8 subgroups"),
        ({"ping_pong": 1, "stages": 2}, "ping_pong needs stages=1"),
        ({"ping_pong": 1, "tile_m": 32}, "ping_pong needs a tile_m of at least subgroups_m × 32"),
        ({"intrinsic": "VMFMA_F32_16x16x32_F16"}, "intrinsic must be one that mi300x has"),
    ],
)
def test_a_broken_rule_is_named(knobs, words):
    assert words in violation(group_of(SQUARE, MI300X).problem, MI300X, Config(TILES, **knobs))


def test_a_single_sum_has_no_kernel():
    problem = group_of(Request("matmul", "1x1x700"), MI300X).problem
    assert "more than one element" in violation(problem, MI300X, TILES)


def test_the_space_is_small_and_has_tiles_that_are_no_powers_of_two():
    configs = legal_configs(group_of(SQUARE, MI300X).problem, MI300X, KERNEL)
    assert len(configs) < 400 and {80, 160, 320} <= {config["tile_n"] for config in configs}


@pytest.mark.parametrize(
    ("shape", "expected"),
    [("4864x4096x4096", r"tile_m=256 .* ping_pong=1"), ("1x4096x4096", r"subgroups_k=4")],
)
def test_the_prior_suits_the_tiles_to_the_shape(shape, expected):
    problem = group_of(Request("matmul", shape, transpose_b=True), MI300X).problem
    configs = legal_configs(problem, MI300X, KERNEL)
    assert re.search(expected, str(configs[prior_us(problem, MI300X, configs).argmin()]))
