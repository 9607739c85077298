// Three products of one shape, of which two end in a ReLU and one in a tanh. A larger product follows.
#same = affine_map<(i, j) -> (i, j)>
!hidden = tensor<64x64xf32>

func.func private @product(%x: !hidden, %weight: !hidden) -> !hidden {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !hidden
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !hidden) -> !hidden
  %sums = linalg.matmul ins(%x, %weight : !hidden, !hidden) outs(%zeros : !hidden) -> !hidden
  return %sums : !hidden
}

func.func private @relu_layer(%x: !hidden, %weight: !hidden) -> !hidden {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !hidden
  %sums = call @product(%x, %weight) : (!hidden, !hidden) -> !hidden
  %y = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%sums : !hidden) outs(%empty : !hidden) {
  ^bb0(%sum: f32, %unused: f32):
    %positive = arith.maximumf %sum, %zero : f32
    linalg.yield %positive : f32
  } -> !hidden
  return %y : !hidden
}

func.func @forward(%x: !hidden, %w1: !hidden, %w2: !hidden, %w3: !hidden, %w4: tensor<64x512xf32>)
    -> tensor<64x512xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !hidden
  %first = call @relu_layer(%x, %w1) : (!hidden, !hidden) -> !hidden
  %second = call @relu_layer(%first, %w2) : (!hidden, !hidden) -> !hidden
  %sums = call @product(%second, %w3) : (!hidden, !hidden) -> !hidden
  %third = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%sums : !hidden) outs(%empty : !hidden) {
  ^bb0(%sum: f32, %unused: f32):
    %squashed = math.tanh %sum : f32
    linalg.yield %squashed : f32
  } -> !hidden
  %wide_empty = tensor.empty() : tensor<64x512xf32>
  %wide_zeros = linalg.fill ins(%zero : f32) outs(%wide_empty : tensor<64x512xf32>) -> tensor<64x512xf32>
  %y = linalg.matmul ins(%third, %w4 : !hidden, tensor<64x512xf32>)
      outs(%wide_zeros : tensor<64x512xf32>) -> tensor<64x512xf32>
  return %y : tensor<64x512xf32>
}
