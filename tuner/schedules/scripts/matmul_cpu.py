"""The matmul script on the CPU, which packs a panel of the right operand on the stack."""

from collections.abc import Iterator
from itertools import product

from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.cpu import STACK_BYTES
from tuner.schedules.demand import cpu
from tuner.schedules.demand.records import CpuDemand
from tuner.schedules.interface import TemplateValues
from tuner.schedules.scripts.base import PIPELINE
from tuner.schedules.scripts.helpers import Stage
from tuner.schedules.scripts.loops import TiledLoops
from tuner.schedules.scripts.matmul import MatmulScript
from tuner.schedules.scripts.rules import dividing_tile, divisors
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.dtypes import byte_size
from tuner.values.problem import Problem
from tuner.values.target import Target

# A panel is transposed as one vector. With twice these elements, that takes over 20 s to compile.
_LARGEST_TRANSPOSE = 2048


class MatmulScriptOnCpu(MatmulScript):
    title = "the matmul script on the CPU"
    template = "matmul_cpu"
    on_gpu = False
    knobs = ("tile_m", "tile_n", "tile_k", "vector_m", "vector_n", "vector_k")

    def check(self, problem: Problem, target: Target, config: Config) -> None:
        loops = TiledLoops(problem)
        for role in "mnk":
            tile = dividing_tile(config, f"tile_{role}", loops[role].size)
            vector = config.number(f"vector_{role}")
            require(tile % vector == 0, f"vector_{role} must divide tile_{role}")
        panel = config.number("tile_k") * config.number("vector_n") * byte_size(problem.dtype)
        require(
            panel <= STACK_BYTES,
            f"a panel of tile_k by vector_n is over IREE's {STACK_BYTES:,} bytes of stack",
        )

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        loops = TiledLoops(problem)
        m, n, k = (loops[role].size for role in "mnk")
        transposed = loops.roles(problem.inputs[1])[-1] == "k"
        # Only powers of two along N: other widths fill no register, and take long to compile.
        for values in product(
            divisors(m, 1, 32, 256)[-4:],
            divisors(n, 1, 32, 256)[-4:],
            divisors(k, 1, 64, 256)[-3:],
            divisors(m, 1, 4, 8),
            divisors(n & -n, 1, 16, 64),
            divisors(k, 1, 4, 4),
        ):
            _, _, tile_k, vector_m, vector_n, _ = values
            if vector_m * vector_n <= 256 and not (transposed and tile_k * vector_n > _LARGEST_TRANSPOSE):
                yield Config(pipeline=PIPELINE, **dict(zip(self.knobs, values, strict=True)))

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> CpuDemand:
        return cpu.tiled(problem, knobs)

    def values(self, problem: Problem, target: Target, config: Config) -> TemplateValues:
        loops = TiledLoops(problem)
        vector = {role: config.number(f"vector_{role}") for role in "mnk"}
        rhs = problem.inputs[1]
        panel = loops.tile_of(rhs, n=vector["n"], k=config.number("tile_k"))
        pack = Stage(1, rhs.dtype, panel, vector["n"], transposed=loops.roles(rhs)[-1] == "k")
        return {
            **self.tiles(loops, config),
            "helpers": [pack.symbol] if pack.transposed else [],
            "threads": 0,
            "stages": [pack],
            "rows": loops.sizes(m=vector["m"]),
            "columns": loops.sizes(n=vector["n"]),
            "inner": loops.sizes(k=vector["k"]),
        }


SCHEDULES = (MatmulScriptOnCpu(),)
