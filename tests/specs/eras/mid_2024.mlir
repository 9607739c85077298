// The syntax of mid-2024: input types first in an intrinsic's name, one list of tile sizes, attention by script.
#wide = #iree_gpu.mma_layout<MFMA_F16_32x32x8_F32>

module attributes { transform.with_named_sequence } {
  transform.named_sequence @flash(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["iree_linalg_ext.attention"]} in %root : (!transform.any_op) -> !transform.any_op
    %block, %grid = transform.structured.tile_using_forall %op tile_sizes [1, 64, 0, 0, 0]
      (mapping = [#gpu.block<x>, #gpu.block<y>]) : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %step, %loop = transform.structured.tile_using_for %block tile_sizes [0, 0, 0, 32, 0]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %staged, %k, %v = transform.iree.promote_operands %step [1, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.structured.tile_using_forall %staged tile_sizes [0, 32, 0, 0, 0] (mapping = [#gpu.warp<linear_dim_0>])
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.iree.map_nested_forall_to_gpu_threads %root workgroup_dims = [64, 2, 1] subgroup_size = 64 : (!transform.any_op) -> ()
    %mma = transform.param.constant #wide -> !transform.any_param
    transform.iree.set_contraction_layout_attributes %root, %mma : !transform.any_op, !transform.any_param
    transform.iree.reduce_shared_memory_bank_conflicts %root : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @use_flash(%op: !transform.any_op {transform.readonly}) {
    %function = transform.get_parent_op %op {op_name = "func.func"} : (!transform.any_op) -> !transform.any_op
    %info = transform.param.constant #iree_codegen.translation_info<TransformDialectCodegen codegen_spec = @flash,
      {llvm_func_attrs = {"amdgpu-waves-per-eu" = "2", "denormal-fp-math-f32" = "preserve-sign"}}> -> !transform.any_param
    transform.annotate %function "translation_info" = %info : !transform.any_op, !transform.any_param
    transform.yield
  }

  transform.named_sequence @match_any_attention(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["iree_linalg_ext.attention"] : !transform.any_op
    %query = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %query = tensor<?x?x?xf16> : !transform.any_value
    transform.iree.match.dim_is_multiple_of %query[2], 32 : !transform.any_value
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @configure(%op: !transform.any_op {transform.readonly}, %info: !transform.any_param {transform.readonly}) {
    transform.annotate %op "compilation_info" = %info : !transform.any_op, !transform.any_param
    transform.yield
  }

  transform.named_sequence @match_conv(%op: !transform.any_op {transform.readonly}) -> (!transform.any_op, !transform.any_param) {
    %ins, %outs = transform.iree.match.cast_compatible_dag_from_root %op {
    ^bb0(%image: tensor<?x18x34x64xi8>, %filter: tensor<3x3x64x96xi8>, %sum: tensor<?x16x32x96xi32>):
      %conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
        ins(%image, %filter : tensor<?x18x34x64xi8>, tensor<3x3x64x96xi8>) outs(%sum : tensor<?x16x32x96xi32>) -> tensor<?x16x32x96xi32>
    } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
    %info = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = [[1, 1, 32, 96, 1, 1, 32]]>,
      translation_info = #iree_codegen.translation_info<LLVMGPUVectorDistribute workgroup_size = [192, 1, 1] subgroup_size = 64,
        {mma_schedule = #iree_gpu.mma_schedule<intrinsic = #iree_gpu.mma_layout<MFMA_I8_32x32x16_I32>,
                                               subgroup_m_count = 1, subgroup_n_count = 3>, prefetch_shared_memory}>
    > -> !transform.any_param
    transform.yield %op, %info : !transform.any_op, !transform.any_param
  }

  transform.named_sequence @is_mmt(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    %ins, %outs = transform.iree.match.cast_compatible_dag_from_root %op {
    ^bb0(%a: tensor<?x?xf16>, %b: tensor<?x?xf16>, %c: tensor<?x?xf32>):
      %product = linalg.matmul_transpose_b ins(%a, %b : tensor<?x?xf16>, tensor<?x?xf16>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
    } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
    transform.yield %op : !transform.any_op
  }

  // Its tile is wider than the op.
  transform.named_sequence @match_narrow_mmt(%op: !transform.any_op {transform.readonly}) -> (!transform.any_op, !transform.any_param) {
    %mmt = transform.include @is_mmt failures(propagate) (%op) : (!transform.any_op) -> !transform.any_op
    %a = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    %b = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %a = tensor<256x128xf16> : !transform.any_value
    transform.iree.match.cast_compatible_type %b = tensor<64x128xf16> : !transform.any_value
    %info = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = [[32, 160, 32]]>,
      translation_info = #iree_codegen.translation_info<LLVMGPUVectorDistribute workgroup_size = [128, 2, 1] subgroup_size = 64,
        {mma_schedule = #iree_gpu.mma_schedule<intrinsic = #iree_gpu.mma_layout<MFMA_F16_16x16x16_F32>,
                                               subgroup_m_count = 2, subgroup_n_count = 2>, reorder_workgroups = "transpose"}>
    > -> !transform.any_param
    transform.yield %op, %info : !transform.any_op, !transform.any_param
  }

  transform.named_sequence @match_softmax(%op: !transform.any_op {transform.readonly}) -> (!transform.any_op, !transform.any_param) {
    transform.match.operation_name %op ["linalg.softmax"] : !transform.any_op
    %info = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = [[1], [0, 512]]>,
      translation_info = #iree_codegen.translation_info<LLVMGPUWarpReduction workgroup_size = [64, 1, 1]>> -> !transform.any_param
    transform.yield %op, %info : !transform.any_op, !transform.any_param
  }

  transform.named_sequence @match_retired(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["iree_linalg_ext.attention"] : !transform.any_op
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @__kernel_config(%root: !transform.any_op {transform.consumed}) {
    transform.foreach_match in %root
        // @match_retired -> @use_flash,
        @match_any_attention -> @use_flash,
        @match_conv -> @configure,
        @match_softmax -> @configure,
        @match_narrow_mmt -> @configure
      : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}
