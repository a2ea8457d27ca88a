//===- Passes.td - Passes that all back ends share ------------------------===//

#ifndef XLAC_BACKENDS_COMMON_PASSES_TD
#define XLAC_BACKENDS_COMMON_PASSES_TD

include "mlir/Pass/PassBase.td"

def OutlineKernels : Pass<"outline-kernels", "::mlir::ModuleOp"> {
  let summary = "Give each distinct kernel a function of its own";
  let description = [{
    Expects a module that has been through the schedule phase. Afterwards the
    module holds only the functions `@kernel0`, `@kernel1` and so on, in the
    order in which `@main` first runs them. Each has one `core.fusion` or
    `core.parallel`. Kernels that differ only in their buffers, locations and
    messages share a function. `@main` is dropped, because a back end makes
    tables of it and no code.

    ```mlir
    func.func @main(%x: tensor<8xf32>, %y: tensor<8xf32>) -> ... {
      %0 = core.fusion loop(%x) { ... core.unary exp ... }
      %1 = core.fusion loop(%y) { ... core.unary exp ... }
    // becomes
    func.func @kernel0(%x: tensor<8xf32>) -> tensor<8xf32> {
      %0 = core.fusion loop(%x) { ... core.unary exp ... }
    ```
  }];
  let statistics = [
    Statistic<"numKernels", "num-kernels", "Distinct kernels">,
    Statistic<"numDuplicates", "num-duplicates",
              "Kernels that use the function of an earlier one">,
  ];
}

#endif // XLAC_BACKENDS_COMMON_PASSES_TD
