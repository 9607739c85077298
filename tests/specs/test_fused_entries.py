"""`check` and `upgrade` on entries that prove what is fused around their op."""

from dataclasses import replace

import pytest

from tests.marks import by_default
from tests.specs.attentions import BANDS, O3, SOURCES, dispatch_of, kernel_for
from tests.specs.samples import MEASURED, MI300X, SMALL_TILES, entry_for
from tuner.errors import IllegalConfigError
from tuner.specs.blocks import ownership, render_library, with_entries
from tuner.specs.checking.causes import ConfiguredOp, why_unmatched
from tuner.specs.proof import obstacle
from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.library import read_library
from tuner.specs.reading.matched import matched_ops
from tuner.specs.upgrade import upgrade
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.installation import iree_version
from tuner.values.config import Config

TILES = Config(SMALL_TILES, intrinsic_pv="MFMA_F32_16x16x16_F16", tile_n=64, tile_k=64)
OLD = replace(MEASURED, iree="3.9.0")


def entry_of(name, note=MEASURED):
    return entry_for(dispatch_of(SOURCES[name]).problem, note=note, config=TILES)


def test_a_config_cannot_pad_the_keys_of_a_band():
    with pytest.raises(IllegalConfigError, match="tile_k must divide the keys"):
        entry_of("dynamic")


def upgraded(*entries):
    """Without the flag that fuses a mask."""
    with CompilePool(Compiler(MI300X), jobs=1) as pool:
        return upgrade(pool, read_library(render_library(entries)))


@pytest.mark.parametrize(
    ("name", "make"),
    [*((name, entry_of) for name in (*BANDS, "dynamic in blocks")), ("wrapped at its size", kernel_for)],
)
def test_a_formula_is_read_back(name, make):
    library, problem = read_library(render_library([make(name)])), dispatch_of(SOURCES[name]).problem
    (matched,) = matched_ops(read_entry(library, library.entries[0]).pattern)
    assert (matched.fusion.formula, matched.problem().mask) == (problem.fusion.formula, problem.mask)


def test_replacing_an_entry_leaves_none_of_its_proof_behind():
    entry = kernel_for("wrapped at its size")
    text = render_library([entry])
    assert ownership(text).entry(entry.name).others == ()
    assert with_entries(text, [entry]) == text


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a mask of floats", "(IREE fuses a mask with attention at --iree-opt-level=O3)"),
        ("a window", "the mask is computed by another formula: j - i >= -40 and j - i <= 40"),
        ("causal with a bias", "the dispatch does not compute the mask by the entry's formula"),
        ("nothing", "the op has no mask"),
    ],
)
def test_check_says_why_a_band_does_not_match(name, expected):
    library = read_library(render_library([entry_of("causal")]))
    op = ConfiguredOp("op", dispatch_of(SOURCES[name]).problem, "")
    assert why_unmatched(library, library.entries, [op]).endswith(expected)


@pytest.mark.parametrize(
    "name", by_default(["grouped", "a window", "a dynamic batch", "dynamic in blocks"], "dynamic in blocks")
)
def test_a_ported_entry_keeps_its_band(name):
    old = entry_of(name, OLD)
    result = upgraded(old)
    assert [(e.status, e.new_name, e.checked_on) for e in result.entries] == [
        ("ported", old.matcher, "emulator")
    ]
    assert not obstacle(O3, read_library(result.text), old, [dispatch_of(SOURCES[name])])


def test_a_band_hides_neither_another_band_nor_the_general_entry():
    entries = [entry_of(name, OLD) for name in ("causal", "padding", "a mask of floats")]
    assert [entry.new_name for entry in upgraded(*entries).entries] == [entry.matcher for entry in entries]


@pytest.mark.exhaustive
def test_a_current_band_is_proven_and_kept():
    entry = entry_of("causal", replace(MEASURED, iree=iree_version()))
    result = upgraded(entry)
    assert (result.text, result.entries[0].reason) == (render_library([entry]), "already current")
