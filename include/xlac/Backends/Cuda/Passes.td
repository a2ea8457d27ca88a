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

def RefuseStrings : Pass<"refuse-strings", "::mlir::func::FuncOp"> {
  let summary = "Fails if a tensor holds strings";
  let description = [{
    Expects core ops. It changes nothing. The error names the first feed or node
    with strings, which would point into the memory of the host.
  }];
}

def ExpandFourier : Pass<"expand-fourier", "::mlir::func::FuncOp"> {
  let summary = "Compute Fourier transforms by matrix products";
  let description = [{
    Expects simplified core ops, and leaves no `core.fourier`. Each factor of the
    length, up to 16 or prime, becomes a product with a constant matrix, and the
    twiddle factors between two products become element-wise ops.

        fourier([m, 8] of c64)  ->  dot([16, 16] of f32, [16, m] of f32)
  }];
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
    columns of the second are at most 128. The target must give a block at least
    40 KiB of shared memory.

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

def EmitKernels : Pass<"cuda-emit-kernels", "::mlir::ModuleOp"> {
  let summary = "Write each kernel as the code of one thread";
  let description = [{
    Expects the functions that `outline-kernels` makes, and reads the module's
    target. Each becomes a device function in the arith, math, vector, scf and
    NVVM dialects that addresses memory through LLVM pointers, as `Kernel.h`
    describes. Its attributes give the blocks of the grid, the threads of a block
    and the bytes of shared memory. The kernel's own name is left free for the
    entry point, which is added after translation to LLVM IR.

    ```mlir
    func.func @kernel0(%x: tensor<4096xf32>) -> tensor<4096xf32> {
      %0 = core.fusion loop(%x) { ... core.unary abs ... }
    // becomes
    llvm.func @kernel0_body(%call: !llvm.ptr) attributes
        {xlac.blocks = 16, xlac.shared_bytes = 0, xlac.threads = 256} {
      %block = nvvm.read.ptx.sreg.ctaid.x : i32
      llvm.call @kernel0_body_body0(%call, %group, %block, %shared)
    ```
  }];
  let statistics = [
    Statistic<"numKernels", "num-kernels", "Kernels emitted">,
    Statistic<"numBlocks", "num-blocks", "Blocks in the grids of all kernels">,
    Statistic<"sharedBytes", "shared-bytes",
              "The most shared memory that a block needs">,
  ];
}

def LowerKernels : Pass<"cuda-lower-kernels", "::mlir::ModuleOp"> {
  let summary = "Convert emitted kernels to the LLVM and NVVM dialects";
  let description = [{
    Expects what `cuda-emit-kernels` makes. Afterwards every op is in the LLVM or
    the NVVM dialect, and the functions still have their attributes.

    ```mlir
    %other = nvvm.shfl.sync bfly %mask, %sum, %distance, %last : f32 -> f32
    %total = arith.addf %sum, %other : f32
    // becomes
    %other = nvvm.shfl.sync bfly %mask, %sum, %distance, %last : f32 -> f32
    %total = llvm.fadd %sum, %other : f32
    ```
  }];
}

#endif // XLAC_BACKENDS_CUDA_PASSES_TD
