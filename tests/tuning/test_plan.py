"""One entry serves a group, so it may assume only what holds in each of its dispatches."""

import pytest

from tests.specs.attentions import MODELS, O3, pytorch
from tuner.errors import InputError
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request
from tuner.workloads.workload import Workload


def groups_of(*names):
    source = "".join(MODELS[name].replace("@main", f"@f{at}") for at, name in enumerate(names))
    return make_plan(O3, Workload("model", source, 8)).groups


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (("nothing", "capped scores"), "where the op modifies its scores"),
        (("a mask of floats", "a mask of booleans"), "where the mask has another type or layout"),
        (
            ("a mask that heads share", "a mask that queries share"),
            "where the mask has another type or layout",
        ),
    ],
)
def test_dispatches_that_differ_in_their_fusions_share_no_kernel(names, words):
    (group,) = groups_of(*names)
    assert group.problem.fusion.obstacle == f"the entry also serves {group.dispatches[1].name}, {words}"


def test_consumers_may_differ():
    (group,) = groups_of("nothing", "a bias")
    assert (len(group.dispatches), group.problem.fusion.obstacle) == (2, "")


def test_each_band_is_a_group_that_the_general_entry_must_also_suit():
    general, causal, window = groups_of("a mask of floats", "causal", "a window")
    assert general.other_matches == (*causal.dispatches, *window.dispatches)
    assert causal.other_matches == window.other_matches == ()


def advice(source, *flags):
    warnings = []
    make_plan(Compiler(O3.target, flags), Workload("model", source, 8), warn=warnings.append)
    return warnings


@pytest.mark.parametrize("flags", [(), ("--iree-opt-level=O1",)])
def test_the_flag_that_removes_pytorchs_dense_mask_is_named(flags):
    assert advice(pytorch(heads=32, key_heads=8, length=2048), *flags) == [
        "in model, attention reads a dense mask of 268 MB that another dispatch writes;"
        " `-- --iree-opt-level=O3` removes it, and lets a kernel skip the hidden tiles unread"
    ]


def test_so_is_it_for_a_shape_and_for_a_broadcast():
    shape = workload_for(Request("attention", "1x2x128x64", mask="window:8"), O3.target).source
    assert advice(shape)[0].endswith("skip the hidden tiles unread")
    assert advice(MODELS["a mask that heads share"])[0].endswith("removes it")


def test_the_advice_says_if_the_flag_would_cost_the_kernel():
    assert "removes it, but rules out a whole kernel: " in advice(MODELS["causal with a prefix"])[0]


def test_a_long_masked_shape_is_too_large_only_with_a_dense_mask():
    workload = workload_for(Request("attention", "1x32x32768x128", mask="causal"), O3.target)
    assert make_plan(O3, workload).is_single_op
    with pytest.raises(InputError, match=r"dense mask takes 64.0 GiB.*O3"):
        make_plan(Compiler(O3.target), workload)


def test_no_flag_is_named_that_would_change_nothing():
    assert not advice(pytorch(), *O3.user_flags)
    assert not advice(MODELS["a mask of floats"])
    assert not advice(MODELS["nothing"])
