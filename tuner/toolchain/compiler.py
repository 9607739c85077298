"""Runs `iree-compile`, one process per call: a spec's path is global to a process, and cached."""

import contextlib
import os
import re
import shlex
import subprocess
import threading
import time
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import psutil

from tuner.errors import (
    ChildCrashError,
    ChildDeadlockError,
    CompileError,
    HostError,
    InputError,
    TunerError,
    host_fault_in,
)
from tuner.log import log, log_failure
from tuner.toolchain import guardian
from tuner.toolchain.crashes import COMPILER, compiler_crash, describe_exit, refuse_outside_kill
from tuner.toolchain.flags import check_user_flags, choosing_a_target, compile_flags
from tuner.toolchain.installation import compiler_path
from tuner.toolchain.limits import GIB, POLL_SECONDS, Limits, Watch
from tuner.toolchain.probes import architectures, writes_output
from tuner.toolchain.refused_flags import flag_error
from tuner.values.target import Target

# CPU time is the real limit, because a busy host inflates wall time. The wall limit only ends a deadlock.
DISPATCH_LIMITS = Limits(wall_seconds=600, cpu_seconds=20, memory_bytes=4 * GIB)
PROGRAM_LIMITS = Limits(wall_seconds=4 * 3600)
NO_THREADS = "--mlir-disable-threading"

# IREE holds a lock while it verifies a spec. The thread that waits for the verifier takes up other work,
# and if that is another dispatch, it asks for the same lock. This is rare, so a second try keeps its threads.
_THREADED_TRIES = 2
_IDLE_SECONDS = 10.0
_LOWEST_PRIORITY = 19
_ERROR = re.compile(r"^(?:(?P<place>[^\n]*?:\d+):\d+: )?(?:LLVM ERROR|error): (?P<message>.*)$", re.MULTILINE)
# The linker runs through a shell. The codes are those of SIGKILL and SIGTERM, with and without that shell.
_NO_HELPER = re.compile(
    r"Linking failed.* exit code (?:-1|9|15|32512|35072|36608)\b"
    r"|Cannot fork|error while loading shared libraries.*"
)


@dataclass(frozen=True)
class Compiler:
    target: Target
    user_flags: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_user_flags(self.user_flags, self.target)
        if self.user_flags:
            _try_flags(self.user_flags)
        if chosen := choosing_a_target(self.user_flags):
            self._refuse_other_architecture(chosen)

    def flags(self, spec: Path | None = None) -> tuple[str, ...]:
        """All that `iree-compile` needs to build for the target with `spec`."""
        return compile_flags(self.target, self.user_flags, spec)

    def run(
        self,
        source: Path,
        *args: str | Path,
        spec: Path | None = None,
        limits: Limits = PROGRAM_LIMITS,
        stop: threading.Event | None = None,
        yielding: bool = False,
    ) -> str:
        """Returns the diagnostics. Standard output is dropped, so pass `-o` for what you need.

        A `yielding` compile gives its core up at once to a measurement, which could wait milliseconds.
        """
        command: list[str | Path] = [compiler_path(), source.absolute(), *self.flags(spec), *args]
        start = time.monotonic()
        try:
            with guardian.host_faults_named():
                diagnostics = self._run_past_deadlocks(command, limits, stop, yielding)
        except TunerError as error:
            log_failure(f"{shlex.join(map(str, command))}\nfailed", error)
            raise
        log.debug("%.2f s: %s", time.monotonic() - start, shlex.join(map(str, command)))
        return diagnostics

    def _refuse_other_architecture(self, chosen: tuple[str, ...]) -> None:
        target = self.target
        try:
            theirs = _architectures(compile_flags(target, chosen))
        except CompileError as error:
            raise InputError(f"IREE refuses {shlex.join(chosen)} for {target.name}: {error}") from None
        # A target for another kind of processor than the host's compiles only with the user's flags.
        with contextlib.suppress(CompileError):
            if others := theirs - _architectures(compile_flags(target, ())):
                raise InputError(
                    f"the IREE flags {shlex.join(chosen)} compile for {min(others)},"
                    f" but the target is {target.name} ({target.arch})"
                )

    def _run_past_deadlocks(
        self, command: list[str | Path], limits: Limits, stop: threading.Event | None, yielding: bool
    ) -> str:
        if NO_THREADS in command:
            return _run(command, limits, stop, yielding)
        for _ in range(_THREADED_TRIES):
            try:
                return _run(command, replace(limits, idle_seconds=_IDLE_SECONDS), stop, yielding)
            except ChildDeadlockError as error:
                log.info("%s, and starts again: %s", error, shlex.join(map(str, command)))
        return _run([*command, NO_THREADS], limits, stop, yielding)


def _run(command: list[str | Path], limits: Limits, stop: threading.Event | None, yielding: bool) -> str:
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        process_group=guardian.process_group(),
    )
    if yielding:
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOWEST_PRIORITY)
    diagnostics = _wait(process, Watch(COMPILER, process.pid, limits, stop)).decode(errors="replace")
    refuse_outside_kill(COMPILER, process.returncode)
    if helper := _NO_HELPER.search(diagnostics):
        raise HostError(f"this host killed or could not start the compiler or its linker: {helper[0]}")
    if fault := host_fault_in(diagnostics):
        raise guardian.host_error(fault)
    if bad_flag := flag_error(diagnostics, [word for word in command if isinstance(word, str)]):
        raise bad_flag
    # A transform library that does not load prints an error, and the compiler then exits 0.
    if process.returncode != 0 or _ERROR.search(diagnostics):
        raise _failure(command, diagnostics, process.returncode).detailed(diagnostics)
    return diagnostics


@cache
def _try_flags(flags: tuple[str, ...]) -> None:
    """They come last here, so that one which lacks its value cannot take a flag of ours for it."""

    def run(*args: str | Path) -> str:
        return _run([compiler_path(), *args, *flags], DISPATCH_LIMITS, None, yielding=False)

    # An error in compiling is reported when it happens to the user's own program.
    with contextlib.suppress(CompileError), guardian.host_faults_named():
        if not writes_output(run):
            raise InputError(f"with the IREE flags {shlex.join(flags)}, {COMPILER} stops and writes nothing")


def _architectures(flags: tuple[str, ...]) -> set[str]:
    return architectures(
        lambda *args: _run([compiler_path(), *flags, *args], DISPATCH_LIMITS, None, yielding=False)
    )


def _wait(process: subprocess.Popen[bytes], watch: Watch) -> bytes:
    try:
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=POLL_SECONDS)[1]
            watch.check()
    except BaseException as error:
        with contextlib.suppress(psutil.NoSuchProcess):
            for linker in psutil.Process(process.pid).children(recursive=True):
                linker.kill()
        process.kill()
        so_far = process.communicate()[1]
        if isinstance(error, TunerError):
            error.detailed(so_far.decode(errors="replace"))
        raise


def _failure(command: list[str | Path], diagnostics: str, status: int) -> CompileError | ChildCrashError:
    if error := _ERROR.search(diagnostics):
        return CompileError(error["message"][:400], place=error["place"] or "")
    if status < 0:
        return compiler_crash([*map(str, command)], status, diagnostics)
    first_line = diagnostics.strip().partition("\n")[0][:400]
    return CompileError(first_line or f"{COMPILER} failed with {describe_exit(status)}")
