"""A search that is stopped resumes, repeats nothing, and leaves nothing running."""

import csv
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tuner.tuning.trials.evaluator import Evaluator

pytestmark = pytest.mark.usefixtures("shared_work")

ROOT = Path(__file__).parents[3]
SEARCH = "search matmul --shape 256x256x256 --target h100 --device none --trials 5 --jobs 1 --cache-size 0"
SEARCH += " --schedule config"
# A shell makes its background jobs ignore Ctrl-C. Pytest would show only its own stacks if the search hung.
START = """
import faulthandler, signal, sys
from tuner.cli.main import main
faulthandler.dump_traceback_later(300, exit=True)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main())
"""


def finished_in(folder):
    return sum(path.read_text().count('"status":"ok"') for path in folder.glob("*/studies/*.journal"))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_search_resumes(cli, tmp_path, monkeypatch, stop):
    command = [sys.executable, "-c", START, *SEARCH.split(), "--out", tmp_path / "results"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        while finished_in(tmp_path / "results") < 2:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        last_words = process.communicate()[1]
    if stop == signal.SIGINT:
        assert process.returncode == 130, last_words
        assert last_words.endswith("the same command resumes the search\n")
    _, alive = psutil.wait_procs(children, timeout=3)
    assert children and all(child.status() == psutil.STATUS_ZOMBIE for child in alive)

    finished, tried, real = finished_in(tmp_path / "results"), [], Evaluator.evaluate
    monkeypatch.setattr(Evaluator, "evaluate", lambda *args: tried.append(args) or real(*args))
    with Path(cli(*SEARCH.split(), "--json").json["csv"]).open() as file:
        trials = list(csv.DictReader(file))
    assert len(tried) == 5 - finished
    assert len({tuple(trial.values())[7:] for trial in trials}) == 5
