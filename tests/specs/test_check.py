"""`check` with the real compiler."""

from dataclasses import replace

import pytest

from tests.specs.samples import (
    DYNAMIC,
    ERAS,
    MI300X,
    SMALL_TILES,
    attention,
    entry_for,
    mmt,
    program,
    saved,
    spec_with_a_range,
)
from tuner.errors import InputError
from tuner.specs.blocks import render_library
from tuner.specs.check import check
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.compiler import Compiler
from tuner.values.config import Config


@pytest.fixture(scope="module")
def pool():
    with CompilePool(Compiler(MI300X), jobs=1) as opened:
        yield opened


def edited(entry, old, new):
    assert old in entry.body
    return replace(entry, body=entry.body.replace(old, new))


def checked(pool, folder, spec, **problems):
    return check(pool, saved(folder, "spec.mlir", spec), [saved(folder, "model.mlir", program(**problems))])


@pytest.fixture(scope="module")
def rotten(pool, tmp_path_factory):
    """Each kind of bad entry, among good ones."""
    broken_action = '  transform.match.operation_name %op ["linalg.fill"] : !transform.any_op\n    %config ='
    entries = [
        entry_for(mmt(64, 64, 64), "good"),
        edited(
            entry_for(mmt(64, 64, 1024), "too_large"), "reduction = [0, 0, 32]", "reduction = [0, 0, 1024]"
        ),
        entry_for(mmt(128, 96, 224), "wrong_k"),
        entry_for(mmt(64, 64, 64), "shadowed"),
        edited(entry_for(mmt(32, 32, 64), "broken_action"), "  %config =", broken_action),
        entry_for(mmt(64, 64, 64), "shadowed_too"),
        entry_for(mmt(96, 64, 64), "also_good"),
    ]
    model = {"a": mmt(64, 64, 64), "b": mmt(64, 64, 1024), "c": mmt(128, 96, 256), "d": mmt(96, 64, 64)}
    return checked(
        pool, tmp_path_factory.mktemp("rotten"), render_library(entries), **model, e=mmt(32, 32, 64)
    )


def entry(result, name):
    return next(entry for entry in result.entries if entry.name == f"match_{name}")


def test_exactly_the_bad_entries_are_named(rotten):
    assert {entry.name.removeprefix("match_"): entry.status for entry in rotten.entries} == {
        "good": "applied",
        "too_large": "failed",
        "wrong_k": "unmatched",
        "shadowed": "unmatched",
        "broken_action": "failed",
        "shadowed_too": "unmatched",
        "also_good": "applied",
    }
    assert not rotten.passed(allow_unmatched=True)


def test_a_good_entry_lists_its_dispatch_and_nothing_else(rotten):
    good = entry(rotten, "also_good")
    assert (good.dispatches, good.reason, good.warnings) == (
        ("d_dispatch_0_matmul_96x64x64_f16xf16xf32",),
        "",
        (),
    )


def test_a_failure_has_the_compilers_reason(rotten):
    assert "shared memory" in entry(rotten, "too_large").reason
    assert "65536" in entry(rotten, "too_large").reason
    assert entry(rotten, "broken_action").reason.endswith("failed action: wrong operation name")


def test_a_wrong_dimension_names_the_nearest_op(rotten):
    assert entry(rotten, "wrong_k").reason.endswith(
        "c_dispatch_0_matmul_128x96x256_f16xf16xf32, where k is 256, not 224"
    )


def test_each_shadowed_entry_names_the_one_that_wins(rotten):
    for name in ("shadowed", "shadowed_too"):
        assert entry(rotten, name).reason.startswith("shadowed by match_good (line ")


def test_a_dispatch_with_no_entry_is_listed(rotten):
    assert rotten.untuned == ("c_dispatch_0_matmul_128x96x256_f16xf16xf32",)


def test_several_inputs_are_told_apart_and_an_empty_one_is_named(pool, tmp_path):
    spec = saved(tmp_path, "spec.mlir", render_library([entry_for(mmt(32, 32, 32))]))
    model, empty = saved(tmp_path, "a.mlir", program(a=mmt(32, 32, 32))), saved(tmp_path, "b.mlir", "")
    result = check(pool, spec, [model, empty, model])
    assert result.entries[0].dispatches == (f"a_dispatch_0_matmul_32x32x32_f16xf16xf32 in {model}",)
    assert result.warnings == (f"{empty} holds no dispatch",)


def test_spills_are_read_from_the_kernel(pool, tmp_path):
    problem = mmt(512, 256, 256)
    cramped = Config(SMALL_TILES, tile_m=256, tile_n=256, subgroups_m=4, subgroups_n=4, tile_k=32, prefetch=2)
    result = checked(pool, tmp_path, render_library([entry_for(problem, config=cramped)]), a=problem)
    assert result.passed()
    assert "spills" in result.entries[0].warnings[0]


@pytest.mark.parametrize(
    ("op", "types", "cause"),
    [
        (
            "online_attention",
            "scale_type = bf16, max_type = f32, sum_type = f32",
            "the scale is f32, not bf16",
        ),
        ("attention", "", "the op is iree_linalg_ext.online_attention, not iree_linalg_ext.attention"),
    ],
)
def test_a_matcher_that_parses_but_misses_attention_is_explained(pool, tmp_path, op, types, cause):
    results = ["b, m, k1", "b, k2, k1", "b, k2, n", "", "b, m, n", *(["b, m"] * 2 if types else [])]
    maps = ", ".join(f"affine_map<(b, m, n, k1, k2) -> ({result})>" for result in results)
    scale, _, rest = (f"{part}, " if part else "" for part in types.partition(", "))
    spec = (
        render_library()
        .replace("match_nothing", "match_mine")
        .replace(
            'transform.match.operation_name %op ["tuner.nothing"] : !transform.any_op',
            f"%sizes:5 = transform.iree.match.{op} %op, query_type = f16, key_type = f16, "
            f"value_type = f16, {scale}"
            f"output_type = f32, {rest}indexing_maps = [{maps}] : !transform.any_op -> !transform.param<i64>",
        )
    )
    result = checked(pool, tmp_path, spec, a=attention(128, 128, 64))
    assert cause in entry(result, "mine").reason
    assert result.passed(allow_unmatched=True) and not result.passed()


def test_a_script_with_no_matcher_is_one_entry(pool, tmp_path):
    spec = """module attributes {transform.with_named_sequence} {
      transform.named_sequence @__kernel_config(%root: !transform.any_op {transform.readonly}) {
        %ops = transform.structured.match ops{["NAME"]} in %root : (!transform.any_op) -> !transform.any_op
        transform.annotate %ops "seen" : !transform.any_op
        transform.yield
      }
    }"""
    results = [
        checked(pool, tmp_path, spec.replace("NAME", op), a=mmt(32, 32, 32))
        for op in ("linalg.fill", "scf.if")
    ]
    assert [entry.status for result in results for entry in result.entries] == ["applied", "unmatched"]


def test_a_stale_spec_gets_its_line_its_entry_and_a_pointer(pool, tmp_path):
    stale = edited(
        entry_for(mmt(64, 64, 64), "old"), "#iree_gpu.pipeline<VectorDistribute>", "LLVMGPUVectorDistribute"
    )
    text = render_library([entry_for(mmt(32, 32, 32)), stale])
    line = text[: text.index("LLVMGPU")].count("\n") + 1
    with pytest.raises(InputError, match=rf"spec\.mlir:{line}: .* @match_old: .*`tuner upgrade "):
        checked(pool, tmp_path, text, a=mmt(32, 32, 32))


@pytest.mark.parametrize("era", ["mid_2024", "early_2025"])
def test_old_eras_are_refused_before_any_input_is_read(pool, tmp_path, era):
    with pytest.raises(InputError, match=rf"{era}\.mlir:\d+: IREE 3\.14 cannot parse"):
        check(pool, ERAS / f"{era}.mlir", [tmp_path / "absent.mlir"])


def test_a_matcher_that_is_listed_twice_is_named(pool, tmp_path):
    pair = "        , @match_a -> @apply_a\n"
    text = render_library([entry_for(mmt(32, 32, 32), "a")]).replace(pair, pair * 2)
    line = text[: text.rindex(pair)].count("\n") + 1
    with pytest.raises(InputError, match=rf"spec\.mlir:{line}: .* listed twice"):
        checked(pool, tmp_path, text, a=mmt(32, 32, 32))


def test_the_entries_for_size_ranges_are_compiled_too(pool, tmp_path):
    text = spec_with_a_range()
    assert checked(pool, tmp_path, text, a=DYNAMIC).passed()
    too_large = text.replace("[0, 0, 4]", "[0, 0, 64]").replace("[16, 32, 64]", "[16, 32, 1024]")
    (failed,) = checked(pool, tmp_path, too_large, a=DYNAMIC).entries
    assert failed.status == "failed" and "shared memory" in failed.reason
