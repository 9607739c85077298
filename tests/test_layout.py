"""The rules of docs/architecture.md that no linter checks."""

import ast
from collections import Counter
from pathlib import Path

from tuner.backends.registry import BACKENDS
from tuner.ops.registry import OPS

ROOT = Path(__file__).parents[1]
TREES = {
    path.relative_to(ROOT): ast.parse(path.read_text("utf-8")) for path in (ROOT / "tuner").rglob("*.py")
}


def names_compared(tree):
    """The strings against which a `.kind` or a `.backend` is compared or matched."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare | ast.Match):
            subjects = [node.subject] if isinstance(node, ast.Match) else [node.left, *node.comparators]
            if any(ast.unparse(subject).endswith(("kind", "backend", "op.name")) for subject in subjects):
                yield from (inner.value for inner in ast.walk(node) if isinstance(inner, ast.Constant))


def test_the_search_for_comparisons_finds_one():
    assert list(names_compared(ast.parse('1 if target.backend in ("hip", "cuda") else 2'))) == ["hip", "cuda"]


def test_no_code_branches_on_the_name_of_an_op_or_a_backend():
    branches = [
        (path, name)
        for path, tree in TREES.items()
        for name in names_compared(tree)
        if name in {*OPS, *BACKENDS}
    ]
    assert branches == []


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name for tree in TREES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_the_tests_mirror_the_packages():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}
    assert {folder for folder in folders if not (ROOT / "tuner" / folder).is_dir()} == {Path("compatibility")}
