"""Upgrades old specs, then runs `check` on payloads built from the old matchers, and upgrades again.

PYTHONPATH=. python benchmarks/upgrade_specs.py OLD_SPEC... [--jobs N]
"""

import argparse
import contextlib
import json
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tuner.errors import InputError
from tuner.specs.porting.forms import stand_ins
from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.matched import matched_ops
from tuner.specs.staleness import read_spec
from tuner.workloads.payloads import payload_for

HEAD_SIZE = 64


def children_seconds() -> float:
    """The CPU time of all commands so far, with their compilers."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def tuner(*arguments: object) -> dict:
    """A command's JSON."""
    command = [sys.executable, "-m", "tuner", *map(str, arguments), "--json"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if not finished.stdout:
        sys.exit(finished.stderr)
    return json.loads(finished.stdout)


def payloads(spec: Path) -> str:
    """One function for each entry whose op can be read."""
    library, functions = read_spec(spec), []
    for number, entry in enumerate(library.entries):
        with contextlib.suppress(InputError):
            matched = matched_ops(read_entry(library, entry).pattern)[0]
            payload = payload_for(matched.problem(stand_ins(matched, HEAD_SIZE)))
            functions.append(payload.replace("@main", f"@entry{number}"))
    return "\n".join(functions)


def counted(printed: dict) -> str:
    return ", ".join(
        f"{n} {status}" for status, n in Counter(e["status"] for e in printed["entries"]).items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="+", type=Path)
    parser.add_argument("--jobs", default=1)
    arguments = parser.parse_args()
    for spec in arguments.specs:
        with tempfile.TemporaryDirectory() as folder:
            new, model = Path(folder, "new.mlir"), Path(folder, "model.mlir")
            before = children_seconds()
            upgraded = tuner("upgrade", spec, "-o", new, "--jobs", arguments.jobs)
            seconds = children_seconds() - before
            print(f"{spec.name}\n  upgrade: {counted(upgraded)}, in {seconds:.0f} CPU s", flush=True)
            if upgraded["spec"] is None:
                continue
            again = Path(folder, "again.mlir")
            tuner("upgrade", new, "-o", again, "--jobs", arguments.jobs)
            print(f"  again:   {'unchanged' if again.read_bytes() == new.read_bytes() else 'CHANGED'}")
            model.write_text(payloads(spec))
            checked = tuner("check", new, model, "--target", upgraded["target"], "--jobs", arguments.jobs)
            print(f"  check:   {counted(checked)}")
            for entry in upgraded["entries"] + checked["entries"]:
                if entry["status"] not in ("ported", "applied"):
                    print(f"    {entry['status']} {entry['name']}: {entry['reason']}", flush=True)


if __name__ == "__main__":
    main()
