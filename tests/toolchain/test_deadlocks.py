"""A compile that deadlocks starts again, and one that only takes long does not."""

import subprocess
import sys

import pytest

from tuner.files.targets import load_target
from tuner.specs.proof import compile_program
from tuner.toolchain import compiler
from tuner.toolchain.compiler import NO_THREADS, Compiler

CPU = Compiler(load_target("cpu"))
PROGRAM = "func.func @main(%same: tensor<4xf32>) -> tensor<4xf32> { return %same : tensor<4xf32> }"
DEADLOCK = "import threading; threading.Event().wait()"
COMPUTES = "import time\nfor _ in range(40): sum(range(400_000)); time.sleep(0.05)"
LINKS = "import subprocess; subprocess.run(['sleep', '2'])"


@pytest.fixture
def stand_in(monkeypatch):
    """Runs these scripts in place of the first compiles, and lists each process that starts."""
    monkeypatch.setattr(compiler, "_IDLE_SECONDS", 1.0)
    real, started = subprocess.Popen, []

    def install(*scripts):
        def start(command, **options):
            if command[0] != compiler.compiler_path():
                return real(command, **options)
            script = scripts[len(started) :][:1]
            process = real([sys.executable, "-c", *script] if script else command, **options)
            started.append((process, NO_THREADS in command))
            return process

        monkeypatch.setattr(subprocess, "Popen", start)
        return started

    return install


@pytest.mark.parametrize(("deadlocks", "without_threads"), [(1, [False, False]), (2, [False, False, True])])
def test_a_deadlocked_compile_starts_again_and_at_last_without_threads(stand_in, deadlocks, without_threads):
    started = stand_in(*[DEADLOCK] * deadlocks)
    assert b"main" in compile_program(CPU, PROGRAM, None)
    assert [unthreaded for _, unthreaded in started] == without_threads
    assert [process.returncode for process, _ in started] == [*[-9] * deadlocks, 0]


@pytest.mark.parametrize("script", [COMPUTES, LINKS], ids=["computes", "links"])
def test_a_compile_that_works_or_waits_for_its_linker_goes_on(stand_in, tmp_path, script):
    started = stand_in(script)
    CPU.run(tmp_path / "model.mlir")
    assert [process.returncode for process, _ in started] == [0]
