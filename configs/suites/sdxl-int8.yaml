# The UNet of SDXL, quantised to 8 bits. `tuner search` ignores the knobs, and `tuner generate` uses them.
# They are the values that AMD published for the MI300X in 2024.
knobs_for: gfx942

workloads:
  - op: attention
    shape: 2x10x4096x64
    layout: sdxl
    knobs: {intrinsic: MFMA_F32_32x32x8_F16, tile_m: 128, tile_k: 64, subgroups_m: 4}
  - op: attention
    shape: 2x10x4096x64
    layout: sdxl
    dtype: f8
    knobs: {intrinsic: MFMA_F32_16x16x32_F8E4M3FNUZ, tile_m: 128, tile_k: 64, subgroups_m: 4}

  - op: conv
    shape: Bx32x32x1280x3x3x1280
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_32x32x16_I8, prefetch: 2, reorder: 0,
            tile_m: 32, tile_n: 320, tile_k: 160, subgroups_m: 1, subgroups_n: 5}
  - op: conv
    shape: Bx32x32x1280x3x3x2560
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_32x32x16_I8, prefetch: 2, reorder: 0,
            tile_m: 32, tile_n: 320, tile_k: 160, subgroups_m: 1, subgroups_n: 5}
  - op: conv
    shape: Bx64x64x1280x3x3x1280
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_32x32x16_I8, prefetch: 2, reorder: 0,
            tile_m: 64, tile_n: 320, tile_k: 160, subgroups_m: 1, subgroups_n: 5}
  - op: conv
    shape: Bx128x128x320x3x3x640
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 128, tile_n: 64, tile_k: 128, subgroups_m: 2, subgroups_n: 2}
  - op: conv
    shape: Bx128x128x640x3x3x640
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 128, tile_n: 128, tile_k: 32, subgroups_m: 2, subgroups_n: 2}
  - op: conv
    shape: Bx128x128x320x3x3x960
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_32x32x16_I8, prefetch: 2, reorder: 0,
            tile_m: 64, tile_n: 320, tile_k: 160, subgroups_m: 1, subgroups_n: 5}
  - op: conv
    shape: Bx128x128x320x3x3x320
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 128, tile_n: 64, tile_k: 32, subgroups_m: 1, subgroups_n: 2}

  - op: matmul
    shape: Bx1024x10240x1280
    dtype: i8
    transpose_b: true
    broadcast_rhs: true
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 128, tile_n: 320, tile_k: 128, subgroups_m: 4, subgroups_n: 2}
  - op: matmul
    shape: Bx1024x1280x5120
    dtype: i8
    transpose_b: true
    broadcast_rhs: true
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 128, tile_n: 80, tile_k: 256, subgroups_m: 4, subgroups_n: 1}
  - op: matmul
    shape: Bx1024x1280x1280
    dtype: i8
    transpose_b: true
    broadcast_rhs: true
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 64, tile_n: 160, tile_k: 128, subgroups_m: 2, subgroups_n: 2}
  - op: matmul
    shape: Bx4096x5120x640
    dtype: i8
    transpose_b: true
    broadcast_rhs: true
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 1,
            tile_m: 128, tile_n: 320, tile_k: 128, subgroups_m: 4, subgroups_n: 2}
  - op: matmul
    shape: Bx4096x640x640
    dtype: i8
    transpose_b: true
    broadcast_rhs: true
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 64, tile_n: 320, tile_k: 128, subgroups_m: 4, subgroups_n: 2}
  - op: matmul
    shape: Bx4096x640x2560
    dtype: i8
    transpose_b: true
    broadcast_rhs: true
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 64, tile_n: 160, tile_k: 128, subgroups_m: 4, subgroups_n: 1}

  # The projections into heads. Four were published with an N tile beyond the head size of 64, which
  # IREE cut down to 64.
  - op: contraction
    equation: bmk,hnk->bhmn
    shape: Bx20x1024x64x1280
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 64, tile_n: 64, tile_k: 128, subgroups_m: 2, subgroups_n: 2}
  - op: contraction
    equation: bmk,hnk->bhmn
    shape: Bx20x64x64x2048
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 16, tile_n: 64, tile_k: 128, subgroups_m: 1, subgroups_n: 4}
  - op: contraction
    equation: bmk,hnk->bhmn
    shape: Bx10x64x64x2048
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 16, tile_n: 64, tile_k: 128, subgroups_m: 1, subgroups_n: 4}
  - op: contraction
    equation: bmk,phnk->pbhmn
    shape: BxBx20x1024x64x1280
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_32x32x16_I8, prefetch: 2, reorder: 0,
            tile_m: 256, tile_n: 64, tile_k: 64, subgroups_m: 2, subgroups_n: 2}
  - op: contraction
    equation: bmk,phnk->pbhmn
    shape: BxBx20x64x64x2048
    dtype: i8
    knobs: {pipeline: VectorDistribute, intrinsic: MFMA_I32_16x16x32_I8, prefetch: 2, reorder: 0,
            tile_m: 32, tile_n: 64, tile_k: 256, subgroups_m: 2, subgroups_n: 2}
