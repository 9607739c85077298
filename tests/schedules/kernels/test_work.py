"""The items of a kernel's work."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.schedules.kernels.running import H100
from tests.specs.samples import attention
from tuner.schedules.kernels.hopper import work_of
from tuner.schedules.kernels.work import Sequences
from tuner.values.fusion import Band, Fusion

quick = settings(max_examples=150, derandomize=True, deadline=None)
bounds = st.none() | st.integers(-300, 300)


@quick
@given(st.integers(1, 60), st.integers(1, 5000), st.sampled_from([64, 128, 192, 256]))
def test_the_tiles_cover_a_sequence_and_shortening_adds_no_round(batch, length, tile_m):
    problem = attention(length, 128, 64)
    problem = replace(problem, loops=(replace(problem.loops[0], size=batch), *problem.loops[1:]))
    work = work_of(problem, H100, tile_m, 64, 1, 1)
    heights = work.heights()
    assert (heights.sum(), len(heights)) == (length, int(work.tiles))
    assert heights.min() > 0 and heights.max() <= tile_m
    assert -(-work.most_items // 132) == -(-batch * -(-length // tile_m) // 132)


@quick
@given(st.integers(1, 400), st.integers(1, 400), bounds, bounds, st.none() | st.integers(1, 400))
def test_the_steps_of_an_item_include_all_that_its_queries_see(queries, keys, lowest, highest, limit):
    problem = replace(attention(queries, keys, 64), fusion=Fusion(band=Band(lowest, highest, limit)))
    offsets = np.arange(keys) - np.arange(queries)[:, None]
    seen = (offsets >= (-999 if lowest is None else lowest)) & (
        offsets <= (999 if highest is None else highest)
    )
    seen &= np.arange(keys) < (limit or keys)
    needed = [len(set(np.flatnonzero(seen[at : at + 64].any(0)) // 32)) for at in range(0, queries, 64)]
    assert np.all(Sequences(problem).steps(64, 32) >= needed)
