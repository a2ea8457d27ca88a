//===- Operands.cpp - Fitting narrow operands to an instruction -----------===//

#include "Operands.h"

#include "xlac/Analysis/BlockFactors.h"
#include "xlac/Analysis/Indexing.h"
#include "xlac/Backends/Common/Repacking.h"
#include "xlac/Backends/Cpu/MultiplyAdd.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

/// What a u8 is greater than the i8 that differs from it in the highest bit.
static constexpr int64_t signOffset = 128;

/// The instruction for `lhs`, if whole lanes of it cover each run of weights.
static std::optional<MultiplyAdd> findFitting(DType lhs, Operation *product,
                                              TargetAttr target) {
  std::optional<MultiplyAdd> instruction = MultiplyAdd::find(lhs, target);
  int64_t run = getShape(product->getOperand(1)).end()[-2];
  if (instruction && run % instruction->getInterleave() != 0)
    return std::nullopt;
  return instruction;
}

bool OperandFitter::takesBytes(DType lhs, Operation *product,
                               ConstantOp weights) const {
  Value rhs = product->getOperand(1);
  std::optional<MultiplyAdd> instruction = findFitting(lhs, product, target);
  if (!instruction || !instruction->takes(rhs))
    return false;
  // A change of sign takes sums of the columns, which do not count factors.
  std::optional<BlockFactors> blocks = BlockFactors::match(rhs);
  if (blocks && (skipReshapes(blocks->codes) != weights ||
                 lhs != getDType(product->getOperand(0))))
    return false;
  if (!instruction->saturates())
    return true;
  SmallVector<float> sums = BlockFactors::findLargestSums(
      toTensor(weights.getValue()).getElements<int8_t>(), getShape(rhs).back(),
      /*inGroups=*/blocks.has_value());
  return *llvm::max_element(sums) <= BlockFactors::maxSum;
}

/// Between the two types of bytes, this moves each number by `signOffset`.
void OperandFitter::convertLhs(Operation *product, DType type) {
  Value lhs = product->getOperand(0);
  Value &result = converted[{lhs, type}];
  if (!result) {
    OpBuilder builder(product->getContext());
    builder.setInsertionPointAfterValue(lhs);
    CoreBuilder b(builder, product->getLoc());
    result = b.convert(lhs, type);
    if (getByteWidth(type) == 1)
      result = b.binary(BinaryKind::Xor, result,
                        b.integerSplat(type, getShape(lhs), signOffset));
  }
  product->setOperand(0, result);
}

/// Makes up for a left operand whose elements are all less by `offset`.
static void addColumnSums(Operation *product, ConstantOp weights,
                          int64_t offset) {
  ArrayRef<int64_t> shape = getShape(product->getOperand(1));
  Value sums = product->getResult(0);
  int64_t last = std::ssize(shape) - 1,
          batchDims = isa<DotOp>(product) ? last - 1 : 0;
  Tensor correction = evaluateOn(weights, [&](CoreBuilder &b) {
    Value wide = b.convert(b.reshape(weights, shape), DType::I32);
    Value columns = b.reduce(Combiner::Sum, wide,
                             llvm::to_vector(llvm::seq(batchDims, last)));
    return b.mul(columns, b.splatLike(columns, offset));
  });

  OpBuilder builder(product->getContext());
  builder.setInsertionPointAfter(product);
  CoreBuilder b(builder, product->getLoc());
  auto dims = llvm::to_vector(llvm::seq(batchDims));
  dims.push_back(last);
  Value total =
      b.add(sums, b.broadcast(b.constant(correction), getShape(sums), dims));
  sums.replaceAllUsesExcept(total, total.getDefiningOp());
}

int64_t OperandFitter::fit(Operation *product, ConstantOp weights) {
  DType lhs = getDType(product->getOperand(0));
  if (lhs == getDType(product->getResult(0)))
    return 1;
  if (getByteWidth(lhs) == 1 && !takesBytes(lhs, product, weights)) {
    DType other = lhs == DType::U8 ? DType::I8 : DType::U8;
    if (takesBytes(other, product, weights)) {
      convertLhs(product, other);
      addColumnSums(product, weights,
                    lhs == DType::U8 ? signOffset : -signOffset);
    } else if (findFitting(DType::I16, product, target)) {
      convertLhs(product, DType::I16);
    } else {
      return 1;
    }
  }
  std::optional<MultiplyAdd> instruction =
      findFitting(getDType(product->getOperand(0)), product, target);
  return instruction ? instruction->getInterleave() : 1;
}
