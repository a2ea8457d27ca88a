// The instructions that each strategy is chosen for. No kernel has a stack.

// RUN: split-file %s %t
// DEFINE: %{name} =
// DEFINE: %{check} = xlac %t/%{name}.mlir -o %t/%{name}.ptx && \
// DEFINE:   FileCheck %t/%{name}.mlir --input-file %t/%{name}.ptx --implicit-check-not=.local

// REDEFINE: %{name} = loop
// RUN: %{check}
// REDEFINE: %{name} = padded
// RUN: %{check}
// REDEFINE: %{name} = huge
// RUN: %{check}
// REDEFINE: %{name} = transpose
// RUN: %{check}
// REDEFINE: %{name} = tiny_rows
// RUN: %{check}
// REDEFINE: %{name} = short_rows
// RUN: %{check}
// REDEFINE: %{name} = long_rows
// RUN: %{check}
// REDEFINE: %{name} = many_rows
// RUN: %{check}
// REDEFINE: %{name} = stages
// RUN: %{check}
// REDEFINE: %{name} = dot
// RUN: %{check}

//--- loop.mlir
// CHECK: ld.global{{(.nc)?}}.{{v4.b32|v2.b64}}
// CHECK-NOT: ld.global
// CHECK: st.global.{{v4.b32|v2.b64}}
// CHECK-NOT: st.global
func.func @main(%x: tensor<4096xf32>) -> tensor<4096xf32> {
  %y = core.unary neg %x : tensor<4096xf32> -> tensor<4096xf32>
  return %y : tensor<4096xf32>
}

//--- padded.mlir
// Padding by whole vectors keeps them whole.
// CHECK: ld.global{{(.nc)?}}.{{v4.b32|v2.b64}}
// CHECK-NOT: ld.global
func.func @main(%x: tensor<4096xf32>) -> tensor<4104xf32> {
  %zero = core.constant dense<0.0> : tensor<f32>
  %y = core.pad %x, %zero low [4] high [4] interior [0] : tensor<4096xf32>, tensor<f32> -> tensor<4104xf32>
  return %y : tensor<4104xf32>
}

//--- huge.mlir
// The bound of the last block does not fit 32 bits.
// CHECK: setp.{{..}}.u64 {{.*}}, {{500000000[01]}};
func.func @main(%x: tensor<20000000004xf32>) -> tensor<20000000004xf32> {
  %y = core.unary neg %x : tensor<20000000004xf32> -> tensor<20000000004xf32>
  return %y : tensor<20000000004xf32>
}

//--- transpose.mlir
// A tile of 32 rows of 33.
// CHECK: .shared .align 16 .b8 {{.*}}[4224];
// CHECK: st.shared
// CHECK: {{bar(rier)?}}.sync
// CHECK: ld.shared
func.func @main(%x: tensor<256x512xf32>) -> tensor<512x256xf32> {
  %y = core.transpose %x [1, 0] : tensor<256x512xf32> -> tensor<512x256xf32>
  return %y : tensor<512x256xf32>
}

//--- tiny_rows.mlir
// CHECK-NOT: {{shfl|.shared}}
func.func @main(%x: tensor<1000x6xf32>) -> tensor<1000xf32> {
  %y = core.reduce sum %x dims [1] : tensor<1000x6xf32> -> tensor<1000xf32>
  return %y : tensor<1000xf32>
}

//--- short_rows.mlir
// Eight threads to a row.
// CHECK-NOT: .shared
// CHECK-COUNT-3: shfl.sync.bfly
// CHECK-NOT: {{shfl|.shared}}
func.func @main(%x: tensor<1000x32xf32>) -> tensor<1000xf32> {
  %y = core.reduce sum %x dims [1] : tensor<1000x32xf32> -> tensor<1000xf32>
  return %y : tensor<1000xf32>
}

//--- long_rows.mlir
// One round of loads, and eight warps that meet once.
// CHECK: ld.global.nc.{{v4.b32|v2.b64}}
// CHECK-NOT: ld.global
// CHECK-COUNT-5: shfl.sync.bfly
// CHECK: st.shared
// CHECK: {{bar(rier)?}}.sync
// CHECK: ld.shared
// CHECK-COUNT-3: shfl.sync.bfly
// CHECK-NOT: {{shfl|bar(rier)?.sync|ld.global}}
func.func @main(%x: tensor<128x1024xf32>) -> tensor<128xf32> {
  %y = core.reduce sum %x dims [1] : tensor<128x1024xf32> -> tensor<128xf32>
  return %y : tensor<128xf32>
}

//--- many_rows.mlir
// There are more rows than a grid has blocks, so each block takes several.
// CHECK: 2147483647
func.func @main(%x: tensor<3000000000x8192xf32>) -> tensor<3000000000xf32> {
  %y = core.reduce sum %x dims [1] : tensor<3000000000x8192xf32> -> tensor<3000000000xf32>
  return %y : tensor<3000000000xf32>
}

//--- stages.mlir
// The row is read before the reduction, and not again.
// CHECK-COUNT-2: ld.global{{(.nc)?}}.{{v4.b32|v2.b64}}
// CHECK-NOT: ld.global
// CHECK: shfl.sync.bfly
// CHECK-NOT: ld.global
func.func @main(%x: tensor<8x4096xf32>) -> tensor<8x4096xf32> {
  %sum = core.reduce sum %x dims [1] : tensor<8x4096xf32> -> tensor<8xf32>
  %sums = core.broadcast %sum dims [0] : tensor<8xf32> -> tensor<8x4096xf32>
  %y = core.binary div %x, %sums : tensor<8x4096xf32> -> tensor<8x4096xf32>
  return %y : tensor<8x4096xf32>
}

//--- dot.mlir
// CHECK: .minnctapersm 1
// CHECK: cp.async.cg.shared.global {{.*}}, 16
// CHECK-DAG: cp.async.wait_group
// CHECK-DAG: {{bar(rier)?}}.sync
// CHECK-DAG: ld.shared.{{v4.b32|v2.b64}}
// CHECK-DAG: fma.rn.f32
func.func @main(%x: tensor<4096x1024xf32>, %y: tensor<1024x2048xf32>) -> tensor<4096x2048xf32> {
  %z = core.dot %x, %y : tensor<4096x1024xf32>, tensor<1024x2048xf32> -> tensor<4096x2048xf32>
  return %z : tensor<4096x2048xf32>
}
