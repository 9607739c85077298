import numpy as np
import pytest

from tuner.cost.prior import demand_of, prior_us
from tuner.files.targets import load_target, shipped_targets
from tuner.schedules.columns import KnobColumns
from tuner.schedules.space import legal_configs
from tuner.tuning.replay.table_problem import problem_from
from tuner.values.config import Config

MI300X = load_target("mi300x")
GOOD = Config(
    pipeline="TileAndFuse",
    intrinsic="MFMA_F32_16x16x16_F16",
    tile_m=128,
    tile_n=128,
    tile_k=64,
    subgroups_m=2,
    subgroups_n=2,
    prefetch=2,
)


def problem(shape, dtype="f16", op="matmul", **more):
    return problem_from({"shape": shape, "dtype": dtype, "op": op, **more}, "")


def first_pick(op, target=MI300X):
    configs = legal_configs(op, target)
    return configs[prior_us(op, target, configs).argmin()]


@pytest.mark.parametrize("target", shipped_targets().values(), ids=shipped_targets())
@pytest.mark.parametrize(
    "op",
    [
        problem("64x64x64"),
        problem("64x64x64", "f32"),
        problem("1x64x1024"),
        problem("1x2x64x64", op="attention"),
        problem("1x2x1x64", op="attention", kv_len="128"),
    ],
    ids=["matmul", "f32", "matvec", "attention", "decoding"],
)
def test_every_config_has_a_time(op, target):
    times = prior_us(op, target, [*legal_configs(op, target, "any"), Config()])
    assert np.all(np.isfinite(times) & (times > 0))


@pytest.mark.parametrize(
    "fault",
    [
        {"tile_k": 16},
        {"tile_m": 32, "tile_n": 32},
        {"tile_m": 256, "tile_n": 256, "tile_k": 32, "subgroups_m": 1, "subgroups_n": 1},
        {"pad_shared": 0},
        {"tile_k": 128},
        {"waves_per_eu": 8},
    ],
    ids=[
        "part of a cache line",
        "little reuse",
        "spills",
        "bank conflicts",
        "no room to pad",
        "few registers",
    ],
)
def test_a_known_fault_costs_time(fault):
    good, bad = prior_us(problem("4096x4096x4096"), MI300X, [GOOD, Config(GOOD, **fault)])
    assert bad > 1.25 * good


def test_no_config_beats_the_data_sheet():
    square, skinny = problem("8192x8192x8192"), problem("1x16384x16384")
    assert prior_us(square, MI300X, [GOOD])[0] > square.flops / MI300X.peak_tflops["f16"] / 1e6
    assert prior_us(skinny, MI300X, legal_configs(skinny, MI300X)).min() > 2 * 16384**2 / 5.3e6


def test_a_small_matmul_is_spread_over_the_card():
    pick = first_pick(problem("512x512x64"))
    assert 512 * 512 / (pick["tile_m"] * pick["tile_n"]) > MI300X.compute_units / 2


def test_a_matvec_takes_the_reduction_pipeline():
    assert first_pick(problem("1x4096x4096"))["pipeline"] == "Reduction"


def test_the_attention_config_that_iree_ships_ranks_among_the_best():
    attention = problem("2x10x4096x64", op="attention")
    intrinsics = {"intrinsic": "VMFMA_F32_32x32x16_F16", "intrinsic_pv": "MFMA_F32_32x32x8_F16"}
    shipped = Config(
        intrinsics, tile_m=128, tile_k=64, subgroups_m=4, prefetch=2, promote="kv", waves_per_eu=2
    )
    times = prior_us(attention, MI300X, [shipped, *legal_configs(attention, MI300X)])
    assert np.mean(times < times[0]) < 0.01


def test_an_operand_read_an_element_at_a_time_costs_time():
    along, across = (problem("4096x4096x4096", transposed=layout) for layout in ("yes", "no"))
    assert prior_us(across, MI300X, [GOOD])[0] > 1.1 * prior_us(along, MI300X, [GOOD])[0]


SCRIPT = Config(
    pipeline="Script",
    intrinsic="NV_MMA_SYNC_F32_16x8x16_F16",
    intrinsic_pv="NV_MMA_SYNC_F32_16x8x16_F16",
    tile_m=128,
    tile_k=64,
    subgroups_m=4,
    pad_bits=128,
    prefetch=2,
    async_copy=1,
    fast_exp2=1,
    ldmatrix=1,
)


@pytest.mark.parametrize("knob", ["fast_exp2", "ldmatrix"])
def test_a_scripts_native_instructions_save_time(knob):
    attention = problem("2x10x4096x64", op="attention")
    native, plain = prior_us(attention, load_target("h200"), [SCRIPT, Config(SCRIPT, **{knob: 0})])
    assert plain > 1.1 * native


@pytest.mark.parametrize(
    ("change", "compiled_bytes"), [({}, 36864), ({"prefetch": 3}, 55296), ({"async_copy": 0}, 18432)]
)
def test_an_asynchronous_copy_takes_a_buffer_for_each_stage(change, compiled_bytes):
    knobs = KnobColumns([Config(SCRIPT, **change)])
    demand = demand_of(problem("2x10x4096x64", op="attention"), load_target("h200"), knobs)
    assert demand.shared_bytes.tolist() == [compiled_bytes]
