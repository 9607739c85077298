"""Says which child process crashed, and in what step."""

import re
import signal
from collections.abc import Sequence

from tuner.errors import ChildCrashError, HostError

COMPILER = "iree-compile"

# A process does not bring these on itself, as it does a segmentation fault or an abort.
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)
_FROM_ULIMIT = (signal.SIGXCPU, signal.SIGXFSZ)

# By the start of the `module:function` that a child was calling. The first that fits is taken.
_PROGRAMS = {
    "tuner.toolchain.ir.": "the process that reads IREE's IR",
    "tuner.toolchain.drivers": "the process that asks the GPU driver for its devices",
    "tuner.toolchain.parameters": "the process that reads the parameter files",
    "tuner.toolchain.importers.from_onnx": "the ONNX importer",
    "tuner.toolchain.importers.from_torch": "the PyTorch importer",
    "tuner.workers.emulation": "the emulator",
    "tuner.workers.model_data": "the process that computes the NumPy reference",
    "tuner.reference.": "the process that computes the NumPy reference",
    "tuner.workers.end_to_end": "the process that runs the whole model",
    "tuner.workers.": "the process that runs kernels",
}
# What a process that runs kernels is doing in each of its functions.
_RUNNER_STEPS = {
    "start": "opening the device",
    "prepare": "preparing the inputs and the reference",
    "load": "loading a kernel",
    "verify": "comparing a kernel's output with the reference",
}
# What the compiler is doing, by the phase at which it was told to stop.
_COMPILER_STEPS = {
    **dict.fromkeys(("input", "abi", "preprocessing"), "importing the program"),
    "executable-sources": "splitting the program into dispatches",
    "executable-configurations": "configuring a dispatch",
    "executable-targets": "loading a spec",
}
_ASSERTION = re.compile(r"Assertion .* failed|UNREACHABLE executed.*")
# LLVM's backtrace has names only where `llvm-symbolizer` is installed.
_PASS = re.compile(r"(\w+)::runOnOperation\(")
_PYTHON_STACK = "Fatal Python error:"


def program_calling(function: str) -> str:
    """What users call the child process in which this `module:function` runs."""
    return next((name for start, name in _PROGRAMS.items() if function.startswith(start)), "a child process")


def child_crash(function: str, status: int, output: str) -> ChildCrashError:
    module, _, name = function.partition(":")
    step = f" while {_RUNNER_STEPS.get(name, 'running a kernel')}" if module.endswith(".runner") else ""
    message = f"{program_calling(function)} crashed{step} ({describe_exit(status)})"
    return ChildCrashError(": ".join(filter(None, (message, last_words(output))))).detailed(output)


def last_words(output: str) -> str:
    """The last line that a child printed before the stack that Python adds to a crash."""
    return output.partition(_PYTHON_STACK)[0].strip().rpartition("\n")[2][:300]


def compiler_crash(arguments: Sequence[str], status: int, diagnostics: str) -> ChildCrashError:
    phase = next((word.partition("=")[2] for word in arguments if word.startswith("--compile-to=")), "")
    step = _COMPILER_STEPS.get(phase, "generating code")
    where = f" in {found[1]}" if (found := _PASS.search(diagnostics)) else ""
    assertion = f": {found[0][:300]}" if (found := _ASSERTION.search(diagnostics)) else ""
    return ChildCrashError(f"{COMPILER} crashed while {step} ({describe_exit(status)}{where}){assertion}")


def refuse_outside_kill(who: str, status: int) -> None:
    """For a child that the tuner did not kill."""
    if -status in (*_FROM_OUTSIDE, *_FROM_ULIMIT):
        hint = "; if the host ran out of memory, lower --jobs" if -status == signal.SIGKILL else ""
        raise HostError(f"{who} was killed from outside the tuner ({describe_exit(status)}){hint}")


def describe_exit(status: int) -> str:
    return f"signal {-status}, {signal.strsignal(-status)}" if status < 0 else f"exit status {status}"
