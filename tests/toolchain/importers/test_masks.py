"""Masks as Transformers builds them, from lookups that no proof of a band follows."""

import pytest

from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_program
from tuner.values.fusion import Band

torch = pytest.importorskip("torch", reason="needs the extra `torch`")
modules = pytest.importorskip("tests.toolchain.importers.modules")

O3 = Compiler(load_target("h100"), ("--iree-opt-level=O3",))
LENGTH = 24


def offsets(kept):
    """Of each query from each key."""
    indices = torch.arange(kept.shape[1])
    positions = torch.ones_like(indices).cumsum(0)[indices]
    return positions[:, None] - positions


def formula(kept):
    indices = torch.arange(kept.shape[1])
    return (indices[:, None] - indices).abs() <= 3


# Each with whether the length is dynamic, and the band or the other form in which a kernel gets it.
MASKS = {
    "causal": (lambda kept: (offsets(kept) >= 0).expand(2, 1, -1, -1), False, Band(highest=0)),
    "causal, to be added": (
        lambda kept: torch.where(offsets(kept) >= 0, 0.0, torch.finfo(torch.float32).min),
        False,
        Band(highest=0),
    ),
    "all visible": (lambda kept: offsets(kept) > -LENGTH, False, "none"),
    "one key more than causal": (lambda kept: offsets(kept) >= -1, False, "stored"),
    "causal with a finite penalty": (
        lambda kept: torch.where(offsets(kept) >= 0, 0.0, -2.0),
        False,
        "stored",
    ),
    "a formula": (formula, True, Band(-3, 3)),
    "a small formula": (formula, False, "stored"),
    "padding": (lambda kept: kept[:, None, None] > 0, True, "stored"),
    "causal with padding": (lambda kept: (offsets(kept) >= 0) & (kept[:, None, None] > 0), True, "stored"),
}

ONE_OF_EACH_FORM = ("causal, to be added", "all visible", "a formula", "padding")


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=() if name in ONE_OF_EACH_FORM else pytest.mark.exhaustive) for name in MASKS],
)
def test_attention_keeps_its_kernel_and_its_numbers(name, tmp_path):
    mask, is_dynamic, expected = MASKS[name]

    def network(heads, kept):
        return torch.nn.functional.scaled_dot_product_attention(heads, heads, heads, mask(kept), scale=0.3)

    def inputs(length):
        return torch.randn(2, 2, length, 16), (torch.arange(length) < torch.tensor([[5], [9]])).long()

    length = torch.export.Dim("length", max=512)
    shapes = (({2: length}, {1: length}),) if is_dynamic else None

    model = modules.imported(tmp_path, modules.Function(network), inputs(LENGTH), shapes)

    (problem,) = (d.problem for d in read_program(O3, model.path).dispatches if "attention" in d.name)
    assert not problem.fusion.obstacle
    assert (problem.fusion.band or ("stored" if problem.mask else "none")) == expected
    modules.assert_same_output(model, network, *inputs(LENGTH - 7 * is_dynamic))
