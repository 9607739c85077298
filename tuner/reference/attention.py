"""Attention, with the keys in tiles and a running maximum, so that its memory is linear in the sequence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from tuner.errors import NoReferenceError
from tuner.reference import sums
from tuner.reference.arrays import float_limits, rounded
from tuner.reference.scope import BlockScope
from tuner.reference.structured import indexed, loop_sizes, loops_at
from tuner.reference.tensors import Indices, Numbers, Tensor, in_front, remembering
from tuner.values.dtypes import bits, short_name
from tuner.values.graph import IndexingMap, IrOp

NAMES = ("iree_linalg_ext.attention", "iree_linalg_ext.online_attention")
# What rounding the weights to the inputs' type may cost, as a share of an output's size plus a typical one's.
TOLERANCES = {"f16": 2e-2, "bf16": 8e-2, "f8": 0.35}

SCALE, MASK = 3, 4  # among the operands
_SCORES_AT_ONCE = 1 << 21
# A smaller weight changes nothing, and a denormal one slows the matrix product.
_LEAST_EXPONENT = -40
_LOG2_E = np.float32(np.log2(np.e))
_HIDDEN = np.finfo(np.float32).min
_BF16_EPSILON = 2.0**-7


@dataclass(frozen=True)
class Roles:
    """The operands' maps, and the loops over the head and over the keys."""

    maps: Sequence[IndexingMap]
    masked: bool
    head: list[str]
    keys: list[str]


def roles_of(op: IrOp) -> Roles:
    maps = op.attributes["indexing_maps"]
    inputs = len(maps) - len(op.results)
    summed = [loop for loop in maps[1].results if isinstance(loop, str) and loop not in maps[inputs].results]
    head = [loop for loop in summed if loop in maps[0].results]
    return Roles(maps[: inputs + 1], inputs == 5, head, [loop for loop in summed if loop not in head])


@dataclass(frozen=True)
class _Softmax:
    """The divided `result`, the largest score, and the sum of weights that may each be off by a `share`."""

    result: Numbers
    top: Any
    total: Any
    share: float | None = None

    def undivided(self) -> Numbers:
        values, total = self.result.values, self.sum()
        errors = self.result.bounds * total.values + np.abs(values) * total.bounds
        return self._numbers(values * total.values, errors)

    def maximum(self) -> Numbers:
        """IREE may round the factor of all scores to the queries' type."""
        exponent = self.top * _LOG2_E
        return self._numbers(exponent, (self.share or 0) * (1 + np.abs(exponent) / 4))

    def sum(self) -> Numbers:
        return self._numbers(self.total, (self.share or 0) * self.total)

    def _numbers(self, values: Any, errors: Any) -> Numbers:
        return Numbers(
            np.asarray(values, np.float32), None if self.share is None else np.asarray(errors, np.float32)
        )


class Attention:
    def __init__(self, op: IrOp, operands: Sequence[Any], scope: BlockScope) -> None:
        self._op, self._scope, self._roles = op, scope, roles_of(op)
        self._operands = operands[: len(self._roles.maps)]
        self._sizes = loop_sizes(self._operands, self._roles.maps)

    def result(self) -> Tensor:
        output = self._operands[-1]
        return Tensor(output.shape, output.dtype, remembering(lambda indices: self._at(indices).result))

    def parts(self) -> list[Tensor]:
        """The undivided result, the largest score as an exponent of two, and the sum of the weights."""
        output, query = self._operands[-1], self._operands[0]
        if self._roles.masked or bits(query.dtype) == 8 or "use_exp2" in str(self._op.attributes):
            raise NoReferenceError(
                "the reference cannot compute the running maximum that this attention returns"
            )
        rows = self._op.attributes["indexing_maps"][-1].results
        loops, at = self._roles.maps[-1].results, remembering(self._at)

        def of_row(indices: Indices) -> _Softmax:
            known = dict(zip(rows, indices, strict=True))
            return at([known.get(loop, np.zeros((), np.intp)) for loop in loops])

        shape = tuple(self._sizes[loop] for loop in rows)
        return [
            Tensor(output.shape, output.dtype, lambda indices: at(indices).undivided()),
            Tensor(shape, output.dtype, lambda indices: of_row(indices).maximum()),
            Tensor(shape, output.dtype, lambda indices: of_row(indices).sum()),
        ]

    def _at(self, indices: Indices) -> _Softmax:
        roles, output = self._roles, self._operands[-1]
        summed, axes = [*roles.head, *roles.keys], len(roles.keys)
        whole = loops_at(roles.maps[-1], indices)
        whole |= zip(
            summed, in_front(indices, [np.arange(self._sizes[loop]) for loop in summed]), strict=True
        )
        query = self._operand(0, whole, roles.head)
        scores = prod(query.values.shape[len(roles.head) :]) * prod(self._sizes[loop] for loop in roles.keys)
        longest = max(roles.keys, key=self._sizes.__getitem__)
        top, total, total_of_squares, weighted, sizes = np.float32(_HIDDEN), 0.0, 0.0, 0.0, []
        for part in np.array_split(whole[longest], min(-(-scores // _SCORES_AT_ONCE), self._sizes[longest])):
            loops = {**whole, longest: part}
            key, value = self._operand(1, loops, summed), self._operand(2, loops, roles.keys)
            weights = self._scores(sums.contract(query.values, key.values, len(roles.head)), loops)
            new_top = np.maximum(top, weights.max(axis=tuple(range(axes))))
            np.exp(
                np.maximum(np.subtract(weights, new_top, out=weights), _LEAST_EXPONENT, out=weights),
                out=weights,
            )
            shrink, top = np.exp(top - new_top), new_top
            total = total * shrink + weights.sum(axis=tuple(range(axes)))
            weighted = weighted * shrink + sums.contract(weights, value.values, axes)
            if self._scope.tracking:
                total_of_squares = total_of_squares * shrink**2 + sums.squares(weights, axes)
                sizes.append([*map(_size, (key, value)), *map(sums.relative_error, (key, value))])
        sees_a_key = top > _HIDDEN
        result = np.where(sees_a_key, weighted / total, 0)
        if not self._scope.tracking:
            return _Softmax(Numbers(rounded(result, output.dtype)), top, total)
        errors, share = self._errors(query, np.max(sizes, axis=0), result, total, total_of_squares)
        errors = np.where(sees_a_key, errors, np.inf).astype(np.float32)
        return _Softmax(Numbers(rounded(result, output.dtype), errors), top, total, share)

    def _operand(self, number: int, loops: Mapping[str, np.ndarray], summed: Sequence[str]) -> Numbers:
        numbers = indexed(self._operands[number], self._roles.maps[number], loops)
        return numbers.spread(*(loops[loop].shape for loop in summed))

    def _scores(self, products: np.ndarray, loops: Mapping[str, np.ndarray]) -> np.ndarray:
        body = self._op.regions[0]
        scores = Numbers(products * self._operands[SCALE].values)
        (scores,) = self._scope.inner({body.arguments[0]: scores}, loops).results_of(body)
        if not self._roles.masked:
            return np.asarray(scores.values)
        mask = indexed(self._operands[MASK], self._roles.maps[MASK], loops).values
        return np.asarray(
            scores.values + mask if mask.dtype.kind == "f" else np.where(mask, scores.values, -np.inf)
        )

    def _errors(self, query: Numbers, sizes: np.ndarray, result: np.ndarray, total: Any, squares: Any) -> Any:
        """Of the result, and then of a weight as a share of it.

        Weights that are all 0 or 1 survive any rounding, so such a query is held to f32's tolerance.
        """
        dtype, (key_size, value_size, key_error, value_error) = self._operands[0].dtype, sizes
        typical = np.sqrt(squares) / total * value_size
        drift = sums.relative_error(query) + key_error
        # IREE scales the queries and rounds them, which moves all powers of two alike.
        if (np.frexp(query.values)[0] % 0.5).any():
            drift += min(float(float_limits(dtype).eps), _BF16_EPSILON) / 2
        head = prod(self._sizes[loop] for loop in self._roles.head)
        spread = _size(query) * key_size * head**0.5 * abs(float(self._operands[SCALE].values))
        exact = (drift == 0) & (total - squares <= 1e-5 * total)
        wide = TOLERANCES.get(short_name(dtype), sums.F32_TOLERANCE)
        share = np.where(exact, sums.F32_TOLERANCE, wide + 4 * drift * spread) + 2 * value_error
        rounding = float(float_limits(self._operands[-1].dtype).eps)
        typical = np.where(exact, typical, np.maximum(typical, typical.mean()))
        return (share + rounding) * np.abs(result) + share * typical, float(np.max(wide + 4 * drift * spread))


def _size(numbers: Numbers) -> float:
    return float(np.sqrt(sums.squares(numbers.values, numbers.values.ndim) / numbers.values.size))
