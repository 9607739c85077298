"""Every kind of file that `tuner search model` takes."""

import codecs
import subprocess
from pathlib import Path

import pytest

from benchmarks.transformer_block import TINY, transformer_block
from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload, read_program
from tuner.toolchain.installation import compiler_path
from tuner.values.dispatch import Buffer, EntryPoint
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

MODELS = Path(__file__).parents[1] / "models"
CPU = Compiler(load_target("cpu"))
MI300X = Compiler(load_target("mi300x"))


def tunable(program):
    return [dispatch for dispatch in program.dispatches if dispatch.problem]


def sizes(dispatch):
    return {loop.role: loop.size for loop in dispatch.problem.loops}


@pytest.fixture(scope="module")
def stablehlo():
    return read_program(MI300X, MODELS / "mlp_stablehlo.mlir")


@pytest.fixture(scope="module")
def dumps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    kinds = ("sources", "configurations", "benchmarks")
    flags = [f"--iree-hal-dump-executable-{kind}-to={folder / kind}" for kind in kinds]
    MI300X.run(MODELS / "mlp_stablehlo.mlir", *flags, "-o", folder / "model.vmfb")
    return {kind: next((folder / kind).iterdir()) for kind in kinds}


def test_stablehlo_gives_its_product_with_the_tanh_fused(stablehlo):
    (dispatch,) = stablehlo.dispatches
    arguments = (Buffer((16, 32), "f32"), Buffer((32, 48), "f32"))

    assert sizes(dispatch) == {"m": 16, "n": 48, "k": 32}
    assert "math.tanh" in dispatch.harness
    assert stablehlo.entry_points == (EntryPoint("forward", arguments),)


def test_bytecode_reads_as_its_text_does(stablehlo, tmp_path):
    bytecode = tmp_path / "model.mlirbc"
    opt = compiler_path().with_name("iree-opt")
    subprocess.run([opt, MODELS / "mlp_stablehlo.mlir", "--emit-bytecode", "-o", bytecode], check=True)

    assert bytecode.read_bytes().startswith(b"ML\xefR")
    assert read_program(MI300X, bytecode) == stablehlo


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
def test_a_file_saved_on_windows_reads_the_same(stablehlo, tmp_path, mark, encoding):
    text = (MODELS / "mlp_stablehlo.mlir").read_text().replace("\n", "\r\n")
    (tmp_path / "my model.mlir").write_bytes(mark + text.encode(encoding))

    assert read_program(MI300X, tmp_path / "my model.mlir") == stablehlo


@pytest.mark.parametrize("size", [8, 24])
def test_a_dynamic_size_in_torch_stays_dynamic_and_is_timed_at_the_given_value(size):
    program = read_program(CPU, MODELS / "mlp_torch.mlir", size)

    (dispatch,) = tunable(program)
    assert sizes(dispatch) == {"m": size, "n": 48, "k": 32}
    assert [loop.role for loop in dispatch.problem.loops if loop.dynamic] == ["m"]
    assert [buffer.shape for buffer in dispatch.buffers if buffer.access == "write"] == [(size, 48)]
    assert [argument.shape for argument in program.entry_points[0].arguments] == [(size, 32), (48, 32), (48,)]


@pytest.mark.parametrize("kind", ["sources", "configurations", "benchmarks"])
def test_a_dump_gives_the_problem_of_its_model(stablehlo, dumps, kind):
    program = read_program(MI300X, dumps[kind])

    (dispatch,), (original,) = program.dispatches, stablehlo.dispatches
    assert program.dump
    assert dispatch.problem == original.problem
    assert [(b.shape, b.access) for b in dispatch.buffers] == [(b.shape, b.access) for b in original.buffers]
    assert "lowering_config" not in dispatch.executable


def test_candidates_replace_the_config_that_is_baked_into_a_benchmark(cli, dumps):
    options = ["--target", "mi300x", "--device", "none", "--schedule", "config", "--trials", 2, "--json"]

    ran = cli("search", "model", dumps["benchmarks"], *options)

    assert ran.status == 0, ran.err
    assert ran.json["end_to_end"] is None
    assert Path(ran.json["csv"]).read_text().count(",ok,estimated,") == 2


def test_a_dump_for_another_target_is_refused(cli, dumps):
    ran = cli("search", "model", dumps["sources"], "--target", "cpu", "--device", "none")

    assert ran.status == 2
    assert "dumped for gfx942, not cpu; pass --target gfx942" in ran.err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "model.mlir"),
        (b"", "model has no dispatch"),
        (b"// A comment.\nnot mlir\n", "model.mlir:2"),
        (b"ML\xefR\x0d\x00cut", "IREE cannot compile model.mlir"),
        (b"PK\x03\x04\x00\x00\x08\x08", "model.mlir is not MLIR; an ONNX model's name must end in .onnx"),
        (b"hal.executable @cut {\n  hal.executable.variant @here {\n", "model.mlir:2"),
    ],
)
def test_a_file_that_is_no_model_is_named_in_one_line(cli, tmp_path, content, message):
    if content is not None:
        (tmp_path / "model.mlir").write_bytes(content)

    ran = cli("search", "model", "model.mlir", "--target", "mi355x", "--device", "none")

    assert ran.status == 2
    assert message in ran.err.splitlines()[-1]
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(("steps", "calls"), [("arith.constant 3", 15), ("arith.addi %given, %step", 5)])
def test_calls_multiply_through_nested_loops(steps, calls):
    """The outer loop's bound is a constant, or comes from an argument."""
    source = "!x = tensor<16x32xf32>\n" + (MODELS / "external_weights.mlir").read_text()
    outer = f"""%steps = {steps} : index
        %z = scf.for %i = %first to %steps step %step iter_args(%start = %x) -> !x {{
        %y = scf.for"""
    source = source.replace("@forward(", "@forward(%given: index, ")
    source = source.replace("%y = scf.for", outer).replace("%hidden = %x", "%hidden = %start")

    program = read_payload(CPU, source.replace("return %y", "scf.yield %y : !x }\n return %z"))

    assert [dispatch.calls for dispatch in tunable(program)] == [calls]


def test_the_transformer_block_has_both_attentions_and_all_its_products():
    program = read_payload(MI300X, transformer_block(TINY))

    attentions = [sizes(d)["k2"] for d in tunable(program) if d.problem.kind == "attention"]
    assert sorted(attentions) == sorted([TINY.tokens, TINY.prompt_tokens])
    # Q, K, V and the output of each attention, and two in the feed-forward layer.
    assert sum(d.calls for d in tunable(program) if d.problem.kind == "contraction") == 10
    assert not program.obstacle


@pytest.mark.parametrize(("rows", "is_sound"), [(1, False), (2, True)])
def test_a_convolution_whose_loop_has_two_sizes_is_skipped(rows, is_sound):
    request = Request("conv", f"?x{rows}x8x16x3x3x16", stride=2, padding=1)
    convolution = read_payload(MI300X, workload_for(request, MI300X.target).source).dispatches[-1]
    assert (convolution.problem is not None, "two sizes" in convolution.reason) == (is_sound, not is_sound)
