# Depthwise convolutions of MobileNet, ConvNeXt and EfficientNet, and some awkward ones.
- {op: depthwise, shape: 2x56x56x128x3x3, layout: nchw}
- {op: depthwise, shape: 8x56x56x144x3x3}
- {op: depthwise, shape: 1x56x56x96x3x3, stride: 2, dtype: f32}
- {op: depthwise, shape: 8x14x14x384x7x7, dtype: bf16}
- {op: depthwise, shape: 1x7x7x1152x5x5, layout: nchw, dtype: f32}
- {op: depthwise, shape: Bx28x28x240x5x5, dtype: i8}
- {op: depthwise, shape: 1x13x17x3x3x3, layout: nchw, stride: 2}
- {op: depthwise, shape: 4x1x1000x256x1x4, layout: nchw}
