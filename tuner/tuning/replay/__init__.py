"""Runs a sampler against recorded times."""
