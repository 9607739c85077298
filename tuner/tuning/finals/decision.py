"""Reads the ranking: what should be written, and one sentence on why."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tuner.schedules.registry import kind_of
from tuner.tuning.finals.margin import needs_margin, shortfall
from tuner.tuning.finals.ranking import Finalist, Role, fastest
from tuner.tuning.messages import shortened
from tuner.values.measurement import Trial
from tuner.values.result import lengths_text

_CONTENDING: tuple[Role, ...] = ("default", "incumbent", "config")


@dataclass(frozen=True)
class Decision:
    """`best` is what a build gets once the decision is carried out. It is a new entry if `wins`."""

    text: str
    best: Finalist | None
    wins: bool = False
    failed: bool = False


def decide(ranking: Sequence[Finalist], trials: Sequence[Trial], margin: float = 0.0) -> Decision:
    """A script or a kernel is a challenger only if it leads the best config, and the default, by `margin`."""
    leader = fastest(ranking, "config")
    config = leader and leader.candidate.config
    if not (margin and leader and config and needs_margin(config)):
        return _decide(ranking, trials)
    configs = [finalist for finalist in ranking if not needs_margin(finalist.candidate.config)]
    rivals = [rival for role in _CONTENDING if (rival := fastest(configs, role))]
    # A config that could not be checked gives way here too.
    rivals = [r for r in rivals if r.checked_on or not leader.checked_on or r.candidate.role != "config"]
    rival = min(rivals, key=lambda finalist: finalist.total_us, default=None)
    lead = 1 - leader.total_us / rival.total_us if rival else 1
    if rival is None or (lead >= margin and leader.beats(rival)):
        return _decide(ranking, trials)
    remaining = [f for f in ranking if f.candidate.role != "config" or (f in configs and not f.fault)]
    decision = _decide(remaining, trials)
    if lead <= 0:
        return decision
    kind = kind_of(config)
    loss = f"a {kind} took {lead:.1%} less time than {_name(rival)}, {shortfall(f'a {kind}', lead, margin)}"
    return replace(decision, text=f"{decision.text}; {loss}")


def _decide(ranking: Sequence[Finalist], trials: Sequence[Trial]) -> Decision:
    default, incumbent, challenger = (fastest(ranking, role) for role in _CONTENDING)
    rivals = [rival for rival in (default, incumbent) if rival]
    if challenger and all(challenger.beats(rival) for rival in rivals):
        beaten = " and ".join(_name(rival) for rival in rivals)
        return Decision(
            f"it beats {beaten}" if rivals else "it is the fastest kernel that works", challenger, wins=True
        )
    for finalist in ranking:
        if finalist.candidate.role == "incumbent" and finalist.fault:
            return Decision(
                f"{_name(finalist)} {finalist.fault}, and nothing beat IREE's default, so remove it",
                default,
                failed=True,
            )
    current = incumbent or default
    if trials and not any(trial.measurement.time_us for trial in trials):
        first = trials[0].measurement
        which = f"all {len(trials):,} trials failed, the first" if trials[1:] else "the only trial failed"
        return Decision(f"{which} with {first.status}: {shortened(first.error)}", current, failed=True)
    faults = [
        finalist.fault for finalist in ranking if finalist.candidate.role == "config" and finalist.fault
    ]
    held = [finalist for finalist in ranking if finalist.slower_at and not finalist.fault]
    if current and held and not (challenger and challenger.total_us < min(f.total_us for f in held)):
        best_held = min(held, key=lambda finalist: finalist.total_us)
        if all(best_held.beats(rival) for rival in rivals):
            lengths = lengths_text(best_held.slower_at)
            return Decision(f"the best candidate is slower than IREE's default at length {lengths}", current)
    if current is None or (challenger is None and faults and not held):
        return Decision(
            f"no candidate works; the fastest {(faults or [ranking[0].fault])[0]}", current, failed=True
        )
    if incumbent and default and default.beats(incumbent):
        return Decision(
            f"IREE's default now beats {_name(incumbent)} and no candidate did better, so remove that entry",
            incumbent,
        )
    leader = min(rivals, key=lambda rival: rival.total_us)
    if challenger and not leader.beats(challenger):
        return Decision(f"a tie: the best candidate is not clearly faster than {_name(leader)}", current)
    return Decision(f"no candidate beat {_name(current)}", current)


def remarks(ranking: Sequence[Finalist], best: Finalist | None) -> list[str]:
    """What the user should know of the candidates that cannot be written as an entry."""
    found = [
        f"{_name(s)} {s.fault}" for s in ranking if s.fault and s.candidate.role in ("default", "incumbent")
    ]
    found += [
        f"its numbers were {check}" for check in (best.checks.values() if best else ()) if check.reason
    ][:1]
    for role in ("ukernel", "hand_written"):
        outsider = fastest(ranking, role)
        if outsider and (best is None or outsider.beats(best)):
            lead = f" by {best.total_us / outsider.total_us:.2f}×" if best else ""
            found.append(f"{_name(outsider)} won{lead}; it cannot be written as an entry, so use it directly")
        elif outsider and role == "ukernel":
            found.append(f"{_name(outsider)} was compared too, and did not win")
    return found


def _name(finalist: Finalist) -> str:
    label = finalist.candidate.label
    names = {
        "config": "the best config",
        "ukernel": f"IREE's hand-written kernel from {label}",
        "hand_written": f"your --candidate {label}",
    }
    return names.get(finalist.candidate.role, finalist.candidate.name)
