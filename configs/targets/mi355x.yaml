# AMD Instinct MI355X (CDNA4)
name: mi355x
backend: hip
arch: gfx950
compiler_target: mi355x
device_names: [MI355X]
dtypes: [f16, bf16, f32, f8E4M3FN, i8]

compute_units: 256
clock_mhz: 2400
simds_per_unit: 4
subgroup_size: 64
max_threads: 1024
max_waves_per_simd: 8
registers_per_simd_lane: 512
max_registers: 512
shared_bytes: 163_840
shared_bytes_per_unit: 163_840
l2_bytes: 4_194_304
cache_bytes: 268_435_456
bandwidth_tbps: 8.0
peak_tflops: {f16: 2500, bf16: 2500, f32: 157.3, f8: 5000, i8: 5000}

intrinsics:
  - MFMA_F32_16x16x32_F16
  - MFMA_F32_32x32x16_F16
  - MFMA_F32_16x16x16_F16
  - MFMA_F32_32x32x8_F16
  - MFMA_F32_16x16x32_BF16
  - MFMA_F32_32x32x16_BF16
  - MFMA_F32_16x16x16_BF16
  - MFMA_F32_32x32x8_BF16
  - MFMA_F32_16x16x4_F32
  - MFMA_F32_16x16x128_F8E4M3FN
  - MFMA_F32_32x32x64_F8E4M3FN
  - MFMA_F32_16x16x32_F8E4M3FN
  - MFMA_F32_32x32x16_F8E4M3FN
  - MFMA_I32_16x16x64_I8
  - MFMA_I32_32x32x32_I8
  - MFMA_I32_16x16x32_I8
  - MFMA_I32_32x32x16_I8
