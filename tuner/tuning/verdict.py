"""Reads the standings: what should be written, and one sentence on why."""

from collections.abc import Sequence
from dataclasses import dataclass

from tuner.tuning.standings import Role, Standing
from tuner.values.measurement import Trial


@dataclass(frozen=True)
class Verdict:
    """`best` is what a build gets once the verdict is carried out. It is a new entry if `wins`."""

    text: str
    best: Standing | None
    wins: bool = False
    failed: bool = False


def judge(standings: Sequence[Standing], trials: Sequence[Trial]) -> Verdict:
    default, incumbent, challenger = (
        _fastest(standings, role) for role in ("default", "incumbent", "config")
    )
    rivals = [rival for rival in (default, incumbent) if rival]
    if challenger and all(challenger.beats(rival) for rival in rivals):
        beaten = " and ".join(_name(rival) for rival in rivals)
        return Verdict(
            f"it beats {beaten}" if rivals else "it is the only kernel that works", challenger, wins=True
        )
    for standing in standings:
        if standing.contender.role == "incumbent" and standing.fault:
            return Verdict(
                f"{_name(standing)} {standing.fault}, and nothing beat the default; remove it",
                default,
                failed=True,
            )
    current = incumbent or default
    if trials and not any(trial.measurement.time_us for trial in trials):
        first = trials[0].measurement
        return Verdict(
            f"all {len(trials)} trials failed, the first with {first.status}: {first.error}",
            current,
            failed=True,
        )
    faults = [
        standing.fault for standing in standings if standing.contender.role == "config" and standing.fault
    ]
    if current is None or (challenger is None and faults):
        return Verdict(
            f"no finalist works; the fastest {(faults or [standings[0].fault])[0]}", current, failed=True
        )
    if incumbent and default and default.beats(incumbent):
        return Verdict(
            f"IREE's default now beats {_name(incumbent)}, and no candidate beat the default; remove it",
            incumbent,
        )
    leader = min(rivals, key=lambda rival: rival.total_us)
    if challenger and not leader.beats(challenger):
        return Verdict(f"a tie: the best candidate is within noise of {_name(leader)}", current)
    return Verdict(f"no candidate beat {_name(current)}", current)


def remarks(standings: Sequence[Standing], best: Standing | None) -> list[str]:
    """What the user should know of the contenders that cannot be written as an entry."""
    found = [
        f"{_name(s)} {s.fault}" for s in standings if s.fault and s.contender.role in ("default", "incumbent")
    ]
    for role in ("ukernel", "candidate"):
        outsider = _fastest(standings, role)
        if outsider and (best is None or outsider.beats(best)):
            lead = f" by {best.total_us / outsider.total_us:.2f}×" if best else ""
            found.append(f"{_name(outsider)} won{lead}; it cannot be written as an entry, so use it directly")
        elif outsider and role == "ukernel":
            found.append(f"{_name(outsider)} entered the finals and did not win")
    return found


def _fastest(standings: Sequence[Standing], role: Role) -> Standing | None:
    sound = [
        s for s in standings if s.contender.role == role and not s.fault and len(s.samples_us) == len(s.calls)
    ]
    return min(sound, key=lambda standing: standing.total_us, default=None)


def _name(standing: Standing) -> str:
    label = standing.contender.label
    names = {
        "incumbent": f"the file's entry @{label}",
        "ukernel": f"the kernel from {label}",
        "candidate": f"the candidate {label}",
    }
    return names.get(standing.contender.role, "IREE's default")
