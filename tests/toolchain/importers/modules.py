"""Imports PyTorch modules in this process, which spares a test the seconds that a child takes to start."""

import torch

from tests.toolchain.importers.deployment import deployed_output
from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.importers import exporting, from_torch
from tuner.toolchain.importers.models import TorchModel


class Function(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *tensors):
        return self.function(*tensors)


def imported(folder, *model):
    folder.mkdir(exist_ok=True)
    exporting.save_exported(TorchModel(*model), folder / "saved.pt2")
    return from_torch.import_exported("it", folder / "saved.pt2", folder)


def assert_same_output(model, function, *tensors, tolerance=1e-4):
    flags, inputs = Compiler(load_target("cpu")).flags(), [own.numpy() for own in tensors]
    output = deployed_output(model.path, flags, model.parameters, inputs, model.path.parent)
    torch.testing.assert_close(torch.from_numpy(output), function(*tensors), atol=tolerance, rtol=tolerance)
