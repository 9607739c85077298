"""Searches on a real Dask scheduler and real worker processes, all on loopback."""

import asyncio
import csv
import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import distributed
import psutil
import pytest

import tuner
from tuner.errors import CompileError, DeviceLostError, InputError, TunerError
from tuner.files.targets import load_target
from tuner.toolchain.builds import BuildJob
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.installation import iree_version
from tuner.values.measurement import Source, Status
from tuner.workers import cluster as cluster_module
from tuner.workers.cluster import ClusterWorkers

LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
MATMUL = ["search", "matmul", "--shape", "64x64x64", "--dtype", "f32", "--target", "cpu"]
NONSENSE = BuildJob(Compiler(load_target("cpu")), "nonsense", None, "kernel")


class Cluster:
    """Each worker has a working folder, a temporary folder and a cache of its own."""

    def __init__(self, scheduler, client, folder):
        self.address, self.client = scheduler.scheduler_address, client
        self.scheduler = scheduler
        self.processes = {}
        self._folder = folder

    def start(self, name, *options, iree=None):
        home = self._folder / name
        home.mkdir()
        if iree:
            metadata = home / f"iree_base_compiler-{iree}.dist-info" / "METADATA"
            metadata.parent.mkdir()
            metadata.write_text(f"Metadata-Version: 2.1\nName: iree-base-compiler\nVersion: {iree}\n")
        command = [sys.executable, "-m", "distributed.cli.dask_worker", self.address, *LOOPBACK]
        own = {
            "TMPDIR": str(home),
            "TUNER_CACHE_DIR": str(home / "cache"),
            "PYTHONPATH": os.pathsep.join([str(home), str(Path(tuner.__file__).parents[1])]),
        }
        self.processes[name] = subprocess.Popen(
            [*command, "--name", name, "--nthreads", "1", "--no-nanny", *options],
            cwd=home,
            env=os.environ | own,
            stderr=subprocess.DEVNULL,
        )

    def wait(self):
        self.client.wait_for_workers(len(self.processes), timeout=120)

    def kill(self, name):
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def busy(self):
        """The names of the workers that have a task."""
        return [
            worker.name for worker in list(self.scheduler.scheduler.workers.values()) if worker.processing
        ]

    def runners(self, name):
        children = psutil.Process(self.processes[name].pid).children()
        return [child for child in children if "tuner.toolchain.child" in " ".join(child.cmdline())]


@pytest.fixture
def cluster(tmp_path):
    with (
        distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as scheduler,
        distributed.Client(scheduler, set_as_default=False) as client,
    ):
        started = Cluster(scheduler, client, tmp_path)
        yield started
        for name in list(started.processes):
            started.kill(name)


class KillsABusyWorker(tuner.Progress):
    def __init__(self, cluster):
        self.cluster = cluster
        self.seen = []
        self.killed_after = None

    def advance(self, trial):
        self.seen.append(trial)
        if self.killed_after is None and (busy := self.cluster.busy()):
            self.cluster.kill(busy[0])
            self.killed_after = len(self.seen)


@pytest.mark.oldest
def test_a_search_outlives_a_killed_worker_and_counts_each_trial_once(cluster, tmp_path):
    cluster.start("first")
    cluster.start("second")
    cluster.wait()
    progress = KillsABusyWorker(cluster)

    run = tuner.search(
        "matmul",
        shape="64x64x64",
        dtype="f32",
        target="cpu",
        trials=6,
        cluster=cluster.address,
        out=tmp_path / "out",
        progress=progress,
    )

    assert not run.failed, run.skipped
    (result,) = run.results
    assert 0 < progress.killed_after < 6
    assert result.source is Source.MEASURED
    assert sorted(trial.number for trial in progress.seen) == list(range(6))
    assert len({str(trial.config) for trial in result.trials}) == len(result.trials) == 6
    assert not {trial.measurement.status for trial in result.trials} & {Status.CRASHED, Status.TIMEOUT}
    with run.csv.open(encoding="utf-8-sig", newline="") as table:
        assert sorted(int(row["trial"]) for row in csv.DictReader(table)) == list(range(6))
    (survivor,) = cluster.processes
    assert cluster.runners(survivor) == []


def test_only_a_worker_with_the_gpu_resource_measures_and_its_successor_takes_over(cluster, monkeypatch):
    cluster.start("compiler")
    cluster.start("holder", "--resources", "GPU=1")
    cluster.wait()
    with closing(ClusterWorkers(cluster.address, 0)) as workers:
        device = next(device for device in workers.survey().devices if device.backend == "cpu")
        assert (device.host, workers.slots) == (socket.gethostname(), 2)

        cluster.kill("holder")
        with monkeypatch.context() as patch:
            patch.setattr(cluster_module, "WORKER_SECONDS", 0)
            with pytest.raises(DeviceLostError, match="every worker that held"):
                workers.busy_percent(device)
        with pytest.raises(CompileError, match="nonsense"):
            workers.build(NONSENSE)

        cluster.start("successor", "--resources", "GPU=1")
        assert 0 <= workers.busy_percent(device) <= 100

        cluster.kill("compiler")
        cluster.kill("successor")
        monkeypatch.setattr(cluster_module, "WORKER_SECONDS", 0)
        with pytest.raises(TunerError, match="every worker has left"):
            workers.build(NONSENSE)


@pytest.mark.oldest
def test_a_result_that_is_slow_to_arrive_is_fetched_once(cluster, monkeypatch):
    """Dask shares a fetch among the trials that wait, so one that was given up would fail the others."""
    monkeypatch.setattr(cluster_module, "_POLL_SECONDS", 0.05)
    handlers, fetches = cluster.scheduler.scheduler.handlers, []
    gather = handlers["gather"]

    async def slowly(keys):
        fetches.append(keys)
        await asyncio.sleep(0.5 if len(fetches) == 1 else 0)
        return await gather(keys=keys)

    monkeypatch.setitem(handlers, "gather", slowly)
    cluster.start("holder")
    cluster.wait()
    with closing(ClusterWorkers(cluster.address, 0)) as workers:
        assert 0 <= workers.busy_percent(workers.survey().devices[0]) <= 100

    assert len(fetches) == 1


def test_a_worker_with_another_iree_is_refused_by_name(cluster, cli, tmp_path):
    cluster.start("current")
    cluster.start("patched", iree="3.14.99")
    cluster.wait()

    ran = cli(*MATMUL, "--cluster", cluster.address)

    assert ran.status == 2
    (line,) = ran.err.splitlines()
    assert "the worker patched (tcp://127.0.0.1:" in line
    assert "it has IREE 3.14.99" in line
    assert f"this search has IREE {iree_version()}" in line
    assert not (tmp_path / "results").exists()


@pytest.mark.exhaustive
def test_a_worker_that_joins_late_is_examined_too(cluster):
    cluster.start("current")
    cluster.wait()
    with closing(ClusterWorkers(cluster.address, 0)) as workers:
        cluster.kill("current")
        cluster.start("old", iree="3.9.0")
        with pytest.raises(InputError, match=r"the worker old \(.*\) is refused: .*3\.9\.0 is too old"):
            workers.build(NONSENSE)


@pytest.mark.oldest
def test_losing_the_scheduler_is_a_failure_that_says_how_to_go_on(cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 3)
    cluster.start("holder", "--resources", "GPU=1")
    cluster.wait()
    with closing(ClusterWorkers(cluster.address, 0)) as workers:
        cluster.client.close()
        cluster.scheduler.close()
        with pytest.raises(TunerError, match="the same command resumes the search"):
            workers.build(NONSENSE)


def test_a_cluster_with_no_worker_is_bad_input(cluster, cli, monkeypatch):
    monkeypatch.setattr(cluster_module, "WORKER_SECONDS", 0.2)

    ran = cli(*MATMUL, "--cluster", cluster.address)

    assert ran.status == 2
    assert f"no worker joined {cluster.address}" in ran.err


@pytest.mark.parametrize(
    "address", ["tcp://127.0.0.1:{port}", "smoke://127.0.0.1:{port}", "127.0.0.1:x", " "]
)
def test_an_address_with_no_scheduler_is_bad_input(cli, monkeypatch, address):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ran = cli(*MATMUL, "--cluster", address.format(port=deaf.getsockname()[1]))

    assert ran.status == 2
    (line,) = ran.err.splitlines()
    assert "Dask scheduler" in line
