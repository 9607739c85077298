"""Spec files: rendering, marker blocks, checking and upgrading."""
