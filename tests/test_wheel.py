import os
import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_wheel_finds_its_templates_and_configs_in_another_folder(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    program = "from tuner import resources; from tuner.cli.main import main; main(); print(resources.CONFIGS)"
    arguments = ["generate", "matmul", "--shape", "64x64x64", "--target", "mi355x", "-o", "spec.mlir"]
    printed = subprocess.check_output(
        [sys.executable, "-c", program, *arguments],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
        text=True,
    )
    assert printed.splitlines()[-1] == str(tmp_path / "site" / "tuner" / "configs")
    assert "MFMA" in (tmp_path / "spec.mlir").read_text()
