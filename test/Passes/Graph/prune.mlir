// RUN: xlac-opt %s --prune='fetch=y' | FileCheck %s --implicit-check-not=Unknown --implicit-check-not=dead_weights
// RUN: xlac-opt %s --prune='feed=b,unused=i32,a=5x3,a=5x3 fetch=y,a,y,^wait' | FileCheck %s --check-prefix=SLOTS
// RUN: xlac-opt %s --prune='feed=parts:1=4,b,a=1x3 fetch=y' | FileCheck %s --check-prefix=INNER
// RUN: xlac-opt %s --prune='const=b=2.5 feed=a=1x3 fetch=parts:3' | FileCheck %s --check-prefix=CONST

// Feeds are in file order, and nodes in dependency order.
// CHECK: graph.func @main attributes {feed_types = [tensor<3xf32>, tensor<1x3xf32>], feeds = ["b", "a"], fetches = ["y"]}
// CHECK-NEXT: ^bb0(%[[B:.*]]: !graph.tensor, %[[A:.*]]: !graph.tensor)
// CHECK-NEXT: %[[SUM:.*]], %[[ADDED:.*]] = graph.node "Add"(%[[A]], %[[B]]) {}
// CHECK-NEXT: %[[PARTS:.*]]:2, %{{.*}} = graph.node "Unpack"(%[[SUM]]) {T = f32} -> 2
// CHECK-NEXT: %[[WAIT:.*]] = graph.node "NoOp"() after(%[[ADDED]]) {}
// CHECK-NEXT: %[[Y:.*]], %{{.*}} = graph.node "Call"(%[[PARTS]]#1) after(%[[WAIT]])
// CHECK-NEXT: graph.return(%[[Y]])
// CHECK: graph.func @needed
// CHECK: graph.node "Neg"
// CHECK-NEXT: graph.node "nested"
// CHECK: graph.func @nested
// CHECK-NOT: graph.func

// SLOTS: feed_types = [tensor<3xf32>, tensor<i32>, tensor<5x3xf32>, tensor<5x3xf32>], feeds = ["b", "unused", "a", "a"], fetches = ["y", "a", "y"]
// SLOTS: graph.return(%[[Y:.*]], %arg2, %[[Y]]) after(%{{.*}})

// INNER: feed_types = [tensor<4xf32>, tensor<3xf32>, tensor<1x3xf32>], feeds = ["parts:1", "b", "a"]
// INNER-NOT: Unpack
// INNER: graph.node "Call"(%arg0)

// CONST: graph.node "Const"() {dtype = f32, value = dense<2.500000e+00> : tensor<3xf32>}
// CONST: %[[PARTS:.*]]:4, %{{.*}} = graph.node "Unpack"
// CONST: graph.return(%[[PARTS]]#3)

graph.func @main {
  %y, %0 = graph.node "Call"(%parts#1) after(%waited) {f = @needed, _gradient = @unreached} -> 1 loc("y")
  %parts:3, %1 = graph.node "Unpack"(%sum) {T = f32} -> 3 loc("parts")
  %waited = graph.node "NoOp"() after(%fed, %4) {} -> 0 loc("wait")
  %b, %fed = graph.node "Placeholder"() {dtype = f32, shape = #graph.shape<[3]>} -> 1 loc("b")
  %a, %2 = graph.node "Placeholder"() {dtype = f32, shape = #graph.shape<[-1, 3]>} -> 1 loc("a")
  %3 = graph.node "Placeholder"() {dtype = i32, shape = #graph.shape<[]>} -> 0 loc("unused")
  %sum, %4 = graph.node "Add"(%a, %b) {} -> 1 loc("sum")
  %cycle, %5 = graph.node "Unknown"(%parts#2, %cycle) {f = @missing} -> 1 {graph.defect = "broken"} loc("cycle")
  %6 = graph.node "Const"() {value = dense_resource<dead_weights> : tensor<2xi8>} -> 0 loc("w")
  graph.return ()
}

graph.func @needed {
^bb0(%x: !graph.tensor):
  %y, %0 = graph.node "nested"(%negated) {} -> 1 loc("y")
  %negated, %1 = graph.node "Neg"(%x) {} -> 1 loc("negated")
  %2 = graph.node "Unknown"(%x) {} -> 0 loc("dead")
  graph.return (%y)
}

graph.func @nested {
^bb0(%x: !graph.tensor):
  graph.return (%x)
}

graph.func @unreached attributes {graph.defect = "broken"} {
  graph.return ()
}

{-# dialect_resources: { builtin: { dead_weights: "0x010000000102" } } #-}
