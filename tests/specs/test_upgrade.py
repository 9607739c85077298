"""`upgrade` with the real compiler."""

from dataclasses import replace

import pytest

from tests.marks import further
from tests.specs.samples import (
    DYNAMIC,
    ERAS,
    MEASURED,
    MI300X,
    attention,
    entry_for,
    mmt,
    problem_of,
    program,
    saved,
    spec_with_a_range,
)
from tuner.files.targets import load_target
from tuner.schedules.space import legal_configs
from tuner.specs.blocks import find_blocks, render_library
from tuner.specs.check import check
from tuner.specs.notes import read_knobs
from tuner.specs.porting import forms
from tuner.specs.porting.target import written_for
from tuner.specs.reading.annotations import lowering_of
from tuner.specs.reading.library import read_library
from tuner.specs.upgrade import upgrade
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.compiler import Compiler


@pytest.fixture(scope="module")
def pool():
    with CompilePool(Compiler(MI300X), jobs=1) as opened:
        yield opened


@pytest.fixture(scope="module")
def from_2024(pool):
    with pytest.MonkeyPatch.context() as patch:
        # Its attention leaves the number of keys open, and the emulator's time grows with that.
        patch.setitem(forms._STAND_INS, "k2", 384)
        return upgrade(pool, read_library((ERAS / "mid_2024.mlir").read_text()))


@pytest.fixture(scope="module")
def from_2025(pool):
    return upgrade(pool, read_library((ERAS / "early_2025.mlir").read_text()))


def edited_2025(pool, index, edits):
    """Upgrades one entry of that era, after some replacements."""
    text = (ERAS / "early_2025.mlir").read_text()
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    library = read_library(text)
    return upgrade(pool, replace(library, entries=(library.entries[index],)))


def new_entry(result, old_name):
    library = read_library(result.text)
    name = next(entry.new_name for entry in result.entries if entry.name == old_name)
    return library, next(entry for entry in library.entries if entry.name == name)


def test_every_listed_entry_is_accounted_for(from_2024):
    assert [(entry.name, entry.status) for entry in from_2024.entries] == [
        ("match_any_attention", "ported"),
        ("match_conv", "ported"),
        ("match_softmax", "dropped"),
        ("match_narrow_mmt", "adjusted"),
    ]
    assert "linalg.softmax" in from_2024.entries[2].reason
    assert (
        from_2024.entries[3].reason
        == "the workgroup tile changes from [32, 160, 0] to [32, 64, 0], to fit the op"
    )
    assert "retired" not in from_2024.text
    assert from_2024.text[find_blocks(from_2024.text).match].count("->") == 5  # attention has three layouts


def test_a_ported_entry_has_the_same_knobs(from_2024):
    lowering = lowering_of(*new_entry(from_2024, "match_conv"))
    assert lowering.tiling.levels == {
        "workgroup": (1, 1, 32, 96, 0, 0, 0),
        "reduction": (0, 0, 0, 0, 1, 1, 32),
    }
    assert lowering.tiling.subgroup_basis.counts == (1, 1, 1, 3, 1, 1, 1)
    assert (lowering.tiling.intrinsic, lowering.threads, lowering.prefetch) == (
        "MFMA_I32_32x32x16_I8",
        192,
        2,
    )


def test_an_attention_script_becomes_a_config_with_its_tiles_and_intrinsic(from_2024):
    lowering = lowering_of(*new_entry(from_2024, "match_any_attention"))
    assert lowering.tiling.levels == {"workgroup": (1, 64, 0, 0, 0), "reduction": (0, 0, 0, 0, 32)}
    assert (lowering.qk.intrinsic, lowering.pv.intrinsic) == ("MFMA_F32_32x32x8_F16",) * 2
    assert (lowering.threads, lowering.waves_per_eu) == (128, 2)


def test_an_open_matcher_takes_the_sizes_that_suit_its_config_and_no_others(pool, from_2024, tmp_path):
    model = program(
        fits=attention(128, 96, 64, value=(0, 2, 4)),
        reordered=problem_of(
            "attention",
            [("batch", 3), ("m", 64), ("k1", 64), ("k2", 64), ("n", 64)],
            *(("f16", loops) for loops in [(0, 1, 2), (0, 3, 2), (0, 3, 4)]),
            ("f32", (0, 1, 4)),
        ),
        ragged=attention(128, 77, 64),
        wide=attention(128, 128, 512),
        narrow=mmt(256, 64, 128),
    )
    result = check(pool, saved(tmp_path, "new.mlir", from_2024.text), [saved(tmp_path, "model.mlir", model)])
    assert [entry.status for entry in result.entries] == ["applied", "unmatched", "applied"]
    assert [name.split("_")[0] for name in result.untuned] == ["ragged", "wide"]


def test_an_op_that_iree_now_folds_is_covered_both_ways(pool, from_2025, tmp_path):
    assert [entry.status for entry in from_2025.entries] == ["ported", "ported"]
    stated = problem_of(
        "contraction",
        [("m", 2), ("m", 128), ("n", 192), ("k", 256)],
        ("bf16", (0, 1, 3)),
        ("bf16", (2, 3)),
        ("f32", (0, 1, 2)),
    )
    result = check(
        pool, saved(tmp_path, "new.mlir", from_2025.text), [saved(tmp_path, "a.mlir", program(a=stated))]
    )
    assert (result.entries[0].name, result.entries[0].status) == ("match_mmt_256x192x256_bf16_f32", "applied")
    library = read_library(from_2025.text)
    tiles = [lowering_of(library, entry).tiling.levels["workgroup"] for entry in library.families()[0]]
    assert tiles == [(64, 48, 0), (1, 64, 48, 0)]


def test_an_entry_for_any_batch_still_takes_a_static_one(pool, tmp_path):
    result = edited_2025(pool, 0, {"tensor<2x128x": "tensor<?x128x"})
    (entry,) = result.entries
    assert (entry.status, entry.new_name) == ("ported", "match_broadcast_rhs_mmt_Bx128x192x256_bf16_f32")
    assert entry.reason.endswith("where m is a multiple of 128")
    model = program(three=mmt(3 * 128, 192, 256, "bf16"), other=mmt(192, 192, 256, "bf16"))
    checked = check(pool, saved(tmp_path, "new.mlir", result.text), [saved(tmp_path, "a.mlir", model)])
    assert [name.split("_")[0] for name in checked.entries[0].dispatches] == ["three"]
    assert upgrade(pool, read_library(result.text)).text == result.text


def test_a_tile_over_several_loops_keeps_its_shape(pool):
    result = edited_2025(pool, 1, {"workgroup = [1, 1, 32, 32, 0]": "workgroup = [1, 2, 16, 32, 0]"})
    levels = lowering_of(*new_entry(result, "match_strided_conv")).tiling.levels
    assert (result.entries[0].status, levels["workgroup"]) == ("ported", (1, 2, 16, 32, 0))


def test_a_loop_shorter_than_the_intrinsic_stays_padded(pool):
    padded = "padding = [1, 1, 32, 32, 32], promote_operands = [0, 1, 2]"
    result = edited_2025(pool, 1, {"[8, 32]": "[32, 8]", "promote_operands = [0, 1]": padded})
    tiling = lowering_of(*new_entry(result, "match_strided_conv")).tiling
    assert (tiling.intrinsic, tiling.levels["padding"]) == ("MFMA_F32_16x16x16_F16", (1, 1, 32, 32, 32))
    assert result.entries[0].reason.startswith(
        "the operands promoted to shared memory change from [0, 1, 2] to [0, 1] (IREE now pads"
    )


@pytest.mark.parametrize("era", [further("from_2024"), "from_2025"])
def test_upgrading_its_own_output_changes_nothing(pool, request, era):
    first = request.getfixturevalue(era)
    again = upgrade(pool, read_library(first.text))
    assert again.text == first.text
    assert [(entry.name, entry.status, entry.reason) for entry in again.entries] == [
        (entry.new_name, "ported", "already current") for entry in first.entries if entry.new_name
    ]


def test_a_script_entry_and_a_users_comment_are_kept(pool):
    problem = mmt(64, 64, 64, "f32")
    script = entry_for(problem, config=legal_configs(problem, MI300X, "script")[0])
    text = "// Deployed on Fridays.\n" + render_library([script])
    result = upgrade(pool, read_library(text))
    assert (result.text, result.entries[0].reason) == (text, "already current")


def test_bad_entries_cost_no_others(pool):
    def edited(entry, old, new):
        return replace(entry, body=entry.body.replace(old, new))

    current = entry_for(mmt(32, 32, 32))
    older = replace(MEASURED, iree="3.9.0")
    entries = [
        current,
        edited(
            entry_for(mmt(64, 64, 64), "stale"),
            "#iree_gpu.pipeline<VectorDistribute>",
            "LLVMGPUVectorDistribute",
        ),
        entry_for(mmt(64, 64, 64), "duplicate", older),
        edited(
            entry_for(mmt(64, 64, 1024), "too_large"), "reduction = [0, 0, 32]", "reduction = [0, 0, 1024]"
        ),
    ]
    result = upgrade(pool, read_library(render_library(entries)))
    assert [entry.status for entry in result.entries] == ["ported", "ported", "dropped", "adjusted"]
    assert current.body in result.text
    assert result.entries[2].reason.startswith("match_stale (line ")
    assert result.entries[3].reason.startswith("tile_k changes from 1024 to 256 (the tiles need ")
    library, entry = new_entry(result, "match_too_large")
    assert read_knobs(library.comment_of(entry))["tile_k"] == 256


def test_entries_move_to_a_card_with_other_intrinsics():
    with CompilePool(Compiler(load_target("rx7900xtx")), jobs=1) as pool:
        (entry,) = upgrade(pool, read_library(render_library([entry_for(mmt(64, 64, 64))]))).entries
    assert entry.status == "adjusted"
    assert "intrinsic changes from MFMA_F32_16x16x16_F16 to WMMAR3_F32_16x16x16_F16" in entry.reason


def test_a_spec_tells_its_target():
    old = (ERAS / "mid_2024.mlir").read_text()
    ours = render_library([entry_for(mmt(32, 32, 32), note=replace(MEASURED, target="mi308x"))])
    texts = (
        old,
        old.replace("MFMA_F16_16x16x16", "WMMA_F16_16x16x16").replace("MFMA", "X"),
        ours,
        render_library(),
    )
    assert [written_for(read_library(text)) for text in texts] == ["mi300x", "rx7900xtx", "mi308x", None]


def test_an_entry_for_a_dynamic_size_still_matches_it_and_its_lost_range_is_reported(pool, tmp_path):
    result = upgrade(pool, read_library(spec_with_a_range(replace(MEASURED, iree="3.9.0"))))
    (entry,) = result.entries
    assert (entry.status, entry.new_name) == ("adjusted", entry.name)
    assert entry.reason.startswith("its separate config for sizes 1 to 16 is left out")
    assert len(read_library(result.text).entries) == 1
    files = saved(tmp_path, "new.mlir", result.text), [saved(tmp_path, "a.mlir", program(a=DYNAMIC))]
    assert check(pool, *files).passed()
