"""Contractions and convolutions on plain arithmetic, with a tile of the result in each thread."""

from collections.abc import Iterator
from itertools import product

from tuner.spaces import hardware
from tuner.spaces.gemm_view import gemm_view
from tuner.spaces.loops import divides, ones, per_loop, positive, require, tile_options
from tuner.values.config import Config, KnobValue
from tuner.values.lowering import Lowering, Tiling
from tuner.values.problem import Problem
from tuner.values.target import Target

PIPELINES = ("Threads",)
KNOBS = ("tile_m", "tile_n", "tile_k", "thread_m", "thread_n", "prefetch", "waves_per_eu", "pad_shared")

_THREAD_TILES = (1, 2, 4, 8)


def lower(problem: Problem, target: Target, config: Config) -> Lowering:
    view = gemm_view(problem, igemm=True)
    m, n, k = view.tiles(config)
    tile_m, tile_n, thread_m, thread_n = positive(config, "tile_m", "tile_n", "thread_m", "thread_n")
    thread = ones([*view.batch, *m, *n])
    for role, tiles, size in (("m", m, thread_m), ("n", n, thread_n)):
        inner = max(tiles, default=None)
        require(tiles.get(inner or 0, 1) % size == 0, f"thread_{role} must divide tile_{role}")
        if inner is not None:
            thread[inner] = size
    threads = tile_m // thread_m * (tile_n // thread_n)
    require(
        threads % target.subgroup_size == 0,
        f"the tiles give {threads} threads, which do not fill whole subgroups of {target.subgroup_size}",
    )
    hardware.check_shared_memory(view.shared_bytes(config), target)
    loops = view.loops
    levels = {
        "workgroup": per_loop(loops, ones(view.batch), m, n),
        "thread": per_loop(loops, thread),
        "reduction": per_loop(loops, k),
    }
    if not divides(loops, {**m, **n, **k}):
        require(
            view.igemm or problem.kind == "contraction", "the tiles of this convolution must divide its loops"
        )
        levels["padding"] = per_loop(loops, m, n, k, rest=1)
    options = hardware.options(config, target, threads)
    return Lowering("TileAndFuse", Tiling(levels, promote=(0, 1)), igemm=view.igemm, **options)


def tilings(problem: Problem, target: Target) -> Iterator[Config]:
    view = gemm_view(problem, igemm=True)

    def sizes(positions: list[int], unit: int, largest: int) -> list[int]:
        small = not positions or view.loops[positions[-1]].size < unit
        return tile_options(view.loops, positions, 1 if small else unit, largest, ragged=True)

    for tile_m, tile_n, thread_m, thread_n in product(
        sizes(view.m, 16, 256), sizes(view.n, 16, 256), _THREAD_TILES, _THREAD_TILES
    ):
        threads = tile_m * tile_n // (thread_m * thread_n)
        if tile_m % thread_m == 0 and tile_n % thread_n == 0 and target.subgroup_size <= threads <= 512:
            for tile_k in sizes(view.k[-1:], 8, 32):
                yield Config(
                    pipeline="Threads",
                    tile_m=tile_m,
                    tile_n=tile_n,
                    tile_k=tile_k,
                    thread_m=thread_m,
                    thread_n=thread_n,
                )


def variants(problem: Problem, target: Target, tiling: Config) -> list[dict[str, KnobValue]]:
    return [{"prefetch": prefetch, "pad_shared": pad} for prefetch, pad in product((2, 0), (1, 0))]
