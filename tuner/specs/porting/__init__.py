"""The parts of `tuner upgrade`."""
