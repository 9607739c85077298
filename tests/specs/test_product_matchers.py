"""The matcher of a product's kernel takes exactly the dispatches in which the reader finds no obstacle."""

from pathlib import Path

import pytest

from tests.marks import further
from tests.reference.samples import FUSE_PADDING
from tests.specs.products import ALIKE, GPU, MODELS, OBSTACLES, SUMMED_ROWS, dispatches, linear
from tests.specs.samples import MEASURED, MI300X, SMALL_TILES
from tests.specs.test_fused_matchers import ACTION, MANY_OPS, taken
from tuner.files.targets import load_target
from tuner.specs.blocks import ownership, render_library
from tuner.specs.checking.causes import ConfiguredOp, why_unmatched
from tuner.specs.entries import assemble_entry
from tuner.specs.matchers import render_matcher
from tuner.specs.notes import note_lines
from tuner.specs.ownership import COMMENT
from tuner.specs.porting.forms import forms_of
from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.library import read_library
from tuner.specs.reading.matched import matched_ops
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.toolchain.executables import split_program
from tuner.toolchain.installation import iree_version
from tuner.tuning.plan import make_plan
from tuner.values.dispatch import Dispatch
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request
from tuner.workloads.workload import Workload


def problem_of(source, compiler=GPU):
    (problem,) = (d.problem for d in read_payload(compiler, source).dispatches if d.problem)
    return problem


def spec_for(problem):
    matcher = render_matcher("it", problem, kernel=True)
    return render_library([assemble_entry("it", note_lines(MEASURED, SMALL_TILES), matcher, ACTION)])


@pytest.fixture(scope="module")
def everything():
    (summed,) = split_program(GPU, SUMMED_ROWS)
    others = {d.name: d for d in read_payload(GPU, MANY_OPS).dispatches if d.problem}
    return dispatches() | others | {"summed rows": Dispatch(summed.name, None, 1, executable=summed.source)}


@pytest.mark.parametrize("name", OBSTACLES)
def test_what_no_kernel_computes_is_an_obstacle(name):
    assert OBSTACLES[name][1] in dispatches()[name].problem.fusion.obstacle


@pytest.mark.oldest
@pytest.mark.parametrize("name", ALIKE)
def test_a_kernel_takes_its_own_op_with_any_elementwise_consumers(everything, name):
    assert taken(everything[name].problem, everything, kernel=True) == set(ALIKE[name])
    assert not any(everything[other].problem.fusion.obstacle for other in ALIKE[name])


def test_a_config_takes_its_op_whatever_is_fused_with_it():
    convolutions = {name for name, each in dispatches().items() if each.problem.kind == "convolution"}
    assert taken(dispatches()["padded"].problem, dispatches(), kernel=False) == convolutions


def test_the_padding_is_read_for_each_axis():
    assert dispatches()["padded more after"].problem.fusion.padding == ((1, 2), (1, 2), (0, 0))
    assert dispatches()["conv"].problem.fusion.padding == ()


def test_a_split_reduction_is_an_obstacle():
    splitting = Compiler(MI300X, ("--iree-dispatch-creation-enable-split-reduction",))
    source = workload_for(Request("matmul", "16x128x65536"), MI300X).source
    (split,) = (d for d in read_payload(splitting, source).dispatches if d.problem)
    assert "inside an scf.forall" in split.problem.fusion.obstacle
    assert not taken(split.problem, {"split": split}, kernel=True)


@pytest.mark.parametrize(("target", "flags"), [("mi300x", ("--iree-opt-level=O3",)), further("h100", ())])
def test_pytorchs_linear_layer_is_proven_with_its_consumers(target, flags):
    compiler = Compiler(load_target(target), flags)
    forms = (linear(40), linear("?"), linear("?", 32))
    program = "".join(source.replace("@main", f"@f{at}") for at, source in enumerate(forms))
    found = [d for d in read_payload(compiler, program).dispatches if d.problem]
    assert len(found) == len(forms)
    for dispatch in found:
        fusion = dispatch.problem.fusion
        assert (fusion.obstacle, fusion.stored_dtype) == ("", "f16")
        assert 35 <= fusion.consumer_ops <= 50
        assert taken(dispatch.problem, {"it": dispatch}, kernel=True, compiler=compiler)


def test_the_hints_do_not_tell_problems_apart():
    bare, narrowed = (dispatches()[name].problem for name in ("matmul", "narrowed"))
    hints = [(each.fusion.stored_dtype, each.fusion.consumer_ops) for each in (bare, narrowed)]
    assert (bare, hints) == (narrowed, [("f32", 0), ("f16", 1)])


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("padded", "the image has another size or padding"),
        ("a smaller image", "the image has another size or padding"),
        ("a product of sums", "not a plain sum of products"),
    ],
)
def test_dispatches_that_share_an_entry_must_suit_one_kernel(other, cause):
    program = MODELS["conv"] + MODELS[other].replace("@main", "@other")
    (group,) = make_plan(GPU, Workload("model", program, 8)).groups
    assert group.problem.fusion.obstacle.endswith(cause)


@pytest.mark.parametrize(
    ("made_for", "met", "expected"),
    [
        ("matmul", "a start of one", "since the sums do not start from a fill with zero"),
        (
            "conv",
            "padded after",
            "has padding of [0, 0, 0] before and [2, 2, 0] after, but the entry expects no padding",
        ),
        ("padded", "conv", f"(IREE fuses a pad with a convolution under {FUSE_PADDING})"),
        ("conv", "a smaller image", "where the input is 17x17x16, not 18x18x16"),
    ],
)
def test_check_says_which_assumption_an_op_breaks(made_for, met, expected):
    library = read_library(spec_for(dispatches()[made_for].problem))
    op = ConfiguredOp("op", dispatches()[met].problem, "")
    assert why_unmatched(library, library.entries, [op]).endswith(expected)


@pytest.mark.parametrize(
    "asked",
    [
        Request("conv", "2x8x8x32x3x3x16", stride=2, padding=1),
        further(Request("conv", "1x8x8x32x3x3x16", "i8", layout="nchw", dilation=2, padding=2)),
        further(Request("conv", "Bx8x8x32x3x3x16", padding=1)),
        Request("matmul", "Bx64x32", transpose_b=True, result_dtype="f16"),
    ],
)
def test_upgrade_rebuilds_the_dispatch_from_the_matcher_without_its_flag(asked):
    spec = spec_for(problem_of(workload_for(asked, MI300X).source, Compiler(MI300X, (FUSE_PADDING,))))
    library = read_library(spec)
    (matched,) = matched_ops(read_entry(library, library.entries[0]).pattern)
    with CompilePool(GPU, jobs=1) as pool:
        (form,) = forms_of(pool, matched, {})
    assert bool(form.problem.fusion.padding) == bool(asked.padding)
    assert spec_for(form.problem) == spec


def test_every_line_of_the_matcher_is_the_tuners():
    assert ownership(spec_for(dispatches()["padded"].problem)).entry("it").others == ()


@pytest.mark.exhaustive
def test_a_generated_kernel_with_a_fused_pad_is_checked_and_ported(cli):
    h100, shape = load_target("h100"), "2x16x16x64x3x3x64"
    Path("model.mlir").write_text(workload_for(Request("conv", shape, stride=2, padding=1), h100).source)
    options = ("--target", "h100", "--json")
    workload = f"conv --shape {shape} --stride 2 --padding 1 --schedule kernel -o spec.mlir".split()
    assert cli("generate", *workload, *options, "--", FUSE_PADDING).status == 0
    assert cli("check", "spec.mlir", "model.mlir", *options, "--", FUSE_PADDING).json["passed"]
    (unmatched,) = cli("check", "spec.mlir", "model.mlir", *options).json["entries"]
    assert FUSE_PADDING in unmatched["reason"]

    current = Path("spec.mlir").read_text()
    Path("old.mlir").write_text(current.replace(f"iree={iree_version()}", "iree=3.9.0"))
    (kept,) = cli("upgrade", "spec.mlir", "-o", "same.mlir", *options).json["entries"]
    (ported,) = cli("upgrade", "old.mlir", "-o", "new.mlir", *options).json["entries"]
    assert (kept["reason"], ported["status"]) == ("already current", "ported")
    assert COMMENT.sub("", Path("new.mlir").read_text()) == COMMENT.sub("", current)
