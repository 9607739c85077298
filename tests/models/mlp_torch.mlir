// A linear layer and a ReLU, as PyTorch's importer spells them. The batch is dynamic.
func.func @forward(%x: !torch.vtensor<[?,32],f32>, %weight: !torch.vtensor<[48,32],f32>,
    %bias: !torch.vtensor<[48],f32>) -> !torch.vtensor<[?,48],f32> attributes {torch.assume_strict_symbolic_shapes} {
  %sums = torch.aten.linear %x, %weight, %bias
      : !torch.vtensor<[?,32],f32>, !torch.vtensor<[48,32],f32>, !torch.vtensor<[48],f32> -> !torch.vtensor<[?,48],f32>
  %y = torch.aten.relu %sums : !torch.vtensor<[?,48],f32> -> !torch.vtensor<[?,48],f32>
  return %y : !torch.vtensor<[?,48],f32>
}
