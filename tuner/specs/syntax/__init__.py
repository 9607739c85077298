"""A small MLIR parser that knows no dialect, and so reads specs that IREE itself no longer does."""
