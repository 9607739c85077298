"""A whole model with its weights and inputs, apart from any search."""

import contextlib
import re
import threading
import time
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from tests.marks import further
from tuner.errors import ChildCrashError, CompileError, InputError
from tuner.specs.spec_file import loadable
from tuner.toolchain.child import Child
from tuner.toolchain.compiler import PROGRAM_LIMITS
from tuner.toolchain.devices import host_processor
from tuner.tuning.plan import make_plan
from tuner.tuning.progress import Progress
from tuner.tuning.search import baseline_model, end_to_end
from tuner.tuning.search.baseline_model import BaselineModel
from tuner.tuning.search.setup import opened
from tuner.tuning.settings import Settings
from tuner.values.result import EndToEnd
from tuner.workers.cases import EndToEndCase
from tuner.workloads.request import Request

pytestmark = pytest.mark.usefixtures("shared_work")

MODELS = Path(__file__).parents[2] / "models"
EXTERNAL = MODELS / "external_weights.mlir"


@pytest.fixture(scope="module")
def archive():
    def write(path, key="layer.weight", weight=None):
        weight = np.eye(32, dtype=np.float32) if weight is None else weight
        child.call("tuner.toolchain.parameters:write_archive", path, {key: weight}, limits=PROGRAM_LIMITS)
        return f"model={path}"

    with Child() as child:
        yield write


@pytest.fixture
def planned(tmp_path):
    """Gives the arguments of `check_end_to_end` for a model and a spec with no entries."""
    with contextlib.ExitStack() as stack:

        def plan(model, **options):
            settings = Settings(**{"target": "cpu", "jobs": 1, "out": tmp_path / "out", **options})
            setup = stack.enter_context(opened(Request("model"), model, settings, Progress()))
            spec = loadable(setup.destination.spec.read())
            return (
                setup.testbed,
                make_plan(setup.testbed.compiler, setup.workloads.only),
                spec,
                "",
                Progress(),
            )

        yield plan


def test_the_given_weights_and_inputs_are_the_ones_that_run(planned, archive, tmp_path):
    """With an identity as the weight, and only so, equal inputs give outputs that tell nothing."""
    parameters = (archive(tmp_path / "w.irpa"),)

    varied = end_to_end.check_end_to_end(*planned(EXTERNAL, parameters=parameters))
    equal = end_to_end.check_end_to_end(*planned(EXTERNAL, parameters=parameters, inputs=("16x32xf32=1",)))

    assert varied.outputs_match and "made up" not in varied.note
    assert equal.note == "@forward gives only constants or NaN on these inputs"


def test_weights_and_inputs_that_do_not_fit_are_refused_before_any_file_changes(planned, archive, tmp_path):
    whole = archive(tmp_path / "whole.irpa")
    (tmp_path / "short.irpa").write_bytes((tmp_path / "whole.irpa").read_bytes()[:2000])
    refused = {
        "needs 1 --input option \\(16x32xf32\\), but got 2": {"inputs": ("16x32xf32", "1xf32")},
        "argument 1 of @forward is 16x32xf32, but its --input is \\?x32xf32": {"inputs": ("?x32xf32",)},
        "but its --input is 16x32xf16": {"inputs": ("16x32xf16",)},
        "needs --parameters model=FILE": {"parameters": (whole.removeprefix("model="),)},
        "model::layer.weight, which no file": {"parameters": (archive(tmp_path / "key.irpa", "other"),)},
        "4,096 bytes, but its file holds 8": {
            "parameters": (archive(tmp_path / "s.irpa", weight=np.ones(1)),)
        },
        "short.irpa is cut short": {"parameters": (f"model={tmp_path}/short.irpa",)},
        "cannot read .*missing": {"parameters": (f"model={tmp_path}/missing.irpa",)},
    }

    for cause, options in refused.items():
        with pytest.raises(InputError, match=cause):
            planned(EXTERNAL, **options)
    assert not (tmp_path / "out").exists()


def test_a_shape_takes_no_inputs(cli):
    ran = cli("search", "matmul", "--shape", "8x8x8", "--target", "cpu", "--input", "8x8xf16")
    assert (ran.status, ran.err) == (2, "error: --input applies only to a model\n")


def test_a_dynamic_model_is_run_at_each_length(planned):
    whole = end_to_end.check_end_to_end(*planned(MODELS / "mlp_torch.mlir", at=(3, 40)))

    assert whole.outputs_match and "@forward on 3x" in whole.note and "@forward on 40x" in whole.note


def refuse(*_, **__):
    raise CompileError("failed to distribute")


def test_a_model_that_compiles_only_with_the_spec_is_still_run_and_checked(planned, monkeypatch):
    monkeypatch.setattr(baseline_model, "compile_program", refuse)

    whole = end_to_end.check_end_to_end(*planned(EXTERNAL))

    assert whole.tuned_us and whole.outputs_match and (whole.default_us, whole.failed) == (None, False)
    assert "IREE's default does not compile it: failed to distribute" in whole.note
    assert "its weights were made up" in whole.note


def test_the_spec_is_blamed_only_for_a_failure_that_the_default_does_not_have(planned, monkeypatch):
    testbed, plan, empty, *rest = planned(EXTERNAL)
    monkeypatch.setattr(end_to_end, "compile_program", refuse)

    def note(spec):
        whole = end_to_end.check_end_to_end(testbed, plan, spec, *rest)
        assert whole.failed
        return whole.note

    assert note(empty).startswith("IREE's default does not compile it, and the spec has no entries")
    with pytest.raises(CompileError, match="though each of its dispatches does alone: failed to distribute"):
        note(empty + "// edited")
    monkeypatch.setattr(baseline_model, "compile_program", refuse)
    assert note(empty + "// edited").startswith("IREE's default does not compile it, and it fails with")


def test_the_dispatch_that_a_spec_breaks_is_named(planned, cli, tmp_path):
    model = MODELS / "two_fusions.mlir"
    cli("generate", "matmul", "--shape", "64x512x64", "--dtype", "f32", "--target", "cpu", "-o", "wide.mlir")
    text = (tmp_path / "wide.mlir").read_text()
    broken = re.sub(r"#iree_cpu.pipeline<\w+>", "#iree_gpu.pipeline<TileAndFuse>", text)
    testbed, plan, _, *rest = planned(model)

    with pytest.raises(CompileError, match=r"^forward_dispatch_3_matmul_64x512x64_f32 does not compile: "):
        end_to_end.check_end_to_end(testbed, plan, broken, *rest)


@pytest.mark.parametrize(
    ("fault", "fails", "note"),
    [
        ("RESOURCE_EXHAUSTED", lambda builds: len(builds) == 2, "the device cannot hold both builds"),
        ("illegal address", lambda builds: b"untuned" in builds, "IREE's default does not run"),
        ("illegal address", lambda builds: True, "it compiles with the spec, but does not run"),
        ("illegal address", lambda builds: b"tuned" in builds, None),
    ],
)
def test_a_failure_on_the_device_is_held_against_the_build_that_has_it(fault, fails, note):
    def run(_, case):
        if fails({case.untuned, case.tuned} - {b""}):
            raise ChildCrashError(fault)
        return EndToEnd(tuned_us=1.0)

    testbed = Mock(hardware=Mock(devices=[host_processor()]), workers=Mock(end_to_end=run))
    case = EndToEndCase((), "f32", 0, None, b"untuned", b"tuned", {})

    with contextlib.nullcontext() if note else pytest.raises(ChildCrashError):
        assert end_to_end._compare(testbed, case).note.startswith(note)


def test_weights_that_the_host_cannot_hold_are_not_made_up(planned, monkeypatch):
    arguments = planned(EXTERNAL)
    monkeypatch.setattr(baseline_model, "psutil", Mock(virtual_memory=lambda: Mock(total=10_000)))

    assert end_to_end.check_end_to_end(*arguments).note.endswith("give them with --parameters")


def test_beside_a_gpu_the_baseline_begins_early_and_is_not_awaited_past_the_deadline(
    planned, amd_host, monkeypatch
):
    amd_host()
    begun = threading.Event()

    def endless(*_, stop, **__):
        begun.set()
        stop.wait()

    monkeypatch.setattr(baseline_model, "compile_program", endless)
    arguments = planned(EXTERNAL, target="mi300x")

    with BaselineModel(*arguments[:2], deadline=time.monotonic()) as baseline:
        baseline.start()
        assert begun.wait(60)
        whole = end_to_end.check_end_to_end(*arguments, baseline)

    assert whole.tuned_us and whole.default_us is None and not whole.failed
    assert "IREE's default does not compile it within the time limit" in whole.note


def test_beside_a_gpu_the_room_for_rounding_is_computed_early_and_the_untuned_build_can_be_left_out(
    planned, amd_host
):
    amd_host()
    arguments = planned(EXTERNAL, target="mi300x")

    with BaselineModel(*arguments[:2]) as baseline:
        baseline.start()
        whole = end_to_end.check_end_to_end(*arguments, baseline, untuned=False)
        baseline._shaken.result()
        (run,) = baseline.case(b"").references.values()

    assert whole.outputs_match and whole.tuned_us and whole.default_us is None and "default" not in whole.note
    assert 0 < np.abs(run.shaken[0] - run.outputs[0]).max() < 0.1 * np.abs(run.outputs[0]).max()


def test_a_model_for_two_devices_runs_on_one(planned):
    flags = tuple(f"--iree-hal-target-device=local[{number}]" for number in range(2))
    with pytest.raises(
        InputError, match=r"name each device after --, as in '--iree-hal-target-device=local\[0"
    ):
        planned(MODELS / "two_devices.mlir")

    whole = end_to_end.check_end_to_end(*planned(MODELS / "two_devices.mlir", iree_flags=flags))

    assert whole.outputs_match and "one device stood in for all 2" in whole.note


@pytest.mark.parametrize(
    ("target", "checked_on"),
    [further("h100", None), ("mi300x", "emulator")],
)
def test_a_slash_in_a_functions_name_fails_no_trial(cli, target, checked_on):
    options = ["--target", target, "--device", "none", "--schedule", "config", "--trials", 1, "--json"]

    ran = cli("search", "model", MODELS / "slash_in_name.mlir", *options)

    assert ran.status == 0 and [row["status"] for row in ran.rows] == ["ok"]
    assert ran.json["results"][0]["checked_on"] == checked_on


def test_a_constant_that_is_kept_as_a_resource_goes_with_its_dispatch(cli):
    ran = cli("search", "model", MODELS / "small_bias.mlir", "--target", "cpu", "--trials", 1, "--json")

    (result,) = ran.json["results"]
    assert ran.status == 0 and result["checked_on"] == "device" and result["default_us"]
    assert ran.json["end_to_end"]["outputs_match"]
