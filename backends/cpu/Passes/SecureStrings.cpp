//===- SecureStrings.cpp - The secure-strings pass ------------------------===//

#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Dialect/Core/CoreBuilder.h"

namespace xlac::cpu {
#define GEN_PASS_DEF_SECURESTRINGS
#include "xlac/Backends/Cpu/Passes.h.inc"
} // namespace xlac::cpu

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

static Value maskPadding(CoreBuilder &b, SpreadOp op, Value empty) {
  Value masked = op;
  for (auto [index, size] : llvm::enumerate(op.getSizes()))
    masked = b.mask(masked, op.getAxis() + index, size, empty);
  return masked;
}

static Value maskPadding(CoreBuilder &b, CompactOp op, Value empty) {
  Value count;
  for (auto [size, length] : llvm::zip(
           op.getSizes(), getShape(op.getInput()).drop_front(op.getAxis()))) {
    Value real = b.min(b.max(size, b.integerSplat(DType::I64, {}, 0)),
                       b.integerSplat(DType::I64, {}, length));
    count = count ? b.mul(count, real) : real;
  }
  return b.mask(op, op.getAxis(), count, empty);
}

/// Whether `tensor` only goes to the caller, whose buffer has no padding.
static bool isOnlyReturned(Value tensor) {
  return llvm::all_of(tensor.getUsers(), [](Operation *user) {
    return isa<ReshapeOp>(user) ? isOnlyReturned(user->getResult(0))
                                : isa<func::ReturnOp>(user);
  });
}

template <typename Op>
static bool clearPadding(Op op) {
  if (!isString(getDType(op)) || isOnlyReturned(op))
    return false;
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(op->getUses()));
  OpBuilder builder(op);
  builder.setInsertionPointAfter(op);
  CoreBuilder b(builder, op.getLoc());
  Value masked = maskPadding(b, op, b.splat(DType::String, {}, 0));
  for (OpOperand *use : uses)
    use->set(masked);
  return true;
}

namespace {
struct SecureStrings : cpu::impl::SecureStringsBase<SecureStrings> {
  void runOnOperation() override {
    getOperation().walk([&](TrimOp trim) {
      if (isString(getDType(trim))) {
        trim.replaceAllUsesWith(trim.getInput());
        trim.erase();
      }
    });
    getOperation().walk([&](SpreadOp op) { numCleared += clearPadding(op); });
    getOperation().walk([&](CompactOp op) { numCleared += clearPadding(op); });
  }
};
} // namespace
