"""Which lengths a plan has, and which sizes take them."""

from dataclasses import replace

import pytest

from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan
from tuner.workloads.workload import Workload

GPU, CPU = Compiler(load_target("mi300x")), Compiler(load_target("cpu"))


def linear(rows, width=64, assumption=""):
    """Multiplies `rows` of activations by a weight. It assumes something of the last of their sizes."""
    axes = "abc"[: len(rows.split("x"))]
    loops, kept = ", ".join([*axes, "n", "k"]), ", ".join(axes)
    dynamic = [at for at, size in enumerate(rows.split("x")) if size == "?"]
    x, y = f"tensor<{rows}x64xf32>", f"tensor<{rows}x{width}xf32>"
    sizes = "".join(
        f"%c{at} = arith.constant {at} : index\n %d{at} = tensor.dim %given, %c{at} : {x}\n"
        f"%s{at} = util.assume.int %d{at}<{assumption if assumption and at == dynamic[-1] else 'umin = 1'}>"
        " : index\n"
        for at in dynamic
    )
    names = ", ".join(f"%s{at}" for at in dynamic)
    return f"""func.func @main(%given: {x}, %w: tensor<64x{width}xf32>) -> {y} {{
      {sizes}
      %x = flow.tensor.tie_shape %given : {x}{{{names}}}
      %zero = arith.constant 0.0 : f32
      %empty = tensor.empty({names}) : {y}
      %init = linalg.fill ins(%zero : f32) outs(%empty : {y}) -> {y}
      %y = linalg.contract indexing_maps = [affine_map<({loops}) -> ({kept}, k)>,
          affine_map<({loops}) -> (k, n)>, affine_map<({loops}) -> ({kept}, n)>]
          ins(%x, %w : {x}, tensor<64x{width}xf32>) outs(%init : {y}) -> {y}
      return %y : {y}
    }}"""


@pytest.fixture
def planned(tmp_path):
    def plan(text, compiler=GPU, warn=None, **fields):
        (tmp_path / "model.mlir").write_text(text)
        workload = replace(Workload("model", tmp_path / "model.mlir", 8, is_length=True), **fields)
        return make_plan(compiler, workload, warn=warn)

    return plan


@pytest.mark.parametrize(
    ("text", "compiler", "ranked", "awkward"),
    [
        (linear("?"), GPU, (64, 512, 4096), [1, 77]),
        (linear("?"), CPU, (16, 64, 256), [1, 77]),
        (linear("?x197"), GPU, (1, 8, 64), [3]),
        (linear("?", assumption="umin = 2, umax = 1024"), GPU, (16, 128, 1024), [2, 77]),
        (linear("?", width=1 << 17), GPU, (32, 256, 2048), [1, 77]),
    ],
    ids=["tokens", "on the CPU", "a batch", "within assumptions", "within memory"],
)
def test_the_default_spread(planned, text, compiler, ranked, awkward):
    plan = planned(text, compiler)
    (dispatch,) = plan.groups[0].dispatches
    assert plan.lengths == dispatch.lengths == ranked
    assert [own.length for own in dispatch.awkward] == awkward
    assert [program.entry_points[0].arguments[0].shape[0] for program in plan.programs.values()] == [*ranked]
    flops = [problem.flops for problem in plan.groups[0].problem.at_lengths]
    assert [own / flops[0] for own in flops] == [length / ranked[0] for length in ranked]


def test_a_batch_beside_a_length_is_not_swept(planned):
    def rows(**fields):
        (dispatch,) = planned(linear("?x?"), **fields).groups[0].dispatches
        return [own.buffers[0].byte_size // (64 * 4) for own in (*dispatch.ranked, *dispatch.awkward)]

    assert rows(lengths=(10, 100)) == [10, 100, 2, 2 * 77]
    assert rows(lengths=(10, 100), dynamic_size=3, is_length=False) == [30, 300, 3, 3 * 77]
    assert rows(lengths=(5,), dynamic_size=5, is_length=False)[0] == 25


def test_a_length_that_the_model_rules_out_is_moved_with_a_warning(planned):
    warnings = []
    plan = planned(linear("?", assumption="umin = 32, udiv = 32"), warn=warnings.append, lengths=(128, 77))
    assert plan.lengths == (96, 128)
    assert warnings == ["model does not allow a length of 77, so it is timed at 96, 128"]
