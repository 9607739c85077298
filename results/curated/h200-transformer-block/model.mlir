func.func @main(%hidden: tensor<2x4096x640xf16>,
    %norm1_gain: tensor<640xf16>,
    %norm1_bias: tensor<640xf16>,
    %self_query_weight: tensor<640x640xf16>,
    %self_key_weight: tensor<640x640xf16>,
    %self_value_weight: tensor<640x640xf16>,
    %self_out_weight: tensor<640x640xf16>,
    %self_out_bias: tensor<640xf16>,
    %prompt: tensor<2x77x2048xf16>,
    %norm2_gain: tensor<640xf16>,
    %norm2_bias: tensor<640xf16>,
    %cross_query_weight: tensor<640x640xf16>,
    %cross_key_weight: tensor<640x2048xf16>,
    %cross_value_weight: tensor<640x2048xf16>,
    %cross_out_weight: tensor<640x640xf16>,
    %cross_out_bias: tensor<640xf16>,
    %norm3_gain: tensor<640xf16>,
    %norm3_bias: tensor<640xf16>,
    %up_weight: tensor<5120x640xf16>,
    %up_bias: tensor<5120xf16>,
    %down_weight: tensor<640x2560xf16>,
    %down_bias: tensor<640xf16>) -> tensor<2x4096x640xf16> {
  %zero = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<2x4096xf32>
  %1 = linalg.fill ins(%zero : f32) outs(%0 : tensor<2x4096xf32>) -> tensor<2x4096xf32>
  %2 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%hidden : tensor<2x4096x640xf16>) outs(%1 : tensor<2x4096xf32>) {
  ^bb0(%in0: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %result = arith.addf %out, %x0 : f32
    linalg.yield %result : f32
  } -> tensor<2x4096xf32>
  %3 = tensor.empty() : tensor<2x4096xf32>
  %4 = linalg.fill ins(%zero : f32) outs(%3 : tensor<2x4096xf32>) -> tensor<2x4096xf32>
  %5 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t)>, affine_map<(b, t, c) -> (b, t)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%hidden, %2 : tensor<2x4096x640xf16>, tensor<2x4096xf32>) outs(%4 : tensor<2x4096xf32>) {
  ^bb0(%in0: f16, %x1: f32, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %share = arith.constant 1.562500000e-03 : f32
    %mean = arith.mulf %x1, %share : f32
    %centred = arith.subf %x0, %mean : f32
    %y = arith.mulf %centred, %centred : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096xf32>
  %6 = tensor.empty() : tensor<2x4096x640xf16>
  %7 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t)>, affine_map<(b, t, c) -> (b, t)>, affine_map<(b, t, c) -> (c)>, affine_map<(b, t, c) -> (c)>, affine_map<(b, t, c) -> (b, t, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%hidden, %2, %5, %norm1_gain, %norm1_bias : tensor<2x4096x640xf16>, tensor<2x4096xf32>, tensor<2x4096xf32>, tensor<640xf16>, tensor<640xf16>) outs(%6 : tensor<2x4096x640xf16>) {
  ^bb0(%in0: f16, %x1: f32, %x2: f32, %in3: f16, %in4: f16, %out: f16):
    %x0 = arith.extf %in0 : f16 to f32
    %x3 = arith.extf %in3 : f16 to f32
    %x4 = arith.extf %in4 : f16 to f32
    %share = arith.constant 1.562500000e-03 : f32
    %mean = arith.mulf %x1, %share : f32
    %centred = arith.subf %x0, %mean : f32
    %variance = arith.mulf %x2, %share : f32
    %epsilon = arith.constant 1.0e-5 : f32
    %padded = arith.addf %variance, %epsilon : f32
    %inverse = math.rsqrt %padded : f32
    %normal = arith.mulf %centred, %inverse : f32
    %scaled = arith.mulf %normal, %x3 : f32
    %y = arith.addf %scaled, %x4 : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %8 = tensor.empty() : tensor<2x4096x640xf32>
  %9 = linalg.fill ins(%zero : f32) outs(%8 : tensor<2x4096x640xf32>) -> tensor<2x4096x640xf32>
  %10 = linalg.generic {indexing_maps = [affine_map<(b, t, n, k) -> (b, t, k)>, affine_map<(b, t, n, k) -> (n, k)>, affine_map<(b, t, n, k) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%7, %self_query_weight : tensor<2x4096x640xf16>, tensor<640x640xf16>) outs(%9 : tensor<2x4096x640xf32>) {
  ^bb0(%in0: f16, %in1: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.mulf %x0, %x1 : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096x640xf32>
  %11 = tensor.empty() : tensor<2x4096x640xf16>
  %12 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%10 : tensor<2x4096x640xf32>) outs(%11 : tensor<2x4096x640xf16>) {
  ^bb0(%x0: f32, %out: f16):
    %result = arith.truncf %x0 : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %13 = tensor.expand_shape %12 [[0], [1], [2, 3]] output_shape [2, 4096, 10, 64] : tensor<2x4096x640xf16> into tensor<2x4096x10x64xf16>
  %14 = tensor.empty() : tensor<2x10x4096x64xf16>
  %15 = linalg.transpose ins(%13 : tensor<2x4096x10x64xf16>) outs(%14 : tensor<2x10x4096x64xf16>) permutation = [0, 2, 1, 3]
  %16 = tensor.empty() : tensor<2x4096x640xf32>
  %17 = linalg.fill ins(%zero : f32) outs(%16 : tensor<2x4096x640xf32>) -> tensor<2x4096x640xf32>
  %18 = linalg.generic {indexing_maps = [affine_map<(b, t, n, k) -> (b, t, k)>, affine_map<(b, t, n, k) -> (n, k)>, affine_map<(b, t, n, k) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%7, %self_key_weight : tensor<2x4096x640xf16>, tensor<640x640xf16>) outs(%17 : tensor<2x4096x640xf32>) {
  ^bb0(%in0: f16, %in1: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.mulf %x0, %x1 : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096x640xf32>
  %19 = tensor.empty() : tensor<2x4096x640xf16>
  %20 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%18 : tensor<2x4096x640xf32>) outs(%19 : tensor<2x4096x640xf16>) {
  ^bb0(%x0: f32, %out: f16):
    %result = arith.truncf %x0 : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %21 = tensor.expand_shape %20 [[0], [1], [2, 3]] output_shape [2, 4096, 10, 64] : tensor<2x4096x640xf16> into tensor<2x4096x10x64xf16>
  %22 = tensor.empty() : tensor<2x10x4096x64xf16>
  %23 = linalg.transpose ins(%21 : tensor<2x4096x10x64xf16>) outs(%22 : tensor<2x10x4096x64xf16>) permutation = [0, 2, 1, 3]
  %24 = tensor.empty() : tensor<2x4096x640xf32>
  %25 = linalg.fill ins(%zero : f32) outs(%24 : tensor<2x4096x640xf32>) -> tensor<2x4096x640xf32>
  %26 = linalg.generic {indexing_maps = [affine_map<(b, t, n, k) -> (b, t, k)>, affine_map<(b, t, n, k) -> (n, k)>, affine_map<(b, t, n, k) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%7, %self_value_weight : tensor<2x4096x640xf16>, tensor<640x640xf16>) outs(%25 : tensor<2x4096x640xf32>) {
  ^bb0(%in0: f16, %in1: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.mulf %x0, %x1 : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096x640xf32>
  %27 = tensor.empty() : tensor<2x4096x640xf16>
  %28 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%26 : tensor<2x4096x640xf32>) outs(%27 : tensor<2x4096x640xf16>) {
  ^bb0(%x0: f32, %out: f16):
    %result = arith.truncf %x0 : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %29 = tensor.expand_shape %28 [[0], [1], [2, 3]] output_shape [2, 4096, 10, 64] : tensor<2x4096x640xf16> into tensor<2x4096x10x64xf16>
  %30 = tensor.empty() : tensor<2x10x4096x64xf16>
  %31 = linalg.transpose ins(%29 : tensor<2x4096x10x64xf16>) outs(%30 : tensor<2x10x4096x64xf16>) permutation = [0, 2, 1, 3]
  %self_scale = arith.constant 1.250000000e-01 : f32
  %33 = tensor.empty() : tensor<2x10x4096x64xf16>
  %34 = iree_linalg_ext.attention <{indexing_maps = [affine_map<(b, h, m, n, k, j) -> (b, h, m, k)>, affine_map<(b, h, m, n, k, j) -> (b, h, j, k)>, affine_map<(b, h, m, n, k, j) -> (b, h, j, n)>, affine_map<(b, h, m, n, k, j) -> ()>, affine_map<(b, h, m, n, k, j) -> (b, h, m, n)>]}>
      ins(%15, %23, %31, %self_scale : tensor<2x10x4096x64xf16>, tensor<2x10x4096x64xf16>, tensor<2x10x4096x64xf16>, f32) outs(%33 : tensor<2x10x4096x64xf16>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<2x10x4096x64xf16>
  %35 = tensor.empty() : tensor<2x4096x10x64xf16>
  %36 = linalg.transpose ins(%34 : tensor<2x10x4096x64xf16>) outs(%35 : tensor<2x4096x10x64xf16>) permutation = [0, 2, 1, 3]
  %37 = tensor.collapse_shape %36 [[0], [1], [2, 3]] : tensor<2x4096x10x64xf16> into tensor<2x4096x640xf16>
  %38 = tensor.empty() : tensor<2x4096x640xf32>
  %39 = linalg.fill ins(%zero : f32) outs(%38 : tensor<2x4096x640xf32>) -> tensor<2x4096x640xf32>
  %40 = linalg.generic {indexing_maps = [affine_map<(b, t, n, k) -> (b, t, k)>, affine_map<(b, t, n, k) -> (n, k)>, affine_map<(b, t, n, k) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%37, %self_out_weight : tensor<2x4096x640xf16>, tensor<640x640xf16>) outs(%39 : tensor<2x4096x640xf32>) {
  ^bb0(%in0: f16, %in1: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.mulf %x0, %x1 : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096x640xf32>
  %41 = tensor.empty() : tensor<2x4096x640xf16>
  %42 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%40, %self_out_bias : tensor<2x4096x640xf32>, tensor<640xf16>) outs(%41 : tensor<2x4096x640xf16>) {
  ^bb0(%x0: f32, %in1: f16, %out: f16):
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.addf %x0, %x1 : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %43 = tensor.empty() : tensor<2x4096x640xf16>
  %44 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%hidden, %42 : tensor<2x4096x640xf16>, tensor<2x4096x640xf16>) outs(%43 : tensor<2x4096x640xf16>) {
  ^bb0(%in0: f16, %in1: f16, %out: f16):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.addf %x0, %x1 : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %45 = tensor.empty() : tensor<2x4096xf32>
  %46 = linalg.fill ins(%zero : f32) outs(%45 : tensor<2x4096xf32>) -> tensor<2x4096xf32>
  %47 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%44 : tensor<2x4096x640xf16>) outs(%46 : tensor<2x4096xf32>) {
  ^bb0(%in0: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %result = arith.addf %out, %x0 : f32
    linalg.yield %result : f32
  } -> tensor<2x4096xf32>
  %48 = tensor.empty() : tensor<2x4096xf32>
  %49 = linalg.fill ins(%zero : f32) outs(%48 : tensor<2x4096xf32>) -> tensor<2x4096xf32>
  %50 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t)>, affine_map<(b, t, c) -> (b, t)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%44, %47 : tensor<2x4096x640xf16>, tensor<2x4096xf32>) outs(%49 : tensor<2x4096xf32>) {
  ^bb0(%in0: f16, %x1: f32, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %share = arith.constant 1.562500000e-03 : f32
    %mean = arith.mulf %x1, %share : f32
    %centred = arith.subf %x0, %mean : f32
    %y = arith.mulf %centred, %centred : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096xf32>
  %51 = tensor.empty() : tensor<2x4096x640xf16>
  %52 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t)>, affine_map<(b, t, c) -> (b, t)>, affine_map<(b, t, c) -> (c)>, affine_map<(b, t, c) -> (c)>, affine_map<(b, t, c) -> (b, t, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%44, %47, %50, %norm2_gain, %norm2_bias : tensor<2x4096x640xf16>, tensor<2x4096xf32>, tensor<2x4096xf32>, tensor<640xf16>, tensor<640xf16>) outs(%51 : tensor<2x4096x640xf16>) {
  ^bb0(%in0: f16, %x1: f32, %x2: f32, %in3: f16, %in4: f16, %out: f16):
    %x0 = arith.extf %in0 : f16 to f32
    %x3 = arith.extf %in3 : f16 to f32
    %x4 = arith.extf %in4 : f16 to f32
    %share = arith.constant 1.562500000e-03 : f32
    %mean = arith.mulf %x1, %share : f32
    %centred = arith.subf %x0, %mean : f32
    %variance = arith.mulf %x2, %share : f32
    %epsilon = arith.constant 1.0e-5 : f32
    %padded = arith.addf %variance, %epsilon : f32
    %inverse = math.rsqrt %padded : f32
    %normal = arith.mulf %centred, %inverse : f32
    %scaled = arith.mulf %normal, %x3 : f32
    %y = arith.addf %scaled, %x4 : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %53 = tensor.empty() : tensor<2x4096x640xf32>
  %54 = linalg.fill ins(%zero : f32) outs(%53 : tensor<2x4096x640xf32>) -> tensor<2x4096x640xf32>
  %55 = linalg.generic {indexing_maps = [affine_map<(b, t, n, k) -> (b, t, k)>, affine_map<(b, t, n, k) -> (n, k)>, affine_map<(b, t, n, k) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%52, %cross_query_weight : tensor<2x4096x640xf16>, tensor<640x640xf16>) outs(%54 : tensor<2x4096x640xf32>) {
  ^bb0(%in0: f16, %in1: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.mulf %x0, %x1 : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096x640xf32>
  %56 = tensor.empty() : tensor<2x4096x640xf16>
  %57 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%55 : tensor<2x4096x640xf32>) outs(%56 : tensor<2x4096x640xf16>) {
  ^bb0(%x0: f32, %out: f16):
    %result = arith.truncf %x0 : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %58 = tensor.expand_shape %57 [[0], [1], [2, 3]] output_shape [2, 4096, 10, 64] : tensor<2x4096x640xf16> into tensor<2x4096x10x64xf16>
  %59 = tensor.empty() : tensor<2x10x4096x64xf16>
  %60 = linalg.transpose ins(%58 : tensor<2x4096x10x64xf16>) outs(%59 : tensor<2x10x4096x64xf16>) permutation = [0, 2, 1, 3]
  %61 = tensor.empty() : tensor<2x77x640xf32>
  %62 = linalg.fill ins(%zero : f32) outs(%61 : tensor<2x77x640xf32>) -> tensor<2x77x640xf32>
  %63 = linalg.generic {indexing_maps = [affine_map<(b, t, n, k) -> (b, t, k)>, affine_map<(b, t, n, k) -> (n, k)>, affine_map<(b, t, n, k) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%prompt, %cross_key_weight : tensor<2x77x2048xf16>, tensor<640x2048xf16>) outs(%62 : tensor<2x77x640xf32>) {
  ^bb0(%in0: f16, %in1: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.mulf %x0, %x1 : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x77x640xf32>
  %64 = tensor.empty() : tensor<2x77x640xf16>
  %65 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%63 : tensor<2x77x640xf32>) outs(%64 : tensor<2x77x640xf16>) {
  ^bb0(%x0: f32, %out: f16):
    %result = arith.truncf %x0 : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x77x640xf16>
  %66 = tensor.expand_shape %65 [[0], [1], [2, 3]] output_shape [2, 77, 10, 64] : tensor<2x77x640xf16> into tensor<2x77x10x64xf16>
  %67 = tensor.empty() : tensor<2x10x77x64xf16>
  %68 = linalg.transpose ins(%66 : tensor<2x77x10x64xf16>) outs(%67 : tensor<2x10x77x64xf16>) permutation = [0, 2, 1, 3]
  %69 = tensor.empty() : tensor<2x77x640xf32>
  %70 = linalg.fill ins(%zero : f32) outs(%69 : tensor<2x77x640xf32>) -> tensor<2x77x640xf32>
  %71 = linalg.generic {indexing_maps = [affine_map<(b, t, n, k) -> (b, t, k)>, affine_map<(b, t, n, k) -> (n, k)>, affine_map<(b, t, n, k) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%prompt, %cross_value_weight : tensor<2x77x2048xf16>, tensor<640x2048xf16>) outs(%70 : tensor<2x77x640xf32>) {
  ^bb0(%in0: f16, %in1: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.mulf %x0, %x1 : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x77x640xf32>
  %72 = tensor.empty() : tensor<2x77x640xf16>
  %73 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%71 : tensor<2x77x640xf32>) outs(%72 : tensor<2x77x640xf16>) {
  ^bb0(%x0: f32, %out: f16):
    %result = arith.truncf %x0 : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x77x640xf16>
  %74 = tensor.expand_shape %73 [[0], [1], [2, 3]] output_shape [2, 77, 10, 64] : tensor<2x77x640xf16> into tensor<2x77x10x64xf16>
  %75 = tensor.empty() : tensor<2x10x77x64xf16>
  %76 = linalg.transpose ins(%74 : tensor<2x77x10x64xf16>) outs(%75 : tensor<2x10x77x64xf16>) permutation = [0, 2, 1, 3]
  %cross_scale = arith.constant 1.250000000e-01 : f32
  %78 = tensor.empty() : tensor<2x10x4096x64xf16>
  %79 = iree_linalg_ext.attention <{indexing_maps = [affine_map<(b, h, m, n, k, j) -> (b, h, m, k)>, affine_map<(b, h, m, n, k, j) -> (b, h, j, k)>, affine_map<(b, h, m, n, k, j) -> (b, h, j, n)>, affine_map<(b, h, m, n, k, j) -> ()>, affine_map<(b, h, m, n, k, j) -> (b, h, m, n)>]}>
      ins(%60, %68, %76, %cross_scale : tensor<2x10x4096x64xf16>, tensor<2x10x77x64xf16>, tensor<2x10x77x64xf16>, f32) outs(%78 : tensor<2x10x4096x64xf16>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<2x10x4096x64xf16>
  %80 = tensor.empty() : tensor<2x4096x10x64xf16>
  %81 = linalg.transpose ins(%79 : tensor<2x10x4096x64xf16>) outs(%80 : tensor<2x4096x10x64xf16>) permutation = [0, 2, 1, 3]
  %82 = tensor.collapse_shape %81 [[0], [1], [2, 3]] : tensor<2x4096x10x64xf16> into tensor<2x4096x640xf16>
  %83 = tensor.empty() : tensor<2x4096x640xf32>
  %84 = linalg.fill ins(%zero : f32) outs(%83 : tensor<2x4096x640xf32>) -> tensor<2x4096x640xf32>
  %85 = linalg.generic {indexing_maps = [affine_map<(b, t, n, k) -> (b, t, k)>, affine_map<(b, t, n, k) -> (n, k)>, affine_map<(b, t, n, k) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%82, %cross_out_weight : tensor<2x4096x640xf16>, tensor<640x640xf16>) outs(%84 : tensor<2x4096x640xf32>) {
  ^bb0(%in0: f16, %in1: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.mulf %x0, %x1 : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096x640xf32>
  %86 = tensor.empty() : tensor<2x4096x640xf16>
  %87 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%85, %cross_out_bias : tensor<2x4096x640xf32>, tensor<640xf16>) outs(%86 : tensor<2x4096x640xf16>) {
  ^bb0(%x0: f32, %in1: f16, %out: f16):
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.addf %x0, %x1 : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %88 = tensor.empty() : tensor<2x4096x640xf16>
  %89 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%44, %87 : tensor<2x4096x640xf16>, tensor<2x4096x640xf16>) outs(%88 : tensor<2x4096x640xf16>) {
  ^bb0(%in0: f16, %in1: f16, %out: f16):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.addf %x0, %x1 : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %90 = tensor.empty() : tensor<2x4096xf32>
  %91 = linalg.fill ins(%zero : f32) outs(%90 : tensor<2x4096xf32>) -> tensor<2x4096xf32>
  %92 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%89 : tensor<2x4096x640xf16>) outs(%91 : tensor<2x4096xf32>) {
  ^bb0(%in0: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %result = arith.addf %out, %x0 : f32
    linalg.yield %result : f32
  } -> tensor<2x4096xf32>
  %93 = tensor.empty() : tensor<2x4096xf32>
  %94 = linalg.fill ins(%zero : f32) outs(%93 : tensor<2x4096xf32>) -> tensor<2x4096xf32>
  %95 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t)>, affine_map<(b, t, c) -> (b, t)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%89, %92 : tensor<2x4096x640xf16>, tensor<2x4096xf32>) outs(%94 : tensor<2x4096xf32>) {
  ^bb0(%in0: f16, %x1: f32, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %share = arith.constant 1.562500000e-03 : f32
    %mean = arith.mulf %x1, %share : f32
    %centred = arith.subf %x0, %mean : f32
    %y = arith.mulf %centred, %centred : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096xf32>
  %96 = tensor.empty() : tensor<2x4096x640xf16>
  %97 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t)>, affine_map<(b, t, c) -> (b, t)>, affine_map<(b, t, c) -> (c)>, affine_map<(b, t, c) -> (c)>, affine_map<(b, t, c) -> (b, t, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%89, %92, %95, %norm3_gain, %norm3_bias : tensor<2x4096x640xf16>, tensor<2x4096xf32>, tensor<2x4096xf32>, tensor<640xf16>, tensor<640xf16>) outs(%96 : tensor<2x4096x640xf16>) {
  ^bb0(%in0: f16, %x1: f32, %x2: f32, %in3: f16, %in4: f16, %out: f16):
    %x0 = arith.extf %in0 : f16 to f32
    %x3 = arith.extf %in3 : f16 to f32
    %x4 = arith.extf %in4 : f16 to f32
    %share = arith.constant 1.562500000e-03 : f32
    %mean = arith.mulf %x1, %share : f32
    %centred = arith.subf %x0, %mean : f32
    %variance = arith.mulf %x2, %share : f32
    %epsilon = arith.constant 1.0e-5 : f32
    %padded = arith.addf %variance, %epsilon : f32
    %inverse = math.rsqrt %padded : f32
    %normal = arith.mulf %centred, %inverse : f32
    %scaled = arith.mulf %normal, %x3 : f32
    %y = arith.addf %scaled, %x4 : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %98 = tensor.empty() : tensor<2x4096x5120xf32>
  %99 = linalg.fill ins(%zero : f32) outs(%98 : tensor<2x4096x5120xf32>) -> tensor<2x4096x5120xf32>
  %100 = linalg.generic {indexing_maps = [affine_map<(b, t, n, k) -> (b, t, k)>, affine_map<(b, t, n, k) -> (n, k)>, affine_map<(b, t, n, k) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%97, %up_weight : tensor<2x4096x640xf16>, tensor<5120x640xf16>) outs(%99 : tensor<2x4096x5120xf32>) {
  ^bb0(%in0: f16, %in1: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.mulf %x0, %x1 : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096x5120xf32>
  %101 = tensor.empty() : tensor<2x4096x5120xf16>
  %102 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%100, %up_bias : tensor<2x4096x5120xf32>, tensor<5120xf16>) outs(%101 : tensor<2x4096x5120xf16>) {
  ^bb0(%x0: f32, %in1: f16, %out: f16):
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.addf %x0, %x1 : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x5120xf16>
  %103 = tensor.extract_slice %102[0, 0, 0] [2, 4096, 2560] [1, 1, 1] : tensor<2x4096x5120xf16> to tensor<2x4096x2560xf16>
  %104 = tensor.extract_slice %102[0, 0, 2560] [2, 4096, 2560] [1, 1, 1] : tensor<2x4096x5120xf16> to tensor<2x4096x2560xf16>
  %105 = tensor.empty() : tensor<2x4096x2560xf16>
  %106 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%103, %104 : tensor<2x4096x2560xf16>, tensor<2x4096x2560xf16>) outs(%105 : tensor<2x4096x2560xf16>) {
  ^bb0(%in0: f16, %in1: f16, %out: f16):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %half = arith.constant 0.5 : f32
    %root_half = arith.constant 0.707106781 : f32
    %one = arith.constant 1.0 : f32
    %argument = arith.mulf %x1, %root_half : f32
    %erf = math.erf %argument : f32
    %sum = arith.addf %erf, %one : f32
    %share = arith.mulf %sum, %half : f32
    %gelu = arith.mulf %share, %x1 : f32
    %y = arith.mulf %x0, %gelu : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x2560xf16>
  %107 = tensor.empty() : tensor<2x4096x640xf32>
  %108 = linalg.fill ins(%zero : f32) outs(%107 : tensor<2x4096x640xf32>) -> tensor<2x4096x640xf32>
  %109 = linalg.generic {indexing_maps = [affine_map<(b, t, n, k) -> (b, t, k)>, affine_map<(b, t, n, k) -> (n, k)>, affine_map<(b, t, n, k) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%106, %down_weight : tensor<2x4096x2560xf16>, tensor<640x2560xf16>) outs(%108 : tensor<2x4096x640xf32>) {
  ^bb0(%in0: f16, %in1: f16, %out: f32):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.mulf %x0, %x1 : f32
    %result = arith.addf %out, %y : f32
    linalg.yield %result : f32
  } -> tensor<2x4096x640xf32>
  %110 = tensor.empty() : tensor<2x4096x640xf16>
  %111 = linalg.generic {indexing_maps = [affine_map<(b, t, n) -> (b, t, n)>, affine_map<(b, t, n) -> (n)>, affine_map<(b, t, n) -> (b, t, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%109, %down_bias : tensor<2x4096x640xf32>, tensor<640xf16>) outs(%110 : tensor<2x4096x640xf16>) {
  ^bb0(%x0: f32, %in1: f16, %out: f16):
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.addf %x0, %x1 : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  %112 = tensor.empty() : tensor<2x4096x640xf16>
  %113 = linalg.generic {indexing_maps = [affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t, c)>, affine_map<(b, t, c) -> (b, t, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%89, %111 : tensor<2x4096x640xf16>, tensor<2x4096x640xf16>) outs(%112 : tensor<2x4096x640xf16>) {
  ^bb0(%in0: f16, %in1: f16, %out: f16):
    %x0 = arith.extf %in0 : f16 to f32
    %x1 = arith.extf %in1 : f16 to f32
    %y = arith.addf %x0, %x1 : f32
    %result = arith.truncf %y : f32 to f16
    linalg.yield %result : f16
  } -> tensor<2x4096x640xf16>
  return %113 : tensor<2x4096x640xf16>
}
