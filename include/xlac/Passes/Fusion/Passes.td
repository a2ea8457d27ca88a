//===- Passes.td - Passes that form kernels -------------------------------===//

#ifndef XLAC_PASSES_FUSION_PASSES_TD
#define XLAC_PASSES_FUSION_PASSES_TD

include "mlir/Pass/PassBase.td"

// The fields of `ChunkOptions`. `fuse-reductions` needs the same values as
// `parallelize-reductions`, to foresee which reductions that will split.
defvar chunkOptions = [
  Option<"chunkElements", "chunk-elements", "int64_t",
         "::xlac::ChunkOptions().chunkElements",
         "The elements in a chunk of a split reduction">,
  Option<"chunkRows", "chunk-rows", "int64_t",
         "::xlac::ChunkOptions().chunkRows",
         "The fewest rows in a chunk of a reduction down columns">,
  Option<"enoughRows", "enough-rows", "int64_t",
         "::xlac::ChunkOptions().enoughRows",
         "The results with which a reduction along rows has enough parallel work">,
  Option<"enoughColumns", "enough-columns", "int64_t",
         "::xlac::ChunkOptions().enoughColumns",
         "The results with which a reduction down columns has enough parallel work">
];

def MakePortsDense : Pass<"make-ports-dense", "::mlir::func::FuncOp"> {
  let summary = "Take and give tensors as they are in the caller's memory";
  let description = [{
    Expects the entry function as `simplify` leaves it, where an input or output
    with sizes that come at run time is padded like any other tensor. Afterwards
    it has `core.dense_ports`. Only a `spread` reads such an input, and each such
    output is written by a `compact` of its own, so nothing touches a byte past
    the elements of a run. No later pass may merge these ops or look through
    them.

    ```mlir
    return %x : tensor<9x3xf32>
    // becomes
    %0 = core.spread %x sizes (%n) axis 0 ...
    %1 = core.compact %0 sizes (%n) axis 0 ...
    return %1 : tensor<9x3xf32>
    ```
  }];
}

def Fuse : Pass<"fuse", "::mlir::func::FuncOp"> {
  let summary = "Group ops into kernels";
  let description = [{
    Expects core ops on tensors that are not empty. Afterwards every op but
    constants, reshapes, trims and control flow is inside a `core.fusion` with at
    most one result. A trim stays outside only where no kernel reads it.

    An op joins the kernel that reads it if that computes each of its elements
    once. Views, splats, masks, trims and the ops that widen weights are copied
    into every kernel that reads them, and their sizes are inputs of that kernel.
    A contraction, window or reduction joins the element-wise ops that follow it,
    which become its epilogue. A gather of rows joins the gathers that pick
    columns from it. A small part of a tensor is stored before that tensor is
    updated, so that the update can work in place. With `explain`, a remark says
    why each other result is stored.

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
  let statistics = [
    Statistic<"numKernels", "num-kernels",
              "The kernels that were formed">
  ];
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
    becomes a scalar input. The kernels are then equal, and compiled once. With
    `all-kinds` it takes kernels of any kind, such as those that the iterations
    of an unrolled loop repeat.

    ```mlir
    %0 = core.fusion loop(%x) { ... core.constant dense<2.0> ... }
    // becomes
    %c = core.constant dense<2.0> : tensor<f32>
    %0 = core.fusion loop(%x, %c) { ... core.broadcast ... }
    ```
  }];
  let options = [
    Option<"minVariants", "min-variants", "unsigned", "32",
           "The fewest different kernels that are worth sharing">,
    Option<"allKinds", "all-kinds", "bool", "false",
           "Take contractions, reductions and all other kernels too">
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
    the reason for each merge that is refused. With `merge-loops` it also merges
    a loop with one of the same size whose result it reads in order, which pays
    where it is costly to start a kernel.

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
           "Give the reason for each merge that is refused">,
    Option<"mergeLoops", "merge-loops", "bool", "false",
           "Merge a loop with the loop whose result it reads in order">
  ] # chunkOptions;
  let statistics = [
    Statistic<"numMerges", "num-merges",
              "The merges of two kernels into one">,
    Statistic<"numPacked", "num-packed",
              "The kernels that were packed into multi fusions">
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
    options give the sizes.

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
  let options = chunkOptions;
}

def SequenceReductions : Pass<"sequence-reductions", "::mlir::func::FuncOp"> {
  let summary = "Run the groups of remaining multi fusions one after another";
  let description = [{
    Turns each `multi` fusion into a `core.parallel sequential` of the same
    groups that `parallelize-reductions` would find. There are none left unless
    that pass is disabled.
  }];
}

def LimitExtents : Pass<"limit-extents", "::mlir::func::FuncOp"> {
  let summary = "Tell each kernel which part of its results a run needs";
  let description = [{
    Expects kernels in their final form. It follows masks, trims and compactions
    backwards to the kernels that write their inputs, also through windows,
    branches and loops. It follows spreads and trims forwards, since what is
    computed from padding is padding. Then it puts a trim on each result of which
    only a part is needed, and gives the kernel the sizes as further inputs.

    A kernel gets only sizes that can be computed before it, and the kernels that
    compute them move up. Tensors of strings are left whole. A back end may
    ignore the trims.

    ```mlir
    %y = core.fusion contraction(%x, %w) { ... core.yield %dot }
    %z = core.fusion reduction(%y, %n) { ... core.mask %arg0, %arg1 ... axis 0 }
    // The first becomes
    %y = core.fusion contraction(%x, %w, %n) {
      ...
      %rows = core.trim %dot, %arg2 axis 0
      core.yield %rows
    }
    ```
  }];
  let statistics = [
    Statistic<"numTrims", "num-trims", "The trims that were put on results">
  ];
}

#endif // XLAC_PASSES_FUSION_PASSES_TD
