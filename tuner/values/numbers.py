"""Numbers as people write them."""

import math

_MOST_DECIMALS = 6


def figure(value: float) -> str:
    """At least three significant digits and no exponent: 0.0123, 4.25, 18.2, 212, 12,564."""
    if not (math.isfinite(value) and value):
        return f"{value:.0f}"
    decimals = 2 - math.floor(math.log10(abs(float(f"{value:.3g}"))))
    return f"{value:,.{min(max(decimals, 0), _MOST_DECIMALS)}f}"


def counted(number: int, one: str, many: str = "") -> str:
    """As in "1 call" and "1,024 calls". `many` is for a plural that is more than an added s."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
