"""An entry that assumes something of its dispatch must take exactly those where that holds."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.marks import by_default
from tests.specs.attentions import BANDS, MODELS, O3, OBSTACLES, PLAIN, STORED, dispatch_of, pytorch
from tuner.specs.blocks import render_library
from tuner.specs.entries import assemble_entry
from tuner.specs.matchers import render_matcher
from tuner.specs.proof import matching_entries
from tuner.specs.reading.library import read_library
from tuner.toolchain.dispatches import read_payload

ACTION = (
    "transform.named_sequence @apply_it(%op: !transform.any_op {transform.readonly}) {\n  transform.yield\n}"
)
MANY_OPS = (Path(__file__).parents[1] / "models" / "many_ops.mlir").read_text()


def taken(problem, dispatches, *, kernel, compiler=O3):
    entry = assemble_entry("it", [], render_matcher("it", problem, kernel=kernel), ACTION)
    found = matching_entries(compiler, read_library(render_library([entry])), list(dispatches.values()))
    return {name for name, dispatch in dispatches.items() if found[dispatch.executable]}


@pytest.fixture(scope="module")
def dispatches():
    others = {d.name: d for d in read_payload(O3, MANY_OPS).dispatches if d.problem}
    return {name: dispatch_of(source) for name, source in MODELS.items()} | others


@pytest.mark.parametrize("name", BANDS)
def test_a_band_is_read_from_its_formula(name):
    source, band = BANDS[name]
    fusion = dispatch_of(source).problem.fusion
    assert (fusion.band, fusion.obstacle) == (band, "")


@pytest.mark.parametrize("name", STORED)
def test_a_mask_in_memory_is_found_behind_its_broadcast(name):
    source, indices = STORED[name]
    fusion = dispatch_of(source).problem.fusion
    assert (fusion.stored_indices, fusion.band, fusion.obstacle) == (indices, None, "")


@pytest.mark.parametrize("name", OBSTACLES)
def test_what_no_kernel_computes_is_an_obstacle(name):
    source, words = OBSTACLES[name]
    fusion = dispatch_of(source).problem.fusion
    assert words in fusion.obstacle
    assert fusion.band is None


@pytest.mark.oldest
@pytest.mark.parametrize(
    "name",
    by_default(
        [*BANDS, *STORED],
        "causal",
        "a window",
        "padding",
        "causal in two groups",
        "a mask of floats",
        "booleans that heads share",
    ),
)
def test_a_kernel_takes_its_own_mask_alone(dispatches, name):
    assert taken(dispatches[name].problem, dispatches, kernel=True) == {name}


@pytest.mark.oldest
def test_a_kernel_takes_any_scale_and_elementwise_consumers_but_no_obstacle(dispatches):
    assert taken(dispatches["nothing"].problem, dispatches, kernel=True) == set(PLAIN)
    assert not any(dispatches[name].problem.fusion.obstacle for name in PLAIN)


def test_a_kernel_leaves_a_computed_value_in_its_own_layout(dispatches):
    assert not taken(dispatches["a computed value"].problem, dispatches, kernel=True)


def test_a_config_takes_its_band_alone_or_else_every_mask(dispatches):
    assert taken(dispatches["causal"].problem, dispatches, kernel=False) == {"causal"}
    masked = {name for name in MODELS if dispatches[name].problem.mask}
    assert taken(dispatches["a mask of floats"].problem, dispatches, kernel=False) == masked


@pytest.mark.oldest
def test_each_form_of_pytorchs_causal_attention_is_proven():
    forms = {
        "plain": pytorch(),
        "grouped": pytorch(key_heads=2),
        "dynamic": pytorch(length="?"),
        "dynamic in blocks": pytorch(length="?", multiple=128),
    }
    dispatches = {name: dispatch_of(source) for name, source in forms.items()}
    for name, dispatch in dispatches.items():
        fusion = dispatch.problem.fusion
        assert (replace(fusion.band, period=None, depth=1), fusion.obstacle) == (BANDS["causal"][1], "")
        also = {"plain"} if name == "dynamic" else set()
        assert taken(dispatch.problem, dispatches, kernel=True) == {name, *also}
