"""Calls functions in a child interpreter, so that a crash or a hang in native code costs one call."""

import faulthandler
import importlib
import os
import subprocess
import sys
import tempfile
import threading
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

from tuner.errors import (
    ChildCrashError,
    HostError,
    TunerError,
    bug_from,
    host_fault,
    host_fault_in,
    traceback_of,
)
from tuner.log import log_failure
from tuner.toolchain import guardian
from tuner.toolchain.crashes import child_crash, last_words, program_calling, refuse_outside_kill
from tuner.toolchain.limits import POLL_SECONDS, Limits, Watch

_PACKAGE_PARENT = str(Path(__file__).parents[2])
_START = "import sys; sys.path.append(sys.argv[1]); from tuner.toolchain.child import serve; serve()"
_MOST_OUTPUT = 1 << 20


class Child:
    """One interpreter, started at the first call and again after a failure. Not thread-safe."""

    def __init__(self, stop: threading.Event | None = None) -> None:
        self._stop = stop
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def started(self) -> bool:
        return self._process is not None

    def call(self, function: str, *args: object, limits: Limits) -> Any:
        """`function` is `module:name`, so that this process never imports IREE's libraries."""
        with guardian.host_faults_named():
            process = self._process or self._start()
        watch = Watch(program_calling(function), process.pid, limits, self._stop)
        try:
            self._connection.send((function, args))
            while not self._connection.poll(POLL_SECONDS):
                watch.check()
            failed, value = self._connection.recv()
        except (EOFError, OSError) as error:
            try:
                failed, value = True, self._death(function, process, error)
            finally:
                self.close()
        except TunerError as error:
            failed, value = True, error.detailed(self._output())
        except BaseException:
            self.close()
            raise
        if failed:
            # A device error can leave the driver unusable for the rest of the process.
            self.close()
            if isinstance(value, HostError):
                raise guardian.host_error(fault) if (fault := host_fault_in(str(value))) else value
            log_failure(function, value)
            raise value
        return value

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._process = None
            self._connection.close()
            self._log.close()

    def __del__(self) -> None:
        self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _death(self, function: str, process: subprocess.Popen[bytes], error: Exception) -> ChildCrashError:
        """Raises HostError if the call is not to blame."""
        if fault := host_fault(error):
            raise guardian.host_error(fault)
        status, output = process.wait(), self._output()
        refuse_outside_kill(program_calling(function), status)
        if fault := host_fault_in(last_words(output)):
            raise guardian.host_error(fault)
        return child_crash(function, status, output)

    def _start(self) -> subprocess.Popen[bytes]:
        self._connection, theirs = Pipe()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  (lives as long as the child)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, _PACKAGE_PARENT, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                process_group=guardian.process_group(),
                # An idle BLAS thread spins, which would disturb a measurement on the CPU.
                env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
            )
        return self._process

    def _output(self) -> str:
        """The end of what the child has printed."""
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _MOST_OUTPUT))
        return self._log.read().decode(errors="replace")


def serve() -> None:
    faulthandler.enable()
    connection = Connection(int(sys.argv[2]))
    while True:
        try:
            function, args = connection.recv()
        except EOFError:
            os._exit(0)
        module, name = function.split(":")
        try:
            connection.send((False, getattr(importlib.import_module(module), name)(*args)))
        except TunerError as error:
            connection.send((True, error.detailed(error.details or traceback_of(error))))
        except MemoryError as error:
            connection.send((True, TunerError("this host is out of memory").detailed(traceback_of(error))))
        except Exception as error:
            connection.send((True, bug_from(error)))
