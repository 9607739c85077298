import pytest

from tuner.workers.local import LocalWorkers


@pytest.fixture(scope="module")
def workers():
    """Shared, because starting a runner costs more than most of these checks."""
    shared = LocalWorkers(1, 0)
    yield shared
    shared.close()
