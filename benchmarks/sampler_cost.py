"""The CPU time of the study, its journal and the guided sampler, at 64 trials and at ten times as many.

python benchmarks/sampler_cost.py

Nothing is compiled: each result is the prior's time with noise, which costs the sampler what a real one does.
"""

import tempfile
import time
from collections import deque
from pathlib import Path

import numpy as np

from tuner.cost.prior import prior_us
from tuner.files.targets import load_target
from tuner.schedules.space import legal_configs
from tuner.tuning.replay.table_problem import problem_from
from tuner.tuning.studies.study import Study
from tuner.values.kernel import KernelStats
from tuner.values.measurement import Measurement, Source, Status

IN_FLIGHT = 16


def main() -> None:
    print(f"Start and imports: {time.process_time():.2f} CPU s")
    problem, target = problem_from({"shape": "2048x10240x1280", "dtype": "f16"}, ""), load_target("mi300x")
    configs = legal_configs(problem, target)
    noise = np.random.default_rng(0).lognormal(0, 0.1, len(configs))
    times = dict(zip(configs, (prior_us(problem, target, configs) * noise).tolist(), strict=True))
    for trials in (64, 640):
        with tempfile.TemporaryDirectory() as folder:
            start = time.process_time()
            study, flying = Study(Path(folder) / "study", {}, problem, target, configs, "guided", 0), deque()
            opened = time.process_time()
            for step in range(trials + IN_FLIGHT):
                if step >= IN_FLIGHT:
                    number, config = flying.popleft()
                    kernel = KernelStats(str(config))
                    study.tell(number, Measurement(Status.OK, Source.ESTIMATED, times[config], kernel=kernel))
                if step < trials:
                    flying.append(study.ask())
            each = (time.process_time() - opened) / trials
        print(f"{trials} trials of {len(configs)}: {opened - start:.2f} s to open, {each * 1e3:.1f} ms each")


if __name__ == "__main__":
    main()
