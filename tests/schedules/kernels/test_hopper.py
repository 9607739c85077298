"""What can be seen of the wgmma kernel without a card."""

import re
from pathlib import Path

import pytest

from tests.schedules.kernels.running import H100
from tests.schedules.samples import group_of
from tests.schedules.selection import first
from tuner.errors import EmptySpaceError
from tuner.schedules.kinds import KERNEL
from tuner.schedules.space import legal_configs, violation
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.kernel_stats import read_kernel
from tuner.tuning.settings import Settings
from tuner.tuning.trials.hardware import choose_hardware
from tuner.values.config import Config
from tuner.values.device import Device, Survey
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

PLAIN = Request("attention", "2x10x1024x64")
TILES = Config(pipeline="Kernel", tile_m=128, tile_k=128)


def compiled(folder, request, config):
    """The folder of the dumps of a whole program."""
    source, spec = folder / "model.mlir", folder / "spec.mlir"
    source.write_text(workload_for(request, H100).source)
    spec.write_text(render_library([render_entry(group_of(request, H100).problem, H100, config)]))
    dumps = [f"--iree-hal-dump-executable-{kind}-to={folder}" for kind in ("binaries", "intermediates")]
    Compiler(H100).run(source, *dumps, "-o", folder / "model.vmfb", spec=spec)
    return folder


@pytest.mark.parametrize("layout", first(1, ["bhsd", "sdxl"]))
def test_it_copies_asynchronously_and_stores_four_columns_at_once(tmp_path, layout):
    request = Request("attention", "2x10x1024x64", layout=layout)
    (ptx,) = compiled(tmp_path, request, Config(TILES, persistent=1)).glob("*.ptx")
    assert set(re.findall(r"(?:ld|st)\.global\S+", ptx.read_text())) == {"st.global.v2.b32"}
    assert read_kernel("cuda", tmp_path).loop_flops >= 2 * 64 * 128 * (64 + 64)


def test_split_keys_launch_a_cluster(tmp_path):
    request = Request("attention", "1x8x1x64", kv_len=1024, kv_heads=2)
    (ptx,) = compiled(tmp_path, request, Config(TILES, tile_m=64, split_k=4)).glob("*.ptx")
    assert ".reqnctapercluster 4, 1, 1" in ptx.read_text()


def test_the_other_dispatches_of_a_model_keep_their_architecture(tmp_path):
    compiled(tmp_path, Request("attention", "1x2x256x64", mask="causal"), Config(TILES, tile_k=64))
    targets = [re.search(r"\.target (\w+)", path.read_text())[1] for path in tmp_path.glob("*.ptx")]
    assert sorted(targets) == ["sm_80", "sm_90a"]


def test_only_a_spec_with_such_a_kernel_keeps_the_executables_apart(cli):
    generate = (
        "generate",
        "attention",
        "--shape",
        "1x2x256x64",
        "--target",
        "h100",
        "-o",
        "spec.mlir",
        "--json",
    )
    assert not [flag for flag in cli(*generate).json["iree_flags"] if "link" in flag]
    assert "--iree-hal-link-executables=false" in cli(*generate, "--schedule", "kernel").json["iree_flags"]
    assert "wgmma" in Path("spec.mlir").read_text()


@pytest.mark.parametrize(("target", "capability"), [("h100", "8.0"), ("h100", "10.0"), ("sm_80", "9.0")])
def test_no_other_card_or_target_is_offered_it(target, capability):
    found = Survey((Device("cuda", "cuda://0", "NVIDIA", capability, 132),))
    with pytest.raises(EmptySpaceError, match="written for sm_90a"):
        legal_configs(
            group_of(PLAIN, H100).problem, choose_hardware(Settings(target=target), found).target, KERNEL
        )


@pytest.mark.parametrize(
    ("knobs", "words"),
    [
        ({"tile_m": 96}, "tile_m must be"),
        ({"ping_pong": 1}, "needs overlap"),
        ({"split_k": 2}, "needs tile_m=64"),
        ({"tile_m": 64, "split_k": 2, "persistent": 1}, "cannot be combined"),
        ({"tile_m": 256}, "registers, and a thread has 112"),
        ({"tile_m": 192, "tile_k": 208}, "at the launch"),
        ({"tile_k": 256, "stages": 4}, "bytes of shared memory"),
    ],
)
def test_a_rule_is_named(knobs, words):
    assert words in violation(group_of(PLAIN, H100).problem, H100, Config(TILES, **knobs))
