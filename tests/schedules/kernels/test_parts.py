"""The attention kernels take the partial results of a split."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from tests.schedules.kernels.running import H100, MI300X, faults, hardware_for, on_both
from tuner.reference import calibration
from tuner.schedules.space import violation
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.specs.notes import Note
from tuner.specs.proof import obstacle
from tuner.specs.reading.library import read_library
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan
from tuner.tuning.splits.variants import VariantReader
from tuner.values.config import Config
from tuner.values.fusion import Fusion
from tuner.workers.cases import case_of
from tuner.workers.fixtures import inputs_of
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

GROUPED = Request("attention", "1x8x1x128", kv_len=1000, kv_heads=2)
ONE_KEY_HEAD = Request("attention", "1x8x1x256", "bf16", kv_len=2048, kv_heads=1)
TRANSPOSED = Request("attention", "1x2x3x80", kv_len=1024, layout="sdxl")
# Each with the ways in which the kernel itself shares out the keys of a part.
SPLITS = {"grouped": (GROUPED, 1), "one key head": (ONE_KEY_HEAD, 2), "transposed": (TRANSPOSED, 4)}
CLUSTER = Config(pipeline="Kernel", tile_m=64, tile_k=64, split_k=4)


@cache
def parts_of(request, target):
    plan = make_plan(Compiler(target), workload_for(request, target))
    return VariantReader(Compiler(target), plan).variant(plan.groups[0], 4).group.dispatches[0]


@pytest.mark.parametrize(("target", "name"), on_both(SPLITS, "transposed"))
def test_the_result_the_maxima_and_the_sums_are_right(workers, target, name):
    hardware_for(target)
    shape, ways = SPLITS[name]
    knobs = {"subgroups_k" if target is MI300X else "split_k": ways}
    assert faults(workers, Compiler(target), parts_of(shape, target), **knobs) == []


def test_on_hopper_they_go_straight_to_memory(tmp_path):
    dispatch = parts_of(ONE_KEY_HEAD, H100)
    source, spec = tmp_path / "source.mlir", tmp_path / "spec.mlir"
    source.write_text(dispatch.harness)
    spec.write_text(marked_entry(render_entry(dispatch.problem, H100, CLUSTER)).text)
    dump = f"--iree-hal-dump-executable-binaries-to={tmp_path}"
    Compiler(H100).run(source, "--compile-from=executable-sources", dump, "-o", tmp_path / "out", spec=spec)
    ptx = next(tmp_path.glob("*.ptx")).read_text()
    assert set(re.findall(r"st\.(?:global|local)\S+", ptx)) == {"st.global.v4.b32", "st.global.b32"}
    assert "lazy_rescale" in violation(dispatch.problem, H100, Config(CLUSTER, lazy_rescale=1))


def test_an_entry_is_for_parts_or_for_a_whole_op_and_survives_an_upgrade(cli):
    dispatch, compiler = parts_of(GROUPED, H100), Compiler(H100)
    whole = replace(dispatch.problem, fusion=Fusion())
    entries = [render_entry(problem, H100, CLUSTER) for problem in (whole, dispatch.problem)]
    misses = [obstacle(compiler, read_library(render_library([e])), e, [dispatch]) for e in entries]
    assert "does not match" in misses[0] and not misses[1]

    note = Note("h100", "sm_80", "3.14.0", "estimated")
    Path("old.mlir").write_text(render_library([render_entry(dispatch.problem, H100, CLUSTER, note)]))
    assert cli("upgrade", "old.mlir", "-o", "new.mlir", "--target", "h100").status == 0
    assert not obstacle(compiler, read_library(Path("new.mlir").read_text()), entries[1], [dispatch])


def test_the_first_inputs_that_are_tried_for_them_are_telling_enough(monkeypatch):
    monkeypatch.setattr(calibration, "_neighbours", lambda *_: pytest.fail("other inputs were searched for"))
    assert inputs_of(case_of(parts_of(GROUPED, H100), 0, None))
