"""The Markdown table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean

DEFAULT, TUNED, TRITON = "IREE's default", "Tuned", "Triton"
LIBRARIES = ("cuDNN", "FlashAttention-2", "cuBLAS")


@dataclass
class Row:
    """`times` are in µs. `faults` has a word and a reason for each contender that has no time.

    A library may enter in further forms, such as `cuBLAS/fused`, and its column has the fastest.
    """

    label: str
    family: str = ""
    winner: str = ""
    search_seconds: float | None = None
    times: dict[str, float] = field(default_factory=dict)
    faults: dict[str, tuple[str, str]] = field(default_factory=dict)

    def time(self, column: str) -> float | None:
        return min(
            (time for name, time in self.times.items() if name.partition("/")[0] == column), default=None
        )

    def ratio(self, name: str) -> float | None:
        """To the fastest library."""
        libraries = [time for time in map(self.time, LIBRARIES) if time]
        return self.times[name] / min(libraries) if libraries and name in self.times else None


def header() -> str:
    columns = ["Workload", "Winner", "Search, s", DEFAULT, TUNED, *LIBRARIES, TRITON]
    columns += [f"{TUNED} ÷ library", f"{TRITON} ÷ library"]
    return f"{_line(columns)}\n{'|---' * len(columns)}|"


def line(row: Row) -> str:
    times = [
        _number(row.time(name), ",.1f") or row.faults.get(name, ("", ""))[0]
        for name in (DEFAULT, TUNED, *LIBRARIES, TRITON)
    ]
    ratios = [_number(row.ratio(name), ".2f") for name in (TUNED, TRITON)]
    return _line([row.label, row.winner, _number(row.search_seconds, ".0f"), *times, *ratios])


def footer(rows: Sequence[Row]) -> str:
    families = dict.fromkeys(row.family for row in rows if row.ratio(TUNED))
    return "\n".join(
        ["", *(_summary(name, [row for row in rows if row.family == name]) for name in families)]
    )


def _summary(family: str, rows: Sequence[Row]) -> str:
    """Triton's mean stands beside ours over the same rows, so that they can be compared."""
    ours = [row for row in rows if row.ratio(TUNED)]
    worst = max(ours, key=lambda row: row.ratio(TUNED))
    text = (
        f"- {family}, over the fastest library in {len(ours)} of {len(rows)} rows: a geometric mean of"
        f" {_mean(ours, TUNED)}, and at worst {worst.ratio(TUNED):.2f} ({worst.label})."
    )
    if both := [row for row in ours if row.ratio(TRITON)]:
        text += f" In the {len(both)} with Triton: tuned {_mean(both, TUNED)}, Triton {_mean(both, TRITON)}."
    return text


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
