"""Each shipped GPU's YAML file, against what the compiler reports for it."""

import re
import subprocess

import pytest

from tuner.files.targets import shipped_targets
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.installation import compiler_path

GPUS = [target for target in shipped_targets().values() if target.is_gpu]


@pytest.mark.parametrize("target", GPUS, ids=lambda target: target.name)
def test_intrinsics_and_limits_are_the_compilers(target):
    command = [compiler_path(), "-", *Compiler(target).flags(), "--compile-to=preprocessing"]
    report = subprocess.check_output(command, input="func.func @main() { return }", text=True)

    def figure(name):
        return re.search(rf'\b{name} = [\["]?(\w+)', report)[1]

    assert figure("arch") == target.arch
    assert int(figure("subgroup_size_choices")) == target.subgroup_size
    assert int(figure("max_thread_count_per_workgroup")) == target.max_threads
    assert int(figure("max_workgroup_memory_bytes")) == target.shared_bytes
    if "wgp_count" in report:
        assert int(figure("wgp_count")) == target.compute_units
    offered = set(re.findall(r"<(\w+)>", re.search(r"\bmma = \[(.*?)\]", report)[1]))
    assert {intrinsic.name for intrinsic in target.intrinsics if not intrinsic.virtual} <= offered
