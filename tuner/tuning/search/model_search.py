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


class ModelSearch:
    """Once it is weighed, `untunable_us` is the time of all that no search covers."""

    def __init__(self, setup: Setup, plan: Plan, failures: Failures, winners: Winners, tag: str = "") -> None:
        self.setup = setup
        self.plan = plan
        self.searches = [GroupSearch(setup, group, failures, winners, tag) for group in plan.groups]
        self.untunable_us = 0.0
        self.is_weighed = False

    @property
    def can_be_summed(self) -> bool:
        """Whether each dispatch has a time of its own. One whose operands are encoded has none."""
        return all(dispatch.harness for dispatch in self.plan.program.dispatches if dispatch.calls)


def weigh(models: Sequence[ModelSearch], deadline: float) -> None:
    """Finds the untuned times. A guess stands in for those that the `deadline` leaves out."""
    models = [model for model in models if not model.is_weighed]
    wanted: list[tuple[ModelSearch, GroupSearch | None, Dispatch]] = []
    for model in models:
        searched = {dispatch.name for search in model.searches for dispatch in search.group.dispatches}
        others = [d for d in model.plan.program.dispatches if d.calls and d.name not in searched]
        wanted += [(model, None, dispatch) for dispatch in others]
        wanted += [(model, search, search.group.dispatches[0]) for search in model.searches]
        model.is_weighed = True
    if not wanted:
        return
    models[0].setup.reporter.stage(f"Timing the defaults of {len(wanted)} dispatches")
    times = untuned_times([(model.setup.testbed, dispatch) for model, _, dispatch in wanted], deadline)
    for (model, search, dispatch), time_us in zip(wanted, times, strict=True):
        time_us = time_us or UNTUNED * floor_us(dispatch, model.setup.testbed.target)
        if search:
            search.default_us = time_us
        else:
            model.untunable_us += dispatch.calls * time_us
