import threading
from concurrent.futures import ThreadPoolExecutor

from tuner.toolchain.readers import ir_reader


def readers_of_threads(count):
    together = threading.Barrier(count)
    with ThreadPoolExecutor(count) as threads:
        return set(threads.map(lambda _: (ir_reader(), together.wait(60))[0], range(count)))


def test_threads_share_no_reader_and_two_readers_outlive_them():
    first, later = readers_of_threads(4), readers_of_threads(4)
    assert (len(first), len(later), len(first & later)) == (4, 4, 2)
