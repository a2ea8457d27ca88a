// RUN: xlac-opt %s --blank-unreadable-functions | FileCheck %s

// CHECK:      graph.func @main
// CHECK-NEXT:   graph.defect = "only an error if it is needed"
graph.func @main {
  %0 = graph.node "Foo"() {} -> 0 {graph.defect = "only an error if it is needed"}
  graph.return ()
}

// CHECK:      graph.func @whole {
// CHECK-NEXT:   %[[RAN:.*]] = graph.node "(unreadable)"()
// CHECK-NEXT:   graph.return() after(%[[RAN]])
graph.func @whole attributes {graph.defect = "it is generic"} {
  graph.return ()
}

// CHECK:      graph.func @one_node {
// CHECK-NEXT:   graph.node "(unreadable)"()
graph.func @one_node {
  %0 = graph.node "Foo"() {} -> 0 {graph.defect = "bad input"}
  graph.return () after(%0)
}

// CHECK:      graph.func @sound {
// CHECK-NEXT:   graph.node "Foo"()
graph.func @sound {
  %0 = graph.node "Foo"() {} -> 0
  graph.return () after(%0)
}
