"""Reads a kernel's resources and instruction mix from the files that iree-compile dumps."""

import hashlib
import re
import struct
from collections import Counter
from collections.abc import Callable, Sequence
from math import prod
from pathlib import Path

from tuner.backends.registry import BACKENDS
from tuner.errors import CompileError
from tuner.values.kernel import KernelStats

_CODE_SECTIONS = (b".text", b".rodata")
# A CPU kernel keeps the path of its source among its constants.
_SOURCE_PATH = re.compile(rb"(?<=\0)[^\0]+\.mlir(?=\0)")

# The first pattern that matches an opcode's start decides its kind.
_AMD_KINDS = re.compile(
    r"(?P<matrix>v_(?:mfma|smfmac|wmma|swmmac))|(?P<shared>ds_)|(?P<scratch>scratch_)"
    r"|(?P<global>(?:buffer|global|flat)_(?:load|store|atomic))|(?P<vector>v_)"
)
_PTX_KINDS = re.compile(
    r"(?P<matrix>w?g?mma\.(?:sync|mma))|(?P<shared>(?:ld|st)\.shared|ldmatrix|shfl)|(?P<scratch>(?:ld|st)\.local)"
    r"|(?P<global>(?:ld|st|atom|red)\.global|cp\.async\.c[ag])|(?P<free>mov|ld\.param|bar|bra|ret)|(?P<vector>)"
)
_AMD_LINE = re.compile(r"^(?:(\.LBB\w+):|\s+([a-z]\w+)(?:[ \t]+(\.LBB\w+))?)", re.MULTILINE)
_PTX_LINE = re.compile(r"^(?:(\$\w+):|\s+(?:@!?%\w+\s+)?([a-z][\w.:]+)(?:[ \t]+(\$\w+))?)", re.MULTILINE)
_MATRIX_SHAPE = re.compile(r"(\d+)x(\d+)x(\d+)|m(\d+)n(\d+)k(\d+)")
_SHARED_ARRAY = re.compile(r"^@\S+ = private .*?addrspace\(3\) global ((?:\[\d+ x )*)(\w+)", re.MULTILINE)
_LLVM_BYTES = {"half": 2, "bfloat": 2, "i16": 2, "float": 4, "i32": 4, "double": 8, "i64": 8}


def read_kernel(backend: str, dumps: Path) -> KernelStats:
    """`dumps` holds the binaries and the intermediates of one executable. The CPU needs no intermediates."""
    return READERS[BACKENDS[backend].machine_code](dumps)


def _amd(dumps: Path) -> KernelStats:
    digest = _elf_digest(_find(dumps, "*.hsaco").read_bytes())
    assembly = _find(dumps, "*.rocmasm").read_text(errors="replace")
    code, _, metadata = assembly.partition(".amdgpu_metadata")

    def figure(name: str) -> int | None:
        return max(map(int, re.findall(rf"\.{name}:\s+(\d+)", metadata)), default=None)

    return KernelStats(
        digest,
        threads=figure("max_flat_workgroup_size"),
        registers=figure("vgpr_count"),
        spills=figure("vgpr_spill_count"),
        shared_bytes=figure("group_segment_fixed_size"),
        **_instruction_mix(_AMD_LINE.findall(code), _AMD_KINDS),
    )


def _nvidia(dumps: Path) -> KernelStats:
    """PTX has only virtual registers: the driver assigns the real ones when it loads the kernel."""
    text = _find(dumps, "*.ptx").read_text(errors="replace").partition(".section\t.debug")[0]
    code = re.sub(r"(?m)//.*|^\s*\.(?:loc|file)\s.*|^\$L__(?:tmp|func_)\w+:", "", text)
    threads = re.search(r"\.(?:max|req)ntid ([\d, ]+)", code)
    # The PTX asks for its shared memory at launch, so only the IR before it has the size.
    arrays = [
        a for path in dumps.glob("*.linked.ll") for a in _SHARED_ARRAY.findall(path.read_text("latin-1"))
    ]
    shared = sum(
        prod(map(int, re.findall(r"\d+", shape))) * _LLVM_BYTES.get(kind, 1) for shape, kind in arrays
    )
    # A block of inline assembly has several statements on one line.
    statements = re.sub(r"(?<=[{;]) (?=\S)", "\n\t", code)
    return KernelStats(
        _digest(" ".join(code.split()).encode()),
        threads=prod(map(int, threads[1].split(","))) if threads else None,
        shared_bytes=shared if arrays or ".shared" not in code else None,
        **_instruction_mix(_PTX_LINE.findall(statements), _PTX_KINDS),
    )


def _cpu(dumps: Path) -> KernelStats:
    return KernelStats(_elf_digest(_find(dumps, "*.so", "*.dylib", "*.dll").read_bytes()))


READERS: dict[str, Callable[[Path], KernelStats]] = {"amdgcn": _amd, "ptx": _nvidia, "library": _cpu}


def _find(dumps: Path, *patterns: str) -> Path:
    found = [path for pattern in patterns for path in dumps.glob(pattern)]
    if len(found) != 1:
        raise CompileError(f"the compiler wrote {len(found)} kernels ({patterns[0]}) where one was expected")
    return found[0]


def _instruction_mix(lines: Sequence[tuple[str, str, str]], kinds: re.Pattern[str]) -> dict[str, int]:
    """`lines` are (label, opcode, branch target). The main loop is the one with the most arithmetic."""
    labels: dict[str, int] = {}
    loops = []
    for position, (label, _, destination) in enumerate(lines):
        if label:
            labels[label] = position
        elif destination in labels:
            loops.append((labels[destination], position))

    def mix(start: int, end: int) -> Counter[str]:
        counts: Counter[str] = Counter()
        for opcode, count in Counter(opcode for _, opcode, _ in lines[start:end] if opcode).items():
            if kind := kinds.match(opcode):
                counts[str(kind.lastgroup)] += count
                if kind.lastgroup == "matrix" and (shape := _MATRIX_SHAPE.search(opcode)):
                    counts["flops"] += 2 * count * prod(int(size) for size in shape.groups() if size)
        return counts

    whole = mix(0, len(lines))
    # A copy loop is not the main loop of a kernel whose matrix instructions were unrolled.
    bodies = [body for body in (mix(*loop) for loop in loops) if body["matrix"] or not whole["matrix"]]
    main = max(bodies, key=lambda body: (body["matrix"], body["vector"]), default=whole)
    counts = {f"{kind}_ops": main[kind] for kind in ("matrix", "vector", "shared", "global", "scratch")}
    return {**counts, "loop_flops": main["flops"]}


def _elf_digest(binary: bytes) -> str:
    """Covers code and constants, and leaves out symbols and debug information, which hold paths."""
    if not binary.startswith(b"\x7fELF\x02\x01"):
        return _digest(binary)
    (table,) = struct.unpack_from("<Q", binary, 0x28)
    stride, count, names_index = struct.unpack_from("<HHH", binary, 0x3A)
    sections = [struct.unpack_from("<I20xQQ", binary, table + index * stride) for index in range(count)]
    names = sections[names_index][1]
    code = (
        binary[at : at + size]
        for name, at, size in sections
        if binary.startswith(_CODE_SECTIONS, names + name)
    )
    return _digest(_SOURCE_PATH.sub(b"", b"".join(code)))


def _digest(code: bytes) -> str:
    return hashlib.sha256(code).hexdigest()[:20]
