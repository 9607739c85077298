"""How a search's CPU time and memory grow with a model's distinct dispatches. Prints a Markdown table.

python benchmarks/model_scale.py [--dispatches N] [--trials N] [--target NAME]

It searches a chain of N products of different sizes, and then one of ten times as many, with no kernel cache.
The memory is the most that the search's processes hold together.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

_POLL_SECONDS = 0.1


def chain(products: int) -> str:
    """Each product is 64 columns wider than the one before it."""
    widths = [64 * (number + 2) for number in range(products + 1)]
    rows = [f"!torch.vtensor<[256,{width}],f16>" for width in widths]
    weights = [f"!torch.vtensor<[{widths[at]},{widths[at + 1]}],f16>" for at in range(products)]
    arguments = "".join(f", %w{at}: {weight}" for at, weight in enumerate(weights))
    steps = [
        f"  %x{at + 1} = torch.aten.mm %x{at}, %w{at} : {rows[at]}, {weights[at]} -> {rows[at + 1]}\n"
        for at in range(products)
    ]
    signature = f"func.func @main(%x0: {rows[0]}{arguments}) -> {rows[-1]}"
    return f"{signature} {{\n{''.join(steps)}  return %x{products} : {rows[-1]}\n}}\n"


def cost(products: int, options: list[str]) -> tuple[float, float]:
    """In CPU seconds and MB. A process that has ended counts through the parent that waited for it."""
    with tempfile.TemporaryDirectory() as folder:
        (model := Path(folder) / "chain.mlir").write_text(chain(products))
        command = [sys.executable, "-m", "tuner", "search", "model", model, "--out", folder, "--cache-size=0"]
        search = psutil.Popen([*command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        seconds = most_bytes = 0.0
        while search.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [search, *search.children(recursive=True)]
                seconds = max(seconds, sum(sum(own.cpu_times()[:4]) for own in family))
                most_bytes = max(most_bytes, sum(own.memory_full_info().pss for own in family))
            time.sleep(_POLL_SECONDS)
        if search.returncode:
            sys.exit(f"the search of {products} products ended with status {search.returncode}")
    return seconds, most_bytes / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--dispatches", type=int, default=4)
    parser.add_argument("--trials", type=int, default=2)
    parser.add_argument("--target", default="mi300x")
    given = parser.parse_args()
    options = [f"--trials={given.trials}", f"--target={given.target}"]
    small, large = (cost(given.dispatches * factor, options) for factor in (1, 10))
    print(f"| | {given.dispatches} dispatches | {10 * given.dispatches} | Ratio |\n|---|---|---|---|")
    for title, few, many in zip(("CPU seconds", "Memory, MB"), small, large, strict=True):
        print(f"| {title} | {few:,.0f} | {many:,.0f} | {many / few:.1f} |")


if __name__ == "__main__":
    main()
