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

  // Entry attention_20x4096x64x64x4096_f16
  // Q(b, m, k1), K(b, k2, k1), V(b, k2, n) -> (b, m, n) with b=20, m=4096, n=64, k1=64, k2=4096
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=1182.8 tuned_us=701.3
  // knobs: pipeline=VectorDistribute intrinsic=NV_MMA_SYNC_F32_16x8x16_F16 intrinsic_pv=NV_MMA_SYNC_F32_16x8x16_F16 tile_m=64 tile_n=64 tile_k=64 subgroups_m=4 subgroups_n=1 promote=kv prefetch=2 pad_shared=1
  transform.named_sequence @match_attention_20x4096x64x64x4096_f16(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["iree_linalg_ext.online_attention"] : !transform.any_op
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %query = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %query = tensor<20x4096x64xf16> : !transform.any_value
    %key = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %key = tensor<20x4096x64xf16> : !transform.any_value
    %value = transform.get_operand %op[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %value = tensor<20x4096x64xf16> : !transform.any_value
    transform.include @attention_20x4096x64x64x4096_f16_layout failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @attention_20x4096x64x64x4096_f16_layout(%op: !transform.any_op {transform.readonly}) {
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

  transform.named_sequence @apply_attention_20x4096x64x64x4096_f16(%op: !transform.any_op {transform.readonly}) {
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_gpu.lowering_config<{
        workgroup = [1, 64, 64, 0, 0],
        reduction = [0, 0, 0, 0, 64],
        promote_operands = [1, 2]
      }>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_gpu.pipeline<VectorDistribute> workgroup_size = [128, 1, 1] subgroup_size = 32, {
          gpu_pipeline_options = #iree_gpu.pipeline_options<prefetch_num_stages = 2>,
          iree_codegen.denormal_fp_math_f32 = #iree_codegen.denormal_fp_math<"preserve-sign">
        }>
    > -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    %matmuls = transform.param.constant {
      qk_attrs = {lowering_config = #iree_gpu.lowering_config<{
        mma_kind = #iree_gpu.mma_layout<NV_MMA_SYNC_F32_16x8x16_F16>,
        subgroup_basis = [[1, 4, 1, 1, 1], [0, 1, 3, 4]],
        promote_operands = [1]
      }>},
      pv_attrs = {lowering_config = #iree_gpu.lowering_config<{
        mma_kind = #iree_gpu.mma_layout<NV_MMA_SYNC_F32_16x8x16_F16>,
        subgroup_basis = [[1, 4, 1, 1, 1], [0, 1, 2, 4]],
        promote_operands = [1]
      }>}
    } -> !transform.any_param
    transform.annotate %op "decomposition_config" = %matmuls : !transform.any_op, !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" : !transform.any_op
    transform.yield
  }
  // End of attention_20x4096x64x64x4096_f16

// TUNING_SPEC_END DO NOT REMOVE

//===----------------------------------------------------------------------===//
// Entry point
//===----------------------------------------------------------------------===//

  transform.named_sequence @__kernel_config(%function: !transform.any_op {transform.consumed})
      -> !transform.any_op attributes {iree_codegen.tuning_spec_entrypoint} {
    %configured = transform.foreach_match in %function
        @match_nothing -> @apply_nothing

        // TUNING_MATCH_BEGIN DO NOT REMOVE
        , @match_attention_20x4096x64x64x4096_f16 -> @apply_attention_20x4096x64x64x4096_f16
        // TUNING_MATCH_END DO NOT REMOVE
      : (!transform.any_op) -> !transform.any_op
    transform.yield %configured : !transform.any_op
  }
}
