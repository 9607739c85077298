"""Compiles one dispatch with one spec, or verifies a spec alone."""

import contextlib
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from tuner.errors import COMPILE_FAILURES, CompileError
from tuner.toolchain import guardian
from tuner.toolchain.compiler import DISPATCH_LIMITS, NO_THREADS, Compiler
from tuner.toolchain.dispatches import compilable
from tuner.toolchain.kernel_stats import read_kernel
from tuner.values.kernel import KernelStats

# A search gives up on a slow candidate. The default and the entries of a deployment are waited for.
PATIENT_CPU_SECONDS = 180.0

_FROM_SOURCES = "--compile-from=executable-sources"
_PRODUCTS = {
    "kernel": ("--compile-mode=hal-executable",),
    "module": (_FROM_SOURCES,),
    "assembly": (_FROM_SOURCES, "--compile-to=hal", "--mlir-elide-elementsattrs-if-larger=8"),
}
_GRID = re.compile(r"hal\.command_buffer\.dispatch<.* workgroups\(\[%c(\d+)\w*, %c(\d+)\w*, %c(\d+)\w*\]\)")
_EXECUTABLE = re.compile(r'^[ \t]*hal\.executable (?:\w+ )?@(?:"[^"]*"|[\w$.-]+)', re.MULTILINE)
_BATCH = 64


@dataclass(frozen=True)
class BuildJob:
    """The `source` of a kernel is a dispatch's executable, and that of the other products is its harness."""

    compiler: Compiler
    source: str
    spec: str | None
    product: Literal["kernel", "module", "assembly"]
    cpu_seconds: float | None = DISPATCH_LIMITS.cpu_seconds

    @property
    def product_flags(self) -> tuple[str, ...]:
        return _PRODUCTS[self.product]


@dataclass(frozen=True)
class Build:
    """`configured` is the dispatch's IR once the spec has run on it. `grid` counts the workgroups."""

    kernel: KernelStats
    configured: str
    module: bytes = b""
    assembly: str = ""
    grid: tuple[int, ...] = ()


def build(job: BuildJob, stop: threading.Event | None = None) -> Build:
    with guardian.scratch_folder() as scratch:
        folder = Path(scratch)
        dumps, output = folder / "dumps", folder / "output"
        kinds = ["configurations", "binaries", *(["intermediates"] if job.compiler.target.is_gpu else [])]
        dump_flags = [f"--iree-hal-dump-executable-{kind}-to={dumps}" for kind in kinds]
        _run(job, folder, stop, *job.product_flags, *dump_flags, "-o", output)
        built = Build(
            read_kernel(job.compiler.target.backend, dumps),
            "".join(path.read_text(errors="replace") for path in sorted(dumps.glob("configured_*.mlir"))),
            output.read_bytes() if job.product == "module" else b"",
        )
        if job.product != "assembly":
            return built
        if (grid := _GRID.search(output.read_text(errors="replace"))) is None:
            raise CompileError("the number of its workgroups is known only on a device")
        assembly = "".join(path.read_text(errors="replace") for path in dumps.glob("*.rocmasm"))
        return replace(built, assembly=assembly, grid=tuple(map(int, grid.groups())))


def configure(compiler: Compiler, executable: str, spec: str, stop: threading.Event | None = None) -> str:
    """Stops once the spec has run, which takes a tenth of a build."""
    with guardian.scratch_folder() as scratch:
        job, output = (
            BuildJob(compiler, executable, spec, "kernel", PATIENT_CPU_SECONDS),
            Path(scratch) / "output",
        )
        _run(job, Path(scratch), stop, _FROM_SOURCES, "--compile-to=executable-configurations", "-o", output)
        return output.read_text(errors="replace")


def configure_all(compiler: Compiler, executables: Sequence[str], spec: str) -> list[str]:
    """As `configure` for each. They share compiles, since loading a large spec costs more than running it."""
    batches = (executables[start : start + _BATCH] for start in range(0, len(executables), _BATCH))
    return [configured for batch in batches for configured in _configure_together(compiler, batch, spec)]


def _configure_together(compiler: Compiler, executables: Sequence[str], spec: str) -> list[str]:
    names = [f"hal.executable public @dispatch_{index}" for index in range(len(executables))]
    # Executables that define the same alias cannot share a file.
    with contextlib.suppress(*COMPILE_FAILURES):
        if len(executables) > 1:
            source = "\n".join(
                _EXECUTABLE.sub(n, text, 1) for n, text in zip(names, executables, strict=True)
            )
            configured = configure(compiler, source, spec)
            if [found.strip() for found in _EXECUTABLE.findall(configured)] == names:
                return _EXECUTABLE.split(configured)[1:]
    return [configure(compiler, executable, spec) for executable in executables]


def verify_spec(compiler: Compiler, spec: str) -> None:
    """Raises one of COMPILE_FAILURES unless IREE parses and verifies the text."""
    with guardian.scratch_folder() as folder:
        # IREE must run some stage. This one touches only executables, where earlier ones would tidy a script.
        stage = ("--compile-from=executable-configurations", "--compile-to=executable-targets")
        compiler.run(compilable(spec, Path(folder)), *stage)


def _run(job: BuildJob, folder: Path, stop: threading.Event | None, *args: str | Path) -> None:
    source, spec = folder / "source.mlir", folder / "spec.mlir"
    source.write_text(job.source, encoding="utf-8")
    if job.spec is not None:
        spec.write_text(job.spec, encoding="utf-8")
    job.compiler.run(
        source,
        *args,
        NO_THREADS,
        spec=None if job.spec is None else spec,
        limits=replace(DISPATCH_LIMITS, cpu_seconds=job.cpu_seconds),
        stop=stop,
        yielding=job.product == "module" and job.compiler.target.is_gpu,
    )
