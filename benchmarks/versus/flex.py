"""`flex_attention`, autotuned by Inductor and compiled by Triton."""

import contextlib
import multiprocessing
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
import torch._inductor.config
from torch.nn.attention.flex_attention import create_block_mask, flex_attention

from tuner.errors import one_line
from tuner.files.locking import locked
from tuner.toolchain.devices import usable_cores
from tuner.workloads.masks import Mask
from versus import pytorch
from versus.cases import Case

_COMPILE_SECONDS = 150


def flex(case: Case, tensors: Sequence[torch.Tensor]) -> pytorch.Call:
    # After eight shapes, Dynamo would stop compiling and run the unfused fallback.
    torch.compiler.reset()
    compiled = torch.compile(flex_attention, mode="max-autotune-no-cudagraphs", dynamic=False, fullgraph=True)
    blocks = case.mask and create_block_mask(_sees(case.mask), None, None, *case.lengths, pytorch.DEVICE)
    return partial(compiled, *tensors, block_mask=blocks, enable_gqa=bool(case.request.kv_heads))


def compile_with(threads: int) -> None:
    torch._inductor.config.compile_threads = threads


def _sees(mask: Mask) -> Callable[..., torch.Tensor]:
    size = mask.size
    return {
        "causal": lambda batch, head, query, key: key <= query,
        "padding": lambda batch, head, query, key: key < size,
        "window": lambda batch, head, query, key: (query - key <= size) & (key - query <= size),
    }[mask.kind]


def fill_cache(cases: Sequence[Case]) -> dict[Case, str]:
    """Compiles each case in a process of its own. Returns why some could not be compiled.

    The main module must not import `torch`. Its name would enter the children's cache keys, through pickle.
    """
    if not cases:
        return {}
    faults = dict.fromkeys(cases, f"it was not compiled within {_COMPILE_SECONDS} s")
    deadline = time.monotonic() + _COMPILE_SECONDS
    threads = max(1, usable_cores() // len(cases))
    processes = multiprocessing.get_context("spawn").Pool(min(len(cases), usable_cores()))
    with tempfile.TemporaryDirectory() as lock, processes, contextlib.suppress(multiprocessing.TimeoutError):
        done = processes.imap_unordered(partial(_compile, Path(lock), threads), cases)
        for _ in cases:
            case, faults[case] = done.next(max(deadline - time.monotonic(), 0))
    return {case: fault for case, fault in faults.items() if fault}


def _compile(lock: Path, threads: int, case: Case) -> tuple[Case, str]:
    os.dup2(2, 1)  # Standard output holds the table alone.
    try:
        compile_with(threads)
        _autotune_in_turns(lock)
        flex(case, pytorch.operands(case))()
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
