//===- CoreBuilder.cpp - Builds core ops from their operands --------------===//

#include "xlac/Dialect/Core/CoreBuilder.h"

#include "xlac/Support/Constants.h"
#include "xlac/Support/ExternalWeights.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

#include <complex>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

Value CoreBuilder::constant(ElementsAttr value) {
  return ConstantOp::create(builder, loc, value.getType(), value);
}

/// A `core.strings` of the bytes of `value`, which take less than 2 GiB.
static Value buildStrings(CoreBuilder &b, const Tensor &value) {
  ArrayRef<StringRef> texts = value.getElements<StringRef>();
  if (llvm::all_of(texts, std::mem_fn(&StringRef::empty)))
    return b.splat(DType::String, value.getShape(), 0);
  std::vector<char> bytes;
  std::vector<int32_t> starts, lengths;
  for (auto [index, text] : llvm::enumerate(texts)) {
    if (index == 0 || text != texts[index - 1])
      llvm::append_range(bytes, text);
    starts.push_back(static_cast<int32_t>(bytes.size() - text.size()));
    lengths.push_back(static_cast<int32_t>(text.size()));
  }
  if (llvm::all_equal(bytes))
    bytes.push_back(static_cast<char>(~bytes.front()));
  SmallVector<Value> operands = {b.constant(
      Tensor::copyOf(DType::U8, std::ssize(bytes), ArrayRef(bytes)))};
  for (ArrayRef<int32_t> numbers : {ArrayRef(starts), ArrayRef(lengths)})
    operands.push_back(
        b.constant(Tensor::copyOf(DType::I32, value.getShape(), numbers)));
  return StringsOp::create(
      b.getBuilder(), b.getLoc(),
      getTensorType(b.getLoc().getContext(), DType::String, value.getShape()),
      operands);
}

Value CoreBuilder::constant(const Tensor &value) {
  if (isString(value.getDType()))
    return buildStrings(*this, value);
  if (getWeightOrigin(loc) && value.getNumElements() > 0)
    return constant(toBlobAttribute(builder.getContext(), value));
  return constant(toAttribute(builder.getContext(), value));
}

Value CoreBuilder::splat(DType type, ArrayRef<int64_t> shape, double value) {
  RankedTensorType tensorType =
      getTensorType(builder.getContext(), type, shape);
  if (type == DType::C128)
    return constant(DenseElementsAttr::get(tensorType, std::complex(value)));
  if (type == DType::C64)
    return constant(DenseElementsAttr::get(
        tensorType, std::complex(static_cast<float>(value))));
  if (isFloat(type))
    return constant(DenseElementsAttr::get(
        tensorType, builder.getFloatAttr(tensorType.getElementType(), value)));
  return integerSplat(type, shape,
                      type == DType::Bool ? value != 0
                                          : static_cast<int64_t>(value));
}

Value CoreBuilder::integerSplat(DType type, ArrayRef<int64_t> shape,
                                int64_t value) {
  RankedTensorType tensorType =
      getTensorType(builder.getContext(), type, shape);
  return constant(DenseElementsAttr::get(
      tensorType,
      APInt(64, value).sextOrTrunc(tensorType.getElementTypeBitWidth())));
}

Value CoreBuilder::splatLike(Value like, double value) {
  return splat(getDType(like), getShape(like), value);
}

Value CoreBuilder::iota(DType type, ArrayRef<int64_t> shape, int64_t axis) {
  return create<IotaOp>(type, shape, axis);
}

// A type that the kind does not take is left for the verifier to report.
Value CoreBuilder::unary(UnaryKind kind, Value input) {
  DType type = getDType(input);
  return create<UnaryOp>(inferType(kind, type).value_or(type), getShape(input),
                         kind, input);
}

Value CoreBuilder::binary(BinaryKind kind, Value lhs, Value rhs) {
  DType type = getDType(lhs);
  return create<BinaryOp>(inferType(kind, type).value_or(type), getShape(lhs),
                          kind, lhs, rhs);
}

Value CoreBuilder::compare(Predicate predicate, Value lhs, Value rhs) {
  if (isString(getDType(lhs))) {
    assert((predicate == Predicate::Eq || predicate == Predicate::Ne) &&
           "strings have no order");
    Value equal = create<TextOp>(DType::Bool, getShape(lhs), "equal",
                                 ValueRange{lhs, rhs}, ArrayAttr());
    return predicate == Predicate::Eq ? equal : unary(UnaryKind::Not, equal);
  }
  return create<CompareOp>(DType::Bool, getShape(lhs), predicate, lhs, rhs);
}

Value CoreBuilder::select(Value condition, Value onTrue, Value onFalse) {
  return create<SelectOp>(getDType(onTrue), getShape(onTrue), condition, onTrue,
                          onFalse);
}

Value CoreBuilder::convert(Value input, DType type) {
  return getDType(input) == type
             ? input
             : create<ConvertOp>(type, getShape(input), input);
}

Value CoreBuilder::bitcast(Value input, DType type) {
  return getDType(input) == type
             ? input
             : create<BitcastOp>(type, getShape(input), input);
}

Value CoreBuilder::broadcast(Value input, ArrayRef<int64_t> shape,
                             ArrayRef<int64_t> dims) {
  if (getShape(input) == shape)
    return input;
  return create<BroadcastOp>(getDType(input), shape, input, dims);
}

Value CoreBuilder::broadcastTo(Value input, ArrayRef<int64_t> shape) {
  int64_t rank = std::ssize(shape);
  assert(getRank(input) <= rank);
  return broadcast(input, shape,
                   llvm::to_vector(llvm::seq(rank - getRank(input), rank)));
}

Value CoreBuilder::reshape(Value input, ArrayRef<int64_t> shape) {
  return getShape(input) == shape
             ? input
             : create<ReshapeOp>(getDType(input), shape, input);
}

Value CoreBuilder::transpose(Value input, ArrayRef<int64_t> permutation) {
  if (isIdentityPermutation(permutation))
    return input;
  return create<TransposeOp>(getDType(input),
                             inferTransposeShape(getShape(input), permutation),
                             input, permutation);
}

Value CoreBuilder::slice(Value input, ArrayRef<int64_t> starts,
                         ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides) {
  if (getShape(input) == sizes && llvm::count(starts, 0) == getRank(input))
    return input;
  return create<SliceOp>(getDType(input), sizes, input, starts, strides);
}

Value CoreBuilder::sliceAxis(Value input, int64_t axis, int64_t start,
                             int64_t size) {
  Shape starts(getRank(input), 0), sizes(getShape(input));
  starts[axis] = start;
  sizes[axis] = size;
  return slice(input, starts, sizes, Shape(getRank(input), 1));
}

Value CoreBuilder::pad(Value input, Value value, ArrayRef<int64_t> low,
                       ArrayRef<int64_t> high, ArrayRef<int64_t> interior) {
  Shape none(getRank(input), 0);
  if (interior.empty())
    interior = none;
  Shape shape = inferPadShape(getShape(input), low, high, interior);
  if (getShape(input) == ArrayRef(shape))
    return input;
  return create<PadOp>(getDType(input), shape, input, value, low, high,
                       interior);
}

Value CoreBuilder::concat(ValueRange inputs, int64_t axis) {
  if (inputs.size() == 1)
    return inputs.front();
  Shape shape(getShape(inputs.front()));
  for (Value input : inputs.drop_front())
    shape[axis] += getShape(input)[axis];
  return create<ConcatOp>(getDType(inputs.front()), shape, inputs, axis);
}

Value CoreBuilder::gather(Value input, Value indices, int64_t axis,
                          int64_t batchDims) {
  return create<GatherOp>(
      getDType(input),
      inferGatherShape(getShape(input), getShape(indices), axis, batchDims),
      input, indices, axis, batchDims);
}

Value CoreBuilder::scatter(Combiner combiner, Value input, Value indices,
                           Value updates) {
  return create<ScatterOp>(getDType(input), getShape(input), combiner, input,
                           indices, updates);
}

Value CoreBuilder::mask(Value input, int64_t axis, Value size, Value value) {
  return create<MaskOp>(getDType(input), getShape(input), input, size, value,
                        axis);
}

Value CoreBuilder::trim(Value input, int64_t axis, Value size) {
  return create<TrimOp>(getDType(input), getShape(input), input, size, axis);
}

Value CoreBuilder::spread(Value input, int64_t axis, ValueRange sizes,
                          ArrayRef<int64_t> lengths) {
  Shape shape(getShape(input).take_front(axis));
  llvm::append_range(shape, lengths);
  llvm::append_range(shape, getShape(input).drop_front(axis + 1));
  return create<SpreadOp>(getDType(input), shape, input, sizes, axis);
}

Value CoreBuilder::compact(Value input, int64_t axis, ValueRange sizes) {
  return create<CompactOp>(
      getDType(input), inferCompactShape(getShape(input), axis, sizes.size()),
      input, sizes, axis);
}

Value CoreBuilder::reduce(Combiner combiner, Value input,
                          ArrayRef<int64_t> dims) {
  if (dims.empty())
    return input;
  return create<ReduceOp>(getDType(input),
                          inferReduceShape(getShape(input), dims), combiner,
                          input, dims);
}

Value CoreBuilder::argReduce(Combiner combiner, Value input, int64_t axis,
                             DType indexType) {
  return create<ReduceOp>(indexType, inferReduceShape(getShape(input), axis),
                          combiner, input, ArrayRef(axis));
}

Value CoreBuilder::scan(Combiner combiner, Value input, int64_t axis) {
  return create<ScanOp>(getDType(input), getShape(input), combiner, input,
                        axis);
}

Value CoreBuilder::sort(Value input, int64_t count) {
  Shape shape(getShape(input));
  shape.back() = count;
  return create<SortOp>(DType::I32, shape, input);
}

Value CoreBuilder::fourier(Value input, int64_t axis, int64_t count,
                           bool isInverse) {
  Shape shape(getShape(input));
  shape[axis] = count;
  return create<FourierOp>(getComplexType(getPartType(getDType(input))), shape,
                           input, axis, isInverse);
}

Value CoreBuilder::window(Combiner combiner, Value input,
                          ArrayRef<int64_t> sizes, const Sliding &sliding) {
  assert(llvm::product_of(sliding.dilations) == 1 && "pooling has no dilation");
  ArrayRef<int64_t> shape = getShape(input);
  return create<WindowOp>(
      getDType(input), inferSlidingShape(shape, sizes, sliding, shape.back()),
      combiner, input, sizes, ArrayRef(sliding.strides), ArrayRef(sliding.low),
      ArrayRef(sliding.high));
}

Value CoreBuilder::dot(Value lhs, Value rhs) {
  Shape shape(getShape(lhs));
  shape.back() = getShape(rhs).back();
  return create<DotOp>(getDType(lhs), shape, lhs, rhs);
}

Value CoreBuilder::conv(Value input, Value filter, const Sliding &sliding,
                        int64_t groups) {
  ArrayRef<int64_t> weights = getShape(filter);
  return create<ConvOp>(getDType(input),
                        inferSlidingShape(getShape(input), weights.drop_back(2),
                                          sliding, weights.back()),
                        input, filter, ArrayRef(sliding.strides),
                        ArrayRef(sliding.dilations), ArrayRef(sliding.low),
                        ArrayRef(sliding.high), groups);
}

void CoreBuilder::check(Value condition, const Twine &message) {
  CheckOp::create(builder, loc, condition, message.str());
}

Value core::recreate(CoreBuilder &b, Operation *op, ValueRange operands,
                     DType type, ArrayRef<int64_t> shape) {
  Operation *copy = op->clone();
  copy->setOperands(operands);
  copy->getResult(0).setType(getTensorType(op->getContext(), type, shape));
  return b.getBuilder().insert(copy)->getResult(0);
}

Value core::recreate(CoreBuilder &b, Operation *op, ValueRange operands) {
  return recreate(b, op, operands, getDType(op->getResult(0)),
                  getShape(operands.front()));
}

Value core::recreateProduct(CoreBuilder &b, Operation *op, Value lhs, Value rhs,
                            DType type) {
  return recreate(b, op, {lhs, rhs}, type, getShape(op->getResult(0)));
}

void core::makePaddingExplicit(OpBuilder &builder, ConvOp op, double value) {
  if (!Sliding::of(op).isPadded())
    return;
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(op);
  CoreBuilder b(builder, op.getLoc());
  auto overAllDims = [](ArrayRef<int64_t> spatial) {
    Shape amounts(spatial.size() + 2, 0);
    llvm::copy(spatial, amounts.begin() + 1);
    return amounts;
  };
  Value fill = b.splat(getDType(op.getInput()), {}, value);
  op.getInputMutable().assign(b.pad(op.getInput(), fill,
                                    overAllDims(op.getLow()),
                                    overAllDims(op.getHigh())));
  Shape none(op.getLow().size(), 0);
  op.setLow(none);
  op.setHigh(none);
}
