from pathlib import Path

import pytest

from tuner.backends.registry import BACKENDS
from tuner.knobs import KNOBS, Domain
from tuner.schedules.registry import SCHEDULES

MANUAL = (Path(__file__).parents[1] / "docs/commands.md").read_text("utf-8")

pytestmark = pytest.mark.parametrize("knob", KNOBS.values(), ids=KNOBS)


def test_a_schedule_takes_it_and_every_backend_takes_its_default(knob):
    assert knob.name == "pipeline" or any(knob.name in schedule.knobs for schedule in SCHEDULES)
    assert set(knob.backends) <= set(BACKENDS)
    if knob.default is not None:
        assert not any(knob.violation(knob.default, backend) for backend in BACKENDS.values())


def test_the_manual_has_its_row(knob):
    values = "" if isinstance(knob.values, Domain) else ", ".join(map(str, knob.values))
    default = "" if knob.default is None else str(knob.default)
    only = "".join(f" {BACKENDS[name].hardware} only." for name in knob.backends)
    cells = [f"`{knob.name}`", values, default, knob.help + only]
    assert "| " + " | ".join(cells) + " |" in MANUAL
