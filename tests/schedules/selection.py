"""Chooses the cases of a test that run by default. The others run with `--exhaustive`."""

import pytest


def case(values, *, by_default, marks=(), id=None):
    """A tuple holds the values of several arguments."""
    marks = [*marks] if by_default else [*marks, pytest.mark.exhaustive]
    return pytest.param(*values if isinstance(values, tuple) else [values], marks=marks, id=id)


def first(count, cases):
    return [case(values, by_default=at < count) for at, values in enumerate(cases)]


def named(names, *chosen):
    assert set(chosen) <= set(names)
    return [case(name, by_default=name in chosen) for name in names]
