"""What the matmul script's three forms share: for matrix instructions, for threads and for the CPU."""

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import contraction
from tuner.schedules.demand.records import Demand
from tuner.schedules.interface import TemplateValues
from tuner.schedules.scripts.base import Script
from tuner.schedules.scripts.loops import TiledLoops
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.target import Target


class MatmulScript(Script):
    ops = ("contraction",)

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        loops = TiledLoops(problem)
        if not loops.count("m") or not loops.count("n") or loops.count("k") != 1:
            return "the matmul script needs an M loop, an N loop and exactly one K loop"
        if any(loops[role].dynamic for role in "mnk"):
            return "the matmul script needs static sizes for M, N and K"
        lhs, rhs = problem.inputs
        if lhs.dtype != rhs.dtype:
            return "the matmul script needs operands of one type"
        ends = ["".join(loops.roles(operand)[-2:]) for operand in (lhs, rhs, problem.output)]
        if ends[0] not in ("mk", "km") or ends[1] not in ("kn", "nk") or ends[2] != "mn":
            return "the matmul script needs each operand to end in its matrix, and a row-major result"
        return None

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> Demand:
        return contraction.tiled(problem, target, knobs)

    def tiles(self, loops: TiledLoops, config: Config) -> TemplateValues:
        return {
            "workgroup": loops.workgroup(m=config.number("tile_m"), n=config.number("tile_n")),
            "reduction": loops.sizes(k=config.number("tile_k")),
        }
