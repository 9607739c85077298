"""Knows which workers of a Dask cluster are present, and what devices they hold."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from tuner.errors import InputError, TunerError, message_of
from tuner.values.device import Survey
from tuner.workers import cluster_host

if TYPE_CHECKING:
    from distributed import Client

GPU_RESOURCE = "GPU"
CONNECTION_LOST = "the connection to the Dask scheduler was lost; the same command resumes the search"

_FRESH_SECONDS = 0.5


@dataclass(frozen=True)
class Member:
    """`found` is what it measures on."""

    address: str
    threads: int
    found: Survey


class Roster:
    """Thread-safe. Each worker is examined when it is first seen, so workers may come and go.

    Only workers that declare the GPU resource measure. If none does at the start, all measure on their CPUs.
    """

    def __init__(self, client: "Client") -> None:
        self._client = client
        self._lock = threading.Lock()
        self._members: dict[str, Member] = {}
        self._stale_at = 0.0
        self.has_gpus = any(map(_declares_gpu, self._workers().values()))

    def present(self) -> list[Member]:
        """Raises InputError if a worker cannot serve this search."""
        with self._lock:
            if time.monotonic() >= self._stale_at:
                workers = self._workers()
                joined = {address: info for address, info in workers.items() if address not in self._members}
                stayed = {address: member for address, member in self._members.items() if address in workers}
                self._members = stayed | self._admit(joined)
                self._stale_at = time.monotonic() + _FRESH_SECONDS
            return list(self._members.values())

    def _workers(self) -> dict[str, Any]:
        workers = self._client.scheduler_info(n_workers=-1).get("workers")
        if workers is None or self._client.status != "running":
            raise TunerError(CONNECTION_LOST)
        return dict(workers)

    def _admit(self, joined: dict[str, Any]) -> dict[str, Member]:
        ours, members = cluster_host.versions(), {}
        for address, theirs in self._ask(cluster_host.versions, joined).items():
            if theirs != ours:
                raise _refusal(joined[address], address, f"it has {theirs}, and this search has {ours}")
            members[address] = Member(address, joined[address]["nthreads"], Survey(()))
        measuring = {a: joined[a] for a in members if _declares_gpu(joined[a]) or not self.has_gpus}
        for address, (host, found) in self._ask(cluster_host.survey, measuring).items():
            devices = (replace(d, host=host) for d in found.devices if self.has_gpus or not d.is_gpu)
            faults = ((backend, f"on {host}, {fault}") for backend, fault in found.faults if self.has_gpus)
            members[address] = replace(members[address], found=Survey(tuple(devices), tuple(faults)))
        return members

    def _ask(self, question: Callable[[], object], workers: dict[str, Any]) -> dict[str, Any]:
        """A worker that dies before it answers is left out."""
        answers = self._client.run(question, workers=list(workers), on_error="return") if workers else {}
        for address, answer in answers.items():
            if isinstance(answer, BaseException) and not isinstance(answer, OSError):
                raise _refusal(workers[address], address, message_of(answer))
        return {address: answer for address, answer in answers.items() if not isinstance(answer, OSError)}


def survey_of(members: Iterable[Member]) -> Survey:
    """Workers on one host may hold the same device."""
    surveys = [member.found for member in members]
    devices = sorted({device for found in surveys for device in found.devices}, key=str)
    return Survey(tuple(devices), tuple(sorted({fault for found in surveys for fault in found.faults})))


def _declares_gpu(info: dict[str, Any]) -> bool:
    return bool(info["resources"].get(GPU_RESOURCE))


def _refusal(info: dict[str, Any], address: str, reason: str) -> InputError:
    name = address if info["name"] == address else f"{info['name']} ({address})"
    return InputError(f"the worker {name} is refused: {reason}")
