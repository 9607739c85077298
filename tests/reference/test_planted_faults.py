"""Every planted fault must be rejected, and every right kernel must pass."""

import ml_dtypes
import numpy as np
import pytest

from tests.marks import by_default, further
from tests.reference.fusions import FUSIONS
from tests.reference.samples import dispatch_of
from tuner.files.targets import load_target
from tuner.reference.arrays import numpy_type, unpacked
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.devices import host_processor
from tuner.workers.cases import case_of
from tuner.workers.emulation import check_numbers
from tuner.workers.fixtures import make_fixture
from tuner.workloads.masks import parse_mask
from tuner.workloads.request import Request

TILE = 64
FLOATS = ["f32", "f16", "bf16", "f8"]


def faults_found(request, kernels):
    """Each of `kernels` takes a dispatch's inputs as f32, and the type that they had."""
    dispatch = dispatch_of(request)
    *buffers, result = dispatch.buffers
    mask = parse_mask(request.mask, int(request.shape.split("x")[-2]), 1 << 20)
    fixture = make_fixture(case_of(dispatch, 0, mask), run_baseline=None)
    sets = [[unpacked(own[at], b.shape, b.dtype) for at, b in enumerate(buffers)] for own in fixture.inputs]

    def output(kernel, arrays):
        with np.errstate(all="ignore"):
            values = kernel(*(array.astype(np.float32) for array in arrays), dtype=arrays[0].dtype)
            return {len(buffers): values.astype(numpy_type(result.dtype)).reshape(result.shape)}

    return {
        name for name, kernel in kernels.items() if fixture.check([output(kernel, s) for s in sets]).fault
    }


def flash(
    *, running_maximum=True, first_maximum=-3e38, rescales=True, padding=0, factor=1, sees=lambda keep: keep
):
    """Attention as a kernel has it: the scaled queries and the weights are rounded to the inputs' type."""

    def kernel(query, key, value, keep=None, *, dtype):
        query = query.reshape(len(key) if key.ndim == 3 else 1, -1, key.shape[-1])
        query = query * np.float32(query.shape[-1] ** -0.5 * np.log2(np.e))
        query = query if dtype == ml_dtypes.float8_e4m3fnuz else query.astype(dtype).astype(np.float32)
        keep = sees(np.ones(key.shape[-2], bool) if keep is None else _visible(keep, query.shape[:-1]))
        key, value = (np.concatenate([own, 0 * own[..., :padding, :]], -2) for own in (key, value))
        keep = np.concatenate([keep, np.ones_like(keep[..., :padding])], -1)
        top, total, weighted = np.float32(first_maximum if running_maximum else 0), 0, 0
        for tile in (slice(start, start + TILE) for start in range(0, key.shape[-2], TILE)):
            scores = np.where(keep[..., tile], query @ key[..., tile, :].swapaxes(-1, -2), -np.inf)
            new_top = np.maximum(top, scores.max(-1, keepdims=True)) if running_maximum else top
            weights, shrink, top = np.exp2(scores - new_top), np.exp2(top - new_top), new_top
            total = total * shrink + weights.sum(-1, keepdims=True)
            weighted = (
                weighted * (shrink if rescales else 1)
                + weights.astype(dtype).astype(np.float32) @ value[..., tile, :]
            )
        return factor * weighted / total

    return kernel


def _visible(mask, rows):
    """A causal mask is added to the scores, and the others are booleans."""
    return (mask == 0 if np.isinf(mask).any() or not mask.any() else mask != 0).reshape(*rows, -1)


def without(part):
    return lambda keep: keep & ~np.isin(np.arange(keep.shape[-1]), np.arange(keep.shape[-1])[part])


ATTENTION_FAULTS = {
    "no running maximum": flash(running_maximum=False),
    "a maximum that starts at 0": flash(first_maximum=0),
    "sums that are not rescaled": flash(rescales=False),
    "one padded key": flash(padding=1),
    "no last key": flash(sees=without(slice(-1, None))),
    "no last tile": flash(sees=without(slice(-TILE, None))),
    "no key in the middle": flash(sees=without(slice(500, 501))),
    "a copy of the first value": flash(sees=without(slice(1, None))),
    **{f"times {factor}": flash(factor=factor) for factor in (0.6, 1.4, 1.09, 0.97)},
}
MASK_FAULTS = {
    "a mask that is one too long": flash(sees=lambda keep: keep | np.roll(keep, 1, -1)),
    "a mask that is one too short": flash(
        sees=lambda keep: keep & (np.roll(keep, -1, -1) | np.roll(~keep, 1, -1))
    ),
    "no mask": flash(sees=np.ones_like),
    "a mask taken to be causal": flash(sees=lambda keep: np.tril(np.ones_like(np.atleast_2d(keep)))),
    "NaN after a hidden first tile": flash(first_maximum=-np.inf),
}


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    ("shape", "keys", "mask"),
    [
        further("1x2x64x64", 4096, "none"),
        ("1x1x1x128", 1000, "none"),
        ("1x2x1x64", 1024, "causal"),
        further("1x1x256x64", 1024, "padding:1000"),
    ],
)
def test_attention(dtype, shape, keys, mask):
    faults = ATTENTION_FAULTS | (MASK_FAULTS if mask != "none" else {})
    request = Request("attention", shape, dtype, kv_len=keys, mask=mask)
    assert faults_found(request, {**faults, "right": flash()}) == set(faults)


def windows(image):
    return np.lib.stride_tricks.sliding_window_view(image, (3, 3), axis=(1, 2))


PRODUCTS = {
    ("matmul", "32x48x16384"): lambda a, b: a @ b,
    ("conv", "2x8x8x16x3x3x32"): lambda image, weights: np.einsum(
        "nyxcij,ijco->nyxo", windows(image), weights
    ),
    ("depthwise", "2x8x8x16x3x3"): lambda image, weights: np.einsum(
        "nyxcij,ijc->nyxc", windows(image), weights
    ),
}


def zeroed(array, index):
    array = array.copy()
    array[index] = 0
    return array


@pytest.mark.parametrize(
    ("op", "shape", "dtype"),
    [
        (op, shape, dtype) if op == "conv" or dtype == "bf16" else further(op, shape, dtype)
        for op, shape in PRODUCTS
        for dtype in (*FLOATS, "i8")
    ],
)
def test_products(op, shape, dtype):
    def kernel(change):
        return lambda a, b, dtype: change(PRODUCTS[op, shape], a.astype(np.float64), b.astype(np.float64))

    faults = {
        "one lost step": kernel(lambda right, a, b: right(a, zeroed(b, -1))),
        "one lost input": kernel(lambda right, a, b: right(zeroed(a, np.abs(a) == np.abs(a).max()), b)),
        "one lost output": kernel(lambda right, a, b: right(a, b) * (right(a, b) != right(a, b).max())),
        "a shifted operand": kernel(lambda right, a, b: right(np.roll(a, 1, 1), b)),
        "1% too large": kernel(lambda right, a, b: right(a, b) * 1.01),
    }
    right = kernel(lambda right, a, b: right(a, b))
    assert faults_found(Request(op, shape, dtype), {**faults, "right": right}) == set(faults)


@pytest.mark.parametrize(
    "name", by_default(FUSIONS, "requantisation", "lookup", "normalisation", "paged keys", "split reduction")
)
def test_fused_dispatches(workers, name):
    """These kernels are IREE's, for the model as it is and for one with the fault in its text."""
    fusion = FUSIONS[name]
    compiler = Compiler(load_target(fusion.target), fusion.flags)
    case = case_of(dispatch_of(fusion.text, *fusion.flags, target=compiler.target), 0)

    def check(text):
        dispatch = dispatch_of(text, *fusion.flags, target=compiler.target)
        assert dispatch.buffers == case.dispatch.buffers
        if compiler.target.is_gpu:
            return check_numbers(case, build(BuildJob(compiler, dispatch.harness, None, "assembly")), 10**6)
        module = build(BuildJob(compiler, dispatch.harness, None, "module")).module
        return workers.trial(host_processor(), case, module, 0, 60).check

    right = check(fusion.text)
    assert right.on and not right.fault
    assert [
        fault
        for fault, edit in fusion.faults.items()
        if "wrong" not in check(fusion.text.replace(*edit)).fault
    ] == []
