"""Accounts for the time of the dispatches that a run did not search."""

import math
import time
from collections.abc import Mapping

from tuner.specs.blocks import own_body
from tuner.specs.entries import entry_name
from tuner.specs.notes import read_note
from tuner.tuning.search.model_search import ModelSearch
from tuner.tuning.search.profile import untuned_times
from tuner.tuning.search.rooflines import roofline_of
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import Source
from tuner.values.numbers import counted
from tuner.values.result import Unsearched

# Timing them adds at most this share to the search's time, or this many seconds if that is more.
_TIME_SHARE, _LEAST_SECONDS = 0.1, 10.0


def unsearched(model: ModelSearch, reasons: Mapping[str, str], search_seconds: float) -> list[Unsearched]:
    """`reasons` has those that were skipped, by their labels. The largest are timed first."""
    testbed, plan = model.setup.testbed, model.plan
    dispatches = [own for own in plan.program.dispatches if own.calls and plan.label(own) in reasons]
    untimed = [own for own in dispatches if own.name not in model.default_us]
    if untimed:
        model.setup.reporter.stage(
            f"Timing {counted(len(untimed), 'skipped dispatch', 'skipped dispatches')}"
        )
    deadline = min(testbed.deadline, time.monotonic() + max(_LEAST_SECONDS, _TIME_SHARE * search_seconds))
    found = untuned_times([(testbed, own) for own in untimed], deadline)
    times = {**model.default_us, **{own.name: us for own, us in zip(untimed, found, strict=True) if us}}
    spec, source = model.setup.destination.spec.read(), testbed.hardware.source
    return [
        Unsearched(
            plan.label(own),
            reasons[plan.label(own)],
            own.calls,
            source,
            times[own.name] if times.get(own.name, math.inf) < math.inf else None,
            _noted_us(spec, own, source),
            roofline_of(own, testbed.target),
        )
        for own in dispatches
    ]


def _noted_us(spec: str, dispatch: Dispatch, source: Source) -> float | None:
    body = dispatch.problem and own_body(spec, entry_name(dispatch.problem))
    note = read_note(body) if body else None
    return note.tuned_us if note and note.source == source else None
