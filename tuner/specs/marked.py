"""Specs that leave a mark where they apply, since IREE exits 0 whether or not a spec matched."""

from dataclasses import dataclass

from tuner.resources import render
from tuner.specs.attribution import FUNCTION_MARK, instrumented
from tuner.specs.entries import RenderedEntry
from tuner.specs.ranges import unspecialized
from tuner.specs.reading.library import Library

# IREE's own specs leave the same marker on an op as our entries do, so that one proves nothing.
_TRIAL_MARK = "tuner.trial"


@dataclass(frozen=True)
class MarkedSpec:
    """`mark` is in the configured IR if the spec applied. A script with no matcher can leave none."""

    text: str
    mark: str | None

    def shows_in(self, configured: str) -> bool:
        return self.mark is not None and self.mark in configured


def marked_entry(entry: RenderedEntry) -> MarkedSpec:
    return MarkedSpec(render("specs/trial.mlir.j2", entries=[entry], mark=_TRIAL_MARK), _TRIAL_MARK)


def marked_library(library: Library) -> MarkedSpec:
    """For a spec that someone else wrote."""
    return MarkedSpec(
        unspecialized(instrumented(library)),
        FUNCTION_MARK if any(e.listed for e in library.entries) else None,
    )
