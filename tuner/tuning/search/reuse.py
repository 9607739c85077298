"""Turns a search's finalists into what later runs can use, and back."""

from collections.abc import Sequence

from tuner.toolchain.flags import for_code_generation
from tuner.tuning.finals.candidates import leaders
from tuner.tuning.finals.margin import needs_margin
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.search.setup import Setup
from tuner.tuning.settings import DEFAULT_TRIALS, Settings
from tuner.tuning.studies.winners import Effort, Signature, Winners, signature_of
from tuner.tuning.trials.testbed import Testbed
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.measurement import Measurement, Source, Status, Trial

_FINALISTS = 2
_CONDITIONS = ("device", "iree_version", "sampler", "seed", "schedule", "cache")


def winners_for(setup: Setup) -> Winners:
    """Flags that only form other dispatches do not count, since the dispatches themselves are compared."""
    flags = for_code_generation(setup.testbed.compiler.flags())
    identity, conditions = setup.identity, {"flags": " ".join(flags), "target": setup.testbed.target.name}
    conditions |= {name: str(getattr(identity, name)) for name in _CONDITIONS}
    return Winners(setup.folder, conditions, fresh=setup.settings.fresh)


def effort_of(settings: Settings, *, complete: bool = False) -> Effort:
    return Effort(settings.trials or DEFAULT_TRIALS, None if complete else settings.time_limit)


def group_signature(group: DispatchGroup) -> Signature:
    return signature_of(group.problem, filter(None, (d.problem for d in group.dispatches)), group.mask)


def finalists(
    testbed: Testbed, group: DispatchGroup, trials: Sequence[Trial], winner: Config | None = None
) -> tuple[Config, ...]:
    """The fastest, and the fastest config, against which a script or a kernel is judged."""
    ranked = list(dict.fromkeys([*filter(None, [winner]), *leaders(testbed, group, trials, "")]))
    plain = [config for config in ranked if not needs_margin(config)]
    return tuple(dict.fromkeys([*ranked[:_FINALISTS], *plain[:1]]))


def as_trials(configs: Sequence[Config]) -> tuple[Trial, ...]:
    """Stand-ins that only put the configs into the finals, in this order. They are never reported."""
    return tuple(
        Trial(rank, config, Measurement(Status.OK, Source.ESTIMATED, rank, kernel=KernelStats(str(config))))
        for rank, config in enumerate(configs, 1)
    )
