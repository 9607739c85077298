import contextlib
from functools import cache
from pathlib import Path

import pytest

from tuner.schedules.interface import Schedule
from tuner.toolchain import builds
from tuner.tuning import plan
from tuner.tuning.search import baseline_model, end_to_end
from tuner.workers.local import LocalWorkers


def _content(source):
    return source.read_bytes() if isinstance(source, Path) else source


# Where each function is looked up, and the arguments on which alone its result depends.
_DETERMINISTIC = [
    (builds, "build", lambda job, stop=None: (job.compiler, job.source, job.spec, job.product)),
    (Schedule, "configs", lambda own, problem, *rest, **kw: (id(own), problem, problem.at_lengths, rest, kw)),
    (LocalWorkers, "emulate", lambda _, case, build, steps: (case.key, build.assembly, build.grid, steps)),
    *(
        (module, "compile_program", lambda compiler, source, spec, **_: (compiler, _content(source), spec))
        for module in (baseline_model, end_to_end)
    ),
]


@pytest.fixture(scope="session")
def _results():
    return {}


@pytest.fixture
def shared_work(_results, monkeypatch):
    """Tests that use it compile, list and emulate the same thing once. Failures and times are never shared.

    A test may wrap these functions to plant a fault. One that patches what they call must do without it.
    """

    def shared(key, work):
        if (text := repr(key)) not in _results:
            _results[text] = work()
        return _results[text]

    def sharing(function, key_of):
        return lambda *args, **kw: shared((function, key_of(*args, **kw)), lambda: function(*args, **kw))

    @contextlib.contextmanager
    def reader(compiler, source, **options):
        with contextlib.ExitStack() as stack:
            opened = cache(lambda: stack.enter_context(real_reader(compiler, source, **options)))
            key = (compiler, _content(source), options)
            yield lambda sizing: shared((key, sizing), lambda: opened()(sizing))

    real_reader = plan.program_reader
    monkeypatch.setattr(plan, "program_reader", reader)
    for owner, name, key_of in _DETERMINISTIC:
        monkeypatch.setattr(owner, name, sharing(getattr(owner, name), key_of))
