"""All ops on the CPU: a tile for each task, and within it a tile for the vector registers."""

from collections.abc import Iterator
from itertools import product

from tuner.spaces.loops import divides, indices, ones, per_loop, positive, require, tile_options
from tuner.values.config import Config, KnobValue
from tuner.values.lowering import Lowering, Tiling
from tuner.values.problem import Loop, Problem
from tuner.values.target import Target

PIPELINES = ("Cpu",)
KNOBS = ("tile_m", "tile_n", "vector_m", "vector_n", "vector_k")

_PIPELINE_OF_KIND = {
    "attention": "LinalgExtTileAndVectorize",
    "contraction": "DoubleTilingExpert",
    "convolution": "ConvTileAndDecomposeExpert",
}
_LARGEST_VECTOR_BYTES = 32768


def lower(problem: Problem, target: Target, config: Config) -> Lowering:
    loops, m, n, k = _roles(problem)
    tile_m, tile_n, vector_m, vector_n, vector_k = positive(config, *KNOBS)
    require(tile_m % vector_m == 0 and tile_n % vector_n == 0, "each vector tile must divide its tile")
    require(
        4 * vector_m * vector_k * max(vector_n, problem.size("k1")) <= _LARGEST_VECTOR_BYTES,
        f"the vector tiles are over IREE's limit of {_LARGEST_VECTOR_BYTES} bytes",
    )
    parallel = ones(indices(loops, "batch", "m", "n"))
    tiles = dict(zip(m[-1:], [tile_m], strict=False)) | dict(zip(n[-1:], [tile_n], strict=False))
    vectors = dict(zip(m[-1:], [vector_m], strict=False)) | dict(zip(n[-1:], [vector_n], strict=False))
    depth = ones(k) | dict(zip(k[-1:], [vector_k], strict=False))
    peel = problem.kind == "contraction"
    require(peel or divides(loops, vectors | depth), "each vector tile must divide its loop")
    levels = {
        "distribution": per_loop(loops, parallel, tiles),
        "vector_common_parallel": per_loop(loops, parallel, vectors),
        # Attention's head size stays whole: tiling it compiles, and gives wrong numbers.
        "vector_reduction": per_loop(loops, depth),
    }
    return Lowering(_PIPELINE_OF_KIND[problem.kind], Tiling(levels), peel_loops=peel)


def tilings(problem: Problem, target: Target) -> Iterator[Config]:
    loops, m, n, k = _roles(problem)
    ragged = problem.kind == "contraction"

    def sizes(positions: list[int], smallest: int, largest: int) -> list[int]:
        found = tile_options(loops, positions[-1:], 1, largest, ragged=ragged)
        if ragged and positions and not loops[positions[-1]].dynamic:
            found = sorted(
                {*found, *(1 << s for s in range(9) if 1 << s <= min(largest, loops[positions[-1]].size))}
            )
        return [size for size in found if size >= smallest] or found[-1:]

    for tile_m, tile_n, vector_m, vector_n, vector_k in product(
        sizes(m, 16, 256), sizes(n, 16, 256), sizes(m, 1, 16), sizes(n, 8, 64), sizes(k, 1, 32)
    ):
        # Compile time grows with the unrolled product. With AVX2, IREE refuses one of 4096 or more.
        unrolled = vector_m * vector_k * max(vector_n, problem.size("k1"))
        if vector_m * vector_n <= 512 and unrolled < 4096:
            yield Config(
                pipeline="Cpu",
                tile_m=tile_m,
                tile_n=tile_n,
                vector_m=vector_m,
                vector_n=vector_n,
                vector_k=vector_k,
            )


def variants(problem: Problem, target: Target, tiling: Config) -> list[dict[str, KnobValue]]:
    return [{}]


def _roles(problem: Problem) -> tuple[tuple[Loop, ...], list[int], list[int], list[int]]:
    loops = problem.gemm_loops
    k = indices(problem.loops, "filter") + indices(problem.loops, "ic", "k", "k2")
    return loops, indices(loops, "m"), indices(loops, "n"), k
