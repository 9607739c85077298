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

  // Entry attention_64x8x256x256x256_f16_b967a6
  // Q(m, k1), K(b, k2, k1), V(b, k2, n) -> (b, m, n) with b=64, m=8, n=256, k1=256, k2=256
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=104.6 tuned_us=8.4 checked_on=device splits=64
  // knobs: pipeline=Kernel tile_m=64 tile_k=64 swizzle=128 overlap=none ping_pong=0 lazy_rescale=0 occupancy=1 split_k=1 stages=2 persistent=1
  transform.named_sequence @match_attention_64x8x256x256x256_f16_b967a6(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["iree_linalg_ext.online_attention"] : !transform.any_op
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %query = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %query = tensor<8x256xf16> : !transform.any_value
    %key = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %key = tensor<64x256x256xf16> : !transform.any_value
    %value = transform.get_operand %op[2] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %value = tensor<64x256x256xf16> : !transform.any_value
    transform.include @attention_64x8x256x256x256_f16_b967a6_layout failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @attention_64x8x256x256x256_f16_b967a6_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @attention_64x8x256x256x256_f16_b967a6_parts failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @attention_64x8x256x256x256_f16_b967a6_layout(%op: !transform.any_op {transform.readonly}) {
    %found = transform.structured.match attributes {indexing_maps = [
      affine_map<(b, m, n, k1, k2) -> (m, k1)>,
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

  transform.named_sequence @attention_64x8x256x256x256_f16_b967a6_plain(%op: !transform.any_op {transform.readonly}) {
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
    transform.include @attention_64x8x256x256x256_f16_b967a6_single failures(propagate) (%yield) : (!transform.any_op) -> ()
    transform.match.operation_empty %modification : !transform.any_op
    // The result, the maximum and the sum start from their usual values.
    %result = transform.get_producer_of_operand %op[4] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %result ["linalg.fill"] : !transform.any_op
    %result_start = transform.get_producer_of_operand %result[0] : (!transform.any_op) -> !transform.any_op
    %result_usual = transform.structured.match attributes {value = 0.0 : f32} in %result_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_64x8x256x256x256_f16_b967a6_single failures(propagate) (%result_usual) : (!transform.any_op) -> ()
    %maximum = transform.get_producer_of_operand %op[5] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %maximum ["linalg.fill"] : !transform.any_op
    %maximum_start = transform.get_producer_of_operand %maximum[0] : (!transform.any_op) -> !transform.any_op
    %maximum_usual = transform.structured.match attributes {value = -3.40282347E+38 : f32} in %maximum_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_64x8x256x256x256_f16_b967a6_single failures(propagate) (%maximum_usual) : (!transform.any_op) -> ()
    %sum = transform.get_producer_of_operand %op[6] : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %sum ["linalg.fill"] : !transform.any_op
    %sum_start = transform.get_producer_of_operand %sum[0] : (!transform.any_op) -> !transform.any_op
    %sum_usual = transform.structured.match attributes {value = 0.0 : f32} in %sum_start : (!transform.any_op) -> !transform.any_op
    transform.include @attention_64x8x256x256x256_f16_b967a6_single failures(propagate) (%sum_usual) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @attention_64x8x256x256x256_f16_b967a6_parts(%op: !transform.any_op {transform.readonly}) {
    // The result, the maximum and the sum each go straight to memory, and nothing else does.
    %of_result = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    transform.include @attention_64x8x256x256x256_f16_b967a6_single failures(propagate) (%of_result) : (!transform.any_op) -> ()
    transform.match.operation_name %of_result ["iree_codegen.store_to_buffer"] : !transform.any_op
    %of_maximum = transform.get_consumers_of_result %op[1] : (!transform.any_op) -> !transform.any_op
    transform.include @attention_64x8x256x256x256_f16_b967a6_single failures(propagate) (%of_maximum) : (!transform.any_op) -> ()
    transform.match.operation_name %of_maximum ["iree_codegen.store_to_buffer"] : !transform.any_op
    %of_sum = transform.get_consumers_of_result %op[2] : (!transform.any_op) -> !transform.any_op
    transform.include @attention_64x8x256x256x256_f16_b967a6_single failures(propagate) (%of_sum) : (!transform.any_op) -> ()
    transform.match.operation_name %of_sum ["iree_codegen.store_to_buffer"] : !transform.any_op
    %function = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %stores = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    %count = transform.num_associations %stores : (!transform.any_op) -> !transform.param<i64>
    %three = transform.param.constant 3 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %three : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @attention_64x8x256x256x256_f16_b967a6_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @attention_64x8x256x256x256_f16_b967a6_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_exp2(%exponent: f32) -> (f32) {
    %power = llvm.inline_asm has_side_effects "ex2.approx.ftz.f32 $0, $1;", "=f,f" %exponent : (f32) -> f32
    util.return %power : f32
  }

  // The weights go straight to their registers, so the result only says that they are there.
  util.func private @attention_64x8x256x256x256_f16_b967a6_narrow(%wide: vector<2x16xf32>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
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

  // How many items this workgroup takes.
  util.func private @attention_64x8x256x256x256_f16_b967a6_rounds(%workgroup: index, %grid: index) -> (index) {
    %c64 = arith.constant 64 : index
    %full = affine.apply affine_map<()[grid] -> (64 floordiv grid)>()[%grid]
    %turn = affine.apply affine_map<()[workgroup, full, grid] -> (workgroup + full mod 2 * (grid - 1 - workgroup * 2))>()[%workgroup, %full, %grid]
    %extra_left = affine.apply affine_map<()[full, grid, turn] -> (full * grid + turn)>()[%full, %grid, %turn]
    %extra = arith.cmpi slt, %extra_left, %c64 : index
    %more = affine.apply affine_map<()[full] -> (full + 1)>()[%full]
    %rounds = arith.select %extra, %more, %full : index
    util.return %rounds : index
  }

  // The item of a round: its batch, the row at which its sequence starts, its position there, and its height.
  util.func private @attention_64x8x256x256x256_f16_b967a6_item(%round: index, %workgroup: index, %grid: index) -> (index, index, index, index) {
    // Every other round runs backwards, so that long and short items even out.
    %signed = affine.apply affine_map<()[round, grid, workgroup] -> (round * grid + workgroup + round mod 2 * (grid - 1 - workgroup * 2))>()[%round, %grid, %workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 63> : index
    %sequence = affine.apply affine_map<()[number] -> (number floordiv 1)>()[%number]
    %tile = affine.apply affine_map<()[number] -> (number mod 1)>()[%number]
    %batch = affine.apply affine_map<()[sequence] -> (sequence floordiv 1)>()[%sequence]
    %origin = affine.apply affine_map<()[sequence] -> (sequence mod 1 * 8)>()[%sequence]
    %position = affine.apply affine_map<()[tile] -> (tile * 64)>()[%tile]
    %height = affine.min affine_map<()[position] -> (64, 8 - position)>()[%position]
    util.return %batch, %origin, %position, %height : index, index, index, index
  }

  // The steps of keys that the item at this position needs, and the key from which all are hidden.
  util.func private @attention_64x8x256x256x256_f16_b967a6_steps(%position: index) -> (index, index, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %keys = arith.constant 256 : index
    %low = arith.constant 0 : index
    %high = affine.min affine_map<()[keys] -> (keys)>()[%keys]
    %start = affine.apply affine_map<()[low] -> (low floordiv 64)>()[%low]
    %stop = affine.apply affine_map<()[high] -> (high ceildiv 64)>()[%high]
    // With no step of its own, it takes one in which every key is hidden.
    %some = arith.cmpi slt, %start, %stop : index
    %first = arith.select %some, %start, %c0 : index
    %end = arith.select %some, %stop, %c1 : index
    %limit = arith.select %some, %keys, %c0 : index
    util.return %first, %end, %limit : index, index, index
  }

  // Whether any of the 64 queries that multiply together, from this row of the item on, sees a key of this step.
  util.func private @attention_64x8x256x256x256_f16_b967a6_sees_some(%row: index, %item_position: index, %height: index, %start: index, %limit: index) -> (i1) {
    %position = affine.apply affine_map<()[item_position, row] -> (item_position + row)>()[%item_position, %row]
    %some_0 = arith.cmpi slt, %start, %limit : index
    %some_1 = arith.cmpi slt, %row, %height : index
    %some = arith.andi %some_0, %some_1 : i1
    util.return %some : i1
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_row_max(%own0: f32) -> (f32) {
    %width = arith.constant 32 : i32
    %distance1 = arith.constant 1 : i32
    %other1, %valid1 = gpu.shuffle xor %own0, %distance1, %width : f32
    %own1 = arith.maxnumf %own0, %other1 fastmath<nnan,nsz> : f32
    %distance2 = arith.constant 2 : i32
    %other2, %valid2 = gpu.shuffle xor %own1, %distance2, %width : f32
    %own2 = arith.maxnumf %own1, %other2 fastmath<nnan,nsz> : f32
    util.return %own2 : f32
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_row_sum(%own0: f32) -> (f32) {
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
  util.func private @attention_64x8x256x256x256_f16_b967a6_start() -> (vector<2xf32>, vector<2xf32>) {
    %max = arith.constant dense<-1.0e+37> : vector<2xf32>
    %sum = arith.constant dense<0.0> : vector<2xf32>
    util.return %max, %sum : vector<2xf32>, vector<2xf32>
  }

  // Raises the rows' maxima to the largest of the lanes' peaks. The factors bring earlier sums to the new scale.
  util.func private @attention_64x8x256x256x256_f16_b967a6_raise(%max: vector<2xf32>, %peaks: vector<2xf32>) -> (vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %raised:2 = scf.for %row = %c0 to %c2 step %c1 iter_args(%maxima = %max, %factors = %max) -> (vector<2xf32>, vector<2xf32>) {
      %old = vector.extract %max[%row] : f32 from vector<2xf32>
      %peak = vector.extract %peaks[%row] : f32 from vector<2xf32>
      %own = arith.maxnumf %old, %peak fastmath<nnan,nsz> : f32
      %new = util.call @attention_64x8x256x256x256_f16_b967a6_row_max(%own) : (f32) -> (f32)
      %drop = arith.subf %old, %new : f32
      %shrink = util.call @attention_64x8x256x256x256_f16_b967a6_exp2(%drop) : (f32) -> (f32)
      %more_maxima = vector.insert %new, %maxima[%row] : f32 into vector<2xf32>
      %more_factors = vector.insert %shrink, %factors[%row] : f32 into vector<2xf32>
      scf.yield %more_maxima, %more_factors : vector<2xf32>, vector<2xf32>
    } {unroll_loop}
    util.return %raised#0, %raised#1 : vector<2xf32>, vector<2xf32>
  }

  // The weights of the scores against these maxima, and the lane's part of each row's sum.
  util.func private @attention_64x8x256x256x256_f16_b967a6_exponentiate(%scores: vector<2x16xf32>, %pending: f32, %max: vector<2xf32>) -> (i1, vector<2xf32>) {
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
        %power = util.call @attention_64x8x256x256x256_f16_b967a6_exp2(%exponent) : (f32) -> (f32)
        %more = vector.insert %power, %so_far[%i] : f32 into vector<16xf32>
        scf.yield %more : vector<16xf32>
      } {unroll_loop}
      %total = vector.reduction <add>, %powers fastmath<reassoc> : vector<16xf32> into f32
      %more_rows = vector.insert %powers, %rows[%row] : vector<16xf32> into vector<2x16xf32>
      %more_totals = vector.insert %total, %totals[%row] : f32 into vector<2xf32>
      scf.yield %more_rows, %more_totals : vector<2x16xf32>, vector<2xf32>
    } {unroll_loop}
    %weights = util.call @attention_64x8x256x256x256_f16_b967a6_narrow(%wide) : (vector<2x16xf32>) -> (i1)
    util.return %weights, %added : i1, vector<2xf32>
  }

  // Raises the maxima to this step's scores, and then takes their weights.
  util.func private @attention_64x8x256x256x256_f16_b967a6_weigh_exactly(%scores: vector<2x16xf32>, %pending: f32, %max: vector<2xf32>, %sum: vector<2xf32>) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>) {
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
    %new_max, %shrink = util.call @attention_64x8x256x256x256_f16_b967a6_raise(%max, %peaks) : (vector<2xf32>, vector<2xf32>) -> (vector<2xf32>, vector<2xf32>)
    %weights, %added = util.call @attention_64x8x256x256x256_f16_b967a6_exponentiate(%scores, %pending, %new_max) : (vector<2x16xf32>, f32, vector<2xf32>) -> (i1, vector<2xf32>)
    %new_sum = math.fma %sum, %shrink, %added : vector<2xf32>
    util.return %weights, %new_max, %new_sum, %shrink : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>
  }

  // Turns a step's products into weights. It also returns the factors for the earlier sums, and whether they matter.
  util.func private @attention_64x8x256x256x256_f16_b967a6_weigh(%products: vector<2x16xf32>, %max: vector<2xf32>, %sum: vector<2xf32>, %position: index, %start: index, %limit: index, %done: index, %factor: f32) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1) {
    %factors = vector.broadcast %factor : f32 to vector<2x16xf32>
    // A positive factor keeps the order of the scores, so it can wait for the subtraction of the maximum.
    %zero = arith.constant 0.0 : f32
    %positive = arith.cmpf ogt, %factor, %zero : f32
    %scores, %pending = scf.if %positive -> (vector<2x16xf32>, f32) {
      scf.yield %products, %factor : vector<2x16xf32>, f32
    } else {
      %scaled = arith.mulf %products, %factors : vector<2x16xf32>
      %one = arith.constant 1.0 : f32
      scf.yield %scaled, %one : vector<2x16xf32>, f32
    }
    %weights, %new_max, %new_sum, %shrink = util.call @attention_64x8x256x256x256_f16_b967a6_weigh_exactly(%scores, %pending, %max, %sum) : (vector<2x16xf32>, f32, vector<2xf32>, vector<2xf32>) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>)
    %moved = arith.constant true
    util.return %weights, %new_max, %new_sum, %shrink, %moved : i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_64x8x256x256x256_f16_b967a6_query_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 0 + number mod 2 * 32768)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 196608 + number mod 2 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 2 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_64x8x256x256x256_f16_b967a6_place_query(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 8192)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_read_query(%batch: index, %line: index, %start: index, %query: tensor<8x256xf16>) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line] -> (line, 8 - 1)>()[%line]
    %first = affine.min affine_map<()[start] -> (start, 256 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[near] -> (near)>()[%near]
    %at1 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %query[%at0, %at1], %unused {in_bounds = [true]} : tensor<8x256xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_copy_query(%number: index, %batch: index, %first: index, %query: tensor<8x256xf16>, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c64 = arith.constant 64 : index
    %c256 = arith.constant 256 : index
    %buffer = bufferization.to_buffer %query read_only : tensor<8x256xf16> to memref<8x256xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<8x256xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %aligned_0_left = affine.apply affine_map<()[offset] -> (offset mod 8)>()[%offset]
    %aligned_0 = arith.cmpi eq, %aligned_0_left, %c0 : index
    %aligned_1_left = affine.apply affine_map<()[stride0] -> (stride0 mod 8)>()[%stride0]
    %aligned_1 = arith.cmpi eq, %aligned_1_left, %c0 : index
    %aligned_to_1 = arith.andi %aligned_0, %aligned_1 : i1
    %aligned_2 = arith.cmpi eq, %stride1, %c1 : index
    %aligned = arith.andi %aligned_to_1, %aligned_2 : i1
    %tile, %full, %phase = util.call @attention_64x8x256x256x256_f16_b967a6_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_64x8x256x256x256_f16_b967a6_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_64x8x256x256x256_f16_b967a6_place_query(%own_line, %own_chunk) : (index, index) -> (index)
    %own_m = affine.apply affine_map<()[own_line, first] -> (own_line + first)>()[%own_line, %first]
    %own_k1 = affine.apply affine_map<()[own_chunk] -> (own_chunk * 8)>()[%own_chunk]
    %address = affine.apply affine_map<()[pointer, offset, own_m, stride0, own_k1, stride1] -> (pointer + (offset + (own_m) * stride0 + (own_k1) * stride1) * 2)>()[%pointer, %offset, %own_m, %stride0, %own_k1, %stride1]
    // A move hides how these came about, so that each copy adds a constant and takes no register of its own.
    %address_1 = arith.index_castui %address : index to i64
    %own_from_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %address_1 : (i64) -> i64
    %own_from = arith.index_castui %own_from_bits : i64 to index
    %place = affine.apply affine_map<()[tile, own_place] -> (tile + own_place)>()[%tile, %own_place]
    %place_2 = arith.index_castui %place : index to i32
    %own_to_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %place_2 : (i32) -> i32
    %own_to = arith.index_castui %own_to_bits : i32 to index
    %ahead = affine.apply affine_map<()[own_m] -> (8 - own_m)>()[%own_m]
    scf.if %aligned {
      scf.for %piece = %c0 to %c16 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 4)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 4)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c64 : index
        %inside_1 = arith.cmpi slt, %start, %c256 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 8192)>()[%own_to, %pass, %panel]
          %from = affine.apply affine_map<()[own_from, pass, stride0, panel] -> (own_from + pass * 32 * stride0 + panel * 128)>()[%own_from, %pass, %stride0, %panel]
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
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 4)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 4)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c64 : index
        %inside_1 = arith.cmpi slt, %start, %c256 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 8192)>()[%own_to, %pass, %panel]
          %m = affine.apply affine_map<()[line, first] -> (line + first)>()[%line, %first]
          %k1 = affine.apply affine_map<()[start] -> (start)>()[%start]
          %elements = util.call @attention_64x8x256x256x256_f16_b967a6_read_query(%batch, %m, %k1, %query) : (index, index, index, tensor<8x256xf16>) -> (vector<8xf16>)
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
  util.func private @attention_64x8x256x256x256_f16_b967a6_await_query(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_64x8x256x256x256_f16_b967a6_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_64x8x256x256x256_f16_b967a6_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_release_query(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_64x8x256x256x256_f16_b967a6_query_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_64x8x256x256x256_f16_b967a6_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_64x8x256x256x256_f16_b967a6_key_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 65536 + number mod 2 * 32768)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 196640 + number mod 2 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 2 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_64x8x256x256x256_f16_b967a6_place_key(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 8192)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_read_key(%batch: index, %line: index, %start: index, %key: tensor<64x256x256xf16>) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line] -> (line, 256 - 1)>()[%line]
    %first = affine.min affine_map<()[start] -> (start, 256 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[batch] -> (batch)>()[%batch]
    %at1 = affine.apply affine_map<()[near] -> (near)>()[%near]
    %at2 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %key[%at0, %at1, %at2], %unused {in_bounds = [true]} : tensor<64x256x256xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_copy_key(%number: index, %batch: index, %first: index, %key: tensor<64x256x256xf16>, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c64 = arith.constant 64 : index
    %c256 = arith.constant 256 : index
    %buffer = bufferization.to_buffer %key read_only : tensor<64x256x256xf16> to memref<64x256x256xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<64x256x256xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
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
    %tile, %full, %phase = util.call @attention_64x8x256x256x256_f16_b967a6_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_64x8x256x256x256_f16_b967a6_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_64x8x256x256x256_f16_b967a6_place_key(%own_line, %own_chunk) : (index, index) -> (index)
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
    %ahead = affine.apply affine_map<()[own_k2] -> (256 - own_k2)>()[%own_k2]
    scf.if %aligned {
      scf.for %piece = %c0 to %c16 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 4)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 4)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c64 : index
        %inside_1 = arith.cmpi slt, %start, %c256 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 8192)>()[%own_to, %pass, %panel]
          %from = affine.apply affine_map<()[own_from, pass, stride1, panel] -> (own_from + pass * 32 * stride1 + panel * 128)>()[%own_from, %pass, %stride1, %panel]
          %to_3 = arith.index_castui %to : index to i32
          %from_4 = arith.index_castui %from : index to i64
          llvm.inline_asm has_side_effects "cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,~{memory}" %to_3, %from_4 : (i32, i64) -> ()
        }
      } {unroll_loop}
      %full_5 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_5 : (i32) -> ()
    } else {
      // Lines that are not aligned to 16 bytes pass through registers.
      scf.for %piece = %c0 to %c16 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 4)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 4)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c64 : index
        %inside_1 = arith.cmpi slt, %start, %c256 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 8192)>()[%own_to, %pass, %panel]
          %k2 = affine.apply affine_map<()[line, first] -> (line + first)>()[%line, %first]
          %k1 = affine.apply affine_map<()[start] -> (start)>()[%start]
          %elements = util.call @attention_64x8x256x256x256_f16_b967a6_read_key(%batch, %k2, %k1, %key) : (index, index, index, tensor<64x256x256xf16>) -> (vector<8xf16>)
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
  util.func private @attention_64x8x256x256x256_f16_b967a6_await_key(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_64x8x256x256x256_f16_b967a6_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_64x8x256x256x256_f16_b967a6_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_release_key(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_64x8x256x256x256_f16_b967a6_key_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_64x8x256x256x256_f16_b967a6_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  // The address of the slot for the tile with this number, that of its first barrier, and the barriers' phase.
  util.func private @attention_64x8x256x256x256_f16_b967a6_value_slot(%number: index, %shared: index) -> (index, index, index) {
    %tile = affine.apply affine_map<()[shared, number] -> (shared + 131072 + number mod 2 * 32768)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 196672 + number mod 2 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 2 mod 2)>()[%number]
    util.return %tile, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @attention_64x8x256x256x256_f16_b967a6_place_value(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 8192)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_read_value(%batch: index, %line: index, %start: index, %value: tensor<64x256x256xf16>) -> (vector<8xf16>) {
    %near = affine.min affine_map<()[line] -> (line, 256 - 1)>()[%line]
    %first = affine.min affine_map<()[start] -> (start, 256 - 8)>()[%start]
    %at0 = affine.apply affine_map<()[batch] -> (batch)>()[%batch]
    %at1 = affine.apply affine_map<()[near] -> (near)>()[%near]
    %at2 = affine.apply affine_map<()[first] -> (first)>()[%first]
    %unused = ub.poison : f16
    %elements = vector.transfer_read %value[%at0, %at1, %at2], %unused {in_bounds = [true]} : tensor<64x256x256xf16>, vector<8xf16>
    util.return %elements : vector<8xf16>
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_copy_value(%number: index, %batch: index, %first: index, %value: tensor<64x256x256xf16>, %thread: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c64 = arith.constant 64 : index
    %c256 = arith.constant 256 : index
    %buffer = bufferization.to_buffer %value read_only : tensor<64x256x256xf16> to memref<64x256x256xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:3, %stride0, %stride1, %stride2 = memref.extract_strided_metadata %buffer
        : memref<64x256x256xf16, strided<[?, ?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index, index, index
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
    %tile, %full, %phase = util.call @attention_64x8x256x256x256_f16_b967a6_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
    %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
    util.call @attention_64x8x256x256x256_f16_b967a6_await(%free, %before) : (index, index) -> ()
    %own_line = affine.apply affine_map<()[thread] -> (thread mod 128 floordiv 8)>()[%thread]
    %own_chunk = affine.apply affine_map<()[thread] -> (thread mod 8)>()[%thread]
    %own_place = util.call @attention_64x8x256x256x256_f16_b967a6_place_value(%own_line, %own_chunk) : (index, index) -> (index)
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
    %ahead = affine.apply affine_map<()[own_k2] -> (256 - own_k2)>()[%own_k2]
    scf.if %aligned {
      scf.for %piece = %c0 to %c16 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 4)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 4)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c64 : index
        %inside_1 = arith.cmpi slt, %start, %c256 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 8192)>()[%own_to, %pass, %panel]
          %from = affine.apply affine_map<()[own_from, pass, stride1, panel] -> (own_from + pass * 32 * stride1 + panel * 128)>()[%own_from, %pass, %stride1, %panel]
          %to_3 = arith.index_castui %to : index to i32
          %from_4 = arith.index_castui %from : index to i64
          llvm.inline_asm has_side_effects "cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,~{memory}" %to_3, %from_4 : (i32, i64) -> ()
        }
      } {unroll_loop}
      %full_5 = arith.index_castui %full : index to i32
      llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_5 : (i32) -> ()
    } else {
      // Lines that are not aligned to 16 bytes pass through registers.
      scf.for %piece = %c0 to %c16 step %c1 {
        %pass = affine.apply affine_map<()[piece] -> (piece floordiv 4)>()[%piece]
        %panel = affine.apply affine_map<()[piece] -> (piece mod 4)>()[%piece]
        %line = affine.apply affine_map<()[own_line, pass] -> (own_line + pass * 16)>()[%own_line, %pass]
        %start = affine.apply affine_map<()[own_chunk, panel] -> (own_chunk * 8 + panel * 64)>()[%own_chunk, %panel]
        %inside_0 = arith.cmpi slt, %line, %c64 : index
        %inside_1 = arith.cmpi slt, %start, %c256 : index
        %inside = arith.andi %inside_0, %inside_1 : i1
        scf.if %inside {
          %to = affine.apply affine_map<()[own_to, pass, panel] -> (own_to + pass * 2048 + panel * 8192)>()[%own_to, %pass, %panel]
          %k2 = affine.apply affine_map<()[line, first] -> (line + first)>()[%line, %first]
          %n = affine.apply affine_map<()[start] -> (start)>()[%start]
          %elements = util.call @attention_64x8x256x256x256_f16_b967a6_read_value(%batch, %k2, %n, %value) : (index, index, index, tensor<64x256x256xf16>) -> (vector<8xf16>)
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
  util.func private @attention_64x8x256x256x256_f16_b967a6_await_value(%number: index, %shared: index) -> (index) {
    %tile, %full, %phase = util.call @attention_64x8x256x256x256_f16_b967a6_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_64x8x256x256x256_f16_b967a6_await(%full, %phase) : (index, index) -> ()
    util.return %tile : index
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_release_value(%number: index, %thread: index, %shared: index) {
    %tile, %full, %phase = util.call @attention_64x8x256x256x256_f16_b967a6_value_slot(%number, %shared) : (index, index) -> (index, index, index)
    util.call @attention_64x8x256x256x256_f16_b967a6_release(%full, %thread) : (index, index) -> ()
    util.return
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_produce(%query: tensor<8x256xf16>, %key: tensor<64x256x256xf16>, %value: tensor<64x256x256xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @attention_64x8x256x256x256_f16_b967a6_rounds(%workgroup, %grid) : (index, index) -> (index)
    %all = scf.for %round = %c0 to %rounds step %c1 iter_args(%copied = %c0) -> (index) {
      %batch, %origin, %position, %height = util.call @attention_64x8x256x256x256_f16_b967a6_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index)
      %first, %end, %limit = util.call @attention_64x8x256x256x256_f16_b967a6_steps(%position) : (index) -> (index, index, index)
      %m = affine.apply affine_map<()[origin, position] -> (origin + position)>()[%origin, %position]
      scf.for %step = %first to %end step %c1 {
        %count = affine.apply affine_map<()[copied, step, first] -> (copied + step - first)>()[%copied, %step, %first]
        %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
        %start = affine.apply affine_map<()[step] -> (step * 64)>()[%step]
        util.call @attention_64x8x256x256x256_f16_b967a6_copy_key(%number, %batch, %start, %key, %thread, %shared) : (index, index, index, tensor<64x256x256xf16>, index, index) -> ()
        // The slot of the queries is the last to come free, so the first keys go ahead of them.
        %opening = arith.cmpi eq, %step, %first : index
        scf.if %opening {
          util.call @attention_64x8x256x256x256_f16_b967a6_copy_query(%round, %batch, %m, %query, %thread, %shared) : (index, index, index, tensor<8x256xf16>, index, index) -> ()
        }
        util.call @attention_64x8x256x256x256_f16_b967a6_copy_value(%number, %batch, %start, %value, %thread, %shared) : (index, index, index, tensor<64x256x256xf16>, index, index) -> ()
      }
      %more = affine.apply affine_map<()[copied, end, first] -> (copied + end - first)>()[%copied, %end, %first]
      scf.yield %more : index
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // Starts the product of the queries with a tile of keys.
  util.func private @attention_64x8x256x256x256_f16_b967a6_start_scores(%queries: index, %keys: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c16 step %c1 {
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
  util.func private @attention_64x8x256x256x256_f16_b967a6_start_sums(%values: index) {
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
      llvm.inline_asm has_side_effects "{ .reg .b64 right; mov.b64 right, {$0, 0x40000040}; wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31, sum32, sum33, sum34, sum35, sum36, sum37, sum38, sum39, sum40, sum41, sum42, sum43, sum44, sum45, sum46, sum47, sum48, sum49, sum50, sum51, sum52, sum53, sum54, sum55, sum56, sum57, sum58, sum59, sum60, sum61, sum62, sum63, sum64, sum65, sum66, sum67, sum68, sum69, sum70, sum71, sum72, sum73, sum74, sum75, sum76, sum77, sum78, sum79, sum80, sum81, sum82, sum83, sum84, sum85, sum86, sum87, sum88, sum89, sum90, sum91, sum92, sum93, sum94, sum95, sum96, sum97, sum98, sum99, sum100, sum101, sum102, sum103, sum104, sum105, sum106, sum107, sum108, sum109, sum110, sum111, sum112, sum113, sum114, sum115, sum116, sum117, sum118, sum119, sum120, sum121, sum122, sum123, sum124, sum125, sum126, sum127}, {weight$1, weight$2, weight$3, weight$4}, right, 1, 1, 1, 1; }", "r,n,n,n,n,~{memory}" %right_1, %quarter0_2, %quarter1_3, %quarter2_4, %quarter3_5 : (i32, i32, i32, i32, i32) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // In the registers, pairs of columns of the lane's two rows take turns.
  util.func private @attention_64x8x256x256x256_f16_b967a6_scores() -> (vector<2x16xf32>) {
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
  util.func private @attention_64x8x256x256x256_f16_b967a6_sums() -> (vector<2x64xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    %blank = ub.poison : vector<2x64xf32>
    %all = scf.for %i = %c0 to %c128 step %c1 iter_args(%so_far = %blank) -> (vector<2x64xf32>) {
      %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
      %column = affine.apply affine_map<()[i] -> (i floordiv 4 * 2 + i mod 2)>()[%i]
      %i_1 = arith.index_castui %i : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, sum$1;", "=f,n" %i_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%row, %column] : f32 into vector<2x64xf32>
      scf.yield %more : vector<2x64xf32>
    } {unroll_loop}
    util.return %all : vector<2x64xf32>
  }

  util.func private @attention_64x8x256x256x256_f16_b967a6_shrink_sums(%factors: vector<2xf32>, %moved: i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    scf.if %moved {
      scf.for %i = %c0 to %c128 step %c1 {
        %row = affine.apply affine_map<()[i] -> (i floordiv 2 mod 2)>()[%i]
        %shrink = vector.extract %factors[%row] : f32 from vector<2xf32>
        %i_1 = arith.index_castui %i : index to i32
        llvm.inline_asm has_side_effects "mul.f32 sum$0, sum$0, $1;", "n,f,~{memory}" %i_1, %shrink : (i32, f32) -> ()
      } {unroll_loop}
    }
    util.return
  }

  // Walks the keys of one item, and returns each row's maximum and sum. `%taken` steps came before it.
  util.func private @attention_64x8x256x256x256_f16_b967a6_walk(%round: index, %batch: index, %origin: index, %position: index, %height: index, %taken: index, %first: index, %count: index, %limit: index, %factor: f32, %thread: index, %shared: index, %warpgroup: index) -> (vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %no_max, %no_sum = util.call @attention_64x8x256x256x256_f16_b967a6_start() : () -> (vector<2xf32>, vector<2xf32>)
    %queries = util.call @attention_64x8x256x256x256_f16_b967a6_await_query(%round, %shared) : (index, index) -> (index)
    %last_max, %last_sum = scf.for %done = %c0 to %count step %c1 iter_args(%max = %no_max, %sum = %no_sum) -> (vector<2xf32>, vector<2xf32>) {
      %number = affine.apply affine_map<()[taken, done] -> (taken + done)>()[%taken, %done]
      %start = affine.apply affine_map<()[first, done] -> ((first + done) * 64)>()[%first, %done]
      %own_row = affine.apply affine_map<()[warpgroup] -> (warpgroup * 64)>()[%warpgroup]
      %needed = util.call @attention_64x8x256x256x256_f16_b967a6_sees_some(%own_row, %position, %height, %start, %limit) : (index, index, index, index, index) -> (i1)
      %keys = util.call @attention_64x8x256x256x256_f16_b967a6_await_key(%number, %shared) : (index, index) -> (index)
      %next_max, %next_sum = scf.if %needed -> (vector<2xf32>, vector<2xf32>) {
        util.call @attention_64x8x256x256x256_f16_b967a6_start_scores(%queries, %keys, %warpgroup) : (index, index, index) -> ()
        llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
        util.call @attention_64x8x256x256x256_f16_b967a6_release_key(%number, %thread, %shared) : (index, index, index) -> ()
        %products = util.call @attention_64x8x256x256x256_f16_b967a6_scores() : () -> (vector<2x16xf32>)
        %weights, %new_max, %new_sum, %shrink, %moved = util.call @attention_64x8x256x256x256_f16_b967a6_weigh(%products, %max, %sum, %position, %start, %limit, %done, %factor) : (vector<2x16xf32>, vector<2xf32>, vector<2xf32>, index, index, index, index, f32) -> (i1, vector<2xf32>, vector<2xf32>, vector<2xf32>, i1)
        util.call @attention_64x8x256x256x256_f16_b967a6_shrink_sums(%shrink, %moved) : (vector<2xf32>, i1) -> ()
        %values = util.call @attention_64x8x256x256x256_f16_b967a6_await_value(%number, %shared) : (index, index) -> (index)
        util.call @attention_64x8x256x256x256_f16_b967a6_start_sums(%values) : (index) -> ()
        llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 0;", "~{memory}" : () -> ()
        scf.yield %new_max, %new_sum : vector<2xf32>, vector<2xf32>
      } else {
        util.call @attention_64x8x256x256x256_f16_b967a6_release_key(%number, %thread, %shared) : (index, index, index) -> ()
        %unread = util.call @attention_64x8x256x256x256_f16_b967a6_await_value(%number, %shared) : (index, index) -> (index)
        scf.yield %max, %sum : vector<2xf32>, vector<2xf32>
      }
      util.call @attention_64x8x256x256x256_f16_b967a6_release_value(%number, %thread, %shared) : (index, index, index) -> ()
      scf.yield %next_max, %next_sum : vector<2xf32>, vector<2xf32>
    }
    util.call @attention_64x8x256x256x256_f16_b967a6_release_query(%round, %thread, %shared) : (index, index, index) -> ()
    util.return %last_max, %last_sum : vector<2xf32>, vector<2xf32>
  }

  // The weighted sums of the values for one item, with each row's maximum and sum.
  util.func private @attention_64x8x256x256x256_f16_b967a6_attend(%round: index, %batch: index, %origin: index, %position: index, %height: index, %factor: f32, %thread: index, %shared: index, %warpgroup: index) -> (vector<2x64xf32>, vector<2xf32>, vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    %first, %end, %limit = util.call @attention_64x8x256x256x256_f16_b967a6_steps(%position) : (index) -> (index, index, index)
    %count = affine.apply affine_map<()[end, first] -> (end - first)>()[%end, %first]
    %taken_bits = llvm.inline_asm has_side_effects "mov.u32 $0, taken;", "=r" : () -> i32
    %taken = arith.index_castui %taken_bits : i32 to index
    %count_1 = arith.index_castui %count : index to i32
    llvm.inline_asm has_side_effects "add.u32 taken, taken, $0;", "r,~{memory}" %count_1 : (i32) -> ()
    scf.for %i = %c0 to %c128 step %c1 {
      %i_2 = arith.index_castui %i : index to i32
      llvm.inline_asm has_side_effects "mov.f32 sum$0, 0.0;", "n,~{memory}" %i_2 : (i32) -> ()
    } {unroll_loop}
    %last_max, %last_sum = util.call @attention_64x8x256x256x256_f16_b967a6_walk(%round, %batch, %origin, %position, %height, %taken, %first, %count, %limit, %factor, %thread, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index, f32, index, index, index) -> (vector<2xf32>, vector<2xf32>)
    %sums = util.call @attention_64x8x256x256x256_f16_b967a6_sums() : () -> (vector<2x64xf32>)
    util.return %sums, %last_max, %last_sum : vector<2x64xf32>, vector<2xf32>, vector<2xf32>
  }

  // Neighbouring lanes swap pairs of columns, so that four lanes store whole sectors of 32 bytes.
  util.func private @attention_64x8x256x256x256_f16_b967a6_runs_of_four(%rows: vector<2x64xf32>, %thread: index) -> (vector<2x16x4xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %pairs = vector.shape_cast %rows : vector<2x64xf32> to vector<2x16x4xf32>
    %odd_left = affine.apply affine_map<()[thread] -> (thread mod 2)>()[%thread]
    %odd = arith.cmpi eq, %odd_left, %c1 : index
    %next = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %runs = scf.for %i = %c0 to %c32 step %c1 iter_args(%so_far = %pairs) -> (vector<2x16x4xf32>) {
      %row = affine.apply affine_map<()[i] -> (i mod 2)>()[%i]
      %run = affine.apply affine_map<()[i] -> (i floordiv 2)>()[%i]
      %four = vector.extract %pairs[%row, %run] : vector<4xf32> from vector<2x16x4xf32>
      %own:4 = vector.to_elements %four : vector<4xf32>
      %given0 = arith.select %odd, %own#0, %own#2 : f32
      %got0, %valid0 = gpu.shuffle xor %given0, %next, %width : f32
      %given1 = arith.select %odd, %own#1, %own#3 : f32
      %got1, %valid1 = gpu.shuffle xor %given1, %next, %width : f32
      %if_even = vector.from_elements %own#0, %own#1, %got0, %got1 : vector<4xf32>
      %if_odd = vector.from_elements %got0, %got1, %own#2, %own#3 : vector<4xf32>
      %swapped = arith.select %odd, %if_odd, %if_even : vector<4xf32>
      %more = vector.insert %swapped, %so_far[%row, %run] : vector<4xf32> into vector<2x16x4xf32>
      scf.yield %more : vector<2x16x4xf32>
    } {unroll_loop}
    util.return %runs : vector<2x16x4xf32>
  }

  // The whole kernel. It returns the undivided result, the maxima and the sums.
  util.func public @attention_64x8x256x256x256_f16_b967a6_kernel(%query: tensor<8x256xf16>, %key: tensor<64x256x256xf16>, %value: tensor<64x256x256xf16>, %factor: f32) -> (tensor<64x8x256xf32>, tensor<64x8xf32>, tensor<64x8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c6 = arith.constant 6 : index
    %c16 = arith.constant 16 : index
    %thread = gpu.thread_id x upper_bound 256
    %workgroup = hal.interface.workgroup.id[0] upper_bound 64 : index
    %grid = affine.min affine_map<()[] -> (64, 132)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 score<32>, sum<128>; .reg .b32 weight<16>, taken; mov.u32 taken, 0;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<197728xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<197728xi8, #gpu.address_space<workgroup>> -> index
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
      util.call @attention_64x8x256x256x256_f16_b967a6_produce(%query, %key, %value, %thread, %workgroup, %grid, %shared) : (tensor<8x256xf16>, tensor<64x256x256xf16>, tensor<64x256x256xf16>, index, index, index, index) -> ()
      llvm.inline_asm has_side_effects "exit;", "~{memory}" : () -> ()
    }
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

    %rounds = util.call @attention_64x8x256x256x256_f16_b967a6_rounds(%workgroup, %grid) : (index, index) -> (index)
    %empty = tensor.empty() : tensor<64x8x256xf32>
    %empty_rows = tensor.empty() : tensor<64x8xf32>
    %output:3 = scf.for %round = %c0 to %rounds step %c1 iter_args(%results = %empty, %maxima = %empty_rows, %totals = %empty_rows) -> (tensor<64x8x256xf32>, tensor<64x8xf32>, tensor<64x8xf32>) {
      %batch, %origin, %position, %height = util.call @attention_64x8x256x256x256_f16_b967a6_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index)
      %sums, %max, %sum = util.call @attention_64x8x256x256x256_f16_b967a6_attend(%round, %batch, %origin, %position, %height, %factor, %thread, %shared, %warpgroup) : (index, index, index, index, index, f32, index, index, index) -> (vector<2x64xf32>, vector<2xf32>, vector<2xf32>)
      %runs = util.call @attention_64x8x256x256x256_f16_b967a6_runs_of_four(%sums, %thread) : (vector<2x64xf32>, index) -> (vector<2x16x4xf32>)
      %item_done:3 = scf.for %row = %c0 to %c2 step %c1 iter_args(%row_results = %results, %row_maxima = %maxima, %row_totals = %totals) -> (tensor<64x8x256xf32>, tensor<64x8xf32>, tensor<64x8xf32>) {
        %largest = vector.extract %max[%row] : f32 from vector<2xf32>
        %share = vector.extract %sum[%row] : f32 from vector<2xf32>
        %total = util.call @attention_64x8x256x256x256_f16_b967a6_row_sum(%share) : (f32) -> (f32)
        %m = affine.apply affine_map<()[origin, position, lane_row, row] -> (origin + position + lane_row + row * 8)>()[%origin, %position, %lane_row, %row]
        %at0 = affine.apply affine_map<()[batch] -> (batch)>()[%batch]
        %at1 = affine.apply affine_map<()[m] -> (m)>()[%m]
        %has_row_left = affine.apply affine_map<()[lane_row, row] -> (lane_row + row * 8)>()[%lane_row, %row]
        %has_row = arith.cmpi slt, %has_row_left, %height : index
        %row_done:3 = scf.if %has_row -> (tensor<64x8x256xf32>, tensor<64x8xf32>, tensor<64x8xf32>) {
          %written = scf.for %run = %c0 to %c16 step %c1 iter_args(%by_run = %row_results) -> (tensor<64x8x256xf32>) {
            %n = affine.apply affine_map<()[lane_column, run] -> (lane_column + run * 16)>()[%lane_column, %run]
            %four = vector.extract %runs[%row, %run] : vector<4xf32> from vector<2x16x4xf32>
            %more = vector.transfer_write %four, %by_run[%at0, %at1, %n] {in_bounds = [true]} : vector<4xf32>, tensor<64x8x256xf32>
            scf.yield %more : tensor<64x8x256xf32>
          } {unroll_loop}
          // The lanes that share the row all store the same maximum and the same sum.
          %with_max = tensor.insert %largest into %row_maxima[%at0, %at1] : tensor<64x8xf32>
          %with_total = tensor.insert %total into %row_totals[%at0, %at1] : tensor<64x8xf32>
          scf.yield %written, %with_max, %with_total : tensor<64x8x256xf32>, tensor<64x8xf32>, tensor<64x8xf32>
        } else {
          scf.yield %row_results, %row_maxima, %row_totals : tensor<64x8x256xf32>, tensor<64x8xf32>, tensor<64x8xf32>
        }
        scf.yield %row_done#0, %row_done#1, %row_done#2 : tensor<64x8x256xf32>, tensor<64x8xf32>, tensor<64x8xf32>
      } {unroll_loop}
      scf.yield %item_done#0, %item_done#1, %item_done#2 : tensor<64x8x256xf32>, tensor<64x8xf32>, tensor<64x8xf32>
    }
    util.return %output#0, %output#1, %output#2 : tensor<64x8x256xf32>, tensor<64x8xf32>, tensor<64x8xf32>
  }

  util.func public @attention_64x8x256x256x256_f16_b967a6_scale_f16(%scale: f16) {
    %log2_e = arith.constant 1.44269504 : f32
    %wide = arith.extf %scale : f16 to f32
    %factor = arith.mulf %wide, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_64x8x256x256x256_f16_b967a6_scale_bf16(%scale: bf16) {
    %log2_e = arith.constant 1.44269504 : f32
    %wide = arith.extf %scale : bf16 to f32
    %factor = arith.mulf %wide, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_64x8x256x256x256_f16_b967a6_scale_f32(%scale: f32) {
    %log2_e = arith.constant 1.44269504 : f32
    %factor = arith.mulf %scale, %log2_e : f32
    %kept = util.optimization_barrier {kernel_factor} %factor : f32
    util.return
  }

  util.func public @attention_64x8x256x256x256_f16_b967a6_same(%tensor: tensor<64x8x256xf32>) -> tensor<64x8x256xf32> {
    util.return %tensor : tensor<64x8x256xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @attention_64x8x256x256x256_f16_b967a6_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @attention_64x8x256x256x256_f16_b967a6_schedule(%func: !transform.any_op {transform.consumed}) {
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
        %scale_f16 = transform.util.lookup_nearest_symbol_from_self @attention_64x8x256x256x256_f16_b967a6_scale_f16 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_f16(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = bf16 : !transform.any_value
        %scale_bf16 = transform.util.lookup_nearest_symbol_from_self @attention_64x8x256x256x256_f16_b967a6_scale_bf16 : !transform.any_op
        transform.util.cast_and_call inline_call %scale_bf16(%scale) before %user
            : (!transform.any_op, !transform.any_value, !transform.any_op) -> ()
      }
      transform.sequence %op : !transform.any_op failures(propagate) {
      ^bb0(%user: !transform.any_op):
        transform.iree.match.cast_compatible_type %scale = f32 : !transform.any_value
        %scale_f32 = transform.util.lookup_nearest_symbol_from_self @attention_64x8x256x256x256_f16_b967a6_scale_f32 : !transform.any_op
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
    %kernel = transform.util.lookup_nearest_symbol_from_self @attention_64x8x256x256x256_f16_b967a6_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %merged : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @attention_64x8x256x256x256_f16_b967a6_same : !transform.any_op
    transform.foreach %slices : !transform.any_op {
    ^bb0(%slice: !transform.any_op):
      %before = transform.get_operand %slice[1] : (!transform.any_op) -> !transform.any_value
      %after = transform.get_result %slice[0] : (!transform.any_op) -> !transform.any_value
      transform.util.cast_and_call inline_call %same(%before) -> %after after %slice {
        transform.type_conversion.tensor.cast_shape_dynamic_dims
      } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    }
    %counted = transform.apply_registered_pass "iree-util-drop-compiler-hints"
        with options = {"keep-assume-int" = true} to %merged : (!transform.any_op) -> !transform.any_op
    transform.include @attention_64x8x256x256x256_f16_b967a6_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @attention_64x8x256x256x256_f16_b967a6_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    %sized = transform.apply_registered_pass "resolve-shaped-type-result-dims"
        to %buffers : (!transform.any_op) -> !transform.any_op
    %unrolled = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @attention_64x8x256x256x256_f16_b967a6_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_attention_64x8x256x256x256_f16_b967a6(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_exp2 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_narrow into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_sees_some into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_row_max into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_row_sum into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_start into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_raise into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_exponentiate into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_weigh_exactly into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_weigh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_query_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_place_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_read_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_copy_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_await_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_release_query into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_key_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_place_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_read_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_copy_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_await_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_release_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_value_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_place_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_read_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_copy_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_await_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_release_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_start_scores into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_start_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_scores into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_shrink_sums into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_walk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_attend into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_runs_of_four into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_sink into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_scale_f16 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_scale_bf16 into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_64x8x256x256x256_f16_b967a6_scale_f32 into %module : (!transform.any_op) -> !transform.any_op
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
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "attention_64x8x256x256x256_f16_b967a6_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "attention_64x8x256x256x256_f16_b967a6" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of attention_64x8x256x256x256_f16_b967a6

// TUNING_SPEC_END DO NOT REMOVE

//===----------------------------------------------------------------------===//
// Entry point
//===----------------------------------------------------------------------===//

  transform.named_sequence @__kernel_config(%function: !transform.any_op {transform.consumed})
      -> !transform.any_op attributes {iree_codegen.tuning_spec_entrypoint} {
    %configured = transform.foreach_match in %function
        @match_nothing -> @apply_nothing

        // TUNING_MATCH_BEGIN DO NOT REMOVE
        , @match_attention_64x8x256x256x256_f16_b967a6 -> @apply_attention_64x8x256x256x256_f16_b967a6
        // TUNING_MATCH_END DO NOT REMOVE
      : (!transform.any_op) -> !transform.any_op
    transform.yield %configured : !transform.any_op
  }
}
