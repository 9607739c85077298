"""Says what a dispatch does instead, if it has an op that no entry configures."""

from iree.compiler import ir

from tuner.toolchain.ir.traversal import walk

# The first that a dispatch has describes it.
_DESCRIPTIONS = {
    "iree_linalg_ext.sort": "it is a sort",
    "iree_linalg_ext.topk": "it is a top-k",
    "iree_linalg_ext.arg_compare": "it is an argmax or an argmin",
    "iree_linalg_ext.scan": "it is a scan, such as a cumulative sum",
    "iree_linalg_ext.fft": "it is a step of a Fourier transform",
    "iree_linalg_ext.scatter": "it is a scatter",
    "iree_linalg_ext.gather": "it is a gather of whole slices",
    "iree_linalg_ext.map_store": "it stores its result in another layout, element by element",
    "iree_linalg_ext.map_load": "it loads its input from another layout, element by element",
    "linalg.pack": "it packs a tensor into tiles",
    "linalg.unpack": "it unpacks a tensor from tiles",
    "tensor.pad": "it has a fused pad",
}
_PLAIN = ("linalg.generic", "linalg.fill", "linalg.index", "linalg.yield", "iree_linalg_ext.yield")


def unstaged_reason(function: ir.Operation) -> str:
    """Nothing if the function has generics, and besides them only fills."""
    ops = walk(function)
    names = [str(op.name) for op in ops]
    computing = [op for op in ops if op.name.startswith("linalg.") and op.name not in _PLAIN[1:]]
    if any(getattr(value.type, "encoding", None) is not None for op in computing for value in op.operands):
        return "data tiling gives it another form after a spec has run"
    if description := next((text for name, text in _DESCRIPTIONS.items() if name in names), ""):
        return description
    for name in names:
        if name.startswith(("linalg.", "iree_linalg_ext.")) and name not in _PLAIN:
            return f"it is a {name}, which no schedule serves"
    generics = [op for op in ops if op.name == "linalg.generic"]
    if not any(op.results for op in generics):
        if not computing and any("iree_encoding." in str(value.type) for op in ops for value in op.results):
            return "it only repacks a tensor for data tiling"
        return "it only fills a buffer" if "linalg.fill" in names else "it only copies"
    is_scalar = not any(op.attributes["indexing_maps"][0].value.n_dims for op in generics)
    return "it computes a single element" if is_scalar else ""
