import pytest

from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_program

torch = pytest.importorskip("torch", reason="needs the extra `torch`")
modules = pytest.importorskip("tests.toolchain.importers.modules")


def test_ops_that_iree_lacks_in_their_usual_form_give_the_outputs_of_the_original(tmp_path):
    def network(images):
        resized = torch.nn.functional.interpolate(images.roll((3, -2), (2, 3)), (13, 13), mode="bilinear")
        return torch.fmod(resized * 4, 3.0) + torch.eye(13)

    images = torch.randn(2, 3, 8, 8, generator=torch.Generator().manual_seed(0))

    modules.assert_same_output(modules.imported(tmp_path, modules.Function(network), images), network, images)


def test_a_layer_on_channels_last_images_does_not_copy_its_weight(tmp_path):
    def network(images, weight, bias):
        return torch.nn.functional.linear(images.transpose(1, 2), weight, bias) @ weight

    tensors = torch.randn(2, 6, 4, 16), torch.randn(24, 16) / 4, torch.randn(24)

    model = modules.imported(tmp_path, modules.Function(network), tensors)

    dispatches = read_program(Compiler(load_target("cpu")), model.path).dispatches
    assert [d.problem.size("m") for d in dispatches if d.problem] == [48, 48]
    modules.assert_same_output(model, network, *tensors)


def test_sums_of_f16_do_not_overflow_where_pytorchs_do_not(tmp_path):
    functional = torch.nn.functional

    def network(rows):
        normed = functional.layer_norm(rows, [4096]), functional.normalize(rows), (rows / 1e4).log_softmax(1)
        return torch.cat((*normed, rows.mean(1, keepdim=True), (rows / 64).sum(1, keepdim=True)), 1)

    rows = (torch.randn(2, 4096, generator=torch.Generator().manual_seed(0)) * 20 + 100).half()

    model = modules.imported(tmp_path, modules.Function(network), rows)

    modules.assert_same_output(model, network, rows, tolerance=2e-3)
