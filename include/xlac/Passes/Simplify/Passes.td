//===- Passes.td - Passes that simplify core ops --------------------------===//
//
// Each takes core ops without fusions, also works inside `core.if`, erases dead
// ops, and frees the blobs that no constant refers to any more. The examples
// leave out types.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_SIMPLIFY_PASSES_TD
#define XLAC_PASSES_SIMPLIFY_PASSES_TD

include "mlir/Pass/PassBase.td"

def RemoveEmptyTensorsPass : Pass<"remove-empty-tensors", "::mlir::ModuleOp"> {
  let summary = "Rewrites the ops that compute or read a tensor of no elements";
  let description = [{
    Afterwards an empty tensor is an unused argument, or a constant that is only
    returned. The later passes keep it so, and the back ends rely on it.

        %r = core.reduce max %empty dims [0]  ->  %r = core.constant dense<-inf>
        %r = core.concat %x, %empty axis 0    ->  %x
  }];
}

def FindIndependentRowsPass
    : Pass<"find-independent-rows", "::mlir::ModuleOp"> {
  let summary = "Finds a given size along which a run can be cut into pieces";
  let description = [{
    Expects the entry function as `legalize` leaves it, and changes no op. It
    sets `core.independent_rows` to the number of a given size, if:

    - each input and output has that size on its first axis, or not at all;
    - every op between them treats the positions of that axis alike, and keeps
      them apart;
    - the size itself is read only by trims, by a `compact` and the `spread`
      that undoes it, and by the masks of checks; and
    - the model has no state.

    Of several such sizes it takes the one with the greatest bound.

        %y = core.dot %x, %weights          ->  core.independent_rows = 0
        %y = core.scan sum %x axis 0        ->  nothing
  }];
}

def FoldConstantsPass : Pass<"fold-constants", "::mlir::ModuleOp"> {
  let summary = "Computes what is known at compile time";
  let description = [{
    An op on constants becomes a constant, unless that has many more elements
    than the constants it comes from. So a large broadcast, iota or pad stays an
    op, though the ops that use it can still fold, and a splat stays a splat.
    The ops that widen weights stay too, as `Widening.h` describes. Views,
    concatenations and pads of those weights are folded while they are narrow.

    An element-wise op on broadcasts moves before them, constant or not. A check
    of true disappears, a `core.if` on a constant is replaced by one of its
    regions, and any other loses its unused results. A denormal in a splat or
    small constant that arithmetic or a comparison reads becomes zero.

        %b = core.broadcast %variance dims [3]      %s = core.constant ...
        %r = core.unary rsqrt %b                ->  %r = core.broadcast %s dims [3]
  }];
}

def SimplifyAlgebraPass : Pass<"simplify-algebra", "::mlir::ModuleOp"> {
  let summary = "Applies identities that hold for NaN and infinity too";
  let description = [{
    Does what fold-constants does, and together with it:

    - drops neutral operands, inverse pairs, and reductions of one element;
    - multiplies for a division by a power of two and for a power up to four;
    - composes reshapes, transposes, broadcasts and slices, and makes a reshape
      of a transpose or broadcast that moves no element;
    - takes a slice from one input of a concat, and makes a slice of a gather
      at known, evenly spaced indices;
    - moves a slice back to the concat or the product of which it takes a part,
      rejoins the slices of a tensor, and splits a product of single rows with a
      large concat;
    - turns zeros around the input of a convolution or pooling, and a crop of a
      convolution's result, into its own padding;
    - turns pooling over a whole image into a reduction;
    - drops masks and trims that repeat or cover nothing, and moves a mask of
      halves or complex numbers behind the op that converts them.

    It creates no op that remove-empty-tensors or expand-types rules out.

        %p = core.pad %x, %zero low [0, 1, 0] high [0, 1, 0] ...
        %r = core.conv %p, %w ... low [0] high [0]
          ->  %r = core.conv %x, %w ... low [1] high [1]
  }];
}

def RestoreDilationPass : Pass<"restore-dilation", "::mlir::ModuleOp"> {
  let summary = "Finds dilated convolutions written with space-to-batch";
  let description = [{
    TensorFlow dilates by moving blocks of pixels into the batch, convolving and
    moving them back. Expects those two transposes with any reshapes around
    them, and between the convolution and the second only element-wise ops with
    per-channel operands, such as a bias. The pad before and the crop after end
    up next to the new convolution, for simplify-algebra to absorb.

        pad, reshape, transpose, reshape, conv, add, reshape, transpose,
        reshape, slice  ->  pad, conv dilations [2, 2], slice, add
  }];
}

def SinkTransposesPass : Pass<"sink-transposes", "::mlir::ModuleOp"> {
  let summary = "Moves transposes towards their users, where pairs cancel";
  let description = [{
    A transpose moves past element-wise ops, concats, slices, pads, reductions
    and reshapes of unit dimensions, provided that the other operands are
    constants or broadcasts or are transposed anyway. So a channels-first model
    runs channels-last from its first convolution to its last.

        %t = core.transpose %x [0, 3, 1, 2]
        %e = core.unary exp %t
        %r = core.transpose %e [0, 2, 3, 1]  ->  %r = core.unary exp %x
  }];
  let statistics = [
    Statistic<"numSunk", "num-sunk",
              "The ops that a transpose has moved past">
  ];
}

def CancelRelayoutsPass : Pass<"cancel-relayouts", "::mlir::ModuleOp"> {
  let summary = "Leaves rows padded where they would be compacted and spread";
  let description = [{
    Moves a `core.compact` behind the ops that treat all of its rows alike,
    provided that their other operands are compacted in the same way or are equal
    in all rows. Where it meets a `core.spread` of the same sizes, both go. So a
    dense layer on [batch, tokens, width] copies nothing.

        %r = core.compact %x sizes(%b, %t) axis 0       %r = core.reshape %x
        %y = core.dot %r, %w                        ->  %y = core.dot %r, %w
        %z = core.spread %y sizes(%b, %t) axis 0        %z = core.reshape %y
  }];
}

def FoldIntoWeightsPass : Pass<"fold-into-weights", "::mlir::ModuleOp"> {
  let summary = "Folds batch normalisation into a convolution or matrix product";
  let description = [{
    Takes a `core.conv` or `core.dot` of f32 or f64 with constant weights, and
    the chain of additions, subtractions, multiplications and divisions by
    per-channel constants that alone uses it, across reshapes. Leaves scaled
    weights and at most one addition, directly after the contraction. The chain
    ends before a number that is not finite, and before a scale if large weights
    are a splat or have other users.

    Unless the module has `core.fast_math`, folding may only change the rounding
    of sums that round anyway. So the chain also ends before a large bias or
    scale, and before a scale under which a weight would overflow or vanish. It
    is at most one addition for f64, or if the weights could give exact sums.

        (conv(%x, %w) - %mean) * %scale + %offset  ->  conv(%x, %w2) + %bias
  }];
}

def ExpandTypesPass : Pass<"expand-types", "::mlir::ModuleOp"> {
  let summary = "Rewrites arithmetic on f16, bf16 and complex numbers";
  let description = [{
    Afterwards such tensors are only moved: by constant, broadcast, reshape,
    transpose, slice, pad, concat, gather, select, bitcast and a scatter that
    replaces. Beyond that, halves are converted from and to f32, and complex
    numbers are taken apart by `real` and `imag` and made by `complex`, and are
    transformed by `fourier`. The back ends rely on this.

    Halves are rounded after each op, as in TensorFlow. A scatter that multiplies
    complex numbers is refused.

        %r = core.unary exp %half  ->  %x = core.convert %half
                                       %e = core.unary exp %x
                                       %r = core.convert %e
  }];
}

def HoistInvariantsPass : Pass<"hoist-invariants", "::mlir::ModuleOp"> {
  let summary = "Computes before a loop what is the same in every iteration";
  let description = [{
    Moves each op whose operands all come from outside a `core.while` to before
    it. A sort stays if each iteration says how much of it is needed.

        core.while(...) { %t = core.transpose %w ...  core.dot %x, %t ... }

    becomes

        %t = core.transpose %w ...  core.while(...) { core.dot %x, %t ... }
  }];
}

def BatchLoopProductsPass : Pass<"batch-loop-products", "::mlir::ModuleOp"> {
  let summary = "Multiplies all inputs of a recurrent loop before it starts";
  let description = [{
    Expects invariants to be hoisted. Takes a product of a few rows that a
    counter picks from a sequence, perhaps with the state joined on behind them,
    by weights from outside the loop. The index may be the counter shifted,
    reversed or clamped. One product of the whole sequence reads the weights
    once, and not in every iteration. The pass leaves a loop that is
    known to stop before the middle of the sequence, and products of over 32 MiB.

        core.while(...) { %x = core.gather %xs, %i  %y = core.dot %x, %w ... }

    becomes

        %ys = core.dot %xs, %w  core.while(...) { %y = core.gather %ys, %i ... }
  }];
}

#endif // XLAC_PASSES_SIMPLIFY_PASSES_TD
