//===- Passes.td - The CUDA back end's passes -----------------------------===//

#ifndef XLAC_BACKENDS_CUDA_PASSES_TD
#define XLAC_BACKENDS_CUDA_PASSES_TD

include "mlir/Pass/PassBase.td"

def UnrollLoops : Pass<"unroll-loops", "::mlir::ModuleOp"> {
  let summary = "Repeat the body of a loop whose trip count is known";
  let description = [{
    Expects simplified core ops. Replaces each `core.while` by a copy of its body
    for each iteration, inner loops first, as long as all copies stay within
    `max-ops`, and folds constants. Counters, their checks and the copies between
    iterations then need no launches, and a list whose rows are all written
    becomes one concatenation.

        core.while(%true, %zero, %x) { %y = core.dot %x, %w ... }

    becomes

        %y = core.dot %x, %w  %z = core.dot %y, %w ...
  }];
  let options = [
    Option<"maxOps", "max-ops", "int64_t", "16384",
           "The most ops that the loops of a model may become">
  ];
  let statistics = [Statistic<"numLoops", "num-loops", "Loops unrolled">];
}

def SplitDepth : Pass<"split-depth", "::mlir::func::FuncOp"> {
  let summary = "Share out the depth of a thin product among blocks";
  let description = [{
    Expects simplified core ops, and reads the module's target.

    A product with few results and a long depth would leave most multiprocessors
    idle. It becomes a batch of products over parts of the depth, and their sum,
    which has a fixed order. A convolution with constant weights becomes one with
    a group for each part of its channels.

        dot([m, s * k], [s * k, n])  ->  sum(dot([s, m, k], [s, k, n]))
  }];
  let statistics = [Statistic<"numSplit", "num-split", "Contractions split">];
}

def FuseAttention : Pass<"fuse-attention", "::mlir::func::FuncOp"> {
  let summary = "Make one kernel of two products and a softmax";
  let description = [{
    Expects the kernels of `fuse-reductions`. It merges a product, a kernel that
    only reduces and scales the rows of that, and a product that takes those rows
    on its left, if nothing else reads what passes between them. The elements are
    f32, a row has at most 512, and the depth of the first product and the
    columns of the second are at most 128.

    ```mlir
    %scores = core.fusion contraction(%q, %k) ...
    %weights = core.fusion reduction(%scores) ...
    %y = core.fusion contraction(%weights, %v) ...
    // becomes one fusion with two `core.dot` ops
    %y = core.fusion contraction(%q, %k, %v) ...
    ```
  }];
  let statistics = [
    Statistic<"numFused", "num-fused", "Attention kernels formed">
  ];
}

#endif // XLAC_BACKENDS_CUDA_PASSES_TD
