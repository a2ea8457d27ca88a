//===- Passes.td - Passes on TensorFlow's graph ---------------------------===//

#ifndef XLAC_PASSES_GRAPH_PASSES_TD
#define XLAC_PASSES_GRAPH_PASSES_TD

include "mlir/Pass/PassBase.td"

def ReadStableHloPass : Pass<"read-stablehlo", "::mlir::ModuleOp"> {
  let summary = "Turn the program of each XlaCallModule node into functions";
  let description = [{
    Expects a module as it is imported. Afterwards each `XlaCallModule` is a call
    of the function `f`. That and the other new functions have a node for each
    op of the program, under the name in the op's location. Each region becomes
    a function too. Of several platforms, only the CPU's branches are kept.

    A node whose program cannot be read has the reason in `unreadable` instead,
    which is an error only if the node is to be compiled.

    ```mlir
    %y, %0 = graph.node "XlaCallModule"(%x) {module = "...", version = 9} -> 1
    ```

    becomes

    ```mlir
    %y, %0 = graph.node "XlaCallModule"(%x) {f = @module1.main.0} -> 1
    ...
    graph.func @module1.main.0 {
    ^bb0(%arg0: !graph.tensor):
      %x, %0 = graph.node "EnsureShape"(%arg0) {T = f32, ...} -> 1 loc("x")
      %y, %1 = graph.node "stablehlo.tanh"(%x) {...} -> 1 loc("jit(f)/tanh")
      graph.return (%y)
    }
    ```
  }];
}

// The next four passes together are the pipeline `prune`, which takes the
// options of `select-tensors`. A module that has been through them is *pruned*.

def SelectTensorsPass : Pass<"select-tensors", "::mlir::ModuleOp"> {
  let summary = "Choose the feeds, the fetches and the fixed tensors";
  let description = [{
    Expects a module as it is imported. The keys of `@main`'s signature name
    tensors, and are the default feeds and fetches.

    Afterwards `@main` has an argument of static type for each feed and a result
    for each fetch, even one that is unused or repeated, and each fixed tensor is
    a `Const` node. A `VarHandleOp` that is fed or fixed takes that value as its
    input. No node is removed.

    A feed with ranges has the type of its greatest sizes, and `core.sizes` and
    `core.feed_axes` on `@main` hold the ranges. One that a placeholder fixes is
    narrowed to that size. The module gets `core.bound` and `core.node_bounds`.

    The calls that the fetches need are opened, nested ones too: a function's
    nodes join the graph as `call/node`, which is how options name them, and the
    call becomes an `IdentityN`. With `partition`, calls stay closed and a feed
    may keep an unknown shape.

    With `feed=x fetch=y`:

    ```mlir
    graph.func @main {
      %y, %1 = graph.node "Neg"(%x) {} -> 1 loc("y")
      %x, %0 = graph.node "Placeholder"()
          {dtype = f32, shape = #graph.shape<[2]>} -> 1 loc("x")
      graph.return ()
    }
    ```

    becomes

    ```mlir
    graph.func @main attributes
        {feed_types = [tensor<2xf32>], feeds = ["x"], fetches = ["y"]} {
    ^bb0(%fed: !graph.tensor):
      %y, %1 = graph.node "Neg"(%fed) {} -> 1 loc("y")
      %x, %0 = graph.node "Placeholder"()
          {dtype = f32, shape = #graph.shape<[2]>} -> 1 loc("x")
      graph.return (%y)
    }
    ```
  }];
  let options = [
    ListOption<"feeds", "feed", "std::string", "Inputs, as xlac's --feed">,
    ListOption<"fetches", "fetch", "std::string", "Outputs, as xlac's --fetch">,
    ListOption<"constants", "const", "std::string",
               "Fixed tensors, as xlac's --const">,
    ListOption<"sizes", "size", "std::string", "Named sizes, as xlac's --size">,
    ListOption<"bounds", "bound", "std::string",
               "Bounds of sizes, as xlac's --bound">,
    Option<"partition", "partition", "bool", "false",
           "TensorFlow runs some of the graph">,
  ];
  let dependentDialects = ["::xlac::core::CoreDialect"];
}

def LoadTablesPass : Pass<"load-tables", "::mlir::ModuleOp"> {
  let summary = "Give each lookup table that the fetches need its contents";
  let description = [{
    Expects a module after `select-tensors`; a partition leaves this pass out.
    Afterwards a needed table, in any function, takes keys and values as further
    inputs: those in the checkpoint, and then those that the init op or another
    node puts into it. A vocabulary file becomes two `Const` nodes, and the
    module lists it in `graph.vocabularies`. Each insertion adds a pair.

    A table that cannot be filled gets the reason in `_unfilled`. That is an
    error only if it reaches legalization.

    ```mlir
    %t, %0 = graph.node "HashTableV2"() {} -> 1
    %1 = graph.node "LookupTableImportV2"(%t, %keys, %values) {} -> 0
    ```

    gives the table copies of the two constants:

    ```mlir
    %t, %0 = graph.node "HashTableV2"(%sameKeys, %sameValues) {} -> 1
    ```
  }];
}

def LoadVariablesPass : Pass<"load-variables", "::mlir::ModuleOp"> {
  let summary = "Give each variable that the fetches need its first value";
  let description = [{
    Expects a module after `select-tensors`. Afterwards a needed variable that
    has a first value takes it as its one input: what a SavedModel's init op
    leaves in it, or else a `Const` node from the checkpoint that `@main` names,
    or else the value that its initialiser assigns. The first and the last kind
    are marked for `check-variables`, unless `@main` has
    `graph.initialize_variables`.

    ```mlir
    %v, %0 = graph.node "VarHandleOp"() {} -> 1 loc("v")
    %1 = graph.node "AssignVariableOp"(%v, %zero) {} -> 0 loc("v/Assign")
    ```

    gives the variable its initialiser:

    ```mlir
    %v, %0 = graph.node "VarHandleOp"(%zero) {} -> 1
        {graph.unsaved = "initializer"} loc("v")
    ```
  }];
  let options = [
    Option<"partition", "partition", "bool", "false",
           "Load a variable even if only an unused result of a call reads it">,
  ];
}

def RemoveUnneededPass : Pass<"remove-unneeded", "::mlir::ModuleOp"> {
  let summary = "Keep only the nodes and functions that the fetches need";
  let description = [{
    Expects a module after `load-variables`. The graph and its functions may
    hold unknown ops and malformed nodes where no fetch needs them.

    Afterwards every node and function that is left is needed, and no node has
    an output beyond its last used one. Nodes are in dependency order, apart
    from the edges out of `NextIteration`. A placeholder that is needed has
    become a feed, and the reads of a variable that is fed take the feed.

    `@main` has been through `fold-branches`, since that decides which
    placeholders are needed. Of an opened call, an `If`, a `Case` or a `While`,
    only the results that are used and the effects are needed. Each other input
    or result is a `Const` of the type `DT_INVALID`.

    ```mlir
    %2 = graph.node "Print"(%y) {} -> 0 loc("log")
    %y, %1 = graph.node "Neg"(%x) {} -> 1 loc("y")
    graph.return (%y)
    ```

    becomes

    ```mlir
    %y, %1 = graph.node "Neg"(%x) {} -> 1 loc("y")
    graph.return (%y)
    ```
  }];
  let options = [
    Option<"addsFeeds", "add-feeds", "bool", "true",
           "Feed the needed placeholders, which are otherwise errors">,
    Option<"partition", "partition", "bool", "false",
           "Keep calls and branches whole, as TensorFlow may run them">,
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
    Expects a module after `resolve-calls`, and removes the marks that
    `load-variables` puts on variables without a saved value. Such a variable may
    start from its initialiser only if the model writes it, and from an
    initialiser or an init op only if that draws no random numbers. One error
    names all others:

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

def BlankUnreadableFunctionsPass
    : Pass<"blank-unreadable-functions", "::mlir::ModuleOp"> {
  let summary = "Leave to TensorFlow the functions that could not be read";
  let description = [{
    Expects a module as it is imported. TensorFlow may well run a function that
    the importer cannot read, so a partition does not refuse it. Afterwards no
    function of the library has a defect. One that had consists of a node that
    no cluster takes.

    ```mlir
    graph.func @f attributes {graph.defect = "it returns nothing for 'y'"} {
      graph.return ()
    }
    ```

    becomes

    ```mlir
    graph.func @f {
      %0 = graph.node "(unreadable)"() {} -> 0 loc("f")
      graph.return () after(%0)
    }
    ```
  }];
}

def PreparePartitionPass : Pass<"prepare-partition", "::mlir::ModuleOp"> {
  let summary = "Make the graph one that a GraphDef can hold again";
  let description = [{
    Expects a module after `prune=partition` and `resolve-calls`. It refuses an
    untrained model as `check-variables` does, and a node that is both fed and
    needed.

    Afterwards the first value of each variable is a `Const` node. After its
    fetches, `@main` also returns the earlier outputs of each fetched node,
    without which a later one could not keep its name.

    ```mlir
    %first, %0 = graph.node "Neg"(%one) {} -> 1
    %v, %1 = graph.node "VarHandleOp"(%first) {} -> 1
    ```

    becomes

    ```mlir
    %first, %0 = graph.node "Const"() {value = dense<-1.0> : tensor<f32>} -> 1
    %v, %1 = graph.node "VarHandleOp"(%first) {} -> 1
    ```
  }];
  let dependentDialects = ["::xlac::core::CoreDialect",
                           "::mlir::func::FuncDialect"];
}

#endif // XLAC_PASSES_GRAPH_PASSES_TD
