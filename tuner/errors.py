"""Every exception that the tuner raises on purpose. Each message is one line that names the cause."""

import errno
import os
import traceback
from typing import Self

_MOST_DETAILS = 1 << 20
# No space, a quota or a limit on a file's size; too many open files; no more processes; a failing disk.
_HOST_ERRNOS = (
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG),
    *(errno.EMFILE, errno.ENFILE, errno.EAGAIN),
    *(errno.EROFS, errno.EIO),
)
_NO_THREAD = "can't start new thread"


class TunerError(Exception):
    """The work failed. `details` is the whole of what the compiler or a child process said."""

    exit_status = 1
    details = ""

    def detailed(self, details: str) -> Self:
        self.details = clipped(details, _MOST_DETAILS)
        return self


class InternalError(TunerError):
    """A bug in the tuner, which says nothing about a config. `details` is its traceback."""


class InputError(TunerError):
    """An argument or a file cannot be used. Nothing was changed."""

    exit_status = 2


class IllegalConfigError(InputError):
    """A config breaks a rule of its pipeline or of the hardware. The message is the rule."""


class EmptySpaceError(TunerError):
    """No config is legal for a problem."""


class CompileError(TunerError):
    """The compiler refused its input. `place` is the `file:line` that it blames, if any."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(message)
        self.place = place


class NoReferenceError(TunerError):
    """The right answer cannot be computed. This says nothing about a kernel."""


class DeviceLostError(TunerError):
    """Every worker that held a device has left the cluster."""


class ChildTimeoutError(TunerError):
    """A child process ran past its time limit and was killed."""


class ChildDeadlockError(ChildTimeoutError):
    """A child process that has nothing to wait for stopped using the CPU, and was killed."""


class ChildCrashError(TunerError):
    """A child process died, was killed for passing its memory limit, or got an error from its device."""


class HostError(OSError):
    """This host is out of something, or killed a child. It ends the run, and is held against no config.

    It is no TunerError, so that it passes every handler that would skip one trial or one dispatch.
    """


# The ways in which one compile or measurement can go wrong while the rest of a run goes on.
COMPILE_FAILURES = (CompileError, ChildCrashError, ChildTimeoutError)


def host_fault(error: BaseException | None) -> str:
    """The fault of the host that `error` is or stems from, if any."""
    while error is not None:
        if isinstance(error, HostError):
            return str(error)
        if isinstance(error, OSError) and error.errno in (*_HOST_ERRNOS, errno.ENOMEM):
            return os.strerror(error.errno)
        if isinstance(error, RuntimeError) and str(error) == _NO_THREAD:
            return "cannot start a thread: this host allows no more"
        error = error.__context__
    return ""


def host_fault_in(output: str) -> str:
    """The fault of the host that a child process complains of, if any."""
    return next((words for words in map(os.strerror, _HOST_ERRNOS) if words in output), "")


def bug_from(error: BaseException) -> InternalError | HostError:
    if fault := host_fault(error):
        return HostError(fault)
    return InternalError(f"a bug in the tuner: {one_line(error)}").detailed(traceback_of(error))


def one_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {message_of(error, 400)}"


def message_of(error: BaseException, limit: int = 300) -> str:
    return " ".join(str(error).split())[:limit]


def traceback_of(error: BaseException) -> str:
    return "".join(traceback.format_exception(error))


def clipped(text: str, limit: int) -> str:
    """Keeps both ends: a compiler's first error is the cause, and so is a traceback's last line."""
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters are left out]\n{text[-half:]}"
