"""What is written reads back equal, and damaged text gives an error with its line."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tuner.errors import InputError
from tuner.specs.attribution import instrumented
from tuner.specs.reading.annotations import read_annotations
from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.library import read_library
from tuner.specs.reading.matched import matched_ops
from tuner.specs.syntax.affine import AffineMap
from tuner.specs.syntax.attributes import Named, Symbol, TensorType, read_value
from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.specs.syntax.tokens import tokenize

SPECS = [path.read_text() for path in sorted((Path(__file__).parents[1] / "eras").glob("*.mlir"))]
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)

words = st.sampled_from(["tile", "mma_kind", "Transpose", "a1", "iree_gpu.pipeline"])
texts = st.text(st.characters(codec="utf-8"), max_size=12)
indices = st.lists(st.tuples(st.integers(0, 3), st.integers(1, 9)), max_size=3).map(tuple)
leaves = st.one_of(
    st.booleans(),
    st.integers(-(2**63), 2**63),
    texts,
    st.builds(Symbol, texts),
    st.builds(
        TensorType, st.lists(st.none() | st.integers(1, 2**40), max_size=4).map(tuple), st.just("bf16")
    ),
    st.builds(AffineMap, st.just(4), st.lists(indices, max_size=3).map(tuple)),
)
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(texts, inner, max_size=3)
        | st.builds(Named, words, st.lists(inner, max_size=2), st.dictionaries(words, inner, max_size=2))
    ),
    max_leaves=8,
)


def quote(text):
    """A string literal that holds `text` and nothing else, whatever its characters."""
    plain = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:02X}" for b in text.encode())
    return f'"{"".join(plain)}"'


def written(value):
    match value:
        case bool():
            return str(value).lower()
        case str():
            return quote(value)
        case Symbol(name):
            return f"@{quote(name)}"
        case list():
            return f"[{', '.join(map(written, value))}]"
        case dict():
            return (
                "{" + ", // a comment }\n".join(f"{quote(k)} = {written(v)}" for k, v in value.items()) + "}"
            )
        case Named(name, arguments, fields):
            members = [*map(written, arguments), *(f"{k} = {written(v)}" for k, v in fields.items())]
            return f"#{name}<{', '.join(members)}>"
    return str(value)


def read_everything(text):
    """Only a syntax error escapes. Any other InputError is the reason for dropping one entry."""
    library = read_library(text)
    instrumented(library)
    for entry in library.entries:
        reading = read_entry(library, entry)
        read_annotations(reading.annotations)
        try:
            for matched in matched_ops(reading.pattern):
                matched.problem()
        except InputError:
            continue


def assert_names_a_line(error, text):
    assert 1 <= error.line <= text.count("\n") + 1
    assert re.fullmatch(rf"line {error.line}: [^\n]+", str(error))


@SEEDED
@given(values)
def test_an_attribute_reads_back_equal(value):
    assert read_value(tokenize(written(value)), {}, 1) == value


@SEEDED
@given(st.sampled_from(SPECS), st.floats(0, 1))
def test_truncated_text_is_an_error_with_a_line(spec, share):
    text = spec[: int(share * spec.rindex("}"))]
    with pytest.raises(SpecSyntaxError) as raised:
        read_everything(text)
    assert_names_a_line(raised.value, text)


@settings(SEEDED, max_examples=400)
@given(st.sampled_from(SPECS), st.randoms(use_true_random=True))
def test_mangled_text_is_read_or_is_an_error_with_a_line(spec, random):
    pieces = re.findall(r"[\w.%@#!]+|\s+|.", spec)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(pieces))
        junk = random.choice(["", "0", "-1", "9" * 50, "²", "\0", '"', "[]", "{}", "<>", "()", "= ", ", "])
        pieces[at] = random.choice([junk, random.choice(pieces), pieces[at] * 2])
    text = "".join(pieces)
    try:
        read_everything(text)
    except SpecSyntaxError as error:
        assert_names_a_line(error, text)
