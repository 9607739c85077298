# AMD Radeon RX 9070 XT (RDNA4). A compute unit here is a workgroup processor.
name: rx9070xt
backend: hip
arch: gfx1201
compiler_target: rx9070xt
device_names: [9070 XT]
dtypes: [f16, bf16, f32, f8E4M3FN, i8]

compute_units: 32
clock_mhz: 2970
simds_per_unit: 4
subgroup_size: 32
max_threads: 1024
max_waves_per_simd: 16
registers_per_simd_lane: 1536
max_registers: 256
shared_bytes: 65_536
shared_bytes_per_unit: 131_072
l2_bytes: 8_388_608
cache_bytes: 67_108_864
bandwidth_tbps: 0.64
peak_tflops: {f16: 195, bf16: 195, f32: 48.7, f8: 389, i8: 389}

intrinsics:
  - WMMAR4_F32_16x16x16_F16
  - WMMAR4_F32_16x16x16_BF16
  - WMMAR4_F32_16x16x16_F8E4M3FN
  - WMMAR4_I32_16x16x16_I8
