"""What the runs under one `--out` have found, so that no dispatch is searched twice.

Each run keeps its own in `winners.json`. They only propose configs, which are checked and timed again, so a
file that cannot be read is passed over.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from tuner.errors import InputError, one_line
from tuner.files.reading import MIB, read_bytes
from tuner.files.writing import write_atomically
from tuner.log import log
from tuner.tuning.studies.journal import stored_config
from tuner.values.config import Config
from tuner.values.naming import problem_name
from tuner.values.problem import Problem, terms

WINNERS_FILE = "winners.json"
FORMAT_VERSION = 1

_SIZE_LIMIT = 64 * MIB
_DAMAGE = (InputError, OSError, KeyError, TypeError, ValueError, OverflowError, RecursionError)
_NEIGHBOURS = 3
# In doublings, over all sizes.
_FARTHEST = 4.0
# From this many scalar ops on, fused consumers such as GELU change which config is best.
_COSTLY_CONSUMERS = 16


@dataclass(frozen=True)
class Effort:
    """The `--trials` of a search, and the time limit if that cut it short."""

    trials: int
    time_limit: float | None = None

    def covers(self, wanted: "Effort") -> bool:
        return self.trials >= wanted.trials and (self.time_limit or math.inf) >= (
            wanted.time_limit or math.inf
        )


@dataclass(frozen=True)
class Signature:
    """Ops with one `key` have the same best config. Those of one `family` differ only in `sizes`."""

    key: str
    family: str
    sizes: tuple[int, ...]

    def distance(self, other: "Signature") -> float:
        return sum(abs(math.log2(a / b)) for a, b in zip(self.sizes, other.sizes, strict=False))


@dataclass(frozen=True)
class Leader:
    """A config with the times of its trial: over all lengths, and at each if there are several."""

    config: Config
    time_us: float
    lengths_us: tuple[float, ...] = ()


@dataclass(frozen=True)
class Winner:
    """The first of the `leaders` won. So did that number of `splits`, if any were searched."""

    signature: Signature
    effort: Effort
    leaders: tuple[Leader, ...]
    splits: int | None = None
    run: str = ""

    @property
    def best(self) -> Leader:
        return self.leaders[0]


@dataclass(frozen=True)
class FlagChoice:
    """`added` won beside the user's own flags, which were `given`."""

    given: tuple[str, ...]
    added: tuple[str, ...]
    effort: Effort
    run: str = ""


def signature_of(problem: Problem, others: Iterable[Problem] = (), mask: object = None) -> Signature:
    """`others` are the op in the other dispatches that its entry serves. `mask` is the one that is timed."""
    fusions = [own.fusion for own in (problem, *others)]
    timed = [[loop.size for loop in own.loops] for own in problem.at_lengths or (problem,)]
    costly = max(fusion.consumer_ops for fusion in fusions) >= _COSTLY_CONSUMERS
    fused = [bool(problem.fusion.obstacle), problem.fusion.padding, problem.fusion.stored_dtype, costly]
    operands = [
        (own.dtype, [problem.loops[loop].role for index in own.indices[-1:] for loop, _ in terms(index)])
        for own in (*problem.inputs, problem.output)
    ]
    roles = sorted({problem.op.gemm_roles.get(role, role) for role in problem.op.roles})
    return Signature(
        json.dumps([problem_name(problem), timed, problem.repeats, fused, repr(mask)]),
        json.dumps([problem.kind, operands, bool(problem.mask)]),
        tuple(max(problem.size(role), 1) for role in roles),
    )


class Winners:
    """`conditions` are what two runs must share, such as the device. With `fresh`, no other run counts."""

    def __init__(self, folder: Path, conditions: Mapping[str, str], *, fresh: bool = False) -> None:
        self._path = folder / WINNERS_FILE
        self._conditions = dict(conditions)
        self._own: dict[str, Winner] = {}
        self._own_choice: FlagChoice | None = None
        self._families: dict[str, list[Winner]] = defaultdict(list)
        self.flag_choices: list[FlagChoice] = []
        for path in () if fresh else sorted(folder.parent.glob(f"*/{WINNERS_FILE}")):
            try:
                self._read(path)
            except _DAMAGE as error:
                log.info("%s is damaged, so its winners are not reused: %s", path, one_line(error))

    def earlier(self, signature: Signature, wanted: Effort) -> Winner | None:
        """Of another run that searched the same op at least as thoroughly."""
        same = [
            winner
            for winner in self._families[signature.family]
            if winner.signature.key == signature.key and winner.run and winner.effort.covers(wanted)
        ]
        return max(same, key=lambda winner: (winner.splits is not None, winner.effort.trials), default=None)

    def was_tuned_by(self, run: str, signature: Signature) -> bool:
        return any(
            (own.run, own.signature.key) == (run, signature.key) for own in self._families[signature.family]
        )

    def neighbours(self, signature: Signature) -> list[Config]:
        """The configs to try first: all finalists of the same op, and the winners of the nearest sizes."""
        near = sorted(self._families[signature.family], key=lambda other: signature.distance(other.signature))
        same = [own.config for other in near if other.signature.key == signature.key for own in other.leaders]
        best = (other.best.config for other in near if signature.distance(other.signature) <= _FARTHEST)
        return list(dict.fromkeys([*same, *list(dict.fromkeys(best))[:_NEIGHBOURS]]))

    def propose(self, winner: Winner) -> None:
        """Makes it a neighbour for the rest of this run."""
        self._families[winner.signature.family].append(replace(winner, run=""))

    def keep(self, winner: Winner) -> None:
        self._own[winner.signature.key] = winner

    def keep_flags(self, choice: FlagChoice | None) -> None:
        self._own_choice = choice

    def write(self) -> None:
        content = {
            "format": FORMAT_VERSION,
            "conditions": self._conditions,
            "flags": self._own_choice and asdict(self._own_choice),
            "winners": [asdict(own) for own in self._own.values()],
        }
        write_atomically(self._path, json.dumps(content, default=Config.to_dict) + "\n")

    def _read(self, path: Path) -> None:
        content = json.loads(read_bytes(path, _SIZE_LIMIT))
        if content["format"] != FORMAT_VERSION or content["conditions"] != self._conditions:
            return
        run = path.parent.name
        winners = [_winner(fields, run) for fields in content["winners"]]
        if choice := content["flags"]:
            given, added = _strings(choice["given"]), _strings(choice["added"])
            self.flag_choices.append(FlagChoice(given, added, _effort(choice["effort"]), run))
        for winner in winners:
            # A run's own studies go on as if it had never stopped. `--only` keeps its other winners.
            if path == self._path:
                self.keep(winner)
            else:
                self._families[winner.signature.family].append(winner)


def _winner(fields: Mapping[str, Any], run: str) -> Winner:
    signature, (best, *others) = fields["signature"], map(_leader, fields["leaders"])
    sizes = tuple(max(int(size), 1) for size in signature["sizes"])
    return Winner(
        Signature(str(signature["key"]), str(signature["family"]), sizes),
        _effort(fields["effort"]),
        (best, *others),
        None if fields["splits"] is None else int(fields["splits"]),
        run,
    )


def _leader(fields: Mapping[str, Any]) -> Leader:
    times = [float(own) for own in (fields["time_us"], *fields["lengths_us"])]
    if not all(0 < time_us < math.inf for time_us in times):
        raise ValueError("a time is not a positive number")
    return Leader(stored_config(fields["config"]), times[0], tuple(times[1:]))


def _effort(fields: Mapping[str, Any]) -> Effort:
    return Effort(
        int(fields["trials"]), None if fields["time_limit"] is None else float(fields["time_limit"])
    )


def _strings(values: Sequence[object]) -> tuple[str, ...]:
    return tuple(map(str, values))
