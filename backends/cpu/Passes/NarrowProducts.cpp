//===- NarrowProducts.cpp - The narrow-products pass ----------------------===//

#include "xlac/Analysis/Contraction.h"
#include "xlac/Analysis/Index.h"
#include "xlac/Analysis/Widening.h"
#include "xlac/Backends/Common/Repacking.h"
#include "xlac/Backends/Cpu/MultiplyAdd.h"
#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Backends/Cpu/Target.h"

namespace xlac::cpu {
#define GEN_PASS_DEF_NARROWPRODUCTS
#include "xlac/Backends/Cpu/Passes.h.inc"
} // namespace xlac::cpu

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

static constexpr Interval signedBytes = {INT8_MIN, INT8_MAX},
                          unsignedBytes = {0, UINT8_MAX},
                          words = {INT16_MIN, INT16_MAX};
/// Where a zero point lies, unless its range of floats is far from zero.
static constexpr Interval usualScalars = {-(1 << 14), 1 << 14};
/// How far the search for a range looks back.
static constexpr int maxOps = 8;

/// The interval of the integers in `value`, provided that the scalars which
/// this appends to `assumed` are among `usualScalars`.
static std::optional<Interval>
findRange(Value value, SmallVectorImpl<Value> &assumed, int depth = 0) {
  DType type = getDType(value);
  if (type == DType::I8 || type == DType::U8)
    return type == DType::I8 ? signedBytes : unsignedBytes;
  if (type != DType::I32)
    return std::nullopt;
  Operation *op = value.getDefiningOp();
  if (auto constant = dyn_cast_if_present<ConstantOp>(op)) {
    std::optional<Tensor> splat = getSplatElement(constant.getValue());
    Tensor elements = splat ? *splat : toTensor(constant.getValue());
    auto [least, most] = std::ranges::minmax(elements.getElements<int32_t>());
    return Interval{least, most};
  }
  if (getNumElements(value) == 1) {
    assumed.push_back(value);
    return usualScalars;
  }
  if (!op || op->getNumOperands() == 0 || depth == maxOps)
    return std::nullopt;

  auto binary = dyn_cast<BinaryOp>(op);
  bool fills = isa<PadOp, MaskOp>(op);
  if (!fills && !isView(op) && !isa<ConvertOp, TrimOp>(op) &&
      !(binary && binary.getKind() == BinaryKind::Sub))
    return std::nullopt;
  std::optional<Interval> first =
      findRange(op->getOperand(0), assumed, depth + 1);
  if (!first || (!fills && !binary))
    return first;
  std::optional<Interval> last =
      findRange(op->getOperands().back(), assumed, depth + 1);
  if (!last)
    return std::nullopt;
  if (binary)
    return Interval{first->least - last->most, first->most - last->least};
  return Interval{std::min(first->least, last->least),
                  std::max(first->most, last->most)};
}

static std::optional<DType> findShortType(std::optional<Interval> range) {
  if (!range || !words.contains(*range))
    return std::nullopt;
  if (unsignedBytes.contains(*range))
    return DType::U8;
  return signedBytes.contains(*range) ? DType::I8 : DType::I16;
}

static Value narrow(CoreBuilder &b, Value value, DType type) {
  auto widening = value.getDefiningOp<ConvertOp>();
  return widening && getDType(widening.getInput()) == type
             ? widening.getInput()
             : b.convert(value, type);
}

static Value areUsual(CoreBuilder &b, ArrayRef<Value> scalars) {
  Value all;
  for (Value scalar : scalars) {
    scalar = b.reshape(scalar, {});
    Value clamped =
        b.min(b.max(scalar, b.splatLike(scalar, usualScalars.least)),
              b.splatLike(scalar, usualScalars.most));
    Value isUsual = b.compare(Predicate::Eq, scalar, clamped);
    all = all ? b.binary(BinaryKind::And, all, isUsual) : isUsual;
  }
  return all;
}

/// The product `op` of i32 on shorter operands; or null.
static Value narrowIntegers(CoreBuilder &b, Operation *op) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  SmallVector<Value> assumed;
  std::optional<DType> right = findShortType(findRange(rhs, assumed));
  std::optional<DType> left = findShortType(findRange(lhs, assumed));
  if (!left || !right)
    return nullptr;
  // Arithmetic on the bytes must give something wider, to stay in the kernel.
  if (auto widening = rhs.getDefiningOp<ConvertOp>();
      !widening || getDType(widening.getInput()) != right)
    right = DType::I16;
  auto build = [&] {
    Value operand = narrow(b, lhs, *left);
    return recreateProduct(b, op, operand, narrow(b, rhs, *right), DType::I32);
  };
  if (assumed.empty())
    return build();

  OpBuilder &builder = b.getBuilder();
  auto branch = IfOp::create(builder, b.getLoc(), op->getResultTypes(),
                             areUsual(b, assumed));
  builder.createBlock(&branch.getThenRegion());
  YieldOp::create(builder, b.getLoc(), build());
  builder.createBlock(&branch.getElseRegion());
  YieldOp::create(builder, b.getLoc(), builder.clone(*op)->getResults());
  return branch.getResult(0);
}

/// The product `op` of f32 on operands of bf16; or null.
static Value narrowFloats(CoreBuilder &b, Operation *op) {
  auto widening = op->getOperand(1).getDefiningOp<ConvertOp>();
  if (!widening || getDType(widening.getInput()) != DType::BF16)
    return nullptr;
  return recreateProduct(b, op, narrow(b, op->getOperand(0), DType::BF16),
                         widening.getInput(), DType::F32);
}

namespace {
struct NarrowProducts : cpu::impl::NarrowProductsBase<NarrowProducts> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    bool roundsFloats = getPrecision(function) == Precision::BF16 &&
                        MultiplyAdd::find(DType::BF16, getTargetOf(function));
    SmallVector<Operation *> products;
    function.walk([&](Operation *op) {
      Operation *rhs =
          isContraction(op) ? op->getOperand(1).getDefiningOp() : nullptr;
      if (rhs && isWidening(rhs))
        products.push_back(op);
    });
    for (Operation *op : products) {
      OpBuilder builder(op);
      CoreBuilder b(builder, op->getLoc());
      DType type = getDType(op->getOperand(0));
      Value narrowed;
      if (type == DType::I32)
        narrowed = narrowIntegers(b, op);
      else if (type == DType::F32 && roundsFloats)
        narrowed = narrowFloats(b, op);
      if (narrowed) {
        op->getResult(0).replaceAllUsesWith(narrowed);
        ++numProducts;
      }
    }
    if (!products.empty())
      eraseDeadOps(function);
  }
};
} // namespace
