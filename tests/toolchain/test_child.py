import os

import psutil
import pytest

from tuner.errors import ChildCrashError, ChildTimeoutError
from tuner.toolchain.child import Child
from tuner.toolchain.limits import Limits

PATIENT = Limits(60)


@pytest.mark.parametrize(
    ("code", "limits", "error", "cause"),
    [
        ("import os; os.kill(os.getpid(), 11)", PATIENT, ChildCrashError, "signal 11"),
        ("raise RuntimeError('device lost')", PATIENT, ChildCrashError, "RuntimeError: device lost"),
        ("import time; time.sleep(60)", Limits(0.3), ChildTimeoutError, "no result within"),
        ("while True: pass", Limits(60, cpu_seconds=0.5), ChildTimeoutError, "CPU seconds"),
        (
            "import time; held = b'x' * (200 << 20); time.sleep(60)",
            Limits(60, memory_bytes=100 << 20),
            ChildCrashError,
            "memory limit",
        ),
    ],
)
def test_a_fault_costs_one_call_and_leaves_no_process(code, limits, error, cause):
    with Child() as child:
        first = child.call("os:getpid", limits=PATIENT)
        with pytest.raises(error, match=cause):
            child.call("builtins:exec", code, {}, limits=limits)
        assert not psutil.pid_exists(first)
        assert child.call("os:getppid", limits=PATIENT) == os.getpid()
