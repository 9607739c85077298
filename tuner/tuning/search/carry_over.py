"""Brings in the trials of a narrower search: of `--schedule config`, or of one without `--tune-flags`."""

from pathlib import Path

from tuner.errors import InputError
from tuner.files.reading import read_bytes
from tuner.files.writing import write_atomically
from tuner.report.records import STUDIES
from tuner.tuning.messages import DispatchWarning
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.search.setup import Setup
from tuner.tuning.studies.journal import SIZE_LIMIT
from tuner.tuning.studies.study import Study
from tuner.values.numbers import counted


def copy_plain_study(setup: Setup, journal: Path) -> None:
    """An unsplit op has the same study with `--tune-flags` as without, so it starts as a copy."""
    if setup.plain_folder and not (setup.settings.fresh or journal.exists()):
        plain = setup.plain_folder / STUDIES / journal.name
        if plain.exists():
            write_atomically(journal, read_bytes(plain, SIZE_LIMIT))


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
            summary = "no trials were carried over from the search with --schedule config for {}"
            setup.reporter.warn(DispatchWarning(summary, group.labels[0], str(error)))
            return
        setup.reporter.stage(f"Carrying over {counted(len(trials), 'trial')} from {folder}")
    study.inherit(trials)
