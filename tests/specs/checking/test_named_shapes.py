"""Where an entry from a shape misses a real export by its layout, `check` names the shape that would not."""

import re
import shlex

import pytest

from tests.marks import further
from tests.specs.attentions import pytorch
from tests.specs.samples import MI300X
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

X, W, Y = (f"!torch.vtensor<[{sizes}],f16>" for sizes in ("1,64,128", "256,128", "1,64,256"))
LINEAR = f"""
func.func @main(%x: {X}, %w: {W}) -> {Y} {{
  %none = torch.constant.none
  %y = torch.aten.linear %x, %w, %none : {X}, {W}, !torch.none -> {Y}
  return %y : {Y}
}}"""
STATIC = Request("matmul", "2x64x256x128", transpose_b=True, broadcast_rhs=True)


def sequence_first():
    stored, used = (f"!torch.vtensor<[2,{sizes},64],f16>" for sizes in ("32,4", "4,32"))
    swap = "torch.aten.transpose.int {}, %one, %two : {}, !torch.int, !torch.int -> {}".format
    return f"""
func.func @main(%q0: {stored}, %k0: {stored}, %v0: {stored}) -> {stored} {{
  %one = torch.constant.int 1
  %two = torch.constant.int 2
  {" ".join(f"%{name} = {swap(f'%{name}0', stored, used)}" for name in "qkv")}
  %none = torch.constant.none
  %dropout = torch.constant.float 0.0
  %no = torch.constant.bool false
  %o = torch.aten.scaled_dot_product_attention %q, %k, %v, %none, %dropout, %no, %none, %no
      : {used}, {used}, {used}, !torch.none, !torch.float, !torch.bool, !torch.none, !torch.bool -> {used}
  %r = {swap("%o", used, stored)}
  return %r : {stored}
}}"""


@pytest.mark.parametrize(
    ("missing", "model", "target", "named"),
    [
        ("matmul --shape 64x256x128 --transpose-b", LINEAR, "h100", "matmul --shape 1x64x256x128"),
        further(
            "matmul --shape Bx64x256x128 --transpose-b --broadcast-rhs",
            workload_for(STATIC, MI300X).source,
            "h100",
            "matmul --shape 128x256x128 --transpose-b",
        ),
        further(
            "attention --shape 2x4x32x64",
            sequence_first(),
            "h100",
            "attention --shape 2x4x32x64 --layout bshd",
        ),
        further(
            "attention --shape 1x4x32x64 --dtype f32 --mask causal",
            pytorch(length=32, dtype="f32"),
            "cpu",
            "attention --shape 1x4x32x64 --dtype f32 --mask causal --layout torch",
        ),
    ],
    ids=["linear", "static batch", "bshd", "loop order"],
)
def test_check_names_the_shape_whose_entry_applies(cli, tmp_path, missing, model, target, named):
    (tmp_path / "model.mlir").write_text(model)

    def checked(shape, spec):
        assert cli("generate", *shlex.split(shape), "--target", target, "-o", spec).status == 0
        printed = cli("check", spec, "model.mlir", "--target", target, "--json").json
        (entry,) = printed["entries"]
        # A transpose or a mask beside the op is never listed.
        assert len(printed["untuned"]) == (entry["status"] != "applied")
        return entry

    entry = checked(missing, "missing.mlir")
    assert entry["status"] == "unmatched" and "linalg.fill" not in entry["reason"]
    assert re.findall("`tuner search (.*)`", entry["reason"]) == [named]
    assert checked(named, "named.mlir")["status"] == "applied"
