"""The parts of `tuner check`."""
