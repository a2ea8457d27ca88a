//===- CoreOps.td - Ops of the core dialect -------------------------------===//
//
// To add an op, derive it from the class in CoreOpClasses.td that fits it best,
// and define its verifier and the remaining methods of CoreInterfaces.td in
// lib/Dialect/Core/Ops. The build then fails until the op also has a reference,
// an error bound and an emitter.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DIALECT_CORE_COREOPS_TD
#define XLAC_DIALECT_CORE_COREOPS_TD

include "xlac/Dialect/Core/CoreOpClasses.td"

//===----------------------------------------------------------------------===//
// Sources
//===----------------------------------------------------------------------===//

// Not ConstantLike: MLIR's folder would hoist and merge weights behind the back
// of the passes that free their blobs.
def Core_ConstantOp
    : Core_SourceOp<"constant", [AllTypesMatch<["value", "result"]>]> {
  let summary = "A tensor known at compile time";
  let arguments = (ins ElementsAttr:$value);
  let assemblyFormat = "attr-dict $value";
}

def Core_IotaOp : Core_SourceOp<"iota"> {
  let summary = "Each element's position along one axis, as an integer";
  let arguments = (ins I64Prop:$axis);
  let assemblyFormat = "`axis` $axis attr-dict `:` type($result)";
}

//===----------------------------------------------------------------------===//
// Element-wise ops
//===----------------------------------------------------------------------===//

def Core_UnaryOp : Core_ElementwiseOp<"unary", "$kind $input"> {
  let summary = "A function of each element";
  let description = [{
    | Kinds | Types |
    |---|---|
    | abs, neg | integer (wrapping), float, complex |
    | sqrt, rsqrt, exp, log, tanh, logistic | float, complex |
    | floor, ceil, round_even, expm1, log1p, erf, erfc, sin, cos | float |
    | not | bool, integer |
    | popcount | integer |
    | real, imag | complex |
    | fingerprint | string, giving u64: FarmHash's Fingerprint64 |

    `abs`, `real` and `imag` of a complex number have the type of its parts. The
    others keep the type.
  }];
  let arguments = (ins Core_UnaryKind:$kind, Core_Tensor:$input);
}

def Core_BinaryOp : Core_ElementwiseOp<"binary", "",
    [AllTypesMatch<["lhs", "rhs"]>]> {
  let summary = "A function of each pair of elements";
  let description = [{
    | Kinds | Types |
    |---|---|
    | add, sub, mul, div | integer (wrapping), float, complex |
    | rem | integer, float; it has the sign of `lhs` |
    | pow, atan2 | float |
    | min, max | bool, integer, float; NaN wins |
    | and, or, xor | bool, integer |
    | shl, shr | integer; the amount is clamped to [0, bits - 1] |
    | complex | f32, f64, giving complex |

    Integer `div` truncates. Integer `div` and `rem` take a divisor of zero as
    one, and the least integer over -1 wraps. `shr` of a signed integer keeps
    the sign. `min` and `max` of zeros of both signs give either.
  }];
  let arguments = (ins Core_BinaryKind:$kind, Core_Tensor:$lhs,
                       Core_Tensor:$rhs);
  let assemblyFormat = [{
    $kind $lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)
  }];
}

def Core_CompareOp : Core_ElementwiseOp<"compare", "",
    [AllTypesMatch<["lhs", "rhs"]>]> {
  let summary = "Compares each pair of elements";
  let description = [{
    Only `ne` holds when either is NaN. Complex numbers take `eq` and `ne`.
  }];
  let arguments = (ins Core_Predicate:$predicate, Core_Tensor:$lhs,
                       Core_Tensor:$rhs);
  let assemblyFormat = [{
    $predicate $lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)
  }];
}

def Core_SelectOp : Core_ElementwiseOp<"select", "",
    [AllTypesMatch<["on_true", "on_false", "result"]>]> {
  let summary = "Takes each element from one of two tensors";
  let arguments = (ins Core_Tensor:$condition, Core_Tensor:$on_true,
                       Core_Tensor:$on_false);
  let assemblyFormat = [{
    operands attr-dict `:` type($condition) `,` type($result)
  }];
}

def Core_ConvertOp : Core_ElementwiseOp<"convert", "$input"> {
  let summary = "Converts each element to another type";
  let description = [{
    To bool it tests for non-zero, and between integers it wraps. To a float it
    rounds to nearest even; f16 and bf16 are reached by way of f32. From a
    complex number it takes the real part, except that to bool either part
    counts.

    A float goes to an integer by truncation, as on x86-64: first to i32 for the
    types that i32 holds, otherwise to i64, where NaN and values out of range
    give that type's least value; the result then wraps to the target type. u64
    also takes the floats in [2^63, 2^64).
  }];
  let arguments = (ins Core_Tensor:$input);
}

def Core_BitcastOp : Core_ElementwiseOp<"bitcast", "$input"> {
  let summary = "Reads each element as another type of its width, not bool";
  let arguments = (ins Core_Tensor:$input);
}

//===----------------------------------------------------------------------===//
// Data movement
//===----------------------------------------------------------------------===//

def Core_BroadcastOp : Core_ViewOp<"broadcast", "$input `dims` $dims"> {
  let summary = "Repeats a tensor";
  let description = [{
    Dimension `i` of the input becomes dimension `dims[i]` of the result, and
    has its size or size 1. `dims` ascends.
  }];
  let arguments = (ins Core_Tensor:$input, DenseI64ArrayAttr:$dims);
}

def Core_ReshapeOp : Core_ViewOp<"reshape", "$input"> {
  let summary = "The same elements in the same order, under another shape";
  let arguments = (ins Core_Tensor:$input);
}

def Core_TransposeOp : Core_ViewOp<"transpose", "$input $permutation"> {
  let summary = "Dimension `i` of the result is `permutation[i]` of the input";
  let arguments = (ins Core_Tensor:$input, DenseI64ArrayAttr:$permutation);
}

def Core_SliceOp
    : Core_ViewOp<"slice", "$input `starts` $starts `strides` $strides"> {
  let summary = "Evenly spaced elements of each dimension";
  let description = [{
    `result[i] = input[starts + i * strides]`, for the sizes of the result. A
    negative stride reverses; none is zero.
  }];
  let arguments = (ins Core_Tensor:$input, DenseI64ArrayAttr:$starts,
                       DenseI64ArrayAttr:$strides);
}

def Core_PadOp : Core_TensorOp<"pad",
    "$input `,` $value `low` $low `high` $high `interior` $interior"> {
  let summary = "Puts a scalar around and between the elements";
  let description = [{ No amount is negative. }];
  let arguments = (ins Core_Tensor:$input, Core_Tensor:$value,
                       DenseI64ArrayAttr:$low, DenseI64ArrayAttr:$high,
                       DenseI64ArrayAttr:$interior);
}

def Core_ConcatOp : Core_HeroOp<"concat", "$inputs `axis` $axis"> {
  let summary = "Joins tensors along an axis";
  let description = [{
    It is the one hero that can also be computed element by element, inside the
    kernel of another.
  }];
  let arguments = (ins Variadic<Core_Tensor>:$inputs, I64Prop:$axis);
}

def Core_GatherOp : Core_TensorOp<"gather",
    "$input `,` $indices `axis` $axis `batch_dims` $batch_dims"> {
  let summary = "Takes slices along an axis at positions known at run time";
  let description = [{
    The result has the shape `input[:axis] + indices[batch_dims:] +
    input[axis+1:]`, and the first `batch_dims` dimensions of the two operands
    go together. Indices are i32 or i64, and are clamped into range. The axis
    is not empty unless the result is.
  }];
  let arguments = (ins Core_Tensor:$input, Core_Tensor:$indices, I64Prop:$axis,
                       I64Prop:$batch_dims);
}

def Core_ScatterOp
    : Core_HeroOp<"scatter", "$combiner $input `,` $indices `,` $updates"> {
  let summary = "Combines rows into a tensor at positions known at run time";
  let description = [{
    `input` is [N, C], `indices` is [M] of i32 or i64, and `updates` is [M, C].
    For each `m` in order, row `indices[m]` is combined with `updates[m]` by
    sum, product, min, max or replace. An index out of range is skipped.
  }];
  let arguments = (ins Core_Combiner:$combiner, Core_Tensor:$input,
                       Core_Tensor:$indices, Core_Tensor:$updates);
}

def Core_UnpackOp : Core_LayoutOp<"unpack", [{
    $input `batch_dims` $batch_dims `groups` $groups
    (`interleave` $interleave^)?
  }]> {
  let summary = "Reads the right operand of a contraction from column panels";
  let description = [{
    The input is [B..., groups * P, K..., W] and the result is [B..., K..., N].
    The N / groups columns of each group are cut into P panels of W, the last
    one padded, so that a register tile reads its panel in one run.

    With an `interleave` of I, each lane of a panel holds I neighbours along the
    last dimension of K, for an instruction that sums their products. That
    dimension of the input is then I times shorter, and the last is W * I.

    Only assign-layouts creates this op. Any op may read its result, but only
    the product that it is laid out for does so at full speed.
  }];
  let arguments = (ins Core_Tensor:$input, I64Prop:$batch_dims, I64Prop:$groups,
                       DefaultValuedProp<I64Prop, "1">:$interleave);
  let extraClassDeclaration = [{
    /// W, the columns of a panel.
    int64_t getPanelWidth();
  }];
}

def Core_FromWinogradOp : Core_LayoutOp<"from_winograd", "$input"> {
  let summary = "Reads a filter from its Winograd transform";
  let description = [{
    The input is [points..., C, F] and the result is [taps..., C, F], of f32 or
    f64. Each spatial dimension has the transform of `Support/Winograd.h` with
    that many points and taps. A convolution with this filter may multiply in
    the transformed domain. Only use-winograd creates this op.
  }];
  let arguments = (ins Core_Tensor:$input);
}

//===----------------------------------------------------------------------===//
// Sizes at run time
//
// A dimension whose size comes at run time has the greatest size in its type.
// The positions past the real size are its padding. Each size is a scalar i64,
// and counts as the nearest number from 0 to the length of its dimension.
//
// An unspecified element may have any bits, and no result of the model may
// depend on it. The reference makes it NaN, or another conspicuous value.
//===----------------------------------------------------------------------===//

def Core_MaskOp
    : Core_TensorOp<"mask", "$input `,` $size `,` $value `axis` $axis"> {
  let summary = "Replaces the padding of one dimension by a scalar";
  let description = [{
    It precedes an op that combines elements along `axis`, and `value` is one
    that has no effect there.
  }];
  let arguments = (ins Core_Tensor:$input, Core_Tensor:$size,
                       Core_Tensor:$value, I64Prop:$axis);
}

def Core_TrimOp : Core_TensorOp<"trim", "$input `,` $size `axis` $axis"> {
  let summary = "Leaves the padding of one dimension unspecified";
  let description = [{
    The input itself is a right result. The op only tells the compiler that
    the padding need not be computed.
  }];
  let arguments = (ins Core_Tensor:$input, Core_Tensor:$size, I64Prop:$axis);
}

// Moves elements between one dense dimension, `axis`, and as many padded ones
// as there are `sizes`. The length of the one is the product of the others.
class Core_RelayoutOp<string mnemonic>
    : Core_HeroOp<mnemonic, "$input `sizes` `(` $sizes `)` `axis` $axis"> {
  let arguments = (ins Core_Tensor:$input, Variadic<Core_Tensor>:$sizes,
                       I64Prop:$axis);
}

def Core_SpreadOp : Core_RelayoutOp<"spread"> {
  let summary = "Splits a dimension into several whose sizes come at run time";
  let description = [{
    With two sizes, `result[i, j] = input[i * sizes[1] + j]` where `i` and `j`
    are below their sizes. The padding is unspecified. No other element of the
    input is read, so it may be in a buffer that ends after them.
  }];
}

def Core_CompactOp : Core_RelayoutOp<"compact"> {
  let summary = "Merges dimensions whose sizes come at run time";
  let description = [{
    The inverse of `spread`. The elements past the product of the sizes are
    unspecified. They are not written, so the buffer may end before them.
  }];
}

//===----------------------------------------------------------------------===//
// Strings
//
// A string refers to bytes that stay as they are until the run is over: those
// of an input, of a constant or of a pool. Ops that only move elements take
// strings too. An unspecified string is any valid one, so it may be read.
//===----------------------------------------------------------------------===//

def Core_StringsOp : Core_TensorOp<"strings",
    "$bytes `starts` $starts `lengths` $lengths"> {
  let summary = "Strings that are runs of the bytes of a constant";
  let description = [{
    `bytes` is a constant vector of u8, and no splat. `starts` and `lengths` are
    of i32, and have the shape of the result. A run is cut to what lies within
    `bytes`.
  }];
  let arguments = (ins Core_Tensor:$bytes, Core_Tensor:$starts,
                       Core_Tensor:$lengths);
}

def Core_TextOp : Core_HeroOp<"text", ""> {
  let summary = "A function that reads or writes the bytes of strings";
  let description = [{
    Text/Functions.def lists the functions, with their inputs and `options`.

    The results of a function that makes new text take at most `capacity` bytes
    together. One that does not fit is lost: it is empty, and the function
    `is_lost` tells it from others. In a loop that carries strings, there is
    room for `repeats` times as much over all iterations.

    reserve-text gives each such op one more input, the pool that it writes to.

        core.text "lower"(%x) capacity 192 : tensor<3xi128> -> tensor<3xi128>
  }];
  let arguments = (ins StrAttr:$function, Variadic<Core_Tensor>:$inputs,
                       OptionalAttr<ArrayAttr>:$options,
                       DefaultValuedProp<I64Prop, "0">:$capacity,
                       DefaultValuedProp<I64Prop, "1">:$repeats);
  let assemblyFormat = [{
    $function `(` $inputs `)` (`options` $options^)? (`capacity` $capacity^)?
    (`repeats` $repeats^)? attr-dict (`:` type($inputs)^)? `->` type($result)
  }];
}

//===----------------------------------------------------------------------===//
// Ops that combine elements
//===----------------------------------------------------------------------===//

def Core_ReduceOp : Core_HeroOp<"reduce", "$combiner $input `dims` $dims"> {
  let summary = "Combines the elements along some dimensions, and drops those";
  let description = [{
    `dims` ascends. The combiner is sum, product, min or max, in any order of
    evaluation; or argmin or argmax, which take one dimension that is not empty
    and give the first position of the extreme as i32 or i64. To them NaN is
    the worst value, equal to the infinity on that side.
  }];
  let arguments = (ins Core_Combiner:$combiner, Core_Tensor:$input,
                       DenseI64ArrayAttr:$dims);
}

def Core_ScanOp : Core_HeroOp<"scan", "$combiner $input `axis` $axis"> {
  let summary = "Combines each element with all before it along an axis";
  let description = [{ By sum, product, min, max or, on floats, logsumexp. }];
  let arguments = (ins Core_Combiner:$combiner, Core_Tensor:$input,
                       I64Prop:$axis);
}

def Core_SortOp : Core_HeroOp<"sort", "$input"> {
  let summary = "The positions of the greatest elements of each row";
  let description = [{
    From [..., N] to [..., K] of i32, with K <= N: greatest first, and equal
    elements in their order. NaN is greater than every number.
  }];
  let arguments = (ins Core_Tensor:$input);
}

def Core_FourierOp
    : Core_HeroOp<"fourier", "(`inverse` $inverse^)? $input `axis` $axis"> {
  let summary = "The discrete Fourier transform along an axis, not scaled";
  let description = [{
    Along an axis of N, `result[k]` is the sum of `input[j] * exp(-2 pi i j k /
    N)`, or with `inverse` of `input[j] * exp(2 pi i j k / N)`. The result may
    have only the first frequencies. It is complex, and the input has its type
    or that of its parts.

    An element takes work in proportion to the sum of the prime factors of N.
  }];
  let arguments = (ins Core_Tensor:$input, I64Prop:$axis, UnitAttr:$inverse);
}

def Core_WindowOp : Core_HeroOp<"window", [{
    $combiner $input `sizes` $sizes `strides` $strides `low` $low `high` $high
  }]> {
  let summary = "Pooling: the sum, min or max of a sliding window";
  let description = [{
    The input is [N, spatial..., C], with one to three spatial dimensions that
    the attributes describe. Padding takes no part in the result.
  }];
  let arguments = (ins Core_Combiner:$combiner, Core_Tensor:$input,
                       DenseI64ArrayAttr:$sizes, DenseI64ArrayAttr:$strides,
                       DenseI64ArrayAttr:$low, DenseI64ArrayAttr:$high);
}

def Core_DotOp : Core_HeroOp<"dot", "$lhs `,` $rhs"> {
  let summary = "Matrix product: [B..., M, K] by [B..., K, N]";
  let description = [{
    The operands have the type of the result, or are both narrower: integers of
    8 or 16 bits for i32, or bf16 for f32. Those count as if converted first.
  }];
  let arguments = (ins Core_Tensor:$lhs, Core_Tensor:$rhs);
}

def Core_ConvOp : Core_HeroOp<"conv", [{
    $input `,` $filter `strides` $strides `dilations` $dilations `low` $low
    `high` $high `groups` $groups
  }]> {
  let summary = "Convolution, channels last, padded with zeros";
  let description = [{
    The input is [N, spatial..., C] and the filter is [spatial..., C / groups,
    F], with one to three spatial dimensions. Output channel `f` belongs to
    group `f / (F / groups)`. The types are those of `dot`.
  }];
  let arguments = (ins Core_Tensor:$input, Core_Tensor:$filter,
                       DenseI64ArrayAttr:$strides, DenseI64ArrayAttr:$dilations,
                       DenseI64ArrayAttr:$low, DenseI64ArrayAttr:$high,
                       I64Prop:$groups);
  let extraClassDeclaration = [{
    /// Whether there are several groups, each of one input channel.
    bool isDepthwise();
  }];
}

//===----------------------------------------------------------------------===//
// Effects and regions
//===----------------------------------------------------------------------===//

def Core_CheckOp : Core_Op<"check", [MemoryEffects<[MemWrite]>]> {
  let summary = "Fails the run unless every element is true";
  let description = [{
    The status names the node of the op's location, followed by `message`.
  }];
  let arguments = (ins Core_Tensor:$condition, StrAttr:$message);
  let assemblyFormat = "$condition `,` $message attr-dict `:` type($condition)";
}

def Core_IfOp : Core_Op<"if",
    [RecursiveMemoryEffects, NoRegionArguments, SingleBlock]> {
  let summary = "Runs one of two regions, chosen by a scalar bool";
  let description = [{ The regions use values from outside directly. }];
  let arguments = (ins Core_Tensor:$condition);
  let results = (outs Variadic<Core_Tensor>:$results);
  let regions = (region SizedRegion<1>:$then_region,
                        SizedRegion<1>:$else_region);
  let assemblyFormat = [{
    $condition attr-dict `:` functional-type(operands, results) $then_region
    `else` $else_region
  }];
}

def Core_WhileOp : Core_Op<"while", [RecursiveMemoryEffects, SingleBlock]> {
  let summary = "Runs a region for as long as its first value is true";
  let description = [{
    The values start as `inputs`. Each iteration takes them as the region's
    arguments and yields the next, of the same types; the last are the results.
    The first is a scalar bool, so the test for each iteration is made at the
    end of the one before. The region uses values from outside directly.
  }];
  let arguments = (ins Variadic<Core_Tensor>:$inputs);
  let results = (outs Variadic<Core_Tensor>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    `(` $inputs `)` attr-dict `:` functional-type($inputs, results) $region
  }];
}

def Core_VariableOp : Core_Op<"variable",
    [Pure, AllTypesMatch<["initial", "result"]>]> {
  let summary = "What a slot of the state holds when the run begins";
  let description = [{
    That is `initial` in the first run, and later what the last run assigned.
    The op is directly in the function, once for a slot, and shares its blob
    with no other op.

    Random ops that have no seed of their own all read one variable that is
    marked `seed`, a scalar u64. Whoever starts the model gives it a value, or
    else one is taken from the system. If it is also `fixed`, `initial` takes
    the place of the system's value.

        %seed = core.variable 1 fixed seed dense<7> : tensor<ui64>
  }];
  let arguments = (ins I64Prop:$slot, ElementsAttr:$initial, UnitAttr:$seed,
                       UnitAttr:$fixed);
  let results = (outs Core_Tensor:$result);
  let hasCustomAssemblyFormat = 1;
}

def Core_AssignOp : Core_Op<"assign", [MemoryEffects<[MemWrite]>]> {
  let summary = "Gives a variable its value for the next run";
  let description = [{
    `variable` is the result of a `core.variable`, and keeps its value. The op
    is directly in the function, at most once for a variable.
  }];
  let arguments = (ins Core_Tensor:$variable, Core_Tensor:$value);
  let assemblyFormat = [{
    $variable `,` $value attr-dict `:` type($variable) `,` type($value)
  }];
}

def Core_FusionOp : Core_Op<"fusion",
    [RecursiveMemoryEffects, IsolatedFromAbove, SingleBlock]> {
  let summary = "Ops that run as one kernel";
  let description = [{
    The region has one argument for each input. Only the inputs and the results
    are in memory. `kind` names the loop structure, which the hero in the
    region decides; a `loop` has none. An `attention` holds two `dot` ops and
    the reductions between them.

    The reductions in a `reduction` all have one form, and may feed each other.
    Each result has the size of their inputs or of their results. The results of
    a `loop` all have one size. A `multi` holds any number of independent loops
    and reductions, and becomes a `core.parallel` before code is emitted.

    assign-buffers marks a `scatter` as `in_place` if it stores the result over
    the input, so that the kernel need not copy the rows that do not change.
  }];
  let arguments = (ins Core_FusionKind:$kind, Variadic<Core_Tensor>:$inputs,
                       UnitAttr:$in_place);
  let results = (outs Variadic<Core_Tensor>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $kind (`in_place` $in_place^)? `(` $inputs `)` attr-dict `:`
    functional-type($inputs, results) $region
  }];
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    /// The values in the region that become the results.
    ::mlir::OperandRange getRoots();
  }];
}

def Core_ParallelOp : Core_Op<"parallel",
    [RecursiveMemoryEffects, IsolatedFromAbove, SingleBlock]> {
  let summary = "Independent fusions that run as one kernel";
  let description = [{
    The region holds only `loop` and `reduction` fusions, its groups, each of
    which gets its own range of tasks or blocks. With `sequential` they run one
    after another instead.

    The inputs are those of the first group, then of the second, and so on, with
    repeats; and so are the results. Equal groups are neighbours. So one body
    serves them all, and finds its buffers by its group's number.
  }];
  let arguments = (ins Variadic<Core_Tensor>:$inputs, UnitAttr:$sequential);
  let results = (outs Variadic<Core_Tensor>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    (`sequential` $sequential^)? `(` $inputs `)` attr-dict `:`
    functional-type($inputs, results) $region
  }];
}

def Core_YieldOp : Core_Op<"yield", [Pure, Terminator]> {
  let summary = "Gives a region's values to the op around it as its results";
  let arguments = (ins Variadic<Core_Tensor>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

#endif // XLAC_DIALECT_CORE_COREOPS_TD
