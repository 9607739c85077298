from dataclasses import replace

import pytest

from tuner.cost.estimate import estimate_us
from tuner.files.targets import load_target, shipped_targets
from tuner.tuning.replay.table_problem import problem_from
from tuner.values.config import Config
from tuner.values.kernel import KernelStats

MATMUL = problem_from({"shape": "4096x4096x4096", "dtype": "f16"}, "")
CONFIG = Config(
    pipeline="TileAndFuse", tile_m=128, tile_n=128, tile_k=32, subgroups_m=2, subgroups_n=2, prefetch=2
)
KERNEL = KernelStats(
    "digest",
    threads=256,
    registers=120,
    spills=0,
    shared_bytes=18432,
    matrix_ops=32,
    vector_ops=6,
    shared_ops=12,
    global_ops=4,
    scratch_ops=0,
    loop_flops=2 * 64 * 64 * 32,
)


def estimate(config=CONFIG, **changes):
    return estimate_us(MATMUL, load_target("mi300x"), config, replace(KERNEL, **changes))


@pytest.mark.parametrize(
    "fault",
    [
        {"spills": 40},
        {"registers": 500},
        {"shared_bytes": 60000},
        {"vector_ops": 400},
        {"shared_ops": 200},
        {"matrix_ops": 0, "loop_flops": 0},
    ],
    ids=str,
)
def test_what_the_compiler_did_badly_costs_time(fault):
    assert estimate(**fault) > 1.1 * estimate()


def test_unrolling_the_loop_changes_nothing():
    counts = ("matrix_ops", "vector_ops", "shared_ops", "global_ops", "loop_flops")
    assert estimate(**{name: 4 * getattr(KERNEL, name) for name in counts}) == pytest.approx(estimate())


def test_the_kernel_alone_gives_away_its_tiles():
    assert estimate(None) == estimate(Config(tile_k=32)) == pytest.approx(estimate())


@pytest.mark.parametrize("target", shipped_targets().values(), ids=shipped_targets())
@pytest.mark.parametrize(
    "kernel", [KERNEL, KernelStats("bare"), KernelStats("plain", 1, 0, 0, 0, 0, 0, 0, 0, 0, 0)]
)
@pytest.mark.parametrize(
    ("op", "shape"), [("matmul", "1x7x3"), ("matmul", "99x99x99"), ("attention", "1x1x77x80")]
)
def test_any_kernel_has_an_estimate(target, kernel, op, shape):
    problem = problem_from({"shape": shape, "dtype": "f16", "op": op}, "")
    assert 0 < estimate_us(problem, target, None, kernel) < 1e4
