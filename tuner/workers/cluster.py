"""Compiles and measures on the workers of a Dask cluster. Everything travels by value."""

import contextlib
import dataclasses
import logging
import socket
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError
from functools import cache
from typing import Any

from tuner.errors import ChildCrashError, DeviceLostError, InputError, TunerError
from tuner.toolchain.builds import Build, BuildJob
from tuner.toolchain.devices import usable_cores
from tuner.toolchain.installation import iree_version
from tuner.values.device import Device, Survey
from tuner.values.result import EndToEnd
from tuner.version import __version__
from tuner.workers.cases import Case, Timed, WholeCase
from tuner.workers.local import LocalWorkers

try:
    import distributed
except ImportError:
    raise InputError("--cluster needs Dask: pip install 'tuner[cluster]'") from None

GPU_RESOURCE = "GPU"

_CONNECT_SECONDS = 15
_FIRST_WORKER_SECONDS = 60
_POLL_SECONDS = 1.0


class ClusterWorkers:
    """Dask reruns the tasks of a lost worker elsewhere. The study stays in this process, so it counts each once."""

    def __init__(self, address: str, cache_bytes: int) -> None:
        self._cache_bytes = cache_bytes
        self._stop = threading.Event()
        self._holders: dict[Device, list[str]] = {}
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {_one_line(error)}") from None
        try:
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
            self.slots = sum(worker["nthreads"] for worker in self._workers().values())
            self._survey = self._ask_workers()
        except BaseException as error:
            self._client.close()
            if isinstance(error, TimeoutError):
                raise InputError(f"no worker joined {address} within {_FIRST_WORKER_SECONDS} s") from None
            raise

    def survey(self) -> Survey:
        return self._survey

    def busy_percent(self, device: Device) -> float | None:
        percent: float | None = self._call("busy_percent", device, on=device)
        return percent

    def build(self, job: BuildJob) -> Build:
        built: Build = self._call("build", job)
        return built

    def trial(self, device: Device, case: Case, module: bytes, hopeless_us: float, seconds: float) -> Timed:
        timed: Timed = self._call("trial", device, case, module, hopeless_us, seconds, on=device)
        return timed

    def race(self, device: Device, case: Case, modules: Sequence[bytes], seconds: float) -> list[Timed]:
        return list(self._call("race", device, case, tuple(modules), seconds, on=device))

    def whole(self, device: Device, case: WholeCase) -> EndToEnd:
        result: EndToEnd = self._call("whole", device, case, on=device)
        return result

    def cancel(self) -> None:
        self._stop.set()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            if not self._stop.is_set():
                self._client.run(_release, on_error="ignore")
        self._client.close()

    def _workers(self) -> dict[str, Any]:
        return dict(self._client.scheduler_info(n_workers=-1)["workers"])

    def _ask_workers(self) -> Survey:
        workers = self._workers()
        holding = [address for address, worker in workers.items() if worker["resources"].get(GPU_RESOURCE)]
        self._resources = {GPU_RESOURCE: 1} if holding else None
        faults = []
        for address, answer in self._client.run(_introduce, _versions(), holding, on_error="return").items():
            if isinstance(answer, BaseException):
                name = workers.get(address, {}).get("name", address)
                raise InputError(f"the worker {name} ({address}) is refused: {_one_line(answer)}")
            host, found = answer
            faults += [(backend, f"on {host}, {fault}") for backend, fault in found.faults]
            for device in found.devices:
                if address in holding or (not holding and device.backend == "cpu"):
                    self._holders.setdefault(dataclasses.replace(device, host=host), []).append(address)
        return Survey(tuple(sorted(self._holders, key=str)), tuple(faults))

    def _call(self, method: str, *args: object, on: Device | None = None) -> Any:
        holders = self._holders[on] if on else None
        future = self._client.submit(
            _serve,
            _Call(_versions(), self._cache_bytes, method, args),
            pure=False,
            workers=holders,
            resources=self._resources if on else None,
        )
        try:
            while not self._stop.is_set():
                with contextlib.suppress(TimeoutError):
                    return future.result(timeout=_POLL_SECONDS)
                present = self._workers()
                if holders is not None and not present.keys() & holders:
                    raise DeviceLostError(f"every worker that held {on} has left the cluster")
            raise CancelledError
        except distributed.KilledWorker:
            raise ChildCrashError("each worker that took this task died") from None
        except (OSError, distributed.client.FutureCancelledError):
            raise TunerError("the connection to the Dask scheduler was lost") from None
        finally:
            future.release()


@dataclasses.dataclass(frozen=True)
class _Call:
    """One opaque argument, so that Dask does not search its contents for tasks."""

    versions: str
    cache_bytes: int
    method: str
    args: tuple[object, ...]


_hosts: list[LocalWorkers] = []
_hosts_lock = threading.Lock()


def _serve(call: _Call) -> Any:
    try:
        _check_versions(call.versions)
    except InputError as error:
        # It joined after the search began.
        worker = distributed.get_worker()
        raise InputError(f"the worker {worker.name} ({worker.address}) is refused: {error}") from None
    with _hosts_lock:
        if not _hosts:
            _hosts.append(LocalWorkers(usable_cores(), call.cache_bytes))
        host = _hosts[0]
    return getattr(host, call.method)(*call.args)


def _introduce(versions: str, holding: list[str], dask_worker: Any) -> tuple[str, Survey]:
    _check_versions(versions)
    wanted = dask_worker.address in holding or not holding
    return socket.gethostname(), LocalWorkers(1, 0).survey() if wanted else Survey(())


def _release(dask_worker: Any) -> None:
    """Frees the devices, unless the worker is busy with another search."""
    with _hosts_lock:
        while _hosts and not dask_worker.state.executing_count:
            _hosts.pop().close()


@cache
def _versions() -> str:
    return f"IREE {iree_version()} and tuner {__version__}"


def _check_versions(wanted: str) -> None:
    if _versions() != wanted:
        raise InputError(f"it has {_versions()}, and this search has {wanted}")


def _one_line(error: BaseException) -> str:
    return " ".join(str(error).split())[:300]
