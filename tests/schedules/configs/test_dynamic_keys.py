"""Only the attention configs that IREE can compile with a dynamic number of keys are legal."""

import pytest

from tuner.cost.prior import prior_us
from tuner.errors import EmptySpaceError
from tuner.files.targets import load_target
from tuner.schedules.space import legal_configs
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

H100 = Compiler(load_target("h100"))


def group_of(shape, **options):
    return make_plan(H100, workload_for(Request("attention", shape, **options), H100.target)).groups[0]


@pytest.mark.parametrize(
    ("shape", "options", "pipeline"),
    [
        ("1x2x?x64", {"mask": "causal"}, "Reduction"),
        ("1x8x1x64", {"kv_len": "?", "kv_heads": 2}, "VectorDistribute"),
    ],
    ids=["prefill", "decoding"],
)
def test_the_most_promising_one_compiles(shape, options, pipeline):
    group = group_of(shape, **options)
    configs = legal_configs(group.problem, H100.target)
    assert {config["pipeline"] for config in configs} == {pipeline}
    config = configs[prior_us(group.problem, H100.target, configs).argmin()]
    spec = marked_entry(render_entry(group.problem, H100.target, config))
    assert spec.shows_in(
        build(BuildJob(H100, group.dispatches[0].executable, spec.text, "kernel")).configured
    )


def test_with_no_mask_and_dynamic_queries_only_a_kernel_serves():
    problem = group_of("1x2x?x64").problem
    with pytest.raises(EmptySpaceError, match="cannot pad a dynamic number of keys"):
        legal_configs(problem, H100.target)
    assert set(legal_configs(problem, H100.target, "kernel")) > set(
        legal_configs(problem.at_lengths[-1], H100.target, "kernel")
    )
