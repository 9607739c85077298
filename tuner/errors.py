"""Every exception that the tuner raises on purpose. Each message is one line that names the cause."""


class TunerError(Exception):
    """The work failed."""

    exit_status = 1


class InputError(TunerError):
    """An argument or a file cannot be used. Nothing was changed."""

    exit_status = 2


class CompileError(TunerError):
    """The compiler refused its input or crashed."""


class ChildTimeoutError(TunerError):
    """A child process ran past its time limit and was killed."""


class ChildCrashError(TunerError):
    """A child process died, or was killed for passing its memory limit."""
