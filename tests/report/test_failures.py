from tuner.report.failures import Cause, failures_by_cause
from tuner.values.measurement import Measurement, Source, Status, Trial


def test_messages_that_differ_in_numbers_and_paths_are_one_cause():
    outcomes = [
        (Status.TIMEOUT, "ran past 60 s"),
        (Status.COMPILE_FAILED, "/tmp/a/x.mlir:3: uses 70000 bytes"),
        (Status.OK, ""),
        (Status.DUPLICATE, "same as trial 2"),
        (Status.COMPILE_FAILED, "/tmp/b/y.mlir:14: uses 131072 bytes"),
        (Status.COMPILE_FAILED, "failed to distribute"),
    ]
    trials = [
        Trial(n, None, Measurement(s, Source.MEASURED, error=text)) for n, (s, text) in enumerate(outcomes)
    ]
    assert failures_by_cause(trials) == [
        Cause(Status.COMPILE_FAILED, "/tmp/a/x.mlir:3: uses 70000 bytes", (1, 4)),
        Cause(Status.TIMEOUT, "ran past 60 s", (0,)),
        Cause(Status.COMPILE_FAILED, "failed to distribute", (5,)),
    ]
