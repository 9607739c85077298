"""The Triton column: each case as Inductor compiles it under `max-autotune`."""

import contextlib
import multiprocessing
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
import torch._inductor.config
from torch.nn.attention.flex_attention import flex_attention

from tuner.errors import one_line
from tuner.files.locking import locked
from tuner.toolchain.devices import usable_cores
from versus import flex, products, pytorch
from versus.cases import Case
from versus.output import divert_to

_COMPILE_SECONDS = 150
_AUTOTUNING = torch._inductor.list_mode_options("max-autotune-no-cudagraphs")
_ONLY_TRITON = {
    "max_autotune_gemm_backends": "TRITON",
    "max_autotune_conv_backends": "TRITON",
    # Inductor's split of a deep product calls cuBLAS.
    "triton.num_decompose_k_splits": 0,
}


def compiled(case: Case, tensors: Sequence[torch.Tensor]) -> pytorch.Call:
    # After eight shapes, Dynamo would stop compiling and run the unfused fallback.
    torch.compiler.reset()
    compile_ = partial(torch.compile, dynamic=False, fullgraph=True)
    if case.request.op == "attention":
        return partial(compile_(flex_attention, options=_AUTOTUNING), *tensors, **flex.options(case))
    form = next(iter(products.forms(case, tensors).values()))
    return partial(compile_(form.function, options=_AUTOTUNING | _ONLY_TRITON), *form.arguments)


def compile_with(threads: int) -> None:
    torch._inductor.config.compile_threads = threads


def fill_cache(cases: Sequence[Case], log: Path) -> dict[Case, str]:
    """Compiles each case in a process of its own. Returns why some could not be compiled.

    The main module must not import `torch`. Its name would enter the children's cache keys, through pickle.
    """
    refused = {case: "Inductor has no template for a dilation" for case in cases if case.request.dilation > 1}
    if not (cases := [case for case in cases if case not in refused]):
        return refused
    seconds = _COMPILE_SECONDS * -(-len(cases) // usable_cores())
    faults = dict.fromkeys(cases, f"it was not compiled within {seconds} s")
    deadline = time.monotonic() + seconds
    threads = max(1, usable_cores() // len(cases))
    processes = multiprocessing.get_context("spawn").Pool(min(len(cases), usable_cores()), divert_to, (log,))
    with tempfile.TemporaryDirectory() as lock, processes, contextlib.suppress(multiprocessing.TimeoutError):
        done = processes.imap_unordered(partial(_compile, Path(lock), threads), cases)
        for _ in cases:
            case, faults[case] = done.next(max(deadline - time.monotonic(), 0))
    return refused | {case: fault for case, fault in faults.items() if fault}


def _compile(lock: Path, threads: int, case: Case) -> tuple[Case, str]:
    try:
        compile_with(threads)
        _autotune_in_turns(lock)
        compiled(case, pytorch.operands(case))()
    except Exception as error:
        return case, one_line(error)
    return case, ""


def _autotune_in_turns(lock: Path) -> None:
    """Inductor would choose poor tiles if it timed them while another process times its own."""
    from torch._inductor.runtime.benchmarking import benchmarker

    def alone(*args: object, **kwargs: object) -> float:
        with locked(lock):
            return type(benchmarker).benchmark_gpu(benchmarker, *args, **kwargs)

    benchmarker.benchmark_gpu = alone
