"""Global memory, as buffers that a kernel must stay within."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tuner.emulator.faults import KernelFaultError
from tuner.values.dispatch import Access
from tuner.values.numbers import counted


@dataclass(frozen=True)
class Region:
    """`start` is an offset into the memory. Nothing has written a region whose `access` is `write`."""

    name: str
    start: int
    size: int
    access: Access = "readwrite"


class Bytes:
    """Moves runs of bytes at any offsets of an array."""

    def __init__(self, data: np.ndarray) -> None:
        self.data = data
        self._runs: dict[int, np.ndarray] = {}

    def gather(self, offsets: np.ndarray, size: int) -> np.ndarray:
        """The bytes are along a new last axis."""
        return np.asarray(self._of_size(size)[offsets][..., None].view(np.uint8))

    def scatter(self, offsets: np.ndarray, content: np.ndarray) -> None:
        runs = self._of_size(content.shape[-1])
        runs[offsets] = content.view(runs.dtype)[..., 0]

    def _of_size(self, size: int) -> np.ndarray:
        if size not in self._runs:
            kind = f"u{size}" if size in (1, 2, 4, 8) else f"V{size}"
            self._runs[size] = np.ndarray(len(self.data) - size + 1, kind, self.data, strides=(1,))
        return self._runs[size]


class Memory:
    """`data[0]` is at the address `base`."""

    def __init__(self, data: np.ndarray, base: int, regions: Sequence[Region]) -> None:
        self.base = base
        self.bytes = Bytes(data)
        self._regions = sorted(regions, key=lambda region: region.start)
        self._starts = np.array([region.start for region in self._regions])
        self._ends = np.array([region.start + region.size for region in self._regions])
        self._read_only = np.array([region.access == "read" for region in self._regions])
        self._blank = np.array([region.access == "write" for region in self._regions])
        self._written = Bytes(np.zeros(len(data), np.uint8)) if self._blank.any() else None

    def load(self, offsets: np.ndarray, size: int) -> tuple[np.ndarray, str]:
        """The bytes, and the name of a region in which nothing had written some of them."""
        regions = self._regions_of(offsets, size, "reads")
        unwritten = ""
        if self._written and self._blank[regions].any():
            regions = np.broadcast_to(regions, offsets.shape)
            stray = self._blank[regions] & ~self._written.gather(offsets, size).all(axis=-1)
            unwritten = self._regions[regions[stray][0]].name if stray.any() else ""
        return self.bytes.gather(offsets, size), unwritten

    def store(self, offsets: np.ndarray, content: np.ndarray) -> None:
        regions = self._regions_of(offsets, content.shape[-1], "writes")
        if (forbidden := self._read_only[regions]).any():
            raise KernelFaultError(f"it writes to {self._regions[regions[forbidden][0]].name}")
        self.bytes.scatter(offsets, content)
        if self._written:
            self._written.scatter(offsets, np.ones_like(content))

    def _regions_of(self, offsets: np.ndarray, size: int, verb: str) -> np.ndarray:
        """The lanes of a wave are mostly in one region, which the lowest and the highest then show."""
        for low, high in (
            (offsets.min(axis=-1, keepdims=True), offsets.max(axis=-1, keepdims=True)),
            (offsets, offsets),
        ):
            regions = np.maximum(self._starts.searchsorted(low, side="right") - 1, 0)
            outside = (low < self._starts[regions]) | (high + size > self._ends[regions])
            if not outside.any():
                return np.asarray(regions)
        offset = int(offsets[outside][0])
        nearest = self._regions[int(np.maximum(self._starts - offset, offset - self._ends).argmin())]
        raise KernelFaultError(
            f"it {verb} {counted(size, 'byte')} at offset {offset - nearest.start:,} of {nearest.name},"
            f" which has {nearest.size:,}"
        )
