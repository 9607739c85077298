"""Finds the masks that a program writes out in full, and whether a flag would spare it that."""

from collections.abc import Callable
from dataclasses import replace
from math import prod

from tuner.errors import COMPILE_FAILURES, InputError
from tuner.ops.attention import ATTENTION
from tuner.toolchain.compiler import Compiler
from tuner.values.dispatch import Dispatch, Program
from tuner.values.numbers import figure

_LEVEL, _FUSING = "--iree-opt-level", "O3"


def dense_mask_advice(compiler: Compiler, program: Program, read: Callable[[Compiler], Program]) -> str:
    """Empty unless the flag was seen to remove one. `read` gives the program under other flags."""
    sizes = dense_mask_bytes(program)
    flags = (*compiler.user_flags, f"{_LEVEL}={_FUSING}")
    if not sizes or program.dump or flags[-1] in compiler.user_flags:
        return ""
    try:
        fused = read(replace(compiler, user_flags=flags))
    except (InputError, *COMPILE_FAILURES):
        return ""
    if len(dense_mask_bytes(fused)) >= len(sizes):
        return ""
    return (
        f"attention reads a dense mask of {figure(max(sizes) / 1e6)} MB that another dispatch writes;"
        f" `-- {flags[-1]}` removes it{_for_a_kernel(program, fused)}"
    )


def _for_a_kernel(program: Program, fused: Program) -> str:
    before, after = (
        [d.problem.fusion for d in each.dispatches if d.problem and d.problem.op is ATTENTION]
        for each in (program, fused)
    )
    if any(fusion.band and not fusion.obstacle for fusion in after):
        return ", and lets a kernel skip the hidden tiles unread"
    new = sorted({fusion.obstacle for fusion in after} - {"", *(fusion.obstacle for fusion in before)})
    return f", but rules out a whole kernel: {new[0]}" if new else ""


def dense_mask_bytes(program: Program) -> list[int]:
    """One size for each call of attention that reads such a mask."""
    return [size for d in program.dispatches if (size := _bytes_read(d)) for _ in range(d.calls)]


def _bytes_read(dispatch: Dispatch) -> int:
    problem = dispatch.problem
    if not (problem and problem.mask) or problem.fusion.band or problem.fusion.stored_indices is not None:
        return 0
    elements = prod(loop.size for at, loop in enumerate(problem.loops) if f"d{at}" in problem.mask.indices)
    made = (buffer for buffer in dispatch.buffers if buffer.access == "read" and buffer.argument is None)
    return next((b.byte_size for b in made if (prod(b.shape), b.dtype) == (elements, problem.mask.dtype)), 0)
