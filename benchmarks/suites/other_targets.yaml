# What is compiled for every AMD target.
- {op: attention, shape: 2x10x4096x64}
- {op: matmul, shape: 2048x10240x1280, transpose_b: true}
