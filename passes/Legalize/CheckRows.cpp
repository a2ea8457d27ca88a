//===- CheckRows.cpp - The check-rows pass --------------------------------===//

#include "BatchSizes.h"

#include "xlac/Passes/Legalize/Passes.h"

namespace xlac {
#define GEN_PASS_DEF_CHECKROWSPASS
#include "xlac/Passes/Legalize/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

namespace {
/// Where the rows lie in a tensor: position `i` of dimension `dim` belongs to
/// row `i / run % size`.
struct Rows {
  int64_t dim = 0, run = 1;
  /// Whether nothing varies along that dimension, so that any `run` would do.
  bool isUniform = false;

  bool fits(const Rows &other) const {
    return dim == other.dim && (run == other.run || other.isUniform);
  }
};

class RowChecker {
public:
  RowChecker(int64_t size, int64_t most) : size(size), sizes(size, most) {}

  LogicalResult check(func::FuncOp function);

private:
  std::optional<int64_t> findBatchDim(Value tensor) const;
  std::optional<Rows> reshape(Rows rows, ReshapeOp op) const;
  std::optional<Rows> follow(OpOperand &use) const;
  LogicalResult visitPlain(Operation *op);
  LogicalResult merge(Value from, Value to, Location loc);
  LogicalResult visitRegions(Operation *op);
  LogicalResult visit(Block &block);

  int64_t size;
  legalize::BatchSizes sizes;
  DenseMap<Value, Rows> rowsOf;
};
} // namespace

static LogicalResult refuseMixing(Location loc) {
  return emitError(
      loc, "it mixes the rows of the batch, or treats them differently");
}

/// Whether `op` only gathers conditions for a check, which fails in one of the
/// pieces if it does in the whole.
static bool servesOnlyChecks(Operation *op) {
  auto reduce = dyn_cast<ReduceOp>(op);
  return reduce && reduce.getCombiner() == Combiner::Min &&
         getDType(reduce) == DType::Bool &&
         getNumElements(reduce.getResult()) == 1 && !op->use_empty() &&
         llvm::all_of(op->getUsers(), llvm::IsaPred<CheckOp>);
}

/// Whether `op` gives the same at every position of `dim`, given that no
/// operand has that dimension.
static bool isUniformAlong(Operation *op, int64_t dim) {
  if (auto source = dyn_cast<SourceOpInterface>(op))
    return source.isUniformAlong(dim);
  return isView(op) &&
         llvm::all_of(llvm::seq(getRank(op->getOperand(0))), [&](int64_t from) {
           std::optional<DimMap> map =
               cast<TensorOpInterface>(op).mapDim(0, from);
           return map && (map->resultDim != dim || map->stride == 0);
         });
}

std::optional<int64_t> RowChecker::findBatchDim(Value tensor) const {
  for (auto [dim, length] : llvm::enumerate(getShape(tensor)))
    if (length > 0 && length % size == 0)
      return dim;
  return std::nullopt;
}

std::optional<Rows> RowChecker::reshape(Rows rows, ReshapeOp op) const {
  std::optional<int64_t> dim = findBatchDim(op);
  if (!dim || getNumElements(op.getResult()) == 0)
    return dim ? std::optional(Rows{*dim, 1, true}) : std::nullopt;
  int64_t stride = rows.run * getStrides(getShape(op.getInput()))[rows.dim];
  int64_t step = getStrides(getShape(op))[*dim];
  if (stride % step != 0 || getShape(op)[*dim] % (stride / step * size) != 0)
    return std::nullopt;
  return Rows{*dim, stride / step};
}

/// Where the rows of an operand lie in the result.
std::optional<Rows> RowChecker::follow(OpOperand &use) const {
  Rows rows = rowsOf.at(use.get());
  if (auto op = dyn_cast<ReshapeOp>(use.getOwner()))
    return reshape(rows, op);
  auto op = dyn_cast<TensorOpInterface>(use.getOwner());
  std::optional<DimMap> map =
      op ? op.mapDim(use.getOperandNumber(), rows.dim) : std::nullopt;
  if (!map || map->stride != 1 ||
      getShape(op->getResult(0))[map->resultDim] !=
          getShape(use.get())[rows.dim])
    return std::nullopt;
  rows.dim = map->resultDim;
  return rows;
}

LogicalResult RowChecker::visitPlain(Operation *op) {
  Value result = op->getResult(0);
  std::optional<Rows> rows;
  for (OpOperand &use : op->getOpOperands()) {
    if (!rowsOf.contains(use.get()))
      continue;
    std::optional<Rows> next = follow(use);
    if (next && (!rows || (rows->isUniform && next->fits(*rows))))
      rows = next;
    else if (!next || !rows->fits(*next))
      return refuseMixing(op->getLoc());
  }
  std::optional<int64_t> dim = findBatchDim(result);
  if (!dim)
    return success();
  int64_t elements = getNumElements(result);
  if ((elements > 0 && elements / size % size == 0) ||
      (!rows && !isUniformAlong(op, *dim)))
    return refuseMixing(op->getLoc());
  rowsOf[result] =
      rows.value_or(Rows{*dim, getShape(result)[*dim] / size, true});
  return success();
}

/// `to` takes the value of `from`, among others.
LogicalResult RowChecker::merge(Value from, Value to, Location loc) {
  auto found = rowsOf.find(from);
  if (found == rowsOf.end())
    return success();
  Rows rows = found->second;
  const Rows &merged =
      rowsOf.try_emplace(to, Rows{rows.dim, rows.run}).first->second;
  return merged.fits(rows) ? success() : refuseMixing(loc);
}

LogicalResult RowChecker::visitRegions(Operation *op) {
  if (auto loop = dyn_cast<WhileOp>(op))
    for (auto [input, argument, result] :
         llvm::zip_equal(loop.getInputs(), loop.getBody()->getArguments(),
                         loop.getResults()))
      if (failed(merge(input, argument, op->getLoc())) ||
          failed(merge(input, result, op->getLoc())))
        return failure();
  for (Region &region : op->getRegions()) {
    if (failed(visit(region.front())))
      return failure();
    for (auto [yielded, result] : llvm::zip_equal(
             region.front().getTerminator()->getOperands(), op->getResults()))
      if (failed(merge(yielded, result, op->getLoc())))
        return failure();
  }
  return success();
}

LogicalResult RowChecker::visit(Block &block) {
  for (Operation &op : block) {
    if (isa<VariableOp>(op))
      return emitError(op.getLoc(),
                       "it changes from one run to the next, so it would also "
                       "change between the pieces of a batch");
    if (failed(sizes.visit(&op)))
      return failure();
    if (isa<IfOp, WhileOp>(op)
            ? failed(visitRegions(&op))
            : op.getNumResults() == 1 && !servesOnlyChecks(&op) &&
                  failed(visitPlain(&op)))
      return failure();
  }
  return success();
}

LogicalResult RowChecker::check(func::FuncOp function) {
  for (Value argument : function.getArguments())
    if (getRank(argument) > 0 && getShape(argument).front() == size)
      rowsOf[argument] = Rows();
  if (failed(visit(function.front())))
    return failure();
  for (Value result : function.front().getTerminator()->getOperands())
    if (rowsOf.contains(result) && getShape(result).front() != size)
      return emitError(
          result.getLoc(),
          "it is fetched, but its first dimension is not that of the batch");
  return success();
}

namespace {
struct CheckRows : xlac::impl::CheckRowsPassBase<CheckRows> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    OpPassManager legalize(ModuleOp::getOperationName());
    legalize.addPass(createLegalizePass({.trace = true}));
    if (failed(runPipeline(legalize, module)))
      return signalPassFailure();
    for (func::FuncOp function : module.getOps<func::FuncOp>())
      if (!function.isExternal() &&
          failed(RowChecker(size, most).check(function)))
        return signalPassFailure();
  }
};
} // namespace
