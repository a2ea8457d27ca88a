//===- NarrowWeights.cpp - The narrow-weights pass ------------------------===//

#include "Product.h"

#include "xlac/Analysis/Limits.h"
#include "xlac/Analysis/Widening.h"
#include "xlac/Dialect/Core/Ports.h"
#include "xlac/Dialect/Core/Rows.h"
#include "xlac/Dialect/Core/Target.h"
#include "xlac/Passes/Narrow/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"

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

/// Twice what rounding to bf16 can cost. Only numbers that overflow or
/// underflow lose more.
static constexpr double maxHalfError = 0x1p-7;
/// Where an outlier sets the scale, the other weights of its channel are lost,
/// and the error is small only beside the outlier.
static constexpr double maxLost = 0.5;
/// The depth that one lane of an instruction for bytes takes, at most.
static constexpr int64_t depthStep = 4;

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
struct NarrowWeights : xlac::impl::NarrowWeightsPassBase<NarrowWeights> {
  void runOnOperation() override;

private:
  void roundToHalf(ConstantOp constant, DType type, RewriterBase &rewriter);
  void roundToBytes(ConstantOp constant, const Readers &readers,
                    Encoder &encoder, RewriterBase &rewriter);

  bool multipliesBytes = false, saturates = false, areImagesWhole = false;
};
} // namespace

void NarrowWeights::roundToHalf(ConstantOp constant, DType type,
                                RewriterBase &rewriter) {
  if (getDType(constant) != DType::F32 ||
      getNumElements(constant.getResult()) < minWeightElements)
    return;
  Tensor weights = toTensor(constant.getValue());
  Tensor rounded = convert(weights, type);
  if (!(getRelativeError(weights, rounded) <= maxHalfError)) {
    ++numKept;
    return;
  }
  CoreBuilder b(rewriter, constant.getLoc());
  rewriter.replaceOp(constant, b.convert(b.constant(rounded), DType::F32));
  ++numNarrowed;
}

void NarrowWeights::roundToBytes(ConstantOp constant, const Readers &readers,
                                 Encoder &encoder, RewriterBase &rewriter) {
  Tensor weights = convert(toTensor(constant.getValue()), DType::F32);
  SmallVector<Product, 1> products;
  for (Operation *op : readers.products)
    if (getDType(op->getResult(0)) == DType::F32)
      products.emplace_back(op, weights);
  bool hasOthers =
      readers.hasOthers || products.size() < readers.products.size();
  bool isOwned = products.size() == 1 && !hasOthers;
  if (multipliesBytes)
    for (Product &product : products)
      product.chooseKind(isOwned, areImagesWhole);
  auto count = [&](Product::Kind kind) {
    return llvm::count_if(products, [&](const Product &product) {
      return product.getKind() == kind;
    });
  };
  if (weights.getNumElements() < minWeightElements &&
      count(Product::Kind::KnownRange) == 0)
    return;

  if (isOwned)
    weights = products.front().getScaledWeights();
  else if (!products.empty())
    weights =
        weights.reshape(getShape(products.front().getOp()->getOperand(1)));
  // All that have the shape of the first read one constant.
  bool mayPad =
      !hasOthers && count(Product::Kind::Floats) == 0 &&
      llvm::all_of(products, [&](const Product &product) {
        auto conv = dyn_cast<ConvOp>(product.getOp());
        return (!conv || conv.getGroups() == 1) &&
               getShape(product.getOp()->getOperand(1)) == weights.getShape();
      });
  Codes codes = Codes::of(weights, *readers.channels,
                          /*pairs=*/saturates && !products.empty());
  double error = codes.error;
  for (const Product &product : products)
    if (!std::isnan(error))
      error = std::max(error, product.predictError(codes));
  LDBG() << constant.getLoc() << " would have an error of " << error
         << ", and lose " << codes.lost << " of its elements";
  if (!(error <= maxLayerError) || codes.lost > maxLost) {
    ++numKept;
    return;
  }

  CoreBuilder b(rewriter, constant.getLoc());
  Value stored =
      b.constant(mayPad ? padRuns(codes.codes, depthStep) : codes.codes);
  if (hasOthers) {
    Value wide = buildWeights(b, stored, codes, *readers.channels);
    rewriter.replaceAllUsesWith(
        constant,
        b.convert(b.reshape(wide, getShape(constant)), getDType(constant)));
  }
  for (const Product &product : products) {
    Operation *op = product.getOp();
    rewriter.setInsertionPoint(op);
    CoreBuilder at(rewriter, op->getLoc());
    Value rhs =
        mayPad ? stored : at.reshape(stored, getShape(op->getOperand(1)));
    rewriter.replaceAllOpUsesWith(op, product.build(at, rhs, codes, encoder));
  }
  ++numNarrowed;
  numFixed += count(Product::Kind::KnownRange);
  numScaled += count(Product::Kind::RangeOfRun);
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
    if (type == DType::I8)
      roundToBytes(constant, readers, encoder, rewriter);
    else
      roundToHalf(constant, *type, rewriter);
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
