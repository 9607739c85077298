"""What the hardware model says about a set of configs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Breakdown:
    """`factors` are the positive quantities behind each time, from which a search learns its error."""

    time_us: np.ndarray
    factors: Mapping[str, np.ndarray]
