"""A trial gives each tensor a buffer of its own. In a model it lies at an offset, and must be as fast."""

import re

import pytest

from tests.schedules.kernels.running import H100, MI300X, O3, ptx_of
from tests.schedules.selection import first
from tuner.schedules.alignment import run_alignment
from tuner.schedules.space import attributes_of
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.specs.notes import Note
from tuner.specs.reading.annotations import lowering_of
from tuner.specs.reading.library import read_library
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.values.config import Config
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

HEADS = "tensor<3x4x6x37x64xf16>"
# The heads of Q, K and V are split off by a transpose, or by the product that makes them.
SPLITS = {
    "transpose": (
        ["tensor<4x37x3x6x64xf16>", "tensor<3x6x64xf16>"],
        [
            "(b, s, p, h, n) -> (b, s, p, h, n)",
            "(b, s, p, h, n) -> (p, h, n)",
            "(b, s, p, h, n) -> (p, b, h, s, n)",
        ],
        "%out = arith.addf %x, %y : f16",
    ),
    "product": (
        ["tensor<4x37x128xf16>", "tensor<3x6x64x128xf16>"],
        [f"(p, b, h, s, n, k) -> ({axes})" for axes in ("b, s, k", "p, h, n, k", "p, b, h, s, n")],
        "%term = arith.mulf %x, %y : f16\n%out = arith.addf %sum, %term : f16",
    ),
}
THREADS = Config(pipeline="Threads", tile_m=16, tile_n=64, thread_m=1, thread_n=8)
KERNEL = Config(pipeline="Kernel", tile_m=64, tile_n=64, tile_k=64, subgroups_m=4, thread_n=8, stages=2)


def model(kind):
    """The result is the second half of a buffer."""
    (left, right), maps, body = SPLITS[kind]
    iterators = ['"parallel"'] * 5 + ['"reduction"'] * (kind == "product")
    whole = HEADS.replace("<3x", "<6x")
    return f"""
    func.func @main(%left: {left}, %right: {right}, %before: {whole}) -> {whole} {{
      %zero = arith.constant 0.0 : f16
      %empty = tensor.empty() : {HEADS}
      %zeros = linalg.fill ins(%zero : f16) outs(%empty : {HEADS}) -> {HEADS}
      %heads = linalg.generic {{
          indexing_maps = [{", ".join(f"affine_map<{own}>" for own in maps)}],
          iterator_types = [{", ".join(iterators)}]}}
          ins(%left, %right : {left}, {right}) outs(%zeros : {HEADS}) {{
      ^bb0(%x: f16, %y: f16, %sum: f16):
        {body}
        linalg.yield %out : f16
      }} -> {HEADS}
      %after = tensor.insert_slice %heads into %before[3, 0, 0, 0, 0] [3, 4, 6, 37, 64] [1, 1, 1, 1, 1]
          : {HEADS} into {whole}
      return %after : {whole}
    }}"""


def stores(ptx):
    return set(re.findall(r"st\.global\.(\S+)", ptx))


@pytest.mark.parametrize(
    ("kind", "config", "store"),
    first(
        2,
        [
            ("transpose", THREADS, "v4.b32"),
            ("product", Config(KERNEL, thread_n=4), "v2.b32"),
            ("transpose", Config(THREADS, thread_n=4), "v2.b32"),
            ("product", KERNEL, "v4.b32"),
        ],
    ),
)
def test_five_axes_at_an_offset_are_stored_in_whole_vectors(tmp_path, kind, config, store):
    assert stores(ptx_of(tmp_path, Compiler(H100), model(kind), config)) == {store}


def test_grouped_attention_with_its_sequence_first_stores_whole_vectors(tmp_path):
    request = Request("attention", "1x32x2048x128", kv_heads=8, mask="causal", layout="bshd")
    config = Config(pipeline="Kernel", tile_m=128, tile_k=128, persistent=1)
    ptx = ptx_of(tmp_path, Compiler(H100, O3), workload_for(request, H100).source, config)
    assert stores(ptx) == {"v2.b32"}


@pytest.mark.parametrize(("target", "is_stated"), [(H100, True), (MI300X, False)])
def test_an_entry_that_states_an_alignment_still_reads_as_a_config(target, is_stated):
    (dispatch,) = read_payload(Compiler(target), model("transpose")).dispatches
    note = Note(target.name, target.arch, "3.14.0", "unranked")
    library = read_library(render_library([render_entry(dispatch.problem, target, THREADS, note)]))
    assert ('"alignment"' in library.text) == is_stated
    assert lowering_of(library, library.entries[0]) == attributes_of(dispatch.problem, target, THREADS)


@pytest.mark.parametrize(("run", "dtype", "stated"), [(8, "f32", 16), (6, "f16", 4), (3, "f16", 0)])
def test_an_alignment_divides_the_run(run, dtype, stated):
    assert run_alignment(H100, run, dtype) == stated
