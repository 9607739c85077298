"""What every schedule owes, for each of its ops on each backend that it serves."""

import random
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
import pytest

from tests.schedules import selection
from tests.schedules.samples import REQUESTS, TARGETS, group_of
from tuner.cost.estimate import estimate_us
from tuner.cost.prior import prior_us
from tuner.errors import IllegalConfigError
from tuner.files.targets import load_target
from tuner.knobs import DEFAULTS, KNOBS
from tuner.ops.registry import OPS
from tuner.schedules.interface import Schedule
from tuner.schedules.kinds import CONFIG, KINDS
from tuner.schedules.nearest import completions
from tuner.schedules.registry import SCHEDULES, schedule_of, schedules_for
from tuner.schedules.space import attributes_of, config_of, violation
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.specs.notes import Note, read_knobs
from tuner.specs.reading.annotations import lowering_of
from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.library import read_library
from tuner.specs.reading.matched import matched_ops
from tuner.specs.upgrade import upgrade
from tuner.toolchain.builds import BuildJob, build, verify_spec
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.replay.tables import read_table, write_table
from tuner.tuning.studies.study import Study
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Source, Status, Trial
from tuner.values.problem import Problem
from tuner.values.target import Target

OK = Measurement(Status.OK, Source.ESTIMATED, 1.5)
SCALING_TARGETS = [load_target("mi355x"), load_target("cpu")]
DUTIES = [
    (schedule, op, target)
    for schedule in SCHEDULES
    for op in schedule.ops
    for target in (SCALING_TARGETS if op == "scaled" else TARGETS)
    if target.is_gpu == schedule.on_gpu and getattr(schedule, "backend", target.backend) == target.backend
]
# For the slower tests, one duty of each schedule: its first op, on the last of its backends.
TYPICAL = list({duty[0]: duty for duty in DUTIES if duty[1] == duty[0].ops[0]}.values())
ONE_OF_EACH_KIND = list({duty[0].kind: duty for duty in TYPICAL if duty[2].is_gpu}.values())


@dataclass(frozen=True)
class Case:
    schedule: Schedule
    target: Target
    group: DispatchGroup
    problem: Problem
    configs: list[Config]

    def some(self, count):
        return random.Random(0).sample(self.configs, min(count, len(self.configs)))


def op_of(request):
    return group_of(request, TARGETS[0]).problem.kind


@cache
def case_of(schedule, op, target):
    groups = [group_of(request, target) for request in REQUESTS if op_of(request) == op]
    assert groups, f"tests/schedules/samples.py has no {op}"
    if all(schedule.unsupported(group.problem, target) for group in groups):
        return None
    for group in sorted(groups, key=lambda group: not schedule.competes(group.problem)):
        if not schedule.unsupported(group.problem, target) and (
            found := schedule.configs(group.problem, target)
        ):
            return Case(schedule, target, group, group.problem, found)
    pytest.fail(f"no sample gives {schedule.title} a config")


def name_of(duty):
    return f"{type(duty[0]).__name__}-{duty[1]}-{duty[2].name}"


@pytest.fixture
def case(request):
    return case_of(*request.param) or pytest.skip("it only reads back what IREE chose for this op")


def for_each_duty(by_default=DUTIES):
    cases = [selection.case((duty,), by_default=duty in by_default, id=name_of(duty)) for duty in DUTIES]
    return pytest.mark.parametrize("case", cases, indirect=True)


@pytest.mark.parametrize("schedule", SCHEDULES, ids=lambda schedule: type(schedule).__name__)
def test_it_declares_what_exists(schedule):
    assert schedule.title and schedule.pipelines and schedule.kind in KINDS
    assert set(schedule.ops) <= set(OPS) and set(schedule.knobs) <= set(KNOBS)
    assert any(case_of(*duty) for duty in DUTIES if duty[0] is schedule)


@for_each_duty()
def test_its_configs_are_distinct_legal_and_its_own(case):
    assert len(set(case.configs)) == len(case.configs)
    for config in case.some(300):
        assert violation(case.problem, case.target, config) is None
        assert [s for s in schedules_for(case.problem, case.target) if s.claims(config)] == [case.schedule]


@for_each_duty()
def test_a_bad_value_of_any_knob_is_refused_in_words(case):
    (good,) = case.some(1)
    for name in case.schedule.knobs:
        for value in (-1, "many", 0, 7, 1 << 20):
            config = Config(good, **{name: value})
            rule = violation(case.problem, case.target, config)
            assert value not in (-1, "many") or name in rule
            if rule:
                with pytest.raises(IllegalConfigError) as raised:
                    render_entry(case.problem, case.target, config)
                assert str(raised.value) == rule
            else:
                render_entry(case.problem, case.target, config)
    assert "no knob colour" in violation(case.problem, case.target, Config(good, colour=1))


@for_each_duty(TYPICAL)
def test_an_absent_knob_is_its_default_to_the_template_and_to_the_prior(case):
    for config in case.some(20):
        terse = Config({name: value for name, value in config.items() if value != DEFAULTS.get(name)})
        pair = [terse, case.schedule.with_defaults(config)]
        assert len({render_entry(case.problem, case.target, each).body for each in pair}) == 1
        assert len(set(prior_us(case.problem, case.target, pair))) == 1


@for_each_duty()
def test_each_config_has_a_prior(case):
    times = prior_us(case.problem, case.target, case.configs)
    assert np.all(np.isfinite(times) & (times > 0))


@for_each_duty(TYPICAL)
def test_the_priors_best_config_applies_compiles_and_has_an_estimate(case):
    config = case.configs[prior_us(case.problem, case.target, case.configs).argmin()]
    spec = marked_entry(render_entry(case.problem, case.target, config))
    built = build(BuildJob(Compiler(case.target), case.group.dispatches[0].executable, spec.text, "kernel"))
    assert spec.shows_in(built.configured)
    assert 0 < estimate_us(case.problem, case.target, config, built.kernel) < 1e7


@for_each_duty(ONE_OF_EACH_KIND)
def test_a_spec_with_it_loads_and_can_be_ported_from_another_release(case):
    config = case.configs[prior_us(case.problem, case.target, case.configs).argmin()]
    note = Note(case.target.name, case.target.arch, "3.12.0", "measured")
    text = render_library([render_entry(case.problem, case.target, config, note)])
    with CompilePool(Compiler(case.target), jobs=1) as pool:
        verify_spec(pool.compiler, text)
        (entry,) = upgrade(pool, read_library(text)).entries
    assert entry.status == "ported", entry.reason


@for_each_duty(TYPICAL)
def test_each_config_can_be_set(case):
    for config in case.some(2):
        (chosen,) = islice(completions(case.problem, case.target, config, CONFIG, list), 1)
        assert case.schedule.with_defaults(chosen) == case.schedule.with_defaults(config)


@for_each_duty(TYPICAL)
def test_each_of_its_knobs_can_be_set_alone(case):
    (config,) = case.some(1)
    for name in config.keys() - {"pipeline"}:
        given = Config(pipeline=config["pipeline"], **{name: config[name]})
        chosen = next(completions(case.problem, case.target, given, CONFIG, lambda configs: [*configs]))
        assert given.items() <= chosen.items() and violation(case.problem, case.target, chosen) is None


@for_each_duty(TYPICAL)
def test_an_entry_reads_back_as_its_op_its_knobs_and_its_attributes(case):
    problem, target = case.problem, case.target
    for config in case.some(4):
        note = Note(target.name, target.arch, "3.14.0", "unranked")
        library = read_library(render_library([render_entry(problem, target, config, note)]))
        (entry,) = library.entries
        (matched,) = matched_ops(read_entry(library, entry).pattern)
        assert (matched.op, matched.problem().loops) == (problem.op, problem.loops)
        assert read_knobs(library.comment_of(entry)) == config
        lowering = lowering_of(library, entry)
        assert lowering == attributes_of(problem, target, config)
        if lowering:
            recovered = config_of(problem, target, lowering)
            assert schedule_of(problem, target, recovered) is case.schedule
            assert attributes_of(problem, target, recovered) == lowering


@for_each_duty()
def test_each_config_survives_a_table(case, tmp_path):
    configs = case.some(300)
    trials = [Trial(number, config, OK) for number, config in enumerate(configs)]
    write_table(tmp_path / "table.csv", case.problem, case.target, trials)
    table = read_table(tmp_path / "table.csv")
    assert list(table.configs) == list(table.assumed_configs) == configs
    assert table.problem.flops == case.problem.flops


@for_each_duty()
def test_each_config_survives_a_journal(case, tmp_path):
    def opened():
        return Study(tmp_path / "journal", {}, case.problem, case.target, case.some(6), "random", 0)

    study = opened()
    while asked := study.ask():
        study.tell(asked[0], OK)
    assert {trial.config for trial in opened().trials} == set(case.some(6))
