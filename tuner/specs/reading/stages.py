"""Reads back the sequence in which one of our matchers lists the generics of a dispatch."""

import re
from collections.abc import Sequence

from tuner.ops.registry import op_with
from tuner.specs.reading.dags import indexing_maps
from tuner.specs.reading.library import Library
from tuner.specs.reading.modules import NamedSequence
from tuner.specs.syntax.affine import AffineMap
from tuner.specs.syntax.attributes import TensorType, read_value
from tuner.specs.syntax.operations import Operation
from tuner.specs.syntax.tokens import spell, unquote, walk
from tuner.values.copies import copy_problem
from tuner.values.problem import SCALING, FusedStage, Loop, Operand, Problem

_LOOP_NAMES = re.compile(r"affine_map\s*<\s*\(([^)]*)\)")
_OPERAND = re.compile(r"%op(\d{1,3})_(in|out)\d{1,3}")
_SCALAR = re.compile(r"%op(\d{1,3})_scalar\d{1,3}")
_WIRE = re.compile(r"%op(\d{1,3})_from(\d{1,3}) %op(\d{1,3})")


def read_stages(library: Library, sequence: NamedSequence) -> Problem | None:
    """A size that the matcher leaves open is dynamic. None if it is no longer as we wrote it."""
    layouts = [_layout(library, op) for op in sequence.body if op.after("attributes")]
    types: dict[tuple[int, str], list[TensorType]] = {}
    wires: dict[tuple[int, int], int] = {}
    combiners: dict[str, str] = {}
    stored = set()
    for op in sequence.body:
        values = " ".join(token.text for token in walk(op.parts) if token.kind == "value")
        if (operand := _OPERAND.fullmatch(values)) and op.after("="):
            if isinstance(kind := read_value(op.after("="), library.aliases, op.line), TensorType):
                types.setdefault((int(operand[1]), operand[2]), []).append(kind)
        elif wire := _WIRE.fullmatch(values):
            wires[int(wire[1]), int(wire[2])] = int(wire[3])
        elif values.endswith(" %stored"):
            stored.add(values.split()[0])
        elif values.endswith("_combiner") and (quoted := _quoted(op)):
            combiners[values] = quoted[0]
    bodies = _bodies(sequence)
    for at, body in bodies.items():
        combiners[f"%op{at}_combiner"] = next((name for name in body if name.startswith("arith.add")), "")
    reducing = [at for at in range(len(layouts)) if f"%op{at}_combiner" in combiners]
    if not layouts or any(source >= at for (at, _), source in wires.items()):
        return None
    names = layouts[reducing[-1] if reducing else -1][0]
    stages = []
    for at, (own, maps) in enumerate(layouts):
        inputs, results = types.get((at, "in"), []), types.get((at, "out"), [])
        ranks = [len(kind.shape) for kind in (*inputs, *results)]
        if not (results and set(own) <= set(names) and ranks == [len(each.results) for each in maps]):
            return None
        if any(each.loops != len(own) for each in maps):
            return None
        loops = tuple(map(names.index, own))
        operands = tuple(_operand(*pair, loops) for pair in zip((*inputs, *results), maps, strict=True))
        producers = tuple(wires.get((at, index)) for index in range(len(inputs)))
        combiner = combiners.get(f"%op{at}_combiner", "")
        kept, count = f"%op{at}" in stored or at not in wires.values(), len(inputs)
        body = bodies.get(at, ())
        stages.append(FusedStage(loops, operands[:count], operands[count:], producers, combiner, kept, body))
    return _problem(names, tuple(stages))


def read_copy(library: Library, sequence: NamedSequence) -> Problem | None:
    demands = {
        op.operands[0]: [
            int(size) for size in re.findall(r"-?\d{1,10}", spell(op.groups("[")).replace(" ", ""))
        ]
        for op in sequence.body
        if op.name.endswith(".dims_equal") and op.operands and op.groups("[")
    }
    sizes, widths = demands.get("%sizes"), demands.get("%bits")
    if not (sizes and widths and widths[0] > 0):
        return None
    return copy_problem(
        [size if size > 0 else None for size in sizes], [max(size, 1) for size in sizes], widths[0]
    )


def _bodies(sequence: NamedSequence) -> dict[int, tuple[str, ...]]:
    """Each scalar op of a product is looked for, and two ops later comes how many there must be."""
    bodies: dict[int, tuple[str, ...]] = {}
    for op, wanted in zip(sequence.body, sequence.body[2:], strict=False):
        found, times = _SCALAR.fullmatch(" ".join(op.results)), re.match(r"\d{1,3}\b", spell(wanted.parts))
        if found and times:
            bodies[int(found[1])] = (*bodies.get(int(found[1]), ()), *_quoted(op)[:1] * int(times[0]))
    return bodies


def _quoted(op: Operation) -> list[str]:
    return [unquote(token.text) for token in walk(op.parts) if token.kind == "string"]


def _layout(library: Library, op: Operation) -> tuple[list[str], tuple[AffineMap, ...]]:
    """The names of an op's loops, which are those of the dispatch's, and its maps."""
    attributes = read_value(op.after("attributes"), library.aliases, op.line)
    maps = indexing_maps(attributes.get("indexing_maps")) if isinstance(attributes, dict) else ()
    header = _LOOP_NAMES.search(spell(op.after("attributes")))
    return re.findall(r"\w+", header[1]) if header else [], maps


def _operand(kind: TensorType, own: AffineMap, loops: Sequence[int]) -> Operand:
    results = tuple(tuple((loops[loop], step) for loop, step in index) for index in own.results)
    return Operand(kind.dtype, kind.shape, AffineMap(own.loops, results).indices)


def _problem(names: Sequence[str], stages: tuple[FusedStage, ...]) -> Problem | None:
    sizes = {
        index: size
        for stage in stages
        for operand in (*stage.inputs, *stage.results)
        for index, size in zip(operand.indices, operand.shape, strict=True)
        if size is not None
    }
    loops = tuple(
        Loop("batch" if name[0] == "b" else name[0], sizes.get(f"d{at}", 1), f"d{at}" not in sizes)
        for at, name in enumerate(names)
    )
    record = op_with(
        next((stage.family for stage in stages if stage.body), "generic"), [loop.role for loop in loops]
    )
    is_whole = all(
        len(stage.inputs) > max(len(stage.results), 3 * (SCALING in stage.body))
        for stage in stages
        if stage.body
    )
    return Problem.of_stages(record.name, loops, stages) if record and is_whole else None
