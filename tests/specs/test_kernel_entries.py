"""A kernel's entry gives the right numbers wherever it matches, and every command handles it."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.marks import by_default, further
from tests.specs.attentions import (
    BANDS,
    MODELS,
    O3,
    OBSTACLES,
    PLAIN,
    SOURCES,
    STORED,
    dispatch_of,
    kernel_for,
)
from tests.specs.samples import MEASURED, MI300X
from tests.specs.test_fused_entries import OLD, upgraded
from tuner.errors import EmptySpaceError
from tuner.files.targets import load_target
from tuner.schedules.kinds import KERNEL
from tuner.schedules.space import legal_configs
from tuner.specs.blocks import ownership, render_library
from tuner.specs.checking.causes import ConfiguredOp, why_unmatched
from tuner.specs.proof import matching_entries
from tuner.specs.reading.library import read_library
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.installation import iree_version
from tuner.values.measurement import CheckedOn, NumbersCheck
from tuner.workers.emulated import local_checker


@pytest.fixture(scope="module")
def check():
    with local_checker(O3, jobs=1) as checker:
        yield checker


@pytest.mark.parametrize(
    "name", by_default([*BANDS, *STORED, "nothing"], "a window", "booleans that heads share")
)
def test_a_kernel_is_right_in_each_dispatch_that_it_matches(check, name):
    spec = render_library([kernel_for(name)])
    dispatches = {other: dispatch_of(source) for other, source in MODELS.items()}
    taken = matching_entries(O3, read_library(spec), list(dispatches.values()))
    checks = {other: check(each, spec) for other, each in dispatches.items() if taken[each.executable]}
    assert checks == dict.fromkeys(PLAIN if name in PLAIN else [name], NumbersCheck(CheckedOn.EMULATOR))


@pytest.mark.parametrize("name", OBSTACLES)
def test_no_kernel_is_offered_past_an_obstacle(name):
    with pytest.raises(EmptySpaceError, match=OBSTACLES[name][1]):
        legal_configs(dispatch_of(MODELS[name]).problem, MI300X, KERNEL)


@pytest.mark.parametrize(
    ("made_for", "met", "expected"),
    [
        (
            "nothing",
            "capped scores",
            "a whole kernel cannot replace the op, since the op modifies its scores",
        ),
        ("nothing", "causal", "the op has a mask"),
        ("a mask of floats", "a mask of booleans", "the mask is i8, not f16"),
        ("a mask of floats", "causal", "computed by a formula, not read from memory: j - i <= 0"),
        (
            "a mask that heads share",
            "a mask of floats",
            "indexed by (d0, d1, d4), not broadcast from (d1, d4)",
        ),
    ],
)
def test_check_says_which_assumption_an_op_breaks(made_for, met, expected):
    library = read_library(render_library([kernel_for(made_for)]))
    op = ConfiguredOp("op", dispatch_of(MODELS[met]).problem, "")
    assert why_unmatched(library, library.entries, [op]).endswith(expected)


@pytest.mark.parametrize(
    "name",
    [
        "a mask that heads share",
        *map(further, ("nothing", "grouped", "a mask of booleans")),
        *map(further, ("dynamic", "dynamic in blocks", "wrapped at its size")),
    ],
)
def test_a_ported_kernel_is_the_same_kernel(name):
    result = upgraded(kernel_for(name, OLD))
    note = replace(MEASURED, iree=iree_version(), source="ported", default_us=None, tuned_us=None)
    assert result.text == render_library([kernel_for(name, replace(note, checked_on=CheckedOn.EMULATOR))])


@pytest.mark.exhaustive
def test_a_current_kernel_is_proven_and_kept():
    entry = kernel_for("a mask that queries share", replace(MEASURED, iree=iree_version()))
    result = upgraded(entry)
    assert (result.text, result.entries[0].reason) == (render_library([entry]), "already current")


@pytest.mark.parametrize("target", ["mi300x", "h100"])
@pytest.mark.parametrize("name", ["a window", "a mask that heads share"])
def test_every_line_of_a_kernels_entry_is_the_tuners(target, name):
    entry = kernel_for(name, compiler=Compiler(load_target(target), O3.user_flags))
    own = ownership(text := render_library([entry]))
    assert [text[other] for other in own.entry(entry.name).others] == []


@pytest.mark.parametrize("target", [further("mi300x"), "h100"])
def test_a_generated_kernel_passes_check_and_upgrade(cli, target):
    Path("model.mlir").write_text(SOURCES["grouped"])
    options = ("--target", target, "--json", "--", *O3.user_flags)
    shape = "attention --shape 1x4x256x64 --kv-heads 2 --mask causal --schedule kernel"
    assert cli("generate", *shape.split(), "-o", "spec.mlir", *options).status == 0
    first = Path("spec.mlir").read_text()
    assert cli("generate", *shape.split(), "-o", "spec.mlir", *options).status == 0
    assert Path("spec.mlir").read_text() == first
    assert cli("check", "spec.mlir", "model.mlir", *options).json["passed"]
    (entry,) = cli("upgrade", "spec.mlir", "-o", "new.mlir", *options).json["entries"]
    assert (entry["reason"], Path("new.mlir").read_text()) == ("already current", first)
