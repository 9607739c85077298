// A product and a tanh, as JAX spells them.
func.func @forward(%x: tensor<16x32xf32>, %weight: tensor<32x48xf32>) -> tensor<16x48xf32> {
  %sums = stablehlo.dot_general %x, %weight, contracting_dims = [1] x [0]
      : (tensor<16x32xf32>, tensor<32x48xf32>) -> tensor<16x48xf32>
  %y = stablehlo.tanh %sums : tensor<16x48xf32>
  return %y : tensor<16x48xf32>
}
