"""The ops of `linalg`. Each is a nest of loops, with a map to each operand and a body."""

import itertools
import operator
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any

import numpy as np

from tuner.errors import NoReferenceError
from tuner.reference.scope import BlockScope
from tuner.reference.sums import Reduction
from tuner.reference.tensors import Indices, Numbers, Tensor, in_front, remembering
from tuner.values.graph import Affine, IndexingMap, IrOp, IrValue

_OPERATORS = {
    **{name: getattr(operator, name) for name in ("add", "mul", "mod", "floordiv")},
    "ceildiv": lambda a, b: -(-a // b),
}
_COMBINERS: dict[str, np.ufunc] = {
    **dict.fromkeys(("arith.addf", "arith.addi"), np.add),
    **dict.fromkeys(("arith.maximumf", "arith.maxsi"), np.maximum),
    **dict.fromkeys(("arith.minimumf", "arith.minsi"), np.minimum),
    **{"arith.maxnumf": np.fmax, "arith.minnumf": np.fmin},
    **{"arith.andi": np.bitwise_and, "arith.ori": np.bitwise_or},
}
# Of an operand, or of the terms of a reduction, in memory at once.
_MOST_ELEMENTS = 1 << 24


def affine(expression: Affine, variables: Mapping[str, Any]) -> Any:
    if isinstance(expression, int):
        return np.intp(expression)
    if isinstance(expression, str):
        return variables[expression]
    name, left, right = expression
    return _OPERATORS[name](affine(left, variables), affine(right, variables))


def indexed(operand: Tensor | Numbers, indexing: IndexingMap, loops: Mapping[str, np.ndarray]) -> Numbers:
    if isinstance(operand, Numbers):
        return operand
    return operand.at([np.asarray(affine(expression, loops)) for expression in indexing.results])


def loop_sizes(operands: Sequence[Tensor | Numbers], maps: Sequence[IndexingMap]) -> dict[str, int]:
    return {
        expression: size
        for operand, indexing in zip(operands, maps, strict=True)
        if isinstance(operand, Tensor)
        for expression, size in zip(indexing.results, operand.shape, strict=True)
        if isinstance(expression, str)
    }


def loops_at(indexing: IndexingMap, indices: Indices) -> dict[str, np.ndarray]:
    """The loops that produce these elements of a result."""
    if any(isinstance(expression, tuple) for expression in indexing.results):
        raise NoReferenceError("the reference cannot follow a result whose indices are computed")
    return {
        loop: index for loop, index in zip(indexing.results, indices, strict=True) if isinstance(loop, str)
    }


class LoopNest:
    def __init__(self, op: IrOp, operands: Sequence[Any], scope: BlockScope) -> None:
        self._op, self._operands, self._scope = op, operands, scope
        self._maps: Sequence[IndexingMap] = op.attributes["indexing_maps"]
        self._body, self._inputs = op.regions[0], len(operands) - len(op.results)
        self._sizes = loop_sizes(operands, self._maps)
        self._loops = [f"d{number}" for number in range(self._maps[0].dimensions)]
        self._reduced = [loop for loop in self._loops if loop not in self._maps[-1].results]
        self._producers = {result: inner for inner in self._body.ops for result in inner.results}
        self._compute = remembering(self._results_at)

    def results(self) -> list[Tensor]:
        def result(number: int) -> Tensor:
            initial, indexing = self._operands[self._inputs + number], self._maps[self._inputs + number]

            def at(indices: Indices) -> Numbers:
                loops = loops_at(indexing, indices)
                return self._compute([loops.get(loop, np.array(0)) for loop in self._loops])[number]

            return Tensor(initial.shape, initial.dtype, at)

        return [result(number) for number in range(len(self._op.results))]

    def _results_at(self, indices: Indices) -> list[Numbers]:
        loops = dict(zip(self._loops, indices, strict=True))
        yielded = self._body.ops[-1].operands
        if not self._reduced:
            return self._evaluate(yielded, loops, {})
        accumulators = self._body.arguments[self._inputs :]
        initial = self._evaluate(accumulators, loops, {})
        terms = [self._term(value, own) for value, own in zip(yielded, accumulators, strict=True)]
        if None in terms:
            return self._in_order(loops, initial)
        return [
            self._reduce(*term, loops, start)
            for term, start in zip(filter(None, terms), initial, strict=True)
        ]

    def _evaluate(
        self, wanted: Sequence[IrValue], loops: Mapping[str, np.ndarray], known: Mapping[IrValue, Numbers]
    ) -> list[Numbers]:
        """Runs as much of the body as the `wanted` values need."""
        needed, scope = self._needed(wanted), self._scope.inner(known, loops)
        for argument, operand, indexing in zip(self._body.arguments, self._operands, self._maps, strict=True):
            if argument in needed and argument not in known:
                scope.values[argument] = indexed(operand, indexing, loops)
        scope.run(op for op in self._body.ops if needed.intersection(op.results))
        return [scope.values[value] for value in wanted]

    def _needed(self, wanted: Sequence[IrValue]) -> set[IrValue]:
        needed = set(wanted)
        for op in reversed(self._body.ops):
            if needed.intersection(op.results):
                needed.update(
                    op.operands, *(inner.operands for block in op.regions for inner in block.walk())
                )
        return needed

    def _term(self, yielded: IrValue, accumulator: IrValue) -> tuple[np.ufunc, IrValue] | None:
        """How the body combines its accumulator with a value that depends on none, if it does."""
        op = self._producers.get(yielded)
        if op is None or op.name not in _COMBINERS or accumulator not in op.operands:
            return None
        term = op.operands[op.operands[0] is accumulator]
        independent = self._needed([term]).isdisjoint(self._body.arguments[self._inputs :])
        return (_COMBINERS[op.name], term) if independent else None

    def _in_order(self, loops: Mapping[str, np.ndarray], results: list[Numbers]) -> list[Numbers]:
        for step in itertools.product(*(np.arange(self._sizes[loop]) for loop in self._reduced)):
            known = dict(zip(self._body.arguments[self._inputs :], results, strict=True))
            at = {**loops, **dict(zip(self._reduced, map(np.asarray, step), strict=True))}
            results = self._evaluate(self._body.ops[-1].operands, at, known)
        return results

    def _reduce(
        self, combine: np.ufunc, term: IrValue, loops: Mapping[str, np.ndarray], initial: Numbers
    ) -> Numbers:
        product = self._producers.get(term)
        is_product = combine is np.add and product and product.name in ("arith.mulf", "arith.muli")
        factors = product.operands if product and is_product else (term,)
        reduction = Reduction(combine, term.dtype, initial, len(self._reduced), tracking=self._scope.tracking)
        for part in self._parts(loops, whole_terms=not is_product):
            lengths = [part[loop].shape for loop in self._reduced]
            reduction.add(*(numbers.spread(*lengths) for numbers in self._evaluate(factors, part, {})))
        return reduction.result()

    def _parts(
        self, loops: Mapping[str, np.ndarray], *, whole_terms: bool
    ) -> Iterator[dict[str, np.ndarray]]:
        """Splits the longest reduction loop, so that the operands fit in memory."""
        ranges = [np.arange(self._sizes[loop]) for loop in self._reduced]
        whole = {**loops, **dict(zip(self._reduced, in_front(list(loops.values()), ranges), strict=True))}
        groups = [self._loops] if whole_terms else [list(_variables(m.results)) for m in self._maps]
        size = max(prod(np.broadcast_shapes(*(whole[loop].shape for loop in group))) for group in groups)
        longest = max(self._reduced, key=self._sizes.__getitem__)
        if size:
            for part in np.array_split(whole[longest], min(-(-size // _MOST_ELEMENTS), self._sizes[longest])):
                yield {**whole, longest: part}


def _variables(expressions: Sequence[Affine]) -> Iterator[str]:
    for expression in expressions:
        if isinstance(expression, tuple):
            yield from _variables(expression[1:])
        elif isinstance(expression, str):
            yield expression
