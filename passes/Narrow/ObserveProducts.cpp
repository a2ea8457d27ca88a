//===- ObserveProducts.cpp - The observe-products pass --------------------===//

#include "xlac/Analysis/Widening.h"
#include "xlac/Passes/Narrow/Calibration.h"
#include "xlac/Passes/Narrow/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"

namespace xlac {
#define GEN_PASS_DEF_OBSERVEPRODUCTSPASS
#include "xlac/Passes/Narrow/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// Builds the fields of ChannelStatistics, in their order.
static Value buildStatistics(CoreBuilder &b, Value operand) {
  int64_t channels = getShape(operand).back();
  Value x = b.reshape(operand, {getNumElements(operand) / channels, channels});
  Value isFinite = b.compare(Predicate::Lt, b.unary(UnaryKind::Abs, x),
                             b.splatLike(x, HUGE_VAL));
  auto combine = [&](Combiner combiner, Value terms, double identity) {
    Value finite = b.select(isFinite, terms, b.splatLike(x, identity));
    return b.reshape(b.reduce(combiner, finite, {0}), {1, channels});
  };
  std::array<Value, Calibration::fields> fields = {
      combine(Combiner::Min, x, HUGE_VAL), combine(Combiner::Max, x, -HUGE_VAL),
      combine(Combiner::Sum, x, 0), combine(Combiner::Sum, b.mul(x, x), 0),
      combine(Combiner::Sum, b.splatLike(x, 1), 0)};
  return b.concat(fields, 0);
}

static bool isObserved(Operation &op) {
  if (!isa<DotOp, ConvOp>(op) || getDType(op.getOperand(0)) != DType::F32)
    return false;
  Value rhs = op.getOperand(1);
  return WeightsPath::to(rhs) ||
         (getConstant(rhs) && !isGenerator(rhs.getDefiningOp()));
}

namespace {
struct ObserveProducts : xlac::impl::ObserveProductsPassBase<ObserveProducts> {
  void runOnOperation() override {
    auto entry =
        getOperation().lookupSymbol<func::FuncOp>(CoreDialect::entryName);
    if (!entry || entry.isExternal())
      return;
    OpBuilder builder(entry);
    SmallVector<Value> results;
    SmallVector<DictionaryAttr> names;
    for (Operation &op : entry.front()) {
      if (!isObserved(op))
        continue;
      builder.setInsertionPoint(&op);
      CoreBuilder b(builder, op.getLoc());
      results.push_back(buildStatistics(b, op.getOperand(0)));
      names.push_back(builder.getDictionaryAttr(builder.getNamedAttr(
          CoreDialect::nameAttrName,
          builder.getStringAttr(Calibration::getKey(&op)))));
    }
    entry.front().getTerminator()->setOperands(results);
    entry.setType(builder.getFunctionType(entry.getArgumentTypes(),
                                          ValueRange(results).getTypes()));
    entry.setAllResultAttrs(names);
    simplify::rewriteInOrder(getOperation(),
                             [](Operation *, RewriterBase &) {});
  }
};
} // namespace
