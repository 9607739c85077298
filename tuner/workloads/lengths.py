"""Says how the dynamic lengths of a shape are timed."""

from collections.abc import Sequence
from dataclasses import replace

from tuner.workloads.workload import Workload

Shape = Sequence[int | None]


def with_lengths(workload: Workload, fixed: int | None, batched: Sequence[Shape] = ()) -> Workload:
    """For a shape that has a dynamic size besides any batch.

    `batched` are the shapes of the leading arguments that start with a dynamic batch, which is then timed at
    the workload's `dynamic_size`. With no such batch, `--batch` gives the one `fixed` length.
    """
    shapes = tuple((workload.dynamic_size, *shape[1:]) for shape in batched)
    return replace(workload, is_length=True, shapes=shapes, lengths=(fixed,) if fixed and not shapes else ())
