"""Turns PyTorch and ONNX models into MLIR, with their weights in a parameter archive."""
