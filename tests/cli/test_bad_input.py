"""Bad input gets one line and exit status 2, and changes no file."""

import importlib.metadata
from types import SimpleNamespace

import pytest

from tests.cli.test_replay import TABLE
from tuner.specs.blocks import render_library
from tuner.toolchain import installation

MATMUL = "matmul --shape 64x64x64 --target mi300x"
CONV = "conv --shape 1x8x8x16x3x3x16 --target mi300x"
FILES = {
    "unmarked.mlir": render_library().replace("TUNING_MATCH_END", ""),
    "stale.mlir": render_library().replace("transform.match.operation_name", "transform.gone_in_2024"),
    "nvidia.mlir": render_library() + "// tuner: target=h100 arch=sm_80 iree=3.14.0 source=measured\n",
    "typo.yaml": "- op: matmul\n  shap: 4x4x4\n",
    "twice.yaml": "- op: matmul\n  shape: 4x4x4\n  shape: 8x8x8\n",
}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("search attention --shape 2x10x4096 --target mi300x", "BxHxSxD"),
        ("search attention --shape 2x10x4096000000x64 --target mi300x", "too large"),
        ("search attention --shape 1x1x64x64 --mask padding:0 --target mi300x", "leaves a query no key"),
        ("search attention --shape 1x6x64x64 --kv-heads 4 --target mi300x", "does not divide"),
        ("search attention --target mi300x", "needs --shape"),
        ("search atention --shape 1x1x64x64 --target mi300x", "did you mean 'attention'"),
        ("search matmul --shape 64x64x64 --target mi3000", "mi300x"),
        ("search matmul --shape 64x64x64 --target mi250x --dtype f8", "f8"),
        (f"search {MATMUL} --mask causal", "--mask does not apply to matmul"),
        (f"search {MATMUL} --padding 1", "--padding does not apply to matmul"),
        (f"search {MATMUL} --result-dtype i32", "must be f16, bf16 or f32 for f16 inputs, not 'i32'"),
        (f"generate {MATMUL} --dtype i8 --result-dtype i8", "must be f16, bf16, f32 or i32 for i8 inputs"),
        ("search attention --shape 1x1x64x64 --result-dtype f16 --target mi300x", "does not apply"),
        (f"search {CONV} --transpose-a", "--transpose-a does not apply to conv"),
        (f"search {CONV} --padding -1", "--padding must be at least 0"),
        (f"search {CONV} --dilation 0", "--dilation must be at least 1"),
        (f"generate {CONV} --padding 5", "leaves no image for an output of size 8"),
        (f"search {MATMUL} --trials 0", "--trials"),
        (f"search {MATMUL} --trials many", "--trials"),
        (f"search {MATMUL} --time-limit nan", "--time-limit"),
        (f"search {MATMUL} --device hip://99", "hip://99"),
        (f"search {MATMUL} --spec unmarked.mlir", "TUNING_MATCH_END is missing"),
        (f"search {MATMUL} --spec stale.mlir", "tuner upgrade"),
        (f"search {MATMUL} --spec nvidia.mlir", "holds entries for sm_80"),
        (f"search {MATMUL} --spec typo.yaml/spec.mlir", "typo.yaml"),
        (f"search {MATMUL} --out typo.yaml", "typo.yaml"),
        (f"search {MATMUL} --candidate absent.mlir", "absent.mlir"),
        (f"search {MATMUL} -- --iree-no-such-flag", "--iree-no-such-flag"),
        (f"search {MATMUL} -- --iree-hal-target-device=cuda", "the target is mi300x"),
        (f"search {MATMUL} -- --iree-rocm-target=gfx90a", "compile for gfx90a, but the target is mi300x"),
        (f"generate {MATMUL} -- --iree-rocm-target=gfx90a", "compile for gfx90a, but the target is mi300x"),
        ("search suite typo.yaml --target mi300x", "typo.yaml:2: unknown key 'shap'; did you mean 'shape'?"),
        ("search suite twice.yaml --target mi300x", "twice.yaml:3"),
        ("search suite sdxl --target mi300x", "sdxl-int8"),
        (f"generate {MATMUL} --set tile_k=20", "multiple of the intrinsic's K"),
        (f"generate {MATMUL} --set tile_q=32", "tile_q"),
        (f"generate {MATMUL} --set tile_m", "KNOB=VALUE"),
        (f"generate {MATMUL} --set pipeline=Script --set tile_k=0", "tile_k must be a positive whole number"),
        (f"generate {MATMUL} --set pipeline=Threads --set subgroups_m=2", "Threads has no knob subgroups_m"),
        (f"generate {MATMUL} --set ldmatrix=1", "ldmatrix exists only on NVIDIA GPUs"),
        (
            "generate attention --shape 1x2x1x64 --kv-len 64 --target mi300x --set pipeline=VectorDistribute",
            "one query cannot fill a matrix instruction",
        ),
    ],
)
def test_one_line_names_the_cause(cli, tmp_path, command, cause):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    ran = cli(*command.split())
    assert (ran.status, ran.out) == (2, "")
    (line,) = (line for line in ran.err.splitlines() if not line.startswith("Reading"))
    assert cause in line
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == FILES


@pytest.mark.parametrize("flag", ["--help", "--version", "--mlir-print-ir-after-all"])
@pytest.mark.parametrize(
    "command",
    [
        f"search {MATMUL}",
        f"generate {MATMUL}",
        "check spec.mlir spec.mlir --target mi300x",
        "upgrade spec.mlir -o new.mlir --target mi300x",
        "replay table.csv --estimate",
    ],
)
def test_every_command_refuses_a_flag_that_diverts_the_compiler(cli, tmp_path, command, flag):
    (tmp_path / "spec.mlir").write_text(render_library())
    (tmp_path / "table.csv").write_text(TABLE)
    ran = cli(*command.split(), "--", flag)
    assert (ran.status, ran.out, len(list(tmp_path.iterdir()))) == (2, "", 2)
    assert ran.err.startswith(f"error: the IREE flag {flag} cannot be passed") and ran.err.count("\n") == 1


def test_a_release_that_is_too_old_is_refused(cli, monkeypatch):
    monkeypatch.setattr(importlib.metadata, "distribution", lambda name: SimpleNamespace(version="3.9.0"))
    installation._versions.cache_clear()
    ran = cli("search", *MATMUL.split())
    assert ran.status == 2 and "3.9.0 is too old; the tuner supports 3.13 and 3.14" in ran.err
