"""Which compiler flags are worth tuning a model under."""
