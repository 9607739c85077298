"""The copies of a spec that leave entries out."""

from itertools import combinations

import pytest

from tests.specs.samples import MI300X
from tuner.specs.attribution import narrowed
from tuner.specs.reading.library import read_library
from tuner.toolchain.builds import verify_spec
from tuner.toolchain.compiler import Compiler

SPEC = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @apply(%op: !transform.any_op {transform.readonly}) {
    transform.yield
  }
  transform.named_sequence @a(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.yield %op : !transform.any_op
  }
  transform.named_sequence @"b-1"(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    %same = transform.include @a failures(propagate) (%op) : (!transform.any_op) -> !transform.any_op
    transform.yield %same : !transform.any_op
  }
  transform.named_sequence @c(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.yield %op : !transform.any_op
  }
  transform.named_sequence @__kernel_config(%root: !transform.any_op {transform.consumed}) {
    %first = transform.foreach_match in %root
      @a -> @apply, // @retired -> @apply,
      @"b-1"
        -> @apply : (!transform.any_op) -> !transform.any_op
    %second = transform.foreach_match in %first @c -> @apply : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}"""
LIBRARY = read_library(SPEC)


@pytest.mark.parametrize("names", [names for n in range(4) for names in combinations(("a", "b-1", "c"), n)])
def test_the_chosen_entries_stay_on_their_lines_in_a_spec_that_iree_loads(names):
    chosen = [entry for entry in LIBRARY.entries if entry.name in names]
    text = narrowed(LIBRARY, chosen)
    verify_spec(Compiler(MI300X), text)
    left = [entry for entry in read_library(text).entries if not entry.name.startswith("tuner.never")]
    assert [(entry.name, entry.line) for entry in left] == [(entry.name, entry.line) for entry in chosen]


def test_neighbours_share_one_stand_in_and_take_their_sequences_with_them():
    library = read_library(narrowed(LIBRARY, LIBRARY.entries[2:]))
    assert [entry.name for entry in library.entries] == ["tuner.never_0", "c"]
    assert not library.mentions["b-1"]
