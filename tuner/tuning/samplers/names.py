"""The values of `--sampler`, in a module that costs nothing to import. The first is the default."""

SAMPLERS = ("guided", "tpe", "random", "exhaustive")
