"""Replay tables: one row per config of one op, with the time that it took."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tuner.errors import InputError
from tuner.files.csv_reader import CsvFile, read_csv
from tuner.files.reading import MIB
from tuner.files.targets import DEFAULT_TARGET, load_target, shipped_targets
from tuner.files.writing import write_atomically
from tuner.knobs import KNOBS, Domain, KnobValue
from tuner.report.csv_text import csv_text
from tuner.schedules.registry import SCHEDULES
from tuner.tuning.replay.table_problem import PROBLEM_COLUMNS, describe, problem_from
from tuner.tuning.samplers.legal import valid_time
from tuner.values.config import Config
from tuner.values.measurement import Source, Status, Trial
from tuner.values.problem import Problem
from tuner.values.target import Target, intrinsic_named

SIZE_LIMIT = 16 * MIB

_REQUIRED = ("shape", "dtype", "pipeline", "status", "time_us")
_NOT_KNOBS = {*PROBLEM_COLUMNS, "target", "source", "status", "time_us"}
_PIPELINES = {name.lower(): name for schedule in SCHEDULES for name in schedule.pipelines}
# Other tuners' tables often lack these columns. The published MI300X times behave as if both were 2.
_UNRECORDED = {"prefetch": 2, "waves_per_eu": 2}
_THEIR_PIPELINES = ("TileAndFuse", "VectorDistribute")
_SWITCHED = {"true": 1, "yes": 1, "false": 0, "no": 0}
_TIMED = (Status.OK, Status.DUPLICATE)
_STATUSES = {"failed", *Status}
_MOST_LEVELS = 16
_LARGEST_KNOB = 1 << 24


@dataclass(frozen=True)
class Table:
    """`configs` and `times_us` have an entry per data row. A failed row has no time."""

    problem: Problem
    target: Target
    source: Source
    configs: tuple[Config, ...]
    times_us: tuple[float | None, ...]

    @property
    def best_us(self) -> float:
        return min(time for time in self.times_us if time)

    @cached_property
    def assumed_configs(self) -> tuple[Config, ...]:
        """`configs`, with what is assumed for a knob that no row records."""
        assumed = {
            name: value
            for name, value in _UNRECORDED.items()
            if self.target.has_knob(name) and not any(name in config for config in self.configs)
        }
        return tuple(
            Config(config, **assumed) if config.get("pipeline") in _THEIR_PIPELINES else config
            for config in self.configs
        )


def write_table(path: Path, problem: Problem, target: Target, trials: Sequence[Trial]) -> None:
    """Leaves out hand-written candidates. A config that was tried again has the row of its last trial."""
    results = {trial.config: trial.measurement for trial in trials if trial.config is not None}
    shared = {**describe(problem), "target": target.name}
    knobs = dict.fromkeys(name for config in results for name in config)
    rows = (
        {
            **shared,
            **config,
            "source": result.source,
            "status": "ok" if valid_time(result) else "failed",
            "time_us": valid_time(result),
        }
        for config, result in results.items()
    )
    write_atomically(path, csv_text([*shared, "source", *knobs, "status", "time_us"], rows))


def read_table(path: Path, target: Target | None = None) -> Table:
    """Without `target`, the table's own column decides, and without that its intrinsics."""
    file = read_csv(path, _REQUIRED, SIZE_LIMIT)
    cells = {name: _only_value(file, name) for name in (*PROBLEM_COLUMNS, "target", "source")}
    times = _times(file)
    configs = _configs(file)
    target = target or _target(file, cells["target"], configs)
    if cells["source"] not in ("", *Source):
        raise file.error(0, f"source is {cells['source']!r}, not measured or estimated")
    try:
        problem = problem_from(cells, next((d for d in target.dtypes if d.startswith("f8")), "f8E4M3FN"))
    except ValueError as error:
        raise file.error(0, str(error)) from None
    return Table(problem, target, Source(cells["source"] or Source.MEASURED), configs, times)


def _only_value(file: CsvFile, name: str) -> str:
    """A spreadsheet's merged cells leave the value in the first row alone."""
    cells = ["".join(cell.lower().split()) for cell in file.columns.get(name, [])]
    first = next(filter(None, cells), "")
    for row, cell in enumerate(cells):
        if cell not in ("", first):
            raise file.error(row, f"{name} is {cell!r} here and {first!r} above; a table holds one op")
    return first


def _times(file: CsvFile) -> tuple[float | None, ...]:
    times = file.numbers("time_us")
    for row, cell in enumerate(file.columns["status"]):
        status, time = cell.lower(), times[row]
        if status not in _STATUSES:
            raise file.error(row, f"status is {cell!r}, not ok or failed")
        if status not in _TIMED:
            times[row] = None
        elif time is None or not 1e-6 < time < 1e12:
            raise file.error(row, f"time_us is {file.columns['time_us'][row]!r}, and an ok row needs a time")
    if not any(times):
        raise InputError(f"{file.path} has no row with the status ok")
    return tuple(times)


def _configs(file: CsvFile) -> tuple[Config, ...]:
    """A column that the tuner does not know is a knob only if it has few values and tells rows apart."""
    columns = {name: _knob_column(file, name) for name in KNOBS if name in file.columns}
    distinct = len(set(zip(*columns.values(), strict=True)))
    for name in sorted(file.columns.keys() - _NOT_KNOBS - columns.keys()):
        if distinct < len(file.lines) and len(set(file.columns[name])) <= _MOST_LEVELS:
            values = _knob_column(file, name)
            if (count := len(set(zip(*columns.values(), values, strict=True)))) > distinct:
                columns[name], distinct = values, count
    return tuple(
        Config({name: value for name, value in zip(columns, row, strict=True) if value is not None})
        for row in zip(*columns.values(), strict=True)
    )


def _knob_column(file: CsvFile, name: str) -> list[KnobValue | None]:
    values: list[KnobValue | None] = []
    knob = KNOBS.get(name)
    domain = knob.values if knob else None
    for row, (cell, number) in enumerate(zip(file.columns[name], file.numbers(name), strict=True)):
        if domain is Domain.PIPELINE:
            pipeline = _PIPELINES.get(cell.lower().removeprefix("llvmgpu"))
            if pipeline is None:
                raise file.error(row, f"unknown pipeline {cell!r}; choose {', '.join(_PIPELINES.values())}")
            values.append(pipeline)
        elif cell.lower() in ("", "-", "n/a", "na", "#n/a", "nan", "null"):
            values.append(None)
        elif domain is Domain.INTRINSIC:
            spelled = cell.upper().replace("X", "x")
            if spelled != "NONE" and intrinsic_named(spelled) is None:
                raise file.error(row, f"{cell!r} is not the name of an intrinsic")
            values.append(None if spelled == "NONE" else spelled)
        elif number is not None and number.is_integer() and 0 <= number <= _LARGEST_KNOB:
            values.append(int(number))
        elif domain == (0, 1) and cell.lower() in _SWITCHED:
            values.append(_SWITCHED[cell.lower()])
        elif knob and knob.is_numeric:
            raise file.error(row, f"{name} is {cell!r}, not a whole number from 0 to {_LARGEST_KNOB}")
        else:
            values.append(cell.lower())
    return values


def _target(file: CsvFile, name: str, configs: Sequence[Config]) -> Target:
    shipped = shipped_targets()
    if name:
        # A table never makes the tuner open another file.
        if name not in {*shipped, *(card.arch for card in shipped.values())}:
            raise file.error(0, f"the target {name!r} is not a shipped one; name its file with --target")
        return load_target(name)
    if all("vector_m" in config or config["pipeline"] == "Cpu" for config in configs):
        return shipped["cpu"]
    used = {config["intrinsic"] for config in configs if "intrinsic" in config}
    cards = [shipped[DEFAULT_TARGET], *shipped.values()]
    return max(cards, key=lambda card: len(used & {intrinsic.name for intrinsic in card.intrinsics}))
