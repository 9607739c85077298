// A preprocessing spec for IREE, which splits reductions. `tuner` rewrites only its own entries, between the marker lines.

module attributes {transform.with_named_sequence} {

  // `foreach_match` needs one pair. This one never matches, so the spec is valid with no entries.
  transform.named_sequence @match_nothing(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["tuner.nothing"] : !transform.any_op
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @apply_nothing(%op: !transform.any_op {transform.readonly}) {
    transform.yield
  }

// TUNING_SPEC_BEGIN DO NOT REMOVE

  // Entry split_matmul_16x128x65536_f16_f32_7f7b84
  // A(m, k), B(k, n) -> (m, n) with m=16, n=128, k=65536
  // tuner: target=h100 arch=sm_80 iree=3.14.0 source=measured default_us=537.5 tuned_us=9.8 checked_on=device splits=64 unsplit=mmt_16x128x65536_f16_f32 partial=contraction_64x16x128x1024_f16_f32_4e44f9
  transform.named_sequence @match_split_matmul_16x128x65536_f16_f32_7f7b84(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %batch, %m, %n, %k = transform.iree.match.contraction %op,
      lhs_type = f16, rhs_type = f16, output_type = f32,
      indexing_maps = [
        affine_map<(m, n, k) -> (m, k)>,
        affine_map<(m, n, k) -> (k, n)>,
        affine_map<(m, n, k) -> (m, n)>
      ] : !transform.any_op -> !transform.param<i64>
    %operand0 = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %operand0 = tensor<16x65536xf16> : !transform.any_value
    %operand1 = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %operand1 = tensor<65536x128xf16> : !transform.any_value
    %operand2 = transform.get_operand %op[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %operand2 = tensor<16x128xf32> : !transform.any_value
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @apply_split_matmul_16x128x65536_f16_f32_7f7b84(%op: !transform.any_op {transform.consumed}) {
    // The splits become a batch of products, whose results a small reduction adds up.
    %empty, %zeros, %products, %reduction = transform.structured.split_reduction %op <{split_factor = 64, insert_split_dimension = 0}>
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %operands = transform.get_operand %reduction[all] : (!transform.any_op) -> !transform.any_value
    %result = transform.get_result %reduction[0] : (!transform.any_op) -> !transform.any_value
    %merge = transform.util.lookup_nearest_symbol_from_self @split_matmul_16x128x65536_f16_f32_7f7b84_merge : !transform.any_op
    transform.util.cast_and_call inline_call %merge(%operands) -> %result before %reduction
        : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    transform.yield
  }

  util.func private @split_matmul_16x128x65536_f16_f32_7f7b84_merge(%products: tensor<64x16x128xf32>, %start: tensor<16x128xf32>) -> tensor<16x128xf32> {
    %run0 = tensor.extract_slice %products[0, 0, 0] [8, 16, 128] [1, 1, 1]
        : tensor<64x16x128xf32> to tensor<8x16x128xf32>
    %run1 = tensor.extract_slice %products[8, 0, 0] [8, 16, 128] [1, 1, 1]
        : tensor<64x16x128xf32> to tensor<8x16x128xf32>
    %run2 = tensor.extract_slice %products[16, 0, 0] [8, 16, 128] [1, 1, 1]
        : tensor<64x16x128xf32> to tensor<8x16x128xf32>
    %run3 = tensor.extract_slice %products[24, 0, 0] [8, 16, 128] [1, 1, 1]
        : tensor<64x16x128xf32> to tensor<8x16x128xf32>
    %run4 = tensor.extract_slice %products[32, 0, 0] [8, 16, 128] [1, 1, 1]
        : tensor<64x16x128xf32> to tensor<8x16x128xf32>
    %run5 = tensor.extract_slice %products[40, 0, 0] [8, 16, 128] [1, 1, 1]
        : tensor<64x16x128xf32> to tensor<8x16x128xf32>
    %run6 = tensor.extract_slice %products[48, 0, 0] [8, 16, 128] [1, 1, 1]
        : tensor<64x16x128xf32> to tensor<8x16x128xf32>
    %run7 = tensor.extract_slice %products[56, 0, 0] [8, 16, 128] [1, 1, 1]
        : tensor<64x16x128xf32> to tensor<8x16x128xf32>
    %merged = linalg.generic {iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [
        affine_map<(m, n, s) -> (s, m, n)>,
        affine_map<(m, n, s) -> (s, m, n)>,
        affine_map<(m, n, s) -> (s, m, n)>,
        affine_map<(m, n, s) -> (s, m, n)>,
        affine_map<(m, n, s) -> (s, m, n)>,
        affine_map<(m, n, s) -> (s, m, n)>,
        affine_map<(m, n, s) -> (s, m, n)>,
        affine_map<(m, n, s) -> (s, m, n)>,
        affine_map<(m, n, s) -> (m, n)>]}
        ins(%run0, %run1, %run2, %run3, %run4, %run5, %run6, %run7 : tensor<8x16x128xf32>, tensor<8x16x128xf32>, tensor<8x16x128xf32>, tensor<8x16x128xf32>, tensor<8x16x128xf32>, tensor<8x16x128xf32>, tensor<8x16x128xf32>, tensor<8x16x128xf32>)
        outs(%start : tensor<16x128xf32>) {
    ^bb0(%term0: f32, %term1: f32, %term2: f32, %term3: f32, %term4: f32, %term5: f32, %term6: f32, %term7: f32, %so_far: f32):
      %term8 = arith.addf %term0, %term1 : f32
      %term9 = arith.addf %term2, %term3 : f32
      %term10 = arith.addf %term4, %term5 : f32
      %term11 = arith.addf %term6, %term7 : f32
      %term12 = arith.addf %term8, %term9 : f32
      %term13 = arith.addf %term10, %term11 : f32
      %sum = arith.addf %term12, %term13 : f32
      %total = arith.addf %so_far, %sum : f32
      linalg.yield %total : f32
    } -> tensor<16x128xf32>
    util.return %merged : tensor<16x128xf32>
  }
  // End of split_matmul_16x128x65536_f16_f32_7f7b84

// TUNING_SPEC_END DO NOT REMOVE

  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match ops{["util.func", "func.func"]} in %module : (!transform.any_op) -> !transform.any_op
    %split = transform.foreach_match in %functions
        @match_nothing -> @apply_nothing

        // TUNING_MATCH_BEGIN DO NOT REMOVE
        , @match_split_matmul_16x128x65536_f16_f32_7f7b84 -> @apply_split_matmul_16x128x65536_f16_f32_7f7b84
        // TUNING_MATCH_END DO NOT REMOVE
      : (!transform.any_op) -> !transform.any_op
    transform.apply_dce to %split : !transform.any_op
    transform.yield
  }
}
