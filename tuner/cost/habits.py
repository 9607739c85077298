"""What each backend's compiler makes of the same config. These were counted in compiled kernels."""

from dataclasses import dataclass

from tuner.values.target import Backend


@dataclass(frozen=True)
class Habits:
    """Instructions and bytes are a lane's.

    `softmax_instructions` are per score, and `row_instructions` per query and step, for the running maximum
    and sum. `transit_share` is how much of a tile is in registers at once while it is copied.
    """

    softmax_instructions: int
    row_instructions: int
    bytes_held_per_score: int
    transit_share: float
    fragment_read_bytes: int
    prefetches_matrix_configs: bool


NATIVE_SOFTMAX_INSTRUCTIONS = 5

HABITS: dict[Backend, Habits] = {
    "hip": Habits(
        softmax_instructions=NATIVE_SOFTMAX_INSTRUCTIONS,
        row_instructions=32,
        bytes_held_per_score=10,
        transit_share=1,
        fragment_read_bytes=16,
        prefetches_matrix_configs=True,
    ),
    # IREE expands exp2 into a polynomial here. The registers are those that ptxas assigns.
    "cuda": Habits(
        softmax_instructions=28,
        row_instructions=128,
        bytes_held_per_score=6,
        transit_share=0.25,
        fragment_read_bytes=4,
        prefetches_matrix_configs=False,
    ),
}
