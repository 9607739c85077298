// One layer, applied five times. Its weight is in a parameter file that does not exist.
util.global private @weight = #flow.parameter.named<"model"::"layer.weight"> : tensor<32x32xf32>

func.func @forward(%x: tensor<16x32xf32>) -> tensor<16x32xf32> {
  %zero = arith.constant 0.0 : f32
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %layers = arith.constant 5 : index
  %weight = util.global.load @weight : tensor<32x32xf32>
  %y = scf.for %layer = %first to %layers step %step iter_args(%hidden = %x) -> tensor<16x32xf32> {
    %empty = tensor.empty() : tensor<16x32xf32>
    %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<16x32xf32>) -> tensor<16x32xf32>
    %next = linalg.matmul ins(%hidden, %weight : tensor<16x32xf32>, tensor<32x32xf32>)
        outs(%zeros : tensor<16x32xf32>) -> tensor<16x32xf32>
    scf.yield %next : tensor<16x32xf32>
  }
  return %y : tensor<16x32xf32>
}
