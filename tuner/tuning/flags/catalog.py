"""The flags that `configs/flags.yaml` offers for a model."""

from dataclasses import dataclass

from tuner.backends.registry import BACKENDS
from tuner.files import strict_yaml
from tuner.ops.registry import OPS
from tuner.resources import CONFIGS
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.flags import names_of
from tuner.values.dispatch import Program


@dataclass(frozen=True)
class OfferedFlag:
    """One that is `always` tuned has an effect that the cost model cannot judge."""

    text: str
    always: bool = False


def offered_flags(compiler: Compiler, program: Program) -> list[OfferedFlag]:
    """None has the name of a flag that the user gave."""
    families = {dispatch.problem.op.family for dispatch in program.dispatches if dispatch.problem}
    given, offered = names_of(compiler.user_flags), []
    for node in strict_yaml.load(CONFIGS / "flags.yaml").items():
        fields = node.fields(("flag", "needs", "backends", "always", "part_of"), required=["flag"])
        text = fields["flag"].text()
        needed = {fields["needs"].choice({op.family for op in OPS.values()})} if "needs" in fields else set()
        backends = (
            [own.choice(BACKENDS) for own in fields["backends"].items()] if "backends" in fields else BACKENDS
        )
        names = names_of([text, fields["part_of"].text()] if "part_of" in fields else [text])
        if needed <= families and compiler.target.backend in backends and given.isdisjoint(names):
            offered.append(OfferedFlag(text, "always" in fields and fields["always"].flag()))
    return offered
