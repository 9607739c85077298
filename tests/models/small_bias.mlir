// PyTorch's exports keep constants as resources, and IREE moves small ones into the dispatch that reads them.
func.func @main(%x: !torch.vtensor<[32,64],f32>, %w: !torch.vtensor<[4,64],f32>) -> !torch.vtensor<[32,4],f32> {
  %bias = torch.vtensor.literal(dense_resource<bias> : tensor<4xf32>) : !torch.vtensor<[4],f32>
  %y = torch.aten.linear %x, %w, %bias
      : !torch.vtensor<[32,64],f32>, !torch.vtensor<[4,64],f32>, !torch.vtensor<[4],f32> -> !torch.vtensor<[32,4],f32>
  return %y : !torch.vtensor<[32,4],f32>
}

{-#
  dialect_resources: {
    builtin: {
      bias: "0x040000000000803F000000400000404000008040"
    }
  }
#-}
