import csv
import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.toolchain.hip import cards
from tuner.cli.main import main
from tuner.toolchain.devices import survey


def pytest_addoption(parser):
    parser.addoption("--exhaustive", action="store_true", help="Also run the tests marked exhaustive.")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("exhaustive"):
        for item in items:
            if item.get_closest_marker("exhaustive"):
                item.add_marker(pytest.mark.skip(reason="a slow further case, which --exhaustive runs"))


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        """Those of a search's trials.csv."""
        with Path(self.json["csv"]).open() as file:
            return list(csv.DictReader(file))


@pytest.fixture(scope="session", autouse=True)
def _own_kernel_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TUNER_CACHE_DIR", str(tmp_path_factory.mktemp("kernels")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _children_keep_bytecode():
    """The tests start hundreds of interpreters, each of which would compile the package again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return Ran(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def _hip_standin(tmp_path_factory):
    return cards.build(tmp_path_factory.mktemp("hip"))


@pytest.fixture
def amd_host(_hip_standin, tmp_path, monkeypatch):
    """Installs stand-in cards. It returns a function that lists each kernel that ran, with its device."""
    log = tmp_path / "kernels.log"

    def install(**options):
        for name, value in cards.environment(_hip_standin, log, **options).items():
            monkeypatch.setenv(name, value)
        survey.cache_clear()
        return lambda: [
            (int(device), kernel) for device, kernel in map(str.split, log.read_text().splitlines())
        ]

    yield install
    survey.cache_clear()
