// RUN: xlac-opt %s --prune='fetch=call' --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --implicit-check-not=Unknown --implicit-check-not=Var --implicit-check-not=NoOp
// RUN: sed 's/^graph.func @main/& attributes {graph.checkpoint = "missing"}/' %s > %t
// RUN: xlac-opt %t --prune='fetch=call' -o /dev/null
// RUN: not xlac-opt %t --prune='fetch=call:1' 2>&1 | FileCheck %s --check-prefix=SAVED
// RUN: xlac-opt %s --prune='feed=call/inner/odd=2 fetch=call:1' | FileCheck %s --check-prefix=FEED --implicit-check-not=Unknown
// RUN: xlac-opt %s --prune='const=call/inner/negated=3 fetch=call/inner' | FileCheck %s --check-prefix=CONST
// RUN: xlac-opt %s --prune='fetch=call/inner/negated' | FileCheck %s --check-prefix=FETCH
// RUN: xlac-opt %s --prune='fetch=call/taken,call/taken_1' | FileCheck %s --check-prefix=CLASH
// RUN: not xlac-opt %s --prune='fetch=inner/negated' 2>&1 | FileCheck %s --check-prefix=HINT
// RUN: xlac-opt %s --prune='fetch=^counting' | FileCheck %s --check-prefix=EFFECT --implicit-check-not=Unknown
// RUN: xlac-opt %s --prune='fetch=loop:1' | FileCheck %s --check-prefix=LOOP --implicit-check-not=Unknown
// RUN: xlac-opt %s --prune='fetch=choice:1' | FileCheck %s --check-prefix=CHOICE --implicit-check-not=Unknown
// RUN: xlac-opt %s --prune='fetch=guarded' | FileCheck %s --check-prefix=GUARDED --implicit-check-not=Unknown
// RUN: xlac-opt %s --prune='fetch=draw,draw_again' | FileCheck %s --check-prefix=SEEDED

// The other result's ops, placeholder and variable go, although the function waits for the read.
// CHECK: feeds = ["x"], fetches = ["call"]
// CHECK: graph.node "Neg"{{.*}} loc("call/inner/negated")

// Only the second result needs the checkpoint.
// SAVED: loc("v"): {{.*}}missing

// FEED: feeds = ["call/inner/odd"]
// FEED: graph.node "ReadVariableOp"

// CONST: feeds = []
// CONST: dense<3.000000e+00>

// FETCH: feeds = ["x"], fetches = ["call/inner/negated"]
// FETCH: %[[NEGATED:.*]], %{{.*}} = graph.node "Neg"
// FETCH-NEXT: graph.return(%[[NEGATED]])

// CLASH: graph.node "Sin"
// CLASH: graph.node "Cos"

// HINT: did you mean 'call/inner/negated'

// An effect stays, also behind an argument that is ignored.
// EFFECT: graph.node "AssignAddVariableOp"
// EFFECT: graph.node "Assert"

// LOOP: feeds = ["x"]
// LOOP: %[[NONE:.*]], %{{.*}} = graph.node "Const"() {dtype = !graph.opaque<"DT_INVALID">}
// LOOP: graph.node "While"(%[[NONE]], %arg0, %arg0)
// LOOP: graph.func @step
// LOOP-DAG: graph.node "Mul"
// LOOP-DAG: graph.node "Neg"

// CHOICE: feeds = ["x"]
// CHOICE: graph.node "If"

// A call on one side of a Switch is dead if any of its inputs is.
// GUARDED: %[[SIDES:.*]]:2, %{{.*}} = graph.node "Switch"
// GUARDED: graph.node "PartitionedCall"(%arg0, %[[SIDES]]#1)

// Each call has its own copy of a random op, and so its own stream.
// SEEDED-COUNT-2: graph.node "RandomUniform"

graph.func @main {
  %x, %0 = graph.node "Placeholder"() {dtype = f32, shape = #graph.shape<[2]>} -> 1 loc("x")
  %other, %1 = graph.node "Placeholder"() {dtype = f32, shape = #graph.shape<[2]>} -> 1 loc("other")
  %v, %2 = graph.node "VarHandleOp"() {dtype = f32} -> 1 loc("v")
  %y:2, %3 = graph.node "StatefulPartitionedCall"(%x, %other, %v) {f = @outer} -> 2 loc("call")
  %4 = graph.node "Sin"(%x) {} -> 0 loc("call/taken")

  %count, %5 = graph.node "StatefulPartitionedCall"(%v, %x) {f = @count} -> 1 loc("count")
  %6 = graph.node "StatefulPartitionedCall"(%x, %count) {f = @check} -> 0 loc("counting")

  %7 = graph.node "While"(%other, %x, %x) {body = @step, cond = @goes_on} -> 0 loc("loop")
  %8 = graph.node "If"(%x, %other, %x) {then_branch = @swap, else_branch = @swap} -> 0 loc("choice")

  %sides:2, %9 = graph.node "Switch"(%x, %x) {} -> 2 loc("switch")
  %10 = graph.node "PartitionedCall"(%x, %sides#1) {f = @inner} -> 0 loc("guarded")

  %11 = graph.node "StatefulPartitionedCall"(%x) {f = @draw} -> 0 loc("draw")
  %12 = graph.node "StatefulPartitionedCall"(%x) {f = @draw} -> 0 loc("draw_again")
  graph.return ()
}
graph.func @outer {
^bb0(%x: !graph.tensor, %other: !graph.tensor, %v: !graph.tensor):
  %y, %0 = graph.node "Identity"(%pair#0) after(%done) {} -> 1 loc("y")
  %pair:2, %1 = graph.node "inner"(%x, %other) {} -> 2 loc("inner")
  %weights, %read = graph.node "ReadVariableOp"(%v) {} -> 1 loc("read")
  %z, %2 = graph.node "Mul"(%pair#1, %weights) {} -> 1 loc("z")
  %done = graph.node "NoOp"() after(%read) {} -> 0 loc("done")
  %3 = graph.node "Cos"(%x) {} -> 0 loc("taken")
  graph.return (%y, %z) after(%read)
}
graph.func @inner {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %negated, %0 = graph.node "Neg"(%a) {T = f32} -> 1 loc("negated")
  %odd, %1 = graph.node "Unknown"(%b) {T = f32} -> 1 loc("odd")
  graph.return (%negated, %odd)
}
graph.func @count {
^bb0(%v: !graph.tensor, %x: !graph.tensor):
  %added = graph.node "AssignAddVariableOp"(%v, %x) {} -> 0 loc("add")
  %odd, %0 = graph.node "Unknown"(%x) {} -> 1 loc("odd")
  graph.return (%odd) after(%added)
}
graph.func @check {
^bb0(%x: !graph.tensor, %ignored: !graph.tensor):
  %checked = graph.node "Assert"(%x) {} -> 0 loc("assert")
  graph.return () after(%checked)
}
graph.func @step {
^bb0(%a: !graph.tensor, %b: !graph.tensor, %c: !graph.tensor):
  %odd, %0 = graph.node "Unknown"(%a, %b) {} -> 1 loc("odd")
  %product, %1 = graph.node "Mul"(%b, %c) {} -> 1 loc("product")
  %negated, %2 = graph.node "Neg"(%c) {} -> 1 loc("negated")
  graph.return (%odd, %product, %negated)
}
graph.func @goes_on {
^bb0(%a: !graph.tensor, %b: !graph.tensor, %c: !graph.tensor):
  graph.return (%b)
}
graph.func @swap {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %odd, %0 = graph.node "Unknown"(%a) {} -> 1 loc("odd")
  graph.return (%odd, %b)
}
graph.func @draw {
^bb0(%shape: !graph.tensor):
  %numbers, %0 = graph.node "RandomUniform"(%shape) {seed = 3} -> 1 loc("numbers")
  graph.return (%numbers)
}
