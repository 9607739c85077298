"""Where a search of every kind leaves scripts out, and that they stay usable there."""

from dataclasses import replace

import pytest

from tests.schedules.scripts.test_rules import attention, matmul
from tuner.files.targets import load_target
from tuner.schedules.kernels import hopper
from tuner.schedules.nearest import completions
from tuner.schedules.registry import kind_of
from tuner.schedules.space import legal_configs
from tuner.values.config import Config
from tuner.values.fusion import Fusion

H100 = load_target("h100")
MATMUL = matmul(64, 64, 512, "f16")


def searched(problem, target, choice="any"):
    return {kind_of(config) for config in legal_configs(problem, target, choice)}


@pytest.mark.parametrize("problem", [MATMUL, attention(keys=512)], ids=["matmul", "attention"])
def test_a_hopper_kernel_takes_the_place_of_scripts_but_not_of_configs(problem):
    assert searched(problem, H100) == {"config", "kernel"}
    assert searched(problem, H100, "script") == {"script"}
    # As with a release of IREE that cannot build kernels.
    assert searched(problem, H100, ("config", "script")) == {"config", "script"}


@pytest.mark.parametrize(
    ("problem", "target"),
    [
        pytest.param(matmul(64, 64, 256, "f16"), H100, id="short K"),
        pytest.param(attention(keys=256), H100, id="few keys"),
        pytest.param(matmul(64, 64, 512, "f32"), H100, id="f32"),
        pytest.param(matmul(64, 64, 512, "i8"), H100, id="i8"),
        pytest.param(replace(MATMUL, fusion=Fusion(obstacle="a reduction is fused")), H100, id="fusion"),
        pytest.param(MATMUL, replace(H100, kernel_arch=""), id="no Hopper"),
        pytest.param(MATMUL, load_target("mi300x"), id="gfx942"),
    ],
)
def test_scripts_are_searched_wherever_no_kernel_is_known_to_be_faster(problem, target):
    assert "script" in searched(problem, target)


@pytest.mark.parametrize("given", [Config(pipeline="Script"), Config(unroll=2)], ids=str)
def test_a_script_that_is_not_searched_can_be_set(given):
    assert kind_of(next(completions(MATMUL, H100, given, "any", list))) == "script"


def test_a_study_with_scripts_resumes_and_keeps_them(cli, monkeypatch):
    search = ("search", "matmul", "--shape", "64x64x512", "--target", "h100", "--device", "none", "--json")
    with monkeypatch.context() as patch:
        patch.setattr(hopper, "beats_scripts", lambda problem: False)
        before = [(row["kind"], row["time_us"]) for row in cli(*search, "--trials", 3).rows]
    after = [(row["kind"], row["time_us"]) for row in cli(*search, "--trials", 6).rows]
    assert "script" in dict(before) and after[:3] == before
    assert len(after) == 6 and "script" not in dict(after[3:])
