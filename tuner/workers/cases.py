"""What a device is asked to do. These values travel to other processes and hosts."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tuner.values.dispatch import Dispatch, EntryPoint
from tuner.values.graph import IrBlock
from tuner.values.measurement import NumbersCheck
from tuner.values.parameters import Parameter, ParameterFile
from tuner.workloads.inputs import Input
from tuner.workloads.masks import Mask
from tuner.workloads.workload import Recipe

_FURTHER_SETS = 2
_NO_CHECK = NumbersCheck()


@dataclass(frozen=True)
class Case:
    """A dispatch, and what decides its inputs. Each buffer has `copies` copies, used in turn.

    `baseline` is its untuned module, whose outputs serve if the reference cannot compute any.
    """

    key: str
    dispatch: Dispatch
    seed: int
    mask: Mask | None = None
    copies: int = 1
    baseline: bytes = b""

    @property
    def byte_size(self) -> int:
        """An estimate of what a device holds, with all sets of inputs."""
        return (self.copies + _FURTHER_SETS) * sum(buffer.byte_size for buffer in self.dispatch.buffers)


def case_of(
    dispatch: Dispatch, seed: int, mask: Mask | None = None, copies: int = 1, baseline: bytes = b""
) -> Case:
    key = hashlib.sha256(repr((dispatch.harness, seed, mask, copies)).encode()).hexdigest()
    return Case(key, dispatch, seed, mask, copies, baseline)


@dataclass(frozen=True)
class Timed:
    """`failure` is the crash or the hang that put it out of a race. It then has no samples."""

    samples_us: tuple[float, ...]
    check: NumbersCheck = _NO_CHECK
    failure: str = ""

    @property
    def undisturbed_us(self) -> float:
        """A trial's time. The compiles around it can only delay a sample."""
        return min(self.samples_us)


@dataclass(frozen=True)
class ReferenceRun:
    """`shaken` are the outputs with random rounding errors, if they have been computed."""

    inputs: Sequence[np.ndarray]
    outputs: Sequence[np.ndarray]
    shaken: Sequence[np.ndarray] = ()


@dataclass(frozen=True)
class EndToEndCase:
    """A whole program, without and with the spec. `untuned` is empty if there is no such build.

    Unless it has a recipe, `graphs` are its entry points, or the reason why the reference cannot have them.
    A dynamic function is among `entry_points` once for each length. `references` were computed beforehand.
    If `hurried`, the reference is not run again only to excuse the untuned build.
    `wrong_default` names a dispatch that IREE is known to get wrong with no spec.
    """

    entry_points: tuple[EntryPoint, ...]
    precision: str
    seed: int
    recipe: Recipe | None
    untuned: bytes
    tuned: bytes
    graphs: Mapping[str, IrBlock] | str
    inputs: tuple[Input, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    parameter_files: tuple[ParameterFile, ...] = ()
    devices: int = 1
    references: Mapping[EntryPoint, ReferenceRun | str] = field(default_factory=dict)
    hurried: bool = False
    wrong_default: str = ""

    @property
    def has_references(self) -> bool:
        known = (isinstance(self.references.get(entry), ReferenceRun) for entry in self.entry_points)
        return self.recipe is not None or all(known)
