"""Loads and stores of global and scratch memory."""

import re
from collections.abc import Callable

import numpy as np

from tuner.emulator.faults import KernelFaultError, UnsupportedError
from tuner.emulator.instructions.decoding import Decoding, Step
from tuner.emulator.instructions.transfers import Width, bytes_reader, bytes_writer, width_named
from tuner.emulator.machine import Machine
from tuner.emulator.waves import I32, I64, LANE, LANES, U32, Reader

_OPCODE = re.compile(r"(buffer|global|scratch)_(load|store)_(\w+)")
_ADDRESS_BITS, _STRIDE_BITS = 48, 14
# With this above it, a descriptor's stride only spreads lines over the cache's sets.
_CACHE_SWIZZLE = 1

# For each run of bytes in an access: its addresses, its size, and the lanes that take part.
_Runs = Callable[[], list[tuple[np.ndarray, int, np.ndarray]]]


def decode(instruction: Decoding) -> Step | None:
    if re.fullmatch(r"s_load_dword(x\d+)?", instruction.name):
        return _scalar_load(instruction)
    opcode = _OPCODE.fullmatch(instruction.name)
    width = opcode and width_named(opcode[3], loading=opcode[2] == "load")
    if opcode is None or width is None:
        return None
    space, loading = opcode[1], opcode[2] == "load"
    # A store names its address first, unless it is to a buffer.
    if not loading and space != "buffer":
        address, data, *rest = instruction.operands
        instruction.operands = (data, address, *rest)
    if space == "scratch":
        return _scratch(instruction, width, loading=loading)
    runs = (_buffer_runs if space == "buffer" else _global_runs)(instruction, width.size)
    machine, data = instruction.machine, instruction.operands[0]
    if loading:
        write = bytes_writer(machine.waves, data, width)
        return lambda: write(np.concatenate([_loaded(machine, *run) for run in runs()], axis=-1))
    read = bytes_reader(machine.waves, data, width)

    def store() -> None:
        content = read()
        for number, (addresses, size, lanes) in enumerate(runs()):
            machine.store(addresses, lanes, content[..., number * size : (number + 1) * size])

    return store


def _loaded(machine: Machine, addresses: np.ndarray, size: int, lanes: np.ndarray) -> np.ndarray:
    if lanes.all():
        return machine.load(addresses, size)
    content = np.zeros((*lanes.shape, size), np.uint8)
    if lanes.any():
        content[lanes] = machine.load(addresses[lanes], size)
    return content


def _scalar_load(instruction: Decoding) -> Step:
    machine, waves, (data, base, offset) = instruction.machine, instruction.waves, instruction.operands
    address, further = waves.reader(base, I64), waves.reader(offset, I32)
    immediate, registers = (
        instruction.number("offset"),
        waves.scalars[:, data.value : data.value + data.count],
    )

    def step() -> None:
        addresses = (address() + further() + immediate) & -4
        content = _loaded(machine, addresses, 4 * data.count, waves.running)
        np.copyto(registers, content.view(U32)[:, 0], where=waves.running)

    return step


def _optional(instruction: Decoding, position: int, dtype: np.dtype) -> Reader:
    field, zero = instruction.operands[position], np.zeros((1, 1), dtype)
    return (lambda: zero) if field.value == "off" else instruction.waves.reader(field, dtype)


def _global_runs(instruction: Decoding, size: int) -> _Runs:
    waves, offset = instruction.waves, instruction.number("offset")
    own = _optional(instruction, 1, I64 if instruction.operands[1].count == 2 else U32)
    base = _optional(instruction, 2, I64)
    return lambda: [(waves.spread(base() + offset + own()), size, waves.active)]


def _buffer_runs(instruction: Decoding, size: int) -> _Runs:
    """The hardware drops each word that is beyond the descriptor's size, and compilers mask lanes so."""
    waves, descriptor = instruction.waves, instruction.operands[2]
    instruction.flag("offen")
    own, immediate = _optional(instruction, 1, U32), np.uint32(instruction.number("offset"))
    base, limit = waves.reader(descriptor, I64), waves.reader(descriptor, U32, 2)
    shared, unit = waves.reader(instruction.operands[3]), min(size, 4)

    def runs() -> list[tuple[np.ndarray, int, np.ndarray]]:
        layout = base() >> _ADDRESS_BITS
        if ((layout != 0) & (layout >> _STRIDE_BITS != _CACHE_SWIZZLE) & waves.running).any():
            raise UnsupportedError("the emulator does not know buffers with a stride")
        # The lane's offset and the instruction's wrap at 32 bits.
        offsets = waves.spread((own() + immediate).astype(I64) + shared())
        addresses, room = base() % (1 << _ADDRESS_BITS) + offsets, limit() - offsets
        whole = (room >= size) & waves.active
        if size == unit or whole.all() or ((room >= unit) & waves.active == whole).all():
            return [(addresses, size, whole)]
        return [(addresses + at, unit, (room >= at + unit) & waves.active) for at in range(0, size, unit)]

    return runs


def _scratch(instruction: Decoding, width: Width, *, loading: bool) -> Step:
    machine, waves, data = instruction.machine, instruction.waves, instruction.operands[0]
    own, shared = _optional(instruction, 1, I32), _optional(instruction, 2, I32)
    immediate, size = instruction.number("offset"), width.size
    starts = (np.arange(waves.count)[:, None] * LANES + LANE) * machine.scratch_size
    read, write = bytes_reader(waves, data, width), bytes_writer(waves, data, width)

    def offsets() -> np.ndarray:
        within = own() + shared() + immediate
        if (((within < 0) | (within + size > machine.scratch_size)) & waves.active).any():
            raise KernelFaultError(f"it goes outside its {machine.scratch_size:,} bytes of scratch memory")
        return np.asarray(starts + within * waves.active)

    def load() -> None:
        places = offsets()
        if not machine.scratch_written.gather(places[waves.active], size).all():
            machine.stray_reads.setdefault("it reads scratch memory that nothing wrote")
        write(machine.scratch.gather(places, size))

    def store() -> None:
        places = offsets()[waves.active]
        machine.scratch.scatter(places, read()[waves.active])
        machine.scratch_written.scatter(places, np.ones((1, size), np.uint8))

    return load if loading else store
