"""Imports a model into a folder, in a child process, and knows when a folder's import is still good."""

import contextlib
import importlib.metadata
import importlib.util
import json
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tuner.errors import ChildCrashError, InputError
from tuner.files.reading import check_readable
from tuner.files.temporaries import remove_abandoned, temporary
from tuner.files.writing import write_atomically, writing
from tuner.toolchain import guardian
from tuner.toolchain.child import Child
from tuner.toolchain.compiler import PROGRAM_LIMITS
from tuner.toolchain.installation import iree_version
from tuner.values.parameters import ParameterFile
from tuner.version import __version__

MODEL_FILE, WEIGHTS_FILE, SCOPE = "model.mlir", "model.irpa", "model"

_RECORD_FILE = "import.json"
_LISTS = ("examples", "swept", "sources")


@dataclass(frozen=True)
class _Format:
    """`package` is also the name of the extra that installs it."""

    package: str
    module: str
    warning: str = ""


_FORMATS = {
    ".onnx": _Format("onnx", "from_onnx"),
    ".pt2": _Format(
        "torch", "from_torch", "a .pt2 file can run code when it is loaded, so use only one that you trust"
    ),
}


@dataclass(frozen=True)
class TorchModel:
    """An `nn.Module` or an `ExportedProgram`, with what `torch.export.export` needs."""

    module: Any
    example_inputs: Any = None
    dynamic_shapes: Any = None

    @property
    def name(self) -> str:
        return type(self.module).__name__


@dataclass(frozen=True)
class ImportedModel:
    """`sources` are the files that it is from.

    `examples` are the types of its example inputs, as in `1x8xf16`, and `swept` the same with ? for a length.
    """

    folder: Path
    has_weights: bool
    examples: tuple[str, ...] = ()
    swept: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        return self.folder / MODEL_FILE

    @property
    def parameters(self) -> tuple[ParameterFile, ...]:
        return (ParameterFile(SCOPE, self.folder / WEIGHTS_FILE),) if self.has_weights else ()

    @property
    def inputs(self) -> tuple[str, ...]:
        """As `--input` spells them."""
        return tuple(f"{kind}=@{example_file(self.folder, n)}" for n, kind in enumerate(self.examples))

    @property
    def files(self) -> list[Path]:
        examples = (example_file(self.folder, number) for number in range(len(self.examples)))
        return [*examples, *(file.path for file in self.parameters), self.path]


def example_file(folder: Path, number: int) -> Path:
    return folder / f"input_{number}.bin"


def needs_import(path: Path) -> bool:
    return path.suffix.lower() in _FORMATS


def import_warning(path: Path) -> str:
    kind = _FORMATS.get(path.suffix.lower())
    return f"{path}: {kind.warning}" if kind and kind.warning else ""


def import_file(path: Path, folder: Path, warn: Callable[[str], None]) -> ImportedModel:
    check_readable(path, sys.maxsize)
    kind = _FORMATS[path.suffix.lower()]
    if importlib.util.find_spec(kind.package) is None:
        raise InputError(
            f"importing {path} needs the extra `{kind.package}`: pip install {kind.package},"
            f" or pip install '.[{kind.package}]' in the tuner's source folder"
        )
    if warning := import_warning(path):
        warn(warning)
    with Child() as child:
        return _called(child, f"{kind.module}:import_file", str(path), path.absolute(), folder.absolute())


@contextlib.contextmanager
def as_mlir(paths: Iterable[Path], warn: Callable[[str], None]) -> Iterator[dict[Path, Path]]:
    """Maps a file that IREE can compile to each of `paths`. Imports last as long as the context."""
    with contextlib.ExitStack() as stack:
        sources = {}
        for path in dict.fromkeys(paths):
            if needs_import(path):
                folder = Path(stack.enter_context(guardian.scratch_folder()))
                sources[import_file(path, folder, warn).path] = path
            else:
                sources[path] = path
        try:
            yield sources
        except InputError as error:
            raise InputError(with_originals(str(error), sources)) from None


def with_originals(text: str, sources: Mapping[Path, Path]) -> str:
    """Names the user's files in place of their imports."""
    for source, path in sources.items():
        text = (
            text if source == path else str(path).join(re.split(rf"{re.escape(str(source))}(?::\d+)?", text))
        )
    return text


def import_module(model: TorchModel, folder: Path) -> ImportedModel:
    """A module may not pickle, so it is exported in this process, while the child loads PyTorch."""
    from tuner.toolchain.importers.exporting import save_exported

    with guardian.scratch_folder() as scratch, Child() as child, ThreadPoolExecutor(1) as thread:
        started = thread.submit(child.call, f"{__package__}.from_torch:start", limits=PROGRAM_LIMITS)
        saved = Path(scratch) / "exported.pt2"
        save_exported(model, saved)
        started.result()
        return _called(child, "from_torch:import_exported", model.name, saved, folder.absolute())


def kept_in(folder: Path, imported: ImportedModel) -> ImportedModel:
    """Moves an import to a run's folder. The record is written last, so it never vouches for a part."""
    if imported.folder == folder:
        return imported
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        remove_abandoned(folder)
        (folder / _RECORD_FILE).unlink(missing_ok=True)
        for path in imported.files:
            with temporary(folder, b"") as staged:
                shutil.move(path, staged)
                staged.replace(folder / path.name)
    kept = replace(imported, folder=folder)
    if kept.sources:
        write_atomically(folder / _RECORD_FILE, json.dumps(_record(kept), indent=2) + "\n")
    return kept


def earlier_import(folder: Path) -> ImportedModel | None:
    """The one in `folder`, unless a file or a package that it depends on has changed."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / _RECORD_FILE).read_bytes())
        found = ImportedModel(folder, record["has_weights"], *(tuple(record[name]) for name in _LISTS))
        if record == _record(found):
            return found
    return None


def _record(imported: ImportedModel) -> dict[str, Any]:
    return {
        "has_weights": imported.has_weights,
        **{name: list(getattr(imported, name)) for name in _LISTS},
        "stamps": [*_stamps(map(Path, imported.sources)), *_stamps(imported.files)],
        "versions": [__version__, iree_version(), *(_version(kind.package) for kind in _FORMATS.values())],
    }


def _stamps(paths: Iterable[Path]) -> list[list[int]]:
    return [[path.stat().st_size, path.stat().st_mtime_ns] if path.exists() else [] for path in paths]


def _version(package: str) -> str:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return ""


def _called(child: Child, function: str, name: str, source: Path, folder: Path) -> ImportedModel:
    try:
        imported: ImportedModel = child.call(
            f"{__package__}.{function}", name, source, folder, limits=PROGRAM_LIMITS
        )
    except ChildCrashError as error:
        raise InputError(f"cannot import {name}: {error}") from None
    return imported
