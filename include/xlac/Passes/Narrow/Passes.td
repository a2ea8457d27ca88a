//===- Passes.td - Passes that make weights smaller -----------------------===//
//
// They run first in the fuse phase, on simplified core ops, and free the blobs
// that no constant refers to any more. The examples leave out types.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_NARROW_PASSES_TD
#define XLAC_PASSES_NARROW_PASSES_TD

include "mlir/Pass/PassBase.td"

def ShareWeightsPass : Pass<"share-weights", "::mlir::ModuleOp"> {
  let summary = "Makes one constant of all that hold the same weights";
  let description = [{
    Large constants with the same elements become reshapes of one, and so does a
    matrix that is the transpose of another. The one that stays is the right
    operand of a product, if any is.

    A product reads a transposed matrix slowly. So where products need both
    orders, the smallest matrices keep both, up to `spare-bytes` or a fiftieth
    of all weights.

        %table = core.constant : tensor<900x64xf32>
        %head = core.constant : tensor<64x900xf32>
        ->  %table = core.transpose %head [1, 0]
  }];
  let options = [
    Option<"spareBytes", "spare-bytes", "int64_t", "256 << 10",
           "How much any model may hold twice, for speed">
  ];
  let statistics = [
    Statistic<"numShared", "num-shared", "Constants that became views">
  ];
}

def NarrowWeightsPass : Pass<"narrow-weights", "::mlir::ModuleOp"> {
  let summary = "Rounds weights to a narrow type, and products to bytes";
  let description = [{
    Does what the module's `core.weights` and `core.precision` ask for, and
    nothing without them. Weights are the large float constants that a product
    multiplies or a gather takes rows from. Each is stored in the narrow type,
    i8 with a scale for each channel, unless that would lose too much of it.

        %y = core.dot %x, %w
        ->  %y = core.binary mul (core.dot %x, (core.convert %codes)), %scales

    With the precision `int8`, a product also gets a left operand of u8, and
    sums in i32. That operand takes its range from the first of these:

    - the ops of a FakeQuant that have put it on a grid;
    - its entry in `core.calibration`, unless that predicts too large an error;
    - the least and greatest element of each row or image, at run time.

    With a known range, the op that stores the operand stores its codes. They
    pass through pooling, and a residual addition reads them too.

    The codes suit the target. Where its instruction saturates, they are small
    enough for it, mostly with the factors of `BlockFactors.h`.
  }];
  let statistics = [
    Statistic<"numNarrowed", "num-narrowed", "Weights narrowed">,
    Statistic<"numKept", "num-kept", "Weights that would lose too much">,
    Statistic<"numFixed", "num-fixed", "Products of bytes with a known range">,
    Statistic<"numScaled", "num-scaled", "Products of bytes scaled in each run">
  ];
}

def ObserveProductsPass : Pass<"observe-products", "::mlir::ModuleOp"> {
  let summary = "Has a model give statistics of what its products read";
  let description = [{
    Replaces the results of the entry function by one for each product of f32
    with weights, outside of loops and branches. `Calibration.h` says what they
    hold, and makes `core.calibration` of them.

        %y = core.dot %x, %w; return %y  ->  return %statisticsOfX
  }];
}

#endif // XLAC_PASSES_NARROW_PASSES_TD
