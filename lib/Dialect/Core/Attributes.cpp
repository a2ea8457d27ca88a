//===- Attributes.cpp - Verifies the dialect's discardable attributes -----===//
//
// An attribute that belongs to one core op is an argument of that op. These
// are the others: those of modules and functions, and those of any op.
//
//===----------------------------------------------------------------------===//

#include "xlac/Dialect/Core/Ports.h"
#include "xlac/Dialect/Core/Rows.h"
#include "xlac/Dialect/Core/SharedState.h"
#include "xlac/Dialect/Core/Target.h"
#include "xlac/Support/ExternalWeights.h"
#include "xlac/Support/FastMath.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

namespace {
struct AttributeRule {
  StringLiteral name;
  /// Completes the message "'name' must be ...".
  StringLiteral expectation;
  bool (*holds)(Operation *op, Attribute value);
};
} // namespace

static bool isBufferList(Operation *op, Attribute value) {
  auto buffers = dyn_cast<ArrayAttr>(value);
  return buffers && buffers.size() == op->getNumResults() &&
         llvm::all_of(buffers, llvm::IsaPred<BufferAttr>);
}

static bool isCount(Attribute value) {
  auto count = dyn_cast<IntegerAttr>(value);
  return count && count.getType().isSignlessInteger(64) && count.getInt() >= 0;
}

static bool isCountOfFunction(Operation *op, Attribute value) {
  return isa<func::FuncOp>(op) && isCount(value);
}

static bool isLayoutTable(Operation *op, Attribute value) {
  auto layouts = dyn_cast<DictionaryAttr>(value);
  return isa<func::FuncOp>(op) && layouts &&
         llvm::all_of(layouts, [](NamedAttribute layout) {
           return isa<DenseI64ArrayAttr>(layout.getValue());
         });
}

static bool isWeightsType(Operation *op, Attribute value) {
  auto attribute = dyn_cast<TypeAttr>(value);
  std::optional<DType> type =
      attribute ? toDType(attribute.getValue()) : std::nullopt;
  return isa<ModuleOp>(op) && type && (isHalf(*type) || type == DType::I8);
}

static bool isCalibration(Operation *op, Attribute value) {
  auto entries = dyn_cast<DictionaryAttr>(value);
  return isa<ModuleOp>(op) && entries &&
         llvm::all_of(entries, [](NamedAttribute entry) {
           return isa<DenseF32ArrayAttr>(entry.getValue());
         });
}

/// The dictionary is the older form, which stored modules hold.
static bool isTarget(Operation *op, Attribute value) {
  return isa<ModuleOp>(op) && isa<TargetAttr, DictionaryAttr>(value);
}

template <typename Op, typename Attr>
static bool isOn(Operation *op, Attribute value) {
  return isa<Op>(op) && isa<Attr>(value);
}

template <typename Element>
static bool isListOf(Operation *, Attribute value) {
  auto list = dyn_cast<ArrayAttr>(value);
  return list && llvm::all_of(list, llvm::IsaPred<Element>);
}

static bool isBound(Operation *op, Attribute value) {
  return isa<ModuleOp>(op) && isCount(value);
}

static bool isBoundTable(Operation *op, Attribute value) {
  auto bounds = dyn_cast<DictionaryAttr>(value);
  return bounds && llvm::all_of(bounds, [&](NamedAttribute bound) {
           return isBound(op, bound.getValue());
         });
}

static constexpr AttributeRule rules[] = {
    {CoreDialect::buffersAttrName, "a list of one #core.buffer for each result",
     isBufferList},
    {CoreDialect::arenaBytesAttrName,
     "an i64 that is not negative, on a function", isCountOfFunction},
    {CoreDialect::layoutsAttrName,
     "a dictionary of arrays of i64, on a function", isLayoutTable},
    {Ports::denseAttrName, "a unit attribute on a function",
     isOn<func::FuncOp, UnitAttr>},
    {rowsAttrName, "an i64 that is not negative, on a function",
     isCountOfFunction},
    {FeedSizes::sizesAttrName, "a list of #core.size", isListOf<SizeAttr>},
    {FeedSizes::axesAttrName, "a list of arrays of i64",
     isListOf<DenseI64ArrayAttr>},
    {SizeBounds::allAttrName, "an i64 that is not negative, on a module",
     isBound},
    {SizeBounds::nodesAttrName,
     "a dictionary of i64 that are not negative, on a module", isBoundTable},
    {sharedStateAttrName, "a list of strings", isListOf<StringAttr>},
    {sharedNameAttrName, "a string on a variable",
     isOn<VariableOp, StringAttr>},
    {externalWeightsAttrName, "a unit attribute on a module",
     isOn<ModuleOp, UnitAttr>},
    {fastMathAttrName, "a unit attribute on a module",
     isOn<ModuleOp, UnitAttr>},
    {backendAttrName, "a string on a module", isOn<ModuleOp, StringAttr>},
    {targetAttrName, "a #core.target on a module", isTarget},
    {precisionAttrName, "a #core.precision on a module",
     isOn<ModuleOp, PrecisionAttr>},
    {weightsAttrName, "f16, bf16 or i8, on a module", isWeightsType},
    {calibrationAttrName, "a dictionary of arrays of f32, on a module",
     isCalibration},
    {CoreDialect::exactAttrName, "a unit attribute on a dot",
     isOn<DotOp, UnitAttr>},
};

static LogicalResult refuseUnknown(Operation *op, NamedAttribute attribute) {
  return op->emitOpError() << "has the unknown attribute '"
                           << attribute.getName().getValue() << "'";
}

LogicalResult CoreDialect::verifyOperationAttribute(Operation *op,
                                                    NamedAttribute attribute) {
  const AttributeRule *rule =
      llvm::find_if(rules, [&](const AttributeRule &rule) {
        return rule.name == attribute.getName().getValue();
      });
  if (rule == std::end(rules))
    return refuseUnknown(op, attribute);
  if (rule->holds(op, attribute.getValue()))
    return success();
  return op->emitOpError() << "attribute '" << rule->name << "' must be "
                           << rule->expectation;
}

/// Verifies an attribute of a function's argument or result.
static LogicalResult verifyPort(Operation *op, NamedAttribute attribute) {
  StringRef name = attribute.getName();
  auto expect = [&](bool holds, StringRef expectation) -> LogicalResult {
    if (holds)
      return success();
    return op->emitOpError()
           << "attribute '" << name << "' must be " << expectation;
  };
  Attribute value = attribute.getValue();
  if (name == CoreDialect::nameAttrName)
    return expect(isa<StringAttr>(value), "a string");
  if (name != Ports::axesAttrName && name != Ports::sizeAttrName)
    return refuseUnknown(op, attribute);
  if (failed(name == Ports::axesAttrName
                 ? expect(isOn<func::FuncOp, DenseI64ArrayAttr>(op, value),
                          "an array of i64")
                 : expect(isOn<func::FuncOp, SizeAttr>(op, value),
                          "a #core.size")))
    return failure();
  return Ports::verify(cast<func::FuncOp>(op));
}

LogicalResult CoreDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                    unsigned,
                                                    NamedAttribute attribute) {
  return verifyPort(op, attribute);
}

LogicalResult
CoreDialect::verifyRegionResultAttribute(Operation *op, unsigned, unsigned,
                                         NamedAttribute attribute) {
  return verifyPort(op, attribute);
}
