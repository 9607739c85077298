import collections
import importlib.util
import os

import numpy as np
import pytest

import tuner
from tests.toolchain.importers.deployment import deployed_output

torch = pytest.importorskip("torch", reason="needs the extra `torch`")
imported = pytest.importorskip("tests.toolchain.importers.modules").imported
from_torch = pytest.importorskip("tuner.toolchain.importers.from_torch")
nn, Dim = torch.nn, torch.export.Dim

Output = collections.namedtuple("Output", "mixed")


class Block(nn.Module):
    """It has a lookup, a list of results, attention, and a result of a class that no child knows."""

    def __init__(self):
        super().__init__()
        self.embedding, self.qkv = nn.Embedding(50, 16), nn.Linear(16, 48)

    def forward(self, ids):
        parts = self.qkv(self.embedding(ids)).unsqueeze(1).chunk(3, -1)
        return Output(nn.functional.scaled_dot_product_attention(*parts).squeeze(1))


def test_a_module_is_tuned_and_deployed_with_the_outputs_of_the_original(tmp_path):
    block, ids = Block().eval(), torch.randint(50, (2, 16))

    run = tuner.search(block, (ids,), target="cpu", trials=1, only=["attention"], out=tmp_path)

    assert not run.failed and run.end_to_end.outputs_match and "attention" in run.results[0].name
    assert run.model.parent == run.folder and run.folder.name.startswith("Block-cpu-")
    output = deployed_output(run.model, run.iree_flags, run.parameters, [ids.flip(1).numpy()], tmp_path)
    np.testing.assert_allclose(output, block(ids.flip(1)).mixed.detach().numpy(), atol=1e-4)


def test_the_mlir_is_the_same_whatever_the_weights(tmp_path):
    def network():
        layers = nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.GroupNorm(2, 4), nn.MaxPool2d(2)
        return nn.Sequential(*layers).bfloat16().eval(), torch.randn(1, 3, 8, 8).bfloat16()

    first, second = (imported(tmp_path / name, *network()) for name in "ab")

    assert first.path.read_bytes() == second.path.read_bytes()
    assert first.parameters[0].path.read_bytes() != second.parameters[0].path.read_bytes()
    assert "torch.operator" not in first.path.read_text() and first.examples == ("1x3x8x8xbf16",)


def test_a_length_stays_symbolic_and_is_swept_while_the_batch_keeps_its_size(tmp_path):
    shapes = {"ids": {0: Dim("batch"), 1: Dim("length", max=512)}}

    model = imported(tmp_path, Block().half(), {"ids": torch.randint(50, (2, 16))}, shapes)

    assert model.swept == ("2x?xi64",)
    assert "torch.bind_symbolic_shape" in model.path.read_text()
    assert "scaled_dot_product_attention" in model.path.read_text()


def test_sizes_that_depend_on_each_other_are_not_swept(tmp_path):
    class Step(nn.Module):
        def forward(self, cache, mask):
            return torch.cat((cache, cache[:, :1]), 1) + mask

    length = Dim("length", max=100)

    model = imported(tmp_path, Step(), (torch.ones(1, 4), torch.ones(1, 5)), ({1: length}, {1: length + 1}))

    assert model.swept == model.examples == ("1x4xf32", "1x5xf32")


def test_a_saved_program_is_imported_and_a_damaged_one_is_refused(tmp_path):
    other = tmp_path / "other.pt2"
    torch.export.save(torch.export.export(nn.Linear(4, 8), (torch.ones(2, 4),)), other)
    path = other.rename(tmp_path / os.fsdecode(b"caf\xe9.pt2"))

    model = from_torch.import_file("net.pt2", path, tmp_path)

    assert (model.examples, model.sources, model.has_weights) == (("2x4xf32",), (str(path),), True)
    torch.save(nn.Linear(4, 8).state_dict(), other)
    path.write_bytes(path.read_bytes()[:2000])
    for damaged in (path, other):
        with pytest.raises(tuner.InputError, match=r"not a file that torch\.export\.save wrote"):
            from_torch.import_file("net.pt2", damaged, tmp_path)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ((nn.BatchNorm1d(4), torch.ones(2, 4)), r"updates its buffer running_mean; call its eval\(\)"),
        ((nn.Dropout(), torch.ones(2, 4)), r"at random, as in training; call its eval\(\)"),
        ((nn.Linear(4, 4),), "Linear needs example_inputs"),
        ((nn.Linear(4, 4), torch.ones(2, 5)), "PyTorch cannot export Linear: "),
    ],
)
def test_a_module_that_cannot_be_taken_is_refused_with_the_cause(model, cause, tmp_path):
    with pytest.raises(tuner.InputError, match=cause):
        imported(tmp_path, *model)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("matmul", nn.ReLU()), {"shape": "8x8x8"}, "a PyTorch module is a model"),
        (("model", "net.pt2"), {"example_inputs": ()}, "apply only to an nn.Module"),
        (("model", torch.relu), {}, "a model is a path, an nn.Module or an ExportedProgram"),
    ],
)
def test_arguments_that_do_not_go_together_are_refused(arguments, options, cause, tmp_path):
    with pytest.raises(tuner.InputError, match=cause):
        tuner.search(*arguments, **options, target="cpu", out=tmp_path)


def test_the_command_says_first_that_a_saved_program_can_run_code(cli, tmp_path, monkeypatch):
    (tmp_path / "net.pt2").touch()
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)

    warning, error = cli("search", "model", "net.pt2", "--target", "cpu", "--list").err.splitlines()

    assert "can run code when it is loaded" in warning and "pip install torch" in error
