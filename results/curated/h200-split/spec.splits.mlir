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

  // Entry split_attention_1x1x8x1x256x256x16384_f16_29acce
  // Q(b0, b1, m0, m1, k1), K(b0, b1, k2, k1), V(b0, b1, k2, n) -> (b0, b1, m0, m1, n) with b0=1, b1=1, m0=8, m1=1, n=256, k1=256, k2=16384
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=347.5 tuned_us=15.6 checked_on=device splits=64 unsplit=attention_8x256x256x16384_f16_ce1bd8 partial=attention_64x8x256x256x256_f16_b967a6
  transform.named_sequence @match_split_attention_1x1x8x1x256x256x16384_f16_29acce(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["iree_linalg_ext.attention"] : !transform.any_op
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    transform.include @split_attention_1x1x8x1x256x256x16384_f16_29acce_form failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @split_attention_1x1x8x1x256x256x16384_f16_29acce_form(%op: !transform.any_op {transform.readonly}) {
    %found = transform.structured.match attributes {indexing_maps = [
      affine_map<(b0, b1, m0, m1, n, k1, k2) -> (b0, b1, m0, m1, k1)>,
      affine_map<(b0, b1, m0, m1, n, k1, k2) -> (b0, b1, k2, k1)>,
      affine_map<(b0, b1, m0, m1, n, k1, k2) -> (b0, b1, k2, n)>,
      affine_map<(b0, b1, m0, m1, n, k1, k2) -> ()>,
      affine_map<(b0, b1, m0, m1, n, k1, k2) -> (b0, b1, m0, m1, n)>
    ]} in %op : (!transform.any_op) -> !transform.any_op
    %count = transform.num_associations %found : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    %operand0 = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %operand0 = tensor<1x1x8x1x256xf16> : !transform.any_value
    %operand1 = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %operand1 = tensor<1x1x16384x256xf16> : !transform.any_value
    %operand2 = transform.get_operand %op[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %operand2 = tensor<1x1x16384x256xf16> : !transform.any_value
    %operand3 = transform.get_operand %op[3] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %operand3 = f32 : !transform.any_value
    %operand4 = transform.get_operand %op[4] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %operand4 = tensor<1x1x8x1x256xf16> : !transform.any_value
    // No op modifies the scores: the region yields its argument.
    %yield = transform.structured.match ops{["iree_linalg_ext.yield"]} in %op : (!transform.any_op) -> !transform.any_op
    %modification = transform.sequence %yield : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%terminator: !transform.any_op):
      %source = transform.get_producer_of_operand %terminator[0] : (!transform.any_op) -> !transform.any_op
      transform.yield %source : !transform.any_op
    }
    transform.match.operation_empty %modification : !transform.any_op
    transform.yield
  }

  transform.named_sequence @apply_split_attention_1x1x8x1x256x256x16384_f16_29acce(%op: !transform.any_op {transform.readonly}) {
    %query = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    %key = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    %value = transform.get_operand %op[2] : (!transform.any_op) -> !transform.any_value
    %scale = transform.get_operand %op[3] : (!transform.any_op) -> !transform.any_value
    %operands = transform.merge_handles %query, %key, %value, %scale : !transform.any_value
    %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    %split = transform.util.lookup_nearest_symbol_from_self @split_attention_1x1x8x1x256x256x16384_f16_29acce_split : !transform.any_op
    transform.util.cast_and_call inline_call %split(%operands) -> %result before %op
        : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    transform.yield
  }

  util.func private @split_attention_1x1x8x1x256x256x16384_f16_29acce_split(%query: tensor<1x1x8x1x256xf16>, %key: tensor<1x1x16384x256xf16>, %value: tensor<1x1x16384x256xf16>, %scale: f32) -> tensor<1x1x8x1x256xf16> {
    // The splits become a batch of attentions, which hand on their maxima and their sums.
    %key_parts = tensor.expand_shape %key [[0], [1], [2, 3], [4]] output_shape [1, 1, 64, 256, 256]
        : tensor<1x1x16384x256xf16> into tensor<1x1x64x256x256xf16>
    %value_parts = tensor.expand_shape %value [[0], [1], [2, 3], [4]] output_shape [1, 1, 64, 256, 256]
        : tensor<1x1x16384x256xf16> into tensor<1x1x64x256x256xf16>
    %zero = arith.constant 0.0 : f32
    %lowest = arith.constant -3.40282347E+38 : f32
    %blank = tensor.empty() : tensor<64x1x1x8x1x256xf32>
    %blank_rows = tensor.empty() : tensor<64x1x1x8x1xf32>
    %no_result = linalg.fill ins(%zero : f32) outs(%blank : tensor<64x1x1x8x1x256xf32>) -> tensor<64x1x1x8x1x256xf32>
    %no_max = linalg.fill ins(%lowest : f32) outs(%blank_rows : tensor<64x1x1x8x1xf32>) -> tensor<64x1x1x8x1xf32>
    %no_sum = linalg.fill ins(%zero : f32) outs(%blank_rows : tensor<64x1x1x8x1xf32>) -> tensor<64x1x1x8x1xf32>
    %results, %maxima, %sums = iree_linalg_ext.online_attention <{indexing_maps = [
        affine_map<(s, b0, b1, m0, m1, n, k1, k2) -> (b0, b1, m0, m1, k1)>,
        affine_map<(s, b0, b1, m0, m1, n, k1, k2) -> (b0, b1, s, k2, k1)>,
        affine_map<(s, b0, b1, m0, m1, n, k1, k2) -> (b0, b1, s, k2, n)>,
        affine_map<(s, b0, b1, m0, m1, n, k1, k2) -> ()>,
        affine_map<(s, b0, b1, m0, m1, n, k1, k2) -> (s, b0, b1, m0, m1, n)>,
        affine_map<(s, b0, b1, m0, m1, n, k1, k2) -> (s, b0, b1, m0, m1)>,
        affine_map<(s, b0, b1, m0, m1, n, k1, k2) -> (s, b0, b1, m0, m1)>]}>
        ins(%query, %key_parts, %value_parts, %scale : tensor<1x1x8x1x256xf16>, tensor<1x1x64x256x256xf16>, tensor<1x1x64x256x256xf16>, f32)
        outs(%no_result, %no_max, %no_sum : tensor<64x1x1x8x1x256xf32>, tensor<64x1x1x8x1xf32>, tensor<64x1x1x8x1xf32>) {
    ^bb0(%score: f32):
      iree_linalg_ext.yield %score : f32
    } -> tensor<64x1x1x8x1x256xf32>, tensor<64x1x1x8x1xf32>, tensor<64x1x1x8x1xf32>

    // One elementwise op brings the parts to the largest maximum, an exponent of two, and divides by their sum.
    %first_maxima = tensor.extract_slice %maxima[0, 0, 0, 0, 0] [1, 1, 1, 8, 1] [1, 1, 1, 1, 1] : tensor<64x1x1x8x1xf32> to tensor<1x1x8x1xf32>
    %empty = tensor.empty() : tensor<1x1x8x1x256xf16>
    %merged = linalg.generic {iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"], indexing_maps = [affine_map<(b0, b1, m0, m1, n) -> (b0, b1, m0, m1)>, affine_map<(b0, b1, m0, m1, n) -> (b0, b1, m0, m1, n)>]}
        ins(%first_maxima : tensor<1x1x8x1xf32>) outs(%empty : tensor<1x1x8x1x256xf16>) {
    ^bb0(%max0: f32, %unused: f16):
      %d0 = linalg.index 0 : index
      %d1 = linalg.index 1 : index
      %d2 = linalg.index 2 : index
      %d3 = linalg.index 3 : index
      %d4 = linalg.index 4 : index
      %c0 = arith.constant 0 : index
      %result0 = tensor.extract %results[%c0, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %sum0 = tensor.extract %sums[%c0, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c1 = arith.constant 1 : index
      %result1 = tensor.extract %results[%c1, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max1 = tensor.extract %maxima[%c1, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum1 = tensor.extract %sums[%c1, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c2 = arith.constant 2 : index
      %result2 = tensor.extract %results[%c2, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max2 = tensor.extract %maxima[%c2, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum2 = tensor.extract %sums[%c2, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c3 = arith.constant 3 : index
      %result3 = tensor.extract %results[%c3, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max3 = tensor.extract %maxima[%c3, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum3 = tensor.extract %sums[%c3, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c4 = arith.constant 4 : index
      %result4 = tensor.extract %results[%c4, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max4 = tensor.extract %maxima[%c4, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum4 = tensor.extract %sums[%c4, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c5 = arith.constant 5 : index
      %result5 = tensor.extract %results[%c5, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max5 = tensor.extract %maxima[%c5, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum5 = tensor.extract %sums[%c5, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c6 = arith.constant 6 : index
      %result6 = tensor.extract %results[%c6, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max6 = tensor.extract %maxima[%c6, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum6 = tensor.extract %sums[%c6, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c7 = arith.constant 7 : index
      %result7 = tensor.extract %results[%c7, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max7 = tensor.extract %maxima[%c7, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum7 = tensor.extract %sums[%c7, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c8 = arith.constant 8 : index
      %result8 = tensor.extract %results[%c8, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max8 = tensor.extract %maxima[%c8, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum8 = tensor.extract %sums[%c8, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c9 = arith.constant 9 : index
      %result9 = tensor.extract %results[%c9, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max9 = tensor.extract %maxima[%c9, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum9 = tensor.extract %sums[%c9, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c10 = arith.constant 10 : index
      %result10 = tensor.extract %results[%c10, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max10 = tensor.extract %maxima[%c10, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum10 = tensor.extract %sums[%c10, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c11 = arith.constant 11 : index
      %result11 = tensor.extract %results[%c11, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max11 = tensor.extract %maxima[%c11, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum11 = tensor.extract %sums[%c11, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c12 = arith.constant 12 : index
      %result12 = tensor.extract %results[%c12, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max12 = tensor.extract %maxima[%c12, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum12 = tensor.extract %sums[%c12, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c13 = arith.constant 13 : index
      %result13 = tensor.extract %results[%c13, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max13 = tensor.extract %maxima[%c13, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum13 = tensor.extract %sums[%c13, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c14 = arith.constant 14 : index
      %result14 = tensor.extract %results[%c14, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max14 = tensor.extract %maxima[%c14, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum14 = tensor.extract %sums[%c14, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c15 = arith.constant 15 : index
      %result15 = tensor.extract %results[%c15, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max15 = tensor.extract %maxima[%c15, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum15 = tensor.extract %sums[%c15, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c16 = arith.constant 16 : index
      %result16 = tensor.extract %results[%c16, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max16 = tensor.extract %maxima[%c16, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum16 = tensor.extract %sums[%c16, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c17 = arith.constant 17 : index
      %result17 = tensor.extract %results[%c17, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max17 = tensor.extract %maxima[%c17, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum17 = tensor.extract %sums[%c17, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c18 = arith.constant 18 : index
      %result18 = tensor.extract %results[%c18, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max18 = tensor.extract %maxima[%c18, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum18 = tensor.extract %sums[%c18, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c19 = arith.constant 19 : index
      %result19 = tensor.extract %results[%c19, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max19 = tensor.extract %maxima[%c19, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum19 = tensor.extract %sums[%c19, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c20 = arith.constant 20 : index
      %result20 = tensor.extract %results[%c20, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max20 = tensor.extract %maxima[%c20, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum20 = tensor.extract %sums[%c20, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c21 = arith.constant 21 : index
      %result21 = tensor.extract %results[%c21, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max21 = tensor.extract %maxima[%c21, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum21 = tensor.extract %sums[%c21, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c22 = arith.constant 22 : index
      %result22 = tensor.extract %results[%c22, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max22 = tensor.extract %maxima[%c22, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum22 = tensor.extract %sums[%c22, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c23 = arith.constant 23 : index
      %result23 = tensor.extract %results[%c23, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max23 = tensor.extract %maxima[%c23, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum23 = tensor.extract %sums[%c23, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c24 = arith.constant 24 : index
      %result24 = tensor.extract %results[%c24, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max24 = tensor.extract %maxima[%c24, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum24 = tensor.extract %sums[%c24, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c25 = arith.constant 25 : index
      %result25 = tensor.extract %results[%c25, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max25 = tensor.extract %maxima[%c25, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum25 = tensor.extract %sums[%c25, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c26 = arith.constant 26 : index
      %result26 = tensor.extract %results[%c26, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max26 = tensor.extract %maxima[%c26, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum26 = tensor.extract %sums[%c26, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c27 = arith.constant 27 : index
      %result27 = tensor.extract %results[%c27, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max27 = tensor.extract %maxima[%c27, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum27 = tensor.extract %sums[%c27, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c28 = arith.constant 28 : index
      %result28 = tensor.extract %results[%c28, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max28 = tensor.extract %maxima[%c28, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum28 = tensor.extract %sums[%c28, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c29 = arith.constant 29 : index
      %result29 = tensor.extract %results[%c29, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max29 = tensor.extract %maxima[%c29, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum29 = tensor.extract %sums[%c29, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c30 = arith.constant 30 : index
      %result30 = tensor.extract %results[%c30, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max30 = tensor.extract %maxima[%c30, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum30 = tensor.extract %sums[%c30, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c31 = arith.constant 31 : index
      %result31 = tensor.extract %results[%c31, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max31 = tensor.extract %maxima[%c31, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum31 = tensor.extract %sums[%c31, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c32 = arith.constant 32 : index
      %result32 = tensor.extract %results[%c32, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max32 = tensor.extract %maxima[%c32, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum32 = tensor.extract %sums[%c32, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c33 = arith.constant 33 : index
      %result33 = tensor.extract %results[%c33, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max33 = tensor.extract %maxima[%c33, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum33 = tensor.extract %sums[%c33, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c34 = arith.constant 34 : index
      %result34 = tensor.extract %results[%c34, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max34 = tensor.extract %maxima[%c34, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum34 = tensor.extract %sums[%c34, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c35 = arith.constant 35 : index
      %result35 = tensor.extract %results[%c35, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max35 = tensor.extract %maxima[%c35, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum35 = tensor.extract %sums[%c35, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c36 = arith.constant 36 : index
      %result36 = tensor.extract %results[%c36, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max36 = tensor.extract %maxima[%c36, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum36 = tensor.extract %sums[%c36, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c37 = arith.constant 37 : index
      %result37 = tensor.extract %results[%c37, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max37 = tensor.extract %maxima[%c37, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum37 = tensor.extract %sums[%c37, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c38 = arith.constant 38 : index
      %result38 = tensor.extract %results[%c38, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max38 = tensor.extract %maxima[%c38, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum38 = tensor.extract %sums[%c38, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c39 = arith.constant 39 : index
      %result39 = tensor.extract %results[%c39, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max39 = tensor.extract %maxima[%c39, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum39 = tensor.extract %sums[%c39, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c40 = arith.constant 40 : index
      %result40 = tensor.extract %results[%c40, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max40 = tensor.extract %maxima[%c40, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum40 = tensor.extract %sums[%c40, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c41 = arith.constant 41 : index
      %result41 = tensor.extract %results[%c41, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max41 = tensor.extract %maxima[%c41, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum41 = tensor.extract %sums[%c41, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c42 = arith.constant 42 : index
      %result42 = tensor.extract %results[%c42, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max42 = tensor.extract %maxima[%c42, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum42 = tensor.extract %sums[%c42, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c43 = arith.constant 43 : index
      %result43 = tensor.extract %results[%c43, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max43 = tensor.extract %maxima[%c43, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum43 = tensor.extract %sums[%c43, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c44 = arith.constant 44 : index
      %result44 = tensor.extract %results[%c44, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max44 = tensor.extract %maxima[%c44, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum44 = tensor.extract %sums[%c44, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c45 = arith.constant 45 : index
      %result45 = tensor.extract %results[%c45, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max45 = tensor.extract %maxima[%c45, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum45 = tensor.extract %sums[%c45, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c46 = arith.constant 46 : index
      %result46 = tensor.extract %results[%c46, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max46 = tensor.extract %maxima[%c46, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum46 = tensor.extract %sums[%c46, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c47 = arith.constant 47 : index
      %result47 = tensor.extract %results[%c47, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max47 = tensor.extract %maxima[%c47, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum47 = tensor.extract %sums[%c47, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c48 = arith.constant 48 : index
      %result48 = tensor.extract %results[%c48, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max48 = tensor.extract %maxima[%c48, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum48 = tensor.extract %sums[%c48, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c49 = arith.constant 49 : index
      %result49 = tensor.extract %results[%c49, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max49 = tensor.extract %maxima[%c49, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum49 = tensor.extract %sums[%c49, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c50 = arith.constant 50 : index
      %result50 = tensor.extract %results[%c50, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max50 = tensor.extract %maxima[%c50, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum50 = tensor.extract %sums[%c50, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c51 = arith.constant 51 : index
      %result51 = tensor.extract %results[%c51, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max51 = tensor.extract %maxima[%c51, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum51 = tensor.extract %sums[%c51, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c52 = arith.constant 52 : index
      %result52 = tensor.extract %results[%c52, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max52 = tensor.extract %maxima[%c52, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum52 = tensor.extract %sums[%c52, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c53 = arith.constant 53 : index
      %result53 = tensor.extract %results[%c53, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max53 = tensor.extract %maxima[%c53, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum53 = tensor.extract %sums[%c53, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c54 = arith.constant 54 : index
      %result54 = tensor.extract %results[%c54, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max54 = tensor.extract %maxima[%c54, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum54 = tensor.extract %sums[%c54, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c55 = arith.constant 55 : index
      %result55 = tensor.extract %results[%c55, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max55 = tensor.extract %maxima[%c55, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum55 = tensor.extract %sums[%c55, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c56 = arith.constant 56 : index
      %result56 = tensor.extract %results[%c56, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max56 = tensor.extract %maxima[%c56, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum56 = tensor.extract %sums[%c56, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c57 = arith.constant 57 : index
      %result57 = tensor.extract %results[%c57, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max57 = tensor.extract %maxima[%c57, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum57 = tensor.extract %sums[%c57, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c58 = arith.constant 58 : index
      %result58 = tensor.extract %results[%c58, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max58 = tensor.extract %maxima[%c58, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum58 = tensor.extract %sums[%c58, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c59 = arith.constant 59 : index
      %result59 = tensor.extract %results[%c59, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max59 = tensor.extract %maxima[%c59, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum59 = tensor.extract %sums[%c59, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c60 = arith.constant 60 : index
      %result60 = tensor.extract %results[%c60, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max60 = tensor.extract %maxima[%c60, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum60 = tensor.extract %sums[%c60, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c61 = arith.constant 61 : index
      %result61 = tensor.extract %results[%c61, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max61 = tensor.extract %maxima[%c61, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum61 = tensor.extract %sums[%c61, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c62 = arith.constant 62 : index
      %result62 = tensor.extract %results[%c62, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max62 = tensor.extract %maxima[%c62, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum62 = tensor.extract %sums[%c62, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %c63 = arith.constant 63 : index
      %result63 = tensor.extract %results[%c63, %d0, %d1, %d2, %d3, %d4] : tensor<64x1x1x8x1x256xf32>
      %max63 = tensor.extract %maxima[%c63, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %sum63 = tensor.extract %sums[%c63, %d0, %d1, %d2, %d3] : tensor<64x1x1x8x1xf32>
      %max64 = arith.maxnumf %max0, %max1 : f32
      %max65 = arith.maxnumf %max2, %max3 : f32
      %max66 = arith.maxnumf %max4, %max5 : f32
      %max67 = arith.maxnumf %max6, %max7 : f32
      %max68 = arith.maxnumf %max8, %max9 : f32
      %max69 = arith.maxnumf %max10, %max11 : f32
      %max70 = arith.maxnumf %max12, %max13 : f32
      %max71 = arith.maxnumf %max14, %max15 : f32
      %max72 = arith.maxnumf %max16, %max17 : f32
      %max73 = arith.maxnumf %max18, %max19 : f32
      %max74 = arith.maxnumf %max20, %max21 : f32
      %max75 = arith.maxnumf %max22, %max23 : f32
      %max76 = arith.maxnumf %max24, %max25 : f32
      %max77 = arith.maxnumf %max26, %max27 : f32
      %max78 = arith.maxnumf %max28, %max29 : f32
      %max79 = arith.maxnumf %max30, %max31 : f32
      %max80 = arith.maxnumf %max32, %max33 : f32
      %max81 = arith.maxnumf %max34, %max35 : f32
      %max82 = arith.maxnumf %max36, %max37 : f32
      %max83 = arith.maxnumf %max38, %max39 : f32
      %max84 = arith.maxnumf %max40, %max41 : f32
      %max85 = arith.maxnumf %max42, %max43 : f32
      %max86 = arith.maxnumf %max44, %max45 : f32
      %max87 = arith.maxnumf %max46, %max47 : f32
      %max88 = arith.maxnumf %max48, %max49 : f32
      %max89 = arith.maxnumf %max50, %max51 : f32
      %max90 = arith.maxnumf %max52, %max53 : f32
      %max91 = arith.maxnumf %max54, %max55 : f32
      %max92 = arith.maxnumf %max56, %max57 : f32
      %max93 = arith.maxnumf %max58, %max59 : f32
      %max94 = arith.maxnumf %max60, %max61 : f32
      %max95 = arith.maxnumf %max62, %max63 : f32
      %max96 = arith.maxnumf %max64, %max65 : f32
      %max97 = arith.maxnumf %max66, %max67 : f32
      %max98 = arith.maxnumf %max68, %max69 : f32
      %max99 = arith.maxnumf %max70, %max71 : f32
      %max100 = arith.maxnumf %max72, %max73 : f32
      %max101 = arith.maxnumf %max74, %max75 : f32
      %max102 = arith.maxnumf %max76, %max77 : f32
      %max103 = arith.maxnumf %max78, %max79 : f32
      %max104 = arith.maxnumf %max80, %max81 : f32
      %max105 = arith.maxnumf %max82, %max83 : f32
      %max106 = arith.maxnumf %max84, %max85 : f32
      %max107 = arith.maxnumf %max86, %max87 : f32
      %max108 = arith.maxnumf %max88, %max89 : f32
      %max109 = arith.maxnumf %max90, %max91 : f32
      %max110 = arith.maxnumf %max92, %max93 : f32
      %max111 = arith.maxnumf %max94, %max95 : f32
      %max112 = arith.maxnumf %max96, %max97 : f32
      %max113 = arith.maxnumf %max98, %max99 : f32
      %max114 = arith.maxnumf %max100, %max101 : f32
      %max115 = arith.maxnumf %max102, %max103 : f32
      %max116 = arith.maxnumf %max104, %max105 : f32
      %max117 = arith.maxnumf %max106, %max107 : f32
      %max118 = arith.maxnumf %max108, %max109 : f32
      %max119 = arith.maxnumf %max110, %max111 : f32
      %max120 = arith.maxnumf %max112, %max113 : f32
      %max121 = arith.maxnumf %max114, %max115 : f32
      %max122 = arith.maxnumf %max116, %max117 : f32
      %max123 = arith.maxnumf %max118, %max119 : f32
      %max124 = arith.maxnumf %max120, %max121 : f32
      %max125 = arith.maxnumf %max122, %max123 : f32
      %largest = arith.maxnumf %max124, %max125 : f32
      %drop0 = arith.subf %max0, %largest : f32
      %share0 = math.exp2 %drop0 : f32
      %term0 = arith.mulf %result0, %share0 : f32
      %weight0 = arith.mulf %sum0, %share0 : f32
      %drop1 = arith.subf %max1, %largest : f32
      %share1 = math.exp2 %drop1 : f32
      %term1 = arith.mulf %result1, %share1 : f32
      %weight1 = arith.mulf %sum1, %share1 : f32
      %drop2 = arith.subf %max2, %largest : f32
      %share2 = math.exp2 %drop2 : f32
      %term2 = arith.mulf %result2, %share2 : f32
      %weight2 = arith.mulf %sum2, %share2 : f32
      %drop3 = arith.subf %max3, %largest : f32
      %share3 = math.exp2 %drop3 : f32
      %term3 = arith.mulf %result3, %share3 : f32
      %weight3 = arith.mulf %sum3, %share3 : f32
      %drop4 = arith.subf %max4, %largest : f32
      %share4 = math.exp2 %drop4 : f32
      %term4 = arith.mulf %result4, %share4 : f32
      %weight4 = arith.mulf %sum4, %share4 : f32
      %drop5 = arith.subf %max5, %largest : f32
      %share5 = math.exp2 %drop5 : f32
      %term5 = arith.mulf %result5, %share5 : f32
      %weight5 = arith.mulf %sum5, %share5 : f32
      %drop6 = arith.subf %max6, %largest : f32
      %share6 = math.exp2 %drop6 : f32
      %term6 = arith.mulf %result6, %share6 : f32
      %weight6 = arith.mulf %sum6, %share6 : f32
      %drop7 = arith.subf %max7, %largest : f32
      %share7 = math.exp2 %drop7 : f32
      %term7 = arith.mulf %result7, %share7 : f32
      %weight7 = arith.mulf %sum7, %share7 : f32
      %drop8 = arith.subf %max8, %largest : f32
      %share8 = math.exp2 %drop8 : f32
      %term8 = arith.mulf %result8, %share8 : f32
      %weight8 = arith.mulf %sum8, %share8 : f32
      %drop9 = arith.subf %max9, %largest : f32
      %share9 = math.exp2 %drop9 : f32
      %term9 = arith.mulf %result9, %share9 : f32
      %weight9 = arith.mulf %sum9, %share9 : f32
      %drop10 = arith.subf %max10, %largest : f32
      %share10 = math.exp2 %drop10 : f32
      %term10 = arith.mulf %result10, %share10 : f32
      %weight10 = arith.mulf %sum10, %share10 : f32
      %drop11 = arith.subf %max11, %largest : f32
      %share11 = math.exp2 %drop11 : f32
      %term11 = arith.mulf %result11, %share11 : f32
      %weight11 = arith.mulf %sum11, %share11 : f32
      %drop12 = arith.subf %max12, %largest : f32
      %share12 = math.exp2 %drop12 : f32
      %term12 = arith.mulf %result12, %share12 : f32
      %weight12 = arith.mulf %sum12, %share12 : f32
      %drop13 = arith.subf %max13, %largest : f32
      %share13 = math.exp2 %drop13 : f32
      %term13 = arith.mulf %result13, %share13 : f32
      %weight13 = arith.mulf %sum13, %share13 : f32
      %drop14 = arith.subf %max14, %largest : f32
      %share14 = math.exp2 %drop14 : f32
      %term14 = arith.mulf %result14, %share14 : f32
      %weight14 = arith.mulf %sum14, %share14 : f32
      %drop15 = arith.subf %max15, %largest : f32
      %share15 = math.exp2 %drop15 : f32
      %term15 = arith.mulf %result15, %share15 : f32
      %weight15 = arith.mulf %sum15, %share15 : f32
      %drop16 = arith.subf %max16, %largest : f32
      %share16 = math.exp2 %drop16 : f32
      %term16 = arith.mulf %result16, %share16 : f32
      %weight16 = arith.mulf %sum16, %share16 : f32
      %drop17 = arith.subf %max17, %largest : f32
      %share17 = math.exp2 %drop17 : f32
      %term17 = arith.mulf %result17, %share17 : f32
      %weight17 = arith.mulf %sum17, %share17 : f32
      %drop18 = arith.subf %max18, %largest : f32
      %share18 = math.exp2 %drop18 : f32
      %term18 = arith.mulf %result18, %share18 : f32
      %weight18 = arith.mulf %sum18, %share18 : f32
      %drop19 = arith.subf %max19, %largest : f32
      %share19 = math.exp2 %drop19 : f32
      %term19 = arith.mulf %result19, %share19 : f32
      %weight19 = arith.mulf %sum19, %share19 : f32
      %drop20 = arith.subf %max20, %largest : f32
      %share20 = math.exp2 %drop20 : f32
      %term20 = arith.mulf %result20, %share20 : f32
      %weight20 = arith.mulf %sum20, %share20 : f32
      %drop21 = arith.subf %max21, %largest : f32
      %share21 = math.exp2 %drop21 : f32
      %term21 = arith.mulf %result21, %share21 : f32
      %weight21 = arith.mulf %sum21, %share21 : f32
      %drop22 = arith.subf %max22, %largest : f32
      %share22 = math.exp2 %drop22 : f32
      %term22 = arith.mulf %result22, %share22 : f32
      %weight22 = arith.mulf %sum22, %share22 : f32
      %drop23 = arith.subf %max23, %largest : f32
      %share23 = math.exp2 %drop23 : f32
      %term23 = arith.mulf %result23, %share23 : f32
      %weight23 = arith.mulf %sum23, %share23 : f32
      %drop24 = arith.subf %max24, %largest : f32
      %share24 = math.exp2 %drop24 : f32
      %term24 = arith.mulf %result24, %share24 : f32
      %weight24 = arith.mulf %sum24, %share24 : f32
      %drop25 = arith.subf %max25, %largest : f32
      %share25 = math.exp2 %drop25 : f32
      %term25 = arith.mulf %result25, %share25 : f32
      %weight25 = arith.mulf %sum25, %share25 : f32
      %drop26 = arith.subf %max26, %largest : f32
      %share26 = math.exp2 %drop26 : f32
      %term26 = arith.mulf %result26, %share26 : f32
      %weight26 = arith.mulf %sum26, %share26 : f32
      %drop27 = arith.subf %max27, %largest : f32
      %share27 = math.exp2 %drop27 : f32
      %term27 = arith.mulf %result27, %share27 : f32
      %weight27 = arith.mulf %sum27, %share27 : f32
      %drop28 = arith.subf %max28, %largest : f32
      %share28 = math.exp2 %drop28 : f32
      %term28 = arith.mulf %result28, %share28 : f32
      %weight28 = arith.mulf %sum28, %share28 : f32
      %drop29 = arith.subf %max29, %largest : f32
      %share29 = math.exp2 %drop29 : f32
      %term29 = arith.mulf %result29, %share29 : f32
      %weight29 = arith.mulf %sum29, %share29 : f32
      %drop30 = arith.subf %max30, %largest : f32
      %share30 = math.exp2 %drop30 : f32
      %term30 = arith.mulf %result30, %share30 : f32
      %weight30 = arith.mulf %sum30, %share30 : f32
      %drop31 = arith.subf %max31, %largest : f32
      %share31 = math.exp2 %drop31 : f32
      %term31 = arith.mulf %result31, %share31 : f32
      %weight31 = arith.mulf %sum31, %share31 : f32
      %drop32 = arith.subf %max32, %largest : f32
      %share32 = math.exp2 %drop32 : f32
      %term32 = arith.mulf %result32, %share32 : f32
      %weight32 = arith.mulf %sum32, %share32 : f32
      %drop33 = arith.subf %max33, %largest : f32
      %share33 = math.exp2 %drop33 : f32
      %term33 = arith.mulf %result33, %share33 : f32
      %weight33 = arith.mulf %sum33, %share33 : f32
      %drop34 = arith.subf %max34, %largest : f32
      %share34 = math.exp2 %drop34 : f32
      %term34 = arith.mulf %result34, %share34 : f32
      %weight34 = arith.mulf %sum34, %share34 : f32
      %drop35 = arith.subf %max35, %largest : f32
      %share35 = math.exp2 %drop35 : f32
      %term35 = arith.mulf %result35, %share35 : f32
      %weight35 = arith.mulf %sum35, %share35 : f32
      %drop36 = arith.subf %max36, %largest : f32
      %share36 = math.exp2 %drop36 : f32
      %term36 = arith.mulf %result36, %share36 : f32
      %weight36 = arith.mulf %sum36, %share36 : f32
      %drop37 = arith.subf %max37, %largest : f32
      %share37 = math.exp2 %drop37 : f32
      %term37 = arith.mulf %result37, %share37 : f32
      %weight37 = arith.mulf %sum37, %share37 : f32
      %drop38 = arith.subf %max38, %largest : f32
      %share38 = math.exp2 %drop38 : f32
      %term38 = arith.mulf %result38, %share38 : f32
      %weight38 = arith.mulf %sum38, %share38 : f32
      %drop39 = arith.subf %max39, %largest : f32
      %share39 = math.exp2 %drop39 : f32
      %term39 = arith.mulf %result39, %share39 : f32
      %weight39 = arith.mulf %sum39, %share39 : f32
      %drop40 = arith.subf %max40, %largest : f32
      %share40 = math.exp2 %drop40 : f32
      %term40 = arith.mulf %result40, %share40 : f32
      %weight40 = arith.mulf %sum40, %share40 : f32
      %drop41 = arith.subf %max41, %largest : f32
      %share41 = math.exp2 %drop41 : f32
      %term41 = arith.mulf %result41, %share41 : f32
      %weight41 = arith.mulf %sum41, %share41 : f32
      %drop42 = arith.subf %max42, %largest : f32
      %share42 = math.exp2 %drop42 : f32
      %term42 = arith.mulf %result42, %share42 : f32
      %weight42 = arith.mulf %sum42, %share42 : f32
      %drop43 = arith.subf %max43, %largest : f32
      %share43 = math.exp2 %drop43 : f32
      %term43 = arith.mulf %result43, %share43 : f32
      %weight43 = arith.mulf %sum43, %share43 : f32
      %drop44 = arith.subf %max44, %largest : f32
      %share44 = math.exp2 %drop44 : f32
      %term44 = arith.mulf %result44, %share44 : f32
      %weight44 = arith.mulf %sum44, %share44 : f32
      %drop45 = arith.subf %max45, %largest : f32
      %share45 = math.exp2 %drop45 : f32
      %term45 = arith.mulf %result45, %share45 : f32
      %weight45 = arith.mulf %sum45, %share45 : f32
      %drop46 = arith.subf %max46, %largest : f32
      %share46 = math.exp2 %drop46 : f32
      %term46 = arith.mulf %result46, %share46 : f32
      %weight46 = arith.mulf %sum46, %share46 : f32
      %drop47 = arith.subf %max47, %largest : f32
      %share47 = math.exp2 %drop47 : f32
      %term47 = arith.mulf %result47, %share47 : f32
      %weight47 = arith.mulf %sum47, %share47 : f32
      %drop48 = arith.subf %max48, %largest : f32
      %share48 = math.exp2 %drop48 : f32
      %term48 = arith.mulf %result48, %share48 : f32
      %weight48 = arith.mulf %sum48, %share48 : f32
      %drop49 = arith.subf %max49, %largest : f32
      %share49 = math.exp2 %drop49 : f32
      %term49 = arith.mulf %result49, %share49 : f32
      %weight49 = arith.mulf %sum49, %share49 : f32
      %drop50 = arith.subf %max50, %largest : f32
      %share50 = math.exp2 %drop50 : f32
      %term50 = arith.mulf %result50, %share50 : f32
      %weight50 = arith.mulf %sum50, %share50 : f32
      %drop51 = arith.subf %max51, %largest : f32
      %share51 = math.exp2 %drop51 : f32
      %term51 = arith.mulf %result51, %share51 : f32
      %weight51 = arith.mulf %sum51, %share51 : f32
      %drop52 = arith.subf %max52, %largest : f32
      %share52 = math.exp2 %drop52 : f32
      %term52 = arith.mulf %result52, %share52 : f32
      %weight52 = arith.mulf %sum52, %share52 : f32
      %drop53 = arith.subf %max53, %largest : f32
      %share53 = math.exp2 %drop53 : f32
      %term53 = arith.mulf %result53, %share53 : f32
      %weight53 = arith.mulf %sum53, %share53 : f32
      %drop54 = arith.subf %max54, %largest : f32
      %share54 = math.exp2 %drop54 : f32
      %term54 = arith.mulf %result54, %share54 : f32
      %weight54 = arith.mulf %sum54, %share54 : f32
      %drop55 = arith.subf %max55, %largest : f32
      %share55 = math.exp2 %drop55 : f32
      %term55 = arith.mulf %result55, %share55 : f32
      %weight55 = arith.mulf %sum55, %share55 : f32
      %drop56 = arith.subf %max56, %largest : f32
      %share56 = math.exp2 %drop56 : f32
      %term56 = arith.mulf %result56, %share56 : f32
      %weight56 = arith.mulf %sum56, %share56 : f32
      %drop57 = arith.subf %max57, %largest : f32
      %share57 = math.exp2 %drop57 : f32
      %term57 = arith.mulf %result57, %share57 : f32
      %weight57 = arith.mulf %sum57, %share57 : f32
      %drop58 = arith.subf %max58, %largest : f32
      %share58 = math.exp2 %drop58 : f32
      %term58 = arith.mulf %result58, %share58 : f32
      %weight58 = arith.mulf %sum58, %share58 : f32
      %drop59 = arith.subf %max59, %largest : f32
      %share59 = math.exp2 %drop59 : f32
      %term59 = arith.mulf %result59, %share59 : f32
      %weight59 = arith.mulf %sum59, %share59 : f32
      %drop60 = arith.subf %max60, %largest : f32
      %share60 = math.exp2 %drop60 : f32
      %term60 = arith.mulf %result60, %share60 : f32
      %weight60 = arith.mulf %sum60, %share60 : f32
      %drop61 = arith.subf %max61, %largest : f32
      %share61 = math.exp2 %drop61 : f32
      %term61 = arith.mulf %result61, %share61 : f32
      %weight61 = arith.mulf %sum61, %share61 : f32
      %drop62 = arith.subf %max62, %largest : f32
      %share62 = math.exp2 %drop62 : f32
      %term62 = arith.mulf %result62, %share62 : f32
      %weight62 = arith.mulf %sum62, %share62 : f32
      %drop63 = arith.subf %max63, %largest : f32
      %share63 = math.exp2 %drop63 : f32
      %term63 = arith.mulf %result63, %share63 : f32
      %weight63 = arith.mulf %sum63, %share63 : f32
      %term64 = arith.addf %term0, %term1 : f32
      %term65 = arith.addf %term2, %term3 : f32
      %term66 = arith.addf %term4, %term5 : f32
      %term67 = arith.addf %term6, %term7 : f32
      %term68 = arith.addf %term8, %term9 : f32
      %term69 = arith.addf %term10, %term11 : f32
      %term70 = arith.addf %term12, %term13 : f32
      %term71 = arith.addf %term14, %term15 : f32
      %term72 = arith.addf %term16, %term17 : f32
      %term73 = arith.addf %term18, %term19 : f32
      %term74 = arith.addf %term20, %term21 : f32
      %term75 = arith.addf %term22, %term23 : f32
      %term76 = arith.addf %term24, %term25 : f32
      %term77 = arith.addf %term26, %term27 : f32
      %term78 = arith.addf %term28, %term29 : f32
      %term79 = arith.addf %term30, %term31 : f32
      %term80 = arith.addf %term32, %term33 : f32
      %term81 = arith.addf %term34, %term35 : f32
      %term82 = arith.addf %term36, %term37 : f32
      %term83 = arith.addf %term38, %term39 : f32
      %term84 = arith.addf %term40, %term41 : f32
      %term85 = arith.addf %term42, %term43 : f32
      %term86 = arith.addf %term44, %term45 : f32
      %term87 = arith.addf %term46, %term47 : f32
      %term88 = arith.addf %term48, %term49 : f32
      %term89 = arith.addf %term50, %term51 : f32
      %term90 = arith.addf %term52, %term53 : f32
      %term91 = arith.addf %term54, %term55 : f32
      %term92 = arith.addf %term56, %term57 : f32
      %term93 = arith.addf %term58, %term59 : f32
      %term94 = arith.addf %term60, %term61 : f32
      %term95 = arith.addf %term62, %term63 : f32
      %term96 = arith.addf %term64, %term65 : f32
      %term97 = arith.addf %term66, %term67 : f32
      %term98 = arith.addf %term68, %term69 : f32
      %term99 = arith.addf %term70, %term71 : f32
      %term100 = arith.addf %term72, %term73 : f32
      %term101 = arith.addf %term74, %term75 : f32
      %term102 = arith.addf %term76, %term77 : f32
      %term103 = arith.addf %term78, %term79 : f32
      %term104 = arith.addf %term80, %term81 : f32
      %term105 = arith.addf %term82, %term83 : f32
      %term106 = arith.addf %term84, %term85 : f32
      %term107 = arith.addf %term86, %term87 : f32
      %term108 = arith.addf %term88, %term89 : f32
      %term109 = arith.addf %term90, %term91 : f32
      %term110 = arith.addf %term92, %term93 : f32
      %term111 = arith.addf %term94, %term95 : f32
      %term112 = arith.addf %term96, %term97 : f32
      %term113 = arith.addf %term98, %term99 : f32
      %term114 = arith.addf %term100, %term101 : f32
      %term115 = arith.addf %term102, %term103 : f32
      %term116 = arith.addf %term104, %term105 : f32
      %term117 = arith.addf %term106, %term107 : f32
      %term118 = arith.addf %term108, %term109 : f32
      %term119 = arith.addf %term110, %term111 : f32
      %term120 = arith.addf %term112, %term113 : f32
      %term121 = arith.addf %term114, %term115 : f32
      %term122 = arith.addf %term116, %term117 : f32
      %term123 = arith.addf %term118, %term119 : f32
      %term124 = arith.addf %term120, %term121 : f32
      %term125 = arith.addf %term122, %term123 : f32
      %terms = arith.addf %term124, %term125 : f32
      %weight64 = arith.addf %weight0, %weight1 : f32
      %weight65 = arith.addf %weight2, %weight3 : f32
      %weight66 = arith.addf %weight4, %weight5 : f32
      %weight67 = arith.addf %weight6, %weight7 : f32
      %weight68 = arith.addf %weight8, %weight9 : f32
      %weight69 = arith.addf %weight10, %weight11 : f32
      %weight70 = arith.addf %weight12, %weight13 : f32
      %weight71 = arith.addf %weight14, %weight15 : f32
      %weight72 = arith.addf %weight16, %weight17 : f32
      %weight73 = arith.addf %weight18, %weight19 : f32
      %weight74 = arith.addf %weight20, %weight21 : f32
      %weight75 = arith.addf %weight22, %weight23 : f32
      %weight76 = arith.addf %weight24, %weight25 : f32
      %weight77 = arith.addf %weight26, %weight27 : f32
      %weight78 = arith.addf %weight28, %weight29 : f32
      %weight79 = arith.addf %weight30, %weight31 : f32
      %weight80 = arith.addf %weight32, %weight33 : f32
      %weight81 = arith.addf %weight34, %weight35 : f32
      %weight82 = arith.addf %weight36, %weight37 : f32
      %weight83 = arith.addf %weight38, %weight39 : f32
      %weight84 = arith.addf %weight40, %weight41 : f32
      %weight85 = arith.addf %weight42, %weight43 : f32
      %weight86 = arith.addf %weight44, %weight45 : f32
      %weight87 = arith.addf %weight46, %weight47 : f32
      %weight88 = arith.addf %weight48, %weight49 : f32
      %weight89 = arith.addf %weight50, %weight51 : f32
      %weight90 = arith.addf %weight52, %weight53 : f32
      %weight91 = arith.addf %weight54, %weight55 : f32
      %weight92 = arith.addf %weight56, %weight57 : f32
      %weight93 = arith.addf %weight58, %weight59 : f32
      %weight94 = arith.addf %weight60, %weight61 : f32
      %weight95 = arith.addf %weight62, %weight63 : f32
      %weight96 = arith.addf %weight64, %weight65 : f32
      %weight97 = arith.addf %weight66, %weight67 : f32
      %weight98 = arith.addf %weight68, %weight69 : f32
      %weight99 = arith.addf %weight70, %weight71 : f32
      %weight100 = arith.addf %weight72, %weight73 : f32
      %weight101 = arith.addf %weight74, %weight75 : f32
      %weight102 = arith.addf %weight76, %weight77 : f32
      %weight103 = arith.addf %weight78, %weight79 : f32
      %weight104 = arith.addf %weight80, %weight81 : f32
      %weight105 = arith.addf %weight82, %weight83 : f32
      %weight106 = arith.addf %weight84, %weight85 : f32
      %weight107 = arith.addf %weight86, %weight87 : f32
      %weight108 = arith.addf %weight88, %weight89 : f32
      %weight109 = arith.addf %weight90, %weight91 : f32
      %weight110 = arith.addf %weight92, %weight93 : f32
      %weight111 = arith.addf %weight94, %weight95 : f32
      %weight112 = arith.addf %weight96, %weight97 : f32
      %weight113 = arith.addf %weight98, %weight99 : f32
      %weight114 = arith.addf %weight100, %weight101 : f32
      %weight115 = arith.addf %weight102, %weight103 : f32
      %weight116 = arith.addf %weight104, %weight105 : f32
      %weight117 = arith.addf %weight106, %weight107 : f32
      %weight118 = arith.addf %weight108, %weight109 : f32
      %weight119 = arith.addf %weight110, %weight111 : f32
      %weight120 = arith.addf %weight112, %weight113 : f32
      %weight121 = arith.addf %weight114, %weight115 : f32
      %weight122 = arith.addf %weight116, %weight117 : f32
      %weight123 = arith.addf %weight118, %weight119 : f32
      %weight124 = arith.addf %weight120, %weight121 : f32
      %weight125 = arith.addf %weight122, %weight123 : f32
      %weights = arith.addf %weight124, %weight125 : f32
      %wide = arith.divf %terms, %weights : f32
      %element = arith.truncf %wide : f32 to f16
      linalg.yield %element : f16
    } -> tensor<1x1x8x1x256xf16>
    util.return %merged : tensor<1x1x8x1x256xf16>
  }
  // End of split_attention_1x1x8x1x256x256x16384_f16_29acce

// TUNING_SPEC_END DO NOT REMOVE

  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match ops{["util.func", "func.func"]} in %module : (!transform.any_op) -> !transform.any_op
    %split = transform.foreach_match in %functions
        @match_nothing -> @apply_nothing

        // TUNING_MATCH_BEGIN DO NOT REMOVE
        , @match_split_attention_1x1x8x1x256x256x16384_f16_29acce -> @apply_split_attention_1x1x8x1x256x256x16384_f16_29acce
        // TUNING_MATCH_END DO NOT REMOVE
      : (!transform.any_op) -> !transform.any_op
    transform.apply_dce to %split : !transform.any_op
    transform.yield
  }
}
