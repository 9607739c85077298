"""Splits the reduction of an op that would leave most of the device idle."""
