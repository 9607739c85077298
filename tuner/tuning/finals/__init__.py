"""Chooses a winner among the fastest trials, IREE's default and the spec's present entry."""
