// The syntax of early 2025, as a tool linked it: nested modules, quoted symbols and subgroup counts.
module attributes {transform.with_named_sequence} {
  module @first attributes {transform.with_named_sequence} {
    transform.named_sequence @set(%arg0: !transform.any_op {transform.readonly}, %arg1: !transform.any_param {transform.readonly}) {
      transform.annotate %arg0 "compilation_info" = %arg1 : !transform.any_op, !transform.any_param
      transform.yield
    }
    transform.named_sequence @"match_main$async-0"(%arg0: !transform.any_op {transform.readonly}) -> (!transform.any_op, !transform.any_param) {
      %inputs, %outputs = transform.iree.match.cast_compatible_dag_from_root %arg0 {
      ^bb0(%arg1: tensor<2x128x256xbf16>, %arg2: tensor<192x256xbf16>, %arg3: tensor<2x128x192xf32>):
        %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%arg1, %arg2 : tensor<2x128x256xbf16>, tensor<192x256xbf16>) outs(%arg3 : tensor<2x128x192xf32>) {
        ^bb0(%a: bf16, %b: bf16, %c: f32):
          %2 = arith.extf %a : bf16 to f32
          %3 = arith.extf %b : bf16 to f32
          %4 = arith.mulf %2, %3 : f32
          %5 = arith.addf %c, %4 : f32
          linalg.yield %5 : f32
        } -> tensor<2x128x192xf32>
      } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
      %0 = transform.param.constant #iree_codegen.compilation_info<lowering_config = #iree_gpu.lowering_config<{mma_kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_BF16>, promote_operands = [0, 1], reduction = [0, 0, 0, 2], subgroup = [1, 2, 3, 0], subgroup_m_count = 2 : i64, subgroup_n_count = 1 : i64, workgroup = [1, 64, 48, 0]}>, translation_info = <pipeline = LLVMGPUTileAndFuse workgroup_size = [128, 1, 1] subgroup_size = 64, {gpu_pipeline_options = #iree_gpu.pipeline_options<prefetch_shared_memory = true, no_reduce_shared_memory_bank_conflicts = false>}>> -> !transform.any_param
      transform.yield %arg0, %0 : !transform.any_op, !transform.any_param
    }
    transform.named_sequence @entry(%arg0: !transform.any_op {transform.consumed}) -> !transform.any_op attributes {iree_codegen.tuning_spec_entrypoint} {
      %updated = transform.foreach_match in %arg0 @"match_main$async-0" -> @set : (!transform.any_op) -> !transform.any_op
      transform.yield %updated : !transform.any_op
    }
  }
  module @second attributes {transform.with_named_sequence} {
    transform.named_sequence @set(%arg0: !transform.any_op {transform.readonly}, %arg1: !transform.any_param {transform.readonly}) {
      transform.annotate %arg0 "compilation_info" = %arg1 : !transform.any_op, !transform.any_param
      transform.yield
    }
    transform.named_sequence @match_strided_conv(%arg0: !transform.any_op {transform.readonly}) -> (!transform.any_op, !transform.any_param) {
      %0:8 = transform.iree.match.convolution %arg0, lhs_type = f16, rhs_type = f16, output_type = f32
        {indexing_maps = [affine_map<(n, h, w, f, y, x, c) -> (n, h * 2 + y, w * 2 + x, c)>,
                          affine_map<(n, h, w, f, y, x, c) -> (f, y, x, c)>,
                          affine_map<(n, h, w, f, y, x, c) -> (n, h, w, f)>]} : !transform.any_op -> !transform.param<i64>
      transform.iree.match.dims_equal %0#0, [2] : !transform.param<i64>
      transform.iree.match.dims_equal %0#1, [8, 32] : !transform.param<i64>
      transform.iree.match.dims_equal %0#2, [64] : !transform.param<i64>
      transform.iree.match.dims_equal %0#3, [3, 3] : !transform.param<i64>
      transform.iree.match.dims_equal %0#4, [32] : !transform.param<i64>
      %1 = transform.param.constant #iree_codegen.compilation_info<lowering_config = #iree_gpu.lowering_config<{mma_kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>, promote_operands = [0, 1], reduction = [0, 0, 0, 0, 2], subgroup = [1, 1, 1, 2, 0], workgroup = [1, 1, 32, 32, 0]}>, translation_info = <pipeline = LLVMGPUTileAndFuse workgroup_size = [128, 1, 1] subgroup_size = 64, {gpu_pipeline_options = #iree_gpu.pipeline_options<prefetch_shared_memory = true, use_igemm_convolution = true>}>> -> !transform.any_param
      transform.yield %arg0, %1 : !transform.any_op, !transform.any_param
    }
    transform.named_sequence @entry(%arg0: !transform.any_op {transform.consumed}) -> !transform.any_op attributes {iree_codegen.tuning_spec_entrypoint} {
      %updated = transform.foreach_match in %arg0 @match_strided_conv -> @set : (!transform.any_op) -> !transform.any_op
      transform.yield %updated : !transform.any_op
    }
  }
}
