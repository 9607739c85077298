"""Compiles the scripts for real, and reads or runs the kernels."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pytest
from iree import runtime

from tests.reference.samples import computed
from tests.schedules.selection import first
from tuner.files.targets import load_target
from tuner.schedules.space import legal_configs, violation
from tuner.specs.blocks import render_library
from tuner.specs.entries import RenderedEntry, render_entry
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.toolchain.kernel_stats import read_kernel
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.problem import Problem
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

MFMA = "MFMA_F32_32x32x8_F16"
MMA_SYNC = "NV_MMA_SYNC_F32_16x8x16_F16"

ATTENTION = Request("attention", "1x2x256x64")
MATMUL = Request("matmul", "128x128x128", "f32")
HALF_MATMUL = Request("matmul", "128x256x256")

FLASH = {"tile_m": 128, "tile_k": 32, "subgroups_m": 4, "pad_bits": 128}
AMD_FLASH = {**FLASH, "intrinsic": MFMA, "intrinsic_pv": MFMA}
NVIDIA_FLASH = {**FLASH, "intrinsic": MMA_SYNC, "intrinsic_pv": MMA_SYNC}
THREADS = {"tile_m": 64, "tile_n": 64, "tile_k": 16, "thread_m": 4, "thread_n": 4}
SUBGROUPS = {"tile_m": 64, "tile_n": 128, "tile_k": 32, "subgroups_m": 2, "subgroups_n": 2, "pad_bits": 128}
PANELS = {"tile_m": 32, "tile_n": 32, "tile_k": 16, "vector_m": 4, "vector_n": 16, "vector_k": 4}

FUSED_MATMUL = """
func.func @main(%a: tensor<128x128xf32>, %b: tensor<128x128xf32>, %c: tensor<128x128xf32>)
    -> tensor<128x128xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<128x128xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<128x128xf32>) -> tensor<128x128xf32>
  %ab = linalg.matmul ins(%a, %b : tensor<128x128xf32>, tensor<128x128xf32>)
      outs(%init : tensor<128x128xf32>) -> tensor<128x128xf32>
  %sum = arith.addf %ab, %c : tensor<128x128xf32>
  return %sum : tensor<128x128xf32>
}
"""


@dataclass(frozen=True)
class Built:
    folder: Path
    backend: str

    @property
    def stats(self) -> KernelStats:
        return read_kernel(self.backend, self.folder)

    @property
    def code(self) -> str:
        (path,) = self.folder.glob("*.ptx" if self.backend == "cuda" else "*.rocmasm")
        return path.read_text()

    @property
    def scripted(self) -> list[str]:
        """The dispatches that were handed to a script."""
        configured = (path.read_text() for path in sorted(self.folder.glob("configured_*.mlir")))
        return [re.search(r"func.func @(\w+)", text)[1] for text in configured if "lowering_strategy" in text]

    def run(self, *inputs: np.ndarray) -> np.ndarray:
        module = runtime.load_vm_flatbuffer((self.folder / "out.vmfb").read_bytes(), driver="local-sync")
        return np.array(module.main(*inputs).to_host())


def payload(request: Request, target: str) -> str:
    return workload_for(request, load_target(target)).source


@cache
def problem_of(request: Request, target: str) -> Problem:
    program = read_payload(Compiler(load_target(target)), payload(request, target))
    (problem,) = (dispatch.problem for dispatch in program.dispatches if dispatch.problem)
    return problem


def entry_for(request: Request, target: str, knobs: dict) -> RenderedEntry:
    problem, config = problem_of(request, target), Config({"pipeline": "Script", **knobs})
    assert violation(problem, load_target(target), config) is None
    return render_entry(problem, load_target(target), config)


@pytest.fixture
def compile_with(tmp_path):
    def compile_with(
        source: str, target: str, entries: list[RenderedEntry], *flags: str, library=False
    ) -> Built:
        folder, compiler = Path(mkdtemp(dir=tmp_path)), Compiler(load_target(target))
        (folder / "in.mlir").write_text(source)
        spec = folder / "spec.mlir"
        spec.write_text(render_library(entries))
        if library:
            flags, spec = (*flags, f"--iree-codegen-transform-dialect-library={spec}"), None
        kinds = ("binaries", "intermediates", "configurations")
        dumps = [f"--iree-hal-dump-executable-{kind}-to={folder}" for kind in kinds]
        compiler.run(folder / "in.mlir", *dumps, *flags, "-o", folder / "out.vmfb", spec=spec)
        return Built(folder, compiler.target.backend)

    return compile_with


@pytest.fixture
def build(compile_with):
    def build(request: Request, target: str, knobs: dict) -> Built:
        built = compile_with(payload(request, target), target, [entry_for(request, target, knobs)])
        assert len(built.scripted) == 1
        return built

    return build


@pytest.mark.parametrize(
    ("dtype", "qk", "pv", "instruction"),
    first(
        1,
        [
            ("f16", MFMA, MFMA, "v_mfma_f32_32x32x8_f16"),
            (
                "f8",
                "MFMA_F32_32x32x16_F8E4M3FNUZ",
                "VMFMA_F32_32x32x16_F8E4M3FNUZ",
                "v_mfma_f32_32x32x16_fp8_fp8",
            ),
        ],
    ),
)
def test_attention_compiles_to_mfma(build, dtype, qk, pv, instruction):
    request = Request("attention", "1x2x256x64", dtype)
    built = build(request, "mi300x", {**FLASH, "intrinsic": qk, "intrinsic_pv": pv})
    assert instruction in built.code
    assert built.stats.threads == 256


def test_each_attention_option_changes_the_kernel(build):
    plain = build(ATTENTION, "mi300x", AMD_FLASH).stats
    assert plain.shared_bytes == 2 * 32 * (128 + 16)
    assert build(ATTENTION, "mi300x", {**AMD_FLASH, "pad_bits": 64}).stats.shared_bytes == 2 * 32 * (128 + 8)
    assert build(ATTENTION, "mi300x", {**AMD_FLASH, "unroll": 2}).stats.matrix_ops == 2 * plain.matrix_ops
    assert build(ATTENTION, "mi300x", {**AMD_FLASH, "prefetch": 2}).stats.digest != plain.digest
    assert build(ATTENTION, "mi300x", {**AMD_FLASH, "waves_per_eu": 6}).stats.registers < plain.registers


def test_attention_on_nvidia_loses_the_polynomial_and_the_narrow_reads(build):
    plain = build(ATTENTION, "h100", NVIDIA_FLASH).code
    assert "fma.rn.f32" in plain
    assert "ld.shared" in plain
    native = build(ATTENTION, "h100", {**NVIDIA_FLASH, "fast_exp2": 1, "ldmatrix": 1}).code
    assert "fma.rn.f32" not in native
    assert "ld.shared" not in native
    assert "ex2.approx.ftz.f32" in native
    assert native.count("ldmatrix.sync.aligned.m8n8.x4.trans") == native.count("ldmatrix") // 2 == 8


@pytest.mark.parametrize(("buffers", "barriers"), first(1, [(2, 2), (3, 1)]))
def test_async_copies_run_ahead_of_the_arithmetic(build, buffers, barriers):
    built = build(MATMUL, "h100", {**THREADS, "prefetch": buffers, "async_copy": 1})
    assert built.stats.shared_bytes == buffers * 2 * 64 * 16 * 4
    prologue, loop = built.code.partition("cp.async.wait_all")[0].split("cp.async.wait_group")
    assert prologue.count("cp.async.commit_group") == 2
    assert loop.split()[0] == "1;"
    assert loop.count("bar.sync") == barriers
    assert "ld.global" not in built.code


@pytest.mark.parametrize("target", first(1, ["mi300x", "h100"]))
def test_threads_share_their_tiles_when_a_consumer_is_fused(compile_with, target):
    entry = entry_for(MATMUL, target, {**THREADS, "transpose": "lhs", "pad_bits": 128, "prefetch": 2})
    built = compile_with(FUSED_MATMUL, target, [entry])
    assert len(built.scripted) == 1
    assert (built.stats.threads, built.stats.shared_bytes) == (256, 2 * 16 * (64 + 4) * 4)
    assert not built.stats.scratch_ops


@pytest.mark.parametrize(
    ("target", "request_", "instruction"),
    first(
        1,
        [
            ("mi300x", Request("matmul", "?x128x256x256", "i8", transpose_b=True), "v_mfma_i32"),
            ("mi300x", Request("attention", "?x4x256x128", kv_heads=2, kv_len=64), "v_mfma_f32"),
            ("rx9070xt", HALF_MATMUL, "v_wmma_f32"),
            ("h100", Request("matmul", "3x128x256x256", "bf16"), "ldmatrix"),
            ("h100", Request("attention", "2x2x256x64", layout="sdxl"), "ldmatrix"),
            ("h100", Request("attention", "?x4x256x128", kv_heads=2), "ex2.approx"),
        ],
    ),
)
def test_a_searched_script_compiles_for_each_layout(build, target, request_, instruction):
    config = legal_configs(problem_of(request_, target), load_target(target), "script")[0]
    assert instruction in build(request_, target, config.to_dict()).code


@pytest.mark.parametrize(
    "request_",
    first(
        1,
        [
            Request("matmul", "64x96x48", "f32"),
            Request("matmul", "2x64x96x48", "f16", transpose_b=True),
            Request("matmul", "?x64x96x48", "i8"),
        ],
    ),
)
def test_matmul_on_the_cpu_gives_the_right_numbers(build, request_):
    inputs, expected = computed(request_)
    result = build(request_, "cpu", PANELS).run(*inputs)
    np.testing.assert_allclose(result, expected, rtol=1e-5, atol=1e-4)


def test_matmul_on_the_cpu_keeps_its_consumer(compile_with):
    a, b, c = np.random.default_rng(0).standard_normal((3, 128, 128), np.float32)
    built = compile_with(FUSED_MATMUL, "cpu", [entry_for(MATMUL, "cpu", PANELS)])
    assert len(built.scripted) == 1
    np.testing.assert_allclose(built.run(a, b, c), a @ b + c, atol=1e-4)


def test_both_spec_flags_give_one_kernel_even_beside_the_default_spec(compile_with):
    source, entries = payload(ATTENTION, "mi300x"), [entry_for(ATTENTION, "mi300x", AMD_FLASH)]
    builds = [
        compile_with(source, "mi300x", entries),
        compile_with(source, "mi300x", entries, library=True),
        compile_with(source, "mi300x", entries, "--iree-codegen-enable-default-tuning-specs"),
    ]
    assert all(built.scripted for built in builds)
    assert len({built.stats.digest for built in builds}) == 1


def test_scripts_leave_other_dispatches_alone(compile_with):
    requests = {
        "flash": ATTENTION,
        "product": HALF_MATMUL,
        "masked": Request("attention", "1x2x256x64", mask="causal"),
        "wider": Request("matmul", "128x512x256"),
        "turned": Request("matmul", "128x256x256", transpose_b=True),
    }
    source = "\n".join(
        payload(request, "mi300x").replace("@main", f"@{name}") for name, request in requests.items()
    )
    entries = [
        entry_for(ATTENTION, "mi300x", AMD_FLASH),
        entry_for(HALF_MATMUL, "mi300x", {**SUBGROUPS, "intrinsic": MFMA}),
    ]
    apart = "--iree-hal-link-executables=false"
    tuned, default = compile_with(source, "mi300x", entries, apart), compile_with(source, "mi300x", [], apart)
    assert [name.split("_")[0] for name in tuned.scripted] == ["flash", "product"]

    def instructions(built: Built, name: str) -> list[list[str]]:
        paths = sorted(built.folder.glob(f"*{name}_dispatch*.rocmasm"))
        assert paths
        return [re.findall(r"^\t[a-z].*", path.read_text(), re.MULTILINE) for path in paths]

    for name in requests:
        assert (instructions(tuned, name) != instructions(default, name)) == (name in ("flash", "product"))
