from dataclasses import replace
from pathlib import Path

from tuner.cli.summary import listing, summary
from tuner.report.records import to_json
from tuner.tuning.plan import Listing
from tuner.values.measurement import Source
from tuner.values.result import DispatchResult, FlagTrial, SearchResult
from tuner.values.roofline import Roofline


def run_of(*results, **extras):
    return SearchResult(Path("r"), Path("r/s"), Path("r/t"), (), "cpu", "host", "3.14", "", results, **extras)


def test_a_listing_has_the_heaviest_first_and_says_how_its_shares_were_found():
    rows = [
        Listing("copy", reason="no root"),
        Listing("light", 1, "a", share=0.25, source=Source.ESTIMATED),
        Listing("heavy", 2, "b", share=0.75, source=Source.MEASURED),
    ]
    assert [line.split() for line in listing(rows).splitlines()[:3]] == [
        ["heavy", "75.0%", "measured", "2", "calls", "b"],
        ["light", "25.0%", "estimated", "1", "call", "a"],
        ["copy", "skipped", "no", "root"],
    ]


def test_the_chosen_flags_are_shown_beside_those_that_lost():
    trials = (
        FlagTrial((), 1500.0, Source.MEASURED),
        FlagTrial(("--iree-opt-level=O3",), 900.0, Source.MEASURED, chosen=True),
        FlagTrial(("--iree-opt-data-tiling",), None, Source.MEASURED, note="it does not compile"),
    )
    run = run_of(flag_trials=trials)
    lines = [" ".join(line.split()) for line in summary(run).splitlines()]
    assert "1,500.0 µs measured no further flags" in lines
    assert "chosen 900.0 µs measured --iree-opt-level=O3" in lines
    assert "none --iree-opt-data-tiling; it does not compile" in lines
    assert [trial["chosen"] for trial in to_json(run)["flag_trials"]] == [False, True, False]


def test_large_figures_are_written_out_and_a_huge_gain_has_its_reason():
    work = {"flops": 113 * 10**9, "roofline": Roofline(113 * 10**9, 10**6, 2260.0, 5.0)}
    result = DispatchResult(
        "op", Source.ESTIMATED, 736_300.0, 100.0, None, (), True, "", gain_note="why", **work
    )
    lines = [" ".join(line.split()) for line in summary(run_of(result)).splitlines()]
    assert "best 100.0 µs estimated, 7,363×, 1,130 TFLOP/s, 50% of the card's arithmetic limit" in lines
    assert "note why" in lines
    assert "under 1% of the card's" in summary(run_of(replace(result, best_us=1e5)))
