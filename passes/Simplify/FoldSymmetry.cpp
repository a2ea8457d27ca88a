//===- FoldSymmetry.cpp - The fold-symmetry pass --------------------------===//

#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/FastMath.h"

#include <cmath>

namespace xlac {
#define GEN_PASS_DEF_FOLDSYMMETRYPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

/// Gathering an element takes as long as multiplying it by about 32 columns.
static constexpr int64_t leastColumns = 64;

/// Whether `transposed` is `matrices` with the last two dimensions swapped.
static bool isTransposeOf(Value transposed, Value matrices) {
  auto op = transposed.getDefiningOp<TransposeOp>();
  if (!op || op.getInput() != matrices)
    return false;
  auto swapped = llvm::to_vector(llvm::seq(getRank(matrices)));
  std::swap(swapped.back(), swapped.end()[-2]);
  return llvm::equal(op.getPermutation(), swapped);
}

/// The size of the symmetric matrix that each row of `value` holds, or else 0.
static int64_t getSymmetricSize(Value value) {
  auto dot = dyn_cast_if_present<DotOp>(getProducerBeforeReshapes(value));
  if (!dot || !(isTransposeOf(dot.getRhs(), dot.getLhs()) ||
                isTransposeOf(dot.getLhs(), dot.getRhs())))
    return 0;
  int64_t size = getShape(dot).back();
  return size > 1 && getShape(value).back() == size * size ? size : 0;
}

namespace {
/// The left operand and the weights of a product, put together part by part.
class FoldedProduct {
public:
  explicit FoldedProduct(Value weights)
      : original(convert(evaluateConstant(weights), DType::F64)),
        columns(getShape(weights).back()) {}

  /// Appends `part`, or its upper triangles if its rows are symmetric matrices.
  void append(Value part, CoreBuilder &b);

  /// The product, or null if a weight is not finite in `type`.
  Value build(DType type, CoreBuilder &b) const;

private:
  ArrayRef<double> getRows(int64_t first, int64_t count = 1) const {
    return original.getElements<double>().slice((rowsDone + first) * columns,
                                                count * columns);
  }

  Tensor original;
  int64_t columns, rowsDone = 0;
  SmallVector<Value> parts;
  std::vector<double> weights;
};
} // namespace

void FoldedProduct::append(Value part, CoreBuilder &b) {
  int64_t width = getShape(part).back();
  if (int64_t size = getSymmetricSize(part)) {
    SmallVector<int64_t> triangle;
    for (int64_t i = 0; i < size; ++i) {
      for (int64_t j = i; j < size; ++j) {
        triangle.push_back(i * size + j);
        for (auto [upper, lower] :
             llvm::zip_equal(getRows(i * size + j), getRows(j * size + i)))
          weights.push_back(i == j ? upper : upper + lower);
      }
    }
    Tensor indices =
        Tensor::copyOf(DType::I64, std::ssize(triangle), ArrayRef(triangle));
    part = b.gather(part, b.constant(convert(indices, DType::I32)), /*axis=*/1);
  } else {
    llvm::append_range(weights, getRows(0, width));
  }
  parts.push_back(part);
  rowsDone += width;
}

Value FoldedProduct::build(DType type, CoreBuilder &b) const {
  double limit = type == DType::F32 ? std::numeric_limits<float>::max()
                                    : std::numeric_limits<double>::max();
  if (!llvm::all_of(weights,
                    [&](double weight) { return std::abs(weight) <= limit; }))
    return nullptr;
  Tensor folded = Tensor::wrap(
      DType::F64, {std::ssize(weights) / columns, columns}, weights.data());
  return b.dot(b.concat(parts, /*axis=*/1),
               b.constant(convert(folded, type).clone()));
}

static void foldSymmetry(Operation *op, RewriterBase &rewriter) {
  auto dot = dyn_cast<DotOp>(op);
  if (!dot || getRank(dot) != 2 || getShape(dot).back() < leastColumns ||
      !allowsFastMath(dot))
    return;
  Value weights = dot.getRhs();
  DType type = getDType(dot);
  if ((type != DType::F32 && type != DType::F64) || !getConstant(weights) ||
      getSplat(weights) || !weights.hasOneUse())
    return;

  SmallVector<Value> parts = {dot.getLhs()};
  if (auto concat = dot.getLhs().getDefiningOp<ConcatOp>();
      concat && concat.getAxis() == 1)
    parts = concat.getInputs();
  if (llvm::none_of(parts, getSymmetricSize))
    return;

  rewriter.setInsertionPoint(op);
  CoreBuilder b(rewriter, op->getLoc());
  FoldedProduct product(weights);
  for (Value part : parts)
    product.append(part, b);
  if (Value folded = product.build(type, b))
    rewriter.replaceOp(op, folded);
}

namespace {
struct FoldSymmetry : xlac::impl::FoldSymmetryPassBase<FoldSymmetry> {
  void runOnOperation() override {
    rewriteInOrder(getOperation(), foldSymmetry);
  }
};
} // namespace
