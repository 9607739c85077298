"""With `--iree-opt-data-tiling`, the op before a product stores its result in tiles."""

import pytest

import tuner
from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_program

MODEL = """
!x = !torch.vtensor<[20,32],f32>
!w = !torch.vtensor<[16,32],f32>
!y = !torch.vtensor<[20,16],f32>
!q = !torch.vtensor<[1,1,20,32],f32>
func.func @main(%q: !q, %w: !w) -> !y {
  %none = torch.constant.none
  %no = torch.constant.bool false
  %zero = torch.constant.float 0.0
  %rows = torch.constant.int 20
  %width = torch.constant.int 32
  %shape = torch.prim.ListConstruct %rows, %width : (!torch.int, !torch.int) -> !torch.list<int>
  %a = torch.aten.scaled_dot_product_attention %q, %q, %q, %none, %zero, %no, %none, %no
    : !q, !q, !q, !torch.none, !torch.float, !torch.bool, !torch.none, !torch.bool -> !q
  %x = torch.aten.view %a, %shape : !q, !torch.list<int> -> !x
  %y = torch.aten.linear %x, %w, %none : !x, !w, !torch.none -> !y
  return %y : !y
}
"""
REASONS = {
    "IREE repacks its operands after a spec has run",
    "it only repacks a tensor for data tiling",
}


def test_attention_that_stores_tiles_can_be_tuned_and_the_others_keep_their_reasons(tmp_path):
    (tmp_path / "model.mlir").write_text(MODEL)
    compiler = Compiler(load_target("cpu"), ("--iree-opt-data-tiling",))

    dispatches = read_program(compiler, tmp_path / "model.mlir", runnable=True).dispatches

    assert [(d.problem.kind, bool(d.harness)) for d in dispatches if d.problem] == [("attention", True)]
    assert {d.reason for d in dispatches if not d.problem} == REASONS


@pytest.mark.exhaustive
def test_attention_that_stores_tiles_is_tuned_and_checked(tmp_path):
    model = tmp_path / "model.mlir"
    model.write_text(MODEL)

    run = tuner.search(
        "model", model, target="cpu", trials=1, out=tmp_path, iree_flags=["--iree-opt-data-tiling"]
    )

    (result,) = run.results
    assert "attention" in result.name and result.checked_on == "device" and not run.failed
    assert {skipped.reason for skipped in run.skipped} == REASONS
