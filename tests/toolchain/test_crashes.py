"""A crash names the program, its step and what it was working on."""

import subprocess

import pytest

from tests.specs.samples import MI300X
from tuner.errors import ChildCrashError
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.crashes import child_crash
from tuner.toolchain.dispatches import read_payload, read_program
from tuner.toolchain.installation import compiler_path
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request


def test_the_dispatch_on_which_irees_heuristics_crash_is_named_among_others(monkeypatch):
    monkeypatch.setenv("LLVM_DISABLE_SYMBOLIZATION", "1")
    asked = {
        "before": Request("matmul", "16x16x16"),
        "one_key": Request("attention", "1x2x17x16", kv_len=1),
        "after": Request("matmul", "32x32x32"),
    }
    model = "".join(
        workload_for(own, MI300X).source.replace("@main", f"@{name}") for name, own in asked.items()
    )

    with pytest.raises(ChildCrashError) as raised:
        read_payload(Compiler(MI300X), model)

    assert str(raised.value).startswith(
        "IREE cannot compile the dispatch one_key_dispatch_0_attention_2x17x16x16:"
        " iree-compile crashed while configuring a dispatch (signal 11, Segmentation fault)"
    )
    assert "use at least 2 keys" in str(raised.value) and "Stack dump" in raised.value.details


def test_a_crash_on_a_model_names_the_file_the_pass_and_a_remedy(tmp_path, monkeypatch):
    trace = (
        "a.cpp:7: Assertion `rank' failed.\n#6 0x1 mlir::(anonymous namespace)::FoldPass::runOnOperation()"
    )
    real, crash = subprocess.Popen, ["/bin/sh", "-c", 'ulimit -c 0; echo "$0" >&2; kill -6 $$', trace]
    monkeypatch.setattr(
        subprocess,
        "Popen",
        lambda own, **options: real(crash if own[0] == compiler_path() else own, **options),
    )
    (tmp_path / "model.mlir").touch()

    with pytest.raises(ChildCrashError) as raised:
        read_program(Compiler(MI300X), tmp_path / "model.mlir")

    assert str(raised.value).startswith(
        f"IREE cannot compile {tmp_path}/model.mlir: iree-compile crashed while splitting the program into"
        " dispatches (signal 6, Aborted in FoldPass): Assertion `rank' failed; no spec was involved"
    )


@pytest.mark.parametrize(
    ("function", "start"),
    [
        (
            "tuner.workers.runner:load",
            "the process that runs kernels crashed while loading a kernel (signal 11",
        ),
        ("tuner.workers.runner:run", "the process that runs kernels crashed while running a kernel"),
        ("tuner.workers.emulation:check_numbers", "the emulator crashed (signal 11"),
        ("tuner.toolchain.ir.program:read_program", "the process that reads IREE's IR crashed"),
        ("tuner.toolchain.importers.from_onnx:import_file", "the ONNX importer crashed"),
    ],
)
def test_a_child_is_named_by_its_job(function, start):
    assert str(child_crash(function, -11, "")).startswith(start)
