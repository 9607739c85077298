"""One entry serves a group, so it may assume only what holds in each of its dispatches."""

import pytest

from tests.specs.attentions import MODELS, O3
from tuner.tuning.plan import make_plan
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
