"""Chooses the next config to try."""
