//===- ExpandTypes.cpp - The expand-types pass ----------------------------===//

#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"

namespace xlac {
#define GEN_PASS_DEF_EXPANDTYPESPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

/// Whether `op` looks at elements of a type for which `matches` holds, rather
/// than only moving them.
static bool computesOn(Operation *op, llvm::function_ref<bool(DType)> matches) {
  return isArithmetic(op) && (matches(getDType(op->getOperand(0))) ||
                              matches(getDType(op->getResult(0))));
}

static Value expandHalf(Operation *op, CoreBuilder &b) {
  if (!computesOn(op, isHalf))
    return nullptr;
  Value result = op->getResult(0);
  DType type = getDType(result);
  if (auto convert = dyn_cast<ConvertOp>(op)) {
    if (type == DType::F32 || getDType(convert.getInput()) == DType::F32)
      return nullptr;
    return b.convert(b.convert(convert.getInput(), DType::F32), type);
  }
  SmallVector<Value> operands(op->getOperands());
  for (Value &operand : operands)
    if (isHalf(getDType(operand)))
      operand = b.convert(operand, DType::F32);
  return b.convert(recreate(b, op, operands, isHalf(type) ? DType::F32 : type,
                            getShape(result)),
                   type);
}

static bool needsComplexExpansion(Operation *op) {
  if (auto unary = dyn_cast<UnaryOp>(op))
    if (unary.getKind() == UnaryKind::Real ||
        unary.getKind() == UnaryKind::Imag)
      return false;
  if (auto binary = dyn_cast<BinaryOp>(op))
    if (binary.getKind() == BinaryKind::Complex)
      return false;
  return !isa<FourierOp>(op) && computesOn(op, isComplex);
}

namespace {
struct ExpandTypes : xlac::impl::ExpandTypesPassBase<ExpandTypes> {
  void runOnOperation() override {
    // Halves come first, since a conversion may involve both kinds of type.
    rewriteInOrder(getOperation(), [](Operation *op, RewriterBase &rewriter) {
      (void)applyRule(expandHalf, op, rewriter);
    });
    rewriteInOrder(getOperation(), [&](Operation *op, RewriterBase &rewriter) {
      if (!needsComplexExpansion(op) ||
          succeeded(applyRule(expandComplex, op, rewriter)))
        return;
      signalPassFailure();
      if (!isa<ScatterOp>(op)) {
        op->emitOpError("on complex numbers is not supported");
        return;
      }
      emitError(op->getLoc())
          << "a scatter that multiplies " << formatType(op->getResult(0))
          << " is not supported: complex numbers can be scattered by adding or "
             "replacing; scatter their magnitudes and angles instead";
    });
  }
};
} // namespace
