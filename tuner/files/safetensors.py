"""Reads the types in a .safetensors file. IREE ignores them, and so would take bf16 weights for f16."""

import json
from collections.abc import Sequence
from pathlib import Path

from tuner.errors import InputError
from tuner.values.dtypes import is_float
from tuner.values.parameters import Parameter, ParameterFile

_FLOATS = {
    "F16": "f16",
    "BF16": "bf16",
    "F32": "f32",
    "F64": "f64",
    "F8_E4M3": "f8E4M3FN",
    "F8_E5M2": "f8E5M2",
}


def check_float_types(files: Sequence[ParameterFile], needed: Sequence[Parameter]) -> None:
    """For files that IREE has read. Integers are left alone, since they may hold packed numbers."""
    stored = {
        (file.scope, key): (file.path, dtype)
        for file in files
        if file.path.suffix.lower() == ".safetensors"
        for key, dtype in _float_types(file.path).items()
    }
    for parameter in needed:
        if parameter.name in stored:
            (path, dtype), wanted = stored[parameter.name], parameter.tensor.dtype
            if is_float(wanted) and dtype != wanted:
                raise InputError(f"the model reads {parameter} as {wanted}, but {path} holds it as {dtype}")


def _float_types(path: Path) -> dict[str, str]:
    try:
        with path.open("rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        return {key: _FLOATS[own["dtype"]] for key, own in header.items() if own.get("dtype") in _FLOATS}
    except (ValueError, AttributeError, TypeError):
        raise InputError(f"{path} is damaged: its header is not a JSON table of tensors") from None
