import numpy as np
import pytest

from tuner.errors import InputError
from tuner.files.targets import load_target
from tuner.specs.proof import compile_program
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.devices import host_processor
from tuner.values.dispatch import Buffer, EntryPoint
from tuner.workers.cases import EndToEndCase
from tuner.workers.local import LocalWorkers
from tuner.workloads.attention_backward import BackwardRecipe
from tuner.workloads.catalog import workload_for
from tuner.workloads.masks import parse_mask
from tuner.workloads.request import Request

CPU = load_target("cpu")
KEEPS = {
    "none": lambda i, j: (i >= 0) & (j >= 0),
    "causal": lambda i, j: j <= i,
    "padding:5": lambda i, j: (i >= 0) & (j < 5),
    "window:3": lambda i, j: abs(i - j) <= 3,
}


def loss(query, key, value, upstream, mask):
    """Plain attention in double precision, weighted by the output's gradient."""
    keep = KEEPS[mask](*np.ogrid[: query.shape[1], : key.shape[1]])
    weights = np.exp(query @ key.transpose(0, 2, 1) / np.sqrt(query.shape[2])) * keep
    return np.sum(weights / weights.sum(axis=2, keepdims=True) @ value * upstream)


def slope(inputs, which, direction, mask, step=1e-5):
    def moved(by):
        operands = [array.astype(np.float64) for array in inputs[:3]]
        operands[which] += by * direction
        return loss(*operands, inputs[4], mask)

    return (moved(step) - moved(-step)) / (2 * step)


@pytest.mark.parametrize("mask", KEEPS)
def test_each_element_of_the_reference_matches_finite_differences(mask):
    recipe = BackwardRecipe(2, 7, 9, 4, "f32", parse_mask(mask, 7, 9))
    inputs = recipe.inputs(seed=1)

    for which, gradient in enumerate(recipe.outputs(inputs)):
        units = np.eye(gradient.size).reshape(-1, *gradient.shape)
        slopes = [slope(inputs, which, unit, mask) for unit in units]
        np.testing.assert_allclose(gradient.ravel(), slopes, atol=1e-4)


@pytest.mark.parametrize("mask", ["none", "causal"])
def test_the_reference_matches_finite_differences_across_its_tiles(mask):
    recipe = BackwardRecipe(1, 1100, 1060, 8, "f32", parse_mask(mask, 1100, 1060))
    inputs, generator = recipe.inputs(seed=2), np.random.default_rng(0)

    for which, gradient in enumerate(recipe.outputs(inputs)):
        direction = generator.standard_normal(gradient.shape)
        assert np.sum(gradient * direction) == pytest.approx(slope(inputs, which, direction, mask), rel=1e-3)


@pytest.mark.exhaustive
def test_the_model_gives_the_gradients_of_the_reference():
    workload = workload_for(Request("attention-backward", "Bx2x8x8", "f16", kv_len=16, mask="window:3"), CPU)
    types = ["f16"] * 5 + ["f32", "i1"]
    arguments = tuple(Buffer(a.shape, t) for a, t in zip(workload.recipe.inputs(0), types, strict=True))
    module = compile_program(Compiler(CPU), workload.source, None)
    case = EndToEndCase((EntryPoint("main", arguments),), "f16", 0, workload.recipe, module, module, {})

    result = LocalWorkers(1, 0).end_to_end(host_processor(), case)

    assert result.outputs_match, result.note
    assert (result.speedup, result.note) == (1, "the spec changes nothing in it")


def test_a_search_on_the_cpu_checks_the_gradients_end_to_end(cli):
    options = ["--shape", "1x2x8x16", "--kv-len", 24, "--dtype", "f32", "--target", "cpu"]

    ran = cli("search", "attention-backward", *options, "--trials", 1, "--only", "2x8x24x16", "--json")

    assert ran.status == 0, ran.err
    # The scores and their gradient are products of one shape, with different fusions.
    assert [(r["source"], r["checked"]) for r in ran.json["results"]] == [("measured", True)] * 2
    assert ran.json["end_to_end"]["outputs_match"] is True
    assert "wrong" not in ran.json["end_to_end"]["note"]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        (Request("attention-backward", "1x2x64x32", "f8"), "f8 cannot hold its gradients"),
        (Request("attention-backward", "2x10x65536x64"), "its scores take 640 GiB"),
        (Request("attention-backward", "1x2x64x32", mask="padding:0"), "64 keys, the mask padding:0 leaves"),
    ],
)
def test_bad_requests_are_refused(asked, message):
    with pytest.raises(InputError, match=message):
        workload_for(asked, load_target("mi300x"))
