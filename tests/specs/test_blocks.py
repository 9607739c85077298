import pytest

from tests.specs.samples import SMALL_TILES, entry_for, mmt
from tuner.errors import InputError
from tuner.specs.blocks import find_blocks, free_name, render_library, with_entry
from tuner.specs.reading.library import read_library
from tuner.values.config import Config

A, B = entry_for(mmt(64, 64, 64)), entry_for(mmt(128, 64, 64))


def outside(text):
    blocks = find_blocks(text)
    return text[: blocks.spec.start], text[blocks.spec.stop : blocks.match.start], text[blocks.match.stop :]


def listed(text):
    return [entry.name for entry in read_library(text).entries if entry.listed]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_tuning_a_then_b_then_a_keeps_one_entry_each_and_all_other_bytes(newline):
    original = f"// café \t\n{render_library()}// no final newline".replace("\n", newline)
    retuned = entry_for(mmt(64, 64, 64), config=Config(SMALL_TILES.to_dict(), tile_k=64))
    text = with_entry(with_entry(with_entry(original, A), B), retuned)
    assert text == with_entry(with_entry(original, retuned), B)
    assert listed(text) == [A.matcher, B.matcher]
    assert outside(text) == outside(original)
    assert text.count("\n") == text.count(newline)


def test_a_hand_written_entry_survives_and_keeps_its_name():
    by_hand = render_library([A]).replace("// Entry ", "// Mine: ").replace("// End of ", "// Until ")
    name = free_name(by_hand, A.name)
    assert name == f"{A.name}_2"
    text = with_entry(by_hand, entry_for(mmt(64, 64, 64), name))
    assert by_hand[find_blocks(by_hand).spec] in text
    assert listed(text) == [f"match_{name}", A.matcher]


def test_a_static_entry_is_tried_before_a_dynamic_one_that_would_shadow_it():
    dynamic = entry_for(mmt(None, 64, 64), config=Config(SMALL_TILES.to_dict(), pipeline="TileAndFuse"))
    assert listed(with_entry(with_entry(render_library(), dynamic), A)) == [A.matcher, dynamic.matcher]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("TUNING_SPEC_END", "gone", "TUNING_SPEC_END is missing"),
        ("// A tuning spec", "// TUNING_MATCH_END", r"TUNING_MATCH_END is repeated, on lines 1 and \d+"),
    ],
)
def test_broken_markers_are_named(old, new, cause):
    with pytest.raises(InputError, match=cause):
        find_blocks(render_library().replace(old, new))


def test_markers_out_of_order_are_refused():
    text = render_library().replace("SPEC_BEGIN", "?").replace("SPEC_END", "SPEC_BEGIN")
    with pytest.raises(InputError, match="out of order"):
        find_blocks(text.replace("TUNING_?", "TUNING_SPEC_END"))
