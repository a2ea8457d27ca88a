//===- SplitConcats.cpp - The split-concats pass --------------------------===//

#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Passes/Fusion/Passes.h"

namespace xlac {
#define GEN_PASS_DEF_SPLITCONCATS
#include "xlac/Passes/Fusion/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

static void split(ConcatOp op, size_t maxInputs) {
  size_t width = std::max<size_t>(2, maxInputs / 4);
  OpBuilder builder(op);
  CoreBuilder b(builder, op.getLoc());
  while (op.getNumOperands() > std::max(maxInputs, width)) {
    SmallVector<Value> parts;
    for (ValueRange rest = op.getInputs(); !rest.empty();
         rest = rest.drop_front(std::min(width, rest.size())))
      parts.push_back(b.concat(rest.take_front(width), op.getAxis()));
    op->setOperands(parts);
  }
}

namespace {
struct SplitConcats : xlac::impl::SplitConcatsBase<SplitConcats> {
  using SplitConcatsBase::SplitConcatsBase;

  void runOnOperation() override {
    getOperation().walk([&](ConcatOp op) { split(op, maxInputs); });
  }
};
} // namespace
