from tuner.log import recorded
from tuner.tuning.messages import DispatchWarning, shortened
from tuner.tuning.progress import Progress
from tuner.tuning.search.reporter import Reporter


def logged(folder, action):
    with recorded() as run_log:
        run_log.open(folder)
        return action(), run_log.path.read_text()


def test_warnings_of_one_kind_share_a_line_that_names_the_worst_and_the_log_has_each(tmp_path):
    reporter = Reporter(Progress())
    warnings = [
        DispatchWarning("the times of {} vary", "a", "by 6%", 0.06),
        "the device is busy",
        DispatchWarning("the times of {} vary", "b", "by 30%", 0.3),
        DispatchWarning("the times of {} vary", "b", "by 7%", 0.07),
        DispatchWarning("{} crashed", "c", "at {0}"),
    ]

    _, log = logged(tmp_path, lambda: [reporter.warn(warning) for warning in 2 * warnings])

    assert reporter.warnings == [
        "the times of 2 dispatches vary (the log lists them); the worst is b: by 30%",
        "the device is busy",
        "c crashed: at {0}",
    ]
    assert [line.split("WARNING ")[1] for line in log.splitlines()] == list(map(str, warnings))


def test_a_long_error_is_cut_before_an_attribute_and_the_log_has_all_of_it(tmp_path):
    error = 'failed to translate for backend #hal.executable.target<"cuda", {' + "key = 1, " * 40 + "}>"

    short, log = logged(tmp_path, lambda: shortened(error))

    assert short == "failed to translate for backend [the log has the rest]" and error in log
    assert len(shortened("word " * 80)) < 150 > len(shortened("x" * 400))
    assert shortened("too much\n  memory") == "too much memory"
