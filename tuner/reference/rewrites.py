"""Whether a function of one op still gives that op's results once it has been rewritten."""

import numpy as np

from tuner.reference.arrays import random_array
from tuner.reference.attention_sets import QUERY_SCALE
from tuner.reference.programs import ProgramReference
from tuner.reference.tensors import stored
from tuner.values.graph import IrBlock
from tuner.values.problem import Problem

_IMPORT = "hal.tensor.import"


def rewrite_mismatch(original: IrBlock, rewritten: IrBlock, problem: Problem, seed: int) -> str:
    """Says what is wrong, or nothing."""
    generator = np.random.default_rng(seed)
    tensors = {op.operands[0]: op.results[0] for op in original.ops if op.name == _IMPORT}
    inputs = []
    for argument in original.arguments:
        # An argument that is never read has no type, and needs no numbers.
        tensor = tensors.get(argument)
        shape, dtype = ([size or 1 for size in tensor.shape or ()], tensor.dtype) if tensor else ([1], "f32")
        inputs.append(stored(random_array(generator, tuple(shape), dtype, QUERY_SCALE), dtype))
    precision = problem.dtype if problem.op.rounds_to_input_type else problem.output.dtype
    actual = ProgramReference(rewritten, inputs, precision).outputs
    return ProgramReference(original, inputs, precision).mismatch(actual)
