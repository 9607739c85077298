"""A file of MIOpen driver lines is a suite."""

from dataclasses import replace

import pytest

from tuner.errors import InputError
from tuner.workloads.request import Request
from tuner.workloads.suite import read_suite

OPTIONS = (
    "-n 16 -c 64 -H 56 -W 28 -k 128 -y 3 -x 1 -p 1 -q 0 -u 2 -v 1 -l 1 -j 1 -m conv -g 2 -F 1 -t 1"
    " --in_layout NHWC --fil_layout NHWC --out_layout NHWC"
)
FORWARD = Request(
    "conv",
    "16x28x28x128x3x1x64",
    result_dtype="f16",
    layout="nhwc-fhwc",
    groups=2,
    stride="2x1",
    padding="1x0",
    image="56x28",
)


@pytest.fixture
def items(tmp_path):
    def read(text):
        (path := tmp_path / "convs.txt").write_text(text)
        return read_suite(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"./bin/MIOpenDriver convfp16 {OPTIONS}",
        f"# ResNet\n\nconvfp16 {OPTIONS}  # twice\r\nconvfp16 {OPTIONS} --iter=100\n#conv -n 1",
        "MIOpen(HIP): Info [Find] -O3\n"
        f"MIOpen(HIP): Command [LogCmdConvolution] ./bin/MIOpenDriver convfp16 {OPTIONS}",
        f"set -e\nrocprof --stats /opt/rocm/bin/MIOpenDriver convfp16 \\\n  {OPTIONS} 2>&1 | tee log",
        f'command,calls\n"convfp16 {OPTIONS}",12',
        f"\x1b[1;32mconvfp16 {OPTIONS}\x1b[0m",
        f"./bin/MIOpenDriver convfp16 {OPTIONS} && ./bin/MIOpenDriver --version; echo done",
        f"     12 $DRIVER convfp16 {OPTIONS} -# 1 '-!' 7",
    ],
)
def test_spellings_of_one_command(items, text):
    assert [item.request for item in items(text)] == [FORWARD]


@pytest.mark.parametrize(
    ("flag", "directions"),
    [
        ("0", "forward backward-data backward-weight"),
        ("2", "backward-data"),
        ("5", "forward backward-weight"),
    ],
)
def test_the_direction_is_a_bit_mask(items, flag, directions):
    found = [item.request for item in items(f"convfp16 {OPTIONS} --forw {flag}")]
    assert found == [replace(FORWARD, direction=direction) for direction in directions.split()]


@pytest.mark.parametrize(
    ("line", "shape", "options"),
    [
        ("conv -F 1", "100x30x30x32x3x3x3", {"dtype": "f32", "image": 32}),
        (
            "convint8 -F 1 -H 9 -W 8 -u 2 -v 2 -y 5 -z same -I NHWC",
            "100x5x3x32x5x3x3",
            {"dtype": "i8", "image": "9x8", "stride": 2, "padding": "2x0", "layout": "nhwc-fchw-nchw"},
        ),
        (
            "convbfp16 -F 4 --spatial_dim 3 --in_d 8 --fil_d 2 --dilation_d 3",
            "100x5x30x30x32x2x3x3x3",
            {"dtype": "bf16", "result_dtype": "bf16", "image": "8x32x32", "dilation": "3x1x1"}
            | {"direction": "backward-weight"},
        ),
        (
            "conv -F 1 -m trans -c 8 -k 4 -H 5 -W 5 -u 2 -v 2 -p 1 -q 1 -Y 1",
            "100x5x5x8x3x3x4",
            {"dtype": "f32", "image": "10x9", "stride": 2, "padding": 1, "direction": "backward-data"},
        ),
    ],
)
def test_defaults_and_modes_are_the_drivers(items, line, shape, options):
    assert [item.request for item in items(line)] == [Request("conv", shape, **{"layout": "nchw", **options})]


def test_what_cannot_be_tuned_is_listed_once_with_its_reason(items):
    pool = "./bin/MIOpenDriver poolfp16 -n 1"
    _, other, vectors = items(f"convfp16 {OPTIONS}\n{pool}\n{pool}6\nconvint8 -I NCHWc -L 4")
    assert other.place.endswith("convs.txt:2") and other.reason.startswith("poolfp16 is not among")
    assert vectors.reason.startswith("--in_layout NCHWc is not among")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("conv --batch_size 4", "did you mean '--batchsize'"),
        ("conv -n -c 3", "-n has no value"),
        ("conv -n $N", r"-n \(--batchsize\) takes a whole number"),
        ("conv -n 1,024 -c 8", "not '1,024'"),
        ("conv -F 8", "takes one of 0, 1"),
        ("conv -H 2", "leave no output"),
        ("-n 1 -c 3 -m conv -g 1", "follow no driver's name"),
        ("covn -n 1 -c 3 -k 8", "covn is not among .* no other line"),
    ],
)
def test_a_faulty_line_is_named(items, line, cause):
    with pytest.raises(InputError, match=f"convs.txt:2: .*{cause}"):
        items(f"\n{line}")
