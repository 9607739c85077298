"""A dispatch's work beside the card's limits."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Roofline:
    """The least work of one call, and the rates on the card's data sheet. A rate that is unknown is None.

    `flops` leaves out the scores that a mask hides, and `byte_count` counts each operand once.
    """

    flops: int
    byte_count: int = 0
    peak_tflops: float | None = None
    bandwidth_tbps: float | None = None

    @property
    def arithmetic_us(self) -> float | None:
        return self.flops / self.peak_tflops / 1e6 if self.flops > 0 and self.peak_tflops else None

    @property
    def bandwidth_us(self) -> float | None:
        rate = self.bandwidth_tbps
        return self.byte_count / rate / 1e6 if self.byte_count > 0 and rate else None

    @property
    def limit_us(self) -> float | None:
        """The shortest time that both rates allow."""
        return max(filter(None, (self.arithmetic_us, self.bandwidth_us)), default=None)

    @property
    def bound(self) -> str:
        """Which of the two rates sets `limit_us`."""
        return "bandwidth" if (self.bandwidth_us or 0) > (self.arithmetic_us or 0) else "arithmetic"

    def share(self, time_us: float | None) -> float | None:
        """How much of the limit a call of that length reaches. Operands in the cache can take it above 1."""
        return _ratio(self.limit_us, time_us)

    def arithmetic_share(self, time_us: float | None) -> float | None:
        return _ratio(self.arithmetic_us, time_us)

    def bandwidth_share(self, time_us: float | None) -> float | None:
        return _ratio(self.bandwidth_us, time_us)

    def tflops(self, time_us: float | None) -> float | None:
        return self.flops / time_us / 1e6 if self.flops > 0 and time_us else None


def _ratio(limit_us: float | None, time_us: float | None) -> float | None:
    return limit_us / time_us if limit_us and time_us else None
