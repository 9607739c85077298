// A deep product with few results, a bias and an activation, and an ordinary one after it.
func.func @main(%x: !torch.vtensor<[16,16384],f16>, %w: !torch.vtensor<[64,16384],f16>, %b: !torch.vtensor<[64],f16>, %v: !torch.vtensor<[32,64],f16>) -> !torch.vtensor<[16,32],f16> {
  %none = torch.constant.none
  %0 = torch.aten.linear %x, %w, %b : !torch.vtensor<[16,16384],f16>, !torch.vtensor<[64,16384],f16>, !torch.vtensor<[64],f16> -> !torch.vtensor<[16,64],f16>
  %1 = torch.aten.relu %0 : !torch.vtensor<[16,64],f16> -> !torch.vtensor<[16,64],f16>
  %2 = torch.aten.linear %1, %v, %none : !torch.vtensor<[16,64],f16>, !torch.vtensor<[32,64],f16>, !torch.none -> !torch.vtensor<[16,32],f16>
  return %2 : !torch.vtensor<[16,32],f16>
}
