"""The scripts' spaces, and the rule that each illegal config is refused with."""

from dataclasses import replace

import pytest

from tuner.errors import EmptySpaceError
from tuner.files.targets import load_target
from tuner.schedules.space import legal_configs, violation
from tuner.values.config import Config
from tuner.values.dtypes import accumulator
from tuner.values.problem import Loop, Operand, Problem

MFMA = "MFMA_F32_32x32x8_F16"
MMA_SYNC = "NV_MMA_SYNC_F32_16x8x16_F16"


def operand(dtype: str, loops: tuple[Loop, ...], *dims: int) -> Operand:
    return Operand(dtype, tuple(loops[dim].size for dim in dims), tuple(f"d{dim}" for dim in dims))


def matmul(m=1024, n=1024, k=1024, dtype="f32", rhs=(2, 1), result=(0, 1), dynamic=False) -> Problem:
    loops = (Loop("m", m, dynamic), Loop("n", n), Loop("k", k))
    inputs = (operand(dtype, loops, 0, 2), operand(dtype, loops, *rhs))
    return Problem("contraction", loops, inputs, operand(accumulator(dtype), loops, *result))


def attention(keys=4096, head=64, dtype="f16") -> Problem:
    loops = (Loop("batch", 20), Loop("m", 4096), Loop("n", head), Loop("k1", head), Loop("k2", keys))
    inputs = tuple(operand(dtype, loops, *dims) for dims in ((0, 1, 3), (0, 4, 3), (0, 4, 2)))
    return Problem("attention", loops, inputs, operand("f32", loops, 0, 1, 2))


THREADS = {"tile_m": 128, "tile_n": 64, "tile_k": 16, "thread_m": 8, "thread_n": 4}
SUBGROUPS = {
    "tile_m": 64,
    "tile_n": 64,
    "tile_k": 64,
    "subgroups_m": 2,
    "subgroups_n": 2,
    "intrinsic": MMA_SYNC,
}
PANELS = {"tile_m": 64, "tile_n": 64, "tile_k": 256, "vector_m": 4, "vector_n": 16, "vector_k": 4}
FLASH = {"tile_m": 128, "tile_k": 64, "subgroups_m": 4, "intrinsic": MFMA, "intrinsic_pv": MFMA}


@pytest.mark.parametrize(
    ("target", "problem"),
    [
        ("mi300x", attention()),
        ("mi300x", attention(dtype="f8E4M3FNUZ")),
        ("mi300x", attention(keys=64)),
        ("mi300x", matmul()),
        ("mi300x", matmul(2048, 1280, 5120, "i8", rhs=(1, 2))),
        ("h100", attention()),
        ("h100", matmul()),
        ("h100", matmul(32, 32, 32)),
        ("h100", matmul(2048, 10240, 1280, "f16")),
        ("h100", matmul(dtype="i8")),
        ("cpu", matmul(60, 100, 35)),
    ],
)
def test_a_space_is_small_legal_and_free_of_repeats(target, problem):
    configs = legal_configs(problem, load_target(target), "script")
    assert 0 < len(configs) == len(set(configs)) < 4000
    assert {config["pipeline"] for config in configs} == {"Script"}
    assert not any(violation(problem, load_target(target), config) for config in configs[::7])


def test_in_f32_threads_compete_with_matrix_instructions():
    def forms(dtype: str) -> set[bool]:
        configs = legal_configs(matmul(dtype=dtype), load_target("mi300x"), "script")
        return {"intrinsic" in config for config in configs}

    assert forms("f32") == {True, False}
    assert forms("f16") == {True}


def test_a_transposed_right_operand_is_always_turned_back():
    configs = legal_configs(matmul(rhs=(1, 2)), load_target("h100"), "script")
    assert {config["transpose"] for config in configs} == {"rhs", "lhs+rhs"}


@pytest.mark.parametrize(
    ("target", "problem", "reason"),
    [
        ("mi300x", replace(attention(), mask=Operand("f16", (4096, 4096), ("d1", "d4"))), "takes no mask"),
        ("mi300x", attention(keys=77), "multiples of 16"),
        ("h100", attention(dtype="f32"), "needs matrix instructions"),
        ("cpu", attention(dtype="f32"), "no script for attention"),
        ("mi300x", matmul(dynamic=True), "static sizes"),
        ("mi300x", matmul(result=(1, 0)), "row-major result"),
        ("mi300x", replace(matmul(), kind="convolution"), "no script for a convolution"),
        ("mi300x", matmul(m=1000, n=77, k=33), "MxNxK to be a multiple of 16x16x4; on plain threads"),
    ],
)
def test_an_op_without_a_script_is_told_why(target, problem, reason):
    with pytest.raises(EmptySpaceError, match=reason):
        legal_configs(problem, load_target(target), "script")


@pytest.mark.parametrize(
    ("target", "problem", "legal", "change", "rule"),
    [
        ("h100", matmul(), THREADS, {"tile_m": 96}, "tile_m must divide 1,024"),
        ("h100", matmul(), THREADS, {"tile_k": "wide"}, "tile_k must be a positive whole number"),
        ("h100", matmul(), THREADS, {"thread_m": 0}, "thread_m must be a positive whole number"),
        ("h100", matmul(), THREADS, {"thread_m": 1, "thread_n": 1}, "over the limit of 1,024"),
        ("h100", matmul(), THREADS, {"tile_k": 4}, "the same number of 4-element pieces"),
        ("h100", matmul(), THREADS, {"tile_k": 256}, "196,608 bytes of shared memory"),
        ("h100", matmul(), THREADS, {"tile_k": 128, "prefetch": 2, "async_copy": 1}, "196,608 bytes"),
        ("h100", matmul(), THREADS, {"transpose": "both"}, "transpose must be one of"),
        ("h100", matmul(), THREADS, {"async_copy": 1}, "async_copy needs prefetch"),
        ("h100", matmul(), THREADS, {"async_copy": 1, "prefetch": 2, "transpose": "lhs"}, "cannot transpose"),
        ("h100", matmul(), THREADS, {"reorder": 1}, "no knob reorder"),
        ("h100", matmul(), THREADS, {"waves_per_eu": 2}, "only on AMD"),
        ("h100", matmul(k=32), THREADS, {"prefetch": 2}, "more than 2 steps"),
        ("h100", matmul(k=32), THREADS, {"unroll": 4}, "unroll is more than the steps"),
        ("h100", matmul(dtype="f16"), SUBGROUPS, {"ldmatrix": 1, "pad_bits": 64}, "multiples of 128"),
        ("h100", matmul(dtype="f16"), SUBGROUPS, {"ldmatrix": 1, "subgroups_n": 8}, "multiple of 128"),
        ("h100", matmul(dtype="f16"), SUBGROUPS, {"intrinsic": MFMA}, "must be one that h100 has"),
        (
            "h100",
            matmul(k=1280, dtype="f16"),
            SUBGROUPS,
            {"tile_k": 80},
            "cannot copy the 64x80 tile of A in equal parts",
        ),
        ("cpu", matmul(), PANELS, {"vector_n": 64}, "32,768 bytes of stack"),
        ("cpu", matmul(), PANELS, {"vector_m": 6}, "vector_m must divide tile_m"),
        ("mi300x", attention(), FLASH, {"subgroups_m": 8}, "multiple of subgroups_m"),
        ("mi300x", attention(), FLASH, {"pad_bits": 7}, "pad_bits must be one of"),
        ("mi300x", attention(), FLASH, {"fast_exp2": 1}, "only on NVIDIA"),
        ("mi300x", attention(), FLASH, {"ldmatrix": 1}, "only on NVIDIA"),
        ("mi300x", attention(), FLASH, {"async_copy": 1, "prefetch": 2}, "only on NVIDIA"),
    ],
)
def test_an_illegal_config_is_refused_with_its_rule(target, problem, legal, change, rule):
    assert violation(problem, load_target(target), Config(legal, pipeline="Script")) is None
    assert rule in violation(problem, load_target(target), Config(legal | change, pipeline="Script"))
