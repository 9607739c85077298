"""Reads MIOpenDriver's command lines, as scripts and MIOpen's own log have them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tuner.errors import InputError
from tuner.files.strict_yaml import suggestion
from tuner.workloads.convolution import layout_name
from tuner.workloads.geometry import ImageAxis
from tuner.workloads.request import BACKWARD_DATA, BACKWARD_WEIGHT, DIRECTIONS, FORWARD, Request

# The inputs' type and the result's. The latter is empty where it is the accumulator's.
_DRIVERS = {
    "conv": ("f32", ""),
    "convfp16": ("f16", "f16"),
    "convbfp16": ("bf16", "bf16"),
    "convfp8": ("f8", ""),
    "convint8": ("i8", ""),
}
# Each option's letter and default. One that has no default here does not change the convolution.
_OPTIONS = {
    **{"batchsize": "n 100", "in_channels": "c 3", "out_channels": "k 32", "group_count": "g 1"},
    **{"in_d": "! 32", "in_h": "H 32", "in_w": "W 32", "fil_d": "@ 3", "fil_h": "y 3", "fil_w": "x 3"},
    **{"conv_stride_d": "# 1", "conv_stride_h": "u 1", "conv_stride_w": "v 1"},
    **{"pad_d": "$ 0", "pad_h": "p 0", "pad_w": "q 0", "pad_mode": "z default"},
    **{"dilation_d": "^ 1", "dilation_h": "l 1", "dilation_w": "j 1"},
    **{"trans_output_pad_d": "% 0", "trans_output_pad_h": "Y 0", "trans_output_pad_w": "X 0"},
    **{"in_layout": "I NCHW", "fil_layout": "f NCHW", "out_layout": "O NCHW"},
    **{"spatial_dim": "_ 2", "forw": "F 0", "mode": "m conv", "tensor_vect": "Z 0", "vector_length": "L 1"},
    **{"in_cast_type": "U -1", "wei_cast_type": "R -1", "out_cast_type": "T -1"},
    **{"iter": "i", "verify": "V", "verification_cache": "C", "time": "t", "wall": "w", "search": "s"},
    **{"printconv": "P", "dump_output": "o", "in_data": "d", "weights": "e", "dout_data": "D"},
    **{"bias": "b", "in_bias": "a", "pad_val": "r", "solution": "S", "gpualloc": "G"},
}
_NAMES = {spelling: name for name, own in _OPTIONS.items() for spelling in (f"--{name}", f"-{own[0]}")}
_DEFAULTS = {name: own[2:] for name, own in _OPTIONS.items()}
_LAYOUTS = {"NCHW": "nchw", "NCDHW": "nchw", "NHWC": "nhwc", "NDHWC": "nhwc"}
# A transposed convolution is the backward-data pass of a plain one, and the other way round.
_TRANSPOSED = {FORWARD: BACKWARD_DATA, BACKWARD_DATA: FORWARD, BACKWARD_WEIGHT: BACKWARD_WEIGHT}

# `-#` is an option, and so only a `#` that starts a word starts a comment.
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|\x00")
# What stands between two commands of a shell, or after a quoted cell of a table.
_BETWEEN = re.compile(r'[|;]|&&|",')
_REDIRECTION = re.compile(r"\s(?:\d?>|&).*")
_OPTION = re.compile(r"--\w+(?:=.*)?|-[^\d\s-]")


@dataclass(frozen=True)
class DriverLine:
    number: int
    driver: str
    words: tuple[str, ...]


def driver_lines(text: str) -> list[DriverLine]:
    """Other lines, such as the rest of a log, are left out, and so are repeats."""
    first_seen: dict[str, int] = {}
    for number, line in _joined_lines(_COLOUR.sub("", text)):
        for part in _BETWEEN.split(line):
            first_seen.setdefault(part, number)
    return [command for part, number in first_seen.items() if (command := _command(number, part))]


def requests_of(line: DriverLine) -> list[Request] | str:
    """One for each direction, or the reason why the line has none."""
    if not line.driver:
        raise InputError(f"the options follow no driver's name; choose {', '.join(_DRIVERS)}")
    if line.driver not in _DRIVERS:
        return f"{line.driver} is not among the drivers that are read: {', '.join(_DRIVERS)}"
    options = _options(line.words)
    if reason := _obstacle(options):
        return reason
    transposed = _choice(options, "mode", ("conv", "trans")) == "trans"
    axes = [_axis(options, letter, transposed=transposed) for letter in "dhw"[-_rank(options) :]]
    inputs, outputs = _number(options, "in_channels"), _number(options, "out_channels")
    image, weights, output = (_LAYOUTS[options[f"{name}_layout"].upper()] for name in ("in", "fil", "out"))
    if transposed:
        inputs, outputs, image, output = outputs, inputs, output, image
    batch = _number(options, "batchsize")
    sizes = [batch, *(axis.output for axis in axes), outputs, *(axis.window for axis in axes), inputs]
    dtype, result_dtype = _DRIVERS[line.driver]
    request = Request(
        "conv",
        "x".join(map(str, sizes)),
        dtype,
        result_dtype=result_dtype,
        layout=layout_name(image, weights.replace("n", "f"), output),
        groups=max(_number(options, "group_count", least=0), 1),
        stride="x".join(str(axis.stride) for axis in axes),
        dilation="x".join(str(axis.dilation) for axis in axes),
        padding="x".join(str(axis.padding) for axis in axes),
        image="x".join(str(axis.image) for axis in axes),
    )
    return [
        replace(request, direction=_TRANSPOSED[own] if transposed else own) for own in _directions(options)
    ]


def _joined_lines(text: str) -> Iterator[tuple[int, str]]:
    """Without comments, and with the lines that a backslash continues joined to the first."""
    parts: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        parts.append(_COMMENT.sub("", line).rstrip())
        if not parts[-1].endswith("\\"):
            yield number + 1 - len(parts), " ".join(parts)
            parts = []


def _command(number: int, line: str) -> DriverLine | None:
    _, named, line = line.rpartition("MIOpenDriver")
    words = re.sub(r"[\"'\\]", "", line.removeprefix(".exe") if named else line).split()
    first = next((at for at, word in enumerate(words) if _OPTION.fullmatch(word)), None)
    if first is None:
        return None
    driver = re.split(r"\W", words[first - 1])[-1].lower() if first else ""
    options = _REDIRECTION.sub("", " ".join(words[first:])).split()
    # Where MIOpenDriver is not named, the line may be any other command of a script, or a log's text.
    stands_alone = first <= 1 and sum(bool(_OPTION.fullmatch(word)) for word in options[::2]) > 2
    is_command = (named and first == 1) or stands_alone or driver in _DRIVERS
    return DriverLine(number, driver, tuple(options)) if is_command else None


def _options(words: Sequence[str]) -> dict[str, str]:
    options = dict(_DEFAULTS)
    rest = (part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word]))
    for word in rest:
        if word not in _NAMES:
            hint = f"; {suggestion(word, _NAMES)}" if word.startswith("--") else ""
            raise InputError(f"{word!r} is not an option of MIOpen's convolution driver{hint}")
        value = next(rest, None)
        if value is None or value in _NAMES:
            raise InputError(f"{word} has no value")
        options[_NAMES[word]] = value
    return options


def _obstacle(options: Mapping[str, str]) -> str:
    for name in ("in_layout", "fil_layout", "out_layout"):
        if options[name].upper() not in _LAYOUTS:
            return f"--{name} {options[name]} is not among the layouts that are read: {', '.join(_LAYOUTS)}"
    for name in ("tensor_vect", "vector_length", "in_cast_type", "wei_cast_type", "out_cast_type"):
        if options[name] != _DEFAULTS[name]:
            return f"a shape cannot state --{name} {options[name]}"
    return ""


def _rank(options: Mapping[str, str]) -> int:
    """As for BOO, a layout with a depth is enough to make it 3."""
    stated = int(_choice(options, "spatial_dim", ("2", "3")))
    return 3 if any("D" in options[name].upper() for name in options if name.endswith("layout")) else stated


def _axis(options: Mapping[str, str], letter: str, *, transposed: bool) -> ImageAxis:
    size, window, stride, dilation = (
        _number(options, f"{name}_{letter}") for name in ("in", "fil", "conv_stride", "dilation")
    )
    axis = ImageAxis(size, window, stride, dilation, _number(options, f"pad_{letter}", least=0), size)
    if transposed:
        extra = _number(options, f"trans_output_pad_{letter}", least=0)
        axis = replace(axis, image=(size - 1) * stride + axis.reach + 1 - 2 * axis.padding + extra)
    else:
        axis = replace(axis, padding=_padding(options, axis))
        axis = replace(axis, output=(size + 2 * axis.padding - axis.reach - 1) // stride + 1)
    if min(axis.image, axis.output) < 1:
        raise InputError(f"with --in_{letter} {size}, this filter and padding leave no output")
    return axis


def _padding(options: Mapping[str, str], axis: ImageAxis) -> int:
    """The driver ignores `--pad_mode` under a dilation, unless the filter has one element."""
    mode = _choice(options, "pad_mode", ("default", "same", "valid"))
    letters = "dhw"[-_rank(options) :]
    obeyed = any(
        all(_number(options, f"{name}_{own}") == 1 for own in letters) for name in ("dilation", "fil")
    )
    if mode == "default" or not obeyed:
        return axis.padding
    return max(axis.window - (axis.image % axis.stride or axis.stride), 0) // 2 if mode == "same" else 0


def _directions(options: Mapping[str, str]) -> list[str]:
    bits = int(_choice(options, "forw", tuple("01234567"))) or 7
    return [direction for at, direction in enumerate(DIRECTIONS) if bits >> at & 1]


def _number(options: Mapping[str, str], name: str, least: int = 1) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", options[name]) or int(options[name]) < least:
        raise InputError(f"{_spelled(name)} takes a whole number of at least {least}, not {options[name]!r}")
    return int(options[name])


def _choice(options: Mapping[str, str], name: str, valid: Sequence[str]) -> str:
    if options[name].lower() not in valid:
        raise InputError(f"{_spelled(name)} takes one of {', '.join(valid)}, not {options[name]!r}")
    return options[name].lower()


def _spelled(name: str) -> str:
    return f"-{_OPTIONS[name][0]} (--{name})"
