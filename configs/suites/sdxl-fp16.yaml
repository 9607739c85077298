# The UNet of SDXL in f16 at 1024x1024, with the batch of two that guidance needs.
workloads:
  # Self-attention, and attention to the 77 tokens of a prompt.
  - {op: attention, shape: 2x10x4096x64}
  - {op: attention, shape: 2x10x4096x64, kv_len: 77}
  - {op: attention, shape: 2x20x1024x64}
  - {op: attention, shape: 2x20x1024x64, kv_len: 77}

  # Projections and feed-forward layers.
  - {op: matmul, shape: 2048x10240x1280, transpose_b: true}
  - {op: matmul, shape: 2048x1280x5120, transpose_b: true}
  - {op: matmul, shape: 2048x1280x1280, transpose_b: true}
  - {op: matmul, shape: 8192x5120x640, transpose_b: true}
  - {op: matmul, shape: 8192x640x2560, transpose_b: true}
  - {op: matmul, shape: 8192x640x640, transpose_b: true}
  - {op: matmul, shape: 154x1280x2048, transpose_b: true}
  - {op: matmul, shape: 154x640x2048, transpose_b: true}

  - {op: conv, shape: 2x32x32x1280x3x3x1280}
  - {op: conv, shape: 2x32x32x1280x3x3x2560}
  - {op: conv, shape: 2x64x64x1280x3x3x1280}
  - {op: conv, shape: 2x128x128x320x3x3x640}
  - {op: conv, shape: 2x128x128x640x3x3x640}
  - {op: conv, shape: 2x128x128x320x3x3x960}
  - {op: conv, shape: 2x128x128x320x3x3x320}
