import os

import psutil
import pytest

from tuner.errors import ChildCrashError, ChildTimeoutError, InternalError
from tuner.toolchain.child import Child
from tuner.toolchain.limits import Limits

PATIENT = Limits(60)


@pytest.mark.parametrize(
    ("code", "limits", "error", "cause"),
    [
        ("import os; os.kill(os.getpid(), 11)", PATIENT, ChildCrashError, "signal 11"),
        ("{}['tile']", PATIENT, InternalError, "a bug in the tuner: KeyError: 'tile'"),
        ("import time; time.sleep(60)", Limits(0.3), ChildTimeoutError, "no result within"),
        ("while True: pass", Limits(60, cpu_seconds=0.5), ChildTimeoutError, "within 1 CPU second$"),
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


def test_an_error_of_the_device_is_a_crash_with_its_traceback():
    code = "from tuner.toolchain.runtime import session; session('local-task://').load(b'no module')"
    with Child() as child, pytest.raises(ChildCrashError, match="ValueError") as raised:
        child.call("builtins:exec", code, {}, limits=PATIENT)
    assert "Traceback" in raised.value.details and "in load" in raised.value.details


def test_all_that_a_dying_child_printed_is_kept():
    code = "import os; os.write(2, b'first words\\nlast words\\n'); os.abort()"
    with Child() as child, pytest.raises(ChildCrashError, match=r"signal 6.*: last words$") as raised:
        child.call("builtins:exec", code, {}, limits=PATIENT)
    assert raised.value.details.startswith("first words\nlast words\nFatal Python error: Aborted")
