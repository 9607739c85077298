"""Keeps what PyTorch prints in a child process off the terminal."""

import os
from pathlib import Path

LOG_FILE = "pytorch.log"


def divert_to(log: Path) -> None:
    """Inductor writes through `logging`, `warnings`, `sys.stderr` and its own children, so this moves the
    descriptors. Its settings stay as they are, since they are part of its cache's keys.
    """
    with log.open("ab") as file:
        for descriptor in (1, 2):
            os.dup2(file.fileno(), descriptor)
