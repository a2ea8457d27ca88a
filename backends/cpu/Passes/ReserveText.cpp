//===- ReserveText.cpp - The reserve-text pass ----------------------------===//

#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Dialect/Core/Text.h"

#include "llvm/ADT/MapVector.h"

namespace xlac::cpu {
#define GEN_PASS_DEF_RESERVETEXT
#include "xlac/Backends/Cpu/Passes.h.inc"
} // namespace xlac::cpu

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// The limit on any tensor.
static constexpr uint64_t maxPoolBytes = uint64_t{1} << 38;

/// The innermost block around `op` that no string leaves, except as a result of
/// the model.
static Block *findScope(Operation *op) {
  while (isa<IfOp, WhileOp>(op->getParentOp())) {
    if (auto loop = dyn_cast<WhileOp>(op->getParentOp());
        loop && !carriesStrings(loop))
      break;
    op = op->getParentOp();
  }
  return op->getBlock();
}

static LogicalResult addPool(Block &scope, ArrayRef<TextOp> writers) {
  uint64_t bytes = XLAC_TEXT_POOL_OVERHEAD;
  for (TextOp op : writers) {
    bytes = llvm::SaturatingMultiplyAdd<uint64_t>(op.getCapacity(),
                                                  op.getRepeats(), bytes);
    if (bytes > maxPoolBytes)
      return emitError(op.getLoc())
             << "the text that a run makes may take more than "
             << (maxPoolBytes >> 30) << " GiB; give a smaller --bound";
  }
  auto builder = OpBuilder::atBlockBegin(&scope);
  Value pool = TextOp::create(builder, writers.front()->getLoc(),
                              getTensorType(builder.getContext(), DType::U8,
                                            static_cast<int64_t>(bytes)),
                              "pool", ValueRange(), ArrayAttr());
  for (TextOp op : writers)
    op.getInputsMutable().append(pool);
  return success();
}

namespace {
struct ReserveText : cpu::impl::ReserveTextBase<ReserveText> {
  void runOnOperation() override {
    llvm::MapVector<Block *, SmallVector<TextOp>> writers;
    getOperation().walk([&](TextOp op) {
      if (makesText(op) && !getPool(op))
        writers[findScope(op)].push_back(op);
    });
    for (auto &[scope, ops] : writers)
      if (failed(addPool(*scope, ops)))
        return signalPassFailure();
    numPools += writers.size();
  }
};
} // namespace
