// RUN: not xlac-opt %s --split-input-file --fold-branches 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t

// An unfed default decides, through a comparison. The dead side has a loop.
// CHECK-LABEL: @main
// CHECK: %[[LESS:.*]] = graph.node "Less"
// CHECK-NEXT: %[[F:.*]], %{{.*}} = graph.node "Identity"(%arg0) after(%[[LESS]])
// CHECK-NEXT: %[[Y:.*]], %{{.*}} = graph.node "Identity"(%[[F]])
// CHECK-NEXT: %[[I:.*]], %{{.*}} = graph.node "Const"{{.*}}dense<1> : tensor<i32>
// CHECK-NEXT: graph.return(%[[Y]], %[[I]])
graph.func @main {
^bb0(%x: !graph.tensor):
  %one, %0 = graph.node "Const"() {value = dense<1.0> : tensor<f32>} -> 1
  %keep, %1 = graph.node "PlaceholderWithDefault"(%one) {} -> 1
  %p, %2 = graph.node "Less"(%keep, %one) {} -> 1
  %f, %t, %3 = graph.node "Switch"(%x, %p) {} -> 2
  %e, %4 = graph.node "Enter"(%t) {frame_name = "a"} -> 1
  %m, %5 = graph.node "Merge"(%e, %n) {} -> 1
  %go, %6 = graph.node "LoopCond"(%m) {} -> 1
  %mf, %mt, %7 = graph.node "Switch"(%m, %go) {} -> 2
  %r, %ran = graph.node "Exit"(%mf) {} -> 1
  %y, %i, %8 = graph.node "Merge"(%r, %f) {} -> 2
  %n, %9 = graph.node "NextIteration"(%mt) {} -> 1
  graph.return (%y, %i) after(%ran)
}

// -----

// The flag reaches the If through a call. What only the other branch needs goes.
// CHECK-LABEL: @main
// CHECK-NOT: Dequeue
// CHECK: %[[CHECKED:.*]] = graph.node "Assert"
// CHECK: "IdentityN"({{.*}}) after(%[[CHECKED]])
// CHECK-NOT: graph.func @{{model|train|serve}}
// CHECK-NOT: Dequeue
graph.func @main {
^bb0(%x: !graph.tensor):
  %no, %0 = graph.node "Const"() {value = dense<false> : tensor<i1>} -> 1
  %batch, %1 = graph.node "Dequeue"() {} -> 1
  %y, %2 = graph.node "PartitionedCall"(%no, %x, %batch) {f = @model} -> 1
  graph.return (%y)
}
graph.func @model {
^bb0(%p: !graph.tensor, %x: !graph.tensor, %batch: !graph.tensor):
  %y, %0 = graph.node "If"(%p, %x, %batch) {then_branch = @train, else_branch = @serve} -> 1
  graph.return (%y)
}
graph.func @train {
^bb0(%x: !graph.tensor, %batch: !graph.tensor):
  graph.return (%batch)
}
graph.func @serve {
^bb0(%x: !graph.tensor, %batch: !graph.tensor):
  %checked = graph.node "Assert"(%x) {} -> 0
  graph.return (%x) after(%checked)
}

// -----

// An index out of range takes the last branch.
// CHECK-LABEL: @main
// CHECK-NOT: "First"
// CHECK: "Last"
// CHECK-NOT: "First"
graph.func @main {
  %i, %0 = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %y, %1 = graph.node "StatelessCase"(%i) {branches = [@first, @last]} -> 1
  graph.return (%y)
}
graph.func @first {
  %y, %0 = graph.node "First"() {} -> 1
  graph.return (%y)
}
graph.func @last {
  %y, %0 = graph.node "Last"() {} -> 1
  graph.return (%y)
}

// -----

// ERROR: loc("y"): it is fetched, but lies on the side of 's' that a constant predicate never takes
graph.func @main {
  %p, %0 = graph.node "Const"() {value = dense<true> : tensor<i1>} -> 1
  %f, %1 = graph.node "Switch"(%p, %p) {} -> 1 loc("s")
  %y, %2 = graph.node "LogicalNot"(%f) {} -> 1 loc("y")
  graph.return (%y)
}
