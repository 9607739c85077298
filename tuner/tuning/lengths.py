"""Chooses the lengths at which dynamic dispatches are ranked and checked, and reads a program at each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from tuner.errors import InputError
from tuner.values.dispatch import Dispatch, Program, Sizing
from tuner.values.result import lengths_text
from tuner.values.target import Target
from tuner.workloads.workload import Workload


@dataclass(frozen=True)
class _Range:
    """A default spread ends at `longest`, and each of its lengths is `step` times the one before."""

    longest: int
    step: int

    def ending_at(self, longest: int) -> list[int]:
        return [max(longest // self.step**power, 1) for power in (2, 1, 0)]


@dataclass(frozen=True)
class _Defaults:
    """The limits are on what the length adds to any one dispatch."""

    lengths: _Range
    batches: _Range
    most_bytes: int
    most_flops: float


_ON_A_GPU = _Defaults(_Range(4096, 8), _Range(64, 8), 1 << 30, 5e12)
_ON_A_CPU = _Defaults(_Range(256, 4), _Range(8, 3), 1 << 27, 2e10)
# Less than any tile, and more than one tile with a ragged end.
_AWKWARD_LENGTHS, _AWKWARD_BATCHES = (1, 77), (1, 3)


@dataclass(frozen=True)
class Readings:
    """A program by its ranked lengths, ascending. The dispatches of `program` know their other lengths."""

    program: Program
    programs: Mapping[int, Program]


def sizing_of(workload: Workload) -> Sizing:
    """That of its longest length."""
    batch = 1 if workload.is_length else workload.dynamic_size
    return Sizing(max(workload.lengths, default=workload.dynamic_size), batch, workload.shapes)


def read_spread(
    read: Callable[[Sizing], Program], workload: Workload, target: Target, warn: Callable[[str], None]
) -> Readings:
    read, sizing = cache(read), sizing_of(workload)
    usual = read(replace(sizing, length=workload.dynamic_size))
    if not usual.length:
        return Readings(usual, {})
    defaults = _ON_A_GPU if target.is_gpu else _ON_A_CPU
    is_batch = usual.is_batch and not (workload.is_shape and workload.is_length)

    def at(length: int) -> Program:
        return read(replace(sizing, length=length))

    asked = list(workload.lengths)
    if not asked and workload.is_length:
        own = defaults.batches if is_batch else defaults.lengths
        longest = own.longest
        while longest > workload.dynamic_size and not _fits(at(longest), usual, defaults):
            longest //= 2
        asked = own.ending_at(at(longest).length)
    ranked = {at(length).length: at(length) for length in sorted(asked or [workload.dynamic_size])}
    longest_ops = [dispatch for dispatch in ranked[max(ranked)].dispatches if dispatch.problem]
    if workload.is_shape and not all(map(_can_run, longest_ops)):
        raise InputError(f"{workload.name} has no result, or too large a one, at a length of {max(ranked)}")
    if moved := [length for length in workload.lengths if length not in ranked]:
        warn(
            f"{workload.name} does not allow a length of {lengths_text(moved)},"
            f" so it is timed at {lengths_text(ranked)}"
        )
    # A batch of 1 would hide a wrong stride.
    odd = replace(sizing, batch=max(sizing.batch, 2))
    awkward = {
        program.length: program
        for length in ((_AWKWARD_BATCHES if is_batch else _AWKWARD_LENGTHS) if asked else ())
        if (program := read(replace(odd, length=length))).length not in ranked
        and (length < max(ranked) or _fits(program, usual, defaults))
    }
    return Readings(_joined(usual, ranked, awkward), ranked)


def _fits(program: Program, usual: Program, defaults: _Defaults) -> bool:
    return all(
        long.byte_size - short.byte_size <= defaults.most_bytes
        and long.problem.flops - short.problem.flops <= defaults.most_flops
        for long, short in zip(program.dispatches, usual.dispatches, strict=True)
        if long.problem and short.problem
    )


def _joined(usual: Program, ranked: Mapping[int, Program], awkward: Mapping[int, Program]) -> Program:
    """A static dispatch is taken from `usual`: its offsets move with the length, and identify its study."""

    def readings(programs: Mapping[int, Program], index: int) -> list[Dispatch]:
        return [replace(program.dispatches[index], length=length) for length, program in programs.items()]

    def join(index: int, dispatch: Dispatch) -> Dispatch:
        *shorter, longest = readings(ranked, index)
        # At a length of 1, a strided window may have no result at all.
        checked = [own for own in readings(awkward, index) if _can_run(own)]
        if not (dispatch.launch.workload and longest.harness):
            return dispatch
        if shorter and all(own.buffers == longest.buffers for own in shorter):
            return replace(longest, length=0, awkward=tuple(checked))
        return replace(longest, shorter=tuple(filter(_can_run, shorter)), awkward=tuple(checked))

    dispatches = tuple(join(index, dispatch) for index, dispatch in enumerate(usual.dispatches))
    return replace(ranked[max(ranked)], dispatches=dispatches)


def _can_run(dispatch: Dispatch) -> bool:
    sizes = (size for buffer in dispatch.buffers for size in buffer.shape)
    return bool(dispatch.harness) and all(0 < size < 1 << 31 for size in sizes)
