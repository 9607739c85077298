import pytest

from tests.tuning.samplers.test_by_kind import CONFIGS, PROBLEM, SPACES, TARGET
from tuner.schedules.kinds import KINDS
from tuner.tuning.studies.inheritance import Inheritance
from tuner.tuning.studies.study import Study
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Source, Status, Trial

TIMED = Measurement(Status.OK, Source.MEASURED, 5.0)


@pytest.mark.parametrize(
    ("inheritance", "searched", "spent"),
    [
        (Inheritance(), KINDS, 70),
        (Inheritance(64, ["config"]), ["config"], 70),
        (Inheritance(64, ["config"]), ["config", "script"], 30 + 6),
        (Inheritance(64, ["config"]), KINDS, 20 + 6),
        (Inheritance(10, ["config"]), KINDS, 70),
        (Inheritance(64, ["config", "script"]), KINDS, 40 + 6),
    ],
)
def test_inherited_trials_leave_each_new_kind_its_share(inheritance, searched, spent):
    assert inheritance.spent([Trial(n, Config(), TIMED) for n in range(70)], 60, searched) == spent


def test_a_study_with_trials_of_its_own_takes_only_the_others(tmp_path):
    def opened():
        return Study(tmp_path / "any.journal", {}, PROBLEM, TARGET, CONFIGS, "guided", 0)

    study = opened()
    number, own = study.ask()
    study.tell(number, TIMED)
    others = [SPACES["config"][-1], Config(pipeline="Retired", tile_m=3)]
    study.inherit([*(Trial(0, config, TIMED) for config in (own, *others)), Trial(1, None, TIMED, "mine")])

    study = opened()
    assert [trial.config or trial.label for trial in study.trials] == [own, *others, "mine"]
    assert study.inheritance == Inheritance(4, ["config", "script"])
