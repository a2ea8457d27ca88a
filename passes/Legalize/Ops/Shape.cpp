//===- Shape.cpp - Ops that read, change or fill a shape ------------------===//

#include "Builders/Broadcasting.h"
#include "Builders/Expr.h"
#include "Builders/Sizes.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Reference/Evaluate.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// The product of the sizes of `dims`, in the node's `out_type`.
static FailureOr<Value> buildSize(Node &node, Value input,
                                  ArrayRef<int64_t> dims) {
  DType type = node.getType("out_type");
  int64_t size = 1;
  for (int64_t dim : dims)
    size *= getShape(input)[dim];
  if (type == DType::I32 && !llvm::isInt<32>(size))
    return node.refuse(
        "cannot give the size of {0} as i32; set out_type to i64", input);
  return node.getSize(input, dims, type);
}

static Outputs lowerShape(Node &node) {
  Values shapes;
  for (Value input : node.getInputs("input")) {
    Values sizes;
    for (int64_t dim : getSequence(getRank(input)))
      sizes.push_back(node.reshape(XLAC_TRY(buildSize(node, input, dim)), {1}));
    shapes.push_back(sizes.empty() ? node.integers(node.getType("out_type"), {})
                                   : node.concat(sizes, 0));
  }
  return shapes;
}

static Outputs lowerSize(Node &node) {
  Value input = node.getInput(0);
  return XLAC_TRY(buildSize(node, input, getSequence(getRank(input))));
}

static Outputs lowerRank(Node &node) {
  return node.integerSplat(DType::I32, {}, getRank(node.getInput(0)));
}

static int64_t multiplyNonZero(ArrayRef<int64_t> shape) {
  int64_t product = 1;
  for (int64_t size : shape)
    product *= std::max<int64_t>(size, 1);
  return product;
}

static Outputs lowerReshape(Node &node) {
  Value input = node.getInput(0);
  Shape requested = node.getInts("shape"), shape = requested;
  if (llvm::count(shape, -1) > 1)
    return node.refuse("can infer one size, but has the shape {0}", shape);
  int64_t *inferred = llvm::find(shape, -1);
  if (inferred != shape.end())
    *inferred = 1;
  XLAC_TRY(node.checkShape(shape));
  // Beside a size of zero, the other sizes decide what -1 stands for.
  if (inferred != shape.end())
    *inferred = (llvm::is_contained(shape, 0) ? multiplyNonZero(getShape(input))
                                              : getNumElements(input)) /
                multiplyNonZero(shape);
  if (getNumElements(shape) != getNumElements(input))
    return node.refuse("cannot give the {0} elements of {1} the shape {2}",
                       getNumElements(input), input, requested);
  return node.reshape(input, shape);
}

static Outputs lowerExpandDims(Node &node) {
  Value input = node.getInput(0);
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("dim"), getRank(input) + 1));
  Shape shape(getShape(input));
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
  // A fetch has the same bytes with and without a dimension of 1.
  if (node.getInts("squeeze_dims").empty() &&
      !llvm::all_of(node.getOp().getOutputs(), isOnlyFetched))
    dependOnSizes(node, input);
  Shape axes;
  for (int64_t axis : node.getInts("squeeze_dims"))
    axes.push_back(XLAC_TRY(node.resolveAxis(axis, getRank(input))));
  Shape shape;
  for (auto [dim, size] : llvm::enumerate(getShape(input))) {
    bool isNamed = llvm::is_contained(axes, static_cast<int64_t>(dim));
    if (isNamed && size != 1)
      return node.refuse(
          "cannot drop dimension {0} of {1}, whose size is not 1", dim, input);
    if (axes.empty() ? size != 1 : !isNamed)
      shape.push_back(size);
  }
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
  Shape column = {getNumElements(x), 1};
  Expr inverse(node, node.scatter(Combiner::Replace,
                                  node.splat(getDType(x), column, -1), x,
                                  node.iota(getDType(x), column, 0)));
  node.checkAtRunTime(inverse >= 0, "the input is not a permutation");
  return node.reshape(inverse, getShape(x));
}

static Outputs lowerBroadcastTo(Node &node) {
  Value input = node.getInput(0);
  Shape shape = node.getInts("shape");
  XLAC_TRY(node.checkShape(shape));
  if (Node::findBroadcastShape(getShape(input), shape) != shape)
    return node.refuse("cannot broadcast {0} to {1}", input, shape);
  return node.broadcastTo(input, shape);
}

static Outputs lowerBroadcastArgs(Node &node) {
  Shape shape = XLAC_TRY(broadcastShapeInputs(node));
  return node.integers(getDType(node.getInput(0)), shape);
}

static Outputs lowerTile(Node &node) {
  Value input = node.getInput(0);
  Shape multiples = node.getInts("multiples");
  XLAC_TRY(node.checkPerDimension("multiples", multiples, input));
  Shape repeated, dims;
  for (auto [size, multiple] : llvm::zip_equal(getShape(input), multiples)) {
    if (multiple != 1)
      repeated.push_back(multiple);
    dims.push_back(std::ssize(repeated));
    repeated.push_back(size);
  }
  XLAC_TRY(node.checkShape(repeated));
  return node.reshape(node.broadcast(input, repeated, dims),
                      computeElementwiseMul(getShape(input), multiples));
}

static Outputs lowerFill(Node &node) {
  Shape shape = node.getInts("dims");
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

static Outputs lowerRange(Node &node) {
  DType type = getDType(node.getInput(0));
  int64_t count =
      XLAC_TRY(isInteger(type)      ? countSteps<int64_t>(node, DType::I64)
               : type == DType::F64 ? countSteps<double>(node, DType::F64)
                                    : countSteps<float>(node, DType::F32));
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
  int64_t count = node.getInt("num");
  if (count < 1)
    return node.refuse("needs a positive 'num', but has {0}", count);
  XLAC_TRY(node.checkShape(count));
  Expr start(node, node.broadcastTo(node.getInput("start"), count));
  if (count == 1)
    return start;
  Expr stop(node, node.broadcastTo(node.getInput("stop"), count));
  Expr index(node, node.iota(DType::I64, count, 0));
  Expr step = (stop - start) / (count - 1);
  Expr inner =
      select(index == 0, start, start + step * index.to(start.getDType()));
  return select(index == count - 1, stop, inner);
}

void legalize::registerShapeOps(OpRegistry &ops) {
  StringRef sizeAttrs = "T: {any string}, out_type: {index} = i32";
  ops.add("Shape", "input: T", sizeAttrs, lowerShape);
  ops.add("ShapeN", "input: T...", sizeAttrs + ", N: count", lowerShape);
  ops.add("Size", "input: T", sizeAttrs, lowerSize);
  ops.add("Rank", "input: T", "T: {any string}", lowerRank);

  ops.add("Reshape", "tensor: T, const shape: Tshape[0-1]",
          "T: {any string}, Tshape: {index}", lowerReshape);
  ops.add("ExpandDims", "input: T, const dim: Tdim[one]",
          "T: {any string}, Tdim: {index}", lowerExpandDims);
  ops.add("Squeeze", "input: T",
          "T: {any string}, squeeze_dims: ints =", lowerSqueeze);
  ops.add("Transpose", "x: T, const perm: Tperm[1]",
          "T: {any string}, Tperm: {index}",
          [](Node &node) -> Outputs { return XLAC_TRY(buildTranspose(node)); });
  ops.add("ConjugateTranspose", "x: T, const perm: Tperm[1]",
          "T: {any}, Tperm: {index}", [](Node &node) -> Outputs {
            return conj(Expr(node, XLAC_TRY(buildTranspose(node))));
          });
  ops.add("InvertPermutation", "x: T[1]", "T: {index}", lowerInvertPermutation);

  ops.add("BroadcastTo", "input: T, const shape: Tidx[1]",
          "T: {any}, Tidx: {index}", lowerBroadcastTo);
  ops.add("BroadcastArgs", "const s0: T[1], const s1: T[1]", "T: {index}",
          lowerBroadcastArgs);
  ops.add("Tile", "input: T, const multiples: Tmultiples[1]",
          "T: {any}, Tmultiples: {index}", lowerTile);
  ops.add("Fill", "const dims: index_type[0-1], value: T[one]",
          "T: {any}, index_type: {index}", lowerFill);
  ops.add(
      "Range",
      "const start: Tidx[one], const limit: Tidx[one], const delta: Tidx[one]",
      "Tidx: {signed float}", lowerRange);
  ops.add("LinSpace", "start: T[0], stop: T[0], const num: Tidx[0]",
          "T: {float}, Tidx: {index}", lowerLinSpace);
}
