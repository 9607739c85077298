"""Files as users edit and save them: commands agree with `iree-compile`, and name the user's own lines."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from tests.specs.samples import MEASURED, MI300X, PADDING, entry_for, mmt, program, saved, spec_with_a_range
from tuner.specs.blocks import render_library, with_entries
from tuner.specs.entries import RenderedEntry
from tuner.specs.ranges import RangeChoice, with_ranges
from tuner.specs.reading.library import read_library
from tuner.specs.spec_file import SpecFile
from tuner.specs.splits.split_file import empty_splits
from tuner.toolchain.compiler import NO_THREADS, Compiler
from tuner.toolchain.flags import preprocessing_flag
from tuner.toolchain.installation import compiler_path
from tuner.values.ranges import SizeRange

ESTIMATED = replace(MEASURED, source="estimated")
PROBLEM = mmt(32, 32, 32)
ENTRY = entry_for(PROBLEM, note=ESTIMATED)
SPEC = render_library([ENTRY])
CHECK = ("check", "spec.mlir", "model.mlir", "--target", "mi300x", "--allow-unmatched")
GENERATE = ("generate", "matmul", "--transpose-b", "--target", "mi300x", "-o", "spec.mlir", "--shape")
SPLITS = with_entries(empty_splits(), [RenderedEntry("split_a", entry_for(mmt(64, 64, 64), "split_a").body)])


@pytest.fixture(autouse=True)
def _model(tmp_path):
    saved(tmp_path, "model.mlir", program(a=PROBLEM))


def iree_accepts(*flags):
    own = Compiler(MI300X).flags(Path("spec.mlir"))
    command = [
        compiler_path(),
        "model.mlir",
        *own,
        *flags,
        "--compile-to=executable-configurations",
        NO_THREADS,
    ]
    return subprocess.run(command, capture_output=True).returncode == 0


def line_of(words, text):
    return text[: text.index(words)].count("\n") + 1


def without_line(marker, text):
    return re.sub(rf".*{marker}.*\n", "", text)


UNDEFINED = re.sub(
    r"(?s)@apply_mmt\w+\(.*?\n  }\n",
    f"private @{ENTRY.action}(!transform.any_op {{transform.readonly}})\n",
    SPEC,
)
NO_RANGES = SPEC.replace("// TUNING_SPEC_END", "// TUNING_RANGES_BEGIN\n// TUNING_SPEC_END")
REFUSED = {
    "byte-order mark": (SPEC.encode("utf-8-sig"), "spec.mlir starts with a byte-order mark"),
    "utf-16": (SPEC.encode("utf-16"), "spec.mlir is saved as UTF-16"),
    "two specs in one file": (SPEC + SPEC, "spec.mlir: IREE cannot compile with this spec: Module without"),
    "an action with no body": (UNDEFINED, f"spec.mlir:{line_of('foreach_match in', UNDEFINED)}: IREE cannot"),
    "a leftover marker": (
        NO_RANGES,
        f"spec.mlir:{line_of('RANGES', NO_RANGES)}: the spec declares size ranges",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_check_refuses_a_spec_that_iree_refuses(cli, tmp_path, name):
    content, words = REFUSED[name]
    saved(tmp_path, "spec.mlir", content)
    ran = cli(*CHECK)
    assert not iree_accepts()
    assert ran.status == 2 and ran.err.startswith(f"error: {words}")


BROKEN_SPLITS = {
    "byte-order mark": (SPLITS.encode("utf-8-sig"), "spec.splits.mlir starts with a byte-order mark"),
    "utf-16": (SPLITS.encode("utf-16"), "spec.splits.mlir is saved as UTF-16"),
    "a typo": (SPLITS.replace("apply_dce", "aply_dce"), f"spec.splits.mlir:{line_of('apply_dce', SPLITS)}: "),
    "no entry point": (SPLITS.replace("@__transform_main", "@main"), "it has no @__transform_main"),
}


@pytest.mark.parametrize("name", BROKEN_SPLITS)
def test_check_names_a_splits_file_that_iree_refuses_with_or_without_its_flag(cli, tmp_path, name):
    content, words = BROKEN_SPLITS[name]
    saved(tmp_path, "spec.mlir", SPEC)
    flag = preprocessing_flag(saved(tmp_path, "spec.splits.mlir", content))
    assert not iree_accepts(flag)
    for ran in (cli(*CHECK), cli(*CHECK, "--", flag)):
        assert ran.status == 2 and words in ran.err


def test_generate_prints_no_flag_for_splits_that_iree_refuses(cli, tmp_path):
    content, words = BROKEN_SPLITS["a typo"]
    saved(tmp_path, "spec.splits.mlir", content)
    ran = cli(*GENERATE, "32x32x32")
    assert ran.status == 2 and words in ran.err and not Path("spec.mlir").exists()


def test_a_copied_entry_and_the_line_ends_of_its_file_survive_generate(cli, tmp_path):
    copy = ENTRY.body.replace(ENTRY.matcher, "match_mine").replace(ENTRY.action, "apply_mine")
    text = SPEC.replace(ENTRY.body, copy + ENTRY.body)
    text = text.replace(ENTRY.pair, f"{ENTRY.pair}\n , @match_mine -> @apply_mine")
    spec = saved(tmp_path, "spec.mlir", text.replace("\n", "\r"))
    assert cli(*GENERATE, "32x32x32").status == 0
    assert b"\n" not in spec.read_bytes() and copy in spec.read_text() and ENTRY.body not in spec.read_text()
    assert iree_accepts()


def test_a_name_that_the_new_entry_needs_is_reported_at_the_users_line(cli, tmp_path):
    text = render_library([entry_for(mmt(64, 64, 64), "mine")]).replace("@match_mine", f'@"{ENTRY.matcher}"')
    spec = saved(tmp_path, "spec.mlir", text)
    ran = cli(*GENERATE, "32x32x32")
    assert (ran.status, spec.read_text()) == (2, text)
    assert (
        f"spec.mlir:{line_of(ENTRY.matcher, text)}: the new entry needs the name @{ENTRY.matcher}" in ran.err
    )


@pytest.mark.parametrize("block", ["TUNING_SPEC", "TUNING_MATCH"])
def test_marker_lines_outside_the_module_are_named(cli, tmp_path, block):
    saved(tmp_path, "spec.mlir", f"{without_line(block, SPEC)}// {block}_BEGIN\n// {block}_END\n")
    ran = cli(*GENERATE, "32x32x32")
    assert ran.status == 2 and "spec.mlir: the marker lines are misplaced" in ran.err


def test_generate_removes_the_size_ranges_of_the_entry_that_it_replaces(cli, tmp_path):
    spec = saved(tmp_path, "spec.mlir", spec_with_a_range(ESTIMATED))
    assert cli(*GENERATE, "?x64x1024").status == 0
    assert len(read_library(spec.read_text()).entries) == 1 and "RANGES" not in spec.read_text()


def test_the_ranges_of_one_op_outlast_another_ops_in_a_file_with_trailing_blanks():
    other = mmt(None, 32, 1024)
    entry = entry_for(other, config=PADDING)
    text = with_entries(spec_with_a_range().replace("\n", " \n"), [entry])
    choice = RangeChoice(SizeRange(0, 1, 16), PADDING, ("linalg.matmul",))
    updated = with_ranges(text, entry.name, other, MI300X, [choice])
    assert re.findall(r"@ranges_match_(\w+) ->", updated) == ["mmt_Bx64x1024_f16_f32", entry.name]


def test_an_update_warns_of_a_byte_order_mark_and_keeps_it(tmp_path):
    spec = saved(tmp_path, "spec.mlir", SPEC.encode("utf-8-sig"))
    file = SpecFile(spec, Compiler(MI300X))
    (warning,) = file.check()
    assert "byte-order mark, which iree-compile refuses" in warning
    file.update(lambda text: (with_entries(text, [entry_for(mmt(64, 64, 64))]), None))
    assert spec.read_text().startswith("\ufeff")


def test_the_generic_form_is_named(cli, tmp_path):
    saved(tmp_path, "spec.mlir", '"builtin.module"() ({\n  "transform.named_sequence"() ({}) : () -> ()\n})')
    assert "spec.mlir is in MLIR's generic form" in cli(*CHECK).err
