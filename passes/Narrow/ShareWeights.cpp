//===- ShareWeights.cpp - The share-weights pass --------------------------===//

#include "xlac/Analysis/Widening.h"
#include "xlac/Passes/Narrow/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/ExternalWeights.h"

#include "llvm/ADT/MapVector.h"

namespace xlac {
#define GEN_PASS_DEF_SHAREWEIGHTSPASS
#include "xlac/Passes/Narrow/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// One part in this many of all weights may be stored twice.
static constexpr int64_t sparePart = 50;

/// A hash that does not depend on the order of the elements.
static uint64_t hashElements(const Tensor &tensor) {
  auto sum = [&]<typename Word>(Word) {
    ArrayRef<char> bytes = tensor.getBytes();
    uint64_t hash = 0;
    for (uint64_t word : ArrayRef(reinterpret_cast<const Word *>(bytes.data()),
                                  bytes.size() / sizeof(Word)))
      hash += word * (word + 1) * (word + 3);
    return hash;
  };
  int64_t width = getByteWidth(tensor.getDType());
  return width == 1   ? sum(uint8_t())
         : width == 2 ? sum(uint16_t())
                      : sum(uint32_t());
}

/// Whether `copy` is the transpose of `original`, a matrix of `rows`.
static bool isTranspose(const Tensor &original, int64_t rows,
                        const Tensor &copy) {
  // A tile of this many rows reads whole cache lines of both.
  constexpr int64_t tile = 64;
  int64_t columns = original.getNumElements() / rows,
          width = getByteWidth(original.getDType());
  const char *from = original.getBytes().data(), *to = copy.getBytes().data();
  for (int64_t first = 0; first < rows; first += tile)
    for (int64_t column = 0; column < columns; ++column)
      for (int64_t row = first; row < std::min(rows, first + tile); ++row)
        if (std::memcmp(from + (row * columns + column) * width,
                        to + (column * rows + row) * width, width) != 0)
          return false;
  return true;
}

/// The rows of the matrix `original` whose transpose `copy` is: 1 if they are
/// equal, and 0 if there is no such matrix.
static int64_t findRows(ConstantOp original, ConstantOp copy) {
  Tensor from = toTensor(original.getValue()), to = toTensor(copy.getValue());
  if (from.getBytes() == to.getBytes())
    return 1;
  int64_t rows = 1;
  for (int64_t size : from.getShape().drop_back())
    if (rows *= size; size > 1 && isTranspose(from, rows, to))
      return rows;
  return 0;
}

static bool isRightOperand(ConstantOp constant) {
  SmallVector<Value> values = {constant};
  while (!values.empty()) {
    for (OpOperand &use : values.pop_back_val().getUses()) {
      Operation *op = use.getOwner();
      if (isa<DotOp, ConvOp>(op) && use.getOperandNumber() == 1)
        return true;
      if (isa<ReshapeOp>(op) || isWidening(op))
        values.push_back(op->getResult(0));
    }
  }
  return false;
}

/// Whether `constant` is an external weight of equal elements, which training
/// will tell apart from the others that start alike.
static bool isUntrained(ConstantOp constant) {
  if (!getWeightOrigin(constant.getLoc()))
    return false;
  Tensor elements = toTensor(constant.getValue());
  int64_t width = getByteWidth(elements.getDType());
  return elements.getBytes().drop_front(width) ==
         elements.getBytes().drop_back(width);
}

using Family = SmallVector<ConstantOp, 2>;

/// The sets of constants that have the same elements in some order, from the
/// smallest constants to the largest.
static SmallVector<Family> findFamilies(ArrayRef<ConstantOp> constants) {
  std::map<std::pair<int64_t, DType>, Family> bySize;
  for (ConstantOp constant : constants)
    bySize[{getByteSize(constant), getDType(constant)}].push_back(constant);
  SmallVector<Family> families;
  for (auto &[size, candidates] : bySize) {
    if (candidates.size() < 2)
      continue;
    llvm::MapVector<uint64_t, Family, std::map<uint64_t, unsigned>> byHash;
    for (ConstantOp constant : candidates)
      byHash[hashElements(toTensor(constant.getValue()))].push_back(constant);
    for (auto &[hash, family] : byHash)
      if (family.size() > 1)
        families.push_back(std::move(family));
  }
  return families;
}

namespace {
struct ShareWeights : xlac::impl::ShareWeightsPassBase<ShareWeights> {
  using Base::Base;

  void runOnOperation() override;
  void share(ArrayRef<ConstantOp> family, int64_t &spare,
             RewriterBase &rewriter);
};
} // namespace

/// Takes from `spare` the bytes that it leaves stored twice.
void ShareWeights::share(ArrayRef<ConstantOp> family, int64_t &spare,
                         RewriterBase &rewriter) {
  // Tables of zeros and ones can all have the same elements.
  constexpr size_t maxOriginals = 8;
  auto operandsFirst = llvm::filter_to_vector(family, isRightOperand);
  llvm::copy_if(family, std::back_inserter(operandsFirst),
                std::not_fn(isRightOperand));
  SmallVector<ConstantOp> originals;
  for (ConstantOp copy : operandsFirst) {
    ConstantOp original;
    int64_t rows = 0;
    for (ConstantOp other : ArrayRef(originals).take_front(maxOriginals))
      if (int64_t found = findRows(other, copy);
          found == 1 || (found > 1 && !original))
        std::tie(original, rows) = std::pair(other, found);
    if (rows > 1 && getByteSize(copy) <= spare && isRightOperand(copy)) {
      spare -= getByteSize(copy);
      original = nullptr;
    }
    if (!original) {
      originals.push_back(copy);
      continue;
    }

    Block &entry = copy->getParentOfType<func::FuncOp>().front();
    rewriter.moveOpBefore(original, &entry, entry.begin());
    rewriter.setInsertionPoint(copy);
    CoreBuilder b(rewriter, copy.getLoc());
    Value view = original;
    if (rows > 1)
      view = b.transpose(b.reshape(view, {rows, getNumElements(view) / rows}),
                         {1, 0});
    rewriter.replaceOp(copy, b.reshape(view, getShape(copy)));
    ++numShared;
  }
}

void ShareWeights::runOnOperation() {
  BlobTracker blobs(getOperation());
  IRRewriter rewriter(&getContext(), &blobs);
  for (auto function : getOperation().getOps<func::FuncOp>()) {
    SmallVector<ConstantOp> constants;
    int64_t bytes = 0;
    function.walk([&](ConstantOp constant) {
      if (WeightsPath::to(constant) && !isUntrained(constant)) {
        constants.push_back(constant);
        bytes += getByteSize(constant);
      }
    });
    int64_t spare = std::max<int64_t>(spareBytes, bytes / sparePart);
    for (Family &family : findFamilies(constants))
      share(family, spare, rewriter);
  }
}
