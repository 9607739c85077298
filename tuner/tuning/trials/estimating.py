"""Estimates a build, whether its config is ours, a user's or IREE's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tuner.cost.estimate import estimate_us
from tuner.schedules.space import config_of
from tuner.specs.reading.annotations import read_annotations
from tuner.specs.syntax.attributes import Value, read_value
from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.specs.syntax.tokens import Group, Node, tokenize
from tuner.toolchain.builds import Build
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.target import Target

_KEYS = ("translation_info", "decomposition_config", "lowering_config")
_PIPELINES = ("TileAndFuse", "VectorDistribute")


def estimate_build(problem: Problem, target: Target, config: Config | None, build: Build) -> float:
    """With no `config`, the compiler's choice is read back, so that one model judges it and its rivals."""
    if config is None and target.is_gpu:
        config = configured_knobs(problem, target, build.configured)
    return estimate_us(problem, target, config, build.kernel)


def configured_knobs(problem: Problem, target: Target, configured: str) -> Config | None:
    """The knobs in a dispatch's configured IR. None for a script, or a pipeline that has no such knobs."""
    try:
        found = list(_attributes(tokenize(configured)))
    except SpecSyntaxError:
        return None
    shared = {key: value for key, value in found if key != "lowering_config"}
    # Fused ops may have configs too. The root's is the one that tiles for workgroups.
    for key, value in found:
        annotations = read_annotations({**shared, key: value}) if key == "lowering_config" else None
        if annotations and annotations.lowering.pipeline in _PIPELINES and not annotations.script:
            lowering = annotations.lowering
            if "workgroup" in lowering.tiling.levels:
                return config_of(problem if lowering.igemm else replace(problem, igemm=()), target, lowering)
    return None


def _attributes(nodes: Sequence[Node]) -> Iterator[tuple[str, Value]]:
    for index, node in enumerate(nodes):
        key = nodes[index - 2].text if index >= 2 and nodes[index - 1].text == "=" else ""
        if key in _KEYS:
            yield key, read_value(nodes[index:], {}, node.line)
        elif isinstance(node, Group):
            yield from _attributes(node.items)
