"""Runs kernels for their numbers: on a Hopper GPU if there is one, and for gfx942 in the emulator."""

import random

import pytest

from tests.schedules.selection import case
from tuner.emulator import MOST_STEPS
from tuner.emulator.assembly import read_kernel
from tuner.files.targets import load_target
from tuner.schedules.kinds import KERNEL
from tuner.schedules.space import legal_configs
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.devices import runs, runs_kernels, survey
from tuner.toolchain.dispatches import read_payload
from tuner.tuning.trials import testbed
from tuner.tuning.trials.evaluator import Evaluator
from tuner.tuning.trials.hardware import Hardware
from tuner.workers.cases import case_of
from tuner.workers.emulation import Emulation

O3 = ("--iree-opt-level=O3",)
FUSED_PADDING = ("--iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops",)
MI300X, H100 = load_target("mi300x"), load_target("h100")
TARGETS = [pytest.param(MI300X, id="mfma"), pytest.param(H100, id="wgmma", marks=pytest.mark.hardware)]


def on_both(names, *emulated):
    """Each name with each target. A card runs them all, and the emulator by default only the `emulated`."""
    assert set(emulated) <= set(names)
    return [
        *(case((MI300X, name), by_default=name in emulated, id=f"{name}-mfma") for name in names),
        *(pytest.param(H100, name, marks=pytest.mark.hardware, id=f"{name}-wgmma") for name in names),
    ]


def hardware_for(target):
    if target is MI300X:
        return Hardware(target, ())
    devices = [device for device in survey().devices if runs(device, target) and runs_kernels(device, target)]
    return Hardware(target, tuple(devices[:1])) if devices else pytest.skip("there is no H100 or H200")


def ptx_of(folder, compiler, payload, config):
    source, spec = folder / "model.mlir", folder / "spec.mlir"
    source.write_text(payload)
    (dispatch,) = read_payload(compiler, payload).dispatches
    spec.write_text(render_library([render_entry(dispatch.problem, H100, config)]))
    compiler.run(source, f"--iree-hal-dump-executable-binaries-to={folder}", "-o", folder / "out", spec=spec)
    (ptx,) = folder.glob("*.ptx")
    return ptx.read_text()


def emulated_fault(compiler, dispatch, mask, spec, config):
    """A trial would compile the default too, and the kernel twice."""
    built = build(BuildJob(compiler, dispatch.harness, spec.text, "assembly"))
    assert spec.shows_in(built.configured)
    fault, _ = Emulation(case_of(dispatch, 0, mask)).execute(
        read_kernel(built.assembly), built.grid, MOST_STEPS
    )
    return fault and f"{config}: {fault}"


def faults(workers, compiler: Compiler, dispatch, mask=None, **knobs):
    """Of seeded configs that have these knobs. A device checks more of them than the emulator."""
    target, problem = compiler.target, dispatch.problem
    bed = testbed.Testbed(compiler, workers, hardware_for(target))
    evaluator = Evaluator(bed, dispatch, problem, mask, print)
    configs = [each for each in legal_configs(problem, target, KERNEL) if knobs.items() <= each.items()]
    chosen = random.Random(repr(problem)).sample(configs, min(6, len(configs)) if bed.measuring else 1)

    def fault(config):
        spec = marked_entry(render_entry(problem, target, config))
        if not bed.measuring:
            return emulated_fault(compiler, dispatch, mask, spec, config)
        result = evaluator.evaluate(spec, config).measurement
        return "" if result.checked_on and not result.failed else f"{config}: {result.error or 'not checked'}"

    assert chosen
    with bed.threads(workers.slots) as threads:
        return [found for found in threads.map(fault, chosen) if found]
