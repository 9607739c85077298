from pathlib import Path

from tuner.report.folders import read_results
from tuner.report.profile import profiles

MODEL = Path(__file__).parents[2] / "models/two_fusions.mlir"


def test_what_a_search_leaves_out_still_counts_in_the_model_s_time(cli):
    options = ["--target", "mi300x", "--trials", 1, "--schedule", "config", "--only", "64x512x64", "--json"]
    run = cli("search", "model", MODEL, *options).json

    left_out = [(own["reason"], own["calls"], own["source"]) for own in run["unsearched"]]
    assert left_out == [("--only leaves it out", calls, "estimated") for calls in (2, 1)]
    (profile,) = profiles(read_results(Path(run["folder"])))
    times = [own["calls"] * own["default_us"] for own in (*run["results"], *run["unsearched"])]
    assert (len(profile.parts), profile.before_us) == (3, sum(times))
