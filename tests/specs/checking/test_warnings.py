from dataclasses import replace

import pytest

from tests.specs.samples import MEASURED, MI300X, SMALL_TILES, attention, entry_for, mmt
from tuner.files.targets import load_target
from tuner.specs.blocks import render_library
from tuner.specs.checking.warnings import entry_warnings
from tuner.specs.reading.library import read_library
from tuner.values.config import Config


def warnings(entry, target=MI300X):
    library = read_library(render_library([entry]))
    return entry_warnings(library, library.entries[0], target, {})


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ({}, ()),
        ({"iree": "3.14.2"}, ()),
        ({"target": "gfx942"}, ()),
        ({"source": "estimated"}, ("its config was estimated, never measured",)),
        ({"target": "mi308x"}, ("it was made for another target: mi308x, not mi300x",)),
        ({"iree": "3.9.0"}, ("it was made for another IREE release: 3.9.0, not 3.14",)),
    ],
)
def test_an_entrys_origin(changed, expected):
    assert warnings(entry_for(mmt(64, 64, 64), note=replace(MEASURED, **changed))) == expected


def test_a_hand_written_entry_shows_its_target_by_its_intrinsic():
    (warning,) = warnings(entry_for(mmt(64, 64, 64), note=None), load_target("rx7900xtx"))
    assert warning.endswith("rx7900xtx has no MFMA_F32_16x16x16_F16")


@pytest.mark.parametrize(
    ("problem", "knobs"),
    [
        (mmt(64, 64, 64), {}),
        (mmt(64, 64, 64), {"pipeline": "TileAndFuse"}),
        (attention(64, 64, 64), {"intrinsic_pv": "MFMA_F32_16x16x16_F16"}),
    ],
)
def test_a_thread_count_must_agree_with_the_subgroups(problem, knobs):
    entry = entry_for(problem, config=Config(SMALL_TILES, **knobs))
    assert warnings(entry) == ()
    (warning,) = warnings(replace(entry, body=entry.body.replace("[128, 1, 1]", "[64, 4]")))
    assert "thread count of 256 contradicts its subgroup counts, which need 128" in warning
