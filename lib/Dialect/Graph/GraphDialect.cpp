//===- GraphDialect.cpp - TensorFlow's graph, as it is --------------------===//

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Dialect/Graph/TableAttributes.h"

#include "xlac/Dialect/Graph/AttributeNames.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace xlac;

static ParseResult parseOutputCount(OpAsmParser &parser,
                                    SmallVectorImpl<Type> &types) {
  uint16_t count = 0;
  if (parser.parseInteger(count))
    return failure();
  types.assign(count, graph::TensorType::get(parser.getContext()));
  return success();
}

static void printOutputCount(OpAsmPrinter &printer, Operation *,
                             TypeRange types) {
  printer << types.size();
}

#include "xlac/Dialect/Graph/GraphDialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "xlac/Dialect/Graph/GraphTypes.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "xlac/Dialect/Graph/GraphAttributes.cpp.inc"

#define GET_OP_CLASSES
#include "xlac/Dialect/Graph/GraphOps.cpp.inc"

void graph::GraphDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "xlac/Dialect/Graph/GraphTypes.cpp.inc"
      >();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "xlac/Dialect/Graph/GraphAttributes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "xlac/Dialect/Graph/GraphOps.cpp.inc"
      >();
}

Attribute graph::ShapeAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  if (succeeded(parser.parseOptionalGreater()))
    return get(parser.getContext(), {});
  Attribute dims = DenseI64ArrayAttr::parse(parser, {});
  if (!dims || parser.parseGreater())
    return {};
  return get(parser.getContext(), mlir::cast<DenseI64ArrayAttr>(dims));
}

void graph::ShapeAttr::print(AsmPrinter &printer) const {
  printer << '<';
  if (getDims())
    getDims().print(printer);
  printer << '>';
}

//===----------------------------------------------------------------------===//
// Discardable attributes
//===----------------------------------------------------------------------===//

template <typename Value, typename... Owners>
static LogicalResult verifyAttribute(Operation *op, NamedAttribute attr) {
  if (!isa<Owners...>(op))
    return op->emitOpError() << "cannot have the attribute " << attr.getName();
  if (!isa<Value>(attr.getValue()))
    return op->emitOpError()
           << "needs a " << Value::name << " for " << attr.getName()
           << ", but has " << attr.getValue();
  return success();
}

LogicalResult
graph::GraphDialect::verifyOperationAttribute(Operation *op,
                                              NamedAttribute attr) {
  using Verifier = LogicalResult (*)(Operation *, NamedAttribute);
  Verifier verify =
      llvm::StringSwitch<Verifier>(attr.getName())
          .Cases({addedAttrName, copiedAttrName, originalAttrName,
                  replacedAttrName},
                 verifyAttribute<UnitAttr, NodeOp>)
          .Cases({outsideAttrName, unsavedAttrName},
                 verifyAttribute<StringAttr, NodeOp>)
          .Case(defectAttrName, verifyAttribute<StringAttr, NodeOp, FuncOp>)
          .Cases({inputsAttrName, outputsAttrName},
                 verifyAttribute<DictionaryAttr, FuncOp>)
          .Cases({checkpointAttrName, folderAttrName, initOpAttrName,
                  restoreAttrName},
                 verifyAttribute<StringAttr, FuncOp>)
          .Case(initializeAttrName, verifyAttribute<UnitAttr, FuncOp>)
          .Cases({declaredFeedsAttrName, tableFillersAttrName},
                 verifyAttribute<ArrayAttr, FuncOp>)
          .Case(vocabulariesAttrName, verifyAttribute<ArrayAttr, ModuleOp>)
          .Default(nullptr);
  if (!verify)
    return op->emitOpError() << "has the unknown attribute " << attr.getName();
  return verify(op, attr);
}

//===----------------------------------------------------------------------===//
// LaunchOp
//===----------------------------------------------------------------------===//

LogicalResult graph::LaunchOp::verify() {
  FuncOp parent = getParentOp();
  if (parent.getSymName() != entryName || !parent.getFetches())
    return emitOpError("must be in a @main that has its fetches");
  size_t count = llvm::count_if(getResultTypes(), llvm::IsaPred<TensorType>);
  if (getOutputTypes() && getOutputTypes()->size() != count)
    return emitOpError() << "has " << getOutputTypes()->size()
                         << " output type(s) for " << count << " tensor(s)";
  return success();
}

LogicalResult
graph::LaunchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<FuncOp>(*this, getCalleeAttr());
  if (!callee || callee == getParentOp() || !callee.getFeeds() ||
      !callee.getFeedTypes() || !callee.getFetches())
    return emitOpError() << "needs a cluster, but " << getCalleeAttr()
                         << " is not another function with feeds, feed types "
                            "and fetches";
  size_t count = getInputs().size();
  if (callee.getBody()->getNumArguments() != count ||
      callee.getFeeds()->size() != count ||
      callee.getFeedTypes()->size() != count)
    return emitOpError()
           << "has " << count << " input(s), so " << getCalleeAttr()
           << " must have as many arguments, feeds and feed types";
  auto returned = dyn_cast<ReturnOp>(callee.getBody()->getTerminator());
  if (!returned || !llvm::equal(returned->getOperandTypes(), getResultTypes()))
    return emitOpError() << "must have a result for each operand that "
                         << getCalleeAttr() << " returns";
  if (returned.getValues().size() != callee.getFetches()->size())
    return emitOpError() << "needs " << getCalleeAttr()
                         << " to have a fetch for each tensor that it returns";
  return success();
}
