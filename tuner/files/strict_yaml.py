"""Safe YAML in which every mistake is reported with its file and line."""

import difflib
import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

from tuner.errors import InputError
from tuner.files.reading import MIB, read_text

SIZE_LIMIT = MIB
_MERGE_KEY = "<<"
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def suggestion(name: str, valid: Collection[str]) -> str:
    """The end of an error message about `name`: the nearest valid name."""
    spellings = {option.lower(): option for option in valid}
    nearest = difflib.get_close_matches(name.lower(), list(spellings), n=1, cutoff=0.0)
    return f"did you mean {spellings[nearest[0]]!r}?" if nearest else "none is allowed here"


@dataclass(frozen=True)
class Node:
    """A place in a document. Scalars are converted on request, so `0x10x64` or `no` never change type."""

    path: Path
    node: yaml.Node

    def error(self, message: str) -> InputError:
        return InputError(f"{self.path}:{self.node.start_mark.line + 1}: {message}")

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    def items(self) -> list["Node"]:
        if not self.is_list:
            raise self.error("expected a list")
        return [Node(self.path, item) for item in self.node.value]

    def fields(
        self, valid: Collection[str] | None = None, required: Collection[str] = ()
    ) -> dict[str, "Node"]:
        """The mapping here. Keys outside `valid`, repeated keys and missing `required` ones are errors."""
        if not isinstance(self.node, yaml.MappingNode):
            raise self.error("expected `key: value` pairs")
        found: dict[str, Node] = {}
        for key_node, value in self.node.value:
            key = Node(self.path, key_node)
            name = key.text()
            if name == _MERGE_KEY:
                raise key.error("merge keys (<<) are not supported; write the keys out")
            if name in found:
                raise key.error(f"the key {name!r} is repeated")
            if valid is not None and name not in valid:
                raise key.error(f"unknown key {name!r}; {suggestion(name, valid)}")
            found[name] = Node(self.path, value)
        for name in required:
            if name not in found:
                raise self.error(f"the key {name!r} is missing")
        return found

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error("expected a single value")
        if not self.node.tag.startswith("tag:yaml.org,2002:") or "python" in self.node.tag:
            raise self.error("YAML tags are not supported")
        return str(self.node.value).strip()

    def choice(self, valid: Collection[str]) -> str:
        """The member of `valid` that is written here, in any letter case."""
        text = self.text()
        for option in valid:
            if option.lower() == text.lower():
                return option
        if not text:
            raise self.error(f"the value is missing; choose {', '.join(valid)}")
        raise self.error(f"unknown value {text!r}; {suggestion(text, valid)}")

    def flag(self) -> bool:
        if self.text().lower() not in _BOOLEANS:
            raise self.error(f"expected true or false, not {self.text()!r}")
        return _BOOLEANS[self.text().lower()]

    def count(self) -> int:
        text = self.text().replace("_", "")
        if not (text.isascii() and text.isdigit() and len(text) < 19 and int(text) > 0):
            raise self.error(f"expected a positive whole number, not {self.text()!r}")
        return int(text)

    def amount(self) -> float:
        try:
            value = float(self.text())
        except ValueError:
            value = math.nan
        if not 0 < value < math.inf:
            raise self.error(f"expected a positive number, not {self.text()!r}")
        return value


def load(path: Path) -> Node:
    return parse(path, read_text(path, SIZE_LIMIT))


def parse(path: Path, text: str) -> Node:
    if len(text) > SIZE_LIMIT:
        raise InputError(f"{path} is larger than the limit of {SIZE_LIMIT // MIB} MiB")
    # PyYAML refuses a tab at the end of a line, and the no-break spaces of text pasted from a web page.
    lines = [line.rstrip().replace("\N{NO-BREAK SPACE}", " ") for line in text.split("\n")]
    try:
        root = yaml.compose("\n".join(lines), Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = ", ".join(filter(None, (error.context, error.problem)))
        if "'\\t'" in cause:
            cause = "it holds a tab; use spaces"
        elif error.problem_mark and "".join(lines[line - 1 : line])[error.problem_mark.column :][:1] == "?":
            cause = "a value with ? in it needs quotes"
        raise InputError(f"{path}:{line}: not valid YAML: {cause}") from None
    except yaml.YAMLError:
        raise InputError(f"{path} is not a YAML text file") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply") from None
    if root is None:
        raise InputError(f"{path} is empty")
    return Node(path, root)
