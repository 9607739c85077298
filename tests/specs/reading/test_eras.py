"""What the reader recovers from each era's syntax, without the compiler."""

from pathlib import Path

import pytest

from tuner.errors import InputError
from tuner.specs.reading.annotations import current_intrinsic, lowering_of, read_annotations
from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.library import read_library
from tuner.specs.reading.matched import matched_ops
from tuner.specs.reading.old_scripts import read_attention_script
from tuner.specs.reading.pattern import SizeLimit
from tuner.values.lowering import Lowering, Tiling

ERAS = Path(__file__).parents[1] / "eras"


def entry_of(era, name):
    library = read_library((ERAS / f"{era}.mlir").read_text())
    return library, next(entry for entry in library.entries if entry.name == name)


def ops_of(era, name):
    return matched_ops(read_entry(*entry_of(era, name)).pattern)


@pytest.mark.parametrize(
    ("era", "names"),
    [
        ("mid_2024", ["match_any_attention", "match_conv", "match_softmax", "match_narrow_mmt"]),
        ("early_2025", ["match_main$async-0", "match_strided_conv"]),
    ],
)
def test_entries_come_in_order_without_those_in_comments(era, names):
    assert [entry.name for entry in read_library((ERAS / f"{era}.mlir").read_text()).entries] == names


def test_a_named_convolution_gives_its_loops():
    (matched,) = ops_of("mid_2024", "match_conv")
    assert matched.roles == ("batch", "image", "image", "oc", "filter", "filter", "ic")
    assert matched.sizes == (None, 16, 32, 96, 3, 3, 64)
    assert matched.dtypes == ("i8", "i8", "i32")


def test_maps_in_a_match_ops_attribute_dictionary_give_the_strides():
    (matched,) = ops_of("early_2025", "match_strided_conv")
    assert [operand.shape for operand in matched.problem().inputs] == [(2, 17, 65, 32), (64, 3, 3, 32)]


def test_an_included_matcher_gives_the_layout_and_the_caller_the_sizes():
    (matched,) = ops_of("mid_2024", "match_narrow_mmt")
    assert matched.sizes == (256, 64, 128)
    assert matched.maps[1].indices == ("d1", "d2")


def test_attention_without_maps_has_each_usual_layout():
    layouts = ops_of("mid_2024", "match_any_attention")
    assert [[matched.roles[int(index[1])] for index in matched.maps[2].indices] for matched in layouts] == [
        ["batch", "k2", "n"],
        ["batch", "n", "k2"],
        ["batch", "k2", "n"],
    ]
    assert layouts[2].roles == ("batch", "m", "k1", "k2", "n")
    assert layouts[0].limits[layouts[0].roles.index("k1")] == SizeLimit(multiple=32)


def test_an_op_that_is_not_tuned_is_named():
    with pytest.raises(InputError, match=r"linalg\.softmax"):
        ops_of("mid_2024", "match_softmax")


def test_contractions_that_were_fused_side_by_side_are_named():
    one = "outs(%arg3 : tensor<2x128x192xf32>)"
    two = "outs(%arg3, %arg3 : tensor<2x128x192xf32>, tensor<2x128x192xf32>)"
    library = read_library((ERAS / "early_2025.mlir").read_text().replace(one, two))
    with pytest.raises(InputError, match="fuses 2 results"):
        matched_ops(read_entry(library, library.entries[0]).pattern)


def test_settings_of_2025():
    levels = {"workgroup": (1, 1, 32, 32, 0), "subgroup": (1, 1, 1, 2, 0), "reduction": (0, 0, 0, 0, 2)}
    tiling = Tiling(levels, "MFMA_F32_16x16x16_F16", promote=(0, 1))
    assert lowering_of(*entry_of("early_2025", "match_strided_conv")) == Lowering(
        "TileAndFuse", tiling, threads=128, subgroup_size=64, prefetch=2, igemm=True
    )


def test_an_attention_script_gives_its_tiles_and_intrinsic():
    library, entry = entry_of("mid_2024", "match_any_attention")
    settings = read_annotations(read_entry(library, entry).annotations)
    recovered = read_attention_script(library, entry.module.sequences[settings.script], settings, batches=1)
    lowering = recovered.lowering
    assert lowering_of(library, entry) is None
    assert lowering.tiling.levels == {"workgroup": (1, 64, 0, 0, 0), "reduction": (0, 0, 0, 0, 32)}
    assert (lowering.qk.intrinsic, lowering.pv.intrinsic) == ("MFMA_F32_32x32x8_F16",) * 2
    assert (recovered.counts, lowering.waves_per_eu, lowering.prefetch) == ((2, 1), 2, 0)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("MFMA_I8_32x32x16_I32", "MFMA_I32_32x32x16_I8"),
        ("MFMA_F8E4M3FNUZ_16x16x32_F32", "MFMA_F32_16x16x32_F8E4M3FNUZ"),
        ("F16_16x16x16_F32", "MFMA_F32_16x16x16_F16"),
        ("WMMA_F16_16x16x16_F32", "WMMAR3_F32_16x16x16_F16"),
        ("MFMA_F32_16x16x4_F32", "MFMA_F32_16x16x4_F32"),
    ],
)
def test_intrinsics_get_their_current_names(old, new):
    assert current_intrinsic(old) == new
