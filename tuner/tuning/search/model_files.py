"""Gives a model what it needs besides its file: an import, its weights and its inputs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tuner.errors import COMPILE_FAILURES, InputError
from tuner.files.safetensors import check_float_types
from tuner.toolchain import guardian
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import has_byte_order_mark
from tuner.toolchain.importers import models
from tuner.toolchain.importers.models import ImportedModel, TorchModel
from tuner.toolchain.interfaces import parameter_sizes, read_interface
from tuner.tuning.progress import Progress
from tuner.tuning.settings import Settings
from tuner.values.numbers import counted
from tuner.values.parameters import Parameter, ParameterFile, ProgramInterface
from tuner.workloads.inputs import Input, parse_input, spelled
from tuner.workloads.workload import Workload


class ModelFiles:
    """Nothing outside a scratch folder changes before `complete` has checked all that the user gave."""

    def __init__(self, source: Path | TorchModel, settings: Settings, progress: Progress) -> None:
        self._source = source
        self._progress = progress
        self._inputs = tuple(map(parse_input, settings.inputs))
        self._parameters = tuple(ParameterFile.parse(text).absolute() for text in settings.parameters)
        self._sizes = parameter_sizes(self._parameters) if self._parameters else {}
        self._scratch = guardian.scratch_folder()
        self._imported: ImportedModel | None = None

    def close(self) -> None:
        self._scratch.cleanup()

    def path(self) -> Path:
        """A module has no file until it is imported."""
        if isinstance(self._source, Path):
            return self._source
        self._progress.stage(f"Importing {self._source.name}")
        self._imported = models.import_module(self._source, Path(self._scratch.name))
        return self._imported.path

    def complete(
        self, workload: Workload, compiler: Compiler, folder: Path, warn: Callable[[str], None]
    ) -> Workload:
        """An import moves to the run's `folder`, since the spec belongs to it."""
        assert isinstance(workload.source, Path)
        imported = self._imported or self._import(workload.source, folder, warn)
        if not imported and has_byte_order_mark(workload.source):
            warn(f"{workload.source} starts with a byte-order mark; iree-compile needs it saved without one")
        if self._inputs or self._parameters:
            self._check(compiler, imported.path if imported else workload.source, imported)
        inputs, parameters = self._inputs, self._parameters
        if imported:
            for missing in (path for path in imported.sources if not (parameters or Path(path).exists())):
                warn(f"the weights in {missing} are missing, so the model runs on made-up ones")
            kept = models.kept_in(folder.absolute(), imported)
            workload = replace(workload, source=kept.path)
            inputs, parameters = inputs or _examples(kept), parameters or kept.parameters
        sized = self._inputs or workload.is_length
        shapes = tuple(each.shape for each in inputs) if sized else ()
        return replace(workload, inputs=inputs, shapes=shapes, parameters=parameters)

    def _import(self, path: Path, folder: Path, warn: Callable[[str], None]) -> ImportedModel | None:
        if not models.needs_import(path):
            return None
        if earlier := models.earlier_import(folder.absolute()):
            return earlier
        self._progress.stage(f"Importing {path}")
        return models.import_file(path, Path(self._scratch.name), warn)

    def _check(self, compiler: Compiler, path: Path, imported: ImportedModel | None) -> None:
        try:
            interface = read_interface(compiler, path)
        except COMPILE_FAILURES as error:
            raise InputError(
                f"IREE cannot compile {'the imported model' if imported else path}: {error}"
            ) from None
        if self._inputs:
            _check_inputs(self._inputs, interface)
        if self._parameters:
            check_float_types(self._parameters, interface.parameters)
            _check_parameters(self._sizes, interface.parameters)


def _examples(imported: ImportedModel) -> tuple[Input, ...]:
    return tuple(
        replace(parse_input(text), shape=parse_input(swept).shape)
        for text, swept in zip(imported.inputs, imported.swept, strict=True)
    )


def _check_inputs(inputs: Sequence[Input], interface: ProgramInterface) -> None:
    if not interface.functions:
        raise InputError("--input does not apply: the model has no function that takes only tensors")
    for name, arguments in interface.functions.items():
        kinds = [spelled(argument.shape or (), argument.dtype) for argument in arguments]
        if len(inputs) != len(arguments):
            listed = f" ({', '.join(kinds)})" if kinds else ""
            needed = counted(len(arguments), "--input option")
            raise InputError(f"@{name} needs {needed}{listed}, but got {len(inputs)}")
        for number, (given, argument, kind) in enumerate(zip(inputs, arguments, kinds, strict=True), 1):
            sizes = argument.shape or ()
            fits = len(sizes) == len(given.shape) and all(
                size in (None, own) for size, own in zip(sizes, given.shape, strict=True)
            )
            if not fits or given.dtype != argument.dtype:
                raise InputError(f"argument {number} of @{name} is {kind}, but its --input is {given}")


def _check_parameters(sizes: dict[tuple[str, str], int], needed: Sequence[Parameter]) -> None:
    if not needed:
        raise InputError("--parameters does not apply: the model has no external weights")
    scopes = {scope for scope, _ in sizes}
    for parameter in needed:
        size, tensor = sizes.get(parameter.name), parameter.tensor
        if parameter.scope not in scopes:
            wanted = ParameterFile(parameter.scope, Path("FILE"))
            raise InputError(f"the model reads {parameter}, so it needs --parameters {wanted}")
        if size is None:
            raise InputError(f"the model reads {parameter}, which no file of --parameters holds")
        if size != tensor.byte_size:
            raise InputError(
                f"the model reads {parameter} as {spelled(tensor.shape, tensor.dtype)}, which is"
                f" {counted(tensor.byte_size, 'byte')}, but its file holds {size:,}"
            )
