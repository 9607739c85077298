"""Finds the `tuner search` command for an op that an entry misses only because of its layout."""

import shlex

from tuner.errors import CompileError, InputError
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.values.naming import problem_name
from tuner.values.problem import Problem
from tuner.workloads.catalog import workload_for
from tuner.workloads.stating import likely_requests


def command_for(compiler: Compiler, problem: Problem) -> str:
    """Empty unless its payload, under the compiler's flags, was seen to give an op with the same matcher."""
    tried = set()
    for request in likely_requests(problem):
        try:
            payload = str(workload_for(request, compiler.target).source)
            found = () if payload in tried else read_payload(compiler, payload).dispatches
        except (CompileError, InputError):
            continue
        tried.add(payload)
        if any(each.problem and problem_name(each.problem) == problem_name(problem) for each in found):
            return shlex.join(["tuner", "search", *request.words()])
    return ""
