"""Conversions between types."""

import re
from typing import Any

import numpy as np

from tuner.emulator.instructions.arithmetic import SMALL_FLOATS, pack, values_of
from tuner.emulator.instructions.decoding import Decoding, Step
from tuner.emulator.instructions.modifiers import Ports
from tuner.emulator.waves import F16, F32, F64, U8, U16, U32
from tuner.reference.arrays import numpy_type


def decode(instruction: Decoding) -> Step | None:
    name = instruction.name
    if not name.startswith("v_cvt_"):
        return None
    if instruction.stem == "cvt":
        return _plain(instruction)
    if byte := re.fullmatch(r"v_cvt_f32_ubyte(\d)", name):
        ports, shift = Ports(instruction), 8 * int(byte[1])
        write, read = ports.destination(), ports.source(0, U32)
        return lambda: write((read() >> shift & 0xFF).astype(F32))
    if small := re.fullmatch(r"v_cvt_(?:pk_)?f32_(fp8|bf8)", name):
        return _from_small_floats(instruction, values_of(small[1]))
    if small := re.fullmatch(r"v_cvt_pk_(fp8|bf8)_f32", name):
        return _to_small_floats(instruction, numpy_type(SMALL_FLOATS[small[1]]))
    if name == "v_cvt_pkrtz_f16_f32":
        waves, (destination, *fields) = instruction.waves, instruction.operands
        write, (a, b) = waves.writer(destination), (waves.reader(field, F32) for field in fields)
        return lambda: write(pack(_toward_zero(a()), _toward_zero(b())))
    return None


def _plain(instruction: Decoding) -> Step:
    (result, source), ports = instruction.types, Ports(instruction)
    write, read = ports.destination(), ports.source(0, source)
    if (result, source) == (F32, F16):
        values = values_of("f16")
        return lambda: write(values.take(read().view(U16)))
    if result.kind == "f":
        return lambda: write(read().astype(result))
    limits = np.iinfo(result)
    return lambda: write(np.nan_to_num(read().astype(F64)).clip(limits.min, limits.max).astype(result))


def _from_small_floats(instruction: Decoding, values: np.ndarray) -> Step:
    destination, read = instruction.operands[0], Ports(instruction).source(0, U32)
    writers = [instruction.waves.writer(destination, word) for word in range(destination.count)]

    def step() -> None:
        bits = read().copy()
        for byte, write in enumerate(writers):
            write(values.take(bits >> 8 * byte & 0xFF))

    return step


def _to_small_floats(instruction: Decoding, small: Any) -> Step:
    waves, (destination, *fields) = instruction.waves, instruction.operands
    shift = 16 * instruction.numbers("op_sel")[2]
    write, old, kept = waves.writer(destination), waves.reader(destination), np.uint32(0xFFFF0000 >> shift)
    sources = [waves.reader(field, F32) for field in fields]

    def step() -> None:
        low, high = (read().astype(small).view(U8).astype(U32) for read in sources)
        write(old() & kept | (low | high << 8) << shift)

    return step


def _toward_zero(value: np.ndarray) -> np.ndarray:
    nearest = value.astype(F16)
    return np.where(np.abs(nearest) > np.abs(value), np.nextafter(nearest, np.float16(0)), nearest)
