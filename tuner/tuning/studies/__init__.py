"""Keeps a search's trials, so that it can resume."""
