"""Reads the attributes that an entry sets, in the syntax of any era."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import prod

from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.library import Entry, Library
from tuner.specs.syntax.attributes import Named, Symbol, Value
from tuner.values.lowering import Basis, Lowering, Tiling

# Until August 2024 the input type came first, and until April the name had no prefix.
_INPUT_TYPE_FIRST = re.compile(r"(?:(V?MFMA|WMMA)_)?(B?F16|F8\w+?|I8)_(\d+x\d+x\d+)_([FI]32)")
_PIPELINES = {"ConvVectorDistribute": "VectorDistribute"}
_LEVELS = (
    *("workgroup", "subgroup", "thread", "reduction", "partial_reduction", "serial", "padding", "tile_sizes"),
    *("distribution", "vector_common_parallel", "vector_reduction"),
)
# Keys that never changed the kernel, or that follow from others.
_IMPLIED = (
    "subgroup_m_tile_count",
    "subgroup_n_tile_count",
    "subgroup_k_tile_count",
    "no_reorder_workgroups",
)


@dataclass
class Annotations:
    """An entry's attributes, as far as they can be read without knowing the op's loops.

    `counts` are the subgroups along M and N, where the era gave no basis. The level `tile_sizes` is 2024's
    one list for all loops. `script` names a full transform script, and `unread` what `Lowering` cannot hold.
    """

    lowering: Lowering
    counts: tuple[int, int] | None = None
    script: str = ""
    unread: list[str] = field(default_factory=list)


def current_intrinsic(name: str) -> str:
    """The name that IREE 3.14 has for an intrinsic of any era."""
    if old := _INPUT_TYPE_FIRST.fullmatch(name):
        name = f"{old[1] or 'MFMA'}_{old[4]}_{old[3]}_{old[2]}"
    return re.sub("^WMMA_(?=[FI]\\d\\d_16x16x16_)", "WMMAR3_", name)


def intrinsic_of(value: Value | None) -> str:
    """The intrinsic in a `#iree_gpu.mma_layout<...>` or one of its relatives, or else nothing."""
    if not isinstance(value, Named) or not value.name.endswith(("mma_layout", "mfma_layout", "iree_gpu")):
        return ""
    inner = value.fields.get("intrinsic", value.arguments[0] if value.arguments else None)
    if isinstance(inner, Named) and not inner.arguments:
        return current_intrinsic(inner.name)
    return intrinsic_of(inner)


def lowering_of(library: Library, entry: Entry) -> Lowering | None:
    """What an entry attaches to its op. None for a script, and for an entry that sets no config."""
    reading = read_entry(library, entry)
    annotations = read_annotations(reading.annotations)
    return None if annotations is None or annotations.script or reading.transforms else annotations.lowering


def read_annotations(attributes: Mapping[str, Value]) -> Annotations | None:
    """None if the entry sets no config."""
    info = {**attributes, **_members(attributes.get("compilation_info"))}
    if "lowering_config" not in info and "translation_info" not in info:
        return None
    translation = info.get("translation_info")
    options = _members(translation)
    options |= _members(options.pop("gpu_pipeline_options", None))
    options |= _members(options.pop("llvm_func_attrs", None))
    arguments = translation.arguments if isinstance(translation, Named) else []
    pipeline = _keyword(options.pop("pipeline", arguments[0] if arguments else None)).removeprefix("LLVMGPU")

    annotations = Annotations(Lowering("", Tiling()))
    config = _members(info.get("lowering_config")) | _members(options.pop("mma_schedule", None))
    matmuls = _members(info.get("decomposition_config"))
    tiling = _tiling(config, annotations)
    qk, pv = (
        _tiling(_members(_members(matmuls[key]).get("lowering_config")), annotations)
        if key in matmuls
        else None
        for key in ("qk_attrs", "pv_attrs")
    )
    if isinstance(script := options.pop("codegen_spec", None), Symbol):
        annotations.script = script.name
    threads = numbers(options.pop("workgroup_size", info.get("workgroup_size")))
    prefetch = options.pop("prefetch_num_stages", 2 * (options.pop("prefetch_shared_memory", False) is True))
    denormals = [
        options.pop(key, None) for key in ("denormal-fp-math-f32", "iree_codegen.denormal_fp_math_f32")
    ]
    annotations.lowering = Lowering(
        _PIPELINES.get(pipeline, pipeline),
        tiling,
        qk,
        pv,
        threads=prod(threads) if threads else 0,
        subgroup_size=_number(options.pop("subgroup_size", info.get("subgroup_size"))),
        prefetch=_number(prefetch) if _number(prefetch) > 1 else 0,
        waves_per_eu=_number(options.pop("amdgpu-waves-per-eu", None)),
        reorder=_transposes(options, annotations),
        pad_shared=options.pop("no_reduce_shared_memory_bank_conflicts", False) is not True,
        igemm=options.pop("use_igemm_convolution", False) is True,
        flush_denormals=any(_keyword(mode).startswith("preserve-sign") for mode in denormals),
        peel_loops=options.pop("enable_loop_peeling", False) is True,
        thread_grid=threads if pipeline == "Distribute" else (),
    )
    annotations.unread += [
        key for key, value in options.items() if key not in _IMPLIED and value is not False
    ]
    return annotations


def _tiling(config: dict[str, Value], annotations: Annotations) -> Tiling:
    levels = {}
    if isinstance(lists := config.get("tile_sizes"), list) and lists:
        config["tile_sizes"] = lists[0]
        if len(lists) > 2:  # the CPU's levels, before they had names
            config |= dict(
                zip(_LEVELS[-3:], (lists[0], lists[-3], lists[-2]) if lists[3:] else lists, strict=True)
            )
            del config["tile_sizes"]
    for level in _LEVELS:
        if sizes := numbers(config.pop(level, None)):
            levels[level] = sizes
    if "subgroup_m_count" in config or "subgroup_n_count" in config:
        annotations.counts = (
            _number(config.pop("subgroup_m_count", 1)) or 1,
            _number(config.pop("subgroup_n_count", 1)) or 1,
        )
    layout = config.pop("mma_kind", config.pop("intrinsic", None))
    tiling = Tiling(
        levels,
        intrinsic=intrinsic_of(layout),
        col_major=_members(layout).get("col_major") is True,
        promote=numbers(config.pop("promote_operands", None)),
        subgroup_basis=_basis(config.pop("subgroup_basis", None)),
        lane_basis=_basis(config.pop("lane_basis", config.pop("thread_basis", None))),
    )
    tiling = replace(tiling, convert_accumulator=config.pop("convert_acc_gemm", False) is True)
    if "lhs_elem_type" in (types := _members(layout)):
        copies = config.pop("promotion_types", [])
        shuffles = (_members(copy).get("swizzle") for copy in (copies if isinstance(copies, list) else []))
        tiling = replace(
            tiling,
            scaled_types=tuple(_keyword(types.get(f"{side}_elem_type")) for side in ("lhs", "rhs", "acc")),
            swizzles=tuple(numbers(own.arguments) for own in shuffles if isinstance(own, Named)),
        )
    annotations.unread += [key for key in config if key not in _IMPLIED]
    return tiling


def _transposes(options: dict[str, Value], annotations: Annotations) -> bool:
    keys = ("reorder_workgroups", "reorder_workgroups_strategy", "workgroup_reorder")
    orders = {_keyword(options.pop(key)).lower() for key in keys if key in options}
    annotations.unread += [f"the workgroup order {order}" for order in sorted(orders - {"transpose", "none"})]
    return "transpose" in orders


def _members(value: Value | None) -> dict[str, Value]:
    """The keys of `{...}`, of `#name<key = ...>` and of `#name<{...}>`, in a new dictionary."""
    if isinstance(value, dict):
        return dict(value)
    members: dict[str, Value] = {}
    if isinstance(value, Named):
        for argument in value.arguments:
            if isinstance(argument, dict) or value.name in ("iree_gpu", "iree_codegen"):
                members |= _members(argument)
        members |= value.fields
    return members


def _keyword(value: Value | None) -> str:
    """The word in `Word`, `"word"`, `<Word>` or `#name<option = "word">`."""
    while isinstance(value, Named) and (value.arguments or value.fields):
        value = [*value.arguments, *value.fields.values()][0]
    return value.name if isinstance(value, Named) else value if isinstance(value, str) else ""


def _number(value: Value | None) -> int:
    if isinstance(value, str) and (digits := re.match("[0-9]{1,9}", value)):
        return int(digits[0])
    return value if isinstance(value, int) and value > 0 else 0


def numbers(value: Value | None) -> tuple[int, ...]:
    return tuple(map(_number, value)) if isinstance(value, list) else ()


def _basis(value: Value | None) -> Basis | None:
    return Basis(*map(numbers, value)) if isinstance(value, list) and len(value) == 2 else None
