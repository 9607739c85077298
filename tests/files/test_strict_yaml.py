import pytest

from tuner.errors import InputError
from tuner.files.strict_yaml import SIZE_LIMIT, load


@pytest.fixture
def document(tmp_path):
    def write(text):
        (tmp_path / "a.yaml").write_text(text)
        return load(tmp_path / "a.yaml")

    return write


def test_a_scalar_has_the_type_that_the_reader_asks_for(document):
    shape, word, on, size, rate, dtype = document("[0x10x64, no, Yes, 65_536, 1e3, BF16]").items()
    assert (shape.text(), word.text(), word.flag(), on.flag()) == ("0x10x64", "no", False, True)
    assert (size.count(), rate.amount(), dtype.choice(["f16", "bf16"])) == (65536, 1000.0, "bf16")


def test_an_alias_stands_for_its_anchor(document):
    assert document("a: &size 64\nb: *size").fields()["b"].count() == 64


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("shape: 1\n\nDtpye: 2", "a.yaml:3: unknown key 'Dtpye'; did you mean 'dtype'?"),
        ("shape: 1\n# note\nshape: 2", "a.yaml:3: the key 'shape' is repeated"),
        ("dtype: f16", "a.yaml:1: the key 'shape' is missing"),
        ("<<: {shape: 1}", "a.yaml:1: merge keys"),
        ("- shape", "a.yaml:1: expected `key: value` pairs"),
        ("shape:\n\t- 1", "a.yaml:2: not valid YAML: it holds a tab; use spaces"),
        ("shape: 1\n---\nshape: 2", "a.yaml:2: not valid YAML: expected a single document"),
        ("shape: 1\ndtype: a: b", "a.yaml:2: not valid YAML: mapping values"),
        ("# nothing\n", "a.yaml is empty"),
        ("shape: \0", "a.yaml is not a YAML text file"),
        ("- " * 2000, "a.yaml is nested too deeply"),
        ("#" * (SIZE_LIMIT + 1), "a.yaml is larger than the limit of 1 MiB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_one_line_with_its_place(document, text, message):
    with pytest.raises(InputError) as raised:
        document(text).fields(["shape", "dtype"], required=["shape"])
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        *(("count", value) for value in ("0", "-1", "1.5", "1,024", "²", "9" * 19, "")),
        *(("amount", value) for value in ("0", "nan", "inf", "5,3", "5 TB/s")),
        ("flag", "maybe"),
        ("text", "[a]"),
        ("items", "a"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(document, kind, value):
    with pytest.raises(InputError, match=r"a\.yaml:2: expected"):
        getattr(document(f"\nkey: {value}").fields()["key"], kind)()


def test_a_tag_builds_no_object(document, tmp_path):
    fields = document(f"a: !!python/object/apply:os.mkdir ['{tmp_path}/made']\nb: !include c.yaml").fields()
    with pytest.raises(InputError, match="expected a single value"):
        fields["a"].text()
    with pytest.raises(InputError, match="tags are not supported"):
        fields["b"].text()
    assert not (tmp_path / "made").exists()
