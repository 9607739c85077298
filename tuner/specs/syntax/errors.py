"""The parser's exceptions."""

from tuner.errors import InputError


class SpecSyntaxError(InputError):
    """Text that is not MLIR, or is beyond the parser's limits."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line = line
        self.problem = problem


class DuplicateSymbolError(SpecSyntaxError):
    def __init__(self, line: int, symbol: str) -> None:
        super().__init__(line, f"@{symbol} is defined twice")
        self.symbol = symbol
