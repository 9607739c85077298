"""The legal configs, against the compiler."""

import random
from functools import cache

import pytest

from tests.schedules.samples import group_of
from tests.schedules.selection import case, first
from tuner.files.targets import load_target, shipped_targets
from tuner.schedules.space import attributes_of, config_of, legal_configs, violation
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan
from tuner.values.config import Config
from tuner.values.dispatch import APPLIED_MARKER
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request
from tuner.workloads.suite import read_suite, suite_path

ATTENTION = Request("attention", "2x10x4096x64")
MATMUL = Request("matmul", "2048x10240x1280", transpose_b=True)
KINDS = [
    Request("attention", "2x10x1024x64", dtype="f8", layout="sdxl"),
    Request("attention", "Bx8x1024x80", kv_len=77, dtype="bf16"),
    Request("attention", "1x8x512x128", kv_heads=2, mask="causal"),
    Request("attention", "4x8x1x128", kv_len=1024),
    Request("matmul", "1000x1001x999"),
    Request("matmul", "Bx1024x1280x1280", dtype="i8", transpose_b=True, broadcast_rhs=True),
    Request("matmul", "1x4096x4096", transpose_b=True),
    Request("contraction", "2x10x1024x64x640", equation="bmk,hnk->bhmn", dtype="f8"),
    Request("conv", "2x32x32x320x3x3x320", layout="nchw", stride=2),
    Request("conv", "Bx32x32x320x3x3x320", dtype="i8"),
]
GPUS = [name for name, target in shipped_targets().items() if target.is_gpu]


@cache
def dispatch_of(request, name):
    target = load_target(name)
    return make_plan(Compiler(target, ()), workload_for(request, target)).groups[0].dispatches[0]


@cache
def built(request, name, config):
    target, dispatch = load_target(name), dispatch_of(request, name)
    spec = render_library([render_entry(dispatch.problem, target, config)])
    return build(BuildJob(Compiler(target, ()), dispatch.executable, spec, "kernel"))


@pytest.mark.parametrize(
    ("workload", "name"),
    [
        *(case((kind, "mi300x"), by_default=kind.dtype == "f8") for kind in KINDS),
        *(case((ATTENTION, name), by_default=False) for name in GPUS),
        *(case((MATMUL, name), by_default=name == "rx7900xtx") for name in GPUS),
    ],
    ids=lambda value: value if isinstance(value, str) else f"{value.op}-{value.shape}",
)
def test_a_config_drawn_at_random_applies_and_compiles(workload, name):
    configs = legal_configs(dispatch_of(workload, name).problem, load_target(name))
    assert len(set(configs)) == len(configs)
    config = random.Random(0).choice(configs)
    result = built(workload, name, config)
    assert APPLIED_MARKER in result.configured
    assert bool(result.kernel.matrix_ops) == ("intrinsic" in config)


@pytest.mark.parametrize("at", [case(at, by_default=at % 9 == 0) for at in range(18)])
def test_each_published_config_is_searched(at):
    items = [item for item in read_suite(suite_path("sdxl-int8")) if item.request.op != "attention"]
    assert len(items) == 18
    configs = legal_configs(dispatch_of(items[at].request, "mi300x").problem, load_target("mi300x"))
    assert any(all(config[knob] == value for knob, value in items[at].knobs.items()) for config in configs)


GOOD = Config(
    pipeline="VectorDistribute",
    intrinsic="MFMA_F32_16x16x16_F16",
    tile_m=128,
    tile_n=128,
    tile_k=64,
    subgroups_m=2,
    subgroups_n=2,
    prefetch=2,
)


@pytest.mark.parametrize(
    "change",
    [
        {"pipeline": "TileAndFuse"},
        {"intrinsic": "MFMA_F32_32x32x8_F16"},
        {"tile_k": 32},
        {"subgroups_n": 4},
        {"prefetch": 0},
        {"reorder": 1},
        {"pad_shared": 0},
    ],
    ids=str,
)
def test_each_knob_changes_the_kernel(change):
    changed = built(MATMUL, "mi300x", Config(GOOD.to_dict(), **change))
    assert changed.kernel.digest != built(MATMUL, "mi300x", GOOD).kernel.digest


@pytest.mark.parametrize(("name", "searched"), [("h100", {2}), ("mi300x", {0, 2})])
def test_prefetch_is_searched_on_plain_threads_only_where_it_changes_the_kernel(name, searched):
    request = Request("matmul", "8x64x256", dtype="f32")
    configs = legal_configs(dispatch_of(request, name).problem, load_target(name))
    threads = [config for config in configs if config["pipeline"] == "Threads"]
    assert {config["prefetch"] for config in threads} == searched
    digests = {built(request, name, Config(threads[0], prefetch=stages)).kernel.digest for stages in (0, 2)}
    assert len(digests) == len(searched)


def test_waves_per_eu_limits_the_registers():
    free, limited = (
        built(MATMUL, "mi300x", Config(GOOD.to_dict(), tile_k=16, waves_per_eu=w)) for w in (0, 6)
    )
    assert limited.kernel.registers <= 512 // 6 < free.kernel.registers


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"tile_m": 512, "tile_n": 512}, "shared memory"),
        ({"tile_k": 24}, "multiple of the intrinsic's K"),
        ({"tile_m": 96}, "tiles that divide their loops"),
        ({"intrinsic": "WMMAR3_F32_16x16x16_F16"}, "intrinsic"),
        ({"threads": 64}, "has no knob threads"),
    ],
)
def test_an_illegal_config_gets_its_rule(change, rule):
    problem, target = dispatch_of(MATMUL, "mi300x").problem, load_target("mi300x")
    assert rule in violation(problem, target, Config(GOOD.to_dict(), **change))


def test_a_wmma_card_is_offered_only_wmma():
    configs = legal_configs(dispatch_of(MATMUL, "rx7900xtx").problem, load_target("rx7900xtx"))
    assert {config["intrinsic"].split("_")[0] for config in configs} == {"WMMAR3"}


def test_square_tiles_are_left_out_where_both_would_be_masked():
    problem = dispatch_of(Request("attention", "1x1x1000x64"), "mi300x").problem
    tiles = {(config["tile_m"], config["tile_k"]) for config in legal_configs(problem, load_target("mi300x"))}
    assert (128, 64) in tiles and all(queries != keys for queries, keys in tiles)


@pytest.mark.parametrize("workload", first(1, [ATTENTION, KINDS[3]]), ids=["VectorDistribute", "Reduction"])
def test_keeping_denormals_costs_instructions_and_reads_back(workload):
    problem, target = dispatch_of(workload, "mi300x").problem, load_target("mi300x")
    flushing = legal_configs(problem, target)[0]
    keeping = Config(flushing, flush_denormals=0)
    assert (
        built(workload, "mi300x", keeping).kernel.vector_ops
        > built(workload, "mi300x", flushing).kernel.vector_ops
    )
    assert config_of(problem, target, attributes_of(problem, target, keeping))["flush_denormals"] == 0


@pytest.mark.parametrize(
    ("request_", "on_intrinsics"),
    [
        (Request("conv", "2x16x16x64x1x1x64", layout="nchw"), False),
        (Request("conv", "Bx16x16x64x3x3x64", layout="nchw"), False),
        (Request("contraction", "128x96x64", equation="mk,nk->nm"), False),
        (Request("conv", "2x16x16x64x3x3x64", layout="nchw"), True),
        (Request("contraction", "128x96x2x64", equation="bmk,bnk->mnb"), True),
    ],
)
def test_nvidia_gets_no_matrix_instructions_for_a_transposed_result(request_, on_intrinsics):
    """They gave wrong numbers on an H200 in each of these layouts but the last two."""
    target = load_target("h100")
    configs = legal_configs(group_of(request_, target).problem, target, "any")
    assert any("intrinsic" in config for config in configs) == on_intrinsics


def test_a_convolution_whose_step_overflows_the_registers_is_not_searched():
    target = load_target("h200")
    configs = legal_configs(group_of(Request("conv", "2x32x32x1280x3x3x1280"), target).problem, target)
    tiles = {tuple(c.numbers("tile_m", "tile_n", "tile_k", "subgroups_m", "subgroups_n")) for c in configs}
    assert (128, 80, 64, 4, 1) in tiles and (128, 80, 256, 4, 1) not in tiles
