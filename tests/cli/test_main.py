"""The command as a process: Ctrl-C while it starts, and paths that are not UTF-8."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}
# Presses Ctrl-C at the first import of a module. Some libraries turn the interrupt into another exception.
INTERRUPTING = """
import runpy, signal, sys

class Interrupting:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise {error} from None

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupting())
{start}
"""
SCRIPT = "from tuner.cli.main import main; sys.exit(main())"
MODULE = "runpy.run_module('tuner', run_name='__main__')"


@pytest.mark.parametrize(
    ("start", "module", "error"),
    [
        (SCRIPT, "typer", "KeyboardInterrupt"),
        (MODULE, "tuner.errors", "KeyboardInterrupt"),
        (SCRIPT, "yaml", "ImportError"),
    ],
    ids=["script", "module", "disguised"],
)
def test_ctrl_c_during_the_imports_is_one_line(start, module, error):
    program = INTERRUPTING.format(start=start, module=module, error=error)
    done = subprocess.run([sys.executable, "-c", program, "devices"], env=ENVIRONMENT, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"error: interrupted\n")


def test_paths_in_latin_1_work_and_are_printed_with_their_own_bytes(tmp_path):
    folder = tmp_path / os.fsdecode("café".encode("latin-1"))
    folder.mkdir()
    options = ["--target", "mi355x", "--device", "none", "--schedule", "config", "--trials", "1"]
    model = folder / f"{folder.name}.mlir"
    model.write_bytes((ROOT / "tests/models/mlp_stablehlo.mlir").read_bytes())

    printed = subprocess.check_output(
        [sys.executable, "-m", "tuner", "search", "model", model, *options, "--out", folder],
        env={**ENVIRONMENT, "TMPDIR": str(folder), "PYTHONIOENCODING": "utf-8:strict"},
    )

    use = next(line for line in os.fsdecode(printed).splitlines() if "iree-compile " in line)
    words = shlex.split(use.partition("iree-compile ")[2])
    spec = next(word.partition("=")[2] for word in words if "tuning-spec-path" in word)
    assert str(model) in words and Path(spec).is_file() and Path(spec).is_relative_to(folder)
