"""Frozen value types. They start no process and read no file."""
