"""Products side by side on GPUs. A workgroup computes the same tile of each, from one tile of A."""

from collections.abc import Iterator
from dataclasses import replace

from tuner.schedules.configs.gemm_mma import GemmOnIntrinsics, accumulators_fit
from tuner.schedules.configs.gemm_threads import GemmOnThreads
from tuner.schedules.configs.gemm_view import gemm_view
from tuner.schedules.copies import check_copy
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.lowering import Lowering
from tuner.values.problem import Problem
from tuner.values.target import Target


class SideBySideOnIntrinsics(GemmOnIntrinsics):
    """Only VectorDistribute parts the op into its products again."""

    pipelines = ("VectorDistribute",)
    ops = ("side_by_side",)

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        lowering, view = super().lower(problem, target, config), gemm_view(problem, igemm=False)
        root, (m, n, k) = problem.stages[problem.root], view.tiles(config)
        for operand in root.inputs[2:]:
            check_copy(operand, {**m, **n, **k}, lowering.threads, "B")
        orders = (gemm_view(replace(problem, output=result), igemm=False) for result in root.results)
        require(
            target.codegen.transposes_results or not any(own.has_transposed_result for own in orders),
            f"on {target.traits.hardware}, IREE's matrix instructions are wrong if a result has N before M",
        )
        return _all_promoted(problem, lowering)

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        for config in super().tilings(problem, target):
            tile_m, tile_n, along_m, along_n = config.numbers(
                "tile_m", "tile_n", "subgroups_m", "subgroups_n"
            )
            if accumulators_fit(problem.results * tile_m * tile_n, along_m * along_n, target):
                yield config


class SideBySideOnThreads(GemmOnThreads):
    ops = ("side_by_side",)

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        lowering = super().lower(problem, target, config)
        require(
            "padding" not in lowering.tiling.levels, "the tiles of these products must divide their loops"
        )
        return _all_promoted(problem, lowering)


SCHEDULES = (SideBySideOnIntrinsics(), SideBySideOnThreads())


def _all_promoted(problem: Problem, lowering: Lowering) -> Lowering:
    return replace(lowering, tiling=replace(lowering.tiling, promote=tuple(range(problem.results + 1))))
