"""The wgmma kernel of a product: its code with no card, and its numbers with one."""

import re

import pytest

from tests.schedules.kernels.running import FUSED_PADDING, H100, faults, ptx_of
from tests.schedules.samples import group_of
from tests.schedules.selection import first
from tuner.schedules.kinds import KERNEL
from tuner.schedules.space import legal_configs, violation
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.values.config import Config
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

HOPPER = Compiler(H100)
TILES = Config(pipeline="Kernel", tile_m=64, tile_n=32, tile_k=64, subgroups_m=4, thread_n=8, stages=4)
PLAIN = Request("matmul", "512x512x512", transpose_b=True)
# The image has an odd width, so it is gathered.
CHANNELS_FIRST = Request("conv", "2x24x24x64x3x4x96", layout="nchw", result_dtype="f16")
_RESULT = "!torch.vtensor<[{rows},{columns}],f32>"
ACTIVATIONS = {
    "GELU": '%form = torch.constant.str "none"\n%y = torch.aten.gelu %x, %form : T, !torch.str -> T',
    "GELU by tanh": '%form = torch.constant.str "tanh"\n%y = torch.aten.gelu %x, %form : T, !torch.str -> T',
    "SiLU": "%y = torch.aten.silu %x : T -> T",
    "tanh": "%y = torch.aten.tanh %x : T -> T",
    "erf in a sum": "%e = torch.aten.erf %x : T -> T\n%one = torch.constant.int 1\n"
    "%y = torch.aten.add.Tensor %e, %x, %one : T, T, !torch.int -> T",
    "erf alone": "%y = torch.aten.erf %x : T -> T",
}


def layer(activation, rows=128, columns=128):
    inputs, weights, bias, result = (
        f"!torch.vtensor<[{sizes}],f16>"
        for sizes in (f"{rows},128", f"{columns},128", columns, f"{rows},{columns}")
    )
    wide = _RESULT.format(rows=rows, columns=columns)
    return f"""
func.func @main(%a: {inputs}, %w: {weights}, %b: {bias}) -> {wide} {{
  %linear = torch.aten.linear %a, %w, %b : {inputs}, {weights}, {bias} -> {result}
  %f32 = torch.constant.int 6
  %x = torch.prims.convert_element_type %linear, %f32 : {result}, !torch.int -> {wide}
  {re.sub(r"(?<= )T(?!e)", wide, ACTIVATIONS[activation])}
  return %y : {wide}
}}"""


@pytest.mark.parametrize(
    "request_",
    first(
        1,
        [
            Request("matmul", "1x256x128", transpose_b=True, result_dtype="f16"),
            Request("contraction", "?x3x100x64x128", equation="bmk,hnk->bhmn", result_dtype="f16"),
            CHANNELS_FIRST,
        ],
    ),
    ids=["one row", "heads", "channels first"],
)
def test_each_store_takes_16_bytes(tmp_path, request_):
    ptx = ptx_of(tmp_path, HOPPER, workload_for(request_, H100).source, TILES)
    assert set(re.findall(r"st\.global\S+", ptx)) == {"st.global.v4.b32"}


@pytest.mark.parametrize("activation", first(1, ["GELU", "GELU by tanh", "SiLU"]))
def test_an_activation_takes_one_exp2_and_no_memory_or_slow_division(tmp_path, activation):
    ptx = ptx_of(tmp_path, HOPPER, layer(activation), Config(TILES, thread_n=4))
    assert ptx.count("ex2.approx") == TILES["tile_n"] // 2
    assert "div.rn" not in ptx and ".local" not in ptx


def test_an_erf_that_may_be_tiny_keeps_its_precision(tmp_path):
    assert "ex2.approx" not in ptx_of(tmp_path, HOPPER, layer("erf alone"), Config(TILES, thread_n=4))


def test_a_bias_is_read_once_for_all_rows_of_a_ragged_tile(tmp_path):
    ptx = ptx_of(tmp_path, HOPPER, layer("tanh", rows=100), Config(TILES, tile_m=128, thread_n=4))
    assert 4 * ptx.count("ld.global.nc.v2.b32") == ptx.count("st.global") == 8


@pytest.mark.parametrize("tile_k", first(1, [64, 128, 256]))
def test_a_gather_asks_no_lane_beyond_the_warp(tmp_path, tile_k):
    ptx = ptx_of(tmp_path, HOPPER, workload_for(CHANNELS_FIRST, H100).source, Config(TILES, tile_k=tile_k))
    lanes = {int(lane) for lane in re.findall(r"shfl.sync.idx.b32 \S+ \S+ (\d+),", ptx)}
    assert lanes == set(range(tile_k // 4) if tile_k < 256 else [0])


def test_a_deep_product_with_few_tiles_is_offered_a_split():
    def splits(shape):
        problem = group_of(Request("matmul", shape), H100).problem
        return {config["split_k"] for config in legal_configs(problem, H100, KERNEL)}

    assert (splits("64x64x4096"), splits("4096x4096x4096")) == ({1, 2, 4, 8}, {1})


@pytest.mark.parametrize(
    ("knobs", "words"),
    [
        ({"subgroups_m": 2}, "4, 8 or 12"),
        ({"subgroups_m": 8}, "subgroups_m × 16"),
        ({"tile_n": 48}, "a multiple of 32"),
        ({"thread_n": 3}, "thread_n must divide"),
        ({"stages": 1}, "at least 2"),
        ({"ping_pong": 1, "split_k": 2}, "cannot be combined"),
        ({"tile_m": 128, "tile_n": 256}, "registers, and a thread has"),
        ({"tile_n": 256, "stages": 8}, "bytes of shared memory"),
    ],
)
def test_a_rule_is_named(knobs, words):
    assert words in violation(group_of(PLAIN, H100).problem, H100, Config(TILES, **knobs))


@pytest.mark.hardware
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_an_activation_is_right_when_teams_take_turns(hopper_workers, activation):
    (dispatch,) = read_payload(HOPPER, layer(activation, 2100, 1352)).dispatches
    assert faults(hopper_workers, HOPPER, dispatch, ping_pong=1, tile_n=96) == []


@pytest.mark.hardware
@pytest.mark.parametrize("padding", [0, 1])
def test_two_warpgroups_gather_in_turns(hopper_workers, padding):
    request = Request("conv", "40x30x27x64x3x3x21", layout="nchw", padding=padding)
    compiler = Compiler(H100, FUSED_PADDING)
    (dispatch,) = read_payload(compiler, workload_for(request, H100).source).dispatches
    assert faults(hopper_workers, compiler, dispatch, producers=2) == []


@pytest.mark.hardware
@pytest.mark.parametrize("tile_k", [128, 256])
def test_a_deep_step_of_a_gather_is_right(hopper_workers, tile_k):
    assert faults(hopper_workers, HOPPER, group_of(CHANNELS_FIRST, H100).dispatches[0], tile_k=tile_k) == []


@pytest.mark.hardware
@pytest.mark.parametrize("split", [2, 8])
@pytest.mark.parametrize("shape", ["70x200x3000", "5x37x4099"])
def test_a_split_is_right(hopper_workers, shape, split):
    dispatch = group_of(Request("matmul", shape), H100).dispatches[0]
    assert faults(hopper_workers, HOPPER, dispatch, split_k=split) == []
