"""Runs compiled modules through IREE's runtime. Only a child process imports this."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

import iree.runtime as rt
import numpy as np

from tuner.backends.registry import BACKENDS
from tuner.errors import ChildCrashError, one_line
from tuner.toolchain.parameters import Weights, providers

View: TypeAlias = rt.HalBufferView

_ELEMENT_TYPES = {
    "f16": "FLOAT_16",
    "bf16": "BFLOAT_16",
    "f32": "FLOAT_32",
    "f64": "FLOAT_64",
    "f8E4M3FN": "FLOAT_8_E4M3_FN",
    "f8E4M3FNUZ": "FLOAT_8_E4M3_FNUZ",
    "f8E5M2": "FLOAT_8_E5M2",
    "f8E5M2FNUZ": "FLOAT_8_E5M2_FNUZ",
    "f8E8M0FNU": "FLOAT_8_E8M0_FNU",
    "i1": "BOOL_8",
    "i4": "INT_4",
    "i8": "INT_8",
    "i16": "INT_16",
    "i32": "INT_32",
    "i64": "INT_64",
    "index": "INT_64",
}


@contextlib.contextmanager
def _on_device() -> Iterator[None]:
    """The bindings raise a failed status as one of these. Any other exception is a bug of ours."""
    try:
        yield
    except (RuntimeError, ValueError, IndexError) as error:
        raise ChildCrashError(one_line(error)) from error


class Session:
    """One device. Buffers are device-local: host-visible ones would be managed memory on a GPU."""

    @_on_device()
    def __init__(self, uri: str, *, serving: bool = False, devices: int = 1) -> None:
        """`serving` keeps freed memory for the next call. It must be the first session of its process.

        A program for several `devices` gets this one as each of them.
        """
        backend = uri.partition("://")[0]
        if serving and backend in BACKENDS:
            for flag in BACKENDS[backend].serving_flags:
                rt.flags.parse_flags(flag)
        driver, allocators = rt.get_driver(backend), ["caching"] if serving else None
        self._devices = [driver.create_device_by_uri(uri, allocators) for _ in range(devices)]
        self._device = self._devices[0]
        self._instance = rt.VmInstance()
        self._hal = rt.create_hal_module(self._instance, devices=self._devices)

    @_on_device()
    def load(self, module: bytes, weights: Weights | None = None) -> "Loaded":
        main = rt.VmModule.copy_buffer(self._instance, module)
        parameters = [rt.create_io_parameters_module(self._instance, *providers(weights))] if weights else []
        return Loaded(main, rt.VmContext(self._instance, modules=[*parameters, self._hal, main]))

    def upload(self, array: np.ndarray, dtype: str = "i8", shape: Sequence[int] | None = None) -> View:
        content = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        with _on_device():
            buffer = self._device.allocator.allocate_buffer_copy(
                rt.MemoryType.DEVICE_LOCAL, rt.BufferUsage.DEFAULT, self._device, content
            )
        element_type = getattr(rt.HalElementType, _ELEMENT_TYPES[dtype])
        return View(buffer, [content.size] if shape is None else list(shape), element_type)

    @_on_device()
    def fill(self, view: View, byte: int) -> None:
        commands = rt.HalCommandBuffer(self._device)
        commands.fill(view.get_buffer(), bytes([byte]), end=True)
        done = self._device.create_semaphore(0)
        self._device.queue_execute(commands, wait_semaphores=[(done, 0)], signal_semaphores=[(done, 1)])
        done.wait(1)

    @_on_device()
    def download(self, view: View) -> np.ndarray:
        """A copy of the bytes."""
        raw = View(view.get_buffer(), [view.byte_length], rt.HalElementType.UINT_8)
        host = rt.DeviceArray(self._device, raw).to_host()
        return np.asarray(host if host.flags.owndata else host.copy())


class Loaded:
    def __init__(self, module: rt.VmModule, context: rt.VmContext) -> None:
        self._module = module
        self._context = context

    def call(self, function: str, *args: int | View) -> list[View]:
        """Returns when the device has finished."""
        arguments, results = rt.VmVariantList(len(args)), rt.VmVariantList(1)
        for argument in args:
            if isinstance(argument, int):
                arguments.push_int(argument)
            else:
                arguments.push_ref(argument)
        with _on_device():
            self._context.invoke(self._module.lookup_function(function), arguments, results)
        return [results.get_as_object(index, View) for index in range(len(results))]


def dtype_of(view: View) -> str:
    names = {int(getattr(rt.HalElementType, name)): dtype for dtype, name in _ELEMENT_TYPES.items()}
    return names.get(int(view.element_type), "i8")


@cache
def session(uri: str, *, serving: bool = False, devices: int = 1) -> Session:
    """It lives as long as the process: freeing a buffer after its device crashes."""
    return Session(uri, serving=serving, devices=devices)
