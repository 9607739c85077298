"""Reads IR through IREE's Python bindings. Only a child process imports this package."""
