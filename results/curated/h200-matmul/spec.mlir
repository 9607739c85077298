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

  // Entry mmt_2048x10240x1280_f16_f32
  // A(m, k), B(n, k) -> (m, n) with m=2048, n=10240, k=1280
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=452.1 tuned_us=78.9 checked_on=device
  // knobs: pipeline=Kernel tile_m=128 tile_n=256 tile_k=64 subgroups_m=8 thread_n=8 stages=4 ping_pong=0 occupancy=1 split_k=1 producers=1
  transform.named_sequence @match_mmt_2048x10240x1280_f16_f32(
      %op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.iree.match.has_no_lowering_config %op : !transform.any_op
    %batch, %m, %n, %k = transform.iree.match.contraction %op,
      lhs_type = f16, rhs_type = f16, output_type = f32,
      indexing_maps = [
        affine_map<(m, n, k) -> (m, k)>,
        affine_map<(m, n, k) -> (n, k)>,
        affine_map<(m, n, k) -> (m, n)>
      ] : !transform.any_op -> !transform.param<i64>
    transform.iree.match.dims_equal %m, [2048] : !transform.param<i64>
    transform.iree.match.dims_equal %n, [10240] : !transform.param<i64>
    transform.iree.match.dims_equal %k, [1280] : !transform.param<i64>
    %lhs = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %lhs = tensor<2048x1280xf16> : !transform.any_value
    %rhs = transform.get_operand %op[1] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %rhs = tensor<10240x1280xf16> : !transform.any_value
    transform.include @mmt_2048x10240x1280_f16_f32_plain failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.include @mmt_2048x10240x1280_f16_f32_consumers failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield %op : !transform.any_op
  }

  transform.named_sequence @mmt_2048x10240x1280_f16_f32_plain(%op: !transform.any_op {transform.readonly}) {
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
    transform.include @mmt_2048x10240x1280_f16_f32_single failures(propagate) (%start_zero) : (!transform.any_op) -> ()
    // The body adds up products, and does nothing else but widen their factors.
    transform.match.structured failures(propagate) %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it contraction = ["arith.mulf", "arith.addf"] : !transform.any_op
    }
    %steps = transform.structured.match in %op : (!transform.any_op) -> !transform.any_op
    %plain = transform.structured.match ops{["arith.extf", "arith.mulf", "arith.addf", "linalg.yield"]} in %op
      : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_2048x10240x1280_f16_f32_among failures(propagate) (%steps, %plain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %multiply = transform.structured.match ops{["arith.mulf"]} in %op : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_2048x10240x1280_f16_f32_single failures(propagate) (%multiply) : (!transform.any_op) -> ()
    %product = transform.get_result %multiply[0] : (!transform.any_op) -> !transform.any_value
    transform.iree.match.cast_compatible_type %product = f32 : !transform.any_value
    transform.yield
  }

  transform.named_sequence @mmt_2048x10240x1280_f16_f32_consumers(%op: !transform.any_op {transform.readonly}) {
    %user = transform.get_consumers_of_result %op[0] : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_2048x10240x1280_f16_f32_single failures(propagate) (%user) : (!transform.any_op) -> ()
    transform.match.operation_name %user
      ["linalg.generic", "iree_codegen.store_to_buffer"] : !transform.any_op
    // Every other generic is elementwise and has one use, so a chain of them leads to the one store.
    %function = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    %chain = transform.foreach %generics : !transform.any_op -> !transform.any_op {
    ^bb0(%generic: !transform.any_op):
      %passed = transform.include @mmt_2048x10240x1280_f16_f32_if_elementwise failures(propagate) (%generic) : (!transform.any_op) -> !transform.any_op
      transform.yield %passed : !transform.any_op
    }
    transform.include @mmt_2048x10240x1280_f16_f32_among failures(propagate) (%generics, %chain, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    %store = transform.structured.match ops{["iree_codegen.store_to_buffer"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_2048x10240x1280_f16_f32_single failures(propagate) (%store) : (!transform.any_op) -> ()
    // All else that the chain reads is a constant or is in memory.
    %operands = transform.get_operand %chain[all] : (!transform.any_op) -> !transform.any_value
    %sources = transform.get_defining_op %operands : (!transform.any_value) -> !transform.any_op
    %allowed = transform.structured.match
      ops{["linalg.generic", "iree_codegen.load_from_buffer", "arith.constant", "tensor.empty"]} in %function
      : (!transform.any_op) -> !transform.any_op
    transform.include @mmt_2048x10240x1280_f16_f32_among failures(propagate) (%sources, %allowed, %op)
      : (!transform.any_op, !transform.any_op, !transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @mmt_2048x10240x1280_f16_f32_if_elementwise(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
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
        transform.include @mmt_2048x10240x1280_f16_f32_single failures(propagate) (%init) : (!transform.any_op) -> ()
        transform.match.operation_name %init ["tensor.empty"] : !transform.any_op
        %user = transform.get_consumers_of_result %generic[0] : (!transform.any_op) -> !transform.any_op
        transform.include @mmt_2048x10240x1280_f16_f32_single failures(propagate) (%user) : (!transform.any_op) -> ()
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

  transform.named_sequence @mmt_2048x10240x1280_f16_f32_among(%ops: !transform.any_op {transform.readonly},
      %allowed: !transform.any_op {transform.readonly}, %op: !transform.any_op {transform.readonly}) {
    // Each of the ops is an allowed one, or is the op itself.
    %known = transform.merge_handles deduplicate %allowed, %op : !transform.any_op
    %all = transform.merge_handles deduplicate %known, %ops : !transform.any_op
    %wanted = transform.num_associations %known : (!transform.any_op) -> !transform.param<i64>
    %count = transform.num_associations %all : (!transform.any_op) -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %wanted : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @mmt_2048x10240x1280_f16_f32_single(%ops: !transform.any_op {transform.readonly}) {
    %count = transform.num_associations %ops : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    transform.yield
  }

  transform.named_sequence @mmt_2048x10240x1280_f16_f32_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  // How many items this workgroup takes.
  util.func private @mmt_2048x10240x1280_f16_f32_rounds(%workgroup: index, %grid: index) -> (index) {
    %ahead = affine.apply affine_map<()[workgroup, grid] -> (640 - workgroup + grid - 1)>()[%workgroup, %grid]
    %rounds = arith.divui %ahead, %grid : index
    util.return %rounds : index
  }

  // Each item has at least one step along the depth, which then adds nothing but zeros.
  util.func private @mmt_2048x10240x1280_f16_f32_steps() -> (index) {
    %steps = arith.constant 20 : index
    util.return %steps : index
  }

  // The item of a round: its batch, its first row and column, and its height and width.
  util.func private @mmt_2048x10240x1280_f16_f32_item(%round: index, %workgroup: index, %grid: index) -> (index, index, index, index, index) {
    %signed = affine.apply affine_map<()[round, grid, workgroup] -> (round * grid + workgroup)>()[%round, %grid, %workgroup]
    %number = util.assume.int %signed<umin = 0, umax = 639> : index
    %per_batch = affine.apply affine_map<()[] -> (16 * 40)>()[]
    %batch = arith.divui %number, %per_batch : index
    %tile = arith.remui %number, %per_batch : index

    // The items walk down a band of rows, column by column, so that those that run at once share their operands.
    %per_band = affine.apply affine_map<()[] -> (16 * 40)>()[]
    %band = arith.divui %tile, %per_band : index
    %within = arith.remui %tile, %per_band : index
    %members = arith.constant 16 : index
    %member = arith.remui %within, %members : index
    %column = arith.divui %within, %members : index
    %signed_row = affine.apply affine_map<()[band, member] -> ((band * 16 + member) * 128)>()[%band, %member]
    %signed_column = affine.apply affine_map<()[column] -> (column * 256)>()[%column]
    %first_row = util.assume.int %signed_row<umin = 0, umax = 133120, udiv = 128> : index
    %height = arith.constant 128 : index
    %first_column = util.assume.int %signed_column<umin = 0, umax = 141312, udiv = 256> : index
    %width = arith.constant 256 : index
    util.return %batch, %first_row, %first_column, %height, %width : index, index, index, index, index
  }

  util.func private @mmt_2048x10240x1280_f16_f32_await(%barrier: index, %phase: index) {
    %barrier_1 = arith.index_castui %barrier : index to i32
    %phase_2 = arith.index_castui %phase : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra again; }", "r,r,~{memory}" %barrier_1, %phase_2 : (i32, i32) -> ()
    util.return
  }

  util.func private @mmt_2048x10240x1280_f16_f32_release(%full: index, %thread: index) {
    %lane = affine.apply affine_map<()[thread] -> (thread mod 32)>()[%thread]
    %full_1 = arith.index_castui %full : index to i32
    %lane_2 = arith.index_castui %lane : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred first; setp.eq.u32 first, $1, 0; @first mbarrier.arrive.shared::cta.b64 _, [$0 + 8]; }", "r,r,~{memory}" %full_1, %lane_2 : (i32, i32) -> ()
    util.return
  }

  // The address of the stage for the step with this number, that of its first barrier, and the barriers' phase.
  util.func private @mmt_2048x10240x1280_f16_f32_slot(%count: index, %shared: index) -> (index, index, index) {
    %number = util.assume.int %count<umin = 0, umax = 2147483647> : index
    %stage = affine.apply affine_map<()[shared, number] -> (shared + number mod 4 * 49152)>()[%shared, %number]
    %barrier = affine.apply affine_map<()[shared, number] -> (shared + 196608 + number mod 4 * 16)>()[%shared, %number]
    %phase = affine.apply affine_map<()[number] -> (number floordiv 4 mod 2)>()[%number]
    util.return %stage, %barrier, %phase : index, index, index
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @mmt_2048x10240x1280_f16_f32_place_left_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 16384)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @mmt_2048x10240x1280_f16_f32_place_left(%own_line: index, %own_k: index) -> (index) {
    %line = affine.apply affine_map<()[own_line] -> (own_line)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @mmt_2048x10240x1280_f16_f32_place_left_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 0)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @mmt_2048x10240x1280_f16_f32_aim_left(%batch: index, %origin: index, %first: tensor<2048x1280xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2048x1280xf16> to memref<2048x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<2048x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 133120> : index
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
  util.func private @mmt_2048x10240x1280_f16_f32_left_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @mmt_2048x10240x1280_f16_f32_left_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c128 = arith.constant 128 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @mmt_2048x10240x1280_f16_f32_place_left(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 16384)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c128 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @mmt_2048x10240x1280_f16_f32_left_depth(%first_k: index, %deeper: index, %first: tensor<2048x1280xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %first read_only : tensor<2048x1280xf16> to memref<2048x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<2048x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 132352> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 132352> : index
    %of_depth = affine.apply affine_map<()[opening, stride1] -> ((0 + (opening) * stride1))>()[%opening, %stride1]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @mmt_2048x10240x1280_f16_f32_left_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %first: tensor<2048x1280xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2048x1280xf16> to memref<2048x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<2048x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 133120> : index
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
  util.func private @mmt_2048x10240x1280_f16_f32_copy_left(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %first: tensor<2048x1280xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c8 step %c1 {
      %pass, %deeper = util.call @mmt_2048x10240x1280_f16_f32_left_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @mmt_2048x10240x1280_f16_f32_left_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @mmt_2048x10240x1280_f16_f32_left_depth(%first_k, %deeper, %first, %thread) : (index, index, tensor<2048x1280xf16>, index) -> (index, index)
      %from, %inside = util.call @mmt_2048x10240x1280_f16_f32_left_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %first, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<2048x1280xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @mmt_2048x10240x1280_f16_f32_left_has_runs(%first: tensor<2048x1280xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %first read_only : tensor<2048x1280xf16> to memref<2048x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<2048x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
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
  util.func private @mmt_2048x10240x1280_f16_f32_copy_left_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %first: tensor<2048x1280xf16>, %thread: index) {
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
        %read = tensor.extract %first[%at0, %at1] : tensor<2048x1280xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @mmt_2048x10240x1280_f16_f32_place_left(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  // Where 16 bytes of a line lie in a swizzled tile.
  util.func private @mmt_2048x10240x1280_f16_f32_place_right_chunk(%line: index, %chunk: index) -> (index) {
    %column = affine.apply affine_map<()[chunk] -> (chunk mod 8)>()[%chunk]
    %twist = affine.apply affine_map<()[line] -> (line floordiv 1 mod 8)>()[%line]
    %twisted = arith.xori %column, %twist : index
    %offset = affine.apply affine_map<()[line, twisted, chunk] -> (line * 128 + twisted * 16 + chunk floordiv 8 * 32768)>()[%line, %twisted, %chunk]
    util.return %offset : index
  }

  // Where an element lies in the tile.
  util.func private @mmt_2048x10240x1280_f16_f32_place_right(%own_line: index, %own_k: index) -> (index) {
    // The columns are shuffled among the lines, so that the sums of a lane are runs of 8 columns.
    %line = affine.apply affine_map<()[own_line] -> (own_line floordiv 32 * 32 + own_line mod 8 floordiv 2 * 8 + own_line floordiv 8 mod 4 * 2 + own_line mod 2)>()[%own_line]
    %chunk = affine.apply affine_map<()[own_k] -> (own_k floordiv 8)>()[%own_k]
    %start = util.call @mmt_2048x10240x1280_f16_f32_place_right_chunk(%line, %chunk) : (index, index) -> (index)
    %place = affine.apply affine_map<()[start, own_k] -> (start + own_k mod 8 * 2 + 16384)>()[%start, %own_k]
    util.return %place : index
  }

  // The addresses of the thread's lines, at a depth of 0.
  util.func private @mmt_2048x10240x1280_f16_f32_aim_right(%batch: index, %origin: index, %second: tensor<10240x1280xf16>, %thread: index) -> (vector<1xi64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<10240x1280xf16> to memref<10240x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<10240x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %start = affine.apply affine_map<()[pointer, offset] -> (pointer + offset * 2)>()[%pointer, %offset]
    %blank = ub.poison : vector<1xi64>
    %all = scf.for %pass = %c0 to %c1 step %c1 iter_args(%so_far = %blank) -> (vector<1xi64>) {
      %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
      %line = util.assume.int %line_signed<umin = 0, umax = 141312> : index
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
  util.func private @mmt_2048x10240x1280_f16_f32_right_piece(%piece: index) -> (index, index) {
    %pass = affine.apply affine_map<()[piece] -> (piece floordiv 1)>()[%piece]
    %deeper = affine.apply affine_map<()[piece] -> (piece mod 1 * 64)>()[%piece]
    util.return %pass, %deeper : index, index
  }

  // Where it goes, if the tile has such a line. The layout repeats after 64 lines and after a depth of 64.
  util.func private @mmt_2048x10240x1280_f16_f32_right_destination(%stage: index, %pass: index, %deeper: index, %thread: index) -> (index, i1) {
    %c256 = arith.constant 256 : index
    %near_line = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16 mod 64)>()[%thread, %pass]
    %near_k = affine.apply affine_map<()[thread, deeper] -> (thread mod 8 * 8 + deeper mod 64)>()[%thread, %deeper]
    %near = util.call @mmt_2048x10240x1280_f16_f32_place_right(%near_line, %near_k) : (index, index) -> (index)
    %to = affine.apply affine_map<()[stage, near, pass, deeper] -> (stage + near + pass * 16 floordiv 64 * 8192 + deeper floordiv 64 * 32768)>()[%stage, %near, %pass, %deeper]
    %in_tile_left = affine.apply affine_map<()[thread, pass] -> (thread mod 128 floordiv 8 + pass * 16)>()[%thread, %pass]
    %in_tile = arith.cmpi slt, %in_tile_left, %c256 : index
    util.return %to, %in_tile : index, i1
  }

  // A place along the depth, its offset, and what it adds to the position on each padded axis.
  util.func private @mmt_2048x10240x1280_f16_f32_right_depth(%first_k: index, %deeper: index, %second: tensor<10240x1280xf16>, %thread: index) -> (index, index) {
    %buffer = bufferization.to_buffer %second read_only : tensor<10240x1280xf16> to memref<10240x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<10240x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %opening_signed = affine.apply affine_map<()[first_k, thread] -> (first_k + thread mod 8 * 8)>()[%first_k, %thread]
    %opening = util.assume.int %opening_signed<umin = 0, umax = 132352> : index
    %k_signed = affine.apply affine_map<()[opening, deeper] -> (opening + deeper)>()[%opening, %deeper]
    %k = util.assume.int %k_signed<umin = 0, umax = 132352> : index
    %of_depth = affine.apply affine_map<()[opening, stride1] -> ((0 + (opening) * stride1))>()[%opening, %stride1]
    util.return %k, %of_depth : index, index
  }

  // Where a piece comes from, and whether it is in memory.
  util.func private @mmt_2048x10240x1280_f16_f32_right_source(%addresses: vector<1xi64>, %batch: index, %origin: index, %pass: index, %deeper: index, %k: index, %of_depth: index, %second: tensor<10240x1280xf16>, %thread: index) -> (index, i1) {
    %c0 = arith.constant 0 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<10240x1280xf16> to memref<10240x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<10240x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
    %pointer = memref.extract_aligned_pointer_as_index %base : memref<f16, #hal.descriptor_type<storage_buffer>> -> index
    %line_signed = affine.apply affine_map<()[origin, thread, pass] -> (origin + thread mod 128 floordiv 8 + pass * 16)>()[%origin, %thread, %pass]
    %line = util.assume.int %line_signed<umin = 0, umax = 141312> : index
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
  util.func private @mmt_2048x10240x1280_f16_f32_copy_right(%stage: index, %addresses: vector<1xi64>, %batch: index, %origin: index, %count: index, %first_k: index, %second: tensor<10240x1280xf16>, %thread: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %ahead = affine.apply affine_map<()[count, thread] -> (count - (thread mod 128 floordiv 8))>()[%count, %thread]
    scf.for %piece = %c0 to %c16 step %c1 {
      %pass, %deeper = util.call @mmt_2048x10240x1280_f16_f32_right_piece(%piece) : (index) -> (index, index)
      %to, %in_tile = util.call @mmt_2048x10240x1280_f16_f32_right_destination(%stage, %pass, %deeper, %thread) : (index, index, index, index) -> (index, i1)
      %k, %of_depth = util.call @mmt_2048x10240x1280_f16_f32_right_depth(%first_k, %deeper, %second, %thread) : (index, index, tensor<10240x1280xf16>, index) -> (index, index)
      %from, %inside = util.call @mmt_2048x10240x1280_f16_f32_right_source(%addresses, %batch, %origin, %pass, %deeper, %k, %of_depth, %second, %thread) : (vector<1xi64>, index, index, index, index, index, index, tensor<10240x1280xf16>, index) -> (index, i1)
      %to_1 = arith.index_castui %to : index to i32
      %from_2 = arith.index_castui %from : index to i64
      llvm.inline_asm has_side_effects "@$2 cp.async.cg.shared.global.L2::128B [$0], [$1], 16;", "r,l,b,~{memory}" %to_1, %from_2, %in_tile : (i32, i64, i1) -> ()
    } {unroll_loop}
    util.return
  }

  // A slice of a larger tensor may break up the runs that the factor's shape promises, or need offsets beyond a shuffle's 32 bits.
  util.func private @mmt_2048x10240x1280_f16_f32_right_has_runs(%second: tensor<10240x1280xf16>) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %buffer = bufferization.to_buffer %second read_only : tensor<10240x1280xf16> to memref<10240x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>>
    %base, %offset, %sizes:2, %stride0, %stride1 = memref.extract_strided_metadata %buffer
        : memref<10240x1280xf16, strided<[?, ?], offset: ?>, #hal.descriptor_type<storage_buffer>> -> memref<f16, #hal.descriptor_type<storage_buffer>>, index, index, index, index, index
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
  util.func private @mmt_2048x10240x1280_f16_f32_copy_right_elements(%stage: index, %batch: index, %origin: index, %first_k: index, %second: tensor<10240x1280xf16>, %thread: index) {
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
        %read = tensor.extract %second[%at0, %at1] : tensor<10240x1280xf16>
        scf.yield %read : f16
      } else {
        scf.yield %zero : f16
      }
      %bits = arith.bitcast %element : f16 to i16
      %place = util.call @mmt_2048x10240x1280_f16_f32_place_right(%own_line, %own_k) : (index, index) -> (index)
      %to = affine.apply affine_map<()[stage, place] -> (stage + place)>()[%stage, %place]
      %to_1 = arith.index_castui %to : index to i32
      llvm.inline_asm has_side_effects "st.shared.b16 [$0], $1;", "r,h,~{memory}" %to_1, %bits : (i32, i16) -> ()
    }
    util.return
  }

  util.func private @mmt_2048x10240x1280_f16_f32_produce_pieces(%first: tensor<2048x1280xf16>, %second: tensor<10240x1280xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @mmt_2048x10240x1280_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @mmt_2048x10240x1280_f16_f32_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_2048x10240x1280_f16_f32_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %left = util.call @mmt_2048x10240x1280_f16_f32_aim_left(%batch, %first_row, %first, %thread) : (index, index, tensor<2048x1280xf16>, index) -> (vector<1xi64>)
      %right = util.call @mmt_2048x10240x1280_f16_f32_aim_right(%batch, %first_column, %second, %thread) : (index, index, tensor<10240x1280xf16>, index) -> (vector<1xi64>)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @mmt_2048x10240x1280_f16_f32_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @mmt_2048x10240x1280_f16_f32_await(%free, %before) : (index, index) -> ()
        util.call @mmt_2048x10240x1280_f16_f32_copy_left(%stage, %left, %batch, %first_row, %height, %first_k, %first, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<2048x1280xf16>, index) -> ()
        util.call @mmt_2048x10240x1280_f16_f32_copy_right(%stage, %right, %batch, %first_column, %width, %first_k, %second, %thread) : (index, vector<1xi64>, index, index, index, index, tensor<10240x1280xf16>, index) -> ()
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @mmt_2048x10240x1280_f16_f32_produce_elements(%first: tensor<2048x1280xf16>, %second: tensor<10240x1280xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = util.call @mmt_2048x10240x1280_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %steps = util.call @mmt_2048x10240x1280_f16_f32_steps() : () -> (index)
    scf.for %round = %c0 to %rounds step %c1 {
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_2048x10240x1280_f16_f32_item(%round, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %first_step = affine.apply affine_map<()[thread, round, steps] -> ((thread floordiv 128 + round * steps) mod 1)>()[%thread, %round, %steps]
      scf.for %step = %first_step to %steps step %c1 {
        %number = affine.apply affine_map<()[round, steps, step] -> (round * steps + step)>()[%round, %steps, %step]
        // Behind a move, LLVM cannot narrow it to 16 bits, in which a division is slower.
        %known_k = affine.apply affine_map<()[step] -> ((step))>()[%step]
        %known_k_1 = arith.index_castui %known_k : index to i32
        %hidden_k_bits = llvm.inline_asm has_side_effects "mov.b32 $0, $1;", "=r,r" %known_k_1 : (i32) -> i32
        %hidden_k = arith.index_castui %hidden_k_bits : i32 to index
        %first_k = affine.apply affine_map<()[hidden_k] -> (hidden_k * 64)>()[%hidden_k]
        %stage, %full, %phase = util.call @mmt_2048x10240x1280_f16_f32_slot(%number, %shared) : (index, index) -> (index, index, index)
        %free = affine.apply affine_map<()[full] -> (full + 8)>()[%full]
        %before = affine.apply affine_map<()[phase] -> (1 - phase)>()[%phase]
        util.call @mmt_2048x10240x1280_f16_f32_await(%free, %before) : (index, index) -> ()
        util.call @mmt_2048x10240x1280_f16_f32_copy_left_elements(%stage, %batch, %first_row, %first_k, %first, %thread) : (index, index, index, index, tensor<2048x1280xf16>, index) -> ()
        util.call @mmt_2048x10240x1280_f16_f32_copy_right_elements(%stage, %batch, %first_column, %first_k, %second, %thread) : (index, index, index, index, tensor<10240x1280xf16>, index) -> ()
        llvm.inline_asm has_side_effects "fence.proxy.async.shared::cta;", "~{memory}" : () -> ()
        // The second arrival publishes the plain stores. The first holds the barrier until the copies end.
        %full_2 = arith.index_castui %full : index to i32
        llvm.inline_asm has_side_effects "cp.async.mbarrier.arrive.shared::cta.b64 [$0]; mbarrier.arrive.shared::cta.b64 _, [$0];", "r,~{memory}" %full_2 : (i32) -> ()
      }
    }
    util.return
  }

  util.func private @mmt_2048x10240x1280_f16_f32_produce(%first: tensor<2048x1280xf16>, %second: tensor<10240x1280xf16>, %thread: index, %workgroup: index, %grid: index, %shared: index) {
    %left = util.call @mmt_2048x10240x1280_f16_f32_left_has_runs(%first) : (tensor<2048x1280xf16>) -> (i1)
    %right = util.call @mmt_2048x10240x1280_f16_f32_right_has_runs(%second) : (tensor<10240x1280xf16>) -> (i1)
    %both = arith.andi %left, %right : i1
    scf.if %both {
      util.call @mmt_2048x10240x1280_f16_f32_produce_pieces(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<2048x1280xf16>, tensor<10240x1280xf16>, index, index, index, index) -> ()
    } else {
      util.call @mmt_2048x10240x1280_f16_f32_produce_elements(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<2048x1280xf16>, tensor<10240x1280xf16>, index, index, index, index) -> ()
    }
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    util.return
  }

  // (1 + erf(x / sqrt(2))) / 2, by which GELU multiplies x. Its error is below 1e-6.
  util.func private @mmt_2048x10240x1280_f16_f32_one_normal_cdf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %logarithm = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.000520448753; fma.rn.f32 p, p, $1, 0.00739746495; fma.rn.f32 p, p, $1, -0.0525611661; fma.rn.f32 p, p, $1, -0.459254712; fma.rn.f32 p, p, $1, -1.15109138; fma.rn.f32 p, p, $1, -1.0; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %y = llvm.inline_asm has_side_effects "{ .reg .pred positive; setp.gt.f32 positive, $2, 0.0; ex2.approx.ftz.f32 $0, $1; @positive sub.f32 $0, 1.0, $0; }", "=f,f,f" %logarithm, %x : (f32, f32) -> f32
    util.return %y : f32
  }

  // The errors of the next two are below 1e-6 as well, but large beside a tiny result. So they serve only as terms of a sum.
  util.func private @mmt_2048x10240x1280_f16_f32_one_added_erf(%x: f32) -> (f32) {
    %size = math.absf %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, -0.00294410274; fma.rn.f32 p, p, $1, 0.0295898598; fma.rn.f32 p, p, $1, -0.148665428; fma.rn.f32 p, p, $1, -0.918509424; fma.rn.f32 p, p, $1, -1.62788904; mov.f32 $0, p; }", "=f,f" %size : (f32) -> f32
    %unsigned = llvm.inline_asm has_side_effects "mul.f32 $0, $1, $2; ex2.approx.ftz.f32 $0, $0; sub.f32 $0, 1.0, $0;", "=f,f,f" %slope, %size : (f32, f32) -> f32
    %y = math.copysign %unsigned, %x : f32
    util.return %y : f32
  }

  util.func private @mmt_2048x10240x1280_f16_f32_one_added_tanh(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 2.88539008; ex2.approx.ftz.f32 $0, $0; add.f32 $0, $0, 1.0; rcp.approx.ftz.f32 $0, $0; fma.rn.f32 $0, $0, -2.0, 1.0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @mmt_2048x10240x1280_f16_f32_one_tanh(%x: f32) -> (f32) {
    %large = util.call @mmt_2048x10240x1280_f16_f32_one_added_tanh(%x) : (f32) -> (f32)
    %square = arith.mulf %x, %x : f32
    %slope = llvm.inline_asm has_side_effects "{ .reg .f32 p; mov.f32 p, 0.0171348788; fma.rn.f32 p, p, $1, -0.0529860184; fma.rn.f32 p, p, $1, 0.133247793; fma.rn.f32 p, p, $1, -0.333330691; fma.rn.f32 p, p, $1, 1.0; mov.f32 $0, p; }", "=f,f" %square : (f32) -> f32
    %small = arith.mulf %slope, %x : f32
    %quarter = arith.constant 0.25 : f32
    %is_small = arith.cmpf olt, %square, %quarter : f32
    %y = arith.select %is_small, %small, %large : f32
    util.return %y : f32
  }

  util.func private @mmt_2048x10240x1280_f16_f32_one_exp(%x: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "mul.f32 $0, $1, 1.44269504; ex2.approx.f32 $0, $0;", "=f,f" %x : (f32) -> f32
    util.return %y : f32
  }

  util.func private @mmt_2048x10240x1280_f16_f32_one_divf(%x: f32, %divisor: f32) -> (f32) {
    %y = llvm.inline_asm has_side_effects "div.full.f32 $0, $1, $2;", "=f,f,f" %x, %divisor : (f32, f32) -> f32
    util.return %y : f32
  }

  util.func public @mmt_2048x10240x1280_f16_f32_normal_cdf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_2048x10240x1280_f16_f32_one_normal_cdf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_2048x10240x1280_f16_f32_added_erf(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_2048x10240x1280_f16_f32_one_added_erf(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_2048x10240x1280_f16_f32_added_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_2048x10240x1280_f16_f32_one_added_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_2048x10240x1280_f16_f32_tanh(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_2048x10240x1280_f16_f32_one_tanh(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_2048x10240x1280_f16_f32_exp(%xs: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_2048x10240x1280_f16_f32_one_exp(%x) : (f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  util.func public @mmt_2048x10240x1280_f16_f32_divf(%xs: vector<8xf32>, %divisors: vector<8xf32>) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %xs) -> (vector<8xf32>) {
      %x = vector.extract %xs[%i] : f32 from vector<8xf32>
      %divisor = vector.extract %divisors[%i] : f32 from vector<8xf32>
      %y = util.call @mmt_2048x10240x1280_f16_f32_one_divf(%x, %divisor) : (f32, f32) -> (f32)
      %more = vector.insert %y, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %all : vector<8xf32>
  }

  // Starts adding the product of a stage's tiles to the sums. The first step of an item replaces them.
  util.func private @mmt_2048x10240x1280_f16_f32_start_product(%stage: index, %step: index, %warpgroup: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %tiles = affine.apply affine_map<()[stage] -> (stage floordiv 16 mod 16384)>()[%stage]
    llvm.inline_asm has_side_effects "wgmma.fence.sync.aligned;", "~{memory}" : () -> ()
    scf.for %i = %c0 to %c4 step %c1 {
      %adds_right = affine.apply affine_map<()[step, i] -> (step + i)>()[%step, %i]
      %adds = arith.cmpi slt, %c0, %adds_right : index
      %right = affine.apply affine_map<()[tiles, i] -> (tiles + 1024 + i floordiv 4 * 2048 + i mod 4 * 2 + 65536)>()[%tiles, %i]
      %left0 = affine.apply affine_map<()[tiles, warpgroup, i] -> (tiles + (warpgroup * 1 + 0) * 512 + i floordiv 4 * 1024 + i mod 4 * 2 + 65536)>()[%tiles, %warpgroup, %i]
      %left0_1 = arith.index_castui %left0 : index to i32
      %right_2 = arith.index_castui %right : index to i32
      llvm.inline_asm has_side_effects "{ .reg .b64 left, right; mov.b64 left, {$0, 0x40000040}; mov.b64 right, {$1, 0x40000040}; wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11, sum12, sum13, sum14, sum15, sum16, sum17, sum18, sum19, sum20, sum21, sum22, sum23, sum24, sum25, sum26, sum27, sum28, sum29, sum30, sum31, sum32, sum33, sum34, sum35, sum36, sum37, sum38, sum39, sum40, sum41, sum42, sum43, sum44, sum45, sum46, sum47, sum48, sum49, sum50, sum51, sum52, sum53, sum54, sum55, sum56, sum57, sum58, sum59, sum60, sum61, sum62, sum63, sum64, sum65, sum66, sum67, sum68, sum69, sum70, sum71, sum72, sum73, sum74, sum75, sum76, sum77, sum78, sum79, sum80, sum81, sum82, sum83, sum84, sum85, sum86, sum87, sum88, sum89, sum90, sum91, sum92, sum93, sum94, sum95, sum96, sum97, sum98, sum99, sum100, sum101, sum102, sum103, sum104, sum105, sum106, sum107, sum108, sum109, sum110, sum111, sum112, sum113, sum114, sum115, sum116, sum117, sum118, sum119, sum120, sum121, sum122, sum123, sum124, sum125, sum126, sum127}, left, right, $2, 1, 1, 0, 0; }", "r,r,b,~{memory}" %left0_1, %right_2, %adds : (i32, i32, i1) -> ()
    } {unroll_loop}
    llvm.inline_asm has_side_effects "wgmma.commit_group.sync.aligned;", "~{memory}" : () -> ()
    util.return
  }

  // The number of the register that holds one of the lane's columns of a row.
  util.func private @mmt_2048x10240x1280_f16_f32_register(%row: index, %column: index) -> (index) {
    %number = affine.apply affine_map<()[row, column] -> (row floordiv 2 * 128 + column floordiv 2 * 4 + row mod 2 * 2 + column mod 2)>()[%row, %column]
    util.return %number : index
  }

  // The sums stay in their registers, so the result only says that they are there.
  util.func private @mmt_2048x10240x1280_f16_f32_multiply(%number: index, %batch: index, %first_row: index, %first_column: index, %height: index, %width: index, %thread: index, %shared: index, %warpgroup: index) -> (i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %steps = util.call @mmt_2048x10240x1280_f16_f32_steps() : () -> (index)
    %taken = affine.apply affine_map<()[number, steps] -> (number * steps)>()[%number, %steps]
    %last = scf.for %step = %c0 to %steps step %c1 iter_args(%previous = %c0) -> (index) {
      %count = affine.apply affine_map<()[taken, step] -> (taken + step)>()[%taken, %step]
      %stage, %full, %phase = util.call @mmt_2048x10240x1280_f16_f32_slot(%count, %shared) : (index, index) -> (index, index, index)
      util.call @mmt_2048x10240x1280_f16_f32_await(%full, %phase) : (index, index) -> ()
      util.call @mmt_2048x10240x1280_f16_f32_start_product(%stage, %step, %warpgroup) : (index, index, index) -> ()
      %has_previous = arith.cmpi slt, %c0, %step : index
      llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "~{memory}" : () -> ()
      scf.if %has_previous {
        util.call @mmt_2048x10240x1280_f16_f32_release(%previous, %thread) : (index, index) -> ()
      }
      scf.yield %full : index
    }
    // The branch is never taken. Without it, the assembler moves conversions ahead of the wait, and then serializes all products.
    %last_1 = arith.index_castui %last : index to i32
    llvm.inline_asm has_side_effects "{ .reg .pred never; again: wgmma.wait_group.sync.aligned 0; setp.eq.u32 never, $0, 0; @never bra again; }", "r,~{memory}" %last_1 : (i32) -> ()
    util.call @mmt_2048x10240x1280_f16_f32_release(%last, %thread) : (index, index) -> ()
    %summed = arith.constant true
    util.return %summed : i1
  }

  util.func private @mmt_2048x10240x1280_f16_f32_results(%summed: i1, %row: index, %run: index) -> (vector<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %blank = ub.poison : vector<8xf32>
    %values = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %blank) -> (vector<8xf32>) {
      %column = affine.apply affine_map<()[run, i] -> (run * 8 + i)>()[%run, %i]
      %register = util.call @mmt_2048x10240x1280_f16_f32_register(%row, %column) : (index, index) -> (index)
      %register_1 = arith.index_castui %register : index to i32
      %element = llvm.inline_asm has_side_effects "mov.f32 $0, sum$1;", "=f,n" %register_1 : (i32) -> f32
      %more = vector.insert %element, %so_far[%i] : f32 into vector<8xf32>
      scf.yield %more : vector<8xf32>
    } {unroll_loop}
    util.return %values : vector<8xf32>
  }

  // The whole kernel.
  util.func public @mmt_2048x10240x1280_f16_f32_kernel(%first: tensor<2048x1280xf16>, %second: tensor<10240x1280xf16>) -> (tensor<2048x10240xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %thread = gpu.thread_id x upper_bound 384
    %workgroup = hal.interface.workgroup.id[0] upper_bound 132 : index
    %grid = affine.min affine_map<()[] -> (640, 132)>()[]
    iree_codegen.workgroup_count_hint(%grid)
    llvm.inline_asm has_side_effects ".reg .f32 sum<128>;", "~{memory}" : () -> ()
    %memory = memref.alloc() : memref<197696xi8, #gpu.address_space<workgroup>>
    %pointer = memref.extract_aligned_pointer_as_index %memory : memref<197696xi8, #gpu.address_space<workgroup>> -> index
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
        %full = affine.apply affine_map<()[shared, slot] -> (shared + 196608 + slot * 16)>()[%shared, %slot]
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
      util.call @mmt_2048x10240x1280_f16_f32_produce(%first, %second, %thread, %workgroup, %grid, %shared) : (tensor<2048x1280xf16>, tensor<10240x1280xf16>, index, index, index, index) -> ()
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
    %rounds = util.call @mmt_2048x10240x1280_f16_f32_rounds(%workgroup, %grid) : (index, index) -> (index)
    %empty = tensor.empty() : tensor<2048x10240xf32>
    %all_sums = scf.for %round = %c0 to %rounds step %one iter_args(%by_round = %empty) -> (tensor<2048x10240xf32>) {
      %number = affine.apply affine_map<()[round] -> (round)>()[%round]
      %batch, %first_row, %first_column, %height, %width = util.call @mmt_2048x10240x1280_f16_f32_item(%number, %workgroup, %grid) : (index, index, index) -> (index, index, index, index, index)
      %sums = util.call @mmt_2048x10240x1280_f16_f32_multiply(%number, %batch, %first_row, %first_column, %height, %width, %thread, %shared, %warpgroup) : (index, index, index, index, index, index, index, index, index) -> (i1)
      // Behind a move, the column is plainly a multiple of the run, so LLVM keeps the stores whole.
      // Nor can it find their addresses while the products still run, for which there are no registers.
      %own_quad = affine.apply affine_map<()[thread] -> (thread mod 4)>()[%thread]
      %own_quad_4 = arith.index_castui %own_quad : index to i64
      %moved_quad_bits = llvm.inline_asm has_side_effects "mov.b64 $0, $1;", "=l,l" %own_quad_4 : (i64) -> i64
      %moved_quad = arith.index_castui %moved_quad_bits : i64 to index
      %quad = util.assume.int %moved_quad<umin = 0, umax = 3> : index
      %lane_column = affine.apply affine_map<()[quad] -> (quad * 8)>()[%quad]
      %run_done = scf.for %run = %c0 to %c8 step %one iter_args(%by_run = %by_round) -> (tensor<2048x10240xf32>) {
        %own_column = affine.apply affine_map<()[lane_column, run] -> (lane_column + run * 32)>()[%lane_column, %run]
        %row_done = scf.for %row = %c0 to %c2 step %one iter_args(%by_row = %by_run) -> (tensor<2048x10240xf32>) {
          %own_row = affine.apply affine_map<()[lane_row, row] -> (lane_row + row floordiv 2 * 64 + row mod 2 * 8)>()[%lane_row, %row]
          %values = util.call @mmt_2048x10240x1280_f16_f32_results(%sums, %row, %run) : (i1, index, index) -> (vector<8xf32>)
          %m = affine.apply affine_map<()[first_row, own_row] -> (first_row + own_row)>()[%first_row, %own_row]
          %n = affine.apply affine_map<()[first_column, own_column] -> (first_column + own_column)>()[%first_column, %own_column]
          %at0 = affine.apply affine_map<()[m, zero] -> (m + zero)>()[%m, %zero]
          %at1 = affine.apply affine_map<()[n, zero] -> (n + zero)>()[%n, %zero]
          %shaped = vector.shape_cast %values : vector<8xf32> to vector<1x8xf32>
          %blank = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<private>}> : tensor<1x8xf32>
          %slice = vector.transfer_write %shaped, %blank[%c0, %c0] : vector<1x8xf32>, tensor<1x8xf32>
          %stored = tensor.insert_slice %slice into %by_row[%at0, %at1] [1, 8] [1, 1] {result_slice, of_row}
              : tensor<1x8xf32> into tensor<2048x10240xf32>
          scf.yield %stored : tensor<2048x10240xf32>
        }
        %row_done_slice = tensor.insert_slice %row_done into %by_run[%zero, 0] [2048, 10240] [1, 1] {result_slice, of_run}
            : tensor<2048x10240xf32> into tensor<2048x10240xf32>
        scf.yield %row_done_slice : tensor<2048x10240xf32>
      }
      %run_done_slice = tensor.insert_slice %run_done into %by_round[%zero, 0] [2048, 10240] [1, 1] {result_slice, of_round}
          : tensor<2048x10240xf32> into tensor<2048x10240xf32>
      scf.yield %run_done_slice : tensor<2048x10240xf32>
    }

    // A hidden factor of one gives the loops a consumer, even where the op has none.
    %known_unit = arith.constant 1.0 : f32
    %unit = util.optimization_barrier %known_unit : f32
    %unset = tensor.empty() : tensor<2048x10240xf32>
    %output = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]}
        ins(%all_sums : tensor<2048x10240xf32>) outs(%unset : tensor<2048x10240xf32>) {
    ^bb0(%sum: f32, %unused: f32):
      %same = arith.mulf %sum, %unit : f32
      linalg.yield %same : f32
    } -> tensor<2048x10240xf32>
    util.return %output : tensor<2048x10240xf32>
  }

  util.func public @mmt_2048x10240x1280_f16_f32_same(%tensor: tensor<2048x10240xf32>) -> tensor<2048x10240xf32> {
    util.return %tensor : tensor<2048x10240xf32>
  }

  // Moves the consumer of a loop into it, where it works on this slice. Returns the new loop.
  transform.named_sequence @mmt_2048x10240x1280_f16_f32_sink(%slice: !transform.any_op {transform.consumed}) -> !transform.any_op {
    %loop = transform.get_parent_op %slice : (!transform.any_op) -> !transform.any_op
    %consumer, %moved = transform.iree.fuse_consumer %slice in (%loop)
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %new_loop = transform.get_parent_op %moved : (!transform.any_op) -> !transform.any_op
    transform.yield %new_loop : !transform.any_op
  }

  transform.named_sequence @mmt_2048x10240x1280_f16_f32_schedule(%func: !transform.any_op {transform.consumed}) {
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
    %kernel = transform.util.lookup_nearest_symbol_from_self @mmt_2048x10240x1280_f16_f32_kernel : !transform.any_op
    transform.util.cast_and_call inline_call %kernel(%arguments) -> %results after %root {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %inlined = transform.apply_registered_pass "canonicalize"
        to %bare : (!transform.any_op) -> !transform.any_op

    // Merge the consumers into one op, and move that to where a lane stores its results.
    %merged = transform.apply_registered_pass "linalg-fuse-elementwise-ops"
        to %inlined : (!transform.any_op) -> !transform.any_op
    %round_slice = transform.structured.match attributes {result_slice, of_round} in %merged : (!transform.any_op) -> !transform.any_op
    %in_round = transform.include @mmt_2048x10240x1280_f16_f32_sink failures(propagate) (%round_slice) : (!transform.any_op) -> !transform.any_op
    %below_round = transform.apply_registered_pass "canonicalize"
        to %merged : (!transform.any_op) -> !transform.any_op
    %run_slice = transform.structured.match attributes {result_slice, of_run} in %below_round : (!transform.any_op) -> !transform.any_op
    %in_run = transform.include @mmt_2048x10240x1280_f16_f32_sink failures(propagate) (%run_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_run "unroll_loop" : !transform.any_op
    %below_run = transform.apply_registered_pass "canonicalize"
        to %below_round : (!transform.any_op) -> !transform.any_op
    %row_slice = transform.structured.match attributes {result_slice, of_row} in %below_run : (!transform.any_op) -> !transform.any_op
    %in_row = transform.include @mmt_2048x10240x1280_f16_f32_sink failures(propagate) (%row_slice) : (!transform.any_op) -> !transform.any_op
    transform.annotate %in_row "unroll_loop" : !transform.any_op
    transform.annotate %in_row "inner_row" : !transform.any_op
    %below_row = transform.apply_registered_pass "canonicalize"
        to %below_run : (!transform.any_op) -> !transform.any_op

    // Nothing reads the kernel's own result any more, so drop the slices that build it.
    %slices = transform.structured.match attributes {result_slice} in %below_row : (!transform.any_op) -> !transform.any_op
    %same = transform.util.lookup_nearest_symbol_from_self @mmt_2048x10240x1280_f16_f32_same : !transform.any_op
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
    transform.include @mmt_2048x10240x1280_f16_f32_tidy failures(propagate) (%counted) : (!transform.any_op) -> ()

    // Vectorize the consumers, bufferize, and unroll the loops over registers.
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        to %counted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.include @mmt_2048x10240x1280_f16_f32_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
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
    %normal_cdf = transform.util.lookup_nearest_symbol_from_self @mmt_2048x10240x1280_f16_f32_normal_cdf : !transform.any_op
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
    %added_erf = transform.util.lookup_nearest_symbol_from_self @mmt_2048x10240x1280_f16_f32_added_erf : !transform.any_op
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
    %added_tanh = transform.util.lookup_nearest_symbol_from_self @mmt_2048x10240x1280_f16_f32_added_tanh : !transform.any_op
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
    %tanh = transform.util.lookup_nearest_symbol_from_self @mmt_2048x10240x1280_f16_f32_tanh : !transform.any_op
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
    %exp = transform.util.lookup_nearest_symbol_from_self @mmt_2048x10240x1280_f16_f32_exp : !transform.any_op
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
    %divf = transform.util.lookup_nearest_symbol_from_self @mmt_2048x10240x1280_f16_f32_divf : !transform.any_op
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
    transform.include @mmt_2048x10240x1280_f16_f32_tidy failures(propagate) (%unrolled) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_mmt_2048x10240x1280_f16_f32(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_rounds into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_steps into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_item into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_await into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_release into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_slot into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_place_left_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_place_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_aim_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_left_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_left_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_left_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_left_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_copy_left into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_left_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_copy_left_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_place_right_chunk into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_place_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_aim_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_right_piece into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_right_destination into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_right_depth into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_right_source into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_copy_right into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_right_has_runs into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_copy_right_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_produce_pieces into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_produce_elements into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_produce into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_one_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_one_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_one_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_one_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_one_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_one_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_normal_cdf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_added_erf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_added_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_tanh into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_exp into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_divf into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_start_product into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_register into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_multiply into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_results into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_kernel into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_same into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @mmt_2048x10240x1280_f16_f32_sink into %module : (!transform.any_op) -> !transform.any_op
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
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "mmt_2048x10240x1280_f16_f32_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "mmt_2048x10240x1280_f16_f32" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
    transform.yield
  }
  // End of mmt_2048x10240x1280_f16_f32

// TUNING_SPEC_END DO NOT REMOVE

//===----------------------------------------------------------------------===//
// Entry point
//===----------------------------------------------------------------------===//

  transform.named_sequence @__kernel_config(%function: !transform.any_op {transform.consumed})
      -> !transform.any_op attributes {iree_codegen.tuning_spec_entrypoint} {
    %configured = transform.foreach_match in %function
        @match_nothing -> @apply_nothing

        // TUNING_MATCH_BEGIN DO NOT REMOVE
        , @match_mmt_2048x10240x1280_f16_f32 -> @apply_mmt_2048x10240x1280_f16_f32
        // TUNING_MATCH_END DO NOT REMOVE
      : (!transform.any_op) -> !transform.any_op
    transform.yield %configured : !transform.any_op
  }
}
