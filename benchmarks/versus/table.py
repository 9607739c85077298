"""The Markdown table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean

DEFAULT, TUNED, TRITON = "IREE's default", "Tuned", "Triton"
LIBRARIES = ("cuDNN", "FlashAttention-2", "cuBLAS")


@dataclass
class Row:
    """`times` are in µs. `faults` has a word and a reason for each contender that has no time."""

    label: str
    winner: str = ""
    search_seconds: float | None = None
    times: dict[str, float] = field(default_factory=dict)
    faults: dict[str, tuple[str, str]] = field(default_factory=dict)

    def ratio(self, name: str) -> float | None:
        """To the fastest library."""
        libraries = [self.times[library] for library in LIBRARIES if library in self.times]
        return self.times[name] / min(libraries) if libraries and name in self.times else None


def header() -> str:
    columns = ["Workload", "Winner", "Search, s", DEFAULT, TUNED, *LIBRARIES, TRITON]
    columns += [f"{TUNED} ÷ library", f"{TRITON} ÷ library"]
    return f"{_line(columns)}\n{'|---' * len(columns)}|"


def line(row: Row) -> str:
    times = [
        row.faults[name][0] if name in row.faults else _number(row.times.get(name), ",.1f")
        for name in (DEFAULT, TUNED, *LIBRARIES, TRITON)
    ]
    ratios = [_number(row.ratio(name), ".2f") for name in (TUNED, TRITON)]
    return _line([row.label, row.winner, _number(row.search_seconds, ".0f"), *times, *ratios])


def footer(rows: Sequence[Row]) -> str:
    """The two means are over the same rows, so that they can be compared."""
    ours = [row for row in rows if row.ratio(TUNED)]
    both = [row for row in ours if row.ratio(TRITON)]
    lines = []
    if both:
        lines.append(
            f"Geometric means over the fastest library, of the {len(both)} rows that have both:"
            f" tuned {_mean(both, TUNED)}, Triton {_mean(both, TRITON)}."
        )
    if len(ours) > len(both):
        lines.append(f"Geometric mean of all {len(ours)} tuned rows: {_mean(ours, TUNED)}.")
    return "\n".join(["", *lines])


def reasons(rows: Sequence[Row]) -> str:
    return "".join(
        f"- {row.label}: {name}, {word}: {reason}\n"
        for row in rows
        for name, (word, reason) in row.faults.items()
        if reason
    )


def _mean(rows: Sequence[Row], name: str) -> str:
    return f"{geometric_mean(row.ratio(name) for row in rows):.2f}"


def _number(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
