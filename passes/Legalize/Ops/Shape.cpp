//===- Shape.cpp - Ops that read, change or fill a shape ------------------===//

#include "Builders/Broadcasting.h"
#include "Builders/Expr.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Reference/Evaluate.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Checks that the node's `out_type` holds `size`, which is one of `input`.
static LogicalResult checkOutType(Node &node, Value input, Size size) {
  if (node.getType("out_type") == DType::I32 &&
      !llvm::isInt<32>(size.getBound()))
    return node.refuse(
        "cannot give the size of {0} as i32; set out_type to i64", input);
  return success();
}

static Outputs lowerShape(Node &node) {
  Values shapes;
  for (Value input : node.getInputs("input")) {
    Dims dims = node.getDims(input);
    for (Size size : dims)
      XLAC_TRY(checkOutType(node, input, size));
    shapes.push_back(node.integers(node.getType("out_type"), dims));
  }
  return shapes;
}

static Outputs lowerSize(Node &node) {
  Value input = node.getInput(0);
  XLAC_TRY(checkOutType(node, input, node.getCount(input)));
  return node.materialize(node.getCount(input), node.getType("out_type"));
}

static Outputs lowerRank(Node &node) {
  return node.integerSplat(DType::I32, {}, getRank(node.getInput(0)));
}

static Size multiplyNonZero(Dims shape) {
  for (Size &size : shape)
    size = maximum(size, 1);
  return shape.getCount();
}

/// What -1 stands for beside the sizes `others`. If one of those is zero, the
/// sizes that are not zero decide.
static Size divideCounts(const Dims &input, const Dims &others) {
  Size isEmpty = 1 - minimum(others.getCount(), 1);
  return floorDiv(maximum(input.getCount(), isEmpty * multiplyNonZero(input)),
                  multiplyNonZero(others));
}

/// The same in a simpler formula, for the size `stated`, which may be -1.
static Size inferSize(Node &node, Size stated, const Dims &others) {
  Dims input = node.getDims(node.getInput(0));
  Size count = input.getCount(), divisor = others.getCount();
  Size ifEmpty = floorDiv(multiplyNonZero(input), multiplyNonZero(others));
  if (divisor == 0)
    return ifEmpty;
  Size quotient = floorDiv(count, divisor);
  if (!mayEqual(divisor, 0) || quotient == ifEmpty)
    return quotient;
  if (quotient * divisor != count)
    return divideCounts(input, others);

  // A formula that also served a divisor of zero would hide which sizes are
  // equal, and so slow down the runs that have elements.
  auto read = [&](Size size) { return Expr(node, node.materialize(size)); };
  node.checkAtRunTime((read(stated) != -1) | (read(divisor) != 0) |
                          (read(quotient) == read(ifEmpty)),
                      "the input is empty, which leaves open what -1 stands "
                      "for; write that size in the model in place of -1");
  return quotient;
}

/// In a shape that is all data, any one size may turn out to be -1.
static Dims inferAtRunTime(Node &node, Dims shape) {
  Dims others;
  for (Size size : shape)
    others.push_back(maximum(size, -size).assume({0, unbounded}));
  Size inferred = divideCounts(node.getDims(node.getInput(0)), others);
  Expr open(node, node.materialize(0));
  for (Size &size : shape) {
    Expr given(node, node.materialize(size));
    open = open + (given == -1).to(DType::I64);
    size = node.evaluateSize(
        select(given == -1, given.splatSize(inferred), given));
  }
  node.checkAtRunTime(open <= 1, "more than one size of the shape is -1");
  return shape;
}

static bool isUnbounded(Size size) {
  return size.dependsOnData() && !llvm::isInt<32>(size.getBound());
}

/// No size of a tensor that has elements exceeds their number. But several such
/// bounds multiply, so `--bound` takes over where they would make it huge.
static bool isBoundedByCount(Node &node, const Dims &shape, Size count,
                             bool infers) {
  constexpr double maxPaddedElements = 1 << 24;
  auto open = static_cast<double>(llvm::count_if(shape, isUnbounded) + infers);
  return !node.findBound() || std::pow(static_cast<double>(count.getBound()),
                                       open) <= maxPaddedElements;
}

static Outputs lowerReshape(Node &node) {
  Value input = node.getInput(0);
  Dims requested = node.getSizes("shape"), shape = requested;
  Size count = node.getCount(input);
  if (llvm::count(shape, -1) > 1)
    return node.refuse("can infer one size, but has the shape {0}", shape);
  auto refuse = [&] {
    return node.refuse("cannot give the {0} elements of {1} the shape {2}",
                       count, input, requested);
  };

  // A single size that is data follows from the others, as -1 does.
  auto mayBeOpen = [](Size size) { return mayEqual(size, -1); };
  size_t open = llvm::count_if(shape, mayBeOpen);
  size_t axis =
      (open == 1 ? llvm::find_if(shape, mayBeOpen) : llvm::find(shape, -1)) -
      shape.begin();
  bool infers = axis < shape.size();
  Size stated = infers ? std::exchange(shape[axis], 1) : -1;
  if (!infers && open == shape.size())
    shape = inferAtRunTime(node, shape);

  if (isBoundedByCount(node, shape, count, infers))
    for (Size size : shape)
      if (isUnbounded(size) &&
          !node.requireBetween(0, size, count.getBound(),
                               "the shape does not fit the number of elements"))
        return refuse();
  XLAC_TRY(node.checkShape(shape));
  shape = node.resolve(shape);
  if (infers)
    shape[axis] = inferSize(node, stated, shape);
  if (stated != -1) {
    Expr given(node, node.materialize(stated));
    node.checkAtRunTime((given == -1) | (given == given.splatSize(shape[axis])),
                        "the shape does not fit the number of elements");
  }
  if (!node.requireEqual(shape.getCount(), count))
    return refuse();
  return node.reshape(input, shape);
}

static Outputs lowerExpandDims(Node &node) {
  Value input = node.getInput(0);
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("dim"), getRank(input) + 1));
  Dims shape = node.getDims(input);
  shape.insert(shape.begin() + axis, 1);
  return node.reshape(input, shape);
}

/// Whether nothing but the model's caller sees `tensor`, or a copy of it.
static bool isOnlyFetched(Value tensor) {
  SmallVector<Value> copies = {tensor};
  while (!copies.empty()) {
    for (OpOperand &use : copies.pop_back_val().getUses()) {
      auto user = dyn_cast<graph::NodeOp>(use.getOwner());
      if (user && !hasTrait(user, Trait::CopiesInputs))
        return false;
      if (user && use.getOperandNumber() < user.getOutputs().size())
        copies.push_back(user.getOutputs()[use.getOperandNumber()]);
    }
  }
  return tensor.getParentRegion()
      ->getParentOfType<graph::FuncOp>()
      .isTopLevel();
}

static Outputs lowerSqueeze(Node &node) {
  Value input = node.getInput(0);
  Shape axes;
  for (int64_t axis : node.getInts("squeeze_dims"))
    axes.push_back(XLAC_TRY(node.resolveAxis(axis, getRank(input))));
  for (int64_t axis : axes)
    if (!node.requireEqual(node.getDim(input, axis), 1))
      return node.refuse(
          "cannot drop dimension {0} of {1}, whose size is not 1", axis, input);
  Dims shape = node.getDims(input).drop(axes);
  if (!axes.empty())
    return node.reshape(input, shape);

  llvm::erase(shape, 1);
  // A fetch has the same bytes with and without a dimension of 1.
  if (!shape.isFixed() &&
      !llvm::all_of(node.getOp().getOutputs(), isOnlyFetched))
    for (Size size : shape)
      if (mayEqual(size, 1))
        node.checkAtRunTime(Expr(node, node.materialize(size)) != 1,
                            "a size is 1, which would change the rank of the "
                            "result; give Squeeze the axes to drop");
  return node.reshape(input, shape);
}

static FailureOr<Value> buildTranspose(Node &node) {
  Value input = node.getInput(0);
  Shape permutation = node.getInts("perm");
  XLAC_TRY(node.checkPerDimension("perm", permutation, input));
  XLAC_TRY(node.resolveAxes(permutation, getRank(input)));
  for (int64_t &axis : permutation)
    axis = *node.resolveAxis(axis, getRank(input));
  return node.transpose(input, permutation);
}

/// An entry that is repeated or out of range leaves a row that nothing writes.
static Outputs lowerInvertPermutation(Node &node) {
  Value x = node.getInput(0);
  Dims column = {node.getCount(x), 1};
  Expr inverse(node, node.scatter(Combiner::Replace,
                                  node.splat(getDType(x), column, -1), x,
                                  node.iota(getDType(x), column, 0)));
  node.checkAtRunTime(inverse >= 0, "the input is not a permutation");
  return node.reshape(inverse, node.getDims(x));
}

static Outputs lowerBroadcastTo(Node &node) {
  Value input = node.getInput(0);
  Dims shape = node.getSizes("shape");
  XLAC_TRY(node.checkShape(shape));
  if (!node.requireBroadcast(node.getDims(input), shape))
    return node.refuse("cannot broadcast {0} to {1}", input, shape);
  return node.broadcastTo(input, shape);
}

static Outputs lowerBroadcastArgs(Node &node) {
  Dims shape = XLAC_TRY(broadcastShapeInputs(node));
  return node.integers(getDType(node.getInput(0)), shape);
}

static Outputs lowerTile(Node &node) {
  Value input = node.getInput(0);
  Dims multiples = node.getSizes("multiples");
  XLAC_TRY(node.checkPerDimension("multiples", multiples, input));
  Dims shape = node.getDims(input), repeated;
  Shape dims;
  for (auto [size, multiple] : llvm::zip_equal(shape, multiples)) {
    if (multiple != 1)
      repeated.push_back(multiple);
    dims.push_back(std::ssize(repeated));
    repeated.push_back(size);
  }
  XLAC_TRY(node.checkShape(repeated));
  for (auto [size, multiple] : llvm::zip_equal(shape, multiples))
    size *= node.resolve(multiple);
  return node.reshape(node.broadcast(input, repeated, dims), shape);
}

static Outputs lowerFill(Node &node) {
  Dims shape = node.getSizes("dims");
  XLAC_TRY(node.checkShape(shape));
  return node.broadcastTo(node.reshape(node.getInput("value"), {}), shape);
}

/// How many elements a Range has, counted in `T` as TensorFlow does.
template <typename T>
static FailureOr<int64_t> countSteps(Node &node, DType type) {
  auto read = [&](StringRef name) {
    return convert(*node.evaluateInput(name), type).getElements<T>().front();
  };
  T start = read("start"), limit = read("limit"), delta = read("delta");
  if (!(delta > 0 && start <= limit) && !(delta < 0 && start >= limit))
    return node.refuse("needs a delta that leads from its start to its limit");
  double count = 0;
  if constexpr (std::is_integral_v<T>) {
    uint64_t distance =
        static_cast<uint64_t>(std::max(start, limit)) - std::min(start, limit);
    count = llvm::divideCeil(distance, llvm::AbsoluteValue(delta));
  } else {
    count = std::ceil((limit - start) / delta);
  }
  if (std::isnan(count) || count > maxElements)
    return node.refuse("has more than the limit of {0} elements", maxElements);
  return static_cast<int64_t>(count);
}

/// The same for operands that come at run time.
static FailureOr<Size> countStepsAtRunTime(Node &node, DType type) {
  auto read = [&](StringRef name) {
    return Expr(node, node.reshape(node.getInput(name), {}))
        .to(isInteger(type) ? DType::I64 : getComputeType(type));
  };
  Expr start = read("start"), limit = read("limit"), delta = read("delta");
  std::optional<Shape> step =
      isInteger(type) ? node.tryEvaluateInts(delta) : std::nullopt;
  if (step && step->front() != 0) {
    Size distance = node.evaluateSize(node.getInput("limit")) -
                    node.evaluateSize(node.getInput("start"));
    if (!(step->front() > 0 ? node.requireAtMost(0, distance)
                            : node.requireAtMost(distance, 0)))
      return node.refuse(
          "needs a delta that leads from its start to its limit");
    return ceilDiv(node.resolve(distance), step->front());
  }
  node.checkAtRunTime(
      select(delta > 0, start <= limit, (delta < 0) & (start >= limit)),
      "the delta does not lead from the start to the limit");
  Expr distance = abs(limit - start), stride = abs(delta);
  return node.evaluateSize(isInteger(type)
                               ? (distance + stride - 1) / stride
                               : ceil(distance / stride).to(DType::I64));
}

static FailureOr<Size> countRange(Node &node, DType type) {
  for (StringRef name : {"start", "limit", "delta"})
    if (!node.getLegalizer().evaluate(node.getInput(name)))
      return countStepsAtRunTime(node, type);
  return Size(XLAC_TRY(isInteger(type) ? countSteps<int64_t>(node, DType::I64)
                       : type == DType::F64
                           ? countSteps<double>(node, DType::F64)
                           : countSteps<float>(node, DType::F32)));
}

static Outputs lowerRange(Node &node) {
  DType type = getDType(node.getInput(0));
  Size count = XLAC_TRY(countRange(node, type));
  XLAC_TRY(node.checkShape(count));
  auto spread = [&](StringRef name) {
    return Expr(node,
                node.broadcastTo(
                    node.widen(node.reshape(node.getInput(name), {})), count));
  };
  DType indexType = isInteger(type) ? type : DType::I64;
  Expr index =
      Expr(node, node.iota(indexType, count, 0)).to(getComputeType(type));
  return (spread("start") + index * spread("delta")).to(type);
}

static Outputs lowerLinSpace(Node &node) {
  Size count = node.getSize("num");
  if (!node.requireAtMost(1, count))
    return node.refuse("needs a positive 'num', but has {0}", count);
  XLAC_TRY(node.checkShape(count));
  Expr start(node, node.broadcastTo(node.getInput("start"), count));
  if (count == 1)
    return start;
  Expr stop(node, node.broadcastTo(node.getInput("stop"), count));
  Expr index(node, node.iota(DType::I64, count, 0));
  Expr step = (stop - start) / start.splatSize(count - 1);
  Expr inner = select(index == index.splatSize(count - 1), stop,
                      start + step * index.to(start.getDType()));
  return select(index == 0, start, inner);
}

void legalize::registerShapeOps(OpRegistry &ops) {
  StringRef sizeAttrs = "T: {any string}, out_type: {index} = i32";
  ops.addSized("Shape", "input: T", sizeAttrs, lowerShape);
  ops.addSized("ShapeN", "input: T...", sizeAttrs + ", N: count", lowerShape);
  ops.addSized("Size", "input: T", sizeAttrs, lowerSize);
  ops.addSized("Rank", "input: T", "T: {any string}", lowerRank);

  ops.addSized("Reshape", "tensor: T, sizes shape: Tshape[0-1]",
               "T: {any string}, Tshape: {index}", lowerReshape);
  ops.addSized("ExpandDims", "input: T, const dim: Tdim[one]",
               "T: {any string}, Tdim: {index}", lowerExpandDims);
  ops.addSized("Squeeze", "input: T",
               "T: {any string}, squeeze_dims: ints =", lowerSqueeze);
  ops.addSized("Transpose", "x: T, const perm: Tperm[1]",
               "T: {any string}, Tperm: {index}", [](Node &node) -> Outputs {
                 return XLAC_TRY(buildTranspose(node));
               });
  ops.addSized("ConjugateTranspose", "x: T, const perm: Tperm[1]",
               "T: {any string}, Tperm: {index}", [](Node &node) -> Outputs {
                 return conj(Expr(node, XLAC_TRY(buildTranspose(node))));
               });
  ops.addSized("InvertPermutation", "x: T[1]", "T: {index}",
               lowerInvertPermutation);

  ops.addSized("BroadcastTo", "input: T, sizes shape: Tidx[1]",
               "T: {any string}, Tidx: {index}", lowerBroadcastTo);
  ops.addSized("BroadcastArgs", "sizes s0: T[1], sizes s1: T[1]", "T: {index}",
               lowerBroadcastArgs);
  ops.addSized("Tile", "input: T, sizes multiples: Tmultiples[1]",
               "T: {any string}, Tmultiples: {index}", lowerTile);
  ops.addSized("Fill", "sizes dims: index_type[0-1], value: T[one]",
               "T: {any string}, index_type: {index}", lowerFill);
  ops.addSized("Range", "start: Tidx[one], limit: Tidx[one], delta: Tidx[one]",
               "Tidx: {signed float}", lowerRange);
  ops.addSized("LinSpace", "start: T[0], stop: T[0], sizes num: Tidx[0]",
               "T: {float}, Tidx: {index}", lowerLinSpace);
}
