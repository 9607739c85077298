"""`--tune-flags` on a model. The CPU runs it, and the times of whole calls are made up."""

from dataclasses import replace

import pytest

import tuner
from tests.marks import further
from tests.schedules.stage_models import side_by_side
from tests.specs.attentions import pytorch
from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.tuning.flags.catalog import OfferedFlag, offered_flags
from tuner.tuning.flags.forecast import TunedTimes
from tuner.tuning.plan import make_plan
from tuner.tuning.search import flags
from tuner.values.result import EndToEnd
from tuner.workloads.workload import Workload

pytestmark = pytest.mark.usefixtures("shared_work")

O3 = "--iree-opt-level=O3"
LAYER = """func.func @main(%x: !torch.vtensor<[1,16,32],f32>, %w: !torch.vtensor<[48,32],f32>) -> !torch.vtensor<[1,16,48],f32> {
  %none = torch.constant.none
  %y = torch.aten.linear %x, %w, %none
      : !torch.vtensor<[1,16,32],f32>, !torch.vtensor<[48,32],f32>, !torch.none -> !torch.vtensor<[1,16,48],f32>
  return %y : !torch.vtensor<[1,16,48],f32>
}"""  # noqa: E501


@pytest.fixture
def search(tmp_path, monkeypatch):
    """`whole` gives the outcome of a whole call, without and with O3."""

    def run(whole, name="layer"):
        def outcome(testbed, *_, **__):
            return whole[O3 in testbed.compiler.user_flags]

        monkeypatch.setattr(flags, "check_end_to_end", outcome)
        monkeypatch.setattr(flags, "offered_flags", lambda *_: [OfferedFlag(O3)])
        monkeypatch.setattr(flags, "_FAR_BEHIND", 1e9)
        monkeypatch.setattr(TunedTimes, "program_us", lambda *_: 0.001)
        (model := tmp_path / f"{name}.mlir").write_text(LAYER)
        return tuner.search(
            "model", model, target="cpu", schedule="config", trials=1, tune_flags=True, out=tmp_path
        )

    return run


def test_the_fastest_whole_model_decides_and_a_later_model_keeps_its_flags(search):
    run = search([EndToEnd(tuned_us=100), EndToEnd(tuned_us=90)])
    assert {(t.flags, t.time_us, t.chosen) for t in run.flag_trials} == {((), 100, False), ((O3,), 90, True)}
    assert O3 in run.iree_flags and run.end_to_end.outputs_match and not run.failed
    later = search(None, "later")
    assert (
        O3 in later.iree_flags
        and later.flag_trials[0].note == f"reused from {run.folder.name}, where they were fastest"
    )
    assert later.results[0].trials == ()


@pytest.mark.parametrize(
    "with_o3",
    [
        further(EndToEnd(tuned_us=98)),
        EndToEnd(outputs_match=False, failed=True, note="it is wrong"),
    ],
)
def test_flags_lose_if_they_gain_too_little_or_give_wrong_numbers(search, with_o3):
    run = search([EndToEnd(tuned_us=100), with_o3])
    assert O3 not in run.iree_flags and not run.failed
    assert [t.note for t in run.flag_trials if t.flags] == [with_o3.note or "one call of the whole model"]


def test_the_forecast_sees_that_o3_removes_a_dense_mask():
    plain = Compiler(load_target("h100"))
    plans = [
        make_plan(replace(plain, user_flags=own), Workload("", pytorch(length="2048"), 1), runnable=True)
        for own in ((), (O3,))
    ]
    before, after = map(TunedTimes(plain.target, "any", plans[0].program).program_us, plans)
    assert after < 0.8 * before and OfferedFlag(O3) in offered_flags(plain, plans[0].program)


def test_the_forecast_does_not_favour_products_that_no_config_fits():
    compiler = Compiler(load_target("h100"))
    aligned, odd = (make_plan(compiler, Workload("", side_by_side(m, 768, 768), 1)) for m in (6144, 6143))
    forecast = TunedTimes(compiler.target, "any", aligned.program)
    assert forecast.program_us(odd) > forecast.program_us(aligned)
