//===- BlockFactors.cpp - Bytes with a factor for each block --------------===//

#include "xlac/Analysis/BlockFactors.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

Value BlockFactors::build(CoreBuilder &b, Value codes, Value factors) {
  int64_t rows = getNumElements(codes) / getNumElements(factors);
  Shape blocks = {getShape(factors).front(), rows, getShape(factors).back()};
  Value wide = b.convert(codes, DType::I16);
  return b.mul(
      wide, b.reshape(b.broadcast(factors, blocks, {0, 2}), getShape(codes)));
}

std::optional<BlockFactors> BlockFactors::match(Value value) {
  auto product = value.getDefiningOp<BinaryOp>();
  if (!product || product.getKind() != BinaryKind::Mul ||
      getDType(value) != DType::I16 || getRank(value) < 2)
    return std::nullopt;
  auto wide = product.getLhs().getDefiningOp<ConvertOp>();
  auto reshape = product.getRhs().getDefiningOp<ReshapeOp>();
  auto blocks = (reshape ? reshape.getInput() : product.getRhs())
                    .getDefiningOp<BroadcastOp>();
  if (!wide || getDType(wide.getInput()) != DType::I8 || !blocks ||
      getRank(blocks) != 3)
    return std::nullopt;
  ArrayRef<int64_t> shape = getShape(blocks);
  if (blocks.getDims() != ArrayRef<int64_t>{0, 2} ||
      getShape(blocks.getInput()) !=
          ArrayRef{shape[0], getShape(value).back()} ||
      shape[2] != getShape(value).back() || shape[1] % span != 0 ||
      getShape(value).end()[-2] % shape[1] != 0)
    return std::nullopt;
  return BlockFactors{wide.getInput(), blocks.getInput(), shape[1]};
}

template <typename T>
SmallVector<float>
BlockFactors::findLargestSums(ArrayRef<T> rows, size_t columns, bool inGroups) {
  SmallVector<float> largest(columns), positive, negative;
  while (!rows.empty()) {
    positive.assign(2 * columns, 0);
    negative.assign(2 * columns, 0);
    for (size_t row = 0; row < (inGroups ? span : 2) && !rows.empty(); ++row) {
      size_t group = row / 2 % 2 * columns;
      for (size_t column = 0; column < columns; ++column) {
        positive[group + column] += std::max<float>(rows[column], 0);
        negative[group + column] -= std::min<float>(rows[column], 0);
      }
      rows = rows.drop_front(columns);
    }
    for (auto [column, sum] : llvm::enumerate(largest))
      sum = std::max({sum, positive[column], positive[columns + column],
                      negative[column], negative[columns + column]});
  }
  return largest;
}

template SmallVector<float> BlockFactors::findLargestSums(ArrayRef<float>,
                                                          size_t, bool);
template SmallVector<float> BlockFactors::findLargestSums(ArrayRef<int8_t>,
                                                          size_t, bool);
