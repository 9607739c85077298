import contextlib
import threading
from functools import cache
from pathlib import Path

import pytest

from tuner.schedules.interface import Schedule
from tuner.toolchain import builds
from tuner.toolchain.devices import host_processor
from tuner.toolchain.flags import preprocessing_flag, preprocessing_spec
from tuner.tuning import plan
from tuner.tuning.search import baseline_model, end_to_end, splits
from tuner.tuning.splits import variants
from tuner.workers.local import LocalWorkers
from tuner.workers.runner_pool import RunnerPool


def _compile(compiler, source, *rest, **_):
    """What decides a compile. A scratch file has another name each time, so its content stands for it."""
    flags = list(compiler.user_flags)
    if (path := preprocessing_spec(flags)) and preprocessing_flag(path) in flags:
        flags[flags.index(preprocessing_flag(path))] = path.read_bytes()
    return compiler.target, flags, source.read_bytes() if isinstance(source, Path) else source, rest


# Where each function is looked up, and the arguments on which alone its result depends.
_DETERMINISTIC = [
    (builds, "build", lambda job, stop=None: _compile(job.compiler, job.source, job.spec, job.product)),
    (end_to_end, "compile_program", _compile),
    *((baseline_model, name, _compile) for name in ("compile_program", "read_interface", "read_graphs")),
    (variants, "read_imported_ops", _compile),
    (splits, "rewrite_fault", lambda compiler, op, *rest: (compiler.target, op.alone, rest)),
    (Schedule, "configs", lambda own, problem, *rest, **kw: (id(own), problem, problem.at_lengths, rest, kw)),
    (LocalWorkers, "emulate", lambda _, case, build, steps: (case.key, build.assembly, build.grid, steps)),
]


@pytest.fixture(scope="session")
def _results():
    return {}


@pytest.fixture(scope="session")
def _cpu_runners():
    with contextlib.closing(RunnerPool(host_processor(), 1, threading.Event())) as pool:
        yield pool


@pytest.fixture
def shared_work(_results, _cpu_runners, monkeypatch):
    """Tests that use it compile, list and emulate the same thing once, and keep one runner for the CPU.

    Failures and times are never shared. A test may wrap these functions to plant a fault, but one that
    patches what they call must do without this fixture.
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
            opened = cache(lambda: stack.enter_context(own_reader(compiler, source, **options)))
            yield lambda sizing: shared(_compile(compiler, source, options, sizing), lambda: opened()(sizing))

    def pool(workers, device):
        return own_pool(workers, device) if device.is_gpu else _cpu_runners

    own_reader, own_pool = plan.program_reader, LocalWorkers._pool
    monkeypatch.setattr(plan, "program_reader", reader)
    monkeypatch.setattr(LocalWorkers, "_pool", pool)
    for owner, name, key_of in _DETERMINISTIC:
        monkeypatch.setattr(owner, name, sharing(getattr(owner, name), key_of))
