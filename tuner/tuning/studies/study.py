"""A search's trials, kept as an Optuna study so that it can resume."""

import dataclasses
import warnings
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import optuna
from optuna.trial import TrialState

from tuner.errors import InputError
from tuner.schedules.kinds import CONFIG, SCRIPT
from tuner.tuning.samplers.legal import LegalSampler, valid_time
from tuner.tuning.studies.identity import VERSION as IDENTITY_VERSION
from tuner.tuning.studies.inheritance import Inheritance
from tuner.tuning.studies.journal import Journal, damaged, stored_config
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.measurement import CheckedOn, Measurement, NumbersCheck, Source, Status, Trial, amended
from tuner.values.problem import Problem
from tuner.values.target import Target

FORMAT_VERSION = 1
STUDY_NAME = "tuner"

_CHECKS = "checks"
_INHERITANCE = "inheritance"
_KERNEL_FIELDS = {field.name for field in dataclasses.fields(KernelStats)}


class Study:
    """Hands out configs and records their results, which may return in any order.

    `path` is a journal file, or None to keep the study in memory. An existing file is continued only if
    it has the same `identity`. Its unfinished trials are handed out first, under their old numbers.
    """

    def __init__(
        self,
        path: Path | None,
        identity: Mapping[str, str],
        problem: Problem,
        target: Target,
        configs: Sequence[Config],
        sampler: str,
        seed: int,
        *,
        read_only: bool = False,
    ) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._sampler = LegalSampler(problem, target, configs, sampler, seed)
        self._journal = Journal(path) if path else None
        self._read_only = read_only
        self._finished: dict[int, Trial] = {}
        self._open: dict[int, tuple[optuna.Trial, Config | None, str]] = {}
        self._interrupted: deque[tuple[int, Config]] = deque()
        try:
            self._storage = (
                optuna.storages.JournalStorage(self._journal)
                if self._journal
                else optuna.storages.InMemoryStorage()
            )
            self._study = optuna.create_study(
                storage=self._storage, sampler=self._sampler, study_name=STUDY_NAME, load_if_exists=True
            )
            self._claim(path, identity)
            self._resume()
            stored = self._study.user_attrs.get(_INHERITANCE)
            self.inheritance = None if stored is None else Inheritance(int(stored["end"]), [*stored["kinds"]])
        except (KeyError, TypeError, ValueError, AttributeError, AssertionError, OverflowError):
            raise damaged(path) from None
        self._commit()

    @property
    def trials(self) -> list[Trial]:
        """The finished trials by number, those of earlier runs included."""
        return [self._finished[number] for number in sorted(self._finished)]

    @property
    def kinds(self) -> list[str]:
        """Those of the legal set."""
        return self._sampler.kinds

    def ask(self, without: Collection[str] = ()) -> tuple[int, Config] | None:
        """A trial's number and its config, or None if no config is left but of the kinds in `without`."""
        if self._interrupted:
            return self._interrupted.popleft()
        if (config := self._sampler.pick(without)) is None:
            return None
        number = self._begin(config, "")
        self._commit()
        return number, config

    def prefer(self, configs: Sequence[Config]) -> None:
        """These are asked first, or the legal configs nearest to them, unless they have been tried."""
        self._sampler.prefer(configs)

    def retire(self) -> None:
        """Frees the legal set, once no config is in flight. Its trials stay."""
        self._sampler.retire()

    def add(self, label: str) -> int:
        """Opens a trial for a hand-written spec."""
        number = self._begin(None, label)
        self._commit()
        return number

    def tell(self, number: int, measurement: Measurement) -> None:
        config = self._finish(number, measurement)
        self._commit()
        if config is not None:
            self._sampler.learn(config, measurement)

    def inherit(self, trials: Sequence[Trial]) -> None:
        """Adds the finished trials of a search of configs, but for those that this study has begun too."""
        # If it has trials already, they are of a release whose `any` meant configs and scripts.
        kinds = [CONFIG, SCRIPT] if self._finished else [CONFIG]
        known = {(t.config, t.label) for t in self.trials} | {own[1:] for own in self._open.values()}
        for trial in trials:
            if (trial.config, trial.label) not in known:
                self._finish(self._begin(trial.config, trial.label), trial.measurement)
                if trial.config is not None:
                    self._sampler.recall(trial.config, trial.measurement)
        self.inheritance = Inheritance(max(self._finished, default=-1) + 1, kinds)
        self._study.set_user_attr(_INHERITANCE, dataclasses.asdict(self.inheritance))
        self._commit()

    def amend(self, checks: Mapping[str, NumbersCheck]) -> None:
        """Records checks that came after their trials. Optuna keeps a finished trial as it is."""
        known = self._checks()
        if new := {
            digest: check for digest, check in checks.items() if check.on and check != known.get(digest)
        }:
            stored = {digest: dataclasses.asdict(check) for digest, check in (known | new).items()}
            self._study.set_user_attr(_CHECKS, stored)
            self._commit()

    def _begin(self, config: Config | None, label: str) -> int:
        trial = self._study.ask()
        if config is None:
            trial.set_user_attr("label", label)
        else:
            self._sampler.assign(trial, config)
            trial.set_user_attr("config", config.to_dict())
        self._open[trial.number] = (trial, config, label)
        return trial.number

    def _finish(self, number: int, measurement: Measurement) -> Config | None:
        trial, config, label = self._open.pop(number)
        if not self._finished:
            self._name_objective(measurement.source)
        trial.set_user_attr("measurement", dataclasses.asdict(measurement))
        time_us = valid_time(measurement)
        self._study.tell(trial, time_us, state=TrialState.FAIL if time_us is None else TrialState.COMPLETE)
        self._finished[number] = Trial(number, config, measurement, label)
        return config

    def _checks(self) -> dict[str, NumbersCheck]:
        stored = self._study.user_attrs.get(_CHECKS, {})
        return {digest: NumbersCheck(CheckedOn(own["on"]), own["fault"]) for digest, own in stored.items()}

    def _claim(self, path: Path | None, identity: Mapping[str, str]) -> None:
        stamp = self._study.user_attrs.get("tuner")
        if stamp is None:
            versions = {"format": FORMAT_VERSION, "identity_version": IDENTITY_VERSION}
            self._study.set_user_attr("tuner", {**versions, "identity": dict(identity)})
        elif stamp["format"] > FORMAT_VERSION:
            raise InputError(
                f"{path} has study format {stamp['format']}, and this tuner reads up to {FORMAT_VERSION};"
                " upgrade the tuner, or start over with --fresh"
            )
        elif stamp.get("identity_version", 1) > IDENTITY_VERSION:
            raise InputError(
                f"{path} was named by a newer tuner; upgrade the tuner, or start over with --fresh"
            )
        elif (stored := stamp["identity"]) != dict(identity):
            changed = sorted(key for key in {*stored, *identity} if stored.get(key) != identity.get(key))
            raise InputError(f"{path} is a study with another {', '.join(changed)}; --fresh starts over")

    def _resume(self) -> None:
        checks = self._checks()
        for past in self._study.get_trials(deepcopy=False):
            notes = past.user_attrs
            config = stored_config(notes["config"]) if "config" in notes else None
            self._sampler.adopt(past.distributions)
            if past.state != TrialState.RUNNING:
                if past.state == TrialState.PRUNED or "measurement" not in notes:
                    continue
                told = Trial(past.number, config, _measurement(notes["measurement"]), notes.get("label", ""))
                self._finished[past.number] = amended(told, checks)
                if config is not None:
                    self._sampler.recall(config, self._finished[past.number].measurement)
                continue
            study_id = self._storage.get_study_id_from_name(STUDY_NAME)
            trial_id = self._storage.get_trial_id_from_study_id_trial_number(study_id, past.number)
            trial = optuna.Trial(self._study, trial_id)
            if config is not None and self._sampler.reserve(config):
                self._open[past.number] = (trial, config, "")
                self._interrupted.append((past.number, config))
            else:
                self._storage.set_trial_state_values(trial_id, TrialState.PRUNED)

    def _name_objective(self, source: Source) -> None:
        """So that optuna-dashboard never shows an estimate as a measurement."""
        with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
            self._study.set_metric_names([f"{source} time (us)"])

    def _commit(self) -> None:
        if self._journal and not self._read_only:
            self._journal.commit()


def _measurement(fields: Mapping[str, Any]) -> Measurement:
    kernel, time_us = fields["kernel"], fields["time_us"]
    measurement = Measurement(
        Status(fields["status"]),
        Source(fields["source"]),
        None if time_us is None else float(time_us),
        fields["error"],
        kernel and KernelStats(**{name: kernel[name] for name in kernel.keys() & _KERNEL_FIELDS}),
        fields["device"],
        CheckedOn(fields["checked_on"]) if fields.get("checked_on") else None,
        tuple(map(float, fields.get("lengths_us", ()))),
    )
    return measurement if "checked_on" in fields else measurement.as_first_released()
