"""Compiles and measures on the workers of a Dask cluster. Everything travels by value."""

import asyncio
import contextlib
import logging
import threading
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
from typing import Any

from tuner.errors import ChildCrashError, DeviceLostError, HostError, InputError, TunerError, message_of
from tuner.log import log_failure
from tuner.toolchain.builds import Build, BuildJob
from tuner.values.device import Device, Survey
from tuner.values.measurement import NumbersCheck
from tuner.values.result import EndToEnd
from tuner.workers import cluster_host
from tuner.workers.cases import Case, EndToEndCase, Timed
from tuner.workers.cluster_roster import CONNECTION_LOST, GPU_RESOURCE, Roster, survey_of

try:
    import distributed
except ImportError:
    raise InputError("--cluster needs Dask: pip install '.[cluster]' in the tuner's clone") from None

CONNECT_SECONDS = 15.0
# For the first worker, and for a successor to the last one that could do a task. Dask restarts a dead worker.
WORKER_SECONDS = 60.0

_POLL_SECONDS = 0.5


class ClusterWorkers:
    """A lost worker's tasks run again elsewhere. The study stays in this process, so it counts each once."""

    def __init__(self, address: str, cache_bytes: int) -> None:
        self._cache_bytes = cache_bytes
        self._stop = threading.Event()
        self._vacant_since: dict[Device | None, float] = {}
        self._client = _connect(address)
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
            self._roster = Roster(self._client)
            self._survey = survey_of(self._roster.present())
            self._end_searches()
        except BaseException as error:
            self._client.close()
            if isinstance(error, TimeoutError):
                raise InputError(f"no worker joined {address} within {WORKER_SECONDS:g} s") from None
            raise

    @property
    def slots(self) -> int:
        return max(1, sum(member.threads for member in self._roster.present()))

    def survey(self) -> Survey:
        return self._survey

    def busy_percent(self, device: Device) -> float | None:
        percent: float | None = self._call("busy_percent", device, on=device)
        return percent

    def warm_up(self, device: Device) -> None:
        """A worker opens it for its first task, since a call here would wait for a worker that has left."""

    def build(self, job: BuildJob) -> Build:
        built: Build = self._call("build", job)
        return built

    def trial(self, device: Device, case: Case, module: bytes, hopeless_us: float, seconds: float) -> Timed:
        timed: Timed = self._call("trial", device, case, module, hopeless_us, seconds, on=device)
        return timed

    def rough_us(self, device: Device, case: Case, module: bytes) -> float:
        return float(self._call("rough_us", device, case, module, on=device))

    def race(self, device: Device, case: Case, modules: Sequence[bytes], seconds: float) -> list[Timed]:
        return list(self._call("race", device, case, tuple(modules), seconds, on=device))

    def in_turns(self, device: Device, entrants: Sequence[tuple[Case, bytes]]) -> list[tuple[float, ...]]:
        return list(self._call("in_turns", device, tuple(entrants), on=device))

    def emulate(self, case: Case, build: Build, most_steps: int) -> NumbersCheck:
        check: NumbersCheck = self._call("emulate", case, build, most_steps)
        return check

    def end_to_end(self, device: Device, case: EndToEndCase) -> EndToEnd:
        result: EndToEnd = self._call("end_to_end", device, case, on=device)
        return result

    def cancel(self) -> None:
        self._stop.set()

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._end_searches(self._client.id)
        self._client.close()

    def _end_searches(self, *ended: str) -> None:
        """Frees what the workers keep for these searches, and for any that was killed."""
        connected = self._client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.clients))
        self._client.run(cluster_host.keep_only, set(connected) - set(ended), on_error="ignore")

    def _call(self, method: str, *args: object, on: Device | None = None) -> Any:
        call = cluster_host.Call(self._client.id, self._cache_bytes, method, args)
        try:
            while True:
                with contextlib.suppress(_AbandonedError):
                    return self._attempt(call, on)
        except HostError:
            raise
        except TunerError as error:
            log_failure(f"{method} on the cluster", error)
            raise
        except distributed.KilledWorker:
            raise ChildCrashError("each worker that took this task died") from None
        except (OSError, distributed.client.FutureCancelledError, distributed.client.ClosedClientError):
            raise TunerError(CONNECTION_LOST) from None

    def _attempt(self, call: cluster_host.Call, on: Device | None) -> Any:
        able = self._wait_for_able(on)
        future = self._client.submit(
            cluster_host.serve,
            call,
            pure=False,
            workers=sorted(able),
            resources={GPU_RESOURCE: 1} if on and self._roster.has_gpus else None,
            # A device must not wait behind the compiles that are queued on its worker.
            priority=1 if on else 0,
        )
        try:
            arrival = _arrival(future)
            while able & self._able(on):
                with contextlib.suppress(TimeoutError):
                    return arrival.result(timeout=_POLL_SECONDS)
            raise _AbandonedError
        finally:
            future.release()

    def _wait_for_able(self, on: Device | None) -> set[str]:
        while not (able := self._able(on)):
            if time.monotonic() - self._vacant_since.setdefault(on, time.monotonic()) > WORKER_SECONDS:
                if on:
                    raise DeviceLostError(f"every worker that held {on} has left the cluster")
                raise TunerError("every worker has left the cluster; the same command resumes the search")
            self._stop.wait(_POLL_SECONDS)
        self._vacant_since.pop(on, None)
        return able

    def _able(self, on: Device | None) -> set[str]:
        """The workers that hold the device, or all of them for a compile."""
        if self._stop.is_set():
            raise CancelledError
        return {m.address for m in self._roster.present() if on is None or on in m.found.devices}


class _AbandonedError(Exception):
    """Every worker that a task was allowed on has left."""


class _Client(distributed.Client):
    def start(self, **options: Any) -> None:
        """A client that failed to connect and was left open would stall the interpreter's exit."""
        try:
            super().start(**options)
        except BaseException:
            self.close()
            raise


def _arrival(future: "distributed.Future[Any]") -> Future[Any]:
    """Safe to poll. A timeout on Dask's future cancels the result's transfer, which other trials share."""

    async def result() -> Any:
        return await future

    return asyncio.run_coroutine_threadsafe(result(), future.client.loop.asyncio_loop)


def _connect(address: str) -> distributed.Client:
    if not address.strip():
        raise InputError("--cluster needs the address of a Dask scheduler, such as tcp://HOST:8786")
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # A whole model's module is that large, and is sent once.
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        return _Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {message_of(error)}") from None
