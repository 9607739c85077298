import pytest

from tuner.errors import InputError, TunerError
from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_program
from tuner.toolchain.interfaces import read_interface

TENSOR = "!torch.vtensor<[56],si64>"
OPS = {
    "aten.fmod.Scalar": f"torch.aten.fmod.Scalar %x, %n : {TENSOR}, !torch.int",
    "aten.unheard_of": f'torch.operator "torch.aten.unheard_of"(%x, %n) : ({TENSOR}, !torch.int)',
}


@pytest.mark.parametrize("name", OPS)
def test_the_op_that_iree_cannot_lower_is_named(name, tmp_path):
    model, compiler = tmp_path / "model.mlir", Compiler(load_target("cpu"))
    model.write_text(f"""
func.func @main(%x: {TENSOR}) -> {TENSOR} {{
  %n = torch.constant.int 7
  %y = {OPS[name]} -> {TENSOR}
  %z = torch.aten.neg %y : {TENSOR} -> {TENSOR}
  return %z : {TENSOR}
}}""")

    with pytest.raises(InputError, match=f"model.mlir.*: it has no lowering for {name}$"):
        read_program(compiler, model)
    with pytest.raises(TunerError, match=f"no lowering for {name}$"):
        read_interface(compiler, model)
