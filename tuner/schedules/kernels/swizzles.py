"""Finds a swizzle of LDS under which given accesses have no bank conflict.

The banks hold eight chunks side by side. Each higher bit of a chunk's number XORs a mask into its lowest
three. The chunks that LDS serves in one phase differ by the XORs of three `steps`, so they lie in different
banks if the steps' images are linearly independent.
"""

from collections.abc import Iterator, Mapping
from functools import cache

_BANK_BITS = 3
_SLOTS = 1 << _BANK_BITS

Steps = tuple[int, ...]


@cache
def xor_masks(*phases: Steps) -> Mapping[int, int]:
    """The mask of each bit that has one. There is always a solution for two phases."""
    steps = [step for phase in phases for step in phase]
    bits = [bit for bit in range(_BANK_BITS, max(steps).bit_length()) if any(s >> bit & 1 for s in steps)]

    def completions(masks: dict[int, int]) -> Iterator[dict[int, int]]:
        if len(masks) == len(bits):
            yield masks
            return
        bit = bits[len(masks)]
        for mask in range(_SLOTS):
            tried = {**masks, bit: mask}
            if all(_is_spread([step for step in phase if step < 2 << bit], tried) for phase in phases):
                yield from completions(tried)

    return {bit: mask for bit, mask in next(completions({})).items() if mask}


def _is_spread(steps: list[int], masks: Mapping[int, int]) -> bool:
    slots = {0}
    for step in steps:
        image = step % _SLOTS
        for bit, mask in masks.items():
            image ^= mask * (step >> bit & 1)
        slots |= {slot ^ image for slot in slots}
    return len(slots) == 1 << len(steps)
