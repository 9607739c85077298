import math
from types import SimpleNamespace

from tests.specs.samples import attention
from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.tuning.flags.catalog import OfferedFlag, offered_flags
from tuner.tuning.flags.shortlist import FlagSet, shortlist
from tuner.tuning.replay.table_problem import problem_from
from tuner.values.dispatch import Buffer, Dispatch, Program

PRODUCT = Program((Dispatch("product", problem_from({"shape": "64x64x64", "dtype": "f16"}, ""), 1),))


def listed(forecasts, offered="abcd", always="", deadline=math.inf, **options):
    """`forecasts` are by the flags that matter. Sets that differ only in others give one program."""
    mattering = set("".join(forecasts))

    def read(sets):
        for flags in sets:
            key = "".join(sorted(mattering.intersection(flags)))
            if key in forecasts:
                program = Program((Dispatch("", None, 1, buffers=(Buffer((), key),)),))
                yield FlagSet(flags, SimpleNamespace(program=program), forecasts[key])

    flags = [*map(OfferedFlag, offered), *(OfferedFlag(flag, always=True) for flag in always)]
    return ["".join(own.flags) for own in shortlist(next(read([()])), flags, read, deadline, **options)]


def test_flags_that_change_nothing_are_not_tuned():
    assert listed({"": 100}) == [""]


def test_a_flag_that_helps_only_beside_another_is_found():
    assert listed({"": 100, "a": 70, "b": 100, "ab": 50}) == ["ab"]


def test_the_users_own_flags_stay_in_unless_they_are_far_behind():
    assert listed({"": 100, "a": 90, "b": 91, "c": 92, "d": 200}) == ["a", "", "b"]
    assert listed({"": 100, "a": 50}) == ["a"]
    assert listed({"": 100, "a": 50}, keep_plain=True) == ["a", ""]


def test_a_flag_that_cannot_be_judged_is_tuned_on_top_of_the_best():
    assert listed({"": 100, "a": 50, "z": 1, "az": 900}, always="z") == ["a", "az"]


def test_a_deadline_ends_it_after_one_round():
    assert listed({"": 100, "a": 70, "b": 100, "ab": 50}, deadline=0) == ["a"]


def offered(target, *flags, program=PRODUCT):
    return [own.text for own in offered_flags(Compiler(load_target(target), flags), program)]


def test_a_flag_that_the_user_gave_is_never_offered():
    assert "--iree-opt-level=O3" in offered("h100")
    for given in (["--iree-opt-level=O1"], ["-iree-opt-level", "O0"]):
        assert set(offered("h100")) - set(offered("h100", *given)) == {"--iree-opt-level=O3"}


def test_no_part_of_a_level_is_offered_beside_the_users_level():
    program = Program((Dispatch("attention", attention(128, 128, 64), 1),))
    assert sum("opt-level" in flag for flag in offered("h100", program=program)) == 2
    assert not any("opt-level" in flag for flag in offered("h100", "--iree-opt-level=O1", program=program))


def test_a_flag_is_offered_only_where_it_could_matter():
    assert "--iree-opt-data-tiling" in set(offered("cpu")) - set(offered("mi300x"))
    assert not any("channels-last" in flag for flag in offered("h100"))
