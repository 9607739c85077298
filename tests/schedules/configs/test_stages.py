"""Dispatches that are matched by all their generics: reductions, elementwise ops and two kinds of product."""

from functools import cache
from itertools import product

import pytest

from tests.schedules import stage_models
from tests.schedules.samples import TARGETS
from tests.schedules.selection import first
from tuner.cost.prior import prior_us
from tuner.files.targets import load_target
from tuner.schedules.space import legal_configs, violation
from tuner.specs.blocks import render_library
from tuner.specs.checking.causes import ConfiguredOp, why_unmatched
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.specs.notes import Note
from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.library import read_library
from tuner.specs.reading.matched import matched_ops
from tuner.specs.reading.pattern import SizeLimit
from tuner.toolchain.builds import BuildJob, build, configure
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.values.config import Config
from tuner.values.copies import copy_problem
from tuner.values.measurement import CheckedOn
from tuner.values.problem import FusedStage, Loop, Operand, Problem
from tuner.workers.emulated import local_checker

MI300X, H100 = (Compiler(load_target(name), ("--iree-opt-level=O3",)) for name in ("mi300x", "h100"))
LAYER_NORM = stage_models.residual_layer_norm(8, 512)


@cache
def dispatch_of(text, compiler=MI300X):
    (dispatch,) = read_payload(compiler, text, 13).dispatches
    return dispatch


def on_lanes(**knobs):
    ones = dict.fromkeys(("tile_m", "subgroups_m", "subgroups_k", "thread_m", "thread_k"), 1)
    return Config(pipeline="Reduction", **(ones | knobs))


def first_pick(problem, target):
    configs = legal_configs(problem, target)
    return configs[prior_us(problem, target, configs).argmin()]


@pytest.fixture(scope="module")
def emulated():
    with local_checker(MI300X, 1) as check:
        yield check


@pytest.mark.parametrize(
    ("text", "config"),
    [
        (LAYER_NORM, on_lanes(tile_m=2, subgroups_m=2, tile_k=256, thread_k=4)),
        (stage_models.softmax("?x100"), on_lanes(tile_k=128, thread_k=2)),
        (stage_models.softmax("21x32", axis=0), on_lanes(tile_m=16, thread_m=2, tile_k=16, subgroups_k=2)),
        (stage_models.max_pool(3, 7), Config(pipeline="Threads", tile_m=49, tile_k=3, thread_m=1)),
        (
            stage_models.pad("3x?x5x24"),
            Config(pipeline="Threads", tile_m=20, tile_n=24, thread_m=1, thread_n=8),
        ),
        (
            stage_models.dequantised(2, 8, 16),
            Config(pipeline="Reduction", tile_m=2, tile_n=2, tile_k=2048, subgroups_k=2, thread_k=16),
        ),
    ],
    ids=["layer norm", "ragged softmax", "softmax down columns", "pooling", "pad", "int4 across groups"],
)
def test_a_config_applies_and_gives_the_right_numbers(emulated, text, config):
    dispatch = dispatch_of(text)
    spec = marked_entry(render_entry(dispatch.problem, MI300X.target, config))

    assert spec.shows_in(configure(MI300X, dispatch.executable, spec.text))
    check = emulated(dispatch, spec.text)
    assert (check.on, check.fault) == (CheckedOn.EMULATOR, "")


def test_the_check_finds_a_subgroup_that_is_missing_from_a_sum_in_f16(emulated):
    dispatch = dispatch_of(LAYER_NORM)
    config = on_lanes(tile_k=512, subgroups_k=2, thread_k=4)
    text = marked_entry(render_entry(dispatch.problem, MI300X.target, config)).text
    short = text.replace("workgroup_size = [128,", "workgroup_size = [64,")

    assert short != text and emulated(dispatch, short).fault


def test_every_op_that_reduces_or_is_stored_gets_a_config():
    """Without one, each thread would compute and store the whole of a stored sum."""
    dispatch = dispatch_of(LAYER_NORM, H100)
    spec = marked_entry(render_entry(dispatch.problem, H100.target, on_lanes(tile_k=256, thread_k=8)))

    configured = build(BuildJob(H100, dispatch.executable, spec.text, "kernel")).configured
    assert (configured.count("partial_reduction = [0, 256]"), configured.count("serial = [0, 256]")) == (2, 2)


@pytest.mark.parametrize(
    ("text", "knobs"),
    first(
        1, [(stage_models.max_pool(4, 8, batch=1), {}), (stage_models.CONV_1D, {"tile_n": 4, "vector_n": 4})]
    ),
    ids=["pooling", "1-D convolution"],
)
def test_an_op_on_one_image_keeps_its_config_on_the_cpu(text, knobs):
    cpu = Compiler(load_target("cpu"))
    dispatch = dispatch_of(text, cpu)
    configs = (Config(knobs, pipeline="Cpu", tile_m=8, vector_m=width, vector_k=1) for width in (1, 8))

    specs = [marked_entry(render_entry(dispatch.problem, cpu.target, config)).text for config in configs]
    assert (
        len({build(BuildJob(cpu, dispatch.executable, spec, "kernel")).kernel.digest for spec in specs}) == 2
    )


def test_an_entry_takes_no_dispatch_of_another_form():
    sums = stage_models.column_reduction(24, 256)
    problem = dispatch_of(sums).problem
    spec = marked_entry(render_entry(problem, MI300X.target, first_pick(problem, MI300X.target)))
    others = [
        stage_models.column_reduction(24, 128),
        stage_models.column_reduction(24, 256, "arith.maximumf %in, %out : f32"),
        stage_models.softmax("24x256", axis=0),
    ]

    model = "".join(text.replace("@main", f"@f{at}") for at, text in enumerate([sums, *others]))
    dispatches = read_payload(MI300X, model).dispatches
    taken = [spec.shows_in(configure(MI300X, dispatch.executable, spec.text)) for dispatch in dispatches]
    assert taken == [True, False, False, False]


def test_check_says_what_differs_in_the_nearest_dispatch():
    problem, target = dispatch_of(stage_models.column_reduction(24, 256)).problem, MI300X.target
    note = Note(target.name, target.arch, "3.14.0", "unranked")
    library = read_library(render_library([render_entry(problem, target, first_pick(problem, target), note)]))
    other = dispatch_of(stage_models.column_reduction(24, 256, "arith.maximumf %in, %out : f32"))

    reason = why_unmatched(library, library.entries, [ConfiguredOp("peaks", other.problem, "")])
    assert reason.endswith("peaks, where linalg.generic op 1 reduces with arith.maximumf, not arith.addf")


def test_a_matcher_reads_back_as_its_stages():
    problem, target = dispatch_of(LAYER_NORM).problem, MI300X.target
    note = Note(target.name, target.arch, "3.14.0", "unranked")
    library = read_library(render_library([render_entry(problem, target, first_pick(problem, target), note)]))

    (matched,) = matched_ops(read_entry(library, library.entries[0]).pattern)
    assert matched.problem() == problem


def test_a_limit_on_its_rows_is_demanded_and_read_back():
    dispatch, target = dispatch_of(stage_models.softmax("?x128")), MI300X.target
    note, limit = Note(target.name, target.arch, "3.14.0", "unranked"), SizeLimit(least=16)
    entry = render_entry(dispatch.problem, target, on_lanes(tile_k=64), note, guards={0: {0: limit}})
    library, spec = read_library(render_library([entry])), marked_entry(entry)

    (matched,) = matched_ops(read_entry(library, library.entries[0]).pattern)
    assert matched.limits == (limit, SizeLimit())
    static = [dispatch_of(stage_models.softmax(f"{rows}x128")) for rows in (8, 16)]
    assert [spec.shows_in(configure(MI300X, own.executable, spec.text)) for own in static] == [False, True]


def rows_of(sizes, axes):
    """A normalisation over the last loop. None is dynamic."""
    loops = tuple(Loop(role, size or 512, size is None) for role, size in zip("mk", sizes, strict=True))
    whole = Operand("f16", tuple(sizes[at] for at in axes), tuple(f"d{at}" for at in axes))
    sums = Operand("f32", sizes[:1], ("d0",))
    stages = (
        FusedStage((0, 1), (whole,), (sums,), (None,), "arith.addf"),
        FusedStage((0, 1), (whole, sums), (whole,), (None, 0), stored=True),
    )
    return Problem.of_stages("reduction", loops, stages)


def copy_of(sizes, axes):
    loops = tuple(Loop(role, size or 512, size is None) for role, size in zip("mn", sizes, strict=True))
    source = Operand("f16", tuple(sizes[at] for at in axes), tuple(f"d{at}" for at in axes))
    stage = FusedStage((0, 1), (source,), (Operand("f16", sizes, ("d0", "d1")),), (None,), stored=True)
    return Problem.of_stages("elementwise", loops, (stage,))


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.backend)
def test_any_sizes_have_a_config(target):
    sizes = (None, 2, 3, 48, 128, 197, 50257, 1 << 17)
    for (m, k), axes in product(product(sizes, repeat=2), ((0, 1), (1, 0))):
        assert legal_configs(rows_of((m, k), axes), target)
        if None in (m, k) or m * k >= 1 << 16:
            assert legal_configs(copy_of((m, k), axes), target)
            assert legal_configs(copy_problem((m, k), (m or 512, k or 512), 16), target)


@pytest.mark.parametrize("sizes", [(2048, 4096), (2, 4096), (6304, 768)])
def test_the_first_pick_holds_a_row_in_registers_and_loads_128_bits(sizes):
    config = first_pick(rows_of(sizes, (0, 1)), H100.target)

    assert config.numbers("tile_k", "thread_k") == [sizes[1], 8]


def test_rows_that_may_be_few_are_not_tiled():
    rule = violation(rows_of((None, 256), (0, 1)), H100.target, on_lanes(tile_m=2, subgroups_m=2, tile_k=256))

    assert rule == "tile_m must divide the innermost loop of rows"


def test_int4_weights_are_not_offered_the_pipeline_that_cannot_compile_them():
    offered = {
        stored: {config["pipeline"] for config in legal_configs(problem, H100.target)}
        for stored in ("i4", "i8")
        if (problem := dispatch_of(stage_models.dequantised(16, 16, 2, stored), H100).problem)
    }

    assert offered == {"i4": {"TileAndFuse"}, "i8": {"TileAndFuse", "VectorDistribute"}}


def test_products_side_by_side_all_count():
    assert dispatch_of(stage_models.side_by_side(32, 64, 16)).problem.flops == 2 * 2 * 32 * 64 * 16
