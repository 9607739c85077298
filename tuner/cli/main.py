"""The `tuner` command's entry point. It imports next to nothing, so that it sees an early Ctrl-C too."""

import io
import os
import signal
import sys
from collections.abc import Sequence

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Without `arguments` it is the whole process, and takes over its signals."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    resumes = "; the same command resumes the search" if "search" in words[:1] else ""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    stops = [stop for stop in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(stop) != signal.SIG_IGN]
    try:
        for stop in stops if arguments is None else ():
            signal.signal(stop, interrupt)
        _prepare_process()
        from tuner.cli.app import run

        status = run(words, resumes)
    except BaseException as error:
        # An interrupt in the middle of an import often comes out as another exception.
        if not (received or isinstance(error, KeyboardInterrupt)):
            raise
        status = _INTERRUPTED
    finally:
        # Python would answer a signal during its own shutdown with a traceback.
        for stop in stops if arguments is None else ():
            signal.signal(stop, signal.SIG_DFL)
    if status == _INTERRUPTED:
        print(f"error: interrupted{resumes}", file=sys.stderr)
    return status


def _prepare_process() -> None:
    # This process multiplies nothing large, and BLAS threads spin from the moment that NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A path that is not UTF-8 is printed with its own bytes, so that a shell can use it.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        is_unicode = sys.stdout.encoding.lower().startswith("utf")
        sys.stdout.reconfigure(errors="surrogateescape" if is_unicode else "backslashreplace")
