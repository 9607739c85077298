from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan
from tuner.tuning.search.rooflines import gain_note, roofline_of, unmasked_share
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.measurement import Measurement, Source, Status, Trial
from tuner.values.result import DispatchResult
from tuner.values.roofline import Roofline
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

TARGET = load_target("mi300x")


def main_dispatch(request, *flags):
    plan = make_plan(Compiler(TARGET, flags), workload_for(request, TARGET), [])
    return next(own for own in plan.program.dispatches if own.problem and own.problem.flops)


@pytest.fixture(scope="module")
def matmul():
    return main_dispatch(Request("matmul", "64x32x128"))


def test_a_matmul_s_work_is_its_products_and_each_operand_once(matmul):
    byte_count = 2 * (64 * 128 + 128 * 32) + 4 * 64 * 32
    assert roofline_of(matmul, TARGET) == Roofline(2 * 64 * 32 * 128, byte_count, 1307.4, 5.3)


def test_the_scores_that_a_mask_hides_are_no_work():
    dispatch = main_dispatch(Request("attention", "1x2x64x64", mask="window:8"), "--iree-opt-level=O3")
    kept = (abs(np.arange(64)[:, None] - np.arange(64)) <= 8).mean()
    assert unmasked_share(dispatch.problem) == pytest.approx(kept)
    assert roofline_of(dispatch, TARGET).flops == round(kept * dispatch.problem.flops)


def test_only_a_huge_gain_is_explained_and_by_what_the_default_s_kernel_lacks(matmul):
    default = KernelStats("default", spills=12, matrix_ops=0)
    workers = SimpleNamespace(build=lambda job: SimpleNamespace(kernel=default))
    testbed = SimpleNamespace(workers=workers, job=lambda *arguments, **options: None)
    config, kernel = Config(pipeline="TileAndFuse"), KernelStats("winner", matrix_ops=8)
    trial = Trial(0, config, Measurement(Status.OK, Source.MEASURED, 2.0, kernel=kernel))
    limits = Roofline(10**8, peak_tflops=100.0)
    result = DispatchResult("op", Source.MEASURED, 1000.0, 2.0, config, (trial,), True, "", roofline=limits)

    note = gain_note(testbed, matmul, result)
    assert note == (
        "the gain is so large because IREE's default reaches only 0.100% of the card's limit: "
        "it uses no matrix instruction, and spills 12 registers"
    )
    assert "do not quote the ratio" in gain_note(testbed, matmul, replace(result, source=Source.ESTIMATED))
    assert gain_note(testbed, matmul, replace(result, default_us=30.0)) == ""
