//===- Passes.td - The CPU back end's passes ------------------------------===//

#ifndef XLAC_BACKENDS_CPU_PASSES_TD
#define XLAC_BACKENDS_CPU_PASSES_TD

include "mlir/Pass/PassBase.td"

def SecureStrings : Pass<"secure-strings", "::mlir::func::FuncOp"> {
  let summary = "Leaves no stray pointer in the padding of strings";
  let description = [{
    Expects core ops without fusions, after make-ports-dense. Afterwards every
    string that a kernel can read is a valid one, even where a bad index leads
    into the padding: no strings are trimmed, and the padding that a `spread` or
    a `compact` does not write is empty strings.

        spread(%x, %size)  ->  mask(spread(%x, %size), %size, "")
  }];
  let statistics = [
    Statistic<"numCleared", "num-cleared", "Tensors whose padding was cleared">
  ];
}

def ReserveText : Pass<"reserve-text", "::mlir::func::FuncOp"> {
  let summary = "Gives the ops that make text the memory for it";
  let description = [{
    Expects core ops without fusions. Afterwards each `core.text` that makes
    text has a pool as its last input, with room for the capacities of all ops
    that share it. The body of a loop that carries no strings has a pool of its
    own, which each iteration fills anew. All other ops share the function's.

        text "join"(...) capacity 100  ->  %pool = text "pool"()
                                           text "join"(..., %pool) capacity 100
  }];
  let statistics = [Statistic<"numPools", "num-pools", "Pools made">];
}

def NarrowProducts : Pass<"narrow-products", "::mlir::func::FuncOp"> {
  let summary = "Multiply narrow weights without widening them";
  let description = [{
    Expects simplified core ops, and reads the module's target and precision.

    A dot or convolution of i32 whose weights are stored as bytes gets operands
    of 8 or 16 bits, if their values fit. Its result is the same. A zero point
    that comes at run time is tested by a `core.if`, whose other branch keeps
    the wide product.

    With the precision `bf16`, on a target that multiplies that type, a product
    of f32 whose weights are stored as bf16 has its left operand rounded too.

    ```mlir
    %a = core.convert %x : tensor<4x64xi8> -> tensor<4x64xi32>
    %b = core.convert %weights : tensor<64x32xi8> -> tensor<64x32xi32>
    %y = core.dot %a, %b
    // becomes
    %y = core.dot %x, %weights : ... -> tensor<4x32xi32>
    ```
  }];
  let statistics = [
    Statistic<"numProducts", "num-products", "Products narrowed">
  ];
}

def UseWinograd : Pass<"use-winograd", "::mlir::func::FuncOp"> {
  let summary = "Transform the filters of convolutions that gain by it";
  let description = [{
    Expects simplified core ops, and reads the module's target.

    A constant filter of f32 or f64 is replaced by its Winograd transform, if its
    convolutions have no strides, dilations or groups and are predicted to be
    clearly faster for it. The weights of the function grow by at most 45%, or
    by `free-bytes` if that is more, and the bytes go where they save the most
    time.

    A filter that is stored in a narrower type stays so, and a small product
    transforms it in each run.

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
  let statistics = [
    Statistic<"numFilters", "num-filters", "Filters transformed">
  ];
}

def AssignLayouts : Pass<"assign-layouts", "::mlir::func::FuncOp"> {
  let summary = "Lay out the operands of contractions for register tiles";
  let description = [{
    Expects simplified core ops, and reads the module's target.

    The right operand of each dot and convolution is cut into panels as wide as
    the register tile that suits its shape, and is read through `core.unpack`.
    Constant weights are packed here, others by ops that run with the model,
    unless each element is read only once or the operand is deep and narrow. Of
    a Winograd filter, the transform is packed. Any other convolution's padding
    becomes a `core.pad`, so that its inner loop tests no bounds.

    Weights are packed once, in the type that they are stored in. Whatever else
    reads them, such as a gather, reads the panels. A product of narrow operands
    gets the left operand and the interleave that the target's instruction
    takes. One that saturates is used only for weights with which it cannot.

    ```mlir
    %y = core.dot %x, %w : tensor<12x8xf32>, tensor<8x32xf32> -> ...
    // becomes
    %p = core.constant ... : tensor<2x8x16xf32>
    %u = core.unpack %p batch_dims 0 groups 1 : ... -> tensor<8x32xf32>
    %y = core.dot %x, %u : ...
    ```
  }];
}

def EmitKernels : Pass<"cpu-emit-kernels", "::mlir::ModuleOp"> {
  let summary = "Write each kernel as loops over explicit vectors";
  let description = [{
    Expects the functions that `outline-kernels` makes, and reads the module's
    target. Each becomes a function in the arith, math, vector and scf dialects
    that addresses memory through LLVM pointers. It runs a range of the kernel's
    units of work, as `Kernel.h` describes. Its attributes say how many units
    there are, how many a task claims at once, and how much scratch memory each
    task needs.

    ```mlir
    func.func @kernel0(%x: tensor<4096xf32>) -> tensor<4096xf32> {
      %0 = core.fusion loop(%x) { ... core.unary abs ... }
    // becomes
    llvm.func @kernel0(%call: !llvm.ptr, %begin: i64, %end: i64) attributes
        {xlac.scratch_bytes = 0, xlac.units = 1, xlac.units_per_chunk = 1} {
      %x = llvm.call @xlac_operand(%call, %c0)
      scf.for ... {
        %1 = math.absf %0 : vector<8xf32>
    ```
  }];
  let statistics = [
    Statistic<"numKernels", "num-kernels", "Kernels emitted">,
    Statistic<"numThreaded", "num-threaded",
              "Kernels that several threads can share">,
    Statistic<"scratchBytes", "scratch-bytes",
              "The most scratch memory that a task needs">,
  ];
}

def LowerKernels : Pass<"cpu-lower-kernels", "::mlir::ModuleOp"> {
  let summary = "Convert emitted kernels to the LLVM dialect";
  let description = [{
    Expects what `cpu-emit-kernels` makes. Afterwards every op is in the LLVM
    dialect, and the functions still have their attributes. A multiply-add is
    fused only on a target that has an instruction for it.

    ```mlir
    %s = math.fma %a, %b, %c : vector<8xf32>
    // becomes
    %s = llvm.intr.fmuladd(%a, %b, %c) : ... -> vector<8xf32>
    ```
  }];
}

#endif // XLAC_BACKENDS_CPU_PASSES_TD
