"""Whatever is proven to be a band must be that band, element by element. The formulas are random."""

import operator
import random

import numpy as np
import pytest
from iree.compiler import ir

from tests.specs.attentions import generic
from tests.specs.samples import problem_of
from tuner.toolchain.ir.bands import read_band
from tuner.toolchain.ir.traversal import walk
from tuner.values.problem import Operand

SHAPE = HEADS, ROWS, KEYS = 2, 24, 20
PROBLEM = problem_of(
    "attention", [("batch", HEADS), ("m", ROWS), ("k2", KEYS)], ("f16", (0, 1)), ("f16", (0, 1))
)
MASK = Operand("i1", SHAPE, ("d0", "d1", "d2"))
INDICES = dict(zip(("%b", "%i", "%j"), np.indices(SHAPE), strict=True))


def unsigned(function):
    return lambda *values: function(*(value.astype(np.uint64) for value in values)).astype(np.int64)


ARITHMETIC = {"addi": operator.add, "subi": operator.sub}
BY_A_CONSTANT = {
    **ARITHMETIC,
    "muli": operator.mul,
    "remsi": np.fmod,
    "remui": unsigned(operator.mod),
    "divsi": lambda value, divisor: np.trunc(value / divisor).astype(np.int64),
    "floordivsi": operator.floordiv,
}
ORDERS = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge")}
PREDICATES = {
    "eq": operator.eq,
    "ne": operator.ne,
    **{f"s{name}": order for name, order in ORDERS.items()},
    **{f"u{name}": unsigned(order) for name, order in ORDERS.items()},
}
LOGIC = {"andi": operator.and_, "ori": operator.or_, "xori": operator.xor}


class RandomFormula:
    """Each method adds lines of MLIR, and returns the name of a value whose elements are in `values`."""

    def __init__(self, generator):
        self._random = generator
        self.lines = [f"{name} = linalg.index {axis} : index" for axis, name in enumerate(INDICES)]
        self.values = dict(INDICES)

    def _add(self, text, function, *operands):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text.format(*operands)}")
        self.values[name] = function(*(self.values[operand] for operand in operands))
        return name

    def _one_of(self, table, text, *operands):
        name, function = self._random.choice(list(table.items()))
        return self._add(text.replace("NAME", name), function, *operands)

    def constant(self):
        number = self._random.choice([1, 2, 3, 5, 6, 8, 12])
        return self._add(f"arith.constant {number} : index", lambda: np.full(SHAPE, number))

    def number(self, depth):
        kind = self._random.random()
        if depth == 0 or kind < 0.3:
            return self._random.choices(list(INDICES), (1, 10, 10))[0]
        if kind < 0.6:
            return self._one_of(
                BY_A_CONSTANT, "arith.NAME {}, {} : index", self.number(depth - 1), self.constant()
            )
        if kind < 0.7:
            return self._add("math.absi {} : index", np.abs, self.number(depth - 1))
        return self._one_of(
            ARITHMETIC, "arith.NAME {}, {} : index", self.number(depth - 1), self.number(depth - 1)
        )

    def truth(self, depth):
        kind = self._random.random()
        if depth == 0 or kind < 0.6:
            right = self._random.choice([self.constant, lambda: self.number(1)])()
            return self._one_of(PREDICATES, "arith.cmpi NAME, {}, {} : index", self.number(2), right)
        if kind < 0.7:
            return self._add(
                "arith.select {}, {}, {} : i1", np.where, *(self.truth(depth - 1) for _ in range(3))
            )
        return self._one_of(LOGIC, "arith.NAME {}, {} : i1", self.truth(depth - 1), self.truth(depth - 1))


def band_of(context, lines, element):
    body = "\n".join([*lines, f"%y = arith.andi {element}, {element} : i1"])
    module = ir.Module.parse(generic("%mask", f"tensor<{HEADS}x{ROWS}x{KEYS}xi1>", body), context)
    return read_band(walk(module.operation, "linalg.generic")[0], PROBLEM, MASK)


def visible(band):
    offsets, keys = INDICES["%j"] - INDICES["%i"] % (band.period or ROWS), INDICES["%j"]
    bounds = (
        (operator.ge, offsets, band.lowest),
        (operator.le, offsets, band.highest),
        (operator.lt, keys, band.limit),
    )
    return np.all(
        [np.ones(SHAPE, bool), *(holds(x, bound) for holds, x, bound in bounds if bound is not None)], axis=0
    )


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.exhaustive)])
def test_a_proven_band_is_the_mask(seed):
    generator, bands, context = random.Random(seed), set(), ir.Context()
    for _ in range(1500):
        formula = RandomFormula(generator)
        element = formula.truth(2)
        if band := band_of(context, formula.lines, element):
            assert (visible(band) == (formula.values[element] != 0)).all(), "\n".join(formula.lines)
            assert ROWS % (band.period or 1) == 0
            bands.add(band)
    assert len(bands) > 20
