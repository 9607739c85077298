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
  // tuner: target=h200 arch=sm_80 iree=3.14.0 source=measured default_us=1210.9 tuned_us=267.6
  // knobs: pipeline=Script intrinsic=NV_MMA_SYNC_F32_16x8x16_F16 intrinsic_pv=NV_MMA_SYNC_F32_16x8x16_F16 tile_m=128 tile_k=64 subgroups_m=4 pad_bits=128 prefetch=3 async_copy=1 unroll=1 fast_exp2=1 ldmatrix=1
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

  transform.named_sequence @attention_20x4096x64x64x4096_f16_tidy(%func: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }

  // The hardware's exp2. IREE would expand math.exp2 into a polynomial.
  util.func private @attention_20x4096x64x64x4096_f16_exp2_rows(%x: vector<1x2x1x2x1x1xf32>) -> vector<1x2x1x2x1x1xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %count = arith.constant 4 : index
    %flat = vector.shape_cast %x : vector<1x2x1x2x1x1xf32> to vector<4xf32>
    %powers = scf.for %i = %c0 to %count step %c1 iter_args(%done = %flat) -> vector<4xf32> {
      %exponent = vector.extract %flat[%i] : f32 from vector<4xf32>
      %power = llvm.inline_asm "ex2.approx.ftz.f32 $0, $1;", "=f,f" %exponent : (f32) -> f32
      %next = vector.insert %power, %done[%i] : f32 into vector<4xf32>
      scf.yield %next : vector<4xf32>
    } {unroll_loop}
    %result = vector.shape_cast %powers : vector<4xf32> to vector<1x2x1x2x1x1xf32>
    util.return %result : vector<1x2x1x2x1x1xf32>
  }

  // The hardware's exp2. IREE would expand math.exp2 into a polynomial.
  util.func private @attention_20x4096x64x64x4096_f16_exp2_scores(%x: vector<1x2x8x1x2x1x1x1x2xf32>) -> vector<1x2x8x1x2x1x1x1x2xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %count = arith.constant 64 : index
    %flat = vector.shape_cast %x : vector<1x2x8x1x2x1x1x1x2xf32> to vector<64xf32>
    %powers = scf.for %i = %c0 to %count step %c1 iter_args(%done = %flat) -> vector<64xf32> {
      %exponent = vector.extract %flat[%i] : f32 from vector<64xf32>
      %power = llvm.inline_asm "ex2.approx.ftz.f32 $0, $1;", "=f,f" %exponent : (f32) -> f32
      %next = vector.insert %power, %done[%i] : f32 into vector<64xf32>
      scf.yield %next : vector<64xf32>
    } {unroll_loop}
    %result = vector.shape_cast %powers : vector<64xf32> to vector<1x2x8x1x2x1x1x1x2xf32>
    util.return %result : vector<1x2x8x1x2x1x1x1x2xf32>
  }

  // A lane's share of the key tile, read with one ldmatrix per 16x16 block.
  util.func private @attention_20x4096x64x64x4096_f16_load_key(%tile: memref<1x64x72xf16, #gpu.address_space<workgroup>>) -> vector<1x8x4x4x1xf16> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x_blocks = arith.constant 4 : index
    %k_blocks = arith.constant 4 : index
    %thread = gpu.thread_id x
    %others, %subgroup, %inner, %x_half, %k_half, %row = affine.delinearize_index %thread
        into (1, 1, 2, 2, 8) : index, index, index, index, index, index
    %empty = arith.constant dense<0.0> : vector<4x4x2x2x2xf16>
    %all = scf.for %j = %c0 to %k_blocks step %c1 iter_args(%before = %empty) -> vector<4x4x2x2x2xf16> {
      %some = scf.for %i = %c0 to %x_blocks step %c1 iter_args(%done = %before) -> vector<4x4x2x2x2xf16> {
        %x = affine.linearize_index disjoint [%subgroup, %i, %x_half, %row] by (1, 4, 2, 8) : index
        %k = affine.linearize_index disjoint [%j, %k_half, %c0] by (4, 2, 8) : index
        %quarters = nvgpu.ldmatrix %tile[%c0, %x, %k] numTiles = 4 transpose = false
            : memref<1x64x72xf16, #gpu.address_space<workgroup>> -> vector<4x2xf16>
        %block = vector.shape_cast %quarters : vector<4x2xf16> to vector<2x2x2xf16>
        %next = vector.insert %block, %done[%i, %j] : vector<2x2x2xf16> into vector<4x4x2x2x2xf16>
        scf.yield %next : vector<4x4x2x2x2xf16>
      } {unroll_loop}
      scf.yield %some : vector<4x4x2x2x2xf16>
    } {unroll_loop}
    %ordered = vector.transpose %all, [0, 2, 1, 3, 4] : vector<4x4x2x2x2xf16> to vector<4x2x4x2x2xf16>
    %result = vector.shape_cast %ordered : vector<4x2x4x2x2xf16> to vector<1x8x4x4x1xf16>
    util.return %result : vector<1x8x4x4x1xf16>
  }

  // A lane's share of the value tile, read with one ldmatrix per 16x16 block.
  util.func private @attention_20x4096x64x64x4096_f16_load_value(%tile: memref<1x64x72xf16, #gpu.address_space<workgroup>>) -> vector<1x4x8x1x4xf16> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x_blocks = arith.constant 4 : index
    %k_blocks = arith.constant 4 : index
    %thread = gpu.thread_id x
    %others, %subgroup, %inner, %x_half, %k_half, %row = affine.delinearize_index %thread
        into (1, 1, 2, 2, 8) : index, index, index, index, index, index
    %empty = arith.constant dense<0.0> : vector<4x4x2x2x2xf16>
    %all = scf.for %j = %c0 to %k_blocks step %c1 iter_args(%before = %empty) -> vector<4x4x2x2x2xf16> {
      %some = scf.for %i = %c0 to %x_blocks step %c1 iter_args(%done = %before) -> vector<4x4x2x2x2xf16> {
        %x = affine.linearize_index disjoint [%subgroup, %i, %x_half, %c0] by (1, 4, 2, 8) : index
        %k = affine.linearize_index disjoint [%j, %k_half, %row] by (4, 2, 8) : index
        %quarters = nvgpu.ldmatrix %tile[%c0, %k, %x] numTiles = 4 transpose = true
            : memref<1x64x72xf16, #gpu.address_space<workgroup>> -> vector<4x2xf16>
        %block = vector.shape_cast %quarters : vector<4x2xf16> to vector<2x2x2xf16>
        %next = vector.insert %block, %done[%i, %j] : vector<2x2x2xf16> into vector<4x4x2x2x2xf16>
        scf.yield %next : vector<4x4x2x2x2xf16>
      } {unroll_loop}
      scf.yield %some : vector<4x4x2x2x2xf16>
    } {unroll_loop}
    %ordered = vector.transpose %all, [1, 0, 2, 3, 4] : vector<4x4x2x2x2xf16> to vector<4x4x2x2x2xf16>
    %result = vector.shape_cast %ordered : vector<4x4x2x2x2xf16> to vector<1x4x8x1x4xf16>
    util.return %result : vector<1x4x8x1x4xf16>
  }

  // The last steps start copies past the end, which only write zeros. They must land before the buffers are reused.
  util.func private @attention_20x4096x64x64x4096_f16_drain() {
    llvm.inline_asm has_side_effects "cp.async.wait_all;", "~{memory}" : () -> ()
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    util.return
  }

  transform.named_sequence @attention_20x4096x64x64x4096_f16_schedule(%func: !transform.any_op {transform.consumed}) {
    // Drop the attributes that led here, and tell IREE that no pipeline is to follow.
    %bare = transform.apply_registered_pass "iree-codegen-strip-compilation-info"
        to %func : (!transform.any_op) -> !transform.any_op
    %launch = transform.param.constant #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline
        workgroup_size = [128, 1, 1] subgroup_size = 32, {
          iree_codegen.denormal_fp_math_f32 = #iree_codegen.denormal_fp_math<"preserve-sign">
        }> -> !transform.any_param
    transform.annotate %bare "translation_info" = %launch : !transform.any_op, !transform.any_param

    // Give each workgroup 128 queries. The fills and the final division move in with them.
    %root = transform.structured.match attributes {script_root} in %bare : (!transform.any_op) -> !transform.any_op
    %tiles = transform.param.constant #iree_gpu.lowering_config<{workgroup = [1, 128, 0, 0, 0]}> -> !transform.any_param
    transform.annotate %root "lowering_config" = %tiles : !transform.any_op, !transform.any_param
    %tiled = transform.apply_registered_pass "iree-codegen-tile-and-distribute-to-workgroups-using-forall-op"
        to %bare : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%tiled) : (!transform.any_op) -> ()

    // Walk the keys 64 at a time.
    %attention = transform.structured.match attributes {script_root} in %tiled : (!transform.any_op) -> !transform.any_op
    %step, %keys = transform.structured.tile_using_for %attention tile_sizes [0, 0, 0, 0, 64]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)

    // Decompose a step into two matmuls around an online softmax. K and V go through shared memory.
    %matmuls = transform.param.constant {
      qk_attrs = {lowering_config = #iree_gpu.lowering_config<{
        mma_kind = #iree_gpu.mma_layout<NV_MMA_SYNC_F32_16x8x16_F16>,
        promote_operands = [1], subgroup_basis = [[1, 4, 1, 1, 1], [0, 1, 3, 4]]}>},
      pv_attrs = {lowering_config = #iree_gpu.lowering_config<{
        mma_kind = #iree_gpu.mma_layout<NV_MMA_SYNC_F32_16x8x16_F16>,
        promote_operands = [1], subgroup_basis = [[1, 4, 1, 1, 1], [0, 1, 2, 4]]}>}
    } -> !transform.any_param
    transform.annotate %step "decomposition_config" = %matmuls : !transform.any_op, !transform.any_param
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%tiled) : (!transform.any_op) -> ()
    %decomposed = transform.apply_registered_pass "iree-linalg-ext-decompose-attention"
        to %tiled : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%decomposed) : (!transform.any_op) -> ()

    // Lay the operands out for the intrinsics.
    %laid_out = transform.apply_registered_pass "iree-llvmgpu-configure-tensor-layouts"
        to %decomposed : (!transform.any_op) -> !transform.any_op
    %packed = transform.apply_registered_pass "iree-codegen-gpu-pack-to-intrinsics"
        to %laid_out : (!transform.any_op) -> !transform.any_op
    %lifted = transform.apply_registered_pass "iree-loop-invariant-code-motion"
        to %packed : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%lifted) : (!transform.any_op) -> ()

    // Vectorize, and carry the accumulators in registers.
    %sliced = transform.apply_registered_pass "iree-codegen-optimize-tensor-insert-extract-slices"
        to %lifted : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %sliced {
      transform.apply_patterns.tensor.fold_tensor_subset_ops
    } : !transform.any_op
    %sized = transform.apply_registered_pass "iree-codegen-materialize-vector-tile-sizes"
        to %sliced : (!transform.any_op) -> !transform.any_op
    %vectorized = transform.apply_registered_pass "iree-codegen-generic-vectorization"
        with options = {"enable-cleanup" = false, "enable-vector-masking" = true,
        "fold-cast-into-contract" = true, "vectorize-map-store" = true} to %sized : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%vectorized) : (!transform.any_op) -> ()
    %carried = transform.apply_registered_pass "iree-codegen-optimize-tensor-insert-extract-slices"
        to %vectorized : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%carried) : (!transform.any_op) -> ()

    // Allocate the shared tiles and bufferize.
    %staged = transform.apply_registered_pass "iree-codegen-gpu-vector-alloc"
        to %carried : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%staged) : (!transform.any_op) -> ()
    %fenced = transform.apply_registered_pass "iree-codegen-gpu-combine-value-semantic-barriers"
        to %staged : (!transform.any_op) -> !transform.any_op
    %buffers = transform.apply_registered_pass "iree-codegen-llvmgpu-bufferization-pipeline"
        to %fenced : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%buffers) : (!transform.any_op) -> ()

    // Distribute the vectors over the lanes.
    %lanes = transform.apply_registered_pass "iree-llvmgpu-vector-distribute"
        to %buffers : (!transform.any_op) -> !transform.any_op
    %stored = transform.apply_registered_pass "iree-linalg-ext-decompose-map-store"
        to %lanes : (!transform.any_op) -> !transform.any_op
    %reshaped = transform.apply_registered_pass "iree-codegen-hoist-inner-tiled-acc-reshapes"
        to %stored : (!transform.any_op) -> !transform.any_op
    %bounded = transform.apply_registered_pass "iree-codegen-propagate-dispatch-size-bounds"
        to %reshaped : (!transform.any_op) -> !transform.any_op
    %unguarded = transform.apply_registered_pass "iree-util-optimize-int-arithmetic"
        to %bounded : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%unguarded) : (!transform.any_op) -> ()

    // Use the hardware's exp2, for each row's correction and for the scores.
    %exp2s = transform.structured.match ops{["math.exp2"]} in %unguarded : (!transform.any_op) -> !transform.any_op
    %exp2_rows_op, %exp2_scores_op = transform.split_handle %exp2s
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %exp2_rows = transform.util.lookup_nearest_symbol_from_self @attention_20x4096x64x64x4096_f16_exp2_rows : !transform.any_op
    %exp2_rows_in = transform.get_operand %exp2_rows_op[0] : (!transform.any_op) -> !transform.any_value
    %exp2_rows_out = transform.get_result %exp2_rows_op[0] : (!transform.any_op) -> !transform.any_value
    transform.util.cast_and_call inline_call %exp2_rows(%exp2_rows_in) -> %exp2_rows_out before %exp2_rows_op
        : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %exp2_scores = transform.util.lookup_nearest_symbol_from_self @attention_20x4096x64x64x4096_f16_exp2_scores : !transform.any_op
    %exp2_scores_in = transform.get_operand %exp2_scores_op[0] : (!transform.any_op) -> !transform.any_value
    %exp2_scores_out = transform.get_result %exp2_scores_op[0] : (!transform.any_op) -> !transform.any_value
    transform.util.cast_and_call inline_call %exp2_scores(%exp2_scores_in) -> %exp2_scores_out before %exp2_scores_op
        : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %fast_exp2 = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %unguarded : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%fast_exp2) : (!transform.any_op) -> ()

    // Pad each row of shared memory against bank conflicts.
    %padded = transform.apply_registered_pass "iree-codegen-gpu-reduce-bank-conflicts"
        with options = {"padding-bits" = 128} to %fast_exp2 : (!transform.any_op) -> !transform.any_op
    %direct = transform.apply_registered_pass "iree-codegen-fold-memref-alias-ops"
        to %padded : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%direct) : (!transform.any_op) -> ()

    // Feed the matrix instructions with ldmatrix. IREE would read 32 or even 16 bits at a time.
    %allocs = transform.structured.match ops{["memref.alloc"]} in %direct : (!transform.any_op) -> !transform.any_op
    %key_alloc, %value_alloc = transform.split_handle %allocs
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %products = transform.structured.match ops{["iree_codegen.inner_tiled"]} in %direct : (!transform.any_op) -> !transform.any_op
    %qk, %pv = transform.split_handle %products
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %load_key = transform.util.lookup_nearest_symbol_from_self @attention_20x4096x64x64x4096_f16_load_key : !transform.any_op
    %key_tile = transform.get_result %key_alloc[0] : (!transform.any_op) -> !transform.any_value
    %key_share = transform.get_operand %qk[1] : (!transform.any_op) -> !transform.any_value
    transform.util.cast_and_call inline_call %load_key(%key_tile) -> %key_share before %qk
        : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %load_value = transform.util.lookup_nearest_symbol_from_self @attention_20x4096x64x64x4096_f16_load_value : !transform.any_op
    %value_tile = transform.get_result %value_alloc[0] : (!transform.any_op) -> !transform.any_value
    %value_share = transform.get_operand %pv[1] : (!transform.any_op) -> !transform.any_value
    transform.util.cast_and_call inline_call %load_value(%value_tile) -> %value_share before %pv
        : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> ()
    %fast_loads = transform.apply_registered_pass "iree-codegen-unroll-annotated-loops"
        to %direct : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%fast_loads) : (!transform.any_op) -> ()
    transform.iree.hoist_static_alloc %fast_loads : (!transform.any_op) -> ()

    // Keep 3 copies of each tile, and fill them two steps ahead with cp.async.
    %single = transform.structured.match ops{["memref.alloc"]} in %fast_loads
        : (!transform.any_op) -> !transform.op<"memref.alloc">
    transform.memref.multibuffer %single <{factor = 3 : i64, skip_analysis}>
        : (!transform.op<"memref.alloc">) -> !transform.any_op
    %rotating = transform.apply_registered_pass "iree-codegen-fold-memref-alias-ops"
        to %fast_loads : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %rotating {
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
      transform.apply_patterns.vector.transfer_to_scf max_transfer_rank = 1 full_unroll = true
    } : !transform.any_op
    transform.apply_patterns to %rotating {
      transform.apply_patterns.vector.lower_transfer max_transfer_rank = 1
    } : !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%rotating) : (!transform.any_op) -> ()
    transform.iree.create_async_groups %rotating <{use_mma_sync}> : (!transform.any_op) -> ()
    %serial = transform.structured.match ops{["scf.for"]} in %rotating : (!transform.any_op) -> !transform.any_op
    // A copy now fills the buffer of the step before, so only the barrier after the copies is needed.
    %barriers = transform.structured.match ops{["gpu.barrier"]} in %serial : (!transform.any_op) -> !transform.any_op
    %before, %after = transform.split_handle %barriers : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.structured.replace %before {
      llvm.inline_asm "", "" : () -> ()
    } : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%rotating) : (!transform.any_op) -> ()
    %overlapped = transform.iree.pipeline_shared_memory_copies %serial <{depth = 2 : i64}>
        : (!transform.any_op) -> !transform.any_op
    %drain = transform.util.lookup_nearest_symbol_from_self @attention_20x4096x64x64x4096_f16_drain : !transform.any_op
    transform.util.cast_and_call inline_call %drain after %overlapped : (!transform.any_op, !transform.any_op) -> ()
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%rotating) : (!transform.any_op) -> ()

    // Emit one matrix instruction per intrinsic tile.
    %split = transform.apply_registered_pass "iree-gpu-unroll-to-intrinsics"
        to %rotating : (!transform.any_op) -> !transform.any_op
    %lowered = transform.apply_registered_pass "iree-gpu-lower-ops"
        to %split : (!transform.any_op) -> !transform.any_op
    transform.include @attention_20x4096x64x64x4096_f16_tidy failures(propagate) (%lowered) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @apply_attention_20x4096x64x64x4096_f16(%op: !transform.any_op {transform.readonly}) {
    // The schedule cannot run while the matchers walk the function, so it travels with it to code generation.
    %func = transform.get_parent_op %op <{op_name = "func.func"}> : (!transform.any_op) -> !transform.any_op
    %script = transform.util.create_serialized_module {
    ^bb0(%module: !transform.any_op):
      transform.annotate %module "transform.with_named_sequence" : !transform.any_op
      transform.util.import_symbol @attention_20x4096x64x64x4096_f16_tidy into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_20x4096x64x64x4096_f16_schedule into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_20x4096x64x64x4096_f16_exp2_rows into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_20x4096x64x64x4096_f16_exp2_scores into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_20x4096x64x64x4096_f16_load_key into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_20x4096x64x64x4096_f16_load_value into %module : (!transform.any_op) -> !transform.any_op
      transform.util.import_symbol @attention_20x4096x64x64x4096_f16_drain into %module : (!transform.any_op) -> !transform.any_op
    } -> !transform.any_param
    transform.annotate %func "iree_codegen_external_symbols" = %script : !transform.any_op, !transform.any_param
    %strategy = transform.param.constant #iree_gpu.lowering_config<{lowering_strategy = "attention_20x4096x64x64x4096_f16_schedule"}> -> !transform.any_param
    transform.annotate %func "lowering_config" = %strategy : !transform.any_op, !transform.any_param
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_codegen.lowering_config<tile_sizes = []>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_codegen.pass_pipeline<"iree-codegen-lowering-config-interpreter">>> -> !transform.any_param
    transform.annotate %op "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.annotate %op "script_root" : !transform.any_op
    %name = transform.param.constant "attention_20x4096x64x64x4096_f16" -> !transform.any_param
    transform.annotate %op "__tuning_spec_applied__" = %name : !transform.any_op, !transform.any_param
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
