import threading
from types import SimpleNamespace

import pytest

from tuner.errors import TunerError
from tuner.workers import fixture_store
from tuner.workers.fixture_store import FixtureStore


def case(key):
    return SimpleNamespace(key=key)


def test_the_fixture_used_longest_ago_makes_room_unless_it_is_in_use(monkeypatch):
    monkeypatch.setattr(fixture_store, "_MOST_BYTES", 25)
    prepared = []
    store = FixtureStore(
        lambda own, folder: prepared.append(own.key) or (folder / "a").write_bytes(bytes(10))
    )
    with store.held(case("a")) as kept:
        for key in "bcbdbc":
            with store.held(case(key)) as folder:
                assert (folder / "a").exists() and (kept / "a").exists()
    store.close()
    assert "".join(prepared) == "abcdc" and not kept.exists()


def test_two_cases_are_prepared_at_once():
    both = threading.Barrier(2, timeout=30)
    store, folders = FixtureStore(lambda own, folder: both.wait()), []

    def use(key):
        with store.held(case(key)) as folder:
            folders.append(folder)

    threads = [threading.Thread(target=use, args=[key]) for key in "abab"]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert len(folders) == 4 and len(set(folders)) == 2


def test_a_case_with_no_reference_is_not_prepared_again():
    tries = []

    def prepare(own, folder):
        tries.append(own)
        raise TunerError("it is a sort")

    store = FixtureStore(prepare)
    for _ in range(2):
        with pytest.raises(TunerError, match=r"no right answer.*it is a sort"), store.held(case("a")):
            pass
    assert len(tries) == 1
