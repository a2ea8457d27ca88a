//===- Passes.td - From the graph dialect to the core dialect -------------===//

#ifndef XLAC_PASSES_LEGALIZE_PASSES_TD
#define XLAC_PASSES_LEGALIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

def LegalizePass : Pass<"legalize", "::mlir::ModuleOp"> {
  let summary = "Turn TensorFlow's nodes into core ops of static shape";
  let description = [{
    Expects `graph.func @main` as the graph phase leaves it; a module without one
    is left alone. Replaces all graph functions by one `func.func @main` of core
    ops, whose arguments and results carry their names in `core.name`. Launched
    clusters and called functions are lowered inline, so nodes that are in
    `@main` itself compile just as well.

    Every op has the location of its node, and constants share their weights
    with the graph. Operands that decide a shape are evaluated here and then
    dropped; nothing else is folded. Where TensorFlow raises an error at run
    time there is a `core.check`, unless constants prove that it holds. A node
    that breaks TensorFlow's rules, or has an attribute or type that its
    registration lacks, is an error at that node.

    Feeds may have sizes that come at run time, and nodes may give sizes that
    depend on data. Types then hold the bounds, and the function takes and gives
    the sizes as Ports.h describes. No result depends on any padding.

    ```mlir
    %y, %ran = graph.node "BiasAdd"(%x, %bias) {} -> 1
    ```

    becomes, for feeds of f32[2,3] and f32[3]:

    ```mlir
    %0 = core.broadcast %bias dims [1] : tensor<3xf32> -> tensor<2x3xf32>
    %1 = core.binary add %x, %0 : tensor<2x3xf32> -> tensor<2x3xf32>
    ```
  }];
  let dependentDialects = ["::xlac::core::CoreDialect"];
  let statistics = [
    Statistic<"numRestarts", "num-restarts",
              "Times that a newly found write of a variable restarted lowering">,
    Statistic<"numErased", "num-erased",
              "Ops that only decided a shape, or that nothing read">
  ];
}

def SkipRoundingsPass : Pass<"skip-roundings", "::mlir::ModuleOp"> {
  let summary = "Keep the digits that a default TensorFlow session keeps";
  let description = [{
    Expects core ops as `legalize` leaves them. A session rewrites some formulas
    before its kernels run, and models rely on the digits that this saves. The
    pass does the same on real floats, and is part of this phase so that the
    interpreter runs its results too.

    | Formula | Becomes |
    |---|---|
    | `log(softmax(x))` | `x - max(x) - log(sum(exp(x - max(x))))` |
    | `log(1 + x)` | `log1p(x)` |
    | `exp(x) - 1` | `expm1(x)` |
    | `1 / (1 / x)` | `x` |
    | `argmax(f(x))`, `argmin(f(x))` | A search in `x`, if nothing else reads `f(x)` and `f` is exp, expm1, logistic, tanh, erf, erfc or neg |

    ```mlir
    %0 = core.binary add %x, %ones : tensor<3xf32> -> tensor<3xf32>
    %1 = core.unary log %0 : tensor<3xf32> -> tensor<3xf32>
    ```

    becomes:

    ```mlir
    %1 = core.unary log1p %x : tensor<3xf32> -> tensor<3xf32>
    ```
  }];
  let dependentDialects = ["::xlac::core::CoreDialect"];
  let statistics = [
    Statistic<"numRewritten", "num-rewritten", "Formulas that were rewritten">
  ];
}

def PrintSupportedOpsPass : Pass<"print-supported-ops", "::mlir::ModuleOp"> {
  let summary = "Print the op registry";
  let description = [{
    Takes any module and leaves it unchanged. Writes the ops that `legalize`
    takes to standard output. As Markdown, they are the tables of
    docs/reference/ops.md, one for each family, with rows such as:

    ```
    | Tanh | `x: T` | `T: {float complex}` |
    ```

    As JSON, they are `{"version": 1, "ops": [...]}`. Each op has its `name`,
    `family` and `traits`, and its `inputs` and `attributes` with every set of
    types spelt out.
  }];
  let options = [
    Option<"format", "format", "std::string", [{"markdown"}],
           "markdown or json">
  ];
}

#endif // XLAC_PASSES_LEGALIZE_PASSES_TD
