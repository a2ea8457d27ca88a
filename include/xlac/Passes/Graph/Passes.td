//===- Passes.td - Passes on TensorFlow's graph ---------------------------===//

#ifndef XLAC_PASSES_GRAPH_PASSES_TD
#define XLAC_PASSES_GRAPH_PASSES_TD

include "mlir/Pass/PassBase.td"

def PrunePass : Pass<"prune", "::mlir::ModuleOp"> {
  let summary = "Choose feeds and fetches, and keep the nodes between them";
  let description = [{
    Expects a module as it is imported. The graph and its functions may hold
    unknown ops and malformed nodes where no fetch needs them. The keys of
    `@main`'s signature name tensors, and are the default feeds and fetches.

    Afterwards `@main` has an argument of static type for each feed and a result
    for each fetch, even one that is unused or repeated, and each constant is a
    `Const` node. Every node and function that is left is needed, and no node
    has an output beyond its last used one. Nodes are in dependency order, apart
    from the edges out of `NextIteration`. `@main` has been through
    `fold-branches`, since that decides which placeholders are needed.

    The calls of `@main` are opened, nested ones too: a function's nodes join the
    graph as `call/node`, which is how options name them, and the call becomes
    an `IdentityN`. Of that, and of an `If`, a `Case` or a `While`, only the
    results that are used and the effects are needed. Each other input or result
    is a `Const` of the type `DT_INVALID`.

    A variable that has a first value takes it as its one input: what a
    SavedModel's init op leaves in it, or else a `Const` node from the
    checkpoint that `@main` names, or else the value that its initialiser
    assigns. The first and the last kind are marked for `check-variables`,
    unless `@main` has `graph.initialize_variables`. A `VarHandleOp` that is
    fixed takes that constant, and the reads of one that is fed take the feed.

    With `fetch=y`:

    ```mlir
    graph.func @main {
      %y, %1 = graph.node "Neg"(%x) {} -> 1 loc("y")
      %2 = graph.node "Print"(%y) {} -> 0 loc("log")
      %x, %0 = graph.node "Placeholder"()
          {dtype = f32, shape = #graph.shape<[2]>} -> 1 loc("x")
      graph.return ()
    }
    ```

    becomes

    ```mlir
    graph.func @main attributes
        {feed_types = [tensor<2xf32>], feeds = ["x"], fetches = ["y"]} {
    ^bb0(%x: !graph.tensor):
      %y, %1 = graph.node "Neg"(%x) {} -> 1 loc("y")
      graph.return (%y)
    }
    ```
  }];
  let options = [
    ListOption<"feeds", "feed", "std::string", "Inputs, as xlac's --feed">,
    ListOption<"fetches", "fetch", "std::string", "Outputs, as xlac's --fetch">,
    ListOption<"constants", "const", "std::string",
               "Fixed tensors, as xlac's --const">,
  ];
}

def DropMessagesPass : Pass<"drop-messages", "::mlir::ModuleOp"> {
  let summary = "Remove the nodes that only compose text to print";
  let description = [{
    Expects a pruned module, and leaves one. Afterwards an `Assert` has no input
    but its condition, and keeps its constant text in `_message`. `Print` is an
    `Identity` and `PrintV2` a `NoOp`.

    ```mlir
    %c = graph.node "Assert"(%ok, %text, %x) {} -> 0
    ```

    becomes

    ```mlir
    %c = graph.node "Assert"(%ok) {_message = "x is negative"} -> 0
    ```
  }];
}

def FoldBranchesPass : Pass<"fold-branches", "::mlir::ModuleOp"> {
  let summary = "Remove the branches that a constant predicate never takes";
  let description = [{
    Expects a pruned module, and leaves one. A predicate is constant if it
    follows from scalar constants and unfed defaults by logic and comparison.

    A `Switch` on one, and a `Merge` with one live input left, become `Identity`
    nodes. The taken branch of an `If` or a `Case` is inlined, and so is a
    function that is passed a constant bool. A dead fetch is an error.

    ```mlir
    %f, %t, %0 = graph.node "Switch"(%x, %false) {} -> 2
    %u, %1 = graph.node "Dropout"(%t) {} -> 1
    %y, %2 = graph.node "Merge"(%f, %u) {} -> 1
    ```

    becomes

    ```mlir
    %f, %0 = graph.node "Identity"(%x) after(%falseRan) {} -> 1
    %y, %2 = graph.node "Identity"(%f) {} -> 1
    ```
  }];
}

def ResolveCallsPass : Pass<"resolve-calls", "::mlir::ModuleOp"> {
  let summary = "Make every call explicit, and refuse recursion";
  let description = [{
    Expects a pruned module. Afterwards no node has the name of a function as
    its op, and no function reaches itself.

    ```mlir
    %y, %0 = graph.node "twice"(%x) {} -> 1
    ```

    becomes

    ```mlir
    %y, %0 = graph.node "StatefulPartitionedCall"(%x) {f = @twice} -> 1
    ```
  }];
}

def CheckVariablesPass : Pass<"check-variables", "::mlir::ModuleOp"> {
  let summary = "Refuse a model that would run on untrained weights";
  let description = [{
    Expects a module after `resolve-calls`, and removes the marks that `prune`
    puts on variables without a saved value. Such a variable may start from its
    initialiser only if the model writes it, and from an initialiser or an init
    op only if that draws no random numbers. One error names all others:

    ```
    there is no saved value for the variables 'kernel', 'bias', so the model ...
    ```
  }];
}

def FunctionalizePass : Pass<"functionalize", "::mlir::ModuleOp"> {
  let summary = "Turn TF1 control flow into If, Case and While nodes";
  let description = [{
    Expects a module after `fold-branches`. Afterwards no function has a
    `Switch`, `_SwitchN`, `Merge`, `Enter`, `Exit`, `LoopCond` or
    `NextIteration`, or a `Ref` form of one, and each is in dependency order.

    A loop's invariants follow its variables, and its body returns them
    unchanged. A control edge from outside goes to the new node. Each `Merge` of
    a conditional and each `Exit` leaves an `Identity` with its name. Control
    flow that is not properly nested, and a result that is not always live, are
    errors.

    ```mlir
    %f, %t, %0 = graph.node "Switch"(%x, %p) {} -> 2
    %n, %1 = graph.node "Neg"(%t) {} -> 1
    %y, %2 = graph.node "Merge"(%f, %n) {} -> 1 loc("y")
    ```

    becomes, with `Neg` in `@"y/then"`,

    ```mlir
    %r, %0 = graph.node "If"(%p, %x)
        {else_branch = @"y/else", then_branch = @"y/then"} -> 1
    %y, %1 = graph.node "Identity"(%r) {} -> 1 loc("y")
    ```
  }];
}

def ClusterPass : Pass<"cluster", "::mlir::ModuleOp"> {
  let summary = "Check that all nodes can be compiled together";
  let description = [{
    Expects a pruned module, and leaves it unchanged. Afterwards every node, in
    any function, has an op that legalization knows, so `@main` is one cluster.
    Otherwise one error lists all other ops:

    ```
    unsupported ops: DecodeJpeg (1 node, 'decode'), Foo (2 nodes, such as 'a')
    ```

    If one of them has a shape that depends on data, as `Where` does, an error
    before that says so and names the last tensors that can be fetched. For
    a node with `_XlaMustCompile`, another gives the calls that lead to the op.
    Notes give the options that compile the parts before and after the ops.
  }];
}

def ExplainClustersPass : Pass<"explain-clusters", "::mlir::ModuleOp"> {
  let summary = "Print the clusters of a graph, and why they end where they do";
  let description = [{
    Expects a pruned module, and leaves it unchanged. It prints what
    `Clustering.h` finds:

    ```
    cluster 0: a
    cluster 1: c
    outside b: Foo is not supported
    between a and c: a path between them runs through 'b'
    ```
  }];
  let options = [
    Option<"minSize", "min-size", "int64_t", "1", "The fewest nodes in a cluster">
  ];
}

#endif // XLAC_PASSES_GRAPH_PASSES_TD
