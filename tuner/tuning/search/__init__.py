"""Runs a search, from a request to a spec and its records."""
