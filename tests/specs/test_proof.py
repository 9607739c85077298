from dataclasses import replace

import pytest

from tests.specs.samples import MI300X, entry_for, mmt, program
from tuner.specs.blocks import render_library
from tuner.specs.proof import obstacles
from tuner.specs.reading.library import read_library
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload


@pytest.mark.parametrize("preamble", ["", "#same = 1 : i32\n"], ids=["together", "one by one"])
def test_each_entry_is_judged_on_its_own_dispatch(preamble):
    compiler, problems = Compiler(MI300X), [mmt(64, 64, 64), mmt(128, 64, 64)]
    a, b = (read_payload(compiler, program(main=problem)).dispatches[0] for problem in problems)
    a, b = (replace(dispatch, executable=preamble + dispatch.executable) for dispatch in (a, b))
    first, second = entry_for(problems[0], "first"), entry_for(problems[0], "second")
    library = read_library(render_library([first, second]))
    assert obstacles(compiler, library, [(first, [b]), (first, [a]), (second, [a])]) == [
        f"the entry does not match {b.name}",
        "",
        "@match_first, which comes earlier in the file, also matches the op and so shadows the entry",
    ]
