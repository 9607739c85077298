// A padded 3x3 convolution with as many groups as channels, as PyTorch's importer writes it.
func.func @forward(%image: !torch.vtensor<[2,32,16,16],f16>, %filter: !torch.vtensor<[32,1,3,3],f16>)
    -> !torch.vtensor<[2,32,16,16],f16> {
  %no_bias = torch.constant.none
  %one = torch.constant.int 1
  %groups = torch.constant.int 32
  %ones = torch.prim.ListConstruct %one, %one : (!torch.int, !torch.int) -> !torch.list<int>
  %result = torch.aten.conv2d %image, %filter, %no_bias, %ones, %ones, %ones, %groups
      : !torch.vtensor<[2,32,16,16],f16>, !torch.vtensor<[32,1,3,3],f16>, !torch.none,
        !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.int -> !torch.vtensor<[2,32,16,16],f16>
  return %result : !torch.vtensor<[2,32,16,16],f16>
}
