"""Uses a search's result as the manual says, with IREE's own tools."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from tuner.toolchain.compiler import NO_THREADS
from tuner.toolchain.installation import compiler_path


def deployed_output(model, flags, parameters, inputs, folder):
    module, output = folder / "model.vmfb", folder / "output.npy"
    subprocess.run([compiler_path(), model, *flags, NO_THREADS, "-o", module], check=True)
    for number, array in enumerate(inputs):
        np.save(folder / f"given_{number}.npy", array)
    command = [Path(sys.executable).with_name("iree-run-module"), f"--module={module}", "--function=main"]
    command += [f"--parameters={file}" for file in parameters]
    command += [f"--input=@{folder}/given_{number}.npy" for number in range(len(inputs))]
    subprocess.run([*command, f"--output=@{output}"], check=True, capture_output=True)
    return np.load(output)
