"""Groups, the two backward directions, and values for each axis."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.reference.samples import MI300X, dispatch_of
from tuner.errors import InputError
from tuner.files.targets import load_target
from tuner.schedules.space import legal_configs
from tuner.toolchain.compiler import Compiler
from tuner.values.naming import layout_text
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

CPU = load_target("cpu")
GROUPED = Request("conv", "2x3x4x6x3x2x4", "f32", groups=2, stride="2x1", dilation="1x2", padding="1x0")
# From the batch or the filter's outputs, then the channels, then the spatial axes.
LAST = {"nchw": 0, "fchw": 0, "nhwc": 1, "fhwc": 1, "hwcf": 2}


def stored(array, layout):
    spatial = range(2, array.ndim)
    return array.transpose([(0, 1, *spatial), (0, *spatial, 1), (*spatial, 1, 0)][LAST[layout]])


def by_definition(request, image_shape, generator):
    """Random tensors, and each direction's result from them, product by product."""
    rank = len(image_shape)
    batch, *rest, inputs = map(int, request.shape.split("x"))
    places, outputs, window = rest[:rank], rest[rank], rest[rank + 1 :]
    stride, dilation, padding = (
        np.array(request.per_axis(n, rank)) for n in ("stride", "dilation", "padding")
    )
    own = inputs // request.groups
    shapes = (batch, inputs, *image_shape), (outputs, own, *window), (batch, outputs, *places)
    x, w, y = (generator.integers(-3, 4, shape).astype(np.float32) for shape in shapes)
    dx, dw, result = (np.zeros(shape, np.float32) for shape in shapes)
    for place in np.ndindex(*places):
        for tap in np.ndindex(*window):
            at = stride * place + dilation * tap - padding
            for f, c in np.ndindex(outputs, own) if ((at >= 0) & (at < image_shape)).all() else ():
                i = (slice(None), f // (outputs // request.groups) * own + c, *at)
                k, o = (f, c, *tap), (slice(None), f, *place)
                result[o] += x[i] * w[k]
                dx[i] += y[o] * w[k]
                dw[k] += x[i] @ y[o]
    return (x, w, y), (dx, dw, result)


def run_on_cpu(request, inputs, folder):
    """With IREE's own tools. The payload has an axis for the groups, which leaves the memory as it is."""
    payload = workload_for(request, CPU).source
    (folder / "conv.mlir").write_text(payload)
    Compiler(CPU).run(folder / "conv.mlir", "-o", folder / "conv.vmfb")
    for at, array in enumerate(inputs):
        sizes = payload.split("tensor<")[at + 1].partition("xf32")[0].replace("?", "-1").split("x")
        np.save(folder / f"{at}.npy", np.ascontiguousarray(array).reshape(list(map(int, sizes))))
    arguments = ["--module=conv.vmfb", "--input=@0.npy", "--input=@1.npy", "--output=@out.npy"]
    tool = Path(sys.executable).with_name("iree-run-module")
    subprocess.run([tool, *arguments], cwd=folder, check=True, capture_output=True)
    return np.load(folder / "out.npy")


@pytest.mark.parametrize(
    ("asked", "layouts", "direction", "image"),
    [
        (GROUPED, "nhwc-fhwc-nhwc", "forward", (6, 6)),
        (replace(GROUPED, shape="2x?x4x6x3x2x4"), "nchw-fchw-nchw", "forward", (5, 6)),
        pytest.param(GROUPED, "nchw-fchw-nchw", "backward-data", (6, 6), marks=pytest.mark.exhaustive),
        (replace(GROUPED, image="5x6", shape="Bx3x4x6x3x2x4"), "nhwc-hwcf-nchw", "backward-data", (5, 6)),
        (GROUPED, "nhwc-fhwc-nhwc", "backward-weight", (6, 6)),
        # So much padding that some windows see no image, and their gradients are dropped.
        (Request("conv", "2x7x5x3x2x1x2", "f32", padding="3x1"), "nchw-fchw-nchw", "backward-data", (2, 3)),
        pytest.param(
            Request("conv", "2x5x3x2x2", "f32", padding=4, stride=3),
            "nhwc-fhwc-nhwc",
            "backward-data",
            (6,),
            marks=pytest.mark.exhaustive,
        ),
        (Request("conv", "1x2x3x2x4x2x1x3x3", "f32"), "nchw-fchw-nchw", "backward-weight", (3, 3, 4)),
    ],
)
def test_the_payload_computes_the_definition(asked, layouts, direction, image, tmp_path):
    tensors, results = by_definition(
        replace(asked, shape=asked.shape.replace("B", "2").replace("?", "3")), image, np.random.default_rng(0)
    )
    (x, w, y), (dx, dw, output) = (map(stored, own, layouts.split("-")) for own in (tensors, results))
    *inputs, expected = {
        "forward": (x, w, output),
        "backward-data": (y, w, dx),
        "backward-weight": (x, y, dw),
    }[direction]
    found = run_on_cpu(replace(asked, layout=layouts, direction=direction), inputs, tmp_path)
    assert expected.any() and found.ravel().tolist() == expected.ravel().tolist()


def pytorchs_gradient(wanted):
    """`aten.convolution_backward` with two groups and a stride, as PyTorch exports it."""
    x, w, y = (f"!torch.vtensor<[{sizes}],f16>" for sizes in ("4,64,16,16", "128,32,3,3", "4,128,8,8"))
    ints, results = "!torch.list<int>", [x, "!torch.none"] if wanted == 0 else ["!torch.none", w]
    pairs = "\n".join(
        f"%c{n} = torch.constant.int {n}\n"
        f"%pair{n} = torch.prim.ListConstruct %c{n}, %c{n} : (!torch.int, !torch.int) -> {ints}"
        for n in range(3)
    )
    return f"""
func.func @main(%y: {y}, %x: {x}, %w: {w}) -> {results[wanted]} {{
  {pairs}
  %none = torch.constant.none
  %no = torch.constant.bool false
  %yes = torch.constant.bool true
  %mask = torch.prim.ListConstruct {"%no, %yes" if wanted else "%yes, %no"}, %no
      : (!torch.bool, !torch.bool, !torch.bool) -> !torch.list<bool>
  %r:3 = torch.aten.convolution_backward %y, %x, %w, %none, %pair2, %pair1, %pair1, %no, %pair0, %c2, %mask
      : {y}, {x}, {w}, !torch.none, {ints}, {ints}, {ints}, !torch.bool, {ints}, !torch.int, !torch.list<bool>
      -> {", ".join(results)}, !torch.none
  return %r#{wanted} : {results[wanted]}
}}"""


@pytest.mark.parametrize(("wanted", "direction"), [(0, "backward-data"), (1, "backward-weight")])
def test_a_gradient_is_pytorchs_export(wanted, direction):
    options = {"layout": "nchw", "groups": 2, "stride": 2, "padding": 1, "direction": direction}
    ours = dispatch_of(Request("conv", "4x8x8x128x3x3x64", **options)).problem
    theirs = dispatch_of(pytorchs_gradient(wanted)).problem
    assert ours == theirs, layout_text(theirs)


@pytest.mark.parametrize(
    ("options", "details"),
    [
        ({"stride": "2x2", "padding": "0, 0", "image": 9, "layout": "NHWC-hwcf"}, "nhwc_stride2"),
        ({"stride": (2, 1), "image": "10x6"}, "nhwc_stride2x1_image10x6"),
        (
            {"direction": "backward_data", "groups": 2, "layout": "nhwc-fhwc"},
            "backward_data_nhwc_fhwc_groups2",
        ),
    ],
)
def test_the_name_leaves_out_what_is_the_default(options, details):
    name = workload_for(Request("conv", "2x4x4x6x3x3x8", **options), MI300X).name
    assert name == f"conv_{details}_2x4x4x6x3x3x8_f16"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"groups": 4}, "must divide both the 6 output channels and the 8 input channels"),
        ({"direction": "back"}, "unknown direction 'back'"),
        ({"stride": "1x2x3"}, "--stride takes one whole number, or one for each of 2 axes"),
        ({"dilation": "1x0"}, "--dilation must be at least 1"),
        ({"stride": 2, "image": 11}, "comes from an image of 9 to 10, not 11"),
        ({"layout": "nhwc-kyxc"}, "unknown layout 'nhwc-kyxc'"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        workload_for(Request("conv", "2x4x4x6x3x3x8", **options), MI300X)


def test_a_depthwise_filters_gradient_has_configs_though_it_fills_no_subgroup():
    problem = dispatch_of(Request("conv", "2x8x8x32x3x3x32", groups=32, direction="backward-weight")).problem
    assert {config["tile_m"] for config in legal_configs(problem, MI300X)} >= {3, 9}


@pytest.mark.exhaustive
def test_a_search_tunes_and_checks_a_grouped_gradient(cli):
    shape = "--shape 2x4x4x32x3x3x32 --groups 2 --stride 2x1 --direction backward-data"
    ran = cli(*f"search conv {shape} --target mi300x --schedule config --trials 1 --json".split())
    (result,) = ran.json["results"]
    assert (ran.status, result["name"]) == (
        0,
        "conv_backward_data_nhwc_groups2_stride2x1_2x4x4x32x3x3x32_f16",
    )
    assert [row["status"] for row in ran.rows] == ["ok"]
