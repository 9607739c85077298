"""Compares in a child process, since a faulty kernel spoils its process's CUDA context, or never returns."""

import multiprocessing
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from tuner.errors import one_line
from versus.cases import Case
from versus.output import divert_to
from versus.table import TUNED, Row

# Fills a row, leaving out the contenders that have a fault in it. It announces each contender's turn.
Compare = Callable[[Case, Row, Callable[[str], None]], None]


class Worker:
    """A contender that ends the child, or takes `seconds` over one turn, is out. The others start again.

    All that the child prints goes to the `log`.
    """

    def __init__(self, compare: Compare, seconds: float, log: Path) -> None:
        self._log = log
        self._compare = compare
        self._seconds = seconds
        self._child: tuple[BaseProcess, Connection] | None = None

    def start(self) -> None:
        """Lets the child load its libraries before its first row."""
        self._child = self._child or self._started()

    def filled(self, case: Case, row: Row) -> Row:
        while True:
            row, turn, reason = self._attempt(case, row)
            if not reason:
                return row
            self.close()
            if not turn or turn in row.faults:
                row.faults.setdefault(TUNED, ("failed", reason))
                return row
            row.faults[turn] = "failed", reason

    def close(self) -> None:
        if self._child:
            (process, pipe), self._child = self._child, None
            process.kill()
            process.join()
            pipe.close()

    def _attempt(self, case: Case, row: Row) -> tuple[Row, str, str]:
        """The row as far as it got, whose turn it was, and what went wrong."""
        self.start()
        _, pipe = self._child
        turn = ""
        try:
            pipe.send((case, row))
            while pipe.poll(self._seconds):
                news, text, row = pipe.recv()
                if news == "end":
                    return row, turn, text
                turn = text
        except (EOFError, OSError):
            return row, turn, "its process died"
        return row, turn, f"it gave no answer for {self._seconds:g} s"

    def _started(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(self._compare, theirs, self._log))
        process.start()
        theirs.close()
        return process, ours


def _serve(compare: Compare, pipe: Connection, log: Path) -> None:
    divert_to(log)
    while True:
        _answer(compare, pipe, *pipe.recv())


def _answer(compare: Compare, pipe: Connection, case: Case, row: Row) -> None:
    try:
        compare(case, row, lambda name: pipe.send(("turn", name, row)))
    except Exception as error:
        traceback.print_exc()
        pipe.send(("end", one_line(error), row))
    else:
        pipe.send(("end", "", row))
