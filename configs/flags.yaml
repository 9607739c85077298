# The compiler flags that `tuner search model --tune-flags` tries, alone and together. Each changes the dispatches.
# A flag is left out if the user's own flags name it or the flag that it is `part_of`, if the model has no op of the
# family that it `needs`, or if `backends` does not list the target's. The cost model cannot judge one that is `always` tuned.

- flag: --iree-opt-level=O3
# O3 without its fusions, which put a mask that is computed from data into attention, where no kernel takes it.
- flag: --iree-global-optimization-opt-level=O3
  part_of: --iree-opt-level
  needs: attention

# Fusions
- flag: --iree-dispatch-creation-enable-aggressive-fusion
- flag: --iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops
  needs: convolution
- flag: --iree-dispatch-creation-enable-fuse-horizontal-contractions
  needs: contraction
# By default, the CPU dequantises weights in a dispatch of their own.
- flag: --iree-dispatch-creation-block-matmul-producer-fusion=false
  needs: contraction
  backends: [cpu]
# From O1 on, a concatenation is transposed to its outermost axis, which copies a KV cache twice.
- flag: --iree-opt-outer-dim-concat=false

# Layouts
- flag: --iree-preprocessing-pass-pipeline=builtin.module(iree-preprocessing-convert-conv-to-channels-last)
  needs: convolution
- flag: --iree-opt-data-tiling
  needs: contraction
  backends: [cpu]
  always: true

- flag: --iree-dispatch-creation-enable-split-reduction
