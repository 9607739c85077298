"""Keeps the processes that read IREE's IR, because importing the bindings costs more than most reads."""

import threading
import weakref
from collections import deque

from tuner.toolchain.child import Child

# The readers of threads that have ended. One that is pushed out of here ends too.
_spare: deque[Child] = deque(maxlen=2)
_local = threading.local()


class _Lease:
    """Lives as long as its thread."""

    def __init__(self) -> None:
        try:
            self.reader = _spare.pop()
        except IndexError:
            self.reader = Child()
        weakref.finalize(self, _spare.append, self.reader)


def ir_reader() -> Child:
    """This thread's own."""
    if not hasattr(_local, "lease"):
        _local.lease = _Lease()
    reader: Child = _local.lease.reader
    return reader
