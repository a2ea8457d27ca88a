//===- SizedBuilder.cpp - Sizes, and ops that compute ---------------------===//

#include "SizedBuilder.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Reference/Evaluate.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Sizes
//===----------------------------------------------------------------------===//

Size SizedBuilder::resolve(Size size) const {
  // A later fact may be about the result of an earlier one.
  for (auto [formula, known] : facts)
    if (size.getFormula() == formula)
      size = known.assume(size.getRange());
  return size;
}

Dims SizedBuilder::resolve(const Dims &dims) const {
  Dims resolved = dims;
  for (Size &size : resolved)
    size = resolve(size);
  return resolved;
}

void SizedBuilder::learn(Size size, Size known) {
  if (!size.isFixed())
    facts.emplace_back(size.getFormula(), known);
}

Dims SizedBuilder::toShape(const Dims &dims) const {
  Dims shape = resolve(dims);
  for (Size &size : shape)
    size = size.assume({0, unbounded});
  return shape;
}

Value SizedBuilder::define(Value tensor, const Dims &dims) {
  if (!dims.isFixed())
    table.setDims(tensor, dims);
  return tensor;
}

Value SizedBuilder::integers(DType type, const Dims &given) {
  Dims sizes = resolve(given);
  if (sizes.isFixed())
    return constant(
        xlac::convert(Tensor::copyOf(DType::I64, {std::ssize(sizes)},
                                     ArrayRef<int64_t>(sizes.getBounds())),
                      type));
  SmallVector<Value> parts;
  for (Size size : sizes)
    parts.push_back(b.reshape(materialize(size, type), 1));
  Value vector = b.concat(parts, 0);
  if (type == DType::I32 || type == DType::I64)
    table.setElements(vector, sizes);
  return vector;
}

SmallVector<Value> SizedBuilder::materializeEach(const Dims &sizes) {
  return llvm::map_to_vector(sizes,
                             [&](Size size) { return materialize(size); });
}

Value SizedBuilder::fitBounds(Value input, ArrayRef<int64_t> shape) {
  if (getShape(input) == shape)
    return input;
  Shape common, missing, none(shape.size(), 0);
  for (auto [length, wanted] : llvm::zip_equal(getShape(input), shape)) {
    common.push_back(std::min(length, wanted));
    missing.push_back(wanted - common.back());
  }
  input = b.slice(input, none, common, Shape(shape.size(), 1));
  if (missing == none)
    return input;
  return b.pad(input, b.splat(getDType(input), {}, 0), none, missing);
}

Value SizedBuilder::resize(Value input, const Dims &wanted) {
  Dims dims = toShape(wanted);
  Value result = fitBounds(input, dims.getBounds());
  if (result != input)
    return define(result, dims);
  if (table.getDims(input) == dims)
    return input;
  // A value has one shape, so other sizes need another value.
  return define(
      core::ReshapeOp::create(getBuilder(), getLoc(), input.getType(), input),
      dims);
}

Size SizedBuilder::unify(Size lhs, Size rhs) {
  lhs = resolve(lhs);
  rhs = resolve(rhs);
  // Of two equal sizes, one may have been narrowed until it is fixed. Fixed
  // sizes that differ are left to the verifier.
  assert((lhs == rhs || lhs.isFixed() || rhs.isFixed()) &&
         "the lowering has not made these sizes equal");
  return rhs.isFixed() ? rhs : lhs.assume(rhs.getRange());
}

Dims SizedBuilder::unify(ArrayRef<Value *> operands) {
  if (llvm::all_of(operands, [&](Value *operand) { return isFixed(*operand); }))
    return getShape(*operands.front());
  Dims dims = getDims(*operands.front());
  for (Value *operand : operands.drop_front())
    for (auto [size, other] : llvm::zip_equal(dims, getDims(*operand)))
      size = unify(size, other);
  for (Value *operand : operands)
    *operand = resize(*operand, dims);
  return dims;
}

/// Whether `input` comes from a pad that has left `value` in all positions of
/// `axis` from `size` on. Without a second mask, a window can absorb that pad.
static bool isMaskedByPad(const SizeTable &table, Value input, int64_t axis,
                          Size size, Value value) {
  auto isFill = [&](Value other) {
    auto lhs = value.getDefiningOp<core::ConstantOp>(),
         rhs = other.getDefiningOp<core::ConstantOp>();
    return lhs && rhs && lhs.getValue() == rhs.getValue();
  };
  auto pad = skipReshapes(input).getDefiningOp<core::PadOp>();
  if (!pad || pad.getType() != input.getType() || !isFill(pad.getValue()) ||
      pad.getInterior()[axis] != 0)
    return false;
  for (auto mask = pad.getInput().getDefiningOp<core::MaskOp>();
       mask && isFill(mask.getValue());
       mask = mask.getInput().getDefiningOp<core::MaskOp>())
    if (mask.getAxis() == axis)
      return isAtMost(table.getDims(mask)[axis] + pad.getLow()[axis], size);
  return false;
}

Value SizedBuilder::mask(Value input, int64_t axis, Value value) {
  Dims dims = getDims(input);
  input = resize(input, dims);
  if (dims[axis].isFixed() ||
      isMaskedByPad(table, input, axis, dims[axis], value))
    return input;
  return define(b.mask(input, axis, materialize(dims[axis]), value), dims);
}

Value SizedBuilder::maskWithIdentity(Value input, ArrayRef<int64_t> axes,
                                     Combiner combiner) {
  input = resize(input, getDims(input));
  for (int64_t axis : axes)
    if (!getDim(input, axis).isFixed())
      input = mask(input, axis,
                   constant(getIdentityElement(combiner, getDType(input))));
  return input;
}

Value SizedBuilder::trim(Value input) {
  Dims dims = getDims(input);
  input = resize(input, dims);
  for (auto [axis, size] : llvm::enumerate(dims))
    if (!size.isFixed())
      input = define(b.trim(input, axis, materialize(size)), dims);
  return input;
}

//===----------------------------------------------------------------------===//
// Sources and element-wise ops
//===----------------------------------------------------------------------===//

Value SizedBuilder::splat(DType type, const Dims &dims, double value) {
  Dims shape = toShape(dims);
  return define(b.splat(type, shape.getBounds(), value), shape);
}

Value SizedBuilder::integerSplat(DType type, const Dims &dims, int64_t value) {
  Dims shape = toShape(dims);
  return define(b.integerSplat(type, shape.getBounds(), value), shape);
}

Value SizedBuilder::iota(DType type, const Dims &dims, int64_t axis) {
  Dims shape = toShape(dims);
  return define(b.iota(type, shape.getBounds(), axis), shape);
}

Value SizedBuilder::unary(UnaryKind kind, Value input) {
  Dims dims = unify(&input);
  return define(b.unary(kind, input), dims);
}

Value SizedBuilder::binary(BinaryKind kind, Value lhs, Value rhs) {
  Dims dims = unify({&lhs, &rhs});
  return define(b.binary(kind, lhs, rhs), dims);
}

Value SizedBuilder::compare(Predicate predicate, Value lhs, Value rhs) {
  Dims dims = unify({&lhs, &rhs});
  return define(b.compare(predicate, lhs, rhs), dims);
}

Value SizedBuilder::select(Value condition, Value onTrue, Value onFalse) {
  Dims dims = unify({&condition, &onTrue, &onFalse});
  return define(b.select(condition, onTrue, onFalse), dims);
}

Value SizedBuilder::convert(Value input, DType type) {
  Dims dims = unify(&input);
  return getDType(input) == type ? input : define(b.convert(input, type), dims);
}

Value SizedBuilder::bitcast(Value input, DType type) {
  Dims dims = unify(&input);
  return getDType(input) == type ? input : define(b.bitcast(input, type), dims);
}

//===----------------------------------------------------------------------===//
// Ops that combine elements
//===----------------------------------------------------------------------===//

Value SizedBuilder::reduce(Combiner combiner, Value input,
                           ArrayRef<int64_t> axes) {
  if (axes.empty())
    return input;
  input = maskWithIdentity(input, axes, combiner);
  return define(b.reduce(combiner, input, axes), getDims(input).drop(axes));
}

/// The padding ties at worst, and then loses, as it comes last.
Value SizedBuilder::argReduce(Combiner combiner, Value input, int64_t axis,
                              DType indexType) {
  input = maskWithIdentity(input, axis,
                           combiner == Combiner::ArgMax ? Combiner::Max
                                                        : Combiner::Min);
  return define(b.argReduce(combiner, input, axis, indexType),
                getDims(input).drop(axis));
}

Value SizedBuilder::scan(Combiner combiner, Value input, int64_t axis) {
  input = trim(input);
  return define(b.scan(combiner, input, axis), getDims(input));
}

Value SizedBuilder::sort(Value input, Size count) {
  int64_t last = getRank(input) - 1;
  input = maskWithIdentity(input, last, Combiner::Max);
  Dims dims = toShape(getDims(input).with(
      last, resolve(count).assume({0, getShape(input).back()})));
  return define(b.sort(input, dims.back().getBound()), dims);
}

Value SizedBuilder::fourier(Value input, int64_t axis, int64_t count,
                            bool isInverse) {
  Dims dims = getDims(input);
  return define(b.fourier(resize(input, dims), axis, count, isInverse),
                dims.with(axis, count));
}

/// [N, positions of `window` in `input`..., channels].
static Dims getSlidingDims(const Dims &input, const Dims &window,
                           const core::Sliding &sliding, Size channels) {
  Dims dims = input.with(std::ssize(input) - 1, channels);
  for (auto [axis, taps] : llvm::enumerate(window)) {
    Size span = (taps - 1) * sliding.dilations[axis] + 1;
    Size room = input[axis + 1] + sliding.low[axis] + sliding.high[axis] - span;
    dims[axis + 1] = maximum(floorDiv(room, sliding.strides[axis]) + 1, 0);
  }
  return dims;
}

Value SizedBuilder::window(Combiner combiner, Value input,
                           ArrayRef<int64_t> sizes,
                           const core::Sliding &sliding) {
  Shape overhanging;
  for (auto [axis, high] : llvm::enumerate(sliding.high))
    if (high > 0)
      overhanging.push_back(axis + 1);
  input = maskWithIdentity(input, overhanging, combiner);
  Dims dims = getDims(input);
  return resize(b.window(combiner, input, sizes, sliding),
                getSlidingDims(dims, sizes, sliding, dims.back()));
}

/// Both operands are masked, since zero times NaN is not zero.
Value SizedBuilder::dot(Value lhs, Value rhs) {
  if (isFixed(lhs) && isFixed(rhs))
    return b.dot(lhs, rhs);
  Dims left = getDims(lhs), right = getDims(rhs);
  int64_t last = getRank(lhs) - 1;
  for (int64_t axis : llvm::seq(last - 1))
    left[axis] = right[axis] = unify(left[axis], right[axis]);
  left[last] = right[last - 1] = unify(left[last], right[last - 1]);
  lhs = maskWithIdentity(resize(lhs, left), last, Combiner::Sum);
  rhs = maskWithIdentity(resize(rhs, right), last - 1, Combiner::Sum);
  return define(b.dot(lhs, rhs), left.with(last, right.back()));
}

Value SizedBuilder::conv(Value input, Value filter,
                         const core::Sliding &sliding, int64_t groups) {
  if (isFixed(input) && isFixed(filter))
    return b.conv(input, filter, sliding, groups);
  Dims dims = getDims(input), weights = getDims(filter);
  int64_t last = getRank(input) - 1;
  if (groups == 1)
    dims[last] = weights[last - 1] = unify(dims[last], weights[last - 1]);
  Dims taps = weights.dropBack(2);
  Dims result = getSlidingDims(dims, taps, sliding, weights.back());

  // Even a window that stays inside is masked, as a Winograd tile may not.
  Shape combined = {last};
  for (auto [axis, count] : llvm::enumerate(taps))
    if (count.getFixed() != 1 || sliding.high[axis] > 0)
      combined.push_back(axis + 1);
  input = maskWithIdentity(resize(input, dims), combined, Combiner::Sum);
  filter = maskWithIdentity(resize(filter, weights), last - 1, Combiner::Sum);
  return resize(b.conv(input, filter, sliding, groups), result);
}

void SizedBuilder::check(Value condition, const Twine &message) {
  b.check(maskWithIdentity(condition,
                           llvm::to_vector(llvm::seq(getRank(condition))),
                           Combiner::Min),
          message);
}
