//===- NarrowWeights.cpp - The narrow-weights pass ------------------------===//

#include "Product.h"

#include "xlac/Analysis/BlockFactors.h"
#include "xlac/Analysis/Limits.h"
#include "xlac/Analysis/Widening.h"
#include "xlac/Dialect/Core/Ports.h"
#include "xlac/Dialect/Core/Rows.h"
#include "xlac/Dialect/Core/Target.h"
#include "xlac/Passes/Narrow/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/ExternalWeights.h"

#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "narrow-weights"

namespace xlac {
#define GEN_PASS_DEF_NARROWWEIGHTSPASS
#include "xlac/Passes/Narrow/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::narrow;

/// Twice what rounding to f16 costs a channel that neither overflows nor
/// underflows.
static constexpr double maxF16Error = 0x1p-10;
/// Where an outlier sets the scale, the other weights of its channel are lost,
/// and the error is small only beside the outlier.
static constexpr double maxLost = 0.5;
/// The depth that an instruction for bytes takes at once, at most.
static constexpr int64_t depthStep = 8;
static_assert(depthStep == BlockFactors::span, "blocks cover the padded runs");

/// Whether the only padding in `function` is that of whole images in a batch.
static bool hasWholeImages(func::FuncOp function) {
  size_t sizes = Ports::of(function).sizes.size();
  if (sizes > 1 || (sizes == 1 && !function->hasAttr(rowsAttrName)))
    return false;
  auto isGiven = [&](Value size) {
    return llvm::is_contained(function.getArguments(), size);
  };
  WalkResult search = function.walk([&](Operation *op) {
    return llvm::all_of(getSizeOperands(op), isGiven) ? WalkResult::advance()
                                                      : WalkResult::interrupt();
  });
  return !search.wasInterrupted();
}

/// Widens the bytes that only `op` reads as floats, so that they are rounded
/// anew like any other weights. They keep their codes if those are symmetric.
static void widenBytes(Operation *op, RewriterBase &rewriter) {
  if (!isa<DotOp, ConvOp>(op) || getDType(op->getOperand(1)) != DType::F32)
    return;
  std::optional<WeightsPath> path = WeightsPath::to(op->getOperand(1));
  if (path && isInteger(getDType(path->stored)) && path->stored.hasOneUse())
    foldOp(rewriter, op->getOperand(1).getDefiningOp());
}

/// The weights that `codes` stand for.
static Value buildWeights(CoreBuilder &b, Value stored, const Codes &codes,
                          Channels channels) {
  Shape shape = {getNumElements(stored) / channels.count / channels.stride,
                 channels.count, channels.stride};
  Tensor scales =
      Tensor::copyOf<double>(DType::F64, channels.count, codes.scales);
  Value wide = b.convert(b.reshape(stored, shape), DType::F32);
  return b.mul(
      wide, b.broadcast(b.constant(convert(scales, DType::F32)), shape, {1}));
}

/// `tensor` with zeros after the rows of each run, up to a multiple of `step`.
static Tensor padRuns(const Tensor &tensor, int64_t step) {
  Shape shape(tensor.getShape());
  int64_t rowBytes = shape.back() * getByteWidth(tensor.getDType());
  int64_t from = shape.end()[-2], to = llvm::alignTo(from, step);
  if (from == to)
    return tensor;
  shape.end()[-2] = to;
  Tensor padded = Tensor::allocate(tensor.getDType(), shape);
  for (int64_t run = 0; run * from * rowBytes < tensor.getByteSize(); ++run)
    llvm::copy(tensor.getBytes().slice(run * from * rowBytes, from * rowBytes),
               padded.getMutableBytes().begin() + run * to * rowBytes);
  return padded;
}

namespace {
/// One constant of floats, and the ops that read it as weights.
struct Weights {
  Weights(ConstantOp constant, const Readers &readers);

  /// Has every reader take `codes`, with runs padded to a multiple of `step`.
  void replace(const Codes &codes, int64_t step, Encoder &encoder,
               RewriterBase &rewriter);

  /// Whether only products read it, all in one form.
  bool areReadAlike() const {
    return !hasOthers && llvm::all_equal(llvm::map_range(
                             products, [](const Product &product) {
                               return std::pair(product.getWeightsShape(),
                                                product.getGroups());
                             }));
  }

  int64_t count(Product::Kind kind) const {
    return llvm::count_if(products, [&](const Product &product) {
      return product.getKind() == kind;
    });
  }

  ConstantOp constant;
  /// As f32.
  Tensor numbers;
  Channels channels;
  SmallVector<Product, 1> products;
  /// Whether anything but those reads it.
  bool hasOthers;
};

struct NarrowWeights : xlac::impl::NarrowWeightsPassBase<NarrowWeights> {
  void runOnOperation() override;

private:
  void roundToHalves(Weights &weights, DType type, Encoder &encoder,
                     RewriterBase &rewriter);
  void roundToBytes(Weights &weights, Encoder &encoder, RewriterBase &rewriter);

  bool multipliesBytes = false, saturates = false, areImagesWhole = false;
};
} // namespace

Weights::Weights(ConstantOp constant, const Readers &readers)
    : constant(constant),
      numbers(convert(toTensor(constant.getValue()), DType::F32)),
      channels(*readers.channels), hasOthers(readers.hasOthers) {
  for (Operation *op : readers.products) {
    if (getDType(op->getResult(0)) == DType::F32)
      products.emplace_back(op, numbers, constant.getLoc());
    else
      hasOthers = true;
  }
  if (!products.empty())
    numbers = numbers.reshape(products.front().getWeightsShape());
}

void Weights::replace(const Codes &codes, int64_t step, Encoder &encoder,
                      RewriterBase &rewriter) {
  CoreBuilder b(rewriter, constant.getLoc());
  Value stored =
      b.constant(step > 1 ? padRuns(codes.codes, step) : codes.codes);
  if (codes.factors.getNumElements() > 0)
    stored = BlockFactors::build(b, stored, b.constant(codes.factors));
  if (hasOthers) {
    Value wide = buildWeights(b, stored, codes, channels);
    rewriter.replaceAllUsesWith(
        constant,
        b.convert(b.reshape(wide, getShape(constant)), getDType(constant)));
  }
  for (const Product &product : products) {
    Operation *op = product.getOp();
    rewriter.setInsertionPoint(op);
    CoreBuilder at(rewriter, op->getLoc());
    Value rhs =
        step > 1 ? stored : at.reshape(stored, product.getWeightsShape());
    rewriter.replaceAllOpUsesWith(op, product.build(at, rhs, codes, encoder));
  }
}

void NarrowWeights::roundToHalves(Weights &weights, DType type,
                                  Encoder &encoder, RewriterBase &rewriter) {
  if (isHalf(getDType(weights.constant)) ||
      weights.numbers.getNumElements() < minWeightElements)
    return;
  double error = getWorstError(weights.numbers, weights.channels, type);
  if (type == DType::F16 && error > maxF16Error) {
    weights.replace(Codes::ofHalves(weights.numbers, weights.channels), 1,
                    encoder, rewriter);
  } else if (std::isinf(error)) {
    ++numKept;
    return;
  } else {
    CoreBuilder b(rewriter, weights.constant.getLoc());
    Tensor halves = convert(toTensor(weights.constant.getValue()), type);
    rewriter.replaceOp(weights.constant,
                       b.convert(b.constant(halves), DType::F32));
  }
  ++numNarrowed;
}

void NarrowWeights::roundToBytes(Weights &weights, Encoder &encoder,
                                 RewriterBase &rewriter) {
  bool isOwned = weights.products.size() == 1 && !weights.hasOthers;
  if (multipliesBytes)
    for (Product &product : weights.products)
      product.chooseKind(isOwned, areImagesWhole);
  bool isLarge = weights.numbers.getNumElements() >= minWeightElements;
  if (!isLarge && weights.count(Product::Kind::KnownRange) == 0)
    return;

  // The code for external weights must not depend on their values.
  bool isExternal = hasExternalWeights(getOperation());
  bool areAlike = weights.areReadAlike();
  if (areAlike && weights.count(Product::Kind::KnownRange) == 0 &&
      (isExternal || !lieOnGrids(weights.numbers, weights.channels)))
    for (Product &product : weights.products)
      product.balanceRows(/*must=*/isExternal);
  bool isPadded = areAlike && weights.count(Product::Kind::Floats) == 0 &&
                  weights.products.front().getGroups() == 1;
  Headroom headroom = Headroom::None;
  if (saturates &&
      weights.count(Product::Kind::Floats) < std::ssize(weights.products))
    headroom = isPadded && isLarge ? Headroom::Groups : Headroom::Pairs;
  Codes codes = Codes::ofBytes(
      areAlike ? weights.products.front().getScaledWeights() : weights.numbers,
      weights.channels, headroom);
  double error = codes.error;
  for (const Product &product : weights.products)
    error = std::max(error, product.predictError(codes));
  LDBG() << weights.constant.getLoc() << " would have an error of " << error
         << ", and lose " << codes.lost << " of its elements";
  if (error > maxLayerError || codes.lost > maxLost) {
    ++numKept;
    return;
  }

  weights.replace(codes, isPadded ? depthStep : 1, encoder, rewriter);
  ++numNarrowed;
  numFixed += weights.count(Product::Kind::KnownRange);
  numScaled += weights.count(Product::Kind::RangeOfRun);
}

void NarrowWeights::runOnOperation() {
  ModuleOp module = getOperation();
  TargetAttr target = findTarget(module);
  auto has = [&](Instructions wanted) { return target && target.has(wanted); };
  std::optional<DType> type = getWeightsType(module);
  multipliesBytes = getPrecision(module) == Precision::Int8;
  if (multipliesBytes)
    type = DType::I8;
  else if (!type && getPrecision(module) == Precision::BF16 &&
           has(Instructions::Vdpbf16ps | Instructions::Bfdot))
    type = DType::BF16;
  if (!type)
    return;

  saturates = multipliesBytes && has(Instructions::Pmaddubsw) &&
              !has(Instructions::Vpdpbusd);
  areImagesWhole = llvm::all_of(module.getOps<func::FuncOp>(), hasWholeImages);
  if (multipliesBytes)
    simplify::rewriteInOrder(module, widenBytes);

  Encoder encoder;
  simplify::rewriteInOrder(module, [&](Operation *op, RewriterBase &rewriter) {
    auto constant = dyn_cast<ConstantOp>(op);
    if (!constant || isGenerator(op) ||
        (getDType(constant) != DType::F32 && !isHalf(getDType(constant))))
      return;
    Readers readers = Readers::of(constant);
    if (!readers.channels)
      return;
    Weights weights(constant, readers);
    if (!llvm::all_of(weights.numbers.getElements<float>(),
                      [](float x) { return std::isfinite(x); }))
      ++numKept;
    else if (type == DType::I8)
      roundToBytes(weights, encoder, rewriter);
    else
      roundToHalves(weights, *type, encoder, rewriter);
  });
  if (!multipliesBytes)
    return;
  simplify::rewriteInOrder(module, [&](Operation *op, RewriterBase &rewriter) {
    encoder.finish(op, rewriter);
  });
  // Products of one operand have each built its codes.
  BlobTracker blobs(module);
  IRRewriter rewriter(&getContext(), &blobs);
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, module);
}
