# The host's processor. The figures are nominal: they only order candidates before they are measured.
name: cpu
backend: cpu
arch: cpu
compiler_target: host
dtypes: [f16, bf16, f32, f8E4M3FN, i8]

compute_units: 8
clock_mhz: 3000
l2_bytes: 1_048_576
cache_bytes: 67_108_864
bandwidth_tbps: 0.05
peak_tflops: {}
