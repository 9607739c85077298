"""The flags after `--` that the tuner cannot work with, each with the reason."""

import contextlib
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from tuner.errors import InputError
from tuner.files.reading import MIB, read_bytes

_ELSEWHERE = "; pass it to your own iree-compile instead"
# The first pattern that matches a flag's whole name gives the reason. An empty one lets the flag pass.
_REASONS = {
    r"h|help(-.*)?|version": "iree-compile would print that and stop; the tuner's own options go before --",
    r"iree-list-plugins|iree-hal-list-target-backends|iree-llvmcpu-list-targets": (
        "iree-compile would print a list and stop"
    ),
    r"iree-codegen-(tuning-spec-path|transform-dialect-library)": "name the spec as an argument of the tuner",
    r"iree-hal-benchmark-dispatch-repeat-count": "the tuner repeats dispatches itself",
    r"o": "the tuner writes a spec and no compiled model" + _ELSEWHERE,
    r"compile-(to|from|mode)|split-input-file|(stop|start)-(after|before)": (
        "the tuner chooses what is compiled"
    ),
    r"output-format|emit-mlir-bytecode.*|iree-vm-(bytecode|c)-module-output-format": (
        "the tuner must read the compiler's output, so it chooses the format" + _ELSEWHERE
    ),
    r"mlir-print-(\w+-on-diagnostic|ir-after-failure|debuginfo)": "",
    r"mlir-(print|elide|pretty)-.*|mlir-use-nameloc-as-prefix": (
        "it changes the IR that the compiler prints, which the tuner reads" + _ELSEWHERE
    ),
    r"(iree-\w+-)?dump-.*": "each of the tuner's many compiles would overwrite its files" + _ELSEWHERE,
}
_COMPLAINT = re.compile(
    r"^iree-compile: (?:(?P<unknown>Unknown command line .*?')\.|(?P<value>for the -.*)|Too many positional)",
    re.MULTILINE,
)


def refuse_unusable(flags: Sequence[str]) -> None:
    for flag in _expanded(flags, ()):
        if "\0" in flag:
            raise InputError(f"the IREE flag {flag!r} holds a null character")
        given, _, value = flag.partition("=")
        reasons = (reason for names, reason in _REASONS.items() if re.fullmatch(f"--?(?:{names})", given))
        if (reason := next(reasons, "")) and not (given.startswith("--mlir-") and value == "false"):
            raise InputError(f"the IREE flag {given} cannot be passed: {reason}")


def flag_error(diagnostics: str, flags: Sequence[str]) -> InputError | None:
    """What the compiler said of its command line, if anything. `flags` are that line without our paths."""
    if (found := _COMPLAINT.search(diagnostics)) is None:
        return None
    if found["unknown"]:
        return InputError(f"IREE refuses a flag: {found['unknown']}; the tuner's own options go before --")
    if found["value"]:
        return InputError(f"IREE refuses a flag: {found['value']}")
    words = [word for word in _expanded(flags, ()) if word == "-" or not word.startswith("-")]
    return InputError(
        f"only IREE's flags may follow --, but iree-compile takes {' or '.join(map(repr, words)) or 'a word'}"
        " for a second input file; write a flag's value as --name=value, and a file of flags must exist"
    )


def _expanded(flags: Sequence[str], within: tuple[str, ...]) -> Iterator[str]:
    """With the words of each `@FILE` in its place, as the compiler reads them."""
    for flag in flags:
        words: list[str] | None = None
        if flag.startswith("@") and flag not in within:
            with contextlib.suppress(InputError, ValueError):
                words = shlex.split(os.fsdecode(read_bytes(Path(flag[1:]), MIB)))
        yield from [flag] if words is None else _expanded(words, (*within, flag))
