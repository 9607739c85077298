"""Brings the trials of `--schedule config`, which was once the default, into the study of `any`."""

from tuner.errors import InputError
from tuner.report.records import STUDIES
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.search.setup import Setup
from tuner.tuning.studies.study import Study


def carry_over(setup: Setup, group: DispatchGroup, study: Study) -> None:
    """Happens once for a study, and only reads the other. After `--fresh` there is nothing to inherit."""
    if setup.config_run is None or study.inheritance is not None:
        return
    run, folder = setup.config_run
    identity = run.of_study(group.problem, group.dispatches[0])
    path = folder / STUDIES / f"{identity.name}.journal"
    trials = []
    if path.exists() and not setup.settings.fresh:
        target = setup.testbed.target
        try:
            trials = Study(
                path, identity.parts, group.problem, target, [], "random", 0, read_only=True
            ).trials
        except InputError as error:
            setup.reporter.warn(f"no trials were carried over, because {error}")
            return
        setup.reporter.stage(f"Carrying over {len(trials)} trials from {folder}")
    study.inherit(trials)
