"""Checks a gfx942 kernel by executing some of its workgroups at their real size, in a child process."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from math import prod

import numpy as np

from tuner.emulator.assembly import Kernel, read_kernel
from tuner.emulator.counts import Counts
from tuner.emulator.faults import KernelFaultError, UnsupportedError
from tuner.emulator.launch import NAN_FILL, Execution, Workgroup, run
from tuner.emulator.memory import Memory, Region
from tuner.errors import NoReferenceError
from tuner.reference.accuracy import mismatch
from tuner.reference.arrays import unpacked
from tuner.reference.tensors import Numbers, evaluate
from tuner.toolchain.builds import Build
from tuner.values.dispatch import Buffer
from tuner.values.measurement import CheckedOn, NumbersCheck
from tuner.values.numbers import counted
from tuner.workers.cases import Case
from tuner.workers.fixtures import bytes_of, inputs_of, reference_of
from tuner.workers.footprints import (
    chosen_workgroups,
    index_of,
    seem_to_cover,
    surely_unwritten,
    written_elements,
)

_BASE = 1 << 40
# Between buffers, so that a small overrun of one never lands in the next.
_GAP = 1 << 20
# An output that takes less than this is computed whole, once for all kernels.
_CHEAP_FLOPS, _CHEAP_ELEMENTS = 2e9, 1 << 20
# A maximum ignores NaN, so a huge positive and a huge negative number follow.
_FILLS = (NAN_FILL, 0x7B, 0xFB)
_POINTS_AT_ONCE = 1024
_THREADS_AT_ONCE = 1 << 14
# Summed over the waves.
_MOST_INSTRUCTIONS_OF_A_GRID = 5e7


class Emulation:
    """A case's inputs in an emulated memory. Every set has outputs of its own, so that all run at once."""

    def __init__(self, case: Case) -> None:
        self.key, self._dispatch = case.key, case.dispatch
        sets = inputs_of(case)
        self._outputs = [reference_of(case.dispatch, inputs) for inputs in sets]
        self._contents = bytes_of(case.dispatch, sets)
        self._known: dict[tuple[int, int, tuple[bytes, ...]], Numbers] = {}
        places: dict[object, Region] = {}
        self._regions: list[list[Region]] = []
        end = _GAP
        for number, contents in enumerate(self._contents):
            self._regions.append([])
            for at, buffer in enumerate(case.dispatch.buffers):
                key = id(contents[at]) if buffer.access == "read" else (number, at)
                if key not in places:
                    name = f"{'input' if buffer.access == 'read' else 'output'} {at}"
                    places[key] = Region(name, end, buffer.byte_size, buffer.access)
                    end += (buffer.byte_size // _GAP + 2) * _GAP
                self._regions[-1].append(places[key])
        self._places, self._data = list(places.values()), np.zeros(end, np.uint8)
        self._upload("read")

    def execute(self, kernel: Kernel, grid: Sequence[int], most_steps: int) -> tuple[str, Execution]:
        """What is wrong with the kernel, if anything, and what the chosen workgroups ran.

        A wide read may take in padding that nothing wrote. That is harmless if any content does as well.
        """
        for fill in _FILLS:
            fault, execution = self._execute(kernel, grid, most_steps, fill)
            if fault or not execution.stray_reads:
                break
        return fault and ", and ".join([*execution.stray_reads[:1], fault]), execution

    def counts(self, kernel: Kernel, grid: Sequence[int], most_steps: int) -> Counts:
        """What the whole grid executes. No numbers are checked."""
        parts = [part.counts for part in self._whole_grid(kernel, grid, most_steps, NAN_FILL)]
        opcodes = sum((Counter(part.opcodes) for part in parts), Counter[str]())
        return Counts(opcodes, sum(part.bank_conflicts for part in parts))

    def _whole_grid(
        self, kernel: Kernel, grid: Sequence[int], most_steps: int, fill: int
    ) -> Iterator[Execution]:
        """Runs every workgroup on the first set of inputs, a batch at a time."""
        step = max(_THREADS_AT_ONCE // prod(kernel.workgroup_size), 1)
        for start in range(0, prod(grid), step):
            batch = [(0, index_of(n, grid)) for n in range(start, min(start + step, prod(grid)))]
            yield self._launch(kernel, grid, batch, most_steps, fill)

    def _launch(
        self,
        kernel: Kernel,
        grid: Sequence[int],
        workgroups: Sequence[tuple[int, tuple[int, ...]]],
        most_steps: int,
        fill: int,
    ) -> Execution:
        constants, memory = self._dispatch.launch.constants, Memory(self._data, _BASE, self._places)
        addresses = [[_BASE + region.start for region in regions] for regions in self._regions]
        placed = [Workgroup(index, (*addresses[number], *constants)) for number, index in workgroups]
        return run(kernel, memory, grid, placed, most_steps, fill)

    def _execute(
        self, kernel: Kernel, grid: Sequence[int], most_steps: int, fill: int
    ) -> tuple[str, Execution]:
        self._upload("readwrite")

        threads, sets = prod(kernel.workgroup_size), range(len(self._regions))
        chosen = [(number, index) for number in sets for index in chosen_workgroups(grid, threads, number)]
        execution = self._launch(kernel, grid, chosen, most_steps, fill)

        def whole_grid() -> Iterator[Execution]:
            if execution.counts.instructions * prod(grid) / len(chosen) > _MOST_INSTRUCTIONS_OF_A_GRID:
                raise UnsupportedError("its tiles may leave gaps, and its grid is too large to run whole")
            yield from self._whole_grid(kernel, grid, most_steps, fill)

        wrong_outputs = self._faults(execution, [number for number, _ in chosen], prod(grid), whole_grid)
        return next(filter(None, chain(execution.faults, wrong_outputs)), ""), execution

    def _upload(self, access: str) -> None:
        pairs = zip(self._regions, self._contents, strict=True)
        for region, content in {own[at]: contents[at] for own, contents in pairs for at in contents}.items():
            if region.access == access:
                self._data[region.start : region.start + region.size] = content

    def _faults(
        self,
        execution: Execution,
        set_of: Sequence[int],
        workgroups: int,
        whole_grid: Callable[[], Iterator[Execution]],
    ) -> Iterator[str]:
        """Tiles that leave a doubt about gaps are settled last, by running the `whole_grid`."""
        doubted = {}
        for number, outputs in enumerate(self._outputs):
            own = [position for position, its_set in enumerate(set_of) if its_set == number]
            for at, output in outputs.items():
                buffer = self._dispatch.buffers[at]
                tiles = written_elements(execution.stores, self._regions[number][at], buffer, own)
                yield self._mismatch(number, at, [tile for tile in tiles if tile.size])
                yield _gap(surely_unwritten(tiles, output.written, workgroups), output.written)
                settled = len(tiles) == workgroups or output.written < prod(buffer.shape)
                if not (settled or seem_to_cover(tiles, buffer.shape, workgroups)):
                    doubted[at] = np.zeros(output.written, bool)
        for part in whole_grid() if doubted else ():
            for at, written in doubted.items():
                (elements,) = written_elements(part.stores, self._regions[0][at], self._dispatch.buffers[at])
                written[elements] = True
        for written in doubted.values():
            yield _gap(written.size - int(np.count_nonzero(written)), written.size)

    def _mismatch(self, number: int, at: int, tiles: Sequence[np.ndarray]) -> str:
        if not tiles:
            return ""
        buffer, region = self._dispatch.buffers[at], self._regions[number][at]
        actual = unpacked(self._data[region.start : region.start + region.size], buffer.shape, buffer.dtype)
        parts = [part for tile in tiles for part in self._expected(number, at, buffer, tile)]
        values = np.concatenate([part.values for part in parts])
        errors = np.concatenate([np.broadcast_to(part.bounds, part.values.shape) for part in parts])
        elements = np.concatenate(tiles)
        return mismatch(actual.reshape(-1)[elements], Numbers(values, errors), elements)

    def _expected(self, number: int, at: int, buffer: Buffer, tile: np.ndarray) -> Iterator[Numbers]:
        tensor, problem = self._outputs[number][at].tensor, self._dispatch.problem
        points = np.unravel_index(tile, buffer.shape) if buffer.shape else ()
        cheap = (problem.flops if problem else 0) <= _CHEAP_FLOPS and prod(buffer.shape) <= _CHEAP_ELEMENTS
        axes = [
            np.arange(size) if cheap else np.unique(own)
            for own, size in zip(points, buffer.shape, strict=True)
        ]
        if cheap or prod(map(len, axes)) <= 64 * tile.size:
            key = (number, at, tuple(axis.tobytes() for axis in axes))
            if key not in self._known:
                self._known[key] = evaluate(tensor, axes)
            box, inside = self._known[key], tuple(map(np.searchsorted, axes, points))
            yield Numbers(
                np.atleast_1d(box.values[inside]), None if box.errors is None else box.errors[inside]
            )
            return
        for start in range(0, tile.size, _POINTS_AT_ONCE):
            some = [own[start : start + _POINTS_AT_ONCE] for own in points]
            with np.errstate(all="ignore"):
                numbers = tensor.at(some)
            yield Numbers(np.broadcast_to(numbers.values, some[0].shape), numbers.errors)


def _gap(unwritten: int, wanted: int) -> str:
    verb = "is" if unwritten == 1 else "are"
    return f"at least {unwritten:,} of {counted(wanted, 'element')} {verb} never written" if unwritten else ""


_last: list[Emulation] = []


def check_numbers(case: Case, build: Build, most_steps: int) -> NumbersCheck:
    try:
        kernel = read_kernel(build.assembly)
        if not _last or _last[0].key != case.key:
            _last.clear()
            _last.append(Emulation(case))
        return NumbersCheck(CheckedOn.EMULATOR, _last[0].execute(kernel, build.grid, most_steps)[0])
    except KernelFaultError as fault:
        return NumbersCheck(CheckedOn.EMULATOR, str(fault))
    except (UnsupportedError, NoReferenceError) as error:
        return NumbersCheck(reason=str(error))
