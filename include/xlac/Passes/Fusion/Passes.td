//===- Passes.td - Passes that form kernels -------------------------------===//

#ifndef XLAC_PASSES_FUSION_PASSES_TD
#define XLAC_PASSES_FUSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def UseWinograd : Pass<"use-winograd", "::mlir::func::FuncOp"> {
  let summary = "Transform the filters of convolutions that gain by it";
  let description = [{
    Expects simplified core ops, and reads the module's `core.target`.

    A constant filter of f32 or f64 is replaced by its Winograd transform, if its
    convolutions have no strides, dilations or groups and are predicted to be
    clearly faster for it. The weights of the function grow by at most 45%, or
    by `free-bytes` if that is more, and the bytes go where they save the most
    time.

    A patch has two pixels along each dimension of three or five taps, because
    each pixel is then computed from its own window alone. A filter stays as it
    is if its sums could be exact, or if it has zeros or tiny taps by design.
    `core.fast_math` on the module lifts these limits, and allows two to five
    taps and larger patches, which save more multiplications.

    ```mlir
    %y = core.conv %x, %w ... : tensor<1x56x56x64xf32>, tensor<3x3x64x64xf32> ...
    // becomes
    %t = core.constant ... : tensor<4x4x64x64xf32>
    %f = core.from_winograd %t : ... -> tensor<3x3x64x64xf32>
    %y = core.conv %x, %f ...
    ```
  }];
  let options = [
    Option<"freeBytes", "free-bytes", "int64_t", "16 << 20",
           "How much the weights of any model may grow">
  ];
}

def AssignLayouts : Pass<"assign-layouts", "::mlir::func::FuncOp"> {
  let summary = "Lay out the operands of contractions for register tiles";
  let description = [{
    Expects simplified core ops, and reads the module's `core.target`.

    The right operand of each dot and convolution is cut into panels as wide as
    the register tile that suits its shape, and is read through `core.unpack`.
    Constant weights are packed here, others by ops that run with the model,
    unless each element is read only once. Of a Winograd filter, the transform
    is packed. Any other convolution's padding becomes a `core.pad`, so that its
    inner loop tests no bounds. A product of one row from relu by finite weights
    that fit the L2 cache but not L1 gets the attribute `core.skips_zeros`.

    ```mlir
    %y = core.dot %x, %w : tensor<12x8xf32>, tensor<8x32xf32> -> ...
    // becomes
    %p = core.constant ... : tensor<2x8x16xf32>
    %u = core.unpack %p batch_dims 0 groups 1 : ... -> tensor<8x32xf32>
    %y = core.dot %x, %u : ...
    ```
  }];
}

def Fuse : Pass<"fuse", "::mlir::func::FuncOp"> {
  let summary = "Group ops into kernels";
  let description = [{
    Expects core ops on tensors that are not empty. Afterwards every op but
    constants, reshapes and control flow is inside a `core.fusion` with at most
    one result.

    An op joins the kernel that reads it if that computes each of its elements
    once. Views and splats are copied into every kernel that reads them. A
    contraction, window or reduction joins the element-wise ops that follow it,
    which become its epilogue. With `explain`, a remark says why each other
    result is stored.

    ```mlir
    %y = core.fusion contraction(%x, %w, %bias) ... {
      %0 = core.dot ...
      %1 = core.broadcast ...
      %2 = core.binary add %0, %1 ...
      core.yield %2
    }
    ```
  }];
  let options = [
    Option<"explain", "explain", "bool", "false",
           "Give the reason for each result that is not fused">
  ];
}

def SplitDepth : Pass<"split-depth", "::mlir::func::FuncOp"> {
  let summary = "Share out the depth of a thin product among a GPU's blocks";
  let description = [{
    On a GPU, a product with few results and a long depth would leave most
    multiprocessors idle. It becomes a batch of products over parts of the depth,
    and their sum, which has a fixed order. A convolution with constant weights
    becomes one with a group for each part of its channels.

        dot([m, s * k], [s * k, n])  ->  sum(dot([s, m, k], [s, k, n]))
  }];
}

def FuseAttention : Pass<"fuse-attention", "::mlir::func::FuncOp"> {
  let summary = "Make one GPU kernel of two products and a softmax";
  let description = [{
    Expects the kernels of `fuse-reductions`. On a GPU, it merges a product, a
    kernel that only reduces and scales the rows of that, and a product that
    takes those rows on its left, if nothing else reads what passes between them.
    The elements are f32, a row has at most 512, and the depth of the first
    product and the columns of the second are at most 128.

    The result is a `contraction` fusion with two `core.dot` ops.
  }];
}

def SplitConcats : Pass<"split-concats", "::mlir::func::FuncOp"> {
  let summary = "Turn a concatenation of very many tensors into a tree";
  let description = [{
    A concatenation has code for each input, and LLVM's time grows with the
    square of a function. Afterwards none has more than `max-inputs`. The nodes
    of the tree have a quarter as many, and are mostly equal kernels.

        concat(%a, %b, ..., %z)  ->  concat(concat(%a, %b), ..., concat(%y, %z))
  }];
  let options = [
    Option<"maxInputs", "max-inputs", "unsigned", "256",
           "The most inputs that a concatenation keeps">
  ];
}

def LiftConstants : Pass<"lift-constants", "::mlir::func::FuncOp"> {
  let summary = "Let kernels that differ only in constants share their code";
  let description = [{
    Expects the kernels that `fuse` makes. Where at least `min-variants` loops or
    concatenations differ in nothing but their splats, each splat that varies
    becomes a scalar input. The kernels are then equal, and compiled once. On a
    GPU it takes kernels of any kind, such as the rounds of an unrolled loop.

    ```mlir
    %0 = core.fusion loop(%x) { ... core.constant dense<2.0> ... }
    // becomes
    %c = core.constant dense<2.0> : tensor<f32>
    %0 = core.fusion loop(%x, %c) { ... core.broadcast ... }
    ```
  }];
  let options = [
    Option<"minVariants", "min-variants", "unsigned", "32",
           "The fewest different kernels that are worth sharing">
  ];
}

def FuseReductions : Pass<"fuse-reductions", "::mlir::func::FuncOp"> {
  let summary = "Merge reductions with their neighbours, and with each other";
  let description = [{
    Expects the kernels that `fuse` makes, and never forms a cycle.

    First it merges loops and reductions of one form that work on the same
    rows: a producer or a consumer with a reduction, siblings that read the same
    tensor, and chains such as softmax, whose later parts need the results of
    the earlier ones only for their own row. A reduction that is long enough to
    be split takes only siblings and an epilogue. With `explain`, a remark gives
    the reason for each merge that is refused. On a GPU it also merges a loop with
    one of the same size whose result it reads in order, to save a launch.

    Then it packs reductions that are equally far from the inputs, and so are
    independent, into one `multi` fusion, whatever their number and shapes. Loops
    join them if their results are small, or are results of the block.

    ```mlir
    %a = core.fusion reduction(%x) ...
    %b = core.fusion reduction(%y) ...
    // becomes
    %r:2 = core.fusion multi(%x, %y) ...
    ```
  }];
  let options = [
    Option<"explain", "explain", "bool", "false",
           "Give the reason for each merge that is refused">
  ];
}

def ParallelizeReductions
    : Pass<"parallelize-reductions", "::mlir::func::FuncOp"> {
  let summary = "Give independent reductions their own tasks or blocks";
  let description = [{
    Splits each `multi` fusion into groups, with union-find. Outputs that share
    a computed value belong together, and so do reductions of one form that read
    the same input; constants, scalars and views unite nothing. The groups
    become a `core.parallel`.

    A long reduction with few results is split at compile time into a reduction
    of chunks and a reduction of their results, in a second kernel, so that it
    has work for many cores and its result does not depend on their number. The
    sizes come from the module's `core.target`.

    ```mlir
    %r:2 = core.fusion multi(%x, %y) ...
    // becomes
    %r:2 = core.parallel(%x, %y) ... {
      %a = core.fusion reduction(%arg0) ...
      %b = core.fusion reduction(%arg1) ...
      core.yield %a, %b
    }
    ```
  }];
}

def SequenceReductions : Pass<"sequence-reductions", "::mlir::func::FuncOp"> {
  let summary = "Run the groups of remaining multi fusions one after another";
  let description = [{
    Turns each `multi` fusion into a `core.parallel sequential` of the same
    groups that `parallelize-reductions` would find. There are none left unless
    that pass is disabled.
  }];
}

#endif // XLAC_PASSES_FUSION_PASSES_TD
