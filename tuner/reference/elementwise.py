"""The ops of `arith` and `math`. Errors are carried by trying an op at the ends of its operands' ranges."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tuner.reference.arrays import float_limits, is_narrow_float, numpy_type, rounded, working_type
from tuner.reference.tensors import Numbers
from tuner.values.dtypes import bits, is_float
from tuner.values.graph import IrOp

_Function = Callable[..., Any]

# Compilers reorder and fuse f32 arithmetic, and approximate functions by polynomials.
_F32_ERROR = 1e-6
_APPROXIMATION_ERROR = 1e-4


def _erf(x: np.ndarray) -> Any:
    """Formula 7.1.26 of Abramowitz and Stegun, which is within 1.5e-7."""
    t = 1 / (1 + 0.3275911 * np.abs(x))
    series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))))
    return np.copysign(1 - series * np.exp(-x * x), x)


def _quotient(a: np.ndarray, b: np.ndarray) -> Any:
    return (a - np.fmod(a, b)) // b


def _named(dialect: str, names: str, renamed: dict[str, Any]) -> dict[str, _Function]:
    functions = {name: getattr(np, name) for name in names.split()} | renamed
    return {f"{dialect}.{name}": function for name, function in functions.items()}


_APPROXIMATED = _named(
    "math",
    "exp exp2 expm1 log log2 log10 log1p sqrt cbrt sin cos tan sinh cosh tanh"
    " asin acos atan atan2 asinh acosh atanh",
    {
        "erf": _erf,
        "erfc": lambda x: 1 - _erf(x),
        "rsqrt": lambda x: 1 / np.sqrt(x),
        "powf": np.power,
        "fpowi": lambda x, power: x ** power.astype(x.dtype),
    },
)
_ROUNDED = _named("math", "", {"fma": lambda a, b, c: a * b + c}) | _named(
    "arith",
    "",
    {"addf": np.add, "subf": np.subtract, "mulf": np.multiply, "divf": np.divide, "remf": np.fmod},
)
_UNSIGNED = _named(
    "arith",
    "",
    {
        **{"divui": np.floor_divide, "remui": np.remainder, "ceildivui": lambda a, b: (a + b - 1) // b},
        **{"maxui": np.maximum, "minui": np.minimum, "shrui": np.right_shift},
        **dict.fromkeys(("extui", "uitofp", "index_castui"), lambda a: a),
    },
)
_EXACT = _named(
    "math",
    "floor ceil trunc copysign isnan isinf isfinite",
    {
        **{"absf": np.abs, "absi": np.abs, "roundeven": np.rint, "clampf": np.clip, "ipowi": np.power},
        "round": lambda x: np.trunc(x + np.copysign(0.5, x)),
    },
) | _named(
    "arith",
    "",
    {
        **{"negf": np.negative, "maximumf": np.maximum, "minimumf": np.minimum, "select": np.where},
        **{"maxnumf": np.fmax, "minnumf": np.fmin, "maxsi": np.maximum, "minsi": np.minimum},
        **{"addi": np.add, "subi": np.subtract, "muli": np.multiply, "divsi": _quotient, "remsi": np.fmod},
        **{"floordivsi": np.floor_divide, "ceildivsi": lambda a, b: -(-a // b)},
        **{"andi": np.bitwise_and, "ori": np.bitwise_or, "xori": np.bitwise_xor},
        "scaling_extf": np.multiply,
        **{"shli": np.left_shift, "shrsi": np.right_shift},
        **dict.fromkeys(("extf", "truncf", "trunci", "convertf"), lambda a: a),
        **dict.fromkeys(
            ("extsi", "sitofp", "index_cast"), lambda a: -a.astype(np.int8) if a.dtype == bool else a
        ),
        **dict.fromkeys(("fptosi", "fptoui"), lambda a: a.astype(np.int64)),
    },
)
_FUNCTIONS = _APPROXIMATED | _ROUNDED | _UNSIGNED | _EXACT
NAMES = frozenset({*_FUNCTIONS, "arith.cmpi", "arith.cmpf", "arith.bitcast"})

# In the order of MLIR's predicates.
_ORDERS = (np.less, np.less_equal, np.greater, np.greater_equal)
_INTEGER_TESTS = (np.equal, np.not_equal, *_ORDERS, *_ORDERS)
_FIRST_UNSIGNED_TEST = 6
_FLOAT_TESTS = (np.equal, np.greater, np.greater_equal, np.less, np.less_equal, np.not_equal)


def apply(op: IrOp, operands: Sequence[Numbers], *, tracking: bool) -> Numbers:
    """With `tracking`, the result's errors include the op's own rounding."""
    function, dtype = _function(op), op.results[0].dtype
    exact = np.asarray(function(*(operand.values for operand in operands)))
    result = rounded(exact, dtype)
    errors = _spread(function, operands, exact) if any(own.errors is not None for own in operands) else None
    if tracking and is_float(dtype):
        errors = _with_rounding(op, exact, result, errors)
    return Numbers(result, errors if errors is not None and errors.any() else None)


def _function(op: IrOp) -> _Function:
    source, predicate = op.operands[0].dtype, op.attributes.get("predicate", 0)
    if op.name == "arith.bitcast":
        result = op.results[0].dtype
        return lambda a: a.astype(numpy_type(source)).view(numpy_type(result)).astype(working_type(result))
    if op.name == "arith.cmpf":
        return lambda a, b: _compare_floats(predicate, a, b)
    function = _INTEGER_TESTS[predicate] if op.name == "arith.cmpi" else _FUNCTIONS[op.name]
    if op.name in _UNSIGNED or predicate >= _FIRST_UNSIGNED_TEST:
        mask = np.uint64((1 << bits(source)) - 1)
        return lambda *values: function(*(value.astype(np.uint64) & mask for value in values))
    if source == "i1" and op.name in ("arith.addi", "arith.subi"):
        return np.bitwise_xor
    return function


def _compare_floats(predicate: int, a: np.ndarray, b: np.ndarray) -> Any:
    """After `false` come six tests that fail on NaN, `ord`, six that pass on it, `uno` and `true`."""
    unordered = np.isnan(a) | np.isnan(b)
    fixed = {0: unordered & False, 7: ~unordered, 14: unordered, 15: unordered | True}
    if predicate in fixed:
        return fixed[predicate]
    return np.where(unordered, predicate > 7, _FLOAT_TESTS[predicate % 7 - 1](a, b))


def _spread(function: _Function, operands: Sequence[Numbers], exact: np.ndarray) -> np.ndarray:
    spread = np.zeros((), np.float32)
    for corner in itertools.product(*map(_ends, operands)):
        moved = function(*corner)
        distance = np.abs(np.subtract(moved, exact, dtype=np.float32 if exact.dtype.kind == "f" else float))
        if np.isnan(distance).any():
            distance = np.where(np.isnan(moved) == np.isnan(exact), np.fmax(distance, 0), np.inf)
        spread = np.maximum(spread, distance)
    for operand in operands:
        spread = np.where(np.isinf(operand.bounds), operand.bounds, spread)
    return spread.astype(np.float32, copy=False)


def _ends(numbers: Numbers) -> list[np.ndarray]:
    values, errors = numbers.values, numbers.errors
    if errors is None:
        return [values]
    if values.dtype == bool:
        return [values, values ^ (errors > 0)]
    if values.dtype.kind == "f":
        return [values - errors, values + errors]
    limits = np.iinfo(values.dtype)
    step = np.ceil(np.minimum(errors, limits.max // 2)).astype(values.dtype)
    return [np.maximum(values, limits.min + step) - step, np.minimum(values, limits.max - step) + step]


def _with_rounding(op: IrOp, exact: np.ndarray, result: np.ndarray, errors: np.ndarray | None) -> Any:
    """A kernel may round the other way, or keep more bits than the IR asks for."""
    dtype = op.results[0].dtype
    narrows = is_narrow_float(dtype) and op.name.endswith(("truncf", "convertf", "itofp"))
    if not (narrows or op.name in _ROUNDED or op.name in _APPROXIMATED):
        return errors
    limits = float_limits(dtype)
    size = np.where(np.isfinite(result), np.abs(result), 0).astype(np.float32, copy=False)
    own = (size + np.float32(limits.tiny)) * np.float32(max(float(limits.eps), _F32_ERROR))
    if op.name in _APPROXIMATED:
        own = 2 * own + np.float32(_APPROXIMATION_ERROR) * (size + np.float32(0.1))
    elif narrows:
        own = np.where((result == exact) & (True if errors is None else errors == 0), np.float32(0), own)
    total = own if errors is None else own + errors
    # Whether an overflow saturates differs between targets.
    overflows = (np.abs(exact) + total > float(limits.max)) & np.isfinite(exact)
    return np.where(overflows, np.float32(np.inf), total)
