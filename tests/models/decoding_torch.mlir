// One query in each of eight heads, which share two key heads.
func.func @main(%q: !torch.vtensor<[1,8,1,64],f16>, %k: !torch.vtensor<[1,2,2048,64],f16>, %v: !torch.vtensor<[1,2,2048,64],f16>) -> !torch.vtensor<[1,8,1,64],f16> {
  %none = torch.constant.none
  %dropout = torch.constant.float 0.0
  %causal = torch.constant.bool false
  %grouped = torch.constant.bool true
  %0 = torch.aten.scaled_dot_product_attention %q, %k, %v, %none, %dropout, %causal, %none, %grouped : !torch.vtensor<[1,8,1,64],f16>, !torch.vtensor<[1,2,2048,64],f16>, !torch.vtensor<[1,2,2048,64],f16>, !torch.none, !torch.float, !torch.bool, !torch.none, !torch.bool -> !torch.vtensor<[1,8,1,64],f16>
  return %0 : !torch.vtensor<[1,8,1,64],f16>
}
