"""A fault of the host ends a run with one line, and is held against no config."""

import errno
import os
import subprocess
from pathlib import Path

import pytest

from tuner.errors import CompileError, HostError
from tuner.toolchain import guardian
from tuner.toolchain.child import Child
from tuner.toolchain.limits import Limits

SEARCH = "search matmul --shape 32x32x64 --target mi355x --device none --schedule config --trials 1 --json"
FULL = "echo 'LLVM ERROR: IO failure on output stream: No space left on device' >&2; exit 1"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (FULL, "cannot write in the temporary folder /"),
        ("kill -9 $$", "iree-compile was killed from outside the tuner (signal 9"),
        (errno.EAGAIN, "cannot start a process or open a file: Resource temporarily unavailable"),
        (errno.EMFILE, "Too many open files"),
    ],
    ids=["disk", "kill", "fork", "files"],
)
def test_the_same_command_tries_the_config_again(cli, monkeypatch, fault, cause):
    real = subprocess.Popen

    def start(command, **options):
        if not any("tuning-spec-path" in str(argument) for argument in command):
            return real(command, **options)
        if isinstance(fault, int):
            raise OSError(fault, os.strerror(fault))
        return real(["/bin/sh", "-c", fault], **options)

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", start)
        ran = cli(*SEARCH.split(), "--cache-size", 0)
    assert (ran.status, ran.out) == (1, "") and ran.err.splitlines()[-1].count(cause) == 1
    assert [(row["trial"], row["status"]) for row in cli(*SEARCH.split()).rows] == [("0", "ok")]


def test_any_failure_in_a_full_folder_is_the_disks():
    with pytest.raises(HostError, match="No space left"), guardian.scratch_folder() as folder:
        (Path(folder) / "room").symlink_to("/dev/full")
        raise CompileError("the compiler wrote 0 kernels")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import os; os.kill(os.getpid(), 9)", "signal 9"),
        ("open('/dev/full', 'wb', 0).write(b'x')", "No space left"),
    ],
)
def test_a_childs_call_is_not_to_blame(code, cause):
    with Child() as child, pytest.raises(HostError, match=cause):
        child.call("builtins:exec", code, {}, limits=Limits(60))
