"""A transform-dialect spec generator and autotuner for the IREE compiler."""

from tuner.version import __version__

__all__ = ["__version__"]
