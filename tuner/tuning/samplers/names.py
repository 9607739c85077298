"""The values of `--sampler`, in a module that costs nothing to import. The first is the default."""

SAMPLERS = ("guided", "tpe", "random", "exhaustive")
# Those whose choices depend on earlier results.
LEARNING = ("guided", "tpe")
