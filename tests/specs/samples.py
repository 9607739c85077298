"""Small problems and entries for the tests of `check` and `upgrade`."""

from pathlib import Path

from tuner.files.targets import load_target
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.specs.notes import Note
from tuner.specs.ranges import RangeChoice, with_ranges
from tuner.values.config import Config
from tuner.values.problem import Loop, Operand, Problem
from tuner.values.ranges import SizeRange
from tuner.workloads.payloads import payload_for

ERAS = Path(__file__).parent / "eras"
MI300X = load_target("mi300x")
MEASURED = Note("mi300x", "gfx942", "3.14.0", "measured", 20.0, 10.0)
SMALL_TILES = Config(
    pipeline="VectorDistribute",
    intrinsic="MFMA_F32_16x16x16_F16",
    tile_m=32,
    tile_n=32,
    tile_k=32,
    subgroups_m=2,
    subgroups_n=1,
)


def problem_of(kind, sizes, *operands):
    """`sizes` is a list of (role, size), and each operand a dtype and its loops. None is dynamic."""
    loops = tuple(Loop(role, size or 1, size is None) for role, size in sizes)
    *inputs, output = (
        Operand(dtype, tuple(sizes[loop][1] for loop in used), tuple(f"d{loop}" for loop in used))
        for dtype, used in operands
    )
    return Problem(kind, loops, tuple(inputs), output)


def mmt(m, n, k, dtype="f16", rhs=(1, 2)):
    sizes = [("m", m), ("n", n), ("k", k)]
    return problem_of("contraction", sizes, (dtype, (0, 2)), (dtype, rhs), ("f32", (0, 1)))


def attention(queries, keys, head, value=(0, 4, 2)):
    sizes = [("batch", 3), ("m", queries), ("n", head), ("k1", head), ("k2", keys)]
    return problem_of(
        "attention", sizes, ("f16", (0, 1, 3)), ("f16", (0, 4, 3)), ("f16", value), ("f32", (0, 1, 2))
    )


def entry_for(problem, name=None, note=MEASURED, config=SMALL_TILES):
    return render_entry(problem, MI300X, config, note, name)


PADDING = Config(SMALL_TILES, pipeline="TileAndFuse")
DYNAMIC = mmt(None, 64, 1024)


def spec_with_a_range(note=MEASURED):
    """An entry for `DYNAMIC`, and a second one for up to 16 rows."""
    entry = entry_for(DYNAMIC, note=note, config=PADDING)
    short = Config(PADDING, tile_m=16, tile_k=64, subgroups_m=1)
    choice = RangeChoice(SizeRange(0, 1, 16), short, ("linalg.matmul",), note)
    return with_ranges(render_library([entry]), entry.name, DYNAMIC, MI300X, [choice])


def program(**problems):
    """One function for each problem, named by its keyword."""
    return "\n".join(payload_for(problem).replace("@main", f"@{name}") for name, problem in problems.items())


def saved(folder, name, text):
    path = folder / name
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path
