"""Every exception that the tuner raises on purpose. Each message is one line that names the cause."""


class TunerError(Exception):
    """The work failed."""

    exit_status = 1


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

    def __reduce__(self) -> tuple[type["CompileError"], tuple[str, str]]:
        return CompileError, (str(self), self.place)


class DeviceLostError(TunerError):
    """Every worker that held a device has left the cluster."""


class ChildTimeoutError(TunerError):
    """A child process ran past its time limit and was killed."""


class ChildCrashError(TunerError):
    """A child process died, or was killed for passing its memory limit."""


# The ways in which one compile or measurement can go wrong while the rest of a run goes on.
COMPILE_FAILURES = (CompileError, ChildCrashError, ChildTimeoutError)
