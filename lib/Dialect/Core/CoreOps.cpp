//===- CoreOps.cpp - Verifiers of the core dialect ------------------------===//

#include "xlac/Dialect/Core/CoreOps.h"

#include "xlac/Dialect/Core/Inference.h"
#include "xlac/Dialect/Core/Seed.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Winograd.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

bool core::isCoreTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && toDType(tensor.getElementType());
}

/// Strings can be moved and fingerprinted, and nothing else.
static LogicalResult verifyStrings(Operation *op) {
  auto holdsStrings = [](Type type) { return isString(getDType(type)); };
  auto unary = dyn_cast<UnaryOp>(op);
  if (isa<BroadcastOp, ConcatOp, GatherOp, ReshapeOp, SliceOp, TransposeOp>(
          op) ||
      (unary && unary.getKind() == UnaryKind::Fingerprint) ||
      (llvm::none_of(op->getOperandTypes(), holdsStrings) &&
       llvm::none_of(op->getResultTypes(), holdsStrings)))
    return success();
  return op->emitOpError("does not take or give strings");
}

static LogicalResult verifyResult(Operation *op, DType type,
                                  ArrayRef<int64_t> shape) {
  Value result = op->getResult(0);
  if (getDType(result) == type && getShape(result) == shape)
    return verifyStrings(op);
  return op->emitOpError() << "gives " << formatType(type, shape) << ", not "
                           << formatType(result);
}

static LogicalResult verifyAxis(Operation *op, int64_t axis, Value tensor) {
  if (axis >= 0 && axis < getRank(tensor))
    return success();
  return op->emitOpError() << "has axis " << axis << ", which "
                           << formatType(tensor) << " lacks";
}

static LogicalResult verifyAscendingDims(Operation *op, ArrayRef<int64_t> dims,
                                         Value tensor) {
  int64_t previous = -1;
  for (int64_t dim : dims) {
    if (failed(verifyAxis(op, dim, tensor)))
      return failure();
    if (dim <= previous)
      return op->emitOpError("needs ascending dimensions");
    previous = dim;
  }
  return success();
}

/// Checks that `values` has `count` entries, none below `least`.
static LogicalResult verifyList(Operation *op, StringRef name,
                                ArrayRef<int64_t> values, int64_t count,
                                int64_t least) {
  if (std::ssize(values) == count &&
      llvm::all_of(values, [&](int64_t value) { return value >= least; }))
    return success();
  return op->emitOpError() << "needs " << count << " values of at least "
                           << least << " for '" << name << "'";
}

static LogicalResult refuseType(Operation *op, StringRef what, Value tensor) {
  return op->emitOpError() << what << " does not take " << formatType(tensor);
}

static bool isIndexType(DType type) {
  return type == DType::I32 || type == DType::I64;
}

/// Checks that `combiner` is one of `allowed` and suits the type of `input`.
static LogicalResult verifyCombiner(Operation *op, Combiner combiner,
                                    Value input, ArrayRef<Combiner> allowed) {
  if (!llvm::is_contained(allowed, combiner))
    return op->emitOpError() << "cannot combine by " << stringifyEnum(combiner);
  DType type = getDType(input);
  bool suits = !isComplex(type);
  if (combiner == Combiner::Sum || combiner == Combiner::Product)
    suits = type != DType::Bool;
  else if (combiner == Combiner::LogSumExp)
    suits = isFloat(type);
  else if (combiner == Combiner::Replace)
    suits = true;
  return suits ? success() : refuseType(op, stringifyEnum(combiner), input);
}

static LogicalResult verifySliding(Operation *op, Value input,
                                   ArrayRef<int64_t> window,
                                   const Sliding &sliding) {
  int64_t rank = getRank(input) - 2;
  if (rank < 1 || rank > 3)
    return op->emitOpError("needs one to three spatial dimensions");
  return success(
      succeeded(verifyList(op, "window", window, rank, 1)) &&
      succeeded(verifyList(op, "strides", sliding.strides, rank, 1)) &&
      succeeded(verifyList(op, "dilations", sliding.dilations, rank, 1)) &&
      succeeded(verifyList(op, "low", sliding.low, rank, 0)) &&
      succeeded(verifyList(op, "high", sliding.high, rank, 0)));
}

static LogicalResult refuseOperands(Operation *op) {
  InFlightDiagnostic error =
      op->emitOpError("has operands that do not fit together: ");
  llvm::interleaveComma(op->getOperands(), error,
                        [&](Value operand) { error << formatType(operand); });
  return error;
}

LogicalResult ConstantOp::verify() {
  if (getNumElements(getResult()) != 0 && failed(verifyStrings(*this)))
    return failure();
  return hasElements(getValue())
             ? success()
             : emitOpError("has no data, or not as much as its type needs");
}

LogicalResult IotaOp::verify() {
  if (!isInteger(getDType(getResult())))
    return emitOpError("gives integers only");
  return verifyAxis(*this, getAxis(), getResult());
}

LogicalResult UnaryOp::verify() {
  std::optional<DType> type = inferType(getKind(), getDType(getInput()));
  return type ? verifyResult(*this, *type, getShape(getInput()))
              : refuseType(*this, stringifyEnum(getKind()), getInput());
}

LogicalResult BinaryOp::verify() {
  std::optional<DType> type = inferType(getKind(), getDType(getLhs()));
  return type ? verifyResult(*this, *type, getShape(getLhs()))
              : refuseType(*this, stringifyEnum(getKind()), getLhs());
}

LogicalResult CompareOp::verify() {
  if (isComplex(getDType(getLhs())) && getPredicate() != Predicate::Eq &&
      getPredicate() != Predicate::Ne)
    return refuseType(*this, stringifyEnum(getPredicate()), getLhs());
  return verifyResult(*this, DType::Bool, getShape(getLhs()));
}

static LogicalResult verifyCondition(Operation *op, Value condition) {
  if (getDType(condition) == DType::Bool)
    return success();
  return op->emitOpError() << "needs a bool condition, not "
                           << formatType(condition);
}

LogicalResult SelectOp::verify() {
  return verifyCondition(*this, getCondition());
}

LogicalResult ConvertOp::verify() { return verifyStrings(*this); }

LogicalResult BitcastOp::verify() {
  DType from = getDType(getInput()), to = getDType(getResult());
  if (from == DType::Bool || to == DType::Bool ||
      getByteWidth(from) != getByteWidth(to))
    return emitOpError("needs two types of one width, neither of them bool");
  return verifyStrings(*this);
}

LogicalResult BroadcastOp::verify() {
  if (failed(verifyList(*this, "dims", getDims(), getRank(getInput()), 0)) ||
      failed(verifyAscendingDims(*this, getDims(), getResult())))
    return failure();
  ArrayRef<int64_t> shape = getShape(getResult());
  for (auto [size, dim] : llvm::zip_equal(getShape(getInput()), getDims()))
    if (size != 1 && size != shape[dim])
      return emitOpError() << "cannot stretch " << size << " to " << shape[dim];
  return verifyResult(*this, getDType(getInput()), shape);
}

LogicalResult ReshapeOp::verify() {
  if (getNumElements(getInput()) != getNumElements(getResult()))
    return emitOpError("changes the number of elements");
  return verifyResult(*this, getDType(getInput()), getShape(getResult()));
}

LogicalResult TransposeOp::verify() {
  if (std::ssize(getPermutation()) != getRank(getInput()) ||
      !isPermutationVector(getPermutation()))
    return emitOpError("needs a permutation of the dimensions");
  return verifyResult(
      *this, getDType(getInput()),
      inferTransposeShape(getShape(getInput()), getPermutation()));
}

LogicalResult SliceOp::verify() {
  int64_t rank = getRank(getInput());
  if (std::ssize(getStarts()) != rank || std::ssize(getStrides()) != rank ||
      getRank(getResult()) != rank || llvm::is_contained(getStrides(), 0))
    return emitOpError(
        "needs a start, a non-zero stride and a size for each dimension");
  for (auto [size, start, stride, count] :
       llvm::zip_equal(getShape(getInput()), getStarts(), getStrides(),
                       getShape(getResult()))) {
    int64_t last = start + (count - 1) * stride;
    if (count > 0 &&
        (std::min(start, last) < 0 || std::max(start, last) >= size))
      return emitOpError() << "reads from " << start << " to " << last
                           << " in a dimension of " << size;
  }
  return verifyResult(*this, getDType(getInput()), getShape(getResult()));
}

LogicalResult PadOp::verify() {
  int64_t rank = getRank(getInput());
  if (failed(verifyList(*this, "low", getLow(), rank, 0)) ||
      failed(verifyList(*this, "high", getHigh(), rank, 0)) ||
      failed(verifyList(*this, "interior", getInterior(), rank, 0)))
    return failure();
  if (getRank(getValue()) != 0 || getDType(getValue()) != getDType(getInput()))
    return refuseOperands(*this);
  return verifyResult(
      *this, getDType(getInput()),
      inferPadShape(getShape(getInput()), getLow(), getHigh(), getInterior()));
}

LogicalResult ConcatOp::verify() {
  if (getInputs().empty())
    return emitOpError("needs an input");
  Value first = getInputs().front();
  if (failed(verifyAxis(*this, getAxis(), first)))
    return failure();
  Shape shape(getShape(first));
  int64_t total = 0;
  for (Value input : getInputs()) {
    if (getRank(input) != getRank(first) || getDType(input) != getDType(first))
      return refuseOperands(*this);
    total += shape[getAxis()] = getShape(input)[getAxis()];
    if (getShape(input) != ArrayRef(shape))
      return refuseOperands(*this);
  }
  shape[getAxis()] = total;
  return verifyResult(*this, getDType(first), shape);
}

LogicalResult GatherOp::verify() {
  ArrayRef<int64_t> input = getShape(getInput()),
                    indices = getShape(getIndices());
  int64_t batchDims = getBatchDims();
  if (failed(verifyAxis(*this, getAxis(), getInput())))
    return failure();
  if (!isIndexType(getDType(getIndices())) || batchDims < 0 ||
      batchDims > getAxis() || batchDims > std::ssize(indices) ||
      input.take_front(batchDims) != indices.take_front(batchDims))
    return refuseOperands(*this);
  if (input[getAxis()] == 0 && getNumElements(getResult()) != 0)
    return emitOpError("reads from an empty axis");
  return verifyResult(*this, getDType(getInput()),
                      inferGatherShape(input, indices, getAxis(), batchDims));
}

LogicalResult ScatterOp::verify() {
  if (failed(verifyCombiner(*this, getCombiner(), getInput(),
                            {Combiner::Sum, Combiner::Product, Combiner::Min,
                             Combiner::Max, Combiner::Replace})))
    return failure();
  ArrayRef<int64_t> input = getShape(getInput()),
                    indices = getShape(getIndices());
  if (input.size() != 2 || indices.size() != 1 ||
      !isIndexType(getDType(getIndices())) ||
      getUpdates().getType() !=
          getInput().getType().clone({indices[0], input[1]}))
    return refuseOperands(*this);
  return verifyResult(*this, getDType(getInput()), input);
}

LogicalResult UnpackOp::verify() {
  Shape shape(getShape(getInput()));
  int64_t batchDims = getBatchDims(), groups = getGroups();
  if (batchDims < 0 || std::ssize(shape) < batchDims + 3 ||
      getRank(getResult()) == 0 || shape.back() < 1 || groups < 1)
    return emitOpError("needs panels, rows and columns");
  int64_t columns = getShape(getResult()).back();
  if (columns % groups != 0 ||
      shape[batchDims] !=
          groups * llvm::divideCeilSigned(columns / groups, shape.back()))
    return emitOpError("has the wrong number of panels");
  shape.erase(shape.begin() + batchDims);
  shape.back() = columns;
  return verifyResult(*this, getDType(getInput()), shape);
}

LogicalResult FromWinogradOp::verify() {
  Shape shape(getShape(getInput()));
  ArrayRef<int64_t> taps = getShape(getResult());
  DType type = getDType(getInput());
  if (shape.size() < 3 || shape.size() != taps.size() ||
      (type != DType::F32 && type != DType::F64))
    return emitOpError("needs a filter of f32 or f64, and keeps its rank");
  for (size_t dim = 0; dim + 2 < shape.size(); ++dim) {
    if (!Winograd::exists(shape[dim], taps[dim]))
      return emitOpError() << "has no transform of " << taps[dim] << " taps to "
                           << shape[dim] << " points";
    shape[dim] = taps[dim];
  }
  for (OpOperand &use : getResult().getUses()) {
    auto conv = dyn_cast<ConvOp>(use.getOwner());
    auto isOne = [](int64_t value) { return value == 1; };
    if (!conv || use.getOperandNumber() != 1 || conv.getGroups() != 1 ||
        !llvm::all_of(conv.getStrides(), isOne) ||
        !llvm::all_of(conv.getDilations(), isOne))
      return emitOpError("can only be the filter of a convolution without "
                         "strides, dilations or groups");
  }
  return verifyResult(*this, type, shape);
}

LogicalResult ReduceOp::verify() {
  if (failed(verifyCombiner(*this, getCombiner(), getInput(),
                            {Combiner::Sum, Combiner::Product, Combiner::Min,
                             Combiner::Max, Combiner::ArgMin,
                             Combiner::ArgMax})) ||
      failed(verifyAscendingDims(*this, getDims(), getInput())))
    return failure();
  DType type = getDType(getInput());
  if (isArgCombiner(getCombiner())) {
    type = getDType(getResult());
    if (getDims().size() != 1 || getShape(getInput())[getDims()[0]] == 0 ||
        !isIndexType(type))
      return emitOpError(
          "needs one dimension that is not empty, and gives i32 or i64");
  }
  return verifyResult(*this, type,
                      inferReduceShape(getShape(getInput()), getDims()));
}

LogicalResult ScanOp::verify() {
  if (failed(verifyCombiner(*this, getCombiner(), getInput(),
                            {Combiner::Sum, Combiner::Product, Combiner::Min,
                             Combiner::Max, Combiner::LogSumExp})) ||
      failed(verifyAxis(*this, getAxis(), getInput())))
    return failure();
  return verifyResult(*this, getDType(getInput()), getShape(getInput()));
}

LogicalResult SortOp::verify() {
  if (getRank(getInput()) == 0 || getRank(getResult()) == 0 ||
      isComplex(getDType(getInput())))
    return refuseType(*this, "sorting", getInput());
  Shape shape(getShape(getInput()));
  shape.back() = std::min(shape.back(), getShape(getResult()).back());
  return verifyResult(*this, DType::I32, shape);
}

LogicalResult WindowOp::verify() {
  Sliding sliding = Sliding::of(*this);
  if (failed(verifyCombiner(*this, getCombiner(), getInput(),
                            {Combiner::Sum, Combiner::Min, Combiner::Max})) ||
      failed(verifySliding(*this, getInput(), getSizes(), sliding)))
    return failure();
  ArrayRef<int64_t> input = getShape(getInput());
  return verifyResult(
      *this, getDType(getInput()),
      inferSlidingShape(input, getSizes(), sliding, input.back()));
}

LogicalResult DotOp::verify() {
  ArrayRef<int64_t> lhs = getShape(getLhs()), rhs = getShape(getRhs());
  DType type = getDType(getLhs());
  if (lhs.size() < 2 || lhs.size() != rhs.size() || type == DType::Bool ||
      type != getDType(getRhs()) || lhs.drop_back(2) != rhs.drop_back(2) ||
      lhs.back() != rhs.drop_back().back())
    return refuseOperands(*this);
  Shape shape(lhs);
  shape.back() = rhs.back();
  return verifyResult(*this, type, shape);
}

LogicalResult ConvOp::verify() {
  ArrayRef<int64_t> input = getShape(getInput()),
                    filter = getShape(getFilter());
  DType type = getDType(getInput());
  if (input.size() < 2 || input.size() != filter.size() ||
      type == DType::Bool || type != getDType(getFilter()) || getGroups() < 1 ||
      input.back() != filter.drop_back().back() * getGroups() ||
      filter.back() % getGroups() != 0)
    return refuseOperands(*this);
  Sliding sliding = Sliding::of(*this);
  if (failed(verifySliding(*this, getInput(), filter.drop_back(2), sliding)))
    return failure();
  return verifyResult(
      *this, type,
      inferSlidingShape(input, filter.drop_back(2), sliding, filter.back()));
}

bool ConvOp::isDepthwise() {
  return getGroups() > 1 && getGroups() == getShape(getInput()).back();
}

LogicalResult CheckOp::verify() {
  return verifyCondition(*this, getCondition());
}

LogicalResult IfOp::verify() {
  if (getRank(getCondition()) != 0)
    return emitOpError("needs a scalar condition");
  return verifyCondition(*this, getCondition());
}

LogicalResult WhileOp::verify() {
  if (!llvm::equal(getInputs().getTypes(), getResultTypes()) ||
      !llvm::equal(getBody()->getArgumentTypes(), getResultTypes()))
    return emitOpError("needs inputs, arguments and results of the same types");
  if (getInputs().empty() || getRank(getInputs().front()) != 0)
    return emitOpError("needs a scalar condition as its first value");
  return verifyCondition(*this, getInputs().front());
}

LogicalResult VariableOp::verify() {
  if (!hasElements(getInitial()) || !isa<func::FuncOp>((*this)->getParentOp()))
    return emitOpError(
        "needs its first value, and to be directly in a function");
  auto isAssigned = [](OpOperand &use) {
    return isa<AssignOp>(use.getOwner()) && use.getOperandNumber() == 0;
  };
  if (llvm::count_if(getResult().getUses(), isAssigned) > 1)
    return emitOpError("is assigned twice");
  if (!isSeed(*this))
    return success();
  if (getDType(getResult()) != DType::U64 || getRank(getResult()) != 0)
    return emitOpError("is a seed, and so must be a scalar ui64");
  if (llvm::count_if((*this)->getBlock()->getOps<VariableOp>(), isSeed) > 1)
    return emitOpError("is one of several seeds");
  return success();
}

LogicalResult AssignOp::verify() {
  if (!getVariable().getDefiningOp<VariableOp>() ||
      !isa<func::FuncOp>((*this)->getParentOp()))
    return emitOpError("needs a variable, and to be directly in a function");
  return getVariable().getType() == getValue().getType()
             ? success()
             : refuseOperands(*this);
}

LogicalResult FusionOp::verify() {
  if (!llvm::equal(getBody()->getArgumentTypes(), getInputs().getTypes()))
    return emitOpError("needs one argument of the same type for each input");
  return success();
}

OperandRange FusionOp::getRoots() {
  return getBody()->getTerminator()->getOperands();
}

LogicalResult ParallelOp::verify() {
  SmallVector<Value> inputs, results;
  for (Operation &op : getBody()->without_terminator()) {
    auto group = dyn_cast<FusionOp>(op);
    if (!group || (group.getKind() != FusionKind::Loop &&
                   group.getKind() != FusionKind::Reduction))
      return emitOpError("may hold only loop and reduction fusions");
    llvm::append_range(inputs, group.getInputs());
    llvm::append_range(results, group.getResults());
  }
  if (!llvm::equal(getBody()->getArgumentTypes(), getInputs().getTypes()) ||
      !llvm::equal(getBody()->getArguments(), inputs) ||
      !llvm::equal(getBody()->back().getOperands(), results))
    return emitOpError("needs the inputs and results of its groups, in order");
  return success();
}

LogicalResult YieldOp::verify() {
  if (!llvm::equal(getValues().getTypes(),
                   (*this)->getParentOp()->getResultTypes()))
    return emitOpError("does not give the result types of the op around it");
  return success();
}
