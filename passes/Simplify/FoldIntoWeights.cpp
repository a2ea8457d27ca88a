//===- FoldIntoWeights.cpp - The fold-into-weights pass -------------------===//

#include "xlac/Analysis/Weights.h"
#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/FastMath.h"

#include <cmath>

namespace xlac {
#define GEN_PASS_DEF_FOLDINTOWEIGHTSPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

/// Scaling a splat, or weights that other ops use too, takes more memory, which
/// is worth it only if they are this few.
static constexpr int64_t maxCopiedElements = int64_t{1} << 12;
/// A large bias cancels against the sum, whose digits are then lost if it has
/// been rounded at another scale. Normalised values are of order one.
static constexpr double maxBias = 1 << 8;
/// A large scale could make a partial sum overflow where the whole does not.
static constexpr double maxScale = 1 << 16;

namespace {
/// `x * scale + bias` for each channel, in double precision.
struct Affine {
  explicit Affine(int64_t channels) : scale(channels, 1), bias(channels, 0) {}

  /// Follows this with `kind` of it and `operand`, or of `operand` and it.
  void append(BinaryKind kind, ArrayRef<double> operand, bool isOperandFirst);

  bool isScaled() const { return llvm::count(scale, 1) != std::ssize(scale); }
  bool isBiased() const { return llvm::count(bias, 0) != std::ssize(bias); }

  SmallVector<double> scale, bias;
};

/// The ops after a contraction that together are one Affine.
struct Chain {
  Affine affine;
  /// What the last of them gives.
  Value end;
  /// Of the contraction and of the arithmetic.
  SmallVector<Location> locations;
};
} // namespace

void Affine::append(BinaryKind kind, ArrayRef<double> operand,
                    bool isOperandFirst) {
  for (auto [factor, offset, value] : llvm::zip_equal(scale, bias, operand)) {
    if (kind == BinaryKind::Add) {
      offset += value;
    } else if (kind == BinaryKind::Sub && !isOperandFirst) {
      offset -= value;
    } else if (kind == BinaryKind::Sub) {
      factor = -factor;
      offset = value - offset;
    } else if (kind == BinaryKind::Mul) {
      factor *= value;
      offset *= value;
    } else {
      factor /= value;
      offset /= value;
    }
  }
}

static bool areAtMost(ArrayRef<double> values, double limit) {
  return llvm::all_of(values,
                      [&](double value) { return std::abs(value) <= limit; });
}

/// Rounds only once, so a float that the chain scales exactly stays exact.
template <typename T>
static T scaleWeight(T weight, double factor) {
  // Kernels take a denormal for zero.
  return std::fpclassify(weight) == FP_SUBNORMAL ? 0 : weight * factor;
}

template <typename T>
static Tensor scaleColumns(const Tensor &weights, ArrayRef<double> scale) {
  Tensor scaled = weights.clone();
  for (MutableArrayRef<T> rest = scaled.getMutableElements<T>(); !rest.empty();
       rest = rest.drop_front(scale.size()))
    for (auto [weight, factor] : llvm::zip(rest, scale))
      weight = scaleWeight(weight, factor);
  return scaled;
}

/// Whether each normal number among `weights` is still one when it is scaled.
static bool stayNormal(ArrayRef<float> weights, ArrayRef<double> scale) {
  for (; !weights.empty(); weights = weights.drop_front(scale.size()))
    for (auto [weight, factor] : llvm::zip(weights, scale))
      if (std::isnormal(weight) && factor != 0 &&
          !std::isnormal(scaleWeight(weight, factor)))
        return false;
  return true;
}

/// Whether folding `longer` into the weights of `op`, and not just `shorter`,
/// changes no more than the rounding of sums that are rounded anyway.
static bool onlyChangesRounding(const Affine &shorter, const Affine &longer,
                                Operation *op) {
  ElementsAttr attribute = getConstant(op->getOperand(1));
  // An Affine has no more digits than f64, and would round such weights twice.
  if (getDType(op->getResult(0)) != DType::F32 ||
      !areAtMost(shorter.bias, maxBias) || !areAtMost(longer.bias, maxBias) ||
      !areAtMost(longer.scale, maxScale) || getSplatElement(attribute))
    return false;
  Tensor weights = toTensor(attribute);
  return !mayGiveExactSums(weights) &&
         (longer.scale == shorter.scale ||
          stayNormal(weights.getElements<float>(), longer.scale));
}

static bool isFinite(const Affine &affine, DType type) {
  double limit = type == DType::F32 ? std::numeric_limits<float>::max()
                                    : std::numeric_limits<double>::max();
  return areAtMost(affine.scale, limit) && areAtMost(affine.bias, limit);
}

/// `affine` followed by `op`, which takes it as `value`, if that is an Affine.
static std::optional<Affine> extend(Affine affine, BinaryOp op, Value value) {
  BinaryKind kind = op.getKind();
  bool isOperandFirst = op.getRhs() == value;
  Value operand = isOperandFirst ? op.getLhs() : op.getRhs();
  int64_t channels = std::ssize(affine.scale);
  if (!(kind == BinaryKind::Add || kind == BinaryKind::Sub ||
        kind == BinaryKind::Mul ||
        (kind == BinaryKind::Div && !isOperandFirst)))
    return std::nullopt;
  std::optional<SmallVector<double>> values =
      getChannelValues(operand, channels);
  if (!values)
    return std::nullopt;
  affine.append(kind, *values, isOperandFirst);
  if (!isFinite(affine, getDType(value)))
    return std::nullopt;
  return affine;
}

static Chain findChain(Operation *op) {
  Value value = op->getResult(0), weights = op->getOperand(1);
  bool isCopied = !weights.hasOneUse() || getSplatElement(getConstant(weights));
  bool mayScale = !isCopied || getNumElements(weights) <= maxCopiedElements;
  Chain chain = {Affine(getShape(value).back()), value, {op->getLoc()}};
  for (; Operation *user = getSoleUser(value); value = user->getResult(0)) {
    if (isa<ReshapeOp>(user))
      continue;
    auto binary = dyn_cast<BinaryOp>(user);
    if (!binary)
      break;
    std::optional<Affine> longer = extend(chain.affine, binary, value);
    if (!longer || (longer->isScaled() && !mayScale))
      break;
    // A first addition only moves past reshapes.
    bool isMove = chain.end == op->getResult(0) && !longer->isScaled();
    if (!isMove && !allowsFastMath(op) &&
        !onlyChangesRounding(chain.affine, *longer, op))
      break;
    chain.affine = std::move(*longer);
    chain.end = binary;
    chain.locations.push_back(user->getLoc());
  }
  return chain;
}

static void foldIntoWeights(Operation *op, RewriterBase &rewriter) {
  if (!isa<ConvOp, DotOp>(op) || !getConstant(op->getOperand(1)))
    return;
  Value result = op->getResult(0), weights = op->getOperand(1);
  if (getDType(result) != DType::F32 && getDType(result) != DType::F64)
    return;
  Chain chain = findChain(op);
  if (chain.end == result)
    return;

  if (chain.affine.isScaled()) {
    rewriter.setInsertionPoint(op);
    CoreBuilder b(rewriter, weights.getLoc());
    auto scale = getDType(weights) == DType::F32 ? scaleColumns<float>
                                                 : scaleColumns<double>;
    op->setOperand(1, b.constant(scale(toTensor(getConstant(weights)),
                                       chain.affine.scale)));
    // This frees the old weights before the next are scaled.
    if (weights.use_empty())
      rewriter.eraseOp(weights.getDefiningOp());
  }
  op->setLoc(rewriter.getFusedLoc(chain.locations));
  rewriter.setInsertionPointAfter(op);
  CoreBuilder b(rewriter, chain.end.getLoc());
  if (chain.affine.isBiased())
    result = b.add(result, broadcastChannels(b, chain.affine.bias, result));
  rewriter.replaceAllUsesWith(chain.end,
                              b.reshape(result, getShape(chain.end)));
}

namespace {
struct FoldIntoWeights : xlac::impl::FoldIntoWeightsPassBase<FoldIntoWeights> {
  void runOnOperation() override {
    rewriteInOrder(getOperation(), foldIntoWeights);
  }
};
} // namespace
