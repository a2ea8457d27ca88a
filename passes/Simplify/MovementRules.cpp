//===- MovementRules.cpp - Chains of data movement ------------------------===//

#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Passes/Simplify/Rewriting.h"
#include "xlac/Reference/Evaluate.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

/// Each slice of a concat looks through its inputs, which without a bound would
/// be quadratic where a long list is packed and unpacked.
static constexpr size_t maxConcatInputs = 1024;

static Value simplifyOp(ReshapeOp op, CoreBuilder &b) {
  Value input = op.getInput();
  ArrayRef<int64_t> from = getShape(input), to = getShape(op);
  if (from == to)
    return input;
  if (auto first = input.getDefiningOp<ReshapeOp>())
    return b.reshape(first.getInput(), to);

  // A broadcast can give the new shape itself if each varying dimension is in
  // it, with as many elements after it as before.
  auto broadcast = input.getDefiningOp<BroadcastOp>();
  if (!broadcast || getNumElements(to) == 0)
    return nullptr;
  Shape fromStrides = xlac::getStrides(from), toStrides = xlac::getStrides(to);
  Shape dims = getVaryingDims(broadcast), candidates = getNonUnitDims(to);
  for (int64_t &dim : dims) {
    auto *same = llvm::find_if(candidates, [&](int64_t other) {
      return to[other] == from[dim] && toStrides[other] == fromStrides[dim];
    });
    if (same == candidates.end())
      return nullptr;
    dim = *same;
  }
  return b.broadcast(squeezeInput(b, broadcast), to, dims);
}

static Value simplifyOp(BroadcastOp op, CoreBuilder &b) {
  Value input = op.getInput();
  if (getNumElements(input) == getNumElements(op.getResult()) &&
      getNumElements(input) != 0)
    return b.reshape(input, getShape(op));
  if (auto first = input.getDefiningOp<BroadcastOp>()) {
    Shape dims;
    for (int64_t dim : first.getDims())
      dims.push_back(op.getDims()[dim]);
    return b.broadcast(first.getInput(), getShape(op), dims);
  }

  // A reshape that only inserts unit dimensions is part of what this op does.
  auto reshape = input.getDefiningOp<ReshapeOp>();
  if (!reshape)
    return nullptr;
  ArrayRef<int64_t> rest = getShape(reshape.getInput());
  Shape dims;
  for (auto [size, dim] : llvm::zip_equal(getShape(input), op.getDims())) {
    if (!rest.empty() && rest.front() == size) {
      rest = rest.drop_front();
      dims.push_back(dim);
    } else if (size != 1) {
      return nullptr;
    }
  }
  return rest.empty() ? b.broadcast(reshape.getInput(), getShape(op), dims)
                      : Value();
}

static Value simplifyOp(TransposeOp op, CoreBuilder &b) {
  Value input = op.getInput();
  ArrayRef<int64_t> permutation = op.getPermutation();
  if (auto first = input.getDefiningOp<TransposeOp>())
    return b.transpose(first.getInput(),
                       applyPermutation(first.getPermutation(), permutation));
  Shape moved(permutation);
  llvm::erase_if(moved, [&](int64_t dim) { return getShape(input)[dim] == 1; });
  if (llvm::is_sorted(moved))
    return b.reshape(input, getShape(op));

  auto broadcast = input.getDefiningOp<BroadcastOp>();
  if (!broadcast)
    return nullptr;
  Shape varying = getVaryingDims(broadcast), order, dims;
  for (auto [dim, source] : llvm::enumerate(permutation)) {
    if (auto *at = llvm::find(varying, source); at != varying.end()) {
      order.push_back(at - varying.begin());
      dims.push_back(dim);
    }
  }
  return b.broadcast(b.transpose(squeezeInput(b, broadcast), order),
                     getShape(op), dims);
}

static Value sliceSlice(SliceOp op, SliceOp first, CoreBuilder &b) {
  Shape starts(first.getStarts()), strides(first.getStrides());
  for (auto [dim, size] : llvm::enumerate(getShape(op))) {
    starts[dim] += op.getStarts()[dim] * strides[dim];
    strides[dim] = size > 1 ? strides[dim] * op.getStrides()[dim] : 1;
  }
  return b.slice(first.getInput(), starts, getShape(op), strides);
}

static Value sliceBroadcast(SliceOp op, BroadcastOp broadcast, CoreBuilder &b) {
  Shape dims = getVaryingDims(broadcast), starts, sizes, strides;
  for (int64_t dim : dims) {
    starts.push_back(op.getStarts()[dim]);
    sizes.push_back(getShape(op)[dim]);
    strides.push_back(op.getStrides()[dim]);
  }
  return b.broadcast(
      b.slice(squeezeInput(b, broadcast), starts, sizes, strides), getShape(op),
      dims);
}

/// Takes a slice that lies within one input of a concat from that input.
static Value sliceConcat(SliceOp op, ConcatOp concat, CoreBuilder &b) {
  if (concat.getInputs().size() > maxConcatInputs)
    return nullptr;
  int64_t axis = concat.getAxis();
  int64_t reach = (getShape(op)[axis] - 1) * op.getStrides()[axis];
  Shape starts(op.getStarts());
  for (Value input : concat.getInputs()) {
    int64_t size = getShape(input)[axis], last = starts[axis] + reach;
    if (starts[axis] < size)
      return last >= 0 && last < size
                 ? b.slice(input, starts, getShape(op), op.getStrides())
                 : Value();
    starts[axis] -= size;
  }
  return nullptr;
}

static Value simplifyOp(SliceOp op, CoreBuilder &b) {
  Value input = op.getInput();
  if (input.getType() == op.getType() &&
      llvm::count(op.getStarts(), 0) == getRank(input))
    return input;
  if (getNumElements(op.getResult()) == 0)
    return nullptr;
  if (auto first = input.getDefiningOp<SliceOp>())
    return sliceSlice(op, first, b);
  if (auto broadcast = input.getDefiningOp<BroadcastOp>())
    return sliceBroadcast(op, broadcast, b);
  if (auto concat = input.getDefiningOp<ConcatOp>())
    return sliceConcat(op, concat, b);
  return nullptr;
}

static Value simplifyOp(PadOp op, CoreBuilder &) {
  return op.getInput().getType() == op.getType() ? op.getInput() : Value();
}

static Value simplifyOp(ConcatOp op, CoreBuilder &) {
  return op.getInputs().size() == 1 ? op.getInputs().front() : Value();
}

/// Known, evenly spaced indices describe a slice.
static Value simplifyOp(GatherOp op, CoreBuilder &b) {
  int64_t axis = op.getAxis(), count = getNumElements(op.getIndices());
  Shape sizes(getShape(op.getInput()));
  std::optional<ConstantCost> cost = getConstantCost(op.getIndices());
  if (op.getBatchDims() != 0 || count == 0 || !cost ||
      cost->peakElements > sizes[axis])
    return nullptr;
  Tensor indices = convert(evaluateConstant(op.getIndices()), DType::I64);
  auto getRow = [&](int64_t i) {
    return std::clamp<int64_t>(indices.getElements<int64_t>()[i], 0,
                               sizes[axis] - 1);
  };
  Shape starts(sizes.size(), 0), strides(sizes.size(), 1);
  starts[axis] = getRow(0);
  if (count > 1)
    strides[axis] = getRow(1) - getRow(0);
  for (int64_t i = 1; i < count; ++i)
    if (strides[axis] == 0 || getRow(i) - getRow(i - 1) != strides[axis])
      return nullptr;
  sizes[axis] = count;
  return b.reshape(b.slice(op.getInput(), starts, sizes, strides),
                   getShape(op));
}

/// Picks among constant strings by their starts and lengths, so that a run
/// makes only those that it needs.
static Value pickBeforeStrings(Operation *op, CoreBuilder &b) {
  auto strings = isView(op) || isa<GatherOp>(op)
                     ? op->getOperand(0).getDefiningOp<StringsOp>()
                     : nullptr;
  if (!strings)
    return nullptr;
  ArrayRef<int64_t> shape = getShape(op->getResult(0));
  SmallVector<Value> operands(op->getOperands()), runs = {strings.getBytes()};
  for (Value numbers : strings->getOperands().drop_front()) {
    operands.front() = numbers;
    runs.push_back(recreate(b, op, operands, getDType(numbers), shape));
  }
  return recreate(b, strings, runs, DType::String, shape);
}

Value simplify::simplifyMovement(Operation *op, CoreBuilder &b) {
  if (Value picked = pickBeforeStrings(op, b))
    return picked;
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<ReshapeOp, BroadcastOp, TransposeOp, SliceOp, PadOp, ConcatOp,
            GatherOp>([&](auto typed) { return simplifyOp(typed, b); })
      .Default(Value());
}
