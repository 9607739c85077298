"""Writes one transformer block of SDXL's U-Net as MLIR, for `tuner search model`.

python benchmarks/transformer_block.py [--tiny] [--no-cross-attention] [-o block.mlir]

The block is self-attention, cross-attention to the prompt and a GEGLU feed-forward layer, each after a
layer norm and with a residual. Values are f16 and sums are f32. The weights are arguments, so it can run.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sizes:
    batch: int = 2
    tokens: int = 4096
    heads: int = 10
    head_size: int = 64
    prompt_tokens: int = 77
    prompt_width: int = 2048


TINY = Sizes(tokens=64, heads=2, head_size=16, prompt_tokens=8, prompt_width=48)


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple[int, ...]
    dtype: str = "f16"

    @property
    def type(self) -> str:
        return f"tensor<{'x'.join(map(str, self.shape))}x{self.dtype}>"


def affine_map(loops: str, letters: str) -> str:
    return f"affine_map<({', '.join(loops)}) -> ({', '.join(letters)})>"


class Function:
    """Collects the arguments and the ops of `@main`."""

    def __init__(self) -> None:
        self.arguments: list[Tensor] = []
        self.lines: list[str] = []

    def argument(self, name: str, *shape: int) -> Tensor:
        self.arguments.append(Tensor(f"%{name}", shape))
        return self.arguments[-1]

    def op(self, text: str, shape: tuple[int, ...], dtype: str = "f16") -> Tensor:
        """`RESULT` in `text` stands for the result's type."""
        result = Tensor(f"%{len(self.lines)}", shape, dtype)
        self.lines.append(f"{result.name} = {text.replace('RESULT', result.type)}")
        return result

    def empty(self, shape: tuple[int, ...], dtype: str = "f16") -> Tensor:
        return self.op("tensor.empty() : RESULT", shape, dtype)

    def generic(self, equation: str, inputs: list[Tensor], body: str, dtype: str = "f16") -> Tensor:
        """Like einsum, with `body` to compute `%y` from `%x0`, `%x1`, ... All of these are f32."""
        operands, result = equation.split("->")
        layouts = operands.split(",")
        sizes = dict(zip("".join(layouts), (size for t in inputs for size in t.shape), strict=True))
        summed = [letter for letter in sizes if letter not in result]
        loops, shape = result + "".join(summed), tuple(sizes[letter] for letter in result)
        init = self.empty(shape, dtype)
        if summed:
            init = self.op(f"linalg.fill ins(%zero : f32) outs({init.name} : RESULT) -> RESULT", shape, dtype)
        scalars = [f"%{'x' if t.dtype == 'f32' else 'in'}{i}: {t.dtype}" for i, t in enumerate(inputs)]
        steps = [f"%x{i} = arith.extf %in{i} : f16 to f32" for i, t in enumerate(inputs) if t.dtype == "f16"]
        steps += [f"{step.strip()} : f32" for step in body.split(";") if step.strip()]
        value = "%y" if body else "%x0"
        if summed or dtype == "f16":
            last = f"arith.addf %out, {value} : f32" if summed else f"arith.truncf {value} : f32 to f16"
            steps, value = [*steps, f"%result = {last}"], "%result"
        maps = ", ".join(affine_map(loops, layout) for layout in [*layouts, result])
        iterators = ", ".join('"reduction"' if letter in summed else '"parallel"' for letter in loops)
        text = [
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}",
            f"    ins({_operands(inputs)}) outs({init.name} : RESULT) {{",
            f"^bb0({', '.join(scalars)}, %out: {dtype}):",
            *(f"  {step}" for step in [*steps, f"linalg.yield {value} : {dtype}"]),
            "} -> RESULT",
        ]
        return self.op("\n  ".join(text), shape, dtype)

    def text(self, result: Tensor) -> str:
        arguments = ",\n    ".join(f"{tensor.name}: {tensor.type}" for tensor in self.arguments)
        body = ["%zero = arith.constant 0.0 : f32", *self.lines, f"return {result.name} : {result.type}"]
        return f"func.func @main({arguments}) -> {result.type} {{\n  " + "\n  ".join(body) + "\n}\n"


def layer_norm(f: Function, name: str, x: Tensor) -> Tensor:
    width = x.shape[-1]
    share = f"%share = arith.constant {1 / width:.9e}"
    centred = f"{share}; %mean = arith.mulf %x1, %share; %centred = arith.subf %x0, %mean"
    total = f.generic("btc->bt", [x], "", "f32")
    squares = f.generic("btc,bt->bt", [x, total], f"{centred}; %y = arith.mulf %centred, %centred", "f32")
    return f.generic(
        "btc,bt,bt,c,c->btc",
        [x, total, squares, f.argument(f"{name}_gain", width), f.argument(f"{name}_bias", width)],
        f"""{centred}; %variance = arith.mulf %x2, %share; %epsilon = arith.constant 1.0e-5;
        %padded = arith.addf %variance, %epsilon; %inverse = math.rsqrt %padded;
        %normal = arith.mulf %centred, %inverse; %scaled = arith.mulf %normal, %x3;
        %y = arith.addf %scaled, %x4""",
    )


def linear(f: Function, name: str, x: Tensor, width: int, *, bias: bool = True) -> Tensor:
    weight = f.argument(f"{name}_weight", width, x.shape[-1])
    sums = f.generic("btk,nk->btn", [x, weight], "%y = arith.mulf %x0, %x1", "f32")
    if not bias:
        return f.generic("btn->btn", [sums], "")
    return f.generic("btn,n->btn", [sums, f.argument(f"{name}_bias", width)], "%y = arith.addf %x0, %x1")


def attention(f: Function, name: str, x: Tensor, context: Tensor, sizes: Sizes) -> Tensor:
    def per_head(part: str, source: Tensor) -> Tensor:
        flat = linear(f, f"{name}_{part}", source, x.shape[-1], bias=False)
        shape = (*flat.shape[:2], sizes.heads, sizes.head_size)
        expand = f"tensor.expand_shape {flat.name} [[0], [1], [2, 3]] output_shape {list(shape)}"
        return transposed(f.op(f"{expand} : {flat.type} into RESULT", shape))

    def transposed(tensor: Tensor) -> Tensor:
        shape = tuple(tensor.shape[axis] for axis in (0, 2, 1, 3))
        operands = f"ins({_operands([tensor])}) outs({f.empty(shape).name} : RESULT)"
        return f.op(f"linalg.transpose {operands} permutation = [0, 2, 1, 3]", shape)

    query, key, value = per_head("query", x), per_head("key", context), per_head("value", context)
    f.lines.append(f"%{name}_scale = arith.constant {sizes.head_size**-0.5:.9e} : f32")
    maps = ", ".join(affine_map("bhmnkj", layout) for layout in ("bhmk", "bhjk", "bhjn", "", "bhmn"))
    mixed = f.op(
        f"iree_linalg_ext.attention <{{indexing_maps = [{maps}]}}>\n"
        f"      ins({query.name}, {key.name}, {value.name}, %{name}_scale"
        f" : {query.type}, {key.type}, {value.type}, f32) outs({f.empty(query.shape).name} : RESULT) {{\n"
        "  ^bb0(%score: f32):\n    iree_linalg_ext.yield %score : f32\n  } -> RESULT",
        query.shape,
    )
    by_token = transposed(mixed)
    collapse = f"tensor.collapse_shape {by_token.name} [[0], [1], [2, 3]] : {by_token.type} into RESULT"
    return linear(f, f"{name}_out", f.op(collapse, x.shape), x.shape[-1])


def feed_forward(f: Function, x: Tensor) -> Tensor:
    inner = 4 * x.shape[-1]
    both, shape = linear(f, "up", x, 2 * inner), (*x.shape[:2], inner)
    halves = [
        f.op(
            f"tensor.extract_slice {both.name}[0, 0, {at}] {list(shape)} [1, 1, 1] : {both.type} to RESULT",
            shape,
        )
        for at in (0, inner)
    ]
    gated = f.generic(
        "btn,btn->btn",
        halves,
        """%half = arith.constant 0.5; %root_half = arith.constant 0.707106781; %one = arith.constant 1.0;
        %argument = arith.mulf %x1, %root_half; %erf = math.erf %argument; %sum = arith.addf %erf, %one;
        %share = arith.mulf %sum, %half; %gelu = arith.mulf %share, %x1; %y = arith.mulf %x0, %gelu""",
    )
    return linear(f, "down", gated, x.shape[-1])


def transformer_block(sizes: Sizes, *, cross_attention: bool = True) -> str:
    f = Function()

    def plus(x: Tensor, y: Tensor) -> Tensor:
        return f.generic("btc,btc->btc", [x, y], "%y = arith.addf %x0, %x1")

    x = f.argument("hidden", sizes.batch, sizes.tokens, sizes.heads * sizes.head_size)
    normal = layer_norm(f, "norm1", x)
    x = plus(x, attention(f, "self", normal, normal, sizes))
    if cross_attention:
        prompt = f.argument("prompt", sizes.batch, sizes.prompt_tokens, sizes.prompt_width)
        x = plus(x, attention(f, "cross", layer_norm(f, "norm2", x), prompt, sizes))
    return f.text(plus(x, feed_forward(f, layer_norm(f, "norm3", x))))


def _operands(tensors: list[Tensor]) -> str:
    return f"{', '.join(t.name for t in tensors)} : {', '.join(t.type for t in tensors)}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tiny", action="store_true", help="sizes that a CPU tunes in a minute")
    parser.add_argument("--no-cross-attention", action="store_true", help="leave out the prompt")
    parser.add_argument("-o", "--output", type=Path, help="default: standard output")
    options = parser.parse_args()
    block = transformer_block(
        TINY if options.tiny else Sizes(), cross_attention=not options.no_cross_attention
    )
    options.output.write_text(block) if options.output else sys.stdout.write(block)
