"""Frozen value types. They know nothing of IREE."""
