"""Reads what a spec's entries match and configure, from any IREE release since 2024. It is pure."""
