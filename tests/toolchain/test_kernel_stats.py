"""Reads what the real compiler dumps."""

from functools import cache

import pytest

from tuner.errors import CompileError
from tuner.files.targets import load_target
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.toolchain.kernel_stats import read_kernel
from tuner.tuning.replay.table_problem import problem_from
from tuner.values.config import Config
from tuner.workloads.payloads import payload_for

TILES = Config(pipeline="VectorDistribute", tile_m=64, tile_n=128, tile_k=32, subgroups_m=1, subgroups_n=2)
CONFIGS = {
    "mi300x": Config(TILES, intrinsic="MFMA_F32_16x16x16_F16"),
    "h100": Config(TILES, intrinsic="NV_MMA_SYNC_F32_16x8x16_F16"),
    "cpu": Config(pipeline="Cpu", tile_m=32, tile_n=32, vector_m=2, vector_n=8, vector_k=1),
}


@cache
def dispatch(name):
    problem = problem_from({"shape": "256x256x4096", "dtype": "f16"}, "")
    return read_payload(Compiler(load_target(name)), payload_for(problem)).dispatches[0]


def compiled(name, **changes):
    target = load_target(name)
    spec = render_library([render_entry(dispatch(name).problem, target, Config(CONFIGS[name], **changes))])
    return build(BuildJob(Compiler(target), dispatch(name).executable, spec, "kernel")).kernel


usual = cache(compiled)


@pytest.mark.parametrize("name", ["mi300x", "h100"])
def test_the_figures_are_those_of_the_config(name):
    kernel = usual(name)
    assert kernel.threads == 2 * load_target(name).subgroup_size
    assert kernel.shared_bytes == (64 + 128) * (32 * 2 + 8)
    assert kernel.loop_flops // (2 * 64 * 64 * 32) in (1, 2, 4)
    assert kernel.loop_flops == kernel.matrix_ops * 2 * 16 * 16 * (16 if name == "mi300x" else 8)
    assert min(kernel.shared_ops, kernel.global_ops) > 0 == kernel.scratch_ops


def test_spills_show_when_the_accumulators_cannot_fit():
    assert (usual("mi300x").spills, usual("mi300x").registers > 64) == (0, True)
    squeezed = compiled(
        "mi300x", tile_m=256, tile_n=256, subgroups_m=2, subgroups_n=2, waves_per_eu=2, tile_k=16
    )
    assert squeezed.registers <= 256
    assert squeezed.spills > 0


@pytest.mark.parametrize("name", CONFIGS)
def test_the_digest_follows_the_code_and_not_the_folder(name):
    assert compiled(name).digest == usual(name).digest != compiled(name, tile_m=16).digest


def test_a_folder_with_no_kernel_is_an_error(tmp_path):
    with pytest.raises(CompileError, match="wrote 0 kernels"):
        read_kernel("hip", tmp_path)
