import pytest

from tuner.files.targets import load_target
from tuner.tuning.splits.factors import leaves_device_idle, likely_gains, split_factors, why_unsplittable
from tuner.values.problem import Loop, Operand, Problem

H100, MI300X = load_target("h100"), load_target("mi300x")


def product(m, n, k, *, dynamic=False):
    inputs = Operand("f16", (m, k), ("d0", "d2")), Operand("f16", (n, k), ("d1", "d2"))
    loops = Loop("m", m, dynamic), Loop("n", n), Loop("k", k)
    return Problem("contraction", loops, inputs, Operand("f32", (m, n), ("d0", "d1")))


@pytest.mark.parametrize(
    ("sizes", "target", "factors"),
    [
        ((16, 128, 65536), H100, [64, 32, 16]),
        ((128, 192, 65536), H100, [32, 16, 8]),
        ((128, 192, 65536), MI300X, [64, 32, 16]),
        ((16, 128, 1024), H100, [4, 2]),
        ((64, 64, 15000), H100, [50, 25, 12]),
    ],
)
def test_the_factors_follow_the_op_and_the_card(sizes, target, factors):
    assert leaves_device_idle(product(*sizes), target)
    assert split_factors(product(*sizes), target) == factors


@pytest.mark.parametrize("sizes", [(2048, 4096, 65536), (16, 128, 256), (512, 512, 512)])
def test_a_full_card_or_a_shallow_reduction_is_left_alone(sizes):
    assert not leaves_device_idle(product(*sizes), H100) and not likely_gains(product(*sizes), H100)


def test_what_cannot_be_split_has_a_reason_and_no_advice():
    assert likely_gains(product(16, 128, 65536), H100)
    for problem, words in (
        (product(16, 128, 65537), "divides"),
        (product(16, 128, 65536, dynamic=True), "dynamic"),
    ):
        assert words in why_unsplittable(problem, H100) and not likely_gains(problem, H100)
