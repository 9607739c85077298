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

  // Entry reduction_8192x640_f16_f32_c5bd47
  // input(m, k) -> (m) with m=8192, k=640
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=7.7 tuned_us=5.5 checked_on=device
  // knobs: pipeline=Reduction tile_m=32 tile_k=32 subgroups_m=4 subgroups_k=1 thread_m=1 thread_k=8
  transform.named_sequence @match_reduction_8192x640_f16_f32_c5bd47(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["linalg.generic"] : !transform.any_op
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    transform.include @reduction_8192x640_f16_f32_c5bd47_stages failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @reduction_8192x640_f16_f32_c5bd47_stages(%op: !transform.any_op {transform.readonly}) {
    // The dispatch consists of these generics, and of fills.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %function ["func.func"] : !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %generics_found = transform.num_associations %generics : (!transform.any_op) -> !transform.param<i64>
    %generics_wanted = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %generics_found, %generics_wanted : !transform.param<i64>
    %op0 = transform.split_handle %generics : (!transform.any_op) -> (!transform.any_op)
    transform.include @reduction_8192x640_f16_f32_c5bd47_among failures(propagate) (%op, %op0) : (!transform.any_op, !transform.any_op) -> ()

    %op0_maps = transform.structured.match attributes {indexing_maps = [
      affine_map<(m, k) -> (m, k)>,
      affine_map<(m, k) -> (m)>
    ]} in %op0 : (!transform.any_op) -> !transform.any_op
    transform.include @reduction_8192x640_f16_f32_c5bd47_among failures(propagate) (%op0, %op0_maps) : (!transform.any_op, !transform.any_op) -> ()
    %op0_in0 = transform.get_operand %op0[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op0_in0 = tensor<8192x640xf16> : !transform.any_value
    %op0_out1 = transform.get_operand %op0[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op0_out1 = tensor<8192xf32> : !transform.any_value
    %op0_yield = transform.structured.match ops{["linalg.yield"]} in %op0 : (!transform.any_op) -> !transform.any_op
    %op0_totals = transform.get_operand %op0_yield[all] : (!transform.any_op) -> !transform.any_value
    %op0_combiner = transform.get_defining_op %op0_totals : (!transform.any_value) -> !transform.any_op
    transform.include @reduction_8192x640_f16_f32_c5bd47_single failures(propagate) (%op0_combiner) : (!transform.any_op) -> ()
    transform.match.operation_name %op0_combiner ["arith.addf"] : !transform.any_op

    %tiled = transform.structured.match interface{TilingInterface} in %function : (!transform.any_op) -> !transform.any_op
    %fills = transform.structured.match ops{["linalg.fill"]} in %function : (!transform.any_op) -> !transform.any_op
    %known = transform.merge_handles %generics, %fills : !transform.any_op
    transform.include @reduction_8192x640_f16_f32_c5bd47_among failures(propagate) (%tiled, %known) : (!transform.any_op, !transform.any_op) -> ()
    %stores = transform.structured.match ops{["iree_tensor_ext.dispatch.tensor.store", "iree_codegen.store_to_buffer"]} in %function
      : (!transform.any_op) -> !transform.any_op
    %stores_found = transform.num_associations %stores : (!transform.any_op) -> !transform.param<i64>
    %stores_wanted = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %stores_found, %stores_wanted : !transform.param<i64>
    transform.yield
  }

  // Fails unless the second ops include the first.
  transform.named_sequence @reduction_8192x640_f16_f32_c5bd47_among(
      %first: !transform.any_op {transform.readonly}, %second: !transform.any_op {transform.readonly}) {
    %either = transform.merge_handles deduplicate %first, %second : !transform.any_op
    %in_either = transform.num_associations %either : (!transform.any_op) -> !transform.param<i64>
    %in_second = transform.num_associations %second : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %in_either, %in_second : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @reduction_8192x640_f16_f32_c5bd47_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @apply_reduction_8192x640_f16_f32_c5bd47(%op: !transform.any_op {transform.readonly}) {
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_gpu.lowering_config<{
        workgroup = [32, 0],
        partial_reduction = [0, 32],
        thread = [0, 8],
        subgroup_basis = [[4, 1], [0, 1]],
        lane_basis = [[8, 4], [0, 1]]
      }>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_gpu.pipeline<VectorDistribute> workgroup_size = [128, 1, 1] subgroup_size = 32>
    > -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" : !transform.any_op
    transform.yield
  }
  // End of reduction_8192x640_f16_f32_c5bd47

  // Entry reduction_8192x640_f16_f32_9c69a1
  // input(m, k) -> (m) with m=8192, k=640
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=8.9 tuned_us=6.7 checked_on=device
  // knobs: pipeline=Reduction tile_m=8 tile_k=64 subgroups_m=8 subgroups_k=1 thread_m=1 thread_k=2
  transform.named_sequence @match_reduction_8192x640_f16_f32_9c69a1(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["linalg.generic"] : !transform.any_op
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    transform.include @reduction_8192x640_f16_f32_9c69a1_stages failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @reduction_8192x640_f16_f32_9c69a1_stages(%op: !transform.any_op {transform.readonly}) {
    // The dispatch consists of these generics, and of fills.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %function ["func.func"] : !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %generics_found = transform.num_associations %generics : (!transform.any_op) -> !transform.param<i64>
    %generics_wanted = transform.param.constant 2 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %generics_found, %generics_wanted : !transform.param<i64>
    %op0, %op1 = transform.split_handle %generics : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.include @reduction_8192x640_f16_f32_9c69a1_among failures(propagate) (%op, %op0) : (!transform.any_op, !transform.any_op) -> ()

    %op0_maps = transform.structured.match attributes {indexing_maps = [
      affine_map<(m, k) -> (m, k)>,
      affine_map<(m, k) -> (m)>,
      affine_map<(m, k) -> (m)>
    ]} in %op0 : (!transform.any_op) -> !transform.any_op
    transform.include @reduction_8192x640_f16_f32_9c69a1_among failures(propagate) (%op0, %op0_maps) : (!transform.any_op, !transform.any_op) -> ()
    %op0_in0 = transform.get_operand %op0[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op0_in0 = tensor<8192x640xf16> : !transform.any_value
    %op0_in1 = transform.get_operand %op0[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op0_in1 = tensor<8192xf32> : !transform.any_value
    %op0_out2 = transform.get_operand %op0[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op0_out2 = tensor<8192xf32> : !transform.any_value
    %op0_yield = transform.structured.match ops{["linalg.yield"]} in %op0 : (!transform.any_op) -> !transform.any_op
    %op0_totals = transform.get_operand %op0_yield[all] : (!transform.any_op) -> !transform.any_value
    %op0_combiner = transform.get_defining_op %op0_totals : (!transform.any_value) -> !transform.any_op
    transform.include @reduction_8192x640_f16_f32_9c69a1_single failures(propagate) (%op0_combiner) : (!transform.any_op) -> ()
    transform.match.operation_name %op0_combiner ["arith.addf"] : !transform.any_op

    %op1_maps = transform.structured.match attributes {indexing_maps = [
      affine_map<(m, k) -> (m, k)>,
      affine_map<(m, k) -> (m)>,
      affine_map<(m, k) -> (m)>,
      affine_map<(m, k) -> (k)>,
      affine_map<(m, k) -> (k)>,
      affine_map<(m, k) -> (m, k)>
    ]} in %op1 : (!transform.any_op) -> !transform.any_op
    transform.include @reduction_8192x640_f16_f32_9c69a1_among failures(propagate) (%op1, %op1_maps) : (!transform.any_op, !transform.any_op) -> ()
    %op1_in0 = transform.get_operand %op1[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op1_in0 = tensor<8192x640xf16> : !transform.any_value
    %op1_in1 = transform.get_operand %op1[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op1_in1 = tensor<8192xf32> : !transform.any_value
    %op1_in2 = transform.get_operand %op1[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op1_in2 = tensor<8192xf32> : !transform.any_value
    %op1_in3 = transform.get_operand %op1[3] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op1_in3 = tensor<640xf16> : !transform.any_value
    %op1_in4 = transform.get_operand %op1[4] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op1_in4 = tensor<640xf16> : !transform.any_value
    %op1_out5 = transform.get_operand %op1[5] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op1_out5 = tensor<8192x640xf16> : !transform.any_value
    %op1_from2 = transform.get_producer_of_operand %op1[2] : (!transform.any_op) -> !transform.any_op
    transform.include @reduction_8192x640_f16_f32_9c69a1_among failures(propagate) (%op1_from2, %op0) : (!transform.any_op, !transform.any_op) -> ()

    %tiled = transform.structured.match interface{TilingInterface} in %function : (!transform.any_op) -> !transform.any_op
    %fills = transform.structured.match ops{["linalg.fill"]} in %function : (!transform.any_op) -> !transform.any_op
    %known = transform.merge_handles %generics, %fills : !transform.any_op
    transform.include @reduction_8192x640_f16_f32_9c69a1_among failures(propagate) (%tiled, %known) : (!transform.any_op, !transform.any_op) -> ()
    %stores = transform.structured.match ops{["iree_tensor_ext.dispatch.tensor.store", "iree_codegen.store_to_buffer"]} in %function
      : (!transform.any_op) -> !transform.any_op
    %stores_found = transform.num_associations %stores : (!transform.any_op) -> !transform.param<i64>
    %stores_wanted = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %stores_found, %stores_wanted : !transform.param<i64>
    transform.yield
  }

  // Fails unless the second ops include the first.
  transform.named_sequence @reduction_8192x640_f16_f32_9c69a1_among(
      %first: !transform.any_op {transform.readonly}, %second: !transform.any_op {transform.readonly}) {
    %either = transform.merge_handles deduplicate %first, %second : !transform.any_op
    %in_either = transform.num_associations %either : (!transform.any_op) -> !transform.param<i64>
    %in_second = transform.num_associations %second : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %in_either, %in_second : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @reduction_8192x640_f16_f32_9c69a1_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @apply_reduction_8192x640_f16_f32_9c69a1(%op: !transform.any_op {transform.readonly}) {
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_gpu.lowering_config<{
        workgroup = [8, 0],
        partial_reduction = [0, 64],
        thread = [0, 2],
        subgroup_basis = [[8, 1], [0, 1]],
        lane_basis = [[1, 32], [0, 1]]
      }>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_gpu.pipeline<VectorDistribute> workgroup_size = [256, 1, 1] subgroup_size = 32>
    > -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %op0, %op1 = transform.split_handle %generics
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %config1 = transform.param.constant #iree_gpu.lowering_config<{
      serial = [0, 64],
      thread = [0, 2],
      subgroup_basis = [[8, 1], [0, 1]],
      lane_basis = [[1, 32], [0, 1]]
    }> -> !transform.any_param
    transform.annotate %op1 "lowering_config" = %config1 : !transform.any_op, !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" : !transform.any_op
    transform.yield
  }
  // End of reduction_8192x640_f16_f32_9c69a1

  // Entry contraction_2x10x4096x64x640_f16_f32_d3f679
  // A(m0, m1, k), B(n0, n1, k) -> (m0, n0, m1, n1) with m0=2, n0=10, m1=4096, n1=64, k=640
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=61.5 tuned_us=13.1 checked_on=device
  // knobs: pipeline=Kernel tile_m=128 tile_n=160 tile_k=64 subgroups_m=8 thread_n=8 stages=6 ping_pong=0 occupancy=1 split_k=1 producers=1
  transform.named_sequence @match_contraction_2x10x4096x64x640_f16_f32_d3f679(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %batch, %m, %n, %k = transform.iree.match.contraction %op,
      lhs_type = f16, rhs_type = f16, output_type = f32,
      indexing_maps = [
        affine_map<(m0, n0, m1, n1, k) -> (m0, m1, k)>,
        affine_map<(m0, n0, m1, n1, k) -> (n0, n1, k)>,
        affine_map<(m0, n0, m1, n1, k) -> (m0, n0, m1, n1)>
      ] : !transform.any_op -> !transform.param<i64>
    transform.iree.match.dims_equal %m, [2, 4096] : !transform.param<i64>
    transform.iree.match.dims_equal %n, [10, 64] : !transform.param<i64>
    transform.iree.match.dims_equal %k, [640] : !transform.param<i64>
    %lhs = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %lhs = tensor<2x4096x640xf16> : !transform.any_value
    %rhs = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %rhs = tensor<10x64x640xf16> : !transform.any_value
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @contraction_2x10x4096x64x640_f16_f32_d3f679_plain(%op: !transform.any_op {transform.readonly}) {
    // The op is in no loop, and its inputs come straight from memory.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %function ["func.func"] : !transform.any_op
    %lhs = transform.get_producer_of_operand %op[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %lhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    %rhs = transform.get_producer_of_operand %op[1] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %rhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    // The sums start from zero.
    %fill = transform.get_producer_of_operand %op[2] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %fill ["linalg.fill"] : !transform.any_op
    %start = transform.get_producer_of_operand %fill[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %start ["arith.constant"] : !transform.any_op
    %start_zero = transform.structured.match attributes {value = 0.0 : f32} in %start : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_single failures(propagate) (%start_zero) : (!transform.any_op) -> ()
    // The body adds up products, and does nothing else but widen their factors.
    transform.match.structured failures(propagate) %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it contraction = ["arith.mulf", "arith.addf"] : !transform.any_op
    }
    %steps = transform.structured.match in %op : (!transform.any_op) -> !transform.any_op
    %plain = transform.structured.match ops{["arith.extf", "arith.mulf", "arith.addf", "linalg.yield"]} in %op
      : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_among failures(propagate) (%steps, %plain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %multiply = transform.structured.match ops{["arith.mulf"]} in %op : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_single failures(propagate) (%multiply) : (!transform.any_op) -> ()
    %product = transform.get_result %multiply[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %product = f32 : !transform.any_value
    transform.yield
  }

  transform.named_sequence @contraction_2x10x4096x64x640_f16_f32_d3f679_consumers(%op: !transform.any_op {transform.readonly}) {
    %user = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_single failures(propagate) (%user) : (!transform.any_op) -> ()
    transform.match.operation_name %user
      ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
    // Every other generic is elementwise and has one use, so a chain of them leads to the one store.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %chain = transform.foreach %generics : !transform.any_op -> !transform.any_op {
    ^bb0(%generic: !transform.any_op):
      %passed = transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_if_elementwise failures(propagate) (%generic) : (!transform.any_op) -> !transform.any_op
      transform.yield %passed : !transform.any_op
    }
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_among failures(propagate) (%generics, %chain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_single failures(propagate) (%store) : (!transform.any_op) -> ()
    // All else that the chain reads is a constant or is in memory.
    %operands = transform.get_operand %chain[all] : (!transform.any_op) -> !transform.any_value
    %sources = transform.get_defining_op %operands : (!transform.any_value) -> !transform.any_op
    %allowed = transform.structured.match
      ops{["linalg.generic", "iree_codegen.load_from_buffer", "arith.constant", "tensor.empty"]} in %function
      : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_among failures(propagate) (%sources, %allowed, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @contraction_2x10x4096x64x640_f16_f32_d3f679_if_elementwise(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    // A sequence that fails yields no op, and the one around it silences the failure.
    %silent = transform.sequence %op : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%tried: !transform.any_op):
      %passed = transform.sequence %tried : !transform.any_op -> !transform.any_op failures(propagate) {
      ^bb0(%generic: !transform.any_op):
        %init = transform.match.structured failures(propagate) %generic : (!transform.any_op) -> !transform.any_op {
        ^bb0(%it: !transform.any_op):
          transform.match.structured.dim %it[all] parallel : !transform.any_op
          transform.match.structured.input %it[all] projected_permutation : !transform.any_op
          %inits = transform.match.structured.init %it[all] permutation : (!transform.any_op) -> !transform.any_op
          transform.match.structured.yield %inits : !transform.any_op
        }
        transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_single failures(propagate) (%init) : (!transform.any_op) -> ()
        transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
        %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
        transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_single failures(propagate) (%user) : (!transform.any_op) -> ()
        transform.match.operation_name %user
          ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
        // The chain does not broadcast the result.
        transform.match.structured failures(propagate) %generic : !transform.any_op {
        ^bb0(%it: !transform.any_op):
          %loops = transform.match.structured.rank %it : (!transform.any_op) -> !transform.param<i64>
          %rank = transform.param.constant 4 : i64 -> !transform.param<i64>
          transform.match.param.cmpi le %loops, %rank : !transform.param<i64>
        }
        transform.yield %generic : !transform.any_op
      }
      transform.yield %passed : !transform.any_op
    }
    transform.yield %silent : !transform.any_op
  }

  transform.named_sequence @contraction_2x10x4096x64x640_f16_f32_d3f679_among(%ops: !transform.any_op {transform.readonly},
      %allowed: !transform.any_op {transform.readonly}, %op: !transform.any_op {transform.readonly}) {
    // Each of the ops is an allowed one, or is the op itself.
    %known = transform.merge_handles deduplicate %allowed, %op : !transform.any_op
    %all = transform.merge_handles deduplicate %known, %ops : !transform.any_op
    %wanted = transform.num_associations %known : (!transform.any_op) -> !transform.param<i64>
    %count = transform.num_associations %all : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %wanted : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @contraction_2x10x4096x64x640_f16_f32_d3f679_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @contraction_2x10x4096x64x640_f16_f32_d3f679_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  // How many items this workgroup takes.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_rounds(%workgroup: index, %grid: index) -> (index) {
    %ahead = affine.apply affine_map<()[workgroup, grid] -> (256 - workgroup + grid - 1)>()[%workgroup, %grid]
    %rounds = arith.divui %ahead, %grid : index
    util.return %rounds : index
  }

  // Each item has at least one step along the depth, which then adds nothing but zeros.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_steps() -> (index) {
    %steps = arith.constant 10 : index
    util.return %steps : index
  }

  // The item of a round: its batch, its first row and column, and its height and width.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_item(%round: index, %workgroup: index, %grid: index) -> (index, index, index, index, index) {
    %signed = affine.apply affine_map<()[round, grid, workgroup] -> (round * grid + workgroup)>()[%round, %grid, %workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 255> : index
    %per_batch = affine.apply affine_map<()[] -> (64 * 4)>()[]
    %batch = arith.divui %number, %per_batch : index
    %tile = arith.remui %number, %per_batch : index

    // The items walk down a band of rows, column by column, so that those that run at once share their operands.
    %per_band = affine.apply affine_map<()[] -> (13 * 4)>()[]
    %band = arith.divui %tile, %per_band : index
    %within = arith.remui %tile, %per_band : index
    %members = affine.min affine_map<()[band] -> (13, 64 - band * 13)>()[%band]
    %member = arith.remui %within, %members : index
    %column = arith.divui %within, %members : index
    %signed_row = affine.apply affine_map<()[band, member] -> ((band * 13 + member) * 128)>()[%band, %member]
    %signed_column = affine.apply affine_map<()[column] -> (column * 160)>()[%column]
    %first_row = util.assume.int %signed_row<umin = 0, umax = 139264, udiv = 128> : index
    %height = arith.constant 128 : index
    %first_column = util.assume.int %signed_column<umin = 0, umax = 131712, udiv = 160> : index
    %width = arith.constant 160 : index
    util.return %batch, %first_row, %first_column, %height, %width : index, index, index, index, index
  }

  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the stage for the step with this number, that of its first barrier, and the barriers' phase.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_slot(%count: index, %shared: index) -> (index, index, index) {
    %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
    %stage = affine.apply affine_map<()[shared, number] -> (shared + number mod 6 * 36864)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 221184 + number mod 6 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 6 mod 2)>()[%number]
    util.return %stage, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_place_left_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 16384)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_place_left(%own_line: index, %own_k: index) -> (index) {
    %line = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_place_left_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 0)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_aim_left(%batch: index, %origin: index, %first: tensor<2x4096x640xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x4096x640xf16> to memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 139264> : index
      %address = affine.apply affine_map<()[start, line, stride0, stride1] -> (start + (0 + (line floordiv 4096) * stride0 + (line mod 4096) * stride1) * 2)>()[%start, %line, %stride0, %stride1]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<1xi64>
      scf.yield %more : vector<1xi64>
    } {unroll_loop}
    util.return %all : vector<1xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_left_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_left_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c128 = arith.constant 128 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_place_left(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 16384)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c128 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_left_depth(%first_k: index, %deeper: index, %first: tensor<2x4096x640xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %first read_only : tensor<2x4096x640xf16> to memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 131712> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 131712> : index
    %of_depth = affine.apply affine_map<()[opening, stride2] -> ((0 + (opening) * stride2))>()[%opening, %stride2]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_left_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %first: tensor<2x4096x640xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x4096x640xf16> to memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 139264> : index
    %bits = vector.extract %addresses[0] : i64 from vector<1xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[pass, stride1, deeper, stride2] -> ((0 + pass * 16 * (0 + stride1 * 1) + deeper * (0 + stride2 * 1)) * 2)>()[%pass, %stride1, %deeper, %stride2]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_left(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %first: tensor<2x4096x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c8 step %c1 {
      %pass, %deeper = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_left_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_left_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_left_depth(%first_k, %deeper, %first, %thread) : (index, index, tensor<2x4096x640xf16>, index) -> (index, index)
      %from, %inside = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_left_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %first, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<2x4096x640xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_left_has_runs(%first: tensor<2x4096x640xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x4096x640xf16> to memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %whole_2 = arith.cmpi eq, %whole_2_left, %c0 : index
    %whole_to_2 = arith.andi %whole_to_1, %whole_2 : i1
    %whole_3 = arith.cmpi eq, %stride2, %c1 : index
    %whole = arith.andi %whole_to_2, %whole_3 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_left_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %first: tensor<2x4096x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c8192 = arith.constant 8192 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c8192 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line floordiv 4096)>()[%line]
        %at1 = affine.apply affine_map<()[line] -> (line mod 4096)>()[%line]
        %at2 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %first[%at0, %at1, %at2] : tensor<2x4096x640xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_place_left(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_place_right_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 20480)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_place_right(%own_line: index, %own_k: index) -> (index) {
    // The columns are shuffled among the lines, so that the sums of a lane are runs of 8 columns.
    %line = affine.apply affine_map<()[own_line] -> (own_line floordiv 32 * 32 + own_line mod 8 floordiv 2 * 8 + own_line floordiv 8 mod 4 * 2 + own_line mod 2)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_place_right_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 16384)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_aim_right(%batch: index, %origin: index, %second: tensor<10x64x640xf16>, %thread: index) -> (vector<10xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c10 = arith.constant 10 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<10x64x640xf16> to memref<10x64x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<10x64x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<10xi64>
    %all = scf.for %pass = %c0 to %c10 step %c1 iter_args(%so_far = %blank) -> (vector<10xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
      %address = affine.apply affine_map<()[start, line, stride0, stride1] -> (start + (0 + (line floordiv 64) * stride0 + (line mod 64) * stride1) * 2)>()[%start, %line, %stride0, %stride1]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<10xi64>
      scf.yield %more : vector<10xi64>
    } {unroll_loop}
    util.return %all : vector<10xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_right_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_right_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c160 = arith.constant 160 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_place_right(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 20480)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c160 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_right_depth(%first_k: index, %deeper: index, %second: tensor<10x64x640xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %second read_only : tensor<10x64x640xf16> to memref<10x64x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<10x64x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 131712> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 131712> : index
    %of_depth = affine.apply affine_map<()[opening, stride2] -> ((0 + (opening) * stride2))>()[%opening, %stride2]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_right_source(%addresses: vector<10xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %second: tensor<10x64x640xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<10x64x640xf16> to memref<10x64x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<10x64x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
    %bits = vector.extract %addresses[%pass] : i64 from vector<10xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[deeper, stride2] -> ((0 + deeper * (0 + stride2 * 1)) * 2)>()[%deeper, %stride2]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_right(%stage: index, %addresses: vector<10xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %second: tensor<10x64x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c10 = arith.constant 10 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c10 step %c1 {
      %pass, %deeper = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_right_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_right_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_right_depth(%first_k, %deeper, %second, %thread) : (index, index, tensor<10x64x640xf16>, index) -> (index, index)
      %from, %inside = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_right_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %second, %thread) : (vector<10xi64>, index, index, index, index, index, index, tensor<10x64x640xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_right_has_runs(%second: tensor<10x64x640xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<10x64x640xf16> to memref<10x64x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<10x64x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %whole_2 = arith.cmpi eq, %whole_2_left, %c0 : index
    %whole_to_2 = arith.andi %whole_to_1, %whole_2 : i1
    %whole_3 = arith.cmpi eq, %stride2, %c1 : index
    %whole = arith.andi %whole_to_2, %whole_3 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_right_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %second: tensor<10x64x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c10240 = arith.constant 10240 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c10240 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line floordiv 64)>()[%line]
        %at1 = affine.apply affine_map<()[line] -> (line mod 64)>()[%line]
        %at2 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %second[%at0, %at1, %at2] : tensor<10x64x640xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_place_right(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_produce_pieces(%first: tensor<2x4096x640xf16>, %second: tensor<10x64x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %left = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_aim_left(%batch, %first_row, %first, %thread) : (index, index, tensor<2x4096x640xf16>, index) -> (vector<1xi64>)
      %right = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_aim_right(%batch, %first_column, %second, %thread) : (index, index, tensor<10x64x640xf16>, index) -> (vector<10xi64>)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_await(%free, %before) : (index, index) -> ()
        util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_left(%stage, %left, %batch, %first_row, %height, %first_k, %first, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<2x4096x640xf16>, index) -> ()
        util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_right(%stage, %right, %batch, %first_column, %width, %first_k, %second, %thread) : (index, vector<10xi64>, index, index, index, index, tensor<10x64x640xf16>, index) -> ()
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_produce_elements(%first: tensor<2x4096x640xf16>, %second: tensor<10x64x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_await(%free, %before) : (index, index) -> ()
        util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_left_elements(%stage, %batch, %first_row, %first_k, %first, %thread) : (index, index, index, index, tensor<2x4096x640xf16>, index) -> ()
        util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_right_elements(%stage, %batch, %first_column, %first_k, %second, %thread) : (index, index, index, index, tensor<10x64x640xf16>, index) -> ()
        llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta;", "~{memory}" : () -> ()
        // The second arrival publishes the plain stores. The first holds the barrier until the copies end.
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.shared::cta.b64 [$0]; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_produce(%first: tensor<2x4096x640xf16>, %second: tensor<10x64x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %left = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_left_has_runs(%first) : (tensor<2x4096x640xf16>) -> (i1)
    %right = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_right_has_runs(%second) : (tensor<10x64x640xf16>) -> (i1)
    %both = arith.andi %left, %right : i1
    scf.if %both {
      util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_produce_pieces(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<2x4096x640xf16>, tensor<10x64x640xf16>, index, index, index, index) -> ()
    } else {
      util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_produce_elements(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<2x4096x640xf16>, tensor<10x64x640xf16>, index, index, index, index) -> ()
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // (1 + erf(x / sqrt(2))) / 2, by which GELU multiplies x. Its error is below 1e-6.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_one_normal_cdf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %logarithm = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.000520448753; fma.rn.f32 p, p, $1, 0.00739746495; fma.rn.f32 p, p, $1, -0.0525611661; fma.rn.f32 p, p, $1, -0.459254712; fma.rn.f32 p, p, $1, -1.15109138; fma.rn.f32 p, p, $1, -1.0; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %y = llvm.inline_asm has_side_effects "{ .reg .pred positive; setp.gt.f32 positive, $2, 0.0; ex2.approx.ftz.f32 $0, $1; @positive sub.f32 $0, 1.0, $0; }", "=f,f,f" %logarithm, %x : (f32, f32) -> f32
    util.return %y : f32
  }

  // The errors of the next two are below 1e-6 as well, but large beside a tiny result. So they serve only as terms of a sum.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_one_added_erf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.00294410274; fma.rn.f32 p, p, $1, 0.0295898598; fma.rn.f32 p, p, $1, -0.148665428; fma.rn.f32 p, p, $1, -0.918509424; fma.rn.f32 p, p, $1, -1.62788904; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %unsigned = llvm.inline_asm has_side_effects "mul.f32 $0, $1, $2; ex2.approx.ftz.f32 $0, $0; sub.f32 $0, 1.0, $0;", "=f,f,f" %slope, %size : (f32, f32) -> f32
    %y = math.copysign %unsigned, %x : f32
    util.return %y : f32
  }

  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_one_added_tanh(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 2.88539008; ex2.approx.ftz.f32 $0, $0; add.f32 $0, $0, 1.0; rcp.approx.ftz.f32 $0, $0; fma.rn.f32 $0, $0, -2.0, 1.0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_one_tanh(%x: f32) -> (f32) {
    %large = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_one_added_tanh(%x) : (f32) -> (f32)
    %square = arith.mulf %x, %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, 0.0171348788; fma.rn.f32 p, p, $1, -0.0529860184; fma.rn.f32 p, p, $1, 0.133247793; fma.rn.f32 p, p, $1, -0.333330691; fma.rn.f32 p, p, $1, 1.0; mov.f32 $0, p; }", "=f,f" %square : (f32) -> f32
    %small = arith.mulf %slope, %x : f32
    %quarter = arith.constant 0.25 : f32
    %is_small = arith.cmpf olt, %square, %quarter : f32
    %y = arith.select %is_small, %small, %large : f32
    util.return %y : f32
  }

  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_one_exp(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 1.44269504; ex2.approx.f32 $0, $0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_one_divf(%x: f32, %divisor: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "div.full.f32 $0, $1, $2;", "=f,f,f" %x, %divisor : (f32, f32) -> f32
    util.return %y : f32
  }

  util.func public @contraction_2x10x4096x64x640_f16_f32_d3f679_normal_cdf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_one_normal_cdf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x10x4096x64x640_f16_f32_d3f679_added_erf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_one_added_erf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x10x4096x64x640_f16_f32_d3f679_added_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_one_added_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x10x4096x64x640_f16_f32_d3f679_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_one_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x10x4096x64x640_f16_f32_d3f679_exp(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_one_exp(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x10x4096x64x640_f16_f32_d3f679_divf(%xs: vector<8xf32>, %divisors: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %divisor = vector.extract %divisors[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_one_divf(%x, %divisor) : (f32, f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  // Starts adding the product of a stage's tiles to the sums. The first step of an item replaces them.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_start_product(%stage: index, %step: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %tiles = affine.apply affine_map<()[stage] -> (stage floordiv 16 mod 16384)>()[%stage]
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c4 step %c1 {
      %adds_right = affine.apply affine_map<()[step, i] -> (step + i)>()[%step, %i]
      %adds = arith.cmpi slt, %c0, %adds_right : index
      %right = affine.apply affine_map<()[tiles, i] -> (tiles + 1024 + i floordiv 4 * 1280 + i mod 4 * 2 + 65536)>()[%tiles, %i]
      %left0 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 1 + 0) * 512 + i floordiv 4 * 1024 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left0_1 = arith.index_castui %left0 : index to i32
      %right_2 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n160k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31, sum32, sum33, sum34, sum35, sum36, sum37, sum38, sum39, sum40, sum41, sum42, sum43, sum44, sum45, sum46, sum47, sum48, sum49, sum50, sum51, sum52, sum53, sum54, sum55, sum56, sum57, sum58, sum59, sum60, sum61, sum62, sum63, sum64, sum65, sum66, sum67, sum68, sum69, sum70, sum71, sum72, sum73, sum74, sum75, sum76, sum77, sum78, sum79}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left0_1, %right_2, %adds : (i32, i32, i1) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // The number of the register that holds one of the lane's columns of a row.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_register(%row: index, %column: index) -> (index) {
    %number = affine.apply affine_map<()[row, column] -> (row floordiv 2 * 80 + column floordiv 2 * 4 + row mod 2 * 2 + column mod 2)>()[%row, %column]
    util.return %number : index
  }

  // The sums stay in their registers, so the result only says that they are there.
  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_multiply(%number: index, %batch: index, %first_row: index, %first_column: index, %height: index, %width: index, %thread: index, %shared: index, %warpgroup: index) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %steps = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_steps() : () -> (index)
    %taken = affine.apply affine_map<()[number, steps] -> (number * steps)>()[%number, %steps]
    %last = scf.for %step = %c0 to %steps step %c1 iter_args(%previous = %c0) -> (index) {
      %count = affine.apply affine_map<()[taken, step] -> (taken + step)>()[%taken, %step]
      %stage, %full, %phase = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_slot(%count, %shared) : (index, index) -> (index, index, index)
      util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_await(%full, %phase) : (index, index) -> ()
      util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_start_product(%stage, %step, %warpgroup) : (index, index, index) -> ()
      %has_previous = arith.cmpi slt, %c0, %step : index
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "~{memory}" : () -> ()
      scf.if %has_previous {
        util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_release(%previous, %thread) : (index, index) -> ()
      }
      scf.yield %full : index
    }
    // The branch is never taken. Without it, the assembler moves conversions ahead of the wait, and then serializes all products.
    %last_1 = arith.index_castui %last : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred never; again: wgmma.wait_group.sync.aligned 0; setp.eq.u32 never, $0, 0; @never bra again; }", "r,~{memory}" %last_1 : (i32) -> ()
    util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_release(%last, %thread) : (index, index) -> ()
    %summed = arith.constant true
    util.return %summed : i1
  }

  util.func private @contraction_2x10x4096x64x640_f16_f32_d3f679_results(%summed: i1, %row: index, %run: index) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %blank = ub.poison : vector<8xf32>
    %values = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %blank) -> (vector<8xf32>) {
      %column = affine.apply affine_map<()[run, i] -> (run * 8 + i)>()[%run, %i]
      %register = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_register(%row, %column) : (index, index) -> (index)
      %register_1 = arith.index_castui %register : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, sum$1;", "=f,n" %register_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %values : vector<8xf32>
  }

  // The whole kernel.
  util.func public @contraction_2x10x4096x64x640_f16_f32_d3f679_kernel(%first: tensor<2x4096x640xf16>, %second: tensor<10x64x640xf16>) -> (tensor<2x10x4096x64xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %thread = gpu.thread_id x upper_bound 384
    %workgroup = hal.interface.workgroup.id[0] upper_bound 132 : index
    %grid = affine.min affine_map<()[] -> (256, 132)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 sum<80>;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<222304xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<222304xi8, #gpu.address_space<workgroup>> -> index
    %pointer_1 = arith.index_castui %pointer : index to i32
    %blocks_bits = llvm.inline_asm has_side_effects "{ .reg .u32 past; add.u32 past, $1, 1023; shr.u32 $0, past, 10; }", "=r,r" %pointer_1 : (i32) -> i32
    %blocks = arith.index_castui %blocks_bits : i32 to index
    %bounded = util.assume.int %blocks<umin = 0, umax = 2097151> : index
    %shared = affine.apply affine_map<()[bounded] -> (bounded * 1024)>()[%bounded]
    %part = affine.apply affine_map<()[workgroup] -> (workgroup mod 1)>()[%workgroup]
    %sets_barriers = arith.cmpi eq, %thread, %c0 : index
    scf.if %sets_barriers {
      // Every copying thread fills a slot, and one lane of each warp that reads it frees it.
      scf.for %slot = %c0 to %c6 step %c1 {
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 221184 + slot * 16)>()[%shared, %slot]
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "mbarrier.init.shared::cta.b64 [$0], 128; mbarrier.init.shared::cta.b64 [$0 + 8], 8;", "r,~{memory}" %full_2 : (i32) -> ()
      } {unroll_loop}
    }
    llvm.inline_asm has_side_effects "bar.sync 0;", "~{memory}" : () -> ()

    // The shuffle tells the assembler that all lanes have the same value.
    %own_warp = affine.apply affine_map<()[thread] -> (thread floordiv 32)>()[%thread]
    %own_warp_3 = arith.index_castui %own_warp : index to i32
    %same_warp_bits = llvm.inline_asm has_side_effects "shfl.sync.idx.b32 $0, $1, 0, 31, -1;", "=r,r" %own_warp_3 : (i32) -> i32
    %same_warp = arith.index_castui %same_warp_bits : i32 to index
    %warp = util.assume.int %same_warp<umin = 0, umax = 11> : index
    %copies = arith.cmpi slt, %warp, %c4 : index
    scf.if %copies {
      llvm.inline_asm has_side_effects "setmaxnreg.dec.sync.aligned.u32 72;", "~{memory}" : () -> ()
      util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_produce(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<2x4096x640xf16>, tensor<10x64x640xf16>, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
    llvm.inline_asm has_side_effects "setmaxnreg.inc.sync.aligned.u32 216;", "~{memory}" : () -> ()
    %computing_warp = affine.apply affine_map<()[warp] -> (warp - 4)>()[%warp]
    %subgroup = util.assume.int %computing_warp<umin = 0, umax = 7> : index
    %team = affine.apply affine_map<()[subgroup] -> (subgroup floordiv 8)>()[%subgroup]
    %warpgroup = affine.apply affine_map<()[subgroup] -> (subgroup mod 8 floordiv 4)>()[%subgroup]
    %lane_row = affine.apply affine_map<()[warpgroup, subgroup, thread] -> (warpgroup * 64 + subgroup mod 4 * 16 + thread mod 32 floordiv 4)>()[%warpgroup, %subgroup, %thread]

    // These stay hidden until the consumers have moved into the loops below.
    %one = util.optimization_barrier %c1 : index
    %zero = affine.apply affine_map<()[one] -> (one - 1)>()[%one]
    %rounds = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_rounds(%workgroup, %grid) : (index, index) -> (index)
    %empty = tensor.empty() : tensor<2x10x4096x64xf32>
    %all_sums = scf.for %round = %c0 to %rounds step %one iter_args(%by_round = %empty) -> (tensor<2x10x4096x64xf32>) {
      %number = affine.apply affine_map<()[round] -> (round)>()[%round]
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_item(%number, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %sums = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_multiply(%number, %batch, %first_row, %first_column, %height, %width, %thread, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index) -> (i1)
      // Behind a move, the column is plainly a multiple of the run, so LLVM keeps the stores whole.
      // Nor can it find their addresses while the products still run, for which there are no registers.
      %own_quad = affine.apply affine_map<()[thread] -> (thread mod 4)>()[%thread]
      %own_quad_4 = arith.index_castui %own_quad : index to i64
      %moved_quad_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %own_quad_4 : (i64) -> i64
      %moved_quad = arith.index_castui %moved_quad_bits : i64 to index
      %quad = util.assume.int %moved_quad<umin = 0, umax = 3> : index
      %lane_column = affine.apply affine_map<()[quad] -> (quad * 8)>()[%quad]
      %run_done = scf.for %run = %c0 to %c5 step %one iter_args(%by_run = %by_round) -> (tensor<2x10x4096x64xf32>) {
        %own_column = affine.apply affine_map<()[lane_column, run] -> (lane_column + run * 32)>()[%lane_column, %run]
        %row_done = scf.for %row = %c0 to %c2 step %one iter_args(%by_row = %by_run) -> (tensor<2x10x4096x64xf32>) {
          %own_row = affine.apply affine_map<()[lane_row, row] -> (lane_row + row floordiv 2 * 64 + row mod 2 * 8)>()[%lane_row, %row]
          %values = util.call @contraction_2x10x4096x64x640_f16_f32_d3f679_results(%sums, %row, %run) : (i1, index, index) -> (vector<8xf32>)
          %m = affine.apply affine_map<()[first_row, own_row] -> (first_row + own_row)>()[%first_row, %own_row]
          %n = affine.apply affine_map<()[first_column, own_column] -> (first_column + own_column)>()[%first_column, %own_column]
          // LLVM splits a store unless it sees its alignment, and it does not look through these remainders.
          %found0 = affine.apply affine_map<()[m] -> ((m floordiv 4096) floordiv 1)>()[%m]
          %found0_5 = arith.index_castui %found0 : index to i64
          %hidden0_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found0_5 : (i64) -> i64
          %hidden0 = arith.index_castui %hidden0_bits : i64 to index
          %start0 = affine.apply affine_map<()[hidden0] -> (hidden0 * 1)>()[%hidden0]
          %found1 = affine.apply affine_map<()[n] -> ((n floordiv 64) floordiv 1)>()[%n]
          %found1_6 = arith.index_castui %found1 : index to i64
          %hidden1_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found1_6 : (i64) -> i64
          %hidden1 = arith.index_castui %hidden1_bits : i64 to index
          %start1 = affine.apply affine_map<()[hidden1] -> (hidden1 * 1)>()[%hidden1]
          %found2 = affine.apply affine_map<()[m] -> ((m mod 4096) floordiv 1)>()[%m]
          %found2_7 = arith.index_castui %found2 : index to i64
          %hidden2_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found2_7 : (i64) -> i64
          %hidden2 = arith.index_castui %hidden2_bits : i64 to index
          %start2 = affine.apply affine_map<()[hidden2] -> (hidden2 * 1)>()[%hidden2]
          %found3 = affine.apply affine_map<()[n] -> ((n mod 64) floordiv 8)>()[%n]
          %found3_8 = arith.index_castui %found3 : index to i64
          %hidden3_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found3_8 : (i64) -> i64
          %hidden3 = arith.index_castui %hidden3_bits : i64 to index
          %start3 = affine.apply affine_map<()[hidden3] -> (hidden3 * 8)>()[%hidden3]
          %at0 = affine.apply affine_map<()[start0, zero] -> (start0 + zero)>()[%start0, %zero]
          %at1 = affine.apply affine_map<()[start1, zero] -> (start1 + zero)>()[%start1, %zero]
          %at2 = affine.apply affine_map<()[start2, zero] -> (start2 + zero)>()[%start2, %zero]
          %at3 = affine.apply affine_map<()[start3, zero] -> (start3 + zero)>()[%start3, %zero]
          %shaped = vector.shape_cast %values : vector<8xf32> to vector<1x1x1x8xf32>
          %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x1x1x8xf32>
          %slice = vector.transfer_write %shaped, %blank[%c0, %c0, %c0, %c0] : vector<1x1x1x8xf32>, tensor<1x1x1x8xf32>
          %stored = tensor.insert_slice %slice into %by_row[%at0, %at1, %at2, %at3] [1, 1, 1, 8] [1, 1, 1, 1] {result_slice, of_row}
              : tensor<1x1x1x8xf32> into tensor<2x10x4096x64xf32>
          scf.yield %stored : tensor<2x10x4096x64xf32>
        }
        %row_done_slice = tensor.insert_slice %row_done into %by_run[%zero, 0, 0, 0] [2, 10, 4096, 64] [1, 1, 1, 1] {result_slice, of_run}
            : tensor<2x10x4096x64xf32> into tensor<2x10x4096x64xf32>
        scf.yield %row_done_slice : tensor<2x10x4096x64xf32>
      }
      %run_done_slice = tensor.insert_slice %run_done into %by_round[%zero, 0, 0, 0] [2, 10, 4096, 64] [1, 1, 1, 1] {result_slice, of_round}
          : tensor<2x10x4096x64xf32> into tensor<2x10x4096x64xf32>
      scf.yield %run_done_slice : tensor<2x10x4096x64xf32>
    }

    // A hidden factor of one gives the loops a consumer, even where the op has none.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty() : tensor<2x10x4096x64xf32>
    %output = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
        ins(%all_sums : tensor<2x10x4096x64xf32>) outs(%unset : tensor<2x10x4096x64xf32>) {
    ^bb0(%sum: f32, %unused: f32):
      %same = arith.mulf %sum, %unit : f32
      linalg.yield %same : f32
    } -> tensor<2x10x4096x64xf32>
    util.return %output : tensor<2x10x4096x64xf32>
  }

  util.func public @contraction_2x10x4096x64x640_f16_f32_d3f679_same(%tensor: tensor<2x10x4096x64xf32>) -> tensor<2x10x4096x64xf32> {
    util.return %tensor : tensor<2x10x4096x64xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @contraction_2x10x4096x64x640_f16_f32_d3f679_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @contraction_2x10x4096x64x640_f16_f32_d3f679_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [384, 1, 1] subgroup_size = 32> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    %arguments = transform.get_operand %root[0, 1] : (!transform.any_op) -> !transform.any_value

    // Put the kernel in the place of the op.
    %results = transform.get_result %root[all] : (!transform.any_op) -> !transform.any_value
    %kernel = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x4096x64x640_f16_f32_d3f679_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_run : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    transform.annotate %in_row "inner_row" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_run : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_row : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x4096x64x640_f16_f32_d3f679_same : !transform.any_op
    transform.foreach %slices : !transform.any_op {
    ^bb0(%slice: !transform.any_op):
      %before = transform.get_operand %slice[1] : (!transform.any_op) -> !transform.any_value
      %after = transform.get_result %slice[0] : (!transform.any_op) -> !transform.any_value
      transform.util.cast_and_call inline_call %same(%before) -> %after after %slice {
        transform.type_conversion.tensor.cast_shape_dynamic_dims
      } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    }
    %counted = transform.apply_registered_pass "iree-util-drop-compiler-hints"
        with options = {"keep-assume-int" = true} to %below_row : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %inner_row = transform.structured.match attributes {inner_row} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_row : !transform.any_op
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op

    // Replace the consumers' slowest ops, where they work on one run in f32.
    transform.apply_patterns to %sized {
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
    } : !transform.any_op
    %each_normal_cdf = transform.structured.match ops{["arith.mulf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %normal_cdf = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x4096x64x640_f16_f32_d3f679_normal_cdf : !transform.any_op
    transform.foreach %each_normal_cdf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands, %result = transform.iree.match.cast_compatible_dag_from_root %op {
          ^bb0(%x: vector<8xf32>):
            %roots = arith.constant dense<1.41421354> : vector<8xf32>
            %ones = arith.constant dense<1.0> : vector<8xf32>
            %halves = arith.constant dense<0.5> : vector<8xf32>
            %scaled = arith.divf %x, %roots : vector<8xf32>
            %error = math.erf %scaled : vector<8xf32>
            %doubled = arith.addf %error, %ones : vector<8xf32>
            %share = arith.mulf %doubled, %halves : vector<8xf32>
          } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %normal_cdf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_erf = transform.structured.match ops{["math.erf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_erf = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x4096x64x640_f16_f32_d3f679_added_erf : !transform.any_op
    transform.foreach %each_added_erf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_erf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_tanh = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x4096x64x640_f16_f32_d3f679_added_tanh : !transform.any_op
    transform.foreach %each_added_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %tanh = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x4096x64x640_f16_f32_d3f679_tanh : !transform.any_op
    transform.foreach %each_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_exp = transform.structured.match ops{["math.exp"]} in %sized : (!transform.any_op) -> !transform.any_op
    %exp = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x4096x64x640_f16_f32_d3f679_exp : !transform.any_op
    transform.foreach %each_exp : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %exp(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_divf = transform.structured.match ops{["arith.divf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %divf = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x4096x64x640_f16_f32_d3f679_divf : !transform.any_op
    transform.foreach %each_divf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %divf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x4096x64x640_f16_f32_d3f679_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_contraction_2x10x4096x64x640_f16_f32_d3f679(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_place_left_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_place_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_aim_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_left_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_left_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_left_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_left_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_left_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_left_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_place_right_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_place_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_aim_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_right_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_right_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_right_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_right_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_right_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_copy_right_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_produce_pieces into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_produce_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_one_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_one_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_one_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_one_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_one_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_one_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_start_product into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_register into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_multiply into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_results into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x4096x64x640_f16_f32_d3f679_sink into %module : (!transform.any_op) -> !transform.any_op
      // Affine ops cannot be inlined into loops, and the inliner's usual cleanup would delete the matches above.
      %lowered = transform.apply_registered_pass "lower-affine" to %module : (!transform.any_op) -> !transform.any_op
      %flat = transform.apply_registered_pass "inline" with options = {"default-pipeline" = "strip-debuginfo"}
          to %lowered : (!transform.any_op) -> !transform.any_op
    } -> !transform.any_param
    // IREE has no flag for this architecture, so the entry sets it for its own executable.
    %variant = transform.get_parent_op %op <{op_name = "hal.executable.variant"}> : (!transform.any_op) -> !transform.any_op
    %target = transform.param.constant #hal.executable.target<"cuda", "cuda-nvptx-fb", {
      iree_codegen.target_info = #iree_gpu.target<arch = "sm_90a", features = "+ptx80", wgp = <
        compute = fp64|fp32|fp16|int64|int32|int16|int8, storage = b64|b32|b16|b8, subgroup = shuffle|arithmetic,
        subgroup_size_choices = [32], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024,
        max_workgroup_memory_bytes = 232448, max_workgroup_counts = [2147483647, 65535, 65535]>>}> -> !transform.any_param
    transform.annotate %variant "target" = %target : !transform.any_op, !transform.any_param
    // With this alignment, LLVM keeps loads and stores whole wherever a tensor lies in its buffer.
    %aligning = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %bindings = transform.structured.match ops{["hal.interface.binding.subspan"]} attributes {alignment = 64 : index}
        in %aligning : (!transform.any_op) -> !transform.any_op
    %alignment = transform.param.constant 16 : index -> !transform.any_param
    transform.annotate %bindings "alignment" = %alignment : !transform.any_op, !transform.any_param
    %bound0 = transform.param.constant 1 : i32 -> !transform.any_param
    transform.annotate %func "nvvm.minctasm" = %bound0 : !transform.any_op, !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "contraction_2x10x4096x64x640_f16_f32_d3f679_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "contraction_2x10x4096x64x640_f16_f32_d3f679" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of contraction_2x10x4096x64x640_f16_f32_d3f679

  // Entry mmt_8192x640x640_f16_f32
  // A(m, k), B(n, k) -> (m, n) with m=8192, n=640, k=640
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=65.7 tuned_us=15.0 checked_on=device
  // knobs: pipeline=Kernel tile_m=128 tile_n=160 tile_k=64 subgroups_m=8 thread_n=8 stages=6 ping_pong=0 occupancy=1 split_k=1 producers=1
  transform.named_sequence @match_mmt_8192x640x640_f16_f32(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %batch, %m, %n, %k = transform.iree.match.contraction %op,
      lhs_type = f16, rhs_type = f16, output_type = f32,
      indexing_maps = [
        affine_map<(m, n, k) -> (m, k)>,
        affine_map<(m, n, k) -> (n, k)>,
        affine_map<(m, n, k) -> (m, n)>
      ] : !transform.any_op -> !transform.param<i64>
    transform.iree.match.dims_equal %m, [8192] : !transform.param<i64>
    transform.iree.match.dims_equal %n, [640] : !transform.param<i64>
    transform.iree.match.dims_equal %k, [640] : !transform.param<i64>
    %lhs = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %lhs = tensor<8192x640xf16> : !transform.any_value
    %rhs = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %rhs = tensor<640x640xf16> : !transform.any_value
    transform.include @mmt_8192x640x640_f16_f32_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @mmt_8192x640x640_f16_f32_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @mmt_8192x640x640_f16_f32_plain(%op: !transform.any_op {transform.readonly}) {
    // The op is in no loop, and its inputs come straight from memory.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %function ["func.func"] : !transform.any_op
    %lhs = transform.get_producer_of_operand %op[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %lhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    %rhs = transform.get_producer_of_operand %op[1] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %rhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    // The sums start from zero.
    %fill = transform.get_producer_of_operand %op[2] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %fill ["linalg.fill"] : !transform.any_op
    %start = transform.get_producer_of_operand %fill[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %start ["arith.constant"] : !transform.any_op
    %start_zero = transform.structured.match attributes {value = 0.0 : f32} in %start : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x640_f16_f32_single failures(propagate) (%start_zero) : (!transform.any_op) -> ()
    // The body adds up products, and does nothing else but widen their factors.
    transform.match.structured failures(propagate) %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it contraction = ["arith.mulf", "arith.addf"] : !transform.any_op
    }
    %steps = transform.structured.match in %op : (!transform.any_op) -> !transform.any_op
    %plain = transform.structured.match ops{["arith.extf", "arith.mulf", "arith.addf", "linalg.yield"]} in %op
      : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x640_f16_f32_among failures(propagate) (%steps, %plain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %multiply = transform.structured.match ops{["arith.mulf"]} in %op : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x640_f16_f32_single failures(propagate) (%multiply) : (!transform.any_op) -> ()
    %product = transform.get_result %multiply[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %product = f32 : !transform.any_value
    transform.yield
  }

  transform.named_sequence @mmt_8192x640x640_f16_f32_consumers(%op: !transform.any_op {transform.readonly}) {
    %user = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x640_f16_f32_single failures(propagate) (%user) : (!transform.any_op) -> ()
    transform.match.operation_name %user
      ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
    // Every other generic is elementwise and has one use, so a chain of them leads to the one store.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %chain = transform.foreach %generics : !transform.any_op -> !transform.any_op {
    ^bb0(%generic: !transform.any_op):
      %passed = transform.include @mmt_8192x640x640_f16_f32_if_elementwise failures(propagate) (%generic) : (!transform.any_op) -> !transform.any_op
      transform.yield %passed : !transform.any_op
    }
    transform.include @mmt_8192x640x640_f16_f32_among failures(propagate) (%generics, %chain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x640_f16_f32_single failures(propagate) (%store) : (!transform.any_op) -> ()
    // All else that the chain reads is a constant or is in memory.
    %operands = transform.get_operand %chain[all] : (!transform.any_op) -> !transform.any_value
    %sources = transform.get_defining_op %operands : (!transform.any_value) -> !transform.any_op
    %allowed = transform.structured.match
      ops{["linalg.generic", "iree_codegen.load_from_buffer", "arith.constant", "tensor.empty"]} in %function
      : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x640_f16_f32_among failures(propagate) (%sources, %allowed, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @mmt_8192x640x640_f16_f32_if_elementwise(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    // A sequence that fails yields no op, and the one around it silences the failure.
    %silent = transform.sequence %op : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%tried: !transform.any_op):
      %passed = transform.sequence %tried : !transform.any_op -> !transform.any_op failures(propagate) {
      ^bb0(%generic: !transform.any_op):
        %init = transform.match.structured failures(propagate) %generic : (!transform.any_op) -> !transform.any_op {
        ^bb0(%it: !transform.any_op):
          transform.match.structured.dim %it[all] parallel : !transform.any_op
          transform.match.structured.input %it[all] projected_permutation : !transform.any_op
          %inits = transform.match.structured.init %it[all] permutation : (!transform.any_op) -> !transform.any_op
          transform.match.structured.yield %inits : !transform.any_op
        }
        transform.include @mmt_8192x640x640_f16_f32_single failures(propagate) (%init) : (!transform.any_op) -> ()
        transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
        %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
        transform.include @mmt_8192x640x640_f16_f32_single failures(propagate) (%user) : (!transform.any_op) -> ()
        transform.match.operation_name %user
          ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
        // The chain does not broadcast the result.
        transform.match.structured failures(propagate) %generic : !transform.any_op {
        ^bb0(%it: !transform.any_op):
          %loops = transform.match.structured.rank %it : (!transform.any_op) -> !transform.param<i64>
          %rank = transform.param.constant 2 : i64 -> !transform.param<i64>
          transform.match.param.cmpi le %loops, %rank : !transform.param<i64>
        }
        transform.yield %generic : !transform.any_op
      }
      transform.yield %passed : !transform.any_op
    }
    transform.yield %silent : !transform.any_op
  }

  transform.named_sequence @mmt_8192x640x640_f16_f32_among(%ops: !transform.any_op {transform.readonly},
      %allowed: !transform.any_op {transform.readonly}, %op: !transform.any_op {transform.readonly}) {
    // Each of the ops is an allowed one, or is the op itself.
    %known = transform.merge_handles deduplicate %allowed, %op : !transform.any_op
    %all = transform.merge_handles deduplicate %known, %ops : !transform.any_op
    %wanted = transform.num_associations %known : (!transform.any_op) -> !transform.param<i64>
    %count = transform.num_associations %all : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %wanted : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @mmt_8192x640x640_f16_f32_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @mmt_8192x640x640_f16_f32_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  // How many items this workgroup takes.
  util.func private @mmt_8192x640x640_f16_f32_rounds(%workgroup: index, %grid: index) -> (index) {
    %ahead = affine.apply affine_map<()[workgroup, grid] -> (256 - workgroup + grid - 1)>()[%workgroup, %grid]
    %rounds = arith.divui %ahead, %grid : index
    util.return %rounds : index
  }

  // Each item has at least one step along the depth, which then adds nothing but zeros.
  util.func private @mmt_8192x640x640_f16_f32_steps() -> (index) {
    %steps = arith.constant 10 : index
    util.return %steps : index
  }

  // The item of a round: its batch, its first row and column, and its height and width.
  util.func private @mmt_8192x640x640_f16_f32_item(%round: index, %workgroup: index, %grid: index) -> (index, index, index, index, index) {
    %signed = affine.apply affine_map<()[round, grid, workgroup] -> (round * grid + workgroup)>()[%round, %grid, %workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 255> : index
    %per_batch = affine.apply affine_map<()[] -> (64 * 4)>()[]
    %batch = arith.divui %number, %per_batch : index
    %tile = arith.remui %number, %per_batch : index

    // The items walk down a band of rows, column by column, so that those that run at once share their operands.
    %per_band = affine.apply affine_map<()[] -> (13 * 4)>()[]
    %band = arith.divui %tile, %per_band : index
    %within = arith.remui %tile, %per_band : index
    %members = affine.min affine_map<()[band] -> (13, 64 - band * 13)>()[%band]
    %member = arith.remui %within, %members : index
    %column = arith.divui %within, %members : index
    %signed_row = affine.apply affine_map<()[band, member] -> ((band * 13 + member) * 128)>()[%band, %member]
    %signed_column = affine.apply affine_map<()[column] -> (column * 160)>()[%column]
    %first_row = util.assume.int %signed_row<umin = 0, umax = 139264, udiv = 128> : index
    %height = arith.constant 128 : index
    %first_column = util.assume.int %signed_column<umin = 0, umax = 131712, udiv = 160> : index
    %width = arith.constant 160 : index
    util.return %batch, %first_row, %first_column, %height, %width : index, index, index, index, index
  }

  util.func private @mmt_8192x640x640_f16_f32_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @mmt_8192x640x640_f16_f32_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the stage for the step with this number, that of its first barrier, and the barriers' phase.
  util.func private @mmt_8192x640x640_f16_f32_slot(%count: index, %shared: index) -> (index, index, index) {
    %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
    %stage = affine.apply affine_map<()[shared, number] -> (shared + number mod 6 * 36864)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 221184 + number mod 6 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 6 mod 2)>()[%number]
    util.return %stage, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @mmt_8192x640x640_f16_f32_place_left_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 16384)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @mmt_8192x640x640_f16_f32_place_left(%own_line: index, %own_k: index) -> (index) {
    %line = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @mmt_8192x640x640_f16_f32_place_left_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 0)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @mmt_8192x640x640_f16_f32_aim_left(%batch: index, %origin: index, %first: tensor<8192x640xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x640xf16> to memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 139264> : index
      %address = affine.apply affine_map<()[start, line, stride0] -> (start + (0 + (line) * stride0) * 2)>()[%start, %line, %stride0]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<1xi64>
      scf.yield %more : vector<1xi64>
    } {unroll_loop}
    util.return %all : vector<1xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @mmt_8192x640x640_f16_f32_left_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @mmt_8192x640x640_f16_f32_left_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c128 = arith.constant 128 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @mmt_8192x640x640_f16_f32_place_left(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 16384)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c128 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @mmt_8192x640x640_f16_f32_left_depth(%first_k: index, %deeper: index, %first: tensor<8192x640xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x640xf16> to memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 131712> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 131712> : index
    %of_depth = affine.apply affine_map<()[opening, stride1] -> ((0 + (opening) * stride1))>()[%opening, %stride1]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @mmt_8192x640x640_f16_f32_left_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %first: tensor<8192x640xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x640xf16> to memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 139264> : index
    %bits = vector.extract %addresses[0] : i64 from vector<1xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[pass, stride0, deeper, stride1] -> ((0 + pass * 16 * (0 + stride0 * 1) + deeper * (0 + stride1 * 1)) * 2)>()[%pass, %stride0, %deeper, %stride1]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @mmt_8192x640x640_f16_f32_copy_left(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %first: tensor<8192x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c8 step %c1 {
      %pass, %deeper = util.call @mmt_8192x640x640_f16_f32_left_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @mmt_8192x640x640_f16_f32_left_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @mmt_8192x640x640_f16_f32_left_depth(%first_k, %deeper, %first, %thread) : (index, index, tensor<8192x640xf16>, index) -> (index, index)
      %from, %inside = util.call @mmt_8192x640x640_f16_f32_left_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %first, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<8192x640xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @mmt_8192x640x640_f16_f32_left_has_runs(%first: tensor<8192x640xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x640xf16> to memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2 = arith.cmpi eq, %stride1, %c1 : index
    %whole = arith.andi %whole_to_1, %whole_2 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @mmt_8192x640x640_f16_f32_copy_left_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %first: tensor<8192x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c8192 = arith.constant 8192 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c8192 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line)>()[%line]
        %at1 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %first[%at0, %at1] : tensor<8192x640xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @mmt_8192x640x640_f16_f32_place_left(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @mmt_8192x640x640_f16_f32_place_right_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 20480)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @mmt_8192x640x640_f16_f32_place_right(%own_line: index, %own_k: index) -> (index) {
    // The columns are shuffled among the lines, so that the sums of a lane are runs of 8 columns.
    %line = affine.apply affine_map<()[own_line] -> (own_line floordiv 32 * 32 + own_line mod 8 floordiv 2 * 8 + own_line floordiv 8 mod 4 * 2 + own_line mod 2)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @mmt_8192x640x640_f16_f32_place_right_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 16384)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @mmt_8192x640x640_f16_f32_aim_right(%batch: index, %origin: index, %second: tensor<640x640xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x640xf16> to memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
      %address = affine.apply affine_map<()[start, line, stride0] -> (start + (0 + (line) * stride0) * 2)>()[%start, %line, %stride0]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<1xi64>
      scf.yield %more : vector<1xi64>
    } {unroll_loop}
    util.return %all : vector<1xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @mmt_8192x640x640_f16_f32_right_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @mmt_8192x640x640_f16_f32_right_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c160 = arith.constant 160 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @mmt_8192x640x640_f16_f32_place_right(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 20480)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c160 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @mmt_8192x640x640_f16_f32_right_depth(%first_k: index, %deeper: index, %second: tensor<640x640xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %second read_only : tensor<640x640xf16> to memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 131712> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 131712> : index
    %of_depth = affine.apply affine_map<()[opening, stride1] -> ((0 + (opening) * stride1))>()[%opening, %stride1]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @mmt_8192x640x640_f16_f32_right_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %second: tensor<640x640xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x640xf16> to memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
    %bits = vector.extract %addresses[0] : i64 from vector<1xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[pass, stride0, deeper, stride1] -> ((0 + pass * 16 * (0 + stride0 * 1) + deeper * (0 + stride1 * 1)) * 2)>()[%pass, %stride0, %deeper, %stride1]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @mmt_8192x640x640_f16_f32_copy_right(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %second: tensor<640x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c10 = arith.constant 10 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c10 step %c1 {
      %pass, %deeper = util.call @mmt_8192x640x640_f16_f32_right_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @mmt_8192x640x640_f16_f32_right_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @mmt_8192x640x640_f16_f32_right_depth(%first_k, %deeper, %second, %thread) : (index, index, tensor<640x640xf16>, index) -> (index, index)
      %from, %inside = util.call @mmt_8192x640x640_f16_f32_right_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %second, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<640x640xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @mmt_8192x640x640_f16_f32_right_has_runs(%second: tensor<640x640xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x640xf16> to memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2 = arith.cmpi eq, %stride1, %c1 : index
    %whole = arith.andi %whole_to_1, %whole_2 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @mmt_8192x640x640_f16_f32_copy_right_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %second: tensor<640x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c10240 = arith.constant 10240 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c10240 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line)>()[%line]
        %at1 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %second[%at0, %at1] : tensor<640x640xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @mmt_8192x640x640_f16_f32_place_right(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  util.func private @mmt_8192x640x640_f16_f32_produce_pieces(%first: tensor<8192x640xf16>, %second: tensor<640x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @mmt_8192x640x640_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @mmt_8192x640x640_f16_f32_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_8192x640x640_f16_f32_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %left = util.call @mmt_8192x640x640_f16_f32_aim_left(%batch, %first_row, %first, %thread) : (index, index, tensor<8192x640xf16>, index) -> (vector<1xi64>)
      %right = util.call @mmt_8192x640x640_f16_f32_aim_right(%batch, %first_column, %second, %thread) : (index, index, tensor<640x640xf16>, index) -> (vector<1xi64>)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @mmt_8192x640x640_f16_f32_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @mmt_8192x640x640_f16_f32_await(%free, %before) : (index, index) -> ()
        util.call @mmt_8192x640x640_f16_f32_copy_left(%stage, %left, %batch, %first_row, %height, %first_k, %first, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<8192x640xf16>, index) -> ()
        util.call @mmt_8192x640x640_f16_f32_copy_right(%stage, %right, %batch, %first_column, %width, %first_k, %second, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<640x640xf16>, index) -> ()
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @mmt_8192x640x640_f16_f32_produce_elements(%first: tensor<8192x640xf16>, %second: tensor<640x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @mmt_8192x640x640_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @mmt_8192x640x640_f16_f32_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_8192x640x640_f16_f32_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @mmt_8192x640x640_f16_f32_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @mmt_8192x640x640_f16_f32_await(%free, %before) : (index, index) -> ()
        util.call @mmt_8192x640x640_f16_f32_copy_left_elements(%stage, %batch, %first_row, %first_k, %first, %thread) : (index, index, index, index, tensor<8192x640xf16>, index) -> ()
        util.call @mmt_8192x640x640_f16_f32_copy_right_elements(%stage, %batch, %first_column, %first_k, %second, %thread) : (index, index, index, index, tensor<640x640xf16>, index) -> ()
        llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta;", "~{memory}" : () -> ()
        // The second arrival publishes the plain stores. The first holds the barrier until the copies end.
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.shared::cta.b64 [$0]; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @mmt_8192x640x640_f16_f32_produce(%first: tensor<8192x640xf16>, %second: tensor<640x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %left = util.call @mmt_8192x640x640_f16_f32_left_has_runs(%first) : (tensor<8192x640xf16>) -> (i1)
    %right = util.call @mmt_8192x640x640_f16_f32_right_has_runs(%second) : (tensor<640x640xf16>) -> (i1)
    %both = arith.andi %left, %right : i1
    scf.if %both {
      util.call @mmt_8192x640x640_f16_f32_produce_pieces(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<8192x640xf16>, tensor<640x640xf16>, index, index, index, index) -> ()
    } else {
      util.call @mmt_8192x640x640_f16_f32_produce_elements(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<8192x640xf16>, tensor<640x640xf16>, index, index, index, index) -> ()
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // (1 + erf(x / sqrt(2))) / 2, by which GELU multiplies x. Its error is below 1e-6.
  util.func private @mmt_8192x640x640_f16_f32_one_normal_cdf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %logarithm = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.000520448753; fma.rn.f32 p, p, $1, 0.00739746495; fma.rn.f32 p, p, $1, -0.0525611661; fma.rn.f32 p, p, $1, -0.459254712; fma.rn.f32 p, p, $1, -1.15109138; fma.rn.f32 p, p, $1, -1.0; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %y = llvm.inline_asm has_side_effects "{ .reg .pred positive; setp.gt.f32 positive, $2, 0.0; ex2.approx.ftz.f32 $0, $1; @positive sub.f32 $0, 1.0, $0; }", "=f,f,f" %logarithm, %x : (f32, f32) -> f32
    util.return %y : f32
  }

  // The errors of the next two are below 1e-6 as well, but large beside a tiny result. So they serve only as terms of a sum.
  util.func private @mmt_8192x640x640_f16_f32_one_added_erf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.00294410274; fma.rn.f32 p, p, $1, 0.0295898598; fma.rn.f32 p, p, $1, -0.148665428; fma.rn.f32 p, p, $1, -0.918509424; fma.rn.f32 p, p, $1, -1.62788904; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %unsigned = llvm.inline_asm has_side_effects "mul.f32 $0, $1, $2; ex2.approx.ftz.f32 $0, $0; sub.f32 $0, 1.0, $0;", "=f,f,f" %slope, %size : (f32, f32) -> f32
    %y = math.copysign %unsigned, %x : f32
    util.return %y : f32
  }

  util.func private @mmt_8192x640x640_f16_f32_one_added_tanh(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 2.88539008; ex2.approx.ftz.f32 $0, $0; add.f32 $0, $0, 1.0; rcp.approx.ftz.f32 $0, $0; fma.rn.f32 $0, $0, -2.0, 1.0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @mmt_8192x640x640_f16_f32_one_tanh(%x: f32) -> (f32) {
    %large = util.call @mmt_8192x640x640_f16_f32_one_added_tanh(%x) : (f32) -> (f32)
    %square = arith.mulf %x, %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, 0.0171348788; fma.rn.f32 p, p, $1, -0.0529860184; fma.rn.f32 p, p, $1, 0.133247793; fma.rn.f32 p, p, $1, -0.333330691; fma.rn.f32 p, p, $1, 1.0; mov.f32 $0, p; }", "=f,f" %square : (f32) -> f32
    %small = arith.mulf %slope, %x : f32
    %quarter = arith.constant 0.25 : f32
    %is_small = arith.cmpf olt, %square, %quarter : f32
    %y = arith.select %is_small, %small, %large : f32
    util.return %y : f32
  }

  util.func private @mmt_8192x640x640_f16_f32_one_exp(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 1.44269504; ex2.approx.f32 $0, $0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @mmt_8192x640x640_f16_f32_one_divf(%x: f32, %divisor: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "div.full.f32 $0, $1, $2;", "=f,f,f" %x, %divisor : (f32, f32) -> f32
    util.return %y : f32
  }

  util.func public @mmt_8192x640x640_f16_f32_normal_cdf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x640_f16_f32_one_normal_cdf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x640x640_f16_f32_added_erf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x640_f16_f32_one_added_erf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x640x640_f16_f32_added_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x640_f16_f32_one_added_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x640x640_f16_f32_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x640_f16_f32_one_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x640x640_f16_f32_exp(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x640_f16_f32_one_exp(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x640x640_f16_f32_divf(%xs: vector<8xf32>, %divisors: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %divisor = vector.extract %divisors[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x640_f16_f32_one_divf(%x, %divisor) : (f32, f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  // Starts adding the product of a stage's tiles to the sums. The first step of an item replaces them.
  util.func private @mmt_8192x640x640_f16_f32_start_product(%stage: index, %step: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %tiles = affine.apply affine_map<()[stage] -> (stage floordiv 16 mod 16384)>()[%stage]
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c4 step %c1 {
      %adds_right = affine.apply affine_map<()[step, i] -> (step + i)>()[%step, %i]
      %adds = arith.cmpi slt, %c0, %adds_right : index
      %right = affine.apply affine_map<()[tiles, i] -> (tiles + 1024 + i floordiv 4 * 1280 + i mod 4 * 2 + 65536)>()[%tiles, %i]
      %left0 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 1 + 0) * 512 + i floordiv 4 * 1024 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left0_1 = arith.index_castui %left0 : index to i32
      %right_2 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n160k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31, sum32, sum33, sum34, sum35, sum36, sum37, sum38, sum39, sum40, sum41, sum42, sum43, sum44, sum45, sum46, sum47, sum48, sum49, sum50, sum51, sum52, sum53, sum54, sum55, sum56, sum57, sum58, sum59, sum60, sum61, sum62, sum63, sum64, sum65, sum66, sum67, sum68, sum69, sum70, sum71, sum72, sum73, sum74, sum75, sum76, sum77, sum78, sum79}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left0_1, %right_2, %adds : (i32, i32, i1) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // The number of the register that holds one of the lane's columns of a row.
  util.func private @mmt_8192x640x640_f16_f32_register(%row: index, %column: index) -> (index) {
    %number = affine.apply affine_map<()[row, column] -> (row floordiv 2 * 80 + column floordiv 2 * 4 + row mod 2 * 2 + column mod 2)>()[%row, %column]
    util.return %number : index
  }

  // The sums stay in their registers, so the result only says that they are there.
  util.func private @mmt_8192x640x640_f16_f32_multiply(%number: index, %batch: index, %first_row: index, %first_column: index, %height: index, %width: index, %thread: index, %shared: index, %warpgroup: index) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %steps = util.call @mmt_8192x640x640_f16_f32_steps() : () -> (index)
    %taken = affine.apply affine_map<()[number, steps] -> (number * steps)>()[%number, %steps]
    %last = scf.for %step = %c0 to %steps step %c1 iter_args(%previous = %c0) -> (index) {
      %count = affine.apply affine_map<()[taken, step] -> (taken + step)>()[%taken, %step]
      %stage, %full, %phase = util.call @mmt_8192x640x640_f16_f32_slot(%count, %shared) : (index, index) -> (index, index, index)
      util.call @mmt_8192x640x640_f16_f32_await(%full, %phase) : (index, index) -> ()
      util.call @mmt_8192x640x640_f16_f32_start_product(%stage, %step, %warpgroup) : (index, index, index) -> ()
      %has_previous = arith.cmpi slt, %c0, %step : index
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "~{memory}" : () -> ()
      scf.if %has_previous {
        util.call @mmt_8192x640x640_f16_f32_release(%previous, %thread) : (index, index) -> ()
      }
      scf.yield %full : index
    }
    // The branch is never taken. Without it, the assembler moves conversions ahead of the wait, and then serializes all products.
    %last_1 = arith.index_castui %last : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred never; again: wgmma.wait_group.sync.aligned 0; setp.eq.u32 never, $0, 0; @never bra again; }", "r,~{memory}" %last_1 : (i32) -> ()
    util.call @mmt_8192x640x640_f16_f32_release(%last, %thread) : (index, index) -> ()
    %summed = arith.constant true
    util.return %summed : i1
  }

  util.func private @mmt_8192x640x640_f16_f32_results(%summed: i1, %row: index, %run: index) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %blank = ub.poison : vector<8xf32>
    %values = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %blank) -> (vector<8xf32>) {
      %column = affine.apply affine_map<()[run, i] -> (run * 8 + i)>()[%run, %i]
      %register = util.call @mmt_8192x640x640_f16_f32_register(%row, %column) : (index, index) -> (index)
      %register_1 = arith.index_castui %register : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, sum$1;", "=f,n" %register_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %values : vector<8xf32>
  }

  // The whole kernel.
  util.func public @mmt_8192x640x640_f16_f32_kernel(%first: tensor<8192x640xf16>, %second: tensor<640x640xf16>) -> (tensor<8192x640xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %thread = gpu.thread_id x upper_bound 384
    %workgroup = hal.interface.workgroup.id[0] upper_bound 132 : index
    %grid = affine.min affine_map<()[] -> (256, 132)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 sum<80>;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<222304xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<222304xi8, #gpu.address_space<workgroup>> -> index
    %pointer_1 = arith.index_castui %pointer : index to i32
    %blocks_bits = llvm.inline_asm has_side_effects "{ .reg .u32 past; add.u32 past, $1, 1023; shr.u32 $0, past, 10; }", "=r,r" %pointer_1 : (i32) -> i32
    %blocks = arith.index_castui %blocks_bits : i32 to index
    %bounded = util.assume.int %blocks<umin = 0, umax = 2097151> : index
    %shared = affine.apply affine_map<()[bounded] -> (bounded * 1024)>()[%bounded]
    %part = affine.apply affine_map<()[workgroup] -> (workgroup mod 1)>()[%workgroup]
    %sets_barriers = arith.cmpi eq, %thread, %c0 : index
    scf.if %sets_barriers {
      // Every copying thread fills a slot, and one lane of each warp that reads it frees it.
      scf.for %slot = %c0 to %c6 step %c1 {
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 221184 + slot * 16)>()[%shared, %slot]
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "mbarrier.init.shared::cta.b64 [$0], 128; mbarrier.init.shared::cta.b64 [$0 + 8], 8;", "r,~{memory}" %full_2 : (i32) -> ()
      } {unroll_loop}
    }
    llvm.inline_asm has_side_effects "bar.sync 0;", "~{memory}" : () -> ()

    // The shuffle tells the assembler that all lanes have the same value.
    %own_warp = affine.apply affine_map<()[thread] -> (thread floordiv 32)>()[%thread]
    %own_warp_3 = arith.index_castui %own_warp : index to i32
    %same_warp_bits = llvm.inline_asm has_side_effects "shfl.sync.idx.b32 $0, $1, 0, 31, -1;", "=r,r" %own_warp_3 : (i32) -> i32
    %same_warp = arith.index_castui %same_warp_bits : i32 to index
    %warp = util.assume.int %same_warp<umin = 0, umax = 11> : index
    %copies = arith.cmpi slt, %warp, %c4 : index
    scf.if %copies {
      llvm.inline_asm has_side_effects "setmaxnreg.dec.sync.aligned.u32 40;", "~{memory}" : () -> ()
      util.call @mmt_8192x640x640_f16_f32_produce(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<8192x640xf16>, tensor<640x640xf16>, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
    llvm.inline_asm has_side_effects "setmaxnreg.inc.sync.aligned.u32 232;", "~{memory}" : () -> ()
    %computing_warp = affine.apply affine_map<()[warp] -> (warp - 4)>()[%warp]
    %subgroup = util.assume.int %computing_warp<umin = 0, umax = 7> : index
    %team = affine.apply affine_map<()[subgroup] -> (subgroup floordiv 8)>()[%subgroup]
    %warpgroup = affine.apply affine_map<()[subgroup] -> (subgroup mod 8 floordiv 4)>()[%subgroup]
    %lane_row = affine.apply affine_map<()[warpgroup, subgroup, thread] -> (warpgroup * 64 + subgroup mod 4 * 16 + thread mod 32 floordiv 4)>()[%warpgroup, %subgroup, %thread]

    // These stay hidden until the consumers have moved into the loops below.
    %one = util.optimization_barrier %c1 : index
    %zero = affine.apply affine_map<()[one] -> (one - 1)>()[%one]
    %rounds = util.call @mmt_8192x640x640_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %empty = tensor.empty() : tensor<8192x640xf32>
    %all_sums = scf.for %round = %c0 to %rounds step %one iter_args(%by_round = %empty) -> (tensor<8192x640xf32>) {
      %number = affine.apply affine_map<()[round] -> (round)>()[%round]
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_8192x640x640_f16_f32_item(%number, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %sums = util.call @mmt_8192x640x640_f16_f32_multiply(%number, %batch, %first_row, %first_column, %height, %width, %thread, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index) -> (i1)
      // Behind a move, the column is plainly a multiple of the run, so LLVM keeps the stores whole.
      // Nor can it find their addresses while the products still run, for which there are no registers.
      %own_quad = affine.apply affine_map<()[thread] -> (thread mod 4)>()[%thread]
      %own_quad_4 = arith.index_castui %own_quad : index to i64
      %moved_quad_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %own_quad_4 : (i64) -> i64
      %moved_quad = arith.index_castui %moved_quad_bits : i64 to index
      %quad = util.assume.int %moved_quad<umin = 0, umax = 3> : index
      %lane_column = affine.apply affine_map<()[quad] -> (quad * 8)>()[%quad]
      %run_done = scf.for %run = %c0 to %c5 step %one iter_args(%by_run = %by_round) -> (tensor<8192x640xf32>) {
        %own_column = affine.apply affine_map<()[lane_column, run] -> (lane_column + run * 32)>()[%lane_column, %run]
        %row_done = scf.for %row = %c0 to %c2 step %one iter_args(%by_row = %by_run) -> (tensor<8192x640xf32>) {
          %own_row = affine.apply affine_map<()[lane_row, row] -> (lane_row + row floordiv 2 * 64 + row mod 2 * 8)>()[%lane_row, %row]
          %values = util.call @mmt_8192x640x640_f16_f32_results(%sums, %row, %run) : (i1, index, index) -> (vector<8xf32>)
          %m = affine.apply affine_map<()[first_row, own_row] -> (first_row + own_row)>()[%first_row, %own_row]
          %n = affine.apply affine_map<()[first_column, own_column] -> (first_column + own_column)>()[%first_column, %own_column]
          %at0 = affine.apply affine_map<()[m, zero] -> (m + zero)>()[%m, %zero]
          %at1 = affine.apply affine_map<()[n, zero] -> (n + zero)>()[%n, %zero]
          %shaped = vector.shape_cast %values : vector<8xf32> to vector<1x8xf32>
          %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x8xf32>
          %slice = vector.transfer_write %shaped, %blank[%c0, %c0] : vector<1x8xf32>, tensor<1x8xf32>
          %stored = tensor.insert_slice %slice into %by_row[%at0, %at1] [1, 8] [1, 1] {result_slice, of_row}
              : tensor<1x8xf32> into tensor<8192x640xf32>
          scf.yield %stored : tensor<8192x640xf32>
        }
        %row_done_slice = tensor.insert_slice %row_done into %by_run[%zero, 0] [8192, 640] [1, 1] {result_slice, of_run}
            : tensor<8192x640xf32> into tensor<8192x640xf32>
        scf.yield %row_done_slice : tensor<8192x640xf32>
      }
      %run_done_slice = tensor.insert_slice %run_done into %by_round[%zero, 0] [8192, 640] [1, 1] {result_slice, of_round}
          : tensor<8192x640xf32> into tensor<8192x640xf32>
      scf.yield %run_done_slice : tensor<8192x640xf32>
    }

    // A hidden factor of one gives the loops a consumer, even where the op has none.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty() : tensor<8192x640xf32>
    %output = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]}
        ins(%all_sums : tensor<8192x640xf32>) outs(%unset : tensor<8192x640xf32>) {
    ^bb0(%sum: f32, %unused: f32):
      %same = arith.mulf %sum, %unit : f32
      linalg.yield %same : f32
    } -> tensor<8192x640xf32>
    util.return %output : tensor<8192x640xf32>
  }

  util.func public @mmt_8192x640x640_f16_f32_same(%tensor: tensor<8192x640xf32>) -> tensor<8192x640xf32> {
    util.return %tensor : tensor<8192x640xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @mmt_8192x640x640_f16_f32_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @mmt_8192x640x640_f16_f32_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [384, 1, 1] subgroup_size = 32> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    %arguments = transform.get_operand %root[0, 1] : (!transform.any_op) -> !transform.any_value

    // Put the kernel in the place of the op.
    %results = transform.get_result %root[all] : (!transform.any_op) -> !transform.any_value
    %kernel = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x640_f16_f32_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @mmt_8192x640x640_f16_f32_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @mmt_8192x640x640_f16_f32_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_run : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @mmt_8192x640x640_f16_f32_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    transform.annotate %in_row "inner_row" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_run : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_row : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x640_f16_f32_same : !transform.any_op
    transform.foreach %slices : !transform.any_op {
    ^bb0(%slice: !transform.any_op):
      %before = transform.get_operand %slice[1] : (!transform.any_op) -> !transform.any_value
      %after = transform.get_result %slice[0] : (!transform.any_op) -> !transform.any_value
      transform.util.cast_and_call inline_call %same(%before) -> %after after %slice {
        transform.type_conversion.tensor.cast_shape_dynamic_dims
      } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    }
    %counted = transform.apply_registered_pass "iree-util-drop-compiler-hints"
        with options = {"keep-assume-int" = true} to %below_row : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x640_f16_f32_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @mmt_8192x640x640_f16_f32_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %inner_row = transform.structured.match attributes {inner_row} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_row : !transform.any_op
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op

    // Replace the consumers' slowest ops, where they work on one run in f32.
    transform.apply_patterns to %sized {
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
    } : !transform.any_op
    %each_normal_cdf = transform.structured.match ops{["arith.mulf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %normal_cdf = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x640_f16_f32_normal_cdf : !transform.any_op
    transform.foreach %each_normal_cdf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands, %result = transform.iree.match.cast_compatible_dag_from_root %op {
          ^bb0(%x: vector<8xf32>):
            %roots = arith.constant dense<1.41421354> : vector<8xf32>
            %ones = arith.constant dense<1.0> : vector<8xf32>
            %halves = arith.constant dense<0.5> : vector<8xf32>
            %scaled = arith.divf %x, %roots : vector<8xf32>
            %error = math.erf %scaled : vector<8xf32>
            %doubled = arith.addf %error, %ones : vector<8xf32>
            %share = arith.mulf %doubled, %halves : vector<8xf32>
          } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %normal_cdf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_erf = transform.structured.match ops{["math.erf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_erf = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x640_f16_f32_added_erf : !transform.any_op
    transform.foreach %each_added_erf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_erf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_tanh = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x640_f16_f32_added_tanh : !transform.any_op
    transform.foreach %each_added_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %tanh = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x640_f16_f32_tanh : !transform.any_op
    transform.foreach %each_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_exp = transform.structured.match ops{["math.exp"]} in %sized : (!transform.any_op) -> !transform.any_op
    %exp = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x640_f16_f32_exp : !transform.any_op
    transform.foreach %each_exp : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %exp(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_divf = transform.structured.match ops{["arith.divf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %divf = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x640_f16_f32_divf : !transform.any_op
    transform.foreach %each_divf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %divf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x640_f16_f32_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_mmt_8192x640x640_f16_f32(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_place_left_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_place_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_aim_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_left_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_left_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_left_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_left_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_copy_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_left_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_copy_left_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_place_right_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_place_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_aim_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_right_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_right_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_right_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_right_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_copy_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_right_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_copy_right_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_produce_pieces into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_produce_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_one_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_one_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_one_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_one_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_one_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_one_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_start_product into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_register into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_multiply into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_results into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x640_f16_f32_sink into %module : (!transform.any_op) -> !transform.any_op
      // Affine ops cannot be inlined into loops, and the inliner's usual cleanup would delete the matches above.
      %lowered = transform.apply_registered_pass "lower-affine" to %module : (!transform.any_op) -> !transform.any_op
      %flat = transform.apply_registered_pass "inline" with options = {"default-pipeline" = "strip-debuginfo"}
          to %lowered : (!transform.any_op) -> !transform.any_op
    } -> !transform.any_param
    // IREE has no flag for this architecture, so the entry sets it for its own executable.
    %variant = transform.get_parent_op %op <{op_name = "hal.executable.variant"}> : (!transform.any_op) -> !transform.any_op
    %target = transform.param.constant #hal.executable.target<"cuda", "cuda-nvptx-fb", {
      iree_codegen.target_info = #iree_gpu.target<arch = "sm_90a", features = "+ptx80", wgp = <
        compute = fp64|fp32|fp16|int64|int32|int16|int8, storage = b64|b32|b16|b8, subgroup = shuffle|arithmetic,
        subgroup_size_choices = [32], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024,
        max_workgroup_memory_bytes = 232448, max_workgroup_counts = [2147483647, 65535, 65535]>>}> -> !transform.any_param
    transform.annotate %variant "target" = %target : !transform.any_op, !transform.any_param
    // With this alignment, LLVM keeps loads and stores whole wherever a tensor lies in its buffer.
    %aligning = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %bindings = transform.structured.match ops{["hal.interface.binding.subspan"]} attributes {alignment = 64 : index}
        in %aligning : (!transform.any_op) -> !transform.any_op
    %alignment = transform.param.constant 16 : index -> !transform.any_param
    transform.annotate %bindings "alignment" = %alignment : !transform.any_op, !transform.any_param
    %bound0 = transform.param.constant 1 : i32 -> !transform.any_param
    transform.annotate %func "nvvm.minctasm" = %bound0 : !transform.any_op, !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "mmt_8192x640x640_f16_f32_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "mmt_8192x640x640_f16_f32" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of mmt_8192x640x640_f16_f32

  // Entry contraction_2x640x4096x640_f16_f32_4f3336
  // A(m0, m1, k), B(n, k) -> (m0, n, m1) with m0=2, n=640, m1=4096, k=640
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=61.5 tuned_us=12.8 checked_on=device
  // knobs: pipeline=Kernel tile_m=128 tile_n=160 tile_k=64 subgroups_m=4 thread_n=8 stages=6 ping_pong=1 occupancy=1 split_k=1 producers=1
  transform.named_sequence @match_contraction_2x640x4096x640_f16_f32_4f3336(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %batch, %m, %n, %k = transform.iree.match.contraction %op,
      lhs_type = f16, rhs_type = f16, output_type = f32,
      indexing_maps = [
        affine_map<(m0, n, m1, k) -> (m0, m1, k)>,
        affine_map<(m0, n, m1, k) -> (n, k)>,
        affine_map<(m0, n, m1, k) -> (m0, n, m1)>
      ] : !transform.any_op -> !transform.param<i64>
    transform.iree.match.dims_equal %m, [2, 4096] : !transform.param<i64>
    transform.iree.match.dims_equal %n, [640] : !transform.param<i64>
    transform.iree.match.dims_equal %k, [640] : !transform.param<i64>
    %lhs = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %lhs = tensor<2x4096x640xf16> : !transform.any_value
    %rhs = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %rhs = tensor<640x640xf16> : !transform.any_value
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @contraction_2x640x4096x640_f16_f32_4f3336_plain(%op: !transform.any_op {transform.readonly}) {
    // The op is in no loop, and its inputs come straight from memory.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %function ["func.func"] : !transform.any_op
    %lhs = transform.get_producer_of_operand %op[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %lhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    %rhs = transform.get_producer_of_operand %op[1] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %rhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    // The sums start from zero.
    %fill = transform.get_producer_of_operand %op[2] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %fill ["linalg.fill"] : !transform.any_op
    %start = transform.get_producer_of_operand %fill[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %start ["arith.constant"] : !transform.any_op
    %start_zero = transform.structured.match attributes {value = 0.0 : f32} in %start : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_single failures(propagate) (%start_zero) : (!transform.any_op) -> ()
    // The body adds up products, and does nothing else but widen their factors.
    transform.match.structured failures(propagate) %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it contraction = ["arith.mulf", "arith.addf"] : !transform.any_op
    }
    %steps = transform.structured.match in %op : (!transform.any_op) -> !transform.any_op
    %plain = transform.structured.match ops{["arith.extf", "arith.mulf", "arith.addf", "linalg.yield"]} in %op
      : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_among failures(propagate) (%steps, %plain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %multiply = transform.structured.match ops{["arith.mulf"]} in %op : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_single failures(propagate) (%multiply) : (!transform.any_op) -> ()
    %product = transform.get_result %multiply[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %product = f32 : !transform.any_value
    transform.yield
  }

  transform.named_sequence @contraction_2x640x4096x640_f16_f32_4f3336_consumers(%op: !transform.any_op {transform.readonly}) {
    %user = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_single failures(propagate) (%user) : (!transform.any_op) -> ()
    transform.match.operation_name %user
      ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
    // Every other generic is elementwise and has one use, so a chain of them leads to the one store.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %chain = transform.foreach %generics : !transform.any_op -> !transform.any_op {
    ^bb0(%generic: !transform.any_op):
      %passed = transform.include @contraction_2x640x4096x640_f16_f32_4f3336_if_elementwise failures(propagate) (%generic) : (!transform.any_op) -> !transform.any_op
      transform.yield %passed : !transform.any_op
    }
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_among failures(propagate) (%generics, %chain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_single failures(propagate) (%store) : (!transform.any_op) -> ()
    // All else that the chain reads is a constant or is in memory.
    %operands = transform.get_operand %chain[all] : (!transform.any_op) -> !transform.any_value
    %sources = transform.get_defining_op %operands : (!transform.any_value) -> !transform.any_op
    %allowed = transform.structured.match
      ops{["linalg.generic", "iree_codegen.load_from_buffer", "arith.constant", "tensor.empty"]} in %function
      : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_among failures(propagate) (%sources, %allowed, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @contraction_2x640x4096x640_f16_f32_4f3336_if_elementwise(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    // A sequence that fails yields no op, and the one around it silences the failure.
    %silent = transform.sequence %op : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%tried: !transform.any_op):
      %passed = transform.sequence %tried : !transform.any_op -> !transform.any_op failures(propagate) {
      ^bb0(%generic: !transform.any_op):
        %init = transform.match.structured failures(propagate) %generic : (!transform.any_op) -> !transform.any_op {
        ^bb0(%it: !transform.any_op):
          transform.match.structured.dim %it[all] parallel : !transform.any_op
          transform.match.structured.input %it[all] projected_permutation : !transform.any_op
          %inits = transform.match.structured.init %it[all] permutation : (!transform.any_op) -> !transform.any_op
          transform.match.structured.yield %inits : !transform.any_op
        }
        transform.include @contraction_2x640x4096x640_f16_f32_4f3336_single failures(propagate) (%init) : (!transform.any_op) -> ()
        transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
        %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
        transform.include @contraction_2x640x4096x640_f16_f32_4f3336_single failures(propagate) (%user) : (!transform.any_op) -> ()
        transform.match.operation_name %user
          ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
        // The chain does not broadcast the result.
        transform.match.structured failures(propagate) %generic : !transform.any_op {
        ^bb0(%it: !transform.any_op):
          %loops = transform.match.structured.rank %it : (!transform.any_op) -> !transform.param<i64>
          %rank = transform.param.constant 3 : i64 -> !transform.param<i64>
          transform.match.param.cmpi le %loops, %rank : !transform.param<i64>
        }
        transform.yield %generic : !transform.any_op
      }
      transform.yield %passed : !transform.any_op
    }
    transform.yield %silent : !transform.any_op
  }

  transform.named_sequence @contraction_2x640x4096x640_f16_f32_4f3336_among(%ops: !transform.any_op {transform.readonly},
      %allowed: !transform.any_op {transform.readonly}, %op: !transform.any_op {transform.readonly}) {
    // Each of the ops is an allowed one, or is the op itself.
    %known = transform.merge_handles deduplicate %allowed, %op : !transform.any_op
    %all = transform.merge_handles deduplicate %known, %ops : !transform.any_op
    %wanted = transform.num_associations %known : (!transform.any_op) -> !transform.param<i64>
    %count = transform.num_associations %all : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %wanted : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @contraction_2x640x4096x640_f16_f32_4f3336_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @contraction_2x640x4096x640_f16_f32_4f3336_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  // How many items this workgroup takes.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_rounds(%workgroup: index, %grid: index) -> (index) {
    %ahead = affine.apply affine_map<()[workgroup, grid] -> (260 - workgroup + grid - 1)>()[%workgroup, %grid]
    %rounds = arith.divui %ahead, %grid : index
    util.return %rounds : index
  }

  // Each item has at least one step along the depth, which then adds nothing but zeros.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_steps() -> (index) {
    %steps = arith.constant 10 : index
    util.return %steps : index
  }

  // The item of a round: its batch, its first row and column, and its height and width.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_item(%round: index, %workgroup: index, %grid: index) -> (index, index, index, index, index) {
    %signed = affine.apply affine_map<()[round, grid, workgroup] -> (round * grid + workgroup)>()[%round, %grid, %workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 259> : index
    %per_batch = affine.apply affine_map<()[] -> (5 * 52)>()[]
    %batch = arith.divui %number, %per_batch : index
    %tile = arith.remui %number, %per_batch : index

    // The items walk down a band of rows, column by column, so that those that run at once share their operands.
    %per_band = affine.apply affine_map<()[] -> (5 * 52)>()[]
    %band = arith.divui %tile, %per_band : index
    %within = arith.remui %tile, %per_band : index
    %members = arith.constant 5 : index
    %member = arith.remui %within, %members : index
    %column = arith.divui %within, %members : index
    %signed_row = affine.apply affine_map<()[band, member] -> ((band * 5 + member) * 128)>()[%band, %member]
    %signed_column = affine.apply affine_map<()[column] -> (column * 160)>()[%column]
    %first_row = util.assume.int %signed_row<umin = 0, umax = 131712, udiv = 128> : index
    %height = arith.constant 128 : index
    %first_column = util.assume.int %signed_column<umin = 0, umax = 139392, udiv = 160> : index
    %width = affine.min affine_map<()[first_column] -> (160, 8192 - first_column)>()[%first_column]
    util.return %batch, %first_row, %first_column, %height, %width : index, index, index, index, index
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the stage for the step with this number, that of its first barrier, and the barriers' phase.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_slot(%count: index, %shared: index) -> (index, index, index) {
    %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
    %stage = affine.apply affine_map<()[shared, number] -> (shared + number mod 6 * 36864)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 221184 + number mod 6 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 6 mod 2)>()[%number]
    util.return %stage, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_place_left_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 16384)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_place_left(%own_line: index, %own_k: index) -> (index) {
    %line = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @contraction_2x640x4096x640_f16_f32_4f3336_place_left_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 0)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_aim_left(%batch: index, %origin: index, %second: tensor<640x640xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x640xf16> to memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
      %address = affine.apply affine_map<()[start, line, stride0] -> (start + (0 + (line) * stride0) * 2)>()[%start, %line, %stride0]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<1xi64>
      scf.yield %more : vector<1xi64>
    } {unroll_loop}
    util.return %all : vector<1xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_left_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_left_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c128 = arith.constant 128 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @contraction_2x640x4096x640_f16_f32_4f3336_place_left(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 16384)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c128 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_left_depth(%first_k: index, %deeper: index, %second: tensor<640x640xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %second read_only : tensor<640x640xf16> to memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 131712> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 131712> : index
    %of_depth = affine.apply affine_map<()[opening, stride1] -> ((0 + (opening) * stride1))>()[%opening, %stride1]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_left_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %second: tensor<640x640xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x640xf16> to memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
    %bits = vector.extract %addresses[0] : i64 from vector<1xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[pass, stride0, deeper, stride1] -> ((0 + pass * 16 * (0 + stride0 * 1) + deeper * (0 + stride1 * 1)) * 2)>()[%pass, %stride0, %deeper, %stride1]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_copy_left(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %second: tensor<640x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c8 step %c1 {
      %pass, %deeper = util.call @contraction_2x640x4096x640_f16_f32_4f3336_left_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @contraction_2x640x4096x640_f16_f32_4f3336_left_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @contraction_2x640x4096x640_f16_f32_4f3336_left_depth(%first_k, %deeper, %second, %thread) : (index, index, tensor<640x640xf16>, index) -> (index, index)
      %from, %inside = util.call @contraction_2x640x4096x640_f16_f32_4f3336_left_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %second, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<640x640xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_left_has_runs(%second: tensor<640x640xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x640xf16> to memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2 = arith.cmpi eq, %stride1, %c1 : index
    %whole = arith.andi %whole_to_1, %whole_2 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_copy_left_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %second: tensor<640x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c8192 = arith.constant 8192 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c8192 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line)>()[%line]
        %at1 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %second[%at0, %at1] : tensor<640x640xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @contraction_2x640x4096x640_f16_f32_4f3336_place_left(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_place_right_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 20480)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_place_right(%own_line: index, %own_k: index) -> (index) {
    // The columns are shuffled among the lines, so that the sums of a lane are runs of 8 columns.
    %line = affine.apply affine_map<()[own_line] -> (own_line floordiv 32 * 32 + own_line mod 8 floordiv 2 * 8 + own_line floordiv 8 mod 4 * 2 + own_line mod 2)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @contraction_2x640x4096x640_f16_f32_4f3336_place_right_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 16384)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_aim_right(%batch: index, %origin: index, %first: tensor<2x4096x640xf16>, %thread: index) -> (vector<10xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c10 = arith.constant 10 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x4096x640xf16> to memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<10xi64>
    %all = scf.for %pass = %c0 to %c10 step %c1 iter_args(%so_far = %blank) -> (vector<10xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 139392> : index
      %address = affine.apply affine_map<()[start, line, stride0, stride1] -> (start + (0 + (line floordiv 4096) * stride0 + (line mod 4096) * stride1) * 2)>()[%start, %line, %stride0, %stride1]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<10xi64>
      scf.yield %more : vector<10xi64>
    } {unroll_loop}
    util.return %all : vector<10xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_right_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_right_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c160 = arith.constant 160 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @contraction_2x640x4096x640_f16_f32_4f3336_place_right(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 20480)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c160 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_right_depth(%first_k: index, %deeper: index, %first: tensor<2x4096x640xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %first read_only : tensor<2x4096x640xf16> to memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 131712> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 131712> : index
    %of_depth = affine.apply affine_map<()[opening, stride2] -> ((0 + (opening) * stride2))>()[%opening, %stride2]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_right_source(%addresses: vector<10xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %first: tensor<2x4096x640xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x4096x640xf16> to memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 139392> : index
    %bits = vector.extract %addresses[%pass] : i64 from vector<10xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[deeper, stride2] -> ((0 + deeper * (0 + stride2 * 1)) * 2)>()[%deeper, %stride2]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_copy_right(%stage: index, %addresses: vector<10xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %first: tensor<2x4096x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c10 = arith.constant 10 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c10 step %c1 {
      %pass, %deeper = util.call @contraction_2x640x4096x640_f16_f32_4f3336_right_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @contraction_2x640x4096x640_f16_f32_4f3336_right_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @contraction_2x640x4096x640_f16_f32_4f3336_right_depth(%first_k, %deeper, %first, %thread) : (index, index, tensor<2x4096x640xf16>, index) -> (index, index)
      %from, %inside = util.call @contraction_2x640x4096x640_f16_f32_4f3336_right_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %first, %thread) : (vector<10xi64>, index, index, index, index, index, index, tensor<2x4096x640xf16>, index) -> (index, i1)
      // What is not in memory becomes zero.
      %further = affine.apply affine_map<()[pass] -> (pass * 16)>()[%pass]
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      %ahead_3 = arith.index_castui %ahead : index to i32
      %further_4 = arith.index_castui %further : index to i32
      llvm.inline_asm has_side_effects "{ .reg .pred past; setp.le.or.s32 past, $3, $4, !$5; @$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16, past; }", "r,l,b,r,n,b,~{memory}" %to_1, %from_2, %in_tile, %ahead_3, %further_4, %inside : (i32, i64, i1, i32, i32, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_right_has_runs(%first: tensor<2x4096x640xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x4096x640xf16> to memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x4096x640xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %whole_2 = arith.cmpi eq, %whole_2_left, %c0 : index
    %whole_to_2 = arith.andi %whole_to_1, %whole_2 : i1
    %whole_3 = arith.cmpi eq, %stride2, %c1 : index
    %whole = arith.andi %whole_to_2, %whole_3 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_copy_right_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %first: tensor<2x4096x640xf16>, %thread: index) {
    %c128 = arith.constant 128 : index
    %c8192 = arith.constant 8192 : index
    %c10240 = arith.constant 10240 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c10240 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi slt, %line, %c8192 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line floordiv 4096)>()[%line]
        %at1 = affine.apply affine_map<()[line] -> (line mod 4096)>()[%line]
        %at2 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %first[%at0, %at1, %at2] : tensor<2x4096x640xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @contraction_2x640x4096x640_f16_f32_4f3336_place_right(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_produce_pieces(%first: tensor<2x4096x640xf16>, %second: tensor<640x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @contraction_2x640x4096x640_f16_f32_4f3336_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @contraction_2x640x4096x640_f16_f32_4f3336_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x640x4096x640_f16_f32_4f3336_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %left = util.call @contraction_2x640x4096x640_f16_f32_4f3336_aim_left(%batch, %first_row, %second, %thread) : (index, index, tensor<640x640xf16>, index) -> (vector<1xi64>)
      %right = util.call @contraction_2x640x4096x640_f16_f32_4f3336_aim_right(%batch, %first_column, %first, %thread) : (index, index, tensor<2x4096x640xf16>, index) -> (vector<10xi64>)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @contraction_2x640x4096x640_f16_f32_4f3336_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @contraction_2x640x4096x640_f16_f32_4f3336_await(%free, %before) : (index, index) -> ()
        util.call @contraction_2x640x4096x640_f16_f32_4f3336_copy_left(%stage, %left, %batch, %first_row, %height, %first_k, %second, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<640x640xf16>, index) -> ()
        util.call @contraction_2x640x4096x640_f16_f32_4f3336_copy_right(%stage, %right, %batch, %first_column, %width, %first_k, %first, %thread) : (index, vector<10xi64>, index, index, index, index, tensor<2x4096x640xf16>, index) -> ()
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_produce_elements(%first: tensor<2x4096x640xf16>, %second: tensor<640x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @contraction_2x640x4096x640_f16_f32_4f3336_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @contraction_2x640x4096x640_f16_f32_4f3336_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x640x4096x640_f16_f32_4f3336_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @contraction_2x640x4096x640_f16_f32_4f3336_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @contraction_2x640x4096x640_f16_f32_4f3336_await(%free, %before) : (index, index) -> ()
        util.call @contraction_2x640x4096x640_f16_f32_4f3336_copy_left_elements(%stage, %batch, %first_row, %first_k, %second, %thread) : (index, index, index, index, tensor<640x640xf16>, index) -> ()
        util.call @contraction_2x640x4096x640_f16_f32_4f3336_copy_right_elements(%stage, %batch, %first_column, %first_k, %first, %thread) : (index, index, index, index, tensor<2x4096x640xf16>, index) -> ()
        llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta;", "~{memory}" : () -> ()
        // The second arrival publishes the plain stores. The first holds the barrier until the copies end.
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.shared::cta.b64 [$0]; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_produce(%first: tensor<2x4096x640xf16>, %second: tensor<640x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %left = util.call @contraction_2x640x4096x640_f16_f32_4f3336_left_has_runs(%second) : (tensor<640x640xf16>) -> (i1)
    %right = util.call @contraction_2x640x4096x640_f16_f32_4f3336_right_has_runs(%first) : (tensor<2x4096x640xf16>) -> (i1)
    %both = arith.andi %left, %right : i1
    scf.if %both {
      util.call @contraction_2x640x4096x640_f16_f32_4f3336_produce_pieces(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<2x4096x640xf16>, tensor<640x640xf16>, index, index, index, index) -> ()
    } else {
      util.call @contraction_2x640x4096x640_f16_f32_4f3336_produce_elements(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<2x4096x640xf16>, tensor<640x640xf16>, index, index, index, index) -> ()
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // (1 + erf(x / sqrt(2))) / 2, by which GELU multiplies x. Its error is below 1e-6.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_one_normal_cdf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %logarithm = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.000520448753; fma.rn.f32 p, p, $1, 0.00739746495; fma.rn.f32 p, p, $1, -0.0525611661; fma.rn.f32 p, p, $1, -0.459254712; fma.rn.f32 p, p, $1, -1.15109138; fma.rn.f32 p, p, $1, -1.0; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %y = llvm.inline_asm has_side_effects "{ .reg .pred positive; setp.gt.f32 positive, $2, 0.0; ex2.approx.ftz.f32 $0, $1; @positive sub.f32 $0, 1.0, $0; }", "=f,f,f" %logarithm, %x : (f32, f32) -> f32
    util.return %y : f32
  }

  // The errors of the next two are below 1e-6 as well, but large beside a tiny result. So they serve only as terms of a sum.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_one_added_erf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.00294410274; fma.rn.f32 p, p, $1, 0.0295898598; fma.rn.f32 p, p, $1, -0.148665428; fma.rn.f32 p, p, $1, -0.918509424; fma.rn.f32 p, p, $1, -1.62788904; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %unsigned = llvm.inline_asm has_side_effects "mul.f32 $0, $1, $2; ex2.approx.ftz.f32 $0, $0; sub.f32 $0, 1.0, $0;", "=f,f,f" %slope, %size : (f32, f32) -> f32
    %y = math.copysign %unsigned, %x : f32
    util.return %y : f32
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_one_added_tanh(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 2.88539008; ex2.approx.ftz.f32 $0, $0; add.f32 $0, $0, 1.0; rcp.approx.ftz.f32 $0, $0; fma.rn.f32 $0, $0, -2.0, 1.0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_one_tanh(%x: f32) -> (f32) {
    %large = util.call @contraction_2x640x4096x640_f16_f32_4f3336_one_added_tanh(%x) : (f32) -> (f32)
    %square = arith.mulf %x, %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, 0.0171348788; fma.rn.f32 p, p, $1, -0.0529860184; fma.rn.f32 p, p, $1, 0.133247793; fma.rn.f32 p, p, $1, -0.333330691; fma.rn.f32 p, p, $1, 1.0; mov.f32 $0, p; }", "=f,f" %square : (f32) -> f32
    %small = arith.mulf %slope, %x : f32
    %quarter = arith.constant 0.25 : f32
    %is_small = arith.cmpf olt, %square, %quarter : f32
    %y = arith.select %is_small, %small, %large : f32
    util.return %y : f32
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_one_exp(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 1.44269504; ex2.approx.f32 $0, $0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_one_divf(%x: f32, %divisor: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "div.full.f32 $0, $1, $2;", "=f,f,f" %x, %divisor : (f32, f32) -> f32
    util.return %y : f32
  }

  util.func public @contraction_2x640x4096x640_f16_f32_4f3336_normal_cdf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x640x4096x640_f16_f32_4f3336_one_normal_cdf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x640x4096x640_f16_f32_4f3336_added_erf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x640x4096x640_f16_f32_4f3336_one_added_erf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x640x4096x640_f16_f32_4f3336_added_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x640x4096x640_f16_f32_4f3336_one_added_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x640x4096x640_f16_f32_4f3336_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x640x4096x640_f16_f32_4f3336_one_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x640x4096x640_f16_f32_4f3336_exp(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x640x4096x640_f16_f32_4f3336_one_exp(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x640x4096x640_f16_f32_4f3336_divf(%xs: vector<8xf32>, %divisors: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %divisor = vector.extract %divisors[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x640x4096x640_f16_f32_4f3336_one_divf(%x, %divisor) : (f32, f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  // Starts adding the product of a stage's tiles to the sums. The first step of an item replaces them.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_start_product(%stage: index, %step: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %tiles = affine.apply affine_map<()[stage] -> (stage floordiv 16 mod 16384)>()[%stage]
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c4 step %c1 {
      %adds_right = affine.apply affine_map<()[step, i] -> (step + i)>()[%step, %i]
      %adds = arith.cmpi slt, %c0, %adds_right : index
      %right = affine.apply affine_map<()[tiles, i] -> (tiles + 1024 + i floordiv 4 * 1280 + i mod 4 * 2 + 65536)>()[%tiles, %i]
      %left0 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 2 + 0) * 512 + i floordiv 4 * 1024 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left0_1 = arith.index_castui %left0 : index to i32
      %right_2 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n160k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31, sum32, sum33, sum34, sum35, sum36, sum37, sum38, sum39, sum40, sum41, sum42, sum43, sum44, sum45, sum46, sum47, sum48, sum49, sum50, sum51, sum52, sum53, sum54, sum55, sum56, sum57, sum58, sum59, sum60, sum61, sum62, sum63, sum64, sum65, sum66, sum67, sum68, sum69, sum70, sum71, sum72, sum73, sum74, sum75, sum76, sum77, sum78, sum79}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left0_1, %right_2, %adds : (i32, i32, i1) -> ()
      %left1 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 2 + 1) * 512 + i floordiv 4 * 1024 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left1_3 = arith.index_castui %left1 : index to i32
      %right_4 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n160k16.f32.f16.f16 {sum80, sum81, sum82, sum83, sum84, sum85, sum86, sum87, sum88, sum89, sum90, sum91, sum92, sum93, sum94, sum95, sum96, sum97, sum98, sum99, sum100, sum101, sum102, sum103, sum104, sum105, sum106, sum107, sum108, sum109, sum110, sum111, sum112, sum113, sum114, sum115, sum116, sum117, sum118, sum119, sum120, sum121, sum122, sum123, sum124, sum125, sum126, sum127, sum128, sum129, sum130, sum131, sum132, sum133, sum134, sum135, sum136, sum137, sum138, sum139, sum140, sum141, sum142, sum143, sum144, sum145, sum146, sum147, sum148, sum149, sum150, sum151, sum152, sum153, sum154, sum155, sum156, sum157, sum158, sum159}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left1_3, %right_4, %adds : (i32, i32, i1) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // The number of the register that holds one of the lane's columns of a row.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_register(%row: index, %column: index) -> (index) {
    %number = affine.apply affine_map<()[row, column] -> (row floordiv 2 * 80 + column floordiv 2 * 4 + row mod 2 * 2 + column mod 2)>()[%row, %column]
    util.return %number : index
  }

  // The teams multiply in turns, so that one stores its results while the other keeps the tensor cores busy.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_await_turn(%team: index) {
    %barrier = affine.apply affine_map<()[team] -> (team + 1)>()[%team]
    %barrier_1 = arith.index_castui %barrier : index to i32
    llvm.inline_asm has_side_effects "bar.sync $0, 256;", "r,~{memory}" %barrier_1 : (i32) -> ()
    util.return
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_pass_turn(%team: index) {
    %barrier = affine.apply affine_map<()[team] -> ((team + 1) mod 2 + 1)>()[%team]
    %barrier_1 = arith.index_castui %barrier : index to i32
    llvm.inline_asm has_side_effects "bar.arrive $0, 256;", "r,~{memory}" %barrier_1 : (i32) -> ()
    util.return
  }

  // The sums stay in their registers, so the result only says that they are there.
  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_multiply(%number: index, %batch: index, %first_row: index, %first_column: index, %height: index, %width: index, %thread: index, %workgroup: index, %grid: index, %team: index, %shared: index, %warpgroup: index) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %steps = util.call @contraction_2x640x4096x640_f16_f32_4f3336_steps() : () -> (index)
    %taken = affine.apply affine_map<()[number, steps] -> (number * steps)>()[%number, %steps]
    %follows = arith.cmpi slt, %c0, %number : index
    scf.if %follows {
      util.call @contraction_2x640x4096x640_f16_f32_4f3336_await_turn(%team) : (index) -> ()
    }
    %last = scf.for %step = %c0 to %steps step %c1 iter_args(%previous = %c0) -> (index) {
      %count = affine.apply affine_map<()[taken, step] -> (taken + step)>()[%taken, %step]
      %stage, %full, %phase = util.call @contraction_2x640x4096x640_f16_f32_4f3336_slot(%count, %shared) : (index, index) -> (index, index, index)
      util.call @contraction_2x640x4096x640_f16_f32_4f3336_await(%full, %phase) : (index, index) -> ()
      util.call @contraction_2x640x4096x640_f16_f32_4f3336_start_product(%stage, %step, %warpgroup) : (index, index, index) -> ()
      %has_previous = arith.cmpi slt, %c0, %step : index
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "~{memory}" : () -> ()
      scf.if %has_previous {
        util.call @contraction_2x640x4096x640_f16_f32_4f3336_release(%previous, %thread) : (index, index) -> ()
      }
      scf.yield %full : index
    }
    %rounds = util.call @contraction_2x640x4096x640_f16_f32_4f3336_rounds(%workgroup, %grid) : (index, index) -> (index)
    %leads_left = affine.apply affine_map<()[number] -> (number + 1)>()[%number]
    %leads = arith.cmpi slt, %leads_left, %rounds : index
    scf.if %leads {
      util.call @contraction_2x640x4096x640_f16_f32_4f3336_pass_turn(%team) : (index) -> ()
    }
    // The branch is never taken. Without it, the assembler moves conversions ahead of the wait, and then serializes all products.
    %last_1 = arith.index_castui %last : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred never; again: wgmma.wait_group.sync.aligned 0; setp.eq.u32 never, $0, 0; @never bra again; }", "r,~{memory}" %last_1 : (i32) -> ()
    util.call @contraction_2x640x4096x640_f16_f32_4f3336_release(%last, %thread) : (index, index) -> ()
    %summed = arith.constant true
    util.return %summed : i1
  }

  util.func private @contraction_2x640x4096x640_f16_f32_4f3336_results(%summed: i1, %row: index, %run: index) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %blank = ub.poison : vector<8xf32>
    %values = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %blank) -> (vector<8xf32>) {
      %column = affine.apply affine_map<()[run, i] -> (run * 8 + i)>()[%run, %i]
      %register = util.call @contraction_2x640x4096x640_f16_f32_4f3336_register(%row, %column) : (index, index) -> (index)
      %register_1 = arith.index_castui %register : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, sum$1;", "=f,n" %register_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %values : vector<8xf32>
  }

  // The whole kernel.
  util.func public @contraction_2x640x4096x640_f16_f32_4f3336_kernel(%first: tensor<2x4096x640xf16>, %second: tensor<640x640xf16>) -> (tensor<2x640x4096xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %thread = gpu.thread_id x upper_bound 384
    %workgroup = hal.interface.workgroup.id[0] upper_bound 132 : index
    %grid = affine.min affine_map<()[] -> (260, 132)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 sum<160>;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<222304xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<222304xi8, #gpu.address_space<workgroup>> -> index
    %pointer_1 = arith.index_castui %pointer : index to i32
    %blocks_bits = llvm.inline_asm has_side_effects "{ .reg .u32 past; add.u32 past, $1, 1023; shr.u32 $0, past, 10; }", "=r,r" %pointer_1 : (i32) -> i32
    %blocks = arith.index_castui %blocks_bits : i32 to index
    %bounded = util.assume.int %blocks<umin = 0, umax = 2097151> : index
    %shared = affine.apply affine_map<()[bounded] -> (bounded * 1024)>()[%bounded]
    %part = affine.apply affine_map<()[workgroup] -> (workgroup mod 1)>()[%workgroup]
    %sets_barriers = arith.cmpi eq, %thread, %c0 : index
    scf.if %sets_barriers {
      // Every copying thread fills a slot, and one lane of each warp that reads it frees it.
      scf.for %slot = %c0 to %c6 step %c1 {
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 221184 + slot * 16)>()[%shared, %slot]
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "mbarrier.init.shared::cta.b64 [$0], 128; mbarrier.init.shared::cta.b64 [$0 + 8], 4;", "r,~{memory}" %full_2 : (i32) -> ()
      } {unroll_loop}
    }
    llvm.inline_asm has_side_effects "bar.sync 0;", "~{memory}" : () -> ()

    // The shuffle tells the assembler that all lanes have the same value.
    %own_warp = affine.apply affine_map<()[thread] -> (thread floordiv 32)>()[%thread]
    %own_warp_3 = arith.index_castui %own_warp : index to i32
    %same_warp_bits = llvm.inline_asm has_side_effects "shfl.sync.idx.b32 $0, $1, 0, 31, -1;", "=r,r" %own_warp_3 : (i32) -> i32
    %same_warp = arith.index_castui %same_warp_bits : i32 to index
    %warp = util.assume.int %same_warp<umin = 0, umax = 11> : index
    %copies = arith.cmpi slt, %warp, %c4 : index
    scf.if %copies {
      llvm.inline_asm has_side_effects "setmaxnreg.dec.sync.aligned.u32 72;", "~{memory}" : () -> ()
      util.call @contraction_2x640x4096x640_f16_f32_4f3336_produce(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<2x4096x640xf16>, tensor<640x640xf16>, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
    llvm.inline_asm has_side_effects "setmaxnreg.inc.sync.aligned.u32 216;", "~{memory}" : () -> ()
    %computing_warp = affine.apply affine_map<()[warp] -> (warp - 4)>()[%warp]
    %subgroup = util.assume.int %computing_warp<umin = 0, umax = 7> : index
    %team = affine.apply affine_map<()[subgroup] -> (subgroup floordiv 4)>()[%subgroup]
    %warpgroup = affine.apply affine_map<()[subgroup] -> (subgroup mod 4 floordiv 4)>()[%subgroup]
    %lane_row = affine.apply affine_map<()[warpgroup, subgroup, thread] -> (warpgroup * 128 + subgroup mod 4 * 16 + thread mod 32 floordiv 4)>()[%warpgroup, %subgroup, %thread]

    // These stay hidden until the consumers have moved into the loops below.
    %one = util.optimization_barrier %c1 : index
    %zero = affine.apply affine_map<()[one] -> (one - 1)>()[%one]
    %rounds = util.call @contraction_2x640x4096x640_f16_f32_4f3336_rounds(%workgroup, %grid) : (index, index) -> (index)
    %turns = affine.apply affine_map<()[rounds, team] -> ((rounds - team + 1) floordiv 2)>()[%rounds, %team]
    %empty = tensor.empty() : tensor<2x640x4096xf32>
    %all_sums = scf.for %round = %c0 to %turns step %one iter_args(%by_round = %empty) -> (tensor<2x640x4096xf32>) {
      %number = affine.apply affine_map<()[round, team] -> (round * 2 + team)>()[%round, %team]
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x640x4096x640_f16_f32_4f3336_item(%number, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %sums = util.call @contraction_2x640x4096x640_f16_f32_4f3336_multiply(%number, %batch, %first_row, %first_column, %height, %width, %thread, %workgroup, %grid, %team, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index, index, index, index) -> (i1)
      // This is the height, which the assembler cannot tell. Behind the guards that it must keep, the stores leave
      // one by one. It would bunch them otherwise, and they would hold up the other team's copies.
      %height_4 = arith.index_castui %height : index to i32
      %rows_left_bits = llvm.inline_asm has_side_effects "{ .reg .u32 one; mov.u32 one, %nctaid.y; mul.lo.u32 $0, one, $1; }", "=r,r" %height_4 : (i32) -> i32
      %rows_left = arith.index_castui %rows_left_bits : i32 to index
      // Behind a move, the column is plainly a multiple of the run, so LLVM keeps the stores whole.
      // Nor can it find their addresses while the products still run, for which there are no registers.
      %own_quad = affine.apply affine_map<()[thread] -> (thread mod 4)>()[%thread]
      %own_quad_5 = arith.index_castui %own_quad : index to i64
      %moved_quad_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %own_quad_5 : (i64) -> i64
      %moved_quad = arith.index_castui %moved_quad_bits : i64 to index
      %quad = util.assume.int %moved_quad<umin = 0, umax = 3> : index
      %lane_column = affine.apply affine_map<()[quad] -> (quad * 8)>()[%quad]
      %row_done = scf.for %row = %c0 to %c4 step %one iter_args(%by_row = %by_round) -> (tensor<2x640x4096xf32>) {
        %own_row = affine.apply affine_map<()[lane_row, row] -> (lane_row + row floordiv 2 * 64 + row mod 2 * 8)>()[%lane_row, %row]
        // This loop runs once if the row is within the result.
        %guard_holds = arith.cmpi slt, %own_row, %rows_left : index
        %guard_count = arith.select %guard_holds, %c1, %c0 : index
        %guard_done = scf.for %guard = %c0 to %guard_count step %one iter_args(%by_guard = %by_row) -> (tensor<2x640x4096xf32>) {
          %run_done = scf.for %run = %c0 to %c5 step %one iter_args(%by_run = %by_guard) -> (tensor<2x640x4096xf32>) {
            %own_column = affine.apply affine_map<()[lane_column, run] -> (lane_column + run * 32)>()[%lane_column, %run]
            // This loop runs once if the column is within the result.
            %edge_holds = arith.cmpi slt, %own_column, %width : index
            %edge_count = arith.select %edge_holds, %c1, %c0 : index
            %edge_done = scf.for %edge = %c0 to %edge_count step %one iter_args(%by_edge = %by_run) -> (tensor<2x640x4096xf32>) {
              %values = util.call @contraction_2x640x4096x640_f16_f32_4f3336_results(%sums, %row, %run) : (i1, index, index) -> (vector<8xf32>)
              // A guard's counter is 0. It keeps what depends on the row or the column behind that guard.
              %m = affine.apply affine_map<()[first_row, own_row, guard] -> (first_row + own_row + guard)>()[%first_row, %own_row, %guard]
              %n = affine.apply affine_map<()[first_column, own_column, edge] -> (first_column + own_column + edge)>()[%first_column, %own_column, %edge]
              // LLVM splits a store unless it sees its alignment, and it does not look through these remainders.
              %found0 = affine.apply affine_map<()[n] -> ((n floordiv 4096) floordiv 1)>()[%n]
              %found0_6 = arith.index_castui %found0 : index to i64
              %hidden0_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found0_6 : (i64) -> i64
              %hidden0 = arith.index_castui %hidden0_bits : i64 to index
              %start0 = affine.apply affine_map<()[hidden0] -> (hidden0 * 1)>()[%hidden0]
              %found1 = affine.apply affine_map<()[m] -> ((m) floordiv 1)>()[%m]
              %found1_7 = arith.index_castui %found1 : index to i64
              %hidden1_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found1_7 : (i64) -> i64
              %hidden1 = arith.index_castui %hidden1_bits : i64 to index
              %start1 = affine.apply affine_map<()[hidden1] -> (hidden1 * 1)>()[%hidden1]
              %found2 = affine.apply affine_map<()[n] -> ((n mod 4096) floordiv 8)>()[%n]
              %found2_8 = arith.index_castui %found2 : index to i64
              %hidden2_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found2_8 : (i64) -> i64
              %hidden2 = arith.index_castui %hidden2_bits : i64 to index
              %start2 = affine.apply affine_map<()[hidden2] -> (hidden2 * 8)>()[%hidden2]
              %at0 = affine.apply affine_map<()[start0, zero] -> (start0 + zero)>()[%start0, %zero]
              %at1 = affine.apply affine_map<()[start1, zero] -> (start1 + zero)>()[%start1, %zero]
              %at2 = affine.apply affine_map<()[start2, zero] -> (start2 + zero)>()[%start2, %zero]
              %shaped = vector.shape_cast %values : vector<8xf32> to vector<1x1x8xf32>
              %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x1x8xf32>
              %slice = vector.transfer_write %shaped, %blank[%c0, %c0, %c0] : vector<1x1x8xf32>, tensor<1x1x8xf32>
              %stored = tensor.insert_slice %slice into %by_edge[%at0, %at1, %at2] [1, 1, 8] [1, 1, 1] {result_slice, of_edge}
                  : tensor<1x1x8xf32> into tensor<2x640x4096xf32>
              scf.yield %stored : tensor<2x640x4096xf32>
            }
            %edge_done_slice = tensor.insert_slice %edge_done into %by_run[%zero, 0, 0] [2, 640, 4096] [1, 1, 1] {result_slice, of_run}
                : tensor<2x640x4096xf32> into tensor<2x640x4096xf32>
            scf.yield %edge_done_slice : tensor<2x640x4096xf32>
          }
          %run_done_slice = tensor.insert_slice %run_done into %by_guard[%zero, 0, 0] [2, 640, 4096] [1, 1, 1] {result_slice, of_guard}
              : tensor<2x640x4096xf32> into tensor<2x640x4096xf32>
          scf.yield %run_done_slice : tensor<2x640x4096xf32>
        }
        %guard_done_slice = tensor.insert_slice %guard_done into %by_row[%zero, 0, 0] [2, 640, 4096] [1, 1, 1] {result_slice, of_row}
            : tensor<2x640x4096xf32> into tensor<2x640x4096xf32>
        scf.yield %guard_done_slice : tensor<2x640x4096xf32>
      }
      %row_done_slice = tensor.insert_slice %row_done into %by_round[%zero, 0, 0] [2, 640, 4096] [1, 1, 1] {result_slice, of_round}
          : tensor<2x640x4096xf32> into tensor<2x640x4096xf32>
      scf.yield %row_done_slice : tensor<2x640x4096xf32>
    }

    // A hidden factor of one gives the loops a consumer, even where the op has none.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty() : tensor<2x640x4096xf32>
    %output = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%all_sums : tensor<2x640x4096xf32>) outs(%unset : tensor<2x640x4096xf32>) {
    ^bb0(%sum: f32, %unused: f32):
      %same = arith.mulf %sum, %unit : f32
      linalg.yield %same : f32
    } -> tensor<2x640x4096xf32>
    util.return %output : tensor<2x640x4096xf32>
  }

  util.func public @contraction_2x640x4096x640_f16_f32_4f3336_same(%tensor: tensor<2x640x4096xf32>) -> tensor<2x640x4096xf32> {
    util.return %tensor : tensor<2x640x4096xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @contraction_2x640x4096x640_f16_f32_4f3336_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @contraction_2x640x4096x640_f16_f32_4f3336_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [384, 1, 1] subgroup_size = 32> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    %arguments = transform.get_operand %root[0, 1] : (!transform.any_op) -> !transform.any_value

    // Put the kernel in the place of the op.
    %results = transform.get_result %root[all] : (!transform.any_op) -> !transform.any_value
    %kernel = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x4096x640_f16_f32_4f3336_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @contraction_2x640x4096x640_f16_f32_4f3336_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @contraction_2x640x4096x640_f16_f32_4f3336_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %guard_slice = transform.structured.match attributes {result_slice, of_guard} in %below_row : (!transform.any_op) -> !transform.any_op
    %in_guard = transform.include @contraction_2x640x4096x640_f16_f32_4f3336_sink failures(propagate) (%guard_slice) : (!transform.any_op) -> !transform.any_op
    %below_guard = transform.apply_registered_pass "canonicalize"
        to %below_row : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_guard : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @contraction_2x640x4096x640_f16_f32_4f3336_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    transform.annotate %in_run "inner_run" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_guard : (!transform.any_op) -> !transform.any_op
    %edge_slice = transform.structured.match attributes {result_slice, of_edge} in %below_run : (!transform.any_op) -> !transform.any_op
    %in_edge = transform.include @contraction_2x640x4096x640_f16_f32_4f3336_sink failures(propagate) (%edge_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_edge "inner_edge" : !transform.any_op
    %below_edge = transform.apply_registered_pass "canonicalize"
        to %below_run : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_edge : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x4096x640_f16_f32_4f3336_same : !transform.any_op
    transform.foreach %slices : !transform.any_op {
    ^bb0(%slice: !transform.any_op):
      %before = transform.get_operand %slice[1] : (!transform.any_op) -> !transform.any_value
      %after = transform.get_result %slice[0] : (!transform.any_op) -> !transform.any_value
      transform.util.cast_and_call inline_call %same(%before) -> %after after %slice {
        transform.type_conversion.tensor.cast_shape_dynamic_dims
      } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    }
    %counted = transform.apply_registered_pass "iree-util-drop-compiler-hints"
        with options = {"keep-assume-int" = true} to %below_edge : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %inner_edge = transform.structured.match attributes {inner_edge} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_edge : !transform.any_op
    %inner_run = transform.structured.match attributes {inner_run} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_run : !transform.any_op
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op

    // Replace the consumers' slowest ops, where they work on one run in f32.
    transform.apply_patterns to %sized {
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
    } : !transform.any_op
    %each_normal_cdf = transform.structured.match ops{["arith.mulf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %normal_cdf = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x4096x640_f16_f32_4f3336_normal_cdf : !transform.any_op
    transform.foreach %each_normal_cdf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands, %result = transform.iree.match.cast_compatible_dag_from_root %op {
          ^bb0(%x: vector<8xf32>):
            %roots = arith.constant dense<1.41421354> : vector<8xf32>
            %ones = arith.constant dense<1.0> : vector<8xf32>
            %halves = arith.constant dense<0.5> : vector<8xf32>
            %scaled = arith.divf %x, %roots : vector<8xf32>
            %error = math.erf %scaled : vector<8xf32>
            %doubled = arith.addf %error, %ones : vector<8xf32>
            %share = arith.mulf %doubled, %halves : vector<8xf32>
          } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %normal_cdf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_erf = transform.structured.match ops{["math.erf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_erf = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x4096x640_f16_f32_4f3336_added_erf : !transform.any_op
    transform.foreach %each_added_erf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_erf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_tanh = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x4096x640_f16_f32_4f3336_added_tanh : !transform.any_op
    transform.foreach %each_added_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %tanh = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x4096x640_f16_f32_4f3336_tanh : !transform.any_op
    transform.foreach %each_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_exp = transform.structured.match ops{["math.exp"]} in %sized : (!transform.any_op) -> !transform.any_op
    %exp = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x4096x640_f16_f32_4f3336_exp : !transform.any_op
    transform.foreach %each_exp : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %exp(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_divf = transform.structured.match ops{["arith.divf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %divf = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x4096x640_f16_f32_4f3336_divf : !transform.any_op
    transform.foreach %each_divf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %divf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x4096x640_f16_f32_4f3336_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_contraction_2x640x4096x640_f16_f32_4f3336(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_place_left_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_place_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_aim_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_left_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_left_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_left_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_left_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_copy_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_left_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_copy_left_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_place_right_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_place_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_aim_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_right_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_right_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_right_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_right_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_copy_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_right_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_copy_right_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_produce_pieces into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_produce_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_one_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_one_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_one_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_one_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_one_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_one_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_start_product into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_register into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_await_turn into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_pass_turn into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_multiply into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_results into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x4096x640_f16_f32_4f3336_sink into %module : (!transform.any_op) -> !transform.any_op
      // Affine ops cannot be inlined into loops, and the inliner's usual cleanup would delete the matches above.
      %lowered = transform.apply_registered_pass "lower-affine" to %module : (!transform.any_op) -> !transform.any_op
      %flat = transform.apply_registered_pass "inline" with options = {"default-pipeline" = "strip-debuginfo"}
          to %lowered : (!transform.any_op) -> !transform.any_op
    } -> !transform.any_param
    // IREE has no flag for this architecture, so the entry sets it for its own executable.
    %variant = transform.get_parent_op %op <{op_name = "hal.executable.variant"}> : (!transform.any_op) -> !transform.any_op
    %target = transform.param.constant #hal.executable.target<"cuda", "cuda-nvptx-fb", {
      iree_codegen.target_info = #iree_gpu.target<arch = "sm_90a", features = "+ptx80", wgp = <
        compute = fp64|fp32|fp16|int64|int32|int16|int8, storage = b64|b32|b16|b8, subgroup = shuffle|arithmetic,
        subgroup_size_choices = [32], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024,
        max_workgroup_memory_bytes = 232448, max_workgroup_counts = [2147483647, 65535, 65535]>>}> -> !transform.any_param
    transform.annotate %variant "target" = %target : !transform.any_op, !transform.any_param
    // With this alignment, LLVM keeps loads and stores whole wherever a tensor lies in its buffer.
    %aligning = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %bindings = transform.structured.match ops{["hal.interface.binding.subspan"]} attributes {alignment = 64 : index}
        in %aligning : (!transform.any_op) -> !transform.any_op
    %alignment = transform.param.constant 16 : index -> !transform.any_param
    transform.annotate %bindings "alignment" = %alignment : !transform.any_op, !transform.any_param
    %bound0 = transform.param.constant 1 : i32 -> !transform.any_param
    transform.annotate %func "nvvm.minctasm" = %bound0 : !transform.any_op, !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "contraction_2x640x4096x640_f16_f32_4f3336_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "contraction_2x640x4096x640_f16_f32_4f3336" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of contraction_2x640x4096x640_f16_f32_4f3336

  // Entry attention_vt_2x10x4096x64x64x4096_f16
  // Q(b0, b1, m, k1), K(b0, b1, k2, k1), V(b0, b1, n, k2) -> (b0, b1, m, n) with b0=2, b1=10, m=4096, n=64, k1=64, k2=4096
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=1350.4 tuned_us=161.5 checked_on=device
  // knobs: pipeline=Kernel tile_m=192 tile_k=128 swizzle=128 overlap=softmax ping_pong=1 lazy_rescale=1 occupancy=1 split_k=1 stages=2 persistent=1
  transform.named_sequence @match_attention_vt_2x10x4096x64x64x4096_f16(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["iree_linalg_ext.online_attention"] : !transform.any_op
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %query = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %query = tensor<2x10x4096x64xf16> : !transform.any_value
    %key = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %key = tensor<2x10x4096x64xf16> : !transform.any_value
    %value = transform.get_operand %op[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %value = tensor<2x10x64x4096xf16> : !transform.any_value
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_layout failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x4096_f16_layout(%op: !transform.any_op {transform.readonly}) {
    %found = transform.structured.match attributes {indexing_maps = [
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, m, k1)>,
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, k2, k1)>,
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, n, k2)>,
      affine_map<(b0, b1, m, n, k1, k2) -> ()>,
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, m, n)>,
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, m)>,
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, m)>
    ]} in %op : (!transform.any_op) -> !transform.any_op
    %count = transform.num_associations %found : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x4096_f16_plain(%op: !transform.any_op {transform.readonly}) {
    // Q, K and V come straight from memory.
    %query = transform.get_producer_of_operand %op[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %query ["iree_codegen.load_from_buffer"] : !transform.any_op
    %key = transform.get_producer_of_operand %op[1] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %key ["iree_codegen.load_from_buffer"] : !transform.any_op
    %value = transform.get_producer_of_operand %op[2] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %value ["iree_codegen.load_from_buffer"] : !transform.any_op
    // The scale adds no fourth type to these three.
    %scale = transform.get_operand %op[3] : (!transform.any_op) -> !transform.any_value
    %type = transform.get_type %scale : (!transform.any_value) -> !transform.any_param
    %f16 = transform.param.constant f16 -> !transform.any_param
    %bf16 = transform.param.constant bf16 -> !transform.any_param
    %f32 = transform.param.constant f32 -> !transform.any_param
    %types = transform.merge_handles deduplicate %type, %f16, %bf16, %f32 : !transform.any_param
    %count = transform.num_associations %types : (!transform.any_param) -> !transform.param<i64>
    %three = transform.param.constant 3 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %three : !transform.param<i64>
    // No op modifies the scores: the region yields its argument.
    %yield = transform.structured.match ops{["iree_linalg_ext.yield"]} in %op : (!transform.any_op) -> !transform.any_op
    %modification = transform.sequence %yield : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%terminator: !transform.any_op):
      %source = transform.get_producer_of_operand %terminator[0] : (!transform.any_op) -> !transform.any_op
      transform.yield %source : !transform.any_op
    }
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%yield) : (!transform.any_op) -> ()
    transform.match.operation_empty %modification : !transform.any_op
    // The result, the maximum and the sum start from their usual values.
    %result = transform.get_producer_of_operand %op[4] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %result ["linalg.fill"] : !transform.any_op
    %result_start = transform.get_producer_of_operand %result[0] : (!transform.any_op) -> !transform.any_op
    %result_usual = transform.structured.match attributes {value = 0.0 : f32} in %result_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%result_usual) : (!transform.any_op) -> ()
    %maximum = transform.get_producer_of_operand %op[5] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %maximum ["linalg.fill"] : !transform.any_op
    %maximum_start = transform.get_producer_of_operand %maximum[0] : (!transform.any_op) -> !transform.any_op
    %maximum_usual = transform.structured.match attributes {value = -3.40282347E+38 : f32} in %maximum_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%maximum_usual) : (!transform.any_op) -> ()
    %sum = transform.get_producer_of_operand %op[6] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %sum ["linalg.fill"] : !transform.any_op
    %sum_start = transform.get_producer_of_operand %sum[0] : (!transform.any_op) -> !transform.any_op
    %sum_usual = transform.structured.match attributes {value = 0.0 : f32} in %sum_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%sum_usual) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x4096_f16_consumers(%op: !transform.any_op {transform.readonly}) {
    // Nothing uses the maximum, and one op does nothing but divide the result by the sum.
    %of_result = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    %of_maximum = transform.get_consumers_of_result %op[1] : (!transform.any_op) -> !transform.any_op
    %of_sum = transform.get_consumers_of_result %op[2] : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%of_result) : (!transform.any_op) -> ()
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%of_sum) : (!transform.any_op) -> ()
    %users = transform.merge_handles deduplicate %of_result, %of_maximum, %of_sum : !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%users) : (!transform.any_op) -> ()
    transform.match.operation_name %users ["linalg.generic"] : !transform.any_op
    %division = transform.structured.match attributes {indexing_maps = [
      affine_map<(b0, b1, m, n) -> (b0, b1, m)>,
      affine_map<(b0, b1, m, n) -> (b0, b1, m, n)>,
      affine_map<(b0, b1, m, n) -> (b0, b1, m, n)>
    ]} in %users : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%division) : (!transform.any_op) -> ()
    %steps = transform.structured.match in %division : (!transform.any_op) -> !transform.any_op
    %reciprocal, %product, %rest = transform.split_handle %steps overflow_result = 2
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %arguments, %results = transform.iree.match.cast_compatible_dag_from_root %product {
    ^bb0(%sum: f32, %result: f32):
      %one = arith.constant 1.0 : f32
      %share = arith.divf %one, %sum : f32
      %normalised = arith.mulf %share, %result : f32
    } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
    transform.foreach %rest : !transform.any_op {
    ^bb0(%step: !transform.any_op):
      transform.match.operation_name %step ["arith.truncf", "linalg.yield", "linalg.generic"] : !transform.any_op
    }
    // Every generic is elementwise and has one use, so a chain of them leads to the one store.
    %function = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.foreach %generics : !transform.any_op {
    ^bb0(%generic: !transform.any_op):
      %init = transform.match.structured failures(propagate) %generic : (!transform.any_op) -> !transform.any_op {
      ^bb0(%it: !transform.any_op):
        transform.match.structured.dim %it[all] parallel : !transform.any_op
        transform.match.structured.input %it[all] projected_permutation : !transform.any_op
        %inits = transform.match.structured.init %it[all] permutation : (!transform.any_op) -> !transform.any_op
        transform.match.structured.yield %inits : !transform.any_op
      }
      transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%init) : (!transform.any_op) -> ()
      transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
      %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
      transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%user) : (!transform.any_op) -> ()
      transform.match.operation_name %user
        ["linalg.generic", "iree_codegen.store_to_buffer", "iree_linalg_ext.online_attention"] : !transform.any_op
    }
    %attention = transform.structured.match ops{["iree_linalg_ext.online_attention"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%attention) : (!transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_single failures(propagate) (%store) : (!transform.any_op) -> ()
    // The chain does not broadcast the result.
    %last = transform.get_producer_of_operand %store[0] : (!transform.any_op) -> !transform.any_op
    transform.match.structured failures(propagate) %last : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      %loops = transform.match.structured.rank %it : (!transform.any_op) -> !transform.param<i64>
      %rank = transform.param.constant 4 : i64 -> !transform.param<i64>
      transform.match.param.cmpi eq %loops, %rank : !transform.param<i64>
    }
    transform.yield
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x4096_f16_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x4096_f16_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_exp2(%exponent: f32) -> (f32) {
    %power = llvm.inline_asm has_side_effects "ex2.approx.ftz.f32 $0, $1;", "=f,f" %exponent : (f32) -> f32
    util.return %power : f32
  }

  // The weights go straight to their registers, so the result only says that they are there.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_narrow(%wide: vector<2x32xf32>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c32 step %c1 {
      %row = affine.apply affine_map<()[i] -> (i mod 2)>()[%i]
      %even = affine.apply affine_map<()[i, row] -> (i - row)>()[%i, %row]
      %odd = affine.apply affine_map<()[even] -> (even + 1)>()[%even]
      %low = vector.extract %wide[%row, %even] : f32 from vector<2x32xf32>
      %high = vector.extract %wide[%row, %odd] : f32 from vector<2x32xf32>
      %i_1 = arith.index_castui %i : index to i32
      llvm.inline_asm has_side_effects "cvt.rn.f16x2.f32 weight$0, $1, $2;", "n,f,f,~{memory}" %i_1, %high, %low : (i32, f32, f32) -> ()
    } {unroll_loop}
    %written = arith.constant true
    util.return %written : i1
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_any(%flag: i1) -> (i1) {
    %c0 = arith.constant 0 : index
    %own = arith.extui %flag : i1 to i32
    %votes_bits = llvm.inline_asm has_side_effects "{ .reg .pred own, all; setp.ne.u32 own, $1, 0; vote.sync.any.pred all, own, -1; selp.u32 $0, 1, 0, all; }", "=r,r" %own : (i32) -> i32
    %votes = arith.index_castui %votes_bits : i32 to index
    %some = arith.cmpi slt, %c0, %votes : index
    util.return %some : i1
  }

  // How many items this workgroup takes.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_rounds(%workgroup: index, %grid: index) -> (index) {
    %c520 = arith.constant 520 : index
    %full = affine.apply affine_map<()[grid] -> (520 floordiv grid)>()[%grid]
    %turn = affine.apply affine_map<()[workgroup, full, grid] -> (workgroup + full mod 2 * (grid - 1 - workgroup * 2))>()[%workgroup, %full, %grid]
    %extra_left = affine.apply affine_map<()[full, grid, turn] -> (full * grid + turn)>()[%full, %grid, %turn]
    %extra = arith.cmpi slt, %extra_left, %c520 : index
    %more = affine.apply affine_map<()[full] -> (full + 1)>()[%full]
    %rounds = arith.select %extra, %more, %full : index
    util.return %rounds : index
  }

  // The item of a round: its batch, the row at which its sequence starts, its position there, and its height.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_item(%round: index, %workgroup: index, %grid: index) -> (index, index, index, index) {
    %c12 = arith.constant 12 : index
    %c128 = arith.constant 128 : index
    %c192 = arith.constant 192 : index
    // Every other round runs backwards, so that long and short items even out.
    %signed = affine.apply affine_map<()[round, grid, workgroup] -> (round * grid + workgroup + round mod 2 * (grid - 1 - workgroup * 2))>()[%round, %grid, %workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 519> : index
    // The sequences of a section take turns, and their keys stay in the cache meanwhile.
    %section = affine.apply affine_map<()[number] -> (number floordiv (26 * 30))>()[%number]
    %within = affine.apply affine_map<()[number] -> (number mod (26 * 30))>()[%number]
    %members = affine.min affine_map<()[section] -> (30, 20 - section * 30)>()[%section]
    %tile = arith.divui %within, %members : index
    %member = arith.remui %within, %members : index
    %sequence = affine.apply affine_map<()[section, member] -> (section * 30 + member)>()[%section, %member]
    %batch = affine.apply affine_map<()[sequence] -> (sequence floordiv 1)>()[%sequence]
    %origin = affine.apply affine_map<()[sequence] -> (sequence mod 1 * 4096)>()[%sequence]
    // The later tiles are shorter, so that the last round keeps every multiprocessor busy.
    %position = affine.min affine_map<()[tile] -> (tile * 192, tile * 128 + 768)>()[%tile]
    %is_full = arith.cmpi slt, %tile, %c12 : index
    %room = arith.select %is_full, %c192, %c128 : index
    %height = affine.min affine_map<()[room, position] -> (room, 4096 - position)>()[%room, %position]
    util.return %batch, %origin, %position, %height : index, index, index, index
  }

  // The steps of keys that the item at this position needs, and the key from which all are hidden.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_steps(%position: index) -> (index, index, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %keys = arith.constant 4096 : index
    %low = arith.constant 0 : index
    %high = affine.min affine_map<()[keys] -> (keys)>()[%keys]
    %start = affine.apply affine_map<()[low] -> (low floordiv 128)>()[%low]
    %stop = affine.apply affine_map<()[high] -> (high ceildiv 128)>()[%high]
    // With no step of its own, it takes one in which every key is hidden.
    %some = arith.cmpi slt, %start, %stop : index
    %first = arith.select %some, %start, %c0 : index
    %end = arith.select %some, %stop, %c1 : index
    %limit = arith.select %some, %keys, %c0 : index
    util.return %first, %end, %limit : index, index, index
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_row_max(%own0: f32) -> (f32) {
    %width = arith.constant 32 : i32
    %distance1 = arith.constant 1 : i32
    %other1, %valid1 = gpu.shuffle xor %own0, %distance1, %width : f32
    %own1 = arith.maxnumf %own0, %other1 fastmath<nnan,nsz> : f32
    %distance2 = arith.constant 2 : i32
    %other2, %valid2 = gpu.shuffle xor %own1, %distance2, %width : f32
    %own2 = arith.maxnumf %own1, %other2 fastmath<nnan,nsz> : f32
    util.return %own2 : f32
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_row_sum(%own0: f32) -> (f32) {
    %width = arith.constant 32 : i32
    %distance1 = arith.constant 1 : i32
    %other1, %valid1 = gpu.shuffle xor %own0, %distance1, %width : f32
    %own1 = arith.addf %own0, %other1 : f32
    %distance2 = arith.constant 2 : i32
    %other2, %valid2 = gpu.shuffle xor %own1, %distance2, %width : f32
    %own2 = arith.addf %own1, %other2 : f32
    util.return %own2 : f32
  }

  // The maximum starts finite, so that a step whose keys are all hidden gives zeros and no NaN.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_start() -> (vector<2xf32>, vector<2xf32>) {
    %max = arith.constant dense<-1.0e+37> : vector<2xf32>
    %sum = arith.constant dense<0.0> : vector<2xf32>
    util.return %max, %sum : vector<2xf32>, vector<2xf32>
  }

  // Raises the rows' maxima to the largest of the lanes' peaks. The factors bring earlier sums to the new scale.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_raise(%max: vector<2xf32>, %peaks: vector<2xf32>) -> (vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %raised:2 = scf.for %row = %c0 to %c2 step %c1 iter_args(%maxima = %max, %factors = %max) -> (vector<2xf32>, vector<2xf32>) {
      %old = vector.extract %max[%row] : f32 from vector<2xf32>
      %peak = vector.extract %peaks[%row] : f32 from vector<2xf32>
      %own = arith.maxnumf %old, %peak fastmath<nnan,nsz> : f32
      %new = util.call @attention_vt_2x10x4096x64x64x4096_f16_row_max(%own) : (f32) -> (f32)
      %drop = arith.subf %old, %new : f32
      %shrink = util.call @attention_vt_2x10x4096x64x64x4096_f16_exp2(%drop) : (f32) -> (f32)
      %more_maxima = vector.insert %new, %maxima[%row] : f32 into vector<2xf32>
      %more_factors = vector.insert %shrink, %factors[%row] : f32 into vector<2xf32>
      scf.yield %more_maxima, %more_factors : vector<2xf32>, vector<2xf32>
    } {unroll_loop}
    util.return %raised#0, %raised#1 : vector<2xf32>, vector<2xf32>
  }

  // The weights of the scores against these maxima, and the lane's part of each row's sum.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_exponentiate(%scores: vector<2x32xf32>, %pending: f32, %max: vector<2xf32>) -> (i1, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c32 = arith.constant 32 : index
    %shifts = arith.negf %max : vector<2xf32>
    %slope = vector.broadcast %pending : f32 to vector<32xf32>
    %wide, %added = scf.for %row = %c0 to %c2 step %c1 iter_args(%rows = %scores, %totals = %max) -> (vector<2x32xf32>, vector<2xf32>) {
      %own = vector.extract %scores[%row] : vector<32xf32> from vector<2x32xf32>
      %shift = vector.extract %shifts[%row] : f32 from vector<2xf32>
      %offset = vector.broadcast %shift : f32 to vector<32xf32>
      %exponents = math.fma %own, %slope, %offset : vector<32xf32>
      %powers = scf.for %i = %c0 to %c32 step %c1 iter_args(%so_far = %exponents) -> (vector<32xf32>) {
        %exponent = vector.extract %exponents[%i] : f32 from vector<32xf32>
        %power = util.call @attention_vt_2x10x4096x64x64x4096_f16_exp2(%exponent) : (f32) -> (f32)
        %more = vector.insert %power, %so_far[%i] : f32 into vector<32xf32>
        scf.yield %more : vector<32xf32>
      } {unroll_loop}
      %total = vector.reduction <add>, %powers fastmath<reassoc> : vector<32xf32> into f32
      %more_rows = vector.insert %powers, %rows[%row] : vector<32xf32> into vector<2x32xf32>
      %more_totals = vector.insert %total, %totals[%row] : f32 into vector<2xf32>
      scf.yield %more_rows, %more_totals : vector<2x32xf32>, vector<2xf32>
    } {unroll_loop}
    %weights = util.call @attention_vt_2x10x4096x64x64x4096_f16_narrow(%wide) : (vector<2x32xf32>) -> (i1)
    util.return %weights, %added : i1, vector<2xf32>
  }

  // Raises the maxima to this step's scores, and then takes their weights.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_weigh_exactly(%scores: vector<2x32xf32>, %pending: f32, %max: vector<2xf32>, %sum: vector<2xf32>) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %peaks = scf.for %row = %c0 to %c2 step %c1 iter_args(%so_far = %max) -> (vector<2xf32>) {
      %own = vector.extract %scores[%row] : vector<32xf32> from vector<2x32xf32>
      %largest = vector.reduction <maxnumf>, %own fastmath<nnan,nsz> : vector<32xf32> into f32
      %peak = arith.mulf %largest, %pending : f32
      %more = vector.insert %peak, %so_far[%row] : f32 into vector<2xf32>
      scf.yield %more : vector<2xf32>
    } {unroll_loop}
    %new_max, %shrink = util.call @attention_vt_2x10x4096x64x64x4096_f16_raise(%max, %peaks) : (vector<2xf32>, vector<2xf32>) -> (vector<2xf32>, vector<2xf32>)
    %weights, %added = util.call @attention_vt_2x10x4096x64x64x4096_f16_exponentiate(%scores, %pending, %new_max) : (vector<2x32xf32>, f32, vector<2xf32>) -> (i1, vector<2xf32>)
    %new_sum = math.fma %sum, %shrink, %added : vector<2xf32>
    util.return %weights, %new_max, %new_sum, %shrink : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>
  }

  // Turns a step's products into weights. It also returns the factors for the earlier sums, and whether they matter.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_weigh(%products: vector<2x32xf32>, %max: vector<2xf32>, %sum: vector<2xf32>, %position: index, %start: index, %limit: index, %done: index, %factor: f32) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1) {
    %c0 = arith.constant 0 : index
    %factors = vector.broadcast %factor : f32 to vector<2x32xf32>
    // A positive factor keeps the order of the scores, so it can wait for the subtraction of the maximum.
    %zero = arith.constant 0.0 : f32
    %positive = arith.cmpf ogt, %factor, %zero : f32
    %scores, %pending = scf.if %positive -> (vector<2x32xf32>, f32) {
      scf.yield %products, %factor : vector<2x32xf32>, f32
    } else {
      %scaled = arith.mulf %products, %factors : vector<2x32xf32>
      %one = arith.constant 1.0 : f32
      scf.yield %scaled, %one : vector<2x32xf32>, f32
    }
    // After the first step, the old maxima usually serve. The sums tell if a weight has grown too large for that.
    %has_max = arith.cmpi slt, %c0, %done : index
    %guess, %added, %moved = scf.if %has_max -> (i1, vector<2xf32>, i1) {
      %tried, %totals = util.call @attention_vt_2x10x4096x64x64x4096_f16_exponentiate(%scores, %pending, %max) : (vector<2x32xf32>, f32, vector<2xf32>) -> (i1, vector<2xf32>)
      %total = vector.reduction <add>, %totals fastmath<reassoc> : vector<2xf32> into f32
      %allowed = arith.constant 8192.0 : f32
      %steep = arith.cmpf ugt, %total, %allowed : f32
      %failed = util.call @attention_vt_2x10x4096x64x64x4096_f16_any(%steep) : (i1) -> (i1)
      scf.yield %tried, %totals, %failed : i1, vector<2xf32>, i1
    } else {
      %untried = ub.poison : i1
      %needed = arith.constant true
      scf.yield %untried, %sum, %needed : i1, vector<2xf32>, i1
    }
    %weights, %new_max, %new_sum, %shrink = scf.if %moved -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>) {
      %exact, %raised, %shrunk_sum, %drops = util.call @attention_vt_2x10x4096x64x64x4096_f16_weigh_exactly(%scores, %pending, %max, %sum) : (vector<2x32xf32>, f32, vector<2xf32>, vector<2xf32>) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>)
      scf.yield %exact, %raised, %shrunk_sum, %drops : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>
    } else {
      %grown_sum = arith.addf %sum, %added : vector<2xf32>
      %ones = arith.constant dense<1.0> : vector<2xf32>
      scf.yield %guess, %max, %grown_sum, %ones : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>
    }
    util.return %weights, %new_max, %new_sum, %shrink, %moved : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_scale_rows(%sums: vector<2x16xf32>, %factors: vector<2xf32>) -> (vector<2x16xf32>) {
    %column = vector.shape_cast %factors : vector<2xf32> to vector<2x1xf32>
    %spread = vector.broadcast %column : vector<2x1xf32> to vector<2x16xf32>
    %scaled = arith.mulf %sums, %spread : vector<2x16xf32>
    util.return %scaled : vector<2x16xf32>
  }

  // Divides each row by the sum of its weights. A row that saw no key is zero.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_normalise(%sums: vector<2x16xf32>, %sum: vector<2xf32>) -> (vector<2x16xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %zero = arith.constant 0.0 : f32
    %one = arith.constant 1.0 : f32
    %shares = scf.for %row = %c0 to %c2 step %c1 iter_args(%so_far = %sum) -> (vector<2xf32>) {
      %own = vector.extract %sum[%row] : f32 from vector<2xf32>
      %total = util.call @attention_vt_2x10x4096x64x64x4096_f16_row_sum(%own) : (f32) -> (f32)
      %blind = arith.cmpf oeq, %total, %zero : f32
      %divisor = arith.select %blind, %one, %total : f32
      %share = arith.divf %one, %divisor fastmath<afn> : f32
      %more = vector.insert %share, %so_far[%row] : f32 into vector<2xf32>
      scf.yield %more : vector<2xf32>
    } {unroll_loop}
    %normalised = util.call @attention_vt_2x10x4096x64x64x4096_f16_scale_rows(%sums, %shares) : (vector<2x16xf32>, vector<2xf32>) -> (vector<2x16xf32>)
    util.return %normalised : vector<2x16xf32>
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_query_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 0 + number mod 2 * 24576)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 114688 + number mod 2 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 2 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_place_query(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 24576)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_read_query(%batch: index, %line: index, %start: index, %query: tensor<2x10x4096x64xf16>) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line] -> (line, 4096 - 1)>()[%line]
    %first = affine.min affine_map<()[start] -> (start, 64 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[batch] -> (batch floordiv 10)>()[%batch]
    %at1 = affine.apply affine_map<()[batch] -> (batch mod 10)>()[%batch]
    %at2 = affine.apply affine_map<()[near] -> (near)>()[%near]
    %at3 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %query[%at0, %at1, %at2, %at3], %unused {in_bounds = [true]} : tensor<2x10x4096x64xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_copy_query(%number: index, %batch: index, %first: index, %query: tensor<2x10x4096x64xf16>, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c12 = arith.constant 12 : index
    %c64 = arith.constant 64 : index
    %c192 = arith.constant 192 : index
    %buffer = bufferization.to_buffer %query read_only : tensor<2x10x4096x64xf16> to memref<2x10x4096x64xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:4, %stride0, %stride1, %stride2, %stride3 = memref.extract_strided_metadata %buffer
        : memref<2x10x4096x64xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %aligned_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %aligned_0 = arith.cmpi eq, %aligned_0_left, %c0 : index
    %aligned_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %aligned_1 = arith.cmpi eq, %aligned_1_left, %c0 : index
    %aligned_to_1 = arith.andi %aligned_0, %aligned_1 : i1
    %aligned_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %aligned_2 = arith.cmpi eq, %aligned_2_left, %c0 : index
    %aligned_to_2 = arith.andi %aligned_to_1, %aligned_2 : i1
    %aligned_3_left = affine.apply affine_map<()[stride2] -> (stride2 mod 8)>()[%stride2]
    %aligned_3 = arith.cmpi eq, %aligned_3_left, %c0 : index
    %aligned_to_3 = arith.andi %aligned_to_2, %aligned_3 : i1
    %aligned_4 = arith.cmpi eq, %stride3, %c1 : index
    %aligned = arith.andi %aligned_to_3, %aligned_4 : i1
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x4096_f16_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_vt_2x10x4096x64x64x4096_f16_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_vt_2x10x4096x64x64x4096_f16_place_query(%own_line, %own_chunk) : (index, index) -> (index)
    %own_m = affine.apply affine_map<()[own_line, first] -> (own_line + first)>()[%own_line, %first]
    %own_k1 = affine.apply affine_map<()[own_chunk] -> (own_chunk * 8)>()[%own_chunk]
    %address = affine.apply affine_map<()[pointer, offset, batch, stride0, stride1, own_m, stride2, own_k1, stride3] -> (pointer + (offset + (batch floordiv 10) * stride0 + (batch mod 10) * stride1 + (own_m) * stride2 + (own_k1) * stride3) * 2)>()[%pointer, %offset, %batch, %stride0, %stride1, %own_m, %stride2, %own_k1, %stride3]
    // A move hides how these came about, so that each copy adds a constant and takes no register of its own.
    %address_1 = arith.index_castui %address : index to i64
    %own_from_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
    %own_from = arith.index_castui %own_from_bits : i64 to index
    %place = affine.apply affine_map<()[tile, own_place] -> (tile + own_place)>()[%tile, %own_place]
    %place_2 = arith.index_castui %place : index to i32
    %own_to_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %place_2 : (i32) -> i32
    %own_to = arith.index_castui %own_to_bits : i32 to index
    %ahead = affine.apply affine_map<()[own_m] -> (4096 - own_m)>()[%own_m]
    scf.if %aligned {
      scf.for %piece = %c0 to %c12 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 1)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c192 : index
        %inside_1 = arith.cmpi slt, %start, %c64 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 24576)>()[%own_to, %pass, %panel]
          %from = affine.apply affine_map<()[own_from, pass, stride2, panel] -> (own_from + pass * 32 * stride2 + panel * 128)>()[%own_from, %pass, %stride2, %panel]
          // What lies past the end is not read, and becomes zero.
          %gone = affine.apply affine_map<()[pass] -> (pass * 16)>()[%pass]
          %to_3 = arith.index_castui %to : index to i32
          %from_4 = arith.index_castui %from : index to i64
          %ahead_5 = arith.index_castui %ahead : index to i32
          %gone_6 = arith.index_castui %gone : index to i32
          llvm.inline_asm has_side_effects "{ .reg .pred past; setp.le.s32 past, $2, $3; cp.async.cg.shared.global.L2::128B [$0], [$1], 16, past; }", "r,l,r,n,~{memory}" %to_3, %from_4, %ahead_5, %gone_6 : (i32, i64, i32, i32) -> ()
        }
      } {unroll_loop}
      %full_7 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_7 : (i32) -> ()
    } else {
      // Lines that are not aligned to 16 bytes pass through registers.
      scf.for %piece = %c0 to %c12 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 1)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c192 : index
        %inside_1 = arith.cmpi slt, %start, %c64 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 24576)>()[%own_to, %pass, %panel]
          %m = affine.apply affine_map<()[line, first] -> (line + first)>()[%line, %first]
          %k1 = affine.apply affine_map<()[start] -> (start)>()[%start]
          %elements = util.call @attention_vt_2x10x4096x64x64x4096_f16_read_query(%batch, %m, %k1, %query) : (index, index, index, tensor<2x10x4096x64xf16>) -> (vector<8xf16>)
          %words = vector.bitcast %elements : vector<8xf16> to vector<4xi32>
          %word:4 = vector.to_elements %words : vector<4xi32>
          %to_8 = arith.index_castui %to : index to i32
          llvm.inline_asm has_side_effects "st.shared.v4.b32 [$0], {$1, $2, $3, $4};", "r,r,r,r,r,~{memory}" %to_8, %word#0, %word#1, %word#2, %word#3 : (i32, i32, i32, i32, i32) -> ()
        }
      }
      %full_9 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_9 : (i32) -> ()
    }
    util.return
  }

  // Waits until the tile with this number has arrived, and returns its address.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_await_query(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x4096_f16_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x4096_f16_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_release_query(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x4096_f16_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x4096_f16_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_key_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 49152 + number mod 2 * 16384)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 114720 + number mod 2 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 2 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_place_key(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 16384)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_read_key(%batch: index, %line: index, %start: index, %key: tensor<2x10x4096x64xf16>) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line] -> (line, 4096 - 1)>()[%line]
    %first = affine.min affine_map<()[start] -> (start, 64 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[batch] -> (batch floordiv 10)>()[%batch]
    %at1 = affine.apply affine_map<()[batch] -> (batch mod 10)>()[%batch]
    %at2 = affine.apply affine_map<()[near] -> (near)>()[%near]
    %at3 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %key[%at0, %at1, %at2, %at3], %unused {in_bounds = [true]} : tensor<2x10x4096x64xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_copy_key(%number: index, %batch: index, %first: index, %key: tensor<2x10x4096x64xf16>, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c64 = arith.constant 64 : index
    %c128 = arith.constant 128 : index
    %buffer = bufferization.to_buffer %key read_only : tensor<2x10x4096x64xf16> to memref<2x10x4096x64xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:4, %stride0, %stride1, %stride2, %stride3 = memref.extract_strided_metadata %buffer
        : memref<2x10x4096x64xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %aligned_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %aligned_0 = arith.cmpi eq, %aligned_0_left, %c0 : index
    %aligned_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %aligned_1 = arith.cmpi eq, %aligned_1_left, %c0 : index
    %aligned_to_1 = arith.andi %aligned_0, %aligned_1 : i1
    %aligned_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %aligned_2 = arith.cmpi eq, %aligned_2_left, %c0 : index
    %aligned_to_2 = arith.andi %aligned_to_1, %aligned_2 : i1
    %aligned_3_left = affine.apply affine_map<()[stride2] -> (stride2 mod 8)>()[%stride2]
    %aligned_3 = arith.cmpi eq, %aligned_3_left, %c0 : index
    %aligned_to_3 = arith.andi %aligned_to_2, %aligned_3 : i1
    %aligned_4 = arith.cmpi eq, %stride3, %c1 : index
    %aligned = arith.andi %aligned_to_3, %aligned_4 : i1
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x4096_f16_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_vt_2x10x4096x64x64x4096_f16_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_vt_2x10x4096x64x64x4096_f16_place_key(%own_line, %own_chunk) : (index, index) -> (index)
    %own_k2 = affine.apply affine_map<()[own_line, first] -> (own_line + first)>()[%own_line, %first]
    %own_k1 = affine.apply affine_map<()[own_chunk] -> (own_chunk * 8)>()[%own_chunk]
    %address = affine.apply affine_map<()[pointer, offset, batch, stride0, stride1, own_k2, stride2, own_k1, stride3] -> (pointer + (offset + (batch floordiv 10) * stride0 + (batch mod 10) * stride1 + (own_k2) * stride2 + (own_k1) * stride3) * 2)>()[%pointer, %offset, %batch, %stride0, %stride1, %own_k2, %stride2, %own_k1, %stride3]
    // A move hides how these came about, so that each copy adds a constant and takes no register of its own.
    %address_1 = arith.index_castui %address : index to i64
    %own_from_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
    %own_from = arith.index_castui %own_from_bits : i64 to index
    %place = affine.apply affine_map<()[tile, own_place] -> (tile + own_place)>()[%tile, %own_place]
    %place_2 = arith.index_castui %place : index to i32
    %own_to_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %place_2 : (i32) -> i32
    %own_to = arith.index_castui %own_to_bits : i32 to index
    %ahead = affine.apply affine_map<()[own_k2] -> (4096 - own_k2)>()[%own_k2]
    scf.if %aligned {
      scf.for %piece = %c0 to %c8 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 1)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c128 : index
        %inside_1 = arith.cmpi slt, %start, %c64 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 16384)>()[%own_to, %pass, %panel]
          %from = affine.apply affine_map<()[own_from, pass, stride2, panel] -> (own_from + pass * 32 * stride2 + panel * 128)>()[%own_from, %pass, %stride2, %panel]
          %to_3 = arith.index_castui %to : index to i32
          %from_4 = arith.index_castui %from : index to i64
          llvm.inline_asm has_side_effects "cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,~{memory}" %to_3, %from_4 : (i32, i64) -> ()
        }
      } {unroll_loop}
      %full_5 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_5 : (i32) -> ()
    } else {
      // Lines that are not aligned to 16 bytes pass through registers.
      scf.for %piece = %c0 to %c8 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 1)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c128 : index
        %inside_1 = arith.cmpi slt, %start, %c64 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 16384)>()[%own_to, %pass, %panel]
          %k2 = affine.apply affine_map<()[line, first] -> (line + first)>()[%line, %first]
          %k1 = affine.apply affine_map<()[start] -> (start)>()[%start]
          %elements = util.call @attention_vt_2x10x4096x64x64x4096_f16_read_key(%batch, %k2, %k1, %key) : (index, index, index, tensor<2x10x4096x64xf16>) -> (vector<8xf16>)
          %words = vector.bitcast %elements : vector<8xf16> to vector<4xi32>
          %word:4 = vector.to_elements %words : vector<4xi32>
          %to_6 = arith.index_castui %to : index to i32
          llvm.inline_asm has_side_effects "st.shared.v4.b32 [$0], {$1, $2, $3, $4};", "r,r,r,r,r,~{memory}" %to_6, %word#0, %word#1, %word#2, %word#3 : (i32, i32, i32, i32, i32) -> ()
        }
      }
      %full_7 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_7 : (i32) -> ()
    }
    util.return
  }

  // Waits until the tile with this number has arrived, and returns its address.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_await_key(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x4096_f16_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x4096_f16_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_release_key(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x4096_f16_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x4096_f16_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_value_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 81920 + number mod 2 * 16384)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 114752 + number mod 2 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 2 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_place_value(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 8192)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_read_value(%batch: index, %line: index, %start: index, %value: tensor<2x10x64x4096xf16>) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line] -> (line, 64 - 1)>()[%line]
    %first = affine.min affine_map<()[start] -> (start, 4096 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[batch] -> (batch floordiv 10)>()[%batch]
    %at1 = affine.apply affine_map<()[batch] -> (batch mod 10)>()[%batch]
    %at2 = affine.apply affine_map<()[near] -> (near)>()[%near]
    %at3 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %value[%at0, %at1, %at2, %at3], %unused {in_bounds = [true]} : tensor<2x10x64x4096xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_copy_value(%number: index, %batch: index, %first: index, %value: tensor<2x10x64x4096xf16>, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c64 = arith.constant 64 : index
    %c128 = arith.constant 128 : index
    %buffer = bufferization.to_buffer %value read_only : tensor<2x10x64x4096xf16> to memref<2x10x64x4096xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:4, %stride0, %stride1, %stride2, %stride3 = memref.extract_strided_metadata %buffer
        : memref<2x10x64x4096xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %aligned_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %aligned_0 = arith.cmpi eq, %aligned_0_left, %c0 : index
    %aligned_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %aligned_1 = arith.cmpi eq, %aligned_1_left, %c0 : index
    %aligned_to_1 = arith.andi %aligned_0, %aligned_1 : i1
    %aligned_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %aligned_2 = arith.cmpi eq, %aligned_2_left, %c0 : index
    %aligned_to_2 = arith.andi %aligned_to_1, %aligned_2 : i1
    %aligned_3_left = affine.apply affine_map<()[stride2] -> (stride2 mod 8)>()[%stride2]
    %aligned_3 = arith.cmpi eq, %aligned_3_left, %c0 : index
    %aligned_to_3 = arith.andi %aligned_to_2, %aligned_3 : i1
    %aligned_4 = arith.cmpi eq, %stride3, %c1 : index
    %aligned = arith.andi %aligned_to_3, %aligned_4 : i1
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x4096_f16_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_vt_2x10x4096x64x64x4096_f16_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_vt_2x10x4096x64x64x4096_f16_place_value(%own_line, %own_chunk) : (index, index) -> (index)
    %own_n = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %own_k2 = affine.apply affine_map<()[own_chunk, first] -> (own_chunk * 8 + first)>()[%own_chunk, %first]
    %address = affine.apply affine_map<()[pointer, offset, batch, stride0, stride1, own_n, stride2, own_k2, stride3] -> (pointer + (offset + (batch floordiv 10) * stride0 + (batch mod 10) * stride1 + (own_n) * stride2 + (own_k2) * stride3) * 2)>()[%pointer, %offset, %batch, %stride0, %stride1, %own_n, %stride2, %own_k2, %stride3]
    // A move hides how these came about, so that each copy adds a constant and takes no register of its own.
    %address_1 = arith.index_castui %address : index to i64
    %own_from_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
    %own_from = arith.index_castui %own_from_bits : i64 to index
    %place = affine.apply affine_map<()[tile, own_place] -> (tile + own_place)>()[%tile, %own_place]
    %place_2 = arith.index_castui %place : index to i32
    %own_to_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %place_2 : (i32) -> i32
    %own_to = arith.index_castui %own_to_bits : i32 to index
    %ahead = affine.apply affine_map<()[own_k2] -> (4096 - own_k2)>()[%own_k2]
    scf.if %aligned {
      scf.for %piece = %c0 to %c8 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 2)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 2)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c64 : index
        %inside_1 = arith.cmpi slt, %start, %c128 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 8192)>()[%own_to, %pass, %panel]
          %from = affine.apply affine_map<()[own_from, pass, stride2, panel] -> (own_from + pass * 32 * stride2 + panel * 128)>()[%own_from, %pass, %stride2, %panel]
          %to_3 = arith.index_castui %to : index to i32
          %from_4 = arith.index_castui %from : index to i64
          llvm.inline_asm has_side_effects "cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,~{memory}" %to_3, %from_4 : (i32, i64) -> ()
        }
      } {unroll_loop}
      %full_5 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_5 : (i32) -> ()
    } else {
      // Lines that are not aligned to 16 bytes pass through registers.
      scf.for %piece = %c0 to %c8 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 2)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 2)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c64 : index
        %inside_1 = arith.cmpi slt, %start, %c128 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 8192)>()[%own_to, %pass, %panel]
          %n = affine.apply affine_map<()[line] -> (line)>()[%line]
          %k2 = affine.apply affine_map<()[start, first] -> (start + first)>()[%start, %first]
          %elements = util.call @attention_vt_2x10x4096x64x64x4096_f16_read_value(%batch, %n, %k2, %value) : (index, index, index, tensor<2x10x64x4096xf16>) -> (vector<8xf16>)
          %words = vector.bitcast %elements : vector<8xf16> to vector<4xi32>
          %word:4 = vector.to_elements %words : vector<4xi32>
          %to_6 = arith.index_castui %to : index to i32
          llvm.inline_asm has_side_effects "st.shared.v4.b32 [$0], {$1, $2, $3, $4};", "r,r,r,r,r,~{memory}" %to_6, %word#0, %word#1, %word#2, %word#3 : (i32, i32, i32, i32, i32) -> ()
        }
      }
      %full_7 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_7 : (i32) -> ()
    }
    util.return
  }

  // Waits until the tile with this number has arrived, and returns its address.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_await_value(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x4096_f16_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x4096_f16_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_release_value(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x4096_f16_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x4096_f16_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_produce(%query: tensor<2x10x4096x64xf16>, %key: tensor<2x10x4096x64xf16>, %value: tensor<2x10x64x4096xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @attention_vt_2x10x4096x64x64x4096_f16_rounds(%workgroup, %grid) : (index, index) -> (index)
    %all = scf.for %round = %c0 to %rounds step %c1 iter_args(%copied = %c0) -> (index) {
      %batch, %origin, %position, %height = util.call @attention_vt_2x10x4096x64x64x4096_f16_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index)
      %first, %end, %limit = util.call @attention_vt_2x10x4096x64x64x4096_f16_steps(%position) : (index) -> (index, index, index)
      %m = affine.apply affine_map<()[origin, position] -> (origin + position)>()[%origin, %position]
      scf.for %step = %first to %end step %c1 {
        %count = affine.apply affine_map<()[copied, step, first] -> (copied + step - first)>()[%copied, %step, %first]
        %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
        %start = affine.apply affine_map<()[step] -> (step * 128)>()[%step]
        util.call @attention_vt_2x10x4096x64x64x4096_f16_copy_key(%number, %batch, %start, %key, %thread, %shared) : (index, index, index, tensor<2x10x4096x64xf16>, index, index) -> ()
        // The slot of the queries is the last to come free, so the first keys go ahead of them.
        %opening = arith.cmpi eq, %step, %first : index
        scf.if %opening {
          util.call @attention_vt_2x10x4096x64x64x4096_f16_copy_query(%round, %batch, %m, %query, %thread, %shared) : (index, index, index, tensor<2x10x4096x64xf16>, index, index) -> ()
        }
        util.call @attention_vt_2x10x4096x64x64x4096_f16_copy_value(%number, %batch, %start, %value, %thread, %shared) : (index, index, index, tensor<2x10x64x4096xf16>, index, index) -> ()
      }
      %more = affine.apply affine_map<()[copied, end, first] -> (copied + end - first)>()[%copied, %end, %first]
      scf.yield %more : index
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // Starts the product of the queries with a tile of keys.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_start_scores(%queries: index, %keys: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c4 step %c1 {
      %right = affine.apply affine_map<()[keys, i] -> (keys floordiv 16 mod 16384 + i * 32 floordiv 128 * 1024 + i * 2 mod 8 + 65536)>()[%keys, %i]
      %adds = affine.min affine_map<()[i] -> (i, 1)>()[%i]
      %left = affine.apply affine_map<()[queries, warpgroup, i] -> (queries floordiv 16 mod 16384 + warpgroup * 512 + i * 32 floordiv 128 * 1536 + i * 2 mod 8 + 65536)>()[%queries, %warpgroup, %i]
      %right_1 = arith.index_castui %right : index to i32
      %adds_2 = arith.index_castui %adds : index to i32
      %left_3 = arith.index_castui %left : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$2, 0x40000040}; mov.b64 right, {$0, 0x40000040}; wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {score0, score1, score2, score3, score4, score5, score6, score7, score8, score9, score10, score11, score12, score13, score14, score15, score16, score17, score18, score19, score20, score21, score22, score23, score24, score25, score26, score27, score28, score29, score30, score31, score32, score33, score34, score35, score36, score37, score38, score39, score40, score41, score42, score43, score44, score45, score46, score47, score48, score49, score50, score51, score52, score53, score54, score55, score56, score57, score58, score59, score60, score61, score62, score63}, left, right, $1, 1, 1, 0, 0; }", "r,n,r,~{memory}" %right_1, %adds_2, %left_3 : (i32, i32, i32) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // Starts adding the product of the weights with a tile of values to the sums.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_start_sums(%values: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c8 step %c1 {
      %right = affine.apply affine_map<()[values, i] -> (values floordiv 16 mod 16384 + i * 32 floordiv 128 * 512 + i * 2 mod 8 + 65536)>()[%values, %i]
      %quarter0 = affine.apply affine_map<()[i] -> (i * 4 + 0)>()[%i]
      %quarter1 = affine.apply affine_map<()[i] -> (i * 4 + 1)>()[%i]
      %quarter2 = affine.apply affine_map<()[i] -> (i * 4 + 2)>()[%i]
      %quarter3 = affine.apply affine_map<()[i] -> (i * 4 + 3)>()[%i]
      %right_1 = arith.index_castui %right : index to i32
      %quarter0_2 = arith.index_castui %quarter0 : index to i32
      %quarter1_3 = arith.index_castui %quarter1 : index to i32
      %quarter2_4 = arith.index_castui %quarter2 : index to i32
      %quarter3_5 = arith.index_castui %quarter3 : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 right; mov.b64 right, {$0, 0x40000040}; wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31}, {weight$1, weight$2, weight$3, weight$4}, right, 1, 1, 1, 0; }", "r,n,n,n,n,~{memory}" %right_1, %quarter0_2, %quarter1_3, %quarter2_4, %quarter3_5 : (i32, i32, i32, i32, i32) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // In the registers, pairs of columns of the lane's two rows take turns.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_scores() -> (vector<2x32xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %blank = ub.poison : vector<2x32xf32>
    %all = scf.for %i = %c0 to %c64 step %c1 iter_args(%so_far = %blank) -> (vector<2x32xf32>) {
      %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
      %column = affine.apply affine_map<()[i] -> (i floordiv 4 * 2 + i mod 2)>()[%i]
      %i_1 = arith.index_castui %i : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, score$1;", "=f,n" %i_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%row, %column] : f32 into vector<2x32xf32>
      scf.yield %more : vector<2x32xf32>
    } {unroll_loop}
    util.return %all : vector<2x32xf32>
  }

  // In the registers, pairs of columns of the lane's two rows take turns.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_sums() -> (vector<2x16xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %blank = ub.poison : vector<2x16xf32>
    %all = scf.for %i = %c0 to %c32 step %c1 iter_args(%so_far = %blank) -> (vector<2x16xf32>) {
      %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
      %column = affine.apply affine_map<()[i] -> (i floordiv 4 * 2 + i mod 2)>()[%i]
      %i_1 = arith.index_castui %i : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, sum$1;", "=f,n" %i_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%row, %column] : f32 into vector<2x16xf32>
      scf.yield %more : vector<2x16xf32>
    } {unroll_loop}
    util.return %all : vector<2x16xf32>
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_shrink_sums(%factors: vector<2xf32>, %moved: i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    scf.if %moved {
      scf.for %i = %c0 to %c32 step %c1 {
        %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
        %shrink = vector.extract %factors[%row] : f32 from vector<2xf32>
        %i_1 = arith.index_castui %i : index to i32
        llvm.inline_asm has_side_effects "mul.f32 sum$0, sum$0, $1;", "n,f,~{memory}" %i_1, %shrink : (i32, f32) -> ()
      } {unroll_loop}
    }
    util.return
  }

  // The warpgroups start their products in turns, so that one's softmax meets another's products.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_await_turn(%warpgroup: index) {
    %barrier = affine.apply affine_map<()[warpgroup] -> (warpgroup + 1)>()[%warpgroup]
    %barrier_1 = arith.index_castui %barrier : index to i32
    llvm.inline_asm has_side_effects "bar.sync $0, 256;", "r,~{memory}" %barrier_1 : (i32) -> ()
    util.return
  }

  util.func private @attention_vt_2x10x4096x64x64x4096_f16_pass_turn(%warpgroup: index) {
    %barrier = affine.apply affine_map<()[warpgroup] -> ((warpgroup + 1) mod 3 + 1)>()[%warpgroup]
    %barrier_1 = arith.index_castui %barrier : index to i32
    llvm.inline_asm has_side_effects "bar.arrive $0, 256;", "r,~{memory}" %barrier_1 : (i32) -> ()
    util.return
  }

  // Walks the keys of one item, and returns each row's maximum and sum. `%taken` steps came before it.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_walk(%round: index, %batch: index, %origin: index, %position: index, %height: index, %taken: index, %first: index, %count: index, %limit: index, %factor: f32, %thread: index, %shared: index, %warpgroup: index) -> (vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %no_max, %no_sum = util.call @attention_vt_2x10x4096x64x64x4096_f16_start() : () -> (vector<2xf32>, vector<2xf32>)
    %queries = util.call @attention_vt_2x10x4096x64x64x4096_f16_await_query(%round, %shared) : (index, index) -> (index)
    %opening = affine.apply affine_map<()[first] -> (first * 128)>()[%first]
    %first_keys = util.call @attention_vt_2x10x4096x64x64x4096_f16_await_key(%taken, %shared) : (index, index) -> (index)
    util.call @attention_vt_2x10x4096x64x64x4096_f16_start_scores(%queries, %first_keys, %warpgroup) : (index, index, index) -> ()
    llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
    util.call @attention_vt_2x10x4096x64x64x4096_f16_release_key(%taken, %thread, %shared) : (index, index, index) -> ()
    %first_products = util.call @attention_vt_2x10x4096x64x64x4096_f16_scores() : () -> (vector<2x32xf32>)
    %first_weights, %first_max, %first_sum, %no_shrink, %always = util.call @attention_vt_2x10x4096x64x64x4096_f16_weigh(%first_products, %no_max, %no_sum, %position, %opening, %limit, %c0, %factor) : (vector<2x32xf32>, vector<2xf32>, vector<2xf32>, index, index, index, index, f32) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1)

    // Each step starts its scores together with the sums of the step before.
    %last_max, %last_sum = scf.for %done = %c1 to %count step %c1 iter_args(%max = %first_max, %sum = %first_sum) -> (vector<2xf32>, vector<2xf32>) {
      %number = affine.apply affine_map<()[taken, done] -> (taken + done)>()[%taken, %done]
      %previous = affine.apply affine_map<()[number] -> (number - 1)>()[%number]
      %start = affine.apply affine_map<()[first, done] -> ((first + done) * 128)>()[%first, %done]
      %values = util.call @attention_vt_2x10x4096x64x64x4096_f16_await_value(%previous, %shared) : (index, index) -> (index)
      %keys = util.call @attention_vt_2x10x4096x64x64x4096_f16_await_key(%number, %shared) : (index, index) -> (index)
      util.call @attention_vt_2x10x4096x64x64x4096_f16_await_turn(%warpgroup) : (index) -> ()
      util.call @attention_vt_2x10x4096x64x64x4096_f16_start_scores(%queries, %keys, %warpgroup) : (index, index, index) -> ()
      util.call @attention_vt_2x10x4096x64x64x4096_f16_start_sums(%values) : (index) -> ()
      util.call @attention_vt_2x10x4096x64x64x4096_f16_pass_turn(%warpgroup) : (index) -> ()
      // The softmax needs only the scores, and runs while the sums are still being added.
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "~{memory}" : () -> ()
      util.call @attention_vt_2x10x4096x64x64x4096_f16_release_key(%number, %thread, %shared) : (index, index, index) -> ()
      %products = util.call @attention_vt_2x10x4096x64x64x4096_f16_scores() : () -> (vector<2x32xf32>)
      %weights, %new_max, %new_sum, %shrink, %moved = util.call @attention_vt_2x10x4096x64x64x4096_f16_weigh(%products, %max, %sum, %position, %start, %limit, %done, %factor) : (vector<2x32xf32>, vector<2xf32>, vector<2xf32>, index, index, index, index, f32) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1)
      util.call @attention_vt_2x10x4096x64x64x4096_f16_release_value(%previous, %thread, %shared) : (index, index, index) -> ()
      util.call @attention_vt_2x10x4096x64x64x4096_f16_shrink_sums(%shrink, %moved) : (vector<2xf32>, i1) -> ()
      scf.yield %new_max, %new_sum : vector<2xf32>, vector<2xf32>
    }
    util.call @attention_vt_2x10x4096x64x64x4096_f16_release_query(%round, %thread, %shared) : (index, index, index) -> ()
    %last = affine.apply affine_map<()[taken, count] -> (taken + count - 1)>()[%taken, %count]
    %last_values = util.call @attention_vt_2x10x4096x64x64x4096_f16_await_value(%last, %shared) : (index, index) -> (index)
    util.call @attention_vt_2x10x4096x64x64x4096_f16_start_sums(%last_values) : (index) -> ()
    llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
    util.call @attention_vt_2x10x4096x64x64x4096_f16_release_value(%last, %thread, %shared) : (index, index, index) -> ()
    util.return %last_max, %last_sum : vector<2xf32>, vector<2xf32>
  }

  // A warpgroup with no queries in this item only keeps the others going.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_idle(%round: index, %taken: index, %count: index, %thread: index, %shared: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %queries = util.call @attention_vt_2x10x4096x64x64x4096_f16_await_query(%round, %shared) : (index, index) -> (index)
    util.call @attention_vt_2x10x4096x64x64x4096_f16_release_query(%round, %thread, %shared) : (index, index, index) -> ()
    scf.for %done = %c0 to %count step %c1 {
      %number = affine.apply affine_map<()[taken, done] -> (taken + done)>()[%taken, %done]
      %keys = util.call @attention_vt_2x10x4096x64x64x4096_f16_await_key(%number, %shared) : (index, index) -> (index)
      util.call @attention_vt_2x10x4096x64x64x4096_f16_release_key(%number, %thread, %shared) : (index, index, index) -> ()
      %in_turns = arith.cmpi slt, %c0, %done : index
      scf.if %in_turns {
        util.call @attention_vt_2x10x4096x64x64x4096_f16_await_turn(%warpgroup) : (index) -> ()
        util.call @attention_vt_2x10x4096x64x64x4096_f16_pass_turn(%warpgroup) : (index) -> ()
      }
      %values = util.call @attention_vt_2x10x4096x64x64x4096_f16_await_value(%number, %shared) : (index, index) -> (index)
      util.call @attention_vt_2x10x4096x64x64x4096_f16_release_value(%number, %thread, %shared) : (index, index, index) -> ()
    }
    util.return
  }

  // The weighted sums of the values for one item, with each row's maximum and sum.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_attend(%round: index, %batch: index, %origin: index, %position: index, %height: index, %factor: f32, %thread: index, %shared: index, %warpgroup: index) -> (vector<2x16xf32>, vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %first, %end, %limit = util.call @attention_vt_2x10x4096x64x64x4096_f16_steps(%position) : (index) -> (index, index, index)
    %count = affine.apply affine_map<()[end, first] -> (end - first)>()[%end, %first]
    %taken_bits = llvm.inline_asm has_side_effects "mov.u32 $0, taken;", "=r" : () -> i32
    %taken = arith.index_castui %taken_bits : i32 to index
    %count_1 = arith.index_castui %count : index to i32
    llvm.inline_asm has_side_effects "add.u32 taken, taken, $0;", "r,~{memory}" %count_1 : (i32) -> ()
    scf.for %i = %c0 to %c32 step %c1 {
      %i_2 = arith.index_castui %i : index to i32
      llvm.inline_asm has_side_effects "mov.f32 sum$0, 0.0;", "n,~{memory}" %i_2 : (i32) -> ()
    } {unroll_loop}
    %has_queries_left = affine.apply affine_map<()[warpgroup] -> (warpgroup * 64)>()[%warpgroup]
    %has_queries = arith.cmpi slt, %has_queries_left, %height : index
    %last_max, %last_sum = scf.if %has_queries -> (vector<2xf32>, vector<2xf32>) {
      %max, %sum = util.call @attention_vt_2x10x4096x64x64x4096_f16_walk(%round, %batch, %origin, %position, %height, %taken, %first, %count, %limit, %factor, %thread, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index, f32, index, index, index) -> (vector<2xf32>, vector<2xf32>)
      scf.yield %max, %sum : vector<2xf32>, vector<2xf32>
    } else {
      util.call @attention_vt_2x10x4096x64x64x4096_f16_idle(%round, %taken, %count, %thread, %shared, %warpgroup) : (index, index, index, index, index, index) -> ()
      %max, %sum = util.call @attention_vt_2x10x4096x64x64x4096_f16_start() : () -> (vector<2xf32>, vector<2xf32>)
      scf.yield %max, %sum : vector<2xf32>, vector<2xf32>
    }
    %sums = util.call @attention_vt_2x10x4096x64x64x4096_f16_sums() : () -> (vector<2x16xf32>)
    util.return %sums, %last_max, %last_sum : vector<2x16xf32>, vector<2xf32>, vector<2xf32>
  }

  // Neighbouring lanes swap pairs of columns, so that four lanes store whole sectors of 32 bytes.
  util.func private @attention_vt_2x10x4096x64x64x4096_f16_runs_of_four(%rows: vector<2x16xf32>, %thread: index) -> (vector<2x4x4xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %pairs = vector.shape_cast %rows : vector<2x16xf32> to vector<2x4x4xf32>
    %odd_left = affine.apply affine_map<()[thread] -> (thread mod 2)>()[%thread]
    %odd = arith.cmpi eq, %odd_left, %c1 : index
    %next = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %runs = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %pairs) -> (vector<2x4x4xf32>) {
      %row = affine.apply affine_map<()[i] -> (i mod 2)>()[%i]
      %run = affine.apply affine_map<()[i] -> (i floordiv 2)>()[%i]
      %four = vector.extract %pairs[%row, %run] : vector<4xf32> from vector<2x4x4xf32>
      %own:4 = vector.to_elements %four : vector<4xf32>
      %given0 = arith.select %odd, %own#0, %own#2 : f32
      %got0, %valid0 = gpu.shuffle xor %given0, %next, %width : f32
      %given1 = arith.select %odd, %own#1, %own#3 : f32
      %got1, %valid1 = gpu.shuffle xor %given1, %next, %width : f32
      %if_even = vector.from_elements %own#0, %own#1, %got0, %got1 : vector<4xf32>
      %if_odd = vector.from_elements %got0, %got1, %own#2, %own#3 : vector<4xf32>
      %swapped = arith.select %odd, %if_odd, %if_even : vector<4xf32>
      %more = vector.insert %swapped, %so_far[%row, %run] : vector<4xf32> into vector<2x4x4xf32>
      scf.yield %more : vector<2x4x4xf32>
    } {unroll_loop}
    util.return %runs : vector<2x4x4xf32>
  }

  // The whole kernel. It returns the result already divided by the sum, and ones in place of the sum.
  util.func public @attention_vt_2x10x4096x64x64x4096_f16_kernel(%query: tensor<2x10x4096x64xf16>, %key: tensor<2x10x4096x64xf16>, %value: tensor<2x10x64x4096xf16>, %factor: f32) -> (tensor<2x10x4096x64xf32>, tensor<2x10x4096xf32>, tensor<2x10x4096xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c6 = arith.constant 6 : index
    %thread = gpu.thread_id x upper_bound 512
    %workgroup = hal.interface.workgroup.id[0] upper_bound 132 : index
    %grid = affine.min affine_map<()[] -> (520, 132)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 score<64>, sum<32>; .reg .b32 weight<32>, taken; mov.u32 taken, 0;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<115808xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<115808xi8, #gpu.address_space<workgroup>> -> index
    %pointer_1 = arith.index_castui %pointer : index to i32
    %blocks_bits = llvm.inline_asm has_side_effects "{ .reg .u32 past; add.u32 past, $1, 1023; shr.u32 $0, past, 10; }", "=r,r" %pointer_1 : (i32) -> i32
    %blocks = arith.index_castui %blocks_bits : i32 to index
    %bounded = util.assume.int %blocks<umin = 0, umax = 2097151> : index
    %shared = affine.apply affine_map<()[bounded] -> (bounded * 1024)>()[%bounded]
    %part = affine.apply affine_map<()[workgroup] -> (workgroup mod 1)>()[%workgroup]
    %sets_barriers = arith.cmpi eq, %thread, %c0 : index
    scf.if %sets_barriers {
      // Every copying thread fills a slot, and one lane of each warp that reads it frees it.
      scf.for %slot = %c0 to %c6 step %c1 {
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 114688 + slot * 16)>()[%shared, %slot]
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "mbarrier.init.shared::cta.b64 [$0], 128; mbarrier.init.shared::cta.b64 [$0 + 8], 12;", "r,~{memory}" %full_2 : (i32) -> ()
      } {unroll_loop}
    }
    llvm.inline_asm has_side_effects "bar.sync 0;", "~{memory}" : () -> ()

    // The shuffle tells the assembler that all lanes have the same value.
    %own_warp = affine.apply affine_map<()[thread] -> (thread floordiv 32)>()[%thread]
    %own_warp_3 = arith.index_castui %own_warp : index to i32
    %same_warp_bits = llvm.inline_asm has_side_effects "shfl.sync.idx.b32 $0, $1, 0, 31, -1;", "=r,r" %own_warp_3 : (i32) -> i32
    %same_warp = arith.index_castui %same_warp_bits : i32 to index
    %warp = util.assume.int %same_warp<umin = 0, umax = 15> : index
    %copies = arith.cmpi slt, %warp, %c4 : index
    scf.if %copies {
      llvm.inline_asm has_side_effects "setmaxnreg.dec.sync.aligned.u32 32;", "~{memory}" : () -> ()
      util.call @attention_vt_2x10x4096x64x64x4096_f16_produce(%query, %key, %value, %thread, %workgroup, %grid, %shared) : (tensor<2x10x4096x64xf16>, tensor<2x10x4096x64xf16>, tensor<2x10x64x4096xf16>, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
    llvm.inline_asm has_side_effects "setmaxnreg.inc.sync.aligned.u32 160;", "~{memory}" : () -> ()
    %computing_warp = affine.apply affine_map<()[warp] -> (warp - 4)>()[%warp]
    %subgroup = util.assume.int %computing_warp<umin = 0, umax = 11> : index
    %warpgroup = affine.apply affine_map<()[subgroup] -> (subgroup floordiv 4)>()[%subgroup]
    %subgroup_row = affine.apply affine_map<()[subgroup] -> (subgroup * 16)>()[%subgroup]
    %lane_row = affine.apply affine_map<()[subgroup_row, thread] -> (subgroup_row + thread mod 32 floordiv 4)>()[%subgroup_row, %thread]
    %lane_key = affine.apply affine_map<()[thread] -> (thread mod 4 * 2)>()[%thread]
    // Behind a move, the column is plainly a multiple of four, and LLVM keeps the stores whole.
    %own_quad = affine.apply affine_map<()[thread] -> (thread mod 2 * 2 + thread floordiv 2 mod 2)>()[%thread]
    %own_quad_4 = arith.index_castui %own_quad : index to i64
    %quad_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %own_quad_4 : (i64) -> i64
    %quad = arith.index_castui %quad_bits : i64 to index
    %lane_column = affine.apply affine_map<()[quad] -> (quad * 4)>()[%quad]
    %passes_first_turn = arith.cmpi eq, %warpgroup, %c2 : index
    scf.if %passes_first_turn {
      util.call @attention_vt_2x10x4096x64x64x4096_f16_pass_turn(%warpgroup) : (index) -> ()
    }

    // These stay hidden until the consumers have moved into the loops below.
    %one = util.optimization_barrier %c1 : index
    %zero = affine.apply affine_map<()[one] -> (one - 1)>()[%one]
    %rounds = util.call @attention_vt_2x10x4096x64x64x4096_f16_rounds(%workgroup, %grid) : (index, index) -> (index)
    %empty = tensor.empty() : tensor<2x10x4096x64xf32>
    %output = scf.for %round = %c0 to %rounds step %one iter_args(%by_round = %empty) -> (tensor<2x10x4096x64xf32>) {
      %batch, %origin, %position, %height = util.call @attention_vt_2x10x4096x64x64x4096_f16_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index)
      %sums, %max, %sum = util.call @attention_vt_2x10x4096x64x64x4096_f16_attend(%round, %batch, %origin, %position, %height, %factor, %thread, %shared, %warpgroup) : (index, index, index, index, index, f32, index, index, index) -> (vector<2x16xf32>, vector<2xf32>, vector<2xf32>)
      %normalised = util.call @attention_vt_2x10x4096x64x64x4096_f16_normalise(%sums, %sum) : (vector<2x16xf32>, vector<2xf32>) -> (vector<2x16xf32>)
      %runs = util.call @attention_vt_2x10x4096x64x64x4096_f16_runs_of_four(%normalised, %thread) : (vector<2x16xf32>, index) -> (vector<2x4x4xf32>)
      %item_done = scf.for %row = %c0 to %c2 step %one iter_args(%by_row = %by_round) -> (tensor<2x10x4096x64xf32>) {
        %m = affine.apply affine_map<()[origin, position, lane_row, row] -> (origin + position + lane_row + row * 8)>()[%origin, %position, %lane_row, %row]
        // This loop runs once if the lane has a row to store.
        %has_row_left = affine.apply affine_map<()[lane_row, row] -> (lane_row + row * 8)>()[%lane_row, %row]
        %has_row = arith.cmpi slt, %has_row_left, %height : index
        %stores = arith.select %has_row, %c1, %c0 : index
        %row_done = scf.for %once = %c0 to %stores step %one iter_args(%guarded = %by_row) -> (tensor<2x10x4096x64xf32>) {
          %runs_done = scf.for %run = %c0 to %c4 step %one iter_args(%by_run = %guarded) -> (tensor<2x10x4096x64xf32>) {
            %n = affine.apply affine_map<()[lane_column, run] -> (lane_column + run * 16)>()[%lane_column, %run]
            %four = vector.extract %runs[%row, %run] : vector<4xf32> from vector<2x4x4xf32>
            %at0 = affine.apply affine_map<()[batch, zero] -> (batch floordiv 10 + zero)>()[%batch, %zero]
            %at1 = affine.apply affine_map<()[batch, zero] -> (batch mod 10 + zero)>()[%batch, %zero]
            %at2 = affine.apply affine_map<()[m, zero] -> (m + zero)>()[%m, %zero]
            %at3 = affine.apply affine_map<()[n, zero] -> (n + zero)>()[%n, %zero]
            %shaped = vector.shape_cast %four : vector<4xf32> to vector<1x1x1x4xf32>
            %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x1x1x4xf32>
            %slice = vector.transfer_write %shaped, %blank[%c0, %c0, %c0, %c0] : vector<1x1x1x4xf32>, tensor<1x1x1x4xf32>
            %stored = tensor.insert_slice %slice into %by_run[%at0, %at1, %at2, %at3] [1, 1, 1, 4] [1, 1, 1, 1] {result_slice, of_run}
                : tensor<1x1x1x4xf32> into tensor<2x10x4096x64xf32>
            scf.yield %stored : tensor<2x10x4096x64xf32>
          }
          %runs_done_slice = tensor.insert_slice %runs_done into %guarded[%zero, 0, 0, 0] [2, 10, 4096, 64] [1, 1, 1, 1] {result_slice, of_guard}
              : tensor<2x10x4096x64xf32> into tensor<2x10x4096x64xf32>
          scf.yield %runs_done_slice : tensor<2x10x4096x64xf32>
        }
        %row_done_slice = tensor.insert_slice %row_done into %by_row[%zero, 0, 0, 0] [2, 10, 4096, 64] [1, 1, 1, 1] {result_slice, of_row}
            : tensor<2x10x4096x64xf32> into tensor<2x10x4096x64xf32>
        scf.yield %row_done_slice : tensor<2x10x4096x64xf32>
      }
      %item_done_slice = tensor.insert_slice %item_done into %by_round[%zero, 0, 0, 0] [2, 10, 4096, 64] [1, 1, 1, 1] {result_slice, of_round}
          : tensor<2x10x4096x64xf32> into tensor<2x10x4096x64xf32>
      scf.yield %item_done_slice : tensor<2x10x4096x64xf32>
    }
    // Hiding this keeps the division as a consumer, which a result in f32 would otherwise lack.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty() : tensor<2x10x4096xf32>
    %ones = linalg.fill ins(%unit : f32) outs(%unset : tensor<2x10x4096xf32>) -> tensor<2x10x4096xf32>
    util.return %output, %ones, %ones : tensor<2x10x4096x64xf32>, tensor<2x10x4096xf32>, tensor<2x10x4096xf32>
  }

  util.func public @attention_vt_2x10x4096x64x64x4096_f16_scale_f16(%scale: f16) {
    %log2_e = arith.constant 1.44269504 : f32
    %wide = arith.extf %scale : f16 to f32
    %factor = arith.mulf %wide, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_vt_2x10x4096x64x64x4096_f16_scale_bf16(%scale: bf16) {
    %log2_e = arith.constant 1.44269504 : f32
    %wide = arith.extf %scale : bf16 to f32
    %factor = arith.mulf %wide, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_vt_2x10x4096x64x64x4096_f16_scale_f32(%scale: f32) {
    %log2_e = arith.constant 1.44269504 : f32
    %factor = arith.mulf %scale, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_vt_2x10x4096x64x64x4096_f16_same(%tensor: tensor<2x10x4096x64xf32>) -> tensor<2x10x4096x64xf32> {
    util.return %tensor : tensor<2x10x4096x64xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @attention_vt_2x10x4096x64x64x4096_f16_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x4096_f16_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [512, 1, 1] subgroup_size = 32> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    // Turn the scale into a factor for exp2. Only the function for its type applies.
    %scale = transform.get_operand %root[3] : (!transform.any_op) -> !transform.any_value
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%op: !transform.any_op):
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = f16 : !transform.any_value
        %scale_f16 = transform.util.lookup_nearest_symbol_from_self @attention_vt_2x10x4096x64x64x4096_f16_scale_f16 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_f16(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = bf16 : !transform.any_value
        %scale_bf16 = transform.util.lookup_nearest_symbol_from_self @attention_vt_2x10x4096x64x64x4096_f16_scale_bf16 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_bf16(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = f32 : !transform.any_value
        %scale_f32 = transform.util.lookup_nearest_symbol_from_self @attention_vt_2x10x4096x64x64x4096_f16_scale_f32 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_f32(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
    }
    %scaling = transform.structured.match attributes {kernel_factor} in %bare : (!transform.any_op) -> !transform.any_op
    %factor = transform.get_result %scaling[0] : (!transform.any_op) -> !transform.any_value
    %inputs = transform.get_operand %root[0, 1, 2] : (!transform.any_op) -> !transform.any_value
    %arguments = transform.merge_handles %inputs, %factor : !transform.any_value

    // Put the kernel in the place of the op.
    %results = transform.get_result %root[all] : (!transform.any_op) -> !transform.any_value
    %kernel = transform.util.lookup_nearest_symbol_from_self @attention_vt_2x10x4096x64x64x4096_f16_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @attention_vt_2x10x4096x64x64x4096_f16_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @attention_vt_2x10x4096x64x64x4096_f16_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %guard_slice = transform.structured.match attributes {result_slice, of_guard} in %below_row : (!transform.any_op) -> !transform.any_op
    %in_guard = transform.include @attention_vt_2x10x4096x64x64x4096_f16_sink failures(propagate) (%guard_slice) : (!transform.any_op) -> !transform.any_op
    %below_guard = transform.apply_registered_pass "canonicalize"
        to %below_row : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_guard : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @attention_vt_2x10x4096x64x64x4096_f16_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_guard : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_run : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @attention_vt_2x10x4096x64x64x4096_f16_same : !transform.any_op
    transform.foreach %slices : !transform.any_op {
    ^bb0(%slice: !transform.any_op):
      %before = transform.get_operand %slice[1] : (!transform.any_op) -> !transform.any_value
      %after = transform.get_result %slice[0] : (!transform.any_op) -> !transform.any_value
      transform.util.cast_and_call inline_call %same(%before) -> %after after %slice {
        transform.type_conversion.tensor.cast_shape_dynamic_dims
      } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    }
    %counted = transform.apply_registered_pass "iree-util-drop-compiler-hints"
        with options = {"keep-assume-int" = true} to %below_run : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x4096_f16_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_attention_vt_2x10x4096x64x64x4096_f16(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_exp2 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_narrow into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_any into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_row_max into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_row_sum into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_start into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_raise into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_exponentiate into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_weigh_exactly into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_weigh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_scale_rows into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_normalise into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_query_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_place_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_read_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_copy_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_await_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_release_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_key_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_place_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_read_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_copy_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_await_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_release_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_value_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_place_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_read_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_copy_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_await_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_release_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_start_scores into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_start_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_scores into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_shrink_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_await_turn into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_pass_turn into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_walk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_idle into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_attend into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_runs_of_four into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_sink into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_scale_f16 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_scale_bf16 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x4096_f16_scale_f32 into %module : (!transform.any_op) -> !transform.any_op
      // Affine ops cannot be inlined into loops, and the inliner's usual cleanup would delete the matches above.
      %lowered = transform.apply_registered_pass "lower-affine" to %module : (!transform.any_op) -> !transform.any_op
      %flat = transform.apply_registered_pass "inline" with options = {"default-pipeline" = "strip-debuginfo"}
          to %lowered : (!transform.any_op) -> !transform.any_op
    } -> !transform.any_param
    // IREE has no flag for this architecture, so the entry sets it for its own executable.
    %variant = transform.get_parent_op %op <{op_name = "hal.executable.variant"}> : (!transform.any_op) -> !transform.any_op
    %target = transform.param.constant #hal.executable.target<"cuda", "cuda-nvptx-fb", {
      iree_codegen.target_info = #iree_gpu.target<arch = "sm_90a", features = "+ptx80", wgp = <
        compute = fp64|fp32|fp16|int64|int32|int16|int8, storage = b64|b32|b16|b8, subgroup = shuffle|arithmetic,
        subgroup_size_choices = [32], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024,
        max_workgroup_memory_bytes = 232448, max_workgroup_counts = [2147483647, 65535, 65535]>>}> -> !transform.any_param
    transform.annotate %variant "target" = %target : !transform.any_op, !transform.any_param
    // With this alignment, LLVM keeps loads and stores whole wherever a tensor lies in its buffer.
    %aligning = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %bindings = transform.structured.match ops{["hal.interface.binding.subspan"]} attributes {alignment = 64 : index}
        in %aligning : (!transform.any_op) -> !transform.any_op
    %alignment = transform.param.constant 8 : index -> !transform.any_param
    transform.annotate %bindings "alignment" = %alignment : !transform.any_op, !transform.any_param
    %bound0 = transform.param.constant 1 : i32 -> !transform.any_param
    transform.annotate %func "nvvm.minctasm" = %bound0 : !transform.any_op, !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "attention_vt_2x10x4096x64x64x4096_f16_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "attention_vt_2x10x4096x64x64x4096_f16" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of attention_vt_2x10x4096x64x64x4096_f16

  // Entry contraction_2x10x77x64x2048_f16_f32_d3f679
  // A(m0, m1, k), B(n0, n1, k) -> (m0, n0, m1, n1) with m0=2, n0=10, m1=77, n1=64, k=2048
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=27.9 tuned_us=6.0 checked_on=device
  // knobs: pipeline=Kernel tile_m=64 tile_n=32 tile_k=128 subgroups_m=4 thread_n=8 stages=8 ping_pong=0 occupancy=1 split_k=2 producers=1
  transform.named_sequence @match_contraction_2x10x77x64x2048_f16_f32_d3f679(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %batch, %m, %n, %k = transform.iree.match.contraction %op,
      lhs_type = f16, rhs_type = f16, output_type = f32,
      indexing_maps = [
        affine_map<(m0, n0, m1, n1, k) -> (m0, m1, k)>,
        affine_map<(m0, n0, m1, n1, k) -> (n0, n1, k)>,
        affine_map<(m0, n0, m1, n1, k) -> (m0, n0, m1, n1)>
      ] : !transform.any_op -> !transform.param<i64>
    transform.iree.match.dims_equal %m, [2, 77] : !transform.param<i64>
    transform.iree.match.dims_equal %n, [10, 64] : !transform.param<i64>
    transform.iree.match.dims_equal %k, [2048] : !transform.param<i64>
    %lhs = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %lhs = tensor<2x77x2048xf16> : !transform.any_value
    %rhs = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %rhs = tensor<10x64x2048xf16> : !transform.any_value
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @contraction_2x10x77x64x2048_f16_f32_d3f679_plain(%op: !transform.any_op {transform.readonly}) {
    // The op is in no loop, and its inputs come straight from memory.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %function ["func.func"] : !transform.any_op
    %lhs = transform.get_producer_of_operand %op[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %lhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    %rhs = transform.get_producer_of_operand %op[1] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %rhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    // The sums start from zero.
    %fill = transform.get_producer_of_operand %op[2] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %fill ["linalg.fill"] : !transform.any_op
    %start = transform.get_producer_of_operand %fill[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %start ["arith.constant"] : !transform.any_op
    %start_zero = transform.structured.match attributes {value = 0.0 : f32} in %start : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_single failures(propagate) (%start_zero) : (!transform.any_op) -> ()
    // The body adds up products, and does nothing else but widen their factors.
    transform.match.structured failures(propagate) %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it contraction = ["arith.mulf", "arith.addf"] : !transform.any_op
    }
    %steps = transform.structured.match in %op : (!transform.any_op) -> !transform.any_op
    %plain = transform.structured.match ops{["arith.extf", "arith.mulf", "arith.addf", "linalg.yield"]} in %op
      : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_among failures(propagate) (%steps, %plain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %multiply = transform.structured.match ops{["arith.mulf"]} in %op : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_single failures(propagate) (%multiply) : (!transform.any_op) -> ()
    %product = transform.get_result %multiply[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %product = f32 : !transform.any_value
    transform.yield
  }

  transform.named_sequence @contraction_2x10x77x64x2048_f16_f32_d3f679_consumers(%op: !transform.any_op {transform.readonly}) {
    %user = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_single failures(propagate) (%user) : (!transform.any_op) -> ()
    transform.match.operation_name %user
      ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
    // Every other generic is elementwise and has one use, so a chain of them leads to the one store.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %chain = transform.foreach %generics : !transform.any_op -> !transform.any_op {
    ^bb0(%generic: !transform.any_op):
      %passed = transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_if_elementwise failures(propagate) (%generic) : (!transform.any_op) -> !transform.any_op
      transform.yield %passed : !transform.any_op
    }
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_among failures(propagate) (%generics, %chain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_single failures(propagate) (%store) : (!transform.any_op) -> ()
    // All else that the chain reads is a constant or is in memory.
    %operands = transform.get_operand %chain[all] : (!transform.any_op) -> !transform.any_value
    %sources = transform.get_defining_op %operands : (!transform.any_value) -> !transform.any_op
    %allowed = transform.structured.match
      ops{["linalg.generic", "iree_codegen.load_from_buffer", "arith.constant", "tensor.empty"]} in %function
      : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_among failures(propagate) (%sources, %allowed, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @contraction_2x10x77x64x2048_f16_f32_d3f679_if_elementwise(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    // A sequence that fails yields no op, and the one around it silences the failure.
    %silent = transform.sequence %op : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%tried: !transform.any_op):
      %passed = transform.sequence %tried : !transform.any_op -> !transform.any_op failures(propagate) {
      ^bb0(%generic: !transform.any_op):
        %init = transform.match.structured failures(propagate) %generic : (!transform.any_op) -> !transform.any_op {
        ^bb0(%it: !transform.any_op):
          transform.match.structured.dim %it[all] parallel : !transform.any_op
          transform.match.structured.input %it[all] projected_permutation : !transform.any_op
          %inits = transform.match.structured.init %it[all] permutation : (!transform.any_op) -> !transform.any_op
          transform.match.structured.yield %inits : !transform.any_op
        }
        transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_single failures(propagate) (%init) : (!transform.any_op) -> ()
        transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
        %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
        transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_single failures(propagate) (%user) : (!transform.any_op) -> ()
        transform.match.operation_name %user
          ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
        // The chain does not broadcast the result.
        transform.match.structured failures(propagate) %generic : !transform.any_op {
        ^bb0(%it: !transform.any_op):
          %loops = transform.match.structured.rank %it : (!transform.any_op) -> !transform.param<i64>
          %rank = transform.param.constant 4 : i64 -> !transform.param<i64>
          transform.match.param.cmpi le %loops, %rank : !transform.param<i64>
        }
        transform.yield %generic : !transform.any_op
      }
      transform.yield %passed : !transform.any_op
    }
    transform.yield %silent : !transform.any_op
  }

  transform.named_sequence @contraction_2x10x77x64x2048_f16_f32_d3f679_among(%ops: !transform.any_op {transform.readonly},
      %allowed: !transform.any_op {transform.readonly}, %op: !transform.any_op {transform.readonly}) {
    // Each of the ops is an allowed one, or is the op itself.
    %known = transform.merge_handles deduplicate %allowed, %op : !transform.any_op
    %all = transform.merge_handles deduplicate %known, %ops : !transform.any_op
    %wanted = transform.num_associations %known : (!transform.any_op) -> !transform.param<i64>
    %count = transform.num_associations %all : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %wanted : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @contraction_2x10x77x64x2048_f16_f32_d3f679_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @contraction_2x10x77x64x2048_f16_f32_d3f679_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  // How many items this workgroup takes.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_rounds(%workgroup: index, %grid: index) -> (index) {
    // This is 1. A constant would remove the loop, without which a dynamic result is not written in place.
    %rounds = affine.min affine_map<()[grid, workgroup] -> (1, grid - workgroup)>()[%grid, %workgroup]
    util.return %rounds : index
  }

  // Each item has at least one step along the depth, which then adds nothing but zeros.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_steps() -> (index) {
    %steps = arith.constant 8 : index
    util.return %steps : index
  }

  // The item of a round: its batch, its first row and column, and its height and width.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_item(%round: index, %workgroup: index) -> (index, index, index, index, index) {
    %signed = affine.apply affine_map<()[workgroup] -> (workgroup floordiv 2)>()[%workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 59> : index
    %per_batch = affine.apply affine_map<()[] -> (3 * 20)>()[]
    %batch = arith.divui %number, %per_batch : index
    %tile = arith.remui %number, %per_batch : index

    // The items walk down a band of rows, column by column, so that those that run at once share their operands.
    %per_band = affine.apply affine_map<()[] -> (3 * 20)>()[]
    %band = arith.divui %tile, %per_band : index
    %within = arith.remui %tile, %per_band : index
    %members = arith.constant 3 : index
    %member = arith.remui %within, %members : index
    %column = arith.divui %within, %members : index
    %signed_row = affine.apply affine_map<()[band, member] -> ((band * 3 + member) * 64)>()[%band, %member]
    %signed_column = affine.apply affine_map<()[column] -> (column * 32)>()[%column]
    %first_row = util.assume.int %signed_row<umin = 0, umax = 131264, udiv = 64> : index
    %height = affine.min affine_map<()[first_row] -> (64, 154 - first_row)>()[%first_row]
    %first_column = util.assume.int %signed_column<umin = 0, umax = 131712, udiv = 32> : index
    %width = arith.constant 32 : index
    util.return %batch, %first_row, %first_column, %height, %width : index, index, index, index, index
  }

  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the stage for the step with this number, that of its first barrier, and the barriers' phase.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_slot(%count: index, %shared: index) -> (index, index, index) {
    %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
    %stage = affine.apply affine_map<()[shared, number] -> (shared + number mod 8 * 24576)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 196608 + number mod 8 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 8 mod 2)>()[%number]
    util.return %stage, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_place_left_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 8192)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_place_left(%own_line: index, %own_k: index) -> (index) {
    %line = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_place_left_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 0)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_aim_left(%batch: index, %origin: index, %first: tensor<2x77x2048xf16>, %thread: index) -> (vector<4xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x77x2048xf16> to memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<4xi64>
    %all = scf.for %pass = %c0 to %c4 step %c1 iter_args(%so_far = %blank) -> (vector<4xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 131264> : index
      %address = affine.apply affine_map<()[start, line, stride0, stride1] -> (start + (0 + (line floordiv 77) * stride0 + (line mod 77) * stride1) * 2)>()[%start, %line, %stride0, %stride1]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<4xi64>
      scf.yield %more : vector<4xi64>
    } {unroll_loop}
    util.return %all : vector<4xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_left_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 2)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 2 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_left_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c64 = arith.constant 64 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_place_left(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 8192)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c64 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_left_depth(%first_k: index, %deeper: index, %first: tensor<2x77x2048xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %first read_only : tensor<2x77x2048xf16> to memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 133120> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 133120> : index
    %of_depth = affine.apply affine_map<()[opening, stride2] -> ((0 + (opening) * stride2))>()[%opening, %stride2]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_left_source(%addresses: vector<4xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %first: tensor<2x77x2048xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x77x2048xf16> to memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 131264> : index
    %bits = vector.extract %addresses[%pass] : i64 from vector<4xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[deeper, stride2] -> ((0 + deeper * (0 + stride2 * 1)) * 2)>()[%deeper, %stride2]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_left(%stage: index, %addresses: vector<4xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %first: tensor<2x77x2048xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c8 step %c1 {
      %pass, %deeper = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_left_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_left_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_left_depth(%first_k, %deeper, %first, %thread) : (index, index, tensor<2x77x2048xf16>, index) -> (index, index)
      %from, %inside = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_left_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %first, %thread) : (vector<4xi64>, index, index, index, index, index, index, tensor<2x77x2048xf16>, index) -> (index, i1)
      // What is not in memory becomes zero.
      %further = affine.apply affine_map<()[pass] -> (pass * 16)>()[%pass]
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      %ahead_3 = arith.index_castui %ahead : index to i32
      %further_4 = arith.index_castui %further : index to i32
      llvm.inline_asm has_side_effects "{ .reg .pred past; setp.le.or.s32 past, $3, $4, !$5; @$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16, past; }", "r,l,b,r,n,b,~{memory}" %to_1, %from_2, %in_tile, %ahead_3, %further_4, %inside : (i32, i64, i1, i32, i32, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_left_has_runs(%first: tensor<2x77x2048xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x77x2048xf16> to memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %whole_2 = arith.cmpi eq, %whole_2_left, %c0 : index
    %whole_to_2 = arith.andi %whole_to_1, %whole_2 : i1
    %whole_3 = arith.cmpi eq, %stride2, %c1 : index
    %whole = arith.andi %whole_to_2, %whole_3 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_left_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %first: tensor<2x77x2048xf16>, %thread: index) {
    %c128 = arith.constant 128 : index
    %c154 = arith.constant 154 : index
    %c8192 = arith.constant 8192 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c8192 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 128)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 128)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi slt, %line, %c154 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line floordiv 77)>()[%line]
        %at1 = affine.apply affine_map<()[line] -> (line mod 77)>()[%line]
        %at2 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %first[%at0, %at1, %at2] : tensor<2x77x2048xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_place_left(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_place_right_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 4096)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_place_right(%own_line: index, %own_k: index) -> (index) {
    // The columns are shuffled among the lines, so that the sums of a lane are runs of 8 columns.
    %line = affine.apply affine_map<()[own_line] -> (own_line floordiv 32 * 32 + own_line mod 8 floordiv 2 * 8 + own_line floordiv 8 mod 4 * 2 + own_line mod 2)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_place_right_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 16384)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_aim_right(%batch: index, %origin: index, %second: tensor<10x64x2048xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<10x64x2048xf16> to memref<10x64x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<10x64x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
      %address = affine.apply affine_map<()[start, line, stride0, stride1] -> (start + (0 + (line floordiv 64) * stride0 + (line mod 64) * stride1) * 2)>()[%start, %line, %stride0, %stride1]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<1xi64>
      scf.yield %more : vector<1xi64>
    } {unroll_loop}
    util.return %all : vector<1xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_right_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 2)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 2 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_right_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c32 = arith.constant 32 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_place_right(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 4096)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c32 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_right_depth(%first_k: index, %deeper: index, %second: tensor<10x64x2048xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %second read_only : tensor<10x64x2048xf16> to memref<10x64x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<10x64x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 133120> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 133120> : index
    %of_depth = affine.apply affine_map<()[opening, stride2] -> ((0 + (opening) * stride2))>()[%opening, %stride2]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_right_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %second: tensor<10x64x2048xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<10x64x2048xf16> to memref<10x64x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<10x64x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
    %bits = vector.extract %addresses[0] : i64 from vector<1xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[pass, stride1, deeper, stride2] -> ((0 + pass * 16 * (0 + stride1 * 1) + deeper * (0 + stride2 * 1)) * 2)>()[%pass, %stride1, %deeper, %stride2]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_right(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %second: tensor<10x64x2048xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c4 step %c1 {
      %pass, %deeper = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_right_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_right_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_right_depth(%first_k, %deeper, %second, %thread) : (index, index, tensor<10x64x2048xf16>, index) -> (index, index)
      %from, %inside = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_right_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %second, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<10x64x2048xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_right_has_runs(%second: tensor<10x64x2048xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<10x64x2048xf16> to memref<10x64x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<10x64x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %whole_2 = arith.cmpi eq, %whole_2_left, %c0 : index
    %whole_to_2 = arith.andi %whole_to_1, %whole_2 : i1
    %whole_3 = arith.cmpi eq, %stride2, %c1 : index
    %whole = arith.andi %whole_to_2, %whole_3 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_right_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %second: tensor<10x64x2048xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c4096 = arith.constant 4096 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c4096 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 128)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 128)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line floordiv 64)>()[%line]
        %at1 = affine.apply affine_map<()[line] -> (line mod 64)>()[%line]
        %at2 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %second[%at0, %at1, %at2] : tensor<10x64x2048xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_place_right(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_produce_pieces(%first: tensor<2x77x2048xf16>, %second: tensor<10x64x2048xf16>, %thread: index, %workgroup: index, %grid: index, %part: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_item(%round, %workgroup) : (index, index) -> (index, index, index, index, index)
      %left = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_aim_left(%batch, %first_row, %first, %thread) : (index, index, tensor<2x77x2048xf16>, index) -> (vector<4xi64>)
      %right = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_aim_right(%batch, %first_column, %second, %thread) : (index, index, tensor<10x64x2048xf16>, index) -> (vector<1xi64>)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[part, steps, step] -> ((part * steps + step))>()[%part, %steps, %step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 128)>()[%hidden_k]
        %stage, %full, %phase = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_await(%free, %before) : (index, index) -> ()
        util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_left(%stage, %left, %batch, %first_row, %height, %first_k, %first, %thread) : (index, vector<4xi64>, index, index, index, index, tensor<2x77x2048xf16>, index) -> ()
        util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_right(%stage, %right, %batch, %first_column, %width, %first_k, %second, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<10x64x2048xf16>, index) -> ()
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_produce_elements(%first: tensor<2x77x2048xf16>, %second: tensor<10x64x2048xf16>, %thread: index, %workgroup: index, %grid: index, %part: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_item(%round, %workgroup) : (index, index) -> (index, index, index, index, index)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[part, steps, step] -> ((part * steps + step))>()[%part, %steps, %step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 128)>()[%hidden_k]
        %stage, %full, %phase = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_await(%free, %before) : (index, index) -> ()
        util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_left_elements(%stage, %batch, %first_row, %first_k, %first, %thread) : (index, index, index, index, tensor<2x77x2048xf16>, index) -> ()
        util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_right_elements(%stage, %batch, %first_column, %first_k, %second, %thread) : (index, index, index, index, tensor<10x64x2048xf16>, index) -> ()
        llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta;", "~{memory}" : () -> ()
        // The second arrival publishes the plain stores. The first holds the barrier until the copies end.
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.shared::cta.b64 [$0]; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_produce(%first: tensor<2x77x2048xf16>, %second: tensor<10x64x2048xf16>, %thread: index, %workgroup: index, %grid: index, %part: index, %shared: index) {
    %left = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_left_has_runs(%first) : (tensor<2x77x2048xf16>) -> (i1)
    %right = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_right_has_runs(%second) : (tensor<10x64x2048xf16>) -> (i1)
    %both = arith.andi %left, %right : i1
    scf.if %both {
      util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_produce_pieces(%first, %second, %thread, %workgroup, %grid, %part, %shared) : (tensor<2x77x2048xf16>, tensor<10x64x2048xf16>, index, index, index, index, index) -> ()
    } else {
      util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_produce_elements(%first, %second, %thread, %workgroup, %grid, %part, %shared) : (tensor<2x77x2048xf16>, tensor<10x64x2048xf16>, index, index, index, index, index) -> ()
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // (1 + erf(x / sqrt(2))) / 2, by which GELU multiplies x. Its error is below 1e-6.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_one_normal_cdf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %logarithm = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.000520448753; fma.rn.f32 p, p, $1, 0.00739746495; fma.rn.f32 p, p, $1, -0.0525611661; fma.rn.f32 p, p, $1, -0.459254712; fma.rn.f32 p, p, $1, -1.15109138; fma.rn.f32 p, p, $1, -1.0; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %y = llvm.inline_asm has_side_effects "{ .reg .pred positive; setp.gt.f32 positive, $2, 0.0; ex2.approx.ftz.f32 $0, $1; @positive sub.f32 $0, 1.0, $0; }", "=f,f,f" %logarithm, %x : (f32, f32) -> f32
    util.return %y : f32
  }

  // The errors of the next two are below 1e-6 as well, but large beside a tiny result. So they serve only as terms of a sum.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_one_added_erf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.00294410274; fma.rn.f32 p, p, $1, 0.0295898598; fma.rn.f32 p, p, $1, -0.148665428; fma.rn.f32 p, p, $1, -0.918509424; fma.rn.f32 p, p, $1, -1.62788904; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %unsigned = llvm.inline_asm has_side_effects "mul.f32 $0, $1, $2; ex2.approx.ftz.f32 $0, $0; sub.f32 $0, 1.0, $0;", "=f,f,f" %slope, %size : (f32, f32) -> f32
    %y = math.copysign %unsigned, %x : f32
    util.return %y : f32
  }

  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_one_added_tanh(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 2.88539008; ex2.approx.ftz.f32 $0, $0; add.f32 $0, $0, 1.0; rcp.approx.ftz.f32 $0, $0; fma.rn.f32 $0, $0, -2.0, 1.0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_one_tanh(%x: f32) -> (f32) {
    %large = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_one_added_tanh(%x) : (f32) -> (f32)
    %square = arith.mulf %x, %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, 0.0171348788; fma.rn.f32 p, p, $1, -0.0529860184; fma.rn.f32 p, p, $1, 0.133247793; fma.rn.f32 p, p, $1, -0.333330691; fma.rn.f32 p, p, $1, 1.0; mov.f32 $0, p; }", "=f,f" %square : (f32) -> f32
    %small = arith.mulf %slope, %x : f32
    %quarter = arith.constant 0.25 : f32
    %is_small = arith.cmpf olt, %square, %quarter : f32
    %y = arith.select %is_small, %small, %large : f32
    util.return %y : f32
  }

  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_one_exp(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 1.44269504; ex2.approx.f32 $0, $0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_one_divf(%x: f32, %divisor: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "div.full.f32 $0, $1, $2;", "=f,f,f" %x, %divisor : (f32, f32) -> f32
    util.return %y : f32
  }

  util.func public @contraction_2x10x77x64x2048_f16_f32_d3f679_normal_cdf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_one_normal_cdf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x10x77x64x2048_f16_f32_d3f679_added_erf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_one_added_erf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x10x77x64x2048_f16_f32_d3f679_added_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_one_added_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x10x77x64x2048_f16_f32_d3f679_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_one_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x10x77x64x2048_f16_f32_d3f679_exp(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_one_exp(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @contraction_2x10x77x64x2048_f16_f32_d3f679_divf(%xs: vector<8xf32>, %divisors: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %divisor = vector.extract %divisors[%i] : f32 from vector<8xf32>
      %y = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_one_divf(%x, %divisor) : (f32, f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  // Starts adding the product of a stage's tiles to the sums. The first step of an item replaces them.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_start_product(%stage: index, %step: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %tiles = affine.apply affine_map<()[stage] -> (stage floordiv 16 mod 16384)>()[%stage]
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c8 step %c1 {
      %adds_right = affine.apply affine_map<()[step, i] -> (step + i)>()[%step, %i]
      %adds = arith.cmpi slt, %c0, %adds_right : index
      %right = affine.apply affine_map<()[tiles, i] -> (tiles + 1024 + i floordiv 4 * 256 + i mod 4 * 2 + 65536)>()[%tiles, %i]
      %left0 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 1 + 0) * 512 + i floordiv 4 * 512 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left0_1 = arith.index_castui %left0 : index to i32
      %right_2 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n32k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left0_1, %right_2, %adds : (i32, i32, i1) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // The number of the register that holds one of the lane's columns of a row.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_register(%row: index, %column: index) -> (index) {
    %number = affine.apply affine_map<()[row, column] -> (row floordiv 2 * 16 + column floordiv 2 * 4 + row mod 2 * 2 + column mod 2)>()[%row, %column]
    util.return %number : index
  }

  // Each part sends a run of its sums to the part that stores it. The tiles' memory takes them, once all have done with it.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_share_sums(%height: index, %thread: index, %part: index, %lane_row: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %own = affine.apply affine_map<()[shared, part, thread] -> (shared + (part * 128 + thread - 128) * 16)>()[%shared, %part, %thread]
    llvm.inline_asm has_side_effects "barrier.cluster.arrive; barrier.cluster.wait;", "~{memory}" : () -> ()
    scf.for %row = %c0 to %c2 step %c1 {
      %has_row_left = affine.apply affine_map<()[lane_row, row] -> (lane_row + row floordiv 2 * 64 + row mod 2 * 8)>()[%lane_row, %row]
      %has_row = arith.cmpi slt, %has_row_left, %height : index
      scf.if %has_row {
        scf.for %column = %c0 to %c8 step %c4 {
          %run = affine.apply affine_map<()[column] -> (column floordiv 8)>()[%column]
          %owner = affine.apply affine_map<()[run] -> (run mod 2)>()[%run]
          %offset = affine.apply affine_map<()[row, run, column] -> (((row * 1 + run floordiv 2) * 8 + column mod 8) * 1024)>()[%row, %run, %column]
          %column0 = affine.apply affine_map<()[column] -> (column + 0)>()[%column]
          %register0 = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_register(%row, %column0) : (index, index) -> (index)
          %column1 = affine.apply affine_map<()[column] -> (column + 1)>()[%column]
          %register1 = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_register(%row, %column1) : (index, index) -> (index)
          %column2 = affine.apply affine_map<()[column] -> (column + 2)>()[%column]
          %register2 = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_register(%row, %column2) : (index, index) -> (index)
          %column3 = affine.apply affine_map<()[column] -> (column + 3)>()[%column]
          %register3 = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_register(%row, %column3) : (index, index) -> (index)
          %own_1 = arith.index_castui %own : index to i32
          %owner_2 = arith.index_castui %owner : index to i32
          %offset_3 = arith.index_castui %offset : index to i32
          %register0_4 = arith.index_castui %register0 : index to i32
          %register1_5 = arith.index_castui %register1 : index to i32
          %register2_6 = arith.index_castui %register2 : index to i32
          %register3_7 = arith.index_castui %register3 : index to i32
          llvm.inline_asm has_side_effects "{ .reg .u32 to; mapa.shared::cluster.u32 to, $0, $1; st.shared::cluster.v4.f32 [to + $2], {sum$3, sum$4, sum$5, sum$6}; }", "r,n,n,n,n,n,n,~{memory}" %own_1, %owner_2, %offset_3, %register0_4, %register1_5, %register2_6, %register3_7 : (i32, i32, i32, i32, i32, i32, i32) -> ()
        } {unroll_loop}
      }
    } {unroll_loop}
    llvm.inline_asm has_side_effects "barrier.cluster.arrive; barrier.cluster.wait;", "~{memory}" : () -> ()
    util.return
  }

  // The sums stay in their registers, so the result only says that they are there.
  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_multiply(%number: index, %batch: index, %first_row: index, %first_column: index, %height: index, %width: index, %thread: index, %part: index, %lane_row: index, %shared: index, %warpgroup: index) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %steps = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_steps() : () -> (index)
    %taken = affine.apply affine_map<()[number, steps] -> (number * steps)>()[%number, %steps]
    %last = scf.for %step = %c0 to %steps step %c1 iter_args(%previous = %c0) -> (index) {
      %count = affine.apply affine_map<()[taken, step] -> (taken + step)>()[%taken, %step]
      %stage, %full, %phase = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_slot(%count, %shared) : (index, index) -> (index, index, index)
      util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_await(%full, %phase) : (index, index) -> ()
      util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_start_product(%stage, %step, %warpgroup) : (index, index, index) -> ()
      %has_previous = arith.cmpi slt, %c0, %step : index
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "~{memory}" : () -> ()
      scf.if %has_previous {
        util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_release(%previous, %thread) : (index, index) -> ()
      }
      scf.yield %full : index
    }
    // The branch is never taken. Without it, the assembler moves conversions ahead of the wait, and then serializes all products.
    %last_1 = arith.index_castui %last : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred never; again: wgmma.wait_group.sync.aligned 0; setp.eq.u32 never, $0, 0; @never bra again; }", "r,~{memory}" %last_1 : (i32) -> ()
    util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_release(%last, %thread) : (index, index) -> ()
    util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_share_sums(%height, %thread, %part, %lane_row, %shared) : (index, index, index, index, index) -> ()
    %summed = arith.constant true
    util.return %summed : i1
  }

  util.func private @contraction_2x10x77x64x2048_f16_f32_d3f679_results(%summed: i1, %row: index, %run: index, %thread: index, %shared: index) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %blank = ub.poison : vector<8xf32>
    %values = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %blank) -> (vector<8xf32>) {
      %own = affine.apply affine_map<()[shared, thread] -> (shared + (thread - 128) * 16)>()[%shared, %thread]
      %offset = affine.apply affine_map<()[row, run, i] -> (((row * 1 + run) * 8 + i floordiv 4 * 4) * 1024 + i mod 4 * 4)>()[%row, %run, %i]
      %own_1 = arith.index_castui %own : index to i32
      %offset_2 = arith.index_castui %offset : index to i32
      %element = llvm.inline_asm has_side_effects "{ .reg .f32 other; ld.shared.f32 $0, [$1 + $2]; ld.shared.f32 other, [$1 + $2 + 2048]; add.f32 $0, $0, other; }", "=f,r,n" %own_1, %offset_2 : (i32, i32) -> f32
      %more = vector.insert %element, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %values : vector<8xf32>
  }

  // The whole kernel.
  util.func public @contraction_2x10x77x64x2048_f16_f32_d3f679_kernel(%first: tensor<2x77x2048xf16>, %second: tensor<10x64x2048xf16>) -> (tensor<2x10x77x64xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %thread = gpu.thread_id x upper_bound 256
    %workgroup = hal.interface.workgroup.id[0] upper_bound 120 : index
    %grid = affine.apply affine_map<()[] -> (60 * 2)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 sum<16>;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<197760xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<197760xi8, #gpu.address_space<workgroup>> -> index
    %pointer_1 = arith.index_castui %pointer : index to i32
    %blocks_bits = llvm.inline_asm has_side_effects "{ .reg .u32 past; add.u32 past, $1, 1023; shr.u32 $0, past, 10; }", "=r,r" %pointer_1 : (i32) -> i32
    %blocks = arith.index_castui %blocks_bits : i32 to index
    %bounded = util.assume.int %blocks<umin = 0, umax = 2097151> : index
    %shared = affine.apply affine_map<()[bounded] -> (bounded * 1024)>()[%bounded]
    %part = affine.apply affine_map<()[workgroup] -> (workgroup mod 2)>()[%workgroup]
    %sets_barriers = arith.cmpi eq, %thread, %c0 : index
    scf.if %sets_barriers {
      // Every copying thread fills a slot, and one lane of each warp that reads it frees it.
      scf.for %slot = %c0 to %c8 step %c1 {
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 196608 + slot * 16)>()[%shared, %slot]
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "mbarrier.init.shared::cta.b64 [$0], 128; mbarrier.init.shared::cta.b64 [$0 + 8], 4;", "r,~{memory}" %full_2 : (i32) -> ()
      } {unroll_loop}
    }
    llvm.inline_asm has_side_effects "bar.sync 0;", "~{memory}" : () -> ()

    // The shuffle tells the assembler that all lanes have the same value.
    %own_warp = affine.apply affine_map<()[thread] -> (thread floordiv 32)>()[%thread]
    %own_warp_3 = arith.index_castui %own_warp : index to i32
    %same_warp_bits = llvm.inline_asm has_side_effects "shfl.sync.idx.b32 $0, $1, 0, 31, -1;", "=r,r" %own_warp_3 : (i32) -> i32
    %same_warp = arith.index_castui %same_warp_bits : i32 to index
    %warp = util.assume.int %same_warp<umin = 0, umax = 7> : index
    %copies = arith.cmpi slt, %warp, %c4 : index
    scf.if %copies {
      util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_produce(%first, %second, %thread, %workgroup, %grid, %part, %shared) : (tensor<2x77x2048xf16>, tensor<10x64x2048xf16>, index, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
    %computing_warp = affine.apply affine_map<()[warp] -> (warp - 4)>()[%warp]
    %subgroup = util.assume.int %computing_warp<umin = 0, umax = 3> : index
    %team = affine.apply affine_map<()[subgroup] -> (subgroup floordiv 4)>()[%subgroup]
    %warpgroup = affine.apply affine_map<()[subgroup] -> (subgroup mod 4 floordiv 4)>()[%subgroup]
    %lane_row = affine.apply affine_map<()[warpgroup, subgroup, thread] -> (warpgroup * 64 + subgroup mod 4 * 16 + thread mod 32 floordiv 4)>()[%warpgroup, %subgroup, %thread]

    // These stay hidden until the consumers have moved into the loops below.
    %one = util.optimization_barrier %c1 : index
    %zero = affine.apply affine_map<()[one] -> (one - 1)>()[%one]
    %rounds = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_rounds(%workgroup, %grid) : (index, index) -> (index)
    %empty = tensor.empty() : tensor<2x10x77x64xf32>
    %all_sums = scf.for %round = %c0 to %rounds step %one iter_args(%by_round = %empty) -> (tensor<2x10x77x64xf32>) {
      %number = affine.apply affine_map<()[round] -> (round)>()[%round]
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_item(%number, %workgroup) : (index, index) -> (index, index, index, index, index)
      %sums = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_multiply(%number, %batch, %first_row, %first_column, %height, %width, %thread, %part, %lane_row, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index, index, index) -> (i1)
      // Behind a move, the column is plainly a multiple of the run, so LLVM keeps the stores whole.
      // Nor can it find their addresses while the products still run, for which there are no registers.
      %own_quad = affine.apply affine_map<()[thread] -> (thread mod 4)>()[%thread]
      %own_quad_4 = arith.index_castui %own_quad : index to i64
      %moved_quad_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %own_quad_4 : (i64) -> i64
      %moved_quad = arith.index_castui %moved_quad_bits : i64 to index
      %quad = util.assume.int %moved_quad<umin = 0, umax = 3> : index
      %lane_column = affine.apply affine_map<()[quad] -> (quad * 8)>()[%quad]
      %run_done = scf.for %run = %c0 to %c1 step %one iter_args(%by_run = %by_round) -> (tensor<2x10x77x64xf32>) {
        %own_column = affine.apply affine_map<()[lane_column, run, part] -> (lane_column + (run * 2 + part) * 32)>()[%lane_column, %run, %part]
        // This loop runs once if the column is within the result.
        %edge_holds = arith.cmpi slt, %own_column, %width : index
        %edge_count = arith.select %edge_holds, %c1, %c0 : index
        %edge_done = scf.for %edge = %c0 to %edge_count step %one iter_args(%by_edge = %by_run) -> (tensor<2x10x77x64xf32>) {
          %row_done = scf.for %row = %c0 to %c2 step %one iter_args(%by_row = %by_edge) -> (tensor<2x10x77x64xf32>) {
            %own_row = affine.apply affine_map<()[lane_row, row] -> (lane_row + row floordiv 2 * 64 + row mod 2 * 8)>()[%lane_row, %row]
            // This loop runs once if the row is within the result.
            %guard_holds = arith.cmpi slt, %own_row, %height : index
            %guard_count = arith.select %guard_holds, %c1, %c0 : index
            %guard_done = scf.for %guard = %c0 to %guard_count step %one iter_args(%by_guard = %by_row) -> (tensor<2x10x77x64xf32>) {
              %values = util.call @contraction_2x10x77x64x2048_f16_f32_d3f679_results(%sums, %row, %run, %thread, %shared) : (i1, index, index, index, index) -> (vector<8xf32>)
              // A guard's counter is 0. It keeps what depends on the row or the column behind that guard.
              %m = affine.apply affine_map<()[first_row, own_row, guard] -> (first_row + own_row + guard)>()[%first_row, %own_row, %guard]
              %n = affine.apply affine_map<()[first_column, own_column, edge] -> (first_column + own_column + edge)>()[%first_column, %own_column, %edge]
              // LLVM splits a store unless it sees its alignment, and it does not look through these remainders.
              %found0 = affine.apply affine_map<()[m] -> ((m floordiv 77) floordiv 1)>()[%m]
              %found0_5 = arith.index_castui %found0 : index to i64
              %hidden0_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found0_5 : (i64) -> i64
              %hidden0 = arith.index_castui %hidden0_bits : i64 to index
              %start0 = affine.apply affine_map<()[hidden0] -> (hidden0 * 1)>()[%hidden0]
              %found1 = affine.apply affine_map<()[n] -> ((n floordiv 64) floordiv 1)>()[%n]
              %found1_6 = arith.index_castui %found1 : index to i64
              %hidden1_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found1_6 : (i64) -> i64
              %hidden1 = arith.index_castui %hidden1_bits : i64 to index
              %start1 = affine.apply affine_map<()[hidden1] -> (hidden1 * 1)>()[%hidden1]
              %found2 = affine.apply affine_map<()[m] -> ((m mod 77) floordiv 1)>()[%m]
              %found2_7 = arith.index_castui %found2 : index to i64
              %hidden2_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found2_7 : (i64) -> i64
              %hidden2 = arith.index_castui %hidden2_bits : i64 to index
              %start2 = affine.apply affine_map<()[hidden2] -> (hidden2 * 1)>()[%hidden2]
              %found3 = affine.apply affine_map<()[n] -> ((n mod 64) floordiv 8)>()[%n]
              %found3_8 = arith.index_castui %found3 : index to i64
              %hidden3_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found3_8 : (i64) -> i64
              %hidden3 = arith.index_castui %hidden3_bits : i64 to index
              %start3 = affine.apply affine_map<()[hidden3] -> (hidden3 * 8)>()[%hidden3]
              %at0 = affine.apply affine_map<()[start0, zero] -> (start0 + zero)>()[%start0, %zero]
              %at1 = affine.apply affine_map<()[start1, zero] -> (start1 + zero)>()[%start1, %zero]
              %at2 = affine.apply affine_map<()[start2, zero] -> (start2 + zero)>()[%start2, %zero]
              %at3 = affine.apply affine_map<()[start3, zero] -> (start3 + zero)>()[%start3, %zero]
              %shaped = vector.shape_cast %values : vector<8xf32> to vector<1x1x1x8xf32>
              %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x1x1x8xf32>
              %slice = vector.transfer_write %shaped, %blank[%c0, %c0, %c0, %c0] : vector<1x1x1x8xf32>, tensor<1x1x1x8xf32>
              %stored = tensor.insert_slice %slice into %by_guard[%at0, %at1, %at2, %at3] [1, 1, 1, 8] [1, 1, 1, 1] {result_slice, of_guard}
                  : tensor<1x1x1x8xf32> into tensor<2x10x77x64xf32>
              scf.yield %stored : tensor<2x10x77x64xf32>
            }
            %guard_done_slice = tensor.insert_slice %guard_done into %by_row[%zero, 0, 0, 0] [2, 10, 77, 64] [1, 1, 1, 1] {result_slice, of_row}
                : tensor<2x10x77x64xf32> into tensor<2x10x77x64xf32>
            scf.yield %guard_done_slice : tensor<2x10x77x64xf32>
          }
          %row_done_slice = tensor.insert_slice %row_done into %by_edge[%zero, 0, 0, 0] [2, 10, 77, 64] [1, 1, 1, 1] {result_slice, of_edge}
              : tensor<2x10x77x64xf32> into tensor<2x10x77x64xf32>
          scf.yield %row_done_slice : tensor<2x10x77x64xf32>
        }
        %edge_done_slice = tensor.insert_slice %edge_done into %by_run[%zero, 0, 0, 0] [2, 10, 77, 64] [1, 1, 1, 1] {result_slice, of_run}
            : tensor<2x10x77x64xf32> into tensor<2x10x77x64xf32>
        scf.yield %edge_done_slice : tensor<2x10x77x64xf32>
      }
      %run_done_slice = tensor.insert_slice %run_done into %by_round[%zero, 0, 0, 0] [2, 10, 77, 64] [1, 1, 1, 1] {result_slice, of_round}
          : tensor<2x10x77x64xf32> into tensor<2x10x77x64xf32>
      scf.yield %run_done_slice : tensor<2x10x77x64xf32>
    }

    // A hidden factor of one gives the loops a consumer, even where the op has none.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty() : tensor<2x10x77x64xf32>
    %output = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
        ins(%all_sums : tensor<2x10x77x64xf32>) outs(%unset : tensor<2x10x77x64xf32>) {
    ^bb0(%sum: f32, %unused: f32):
      %same = arith.mulf %sum, %unit : f32
      linalg.yield %same : f32
    } -> tensor<2x10x77x64xf32>
    util.return %output : tensor<2x10x77x64xf32>
  }

  util.func public @contraction_2x10x77x64x2048_f16_f32_d3f679_same(%tensor: tensor<2x10x77x64xf32>) -> tensor<2x10x77x64xf32> {
    util.return %tensor : tensor<2x10x77x64xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @contraction_2x10x77x64x2048_f16_f32_d3f679_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @contraction_2x10x77x64x2048_f16_f32_d3f679_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [256, 1, 1] subgroup_size = 32> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    %arguments = transform.get_operand %root[0, 1] : (!transform.any_op) -> !transform.any_value

    // Put the kernel in the place of the op.
    %results = transform.get_result %root[all] : (!transform.any_op) -> !transform.any_value
    %kernel = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x77x64x2048_f16_f32_d3f679_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %edge_slice = transform.structured.match attributes {result_slice, of_edge} in %below_run : (!transform.any_op) -> !transform.any_op
    %in_edge = transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_sink failures(propagate) (%edge_slice) : (!transform.any_op) -> !transform.any_op
    %below_edge = transform.apply_registered_pass "canonicalize"
        to %below_run : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_edge : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    transform.annotate %in_row "inner_row" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_edge : (!transform.any_op) -> !transform.any_op
    %guard_slice = transform.structured.match attributes {result_slice, of_guard} in %below_row : (!transform.any_op) -> !transform.any_op
    %in_guard = transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_sink failures(propagate) (%guard_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_guard "inner_guard" : !transform.any_op
    %below_guard = transform.apply_registered_pass "canonicalize"
        to %below_row : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_guard : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x77x64x2048_f16_f32_d3f679_same : !transform.any_op
    transform.foreach %slices : !transform.any_op {
    ^bb0(%slice: !transform.any_op):
      %before = transform.get_operand %slice[1] : (!transform.any_op) -> !transform.any_value
      %after = transform.get_result %slice[0] : (!transform.any_op) -> !transform.any_value
      transform.util.cast_and_call inline_call %same(%before) -> %after after %slice {
        transform.type_conversion.tensor.cast_shape_dynamic_dims
      } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    }
    %counted = transform.apply_registered_pass "iree-util-drop-compiler-hints"
        with options = {"keep-assume-int" = true} to %below_guard : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %inner_guard = transform.structured.match attributes {inner_guard} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_guard : !transform.any_op
    %inner_row = transform.structured.match attributes {inner_row} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_row : !transform.any_op
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op

    // Replace the consumers' slowest ops, where they work on one run in f32.
    transform.apply_patterns to %sized {
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
    } : !transform.any_op
    %each_normal_cdf = transform.structured.match ops{["arith.mulf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %normal_cdf = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x77x64x2048_f16_f32_d3f679_normal_cdf : !transform.any_op
    transform.foreach %each_normal_cdf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands, %result = transform.iree.match.cast_compatible_dag_from_root %op {
          ^bb0(%x: vector<8xf32>):
            %roots = arith.constant dense<1.41421354> : vector<8xf32>
            %ones = arith.constant dense<1.0> : vector<8xf32>
            %halves = arith.constant dense<0.5> : vector<8xf32>
            %scaled = arith.divf %x, %roots : vector<8xf32>
            %error = math.erf %scaled : vector<8xf32>
            %doubled = arith.addf %error, %ones : vector<8xf32>
            %share = arith.mulf %doubled, %halves : vector<8xf32>
          } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %normal_cdf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_erf = transform.structured.match ops{["math.erf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_erf = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x77x64x2048_f16_f32_d3f679_added_erf : !transform.any_op
    transform.foreach %each_added_erf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_erf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_tanh = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x77x64x2048_f16_f32_d3f679_added_tanh : !transform.any_op
    transform.foreach %each_added_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %tanh = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x77x64x2048_f16_f32_d3f679_tanh : !transform.any_op
    transform.foreach %each_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_exp = transform.structured.match ops{["math.exp"]} in %sized : (!transform.any_op) -> !transform.any_op
    %exp = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x77x64x2048_f16_f32_d3f679_exp : !transform.any_op
    transform.foreach %each_exp : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %exp(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_divf = transform.structured.match ops{["arith.divf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %divf = transform.util.lookup_nearest_symbol_from_self @contraction_2x10x77x64x2048_f16_f32_d3f679_divf : !transform.any_op
    transform.foreach %each_divf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %divf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x10x77x64x2048_f16_f32_d3f679_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_contraction_2x10x77x64x2048_f16_f32_d3f679(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_place_left_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_place_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_aim_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_left_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_left_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_left_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_left_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_left_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_left_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_place_right_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_place_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_aim_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_right_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_right_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_right_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_right_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_right_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_copy_right_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_produce_pieces into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_produce_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_one_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_one_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_one_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_one_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_one_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_one_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_start_product into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_register into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_share_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_multiply into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_results into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x10x77x64x2048_f16_f32_d3f679_sink into %module : (!transform.any_op) -> !transform.any_op
      // Affine ops cannot be inlined into loops, and the inliner's usual cleanup would delete the matches above.
      %lowered = transform.apply_registered_pass "lower-affine" to %module : (!transform.any_op) -> !transform.any_op
      %flat = transform.apply_registered_pass "inline" with options = {"default-pipeline" = "strip-debuginfo"}
          to %lowered : (!transform.any_op) -> !transform.any_op
    } -> !transform.any_param
    // IREE has no flag for this architecture, so the entry sets it for its own executable.
    %variant = transform.get_parent_op %op <{op_name = "hal.executable.variant"}> : (!transform.any_op) -> !transform.any_op
    %target = transform.param.constant #hal.executable.target<"cuda", "cuda-nvptx-fb", {
      iree_codegen.target_info = #iree_gpu.target<arch = "sm_90a", features = "+ptx80", wgp = <
        compute = fp64|fp32|fp16|int64|int32|int16|int8, storage = b64|b32|b16|b8, subgroup = shuffle|arithmetic,
        subgroup_size_choices = [32], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024,
        max_workgroup_memory_bytes = 232448, max_workgroup_counts = [2147483647, 65535, 65535]>>}> -> !transform.any_param
    transform.annotate %variant "target" = %target : !transform.any_op, !transform.any_param
    // With this alignment, LLVM keeps loads and stores whole wherever a tensor lies in its buffer.
    %aligning = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %bindings = transform.structured.match ops{["hal.interface.binding.subspan"]} attributes {alignment = 64 : index}
        in %aligning : (!transform.any_op) -> !transform.any_op
    %alignment = transform.param.constant 16 : index -> !transform.any_param
    transform.annotate %bindings "alignment" = %alignment : !transform.any_op, !transform.any_param
    %bound0 = transform.param.constant 1 : i32 -> !transform.any_param
    transform.annotate %func "nvvm.minctasm" = %bound0 : !transform.any_op, !transform.any_param
    %bound1 = transform.param.constant array<i32: 2, 1, 1> -> !transform.any_param
    transform.annotate %func "nvvm.cluster_dim" = %bound1 : !transform.any_op, !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "contraction_2x10x77x64x2048_f16_f32_d3f679_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "contraction_2x10x77x64x2048_f16_f32_d3f679" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of contraction_2x10x77x64x2048_f16_f32_d3f679

  // Entry contraction_2x640x77x2048_f16_f32_4f3336
  // A(m0, m1, k), B(n, k) -> (m0, n, m1) with m0=2, n=640, m1=77, k=2048
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=34.4 tuned_us=6.1 checked_on=device
  // knobs: pipeline=Kernel tile_m=64 tile_n=80 tile_k=64 subgroups_m=4 thread_n=1 stages=8 ping_pong=0 occupancy=1 split_k=4 producers=1
  transform.named_sequence @match_contraction_2x640x77x2048_f16_f32_4f3336(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %batch, %m, %n, %k = transform.iree.match.contraction %op,
      lhs_type = f16, rhs_type = f16, output_type = f32,
      indexing_maps = [
        affine_map<(m0, n, m1, k) -> (m0, m1, k)>,
        affine_map<(m0, n, m1, k) -> (n, k)>,
        affine_map<(m0, n, m1, k) -> (m0, n, m1)>
      ] : !transform.any_op -> !transform.param<i64>
    transform.iree.match.dims_equal %m, [2, 77] : !transform.param<i64>
    transform.iree.match.dims_equal %n, [640] : !transform.param<i64>
    transform.iree.match.dims_equal %k, [2048] : !transform.param<i64>
    %lhs = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %lhs = tensor<2x77x2048xf16> : !transform.any_value
    %rhs = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %rhs = tensor<640x2048xf16> : !transform.any_value
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @contraction_2x640x77x2048_f16_f32_4f3336_plain(%op: !transform.any_op {transform.readonly}) {
    // The op is in no loop, and its inputs come straight from memory.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %function ["func.func"] : !transform.any_op
    %lhs = transform.get_producer_of_operand %op[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %lhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    %rhs = transform.get_producer_of_operand %op[1] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %rhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    // The sums start from zero.
    %fill = transform.get_producer_of_operand %op[2] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %fill ["linalg.fill"] : !transform.any_op
    %start = transform.get_producer_of_operand %fill[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %start ["arith.constant"] : !transform.any_op
    %start_zero = transform.structured.match attributes {value = 0.0 : f32} in %start : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_single failures(propagate) (%start_zero) : (!transform.any_op) -> ()
    // The body adds up products, and does nothing else but widen their factors.
    transform.match.structured failures(propagate) %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it contraction = ["arith.mulf", "arith.addf"] : !transform.any_op
    }
    %steps = transform.structured.match in %op : (!transform.any_op) -> !transform.any_op
    %plain = transform.structured.match ops{["arith.extf", "arith.mulf", "arith.addf", "linalg.yield"]} in %op
      : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_among failures(propagate) (%steps, %plain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %multiply = transform.structured.match ops{["arith.mulf"]} in %op : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_single failures(propagate) (%multiply) : (!transform.any_op) -> ()
    %product = transform.get_result %multiply[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %product = f32 : !transform.any_value
    transform.yield
  }

  transform.named_sequence @contraction_2x640x77x2048_f16_f32_4f3336_consumers(%op: !transform.any_op {transform.readonly}) {
    %user = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_single failures(propagate) (%user) : (!transform.any_op) -> ()
    transform.match.operation_name %user
      ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
    // Every other generic is elementwise and has one use, so a chain of them leads to the one store.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %chain = transform.foreach %generics : !transform.any_op -> !transform.any_op {
    ^bb0(%generic: !transform.any_op):
      %passed = transform.include @contraction_2x640x77x2048_f16_f32_4f3336_if_elementwise failures(propagate) (%generic) : (!transform.any_op) -> !transform.any_op
      transform.yield %passed : !transform.any_op
    }
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_among failures(propagate) (%generics, %chain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_single failures(propagate) (%store) : (!transform.any_op) -> ()
    // All else that the chain reads is a constant or is in memory.
    %operands = transform.get_operand %chain[all] : (!transform.any_op) -> !transform.any_value
    %sources = transform.get_defining_op %operands : (!transform.any_value) -> !transform.any_op
    %allowed = transform.structured.match
      ops{["linalg.generic", "iree_codegen.load_from_buffer", "arith.constant", "tensor.empty"]} in %function
      : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_among failures(propagate) (%sources, %allowed, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @contraction_2x640x77x2048_f16_f32_4f3336_if_elementwise(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    // A sequence that fails yields no op, and the one around it silences the failure.
    %silent = transform.sequence %op : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%tried: !transform.any_op):
      %passed = transform.sequence %tried : !transform.any_op -> !transform.any_op failures(propagate) {
      ^bb0(%generic: !transform.any_op):
        %init = transform.match.structured failures(propagate) %generic : (!transform.any_op) -> !transform.any_op {
        ^bb0(%it: !transform.any_op):
          transform.match.structured.dim %it[all] parallel : !transform.any_op
          transform.match.structured.input %it[all] projected_permutation : !transform.any_op
          %inits = transform.match.structured.init %it[all] permutation : (!transform.any_op) -> !transform.any_op
          transform.match.structured.yield %inits : !transform.any_op
        }
        transform.include @contraction_2x640x77x2048_f16_f32_4f3336_single failures(propagate) (%init) : (!transform.any_op) -> ()
        transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
        %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
        transform.include @contraction_2x640x77x2048_f16_f32_4f3336_single failures(propagate) (%user) : (!transform.any_op) -> ()
        transform.match.operation_name %user
          ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
        // The chain does not broadcast the result.
        transform.match.structured failures(propagate) %generic : !transform.any_op {
        ^bb0(%it: !transform.any_op):
          %loops = transform.match.structured.rank %it : (!transform.any_op) -> !transform.param<i64>
          %rank = transform.param.constant 3 : i64 -> !transform.param<i64>
          transform.match.param.cmpi le %loops, %rank : !transform.param<i64>
        }
        transform.yield %generic : !transform.any_op
      }
      transform.yield %passed : !transform.any_op
    }
    transform.yield %silent : !transform.any_op
  }

  transform.named_sequence @contraction_2x640x77x2048_f16_f32_4f3336_among(%ops: !transform.any_op {transform.readonly},
      %allowed: !transform.any_op {transform.readonly}, %op: !transform.any_op {transform.readonly}) {
    // Each of the ops is an allowed one, or is the op itself.
    %known = transform.merge_handles deduplicate %allowed, %op : !transform.any_op
    %all = transform.merge_handles deduplicate %known, %ops : !transform.any_op
    %wanted = transform.num_associations %known : (!transform.any_op) -> !transform.param<i64>
    %count = transform.num_associations %all : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %wanted : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @contraction_2x640x77x2048_f16_f32_4f3336_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @contraction_2x640x77x2048_f16_f32_4f3336_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  // How many items this workgroup takes.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_rounds(%workgroup: index, %grid: index) -> (index) {
    // This is 1. A constant would remove the loop, without which a dynamic result is not written in place.
    %rounds = affine.min affine_map<()[grid, workgroup] -> (1, grid - workgroup)>()[%grid, %workgroup]
    util.return %rounds : index
  }

  // Each item has at least one step along the depth, which then adds nothing but zeros.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_steps() -> (index) {
    %steps = arith.constant 8 : index
    util.return %steps : index
  }

  // The item of a round: its batch, its first row and column, and its height and width.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_item(%round: index, %workgroup: index) -> (index, index, index, index, index) {
    %signed = affine.apply affine_map<()[workgroup] -> (workgroup floordiv 4)>()[%workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 19> : index
    %per_batch = affine.apply affine_map<()[] -> (10 * 2)>()[]
    %batch = arith.divui %number, %per_batch : index
    %tile = arith.remui %number, %per_batch : index

    // The items walk down a band of rows, column by column, so that those that run at once share their operands.
    %per_band = affine.apply affine_map<()[] -> (5 * 2)>()[]
    %band = arith.divui %tile, %per_band : index
    %within = arith.remui %tile, %per_band : index
    %members = arith.constant 5 : index
    %member = arith.remui %within, %members : index
    %column = arith.divui %within, %members : index
    %signed_row = affine.apply affine_map<()[band, member] -> ((band * 5 + member) * 64)>()[%band, %member]
    %signed_column = affine.apply affine_map<()[column] -> (column * 80)>()[%column]
    %first_row = util.assume.int %signed_row<umin = 0, umax = 131712, udiv = 64> : index
    %height = arith.constant 64 : index
    %first_column = util.assume.int %signed_column<umin = 0, umax = 131232, udiv = 80> : index
    %width = affine.min affine_map<()[first_column] -> (80, 154 - first_column)>()[%first_column]
    util.return %batch, %first_row, %first_column, %height, %width : index, index, index, index, index
  }

  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the stage for the step with this number, that of its first barrier, and the barriers' phase.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_slot(%count: index, %shared: index) -> (index, index, index) {
    %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
    %stage = affine.apply affine_map<()[shared, number] -> (shared + number mod 8 * 18432)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 147456 + number mod 8 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 8 mod 2)>()[%number]
    util.return %stage, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_place_left_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 8192)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_place_left(%own_line: index, %own_k: index) -> (index) {
    %line = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @contraction_2x640x77x2048_f16_f32_4f3336_place_left_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 0)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_aim_left(%batch: index, %origin: index, %second: tensor<640x2048xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x2048xf16> to memref<640x2048xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x2048xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
      %address = affine.apply affine_map<()[start, line, stride0] -> (start + (0 + (line) * stride0) * 2)>()[%start, %line, %stride0]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<1xi64>
      scf.yield %more : vector<1xi64>
    } {unroll_loop}
    util.return %all : vector<1xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_left_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_left_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c64 = arith.constant 64 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @contraction_2x640x77x2048_f16_f32_4f3336_place_left(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 8192)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c64 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_left_depth(%first_k: index, %deeper: index, %second: tensor<640x2048xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %second read_only : tensor<640x2048xf16> to memref<640x2048xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x2048xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 133120> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 133120> : index
    %of_depth = affine.apply affine_map<()[opening, stride1] -> ((0 + (opening) * stride1))>()[%opening, %stride1]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_left_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %second: tensor<640x2048xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x2048xf16> to memref<640x2048xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x2048xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
    %bits = vector.extract %addresses[0] : i64 from vector<1xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[pass, stride0, deeper, stride1] -> ((0 + pass * 16 * (0 + stride0 * 1) + deeper * (0 + stride1 * 1)) * 2)>()[%pass, %stride0, %deeper, %stride1]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_copy_left(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %second: tensor<640x2048xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c4 step %c1 {
      %pass, %deeper = util.call @contraction_2x640x77x2048_f16_f32_4f3336_left_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @contraction_2x640x77x2048_f16_f32_4f3336_left_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @contraction_2x640x77x2048_f16_f32_4f3336_left_depth(%first_k, %deeper, %second, %thread) : (index, index, tensor<640x2048xf16>, index) -> (index, index)
      %from, %inside = util.call @contraction_2x640x77x2048_f16_f32_4f3336_left_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %second, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<640x2048xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_left_has_runs(%second: tensor<640x2048xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x2048xf16> to memref<640x2048xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x2048xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2 = arith.cmpi eq, %stride1, %c1 : index
    %whole = arith.andi %whole_to_1, %whole_2 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_copy_left_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %second: tensor<640x2048xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c4096 = arith.constant 4096 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c4096 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line)>()[%line]
        %at1 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %second[%at0, %at1] : tensor<640x2048xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @contraction_2x640x77x2048_f16_f32_4f3336_place_left(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_place_right_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 10240)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_place_right(%own_line: index, %own_k: index) -> (index) {
    %line = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @contraction_2x640x77x2048_f16_f32_4f3336_place_right_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 8192)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_aim_right(%batch: index, %origin: index, %first: tensor<2x77x2048xf16>, %thread: index) -> (vector<5xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x77x2048xf16> to memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<5xi64>
    %all = scf.for %pass = %c0 to %c5 step %c1 iter_args(%so_far = %blank) -> (vector<5xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 131232> : index
      %address = affine.apply affine_map<()[start, line, stride0, stride1] -> (start + (0 + (line floordiv 77) * stride0 + (line mod 77) * stride1) * 2)>()[%start, %line, %stride0, %stride1]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<5xi64>
      scf.yield %more : vector<5xi64>
    } {unroll_loop}
    util.return %all : vector<5xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_right_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_right_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c80 = arith.constant 80 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @contraction_2x640x77x2048_f16_f32_4f3336_place_right(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 10240)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c80 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_right_depth(%first_k: index, %deeper: index, %first: tensor<2x77x2048xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %first read_only : tensor<2x77x2048xf16> to memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 133120> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 133120> : index
    %of_depth = affine.apply affine_map<()[opening, stride2] -> ((0 + (opening) * stride2))>()[%opening, %stride2]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_right_source(%addresses: vector<5xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %first: tensor<2x77x2048xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x77x2048xf16> to memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 131232> : index
    %bits = vector.extract %addresses[%pass] : i64 from vector<5xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[deeper, stride2] -> ((0 + deeper * (0 + stride2 * 1)) * 2)>()[%deeper, %stride2]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_copy_right(%stage: index, %addresses: vector<5xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %first: tensor<2x77x2048xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c5 step %c1 {
      %pass, %deeper = util.call @contraction_2x640x77x2048_f16_f32_4f3336_right_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @contraction_2x640x77x2048_f16_f32_4f3336_right_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @contraction_2x640x77x2048_f16_f32_4f3336_right_depth(%first_k, %deeper, %first, %thread) : (index, index, tensor<2x77x2048xf16>, index) -> (index, index)
      %from, %inside = util.call @contraction_2x640x77x2048_f16_f32_4f3336_right_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %first, %thread) : (vector<5xi64>, index, index, index, index, index, index, tensor<2x77x2048xf16>, index) -> (index, i1)
      // What is not in memory becomes zero.
      %further = affine.apply affine_map<()[pass] -> (pass * 16)>()[%pass]
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      %ahead_3 = arith.index_castui %ahead : index to i32
      %further_4 = arith.index_castui %further : index to i32
      llvm.inline_asm has_side_effects "{ .reg .pred past; setp.le.or.s32 past, $3, $4, !$5; @$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16, past; }", "r,l,b,r,n,b,~{memory}" %to_1, %from_2, %in_tile, %ahead_3, %further_4, %inside : (i32, i64, i1, i32, i32, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_right_has_runs(%first: tensor<2x77x2048xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2x77x2048xf16> to memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<2x77x2048xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %whole_2 = arith.cmpi eq, %whole_2_left, %c0 : index
    %whole_to_2 = arith.andi %whole_to_1, %whole_2 : i1
    %whole_3 = arith.cmpi eq, %stride2, %c1 : index
    %whole = arith.andi %whole_to_2, %whole_3 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_copy_right_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %first: tensor<2x77x2048xf16>, %thread: index) {
    %c128 = arith.constant 128 : index
    %c154 = arith.constant 154 : index
    %c5120 = arith.constant 5120 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c5120 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi slt, %line, %c154 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line floordiv 77)>()[%line]
        %at1 = affine.apply affine_map<()[line] -> (line mod 77)>()[%line]
        %at2 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %first[%at0, %at1, %at2] : tensor<2x77x2048xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @contraction_2x640x77x2048_f16_f32_4f3336_place_right(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_produce_pieces(%first: tensor<2x77x2048xf16>, %second: tensor<640x2048xf16>, %thread: index, %workgroup: index, %grid: index, %part: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @contraction_2x640x77x2048_f16_f32_4f3336_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @contraction_2x640x77x2048_f16_f32_4f3336_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x640x77x2048_f16_f32_4f3336_item(%round, %workgroup) : (index, index) -> (index, index, index, index, index)
      %left = util.call @contraction_2x640x77x2048_f16_f32_4f3336_aim_left(%batch, %first_row, %second, %thread) : (index, index, tensor<640x2048xf16>, index) -> (vector<1xi64>)
      %right = util.call @contraction_2x640x77x2048_f16_f32_4f3336_aim_right(%batch, %first_column, %first, %thread) : (index, index, tensor<2x77x2048xf16>, index) -> (vector<5xi64>)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[part, steps, step] -> ((part * steps + step))>()[%part, %steps, %step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @contraction_2x640x77x2048_f16_f32_4f3336_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @contraction_2x640x77x2048_f16_f32_4f3336_await(%free, %before) : (index, index) -> ()
        util.call @contraction_2x640x77x2048_f16_f32_4f3336_copy_left(%stage, %left, %batch, %first_row, %height, %first_k, %second, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<640x2048xf16>, index) -> ()
        util.call @contraction_2x640x77x2048_f16_f32_4f3336_copy_right(%stage, %right, %batch, %first_column, %width, %first_k, %first, %thread) : (index, vector<5xi64>, index, index, index, index, tensor<2x77x2048xf16>, index) -> ()
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_produce_elements(%first: tensor<2x77x2048xf16>, %second: tensor<640x2048xf16>, %thread: index, %workgroup: index, %grid: index, %part: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @contraction_2x640x77x2048_f16_f32_4f3336_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @contraction_2x640x77x2048_f16_f32_4f3336_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x640x77x2048_f16_f32_4f3336_item(%round, %workgroup) : (index, index) -> (index, index, index, index, index)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[part, steps, step] -> ((part * steps + step))>()[%part, %steps, %step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @contraction_2x640x77x2048_f16_f32_4f3336_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @contraction_2x640x77x2048_f16_f32_4f3336_await(%free, %before) : (index, index) -> ()
        util.call @contraction_2x640x77x2048_f16_f32_4f3336_copy_left_elements(%stage, %batch, %first_row, %first_k, %second, %thread) : (index, index, index, index, tensor<640x2048xf16>, index) -> ()
        util.call @contraction_2x640x77x2048_f16_f32_4f3336_copy_right_elements(%stage, %batch, %first_column, %first_k, %first, %thread) : (index, index, index, index, tensor<2x77x2048xf16>, index) -> ()
        llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta;", "~{memory}" : () -> ()
        // The second arrival publishes the plain stores. The first holds the barrier until the copies end.
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.shared::cta.b64 [$0]; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_produce(%first: tensor<2x77x2048xf16>, %second: tensor<640x2048xf16>, %thread: index, %workgroup: index, %grid: index, %part: index, %shared: index) {
    %left = util.call @contraction_2x640x77x2048_f16_f32_4f3336_left_has_runs(%second) : (tensor<640x2048xf16>) -> (i1)
    %right = util.call @contraction_2x640x77x2048_f16_f32_4f3336_right_has_runs(%first) : (tensor<2x77x2048xf16>) -> (i1)
    %both = arith.andi %left, %right : i1
    scf.if %both {
      util.call @contraction_2x640x77x2048_f16_f32_4f3336_produce_pieces(%first, %second, %thread, %workgroup, %grid, %part, %shared) : (tensor<2x77x2048xf16>, tensor<640x2048xf16>, index, index, index, index, index) -> ()
    } else {
      util.call @contraction_2x640x77x2048_f16_f32_4f3336_produce_elements(%first, %second, %thread, %workgroup, %grid, %part, %shared) : (tensor<2x77x2048xf16>, tensor<640x2048xf16>, index, index, index, index, index) -> ()
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // (1 + erf(x / sqrt(2))) / 2, by which GELU multiplies x. Its error is below 1e-6.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_one_normal_cdf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %logarithm = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.000520448753; fma.rn.f32 p, p, $1, 0.00739746495; fma.rn.f32 p, p, $1, -0.0525611661; fma.rn.f32 p, p, $1, -0.459254712; fma.rn.f32 p, p, $1, -1.15109138; fma.rn.f32 p, p, $1, -1.0; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %y = llvm.inline_asm has_side_effects "{ .reg .pred positive; setp.gt.f32 positive, $2, 0.0; ex2.approx.ftz.f32 $0, $1; @positive sub.f32 $0, 1.0, $0; }", "=f,f,f" %logarithm, %x : (f32, f32) -> f32
    util.return %y : f32
  }

  // The errors of the next two are below 1e-6 as well, but large beside a tiny result. So they serve only as terms of a sum.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_one_added_erf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.00294410274; fma.rn.f32 p, p, $1, 0.0295898598; fma.rn.f32 p, p, $1, -0.148665428; fma.rn.f32 p, p, $1, -0.918509424; fma.rn.f32 p, p, $1, -1.62788904; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %unsigned = llvm.inline_asm has_side_effects "mul.f32 $0, $1, $2; ex2.approx.ftz.f32 $0, $0; sub.f32 $0, 1.0, $0;", "=f,f,f" %slope, %size : (f32, f32) -> f32
    %y = math.copysign %unsigned, %x : f32
    util.return %y : f32
  }

  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_one_added_tanh(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 2.88539008; ex2.approx.ftz.f32 $0, $0; add.f32 $0, $0, 1.0; rcp.approx.ftz.f32 $0, $0; fma.rn.f32 $0, $0, -2.0, 1.0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_one_tanh(%x: f32) -> (f32) {
    %large = util.call @contraction_2x640x77x2048_f16_f32_4f3336_one_added_tanh(%x) : (f32) -> (f32)
    %square = arith.mulf %x, %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, 0.0171348788; fma.rn.f32 p, p, $1, -0.0529860184; fma.rn.f32 p, p, $1, 0.133247793; fma.rn.f32 p, p, $1, -0.333330691; fma.rn.f32 p, p, $1, 1.0; mov.f32 $0, p; }", "=f,f" %square : (f32) -> f32
    %small = arith.mulf %slope, %x : f32
    %quarter = arith.constant 0.25 : f32
    %is_small = arith.cmpf olt, %square, %quarter : f32
    %y = arith.select %is_small, %small, %large : f32
    util.return %y : f32
  }

  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_one_exp(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 1.44269504; ex2.approx.f32 $0, $0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_one_divf(%x: f32, %divisor: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "div.full.f32 $0, $1, $2;", "=f,f,f" %x, %divisor : (f32, f32) -> f32
    util.return %y : f32
  }

  util.func public @contraction_2x640x77x2048_f16_f32_4f3336_normal_cdf(%xs: vector<1xf32>) -> (vector<1xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %all = scf.for %i = %c0 to %c1 step %c1 iter_args(%so_far = %xs) -> (vector<1xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<1xf32>
      %y = util.call @contraction_2x640x77x2048_f16_f32_4f3336_one_normal_cdf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<1xf32>
      scf.yield %more : vector<1xf32>
    } {unroll_loop}
    util.return %all : vector<1xf32>
  }

  util.func public @contraction_2x640x77x2048_f16_f32_4f3336_added_erf(%xs: vector<1xf32>) -> (vector<1xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %all = scf.for %i = %c0 to %c1 step %c1 iter_args(%so_far = %xs) -> (vector<1xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<1xf32>
      %y = util.call @contraction_2x640x77x2048_f16_f32_4f3336_one_added_erf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<1xf32>
      scf.yield %more : vector<1xf32>
    } {unroll_loop}
    util.return %all : vector<1xf32>
  }

  util.func public @contraction_2x640x77x2048_f16_f32_4f3336_added_tanh(%xs: vector<1xf32>) -> (vector<1xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %all = scf.for %i = %c0 to %c1 step %c1 iter_args(%so_far = %xs) -> (vector<1xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<1xf32>
      %y = util.call @contraction_2x640x77x2048_f16_f32_4f3336_one_added_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<1xf32>
      scf.yield %more : vector<1xf32>
    } {unroll_loop}
    util.return %all : vector<1xf32>
  }

  util.func public @contraction_2x640x77x2048_f16_f32_4f3336_tanh(%xs: vector<1xf32>) -> (vector<1xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %all = scf.for %i = %c0 to %c1 step %c1 iter_args(%so_far = %xs) -> (vector<1xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<1xf32>
      %y = util.call @contraction_2x640x77x2048_f16_f32_4f3336_one_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<1xf32>
      scf.yield %more : vector<1xf32>
    } {unroll_loop}
    util.return %all : vector<1xf32>
  }

  util.func public @contraction_2x640x77x2048_f16_f32_4f3336_exp(%xs: vector<1xf32>) -> (vector<1xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %all = scf.for %i = %c0 to %c1 step %c1 iter_args(%so_far = %xs) -> (vector<1xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<1xf32>
      %y = util.call @contraction_2x640x77x2048_f16_f32_4f3336_one_exp(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<1xf32>
      scf.yield %more : vector<1xf32>
    } {unroll_loop}
    util.return %all : vector<1xf32>
  }

  util.func public @contraction_2x640x77x2048_f16_f32_4f3336_divf(%xs: vector<1xf32>, %divisors: vector<1xf32>) -> (vector<1xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %all = scf.for %i = %c0 to %c1 step %c1 iter_args(%so_far = %xs) -> (vector<1xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<1xf32>
      %divisor = vector.extract %divisors[%i] : f32 from vector<1xf32>
      %y = util.call @contraction_2x640x77x2048_f16_f32_4f3336_one_divf(%x, %divisor) : (f32, f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<1xf32>
      scf.yield %more : vector<1xf32>
    } {unroll_loop}
    util.return %all : vector<1xf32>
  }

  // Starts adding the product of a stage's tiles to the sums. The first step of an item replaces them.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_start_product(%stage: index, %step: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %tiles = affine.apply affine_map<()[stage] -> (stage floordiv 16 mod 16384)>()[%stage]
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c4 step %c1 {
      %adds_right = affine.apply affine_map<()[step, i] -> (step + i)>()[%step, %i]
      %adds = arith.cmpi slt, %c0, %adds_right : index
      %right = affine.apply affine_map<()[tiles, i] -> (tiles + 512 + i floordiv 4 * 640 + i mod 4 * 2 + 65536)>()[%tiles, %i]
      %left0 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 1 + 0) * 512 + i floordiv 4 * 512 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left0_1 = arith.index_castui %left0 : index to i32
      %right_2 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n80k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31, sum32, sum33, sum34, sum35, sum36, sum37, sum38, sum39}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left0_1, %right_2, %adds : (i32, i32, i1) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // The number of the register that holds one of the lane's columns of a row.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_register(%row: index, %column: index) -> (index) {
    %number = affine.apply affine_map<()[row, column] -> (row floordiv 2 * 40 + column floordiv 2 * 4 + row mod 2 * 2 + column mod 2)>()[%row, %column]
    util.return %number : index
  }

  // Each part sends a run of its sums to the part that stores it. The tiles' memory takes them, once all have done with it.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_share_sums(%height: index, %thread: index, %part: index, %lane_row: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c20 = arith.constant 20 : index
    %own = affine.apply affine_map<()[shared, part, thread] -> (shared + (part * 128 + thread - 128) * 4)>()[%shared, %part, %thread]
    llvm.inline_asm has_side_effects "barrier.cluster.arrive; barrier.cluster.wait;", "~{memory}" : () -> ()
    scf.for %row = %c0 to %c2 step %c1 {
      %has_row_left = affine.apply affine_map<()[lane_row, row] -> (lane_row + row floordiv 2 * 64 + row mod 2 * 8)>()[%lane_row, %row]
      %has_row = arith.cmpi slt, %has_row_left, %height : index
      scf.if %has_row {
        scf.for %column = %c0 to %c20 step %c1 {
          %run = affine.apply affine_map<()[column] -> (column floordiv 1)>()[%column]
          %owner = affine.apply affine_map<()[run] -> (run mod 4)>()[%run]
          %offset = affine.apply affine_map<()[row, run, column] -> (((row * 5 + run floordiv 4) * 1 + column mod 1) * 2048)>()[%row, %run, %column]
          %column0 = affine.apply affine_map<()[column] -> (column + 0)>()[%column]
          %register0 = util.call @contraction_2x640x77x2048_f16_f32_4f3336_register(%row, %column0) : (index, index) -> (index)
          %own_1 = arith.index_castui %own : index to i32
          %owner_2 = arith.index_castui %owner : index to i32
          %offset_3 = arith.index_castui %offset : index to i32
          %register0_4 = arith.index_castui %register0 : index to i32
          llvm.inline_asm has_side_effects "{ .reg .u32 to; mapa.shared::cluster.u32 to, $0, $1; st.shared::cluster.f32 [to + $2], {sum$3}; }", "r,n,n,n,~{memory}" %own_1, %owner_2, %offset_3, %register0_4 : (i32, i32, i32, i32) -> ()
        } {unroll_loop}
      }
    } {unroll_loop}
    llvm.inline_asm has_side_effects "barrier.cluster.arrive; barrier.cluster.wait;", "~{memory}" : () -> ()
    util.return
  }

  // The sums stay in their registers, so the result only says that they are there.
  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_multiply(%number: index, %batch: index, %first_row: index, %first_column: index, %height: index, %width: index, %thread: index, %part: index, %lane_row: index, %shared: index, %warpgroup: index) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %steps = util.call @contraction_2x640x77x2048_f16_f32_4f3336_steps() : () -> (index)
    %taken = affine.apply affine_map<()[number, steps] -> (number * steps)>()[%number, %steps]
    %last = scf.for %step = %c0 to %steps step %c1 iter_args(%previous = %c0) -> (index) {
      %count = affine.apply affine_map<()[taken, step] -> (taken + step)>()[%taken, %step]
      %stage, %full, %phase = util.call @contraction_2x640x77x2048_f16_f32_4f3336_slot(%count, %shared) : (index, index) -> (index, index, index)
      util.call @contraction_2x640x77x2048_f16_f32_4f3336_await(%full, %phase) : (index, index) -> ()
      util.call @contraction_2x640x77x2048_f16_f32_4f3336_start_product(%stage, %step, %warpgroup) : (index, index, index) -> ()
      %has_previous = arith.cmpi slt, %c0, %step : index
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "~{memory}" : () -> ()
      scf.if %has_previous {
        util.call @contraction_2x640x77x2048_f16_f32_4f3336_release(%previous, %thread) : (index, index) -> ()
      }
      scf.yield %full : index
    }
    // The branch is never taken. Without it, the assembler moves conversions ahead of the wait, and then serializes all products.
    %last_1 = arith.index_castui %last : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred never; again: wgmma.wait_group.sync.aligned 0; setp.eq.u32 never, $0, 0; @never bra again; }", "r,~{memory}" %last_1 : (i32) -> ()
    util.call @contraction_2x640x77x2048_f16_f32_4f3336_release(%last, %thread) : (index, index) -> ()
    util.call @contraction_2x640x77x2048_f16_f32_4f3336_share_sums(%height, %thread, %part, %lane_row, %shared) : (index, index, index, index, index) -> ()
    %summed = arith.constant true
    util.return %summed : i1
  }

  util.func private @contraction_2x640x77x2048_f16_f32_4f3336_results(%summed: i1, %row: index, %run: index, %thread: index, %shared: index) -> (vector<1xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %blank = ub.poison : vector<1xf32>
    %values = scf.for %i = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xf32>) {
      %own = affine.apply affine_map<()[shared, thread] -> (shared + (thread - 128) * 4)>()[%shared, %thread]
      %offset = affine.apply affine_map<()[row, run, i] -> (((row * 5 + run) * 1 + i floordiv 1 * 1) * 2048 + i mod 1 * 4)>()[%row, %run, %i]
      %own_1 = arith.index_castui %own : index to i32
      %offset_2 = arith.index_castui %offset : index to i32
      %element = llvm.inline_asm has_side_effects "{ .reg .f32 other; ld.shared.f32 $0, [$1 + $2]; ld.shared.f32 other, [$1 + $2 + 512]; add.f32 $0, $0, other; ld.shared.f32 other, [$1 + $2 + 1024]; add.f32 $0, $0, other; ld.shared.f32 other, [$1 + $2 + 1536]; add.f32 $0, $0, other; }", "=f,r,n" %own_1, %offset_2 : (i32, i32) -> f32
      %more = vector.insert %element, %so_far[%i] : f32 into vector<1xf32>
      scf.yield %more : vector<1xf32>
    } {unroll_loop}
    util.return %values : vector<1xf32>
  }

  // The whole kernel.
  util.func public @contraction_2x640x77x2048_f16_f32_4f3336_kernel(%first: tensor<2x77x2048xf16>, %second: tensor<640x2048xf16>) -> (tensor<2x640x77xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c8 = arith.constant 8 : index
    %thread = gpu.thread_id x upper_bound 256
    %workgroup = hal.interface.workgroup.id[0] upper_bound 80 : index
    %grid = affine.apply affine_map<()[] -> (20 * 4)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 sum<40>;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<148608xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<148608xi8, #gpu.address_space<workgroup>> -> index
    %pointer_1 = arith.index_castui %pointer : index to i32
    %blocks_bits = llvm.inline_asm has_side_effects "{ .reg .u32 past; add.u32 past, $1, 1023; shr.u32 $0, past, 10; }", "=r,r" %pointer_1 : (i32) -> i32
    %blocks = arith.index_castui %blocks_bits : i32 to index
    %bounded = util.assume.int %blocks<umin = 0, umax = 2097151> : index
    %shared = affine.apply affine_map<()[bounded] -> (bounded * 1024)>()[%bounded]
    %part = affine.apply affine_map<()[workgroup] -> (workgroup mod 4)>()[%workgroup]
    %sets_barriers = arith.cmpi eq, %thread, %c0 : index
    scf.if %sets_barriers {
      // Every copying thread fills a slot, and one lane of each warp that reads it frees it.
      scf.for %slot = %c0 to %c8 step %c1 {
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 147456 + slot * 16)>()[%shared, %slot]
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "mbarrier.init.shared::cta.b64 [$0], 128; mbarrier.init.shared::cta.b64 [$0 + 8], 4;", "r,~{memory}" %full_2 : (i32) -> ()
      } {unroll_loop}
    }
    llvm.inline_asm has_side_effects "bar.sync 0;", "~{memory}" : () -> ()

    // The shuffle tells the assembler that all lanes have the same value.
    %own_warp = affine.apply affine_map<()[thread] -> (thread floordiv 32)>()[%thread]
    %own_warp_3 = arith.index_castui %own_warp : index to i32
    %same_warp_bits = llvm.inline_asm has_side_effects "shfl.sync.idx.b32 $0, $1, 0, 31, -1;", "=r,r" %own_warp_3 : (i32) -> i32
    %same_warp = arith.index_castui %same_warp_bits : i32 to index
    %warp = util.assume.int %same_warp<umin = 0, umax = 7> : index
    %copies = arith.cmpi slt, %warp, %c4 : index
    scf.if %copies {
      util.call @contraction_2x640x77x2048_f16_f32_4f3336_produce(%first, %second, %thread, %workgroup, %grid, %part, %shared) : (tensor<2x77x2048xf16>, tensor<640x2048xf16>, index, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
    %computing_warp = affine.apply affine_map<()[warp] -> (warp - 4)>()[%warp]
    %subgroup = util.assume.int %computing_warp<umin = 0, umax = 3> : index
    %team = affine.apply affine_map<()[subgroup] -> (subgroup floordiv 4)>()[%subgroup]
    %warpgroup = affine.apply affine_map<()[subgroup] -> (subgroup mod 4 floordiv 4)>()[%subgroup]
    %lane_row = affine.apply affine_map<()[warpgroup, subgroup, thread] -> (warpgroup * 64 + subgroup mod 4 * 16 + thread mod 32 floordiv 4)>()[%warpgroup, %subgroup, %thread]

    // These stay hidden until the consumers have moved into the loops below.
    %one = util.optimization_barrier %c1 : index
    %zero = affine.apply affine_map<()[one] -> (one - 1)>()[%one]
    %rounds = util.call @contraction_2x640x77x2048_f16_f32_4f3336_rounds(%workgroup, %grid) : (index, index) -> (index)
    %empty = tensor.empty() : tensor<2x640x77xf32>
    %all_sums = scf.for %round = %c0 to %rounds step %one iter_args(%by_round = %empty) -> (tensor<2x640x77xf32>) {
      %number = affine.apply affine_map<()[round] -> (round)>()[%round]
      %batch, %first_row, %first_column, %height, %width = util.call @contraction_2x640x77x2048_f16_f32_4f3336_item(%number, %workgroup) : (index, index) -> (index, index, index, index, index)
      %sums = util.call @contraction_2x640x77x2048_f16_f32_4f3336_multiply(%number, %batch, %first_row, %first_column, %height, %width, %thread, %part, %lane_row, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index, index, index) -> (i1)
      // Behind a move, the column is plainly a multiple of the run, so LLVM keeps the stores whole.
      // Nor can it find their addresses while the products still run, for which there are no registers.
      %own_quad = affine.apply affine_map<()[thread] -> (thread mod 4)>()[%thread]
      %own_quad_4 = arith.index_castui %own_quad : index to i64
      %moved_quad_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %own_quad_4 : (i64) -> i64
      %moved_quad = arith.index_castui %moved_quad_bits : i64 to index
      %quad = util.assume.int %moved_quad<umin = 0, umax = 3> : index
      %lane_column = affine.apply affine_map<()[quad] -> (quad * 2)>()[%quad]
      %row_done = scf.for %row = %c0 to %c2 step %one iter_args(%by_row = %by_round) -> (tensor<2x640x77xf32>) {
        %own_row = affine.apply affine_map<()[lane_row, row] -> (lane_row + row floordiv 2 * 64 + row mod 2 * 8)>()[%lane_row, %row]
        %run_done = scf.for %run = %c0 to %c5 step %one iter_args(%by_run = %by_row) -> (tensor<2x640x77xf32>) {
          %own_column = affine.apply affine_map<()[lane_column, run, part] -> (lane_column + (run * 4 + part) floordiv 2 * 8 + (run * 4 + part) mod 2)>()[%lane_column, %run, %part]
          // This loop runs once if the column is within the result.
          %edge_holds = arith.cmpi slt, %own_column, %width : index
          %edge_count = arith.select %edge_holds, %c1, %c0 : index
          %edge_done = scf.for %edge = %c0 to %edge_count step %one iter_args(%by_edge = %by_run) -> (tensor<2x640x77xf32>) {
            %values = util.call @contraction_2x640x77x2048_f16_f32_4f3336_results(%sums, %row, %run, %thread, %shared) : (i1, index, index, index, index) -> (vector<1xf32>)
            // A guard's counter is 0. It keeps what depends on the row or the column behind that guard.
            %m = affine.apply affine_map<()[first_row, own_row] -> (first_row + own_row)>()[%first_row, %own_row]
            %n = affine.apply affine_map<()[first_column, own_column, edge] -> (first_column + own_column + edge)>()[%first_column, %own_column, %edge]
            // LLVM splits a store unless it sees its alignment, and it does not look through these remainders.
            %found0 = affine.apply affine_map<()[n] -> ((n floordiv 77) floordiv 1)>()[%n]
            %found0_5 = arith.index_castui %found0 : index to i64
            %hidden0_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found0_5 : (i64) -> i64
            %hidden0 = arith.index_castui %hidden0_bits : i64 to index
            %start0 = affine.apply affine_map<()[hidden0] -> (hidden0 * 1)>()[%hidden0]
            %found1 = affine.apply affine_map<()[m] -> ((m) floordiv 1)>()[%m]
            %found1_6 = arith.index_castui %found1 : index to i64
            %hidden1_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found1_6 : (i64) -> i64
            %hidden1 = arith.index_castui %hidden1_bits : i64 to index
            %start1 = affine.apply affine_map<()[hidden1] -> (hidden1 * 1)>()[%hidden1]
            %found2 = affine.apply affine_map<()[n] -> ((n mod 77) floordiv 1)>()[%n]
            %found2_7 = arith.index_castui %found2 : index to i64
            %hidden2_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %found2_7 : (i64) -> i64
            %hidden2 = arith.index_castui %hidden2_bits : i64 to index
            %start2 = affine.apply affine_map<()[hidden2] -> (hidden2 * 1)>()[%hidden2]
            %at0 = affine.apply affine_map<()[start0, zero] -> (start0 + zero)>()[%start0, %zero]
            %at1 = affine.apply affine_map<()[start1, zero] -> (start1 + zero)>()[%start1, %zero]
            %at2 = affine.apply affine_map<()[start2, zero] -> (start2 + zero)>()[%start2, %zero]
            %shaped = vector.shape_cast %values : vector<1xf32> to vector<1x1x1xf32>
            %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x1x1xf32>
            %slice = vector.transfer_write %shaped, %blank[%c0, %c0, %c0] : vector<1x1x1xf32>, tensor<1x1x1xf32>
            %stored = tensor.insert_slice %slice into %by_edge[%at0, %at1, %at2] [1, 1, 1] [1, 1, 1] {result_slice, of_edge}
                : tensor<1x1x1xf32> into tensor<2x640x77xf32>
            scf.yield %stored : tensor<2x640x77xf32>
          }
          %edge_done_slice = tensor.insert_slice %edge_done into %by_run[%zero, 0, 0] [2, 640, 77] [1, 1, 1] {result_slice, of_run}
              : tensor<2x640x77xf32> into tensor<2x640x77xf32>
          scf.yield %edge_done_slice : tensor<2x640x77xf32>
        }
        %run_done_slice = tensor.insert_slice %run_done into %by_row[%zero, 0, 0] [2, 640, 77] [1, 1, 1] {result_slice, of_row}
            : tensor<2x640x77xf32> into tensor<2x640x77xf32>
        scf.yield %run_done_slice : tensor<2x640x77xf32>
      }
      %row_done_slice = tensor.insert_slice %row_done into %by_round[%zero, 0, 0] [2, 640, 77] [1, 1, 1] {result_slice, of_round}
          : tensor<2x640x77xf32> into tensor<2x640x77xf32>
      scf.yield %row_done_slice : tensor<2x640x77xf32>
    }

    // A hidden factor of one gives the loops a consumer, even where the op has none.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty() : tensor<2x640x77xf32>
    %output = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%all_sums : tensor<2x640x77xf32>) outs(%unset : tensor<2x640x77xf32>) {
    ^bb0(%sum: f32, %unused: f32):
      %same = arith.mulf %sum, %unit : f32
      linalg.yield %same : f32
    } -> tensor<2x640x77xf32>
    util.return %output : tensor<2x640x77xf32>
  }

  util.func public @contraction_2x640x77x2048_f16_f32_4f3336_same(%tensor: tensor<2x640x77xf32>) -> tensor<2x640x77xf32> {
    util.return %tensor : tensor<2x640x77xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @contraction_2x640x77x2048_f16_f32_4f3336_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @contraction_2x640x77x2048_f16_f32_4f3336_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [256, 1, 1] subgroup_size = 32> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    %arguments = transform.get_operand %root[0, 1] : (!transform.any_op) -> !transform.any_value

    // Put the kernel in the place of the op.
    %results = transform.get_result %root[all] : (!transform.any_op) -> !transform.any_value
    %kernel = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x77x2048_f16_f32_4f3336_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @contraction_2x640x77x2048_f16_f32_4f3336_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @contraction_2x640x77x2048_f16_f32_4f3336_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_row : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @contraction_2x640x77x2048_f16_f32_4f3336_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    transform.annotate %in_run "inner_run" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_row : (!transform.any_op) -> !transform.any_op
    %edge_slice = transform.structured.match attributes {result_slice, of_edge} in %below_run : (!transform.any_op) -> !transform.any_op
    %in_edge = transform.include @contraction_2x640x77x2048_f16_f32_4f3336_sink failures(propagate) (%edge_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_edge "inner_edge" : !transform.any_op
    %below_edge = transform.apply_registered_pass "canonicalize"
        to %below_run : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_edge : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x77x2048_f16_f32_4f3336_same : !transform.any_op
    transform.foreach %slices : !transform.any_op {
    ^bb0(%slice: !transform.any_op):
      %before = transform.get_operand %slice[1] : (!transform.any_op) -> !transform.any_value
      %after = transform.get_result %slice[0] : (!transform.any_op) -> !transform.any_value
      transform.util.cast_and_call inline_call %same(%before) -> %after after %slice {
        transform.type_conversion.tensor.cast_shape_dynamic_dims
      } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    }
    %counted = transform.apply_registered_pass "iree-util-drop-compiler-hints"
        with options = {"keep-assume-int" = true} to %below_edge : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %inner_edge = transform.structured.match attributes {inner_edge} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_edge : !transform.any_op
    %inner_run = transform.structured.match attributes {inner_run} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_run : !transform.any_op
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op

    // Replace the consumers' slowest ops, where they work on one run in f32.
    transform.apply_patterns to %sized {
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
    } : !transform.any_op
    %each_normal_cdf = transform.structured.match ops{["arith.mulf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %normal_cdf = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x77x2048_f16_f32_4f3336_normal_cdf : !transform.any_op
    transform.foreach %each_normal_cdf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands, %result = transform.iree.match.cast_compatible_dag_from_root %op {
          ^bb0(%x: vector<1xf32>):
            %roots = arith.constant dense<1.41421354> : vector<1xf32>
            %ones = arith.constant dense<1.0> : vector<1xf32>
            %halves = arith.constant dense<0.5> : vector<1xf32>
            %scaled = arith.divf %x, %roots : vector<1xf32>
            %error = math.erf %scaled : vector<1xf32>
            %doubled = arith.addf %error, %ones : vector<1xf32>
            %share = arith.mulf %doubled, %halves : vector<1xf32>
          } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
          transform.iree.match.cast_compatible_type %result = vector<1xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %normal_cdf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_erf = transform.structured.match ops{["math.erf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_erf = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x77x2048_f16_f32_4f3336_added_erf : !transform.any_op
    transform.foreach %each_added_erf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<1xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_erf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_tanh = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x77x2048_f16_f32_4f3336_added_tanh : !transform.any_op
    transform.foreach %each_added_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<1xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %tanh = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x77x2048_f16_f32_4f3336_tanh : !transform.any_op
    transform.foreach %each_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<1xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_exp = transform.structured.match ops{["math.exp"]} in %sized : (!transform.any_op) -> !transform.any_op
    %exp = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x77x2048_f16_f32_4f3336_exp : !transform.any_op
    transform.foreach %each_exp : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<1xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %exp(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_divf = transform.structured.match ops{["arith.divf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %divf = transform.util.lookup_nearest_symbol_from_self @contraction_2x640x77x2048_f16_f32_4f3336_divf : !transform.any_op
    transform.foreach %each_divf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<1xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %divf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @contraction_2x640x77x2048_f16_f32_4f3336_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_contraction_2x640x77x2048_f16_f32_4f3336(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_place_left_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_place_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_aim_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_left_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_left_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_left_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_left_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_copy_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_left_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_copy_left_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_place_right_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_place_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_aim_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_right_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_right_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_right_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_right_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_copy_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_right_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_copy_right_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_produce_pieces into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_produce_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_one_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_one_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_one_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_one_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_one_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_one_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_start_product into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_register into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_share_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_multiply into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_results into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @contraction_2x640x77x2048_f16_f32_4f3336_sink into %module : (!transform.any_op) -> !transform.any_op
      // Affine ops cannot be inlined into loops, and the inliner's usual cleanup would delete the matches above.
      %lowered = transform.apply_registered_pass "lower-affine" to %module : (!transform.any_op) -> !transform.any_op
      %flat = transform.apply_registered_pass "inline" with options = {"default-pipeline" = "strip-debuginfo"}
          to %lowered : (!transform.any_op) -> !transform.any_op
    } -> !transform.any_param
    // IREE has no flag for this architecture, so the entry sets it for its own executable.
    %variant = transform.get_parent_op %op <{op_name = "hal.executable.variant"}> : (!transform.any_op) -> !transform.any_op
    %target = transform.param.constant #hal.executable.target<"cuda", "cuda-nvptx-fb", {
      iree_codegen.target_info = #iree_gpu.target<arch = "sm_90a", features = "+ptx80", wgp = <
        compute = fp64|fp32|fp16|int64|int32|int16|int8, storage = b64|b32|b16|b8, subgroup = shuffle|arithmetic,
        subgroup_size_choices = [32], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024,
        max_workgroup_memory_bytes = 232448, max_workgroup_counts = [2147483647, 65535, 65535]>>}> -> !transform.any_param
    transform.annotate %variant "target" = %target : !transform.any_op, !transform.any_param
    %bound0 = transform.param.constant 1 : i32 -> !transform.any_param
    transform.annotate %func "nvvm.minctasm" = %bound0 : !transform.any_op, !transform.any_param
    %bound1 = transform.param.constant array<i32: 4, 1, 1> -> !transform.any_param
    transform.annotate %func "nvvm.cluster_dim" = %bound1 : !transform.any_op, !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "contraction_2x640x77x2048_f16_f32_4f3336_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "contraction_2x640x77x2048_f16_f32_4f3336" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of contraction_2x640x77x2048_f16_f32_4f3336

  // Entry attention_vt_2x10x4096x64x64x77_f16
  // Q(b0, b1, m, k1), K(b0, b1, k2, k1), V(b0, b1, n, k2) -> (b0, b1, m, n) with b0=2, b1=10, m=4096, n=64, k1=64, k2=77
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=7736.0 tuned_us=14.8 checked_on=device
  // knobs: pipeline=Kernel tile_m=256 tile_k=48 swizzle=128 overlap=products ping_pong=1 lazy_rescale=1 occupancy=1 split_k=1 stages=4 persistent=1
  transform.named_sequence @match_attention_vt_2x10x4096x64x64x77_f16(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["iree_linalg_ext.online_attention"] : !transform.any_op
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %query = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %query = tensor<2x10x4096x64xf16> : !transform.any_value
    %key = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %key = tensor<2x10x77x64xf16> : !transform.any_value
    %value = transform.get_operand %op[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %value = tensor<2x10x64x77xf16> : !transform.any_value
    transform.include @attention_vt_2x10x4096x64x64x77_f16_layout failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @attention_vt_2x10x4096x64x64x77_f16_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @attention_vt_2x10x4096x64x64x77_f16_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x77_f16_layout(%op: !transform.any_op {transform.readonly}) {
    %found = transform.structured.match attributes {indexing_maps = [
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, m, k1)>,
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, k2, k1)>,
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, n, k2)>,
      affine_map<(b0, b1, m, n, k1, k2) -> ()>,
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, m, n)>,
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, m)>,
      affine_map<(b0, b1, m, n, k1, k2) -> (b0, b1, m)>
    ]} in %op : (!transform.any_op) -> !transform.any_op
    %count = transform.num_associations %found : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x77_f16_plain(%op: !transform.any_op {transform.readonly}) {
    // Q, K and V come straight from memory.
    %query = transform.get_producer_of_operand %op[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %query ["iree_codegen.load_from_buffer"] : !transform.any_op
    %key = transform.get_producer_of_operand %op[1] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %key ["iree_codegen.load_from_buffer"] : !transform.any_op
    %value = transform.get_producer_of_operand %op[2] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %value ["iree_codegen.load_from_buffer"] : !transform.any_op
    // The scale adds no fourth type to these three.
    %scale = transform.get_operand %op[3] : (!transform.any_op) -> !transform.any_value
    %type = transform.get_type %scale : (!transform.any_value) -> !transform.any_param
    %f16 = transform.param.constant f16 -> !transform.any_param
    %bf16 = transform.param.constant bf16 -> !transform.any_param
    %f32 = transform.param.constant f32 -> !transform.any_param
    %types = transform.merge_handles deduplicate %type, %f16, %bf16, %f32 : !transform.any_param
    %count = transform.num_associations %types : (!transform.any_param) -> !transform.param<i64>
    %three = transform.param.constant 3 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %three : !transform.param<i64>
    // No op modifies the scores: the region yields its argument.
    %yield = transform.structured.match ops{["iree_linalg_ext.yield"]} in %op : (!transform.any_op) -> !transform.any_op
    %modification = transform.sequence %yield : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%terminator: !transform.any_op):
      %source = transform.get_producer_of_operand %terminator[0] : (!transform.any_op) -> !transform.any_op
      transform.yield %source : !transform.any_op
    }
    transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%yield) : (!transform.any_op) -> ()
    transform.match.operation_empty %modification : !transform.any_op
    // The result, the maximum and the sum start from their usual values.
    %result = transform.get_producer_of_operand %op[4] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %result ["linalg.fill"] : !transform.any_op
    %result_start = transform.get_producer_of_operand %result[0] : (!transform.any_op) -> !transform.any_op
    %result_usual = transform.structured.match attributes {value = 0.0 : f32} in %result_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%result_usual) : (!transform.any_op) -> ()
    %maximum = transform.get_producer_of_operand %op[5] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %maximum ["linalg.fill"] : !transform.any_op
    %maximum_start = transform.get_producer_of_operand %maximum[0] : (!transform.any_op) -> !transform.any_op
    %maximum_usual = transform.structured.match attributes {value = -3.40282347E+38 : f32} in %maximum_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%maximum_usual) : (!transform.any_op) -> ()
    %sum = transform.get_producer_of_operand %op[6] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %sum ["linalg.fill"] : !transform.any_op
    %sum_start = transform.get_producer_of_operand %sum[0] : (!transform.any_op) -> !transform.any_op
    %sum_usual = transform.structured.match attributes {value = 0.0 : f32} in %sum_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%sum_usual) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x77_f16_consumers(%op: !transform.any_op {transform.readonly}) {
    // Nothing uses the maximum, and one op does nothing but divide the result by the sum.
    %of_result = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    %of_maximum = transform.get_consumers_of_result %op[1] : (!transform.any_op) -> !transform.any_op
    %of_sum = transform.get_consumers_of_result %op[2] : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%of_result) : (!transform.any_op) -> ()
    transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%of_sum) : (!transform.any_op) -> ()
    %users = transform.merge_handles deduplicate %of_result, %of_maximum, %of_sum : !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%users) : (!transform.any_op) -> ()
    transform.match.operation_name %users ["linalg.generic"] : !transform.any_op
    %division = transform.structured.match attributes {indexing_maps = [
      affine_map<(b0, b1, m, n) -> (b0, b1, m)>,
      affine_map<(b0, b1, m, n) -> (b0, b1, m, n)>,
      affine_map<(b0, b1, m, n) -> (b0, b1, m, n)>
    ]} in %users : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%division) : (!transform.any_op) -> ()
    %steps = transform.structured.match in %division : (!transform.any_op) -> !transform.any_op
    %reciprocal, %product, %rest = transform.split_handle %steps overflow_result = 2
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %arguments, %results = transform.iree.match.cast_compatible_dag_from_root %product {
    ^bb0(%sum: f32, %result: f32):
      %one = arith.constant 1.0 : f32
      %share = arith.divf %one, %sum : f32
      %normalised = arith.mulf %share, %result : f32
    } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
    transform.foreach %rest : !transform.any_op {
    ^bb0(%step: !transform.any_op):
      transform.match.operation_name %step ["arith.truncf", "linalg.yield", "linalg.generic"] : !transform.any_op
    }
    // Every generic is elementwise and has one use, so a chain of them leads to the one store.
    %function = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.foreach %generics : !transform.any_op {
    ^bb0(%generic: !transform.any_op):
      %init = transform.match.structured failures(propagate) %generic : (!transform.any_op) -> !transform.any_op {
      ^bb0(%it: !transform.any_op):
        transform.match.structured.dim %it[all] parallel : !transform.any_op
        transform.match.structured.input %it[all] projected_permutation : !transform.any_op
        %inits = transform.match.structured.init %it[all] permutation : (!transform.any_op) -> !transform.any_op
        transform.match.structured.yield %inits : !transform.any_op
      }
      transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%init) : (!transform.any_op) -> ()
      transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
      %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
      transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%user) : (!transform.any_op) -> ()
      transform.match.operation_name %user
        ["linalg.generic", "iree_codegen.store_to_buffer", "iree_linalg_ext.online_attention"] : !transform.any_op
    }
    %attention = transform.structured.match ops{["iree_linalg_ext.online_attention"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%attention) : (!transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_single failures(propagate) (%store) : (!transform.any_op) -> ()
    // The chain does not broadcast the result.
    %last = transform.get_producer_of_operand %store[0] : (!transform.any_op) -> !transform.any_op
    transform.match.structured failures(propagate) %last : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      %loops = transform.match.structured.rank %it : (!transform.any_op) -> !transform.param<i64>
      %rank = transform.param.constant 4 : i64 -> !transform.param<i64>
      transform.match.param.cmpi eq %loops, %rank : !transform.param<i64>
    }
    transform.yield
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x77_f16_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x77_f16_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_exp2(%exponent: f32) -> (f32) {
    %power = llvm.inline_asm has_side_effects "ex2.approx.ftz.f32 $0, $1;", "=f,f" %exponent : (f32) -> f32
    util.return %power : f32
  }

  // The weights go straight to their registers, so the result only says that they are there.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_narrow(%wide: vector<2x12xf32>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c12 = arith.constant 12 : index
    scf.for %i = %c0 to %c12 step %c1 {
      %row = affine.apply affine_map<()[i] -> (i mod 2)>()[%i]
      %even = affine.apply affine_map<()[i, row] -> (i - row)>()[%i, %row]
      %odd = affine.apply affine_map<()[even] -> (even + 1)>()[%even]
      %low = vector.extract %wide[%row, %even] : f32 from vector<2x12xf32>
      %high = vector.extract %wide[%row, %odd] : f32 from vector<2x12xf32>
      %i_1 = arith.index_castui %i : index to i32
      llvm.inline_asm has_side_effects "cvt.rn.f16x2.f32 weight$0, $1, $2;", "n,f,f,~{memory}" %i_1, %high, %low : (i32, f32, f32) -> ()
    } {unroll_loop}
    %written = arith.constant true
    util.return %written : i1
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_any(%flag: i1) -> (i1) {
    %c0 = arith.constant 0 : index
    %own = arith.extui %flag : i1 to i32
    %votes_bits = llvm.inline_asm has_side_effects "{ .reg .pred own, all; setp.ne.u32 own, $1, 0; vote.sync.any.pred all, own, -1; selp.u32 $0, 1, 0, all; }", "=r,r" %own : (i32) -> i32
    %votes = arith.index_castui %votes_bits : i32 to index
    %some = arith.cmpi slt, %c0, %votes : index
    util.return %some : i1
  }

  // How many items this workgroup takes.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_rounds(%workgroup: index, %grid: index) -> (index) {
    %c380 = arith.constant 380 : index
    %full = affine.apply affine_map<()[grid] -> (380 floordiv grid)>()[%grid]
    %turn = affine.apply affine_map<()[workgroup, full, grid] -> (workgroup + full mod 2 * (grid - 1 - workgroup * 2))>()[%workgroup, %full, %grid]
    %extra_left = affine.apply affine_map<()[full, grid, turn] -> (full * grid + turn)>()[%full, %grid, %turn]
    %extra = arith.cmpi slt, %extra_left, %c380 : index
    %more = affine.apply affine_map<()[full] -> (full + 1)>()[%full]
    %rounds = arith.select %extra, %more, %full : index
    util.return %rounds : index
  }

  // The item of a round: its batch, the row at which its sequence starts, its position there, and its height.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_item(%round: index, %workgroup: index, %grid: index) -> (index, index, index, index) {
    %c7 = arith.constant 7 : index
    %c192 = arith.constant 192 : index
    %c256 = arith.constant 256 : index
    // Every other round runs backwards, so that long and short items even out.
    %signed = affine.apply affine_map<()[round, grid, workgroup] -> (round * grid + workgroup + round mod 2 * (grid - 1 - workgroup * 2))>()[%round, %grid, %workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 379> : index
    // The sequences of a section take turns, and their keys stay in the cache meanwhile.
    %section = affine.apply affine_map<()[number] -> (number floordiv (19 * 1595))>()[%number]
    %within = affine.apply affine_map<()[number] -> (number mod (19 * 1595))>()[%number]
    %members = affine.min affine_map<()[section] -> (1595, 20 - section * 1595)>()[%section]
    %tile = arith.divui %within, %members : index
    %member = arith.remui %within, %members : index
    %sequence = affine.apply affine_map<()[section, member] -> (section * 1595 + member)>()[%section, %member]
    %batch = affine.apply affine_map<()[sequence] -> (sequence floordiv 1)>()[%sequence]
    %origin = affine.apply affine_map<()[sequence] -> (sequence mod 1 * 4096)>()[%sequence]
    // The later tiles are shorter, so that the last round keeps every multiprocessor busy.
    %position = affine.min affine_map<()[tile] -> (tile * 256, tile * 192 + 448)>()[%tile]
    %is_full = arith.cmpi slt, %tile, %c7 : index
    %room = arith.select %is_full, %c256, %c192 : index
    %height = affine.min affine_map<()[room, position] -> (room, 4096 - position)>()[%room, %position]
    util.return %batch, %origin, %position, %height : index, index, index, index
  }

  // The steps of keys that the item at this position needs, and the key from which all are hidden.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_steps(%position: index) -> (index, index, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %keys = arith.constant 77 : index
    %low = arith.constant 0 : index
    %high = affine.min affine_map<()[keys] -> (keys)>()[%keys]
    %start = affine.apply affine_map<()[low] -> (low floordiv 48)>()[%low]
    %stop = affine.apply affine_map<()[high] -> (high ceildiv 48)>()[%high]
    // With no step of its own, it takes one in which every key is hidden.
    %some = arith.cmpi slt, %start, %stop : index
    %first = arith.select %some, %start, %c0 : index
    %end = arith.select %some, %stop, %c1 : index
    %limit = arith.select %some, %keys, %c0 : index
    util.return %first, %end, %limit : index, index, index
  }

  // Sets the scores to minus infinity beyond the end of the keys. Only a step at that edge pays for it.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_hide(%scores: vector<2x12xf32>, %position: index, %start: index, %limit: index, %lane_key: index) -> (vector<2x12xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %inside_left = affine.apply affine_map<()[start] -> (start + 48)>()[%start]
    %inside = arith.cmpi sle, %inside_left, %limit : index
    %result = scf.if %inside -> (vector<2x12xf32>) {
      scf.yield %scores : vector<2x12xf32>
    } else {
      // An empty instruction keeps this a branch, which the compiler would otherwise run in every step.
      llvm.inline_asm has_side_effects "", "" : () -> ()
      %offsets = arith.constant dense<[0, 1, 8, 9, 16, 17, 24, 25, 32, 33, 40, 41]> : vector<12xi32>
      %hidden = arith.constant dense<0xFF800000> : vector<12xf32>
      %masked = scf.for %row = %c0 to %c2 step %c1 iter_args(%so_far = %scores) -> (vector<2x12xf32>) {
        %bound = affine.apply affine_map<()[limit, start, lane_key] -> (limit - start - lane_key)>()[%limit, %start, %lane_key]
        %bound_i32 = arith.index_cast %bound : index to i32
        %bounds = vector.broadcast %bound_i32 : i32 to vector<12xi32>
        %visible = arith.cmpi slt, %offsets, %bounds : vector<12xi32>
        %own = vector.extract %scores[%row] : vector<12xf32> from vector<2x12xf32>
        %kept = arith.select %visible, %own, %hidden : vector<12xi1>, vector<12xf32>
        %more = vector.insert %kept, %so_far[%row] : vector<12xf32> into vector<2x12xf32>
        scf.yield %more : vector<2x12xf32>
      } {unroll_loop}
      scf.yield %masked : vector<2x12xf32>
    }
    util.return %result : vector<2x12xf32>
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_row_max(%own0: f32) -> (f32) {
    %width = arith.constant 32 : i32
    %distance1 = arith.constant 1 : i32
    %other1, %valid1 = gpu.shuffle xor %own0, %distance1, %width : f32
    %own1 = arith.maxnumf %own0, %other1 fastmath<nnan,nsz> : f32
    %distance2 = arith.constant 2 : i32
    %other2, %valid2 = gpu.shuffle xor %own1, %distance2, %width : f32
    %own2 = arith.maxnumf %own1, %other2 fastmath<nnan,nsz> : f32
    util.return %own2 : f32
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_row_sum(%own0: f32) -> (f32) {
    %width = arith.constant 32 : i32
    %distance1 = arith.constant 1 : i32
    %other1, %valid1 = gpu.shuffle xor %own0, %distance1, %width : f32
    %own1 = arith.addf %own0, %other1 : f32
    %distance2 = arith.constant 2 : i32
    %other2, %valid2 = gpu.shuffle xor %own1, %distance2, %width : f32
    %own2 = arith.addf %own1, %other2 : f32
    util.return %own2 : f32
  }

  // The maximum starts finite, so that a step whose keys are all hidden gives zeros and no NaN.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_start() -> (vector<2xf32>, vector<2xf32>) {
    %max = arith.constant dense<-1.0e+37> : vector<2xf32>
    %sum = arith.constant dense<0.0> : vector<2xf32>
    util.return %max, %sum : vector<2xf32>, vector<2xf32>
  }

  // Raises the rows' maxima to the largest of the lanes' peaks. The factors bring earlier sums to the new scale.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_raise(%max: vector<2xf32>, %peaks: vector<2xf32>) -> (vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %raised:2 = scf.for %row = %c0 to %c2 step %c1 iter_args(%maxima = %max, %factors = %max) -> (vector<2xf32>, vector<2xf32>) {
      %old = vector.extract %max[%row] : f32 from vector<2xf32>
      %peak = vector.extract %peaks[%row] : f32 from vector<2xf32>
      %own = arith.maxnumf %old, %peak fastmath<nnan,nsz> : f32
      %new = util.call @attention_vt_2x10x4096x64x64x77_f16_row_max(%own) : (f32) -> (f32)
      %drop = arith.subf %old, %new : f32
      %shrink = util.call @attention_vt_2x10x4096x64x64x77_f16_exp2(%drop) : (f32) -> (f32)
      %more_maxima = vector.insert %new, %maxima[%row] : f32 into vector<2xf32>
      %more_factors = vector.insert %shrink, %factors[%row] : f32 into vector<2xf32>
      scf.yield %more_maxima, %more_factors : vector<2xf32>, vector<2xf32>
    } {unroll_loop}
    util.return %raised#0, %raised#1 : vector<2xf32>, vector<2xf32>
  }

  // The weights of the scores against these maxima, and the lane's part of each row's sum.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_exponentiate(%scores: vector<2x12xf32>, %pending: f32, %max: vector<2xf32>) -> (i1, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c12 = arith.constant 12 : index
    %shifts = arith.negf %max : vector<2xf32>
    %slope = vector.broadcast %pending : f32 to vector<12xf32>
    %wide, %added = scf.for %row = %c0 to %c2 step %c1 iter_args(%rows = %scores, %totals = %max) -> (vector<2x12xf32>, vector<2xf32>) {
      %own = vector.extract %scores[%row] : vector<12xf32> from vector<2x12xf32>
      %shift = vector.extract %shifts[%row] : f32 from vector<2xf32>
      %offset = vector.broadcast %shift : f32 to vector<12xf32>
      %exponents = math.fma %own, %slope, %offset : vector<12xf32>
      %powers = scf.for %i = %c0 to %c12 step %c1 iter_args(%so_far = %exponents) -> (vector<12xf32>) {
        %exponent = vector.extract %exponents[%i] : f32 from vector<12xf32>
        %power = util.call @attention_vt_2x10x4096x64x64x77_f16_exp2(%exponent) : (f32) -> (f32)
        %more = vector.insert %power, %so_far[%i] : f32 into vector<12xf32>
        scf.yield %more : vector<12xf32>
      } {unroll_loop}
      %total = vector.reduction <add>, %powers fastmath<reassoc> : vector<12xf32> into f32
      %more_rows = vector.insert %powers, %rows[%row] : vector<12xf32> into vector<2x12xf32>
      %more_totals = vector.insert %total, %totals[%row] : f32 into vector<2xf32>
      scf.yield %more_rows, %more_totals : vector<2x12xf32>, vector<2xf32>
    } {unroll_loop}
    %weights = util.call @attention_vt_2x10x4096x64x64x77_f16_narrow(%wide) : (vector<2x12xf32>) -> (i1)
    util.return %weights, %added : i1, vector<2xf32>
  }

  // Raises the maxima to this step's scores, and then takes their weights.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_weigh_exactly(%scores: vector<2x12xf32>, %pending: f32, %max: vector<2xf32>, %sum: vector<2xf32>) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %peaks = scf.for %row = %c0 to %c2 step %c1 iter_args(%so_far = %max) -> (vector<2xf32>) {
      %own = vector.extract %scores[%row] : vector<12xf32> from vector<2x12xf32>
      %largest = vector.reduction <maxnumf>, %own fastmath<nnan,nsz> : vector<12xf32> into f32
      %peak = arith.mulf %largest, %pending : f32
      %more = vector.insert %peak, %so_far[%row] : f32 into vector<2xf32>
      scf.yield %more : vector<2xf32>
    } {unroll_loop}
    %new_max, %shrink = util.call @attention_vt_2x10x4096x64x64x77_f16_raise(%max, %peaks) : (vector<2xf32>, vector<2xf32>) -> (vector<2xf32>, vector<2xf32>)
    %weights, %added = util.call @attention_vt_2x10x4096x64x64x77_f16_exponentiate(%scores, %pending, %new_max) : (vector<2x12xf32>, f32, vector<2xf32>) -> (i1, vector<2xf32>)
    %new_sum = math.fma %sum, %shrink, %added : vector<2xf32>
    util.return %weights, %new_max, %new_sum, %shrink : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>
  }

  // Turns a step's products into weights. It also returns the factors for the earlier sums, and whether they matter.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_weigh(%products: vector<2x12xf32>, %max: vector<2xf32>, %sum: vector<2xf32>, %position: index, %start: index, %limit: index, %done: index, %factor: f32, %lane_key: index) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1) {
    %c0 = arith.constant 0 : index
    %factors = vector.broadcast %factor : f32 to vector<2x12xf32>
    // A positive factor keeps the order of the scores, so it can wait for the subtraction of the maximum.
    %zero = arith.constant 0.0 : f32
    %positive = arith.cmpf ogt, %factor, %zero : f32
    %unmasked, %pending = scf.if %positive -> (vector<2x12xf32>, f32) {
      scf.yield %products, %factor : vector<2x12xf32>, f32
    } else {
      %scaled = arith.mulf %products, %factors : vector<2x12xf32>
      %one = arith.constant 1.0 : f32
      scf.yield %scaled, %one : vector<2x12xf32>, f32
    }
    %scores = util.call @attention_vt_2x10x4096x64x64x77_f16_hide(%unmasked, %position, %start, %limit, %lane_key) : (vector<2x12xf32>, index, index, index, index) -> (vector<2x12xf32>)
    // After the first step, the old maxima usually serve. The sums tell if a weight has grown too large for that.
    %has_max = arith.cmpi slt, %c0, %done : index
    %guess, %added, %moved = scf.if %has_max -> (i1, vector<2xf32>, i1) {
      %tried, %totals = util.call @attention_vt_2x10x4096x64x64x77_f16_exponentiate(%scores, %pending, %max) : (vector<2x12xf32>, f32, vector<2xf32>) -> (i1, vector<2xf32>)
      %total = vector.reduction <add>, %totals fastmath<reassoc> : vector<2xf32> into f32
      %allowed = arith.constant 8192.0 : f32
      %steep = arith.cmpf ugt, %total, %allowed : f32
      %failed = util.call @attention_vt_2x10x4096x64x64x77_f16_any(%steep) : (i1) -> (i1)
      scf.yield %tried, %totals, %failed : i1, vector<2xf32>, i1
    } else {
      %untried = ub.poison : i1
      %needed = arith.constant true
      scf.yield %untried, %sum, %needed : i1, vector<2xf32>, i1
    }
    %weights, %new_max, %new_sum, %shrink = scf.if %moved -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>) {
      %exact, %raised, %shrunk_sum, %drops = util.call @attention_vt_2x10x4096x64x64x77_f16_weigh_exactly(%scores, %pending, %max, %sum) : (vector<2x12xf32>, f32, vector<2xf32>, vector<2xf32>) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>)
      scf.yield %exact, %raised, %shrunk_sum, %drops : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>
    } else {
      %grown_sum = arith.addf %sum, %added : vector<2xf32>
      %ones = arith.constant dense<1.0> : vector<2xf32>
      scf.yield %guess, %max, %grown_sum, %ones : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>
    }
    util.return %weights, %new_max, %new_sum, %shrink, %moved : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_scale_rows(%sums: vector<2x16xf32>, %factors: vector<2xf32>) -> (vector<2x16xf32>) {
    %column = vector.shape_cast %factors : vector<2xf32> to vector<2x1xf32>
    %spread = vector.broadcast %column : vector<2x1xf32> to vector<2x16xf32>
    %scaled = arith.mulf %sums, %spread : vector<2x16xf32>
    util.return %scaled : vector<2x16xf32>
  }

  // Divides each row by the sum of its weights. A row that saw no key is zero.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_normalise(%sums: vector<2x16xf32>, %sum: vector<2xf32>) -> (vector<2x16xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %zero = arith.constant 0.0 : f32
    %one = arith.constant 1.0 : f32
    %shares = scf.for %row = %c0 to %c2 step %c1 iter_args(%so_far = %sum) -> (vector<2xf32>) {
      %own = vector.extract %sum[%row] : f32 from vector<2xf32>
      %total = util.call @attention_vt_2x10x4096x64x64x77_f16_row_sum(%own) : (f32) -> (f32)
      %blind = arith.cmpf oeq, %total, %zero : f32
      %divisor = arith.select %blind, %one, %total : f32
      %share = arith.divf %one, %divisor fastmath<afn> : f32
      %more = vector.insert %share, %so_far[%row] : f32 into vector<2xf32>
      scf.yield %more : vector<2xf32>
    } {unroll_loop}
    %normalised = util.call @attention_vt_2x10x4096x64x64x77_f16_scale_rows(%sums, %shares) : (vector<2x16xf32>, vector<2xf32>) -> (vector<2x16xf32>)
    util.return %normalised : vector<2x16xf32>
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_query_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 0 + number mod 2 * 32768)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 122880 + number mod 2 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 2 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_place_query(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 32768)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_read_query(%batch: index, %line: index, %start: index, %query: tensor<2x10x4096x64xf16>) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line] -> (line, 4096 - 1)>()[%line]
    %first = affine.min affine_map<()[start] -> (start, 64 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[batch] -> (batch floordiv 10)>()[%batch]
    %at1 = affine.apply affine_map<()[batch] -> (batch mod 10)>()[%batch]
    %at2 = affine.apply affine_map<()[near] -> (near)>()[%near]
    %at3 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %query[%at0, %at1, %at2, %at3], %unused {in_bounds = [true]} : tensor<2x10x4096x64xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_copy_query(%number: index, %batch: index, %first: index, %query: tensor<2x10x4096x64xf16>, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c64 = arith.constant 64 : index
    %c256 = arith.constant 256 : index
    %buffer = bufferization.to_buffer %query read_only : tensor<2x10x4096x64xf16> to memref<2x10x4096x64xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:4, %stride0, %stride1, %stride2, %stride3 = memref.extract_strided_metadata %buffer
        : memref<2x10x4096x64xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %aligned_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %aligned_0 = arith.cmpi eq, %aligned_0_left, %c0 : index
    %aligned_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %aligned_1 = arith.cmpi eq, %aligned_1_left, %c0 : index
    %aligned_to_1 = arith.andi %aligned_0, %aligned_1 : i1
    %aligned_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %aligned_2 = arith.cmpi eq, %aligned_2_left, %c0 : index
    %aligned_to_2 = arith.andi %aligned_to_1, %aligned_2 : i1
    %aligned_3_left = affine.apply affine_map<()[stride2] -> (stride2 mod 8)>()[%stride2]
    %aligned_3 = arith.cmpi eq, %aligned_3_left, %c0 : index
    %aligned_to_3 = arith.andi %aligned_to_2, %aligned_3 : i1
    %aligned_4 = arith.cmpi eq, %stride3, %c1 : index
    %aligned = arith.andi %aligned_to_3, %aligned_4 : i1
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x77_f16_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_vt_2x10x4096x64x64x77_f16_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_vt_2x10x4096x64x64x77_f16_place_query(%own_line, %own_chunk) : (index, index) -> (index)
    %own_m = affine.apply affine_map<()[own_line, first] -> (own_line + first)>()[%own_line, %first]
    %own_k1 = affine.apply affine_map<()[own_chunk] -> (own_chunk * 8)>()[%own_chunk]
    %address = affine.apply affine_map<()[pointer, offset, batch, stride0, stride1, own_m, stride2, own_k1, stride3] -> (pointer + (offset + (batch floordiv 10) * stride0 + (batch mod 10) * stride1 + (own_m) * stride2 + (own_k1) * stride3) * 2)>()[%pointer, %offset, %batch, %stride0, %stride1, %own_m, %stride2, %own_k1, %stride3]
    // A move hides how these came about, so that each copy adds a constant and takes no register of its own.
    %address_1 = arith.index_castui %address : index to i64
    %own_from_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
    %own_from = arith.index_castui %own_from_bits : i64 to index
    %place = affine.apply affine_map<()[tile, own_place] -> (tile + own_place)>()[%tile, %own_place]
    %place_2 = arith.index_castui %place : index to i32
    %own_to_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %place_2 : (i32) -> i32
    %own_to = arith.index_castui %own_to_bits : i32 to index
    %ahead = affine.apply affine_map<()[own_m] -> (4096 - own_m)>()[%own_m]
    scf.if %aligned {
      scf.for %piece = %c0 to %c16 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 1)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c256 : index
        %inside_1 = arith.cmpi slt, %start, %c64 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 32768)>()[%own_to, %pass, %panel]
          %from = affine.apply affine_map<()[own_from, pass, stride2, panel] -> (own_from + pass * 32 * stride2 + panel * 128)>()[%own_from, %pass, %stride2, %panel]
          // What lies past the end is not read, and becomes zero.
          %gone = affine.apply affine_map<()[pass] -> (pass * 16)>()[%pass]
          %to_3 = arith.index_castui %to : index to i32
          %from_4 = arith.index_castui %from : index to i64
          %ahead_5 = arith.index_castui %ahead : index to i32
          %gone_6 = arith.index_castui %gone : index to i32
          llvm.inline_asm has_side_effects "{ .reg .pred past; setp.le.s32 past, $2, $3; cp.async.cg.shared.global.L2::128B [$0], [$1], 16, past; }", "r,l,r,n,~{memory}" %to_3, %from_4, %ahead_5, %gone_6 : (i32, i64, i32, i32) -> ()
        }
      } {unroll_loop}
      %full_7 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_7 : (i32) -> ()
    } else {
      // Lines that are not aligned to 16 bytes pass through registers.
      scf.for %piece = %c0 to %c16 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 1)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c256 : index
        %inside_1 = arith.cmpi slt, %start, %c64 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 32768)>()[%own_to, %pass, %panel]
          %m = affine.apply affine_map<()[line, first] -> (line + first)>()[%line, %first]
          %k1 = affine.apply affine_map<()[start] -> (start)>()[%start]
          %elements = util.call @attention_vt_2x10x4096x64x64x77_f16_read_query(%batch, %m, %k1, %query) : (index, index, index, tensor<2x10x4096x64xf16>) -> (vector<8xf16>)
          %words = vector.bitcast %elements : vector<8xf16> to vector<4xi32>
          %word:4 = vector.to_elements %words : vector<4xi32>
          %to_8 = arith.index_castui %to : index to i32
          llvm.inline_asm has_side_effects "st.shared.v4.b32 [$0], {$1, $2, $3, $4};", "r,r,r,r,r,~{memory}" %to_8, %word#0, %word#1, %word#2, %word#3 : (i32, i32, i32, i32, i32) -> ()
        }
      }
      %full_9 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_9 : (i32) -> ()
    }
    util.return
  }

  // Waits until the tile with this number has arrived, and returns its address.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_await_query(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x77_f16_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x77_f16_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_release_query(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x77_f16_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x77_f16_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_key_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 65536 + number mod 4 * 6144)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 122912 + number mod 4 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 4 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_place_key(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 6144)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_read_key(%batch: index, %line: index, %start: index, %key: tensor<2x10x77x64xf16>) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line] -> (line, 77 - 1)>()[%line]
    %first = affine.min affine_map<()[start] -> (start, 64 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[batch] -> (batch floordiv 10)>()[%batch]
    %at1 = affine.apply affine_map<()[batch] -> (batch mod 10)>()[%batch]
    %at2 = affine.apply affine_map<()[near] -> (near)>()[%near]
    %at3 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %key[%at0, %at1, %at2, %at3], %unused {in_bounds = [true]} : tensor<2x10x77x64xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_copy_key(%number: index, %batch: index, %first: index, %key: tensor<2x10x77x64xf16>, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c48 = arith.constant 48 : index
    %c64 = arith.constant 64 : index
    %buffer = bufferization.to_buffer %key read_only : tensor<2x10x77x64xf16> to memref<2x10x77x64xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:4, %stride0, %stride1, %stride2, %stride3 = memref.extract_strided_metadata %buffer
        : memref<2x10x77x64xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %aligned_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %aligned_0 = arith.cmpi eq, %aligned_0_left, %c0 : index
    %aligned_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %aligned_1 = arith.cmpi eq, %aligned_1_left, %c0 : index
    %aligned_to_1 = arith.andi %aligned_0, %aligned_1 : i1
    %aligned_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %aligned_2 = arith.cmpi eq, %aligned_2_left, %c0 : index
    %aligned_to_2 = arith.andi %aligned_to_1, %aligned_2 : i1
    %aligned_3_left = affine.apply affine_map<()[stride2] -> (stride2 mod 8)>()[%stride2]
    %aligned_3 = arith.cmpi eq, %aligned_3_left, %c0 : index
    %aligned_to_3 = arith.andi %aligned_to_2, %aligned_3 : i1
    %aligned_4 = arith.cmpi eq, %stride3, %c1 : index
    %aligned = arith.andi %aligned_to_3, %aligned_4 : i1
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x77_f16_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_vt_2x10x4096x64x64x77_f16_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_vt_2x10x4096x64x64x77_f16_place_key(%own_line, %own_chunk) : (index, index) -> (index)
    %own_k2 = affine.apply affine_map<()[own_line, first] -> (own_line + first)>()[%own_line, %first]
    %own_k1 = affine.apply affine_map<()[own_chunk] -> (own_chunk * 8)>()[%own_chunk]
    %address = affine.apply affine_map<()[pointer, offset, batch, stride0, stride1, own_k2, stride2, own_k1, stride3] -> (pointer + (offset + (batch floordiv 10) * stride0 + (batch mod 10) * stride1 + (own_k2) * stride2 + (own_k1) * stride3) * 2)>()[%pointer, %offset, %batch, %stride0, %stride1, %own_k2, %stride2, %own_k1, %stride3]
    // A move hides how these came about, so that each copy adds a constant and takes no register of its own.
    %address_1 = arith.index_castui %address : index to i64
    %own_from_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
    %own_from = arith.index_castui %own_from_bits : i64 to index
    %place = affine.apply affine_map<()[tile, own_place] -> (tile + own_place)>()[%tile, %own_place]
    %place_2 = arith.index_castui %place : index to i32
    %own_to_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %place_2 : (i32) -> i32
    %own_to = arith.index_castui %own_to_bits : i32 to index
    %ahead = affine.apply affine_map<()[own_k2] -> (77 - own_k2)>()[%own_k2]
    scf.if %aligned {
      scf.for %piece = %c0 to %c3 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 1)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c48 : index
        %inside_1 = arith.cmpi slt, %start, %c64 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 6144)>()[%own_to, %pass, %panel]
          %from = affine.apply affine_map<()[own_from, pass, stride2, panel] -> (own_from + pass * 32 * stride2 + panel * 128)>()[%own_from, %pass, %stride2, %panel]
          // What lies past the end is not read, and becomes zero.
          %gone = affine.apply affine_map<()[pass] -> (pass * 16)>()[%pass]
          %to_3 = arith.index_castui %to : index to i32
          %from_4 = arith.index_castui %from : index to i64
          %ahead_5 = arith.index_castui %ahead : index to i32
          %gone_6 = arith.index_castui %gone : index to i32
          llvm.inline_asm has_side_effects "{ .reg .pred past; setp.le.s32 past, $2, $3; cp.async.cg.shared.global.L2::128B [$0], [$1], 16, past; }", "r,l,r,n,~{memory}" %to_3, %from_4, %ahead_5, %gone_6 : (i32, i64, i32, i32) -> ()
        }
      } {unroll_loop}
      %full_7 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_7 : (i32) -> ()
    } else {
      // Lines that are not aligned to 16 bytes pass through registers.
      scf.for %piece = %c0 to %c3 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 1)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c48 : index
        %inside_1 = arith.cmpi slt, %start, %c64 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 6144)>()[%own_to, %pass, %panel]
          %k2 = affine.apply affine_map<()[line, first] -> (line + first)>()[%line, %first]
          %k1 = affine.apply affine_map<()[start] -> (start)>()[%start]
          %elements = util.call @attention_vt_2x10x4096x64x64x77_f16_read_key(%batch, %k2, %k1, %key) : (index, index, index, tensor<2x10x77x64xf16>) -> (vector<8xf16>)
          %words = vector.bitcast %elements : vector<8xf16> to vector<4xi32>
          %word:4 = vector.to_elements %words : vector<4xi32>
          %to_8 = arith.index_castui %to : index to i32
          llvm.inline_asm has_side_effects "st.shared.v4.b32 [$0], {$1, $2, $3, $4};", "r,r,r,r,r,~{memory}" %to_8, %word#0, %word#1, %word#2, %word#3 : (i32, i32, i32, i32, i32) -> ()
        }
      }
      %full_9 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_9 : (i32) -> ()
    }
    util.return
  }

  // Waits until the tile with this number has arrived, and returns its address.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_await_key(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x77_f16_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x77_f16_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_release_key(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x77_f16_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x77_f16_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_value_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 90112 + number mod 4 * 8192)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 122976 + number mod 4 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 4 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_place_value(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 8192)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_read_value(%batch: index, %line: index, %start: index, %value: tensor<2x10x64x77xf16>) -> (vector<8xf16>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %near = affine.min affine_map<()[line] -> (line, 64 - 1)>()[%line]
    %blank = ub.poison : vector<8xf16>
    %elements = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %blank) -> (vector<8xf16>) {
      %first = affine.min affine_map<()[start, i] -> (start + i, 77 - 1)>()[%start, %i]
      %at0 = affine.apply affine_map<()[batch] -> (batch floordiv 10)>()[%batch]
      %at1 = affine.apply affine_map<()[batch] -> (batch mod 10)>()[%batch]
      %at2 = affine.apply affine_map<()[near] -> (near)>()[%near]
      %at3 = affine.apply affine_map<()[first] -> (first)>()[%first]
      %element = tensor.extract %value[%at0, %at1, %at2, %at3] : tensor<2x10x64x77xf16>
      %more = vector.insert %element, %so_far[%i] : f16 into vector<8xf16>
      scf.yield %more : vector<8xf16>
    } {unroll_loop}
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_copy_value(%number: index, %batch: index, %first: index, %value: tensor<2x10x64x77xf16>, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c48 = arith.constant 48 : index
    %c64 = arith.constant 64 : index
    %buffer = bufferization.to_buffer %value read_only : tensor<2x10x64x77xf16> to memref<2x10x64x77xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:4, %stride0, %stride1, %stride2, %stride3 = memref.extract_strided_metadata %buffer
        : memref<2x10x64x77xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %aligned_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %aligned_0 = arith.cmpi eq, %aligned_0_left, %c0 : index
    %aligned_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %aligned_1 = arith.cmpi eq, %aligned_1_left, %c0 : index
    %aligned_to_1 = arith.andi %aligned_0, %aligned_1 : i1
    %aligned_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %aligned_2 = arith.cmpi eq, %aligned_2_left, %c0 : index
    %aligned_to_2 = arith.andi %aligned_to_1, %aligned_2 : i1
    %aligned_3_left = affine.apply affine_map<()[stride2] -> (stride2 mod 8)>()[%stride2]
    %aligned_3 = arith.cmpi eq, %aligned_3_left, %c0 : index
    %aligned_to_3 = arith.andi %aligned_to_2, %aligned_3 : i1
    %aligned_4 = arith.cmpi eq, %stride3, %c1 : index
    %aligned_to_4 = arith.andi %aligned_to_3, %aligned_4 : i1
    %aligned_5_left = affine.apply affine_map<()[] -> (77 mod 8)>()[]
    %aligned_5 = arith.cmpi eq, %aligned_5_left, %c0 : index
    %aligned = arith.andi %aligned_to_4, %aligned_5 : i1
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x77_f16_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_vt_2x10x4096x64x64x77_f16_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_vt_2x10x4096x64x64x77_f16_place_value(%own_line, %own_chunk) : (index, index) -> (index)
    %own_n = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %own_k2 = affine.apply affine_map<()[own_chunk, first] -> (own_chunk * 8 + first)>()[%own_chunk, %first]
    %address = affine.apply affine_map<()[pointer, offset, batch, stride0, stride1, own_n, stride2, own_k2, stride3] -> (pointer + (offset + (batch floordiv 10) * stride0 + (batch mod 10) * stride1 + (own_n) * stride2 + (own_k2) * stride3) * 2)>()[%pointer, %offset, %batch, %stride0, %stride1, %own_n, %stride2, %own_k2, %stride3]
    // A move hides how these came about, so that each copy adds a constant and takes no register of its own.
    %address_1 = arith.index_castui %address : index to i64
    %own_from_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
    %own_from = arith.index_castui %own_from_bits : i64 to index
    %place = affine.apply affine_map<()[tile, own_place] -> (tile + own_place)>()[%tile, %own_place]
    %place_2 = arith.index_castui %place : index to i32
    %own_to_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %place_2 : (i32) -> i32
    %own_to = arith.index_castui %own_to_bits : i32 to index
    %ahead = affine.apply affine_map<()[own_k2] -> (77 - own_k2)>()[%own_k2]
    scf.if %aligned {
      scf.for %piece = %c0 to %c4 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 1)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c64 : index
        %inside_1 = arith.cmpi slt, %start, %c48 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 8192)>()[%own_to, %pass, %panel]
          %from = affine.apply affine_map<()[own_from, pass, stride2, panel] -> (own_from + pass * 32 * stride2 + panel * 128)>()[%own_from, %pass, %stride2, %panel]
          // What lies past the end is not read, and becomes zero.
          %gone = affine.apply affine_map<()[panel] -> (panel * 64)>()[%panel]
          %to_3 = arith.index_castui %to : index to i32
          %from_4 = arith.index_castui %from : index to i64
          %ahead_5 = arith.index_castui %ahead : index to i32
          %gone_6 = arith.index_castui %gone : index to i32
          llvm.inline_asm has_side_effects "{ .reg .pred past; setp.le.s32 past, $2, $3; cp.async.cg.shared.global.L2::128B [$0], [$1], 16, past; }", "r,l,r,n,~{memory}" %to_3, %from_4, %ahead_5, %gone_6 : (i32, i64, i32, i32) -> ()
        }
      } {unroll_loop}
      %full_7 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_7 : (i32) -> ()
    } else {
      // Lines that are not aligned to 16 bytes pass through registers.
      scf.for %piece = %c0 to %c4 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 1)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c64 : index
        %inside_1 = arith.cmpi slt, %start, %c48 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 8192)>()[%own_to, %pass, %panel]
          %n = affine.apply affine_map<()[line] -> (line)>()[%line]
          %k2 = affine.apply affine_map<()[start, first] -> (start + first)>()[%start, %first]
          %elements = util.call @attention_vt_2x10x4096x64x64x77_f16_read_value(%batch, %n, %k2, %value) : (index, index, index, tensor<2x10x64x77xf16>) -> (vector<8xf16>)
          %words = vector.bitcast %elements : vector<8xf16> to vector<4xi32>
          %word:4 = vector.to_elements %words : vector<4xi32>
          %to_8 = arith.index_castui %to : index to i32
          llvm.inline_asm has_side_effects "st.shared.v4.b32 [$0], {$1, $2, $3, $4};", "r,r,r,r,r,~{memory}" %to_8, %word#0, %word#1, %word#2, %word#3 : (i32, i32, i32, i32, i32) -> ()
        }
      }
      %full_9 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_9 : (i32) -> ()
    }
    util.return
  }

  // Waits until the tile with this number has arrived, and returns its address.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_await_value(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x77_f16_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x77_f16_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_release_value(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_vt_2x10x4096x64x64x77_f16_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_vt_2x10x4096x64x64x77_f16_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_produce(%query: tensor<2x10x4096x64xf16>, %key: tensor<2x10x77x64xf16>, %value: tensor<2x10x64x77xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @attention_vt_2x10x4096x64x64x77_f16_rounds(%workgroup, %grid) : (index, index) -> (index)
    %all = scf.for %round = %c0 to %rounds step %c1 iter_args(%copied = %c0) -> (index) {
      %batch, %origin, %position, %height = util.call @attention_vt_2x10x4096x64x64x77_f16_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index)
      %first, %end, %limit = util.call @attention_vt_2x10x4096x64x64x77_f16_steps(%position) : (index) -> (index, index, index)
      %m = affine.apply affine_map<()[origin, position] -> (origin + position)>()[%origin, %position]
      scf.for %step = %first to %end step %c1 {
        %count = affine.apply affine_map<()[copied, step, first] -> (copied + step - first)>()[%copied, %step, %first]
        %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
        %start = affine.apply affine_map<()[step] -> (step * 48)>()[%step]
        util.call @attention_vt_2x10x4096x64x64x77_f16_copy_key(%number, %batch, %start, %key, %thread, %shared) : (index, index, index, tensor<2x10x77x64xf16>, index, index) -> ()
        // The slot of the queries is the last to come free, so the first keys go ahead of them.
        %opening = arith.cmpi eq, %step, %first : index
        scf.if %opening {
          util.call @attention_vt_2x10x4096x64x64x77_f16_copy_query(%round, %batch, %m, %query, %thread, %shared) : (index, index, index, tensor<2x10x4096x64xf16>, index, index) -> ()
        }
        util.call @attention_vt_2x10x4096x64x64x77_f16_copy_value(%number, %batch, %start, %value, %thread, %shared) : (index, index, index, tensor<2x10x64x77xf16>, index, index) -> ()
      }
      %more = affine.apply affine_map<()[copied, end, first] -> (copied + end - first)>()[%copied, %end, %first]
      scf.yield %more : index
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // Starts the product of the queries with a tile of keys.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_start_scores(%queries: index, %keys: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c4 step %c1 {
      %right = affine.apply affine_map<()[keys, i] -> (keys floordiv 16 mod 16384 + i * 32 floordiv 128 * 384 + i * 2 mod 8 + 65536)>()[%keys, %i]
      %adds = affine.min affine_map<()[i] -> (i, 1)>()[%i]
      %left = affine.apply affine_map<()[queries, warpgroup, i] -> (queries floordiv 16 mod 16384 + warpgroup * 512 + i * 32 floordiv 128 * 2048 + i * 2 mod 8 + 65536)>()[%queries, %warpgroup, %i]
      %right_1 = arith.index_castui %right : index to i32
      %adds_2 = arith.index_castui %adds : index to i32
      %left_3 = arith.index_castui %left : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$2, 0x40000040}; mov.b64 right, {$0, 0x40000040}; wgmma.mma_async.sync.aligned.m64n48k16.f32.f16.f16 {score0, score1, score2, score3, score4, score5, score6, score7, score8, score9, score10, score11, score12, score13, score14, score15, score16, score17, score18, score19, score20, score21, score22, score23}, left, right, $1, 1, 1, 0, 0; }", "r,n,r,~{memory}" %right_1, %adds_2, %left_3 : (i32, i32, i32) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // Starts adding the product of the weights with a tile of values to the sums.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_start_sums(%values: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c3 step %c1 {
      %right = affine.apply affine_map<()[values, i] -> (values floordiv 16 mod 16384 + i * 32 floordiv 128 * 512 + i * 2 mod 8 + 65536)>()[%values, %i]
      %quarter0 = affine.apply affine_map<()[i] -> (i * 4 + 0)>()[%i]
      %quarter1 = affine.apply affine_map<()[i] -> (i * 4 + 1)>()[%i]
      %quarter2 = affine.apply affine_map<()[i] -> (i * 4 + 2)>()[%i]
      %quarter3 = affine.apply affine_map<()[i] -> (i * 4 + 3)>()[%i]
      %right_1 = arith.index_castui %right : index to i32
      %quarter0_2 = arith.index_castui %quarter0 : index to i32
      %quarter1_3 = arith.index_castui %quarter1 : index to i32
      %quarter2_4 = arith.index_castui %quarter2 : index to i32
      %quarter3_5 = arith.index_castui %quarter3 : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 right; mov.b64 right, {$0, 0x40000040}; wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31}, {weight$1, weight$2, weight$3, weight$4}, right, 1, 1, 1, 0; }", "r,n,n,n,n,~{memory}" %right_1, %quarter0_2, %quarter1_3, %quarter2_4, %quarter3_5 : (i32, i32, i32, i32, i32) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // In the registers, pairs of columns of the lane's two rows take turns.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_scores() -> (vector<2x12xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c24 = arith.constant 24 : index
    %blank = ub.poison : vector<2x12xf32>
    %all = scf.for %i = %c0 to %c24 step %c1 iter_args(%so_far = %blank) -> (vector<2x12xf32>) {
      %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
      %column = affine.apply affine_map<()[i] -> (i floordiv 4 * 2 + i mod 2)>()[%i]
      %i_1 = arith.index_castui %i : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, score$1;", "=f,n" %i_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%row, %column] : f32 into vector<2x12xf32>
      scf.yield %more : vector<2x12xf32>
    } {unroll_loop}
    util.return %all : vector<2x12xf32>
  }

  // In the registers, pairs of columns of the lane's two rows take turns.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_sums() -> (vector<2x16xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %blank = ub.poison : vector<2x16xf32>
    %all = scf.for %i = %c0 to %c32 step %c1 iter_args(%so_far = %blank) -> (vector<2x16xf32>) {
      %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
      %column = affine.apply affine_map<()[i] -> (i floordiv 4 * 2 + i mod 2)>()[%i]
      %i_1 = arith.index_castui %i : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, sum$1;", "=f,n" %i_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%row, %column] : f32 into vector<2x16xf32>
      scf.yield %more : vector<2x16xf32>
    } {unroll_loop}
    util.return %all : vector<2x16xf32>
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_shrink_sums(%factors: vector<2xf32>, %moved: i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    scf.if %moved {
      scf.for %i = %c0 to %c32 step %c1 {
        %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
        %shrink = vector.extract %factors[%row] : f32 from vector<2xf32>
        %i_1 = arith.index_castui %i : index to i32
        llvm.inline_asm has_side_effects "mul.f32 sum$0, sum$0, $1;", "n,f,~{memory}" %i_1, %shrink : (i32, f32) -> ()
      } {unroll_loop}
    }
    util.return
  }

  // The warpgroups start their products in turns, so that one's softmax meets another's products.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_await_turn(%warpgroup: index) {
    %barrier = affine.apply affine_map<()[warpgroup] -> (warpgroup + 1)>()[%warpgroup]
    %barrier_1 = arith.index_castui %barrier : index to i32
    llvm.inline_asm has_side_effects "bar.sync $0, 256;", "r,~{memory}" %barrier_1 : (i32) -> ()
    util.return
  }

  util.func private @attention_vt_2x10x4096x64x64x77_f16_pass_turn(%warpgroup: index) {
    %barrier = affine.apply affine_map<()[warpgroup] -> ((warpgroup + 1) mod 4 + 1)>()[%warpgroup]
    %barrier_1 = arith.index_castui %barrier : index to i32
    llvm.inline_asm has_side_effects "bar.arrive $0, 256;", "r,~{memory}" %barrier_1 : (i32) -> ()
    util.return
  }

  // Walks the keys of one item, and returns each row's maximum and sum. `%taken` steps came before it.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_walk(%round: index, %batch: index, %origin: index, %position: index, %height: index, %taken: index, %first: index, %count: index, %limit: index, %factor: f32, %thread: index, %lane_key: index, %shared: index, %warpgroup: index) -> (vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %no_max, %no_sum = util.call @attention_vt_2x10x4096x64x64x77_f16_start() : () -> (vector<2xf32>, vector<2xf32>)
    %queries = util.call @attention_vt_2x10x4096x64x64x77_f16_await_query(%round, %shared) : (index, index) -> (index)
    %opening = affine.apply affine_map<()[first] -> (first * 48)>()[%first]
    %first_keys = util.call @attention_vt_2x10x4096x64x64x77_f16_await_key(%taken, %shared) : (index, index) -> (index)
    util.call @attention_vt_2x10x4096x64x64x77_f16_start_scores(%queries, %first_keys, %warpgroup) : (index, index, index) -> ()
    llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
    util.call @attention_vt_2x10x4096x64x64x77_f16_release_key(%taken, %thread, %shared) : (index, index, index) -> ()
    %first_products = util.call @attention_vt_2x10x4096x64x64x77_f16_scores() : () -> (vector<2x12xf32>)
    %first_weights, %first_max, %first_sum, %no_shrink, %always = util.call @attention_vt_2x10x4096x64x64x77_f16_weigh(%first_products, %no_max, %no_sum, %position, %opening, %limit, %c0, %factor, %lane_key) : (vector<2x12xf32>, vector<2xf32>, vector<2xf32>, index, index, index, index, f32, index) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1)

    // Each step starts its scores together with the sums of the step before.
    %last_max, %last_sum = scf.for %done = %c1 to %count step %c1 iter_args(%max = %first_max, %sum = %first_sum) -> (vector<2xf32>, vector<2xf32>) {
      %number = affine.apply affine_map<()[taken, done] -> (taken + done)>()[%taken, %done]
      %previous = affine.apply affine_map<()[number] -> (number - 1)>()[%number]
      %start = affine.apply affine_map<()[first, done] -> ((first + done) * 48)>()[%first, %done]
      %values = util.call @attention_vt_2x10x4096x64x64x77_f16_await_value(%previous, %shared) : (index, index) -> (index)
      %keys = util.call @attention_vt_2x10x4096x64x64x77_f16_await_key(%number, %shared) : (index, index) -> (index)
      util.call @attention_vt_2x10x4096x64x64x77_f16_await_turn(%warpgroup) : (index) -> ()
      util.call @attention_vt_2x10x4096x64x64x77_f16_start_scores(%queries, %keys, %warpgroup) : (index, index, index) -> ()
      util.call @attention_vt_2x10x4096x64x64x77_f16_start_sums(%values) : (index) -> ()
      util.call @attention_vt_2x10x4096x64x64x77_f16_pass_turn(%warpgroup) : (index) -> ()
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
      util.call @attention_vt_2x10x4096x64x64x77_f16_release_value(%previous, %thread, %shared) : (index, index, index) -> ()
      util.call @attention_vt_2x10x4096x64x64x77_f16_release_key(%number, %thread, %shared) : (index, index, index) -> ()
      %products = util.call @attention_vt_2x10x4096x64x64x77_f16_scores() : () -> (vector<2x12xf32>)
      %weights, %new_max, %new_sum, %shrink, %moved = util.call @attention_vt_2x10x4096x64x64x77_f16_weigh(%products, %max, %sum, %position, %start, %limit, %done, %factor, %lane_key) : (vector<2x12xf32>, vector<2xf32>, vector<2xf32>, index, index, index, index, f32, index) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1)
      util.call @attention_vt_2x10x4096x64x64x77_f16_shrink_sums(%shrink, %moved) : (vector<2xf32>, i1) -> ()
      scf.yield %new_max, %new_sum : vector<2xf32>, vector<2xf32>
    }
    util.call @attention_vt_2x10x4096x64x64x77_f16_release_query(%round, %thread, %shared) : (index, index, index) -> ()
    %last = affine.apply affine_map<()[taken, count] -> (taken + count - 1)>()[%taken, %count]
    %last_values = util.call @attention_vt_2x10x4096x64x64x77_f16_await_value(%last, %shared) : (index, index) -> (index)
    util.call @attention_vt_2x10x4096x64x64x77_f16_start_sums(%last_values) : (index) -> ()
    llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
    util.call @attention_vt_2x10x4096x64x64x77_f16_release_value(%last, %thread, %shared) : (index, index, index) -> ()
    util.return %last_max, %last_sum : vector<2xf32>, vector<2xf32>
  }

  // A warpgroup with no queries in this item only keeps the others going.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_idle(%round: index, %taken: index, %count: index, %thread: index, %shared: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %queries = util.call @attention_vt_2x10x4096x64x64x77_f16_await_query(%round, %shared) : (index, index) -> (index)
    util.call @attention_vt_2x10x4096x64x64x77_f16_release_query(%round, %thread, %shared) : (index, index, index) -> ()
    scf.for %done = %c0 to %count step %c1 {
      %number = affine.apply affine_map<()[taken, done] -> (taken + done)>()[%taken, %done]
      %keys = util.call @attention_vt_2x10x4096x64x64x77_f16_await_key(%number, %shared) : (index, index) -> (index)
      util.call @attention_vt_2x10x4096x64x64x77_f16_release_key(%number, %thread, %shared) : (index, index, index) -> ()
      %in_turns = arith.cmpi slt, %c0, %done : index
      scf.if %in_turns {
        util.call @attention_vt_2x10x4096x64x64x77_f16_await_turn(%warpgroup) : (index) -> ()
        util.call @attention_vt_2x10x4096x64x64x77_f16_pass_turn(%warpgroup) : (index) -> ()
      }
      %values = util.call @attention_vt_2x10x4096x64x64x77_f16_await_value(%number, %shared) : (index, index) -> (index)
      util.call @attention_vt_2x10x4096x64x64x77_f16_release_value(%number, %thread, %shared) : (index, index, index) -> ()
    }
    util.return
  }

  // The weighted sums of the values for one item, with each row's maximum and sum.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_attend(%round: index, %batch: index, %origin: index, %position: index, %height: index, %factor: f32, %thread: index, %lane_key: index, %shared: index, %warpgroup: index) -> (vector<2x16xf32>, vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %first, %end, %limit = util.call @attention_vt_2x10x4096x64x64x77_f16_steps(%position) : (index) -> (index, index, index)
    %count = affine.apply affine_map<()[end, first] -> (end - first)>()[%end, %first]
    %taken_bits = llvm.inline_asm has_side_effects "mov.u32 $0, taken;", "=r" : () -> i32
    %taken = arith.index_castui %taken_bits : i32 to index
    %count_1 = arith.index_castui %count : index to i32
    llvm.inline_asm has_side_effects "add.u32 taken, taken, $0;", "r,~{memory}" %count_1 : (i32) -> ()
    scf.for %i = %c0 to %c32 step %c1 {
      %i_2 = arith.index_castui %i : index to i32
      llvm.inline_asm has_side_effects "mov.f32 sum$0, 0.0;", "n,~{memory}" %i_2 : (i32) -> ()
    } {unroll_loop}
    %has_queries_left = affine.apply affine_map<()[warpgroup] -> (warpgroup * 64)>()[%warpgroup]
    %has_queries = arith.cmpi slt, %has_queries_left, %height : index
    %last_max, %last_sum = scf.if %has_queries -> (vector<2xf32>, vector<2xf32>) {
      %max, %sum = util.call @attention_vt_2x10x4096x64x64x77_f16_walk(%round, %batch, %origin, %position, %height, %taken, %first, %count, %limit, %factor, %thread, %lane_key, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index, f32, index, index, index, index) -> (vector<2xf32>, vector<2xf32>)
      scf.yield %max, %sum : vector<2xf32>, vector<2xf32>
    } else {
      util.call @attention_vt_2x10x4096x64x64x77_f16_idle(%round, %taken, %count, %thread, %shared, %warpgroup) : (index, index, index, index, index, index) -> ()
      %max, %sum = util.call @attention_vt_2x10x4096x64x64x77_f16_start() : () -> (vector<2xf32>, vector<2xf32>)
      scf.yield %max, %sum : vector<2xf32>, vector<2xf32>
    }
    %sums = util.call @attention_vt_2x10x4096x64x64x77_f16_sums() : () -> (vector<2x16xf32>)
    util.return %sums, %last_max, %last_sum : vector<2x16xf32>, vector<2xf32>, vector<2xf32>
  }

  // Neighbouring lanes swap pairs of columns, so that four lanes store whole sectors of 32 bytes.
  util.func private @attention_vt_2x10x4096x64x64x77_f16_runs_of_four(%rows: vector<2x16xf32>, %thread: index) -> (vector<2x4x4xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %pairs = vector.shape_cast %rows : vector<2x16xf32> to vector<2x4x4xf32>
    %odd_left = affine.apply affine_map<()[thread] -> (thread mod 2)>()[%thread]
    %odd = arith.cmpi eq, %odd_left, %c1 : index
    %next = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %runs = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %pairs) -> (vector<2x4x4xf32>) {
      %row = affine.apply affine_map<()[i] -> (i mod 2)>()[%i]
      %run = affine.apply affine_map<()[i] -> (i floordiv 2)>()[%i]
      %four = vector.extract %pairs[%row, %run] : vector<4xf32> from vector<2x4x4xf32>
      %own:4 = vector.to_elements %four : vector<4xf32>
      %given0 = arith.select %odd, %own#0, %own#2 : f32
      %got0, %valid0 = gpu.shuffle xor %given0, %next, %width : f32
      %given1 = arith.select %odd, %own#1, %own#3 : f32
      %got1, %valid1 = gpu.shuffle xor %given1, %next, %width : f32
      %if_even = vector.from_elements %own#0, %own#1, %got0, %got1 : vector<4xf32>
      %if_odd = vector.from_elements %got0, %got1, %own#2, %own#3 : vector<4xf32>
      %swapped = arith.select %odd, %if_odd, %if_even : vector<4xf32>
      %more = vector.insert %swapped, %so_far[%row, %run] : vector<4xf32> into vector<2x4x4xf32>
      scf.yield %more : vector<2x4x4xf32>
    } {unroll_loop}
    util.return %runs : vector<2x4x4xf32>
  }

  // The whole kernel. It returns the result already divided by the sum, and ones in place of the sum.
  util.func public @attention_vt_2x10x4096x64x64x77_f16_kernel(%query: tensor<2x10x4096x64xf16>, %key: tensor<2x10x77x64xf16>, %value: tensor<2x10x64x77xf16>, %factor: f32) -> (tensor<2x10x4096x64xf32>, tensor<2x10x4096xf32>, tensor<2x10x4096xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c10 = arith.constant 10 : index
    %thread = gpu.thread_id x upper_bound 640
    %workgroup = hal.interface.workgroup.id[0] upper_bound 132 : index
    %grid = affine.min affine_map<()[] -> (380, 132)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 score<24>, sum<32>; .reg .b32 weight<12>, taken; mov.u32 taken, 0;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<124064xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<124064xi8, #gpu.address_space<workgroup>> -> index
    %pointer_1 = arith.index_castui %pointer : index to i32
    %blocks_bits = llvm.inline_asm has_side_effects "{ .reg .u32 past; add.u32 past, $1, 1023; shr.u32 $0, past, 10; }", "=r,r" %pointer_1 : (i32) -> i32
    %blocks = arith.index_castui %blocks_bits : i32 to index
    %bounded = util.assume.int %blocks<umin = 0, umax = 2097151> : index
    %shared = affine.apply affine_map<()[bounded] -> (bounded * 1024)>()[%bounded]
    %part = affine.apply affine_map<()[workgroup] -> (workgroup mod 1)>()[%workgroup]
    %sets_barriers = arith.cmpi eq, %thread, %c0 : index
    scf.if %sets_barriers {
      // Every copying thread fills a slot, and one lane of each warp that reads it frees it.
      scf.for %slot = %c0 to %c10 step %c1 {
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 122880 + slot * 16)>()[%shared, %slot]
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "mbarrier.init.shared::cta.b64 [$0], 128; mbarrier.init.shared::cta.b64 [$0 + 8], 16;", "r,~{memory}" %full_2 : (i32) -> ()
      } {unroll_loop}
    }
    llvm.inline_asm has_side_effects "bar.sync 0;", "~{memory}" : () -> ()

    // The shuffle tells the assembler that all lanes have the same value.
    %own_warp = affine.apply affine_map<()[thread] -> (thread floordiv 32)>()[%thread]
    %own_warp_3 = arith.index_castui %own_warp : index to i32
    %same_warp_bits = llvm.inline_asm has_side_effects "shfl.sync.idx.b32 $0, $1, 0, 31, -1;", "=r,r" %own_warp_3 : (i32) -> i32
    %same_warp = arith.index_castui %same_warp_bits : i32 to index
    %warp = util.assume.int %same_warp<umin = 0, umax = 19> : index
    %copies = arith.cmpi slt, %warp, %c4 : index
    scf.if %copies {
      llvm.inline_asm has_side_effects "setmaxnreg.dec.sync.aligned.u32 32;", "~{memory}" : () -> ()
      util.call @attention_vt_2x10x4096x64x64x77_f16_produce(%query, %key, %value, %thread, %workgroup, %grid, %shared) : (tensor<2x10x4096x64xf16>, tensor<2x10x77x64xf16>, tensor<2x10x64x77xf16>, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
    llvm.inline_asm has_side_effects "setmaxnreg.inc.sync.aligned.u32 112;", "~{memory}" : () -> ()
    %computing_warp = affine.apply affine_map<()[warp] -> (warp - 4)>()[%warp]
    %subgroup = util.assume.int %computing_warp<umin = 0, umax = 15> : index
    %warpgroup = affine.apply affine_map<()[subgroup] -> (subgroup floordiv 4)>()[%subgroup]
    %subgroup_row = affine.apply affine_map<()[subgroup] -> (subgroup * 16)>()[%subgroup]
    %lane_row = affine.apply affine_map<()[subgroup_row, thread] -> (subgroup_row + thread mod 32 floordiv 4)>()[%subgroup_row, %thread]
    %lane_key = affine.apply affine_map<()[thread] -> (thread mod 4 * 2)>()[%thread]
    // Behind a move, the column is plainly a multiple of four, and LLVM keeps the stores whole.
    %own_quad = affine.apply affine_map<()[thread] -> (thread mod 2 * 2 + thread floordiv 2 mod 2)>()[%thread]
    %own_quad_4 = arith.index_castui %own_quad : index to i64
    %quad_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %own_quad_4 : (i64) -> i64
    %quad = arith.index_castui %quad_bits : i64 to index
    %lane_column = affine.apply affine_map<()[quad] -> (quad * 4)>()[%quad]
    %passes_first_turn = arith.cmpi eq, %warpgroup, %c3 : index
    scf.if %passes_first_turn {
      util.call @attention_vt_2x10x4096x64x64x77_f16_pass_turn(%warpgroup) : (index) -> ()
    }

    // These stay hidden until the consumers have moved into the loops below.
    %one = util.optimization_barrier %c1 : index
    %zero = affine.apply affine_map<()[one] -> (one - 1)>()[%one]
    %rounds = util.call @attention_vt_2x10x4096x64x64x77_f16_rounds(%workgroup, %grid) : (index, index) -> (index)
    %empty = tensor.empty() : tensor<2x10x4096x64xf32>
    %output = scf.for %round = %c0 to %rounds step %one iter_args(%by_round = %empty) -> (tensor<2x10x4096x64xf32>) {
      %batch, %origin, %position, %height = util.call @attention_vt_2x10x4096x64x64x77_f16_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index)
      %sums, %max, %sum = util.call @attention_vt_2x10x4096x64x64x77_f16_attend(%round, %batch, %origin, %position, %height, %factor, %thread, %lane_key, %shared, %warpgroup) : (index, index, index, index, index, f32, index, index, index, index) -> (vector<2x16xf32>, vector<2xf32>, vector<2xf32>)
      %normalised = util.call @attention_vt_2x10x4096x64x64x77_f16_normalise(%sums, %sum) : (vector<2x16xf32>, vector<2xf32>) -> (vector<2x16xf32>)
      %runs = util.call @attention_vt_2x10x4096x64x64x77_f16_runs_of_four(%normalised, %thread) : (vector<2x16xf32>, index) -> (vector<2x4x4xf32>)
      %item_done = scf.for %row = %c0 to %c2 step %one iter_args(%by_row = %by_round) -> (tensor<2x10x4096x64xf32>) {
        %m = affine.apply affine_map<()[origin, position, lane_row, row] -> (origin + position + lane_row + row * 8)>()[%origin, %position, %lane_row, %row]
        // This loop runs once if the lane has a row to store.
        %has_row_left = affine.apply affine_map<()[lane_row, row] -> (lane_row + row * 8)>()[%lane_row, %row]
        %has_row = arith.cmpi slt, %has_row_left, %height : index
        %stores = arith.select %has_row, %c1, %c0 : index
        %row_done = scf.for %once = %c0 to %stores step %one iter_args(%guarded = %by_row) -> (tensor<2x10x4096x64xf32>) {
          %runs_done = scf.for %run = %c0 to %c4 step %one iter_args(%by_run = %guarded) -> (tensor<2x10x4096x64xf32>) {
            %n = affine.apply affine_map<()[lane_column, run] -> (lane_column + run * 16)>()[%lane_column, %run]
            %four = vector.extract %runs[%row, %run] : vector<4xf32> from vector<2x4x4xf32>
            %at0 = affine.apply affine_map<()[batch, zero] -> (batch floordiv 10 + zero)>()[%batch, %zero]
            %at1 = affine.apply affine_map<()[batch, zero] -> (batch mod 10 + zero)>()[%batch, %zero]
            %at2 = affine.apply affine_map<()[m, zero] -> (m + zero)>()[%m, %zero]
            %at3 = affine.apply affine_map<()[n, zero] -> (n + zero)>()[%n, %zero]
            %shaped = vector.shape_cast %four : vector<4xf32> to vector<1x1x1x4xf32>
            %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x1x1x4xf32>
            %slice = vector.transfer_write %shaped, %blank[%c0, %c0, %c0, %c0] : vector<1x1x1x4xf32>, tensor<1x1x1x4xf32>
            %stored = tensor.insert_slice %slice into %by_run[%at0, %at1, %at2, %at3] [1, 1, 1, 4] [1, 1, 1, 1] {result_slice, of_run}
                : tensor<1x1x1x4xf32> into tensor<2x10x4096x64xf32>
            scf.yield %stored : tensor<2x10x4096x64xf32>
          }
          %runs_done_slice = tensor.insert_slice %runs_done into %guarded[%zero, 0, 0, 0] [2, 10, 4096, 64] [1, 1, 1, 1] {result_slice, of_guard}
              : tensor<2x10x4096x64xf32> into tensor<2x10x4096x64xf32>
          scf.yield %runs_done_slice : tensor<2x10x4096x64xf32>
        }
        %row_done_slice = tensor.insert_slice %row_done into %by_row[%zero, 0, 0, 0] [2, 10, 4096, 64] [1, 1, 1, 1] {result_slice, of_row}
            : tensor<2x10x4096x64xf32> into tensor<2x10x4096x64xf32>
        scf.yield %row_done_slice : tensor<2x10x4096x64xf32>
      }
      %item_done_slice = tensor.insert_slice %item_done into %by_round[%zero, 0, 0, 0] [2, 10, 4096, 64] [1, 1, 1, 1] {result_slice, of_round}
          : tensor<2x10x4096x64xf32> into tensor<2x10x4096x64xf32>
      scf.yield %item_done_slice : tensor<2x10x4096x64xf32>
    }
    // Hiding this keeps the division as a consumer, which a result in f32 would otherwise lack.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty() : tensor<2x10x4096xf32>
    %ones = linalg.fill ins(%unit : f32) outs(%unset : tensor<2x10x4096xf32>) -> tensor<2x10x4096xf32>
    util.return %output, %ones, %ones : tensor<2x10x4096x64xf32>, tensor<2x10x4096xf32>, tensor<2x10x4096xf32>
  }

  util.func public @attention_vt_2x10x4096x64x64x77_f16_scale_f16(%scale: f16) {
    %log2_e = arith.constant 1.44269504 : f32
    %wide = arith.extf %scale : f16 to f32
    %factor = arith.mulf %wide, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_vt_2x10x4096x64x64x77_f16_scale_bf16(%scale: bf16) {
    %log2_e = arith.constant 1.44269504 : f32
    %wide = arith.extf %scale : bf16 to f32
    %factor = arith.mulf %wide, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_vt_2x10x4096x64x64x77_f16_scale_f32(%scale: f32) {
    %log2_e = arith.constant 1.44269504 : f32
    %factor = arith.mulf %scale, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_vt_2x10x4096x64x64x77_f16_same(%tensor: tensor<2x10x4096x64xf32>) -> tensor<2x10x4096x64xf32> {
    util.return %tensor : tensor<2x10x4096x64xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @attention_vt_2x10x4096x64x64x77_f16_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @attention_vt_2x10x4096x64x64x77_f16_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [640, 1, 1] subgroup_size = 32> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    // Turn the scale into a factor for exp2. Only the function for its type applies.
    %scale = transform.get_operand %root[3] : (!transform.any_op) -> !transform.any_value
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%op: !transform.any_op):
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = f16 : !transform.any_value
        %scale_f16 = transform.util.lookup_nearest_symbol_from_self @attention_vt_2x10x4096x64x64x77_f16_scale_f16 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_f16(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = bf16 : !transform.any_value
        %scale_bf16 = transform.util.lookup_nearest_symbol_from_self @attention_vt_2x10x4096x64x64x77_f16_scale_bf16 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_bf16(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = f32 : !transform.any_value
        %scale_f32 = transform.util.lookup_nearest_symbol_from_self @attention_vt_2x10x4096x64x64x77_f16_scale_f32 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_f32(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
    }
    %scaling = transform.structured.match attributes {kernel_factor} in %bare : (!transform.any_op) -> !transform.any_op
    %factor = transform.get_result %scaling[0] : (!transform.any_op) -> !transform.any_value
    %inputs = transform.get_operand %root[0, 1, 2] : (!transform.any_op) -> !transform.any_value
    %arguments = transform.merge_handles %inputs, %factor : !transform.any_value

    // Put the kernel in the place of the op.
    %results = transform.get_result %root[all] : (!transform.any_op) -> !transform.any_value
    %kernel = transform.util.lookup_nearest_symbol_from_self @attention_vt_2x10x4096x64x64x77_f16_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @attention_vt_2x10x4096x64x64x77_f16_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @attention_vt_2x10x4096x64x64x77_f16_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %guard_slice = transform.structured.match attributes {result_slice, of_guard} in %below_row : (!transform.any_op) -> !transform.any_op
    %in_guard = transform.include @attention_vt_2x10x4096x64x64x77_f16_sink failures(propagate) (%guard_slice) : (!transform.any_op) -> !transform.any_op
    %below_guard = transform.apply_registered_pass "canonicalize"
        to %below_row : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_guard : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @attention_vt_2x10x4096x64x64x77_f16_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_guard : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_run : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @attention_vt_2x10x4096x64x64x77_f16_same : !transform.any_op
    transform.foreach %slices : !transform.any_op {
    ^bb0(%slice: !transform.any_op):
      %before = transform.get_operand %slice[1] : (!transform.any_op) -> !transform.any_value
      %after = transform.get_result %slice[0] : (!transform.any_op) -> !transform.any_value
      transform.util.cast_and_call inline_call %same(%before) -> %after after %slice {
        transform.type_conversion.tensor.cast_shape_dynamic_dims
      } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    }
    %counted = transform.apply_registered_pass "iree-util-drop-compiler-hints"
        with options = {"keep-assume-int" = true} to %below_run : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @attention_vt_2x10x4096x64x64x77_f16_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_attention_vt_2x10x4096x64x64x77_f16(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_exp2 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_narrow into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_any into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_hide into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_row_max into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_row_sum into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_start into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_raise into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_exponentiate into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_weigh_exactly into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_weigh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_scale_rows into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_normalise into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_query_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_place_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_read_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_copy_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_await_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_release_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_key_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_place_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_read_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_copy_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_await_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_release_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_value_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_place_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_read_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_copy_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_await_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_release_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_start_scores into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_start_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_scores into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_shrink_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_await_turn into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_pass_turn into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_walk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_idle into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_attend into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_runs_of_four into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_sink into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_scale_f16 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_scale_bf16 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_vt_2x10x4096x64x64x77_f16_scale_f32 into %module : (!transform.any_op) -> !transform.any_op
      // Affine ops cannot be inlined into loops, and the inliner's usual cleanup would delete the matches above.
      %lowered = transform.apply_registered_pass "lower-affine" to %module : (!transform.any_op) -> !transform.any_op
      %flat = transform.apply_registered_pass "inline" with options = {"default-pipeline" = "strip-debuginfo"}
          to %lowered : (!transform.any_op) -> !transform.any_op
    } -> !transform.any_param
    // IREE has no flag for this architecture, so the entry sets it for its own executable.
    %variant = transform.get_parent_op %op <{op_name = "hal.executable.variant"}> : (!transform.any_op) -> !transform.any_op
    %target = transform.param.constant #hal.executable.target<"cuda", "cuda-nvptx-fb", {
      iree_codegen.target_info = #iree_gpu.target<arch = "sm_90a", features = "+ptx80", wgp = <
        compute = fp64|fp32|fp16|int64|int32|int16|int8, storage = b64|b32|b16|b8, subgroup = shuffle|arithmetic,
        subgroup_size_choices = [32], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024,
        max_workgroup_memory_bytes = 232448, max_workgroup_counts = [2147483647, 65535, 65535]>>}> -> !transform.any_param
    transform.annotate %variant "target" = %target : !transform.any_op, !transform.any_param
    // With this alignment, LLVM keeps loads and stores whole wherever a tensor lies in its buffer.
    %aligning = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %bindings = transform.structured.match ops{["hal.interface.binding.subspan"]} attributes {alignment = 64 : index}
        in %aligning : (!transform.any_op) -> !transform.any_op
    %alignment = transform.param.constant 8 : index -> !transform.any_param
    transform.annotate %bindings "alignment" = %alignment : !transform.any_op, !transform.any_param
    %bound0 = transform.param.constant 1 : i32 -> !transform.any_param
    transform.annotate %func "nvvm.minctasm" = %bound0 : !transform.any_op, !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "attention_vt_2x10x4096x64x64x77_f16_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "attention_vt_2x10x4096x64x64x77_f16" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of attention_vt_2x10x4096x64x64x77_f16

  // Entry mmt_8192x5120x640_f16_f32
  // A(m, k), B(n, k) -> (m, n) with m=8192, n=5120, k=640
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=461.8 tuned_us=86.5 checked_on=device
  // knobs: pipeline=Kernel tile_m=128 tile_n=160 tile_k=64 subgroups_m=4 thread_n=8 stages=6 ping_pong=1 occupancy=1 split_k=1 producers=1
  transform.named_sequence @match_mmt_8192x5120x640_f16_f32(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %batch, %m, %n, %k = transform.iree.match.contraction %op,
      lhs_type = f16, rhs_type = f16, output_type = f32,
      indexing_maps = [
        affine_map<(m, n, k) -> (m, k)>,
        affine_map<(m, n, k) -> (n, k)>,
        affine_map<(m, n, k) -> (m, n)>
      ] : !transform.any_op -> !transform.param<i64>
    transform.iree.match.dims_equal %m, [8192] : !transform.param<i64>
    transform.iree.match.dims_equal %n, [5120] : !transform.param<i64>
    transform.iree.match.dims_equal %k, [640] : !transform.param<i64>
    %lhs = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %lhs = tensor<8192x640xf16> : !transform.any_value
    %rhs = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %rhs = tensor<5120x640xf16> : !transform.any_value
    transform.include @mmt_8192x5120x640_f16_f32_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @mmt_8192x5120x640_f16_f32_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @mmt_8192x5120x640_f16_f32_plain(%op: !transform.any_op {transform.readonly}) {
    // The op is in no loop, and its inputs come straight from memory.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %function ["func.func"] : !transform.any_op
    %lhs = transform.get_producer_of_operand %op[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %lhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    %rhs = transform.get_producer_of_operand %op[1] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %rhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    // The sums start from zero.
    %fill = transform.get_producer_of_operand %op[2] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %fill ["linalg.fill"] : !transform.any_op
    %start = transform.get_producer_of_operand %fill[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %start ["arith.constant"] : !transform.any_op
    %start_zero = transform.structured.match attributes {value = 0.0 : f32} in %start : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x5120x640_f16_f32_single failures(propagate) (%start_zero) : (!transform.any_op) -> ()
    // The body adds up products, and does nothing else but widen their factors.
    transform.match.structured failures(propagate) %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it contraction = ["arith.mulf", "arith.addf"] : !transform.any_op
    }
    %steps = transform.structured.match in %op : (!transform.any_op) -> !transform.any_op
    %plain = transform.structured.match ops{["arith.extf", "arith.mulf", "arith.addf", "linalg.yield"]} in %op
      : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x5120x640_f16_f32_among failures(propagate) (%steps, %plain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %multiply = transform.structured.match ops{["arith.mulf"]} in %op : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x5120x640_f16_f32_single failures(propagate) (%multiply) : (!transform.any_op) -> ()
    %product = transform.get_result %multiply[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %product = f32 : !transform.any_value
    transform.yield
  }

  transform.named_sequence @mmt_8192x5120x640_f16_f32_consumers(%op: !transform.any_op {transform.readonly}) {
    %user = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x5120x640_f16_f32_single failures(propagate) (%user) : (!transform.any_op) -> ()
    transform.match.operation_name %user
      ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
    // Every other generic is elementwise and has one use, so a chain of them leads to the one store.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %chain = transform.foreach %generics : !transform.any_op -> !transform.any_op {
    ^bb0(%generic: !transform.any_op):
      %passed = transform.include @mmt_8192x5120x640_f16_f32_if_elementwise failures(propagate) (%generic) : (!transform.any_op) -> !transform.any_op
      transform.yield %passed : !transform.any_op
    }
    transform.include @mmt_8192x5120x640_f16_f32_among failures(propagate) (%generics, %chain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x5120x640_f16_f32_single failures(propagate) (%store) : (!transform.any_op) -> ()
    // All else that the chain reads is a constant or is in memory.
    %operands = transform.get_operand %chain[all] : (!transform.any_op) -> !transform.any_value
    %sources = transform.get_defining_op %operands : (!transform.any_value) -> !transform.any_op
    %allowed = transform.structured.match
      ops{["linalg.generic", "iree_codegen.load_from_buffer", "arith.constant", "tensor.empty"]} in %function
      : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x5120x640_f16_f32_among failures(propagate) (%sources, %allowed, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @mmt_8192x5120x640_f16_f32_if_elementwise(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    // A sequence that fails yields no op, and the one around it silences the failure.
    %silent = transform.sequence %op : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%tried: !transform.any_op):
      %passed = transform.sequence %tried : !transform.any_op -> !transform.any_op failures(propagate) {
      ^bb0(%generic: !transform.any_op):
        %init = transform.match.structured failures(propagate) %generic : (!transform.any_op) -> !transform.any_op {
        ^bb0(%it: !transform.any_op):
          transform.match.structured.dim %it[all] parallel : !transform.any_op
          transform.match.structured.input %it[all] projected_permutation : !transform.any_op
          %inits = transform.match.structured.init %it[all] permutation : (!transform.any_op) -> !transform.any_op
          transform.match.structured.yield %inits : !transform.any_op
        }
        transform.include @mmt_8192x5120x640_f16_f32_single failures(propagate) (%init) : (!transform.any_op) -> ()
        transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
        %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
        transform.include @mmt_8192x5120x640_f16_f32_single failures(propagate) (%user) : (!transform.any_op) -> ()
        transform.match.operation_name %user
          ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
        // The chain does not broadcast the result.
        transform.match.structured failures(propagate) %generic : !transform.any_op {
        ^bb0(%it: !transform.any_op):
          %loops = transform.match.structured.rank %it : (!transform.any_op) -> !transform.param<i64>
          %rank = transform.param.constant 2 : i64 -> !transform.param<i64>
          transform.match.param.cmpi le %loops, %rank : !transform.param<i64>
        }
        transform.yield %generic : !transform.any_op
      }
      transform.yield %passed : !transform.any_op
    }
    transform.yield %silent : !transform.any_op
  }

  transform.named_sequence @mmt_8192x5120x640_f16_f32_among(%ops: !transform.any_op {transform.readonly},
      %allowed: !transform.any_op {transform.readonly}, %op: !transform.any_op {transform.readonly}) {
    // Each of the ops is an allowed one, or is the op itself.
    %known = transform.merge_handles deduplicate %allowed, %op : !transform.any_op
    %all = transform.merge_handles deduplicate %known, %ops : !transform.any_op
    %wanted = transform.num_associations %known : (!transform.any_op) -> !transform.param<i64>
    %count = transform.num_associations %all : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %wanted : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @mmt_8192x5120x640_f16_f32_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @mmt_8192x5120x640_f16_f32_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  // How many items this workgroup takes.
  util.func private @mmt_8192x5120x640_f16_f32_rounds(%workgroup: index, %grid: index) -> (index) {
    %ahead = affine.apply affine_map<()[workgroup, grid] -> (2048 - workgroup + grid - 1)>()[%workgroup, %grid]
    %rounds = arith.divui %ahead, %grid : index
    util.return %rounds : index
  }

  // Each item has at least one step along the depth, which then adds nothing but zeros.
  util.func private @mmt_8192x5120x640_f16_f32_steps() -> (index) {
    %steps = arith.constant 10 : index
    util.return %steps : index
  }

  // The item of a round: its batch, its first row and column, and its height and width.
  util.func private @mmt_8192x5120x640_f16_f32_item(%round: index, %workgroup: index, %grid: index) -> (index, index, index, index, index) {
    %signed = affine.apply affine_map<()[round, grid, workgroup] -> (round * grid + workgroup)>()[%round, %grid, %workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 2047> : index
    %per_batch = affine.apply affine_map<()[] -> (64 * 32)>()[]
    %batch = arith.divui %number, %per_batch : index
    %tile = arith.remui %number, %per_batch : index

    // The items walk down a band of rows, column by column, so that those that run at once share their operands.
    %per_band = affine.apply affine_map<()[] -> (13 * 32)>()[]
    %band = arith.divui %tile, %per_band : index
    %within = arith.remui %tile, %per_band : index
    %members = affine.min affine_map<()[band] -> (13, 64 - band * 13)>()[%band]
    %member = arith.remui %within, %members : index
    %column = arith.divui %within, %members : index
    %signed_row = affine.apply affine_map<()[band, member] -> ((band * 13 + member) * 128)>()[%band, %member]
    %signed_column = affine.apply affine_map<()[column] -> (column * 160)>()[%column]
    %first_row = util.assume.int %signed_row<umin = 0, umax = 139264, udiv = 128> : index
    %height = arith.constant 128 : index
    %first_column = util.assume.int %signed_column<umin = 0, umax = 136192, udiv = 160> : index
    %width = arith.constant 160 : index
    util.return %batch, %first_row, %first_column, %height, %width : index, index, index, index, index
  }

  util.func private @mmt_8192x5120x640_f16_f32_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @mmt_8192x5120x640_f16_f32_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the stage for the step with this number, that of its first barrier, and the barriers' phase.
  util.func private @mmt_8192x5120x640_f16_f32_slot(%count: index, %shared: index) -> (index, index, index) {
    %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
    %stage = affine.apply affine_map<()[shared, number] -> (shared + number mod 6 * 36864)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 221184 + number mod 6 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 6 mod 2)>()[%number]
    util.return %stage, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @mmt_8192x5120x640_f16_f32_place_left_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 16384)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @mmt_8192x5120x640_f16_f32_place_left(%own_line: index, %own_k: index) -> (index) {
    %line = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @mmt_8192x5120x640_f16_f32_place_left_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 0)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @mmt_8192x5120x640_f16_f32_aim_left(%batch: index, %origin: index, %first: tensor<8192x640xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x640xf16> to memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 139264> : index
      %address = affine.apply affine_map<()[start, line, stride0] -> (start + (0 + (line) * stride0) * 2)>()[%start, %line, %stride0]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<1xi64>
      scf.yield %more : vector<1xi64>
    } {unroll_loop}
    util.return %all : vector<1xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @mmt_8192x5120x640_f16_f32_left_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @mmt_8192x5120x640_f16_f32_left_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c128 = arith.constant 128 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @mmt_8192x5120x640_f16_f32_place_left(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 16384)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c128 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @mmt_8192x5120x640_f16_f32_left_depth(%first_k: index, %deeper: index, %first: tensor<8192x640xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x640xf16> to memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 131712> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 131712> : index
    %of_depth = affine.apply affine_map<()[opening, stride1] -> ((0 + (opening) * stride1))>()[%opening, %stride1]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @mmt_8192x5120x640_f16_f32_left_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %first: tensor<8192x640xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x640xf16> to memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 139264> : index
    %bits = vector.extract %addresses[0] : i64 from vector<1xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[pass, stride0, deeper, stride1] -> ((0 + pass * 16 * (0 + stride0 * 1) + deeper * (0 + stride1 * 1)) * 2)>()[%pass, %stride0, %deeper, %stride1]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @mmt_8192x5120x640_f16_f32_copy_left(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %first: tensor<8192x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c8 step %c1 {
      %pass, %deeper = util.call @mmt_8192x5120x640_f16_f32_left_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @mmt_8192x5120x640_f16_f32_left_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @mmt_8192x5120x640_f16_f32_left_depth(%first_k, %deeper, %first, %thread) : (index, index, tensor<8192x640xf16>, index) -> (index, index)
      %from, %inside = util.call @mmt_8192x5120x640_f16_f32_left_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %first, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<8192x640xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @mmt_8192x5120x640_f16_f32_left_has_runs(%first: tensor<8192x640xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x640xf16> to memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2 = arith.cmpi eq, %stride1, %c1 : index
    %whole = arith.andi %whole_to_1, %whole_2 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @mmt_8192x5120x640_f16_f32_copy_left_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %first: tensor<8192x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c8192 = arith.constant 8192 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c8192 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line)>()[%line]
        %at1 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %first[%at0, %at1] : tensor<8192x640xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @mmt_8192x5120x640_f16_f32_place_left(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @mmt_8192x5120x640_f16_f32_place_right_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 20480)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @mmt_8192x5120x640_f16_f32_place_right(%own_line: index, %own_k: index) -> (index) {
    // The columns are shuffled among the lines, so that the sums of a lane are runs of 8 columns.
    %line = affine.apply affine_map<()[own_line] -> (own_line floordiv 32 * 32 + own_line mod 8 floordiv 2 * 8 + own_line floordiv 8 mod 4 * 2 + own_line mod 2)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @mmt_8192x5120x640_f16_f32_place_right_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 16384)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @mmt_8192x5120x640_f16_f32_aim_right(%batch: index, %origin: index, %second: tensor<5120x640xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<5120x640xf16> to memref<5120x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<5120x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 136192> : index
      %address = affine.apply affine_map<()[start, line, stride0] -> (start + (0 + (line) * stride0) * 2)>()[%start, %line, %stride0]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<1xi64>
      scf.yield %more : vector<1xi64>
    } {unroll_loop}
    util.return %all : vector<1xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @mmt_8192x5120x640_f16_f32_right_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @mmt_8192x5120x640_f16_f32_right_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c160 = arith.constant 160 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @mmt_8192x5120x640_f16_f32_place_right(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 20480)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c160 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @mmt_8192x5120x640_f16_f32_right_depth(%first_k: index, %deeper: index, %second: tensor<5120x640xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %second read_only : tensor<5120x640xf16> to memref<5120x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<5120x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 131712> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 131712> : index
    %of_depth = affine.apply affine_map<()[opening, stride1] -> ((0 + (opening) * stride1))>()[%opening, %stride1]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @mmt_8192x5120x640_f16_f32_right_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %second: tensor<5120x640xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<5120x640xf16> to memref<5120x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<5120x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 136192> : index
    %bits = vector.extract %addresses[0] : i64 from vector<1xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[pass, stride0, deeper, stride1] -> ((0 + pass * 16 * (0 + stride0 * 1) + deeper * (0 + stride1 * 1)) * 2)>()[%pass, %stride0, %deeper, %stride1]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @mmt_8192x5120x640_f16_f32_copy_right(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %second: tensor<5120x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c10 = arith.constant 10 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c10 step %c1 {
      %pass, %deeper = util.call @mmt_8192x5120x640_f16_f32_right_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @mmt_8192x5120x640_f16_f32_right_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @mmt_8192x5120x640_f16_f32_right_depth(%first_k, %deeper, %second, %thread) : (index, index, tensor<5120x640xf16>, index) -> (index, index)
      %from, %inside = util.call @mmt_8192x5120x640_f16_f32_right_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %second, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<5120x640xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @mmt_8192x5120x640_f16_f32_right_has_runs(%second: tensor<5120x640xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<5120x640xf16> to memref<5120x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<5120x640xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2 = arith.cmpi eq, %stride1, %c1 : index
    %whole = arith.andi %whole_to_1, %whole_2 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @mmt_8192x5120x640_f16_f32_copy_right_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %second: tensor<5120x640xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c10240 = arith.constant 10240 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c10240 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line)>()[%line]
        %at1 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %second[%at0, %at1] : tensor<5120x640xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @mmt_8192x5120x640_f16_f32_place_right(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  util.func private @mmt_8192x5120x640_f16_f32_produce_pieces(%first: tensor<8192x640xf16>, %second: tensor<5120x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @mmt_8192x5120x640_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @mmt_8192x5120x640_f16_f32_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_8192x5120x640_f16_f32_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %left = util.call @mmt_8192x5120x640_f16_f32_aim_left(%batch, %first_row, %first, %thread) : (index, index, tensor<8192x640xf16>, index) -> (vector<1xi64>)
      %right = util.call @mmt_8192x5120x640_f16_f32_aim_right(%batch, %first_column, %second, %thread) : (index, index, tensor<5120x640xf16>, index) -> (vector<1xi64>)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @mmt_8192x5120x640_f16_f32_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @mmt_8192x5120x640_f16_f32_await(%free, %before) : (index, index) -> ()
        util.call @mmt_8192x5120x640_f16_f32_copy_left(%stage, %left, %batch, %first_row, %height, %first_k, %first, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<8192x640xf16>, index) -> ()
        util.call @mmt_8192x5120x640_f16_f32_copy_right(%stage, %right, %batch, %first_column, %width, %first_k, %second, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<5120x640xf16>, index) -> ()
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @mmt_8192x5120x640_f16_f32_produce_elements(%first: tensor<8192x640xf16>, %second: tensor<5120x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @mmt_8192x5120x640_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @mmt_8192x5120x640_f16_f32_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_8192x5120x640_f16_f32_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @mmt_8192x5120x640_f16_f32_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @mmt_8192x5120x640_f16_f32_await(%free, %before) : (index, index) -> ()
        util.call @mmt_8192x5120x640_f16_f32_copy_left_elements(%stage, %batch, %first_row, %first_k, %first, %thread) : (index, index, index, index, tensor<8192x640xf16>, index) -> ()
        util.call @mmt_8192x5120x640_f16_f32_copy_right_elements(%stage, %batch, %first_column, %first_k, %second, %thread) : (index, index, index, index, tensor<5120x640xf16>, index) -> ()
        llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta;", "~{memory}" : () -> ()
        // The second arrival publishes the plain stores. The first holds the barrier until the copies end.
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.shared::cta.b64 [$0]; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @mmt_8192x5120x640_f16_f32_produce(%first: tensor<8192x640xf16>, %second: tensor<5120x640xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %left = util.call @mmt_8192x5120x640_f16_f32_left_has_runs(%first) : (tensor<8192x640xf16>) -> (i1)
    %right = util.call @mmt_8192x5120x640_f16_f32_right_has_runs(%second) : (tensor<5120x640xf16>) -> (i1)
    %both = arith.andi %left, %right : i1
    scf.if %both {
      util.call @mmt_8192x5120x640_f16_f32_produce_pieces(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<8192x640xf16>, tensor<5120x640xf16>, index, index, index, index) -> ()
    } else {
      util.call @mmt_8192x5120x640_f16_f32_produce_elements(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<8192x640xf16>, tensor<5120x640xf16>, index, index, index, index) -> ()
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // (1 + erf(x / sqrt(2))) / 2, by which GELU multiplies x. Its error is below 1e-6.
  util.func private @mmt_8192x5120x640_f16_f32_one_normal_cdf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %logarithm = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.000520448753; fma.rn.f32 p, p, $1, 0.00739746495; fma.rn.f32 p, p, $1, -0.0525611661; fma.rn.f32 p, p, $1, -0.459254712; fma.rn.f32 p, p, $1, -1.15109138; fma.rn.f32 p, p, $1, -1.0; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %y = llvm.inline_asm has_side_effects "{ .reg .pred positive; setp.gt.f32 positive, $2, 0.0; ex2.approx.ftz.f32 $0, $1; @positive sub.f32 $0, 1.0, $0; }", "=f,f,f" %logarithm, %x : (f32, f32) -> f32
    util.return %y : f32
  }

  // The errors of the next two are below 1e-6 as well, but large beside a tiny result. So they serve only as terms of a sum.
  util.func private @mmt_8192x5120x640_f16_f32_one_added_erf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.00294410274; fma.rn.f32 p, p, $1, 0.0295898598; fma.rn.f32 p, p, $1, -0.148665428; fma.rn.f32 p, p, $1, -0.918509424; fma.rn.f32 p, p, $1, -1.62788904; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %unsigned = llvm.inline_asm has_side_effects "mul.f32 $0, $1, $2; ex2.approx.ftz.f32 $0, $0; sub.f32 $0, 1.0, $0;", "=f,f,f" %slope, %size : (f32, f32) -> f32
    %y = math.copysign %unsigned, %x : f32
    util.return %y : f32
  }

  util.func private @mmt_8192x5120x640_f16_f32_one_added_tanh(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 2.88539008; ex2.approx.ftz.f32 $0, $0; add.f32 $0, $0, 1.0; rcp.approx.ftz.f32 $0, $0; fma.rn.f32 $0, $0, -2.0, 1.0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @mmt_8192x5120x640_f16_f32_one_tanh(%x: f32) -> (f32) {
    %large = util.call @mmt_8192x5120x640_f16_f32_one_added_tanh(%x) : (f32) -> (f32)
    %square = arith.mulf %x, %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, 0.0171348788; fma.rn.f32 p, p, $1, -0.0529860184; fma.rn.f32 p, p, $1, 0.133247793; fma.rn.f32 p, p, $1, -0.333330691; fma.rn.f32 p, p, $1, 1.0; mov.f32 $0, p; }", "=f,f" %square : (f32) -> f32
    %small = arith.mulf %slope, %x : f32
    %quarter = arith.constant 0.25 : f32
    %is_small = arith.cmpf olt, %square, %quarter : f32
    %y = arith.select %is_small, %small, %large : f32
    util.return %y : f32
  }

  util.func private @mmt_8192x5120x640_f16_f32_one_exp(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 1.44269504; ex2.approx.f32 $0, $0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @mmt_8192x5120x640_f16_f32_one_divf(%x: f32, %divisor: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "div.full.f32 $0, $1, $2;", "=f,f,f" %x, %divisor : (f32, f32) -> f32
    util.return %y : f32
  }

  util.func public @mmt_8192x5120x640_f16_f32_normal_cdf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x5120x640_f16_f32_one_normal_cdf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x5120x640_f16_f32_added_erf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x5120x640_f16_f32_one_added_erf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x5120x640_f16_f32_added_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x5120x640_f16_f32_one_added_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x5120x640_f16_f32_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x5120x640_f16_f32_one_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x5120x640_f16_f32_exp(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x5120x640_f16_f32_one_exp(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x5120x640_f16_f32_divf(%xs: vector<8xf32>, %divisors: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %divisor = vector.extract %divisors[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x5120x640_f16_f32_one_divf(%x, %divisor) : (f32, f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  // Starts adding the product of a stage's tiles to the sums. The first step of an item replaces them.
  util.func private @mmt_8192x5120x640_f16_f32_start_product(%stage: index, %step: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %tiles = affine.apply affine_map<()[stage] -> (stage floordiv 16 mod 16384)>()[%stage]
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c4 step %c1 {
      %adds_right = affine.apply affine_map<()[step, i] -> (step + i)>()[%step, %i]
      %adds = arith.cmpi slt, %c0, %adds_right : index
      %right = affine.apply affine_map<()[tiles, i] -> (tiles + 1024 + i floordiv 4 * 1280 + i mod 4 * 2 + 65536)>()[%tiles, %i]
      %left0 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 2 + 0) * 512 + i floordiv 4 * 1024 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left0_1 = arith.index_castui %left0 : index to i32
      %right_2 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n160k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31, sum32, sum33, sum34, sum35, sum36, sum37, sum38, sum39, sum40, sum41, sum42, sum43, sum44, sum45, sum46, sum47, sum48, sum49, sum50, sum51, sum52, sum53, sum54, sum55, sum56, sum57, sum58, sum59, sum60, sum61, sum62, sum63, sum64, sum65, sum66, sum67, sum68, sum69, sum70, sum71, sum72, sum73, sum74, sum75, sum76, sum77, sum78, sum79}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left0_1, %right_2, %adds : (i32, i32, i1) -> ()
      %left1 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 2 + 1) * 512 + i floordiv 4 * 1024 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left1_3 = arith.index_castui %left1 : index to i32
      %right_4 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n160k16.f32.f16.f16 {sum80, sum81, sum82, sum83, sum84, sum85, sum86, sum87, sum88, sum89, sum90, sum91, sum92, sum93, sum94, sum95, sum96, sum97, sum98, sum99, sum100, sum101, sum102, sum103, sum104, sum105, sum106, sum107, sum108, sum109, sum110, sum111, sum112, sum113, sum114, sum115, sum116, sum117, sum118, sum119, sum120, sum121, sum122, sum123, sum124, sum125, sum126, sum127, sum128, sum129, sum130, sum131, sum132, sum133, sum134, sum135, sum136, sum137, sum138, sum139, sum140, sum141, sum142, sum143, sum144, sum145, sum146, sum147, sum148, sum149, sum150, sum151, sum152, sum153, sum154, sum155, sum156, sum157, sum158, sum159}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left1_3, %right_4, %adds : (i32, i32, i1) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // The number of the register that holds one of the lane's columns of a row.
  util.func private @mmt_8192x5120x640_f16_f32_register(%row: index, %column: index) -> (index) {
    %number = affine.apply affine_map<()[row, column] -> (row floordiv 2 * 80 + column floordiv 2 * 4 + row mod 2 * 2 + column mod 2)>()[%row, %column]
    util.return %number : index
  }

  // The teams multiply in turns, so that one stores its results while the other keeps the tensor cores busy.
  util.func private @mmt_8192x5120x640_f16_f32_await_turn(%team: index) {
    %barrier = affine.apply affine_map<()[team] -> (team + 1)>()[%team]
    %barrier_1 = arith.index_castui %barrier : index to i32
    llvm.inline_asm has_side_effects "bar.sync $0, 256;", "r,~{memory}" %barrier_1 : (i32) -> ()
    util.return
  }

  util.func private @mmt_8192x5120x640_f16_f32_pass_turn(%team: index) {
    %barrier = affine.apply affine_map<()[team] -> ((team + 1) mod 2 + 1)>()[%team]
    %barrier_1 = arith.index_castui %barrier : index to i32
    llvm.inline_asm has_side_effects "bar.arrive $0, 256;", "r,~{memory}" %barrier_1 : (i32) -> ()
    util.return
  }

  // The sums stay in their registers, so the result only says that they are there.
  util.func private @mmt_8192x5120x640_f16_f32_multiply(%number: index, %batch: index, %first_row: index, %first_column: index, %height: index, %width: index, %thread: index, %workgroup: index, %grid: index, %team: index, %shared: index, %warpgroup: index) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %steps = util.call @mmt_8192x5120x640_f16_f32_steps() : () -> (index)
    %taken = affine.apply affine_map<()[number, steps] -> (number * steps)>()[%number, %steps]
    %follows = arith.cmpi slt, %c0, %number : index
    scf.if %follows {
      util.call @mmt_8192x5120x640_f16_f32_await_turn(%team) : (index) -> ()
    }
    %last = scf.for %step = %c0 to %steps step %c1 iter_args(%previous = %c0) -> (index) {
      %count = affine.apply affine_map<()[taken, step] -> (taken + step)>()[%taken, %step]
      %stage, %full, %phase = util.call @mmt_8192x5120x640_f16_f32_slot(%count, %shared) : (index, index) -> (index, index, index)
      util.call @mmt_8192x5120x640_f16_f32_await(%full, %phase) : (index, index) -> ()
      util.call @mmt_8192x5120x640_f16_f32_start_product(%stage, %step, %warpgroup) : (index, index, index) -> ()
      %has_previous = arith.cmpi slt, %c0, %step : index
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "~{memory}" : () -> ()
      scf.if %has_previous {
        util.call @mmt_8192x5120x640_f16_f32_release(%previous, %thread) : (index, index) -> ()
      }
      scf.yield %full : index
    }
    %rounds = util.call @mmt_8192x5120x640_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %leads_left = affine.apply affine_map<()[number] -> (number + 1)>()[%number]
    %leads = arith.cmpi slt, %leads_left, %rounds : index
    scf.if %leads {
      util.call @mmt_8192x5120x640_f16_f32_pass_turn(%team) : (index) -> ()
    }
    // The branch is never taken. Without it, the assembler moves conversions ahead of the wait, and then serializes all products.
    %last_1 = arith.index_castui %last : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred never; again: wgmma.wait_group.sync.aligned 0; setp.eq.u32 never, $0, 0; @never bra again; }", "r,~{memory}" %last_1 : (i32) -> ()
    util.call @mmt_8192x5120x640_f16_f32_release(%last, %thread) : (index, index) -> ()
    %summed = arith.constant true
    util.return %summed : i1
  }

  util.func private @mmt_8192x5120x640_f16_f32_results(%summed: i1, %row: index, %run: index) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %blank = ub.poison : vector<8xf32>
    %values = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %blank) -> (vector<8xf32>) {
      %column = affine.apply affine_map<()[run, i] -> (run * 8 + i)>()[%run, %i]
      %register = util.call @mmt_8192x5120x640_f16_f32_register(%row, %column) : (index, index) -> (index)
      %register_1 = arith.index_castui %register : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, sum$1;", "=f,n" %register_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %values : vector<8xf32>
  }

  // The whole kernel.
  util.func public @mmt_8192x5120x640_f16_f32_kernel(%first: tensor<8192x640xf16>, %second: tensor<5120x640xf16>) -> (tensor<8192x5120xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %thread = gpu.thread_id x upper_bound 384
    %workgroup = hal.interface.workgroup.id[0] upper_bound 132 : index
    %grid = affine.min affine_map<()[] -> (2048, 132)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 sum<160>;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<222304xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<222304xi8, #gpu.address_space<workgroup>> -> index
    %pointer_1 = arith.index_castui %pointer : index to i32
    %blocks_bits = llvm.inline_asm has_side_effects "{ .reg .u32 past; add.u32 past, $1, 1023; shr.u32 $0, past, 10; }", "=r,r" %pointer_1 : (i32) -> i32
    %blocks = arith.index_castui %blocks_bits : i32 to index
    %bounded = util.assume.int %blocks<umin = 0, umax = 2097151> : index
    %shared = affine.apply affine_map<()[bounded] -> (bounded * 1024)>()[%bounded]
    %part = affine.apply affine_map<()[workgroup] -> (workgroup mod 1)>()[%workgroup]
    %sets_barriers = arith.cmpi eq, %thread, %c0 : index
    scf.if %sets_barriers {
      // Every copying thread fills a slot, and one lane of each warp that reads it frees it.
      scf.for %slot = %c0 to %c6 step %c1 {
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 221184 + slot * 16)>()[%shared, %slot]
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "mbarrier.init.shared::cta.b64 [$0], 128; mbarrier.init.shared::cta.b64 [$0 + 8], 4;", "r,~{memory}" %full_2 : (i32) -> ()
      } {unroll_loop}
    }
    llvm.inline_asm has_side_effects "bar.sync 0;", "~{memory}" : () -> ()

    // The shuffle tells the assembler that all lanes have the same value.
    %own_warp = affine.apply affine_map<()[thread] -> (thread floordiv 32)>()[%thread]
    %own_warp_3 = arith.index_castui %own_warp : index to i32
    %same_warp_bits = llvm.inline_asm has_side_effects "shfl.sync.idx.b32 $0, $1, 0, 31, -1;", "=r,r" %own_warp_3 : (i32) -> i32
    %same_warp = arith.index_castui %same_warp_bits : i32 to index
    %warp = util.assume.int %same_warp<umin = 0, umax = 11> : index
    %copies = arith.cmpi slt, %warp, %c4 : index
    scf.if %copies {
      llvm.inline_asm has_side_effects "setmaxnreg.dec.sync.aligned.u32 40;", "~{memory}" : () -> ()
      util.call @mmt_8192x5120x640_f16_f32_produce(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<8192x640xf16>, tensor<5120x640xf16>, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
    llvm.inline_asm has_side_effects "setmaxnreg.inc.sync.aligned.u32 232;", "~{memory}" : () -> ()
    %computing_warp = affine.apply affine_map<()[warp] -> (warp - 4)>()[%warp]
    %subgroup = util.assume.int %computing_warp<umin = 0, umax = 7> : index
    %team = affine.apply affine_map<()[subgroup] -> (subgroup floordiv 4)>()[%subgroup]
    %warpgroup = affine.apply affine_map<()[subgroup] -> (subgroup mod 4 floordiv 4)>()[%subgroup]
    %lane_row = affine.apply affine_map<()[warpgroup, subgroup, thread] -> (warpgroup * 128 + subgroup mod 4 * 16 + thread mod 32 floordiv 4)>()[%warpgroup, %subgroup, %thread]

    // These stay hidden until the consumers have moved into the loops below.
    %one = util.optimization_barrier %c1 : index
    %zero = affine.apply affine_map<()[one] -> (one - 1)>()[%one]
    %rounds = util.call @mmt_8192x5120x640_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %turns = affine.apply affine_map<()[rounds, team] -> ((rounds - team + 1) floordiv 2)>()[%rounds, %team]
    %empty = tensor.empty() : tensor<8192x5120xf32>
    %all_sums = scf.for %round = %c0 to %turns step %one iter_args(%by_round = %empty) -> (tensor<8192x5120xf32>) {
      %number = affine.apply affine_map<()[round, team] -> (round * 2 + team)>()[%round, %team]
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_8192x5120x640_f16_f32_item(%number, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %sums = util.call @mmt_8192x5120x640_f16_f32_multiply(%number, %batch, %first_row, %first_column, %height, %width, %thread, %workgroup, %grid, %team, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index, index, index, index) -> (i1)
      // This is the height, which the assembler cannot tell. Behind the guards that it must keep, the stores leave
      // one by one. It would bunch them otherwise, and they would hold up the other team's copies.
      %height_4 = arith.index_castui %height : index to i32
      %rows_left_bits = llvm.inline_asm has_side_effects "{ .reg .u32 one; mov.u32 one, %nctaid.y; mul.lo.u32 $0, one, $1; }", "=r,r" %height_4 : (i32) -> i32
      %rows_left = arith.index_castui %rows_left_bits : i32 to index
      // Behind a move, the column is plainly a multiple of the run, so LLVM keeps the stores whole.
      // Nor can it find their addresses while the products still run, for which there are no registers.
      %own_quad = affine.apply affine_map<()[thread] -> (thread mod 4)>()[%thread]
      %own_quad_5 = arith.index_castui %own_quad : index to i64
      %moved_quad_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %own_quad_5 : (i64) -> i64
      %moved_quad = arith.index_castui %moved_quad_bits : i64 to index
      %quad = util.assume.int %moved_quad<umin = 0, umax = 3> : index
      %lane_column = affine.apply affine_map<()[quad] -> (quad * 8)>()[%quad]
      %run_done = scf.for %run = %c0 to %c5 step %one iter_args(%by_run = %by_round) -> (tensor<8192x5120xf32>) {
        %own_column = affine.apply affine_map<()[lane_column, run] -> (lane_column + run * 32)>()[%lane_column, %run]
        %row_done = scf.for %row = %c0 to %c4 step %one iter_args(%by_row = %by_run) -> (tensor<8192x5120xf32>) {
          %own_row = affine.apply affine_map<()[lane_row, row] -> (lane_row + row floordiv 2 * 64 + row mod 2 * 8)>()[%lane_row, %row]
          // This loop runs once if the row is within the result.
          %guard_holds = arith.cmpi slt, %own_row, %rows_left : index
          %guard_count = arith.select %guard_holds, %c1, %c0 : index
          %guard_done = scf.for %guard = %c0 to %guard_count step %one iter_args(%by_guard = %by_row) -> (tensor<8192x5120xf32>) {
            %values = util.call @mmt_8192x5120x640_f16_f32_results(%sums, %row, %run) : (i1, index, index) -> (vector<8xf32>)
            // A guard's counter is 0. It keeps what depends on the row or the column behind that guard.
            %m = affine.apply affine_map<()[first_row, own_row, guard] -> (first_row + own_row + guard)>()[%first_row, %own_row, %guard]
            %n = affine.apply affine_map<()[first_column, own_column] -> (first_column + own_column)>()[%first_column, %own_column]
            %at0 = affine.apply affine_map<()[m, zero] -> (m + zero)>()[%m, %zero]
            %at1 = affine.apply affine_map<()[n, zero] -> (n + zero)>()[%n, %zero]
            %shaped = vector.shape_cast %values : vector<8xf32> to vector<1x8xf32>
            %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x8xf32>
            %slice = vector.transfer_write %shaped, %blank[%c0, %c0] : vector<1x8xf32>, tensor<1x8xf32>
            %stored = tensor.insert_slice %slice into %by_guard[%at0, %at1] [1, 8] [1, 1] {result_slice, of_guard}
                : tensor<1x8xf32> into tensor<8192x5120xf32>
            scf.yield %stored : tensor<8192x5120xf32>
          }
          %guard_done_slice = tensor.insert_slice %guard_done into %by_row[%zero, 0] [8192, 5120] [1, 1] {result_slice, of_row}
              : tensor<8192x5120xf32> into tensor<8192x5120xf32>
          scf.yield %guard_done_slice : tensor<8192x5120xf32>
        }
        %row_done_slice = tensor.insert_slice %row_done into %by_run[%zero, 0] [8192, 5120] [1, 1] {result_slice, of_run}
            : tensor<8192x5120xf32> into tensor<8192x5120xf32>
        scf.yield %row_done_slice : tensor<8192x5120xf32>
      }
      %run_done_slice = tensor.insert_slice %run_done into %by_round[%zero, 0] [8192, 5120] [1, 1] {result_slice, of_round}
          : tensor<8192x5120xf32> into tensor<8192x5120xf32>
      scf.yield %run_done_slice : tensor<8192x5120xf32>
    }

    // A hidden factor of one gives the loops a consumer, even where the op has none.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty() : tensor<8192x5120xf32>
    %output = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]}
        ins(%all_sums : tensor<8192x5120xf32>) outs(%unset : tensor<8192x5120xf32>) {
    ^bb0(%sum: f32, %unused: f32):
      %same = arith.mulf %sum, %unit : f32
      linalg.yield %same : f32
    } -> tensor<8192x5120xf32>
    util.return %output : tensor<8192x5120xf32>
  }

  util.func public @mmt_8192x5120x640_f16_f32_same(%tensor: tensor<8192x5120xf32>) -> tensor<8192x5120xf32> {
    util.return %tensor : tensor<8192x5120xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @mmt_8192x5120x640_f16_f32_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @mmt_8192x5120x640_f16_f32_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [384, 1, 1] subgroup_size = 32> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    %arguments = transform.get_operand %root[0, 1] : (!transform.any_op) -> !transform.any_value

    // Put the kernel in the place of the op.
    %results = transform.get_result %root[all] : (!transform.any_op) -> !transform.any_value
    %kernel = transform.util.lookup_nearest_symbol_from_self @mmt_8192x5120x640_f16_f32_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @mmt_8192x5120x640_f16_f32_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @mmt_8192x5120x640_f16_f32_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_run : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @mmt_8192x5120x640_f16_f32_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    transform.annotate %in_row "inner_row" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_run : (!transform.any_op) -> !transform.any_op
    %guard_slice = transform.structured.match attributes {result_slice, of_guard} in %below_row : (!transform.any_op) -> !transform.any_op
    %in_guard = transform.include @mmt_8192x5120x640_f16_f32_sink failures(propagate) (%guard_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_guard "inner_guard" : !transform.any_op
    %below_guard = transform.apply_registered_pass "canonicalize"
        to %below_row : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_guard : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @mmt_8192x5120x640_f16_f32_same : !transform.any_op
    transform.foreach %slices : !transform.any_op {
    ^bb0(%slice: !transform.any_op):
      %before = transform.get_operand %slice[1] : (!transform.any_op) -> !transform.any_value
      %after = transform.get_result %slice[0] : (!transform.any_op) -> !transform.any_value
      transform.util.cast_and_call inline_call %same(%before) -> %after after %slice {
        transform.type_conversion.tensor.cast_shape_dynamic_dims
      } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    }
    %counted = transform.apply_registered_pass "iree-util-drop-compiler-hints"
        with options = {"keep-assume-int" = true} to %below_guard : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x5120x640_f16_f32_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @mmt_8192x5120x640_f16_f32_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %inner_guard = transform.structured.match attributes {inner_guard} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_guard : !transform.any_op
    %inner_row = transform.structured.match attributes {inner_row} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_row : !transform.any_op
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op

    // Replace the consumers' slowest ops, where they work on one run in f32.
    transform.apply_patterns to %sized {
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
    } : !transform.any_op
    %each_normal_cdf = transform.structured.match ops{["arith.mulf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %normal_cdf = transform.util.lookup_nearest_symbol_from_self @mmt_8192x5120x640_f16_f32_normal_cdf : !transform.any_op
    transform.foreach %each_normal_cdf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands, %result = transform.iree.match.cast_compatible_dag_from_root %op {
          ^bb0(%x: vector<8xf32>):
            %roots = arith.constant dense<1.41421354> : vector<8xf32>
            %ones = arith.constant dense<1.0> : vector<8xf32>
            %halves = arith.constant dense<0.5> : vector<8xf32>
            %scaled = arith.divf %x, %roots : vector<8xf32>
            %error = math.erf %scaled : vector<8xf32>
            %doubled = arith.addf %error, %ones : vector<8xf32>
            %share = arith.mulf %doubled, %halves : vector<8xf32>
          } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %normal_cdf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_erf = transform.structured.match ops{["math.erf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_erf = transform.util.lookup_nearest_symbol_from_self @mmt_8192x5120x640_f16_f32_added_erf : !transform.any_op
    transform.foreach %each_added_erf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_erf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_tanh = transform.util.lookup_nearest_symbol_from_self @mmt_8192x5120x640_f16_f32_added_tanh : !transform.any_op
    transform.foreach %each_added_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %tanh = transform.util.lookup_nearest_symbol_from_self @mmt_8192x5120x640_f16_f32_tanh : !transform.any_op
    transform.foreach %each_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_exp = transform.structured.match ops{["math.exp"]} in %sized : (!transform.any_op) -> !transform.any_op
    %exp = transform.util.lookup_nearest_symbol_from_self @mmt_8192x5120x640_f16_f32_exp : !transform.any_op
    transform.foreach %each_exp : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %exp(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_divf = transform.structured.match ops{["arith.divf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %divf = transform.util.lookup_nearest_symbol_from_self @mmt_8192x5120x640_f16_f32_divf : !transform.any_op
    transform.foreach %each_divf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %divf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x5120x640_f16_f32_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_mmt_8192x5120x640_f16_f32(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_place_left_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_place_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_aim_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_left_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_left_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_left_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_left_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_copy_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_left_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_copy_left_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_place_right_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_place_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_aim_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_right_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_right_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_right_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_right_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_copy_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_right_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_copy_right_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_produce_pieces into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_produce_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_one_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_one_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_one_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_one_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_one_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_one_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_start_product into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_register into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_await_turn into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_pass_turn into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_multiply into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_results into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x5120x640_f16_f32_sink into %module : (!transform.any_op) -> !transform.any_op
      // Affine ops cannot be inlined into loops, and the inliner's usual cleanup would delete the matches above.
      %lowered = transform.apply_registered_pass "lower-affine" to %module : (!transform.any_op) -> !transform.any_op
      %flat = transform.apply_registered_pass "inline" with options = {"default-pipeline" = "strip-debuginfo"}
          to %lowered : (!transform.any_op) -> !transform.any_op
    } -> !transform.any_param
    // IREE has no flag for this architecture, so the entry sets it for its own executable.
    %variant = transform.get_parent_op %op <{op_name = "hal.executable.variant"}> : (!transform.any_op) -> !transform.any_op
    %target = transform.param.constant #hal.executable.target<"cuda", "cuda-nvptx-fb", {
      iree_codegen.target_info = #iree_gpu.target<arch = "sm_90a", features = "+ptx80", wgp = <
        compute = fp64|fp32|fp16|int64|int32|int16|int8, storage = b64|b32|b16|b8, subgroup = shuffle|arithmetic,
        subgroup_size_choices = [32], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024,
        max_workgroup_memory_bytes = 232448, max_workgroup_counts = [2147483647, 65535, 65535]>>}> -> !transform.any_param
    transform.annotate %variant "target" = %target : !transform.any_op, !transform.any_param
    // With this alignment, LLVM keeps loads and stores whole wherever a tensor lies in its buffer.
    %aligning = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %bindings = transform.structured.match ops{["hal.interface.binding.subspan"]} attributes {alignment = 64 : index}
        in %aligning : (!transform.any_op) -> !transform.any_op
    %alignment = transform.param.constant 16 : index -> !transform.any_param
    transform.annotate %bindings "alignment" = %alignment : !transform.any_op, !transform.any_param
    %bound0 = transform.param.constant 1 : i32 -> !transform.any_param
    transform.annotate %func "nvvm.minctasm" = %bound0 : !transform.any_op, !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "mmt_8192x5120x640_f16_f32_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "mmt_8192x5120x640_f16_f32" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of mmt_8192x5120x640_f16_f32

  // Entry elementwise_8192x2560_f16_f16_d6d3e9
  // input(m, n) -> (m, n) with m=8192, n=2560
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=67.3 tuned_us=51.6 checked_on=device
  // knobs: pipeline=Threads tile_m=4 tile_n=320 thread_m=4 thread_n=2
  transform.named_sequence @match_elementwise_8192x2560_f16_f16_d6d3e9(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["linalg.generic"] : !transform.any_op
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    transform.include @elementwise_8192x2560_f16_f16_d6d3e9_stages failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @elementwise_8192x2560_f16_f16_d6d3e9_stages(%op: !transform.any_op {transform.readonly}) {
    // The dispatch consists of these generics, and of fills.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %function ["func.func"] : !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %generics_found = transform.num_associations %generics : (!transform.any_op) -> !transform.param<i64>
    %generics_wanted = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %generics_found, %generics_wanted : !transform.param<i64>
    %op0 = transform.split_handle %generics : (!transform.any_op) -> (!transform.any_op)
    transform.include @elementwise_8192x2560_f16_f16_d6d3e9_among failures(propagate) (%op, %op0) : (!transform.any_op, !transform.any_op) -> ()

    %op0_maps = transform.structured.match attributes {indexing_maps = [
      affine_map<(m, n) -> (m, n)>,
      affine_map<(m, n) -> (m, n)>,
      affine_map<(m, n) -> (m, n)>
    ]} in %op0 : (!transform.any_op) -> !transform.any_op
    transform.include @elementwise_8192x2560_f16_f16_d6d3e9_among failures(propagate) (%op0, %op0_maps) : (!transform.any_op, !transform.any_op) -> ()
    %op0_in0 = transform.get_operand %op0[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op0_in0 = tensor<8192x2560xf16> : !transform.any_value
    %op0_in1 = transform.get_operand %op0[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op0_in1 = tensor<8192x2560xf16> : !transform.any_value
    %op0_out2 = transform.get_operand %op0[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %op0_out2 = tensor<8192x2560xf16> : !transform.any_value

    %tiled = transform.structured.match interface{TilingInterface} in %function : (!transform.any_op) -> !transform.any_op
    %fills = transform.structured.match ops{["linalg.fill"]} in %function : (!transform.any_op) -> !transform.any_op
    %known = transform.merge_handles %generics, %fills : !transform.any_op
    transform.include @elementwise_8192x2560_f16_f16_d6d3e9_among failures(propagate) (%tiled, %known) : (!transform.any_op, !transform.any_op) -> ()
    %stores = transform.structured.match ops{["iree_tensor_ext.dispatch.tensor.store", "iree_codegen.store_to_buffer"]} in %function
      : (!transform.any_op) -> !transform.any_op
    %stores_found = transform.num_associations %stores : (!transform.any_op) -> !transform.param<i64>
    %stores_wanted = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %stores_found, %stores_wanted : !transform.param<i64>
    transform.yield
  }

  // Fails unless the second ops include the first.
  transform.named_sequence @elementwise_8192x2560_f16_f16_d6d3e9_among(
      %first: !transform.any_op {transform.readonly}, %second: !transform.any_op {transform.readonly}) {
    %either = transform.merge_handles deduplicate %first, %second : !transform.any_op
    %in_either = transform.num_associations %either : (!transform.any_op) -> !transform.param<i64>
    %in_second = transform.num_associations %second : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %in_either, %in_second : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @apply_elementwise_8192x2560_f16_f16_d6d3e9(%op: !transform.any_op {transform.readonly}) {
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_gpu.lowering_config<{
        workgroup = [4, 320],
        thread = [4, 2]
      }>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [160, 1, 1] subgroup_size = 32>
    > -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" : !transform.any_op
    transform.yield
  }
  // End of elementwise_8192x2560_f16_f16_d6d3e9

  // Entry mmt_8192x640x2560_f16_f32
  // A(m, k), B(n, k) -> (m, n) with m=8192, n=640, k=2560
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=253.9 tuned_us=44.6 checked_on=device
  // knobs: pipeline=Kernel tile_m=256 tile_n=160 tile_k=64 subgroups_m=8 thread_n=8 stages=4 ping_pong=0 occupancy=1 split_k=1 producers=1
  transform.named_sequence @match_mmt_8192x640x2560_f16_f32(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %batch, %m, %n, %k = transform.iree.match.contraction %op,
      lhs_type = f16, rhs_type = f16, output_type = f32,
      indexing_maps = [
        affine_map<(m, n, k) -> (m, k)>,
        affine_map<(m, n, k) -> (n, k)>,
        affine_map<(m, n, k) -> (m, n)>
      ] : !transform.any_op -> !transform.param<i64>
    transform.iree.match.dims_equal %m, [8192] : !transform.param<i64>
    transform.iree.match.dims_equal %n, [640] : !transform.param<i64>
    transform.iree.match.dims_equal %k, [2560] : !transform.param<i64>
    %lhs = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %lhs = tensor<8192x2560xf16> : !transform.any_value
    %rhs = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %rhs = tensor<640x2560xf16> : !transform.any_value
    transform.include @mmt_8192x640x2560_f16_f32_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @mmt_8192x640x2560_f16_f32_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @mmt_8192x640x2560_f16_f32_plain(%op: !transform.any_op {transform.readonly}) {
    // The op is in no loop, and its inputs come straight from memory.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %function ["func.func"] : !transform.any_op
    %lhs = transform.get_producer_of_operand %op[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %lhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    %rhs = transform.get_producer_of_operand %op[1] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %rhs ["iree_codegen.load_from_buffer"] : !transform.any_op
    // The sums start from zero.
    %fill = transform.get_producer_of_operand %op[2] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %fill ["linalg.fill"] : !transform.any_op
    %start = transform.get_producer_of_operand %fill[0] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %start ["arith.constant"] : !transform.any_op
    %start_zero = transform.structured.match attributes {value = 0.0 : f32} in %start : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x2560_f16_f32_single failures(propagate) (%start_zero) : (!transform.any_op) -> ()
    // The body adds up products, and does nothing else but widen their factors.
    transform.match.structured failures(propagate) %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it contraction = ["arith.mulf", "arith.addf"] : !transform.any_op
    }
    %steps = transform.structured.match in %op : (!transform.any_op) -> !transform.any_op
    %plain = transform.structured.match ops{["arith.extf", "arith.mulf", "arith.addf", "linalg.yield"]} in %op
      : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x2560_f16_f32_among failures(propagate) (%steps, %plain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %multiply = transform.structured.match ops{["arith.mulf"]} in %op : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x2560_f16_f32_single failures(propagate) (%multiply) : (!transform.any_op) -> ()
    %product = transform.get_result %multiply[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %product = f32 : !transform.any_value
    transform.yield
  }

  transform.named_sequence @mmt_8192x640x2560_f16_f32_consumers(%op: !transform.any_op {transform.readonly}) {
    %user = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x2560_f16_f32_single failures(propagate) (%user) : (!transform.any_op) -> ()
    transform.match.operation_name %user
      ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
    // Every other generic is elementwise and has one use, so a chain of them leads to the one store.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %chain = transform.foreach %generics : !transform.any_op -> !transform.any_op {
    ^bb0(%generic: !transform.any_op):
      %passed = transform.include @mmt_8192x640x2560_f16_f32_if_elementwise failures(propagate) (%generic) : (!transform.any_op) -> !transform.any_op
      transform.yield %passed : !transform.any_op
    }
    transform.include @mmt_8192x640x2560_f16_f32_among failures(propagate) (%generics, %chain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x2560_f16_f32_single failures(propagate) (%store) : (!transform.any_op) -> ()
    // All else that the chain reads is a constant or is in memory.
    %operands = transform.get_operand %chain[all] : (!transform.any_op) -> !transform.any_value
    %sources = transform.get_defining_op %operands : (!transform.any_value) -> !transform.any_op
    %allowed = transform.structured.match
      ops{["linalg.generic", "iree_codegen.load_from_buffer", "arith.constant", "tensor.empty"]} in %function
      : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x2560_f16_f32_among failures(propagate) (%sources, %allowed, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @mmt_8192x640x2560_f16_f32_if_elementwise(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    // A sequence that fails yields no op, and the one around it silences the failure.
    %silent = transform.sequence %op : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%tried: !transform.any_op):
      %passed = transform.sequence %tried : !transform.any_op -> !transform.any_op failures(propagate) {
      ^bb0(%generic: !transform.any_op):
        %init = transform.match.structured failures(propagate) %generic : (!transform.any_op) -> !transform.any_op {
        ^bb0(%it: !transform.any_op):
          transform.match.structured.dim %it[all] parallel : !transform.any_op
          transform.match.structured.input %it[all] projected_permutation : !transform.any_op
          %inits = transform.match.structured.init %it[all] permutation : (!transform.any_op) -> !transform.any_op
          transform.match.structured.yield %inits : !transform.any_op
        }
        transform.include @mmt_8192x640x2560_f16_f32_single failures(propagate) (%init) : (!transform.any_op) -> ()
        transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
        %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
        transform.include @mmt_8192x640x2560_f16_f32_single failures(propagate) (%user) : (!transform.any_op) -> ()
        transform.match.operation_name %user
          ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
        // The chain does not broadcast the result.
        transform.match.structured failures(propagate) %generic : !transform.any_op {
        ^bb0(%it: !transform.any_op):
          %loops = transform.match.structured.rank %it : (!transform.any_op) -> !transform.param<i64>
          %rank = transform.param.constant 2 : i64 -> !transform.param<i64>
          transform.match.param.cmpi le %loops, %rank : !transform.param<i64>
        }
        transform.yield %generic : !transform.any_op
      }
      transform.yield %passed : !transform.any_op
    }
    transform.yield %silent : !transform.any_op
  }

  transform.named_sequence @mmt_8192x640x2560_f16_f32_among(%ops: !transform.any_op {transform.readonly},
      %allowed: !transform.any_op {transform.readonly}, %op: !transform.any_op {transform.readonly}) {
    // Each of the ops is an allowed one, or is the op itself.
    %known = transform.merge_handles deduplicate %allowed, %op : !transform.any_op
    %all = transform.merge_handles deduplicate %known, %ops : !transform.any_op
    %wanted = transform.num_associations %known : (!transform.any_op) -> !transform.param<i64>
    %count = transform.num_associations %all : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %wanted : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @mmt_8192x640x2560_f16_f32_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @mmt_8192x640x2560_f16_f32_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  // How many items this workgroup takes.
  util.func private @mmt_8192x640x2560_f16_f32_rounds(%workgroup: index, %grid: index) -> (index) {
    %ahead = affine.apply affine_map<()[workgroup, grid] -> (128 - workgroup + grid - 1)>()[%workgroup, %grid]
    %rounds = arith.divui %ahead, %grid : index
    util.return %rounds : index
  }

  // Each item has at least one step along the depth, which then adds nothing but zeros.
  util.func private @mmt_8192x640x2560_f16_f32_steps() -> (index) {
    %steps = arith.constant 40 : index
    util.return %steps : index
  }

  // The item of a round: its batch, its first row and column, and its height and width.
  util.func private @mmt_8192x640x2560_f16_f32_item(%round: index, %workgroup: index, %grid: index) -> (index, index, index, index, index) {
    %signed = affine.apply affine_map<()[round, grid, workgroup] -> (round * grid + workgroup)>()[%round, %grid, %workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 127> : index
    %per_batch = affine.apply affine_map<()[] -> (32 * 4)>()[]
    %batch = arith.divui %number, %per_batch : index
    %tile = arith.remui %number, %per_batch : index

    // The items walk down a band of rows, column by column, so that those that run at once share their operands.
    %per_band = affine.apply affine_map<()[] -> (8 * 4)>()[]
    %band = arith.divui %tile, %per_band : index
    %within = arith.remui %tile, %per_band : index
    %members = arith.constant 8 : index
    %member = arith.remui %within, %members : index
    %column = arith.divui %within, %members : index
    %signed_row = affine.apply affine_map<()[band, member] -> ((band * 8 + member) * 256)>()[%band, %member]
    %signed_column = affine.apply affine_map<()[column] -> (column * 160)>()[%column]
    %first_row = util.assume.int %signed_row<umin = 0, umax = 139264, udiv = 256> : index
    %height = arith.constant 256 : index
    %first_column = util.assume.int %signed_column<umin = 0, umax = 131712, udiv = 160> : index
    %width = arith.constant 160 : index
    util.return %batch, %first_row, %first_column, %height, %width : index, index, index, index, index
  }

  util.func private @mmt_8192x640x2560_f16_f32_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @mmt_8192x640x2560_f16_f32_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the stage for the step with this number, that of its first barrier, and the barriers' phase.
  util.func private @mmt_8192x640x2560_f16_f32_slot(%count: index, %shared: index) -> (index, index, index) {
    %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
    %stage = affine.apply affine_map<()[shared, number] -> (shared + number mod 4 * 53248)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 212992 + number mod 4 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 4 mod 2)>()[%number]
    util.return %stage, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @mmt_8192x640x2560_f16_f32_place_left_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 32768)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @mmt_8192x640x2560_f16_f32_place_left(%own_line: index, %own_k: index) -> (index) {
    %line = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @mmt_8192x640x2560_f16_f32_place_left_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 0)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @mmt_8192x640x2560_f16_f32_aim_left(%batch: index, %origin: index, %first: tensor<8192x2560xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x2560xf16> to memref<8192x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 139264> : index
      %address = affine.apply affine_map<()[start, line, stride0] -> (start + (0 + (line) * stride0) * 2)>()[%start, %line, %stride0]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<1xi64>
      scf.yield %more : vector<1xi64>
    } {unroll_loop}
    util.return %all : vector<1xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @mmt_8192x640x2560_f16_f32_left_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @mmt_8192x640x2560_f16_f32_left_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c256 = arith.constant 256 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @mmt_8192x640x2560_f16_f32_place_left(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 32768)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c256 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @mmt_8192x640x2560_f16_f32_left_depth(%first_k: index, %deeper: index, %first: tensor<8192x2560xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x2560xf16> to memref<8192x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 133632> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 133632> : index
    %of_depth = affine.apply affine_map<()[opening, stride1] -> ((0 + (opening) * stride1))>()[%opening, %stride1]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @mmt_8192x640x2560_f16_f32_left_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %first: tensor<8192x2560xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x2560xf16> to memref<8192x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 139264> : index
    %bits = vector.extract %addresses[0] : i64 from vector<1xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[pass, stride0, deeper, stride1] -> ((0 + pass * 16 * (0 + stride0 * 1) + deeper * (0 + stride1 * 1)) * 2)>()[%pass, %stride0, %deeper, %stride1]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @mmt_8192x640x2560_f16_f32_copy_left(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %first: tensor<8192x2560xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c16 step %c1 {
      %pass, %deeper = util.call @mmt_8192x640x2560_f16_f32_left_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @mmt_8192x640x2560_f16_f32_left_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @mmt_8192x640x2560_f16_f32_left_depth(%first_k, %deeper, %first, %thread) : (index, index, tensor<8192x2560xf16>, index) -> (index, index)
      %from, %inside = util.call @mmt_8192x640x2560_f16_f32_left_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %first, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<8192x2560xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @mmt_8192x640x2560_f16_f32_left_has_runs(%first: tensor<8192x2560xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<8192x2560xf16> to memref<8192x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8192x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2 = arith.cmpi eq, %stride1, %c1 : index
    %whole = arith.andi %whole_to_1, %whole_2 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @mmt_8192x640x2560_f16_f32_copy_left_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %first: tensor<8192x2560xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c16384 = arith.constant 16384 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c16384 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line)>()[%line]
        %at1 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %first[%at0, %at1] : tensor<8192x2560xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @mmt_8192x640x2560_f16_f32_place_left(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @mmt_8192x640x2560_f16_f32_place_right_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 20480)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @mmt_8192x640x2560_f16_f32_place_right(%own_line: index, %own_k: index) -> (index) {
    // The columns are shuffled among the lines, so that the sums of a lane are runs of 8 columns.
    %line = affine.apply affine_map<()[own_line] -> (own_line floordiv 32 * 32 + own_line mod 8 floordiv 2 * 8 + own_line floordiv 8 mod 4 * 2 + own_line mod 2)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @mmt_8192x640x2560_f16_f32_place_right_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 32768)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @mmt_8192x640x2560_f16_f32_aim_right(%batch: index, %origin: index, %second: tensor<640x2560xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x2560xf16> to memref<640x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
      %address = affine.apply affine_map<()[start, line, stride0] -> (start + (0 + (line) * stride0) * 2)>()[%start, %line, %stride0]
      // A move hides how it came about, so that each copy adds a constant and takes no register of its own.
      %address_1 = arith.index_castui %address : index to i64
      %hidden_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
      %hidden = arith.index_castui %hidden_bits : i64 to index
      %bits = arith.index_castui %hidden : index to i64
      %more = vector.insert %bits, %so_far[%pass] : i64 into vector<1xi64>
      scf.yield %more : vector<1xi64>
    } {unroll_loop}
    util.return %all : vector<1xi64>
  }

  // How far a piece of the thread is from its first, in lines and along the depth.
  util.func private @mmt_8192x640x2560_f16_f32_right_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @mmt_8192x640x2560_f16_f32_right_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c160 = arith.constant 160 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @mmt_8192x640x2560_f16_f32_place_right(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 20480)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c160 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @mmt_8192x640x2560_f16_f32_right_depth(%first_k: index, %deeper: index, %second: tensor<640x2560xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %second read_only : tensor<640x2560xf16> to memref<640x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 133632> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 133632> : index
    %of_depth = affine.apply affine_map<()[opening, stride1] -> ((0 + (opening) * stride1))>()[%opening, %stride1]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @mmt_8192x640x2560_f16_f32_right_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %second: tensor<640x2560xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x2560xf16> to memref<640x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 131712> : index
    %bits = vector.extract %addresses[0] : i64 from vector<1xi64>
    %address = arith.index_castui %bits : i64 to index
    %bytes = affine.apply affine_map<()[of_depth] -> (of_depth * 2)>()[%of_depth]
    %near = arith.addi %address, %bytes : index
    %further = affine.apply affine_map<()[pass, stride0, deeper, stride1] -> ((0 + pass * 16 * (0 + stride0 * 1) + deeper * (0 + stride1 * 1)) * 2)>()[%pass, %stride0, %deeper, %stride1]
    %from = arith.addi %near, %further : index
    %inside0 = arith.cmpi eq, %c0, %c0 : index
    util.return %from, %inside0 : index, i1
  }

  // Starts copying the thread's pieces of one step. `%count` lines of the tile are within the factor.
  util.func private @mmt_8192x640x2560_f16_f32_copy_right(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %second: tensor<640x2560xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c10 = arith.constant 10 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c10 step %c1 {
      %pass, %deeper = util.call @mmt_8192x640x2560_f16_f32_right_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @mmt_8192x640x2560_f16_f32_right_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @mmt_8192x640x2560_f16_f32_right_depth(%first_k, %deeper, %second, %thread) : (index, index, tensor<640x2560xf16>, index) -> (index, index)
      %from, %inside = util.call @mmt_8192x640x2560_f16_f32_right_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %second, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<640x2560xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @mmt_8192x640x2560_f16_f32_right_has_runs(%second: tensor<640x2560xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<640x2560xf16> to memref<640x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<640x2560xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %whole_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %whole_0 = arith.cmpi eq, %whole_0_left, %c0 : index
    %whole_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %whole_1 = arith.cmpi eq, %whole_1_left, %c0 : index
    %whole_to_1 = arith.andi %whole_0, %whole_1 : i1
    %whole_2 = arith.cmpi eq, %stride1, %c1 : index
    %whole = arith.andi %whole_to_1, %whole_2 : i1
    util.return %whole : i1
  }

  // The slow way, for such a factor.
  util.func private @mmt_8192x640x2560_f16_f32_copy_right_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %second: tensor<640x2560xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %c10240 = arith.constant 10240 : index
    %own = affine.apply affine_map<()[thread] -> (thread mod 128)>()[%thread]
    scf.for %i = %own to %c10240 step %c128 {
      %own_line = affine.apply affine_map<()[i] -> (i floordiv 64)>()[%i]
      %own_k = affine.apply affine_map<()[i] -> (i mod 64)>()[%i]
      %line = affine.apply affine_map<()[origin, own_line] -> (origin + own_line)>()[%origin, %own_line]
      %k = affine.apply affine_map<()[first_k, own_k] -> (first_k + own_k)>()[%first_k, %own_k]
      %inside = arith.cmpi eq, %c0, %c0 : index
      %zero = arith.constant 0.0 : f16
      %element = scf.if %inside -> (f16) {
        %at0 = affine.apply affine_map<()[line] -> (line)>()[%line]
        %at1 = affine.apply affine_map<()[k] -> (k)>()[%k]
        %read = tensor.extract %second[%at0, %at1] : tensor<640x2560xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @mmt_8192x640x2560_f16_f32_place_right(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  util.func private @mmt_8192x640x2560_f16_f32_produce_pieces(%first: tensor<8192x2560xf16>, %second: tensor<640x2560xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @mmt_8192x640x2560_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @mmt_8192x640x2560_f16_f32_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_8192x640x2560_f16_f32_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %left = util.call @mmt_8192x640x2560_f16_f32_aim_left(%batch, %first_row, %first, %thread) : (index, index, tensor<8192x2560xf16>, index) -> (vector<1xi64>)
      %right = util.call @mmt_8192x640x2560_f16_f32_aim_right(%batch, %first_column, %second, %thread) : (index, index, tensor<640x2560xf16>, index) -> (vector<1xi64>)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @mmt_8192x640x2560_f16_f32_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @mmt_8192x640x2560_f16_f32_await(%free, %before) : (index, index) -> ()
        util.call @mmt_8192x640x2560_f16_f32_copy_left(%stage, %left, %batch, %first_row, %height, %first_k, %first, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<8192x2560xf16>, index) -> ()
        util.call @mmt_8192x640x2560_f16_f32_copy_right(%stage, %right, %batch, %first_column, %width, %first_k, %second, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<640x2560xf16>, index) -> ()
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @mmt_8192x640x2560_f16_f32_produce_elements(%first: tensor<8192x2560xf16>, %second: tensor<640x2560xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @mmt_8192x640x2560_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @mmt_8192x640x2560_f16_f32_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_8192x640x2560_f16_f32_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @mmt_8192x640x2560_f16_f32_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @mmt_8192x640x2560_f16_f32_await(%free, %before) : (index, index) -> ()
        util.call @mmt_8192x640x2560_f16_f32_copy_left_elements(%stage, %batch, %first_row, %first_k, %first, %thread) : (index, index, index, index, tensor<8192x2560xf16>, index) -> ()
        util.call @mmt_8192x640x2560_f16_f32_copy_right_elements(%stage, %batch, %first_column, %first_k, %second, %thread) : (index, index, index, index, tensor<640x2560xf16>, index) -> ()
        llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta;", "~{memory}" : () -> ()
        // The second arrival publishes the plain stores. The first holds the barrier until the copies end.
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.shared::cta.b64 [$0]; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @mmt_8192x640x2560_f16_f32_produce(%first: tensor<8192x2560xf16>, %second: tensor<640x2560xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %left = util.call @mmt_8192x640x2560_f16_f32_left_has_runs(%first) : (tensor<8192x2560xf16>) -> (i1)
    %right = util.call @mmt_8192x640x2560_f16_f32_right_has_runs(%second) : (tensor<640x2560xf16>) -> (i1)
    %both = arith.andi %left, %right : i1
    scf.if %both {
      util.call @mmt_8192x640x2560_f16_f32_produce_pieces(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<8192x2560xf16>, tensor<640x2560xf16>, index, index, index, index) -> ()
    } else {
      util.call @mmt_8192x640x2560_f16_f32_produce_elements(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<8192x2560xf16>, tensor<640x2560xf16>, index, index, index, index) -> ()
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // (1 + erf(x / sqrt(2))) / 2, by which GELU multiplies x. Its error is below 1e-6.
  util.func private @mmt_8192x640x2560_f16_f32_one_normal_cdf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %logarithm = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.000520448753; fma.rn.f32 p, p, $1, 0.00739746495; fma.rn.f32 p, p, $1, -0.0525611661; fma.rn.f32 p, p, $1, -0.459254712; fma.rn.f32 p, p, $1, -1.15109138; fma.rn.f32 p, p, $1, -1.0; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %y = llvm.inline_asm has_side_effects "{ .reg .pred positive; setp.gt.f32 positive, $2, 0.0; ex2.approx.ftz.f32 $0, $1; @positive sub.f32 $0, 1.0, $0; }", "=f,f,f" %logarithm, %x : (f32, f32) -> f32
    util.return %y : f32
  }

  // The errors of the next two are below 1e-6 as well, but large beside a tiny result. So they serve only as terms of a sum.
  util.func private @mmt_8192x640x2560_f16_f32_one_added_erf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.00294410274; fma.rn.f32 p, p, $1, 0.0295898598; fma.rn.f32 p, p, $1, -0.148665428; fma.rn.f32 p, p, $1, -0.918509424; fma.rn.f32 p, p, $1, -1.62788904; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %unsigned = llvm.inline_asm has_side_effects "mul.f32 $0, $1, $2; ex2.approx.ftz.f32 $0, $0; sub.f32 $0, 1.0, $0;", "=f,f,f" %slope, %size : (f32, f32) -> f32
    %y = math.copysign %unsigned, %x : f32
    util.return %y : f32
  }

  util.func private @mmt_8192x640x2560_f16_f32_one_added_tanh(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 2.88539008; ex2.approx.ftz.f32 $0, $0; add.f32 $0, $0, 1.0; rcp.approx.ftz.f32 $0, $0; fma.rn.f32 $0, $0, -2.0, 1.0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @mmt_8192x640x2560_f16_f32_one_tanh(%x: f32) -> (f32) {
    %large = util.call @mmt_8192x640x2560_f16_f32_one_added_tanh(%x) : (f32) -> (f32)
    %square = arith.mulf %x, %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, 0.0171348788; fma.rn.f32 p, p, $1, -0.0529860184; fma.rn.f32 p, p, $1, 0.133247793; fma.rn.f32 p, p, $1, -0.333330691; fma.rn.f32 p, p, $1, 1.0; mov.f32 $0, p; }", "=f,f" %square : (f32) -> f32
    %small = arith.mulf %slope, %x : f32
    %quarter = arith.constant 0.25 : f32
    %is_small = arith.cmpf olt, %square, %quarter : f32
    %y = arith.select %is_small, %small, %large : f32
    util.return %y : f32
  }

  util.func private @mmt_8192x640x2560_f16_f32_one_exp(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 1.44269504; ex2.approx.f32 $0, $0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @mmt_8192x640x2560_f16_f32_one_divf(%x: f32, %divisor: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "div.full.f32 $0, $1, $2;", "=f,f,f" %x, %divisor : (f32, f32) -> f32
    util.return %y : f32
  }

  util.func public @mmt_8192x640x2560_f16_f32_normal_cdf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x2560_f16_f32_one_normal_cdf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x640x2560_f16_f32_added_erf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x2560_f16_f32_one_added_erf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x640x2560_f16_f32_added_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x2560_f16_f32_one_added_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x640x2560_f16_f32_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x2560_f16_f32_one_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x640x2560_f16_f32_exp(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x2560_f16_f32_one_exp(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_8192x640x2560_f16_f32_divf(%xs: vector<8xf32>, %divisors: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %divisor = vector.extract %divisors[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_8192x640x2560_f16_f32_one_divf(%x, %divisor) : (f32, f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  // Starts adding the product of a stage's tiles to the sums. The first step of an item replaces them.
  util.func private @mmt_8192x640x2560_f16_f32_start_product(%stage: index, %step: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %tiles = affine.apply affine_map<()[stage] -> (stage floordiv 16 mod 16384)>()[%stage]
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c4 step %c1 {
      %adds_right = affine.apply affine_map<()[step, i] -> (step + i)>()[%step, %i]
      %adds = arith.cmpi slt, %c0, %adds_right : index
      %right = affine.apply affine_map<()[tiles, i] -> (tiles + 2048 + i floordiv 4 * 1280 + i mod 4 * 2 + 65536)>()[%tiles, %i]
      %left0 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 2 + 0) * 512 + i floordiv 4 * 2048 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left0_1 = arith.index_castui %left0 : index to i32
      %right_2 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n160k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31, sum32, sum33, sum34, sum35, sum36, sum37, sum38, sum39, sum40, sum41, sum42, sum43, sum44, sum45, sum46, sum47, sum48, sum49, sum50, sum51, sum52, sum53, sum54, sum55, sum56, sum57, sum58, sum59, sum60, sum61, sum62, sum63, sum64, sum65, sum66, sum67, sum68, sum69, sum70, sum71, sum72, sum73, sum74, sum75, sum76, sum77, sum78, sum79}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left0_1, %right_2, %adds : (i32, i32, i1) -> ()
      %left1 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 2 + 1) * 512 + i floordiv 4 * 2048 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left1_3 = arith.index_castui %left1 : index to i32
      %right_4 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n160k16.f32.f16.f16 {sum80, sum81, sum82, sum83, sum84, sum85, sum86, sum87, sum88, sum89, sum90, sum91, sum92, sum93, sum94, sum95, sum96, sum97, sum98, sum99, sum100, sum101, sum102, sum103, sum104, sum105, sum106, sum107, sum108, sum109, sum110, sum111, sum112, sum113, sum114, sum115, sum116, sum117, sum118, sum119, sum120, sum121, sum122, sum123, sum124, sum125, sum126, sum127, sum128, sum129, sum130, sum131, sum132, sum133, sum134, sum135, sum136, sum137, sum138, sum139, sum140, sum141, sum142, sum143, sum144, sum145, sum146, sum147, sum148, sum149, sum150, sum151, sum152, sum153, sum154, sum155, sum156, sum157, sum158, sum159}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left1_3, %right_4, %adds : (i32, i32, i1) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // The number of the register that holds one of the lane's columns of a row.
  util.func private @mmt_8192x640x2560_f16_f32_register(%row: index, %column: index) -> (index) {
    %number = affine.apply affine_map<()[row, column] -> (row floordiv 2 * 80 + column floordiv 2 * 4 + row mod 2 * 2 + column mod 2)>()[%row, %column]
    util.return %number : index
  }

  // The sums stay in their registers, so the result only says that they are there.
  util.func private @mmt_8192x640x2560_f16_f32_multiply(%number: index, %batch: index, %first_row: index, %first_column: index, %height: index, %width: index, %thread: index, %shared: index, %warpgroup: index) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %steps = util.call @mmt_8192x640x2560_f16_f32_steps() : () -> (index)
    %taken = affine.apply affine_map<()[number, steps] -> (number * steps)>()[%number, %steps]
    %last = scf.for %step = %c0 to %steps step %c1 iter_args(%previous = %c0) -> (index) {
      %count = affine.apply affine_map<()[taken, step] -> (taken + step)>()[%taken, %step]
      %stage, %full, %phase = util.call @mmt_8192x640x2560_f16_f32_slot(%count, %shared) : (index, index) -> (index, index, index)
      util.call @mmt_8192x640x2560_f16_f32_await(%full, %phase) : (index, index) -> ()
      util.call @mmt_8192x640x2560_f16_f32_start_product(%stage, %step, %warpgroup) : (index, index, index) -> ()
      %has_previous = arith.cmpi slt, %c0, %step : index
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "~{memory}" : () -> ()
      scf.if %has_previous {
        util.call @mmt_8192x640x2560_f16_f32_release(%previous, %thread) : (index, index) -> ()
      }
      scf.yield %full : index
    }
    // The branch is never taken. Without it, the assembler moves conversions ahead of the wait, and then serializes all products.
    %last_1 = arith.index_castui %last : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred never; again: wgmma.wait_group.sync.aligned 0; setp.eq.u32 never, $0, 0; @never bra again; }", "r,~{memory}" %last_1 : (i32) -> ()
    util.call @mmt_8192x640x2560_f16_f32_release(%last, %thread) : (index, index) -> ()
    %summed = arith.constant true
    util.return %summed : i1
  }

  util.func private @mmt_8192x640x2560_f16_f32_results(%summed: i1, %row: index, %run: index) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %blank = ub.poison : vector<8xf32>
    %values = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %blank) -> (vector<8xf32>) {
      %column = affine.apply affine_map<()[run, i] -> (run * 8 + i)>()[%run, %i]
      %register = util.call @mmt_8192x640x2560_f16_f32_register(%row, %column) : (index, index) -> (index)
      %register_1 = arith.index_castui %register : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, sum$1;", "=f,n" %register_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %values : vector<8xf32>
  }

  // The whole kernel.
  util.func public @mmt_8192x640x2560_f16_f32_kernel(%first: tensor<8192x2560xf16>, %second: tensor<640x2560xf16>) -> (tensor<8192x640xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %thread = gpu.thread_id x upper_bound 384
    %workgroup = hal.interface.workgroup.id[0] upper_bound 128 : index
    %grid = affine.min affine_map<()[] -> (128, 132)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 sum<160>;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<214080xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<214080xi8, #gpu.address_space<workgroup>> -> index
    %pointer_1 = arith.index_castui %pointer : index to i32
    %blocks_bits = llvm.inline_asm has_side_effects "{ .reg .u32 past; add.u32 past, $1, 1023; shr.u32 $0, past, 10; }", "=r,r" %pointer_1 : (i32) -> i32
    %blocks = arith.index_castui %blocks_bits : i32 to index
    %bounded = util.assume.int %blocks<umin = 0, umax = 2097151> : index
    %shared = affine.apply affine_map<()[bounded] -> (bounded * 1024)>()[%bounded]
    %part = affine.apply affine_map<()[workgroup] -> (workgroup mod 1)>()[%workgroup]
    %sets_barriers = arith.cmpi eq, %thread, %c0 : index
    scf.if %sets_barriers {
      // Every copying thread fills a slot, and one lane of each warp that reads it frees it.
      scf.for %slot = %c0 to %c4 step %c1 {
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 212992 + slot * 16)>()[%shared, %slot]
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "mbarrier.init.shared::cta.b64 [$0], 128; mbarrier.init.shared::cta.b64 [$0 + 8], 8;", "r,~{memory}" %full_2 : (i32) -> ()
      } {unroll_loop}
    }
    llvm.inline_asm has_side_effects "bar.sync 0;", "~{memory}" : () -> ()

    // The shuffle tells the assembler that all lanes have the same value.
    %own_warp = affine.apply affine_map<()[thread] -> (thread floordiv 32)>()[%thread]
    %own_warp_3 = arith.index_castui %own_warp : index to i32
    %same_warp_bits = llvm.inline_asm has_side_effects "shfl.sync.idx.b32 $0, $1, 0, 31, -1;", "=r,r" %own_warp_3 : (i32) -> i32
    %same_warp = arith.index_castui %same_warp_bits : i32 to index
    %warp = util.assume.int %same_warp<umin = 0, umax = 11> : index
    %copies = arith.cmpi slt, %warp, %c4 : index
    scf.if %copies {
      llvm.inline_asm has_side_effects "setmaxnreg.dec.sync.aligned.u32 40;", "~{memory}" : () -> ()
      util.call @mmt_8192x640x2560_f16_f32_produce(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<8192x2560xf16>, tensor<640x2560xf16>, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
    llvm.inline_asm has_side_effects "setmaxnreg.inc.sync.aligned.u32 232;", "~{memory}" : () -> ()
    %computing_warp = affine.apply affine_map<()[warp] -> (warp - 4)>()[%warp]
    %subgroup = util.assume.int %computing_warp<umin = 0, umax = 7> : index
    %team = affine.apply affine_map<()[subgroup] -> (subgroup floordiv 8)>()[%subgroup]
    %warpgroup = affine.apply affine_map<()[subgroup] -> (subgroup mod 8 floordiv 4)>()[%subgroup]
    %lane_row = affine.apply affine_map<()[warpgroup, subgroup, thread] -> (warpgroup * 128 + subgroup mod 4 * 16 + thread mod 32 floordiv 4)>()[%warpgroup, %subgroup, %thread]

    // These stay hidden until the consumers have moved into the loops below.
    %one = util.optimization_barrier %c1 : index
    %zero = affine.apply affine_map<()[one] -> (one - 1)>()[%one]
    %rounds = util.call @mmt_8192x640x2560_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %empty = tensor.empty() : tensor<8192x640xf32>
    %all_sums = scf.for %round = %c0 to %rounds step %one iter_args(%by_round = %empty) -> (tensor<8192x640xf32>) {
      %number = affine.apply affine_map<()[round] -> (round)>()[%round]
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_8192x640x2560_f16_f32_item(%number, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %sums = util.call @mmt_8192x640x2560_f16_f32_multiply(%number, %batch, %first_row, %first_column, %height, %width, %thread, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index) -> (i1)
      // Behind a move, the column is plainly a multiple of the run, so LLVM keeps the stores whole.
      // Nor can it find their addresses while the products still run, for which there are no registers.
      %own_quad = affine.apply affine_map<()[thread] -> (thread mod 4)>()[%thread]
      %own_quad_4 = arith.index_castui %own_quad : index to i64
      %moved_quad_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %own_quad_4 : (i64) -> i64
      %moved_quad = arith.index_castui %moved_quad_bits : i64 to index
      %quad = util.assume.int %moved_quad<umin = 0, umax = 3> : index
      %lane_column = affine.apply affine_map<()[quad] -> (quad * 8)>()[%quad]
      %run_done = scf.for %run = %c0 to %c5 step %one iter_args(%by_run = %by_round) -> (tensor<8192x640xf32>) {
        %own_column = affine.apply affine_map<()[lane_column, run] -> (lane_column + run * 32)>()[%lane_column, %run]
        %row_done = scf.for %row = %c0 to %c4 step %one iter_args(%by_row = %by_run) -> (tensor<8192x640xf32>) {
          %own_row = affine.apply affine_map<()[lane_row, row] -> (lane_row + row floordiv 2 * 64 + row mod 2 * 8)>()[%lane_row, %row]
          %values = util.call @mmt_8192x640x2560_f16_f32_results(%sums, %row, %run) : (i1, index, index) -> (vector<8xf32>)
          %m = affine.apply affine_map<()[first_row, own_row] -> (first_row + own_row)>()[%first_row, %own_row]
          %n = affine.apply affine_map<()[first_column, own_column] -> (first_column + own_column)>()[%first_column, %own_column]
          %at0 = affine.apply affine_map<()[m, zero] -> (m + zero)>()[%m, %zero]
          %at1 = affine.apply affine_map<()[n, zero] -> (n + zero)>()[%n, %zero]
          %shaped = vector.shape_cast %values : vector<8xf32> to vector<1x8xf32>
          %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x8xf32>
          %slice = vector.transfer_write %shaped, %blank[%c0, %c0] : vector<1x8xf32>, tensor<1x8xf32>
          %stored = tensor.insert_slice %slice into %by_row[%at0, %at1] [1, 8] [1, 1] {result_slice, of_row}
              : tensor<1x8xf32> into tensor<8192x640xf32>
          scf.yield %stored : tensor<8192x640xf32>
        }
        %row_done_slice = tensor.insert_slice %row_done into %by_run[%zero, 0] [8192, 640] [1, 1] {result_slice, of_run}
            : tensor<8192x640xf32> into tensor<8192x640xf32>
        scf.yield %row_done_slice : tensor<8192x640xf32>
      }
      %run_done_slice = tensor.insert_slice %run_done into %by_round[%zero, 0] [8192, 640] [1, 1] {result_slice, of_round}
          : tensor<8192x640xf32> into tensor<8192x640xf32>
      scf.yield %run_done_slice : tensor<8192x640xf32>
    }

    // A hidden factor of one gives the loops a consumer, even where the op has none.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty() : tensor<8192x640xf32>
    %output = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]}
        ins(%all_sums : tensor<8192x640xf32>) outs(%unset : tensor<8192x640xf32>) {
    ^bb0(%sum: f32, %unused: f32):
      %same = arith.mulf %sum, %unit : f32
      linalg.yield %same : f32
    } -> tensor<8192x640xf32>
    util.return %output : tensor<8192x640xf32>
  }

  util.func public @mmt_8192x640x2560_f16_f32_same(%tensor: tensor<8192x640xf32>) -> tensor<8192x640xf32> {
    util.return %tensor : tensor<8192x640xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @mmt_8192x640x2560_f16_f32_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @mmt_8192x640x2560_f16_f32_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [384, 1, 1] subgroup_size = 32> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    %arguments = transform.get_operand %root[0, 1] : (!transform.any_op) -> !transform.any_value

    // Put the kernel in the place of the op.
    %results = transform.get_result %root[all] : (!transform.any_op) -> !transform.any_value
    %kernel = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x2560_f16_f32_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @mmt_8192x640x2560_f16_f32_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @mmt_8192x640x2560_f16_f32_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_run : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @mmt_8192x640x2560_f16_f32_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    transform.annotate %in_row "inner_row" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_run : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_row : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x2560_f16_f32_same : !transform.any_op
    transform.foreach %slices : !transform.any_op {
    ^bb0(%slice: !transform.any_op):
      %before = transform.get_operand %slice[1] : (!transform.any_op) -> !transform.any_value
      %after = transform.get_result %slice[0] : (!transform.any_op) -> !transform.any_value
      transform.util.cast_and_call inline_call %same(%before) -> %after after %slice {
        transform.type_conversion.tensor.cast_shape_dynamic_dims
      } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    }
    %counted = transform.apply_registered_pass "iree-util-drop-compiler-hints"
        with options = {"keep-assume-int" = true} to %below_row : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x2560_f16_f32_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @mmt_8192x640x2560_f16_f32_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %inner_row = transform.structured.match attributes {inner_row} in %vectorized : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %inner_row : !transform.any_op
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op

    // Replace the consumers' slowest ops, where they work on one run in f32.
    transform.apply_patterns to %sized {
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
    } : !transform.any_op
    %each_normal_cdf = transform.structured.match ops{["arith.mulf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %normal_cdf = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x2560_f16_f32_normal_cdf : !transform.any_op
    transform.foreach %each_normal_cdf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands, %result = transform.iree.match.cast_compatible_dag_from_root %op {
          ^bb0(%x: vector<8xf32>):
            %roots = arith.constant dense<1.41421354> : vector<8xf32>
            %ones = arith.constant dense<1.0> : vector<8xf32>
            %halves = arith.constant dense<0.5> : vector<8xf32>
            %scaled = arith.divf %x, %roots : vector<8xf32>
            %error = math.erf %scaled : vector<8xf32>
            %doubled = arith.addf %error, %ones : vector<8xf32>
            %share = arith.mulf %doubled, %halves : vector<8xf32>
          } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %normal_cdf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_erf = transform.structured.match ops{["math.erf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_erf = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x2560_f16_f32_added_erf : !transform.any_op
    transform.foreach %each_added_erf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_erf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_added_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %added_tanh = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x2560_f16_f32_added_tanh : !transform.any_op
    transform.foreach %each_added_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          %users = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
          transform.foreach %users : !transform.any_op {
          ^bb0(%user: !transform.any_op):
            transform.match.operation_name %user ["arith.addf"] : !transform.any_op
          }
          transform.util.cast_and_call inline_call %added_tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_tanh = transform.structured.match ops{["math.tanh"]} in %sized : (!transform.any_op) -> !transform.any_op
    %tanh = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x2560_f16_f32_tanh : !transform.any_op
    transform.foreach %each_tanh : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %tanh(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_exp = transform.structured.match ops{["math.exp"]} in %sized : (!transform.any_op) -> !transform.any_op
    %exp = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x2560_f16_f32_exp : !transform.any_op
    transform.foreach %each_exp : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %exp(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %each_divf = transform.structured.match ops{["arith.divf"]} in %sized : (!transform.any_op) -> !transform.any_op
    %divf = transform.util.lookup_nearest_symbol_from_self @mmt_8192x640x2560_f16_f32_divf : !transform.any_op
    transform.foreach %each_divf : !transform.any_op {
    ^bb0(%found: !transform.any_op):
      transform.sequence %found : !transform.any_op failures(suppress) {
      ^bb0(%any: !transform.any_op):
        transform.sequence %any : !transform.any_op failures(propagate) {
        ^bb0(%op: !transform.any_op):
          %operands = transform.get_operand %op[all] : (!transform.any_op) -> !transform.any_value
          %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
          transform.iree.match.cast_compatible_type %result = vector<8xf32> : !transform.any_value
          transform.util.cast_and_call inline_call %divf(%operands) -> %result before %op
              : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
        }
      }
    }
    transform.apply_dce to %sized : !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_8192x640x2560_f16_f32_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_mmt_8192x640x2560_f16_f32(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_place_left_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_place_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_aim_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_left_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_left_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_left_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_left_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_copy_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_left_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_copy_left_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_place_right_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_place_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_aim_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_right_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_right_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_right_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_right_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_copy_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_right_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_copy_right_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_produce_pieces into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_produce_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_one_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_one_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_one_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_one_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_one_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_one_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_start_product into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_register into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_multiply into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_results into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_8192x640x2560_f16_f32_sink into %module : (!transform.any_op) -> !transform.any_op
      // Affine ops cannot be inlined into loops, and the inliner's usual cleanup would delete the matches above.
      %lowered = transform.apply_registered_pass "lower-affine" to %module : (!transform.any_op) -> !transform.any_op
      %flat = transform.apply_registered_pass "inline" with options = {"default-pipeline" = "strip-debuginfo"}
          to %lowered : (!transform.any_op) -> !transform.any_op
    } -> !transform.any_param
    // IREE has no flag for this architecture, so the entry sets it for its own executable.
    %variant = transform.get_parent_op %op <{op_name = "hal.executable.variant"}> : (!transform.any_op) -> !transform.any_op
    %target = transform.param.constant #hal.executable.target<"cuda", "cuda-nvptx-fb", {
      iree_codegen.target_info = #iree_gpu.target<arch = "sm_90a", features = "+ptx80", wgp = <
        compute = fp64|fp32|fp16|int64|int32|int16|int8, storage = b64|b32|b16|b8, subgroup = shuffle|arithmetic,
        subgroup_size_choices = [32], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024,
        max_workgroup_memory_bytes = 232448, max_workgroup_counts = [2147483647, 65535, 65535]>>}> -> !transform.any_param
    transform.annotate %variant "target" = %target : !transform.any_op, !transform.any_param
    // With this alignment, LLVM keeps loads and stores whole wherever a tensor lies in its buffer.
    %aligning = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %bindings = transform.structured.match ops{["hal.interface.binding.subspan"]} attributes {alignment = 64 : index}
        in %aligning : (!transform.any_op) -> !transform.any_op
    %alignment = transform.param.constant 16 : index -> !transform.any_param
    transform.annotate %bindings "alignment" = %alignment : !transform.any_op, !transform.any_param
    %bound0 = transform.param.constant 1 : i32 -> !transform.any_param
    transform.annotate %func "nvvm.minctasm" = %bound0 : !transform.any_op, !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "mmt_8192x640x2560_f16_f32_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "mmt_8192x640x2560_f16_f32" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of mmt_8192x640x2560_f16_f32

// TUNING_SPEC_END DO NOT REMOVE

//===----------------------------------------------------------------------===//
// Entry point
//===----------------------------------------------------------------------===//

  transform.named_sequence @__kernel_config(%function: !transform.any_op {transform.consumed})
      -> !transform.any_op attributes {iree_codegen.tuning_spec_entrypoint} {
    %configured = transform.foreach_match in %function
        @match_nothing -> @apply_nothing

        // TUNING_MATCH_BEGIN DO NOT REMOVE
        , @match_reduction_8192x640_f16_f32_c5bd47 -> @apply_reduction_8192x640_f16_f32_c5bd47
        , @match_reduction_8192x640_f16_f32_9c69a1 -> @apply_reduction_8192x640_f16_f32_9c69a1
        , @match_contraction_2x10x4096x64x640_f16_f32_d3f679 -> @apply_contraction_2x10x4096x64x640_f16_f32_d3f679
        , @match_mmt_8192x640x640_f16_f32 -> @apply_mmt_8192x640x640_f16_f32
        , @match_contraction_2x640x4096x640_f16_f32_4f3336 -> @apply_contraction_2x640x4096x640_f16_f32_4f3336
        , @match_attention_vt_2x10x4096x64x64x4096_f16 -> @apply_attention_vt_2x10x4096x64x64x4096_f16
        , @match_contraction_2x10x77x64x2048_f16_f32_d3f679 -> @apply_contraction_2x10x77x64x2048_f16_f32_d3f679
        , @match_contraction_2x640x77x2048_f16_f32_4f3336 -> @apply_contraction_2x640x77x2048_f16_f32_4f3336
        , @match_attention_vt_2x10x4096x64x64x77_f16 -> @apply_attention_vt_2x10x4096x64x64x77_f16
        , @match_mmt_8192x5120x640_f16_f32 -> @apply_mmt_8192x5120x640_f16_f32
        , @match_elementwise_8192x2560_f16_f16_d6d3e9 -> @apply_elementwise_8192x2560_f16_f16_d6d3e9
        , @match_mmt_8192x640x2560_f16_f32 -> @apply_mmt_8192x640x2560_f16_f32
        // TUNING_MATCH_END DO NOT REMOVE
      : (!transform.any_op) -> !transform.any_op
    transform.yield %configured : !transform.any_op
  }
}
