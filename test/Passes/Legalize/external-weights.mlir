// RUN: xlac-opt %s --legalize --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// Floats that may have been trained get a mark. An exponent and integers get
// none.
// CHECK-DAG: core.constant dense<5.000000e+00> : tensor<f32> loc(fused<"variable">["variable"])
// CHECK-DAG: core.constant dense<0.000000e+00> : tensor<2xf32> loc(fused<"bias">["bias"])
// CHECK-DAG: core.constant dense<3.000000e+00> : tensor<f32> loc(fused<"shift">["shift"])
// CHECK-DAG: core.constant dense<2.500000e+00> : tensor<f32> loc("exponent")
// CHECK-DAG: core.constant dense<1> : tensor<2xi32> loc("indices")
module attributes {core.external_weights} {
  graph.func @main attributes {feeds = ["x"], feed_types = [tensor<f32>], fetches = ["a", "b", "c", "d"]} {
  ^bb0(%x: !graph.tensor):
    %first, %first.ran = graph.node "Const"() {value = dense<5.0> : tensor<f32>} -> 1
    %variable, %variable.ran = graph.node "VarHandleOp"(%first) {} -> 1 loc("variable")
    %bias, %bias.ran = graph.node "Const"() {value = dense<0.0> : tensor<2xf32>} -> 1 loc("bias")
    %shift, %shift.ran = graph.node "Const"() {value = dense<3.0> : tensor<f32>} -> 1 loc("shift")
    %exponent, %exponent.ran = graph.node "Const"() {value = dense<2.5> : tensor<f32>} -> 1 loc("exponent")
    %indices, %indices.ran = graph.node "Const"() {value = dense<1> : tensor<2xi32>} -> 1 loc("indices")
    %sum, %sum.ran = graph.node "AddV2"(%x, %shift) {} -> 1
    %power, %power.ran = graph.node "Pow"(%sum, %exponent) {} -> 1
    graph.return(%variable, %bias, %power, %indices)
  }
}
