"""Writes the models of the cases that are layers, as PyTorch's importer spells them."""

from pathlib import Path

from jinja2 import StrictUndefined, Template

from versus.cases import GELU, Case

_TEMPLATE = Path(__file__).with_name("linear.mlir.j2")


def write_model(case: Case, folder: Path) -> Path:
    m, n, k = case.sizes
    dtype = case.request.dtype
    types = [f"!torch.vtensor<{shape},{dtype}>" for shape in ([m, k], [n, k], [n], [m, n])]
    template = Template(_TEMPLATE.read_text(), trim_blocks=True, undefined=StrictUndefined)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{case.layer}_{case.request.shape}_{dtype}.mlir"
    path.write_text(template.render(types=types, gelu=case.layer == GELU))
    return path
