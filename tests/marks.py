"""Leaves the slow further cases of a parametrized test to `--exhaustive`."""

import pytest


def further(*values):
    return pytest.param(*values, marks=pytest.mark.exhaustive)


def by_default(cases, *chosen):
    """All the `cases` of one argument, of which only the `chosen` run without `--exhaustive`."""
    assert set(chosen) <= set(cases)
    return [case if case in chosen else further(case) for case in cases]
