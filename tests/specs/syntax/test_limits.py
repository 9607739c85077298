import pytest

from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.library import read_library
from tuner.specs.syntax import tokens
from tuner.specs.syntax.attributes import read_value
from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.specs.syntax.tokens import MAX_BYTES, MAX_DEPTH, tokenize


def library(sequences, pairs="@m -> @m"):
    entry_point = (
        f"transform.named_sequence @__kernel_config(%f: !t.op) {{ transform.foreach_match in %f {pairs} }}"
    )
    return read_library(f"module {{\n{sequences}\n{entry_point}\n}}")


def test_nesting_is_read_up_to_the_limit_and_refused_beyond_it():
    assert len(tokenize("[" * MAX_DEPTH + "]" * MAX_DEPTH)) == 1
    with pytest.raises(SpecSyntaxError, match="line 2: brackets nest deeper than the limit of 100"):
        tokenize("\n" + "[" * (MAX_DEPTH + 1))


def test_size_is_limited(monkeypatch):
    with pytest.raises(SpecSyntaxError, match="larger than the limit of 16 MiB"):
        tokenize(" " * (MAX_BYTES + 1))
    monkeypatch.setattr(tokens, "MAX_TOKENS", 10)
    with pytest.raises(SpecSyntaxError, match="line 11: the text has more than the limit of 10 tokens"):
        tokenize("a\n" * 11)


def test_a_spec_of_more_than_a_megabyte_is_read():
    names = [f"match_{'long_' * 40}{number}" for number in range(2500)]
    sequences = "\n".join(
        f"transform.named_sequence @{name}(%op: !t.op) {{ transform.yield }}" for name in names
    )
    spec = library(sequences, ", ".join(f"@{name} -> @{names[0]}" for name in names))
    assert len(spec.text) > 1 << 20
    assert [entry.name for entry in spec.entries] == names


@pytest.mark.parametrize("first", ["[#a0]", "[1, 1]"], ids=["circular", "doubling"])
def test_aliases_cannot_expand_without_bound(first):
    aliases = {f"#a{n}": tokenize(f"[#a{n - 1}, #a{n - 1}]" if n else first) for n in range(40)}
    with pytest.raises(SpecSyntaxError, match="expands beyond the limit"):
        read_value(tokenize("#a39"), aliases, 1)


def test_a_matcher_that_includes_itself_is_refused():
    spec = library(
        "transform.named_sequence @m(%op: !t.op) { transform.include @m failures(propagate) (%op) }"
    )
    with pytest.raises(SpecSyntaxError, match="line 2: an entry expands beyond"):
        read_entry(spec, spec.entries[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a\n"open', "line 2: a string is never closed"),
        ("(\n\n]", r"line 3: unexpected '\]': the '\(' of line 1 is open"),
        ("{\n[]\n", "line 2: the text ends while the '{' of line 1 is open"),
        ("// é\né", "line 2: unexpected character 'é'"),
    ],
)
def test_an_error_names_its_line_and_cause(text, message):
    with pytest.raises(SpecSyntaxError, match=message):
        tokenize(text)
