"""What a user wrote into a spec survives every command that writes it."""

from pathlib import Path

import pytest

from tests.specs.samples import entry_for, mmt
from tuner.specs import generate, upgrade
from tuner.specs.blocks import render_library
from tuner.specs.notes import read_notes
from tuner.tuning.search import publishing

# No emulator runs for this card.
WORKLOAD = ["matmul", "--shape", "32x32x64", "--target", "mi355x", "--schedule", "config", "--json"]
GENERATE = ["generate", *WORKLOAD, "-o", "s.mlir"]
SEARCH = ["search", *WORKLOAD, "--device", "none", "--trials", "1", "--spec", "s.mlir", "--accept-estimate"]
# Each with a step that follows the reading of the spec.
COMMANDS = {
    "generate": (GENERATE, generate, "obstacles"),
    "search": (SEARCH, publishing, "check_end_to_end"),
}
SPEC = Path("s.mlir")


def editing(monkeypatch, module, step, texts):
    """Saves one of `texts` each time that the step has run."""
    real, left = getattr(module, step), list(texts)

    def edit(*arguments, **options):
        result = real(*arguments, **options)
        if left:
            SPEC.write_text(left.pop(0))
        return result

    monkeypatch.setattr(module, step, edit)


@pytest.fixture
def users_own(cli):
    """A slow entry for the workload, without its two lines."""
    cli(
        *GENERATE,
        "--set",
        "tile_m=32",
        "--set",
        "tile_n=32",
        "--set",
        "subgroups_m=1",
        "--set",
        "subgroups_n=1",
    )
    lines = SPEC.read_text().splitlines(True)
    SPEC.unlink()
    return "".join(line for line in lines if not line.startswith(("  // Entry ", "  // End of ")))


@pytest.mark.parametrize("name", COMMANDS)
def test_an_edit_during_the_proof_survives_beside_the_entry(cli, monkeypatch, name):
    command, *step = COMMANDS[name]
    editing(monkeypatch, *step, ["// Saved meanwhile.\n" + render_library()])
    assert cli(*command).status == 0
    assert SPEC.read_text().startswith("// Saved meanwhile.\n") and len(read_notes(SPEC.read_text())) == 1


@pytest.mark.parametrize(
    ("name", "meanwhile"),
    [
        ("generate", True),
        ("search", False),
        pytest.param("generate", False, marks=pytest.mark.exhaustive),
        pytest.param("search", True, marks=pytest.mark.exhaustive),
    ],
)
def test_an_entry_that_a_user_made_their_own_stays_in_force(cli, monkeypatch, users_own, name, meanwhile):
    command, *step = COMMANDS[name]
    if meanwhile:
        editing(monkeypatch, *step, [users_own])
    else:
        SPEC.write_text(users_own)
    ran = cli(*command)
    assert (ran.status, SPEC.read_text()) == (0, users_own)
    assert "the hand-written entry @match_matmul_32x32x64_f16_f32 configures this op" in ran.err


def test_a_file_that_never_rests_is_left_as_it_was_saved(cli, monkeypatch):
    texts = [f"// {number}\n{render_library()}" for number in range(4)]
    editing(monkeypatch, generate, "obstacles", texts)
    ran = cli(*GENERATE)
    assert (ran.status, SPEC.read_text()) == (1, texts[-1]) and "was edited during each" in ran.err


def test_an_edit_during_an_upgrade_in_place_survives(cli, monkeypatch):
    SPEC.write_text(old := render_library([entry_for(mmt(64, 64, 64), "old", note=None)]))
    editing(monkeypatch, upgrade, "_prove_whole", [edited := f"// Saved meanwhile.\n{old}"])
    ran = cli("upgrade", SPEC, "-o", SPEC, "--target", "mi250x")
    assert (ran.status, SPEC.read_text()) == (1, edited) and "was edited during the upgrade" in ran.err


def test_generate_keeps_a_hard_link_and_removes_an_abandoned_file(cli, tmp_path):
    SPEC.write_text(render_library())
    Path("link.mlir").hardlink_to(SPEC)
    Path(".tuner-0123456789ab.tmp").touch()
    cli(*GENERATE)
    assert len(read_notes(Path("link.mlir").read_text())) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.mlir", "s.mlir"]
