"""The searches of one workload's groups, and what each weighs."""

from collections.abc import Sequence

from tuner.cost.estimate import floor_us
from tuner.tuning.flags.forecast import UNTUNED
from tuner.tuning.plan import Plan
from tuner.tuning.search.group import GroupSearch
from tuner.tuning.search.profile import untuned_times
from tuner.tuning.search.setup import Setup
from tuner.tuning.studies.winners import Winners
from tuner.tuning.trials.failures import Failures
from tuner.values.dispatch import Dispatch
from tuner.values.numbers import counted


class ModelSearch:
    """Once it is weighed, `untunable_us` is the time of all that no search covers.

    `default_us` has the untuned times that were found, by the name of the dispatch. It holds no guesses.
    """

    def __init__(self, setup: Setup, plan: Plan, failures: Failures, winners: Winners, tag: str = "") -> None:
        self.setup = setup
        self.plan = plan
        self.searches = [GroupSearch(setup, group, failures, winners, tag) for group in plan.groups]
        self.untunable_us = 0.0
        self.default_us: dict[str, float] = {}
        self.is_weighed = False

    @property
    def uncovered(self) -> list[Dispatch]:
        """The dispatches that the program calls, and that no search covers."""
        searched = {dispatch.name for search in self.searches for dispatch in search.group.dispatches}
        return [own for own in self.plan.program.dispatches if own.calls and own.name not in searched]

    @property
    def can_be_summed(self) -> bool:
        """Whether each dispatch has a time of its own. One whose operands are encoded has none."""
        return all(dispatch.harness for dispatch in self.plan.program.dispatches if dispatch.calls)


def weigh(models: Sequence[ModelSearch], deadline: float) -> None:
    """Finds the untuned times. A guess stands in for those that the `deadline` leaves out."""
    models = [model for model in models if not model.is_weighed]
    wanted: list[tuple[ModelSearch, GroupSearch | None, Dispatch]] = []
    for model in models:
        wanted += [(model, None, dispatch) for dispatch in model.uncovered]
        wanted += [(model, search, search.group.dispatches[0]) for search in model.searches]
        model.is_weighed = True
    if not wanted:
        return
    models[0].setup.reporter.stage(f"Timing the defaults of {counted(len(wanted), 'dispatch', 'dispatches')}")
    times = untuned_times([(model.setup.testbed, dispatch) for model, _, dispatch in wanted], deadline)
    for (model, search, dispatch), time_us in zip(wanted, times, strict=True):
        if time_us:
            model.default_us[dispatch.name] = time_us
        time_us = time_us or UNTUNED * floor_us(dispatch, model.setup.testbed.target)
        if search:
            search.default_us = time_us
        else:
            model.untunable_us += dispatch.calls * time_us
