import pytest

from tuner.files.targets import load_target
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.tuning.replay.table_problem import problem_from
from tuner.tuning.trials.estimating import configured_knobs, estimate_build
from tuner.workloads.payloads import payload_for


@pytest.mark.parametrize(
    ("card", "op", "shape"),
    [
        ("mi300x", "matmul", "1000x1001x999"),
        ("mi300x", "matmul", "1x4096x4096"),
        ("h200", "attention", "1x2x512x64"),
    ],
)
def test_the_default_is_judged_as_a_candidate_with_its_knobs_would_be(card, op, shape):
    target = load_target(card)
    compiler = Compiler(target, ())
    payload = payload_for(problem_from({"shape": shape, "dtype": "f16", "op": op}, ""))
    dispatch = next(found for found in read_payload(compiler, payload).dispatches if found.problem)
    problem = dispatch.problem
    default = build(BuildJob(compiler, dispatch.executable, None, "kernel"))

    config = configured_knobs(problem, target, default.configured)
    spec = render_library([render_entry(problem, target, config)])
    candidate = build(BuildJob(compiler, dispatch.executable, spec, "kernel"))

    assert candidate.kernel.digest == default.kernel.digest
    assert estimate_build(problem, target, None, default) == estimate_build(
        problem, target, config, candidate
    )


@pytest.mark.parametrize(
    "text", ["", "func.func @f() { return }", "{lowering_config = <", "{lowering_config = 3}"]
)
def test_ir_without_a_config_gives_no_knobs(text):
    problem = problem_from({"shape": "64x64x64", "dtype": "f16"}, "")
    assert configured_knobs(problem, load_target("mi300x"), text) is None
