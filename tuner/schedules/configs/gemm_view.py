"""A contraction or a convolution, seen as the matrix product that a GPU pipeline tiles."""

from dataclasses import dataclass
from functools import lru_cache

from tuner.schedules.gpu_rules import contiguous_loop, shared_tile_bytes
from tuner.schedules.tiling import PerLoop, indices, ones, spread_tile
from tuner.values.config import Config
from tuner.values.problem import Loop, Problem, terms
from tuner.values.target import intrinsic_named


@dataclass(frozen=True)
class GemmView:
    """`m`, `n` and `k` list loop positions. The loop that a tile knob applies to comes last."""

    problem: Problem
    loops: tuple[Loop, ...]
    batch: list[int]
    m: list[int]
    n: list[int]
    k: list[int]
    igemm: bool

    @property
    def can_pad(self) -> bool:
        """IREE pads a matrix product, and so a convolution only as an implicit GEMM."""
        return self.igemm or not self.problem.op.has_implicit_gemm

    @property
    def has_transposed_result(self) -> bool:
        """Whether the tiled N loop comes before the tiled M loop. An implicit GEMM has its result's order."""
        result = self.problem.output.indices
        order = (
            range(len(self.loops)) if self.igemm else [loop for index in result for loop, _ in terms(index)]
        )
        return bool(self.m and self.n) and order.index(self.n[-1]) < order.index(self.m[-1])

    def tiles(self, config: Config) -> tuple[PerLoop, PerLoop, PerLoop]:
        tile_m, tile_n, tile_k = config.numbers("tile_m", "tile_n", "tile_k")
        intrinsic = intrinsic_named(config.text("intrinsic"))
        return (
            spread_tile(self.loops, self.m, tile_m, "tile_m", intrinsic.m if intrinsic else 1),
            spread_tile(self.loops, self.n, tile_n, "tile_n", intrinsic.n if intrinsic else 1),
            {**ones(self.k), self.k[-1]: tile_k},
        )

    def shared_bytes(self, config: Config) -> int:
        """What the operands' tiles take when all are promoted."""
        depth = (self.k[-1], config.number("tile_k"))
        total = 0
        for operand, knob in zip(self.problem.inputs, ("tile_m", "tile_n"), strict=True):
            loop = contiguous_loop(operand)
            along_k = loop < 0 or self.problem.gemm_loops[loop].role == "k"
            total += (self.problem.results if knob == "tile_n" else 1) * shared_tile_bytes(
                operand, self.k[-1] if along_k else -1, (depth, (-1, config.number(knob))), config
            )
        return total


def reduction_loops(problem: Problem) -> list[int]:
    """The loops that `tile_k` steps along. A filter's taps are stepped one by one, so they come first."""
    taps = indices(problem.loops, "filter")
    return taps + [index for index in indices(problem.gemm_loops, problem.op.depth_role) if index not in taps]


@lru_cache(maxsize=64)
def gemm_view(problem: Problem, *, igemm: bool) -> GemmView:
    """With `igemm`, a convolution that IREE can treat as an implicit GEMM is seen as one."""
    igemm = igemm and bool(problem.igemm)
    loops = problem.igemm if igemm else problem.gemm_loops
    k = indices(loops, "k") if igemm else reduction_loops(problem)
    return GemmView(
        problem, loops, indices(loops, "batch"), indices(loops, "m"), indices(loops, "n"), k, igemm
    )
