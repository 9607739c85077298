import pytest

from tests.schedules.kernels.running import H100, hardware_for
from tuner.toolchain.devices import usable_cores
from tuner.workers.local import LocalWorkers


@pytest.fixture(scope="module")
def workers():
    pool = LocalWorkers(usable_cores(), cache_bytes=0)
    yield pool
    pool.close()


@pytest.fixture(scope="module")
def hopper_workers(request):
    """Skips the test before it compiles anything, if there is no such card."""
    hardware_for(H100)
    return request.getfixturevalue("workers")
