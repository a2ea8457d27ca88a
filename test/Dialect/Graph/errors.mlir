// RUN: xlac-opt %s --split-input-file --verify-diagnostics

graph.func @main {
  // expected-error @+1 {{must be in a @main that has its fetches}}
  graph.launch @cluster()
  graph.return ()
}
graph.func @cluster attributes {feeds = [], feed_types = [], fetches = []} {
  graph.return ()
}

// -----

graph.func @other attributes {feeds = [], feed_types = [], fetches = []} {
  // expected-error @+1 {{must be in a @main that has its fetches}}
  graph.launch @cluster()
  graph.return ()
}
graph.func @cluster attributes {feeds = [], feed_types = [], fetches = []} {
  graph.return ()
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  // expected-error @+1 {{has 1 output type(s) for 0 tensor(s)}}
  graph.launch @cluster() {output_types = [none]}
  graph.return ()
}
graph.func @cluster attributes {feeds = [], feed_types = [], fetches = []} {
  graph.return ()
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  // expected-error @+1 {{needs a cluster, but @cluster is not}}
  graph.launch @cluster()
  graph.return ()
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  // expected-error @+1 {{needs a cluster, but @cluster is not}}
  graph.launch @cluster()
  graph.return ()
}
graph.func @cluster {
  graph.return ()
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  // expected-error @+1 {{needs a cluster, but @main is not}}
  graph.launch @main()
  graph.return ()
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  // expected-error @+1 {{has 0 input(s), so @cluster must have as many}}
  graph.launch @cluster()
  graph.return ()
}
graph.func @cluster attributes {feeds = [], feed_types = [], fetches = []} {
^bb0(%x: !graph.tensor):
  graph.return ()
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  // expected-error @+1 {{must have a result for each operand that @cluster returns}}
  %0 = graph.launch @cluster() -> (!graph.control)
  graph.return ()
}
graph.func @cluster attributes {feeds = [], feed_types = [], fetches = []} {
  graph.return ()
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  // expected-error @+1 {{a fetch for each tensor}}
  graph.launch @cluster()
  graph.return ()
}
graph.func @cluster attributes {feeds = [], feed_types = [], fetches = ["y"]} {
  graph.return ()
}

// -----

graph.func @main {
  // expected-error @+1 {{has the unknown attribute "graph.outsid"}}
  %0 = graph.node "Foo"() {} -> 0 {graph.outsid = "why"}
  graph.return ()
}

// -----

graph.func @main {
  // expected-error @+1 {{needs a builtin.string for "graph.outside", but has unit}}
  %0 = graph.node "Foo"() {} -> 0 {graph.outside}
  graph.return ()
}

// -----

graph.func @main {
  // expected-error @+1 {{cannot have the attribute "graph.checkpoint"}}
  %0 = graph.node "Foo"() {} -> 0 {graph.checkpoint = "prefix"}
  graph.return ()
}
