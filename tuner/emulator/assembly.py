"""Reads a kernel from the assembly text that IREE dumps."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal

import yaml

from tuner.emulator.faults import UnsupportedError

VCC, EXEC = 106, 126
# Where a kernel finds its own constants.
CONSTANTS_ADDRESS = 1 << 16

_NAMED = {
    **{"vcc": (VCC, 2), "vcc_lo": (VCC, 1), "vcc_hi": (VCC + 1, 1), "m0": (124, 1)},
    **{"exec": (EXEC, 2), "exec_lo": (EXEC, 1), "exec_hi": (EXEC + 1, 1)},
}
_WORD = re.compile(r"(?:[^\s,()\[]|\([^)]*\)|\[[^\]]*\])+")
_REGISTER = re.compile(r"([vsa])(?:(\d+)|\[(\d+):(\d+)\])")
_MODIFIER = re.compile(r"(\w+):(.+)|(offen|idxen|lds|gds|clamp|high|sc0|sc1|nt|row_mirror|row_half_mirror)")
_RELOCATION = re.compile(r"(.+)@rel32@(lo|hi)([+-]\d+)?")
# A branch that is too far for one instruction adds a distance to its own address.
_FAR_BRANCH = re.compile(
    r"s_getpc_b64 .*\n.*\n\s*s_add_u32 .*\((\.\w+)-\.Lpost_getpc.*\n.*\n\s*s_setpc_b64 .*"
)
_DATA = re.compile(
    r"^([\w.$]+):\n(?:[\w.$]+:\n)?((?:\t\.(?:byte|short|long|quad|zero|asci[iz])\t.*\n)+)", re.M
)
_DATA_SIZES = {".byte": 1, ".short": 2, ".long": 4, ".quad": 8}


@dataclass(frozen=True)
class Field:
    """An operand. `value` is a register's number, a constant or a name. `count` registers follow it."""

    file: Literal["vector", "scalar", "constant", "name"]
    value: Any
    count: int = 1
    negated: bool = False
    absolute: bool = False
    sign_extended: bool = False


@dataclass(frozen=True, eq=False)
class Instruction:
    opcode: str
    operands: tuple[Field, ...]
    modifiers: Mapping[str, str]


@dataclass(frozen=True)
class Argument:
    offset: int
    size: int
    kind: str


@dataclass(frozen=True)
class Kernel:
    """`descriptor` has the `.amdhsa_` directives, and `labels` the position in `code` of each label."""

    code: tuple[Instruction, ...]
    labels: Mapping[str, int]
    descriptor: Mapping[str, int]
    workgroup_size: tuple[int, ...]
    arguments: tuple[Argument, ...]
    constants: bytes = field(default=b"", repr=False)


def read_kernel(text: str, name: str | None = None) -> Kernel:
    """With no `name`, the text must hold one kernel."""
    blocks = dict(re.findall(r"\.amdhsa_kernel ([^\n]+)\n(.*?)\.end_amdhsa_kernel", text, re.S))
    if name is None and len(blocks) != 1:
        raise UnsupportedError(f"the assembly holds {len(blocks)} kernels, and the emulator runs only one")
    symbol = name or next(iter(blocks))
    descriptor = {key: int(value) for key, value in re.findall(r"\.amdhsa_(\w+) (\d+)\n", blocks[symbol])}
    notes = yaml.safe_load(
        text.partition(".amdgpu_metadata")[2].partition(".end_amdgpu_metadata")[0].rstrip()
    )
    own = next(kernel for kernel in notes["amdhsa.kernels"] if kernel[".name"] == symbol.strip('"'))
    constants, addresses = _constants(text)
    # The label alone is quoted, if the name has other characters than a word's.
    if not (label := re.search(rf'^"?{re.escape(symbol)}"?:', text, re.M)):
        raise UnsupportedError("the emulator cannot read the kernel's name")
    body = _FAR_BRANCH.sub(r"s_branch \1", text[label.end() :].partition(".Lfunc_end")[0])
    code: list[Instruction] = []
    labels = {}
    for line in (line.partition(";")[0].strip() for line in body.splitlines()):
        if line.endswith(":"):
            labels[line[:-1]] = len(code)
        elif line and not line.startswith("."):
            code.append(_instruction(_relocated(line, addresses), descriptor["accum_offset"]))
    arguments = (Argument(a[".offset"], a[".size"], a[".value_kind"]) for a in own.get(".args", ()))
    return Kernel(
        tuple(code), labels, descriptor, tuple(own[".reqd_workgroup_size"]), tuple(arguments), constants
    )


@lru_cache(maxsize=1 << 14)
def _instruction(line: str, accumulators: int) -> Instruction:
    opcode, *words = _WORD.findall(line)
    operands, modifiers = [], {}
    for word in words:
        if modifier := _MODIFIER.fullmatch(word):
            modifiers[modifier[1] or modifier[3]] = modifier[2] or ""
        else:
            operands.append(_operand(word, accumulators))
    return Instruction(opcode, tuple(operands), modifiers)


def _operand(word: str, accumulators: int) -> Field:
    """The accumulation registers are the vector registers from number `accumulators` on."""
    if register := _REGISTER.fullmatch(word):
        first = int(register[2] or register[3])
        count = int(register[4] or first) - first + 1
        if register[1] == "s":
            return Field("scalar", first, count)
        return Field("vector", first + accumulators * (register[1] == "a"), count)
    if word in _NAMED:
        return Field("scalar", *_NAMED[word])
    if re.fullmatch(r"-?(0x[0-9a-f]+|\d+)", word):
        return Field("constant", int(word, 0))
    if re.fullmatch(r"-?\d+\.\d+", word):
        return Field("constant", float(word))
    if inner := re.fullmatch(r"sext\((.*)\)", word):
        return replace(_operand(inner[1], accumulators), sign_extended=True)
    if inner := re.fullmatch(r"-(.+)|neg\((.*)\)", word):
        return replace(_operand(inner[1] or inner[2], accumulators), negated=True)
    if inner := re.fullmatch(r"\|(.*)\|", word):
        return replace(_operand(inner[1], accumulators), absolute=True)
    return Field("name", word)


def _relocated(line: str, addresses: Mapping[str, int]) -> str:
    """`s_getpc_b64` gives 0 here, so the distance to a constant is its address."""
    start, _, last = line.rpartition(" ")
    relocation = _RELOCATION.fullmatch(last)
    if relocation is None or relocation[1] not in addresses:
        return line
    low = addresses[relocation[1]] + int(relocation[3] or 0) - 4
    return f"{start} {low if relocation[2] == 'lo' else 0}"


def _constants(text: str) -> tuple[bytes, dict[str, int]]:
    content, addresses = b"", {}
    for symbol, lines in _DATA.findall(text):
        content += bytes(-len(content) % 64)
        addresses[symbol] = CONSTANTS_ADDRESS + len(content)
        content += b"".join(_data(*line.strip().split("\t", 1)) for line in lines.splitlines())
    return content, addresses


def _data(directive: str, value: str) -> bytes:
    if directive.startswith(".asci"):
        string = codecs.decode(value[1 : value.rindex('"')], "unicode_escape").encode("latin-1")
        return string + b"\0" * (directive == ".asciz")
    try:
        number, *fill = (int(part, 0) for part in value.partition(";")[0].split(","))
    except ValueError:
        raise UnsupportedError(f"the emulator does not know the constant {value}") from None
    if directive == ".zero":
        return bytes(fill or [0]) * number
    return (number % (1 << 8 * _DATA_SIZES[directive])).to_bytes(_DATA_SIZES[directive], "little")
