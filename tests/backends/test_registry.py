"""No backend lacks a part, in any layer."""

import pytest

from tests.schedules.samples import TARGETS
from tuner.backends.registry import BACKENDS
from tuner.cost.gpu import CONSTANTS
from tuner.files.targets import load_target, shipped_targets
from tuner.toolchain.flags import compile_flags, target_named_by
from tuner.toolchain.kernel_stats import READERS
from tuner.toolchain.load import PROBES

pytestmark = pytest.mark.parametrize("backend", BACKENDS.values(), ids=BACKENDS)


def test_each_layer_has_its_part(backend):
    assert backend.machine_code in READERS and backend.load_probe in PROBES
    assert backend.is_gpu == (backend.codegen is not None) == (backend.name in CONSTANTS)


def test_it_ships_a_target_that_its_own_flags_lead_back_to(backend):
    target = next(target for target in shipped_targets().values() if target.traits is backend)
    assert load_target(target_named_by(compile_flags(target, ()))).arch == target.arch


def test_the_schedules_contract_covers_it(backend):
    assert backend in [target.traits for target in TARGETS]
