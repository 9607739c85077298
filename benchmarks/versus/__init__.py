"""The parts of `libraries.py`."""
