# AMD Radeon RX 7900 XTX (RDNA3). A compute unit here is a workgroup processor.
name: rx7900xtx
backend: hip
arch: gfx1100
compiler_target: rx7900xtx
device_names: [7900 XTX]
dtypes: [f16, bf16, f32, i8]

compute_units: 48
clock_mhz: 2500
simds_per_unit: 4
subgroup_size: 32
max_threads: 1024
max_waves_per_simd: 16
registers_per_simd_lane: 1536
max_registers: 256
shared_bytes: 65_536
shared_bytes_per_unit: 131_072
l2_bytes: 6_291_456
cache_bytes: 100_663_296
bandwidth_tbps: 0.96
peak_tflops: {f16: 123, bf16: 123, f32: 61.4, i8: 123}

intrinsics:
  - WMMAR3_F32_16x16x16_F16
  - WMMAR3_F32_16x16x16_BF16
  - WMMAR3_I32_16x16x16_I8
