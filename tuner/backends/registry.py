"""Every backend, by name. `--target auto` takes a GPU of the first that has one."""

from tuner.backends.cpu import CPU
from tuner.backends.cuda import CUDA
from tuner.backends.hip import HIP

BACKENDS = {backend.name: backend for backend in (HIP, CUDA, CPU)}
