from dataclasses import replace
from functools import reduce
from itertools import permutations
from typing import get_args

import pytest

from tests.specs.samples import MEASURED, MI300X, SMALL_TILES, entry_for, mmt
from tuner.errors import InputError
from tuner.schedules.space import legal_configs
from tuner.specs import ownership
from tuner.specs.blocks import find_blocks, free_name, own_body, render_library, with_entries
from tuner.specs.notes import Origin
from tuner.specs.reading.library import read_library
from tuner.values.config import Config

A, B = entry_for(mmt(64, 64, 64)), entry_for(mmt(128, 64, 64))


def with_entry(text, entry):
    return with_entries(text, [entry])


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


GENERAL, BAND, DYNAMIC_BAND = (
    entry_for(mmt(64, 64, 64), f"attention_masked_{sizes}_f16{band}")
    for sizes, band in (("8x64", ""), ("8x64", "_causal_0808cd"), ("8xB", "_window4_0808cd"))
)


@pytest.mark.parametrize("entries", list(permutations([GENERAL, BAND, DYNAMIC_BAND])))
def test_a_band_is_tried_before_the_general_entry_that_would_shadow_it(entries):
    expected = [BAND.matcher, DYNAMIC_BAND.matcher, GENERAL.matcher]
    assert listed(reduce(with_entry, entries, render_library())) == expected
    assert listed(with_entries(render_library(), entries)) == expected


def test_a_general_entry_follows_its_band_even_below_a_users_entry():
    text = render_library([A, BAND]).replace(f"// Entry {A.name}", "// Mine")
    assert listed(with_entry(text, GENERAL)) == [A.matcher, BAND.matcher, GENERAL.matcher]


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


RETUNED = entry_for(mmt(64, 64, 64), config=Config(SMALL_TILES.to_dict(), tile_k=64))
FIRST, LAST = f"  // Entry {A.name}\n", f"  // End of {A.name}\n"
NOTE = "  // MY NOTE: see ticket 42\n"
HELPER = f"  transform.named_sequence @{A.name}_mine() {{\n    // Mine too.\n    transform.yield\n  }}\n"
MATCHER, ACTION = (f"  transform.named_sequence @{name}(" for name in (A.matcher, A.action))
UNMARKED_B = "".join(B.body.splitlines(True)[1:-1])
COPY = A.body.replace("@match_", "@my_match_").replace("@apply_", "@my_apply_")


def in_block(body):
    return render_library([replace(A, body=body)])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "theirs", [NOTE, NOTE + HELPER, B.body, UNMARKED_B], ids=["note", "helper", "B", "mine"]
)
@pytest.mark.parametrize(
    "before", [MATCHER, "    transform.yield %op", ACTION, LAST], ids=["matcher", "body", "action", "end"]
)
def test_a_users_text_inside_an_entry_follows_the_new_entry(newline, theirs, before):
    if before == MATCHER and theirs == UNMARKED_B:
        before = "  // A(m, k)"
    if "yield" in before:
        theirs = NOTE
    text = in_block(A.body.replace(before, theirs + before)).replace("\n", newline)
    assert with_entry(text, RETUNED) == in_block(RETUNED.body + theirs).replace("\n", newline)


@pytest.mark.parametrize(
    "theirs",
    [FIRST + NOTE + HELPER, NOTE + HELPER + LAST, FIRST + NOTE + HELPER + LAST, LAST + B.body + FIRST, COPY],
    ids=["no end", "no start", "emptied", "reversed", "copied"],
)
def test_stray_lines_claim_nothing(theirs):
    for head, tail in ((theirs, ""), ("", theirs)):
        assert with_entry(in_block(head + A.body + tail), RETUNED) == in_block(head + RETUNED.body + tail)
    assert with_entry(with_entry(in_block(theirs), A), RETUNED) == in_block(f"{theirs}\n{RETUNED.body}")


def test_nested_entries_are_replaced_together():
    text = render_library([A, B]).replace(B.body, "").replace(ACTION, B.body + ACTION)
    other = entry_for(mmt(128, 64, 64), config=Config(SMALL_TILES.to_dict(), tile_k=64))
    assert own_body(text, A.name) == A.body
    assert RETUNED.body + other.body in with_entries(text, [other, RETUNED])


@pytest.mark.parametrize("source", get_args(Origin))
def test_nothing_is_left_of_a_replaced_script_or_of_its_comments(source):
    problem = mmt(64, 64, 64)
    for config in legal_configs(problem, MI300X, "script")[::97]:
        script = entry_for(problem, note=replace(MEASURED, source=source), config=config)
        assert with_entry(render_library([script]), A) == render_library([A])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FIRST, ""),
        (LAST, ""),
        (f"-> @{A.action}", "-> @apply_nothing"),
        ("-> @apply_nothing", f"-> @{A.action}"),
    ],
    ids=["no start", "no end", "another action", "a shared action"],
)
def test_an_entry_that_a_user_took_over_keeps_its_name(old, new):
    assert free_name(render_library([A]), A.name) == A.name
    assert free_name(render_library([A]).replace(old, new), A.name) == f"{A.name}_2"


def test_only_a_measured_dynamic_entry_goes_ahead_of_a_hand_written_one():
    by_hand, config = (
        render_library([A]).replace(FIRST, ""),
        Config(SMALL_TILES.to_dict(), pipeline="TileAndFuse"),
    )
    measured, unranked = (
        entry_for(mmt(None, 64, 64), note=replace(MEASURED, source=source), config=config)
        for source in ("measured", "unranked")
    )
    assert listed(with_entries(by_hand, [measured, B])) == [B.matcher, measured.matcher, A.matcher]
    assert listed(with_entries(by_hand, [unranked, B])) == [B.matcher, A.matcher, unranked.matcher]


def test_adding_entries_reads_each_old_one_once(monkeypatch):
    real, read = ownership.tokenize, []
    monkeypatch.setattr(ownership, "tokenize", lambda text: read.append(text) or real(text))
    entries = [entry_for(mmt(32 * number, 64, 64)) for number in range(1, 21)]
    assert with_entries(render_library(entries[:10]), entries) == render_library(entries)
    assert len(read) == 10
