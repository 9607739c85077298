import pytest

from tests.specs.samples import ERAS, SMALL_TILES, attention, entry_for, mmt, problem_of
from tuner.specs.blocks import render_library
from tuner.specs.checking.causes import ConfiguredOp, why_unmatched
from tuner.specs.reading.library import read_library
from tuner.values.config import Config


def reason(library, *problems):
    ops = [ConfiguredOp(f"op{number}", problem, "") for number, problem in enumerate(problems)]
    return why_unmatched(library, library.entries[:1], ops)


@pytest.mark.parametrize(
    ("problems", "expected"),
    [
        ([mmt(32, 32, 32), mmt(64, 128, 4096), mmt(64, 128, 288)], "op2, where k is 288, not 256"),
        ([mmt(None, 128, 256)], "op0, where m is dynamic, not 64"),
        ([mmt(64, 128, 256, "bf16")], "op0, where the lhs is bf16, not f16; the rhs is bf16, not f16"),
        ([mmt(64, 128, 256, rhs=(2, 1))], "op0, where the rhs is indexed by (d2, d1), not (d1, d2)"),
        ([attention(64, 64, 64)], "the inputs hold no contraction"),
    ],
)
def test_the_nearest_op_and_what_differs(problems, expected):
    library = read_library(render_library([entry_for(mmt(64, 128, 256))]))
    assert reason(library, *problems).endswith(expected)


def test_of_an_entrys_forms_the_one_with_the_ops_loops_is_compared():
    def batched(m):
        sizes = [("m", None), ("m", m), ("n", 64), ("k", 64)]
        return problem_of("contraction", sizes, ("f16", (0, 1, 3)), ("f16", (2, 3)), ("f32", (0, 1, 2)))

    padded = Config(SMALL_TILES, pipeline="TileAndFuse")
    forms = [entry_for(batched(256), "a"), entry_for(mmt(None, 64, 64), "a.2", config=padded)]
    library = read_library(render_library(forms))
    found = why_unmatched(library, library.entries, [ConfiguredOp("op", batched(128), "")])
    assert found.endswith("where m is ?x128, not ?x256")


def test_a_limit_on_a_size_is_named():
    library = read_library((ERAS / "mid_2024.mlir").read_text())
    assert reason(library, attention(64, 64, 80)).endswith("k1 is 80, not a multiple of 32")
