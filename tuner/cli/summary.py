"""The text that ends a search."""

import shlex
from collections import Counter
from collections.abc import Sequence

from tuner.report.records import FAILURES
from tuner.tuning.plan import Listing
from tuner.values.measurement import NumbersCheck, Source
from tuner.values.numbers import counted, figure
from tuner.values.result import (
    DispatchResult,
    EndToEnd,
    FlagTrial,
    LengthResult,
    SearchResult,
    Skipped,
    lengths_text,
)

_NAMES_SHOWN = 3


def summary(run: SearchResult) -> str:
    how = f"measured on {run.device}" if run.device else "estimated from the compiled kernels"
    lines = [*_wrong_defaults(run), f"Target {run.target}, IREE {run.iree_version}, {how}"]
    for result in run.results:
        lines += [
            "",
            result.name + (f" ({counted(result.calls, 'call')})" if result.calls > 1 else ""),
            *_details(result),
        ]
    lines += _skipped(run.skipped)
    lines += _flags(run.flag_trials)
    if run.end_to_end:
        lines += ["", f"End to end: {_whole(run.end_to_end)}"]
    lines += ["", *(f"warning: {warning}" for warning in run.warnings)]
    lines += [
        f"Spec    {run.spec}",
        f"Trials  {run.csv}",
        f"Log     {run.log}",
        *([f"Failed  {run.folder / FAILURES}"] if any((run.folder / FAILURES).glob("*/*")) else []),
        f"Use     iree-compile {shlex.join((str(run.model or 'MODEL.mlir'), *run.iree_flags))}",
        *(f"Run it  with {shlex.quote(f'--parameters={file}')}" for file in run.parameters),
    ]
    return "\n".join(lines)


def listing(rows: Sequence[Listing]) -> str:
    """The heaviest come first."""
    width = max((len(row.name) for row in rows), default=0)
    share_width = max((len(_share(row)) for row in rows), default=0)
    lines = [
        f"{row.name:<{width}}  {_share(row):<{share_width}}"
        + (f"{_calls(row):>9}  {row.entry}" if row.entry else f"  skipped  {row.reason}")
        for row in sorted(rows, key=lambda row: -(row.share or 0))
    ]
    total = counted(len(rows), "dispatch", "dispatches")
    return "\n".join([*lines, f"{sum(bool(row.entry) for row in rows)} of {total} can be tuned"])


def _calls(row: Listing) -> str:
    """Padded, so that the numbers line up."""
    return counted(row.calls or 0, "call") + " " * (row.calls == 1)


def _share(row: Listing) -> str:
    return "" if row.share is None else f"{row.share:>6.1%} {row.source}  "


def _flags(trials: Sequence[FlagTrial]) -> list[str]:
    times = [_time(trial.time_us, trial.source) for trial in trials]
    lines = [
        f"  {'chosen' if trial.chosen else '':<8} {time:>{max(map(len, times))}}  "
        + (shlex.join(trial.flags) or "no further flags")
        + (f"; {trial.note}" if trial.note else "")
        for trial, time in zip(trials, times, strict=True)
    ]
    return ["", "Compiler flags, by the whole model's time", *lines] if lines else []


def _wrong_defaults(run: SearchResult) -> list[str]:
    faults = [(result.name, result.default_fault) for result in run.results]
    faults += [("the whole model", run.end_to_end.default_fault)] if run.end_to_end else []
    lines = [f"IREE's default is wrong for {name}: {fault}" for name, fault in faults if fault]
    return [*lines, ""] if lines else []


def _details(result: DispatchResult) -> list[str]:
    statuses = Counter(trial.measurement.status.value for trial in result.trials)
    several = len(result.by_length) > 1
    awkward = f", and at {lengths_text(result.awkward_lengths)} too" if result.awkward_lengths else ""
    rows = {
        "default": _time(result.default_us, result.source) + ", and wrong" * bool(result.default_fault),
        "best": _time(result.best_us, result.source) + _gain(result.speedup) + _rate(result),
        "note": result.gain_note,
        "lengths": _lengths(result),
        **{f"at {own.length}": _at_length(own, result.source) for own in result.by_length if several},
        "numbers": str(NumbersCheck(result.checked_on)) + awkward if result.best_us else "",
        "splits": f"{result.splits}, with the final reduction in the time" if result.splits > 1 else "",
        "config": str(result.config or ""),
        "kernel": _kernel(result),
        "covers": result.layout,
        "trials": ", ".join(f"{count} {status}" for status, count in statuses.most_common()),
        "entry": result.verdict,
    }
    return [f"  {name:<8} {text}" for name, text in rows.items() if text]


def _gain(speedup: float | None) -> str:
    return f", {figure(speedup)}×" if speedup else ""


def _rate(result: DispatchResult) -> str:
    limits = result.limits
    tflops, share = limits.tflops(result.best_us), limits.share(result.best_us)
    rate = f", {figure(tflops)} TFLOP/s" if tflops else ""
    unmasked = " of unmasked work" if tflops and limits.flops < 0.99 * result.flops else ""
    reached = f"{share:.0%}" if share and share >= 0.01 else "under 1%"
    return rate + unmasked + (f", {reached} of the card's {limits.bound} limit" if share else "")


def _lengths(result: DispatchResult) -> str:
    means = "; the times above are geometric means" if len(result.lengths) > 1 else ""
    return lengths_text(result.lengths) + means


def _at_length(own: LengthResult, source: Source) -> str:
    gain = _gain(own.speedup)
    entry = f"\n{'':<11}with an entry for sizes {own.sizes}: {own.config}" if own.sizes else ""
    return f"default {_time(own.default_us, source)}, best {_time(own.best_us, source)}{gain}{entry}"


def _kernel(result: DispatchResult) -> str:
    kernel = result.kernel
    if kernel is None:
        return ""
    figures = {
        ("register", ""): kernel.registers,
        ("spill", ""): kernel.spills,
        ("byte of shared memory", "bytes of shared memory"): kernel.shared_bytes,
    }
    return ", ".join(counted(count, *nouns) for nouns, count in figures.items() if count is not None)


def _time(time_us: float | None, source: Source) -> str:
    return "none" if time_us is None else f"{time_us:,.1f} µs {source}"


def _skipped(skipped: Sequence[Skipped]) -> list[str]:
    names: dict[tuple[bool, str], list[str]] = {}
    for item in skipped:
        names.setdefault((item.failed, item.reason), []).append(item.name)
    lines = []
    for (failed, reason), own in names.items():
        more = f" and {len(own) - _NAMES_SHOWN} more" if len(own) > _NAMES_SHOWN else ""
        lines += [
            "",
            f"{'Failed' if failed else 'Skipped'}: {', '.join(own[:_NAMES_SHOWN])}{more}",
            f"  {reason}",
        ]
    return lines


def _whole(whole: EndToEnd) -> str:
    if whole.tuned_us is None:
        return whole.note
    times = f"{whole.tuned_us:,.1f} µs tuned, measured"
    if whole.speedup:
        times = f"{whole.default_us:,.1f} µs untuned, {whole.tuned_us:,.1f} µs tuned, both measured"
        times += _gain(whole.speedup)
    match = "the outputs match the NumPy reference" if whole.outputs_match else ""
    wrong = "the untuned build's outputs are wrong" if whole.default_fault else ""
    return "; ".join(filter(None, (times, match, wrong, whole.note)))
