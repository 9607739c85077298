"""Compiles a random sample of each script space, and prints the share that builds.

python benchmarks/script_compile_rate.py [SAMPLES]
"""

import random
import sys
import tempfile
from pathlib import Path

from tuner.errors import TunerError
from tuner.files.targets import load_target
from tuner.schedules.space import legal_configs
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.toolchain.compiler import DISPATCH_LIMITS, Compiler
from tuner.toolchain.dispatches import read_program
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

CASES = [
    ("mi300x", Request("attention", "2x10x4096x64", "f16")),
    ("mi300x", Request("attention", "2x10x4096x64", "f8", layout="sdxl")),
    ("mi300x", Request("matmul", "1024x1024x1024", "f32")),
    ("mi300x", Request("matmul", "2048x10240x1280", "f16", transpose_b=True)),
    ("mi300x", Request("matmul", "2x1024x1280x5120", "i8")),
    ("cpu", Request("matmul", "384x640x512", "f32", transpose_b=True)),
]


def measure(target_name: str, request: Request, samples: int, folder: Path) -> str:
    target = load_target(target_name)
    compiler, workload = Compiler(target), workload_for(request, target)
    source, spec = folder / "payload.mlir", folder / "spec.mlir"
    source.write_text(str(workload.source))
    (problem,) = (
        dispatch.problem for dispatch in read_program(compiler, source).dispatches if dispatch.problem
    )
    space = legal_configs(problem, target, "script")
    chosen, built = random.Random(0).sample(space, min(samples, len(space))), 0
    for config in chosen:
        spec.write_text(render_library([render_entry(problem, target, config)]))
        try:
            compiler.run(source, "-o", folder / "out.vmfb", spec=spec, limits=DISPATCH_LIMITS)
            built += 1
        except TunerError as error:
            print(f"{config}: {error}", file=sys.stderr)
    return f"{target_name} {workload.name}: {built} of {len(chosen)} compile, from a space of {len(space)}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for target_name, request in CASES:
            samples = int(sys.argv[1]) if sys.argv[1:] else 10
            print(measure(target_name, request, samples, Path(scratch)), flush=True)
