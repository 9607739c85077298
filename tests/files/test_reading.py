import codecs
import os
import threading

import pytest

from tuner.errors import InputError
from tuner.files.reading import MIB, read_bytes, read_text

TEXT = "# réglage, 5 µs\nname: a\n"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r").encode(),
        codecs.BOM_UTF16_LE + TEXT.replace("\n", "\r\n").encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    ],
    ids=["plain", "mark", "windows-1252", "cr", "utf-16-crlf", "utf-16-be"],
)
def test_every_way_of_saving_gives_the_same_text(tmp_path, content):
    path = tmp_path / "mes réglages.txt"
    path.write_bytes(content)
    assert read_text(path, MIB) == TEXT


def test_the_limit_is_the_largest_size_that_is_read(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"x" * 2 * MIB)
    assert len(read_bytes(path, 2 * MIB)) == 2 * MIB
    os.truncate(path, 2 * MIB + 1)
    with pytest.raises(InputError, match="file is larger than the limit of 2 MiB"):
        read_bytes(path, 2 * MIB)


def test_a_pipe_is_read_whole_and_within_the_limit(tmp_path):
    def read_pipe(name, limit):
        os.mkfifo(tmp_path / name)
        threading.Thread(target=(tmp_path / name).write_bytes, args=(b"x" * (MIB + 9),), daemon=True).start()
        return read_bytes(tmp_path / name, limit)

    assert len(read_pipe("fits", 2 * MIB)) == MIB + 9
    with pytest.raises(InputError, match="larger than the limit of 1 MiB"):
        read_pipe("overflows", MIB)


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "No such file"), (".", "is a folder"), ("n" * 300, "too long")]
)
def test_what_cannot_be_read_is_bad_input(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / name, MIB)
