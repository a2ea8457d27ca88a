//===- Legalizer.h - Lowers the nodes of graph functions in order ---------===//

#ifndef XLAC_PASSES_LEGALIZE_LEGALIZER_LEGALIZER_H
#define XLAC_PASSES_LEGALIZE_LEGALIZER_LEGALIZER_H

#include "Registry/OpRegistry.h"

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Support/Tensor.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace xlac::legalize {

class ConstantEvaluator;
class NodeOrder;
class State;

/// Far above any real tensor, and low enough that sums of sizes cannot
/// overflow.
inline constexpr int64_t maxElements = int64_t{1} << 40;
/// TensorFlow's own limit.
inline constexpr int64_t maxRank = 254;

/// The nodes that have read an op's result at compile time, each as a NameLoc
/// of its op around its own location.
inline constexpr llvm::StringLiteral readersAttrName = "legalize.readers";

/// Whether no size is negative and the shape is within the limits above. Empty
/// dimensions count as 1, so that no part of the shape overflows either.
bool isWithinLimits(ArrayRef<int64_t> shape);

/// The state that the lowerings of one module share.
class Legalizer : private mlir::OpBuilder::Listener {
public:
  /// Builds into `entry`, whose arguments are the feeds called `feedNames`.
  Legalizer(mlir::ModuleOp module, mlir::Block *entry,
            mlir::ArrayAttr feedNames, State &state);
  ~Legalizer() override;

  mlir::OpBuilder &getBuilder() { return builder; }
  State &getState() { return state; }

  /// Lowers the nodes of `function` at the insertion point.
  FailureOr<Values> lowerBody(graph::FuncOp function,
                              mlir::ValueRange arguments);

  /// The same for a function of the library, on behalf of `caller`.
  FailureOr<Values> lowerCall(Node &caller, StringRef name,
                              mlir::ValueRange arguments);

  /// Nothing if `value` is not known at compile time.
  std::optional<Tensor> evaluate(mlir::Value value);

  /// The same for its value in the first run, which variables do not hide.
  std::optional<Tensor> evaluateInFirstRun(mlir::Value value);

  /// As evaluate(), for a lowering whose ops then depend on the result.
  std::optional<Tensor> evaluateFor(const Node &reader, mlir::Value value);

  /// From now on, evaluateFor() leaves `readersAttrName` on what it evaluates.
  void traceReaders() { tracesReaders = true; }

  /// Why evaluate() gives nothing, and what to do, to follow "but".
  std::string explainUnknown(mlir::Value value);

private:
  void notifyOperationInserted(mlir::Operation *op,
                               mlir::OpBuilder::InsertPoint) override {
    unverified.push_back(op);
  }

  FailureOr<Values> lowerNode(graph::NodeOp op, Values inputs);

  /// The net under the lowerings' own checks. Once it has failed it stays so.
  LogicalResult verifyNewOps();

  mlir::SymbolTable symbols;
  mlir::ArrayAttr feedNames;
  mlir::OpBuilder builder;
  mlir::Block *entry;
  State &state;
  std::unique_ptr<ConstantEvaluator> evaluator, firstRunEvaluator;
  std::unique_ptr<NodeOrder> order;
  SmallVector<mlir::Operation *> unverified;
  bool hasInvalidOp = false;
  bool tracesReaders = false;
  SmallVector<graph::FuncOp> callStack;
  int64_t inlinedSize = 0;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_LEGALIZER_LEGALIZER_H
