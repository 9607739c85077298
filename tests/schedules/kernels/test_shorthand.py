"""The shorthand of kernel templates."""

from tuner.files.targets import load_target
from tuner.schedules.kernels.shorthand import expand
from tuner.toolchain.builds import verify_spec
from tuner.toolchain.compiler import Compiler

SOURCE = """
context %thread
context %factor: f32

func unused() {
}

// Scales a lane's number.
func scaled(%row) -> f32, i1 {
  %lane = index thread mod 32 + row * 8
  %inside = holds 0 < lane and lane <= row + 4 and row == thread
  %result = ptx f "mul.f32 $0, $1, $2;" f(%factor) r(%lane)
  return %result, %inside
}

func kernel(%factor: f32) -> f32 {
  %thread = gpu.thread_id x
  %row = least thread, 7
  %result, %inside = call scaled(%row)
  %again, %outside = call scaled(%c2)
  return %result
}
"""


def test_a_function_takes_the_context_that_it_uses_and_an_unused_one_is_dropped():
    scaled, kernel = expand(SOURCE, "entry", "kernel")
    assert scaled.text.startswith(
        "// Scales a lane's number.\n"
        "util.func private @entry_scaled(%row: index, %thread: index, %factor: f32) -> (f32, i1) {\n"
    )
    assert kernel.text.startswith("util.func public @entry_kernel(%factor: f32) -> (f32) {\n")
    assert "util.call @entry_scaled(%c2, %thread, %factor) : (index, index, f32) -> (f32, i1)" in kernel.text


def test_it_expands_to_valid_mlir():
    text = "".join(function.text for function in expand(SOURCE, "entry", "kernel"))
    verify_spec(Compiler(load_target("h100")), f"module {{\n{text}}}")
    assert text.count("arith.cmpi") == 3 and text.count("arith.andi") == 2
