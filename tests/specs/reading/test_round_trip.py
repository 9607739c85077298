"""Every entry that we render reads back as the op and the attributes that it was rendered from."""

import random

import pytest

from tests.specs.samples import attention, mmt, problem_of
from tuner.files.targets import load_target
from tuner.schedules.space import attributes_of, legal_configs
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.specs.reading.annotations import lowering_of
from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.library import read_library
from tuner.specs.reading.matched import matched_ops

BROADCAST = problem_of(
    "contraction",
    [("m", None), ("m", 64), ("n", 96), ("k", 64)],
    ("f16", (0, 1, 3)),
    ("f16", (2, 3)),
    ("f32", (0, 1, 2)),
)
PROBLEMS = [
    mmt(64, 96, 128),
    mmt(50, 70, 90, rhs=(2, 1)),
    mmt(2, 64, 512),
    BROADCAST,
    attention(64, 96, 64, (0, 2, 4)),
]


@pytest.mark.parametrize("target", ["mi300x", "h100", "cpu"])
@pytest.mark.parametrize("problem", PROBLEMS, ids=["aligned", "ragged", "matvec", "dynamic", "attention"])
def test_a_rendered_entry_reads_back_equal(problem, target):
    target = load_target(target)
    configs = random.Random(5).choices(legal_configs(problem, target), k=8)
    entries = [render_entry(problem, target, config, name=f"e{n}") for n, config in enumerate(configs)]
    library = read_library(render_library(entries))
    for entry, config in zip(library.entries, configs, strict=True):
        assert lowering_of(library, entry) == attributes_of(problem, target, config)
        assert [matched.problem() for matched in matched_ops(read_entry(library, entry).pattern)] == [problem]
