"""Flash attention on Hopper's `wgmma`. One warpgroup copies, and each of the others has 64 queries."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from tuner.schedules.alignment import run_alignment
from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import attention_wgmma
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.interface import TemplateValues, Variant
from tuner.schedules.kernels import hopper
from tuner.schedules.kernels.attention import (
    STORED_RUN,
    AttentionKernel,
    check_maximum,
    frame_values,
    has_transposed_values,
    mask_bytes_per_score,
    stored_mask,
)
from tuner.schedules.kernels.axes import Axes
from tuner.schedules.kernels.base import PIPELINE
from tuner.schedules.kernels.hopper import WARPGROUP_ROWS, WARPGROUP_THREADS
from tuner.schedules.kernels.tiles import ALIGNMENT, Fragments, SharedTile
from tuner.schedules.kernels.work import Sequences
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.target import Target

_HEIGHTS = (64, 128, 192, 256)
# For addresses, counters and the softmax's own values.
_OTHER_REGISTERS = 24


@dataclass(frozen=True)
class Ring:
    """One operand's slots, and where they and their barriers start. `roles` are a line's and an element's."""

    tile: SharedTile
    roles: tuple[str, str]
    stages: int
    start: int
    barriers: int


class AttentionOnWgmma(AttentionKernel):
    title = "the wgmma kernel"
    template = "attention/wgmma"
    backend = "cuda"
    arch = hopper.ARCH
    dtypes = ("f16", "bf16")
    knobs = (
        *("tile_m", "tile_k", "stages", "swizzle", "overlap"),
        *("ping_pong", "lazy_rescale", "occupancy", "persistent", "split_k"),
    )

    def beats_scripts(self, problem: Problem) -> bool:
        return hopper.beats_scripts(problem)

    def check(self, problem: Problem, target: Target, config: Config) -> None:
        tile_m, tile_k, occupancy, split = config.numbers("tile_m", "tile_k", "occupancy", "split_k")
        require(tile_m in _HEIGHTS, "tile_m must be 64, 128, 192 or 256")
        require(tile_k % 16 == 0 and tile_k <= 256, "tile_k must be a multiple of 16, up to 256")
        overlaps = config["overlap"] != "none"
        require(
            not config["ping_pong"] or (overlaps and tile_m > 64),
            "ping_pong needs overlap and a tile_m above 64",
        )
        require(not (overlaps and stored_mask(problem)), "a mask that is read from memory needs overlap=none")
        require(split == 1 or tile_m == 64, "split_k needs tile_m=64")
        require(split == 1 or not config["persistent"], "split_k cannot be combined with persistent")
        check_maximum(problem, config)
        registers = hopper.register_budget(tile_m // WARPGROUP_ROWS, occupancy)
        hopper.check_registers(registers, _registers(problem, config), max(tile_k, problem.size("n")))
        hopper.check_shared_memory(_shared_bytes(problem, config, 1), occupancy)

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        sequences = Sequences(problem)
        for tile_m, tile_k, swizzle, occupancy in product(
            _HEIGHTS, _key_tiles(problem), _swizzles(problem), (1, 2)
        ):
            if tile_m >= sequences.length + WARPGROUP_ROWS and not Axes(problem).is_dynamic("m"):
                continue
            steps = sequences.steps(tile_m, tile_k)
            splits = [
                split
                for split in ((2, 4, 8) if tile_m == WARPGROUP_ROWS else ())
                if sequences.count * len(steps) * split <= occupancy * target.compute_units
                and split <= steps.max()
            ]
            tiles = Config(pipeline=PIPELINE, tile_m=tile_m, tile_k=tile_k, swizzle=swizzle)
            for split, order in product((1, *splits), _orders(problem, tile_m, steps.max())):
                yield from _with_stages(problem, Config(tiles, **order, occupancy=occupancy, split_k=split))

    def variants(self, problem: Problem, target: Target, tiling: Config) -> list[Variant]:
        """Where a mask makes the items unequal, the card's own scheduler may share them out better."""
        if tiling["split_k"] != 1:
            return [{"persistent": 0}]
        return [{"persistent": stays} for stays in ((1, 0) if problem.mask else (1,))]

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return attention_wgmma.demand(problem, target, knobs)

    def values(self, problem: Problem, target: Target, config: Config) -> TemplateValues:
        tile_m, tile_k, occupancy, split = config.numbers("tile_m", "tile_k", "occupancy", "split_k")
        warpgroups, resident = tile_m // WARPGROUP_ROWS, config.number("persistent") * occupancy
        work = hopper.work_of(problem, target, tile_m, tile_k, split, resident)
        lane = Fragments(2, 8, scores=tile_k // 4, run=2, results=problem.size("n") // 4, shuffles=(1, 2))
        # A second slot for queries lets the next item's arrive early.
        query_stages = 1 + bool(
            resident and _shared_bytes(problem, config, 2) <= hopper.shared_budget(occupancy)
        )
        rings = _rings(problem, config, query_stages)
        return {
            **frame_values(problem, work, lane, split),
            **hopper.launch_values(warpgroups, occupancy, split),
            "alignment": run_alignment(target, STORED_RUN, problem.dtype),
            "team_rows": WARPGROUP_ROWS,
            "weights": "i1",
            "prefetched_mask_bytes": _prefetched_mask_bytes(problem),
            "rings": rings,
            "slots": sum(ring.stages for ring in rings.values()),
            "shared_bytes": _shared_bytes(problem, config, query_stages),
        }


SCHEDULES = (AttentionOnWgmma(),)


def _rings(problem: Problem, config: Config, query_stages: int) -> dict[str, Ring]:
    tile_m, tile_k, stages, swizzle = config.numbers("tile_m", "tile_k", "stages", "swizzle")
    sizes = {"m": tile_m, "k2": tile_k, "k1": problem.size("k1"), "n": problem.size("n")}
    parts = {
        "query": (("m", "k1"), query_stages),
        "key": (("k2", "k1"), stages),
        "value": (("n", "k2") if has_transposed_values(problem) else ("k2", "n"), stages),
    }
    tiles = {name: SharedTile(sizes[a], 2 * sizes[b], swizzle) for name, ((a, b), _) in parts.items()}
    # A split's sums pass through the memory of the tiles, which must be large enough for them.
    merged = (config.number("split_k") > 1) * (sizes["n"] // 2 + 4) * WARPGROUP_THREADS * 4
    rings, start = {}, 0
    barriers = max(sum(tiles[name].bytes * count for name, (_, count) in parts.items()), merged)
    for name, (roles, count) in parts.items():
        rings[name] = Ring(tiles[name], roles, count, start, barriers)
        start += count * tiles[name].bytes
        barriers += count * hopper.BARRIER_BYTES
    return rings


def _shared_bytes(problem: Problem, config: Config, query_stages: int) -> int:
    last = _rings(problem, config, query_stages)["value"]
    return last.barriers + last.stages * hopper.BARRIER_BYTES + ALIGNMENT


def _prefetched_mask_bytes(problem: Problem) -> int:
    """For each score. A mask that the queries share is small, and stays in the cache."""
    mask, axes = stored_mask(problem), Axes(problem)
    is_dense = mask and axes.runs_along(mask.indices, "k2") and "m" in map(axes.role_of, mask.indices)
    return mask_bytes_per_score(problem) if is_dense else 0


def _registers(problem: Problem, config: Config) -> int:
    scores = config.number("tile_k") // 2
    # The weights take the place of the scores, unless those must be kept or are already the next step's.
    weights = config["overlap"] != "none" or config["lazy_rescale"] == 1
    bias = scores if stored_mask(problem) else 0
    return problem.size("n") // 2 + scores + max(weights * scores // 2, bias) + _OTHER_REGISTERS


def _with_stages(problem: Problem, config: Config) -> list[Config]:
    """The fewest stages that overlap the copies, and the most that fit."""
    fewest, *others = (Config(config, stages=stages) for stages in (2, 3, 4))
    budget = hopper.shared_budget(config.number("occupancy"))
    return [fewest, *[other for other in others if _shared_bytes(problem, other, 2) <= budget][-1:]]


def _orders(problem: Problem, tile_m: int, steps: int) -> list[Variant]:
    """The ways to order a step's work. All but the plainest need a second step to gain anything."""
    orders = [("none", 0, 0)]
    if not problem.fusion.partial and (steps > 1 or Axes(problem).is_dynamic("k2")):
        turns = int(tile_m > WARPGROUP_ROWS)
        orders += [("none", 0, 1), ("products", turns, 1), ("softmax", turns, 1)]
    return [dict(zip(("overlap", "ping_pong", "lazy_rescale"), order, strict=True)) for order in orders]


def _key_tiles(problem: Problem) -> list[int]:
    """The usual tiles, each cut down to what its number of steps needs."""
    usual, keys = (48, 64, 80, 96, 128, 160, 192, 256), problem.size("k2")
    if Axes(problem).is_dynamic("k2") or Sequences(problem).is_sloped:
        return list(usual)
    keys = min(keys, Sequences(problem).band.limit or keys)
    return sorted({-(-keys // (16 * -(-keys // tile))) * 16 for tile in usual})


def _swizzles(problem: Problem) -> list[int]:
    """The widest, and the widest that wastes no memory."""
    exact = next(s for s in (128, 64, 32) if 2 * problem.size("k1") % s == 2 * problem.size("n") % s == 0)
    return list(dict.fromkeys((128, exact)))
