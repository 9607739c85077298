"""What the MFMA kernel executes, as the emulator counts it."""

from functools import cache

import pytest

from tests.schedules.kernels.running import MI300X, O3
from tests.schedules.selection import case, first
from tuner.cost.prior import prior_us
from tuner.emulator import MOST_STEPS
from tuner.emulator.assembly import read_kernel
from tuner.schedules.kinds import CONFIG, KERNEL
from tuner.schedules.space import legal_configs
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan
from tuner.values.config import Config
from tuner.workers.cases import case_of
from tuner.workers.emulation import Emulation
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

TILES = Config(pipeline="Kernel", tile_m=128, tile_k=64, subgroups_m=4, subgroups_k=1, lazy_rescale=1)
KERNELS = {
    "16x16": Config(TILES, intrinsic="MFMA_F32_16x16x16_F16"),
    "32x32": Config(TILES, intrinsic="MFMA_F32_32x32x8_F16"),
    "32 keys": Config(TILES, intrinsic="MFMA_F32_16x16x16_F16", tile_k=32),
}


@cache
def counts_of(request, config=None, kind=KERNEL, flags=O3):
    """Over the whole grid. With no `config`, those of the prior's best."""
    compiler = Compiler(MI300X, flags)
    (group,) = make_plan(compiler, workload_for(request, MI300X)).groups
    if config is None:
        legal = legal_configs(group.problem, MI300X, kind)
        config = legal[prior_us(group.problem, MI300X, legal).argmin()]
    dispatch, spec = group.dispatches[0], marked_entry(render_entry(group.problem, MI300X, config))
    built = build(BuildJob(compiler, dispatch.harness, spec.text, "assembly"))
    return Emulation(case_of(dispatch, 0, group.mask)).counts(
        read_kernel(built.assembly), built.grid, MOST_STEPS
    )


def square(mask="none"):
    return Request("attention", "1x1x1024x64", mask=mask)


@pytest.mark.parametrize("name", first(1, KERNELS))
def test_it_has_no_bank_conflict_and_no_scratch_access(name):
    counts = counts_of(square(), KERNELS[name])
    assert (counts.bank_conflicts, counts.scratch) == (0, 0)


def test_it_runs_no_more_products_than_attention_has():
    assert counts_of(square(), KERNELS["16x16"]).matrix == 2 * 1024 * 1024 * 64 // 16**3


def test_it_runs_fewer_other_instructions_than_a_config():
    kernel, config = counts_of(square(), KERNELS["16x16"]), counts_of(square(), kind=CONFIG)
    assert kernel.instructions / kernel.matrix < config.instructions / config.matrix


@pytest.mark.parametrize(
    ("mask", "share", "flags"),
    [
        case((mask, share, flags), by_default=mask == usual, id=f"{mask}, {name}")
        for mask, share in [("causal", 0.55), ("window:64", 0.2), ("padding:256", 0.25)]
        for name, flags, usual in [("proven", O3, "window:64"), ("read from memory", (), "padding:256")]
    ],
)
def test_masked_tiles_are_skipped(mask, share, flags):
    whole, masked = (
        counts_of(square(), KERNELS["16x16"]),
        counts_of(square(mask), KERNELS["16x16"], flags=flags),
    )
    assert 0 < masked.matrix <= share * whole.matrix


def test_decoding_reads_a_key_head_once_for_its_group():
    config = Config(KERNELS["16x16"], tile_m=16, tile_k=128, subgroups_m=1, subgroups_k=4)
    alone, grouped = (
        counts_of(Request("attention", f"1x{heads}x1x64", kv_len=512, kv_heads=2), config)
        for heads in (4, 16)
    )
    assert 0 < alone.starting_with("buffer_load") == grouped.starting_with("buffer_load")
