"""A channels-first image is read in windows: their words with no card, and the kernel's numbers with one."""

import itertools
import re

import numpy as np
import pytest

from tests.schedules.kernels.running import FUSED_PADDING, H100, faults, ptx_of
from tests.schedules.selection import named
from tuner.schedules.kernels.product import product_of
from tuner.schedules.kernels.windows import RowWindow, window_of
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.values.config import Config
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

HOPPER = Compiler(H100, FUSED_PADDING)


def conv(shape, dtype="f16", **options):
    return workload_for(Request("conv", shape, dtype, layout="nchw", **options), H100).source


def sequence(result="n, f, x", first=0):
    """A convolution of one dimension, whose rows start `first` elements into longer ones."""
    sizes = {"n": 3, "f": 40, "x": 200}
    whole, image, weights = "tensor<3x24x208xf16>", "tensor<3x24x204xf16>", "tensor<40x24x5xf16>"
    sums = f"tensor<{'x'.join(str(sizes[loop]) for loop in result.split(', '))}xf32>"
    maps = ", ".join(f"affine_map<(n, f, x, c, t) -> ({own})>" for own in ("n, c, x + t", "f, c, t", result))
    return f"""
func.func @main(%whole: {whole}, %weights: {weights}) -> {sums} {{
  %image = tensor.extract_slice %whole[0, 0, {first}] [3, 24, 204] [1, 1, 1] : {whole} to {image}
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : {sums}
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : {sums}) -> {sums}
  %sums = linalg.generic {{indexing_maps = [{maps}],
      iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]}}
      ins(%image, %weights : {image}, {weights}) outs(%zeros : {sums}) {{
  ^bb0(%pixel: f16, %weight: f16, %sum: f32):
    %a = arith.extf %pixel : f16 to f32
    %b = arith.extf %weight : f16 to f32
    %product = arith.mulf %a, %b : f32
    %more = arith.addf %sum, %product : f32
    linalg.yield %more : f32
  }} -> {sums}
  return %sums : {sums}
}}"""


# Each with its window's run, alignment and taps.
WINDOWED = {
    "padded": (conv("5x9x24x72x3x3x64", padding=1), (8, 8, 3)),
    "padded beforehand": (conv("3x10x16x40x3x3x24", "bf16"), (8, 2, 3)),
    "runs of four and a dynamic batch": (conv("?x7x28x136x3x3x40", padding=1), (4, 4, 3)),
    "runs of two": (conv("6x14x14x64x3x3x192", padding=1), (2, 2, 3)),
    "a stride": (conv("4x12x12x48x3x3x32", stride=2, padding=1), (4, 8, 3)),
    "one tap": (conv("4x6x16x48x3x1x136", padding=1), (8, 2, 1)),
    "a stem": (conv("2x16x16x64x7x7x3", stride=2, padding=3), (8, 8, 7)),
    "an even filter": (conv("2x8x8x32x4x4x16", stride=2, padding=1), (8, 8, 4)),
    "a dilation": (conv("2x16x16x32x3x3x16", dilation=3, padding=3), (8, 8, 3)),
    "a slice": (sequence(first=4), (8, 4, 5)),
    "a misaligned slice": (sequence(first=3), (8, 4, 5)),
    "a result with its channels last": (sequence("n, x, f"), (8, 4, 5)),
}
GATHERED = {
    "an odd width": conv("2x7x7x32x3x3x16", padding=1),
    "many taps": conv("2x8x8x32x1x11x16"),
}


def windows_in(payload):
    (dispatch,) = read_payload(HOPPER, payload).dispatches
    product = product_of(dispatch.problem)
    return [window for factor in product.factors if (window := window_of(product, factor))]


@pytest.mark.parametrize("name", named(WINDOWED, "padded", "a stem", "a dilation", "a misaligned slice"))
def test_an_image_has_windows(name):
    payload, expected = WINDOWED[name]
    assert [(window.run, window.alignment, window.taps) for window in windows_in(payload)] == [expected]


@pytest.mark.parametrize("name", GATHERED)
def test_an_image_is_gathered(name):
    assert windows_in(GATHERED[name]) == []


def picked(window, row, origin):
    """Each tap's pixels, from loads that are aligned, and that stay within the row or are skipped."""
    halves = []
    for load in window.loads:
        start, length = origin + load.start, 2 * load.words
        assert start % length == window.width % length == 0
        skipped = load.may_be_padding and not 0 <= start < window.width
        assert skipped or 0 <= start <= window.width - length
        halves += [0] * length if skipped else list(row[start : start + length])

    def joined(pair):
        both = np.array(halves, "<u2").reshape(-1, 2)[[pair.low, pair.high]].tobytes()
        word = both[:4] if pair.is_whole else bytes(both[pair.selector >> at & 7] for at in (0, 4, 8, 12))
        return np.frombuffer(word, "<u2")

    return [np.concatenate([joined(pair) for pair in window.pairs(tap)]) for tap in range(window.taps)]


@pytest.mark.parametrize("pixels", [6, 12, 16])
def test_every_tap_gets_its_pixels(pixels):
    for taps, stride, dilation, padding in itertools.product(range(1, 8), (1, 2, 3), (1, 2, 5), range(4)):
        least = (pixels - 1) * stride + (taps - 1) * dilation + 1 - 2 * padding
        window = RowWindow(max(least + least % 2, 2), pixels, taps, stride, dilation, padding)
        row = 0x101 * np.arange(1, window.width + 1)
        padded = np.pad(row, padding)
        for first in range(0, pixels, window.run):
            places = (first + np.arange(window.run)) * stride + dilation * np.arange(taps)[:, None]
            np.testing.assert_array_equal(picked(window, row, first * stride), padded[places], str(window))


def test_three_taps_share_three_loads(tmp_path):
    tiles = Config(pipeline="Kernel", tile_m=64, tile_n=64, tile_k=64, subgroups_m=4, thread_n=4, stages=4)
    ptx = ptx_of(tmp_path, HOPPER, WINDOWED["padded"][0], tiles)
    assert re.findall(r"ld\.global\.nc(\S+) {right_window", ptx) == [".b32", ".v4.b32", ".b32"] * 2
    assert ptx.count("st.shared.v4.b32") == 3 * 2


@pytest.mark.hardware
@pytest.mark.parametrize(
    ("name", "knobs"),
    [
        *((name, {}) for name in WINDOWED),
        *(("runs of two", knobs) for knobs in ({"producers": 2}, {"split_k": 2}, {"tile_k": 128})),
    ],
    ids=str,
)
def test_the_numbers_are_right(hopper_workers, name, knobs):
    (dispatch,) = read_payload(HOPPER, WINDOWED[name][0]).dispatches
    assert faults(hopper_workers, HOPPER, dispatch, **knobs) == []
