"""The preprocessing spec that splits reductions, beside a tuning spec."""
