"""Matrix products on Hopper's `wgmma`. One warpgroup copies, and the others multiply and store."""

from collections.abc import Iterator
from itertools import product as combinations

from tuner.schedules.alignment import run_alignment
from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import gemm_wgmma
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.interface import TemplateValues
from tuner.schedules.kernels import hopper
from tuner.schedules.kernels.base import PIPELINE
from tuner.schedules.kernels.gemm import GemmKernel, check_run, frame_values
from tuner.schedules.kernels.gemm_wgmma_plan import PANEL_DEPTH, WgmmaPlan, has_transposed_tile
from tuner.schedules.kernels.hopper import WARPGROUP_ROWS
from tuner.schedules.kernels.product import COLUMN, DEPTH, ROW, Product, product_of
from tuner.schedules.kernels.windows import window_of
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.target import Target

_WIDEST = 256
_WARPS = 4
# Rows, the subgroups that share them, and whether two such teams take turns.
_TEAMS = ((64, 4, 0), (128, 4, 0), (128, 8, 0), (192, 12, 0), (256, 8, 0), (64, 4, 1), (128, 4, 1))
_WIDTHS = (8, 16, 32, 48, 64, 80, 96, 112, 128, 160, 192, 208, 224, 256)
_MOST_STAGES = 8
_REPLACED = {
    "normal_cdf": "arith.mulf",
    "added_erf": "math.erf",
    "added_tanh": "math.tanh",
    "tanh": "math.tanh",
    "exp": "math.exp",
    "divf": "arith.divf",
}


class GemmOnWgmma(GemmKernel):
    title = "the wgmma kernel"
    template = "gemm/wgmma"
    backend = "cuda"
    arch = hopper.ARCH
    dtypes = ("f16", "bf16")
    replaced = _REPLACED
    knobs = (
        *("tile_m", "tile_n", "tile_k", "subgroups_m", "thread_n"),
        *("stages", "ping_pong", "occupancy", "split_k", "producers"),
    )

    def beats_scripts(self, problem: Problem) -> bool:
        return hopper.beats_scripts(problem)

    def check(self, problem: Problem, target: Target, config: Config) -> None:
        tile_m, tile_n, tile_k, warps, run = config.numbers(*self.knobs[:5])
        require(warps in (4, 8, 12), "subgroups_m must be 4, 8 or 12")
        require(tile_m % (16 * warps) == 0, "tile_m must be a multiple of subgroups_m × 16")
        longest = _longest_run(product_of(problem))
        require(run <= longest, f"thread_n must be at most {longest}")
        check_run(problem, run)
        unit = max(4 * run, 8)
        require(
            tile_n % unit == 0 and tile_n <= _WIDEST, f"tile_n must be a multiple of {unit}, up to {_WIDEST}"
        )
        require(tile_k % PANEL_DEPTH == 0, f"tile_k must be a multiple of {PANEL_DEPTH}")
        require(config["stages"] != 1, "stages must be at least 2")
        if config["ping_pong"]:
            require(warps == _WARPS, f"ping_pong needs subgroups_m={_WARPS}")
            require(config["split_k"] == 1, "split_k cannot be combined with ping_pong")
        plan = WgmmaPlan(problem, target, config)
        hopper.check_registers(plan.registers, plan.computing_registers, tile_n)
        hopper.check_shared_memory(plan.shared_bytes, config.number("occupancy"))

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        """A dynamic size rules out no tile, since it may be larger than the one that is timed."""
        product = product_of(problem)
        crowds = [(1, 1), (2, 1), *[(1, 2)] * any(factor.run == 1 for factor in product.factors)]
        for (tile_m, warps, turns), tile_n, (occupancy, producers) in combinations(_TEAMS, _WIDTHS, crowds):
            if _wastes(product, ROW, tile_m, WARPGROUP_ROWS) or _wastes(product, COLUMN, tile_n, 32):
                continue
            tiles = Config(
                pipeline=PIPELINE,
                tile_m=tile_m,
                tile_n=tile_n,
                tile_k=PANEL_DEPTH,
                subgroups_m=warps,
                thread_n=_run(product, tile_n),
                stages=2,
                ping_pong=turns,
                occupancy=occupancy,
                split_k=1,
                producers=producers,
            )
            for split in _splits(WgmmaPlan(problem, target, tiles)):
                yield from _with_stages(problem, target, Config(tiles, split_k=split))

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return gemm_wgmma.demand(problem, target, knobs)

    def values(self, problem: Problem, target: Target, config: Config) -> TemplateValues:
        plan = WgmmaPlan(problem, target, config)
        occupancy, split, producers = config.numbers("occupancy", "split_k", "producers")
        return {
            **frame_values(plan.grid, plan.results),
            **hopper.launch_values(plan.warpgroups, occupancy, split, plan.copying_share, producers),
            "plan": plan,
            "needs_alignment": True,
            "alignment": run_alignment(
                target, plan.results.run, problem.fusion.stored_dtype or problem.dtype
            ),
            "teams": plan.teams,
            "shared_bytes": plan.shared_bytes,
        }


SCHEDULES = (GemmOnWgmma(),)


def _longest_run(product: Product) -> int:
    """Longer runs need the right factor's lines in another order."""
    right = product.factors[1]
    return 4 if has_transposed_tile(right, window_of(product, right)) else 8


def _run(product: Product, tile_n: int) -> int:
    """As many columns as fill one store."""
    longest = min(product.longest_store, _longest_run(product))
    return next(run for run in (8, 4, 2, 1) if run <= longest and tile_n % (4 * run) == 0)


def _wastes(product: Product, role: str, tile: int, unit: int) -> bool:
    return not product.is_dynamic(role) and tile >= product.size(role) + unit


def _splits(plan: WgmmaPlan) -> list[int]:
    """None if the card would never give a workgroup's second team, or a second workgroup, any work."""
    grid, units, occupancy = plan.grid, plan.target.compute_units, plan.config.number("occupancy")
    splits = [
        split
        for split in ((1,) if plan.teams > 1 else (1, 2, 4, 8))
        if split == 1 or (grid.timed_items * split <= occupancy * units and 2 * split <= grid.count(DEPTH))
    ]
    crowd = occupancy * plan.teams
    may_grow = grid.most_items > grid.timed_items
    return [split for split in splits if may_grow or grid.timed_items * split > (crowd - 1) * units]


def _with_stages(problem: Problem, target: Target, tiles: Config) -> Iterator[Config]:
    """As many stages as fit. Small tiles also take deeper steps, unless the copies spill."""
    for tile_k in (PANEL_DEPTH, 2 * PANEL_DEPTH, 4 * PANEL_DEPTH):
        plan = WgmmaPlan(problem, target, Config(tiles, tile_k=tile_k))
        fitting = min(plan.shared_room // plan.stage_bytes, _MOST_STAGES)
        if plan.copying_registers > plan.registers.at_launch:
            return
        if tile_k == PANEL_DEPTH or (fitting >= 4 and plan.grid.count(DEPTH) >= 4):
            yield Config(plan.config, stages=max(fitting, 2))
