"""Schedules whose entry carries a whole kernel, which takes the place of the op."""
