"""What a whole program should return, and whether another result is close enough to that."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tuner.reference import attention, interpreter
from tuner.reference.accuracy import mismatch, within
from tuner.reference.arrays import rounded
from tuner.reference.scope import BlockScope
from tuner.reference.sums import F32_TOLERANCE
from tuner.reference.tensors import Numbers, Tensor, evaluate, stored
from tuner.values.dtypes import short_name
from tuner.values.graph import IrBlock, IrOp, IrValue
from tuner.values.parameters import Parameter

# An op's bound on its error is about this many standard deviations.
_DEVIATIONS = 5
# Floats that are compared or rounded to integers fall on either side now and then.
_FLIPS, _MOST_FLIPS = 0.01, 0.25
_STEPS = ("arith.fptosi", "arith.fptoui", "math.floor", "math.ceil", "math.round", "math.roundeven")


def allowed_errors(expected: np.ndarray, precision: str) -> np.ndarray:
    """A share of each element's size plus that of a typical one near it, by the narrowest type in use."""
    sizes = np.abs(np.nan_to_num(expected.astype(np.float32), posinf=0, neginf=0))
    return np.asarray(
        (sizes + _typical(sizes)) * attention.TOLERANCES.get(short_name(precision), F32_TOLERANCE)
    )


def plain_mismatch(actual: Sequence[np.ndarray], expected: Sequence[np.ndarray], precision: str) -> str:
    for output, right in zip(actual, expected, strict=True):
        whole = right.dtype.kind in "biu"
        numbers = (
            Numbers(right) if whole else Numbers(right.astype(np.float32), allowed_errors(right, precision))
        )
        if fault := mismatch(output, numbers):
            return fault
    return ""


class ProgramReference:
    """Bounds on errors would grow from layer to layer until they allowed anything, so none are carried."""

    def __init__(
        self,
        graph: IrBlock,
        inputs: Sequence[Tensor],
        precision: str,
        weights: Mapping[Parameter, Tensor] | None = None,
        outputs: Sequence[np.ndarray] = (),
        shaken: Sequence[np.ndarray] = (),
    ) -> None:
        """`outputs` and `shaken` are those of an earlier reference with the same arguments."""
        self._graph, self._inputs, self._precision = graph, inputs, precision
        self._weights = weights or {}
        self.outputs = list(outputs) or _run(graph, inputs, self._weights, None)
        self._shaken = list(shaken)

    def mismatch(self, actual: Sequence[np.ndarray]) -> str:
        """A program that amplifies rounding gets the room that it is seen to need."""
        if not plain_mismatch(actual, self.outputs, self._precision):
            return ""
        for output, right, shaken in zip(actual, self.outputs, self.shaken(), strict=True):
            if right.dtype.kind == "f":
                moved = np.abs(np.nan_to_num(shaken - right, posinf=0, neginf=0))
                errors = allowed_errors(right, self._precision) + _DEVIATIONS * _typical(moved) + moved
                expected, room = Numbers(right, errors), self._flips(*_STEPS)
            else:
                expected = Numbers(right)
                room = _DEVIATIONS * float(np.mean(shaken != right)) + self._flips(*_STEPS, "arith.cmpf")
            if output.shape != right.shape or np.mean(~within(output, expected)) > min(room, _MOST_FLIPS):
                return mismatch(output, expected)
        return ""

    def quick_mismatch(self, actual: Sequence[np.ndarray]) -> str:
        """Gives that room only if it is known already."""
        return (
            self.mismatch(actual) if self._shaken else plain_mismatch(actual, self.outputs, self._precision)
        )

    def shaken(self) -> list[np.ndarray]:
        """The outputs with random rounding errors, which take several times as long."""
        self._shaken = self._shaken or _run(
            self._graph, self._inputs, self._weights, np.random.default_rng(0)
        )
        return self._shaken

    def _flips(self, *names: str) -> float:
        return _FLIPS * any(op.name in names for op in self._graph.walk())


def _typical(sizes: np.ndarray) -> Any:
    """Rounding errors grow with the terms of a sum, so a small element among large ones gets more room."""
    rows = np.square(np.atleast_1d(sizes), dtype=np.float64).mean(axis=-1, keepdims=True)
    return np.sqrt(np.maximum(rows, rows.mean())).astype(np.float32)


def _run(
    graph: IrBlock,
    inputs: Sequence[Tensor],
    weights: Mapping[Parameter, Tensor],
    noise: np.random.Generator | None,
) -> list[np.ndarray]:
    """With `noise`, each op's results are moved at random, as a kernel's own rounding would move them."""
    last_uses = _last_uses(graph)

    def computed(result: Tensor) -> Tensor:
        numbers = evaluate(result)
        if noise is None or numbers.errors is None or numbers.values.dtype.kind != "f":
            return stored(numbers.values, result.dtype)
        shift = np.nan_to_num(numbers.errors, posinf=0) * noise.standard_normal(result.shape, np.float32)
        return stored(rounded(numbers.values + shift / _DEVIATIONS, result.dtype), result.dtype)

    def execute(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Sequence[Any]:
        if isinstance(parameter := op.attributes.get("value"), Parameter) and parameter in weights:
            return [weights[parameter]]
        results = interpreter.execute(op, operands, scope)
        if "indexing_maps" in op.attributes:
            results = [computed(result) for result in results]
        for value in last_uses.get(op, ()):
            del scope.values[value]
        return results

    arguments = BlockScope(execute, tracking=noise is not None).inner(
        dict(zip(graph.arguments, inputs, strict=True))
    )
    with np.errstate(all="ignore"):
        return [evaluate(result).values for result in arguments.results_of(graph)]


def _last_uses(block: IrBlock) -> dict[IrOp, list[IrValue]]:
    """The tensors that can be freed after each op of a function, and of those that it calls."""
    own, found = {result for op in block.ops for result in op.results if result.shape}, {}
    for op in reversed(block.ops):
        inner = [nested for region in op.regions for nested in region.walk()]
        found[op] = list(own.intersection(value for user in (op, *inner) for value in user.operands))
        own.difference_update(found[op])
        found |= _last_uses(op.regions[0]) if op.name == "util.call" and op.regions else {}
    return found
