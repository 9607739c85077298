"""IREE's default and our winners against PyTorch's libraries, on an NVIDIA GPU. Prints a Markdown table.

python benchmarks/libraries.py [--trials N] [--only TEXT] [--out DIR]
"""

import argparse
import statistics
from collections.abc import Callable
from functools import partial

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import conv2d, scaled_dot_product_attention

import tuner

WORKLOADS = {
    "SDXL self-attention": ("attention", {"shape": "2x10x4096x64"}),
    "SDXL cross-attention": ("attention", {"shape": "2x20x1024x64", "kv_len": 77}),
    "Llama 3 8B prefill attention": (
        "attention",
        {"shape": "1x32x2048x128", "kv_heads": 8, "mask": "causal"},
    ),
    "SDXL feed-forward": ("matmul", {"shape": "2048x10240x1280", "transpose_b": True}),
    "Llama 3 8B prefill projection": ("matmul", {"shape": "2048x4096x4096", "transpose_b": True}),
    "Llama 3 8B decode projection": ("matmul", {"shape": "1x4096x14336", "transpose_b": True}),
    "f32 matmul": ("matmul", {"shape": "1024x1024x1024", "dtype": "f32"}),
    "SDXL convolution": ("conv", {"shape": "2x32x32x1280x3x3x1280"}),
}
CALLS = 20


def time_us(work: Callable[[], object]) -> float:
    """From a CUDA graph, so that launches from Python do not count, as they do not for IREE."""
    work()
    torch.cuda.synchronize()
    graph, samples = torch.cuda.CUDAGraph(), []
    with torch.cuda.graph(graph):
        for _ in range(CALLS):
            work()
    for _ in range(11):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        samples.append(start.elapsed_time(end) * 1e3 / CALLS)
    return statistics.median(samples)


def library_times(op: str, options: dict) -> dict[str, float]:
    sizes = [int(size) for size in options["shape"].split("x")]
    dtype = torch.float32 if options.get("dtype") == "f32" else torch.float16
    random = partial(torch.randn, device="cuda", dtype=dtype)
    if op == "matmul":
        m, n, k = sizes
        lhs, rhs = random(m, k), random(n, k).T if options.get("transpose_b") else random(k, n)
        widened = {} if dtype == torch.float32 else {"out_dtype": torch.float32}
        return {"cuBLAS": time_us(lambda: torch.mm(lhs, rhs, **widened))}
    if op == "conv":
        batch, height, width, outputs, rows, columns, inputs = sizes
        image = random(batch, height + rows - 1, width + columns - 1, inputs).permute(0, 3, 1, 2)
        weights = random(outputs, rows, columns, inputs).permute(0, 3, 1, 2)
        return {"cuDNN": time_us(lambda: conv2d(image, weights))}
    batch, heads, queries, head_size = sizes
    keys = (batch, options.get("kv_heads", heads), options.get("kv_len", queries), head_size)
    attend = partial(
        scaled_dot_product_attention,
        *(random(*sizes), random(*keys), random(*keys)),
        is_causal="mask" in options,
        enable_gqa="kv_heads" in options,
    )
    times = {}
    for name, backend in {"FlashAttention-2": "FLASH_ATTENTION", "cuDNN": "CUDNN_ATTENTION"}.items():
        with sdpa_kernel(getattr(SDPBackend, backend)):
            times[name] = time_us(attend)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=64)
    parser.add_argument("--only", default="")
    parser.add_argument("--out", default="results")
    arguments = parser.parse_args()
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, measured, in µs\n")
    print("| Workload | IREE's default | Tuned | Winner | Library | Tuned ÷ library |\n" + "|---" * 6 + "|")
    for label, (op, options) in WORKLOADS.items():
        if arguments.only in label:
            (result,) = tuner.search(
                op, **options, schedule="any", trials=arguments.trials, out=arguments.out
            ).results
            times = library_times(op, options)
            kind = result.config["pipeline"] if result.config else "the default"
            libraries = ", ".join(f"{name} {time:.1f}" for name, time in times.items())
            ratios = ", ".join(f"{result.best_us / time:.2f}" for time in times.values())
            print(
                f"| {label}, {options['shape']} | {result.default_us:.1f} | {result.best_us:.1f}"
                f" | {kind} | {libraries} | {ratios} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
