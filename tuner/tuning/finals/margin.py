"""The lead that a script or a kernel needs over a config, since it is longer and tied to one release."""

from tuner.schedules.kinds import CONFIG, Choice, kinds_of
from tuner.schedules.registry import kind_of
from tuner.values.config import Config

MEASURED_MARGIN = 0.03
# The error that docs/search.md states for the estimate.
ESTIMATED_MARGIN = 0.30


def margin_of(*, measuring: bool) -> float:
    """Splits and compiler flags need the same lead."""
    return MEASURED_MARGIN if measuring else ESTIMATED_MARGIN


def margin_for(choice: Choice, *, measuring: bool) -> float:
    """A user who leaves configs out has asked for the longer entry."""
    return margin_of(measuring=measuring) if CONFIG in kinds_of(choice) else 0.0


def needs_margin(config: Config | None) -> bool:
    return config is not None and kind_of(config) != CONFIG


def shortfall(what: str, lead: float, margin: float) -> str:
    """Ends a sentence on why something was not chosen, though it took less time."""
    return "which is within noise" if lead >= margin else f"but {what} must save {margin:.0%} to be chosen"
