"""Turns a matcher's demands into the ops that it was written for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from tuner.errors import InputError
from tuner.ops.attention import ATTENTION
from tuner.ops.record import Op
from tuner.ops.registry import any_op, op_with
from tuner.specs.reading.dags import named_maps
from tuner.specs.reading.pattern import Pattern, SizeLimit
from tuner.specs.syntax.affine import AffineMap, projection
from tuner.values.dtypes import accumulator
from tuner.values.fusion import Fusion
from tuner.values.numbers import counted
from tuner.values.problem import FusedStage, Loop, Operand, Problem, terms

MAX_LOOPS = 16
MAX_SIZE = 1 << 31

# For a matcher that states no maps: the order of the loops, and whether V is transposed. PyTorch's
# importer gives the first two, and programs written by hand or before late 2024 the third.
_ATTENTION_LAYOUTS = (
    (("m", "n", "k1", "k2"), False),
    (("m", "n", "k1", "k2"), True),
    (("m", "k1", "k2", "n"), False),
)


@dataclass(frozen=True)
class Matched:
    """One layout of op. A loop of `size` None may have any size within its limit.

    `maps` and `dtypes` are those of the inputs, then of the mask if there is one, then of the output.
    `fusion` and `kernel` are the pattern's. A kernel also states the `image`, the shape of its first
    input, which may be larger than the loops need. `stages` are those of a staged op.
    """

    op: Op
    roles: tuple[str, ...]
    sizes: tuple[int | None, ...]
    limits: tuple[SizeLimit, ...]
    maps: tuple[AffineMap, ...]
    dtypes: tuple[str, ...]
    fusion: Fusion = field(default_factory=Fusion)
    kernel: bool = False
    image: tuple[int | None, ...] = ()
    stages: tuple[FusedStage, ...] = ()

    @property
    def is_exact(self) -> bool:
        """Whether the matcher also checks what is fused around the op."""
        return self.kernel or bool(self.stages) or self.fusion.formula is not None

    def problem(self, chosen: Mapping[int, int] | None = None) -> Problem:
        """Open loops take their `chosen` size, or else are dynamic."""
        sizes = [size or (chosen or {}).get(loop) for loop, size in enumerate(self.sizes)]
        loops = tuple(
            Loop(role, size or 1, size is None) for role, size in zip(self.roles, sizes, strict=True)
        )
        if self.stages:
            return Problem.of_stages(self.op.name, loops, tuple(_resized(own, sizes) for own in self.stages))
        operands = [
            Operand(dtype, _shape(indexing, sizes), indexing.indices)
            for dtype, indexing in zip(self.dtypes, self.maps, strict=True)
        ]
        if self.image:
            shape = tuple(size or least for size, least in zip(self.image, operands[0].shape, strict=True))
            operands[0] = replace(operands[0], shape=shape)
        mask = operands[3] if len(operands) == 5 else None
        return Problem(self.op.name, loops, tuple(operands[:-1][:3]), operands[-1], mask, fusion=self.fusion)


def matched_ops(pattern: Pattern) -> list[Matched]:
    """Several if the matcher leaves the layout open. Raises InputError if it describes no op that we know."""
    if pattern.unread:
        raise InputError(f"its matcher uses {pattern.unread[0]}, which upgrade cannot port")
    if pattern.staged:
        return [_staged(pattern, pattern.staged)]
    found = list(_attentions(pattern) if pattern.wants_attention else _products(pattern))
    if not found:
        named = f" ({', '.join(pattern.names)})" if pattern.names else ""
        raise InputError(f"its matcher does not describe {any_op()}{named}")
    return found


def _staged(pattern: Pattern, problem: Problem) -> Matched:
    loops, operands = problem.loops, (*problem.inputs, problem.output)
    root = problem.stages[problem.root]
    limits = {
        index: pattern.limits[at, axis]
        for at, operand in enumerate((*root.inputs, *root.results))
        for axis, index in enumerate(operand.indices)
        if (at, axis) in pattern.limits
    }
    return Matched(
        problem.op,
        tuple(loop.role for loop in loops),
        tuple(None if loop.dynamic else loop.size for loop in loops),
        tuple(limits.get(f"d{at}", SizeLimit()) for at in range(len(loops))),
        tuple(AffineMap(len(loops), tuple(map(terms, operand.indices))) for operand in operands),
        tuple(operand.dtype for operand in operands),
        stages=problem.stages,
    )


def _products(pattern: Pattern) -> Iterator[Matched]:
    known = [pattern.dtypes[operand] for operand in (0, 1) if operand in pattern.dtypes]
    for maps in _product_layouts(pattern):
        if len(maps) != 3 or len({indexing.loops for indexing in maps}) != 1:
            continue
        if not known:
            raise InputError("its matcher names no element type")
        lhs, rhs, output = (indexing.used for indexing in maps)
        windows = {
            loop
            for index in maps[0].results
            if index[1:] or (index[:1] and index[0][1] > 1)
            for loop, _ in index
        }
        roles = []
        for loop in range(maps[0].loops):
            role = "k" if loop not in output else "m" if loop not in rhs else "batch" if loop in lhs else "n"
            if windows:
                outside = {"k": "ic", "m": "batch", "n": "oc", "batch": "depth"}[role]
                role = ("filter" if role == "k" else "image") if loop in windows else outside
            roles.append(role)
        if op := op_with("convolution" if windows else "contraction", roles):
            dtypes = (known[0], known[-1], pattern.dtypes.get(2, accumulator(known[0])))
            yield _sized(pattern, op, roles, dict(enumerate(maps)), dtypes)


def _product_layouts(pattern: Pattern) -> list[tuple[AffineMap, ...]]:
    if pattern.maps:
        return [pattern.maps]
    if pattern.family == "contraction":
        batch = "batch_" if pattern.sizes.get("batch") else ""
        return [named_maps(f"{batch}matmul{suffix}", {}) for suffix in ("_transpose_b", "")]
    if pattern.family == "convolution":
        return [named_maps(f"conv_2d_nhwc_{kernel}", {}) for kernel in ("hwcf", "fhwc")]
    return [named_maps(name, {}) for name in pattern.names]


def _attentions(pattern: Pattern) -> Iterator[Matched]:
    known = [pattern.dtypes[operand] for operand in (0, 1, 2) if operand in pattern.dtypes]
    if not known:
        raise InputError("its matcher names no element type")
    failures = []
    layouts = _attention_layouts(pattern)
    for maps in layouts:
        query, key, value, output = (maps[operand].used for operand in (0, 1, 2, -1))
        roles = [
            ("k1" if loop in query else "k2")
            if loop not in output
            else ("n" if loop not in query else "batch" if loop in key | value else "m")
            for loop in range(maps[0].loops)
        ]
        dtypes = [pattern.dtypes.get(operand, known[0]) for operand in maps if operand >= 0]
        try:
            if set(roles) >= {"n", "k1", "k2"}:  # IREE drops the loop over a single query
                yield _sized(pattern, ATTENTION, roles, maps, (*dtypes, "f32"))
        except InputError as error:
            failures.append(error)
    if layouts and len(failures) == len(layouts):
        raise failures[0]


def _attention_layouts(pattern: Pattern) -> list[dict[int, AffineMap]]:
    """The map of each tensor operand. Operand 3 is the scale, and 4 a mask."""
    if pattern.maps:
        maps = [indexing for indexing in pattern.maps if indexing.results]
        # After the output, online attention has the maps of a maximum and a sum.
        maps = maps[:-2] if len(maps) > 5 else maps
        if len(maps) < 4 or len({indexing.loops for indexing in maps}) != 1:
            return []
        return [{**dict(zip((0, 1, 2, 4), maps[:-1], strict=False)), -1: maps[-1]}]
    ranks = [len(pattern.shapes[operand]) for operand in (0, 1, 2) if operand in pattern.shapes]
    batches = ranks[0] - 2 if ranks else len(pattern.sizes.get("batch", (None,)))
    if batches < 0:
        return []
    layouts = []
    for order, transposed in _ATTENTION_LAYOUTS:
        m, n, k1, k2 = (batches + order.index(role) for role in ("m", "n", "k1", "k2"))
        value = (n, k2) if transposed else (k2, n)
        axes = {operand: (*range(batches), *last) for operand, last in enumerate([(m, k1), (k2, k1), value])}
        if len(pattern.shapes.get(4, ())) >= 2:
            axes[4] = (*range(min(len(pattern.shapes[4]) - 2, batches)), m, k2)
        axes[-1] = (*range(batches), m, n)
        layouts.append({operand: projection(batches + 4, kept) for operand, kept in axes.items()})
    return layouts


def _sized(
    pattern: Pattern, op: Op, roles: list[str], maps: dict[int, AffineMap], dtypes: tuple[str, ...]
) -> Matched:
    if len(roles) > MAX_LOOPS:
        raise InputError(f"its op has more than {MAX_LOOPS} loops")
    demands: list[tuple[int, int | None]] = []
    limits = [SizeLimit()] * len(roles)
    for role, listed in pattern.sizes.items():
        loops = [loop for loop, its_role in enumerate(roles) if its_role == role]
        if role not in ("strides", "dilations") and len(loops) != len(listed):
            raise InputError(
                f"it can never match: its indexing maps have {counted(len(loops), f'{role} dimension')},"
                f" but it lists {counted(len(listed), 'size')}"
            )
        demands += zip(loops, listed, strict=False)
    for operand, indexing in maps.items():
        shape = pattern.shapes.get(operand, (None,) * len(indexing.results))
        if len(shape) != len(indexing.results):
            raise InputError("it can never match: an operand's rank differs from its indexing map's")
        for axis, (index, size) in enumerate(zip(indexing.results, shape, strict=True)):
            if len(index) == 1 and index[0][1] == 1:
                loop = index[0][0]
                demands.append((loop, size))
                limits[loop] &= pattern.limits.get((operand, axis), SizeLimit())
    sizes: list[int | None] = [None] * len(roles)
    for loop, size in demands:
        if size is not None:
            if sizes[loop] not in (None, size) or not limits[loop].allows(size) or size > MAX_SIZE:
                raise InputError(
                    f"it can never match: it asks for conflicting or impossible sizes of {roles[loop]}"
                )
            sizes[loop] = size
    if len(pattern.fusion.padding) not in (0, len(maps[0].results)):
        raise InputError("it can never match: the rank of its padding differs from the input's")
    layout, image = tuple(maps.values()), pattern.shapes.get(0, ()) if pattern.kernel else ()
    return Matched(
        op, tuple(roles), tuple(sizes), tuple(limits), layout, dtypes, pattern.fusion, pattern.kernel, image
    )


def _resized(stage: FusedStage, sizes: list[int | None]) -> FusedStage:
    """With the sizes that were chosen for its open loops."""
    known = {f"d{loop}": size for loop, size in enumerate(sizes)}

    def sized(operand: Operand) -> Operand:
        axes = zip(operand.shape, operand.indices, strict=True)
        return replace(operand, shape=tuple(size or known.get(index) for size, index in axes))

    return replace(stage, inputs=tuple(map(sized, stage.inputs)), results=tuple(map(sized, stage.results)))


def _shape(indexing: AffineMap, sizes: list[int | None]) -> tuple[int | None, ...]:
    """The smallest shape that holds every index."""
    return tuple(
        None
        if any(sizes[loop] is None for loop, _ in index)
        else 1 + sum(((sizes[loop] or 1) - 1) * factor for loop, factor in index)
        for index in indexing.results
    )
