//===- Matching.cpp - Questions about values and shapes -------------------===//

#include "xlac/Passes/Simplify/Matching.h"

#include "xlac/Passes/Simplify/Folding.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/ExternalWeights.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

std::optional<Tensor> simplify::getSplat(Value value) {
  ElementsAttr constant = getConstant(value);
  return constant ? getSplatElement(constant) : std::nullopt;
}

std::optional<double> simplify::getRealSplat(Value value) {
  std::optional<Tensor> element = getSplat(value);
  if (!element || isComplex(element->getDType()))
    return std::nullopt;
  return convert(*element, DType::F64).getElements<double>()[0];
}

bool simplify::isZero(Value value) { return getRealSplat(value) == 0.0; }

Operation *simplify::getProducerBeforeReshapes(Value value) {
  // Enough for a reshape of one node next to those of its neighbours.
  constexpr int maxReshapes = 4;
  for (int i = 0; i < maxReshapes; ++i)
    if (auto reshape = value.getDefiningOp<ReshapeOp>())
      value = reshape.getInput();
  return value.getDefiningOp();
}

Operation *simplify::getSoleUser(Value value) {
  if (!value.hasOneUse())
    return nullptr;
  Operation *user = *value.user_begin();
  return user->getBlock() == value.getParentBlock() ? user : nullptr;
}

Shape simplify::mapDims(ArrayRef<int64_t> values, ArrayRef<int64_t> from,
                        ArrayRef<int64_t> to, int64_t fill) {
  Shape mapped(to.size(), fill);
  for (auto [source, target] :
       llvm::zip_equal(getNonUnitDims(from), getNonUnitDims(to)))
    mapped[target] = values[source];
  return mapped;
}

Shape simplify::getVaryingDims(BroadcastOp op) {
  Shape dims = getNonUnitDims(getShape(op.getInput()));
  for (int64_t &dim : dims)
    dim = op.getDims()[dim];
  return dims;
}

Value simplify::squeezeInput(CoreBuilder &b, BroadcastOp op) {
  Shape sizes(getShape(op.getInput()));
  llvm::erase(sizes, 1);
  return b.reshape(op.getInput(), sizes);
}

bool simplify::isPerChannel(Value value, int64_t channels) {
  if (getNumElements(value) == 0)
    return false;
  if (auto broadcast = value.getDefiningOp<BroadcastOp>()) {
    Shape dims = getVaryingDims(broadcast);
    return dims.empty() ||
           (getNumElements(broadcast.getInput()) == channels &&
            getNumElements(getShape(value).drop_front(dims[0])) == channels);
  }
  if (getSplat(value))
    return true;
  ElementsAttr constant = getConstant(value);
  if (!constant)
    return false;
  Tensor elements = toTensor(constant);
  ArrayRef<char> bytes = elements.getBytes();
  int64_t period = channels * getByteWidth(elements.getDType());
  return bytes.drop_front(period) == bytes.drop_back(period);
}

Value simplify::getChannelVector(CoreBuilder &b, Value value,
                                 int64_t channels) {
  if (auto broadcast = value.getDefiningOp<BroadcastOp>()) {
    Value input = broadcast.getInput();
    return b.broadcastTo(b.reshape(input, getNumElements(input)), channels);
  }
  if (std::optional<Tensor> element = getSplat(value))
    return b.constant(toSplatAttribute(value.getContext(), *element, channels));
  Tensor elements = toTensor(getConstant(value));
  return b.constant(
      Tensor::wrap(getDType(value), channels, elements.getBytes().data()));
}

std::optional<SmallVector<double>>
simplify::getChannelValues(Value value, int64_t channels) {
  auto broadcast = value.getDefiningOp<BroadcastOp>();
  ElementsAttr constant = getConstant(broadcast ? broadcast.getInput() : value);
  if (!constant || !isPerChannel(value, channels))
    return std::nullopt;
  std::optional<Tensor> splat = getSplatElement(constant);
  Tensor elements = splat ? *splat : toTensor(constant);
  int64_t count = std::min(elements.getNumElements(), channels);
  Tensor first = convert(
      Tensor::wrap(elements.getDType(), count, elements.getBytes().data()),
      DType::F64);
  SmallVector<double> values(first.getElements<double>());
  values.resize(channels, values.front());
  return values;
}

Value simplify::broadcastChannels(CoreBuilder &b, ArrayRef<double> values,
                                  Value like) {
  if (llvm::all_equal(values) && !getWeightOrigin(b.getLoc()))
    return b.splatLike(like, values.front());
  Tensor vector = Tensor::copyOf(DType::F64, std::ssize(values), values);
  return b.broadcastTo(b.constant(convert(vector, getDType(like))),
                       getShape(like));
}
