// A tuning spec for IREE. `tuner` rewrites only its own entries, between the marker lines.

module attributes {transform.with_named_sequence, iree_codegen.tuning_spec_with_default_entrypoint} {

  // `foreach_match` needs one pair. This one never matches, so the spec is valid with no entries.
  transform.named_sequence @match_nothing(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["tuner.nothing"] : !transform.any_op
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @apply_nothing(%op: !transform.any_op {transform.readonly}) {
    transform.yield
  }

// TUNING_SPEC_BEGIN DO NOT REMOVE

  // Entry attention_8x256x64x64x77_f16
  // Q(b, m, k1), K(b, k2, k1), V(b, k2, n) -> (b, m, n) with b=8, m=256, n=64, k1=64, k2=77
  // tuner: target=mi300x arch=gfx942 iree=3.14.0 source=unranked
  // knobs: pipeline=VectorDistribute intrinsic=VMFMA_F32_16x16x32_F16 intrinsic_pv=MFMA_F32_16x16x16_F16 tile_m=256 tile_n=32 tile_k=16 subgroups_m=8 subgroups_n=1 promote=kv prefetch=2 waves_per_eu=0 pad_shared=1
  // Generated without a search. The kernel never ran, so its numbers were not checked.
  transform.named_sequence @match_attention_8x256x64x64x77_f16(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["iree_linalg_ext.online_attention"] : !transform.any_op
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %query = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %query = tensor<8x256x64xf16> : !transform.any_value
    %key = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %key = tensor<8x77x64xf16> : !transform.any_value
    %value = transform.get_operand %op[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %value = tensor<8x77x64xf16> : !transform.any_value
    transform.include @attention_8x256x64x64x77_f16_layout failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @attention_8x256x64x64x77_f16_layout(%op: !transform.any_op {transform.readonly}) {
    %found = transform.structured.match attributes {indexing_maps = [
      affine_map<(b, m, n, k1, k2) -> (b, m, k1)>,
      affine_map<(b, m, n, k1, k2) -> (b, k2, k1)>,
      affine_map<(b, m, n, k1, k2) -> (b, k2, n)>,
      affine_map<(b, m, n, k1, k2) -> ()>,
      affine_map<(b, m, n, k1, k2) -> (b, m, n)>,
      affine_map<(b, m, n, k1, k2) -> (b, m)>,
      affine_map<(b, m, n, k1, k2) -> (b, m)>
    ]} in %op : (!transform.any_op) -> !transform.any_op
    %count = transform.num_associations %found : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @apply_attention_8x256x64x64x77_f16(%op: !transform.any_op {transform.readonly}) {
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_gpu.lowering_config<{
        workgroup = [1, 256, 32, 0, 0],
        reduction = [0, 0, 0, 0, 16],
        promote_operands = [1, 2]
      }>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_gpu.pipeline<VectorDistribute> workgroup_size = [512, 1, 1] subgroup_size = 64, {
          gpu_pipeline_options = #iree_gpu.pipeline_options<prefetch_num_stages = 2>,
          iree_codegen.denormal_fp_math_f32 = #iree_codegen.denormal_fp_math<"preserve-sign">
        }>
    > -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    %matmuls = transform.param.constant {
      qk_attrs = {lowering_config = #iree_gpu.lowering_config<{
        mma_kind = #iree_gpu.virtual_mma_layout<VMFMA_F32_16x16x32_F16, col_major = true>,
        subgroup_basis = [[1, 8, 1, 1, 1], [0, 1, 3, 4]],
        promote_operands = [1]
      }>},
      pv_attrs = {lowering_config = #iree_gpu.lowering_config<{
        mma_kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16, col_major = true>,
        subgroup_basis = [[1, 8, 1, 1, 1], [0, 1, 2, 4]],
        promote_operands = [1]
      }>}
    } -> !transform.any_param
    transform.annotate %op "decomposition_config" = %matmuls : !transform.any_op, !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" : !transform.any_op
    transform.yield
  }
  // End of attention_8x256x64x64x77_f16

  // Entry matmul_128x128x256_f16_f32
  // A(m, k), B(k, n) -> (m, n) with m=128, n=128, k=256
  // tuner: target=mi300x arch=gfx942 iree=3.14.0 source=unranked
  // knobs: pipeline=TileAndFuse intrinsic=MFMA_F32_16x16x16_F16 tile_m=16 tile_n=16 tile_k=64 subgroups_m=1 subgroups_n=1 prefetch=2 reorder=0 pad_shared=1 waves_per_eu=0
  // Generated without a search. The kernel never ran, so its numbers were not checked.
  transform.named_sequence @match_matmul_128x128x256_f16_f32(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %batch, %m, %n, %k = transform.iree.match.contraction %op,
      lhs_type = f16, rhs_type = f16, output_type = f32,
      indexing_maps = [
        affine_map<(m, n, k) -> (m, k)>,
        affine_map<(m, n, k) -> (k, n)>,
        affine_map<(m, n, k) -> (m, n)>
      ] : !transform.any_op -> !transform.param<i64>
    transform.iree.match.dims_equal %m, [128] : !transform.param<i64>
    transform.iree.match.dims_equal %n, [128] : !transform.param<i64>
    transform.iree.match.dims_equal %k, [256] : !transform.param<i64>
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @apply_matmul_128x128x256_f16_f32(%op: !transform.any_op {transform.readonly}) {
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_gpu.lowering_config<{
        mma_kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>,
        workgroup = [16, 16, 0],
        subgroup = [1, 1, 0],
        reduction = [0, 0, 4],
        promote_operands = [0, 1]
      }>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [64, 1, 1] subgroup_size = 64, {
          gpu_pipeline_options = #iree_gpu.pipeline_options<prefetch_num_stages = 2>
        }>
    > -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" : !transform.any_op
    transform.yield
  }
  // End of matmul_128x128x256_f16_f32

// TUNING_SPEC_END DO NOT REMOVE

//===----------------------------------------------------------------------===//
// Entry point
//===----------------------------------------------------------------------===//

  transform.named_sequence @__kernel_config(%function: !transform.any_op {transform.consumed})
      -> !transform.any_op attributes {iree_codegen.tuning_spec_entrypoint} {
    %configured = transform.foreach_match in %function
        @match_nothing -> @apply_nothing

        // TUNING_MATCH_BEGIN DO NOT REMOVE
        , @match_attention_8x256x64x64x77_f16 -> @apply_attention_8x256x64x64x77_f16
        , @match_matmul_128x128x256_f16_f32 -> @apply_matmul_128x128x256_f16_f32
        // TUNING_MATCH_END DO NOT REMOVE
      : (!transform.any_op) -> !transform.any_op
    transform.yield %configured : !transform.any_op
  }
}
