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

  // Entry attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9
  // Q(b, m0, m1, k1), K(b, k2, k1), V(b, k2, n), mask(b, m0, m1, k2) -> (b, m0, m1, n) with b=8, m0=any, m1=4, n=128, k1=128, k2=any
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=6143.9 tuned_us=26.1 lengths=77,512,4096 checked_on=device
  // knobs: pipeline=Kernel tile_m=64 tile_k=64 swizzle=128 overlap=softmax ping_pong=0 lazy_rescale=1 occupancy=2 split_k=1 stages=2 persistent=1
  transform.named_sequence @match_attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["iree_linalg_ext.online_attention"] : !transform.any_op
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %query = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %query = tensor<8x?x4x128xf16> : !transform.any_value
    %key = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %key = tensor<8x?x128xf16> : !transform.any_value
    %value = transform.get_operand %op[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %value = tensor<8x?x128xf16> : !transform.any_value
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_layout failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_band failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_layout(%op: !transform.any_op {transform.readonly}) {
    %found = transform.structured.match attributes {indexing_maps = [
      affine_map<(b, m0, m1, n, k1, k2) -> (b, m0, m1, k1)>,
      affine_map<(b, m0, m1, n, k1, k2) -> (b, k2, k1)>,
      affine_map<(b, m0, m1, n, k1, k2) -> (b, k2, n)>,
      affine_map<(b, m0, m1, n, k1, k2) -> ()>,
      affine_map<(b, m0, m1, n, k1, k2) -> (b, m0, m1, k2)>,
      affine_map<(b, m0, m1, n, k1, k2) -> (b, m0, m1, n)>,
      affine_map<(b, m0, m1, n, k1, k2) -> (b, m0, m1)>,
      affine_map<(b, m0, m1, n, k1, k2) -> (b, m0, m1)>
    ]} in %op : (!transform.any_op) -> !transform.any_op
    %count = transform.num_associations %found : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_band(%op: !transform.any_op {transform.readonly}) {
    // The mask is computed from indices. Query i sees key j if j - i <= 0.
    %mask = transform.get_operand %op[4] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %mask = tensor<8x?x4x?xf16> : !transform.any_value
    %generic = transform.get_producer_of_operand %op[4] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %generic ["linalg.generic"] : !transform.any_op
    %in_order = transform.structured.match attributes {indexing_maps = [affine_map<(b, m0, m1, k2) -> (b, m0, m1, k2)>]} in %generic : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%in_order) : (!transform.any_op) -> ()
    %yield = transform.structured.match ops{["linalg.yield"]} in %generic : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%yield) : (!transform.any_op) -> ()
    %element = transform.get_producer_of_operand %yield[0] : (!transform.any_op) -> !transform.any_op
    %arguments, %results = transform.iree.match.cast_compatible_dag_from_root %element {
    ^bb0(%m0: index, %m1: index, %k2: index, %period: index):
      %0 = affine.apply affine_map<()[s0, s1] -> (s0 + s1 * 4)>()[%m1, %m0]
      %1 = arith.remsi %0, %period : index
      %2 = arith.cmpi sge, %1, %k2 : index
      %3 = arith.constant 0.000000e+00 : f16
      %4 = arith.constant 0xFC00 : f16
      %5 = arith.select %2, %3, %4 : f16
    } : (!transform.any_op) -> (!transform.any_value, !transform.any_value)
    %sources = transform.get_defining_op %arguments : (!transform.any_value) -> !transform.any_op
    %m0, %m1, %k2, %period = transform.split_handle %sources : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.match.operation_name %m0 ["linalg.index"] : !transform.any_op
    %m0_axis = transform.structured.match attributes {dim = 1} in %m0 : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%m0_axis) : (!transform.any_op) -> ()
    transform.match.operation_name %m1 ["linalg.index"] : !transform.any_op
    %m1_axis = transform.structured.match attributes {dim = 2} in %m1 : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%m1_axis) : (!transform.any_op) -> ()
    transform.match.operation_name %k2 ["linalg.index"] : !transform.any_op
    %k2_axis = transform.structured.match attributes {dim = 3} in %k2 : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%k2_axis) : (!transform.any_op) -> ()
    // Grouped heads share the rows, so i is counted modulo one of the dispatch's sizes.
    transform.match.operation_name %period ["iree_tensor_ext.dispatch.workload.ordinal"] : !transform.any_op
    transform.yield
  }

  transform.named_sequence @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_plain(%op: !transform.any_op {transform.readonly}) {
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
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%yield) : (!transform.any_op) -> ()
    transform.match.operation_empty %modification : !transform.any_op
    // The result, the maximum and the sum start from their usual values.
    %result = transform.get_producer_of_operand %op[5] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %result ["linalg.fill"] : !transform.any_op
    %result_start = transform.get_producer_of_operand %result[0] : (!transform.any_op) -> !transform.any_op
    %result_usual = transform.structured.match attributes {value = 0.0 : f32} in %result_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%result_usual) : (!transform.any_op) -> ()
    %maximum = transform.get_producer_of_operand %op[6] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %maximum ["linalg.fill"] : !transform.any_op
    %maximum_start = transform.get_producer_of_operand %maximum[0] : (!transform.any_op) -> !transform.any_op
    %maximum_usual = transform.structured.match attributes {value = -3.40282347E+38 : f32} in %maximum_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%maximum_usual) : (!transform.any_op) -> ()
    %sum = transform.get_producer_of_operand %op[7] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %sum ["linalg.fill"] : !transform.any_op
    %sum_start = transform.get_producer_of_operand %sum[0] : (!transform.any_op) -> !transform.any_op
    %sum_usual = transform.structured.match attributes {value = 0.0 : f32} in %sum_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%sum_usual) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_consumers(%op: !transform.any_op {transform.readonly}) {
    // Nothing uses the maximum, and one op does nothing but divide the result by the sum.
    %of_result = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    %of_maximum = transform.get_consumers_of_result %op[1] : (!transform.any_op) -> !transform.any_op
    %of_sum = transform.get_consumers_of_result %op[2] : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%of_result) : (!transform.any_op) -> ()
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%of_sum) : (!transform.any_op) -> ()
    %users = transform.merge_handles deduplicate %of_result, %of_maximum, %of_sum : !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%users) : (!transform.any_op) -> ()
    transform.match.operation_name %users ["linalg.generic"] : !transform.any_op
    %division = transform.structured.match attributes {indexing_maps = [
      affine_map<(b, m0, m1, n) -> (b, m0, m1)>,
      affine_map<(b, m0, m1, n) -> (b, m0, m1, n)>,
      affine_map<(b, m0, m1, n) -> (b, m0, m1, n)>
    ]} in %users : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%division) : (!transform.any_op) -> ()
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
      transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%init) : (!transform.any_op) -> ()
      transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
      %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
      transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%user) : (!transform.any_op) -> ()
      transform.match.operation_name %user
        ["linalg.generic", "iree_codegen.store_to_buffer", "iree_linalg_ext.online_attention"] : !transform.any_op
    }
    %attention = transform.structured.match ops{["iree_linalg_ext.online_attention"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%attention) : (!transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single failures(propagate) (%store) : (!transform.any_op) -> ()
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

  transform.named_sequence @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_exp2(%exponent: f32) -> (f32) {
    %power = llvm.inline_asm has_side_effects "ex2.approx.ftz.f32 $0, $1;", "=f,f" %exponent : (f32) -> f32
    util.return %power : f32
  }

  // The weights go straight to their registers, so the result only says that they are there.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_narrow(%wide: vector<2x16xf32>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c16 step %c1 {
      %row = affine.apply affine_map<()[i] -> (i mod 2)>()[%i]
      %even = affine.apply affine_map<()[i, row] -> (i - row)>()[%i, %row]
      %odd = affine.apply affine_map<()[even] -> (even + 1)>()[%even]
      %low = vector.extract %wide[%row, %even] : f32 from vector<2x16xf32>
      %high = vector.extract %wide[%row, %odd] : f32 from vector<2x16xf32>
      %i_1 = arith.index_castui %i : index to i32
      llvm.inline_asm has_side_effects "cvt.rn.f16x2.f32 weight$0, $1, $2;", "n,f,f,~{memory}" %i_1, %high, %low : (i32, f32, f32) -> ()
    } {unroll_loop}
    %written = arith.constant true
    util.return %written : i1
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_any(%flag: i1) -> (i1) {
    %c0 = arith.constant 0 : index
    %own = arith.extui %flag : i1 to i32
    %votes_bits = llvm.inline_asm has_side_effects "{ .reg .pred own, all; setp.ne.u32 own, $1, 0; vote.sync.any.pred all, own, -1; selp.u32 $0, 1, 0, all; }", "=r,r" %own : (i32) -> i32
    %votes = arith.index_castui %votes_bits : i32 to index
    %some = arith.cmpi slt, %c0, %votes : index
    util.return %some : i1
  }

  // How many items this workgroup takes.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_rounds(%workgroup: index, %items: index, %grid: index) -> (index) {
    %full = affine.apply affine_map<()[items, grid] -> (items floordiv grid)>()[%items, %grid]
    %turn = affine.apply affine_map<()[workgroup, full, grid] -> (workgroup + full mod 2 * (grid - 1 - workgroup * 2))>()[%workgroup, %full, %grid]
    %extra_left = affine.apply affine_map<()[full, grid, turn] -> (full * grid + turn)>()[%full, %grid, %turn]
    %extra = arith.cmpi slt, %extra_left, %items : index
    %more = affine.apply affine_map<()[full] -> (full + 1)>()[%full]
    %rounds = arith.select %extra, %more, %full : index
    util.return %rounds : index
  }

  // The item of a round: its batch, the row at which its sequence starts, its position there, and its height.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_item(%round: index, %period: index, %size1: index, %workgroup: index, %grid: index) -> (index, index, index, index) {
    // Every other round runs backwards, so that long and short items even out.
    %signed = affine.apply affine_map<()[round, grid, workgroup] -> (round * grid + workgroup + round mod 2 * (grid - 1 - workgroup * 2))>()[%round, %grid, %workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 2147483646> : index
    // The sequences of a section take turns, and their keys stay in the cache meanwhile.
    %section = affine.apply affine_map<()[number, period] -> (number floordiv ((period ceildiv 64) * 60))>()[%number, %period]
    %within = affine.apply affine_map<()[number, period] -> (number mod ((period ceildiv 64) * 60))>()[%number, %period]
    %members = affine.min affine_map<()[size1, period, section] -> (60, 8 * ((size1 * 4) ceildiv period) - section * 60)>()[%size1, %period, %section]
    %tile = arith.divui %within, %members : index
    %member = arith.remui %within, %members : index
    %any_sequence = affine.apply affine_map<()[section, member] -> (section * 60 + member)>()[%section, %member]
    %sequence = util.assume.int %any_sequence<umin = 0, umax = 2147483646> : index
    %batch = affine.apply affine_map<()[sequence, size1, period] -> (sequence floordiv ((size1 * 4) ceildiv period))>()[%sequence, %size1, %period]
    %origin = affine.apply affine_map<()[sequence, size1, period] -> (sequence mod ((size1 * 4) ceildiv period) * period)>()[%sequence, %size1, %period]
    // Later queries see more keys, so they start first.
    %position = affine.apply affine_map<()[period, tile] -> (((period ceildiv 64) - 1 - tile) * 64)>()[%period, %tile]
    %height = affine.min affine_map<()[period, position] -> (64, period - position)>()[%period, %position]
    // The last sequence ends with the rows, and a tile past them has no positive height.
    %rows_left = affine.apply affine_map<()[size1, origin, position] -> ((size1 * 4) - origin - position)>()[%size1, %origin, %position]
    %is_cut = arith.cmpi slt, %rows_left, %height : index
    %cut_height = arith.select %is_cut, %rows_left, %height : index
    util.return %batch, %origin, %position, %cut_height : index, index, index, index
  }

  // The steps of keys that the item at this position needs, and the key from which all are hidden.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_steps(%position: index, %size5: index) -> (index, index, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %keys = affine.min affine_map<()[size5] -> (size5)>()[%size5]
    %low = arith.constant 0 : index
    %high = affine.min affine_map<()[keys, position] -> (keys, position + 64)>()[%keys, %position]
    %start = affine.apply affine_map<()[low] -> (low floordiv 64)>()[%low]
    %stop = affine.apply affine_map<()[high] -> (high ceildiv 64)>()[%high]
    // With no step of its own, it takes one in which every key is hidden.
    %some = arith.cmpi slt, %start, %stop : index
    %first = arith.select %some, %start, %c0 : index
    %end = arith.select %some, %stop, %c1 : index
    %limit = arith.select %some, %keys, %c0 : index
    util.return %first, %end, %limit : index, index, index
  }

  // Sets the scores to minus infinity beyond the end of the keys. Only a step at that edge pays for it.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_hide_past_end(%scores: vector<2x16xf32>, %position: index, %start: index, %limit: index, %lane_key: index) -> (vector<2x16xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %inside_left = affine.apply affine_map<()[start] -> (start + 64)>()[%start]
    %inside = arith.cmpi sle, %inside_left, %limit : index
    %result = scf.if %inside -> (vector<2x16xf32>) {
      scf.yield %scores : vector<2x16xf32>
    } else {
      // An empty instruction keeps this a branch, which the compiler would otherwise run in every step.
      llvm.inline_asm has_side_effects "", "" : () -> ()
      %offsets = arith.constant dense<[0, 1, 8, 9, 16, 17, 24, 25, 32, 33, 40, 41, 48, 49, 56, 57]> : vector<16xi32>
      %hidden = arith.constant dense<0xFF800000> : vector<16xf32>
      %masked = scf.for %row = %c0 to %c2 step %c1 iter_args(%so_far = %scores) -> (vector<2x16xf32>) {
        %bound = affine.apply affine_map<()[limit, start, lane_key] -> (limit - start - lane_key)>()[%limit, %start, %lane_key]
        %bound_i32 = arith.index_cast %bound : index to i32
        %bounds = vector.broadcast %bound_i32 : i32 to vector<16xi32>
        %visible = arith.cmpi slt, %offsets, %bounds : vector<16xi32>
        %own = vector.extract %scores[%row] : vector<16xf32> from vector<2x16xf32>
        %kept = arith.select %visible, %own, %hidden : vector<16xi1>, vector<16xf32>
        %more = vector.insert %kept, %so_far[%row] : vector<16xf32> into vector<2x16xf32>
        scf.yield %more : vector<2x16xf32>
      } {unroll_loop}
      scf.yield %masked : vector<2x16xf32>
    }
    util.return %result : vector<2x16xf32>
  }

  // Sets the scores to minus infinity beyond the band's highest key. Only a step at that edge pays for it.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_hide_past_highest(%scores: vector<2x16xf32>, %position: index, %start: index, %limit: index, %subgroup_row: index, %lane_row: index, %lane_key: index) -> (vector<2x16xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %inside_left = affine.apply affine_map<()[start] -> (start + 63)>()[%start]
    %inside_right = affine.apply affine_map<()[position, subgroup_row] -> (position + subgroup_row)>()[%position, %subgroup_row]
    %inside = arith.cmpi sle, %inside_left, %inside_right : index
    %result = scf.if %inside -> (vector<2x16xf32>) {
      scf.yield %scores : vector<2x16xf32>
    } else {
      // An empty instruction keeps this a branch, which the compiler would otherwise run in every step.
      llvm.inline_asm has_side_effects "", "" : () -> ()
      %offsets = arith.constant dense<[0, 1, 8, 9, 16, 17, 24, 25, 32, 33, 40, 41, 48, 49, 56, 57]> : vector<16xi32>
      %hidden = arith.constant dense<0xFF800000> : vector<16xf32>
      %masked = scf.for %row = %c0 to %c2 step %c1 iter_args(%so_far = %scores) -> (vector<2x16xf32>) {
        %bound = affine.apply affine_map<()[position, lane_row, row, start, lane_key] -> (position + lane_row + row * 8 + 0 - start - lane_key)>()[%position, %lane_row, %row, %start, %lane_key]
        %bound_i32 = arith.index_cast %bound : index to i32
        %bounds = vector.broadcast %bound_i32 : i32 to vector<16xi32>
        %visible = arith.cmpi sle, %offsets, %bounds : vector<16xi32>
        %own = vector.extract %scores[%row] : vector<16xf32> from vector<2x16xf32>
        %kept = arith.select %visible, %own, %hidden : vector<16xi1>, vector<16xf32>
        %more = vector.insert %kept, %so_far[%row] : vector<16xf32> into vector<2x16xf32>
        scf.yield %more : vector<2x16xf32>
      } {unroll_loop}
      scf.yield %masked : vector<2x16xf32>
    }
    util.return %result : vector<2x16xf32>
  }

  // A step inside all edges takes one branch.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_hide(%scores0: vector<2x16xf32>, %position: index, %start: index, %limit: index, %subgroup_row: index, %lane_row: index, %lane_key: index) -> (vector<2x16xf32>) {
    %inside_0_left = affine.apply affine_map<()[start] -> (start + 64)>()[%start]
    %inside_0 = arith.cmpi sle, %inside_0_left, %limit : index
    %inside_1_left = affine.apply affine_map<()[start] -> (start + 63)>()[%start]
    %inside_1_right = affine.apply affine_map<()[position, subgroup_row] -> (position + subgroup_row)>()[%position, %subgroup_row]
    %inside_1 = arith.cmpi sle, %inside_1_left, %inside_1_right : index
    %inside = arith.andi %inside_0, %inside_1 : i1
    %result = scf.if %inside -> (vector<2x16xf32>) {
      scf.yield %scores0 : vector<2x16xf32>
    } else {
      %scores1 = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_hide_past_end(%scores0, %position, %start, %limit, %lane_key) : (vector<2x16xf32>, index, index, index, index) -> (vector<2x16xf32>)
      %scores2 = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_hide_past_highest(%scores1, %position, %start, %limit, %subgroup_row, %lane_row, %lane_key) : (vector<2x16xf32>, index, index, index, index, index, index) -> (vector<2x16xf32>)
      scf.yield %scores2 : vector<2x16xf32>
    }
    util.return %result : vector<2x16xf32>
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_row_max(%own0: f32) -> (f32) {
    %width = arith.constant 32 : i32
    %distance1 = arith.constant 1 : i32
    %other1, %valid1 = gpu.shuffle xor %own0, %distance1, %width : f32
    %own1 = arith.maxnumf %own0, %other1 fastmath<nnan,nsz> : f32
    %distance2 = arith.constant 2 : i32
    %other2, %valid2 = gpu.shuffle xor %own1, %distance2, %width : f32
    %own2 = arith.maxnumf %own1, %other2 fastmath<nnan,nsz> : f32
    util.return %own2 : f32
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_row_sum(%own0: f32) -> (f32) {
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
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start() -> (vector<2xf32>, vector<2xf32>) {
    %max = arith.constant dense<-1.0e+37> : vector<2xf32>
    %sum = arith.constant dense<0.0> : vector<2xf32>
    util.return %max, %sum : vector<2xf32>, vector<2xf32>
  }

  // Raises the rows' maxima to the largest of the lanes' peaks. The factors bring earlier sums to the new scale.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_raise(%max: vector<2xf32>, %peaks: vector<2xf32>) -> (vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %raised:2 = scf.for %row = %c0 to %c2 step %c1 iter_args(%maxima = %max, %factors = %max) -> (vector<2xf32>, vector<2xf32>) {
      %old = vector.extract %max[%row] : f32 from vector<2xf32>
      %peak = vector.extract %peaks[%row] : f32 from vector<2xf32>
      %own = arith.maxnumf %old, %peak fastmath<nnan,nsz> : f32
      %new = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_row_max(%own) : (f32) -> (f32)
      %drop = arith.subf %old, %new : f32
      %shrink = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_exp2(%drop) : (f32) -> (f32)
      %more_maxima = vector.insert %new, %maxima[%row] : f32 into vector<2xf32>
      %more_factors = vector.insert %shrink, %factors[%row] : f32 into vector<2xf32>
      scf.yield %more_maxima, %more_factors : vector<2xf32>, vector<2xf32>
    } {unroll_loop}
    util.return %raised#0, %raised#1 : vector<2xf32>, vector<2xf32>
  }

  // The weights of the scores against these maxima, and the lane's part of each row's sum.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_exponentiate(%scores: vector<2x16xf32>, %pending: f32, %max: vector<2xf32>) -> (i1, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c16 = arith.constant 16 : index
    %shifts = arith.negf %max : vector<2xf32>
    %slope = vector.broadcast %pending : f32 to vector<16xf32>
    %wide, %added = scf.for %row = %c0 to %c2 step %c1 iter_args(%rows = %scores, %totals = %max) -> (vector<2x16xf32>, vector<2xf32>) {
      %own = vector.extract %scores[%row] : vector<16xf32> from vector<2x16xf32>
      %shift = vector.extract %shifts[%row] : f32 from vector<2xf32>
      %offset = vector.broadcast %shift : f32 to vector<16xf32>
      %exponents = math.fma %own, %slope, %offset : vector<16xf32>
      %powers = scf.for %i = %c0 to %c16 step %c1 iter_args(%so_far = %exponents) -> (vector<16xf32>) {
        %exponent = vector.extract %exponents[%i] : f32 from vector<16xf32>
        %power = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_exp2(%exponent) : (f32) -> (f32)
        %more = vector.insert %power, %so_far[%i] : f32 into vector<16xf32>
        scf.yield %more : vector<16xf32>
      } {unroll_loop}
      %total = vector.reduction <add>, %powers fastmath<reassoc> : vector<16xf32> into f32
      %more_rows = vector.insert %powers, %rows[%row] : vector<16xf32> into vector<2x16xf32>
      %more_totals = vector.insert %total, %totals[%row] : f32 into vector<2xf32>
      scf.yield %more_rows, %more_totals : vector<2x16xf32>, vector<2xf32>
    } {unroll_loop}
    %weights = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_narrow(%wide) : (vector<2x16xf32>) -> (i1)
    util.return %weights, %added : i1, vector<2xf32>
  }

  // Raises the maxima to this step's scores, and then takes their weights.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_weigh_exactly(%scores: vector<2x16xf32>, %pending: f32, %max: vector<2xf32>, %sum: vector<2xf32>) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %peaks = scf.for %row = %c0 to %c2 step %c1 iter_args(%so_far = %max) -> (vector<2xf32>) {
      %own = vector.extract %scores[%row] : vector<16xf32> from vector<2x16xf32>
      %largest = vector.reduction <maxnumf>, %own fastmath<nnan,nsz> : vector<16xf32> into f32
      %peak = arith.mulf %largest, %pending : f32
      %more = vector.insert %peak, %so_far[%row] : f32 into vector<2xf32>
      scf.yield %more : vector<2xf32>
    } {unroll_loop}
    %new_max, %shrink = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_raise(%max, %peaks) : (vector<2xf32>, vector<2xf32>) -> (vector<2xf32>, vector<2xf32>)
    %weights, %added = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_exponentiate(%scores, %pending, %new_max) : (vector<2x16xf32>, f32, vector<2xf32>) -> (i1, vector<2xf32>)
    %new_sum = math.fma %sum, %shrink, %added : vector<2xf32>
    util.return %weights, %new_max, %new_sum, %shrink : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>
  }

  // Turns a step's products into weights. It also returns the factors for the earlier sums, and whether they matter.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_weigh(%products: vector<2x16xf32>, %max: vector<2xf32>, %sum: vector<2xf32>, %position: index, %start: index, %limit: index, %done: index, %factor: f32, %subgroup_row: index, %lane_row: index, %lane_key: index) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1) {
    %c0 = arith.constant 0 : index
    %factors = vector.broadcast %factor : f32 to vector<2x16xf32>
    // A positive factor keeps the order of the scores, so it can wait for the subtraction of the maximum.
    %zero = arith.constant 0.0 : f32
    %positive = arith.cmpf ogt, %factor, %zero : f32
    %unmasked, %pending = scf.if %positive -> (vector<2x16xf32>, f32) {
      scf.yield %products, %factor : vector<2x16xf32>, f32
    } else {
      %scaled = arith.mulf %products, %factors : vector<2x16xf32>
      %one = arith.constant 1.0 : f32
      scf.yield %scaled, %one : vector<2x16xf32>, f32
    }
    %scores = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_hide(%unmasked, %position, %start, %limit, %subgroup_row, %lane_row, %lane_key) : (vector<2x16xf32>, index, index, index, index, index, index) -> (vector<2x16xf32>)
    // After the first step, the old maxima usually serve. The sums tell if a weight has grown too large for that.
    %has_max = arith.cmpi slt, %c0, %done : index
    %guess, %added, %moved = scf.if %has_max -> (i1, vector<2xf32>, i1) {
      %tried, %totals = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_exponentiate(%scores, %pending, %max) : (vector<2x16xf32>, f32, vector<2xf32>) -> (i1, vector<2xf32>)
      %total = vector.reduction <add>, %totals fastmath<reassoc> : vector<2xf32> into f32
      %allowed = arith.constant 8192.0 : f32
      %steep = arith.cmpf ugt, %total, %allowed : f32
      %failed = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_any(%steep) : (i1) -> (i1)
      scf.yield %tried, %totals, %failed : i1, vector<2xf32>, i1
    } else {
      %untried = ub.poison : i1
      %needed = arith.constant true
      scf.yield %untried, %sum, %needed : i1, vector<2xf32>, i1
    }
    %weights, %new_max, %new_sum, %shrink = scf.if %moved -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>) {
      %exact, %raised, %shrunk_sum, %drops = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_weigh_exactly(%scores, %pending, %max, %sum) : (vector<2x16xf32>, f32, vector<2xf32>, vector<2xf32>) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>)
      scf.yield %exact, %raised, %shrunk_sum, %drops : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>
    } else {
      %grown_sum = arith.addf %sum, %added : vector<2xf32>
      %ones = arith.constant dense<1.0> : vector<2xf32>
      scf.yield %guess, %max, %grown_sum, %ones : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>
    }
    util.return %weights, %new_max, %new_sum, %shrink, %moved : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_rows(%sums: vector<2x32xf32>, %factors: vector<2xf32>) -> (vector<2x32xf32>) {
    %column = vector.shape_cast %factors : vector<2xf32> to vector<2x1xf32>
    %spread = vector.broadcast %column : vector<2x1xf32> to vector<2x32xf32>
    %scaled = arith.mulf %sums, %spread : vector<2x32xf32>
    util.return %scaled : vector<2x32xf32>
  }

  // Divides each row by the sum of its weights. A row that saw no key is zero.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_normalise(%sums: vector<2x32xf32>, %sum: vector<2xf32>) -> (vector<2x32xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %zero = arith.constant 0.0 : f32
    %one = arith.constant 1.0 : f32
    %shares = scf.for %row = %c0 to %c2 step %c1 iter_args(%so_far = %sum) -> (vector<2xf32>) {
      %own = vector.extract %sum[%row] : f32 from vector<2xf32>
      %total = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_row_sum(%own) : (f32) -> (f32)
      %blind = arith.cmpf oeq, %total, %zero : f32
      %divisor = arith.select %blind, %one, %total : f32
      %share = arith.divf %one, %divisor fastmath<afn> : f32
      %more = vector.insert %share, %so_far[%row] : f32 into vector<2xf32>
      scf.yield %more : vector<2xf32>
    } {unroll_loop}
    %normalised = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_rows(%sums, %shares) : (vector<2x32xf32>, vector<2xf32>) -> (vector<2x32xf32>)
    util.return %normalised : vector<2x32xf32>
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_query_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 0 + number mod 2 * 16384)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 98304 + number mod 2 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 2 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_place_query(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 8192)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_read_query(%batch: index, %line: index, %start: index, %query: tensor<8x?x4x128xf16>, %size1: index) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line, size1] -> (line, (size1 * 4) - 1)>()[%line, %size1]
    %first = affine.min affine_map<()[start] -> (start, 128 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[batch] -> (batch)>()[%batch]
    %at1 = affine.apply affine_map<()[near] -> (near floordiv 4)>()[%near]
    %at2 = affine.apply affine_map<()[near] -> (near mod 4)>()[%near]
    %at3 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %query[%at0, %at1, %at2, %at3], %unused {in_bounds = [true]} : tensor<8x?x4x128xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_copy_query(%number: index, %batch: index, %first: index, %query: tensor<8x?x4x128xf16>, %size1: index, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c64 = arith.constant 64 : index
    %c128 = arith.constant 128 : index
    %buffer = bufferization.to_buffer %query read_only : tensor<8x?x4x128xf16> to memref<8x?x4x128xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:4, %stride0, %stride1, %stride2, %stride3 = memref.extract_strided_metadata %buffer
        : memref<8x?x4x128xf16, strided<[?, ?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index, index, index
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
    %tile, %full, %phase = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_place_query(%own_line, %own_chunk) : (index, index) -> (index)
    %own_m = affine.apply affine_map<()[own_line, first] -> (own_line + first)>()[%own_line, %first]
    %own_k1 = affine.apply affine_map<()[own_chunk] -> (own_chunk * 8)>()[%own_chunk]
    %address = affine.apply affine_map<()[pointer, offset, batch, stride0, own_m, stride1, stride2, own_k1, stride3] -> (pointer + (offset + (batch) * stride0 + (own_m floordiv 4) * stride1 + (own_m mod 4) * stride2 + (own_k1) * stride3) * 2)>()[%pointer, %offset, %batch, %stride0, %own_m, %stride1, %stride2, %own_k1, %stride3]
    // A move hides how these came about, so that each copy adds a constant and takes no register of its own.
    %address_1 = arith.index_castui %address : index to i64
    %own_from_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
    %own_from = arith.index_castui %own_from_bits : i64 to index
    %place = affine.apply affine_map<()[tile, own_place] -> (tile + own_place)>()[%tile, %own_place]
    %place_2 = arith.index_castui %place : index to i32
    %own_to_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %place_2 : (i32) -> i32
    %own_to = arith.index_castui %own_to_bits : i32 to index
    %ahead = affine.apply affine_map<()[size1, own_m] -> ((size1 * 4) - own_m)>()[%size1, %own_m]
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
          %from = affine.apply affine_map<()[own_from, pass, stride1, panel] -> (own_from + pass * 8 * stride1 + panel * 128)>()[%own_from, %pass, %stride1, %panel]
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
          %m = affine.apply affine_map<()[line, first] -> (line + first)>()[%line, %first]
          %k1 = affine.apply affine_map<()[start] -> (start)>()[%start]
          %elements = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_read_query(%batch, %m, %k1, %query, %size1) : (index, index, index, tensor<8x?x4x128xf16>, index) -> (vector<8xf16>)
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
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_query(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_query(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_key_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 32768 + number mod 2 * 16384)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 98336 + number mod 2 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 2 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_place_key(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 8192)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_read_key(%batch: index, %line: index, %start: index, %key: tensor<8x?x128xf16>, %size5: index) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line, size5] -> (line, size5 - 1)>()[%line, %size5]
    %first = affine.min affine_map<()[start] -> (start, 128 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[batch] -> (batch)>()[%batch]
    %at1 = affine.apply affine_map<()[near] -> (near)>()[%near]
    %at2 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %key[%at0, %at1, %at2], %unused {in_bounds = [true]} : tensor<8x?x128xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_copy_key(%number: index, %batch: index, %first: index, %key: tensor<8x?x128xf16>, %size5: index, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c64 = arith.constant 64 : index
    %c128 = arith.constant 128 : index
    %buffer = bufferization.to_buffer %key read_only : tensor<8x?x128xf16> to memref<8x?x128xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<8x?x128xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %aligned_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %aligned_0 = arith.cmpi eq, %aligned_0_left, %c0 : index
    %aligned_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %aligned_1 = arith.cmpi eq, %aligned_1_left, %c0 : index
    %aligned_to_1 = arith.andi %aligned_0, %aligned_1 : i1
    %aligned_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %aligned_2 = arith.cmpi eq, %aligned_2_left, %c0 : index
    %aligned_to_2 = arith.andi %aligned_to_1, %aligned_2 : i1
    %aligned_3 = arith.cmpi eq, %stride2, %c1 : index
    %aligned = arith.andi %aligned_to_2, %aligned_3 : i1
    %tile, %full, %phase = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_place_key(%own_line, %own_chunk) : (index, index) -> (index)
    %own_k2 = affine.apply affine_map<()[own_line, first] -> (own_line + first)>()[%own_line, %first]
    %own_k1 = affine.apply affine_map<()[own_chunk] -> (own_chunk * 8)>()[%own_chunk]
    %address = affine.apply affine_map<()[pointer, offset, batch, stride0, own_k2, stride1, own_k1, stride2] -> (pointer + (offset + (batch) * stride0 + (own_k2) * stride1 + (own_k1) * stride2) * 2)>()[%pointer, %offset, %batch, %stride0, %own_k2, %stride1, %own_k1, %stride2]
    // A move hides how these came about, so that each copy adds a constant and takes no register of its own.
    %address_1 = arith.index_castui %address : index to i64
    %own_from_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
    %own_from = arith.index_castui %own_from_bits : i64 to index
    %place = affine.apply affine_map<()[tile, own_place] -> (tile + own_place)>()[%tile, %own_place]
    %place_2 = arith.index_castui %place : index to i32
    %own_to_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %place_2 : (i32) -> i32
    %own_to = arith.index_castui %own_to_bits : i32 to index
    %ahead = affine.apply affine_map<()[size5, own_k2] -> (size5 - own_k2)>()[%size5, %own_k2]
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
          %from = affine.apply affine_map<()[own_from, pass, stride1, panel] -> (own_from + pass * 32 * stride1 + panel * 128)>()[%own_from, %pass, %stride1, %panel]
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
          %k2 = affine.apply affine_map<()[line, first] -> (line + first)>()[%line, %first]
          %k1 = affine.apply affine_map<()[start] -> (start)>()[%start]
          %elements = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_read_key(%batch, %k2, %k1, %key, %size5) : (index, index, index, tensor<8x?x128xf16>, index) -> (vector<8xf16>)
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
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_key(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_key(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_value_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 65536 + number mod 2 * 16384)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 98368 + number mod 2 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 2 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_place_value(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 8192)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_read_value(%batch: index, %line: index, %start: index, %value: tensor<8x?x128xf16>, %size5: index) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line, size5] -> (line, size5 - 1)>()[%line, %size5]
    %first = affine.min affine_map<()[start] -> (start, 128 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[batch] -> (batch)>()[%batch]
    %at1 = affine.apply affine_map<()[near] -> (near)>()[%near]
    %at2 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %value[%at0, %at1, %at2], %unused {in_bounds = [true]} : tensor<8x?x128xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_copy_value(%number: index, %batch: index, %first: index, %value: tensor<8x?x128xf16>, %size5: index, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c64 = arith.constant 64 : index
    %c128 = arith.constant 128 : index
    %buffer = bufferization.to_buffer %value read_only : tensor<8x?x128xf16> to memref<8x?x128xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<8x?x128xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %aligned_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %aligned_0 = arith.cmpi eq, %aligned_0_left, %c0 : index
    %aligned_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %aligned_1 = arith.cmpi eq, %aligned_1_left, %c0 : index
    %aligned_to_1 = arith.andi %aligned_0, %aligned_1 : i1
    %aligned_2_left = affine.apply affine_map<()[stride1] -> (stride1 mod 8)>()[%stride1]
    %aligned_2 = arith.cmpi eq, %aligned_2_left, %c0 : index
    %aligned_to_2 = arith.andi %aligned_to_1, %aligned_2 : i1
    %aligned_3 = arith.cmpi eq, %stride2, %c1 : index
    %aligned = arith.andi %aligned_to_2, %aligned_3 : i1
    %tile, %full, %phase = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_place_value(%own_line, %own_chunk) : (index, index) -> (index)
    %own_k2 = affine.apply affine_map<()[own_line, first] -> (own_line + first)>()[%own_line, %first]
    %own_n = affine.apply affine_map<()[own_chunk] -> (own_chunk * 8)>()[%own_chunk]
    %address = affine.apply affine_map<()[pointer, offset, batch, stride0, own_k2, stride1, own_n, stride2] -> (pointer + (offset + (batch) * stride0 + (own_k2) * stride1 + (own_n) * stride2) * 2)>()[%pointer, %offset, %batch, %stride0, %own_k2, %stride1, %own_n, %stride2]
    // A move hides how these came about, so that each copy adds a constant and takes no register of its own.
    %address_1 = arith.index_castui %address : index to i64
    %own_from_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
    %own_from = arith.index_castui %own_from_bits : i64 to index
    %place = affine.apply affine_map<()[tile, own_place] -> (tile + own_place)>()[%tile, %own_place]
    %place_2 = arith.index_castui %place : index to i32
    %own_to_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %place_2 : (i32) -> i32
    %own_to = arith.index_castui %own_to_bits : i32 to index
    %ahead = affine.apply affine_map<()[size5, own_k2] -> (size5 - own_k2)>()[%size5, %own_k2]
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
          %from = affine.apply affine_map<()[own_from, pass, stride1, panel] -> (own_from + pass * 32 * stride1 + panel * 128)>()[%own_from, %pass, %stride1, %panel]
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
          %k2 = affine.apply affine_map<()[line, first] -> (line + first)>()[%line, %first]
          %n = affine.apply affine_map<()[start] -> (start)>()[%start]
          %elements = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_read_value(%batch, %k2, %n, %value, %size5) : (index, index, index, tensor<8x?x128xf16>, index) -> (vector<8xf16>)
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
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_value(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_value(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_produce(%query: tensor<8x?x4x128xf16>, %key: tensor<8x?x128xf16>, %value: tensor<8x?x128xf16>, %period: index, %size1: index, %size5: index, %thread: index, %workgroup: index, %items: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_rounds(%workgroup, %items, %grid) : (index, index, index) -> (index)
    %all = scf.for %round = %c0 to %rounds step %c1 iter_args(%copied = %c0) -> (index) {
      %batch, %origin, %position, %height = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_item(%round, %period, %size1, %workgroup, %grid) : (index, index, index, index, index) -> (index, index, index, index)
      %first, %end, %limit = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_steps(%position, %size5) : (index, index) -> (index, index, index)
      %m = affine.apply affine_map<()[origin, position] -> (origin + position)>()[%origin, %position]
      scf.for %step = %first to %end step %c1 {
        %count = affine.apply affine_map<()[copied, step, first] -> (copied + step - first)>()[%copied, %step, %first]
        %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
        %start = affine.apply affine_map<()[step] -> (step * 64)>()[%step]
        util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_copy_key(%number, %batch, %start, %key, %size5, %thread, %shared) : (index, index, index, tensor<8x?x128xf16>, index, index, index) -> ()
        // The slot of the queries is the last to come free, so the first keys go ahead of them.
        %opening = arith.cmpi eq, %step, %first : index
        scf.if %opening {
          util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_copy_query(%round, %batch, %m, %query, %size1, %thread, %shared) : (index, index, index, tensor<8x?x4x128xf16>, index, index, index) -> ()
        }
        util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_copy_value(%number, %batch, %start, %value, %size5, %thread, %shared) : (index, index, index, tensor<8x?x128xf16>, index, index, index) -> ()
      }
      %more = affine.apply affine_map<()[copied, end, first] -> (copied + end - first)>()[%copied, %end, %first]
      scf.yield %more : index
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // Starts the product of the queries with a tile of keys.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start_scores(%queries: index, %keys: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c8 step %c1 {
      %right = affine.apply affine_map<()[keys, i] -> (keys floordiv 16 mod 16384 + i * 32 floordiv 128 * 512 + i * 2 mod 8 + 65536)>()[%keys, %i]
      %adds = affine.min affine_map<()[i] -> (i, 1)>()[%i]
      %left = affine.apply affine_map<()[queries, warpgroup, i] -> (queries floordiv 16 mod 16384 + warpgroup * 512 + i * 32 floordiv 128 * 512 + i * 2 mod 8 + 65536)>()[%queries, %warpgroup, %i]
      %right_1 = arith.index_castui %right : index to i32
      %adds_2 = arith.index_castui %adds : index to i32
      %left_3 = arith.index_castui %left : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$2, 0x40000040}; mov.b64 right, {$0, 0x40000040}; wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {score0, score1, score2, score3, score4, score5, score6, score7, score8, score9, score10, score11, score12, score13, score14, score15, score16, score17, score18, score19, score20, score21, score22, score23, score24, score25, score26, score27, score28, score29, score30, score31}, left, right, $1, 1, 1, 0, 0; }", "r,n,r,~{memory}" %right_1, %adds_2, %left_3 : (i32, i32, i32) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // Starts adding the product of the weights with a tile of values to the sums.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start_sums(%values: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c4 step %c1 {
      %right = affine.apply affine_map<()[values, i] -> (values floordiv 16 mod 16384 + i * 128 + 512 * 65536)>()[%values, %i]
      %quarter0 = affine.apply affine_map<()[i] -> (i * 4 + 0)>()[%i]
      %quarter1 = affine.apply affine_map<()[i] -> (i * 4 + 1)>()[%i]
      %quarter2 = affine.apply affine_map<()[i] -> (i * 4 + 2)>()[%i]
      %quarter3 = affine.apply affine_map<()[i] -> (i * 4 + 3)>()[%i]
      %right_1 = arith.index_castui %right : index to i32
      %quarter0_2 = arith.index_castui %quarter0 : index to i32
      %quarter1_3 = arith.index_castui %quarter1 : index to i32
      %quarter2_4 = arith.index_castui %quarter2 : index to i32
      %quarter3_5 = arith.index_castui %quarter3 : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 right; mov.b64 right, {$0, 0x40000040}; wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31, sum32, sum33, sum34, sum35, sum36, sum37, sum38, sum39, sum40, sum41, sum42, sum43, sum44, sum45, sum46, sum47, sum48, sum49, sum50, sum51, sum52, sum53, sum54, sum55, sum56, sum57, sum58, sum59, sum60, sum61, sum62, sum63}, {weight$1, weight$2, weight$3, weight$4}, right, 1, 1, 1, 1; }", "r,n,n,n,n,~{memory}" %right_1, %quarter0_2, %quarter1_3, %quarter2_4, %quarter3_5 : (i32, i32, i32, i32, i32) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // In the registers, pairs of columns of the lane's two rows take turns.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scores() -> (vector<2x16xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %blank = ub.poison : vector<2x16xf32>
    %all = scf.for %i = %c0 to %c32 step %c1 iter_args(%so_far = %blank) -> (vector<2x16xf32>) {
      %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
      %column = affine.apply affine_map<()[i] -> (i floordiv 4 * 2 + i mod 2)>()[%i]
      %i_1 = arith.index_castui %i : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, score$1;", "=f,n" %i_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%row, %column] : f32 into vector<2x16xf32>
      scf.yield %more : vector<2x16xf32>
    } {unroll_loop}
    util.return %all : vector<2x16xf32>
  }

  // In the registers, pairs of columns of the lane's two rows take turns.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_sums() -> (vector<2x32xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %blank = ub.poison : vector<2x32xf32>
    %all = scf.for %i = %c0 to %c64 step %c1 iter_args(%so_far = %blank) -> (vector<2x32xf32>) {
      %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
      %column = affine.apply affine_map<()[i] -> (i floordiv 4 * 2 + i mod 2)>()[%i]
      %i_1 = arith.index_castui %i : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, sum$1;", "=f,n" %i_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%row, %column] : f32 into vector<2x32xf32>
      scf.yield %more : vector<2x32xf32>
    } {unroll_loop}
    util.return %all : vector<2x32xf32>
  }

  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_shrink_sums(%factors: vector<2xf32>, %moved: i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    scf.if %moved {
      scf.for %i = %c0 to %c64 step %c1 {
        %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
        %shrink = vector.extract %factors[%row] : f32 from vector<2xf32>
        %i_1 = arith.index_castui %i : index to i32
        llvm.inline_asm has_side_effects "mul.f32 sum$0, sum$0, $1;", "n,f,~{memory}" %i_1, %shrink : (i32, f32) -> ()
      } {unroll_loop}
    }
    util.return
  }

  // Walks the keys of one item, and returns each row's maximum and sum. `%taken` steps came before it.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_walk(%round: index, %batch: index, %origin: index, %position: index, %height: index, %taken: index, %first: index, %count: index, %limit: index, %factor: f32, %thread: index, %subgroup_row: index, %lane_row: index, %lane_key: index, %shared: index, %warpgroup: index) -> (vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %no_max, %no_sum = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start() : () -> (vector<2xf32>, vector<2xf32>)
    %queries = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_query(%round, %shared) : (index, index) -> (index)
    %opening = affine.apply affine_map<()[first] -> (first * 64)>()[%first]
    %first_keys = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_key(%taken, %shared) : (index, index) -> (index)
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start_scores(%queries, %first_keys, %warpgroup) : (index, index, index) -> ()
    llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_key(%taken, %thread, %shared) : (index, index, index) -> ()
    %first_products = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scores() : () -> (vector<2x16xf32>)
    %first_weights, %first_max, %first_sum, %no_shrink, %always = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_weigh(%first_products, %no_max, %no_sum, %position, %opening, %limit, %c0, %factor, %subgroup_row, %lane_row, %lane_key) : (vector<2x16xf32>, vector<2xf32>, vector<2xf32>, index, index, index, index, f32, index, index, index) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1)

    // Each step starts its scores together with the sums of the step before.
    %last_max, %last_sum = scf.for %done = %c1 to %count step %c1 iter_args(%max = %first_max, %sum = %first_sum) -> (vector<2xf32>, vector<2xf32>) {
      %number = affine.apply affine_map<()[taken, done] -> (taken + done)>()[%taken, %done]
      %previous = affine.apply affine_map<()[number] -> (number - 1)>()[%number]
      %start = affine.apply affine_map<()[first, done] -> ((first + done) * 64)>()[%first, %done]
      %values = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_value(%previous, %shared) : (index, index) -> (index)
      %keys = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_key(%number, %shared) : (index, index) -> (index)
      util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start_scores(%queries, %keys, %warpgroup) : (index, index, index) -> ()
      util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start_sums(%values) : (index) -> ()
      // The softmax needs only the scores, and runs while the sums are still being added.
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "~{memory}" : () -> ()
      util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_key(%number, %thread, %shared) : (index, index, index) -> ()
      %products = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scores() : () -> (vector<2x16xf32>)
      %weights, %new_max, %new_sum, %shrink, %moved = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_weigh(%products, %max, %sum, %position, %start, %limit, %done, %factor, %subgroup_row, %lane_row, %lane_key) : (vector<2x16xf32>, vector<2xf32>, vector<2xf32>, index, index, index, index, f32, index, index, index) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1)
      util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_value(%previous, %thread, %shared) : (index, index, index) -> ()
      util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_shrink_sums(%shrink, %moved) : (vector<2xf32>, i1) -> ()
      scf.yield %new_max, %new_sum : vector<2xf32>, vector<2xf32>
    }
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_query(%round, %thread, %shared) : (index, index, index) -> ()
    %last = affine.apply affine_map<()[taken, count] -> (taken + count - 1)>()[%taken, %count]
    %last_values = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_value(%last, %shared) : (index, index) -> (index)
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start_sums(%last_values) : (index) -> ()
    llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
    util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_value(%last, %thread, %shared) : (index, index, index) -> ()
    util.return %last_max, %last_sum : vector<2xf32>, vector<2xf32>
  }

  // The weighted sums of the values for one item, with each row's maximum and sum.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_attend(%round: index, %batch: index, %origin: index, %position: index, %height: index, %factor: f32, %size5: index, %thread: index, %subgroup_row: index, %lane_row: index, %lane_key: index, %shared: index, %warpgroup: index) -> (vector<2x32xf32>, vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %first, %end, %limit = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_steps(%position, %size5) : (index, index) -> (index, index, index)
    %count = affine.apply affine_map<()[end, first] -> (end - first)>()[%end, %first]
    %taken_bits = llvm.inline_asm has_side_effects "mov.u32 $0, taken;", "=r" : () -> i32
    %taken = arith.index_castui %taken_bits : i32 to index
    %count_1 = arith.index_castui %count : index to i32
    llvm.inline_asm has_side_effects "add.u32 taken, taken, $0;", "r,~{memory}" %count_1 : (i32) -> ()
    scf.for %i = %c0 to %c64 step %c1 {
      %i_2 = arith.index_castui %i : index to i32
      llvm.inline_asm has_side_effects "mov.f32 sum$0, 0.0;", "n,~{memory}" %i_2 : (i32) -> ()
    } {unroll_loop}
    %last_max, %last_sum = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_walk(%round, %batch, %origin, %position, %height, %taken, %first, %count, %limit, %factor, %thread, %subgroup_row, %lane_row, %lane_key, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index, f32, index, index, index, index, index, index) -> (vector<2xf32>, vector<2xf32>)
    %sums = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_sums() : () -> (vector<2x32xf32>)
    util.return %sums, %last_max, %last_sum : vector<2x32xf32>, vector<2xf32>, vector<2xf32>
  }

  // Neighbouring lanes swap pairs of columns, so that four lanes store whole sectors of 32 bytes.
  util.func private @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_runs_of_four(%rows: vector<2x32xf32>, %thread: index) -> (vector<2x8x4xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %pairs = vector.shape_cast %rows : vector<2x32xf32> to vector<2x8x4xf32>
    %odd_left = affine.apply affine_map<()[thread] -> (thread mod 2)>()[%thread]
    %odd = arith.cmpi eq, %odd_left, %c1 : index
    %next = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %runs = scf.for %i = %c0 to %c16 step %c1 iter_args(%so_far = %pairs) -> (vector<2x8x4xf32>) {
      %row = affine.apply affine_map<()[i] -> (i mod 2)>()[%i]
      %run = affine.apply affine_map<()[i] -> (i floordiv 2)>()[%i]
      %four = vector.extract %pairs[%row, %run] : vector<4xf32> from vector<2x8x4xf32>
      %own:4 = vector.to_elements %four : vector<4xf32>
      %given0 = arith.select %odd, %own#0, %own#2 : f32
      %got0, %valid0 = gpu.shuffle xor %given0, %next, %width : f32
      %given1 = arith.select %odd, %own#1, %own#3 : f32
      %got1, %valid1 = gpu.shuffle xor %given1, %next, %width : f32
      %if_even = vector.from_elements %own#0, %own#1, %got0, %got1 : vector<4xf32>
      %if_odd = vector.from_elements %got0, %got1, %own#2, %own#3 : vector<4xf32>
      %swapped = arith.select %odd, %if_odd, %if_even : vector<4xf32>
      %more = vector.insert %swapped, %so_far[%row, %run] : vector<4xf32> into vector<2x8x4xf32>
      scf.yield %more : vector<2x8x4xf32>
    } {unroll_loop}
    util.return %runs : vector<2x8x4xf32>
  }

  // The whole kernel. It returns the result already divided by the sum, and ones in place of the sum.
  util.func public @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_kernel(%query: tensor<8x?x4x128xf16>, %key: tensor<8x?x128xf16>, %value: tensor<8x?x128xf16>, %factor: f32, %given_period: index) -> (tensor<8x?x4x128xf32>, tensor<8x?x4xf32>, tensor<8x?x4xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c6 = arith.constant 6 : index
    %c8 = arith.constant 8 : index
    %given1 = tensor.dim %query, %c1 : tensor<8x?x4x128xf16>
    %size1 = util.assume.int %given1<umin = 0, umax = 16777216> : index
    %given5 = tensor.dim %key, %c1 : tensor<8x?x128xf16>
    %size5 = util.assume.int %given5<umin = 0, umax = 16777216> : index
    %some_period = affine.max affine_map<()[given_period] -> (1, given_period)>()[%given_period]
    %period = util.assume.int %some_period<umin = 1, umax = 16777216> : index
    // With a bound, this count is divided in 32 bits.
    %any_items = affine.apply affine_map<()[size1, period] -> ((8 * ((size1 * 4) ceildiv period) * (period ceildiv 64)))>()[%size1, %period]
    %items = util.assume.int %any_items<umin = 0, umax = 2147483647> : index
    %thread = gpu.thread_id x upper_bound 256
    %workgroup = hal.interface.workgroup.id[0] upper_bound 264 : index
    %grid = affine.min affine_map<()[items] -> (items, 264)>()[%items]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 score<32>, sum<64>; .reg .b32 weight<16>, taken; mov.u32 taken, 0;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<99424xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<99424xi8, #gpu.address_space<workgroup>> -> index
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
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 98304 + slot * 16)>()[%shared, %slot]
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
      llvm.inline_asm has_side_effects "setmaxnreg.dec.sync.aligned.u32 32;", "~{memory}" : () -> ()
      util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_produce(%query, %key, %value, %period, %size1, %size5, %thread, %workgroup, %items, %grid, %shared) : (tensor<8x?x4x128xf16>, tensor<8x?x128xf16>, tensor<8x?x128xf16>, index, index, index, index, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
    llvm.inline_asm has_side_effects "setmaxnreg.inc.sync.aligned.u32 224;", "~{memory}" : () -> ()
    %computing_warp = affine.apply affine_map<()[warp] -> (warp - 4)>()[%warp]
    %subgroup = util.assume.int %computing_warp<umin = 0, umax = 3> : index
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

    // These stay hidden until the consumers have moved into the loops below.
    %one = util.optimization_barrier %c1 : index
    %zero = affine.apply affine_map<()[one] -> (one - 1)>()[%one]
    %rounds = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_rounds(%workgroup, %items, %grid) : (index, index, index) -> (index)
    %empty = tensor.empty(%size1) : tensor<8x?x4x128xf32>
    %output = scf.for %round = %c0 to %rounds step %one iter_args(%by_round = %empty) -> (tensor<8x?x4x128xf32>) {
      %batch, %origin, %position, %height = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_item(%round, %period, %size1, %workgroup, %grid) : (index, index, index, index, index) -> (index, index, index, index)
      %sums, %max, %sum = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_attend(%round, %batch, %origin, %position, %height, %factor, %size5, %thread, %subgroup_row, %lane_row, %lane_key, %shared, %warpgroup) : (index, index, index, index, index, f32, index, index, index, index, index, index, index) -> (vector<2x32xf32>, vector<2xf32>, vector<2xf32>)
      %normalised = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_normalise(%sums, %sum) : (vector<2x32xf32>, vector<2xf32>) -> (vector<2x32xf32>)
      %runs = util.call @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_runs_of_four(%normalised, %thread) : (vector<2x32xf32>, index) -> (vector<2x8x4xf32>)
      %item_done = scf.for %row = %c0 to %c2 step %one iter_args(%by_row = %by_round) -> (tensor<8x?x4x128xf32>) {
        %m = affine.apply affine_map<()[origin, position, lane_row, row] -> (origin + position + lane_row + row * 8)>()[%origin, %position, %lane_row, %row]
        // This loop runs once if the lane has a row to store.
        %has_row_left = affine.apply affine_map<()[lane_row, row] -> (lane_row + row * 8)>()[%lane_row, %row]
        %has_row = arith.cmpi slt, %has_row_left, %height : index
        %stores = arith.select %has_row, %c1, %c0 : index
        %row_done = scf.for %once = %c0 to %stores step %one iter_args(%guarded = %by_row) -> (tensor<8x?x4x128xf32>) {
          %runs_done = scf.for %run = %c0 to %c8 step %one iter_args(%by_run = %guarded) -> (tensor<8x?x4x128xf32>) {
            %n = affine.apply affine_map<()[lane_column, run] -> (lane_column + run * 16)>()[%lane_column, %run]
            %four = vector.extract %runs[%row, %run] : vector<4xf32> from vector<2x8x4xf32>
            %at0 = affine.apply affine_map<()[batch, zero] -> (batch + zero)>()[%batch, %zero]
            %at1 = affine.apply affine_map<()[m, zero] -> (m floordiv 4 + zero)>()[%m, %zero]
            %at2 = affine.apply affine_map<()[m, zero] -> (m mod 4 + zero)>()[%m, %zero]
            %at3 = affine.apply affine_map<()[n, zero] -> (n + zero)>()[%n, %zero]
            %shaped = vector.shape_cast %four : vector<4xf32> to vector<1x1x1x4xf32>
            %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x1x1x4xf32>
            %slice = vector.transfer_write %shaped, %blank[%c0, %c0, %c0, %c0] : vector<1x1x1x4xf32>, tensor<1x1x1x4xf32>
            %stored = tensor.insert_slice %slice into %by_run[%at0, %at1, %at2, %at3] [1, 1, 1, 4] [1, 1, 1, 1] {result_slice, of_run}
                : tensor<1x1x1x4xf32> into tensor<8x?x4x128xf32>
            scf.yield %stored : tensor<8x?x4x128xf32>
          }
          %runs_done_slice = tensor.insert_slice %runs_done into %guarded[%zero, 0, 0, 0] [8, %size1, 4, 128] [1, 1, 1, 1] {result_slice, of_guard}
              : tensor<8x?x4x128xf32> into tensor<8x?x4x128xf32>
          scf.yield %runs_done_slice : tensor<8x?x4x128xf32>
        }
        %row_done_slice = tensor.insert_slice %row_done into %by_row[%zero, 0, 0, 0] [8, %size1, 4, 128] [1, 1, 1, 1] {result_slice, of_row}
            : tensor<8x?x4x128xf32> into tensor<8x?x4x128xf32>
        scf.yield %row_done_slice : tensor<8x?x4x128xf32>
      }
      %item_done_slice = tensor.insert_slice %item_done into %by_round[%zero, 0, 0, 0] [8, %size1, 4, 128] [1, 1, 1, 1] {result_slice, of_round}
          : tensor<8x?x4x128xf32> into tensor<8x?x4x128xf32>
      scf.yield %item_done_slice : tensor<8x?x4x128xf32>
    }
    // Hiding this keeps the division as a consumer, which a result in f32 would otherwise lack.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty(%size1) : tensor<8x?x4xf32>
    %ones = linalg.fill ins(%unit : f32) outs(%unset : tensor<8x?x4xf32>) -> tensor<8x?x4xf32>
    util.return %output, %ones, %ones : tensor<8x?x4x128xf32>, tensor<8x?x4xf32>, tensor<8x?x4xf32>
  }

  util.func public @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_f16(%scale: f16) {
    %log2_e = arith.constant 1.44269504 : f32
    %wide = arith.extf %scale : f16 to f32
    %factor = arith.mulf %wide, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_bf16(%scale: bf16) {
    %log2_e = arith.constant 1.44269504 : f32
    %wide = arith.extf %scale : bf16 to f32
    %factor = arith.mulf %wide, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_f32(%scale: f32) {
    %log2_e = arith.constant 1.44269504 : f32
    %factor = arith.mulf %scale, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_same(%tensor: tensor<8x?x4x128xf32>) -> tensor<8x?x4x128xf32> {
    util.return %tensor : tensor<8x?x4x128xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [256, 1, 1] subgroup_size = 32> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    // Turn the scale into a factor for exp2. Only the function for its type applies.
    %scale = transform.get_operand %root[3] : (!transform.any_op) -> !transform.any_value
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%op: !transform.any_op):
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = f16 : !transform.any_value
        %scale_f16 = transform.util.lookup_nearest_symbol_from_self @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_f16 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_f16(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = bf16 : !transform.any_value
        %scale_bf16 = transform.util.lookup_nearest_symbol_from_self @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_bf16 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_bf16(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = f32 : !transform.any_value
        %scale_f32 = transform.util.lookup_nearest_symbol_from_self @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_f32 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_f32(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
    }
    %scaling = transform.structured.match attributes {kernel_factor} in %bare : (!transform.any_op) -> !transform.any_op
    %factor = transform.get_result %scaling[0] : (!transform.any_op) -> !transform.any_value
    %inputs = transform.get_operand %root[0, 1, 2] : (!transform.any_op) -> !transform.any_value
    // Follow the mask's formula to the number of rows after which positions start again.
    %generic = transform.get_producer_of_operand %root[4] : (!transform.any_op) -> !transform.any_op
    %yield = transform.structured.match ops{["linalg.yield"]} in %generic : (!transform.any_op) -> !transform.any_op
    %step0 = transform.get_producer_of_operand %yield[0] : (!transform.any_op) -> !transform.any_op
    %step1 = transform.get_producer_of_operand %step0[0] : (!transform.any_op) -> !transform.any_op
    %step2 = transform.get_producer_of_operand %step1[0] : (!transform.any_op) -> !transform.any_op
    %period = transform.get_operand %step2[1] : (!transform.any_op) -> !transform.any_value
    %arguments = transform.merge_handles %inputs, %factor, %period : !transform.any_value

    // Put the kernel in the place of the op.
    %results = transform.get_result %root[all] : (!transform.any_op) -> !transform.any_value
    %kernel = transform.util.lookup_nearest_symbol_from_self @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %guard_slice = transform.structured.match attributes {result_slice, of_guard} in %below_row : (!transform.any_op) -> !transform.any_op
    %in_guard = transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_sink failures(propagate) (%guard_slice) : (!transform.any_op) -> !transform.any_op
    %below_guard = transform.apply_registered_pass "canonicalize"
        to %below_row : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_guard : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_guard : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_run : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_same : !transform.any_op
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
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_exp2 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_narrow into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_any into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_hide_past_end into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_hide_past_highest into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_hide into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_row_max into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_row_sum into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_raise into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_exponentiate into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_weigh_exactly into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_weigh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_rows into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_normalise into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_query_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_place_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_read_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_copy_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_key_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_place_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_read_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_copy_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_value_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_place_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_read_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_copy_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_await_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_release_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start_scores into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_start_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scores into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_shrink_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_walk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_attend into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_runs_of_four into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_sink into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_f16 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_bf16 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_scale_f32 into %module : (!transform.any_op) -> !transform.any_op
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
    %bound0 = transform.param.constant 2 : i32 -> !transform.any_param
    transform.annotate %func "nvvm.minctasm" = %bound0 : !transform.any_op, !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9

// TUNING_SPEC_END DO NOT REMOVE

//===----------------------------------------------------------------------===//
// Entry point
//===----------------------------------------------------------------------===//

  transform.named_sequence @__kernel_config(%function: !transform.any_op {transform.consumed})
      -> !transform.any_op attributes {iree_codegen.tuning_spec_entrypoint} {
    %configured = transform.foreach_match in %function
        @match_nothing -> @apply_nothing

        // TUNING_MATCH_BEGIN DO NOT REMOVE
        , @match_attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9 -> @apply_attention_masked_8xBx4x128x128xB_f16_143ea9_causal_941bd9
        // TUNING_MATCH_END DO NOT REMOVE
      : (!transform.any_op) -> !transform.any_op
    transform.yield %configured : !transform.any_op
  }
}
