//===- Passes.td - Keeping the values of weights out of the code ----------===//

#ifndef XLAC_PASSES_EXTERNAL_PASSES_TD
#define XLAC_PASSES_EXTERNAL_PASSES_TD

include "mlir/Pass/PassBase.td"

def HideWeightsPass : Pass<"hide-weights", "::mlir::ModuleOp"> {
  let summary = "Keep simplification from seeing the values of small weights";
  let description = [{
    Expects core ops as `legalize` leaves them, with the marks that
    ExternalWeights.h describes. A module without any is left alone.

    Simplification drops a bias of zeros, writes a scalar into the kernel and
    merges two equal vectors, and the code then serves no other values. So each
    scalar, vector or small matrix among the weights becomes a variable that
    nothing assigns. A larger weight stays a constant, which is to be transposed
    and packed, but becomes a blob. Its views get marks too.

    Variables would keep `find-independent-rows` from its proof, so that runs
    here, while the weights are still constants.

    ```mlir
    %bias = core.constant dense<0.0> : tensor<4xf32> loc(fused<"b">["b"])
    ```

    becomes:

    ```mlir
    %bias = core.variable 0 dense_resource<blob> : tensor<4xf32> loc(fused<"b">["b"])
    ```
  }];
  let dependentDialects = ["::xlac::core::CoreDialect"];
  let statistics = [
    Statistic<"numHidden", "num-hidden", "Weights that became variables">
  ];
}

def RevealWeightsPass : Pass<"reveal-weights", "::mlir::ModuleOp"> {
  let summary = "Turn hidden weights back into constants, and fold on them";
  let description = [{
    Expects a module that has been through `hide-weights` and simplification.
    Each variable with a weight's mark becomes a constant again. Ops that read
    only weights and other constants are computed, unless the result would take
    more bytes than those do. What is folded depends on types alone, and every
    result is a blob with a mark.

    ```mlir
    %variance = core.variable 0 dense_resource<blob> : tensor<4xf32> loc(fused<"v">["v"])
    %scale = core.unary rsqrt %variance : tensor<4xf32> -> tensor<4xf32>
    ```

    becomes:

    ```mlir
    %scale = core.constant dense_resource<blob1> : tensor<4xf32>
    ```
  }];
  let dependentDialects = ["::xlac::core::CoreDialect"];
  let statistics = [
    Statistic<"numFolded", "num-folded", "Ops on weights that were computed">
  ];
}

#endif // XLAC_PASSES_EXTERNAL_PASSES_TD
