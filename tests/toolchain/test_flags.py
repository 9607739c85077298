import pytest

from tuner.errors import InputError
from tuner.files.targets import load_target
from tuner.toolchain import refused_flags
from tuner.toolchain.compiler import Compiler


@pytest.mark.parametrize(
    ("target", "flags", "cause"),
    [
        ("mi300x", "--iree-rocm-target=gfx90a", "compile for gfx90a"),
        ("mi300x", "-iree-rocm-target MI250", "compile for gfx90a"),
        ("mi300x", "--iree-rocm-target=gfx942 --iree-rocm-target=gfx950", "compile for gfx950"),
        ("mi300x", "@flags.txt", "compile for gfx90a"),
        ("mi300x", "--iree-hip-target=gfx90a", "gfx90a"),
        ("mi300x", "--iree-rocm-target=gfx9999", "gfx9999"),
        ("mi300x", "--iree-cuda-target=sm_80", "is for sm_80"),
        ("mi300x", "--iree-hal-target-device=cuda --iree-hal-target-device=hip", "mi300x"),
        ("h100", "--iree-cuda-target=sm_86", "compile for sm_86"),
        ("h100", "--iree-cuda-target=sm_90", "sm_90 compile for"),
        ("cpu", "--iree-hal-local-target-device-backends=vmvx", "vmvx"),
        ("cpu", "--iree-llvmcpu-target-triple=wasm32 --iree-llvmcpu-target-cpu=generic", "wasm32"),
    ],
)
def test_flags_for_another_architecture_are_refused(tmp_path, monkeypatch, target, flags, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "flags.txt").write_text("--iree-rocm-target=gfx90a\n")
    with pytest.raises(InputError, match=cause):
        Compiler(load_target(target), tuple(flags.split()))


@pytest.mark.parametrize(
    ("target", "flag"),
    [
        ("mi300x", "--iree-rocm-target=gfx942"),
        ("gfx942", "--iree-rocm-target=mi325x"),
        ("h100", "--iree-cuda-target=ampere"),
        ("cpu", "--iree-llvmcpu-target-cpu=generic"),
        ("mi300x", "--iree-llvmcpu-target-cpu=host"),
    ],
)
def test_another_name_for_the_same_architecture_is_passed_on(target, flag):
    assert Compiler(load_target(target), (flag,)).flags()[-1] == flag


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--help", "--help cannot be passed: iree-compile would print that and stop"),
        ("-h", "own options go before --"),
        ("--help-list", "--help-list cannot"),
        ("-version", "-version cannot"),
        ("--iree-hal-list-target-backends", "would print a list"),
        ("-o out.vmfb", "writes a spec and no compiled model"),
        ("--compile-to=flow", "chooses what is compiled"),
        ("--output-format vm-asm", "chooses the format"),
        ("--mlir-print-ir-after-all", "changes the IR that the compiler prints"),
        ("--mlir-print-ir-module-scope", "changes the IR"),
        ("--mlir-elide-elementsattrs-if-larger=8", "changes the IR"),
        ("--iree-hal-dump-executable-files-to=dumps", "would overwrite its files"),
        ("@outer.txt", "flag -o cannot"),
        ("--iree-opt-level=O3 model.mlir", "takes 'model.mlir' for a second input file"),
        ("@absent.txt", "takes '@absent.txt' for a second input file"),
        ("--iree-rocm-bc-dir", "--iree-rocm-bc-dir option: requires a value"),
        ("--trials 4", "'--trials'; the tuner's own options go before --"),
        ("a\0b", "null character"),
    ],
)
def test_flags_that_stop_or_divert_the_compiler_are_refused(tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "outer.txt").write_text("--iree-opt-level=O3 @inner.txt\n")
    (tmp_path / "inner.txt").write_text("-o 'my model.vmfb'\n")
    with pytest.raises(InputError, match=cause):
        Compiler(load_target("mi300x"), tuple(flags.split()))
    assert len(list(tmp_path.iterdir())) == 2


def test_a_flag_that_stops_the_compiler_is_refused_though_it_is_not_listed(monkeypatch):
    monkeypatch.setattr(refused_flags, "_REASONS", {})
    with pytest.raises(InputError, match="--iree-list-plugins, iree-compile stops and writes nothing"):
        Compiler(load_target("mi300x"), ("--iree-list-plugins",))


def test_flags_that_only_change_diagnostics_are_passed_on():
    flags = ("--mlir-print-op-on-diagnostic=false", "--mlir-print-local-scope=false", "--mlir-timing")
    assert Compiler(load_target("mi300x"), flags).flags()[-3:] == flags
