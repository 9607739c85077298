"""One point of a search space."""

import re
from collections.abc import Iterator, Mapping

from tuner.knobs import KnobValue


def knob_value(text: str) -> KnobValue:
    return int(text) if re.fullmatch(r"-?[0-9]{1,18}", text) else text


class Config(Mapping[str, KnobValue]):
    """An immutable, hashable mapping from knob names to values. `pipeline` says whose they are."""

    __slots__ = ("_hash", "_knobs")

    def __init__(self, knobs: Mapping[str, KnobValue] | None = None, /, **more: KnobValue) -> None:
        given = knobs._knobs if type(knobs) is Config else knobs
        self._knobs: dict[str, KnobValue] = {**given, **more} if given else more
        self._hash: int | None = None

    def __getitem__(self, name: str) -> KnobValue:
        return self._knobs[name]

    def __contains__(self, name: object) -> bool:
        return name in self._knobs

    def __iter__(self) -> Iterator[str]:
        return iter(self._knobs)

    def __len__(self) -> int:
        return len(self._knobs)

    def __eq__(self, other: object) -> bool:
        return self._knobs == (other._knobs if isinstance(other, Config) else other)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self._knobs.items()))
        return self._hash

    def __reduce__(self) -> tuple[type["Config"], tuple[dict[str, KnobValue]]]:
        # The hash of a string differs between processes, so it must not travel.
        return Config, (self._knobs,)

    def __repr__(self) -> str:
        return f"Config({self._knobs!r})"

    def __str__(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self._knobs.items())

    def number(self, name: str, default: int = 0) -> int:
        return int(self._knobs.get(name, default))

    def numbers(self, *names: str) -> list[int]:
        return [int(self._knobs[name]) for name in names]

    def text(self, name: str, default: str = "") -> str:
        return str(self._knobs.get(name, default))

    def to_dict(self) -> dict[str, KnobValue]:
        return dict(self._knobs)
