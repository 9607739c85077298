"""No op lacks a part, in any layer."""

import pytest

from tests.schedules.samples import REQUESTS, TARGETS, group_of
from tuner.ops.registry import OPS, op_with
from tuner.reference.inputs import input_sets
from tuner.schedules.kinds import CONFIG
from tuner.schedules.registry import SCHEDULES
from tuner.specs.matchers import MATCHERS
from tuner.specs.porting.families import PORTING_RULES
from tuner.toolchain.ir.problems import FUSION_READERS, READERS
from tuner.workloads.payloads import PAYLOADS

pytestmark = pytest.mark.parametrize("op", OPS.values(), ids=OPS)


def test_its_record_is_consistent(op):
    named = {*op.required_roles, *op.gemm_roles, *(role for product in op.products for role in product)}
    assert named <= set(op.roles) and len(op.operands) == len(op.symbols)
    as_knobs = {op.gemm_roles.get(role, role) for role in op.roles}
    assert as_knobs < {"m", "n", "k"} if op.auxiliary else as_knobs >= {"m", "n", op.depth_role}
    assert op_with(op.family, op.roles) is op
    assert [other.table.name for other in OPS.values()].count(op.table.name) == 1


def test_each_layer_knows_its_family(op):
    assert all(op.family in layer for layer in (PAYLOADS, MATCHERS, PORTING_RULES))
    assert op.staged or (op.family in READERS and op.family in FUSION_READERS)


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.backend)
def test_it_has_a_config_schedule_and_a_workload_with_a_reference(op, target):
    assert any(op.name in s.ops and s.on_gpu == target.is_gpu and s.kind == CONFIG for s in SCHEDULES)
    request = next(request for request in REQUESTS if group_of(request, target).problem.op is op)
    assert input_sets(group_of(request, target).dispatches[0], seed=0)
