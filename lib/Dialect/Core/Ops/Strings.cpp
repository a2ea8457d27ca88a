//===- Strings.cpp - Ops that make and read strings -----------------------===//

#include "Verification.h"

#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Dialect/Core/Text.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

//===----------------------------------------------------------------------===//
// StringsOp
//===----------------------------------------------------------------------===//

LogicalResult StringsOp::verify() {
  if (getRank(getBytes()) != 1 || getDType(getBytes()) != DType::U8 ||
      getDType(getStarts()) != DType::I32 ||
      getLengths().getType() != getStarts().getType())
    return refuseOperands(*this);
  Value bytes = getBytes();
  if (auto fusion = dyn_cast_if_present<FusionOp>((*this)->getParentOp()))
    if (auto argument = dyn_cast<BlockArgument>(bytes))
      bytes = fusion.getInputs()[argument.getArgNumber()];
  // Kernels compute a splat, in memory that is soon used again.
  auto constant = bytes.getDefiningOp<ConstantOp>();
  bool isOutlined = isa<BlockArgument>(bytes) && bytes != getBytes();
  if (!isOutlined && (!constant || constant.isGenerator()))
    return emitOpError("needs its bytes from a constant that is no splat");
  return verifyResultType(*this, DType::String, getShape(getStarts()));
}

std::optional<DimMap> StringsOp::mapDim(unsigned operand, int64_t dim) {
  return operand == 0 ? std::nullopt : std::optional(DimMap{dim});
}

OperandRole StringsOp::getRole(unsigned operand) {
  return operand == 0 ? OperandRole::Reinterpreted : OperandRole::Selecting;
}

Admits StringsOp::getAdmits(unsigned operand) {
  return operand == 0 ? Admits::Reshapes : Admits::Anything;
}

int64_t StringsOp::getFlops() { return 0; }

int64_t StringsOp::getElementsRead(unsigned operand, int64_t count) {
  return operand == 0 ? 0 : count;
}

Value StringsOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>,
                               UndoTranspose) {
  return nullptr;
}

Value StringsOp::avoidEmptyOperands(CoreBuilder &b) {
  return b.splatLike(getResult(), 0);
}

//===----------------------------------------------------------------------===//
// TextOp
//===----------------------------------------------------------------------===//

const TextFunction &core::getTextFunction(TextOp op) {
  return *TextFunction::find(op.getFunction());
}

const TextTable &core::getTextTable(TextOp op) {
  return cantFail(getTextFunction(op).getTable(op.getOptionsAttr()));
}

bool core::makesText(TextOp op) {
  return getTextFunction(op).kind == TextFunction::Writes;
}

bool core::isPool(Operation *op) {
  auto text = dyn_cast_if_present<TextOp>(op);
  return text && text.getFunction() == "pool";
}

Value core::getPool(TextOp op) {
  return op.getInputs().size() > getTextFunction(op).getInputs().size()
             ? op.getInputs().back()
             : nullptr;
}

bool core::carriesStrings(WhileOp loop) {
  return llvm::any_of(loop.getResultTypes(),
                      [](Type type) { return isString(getDType(type)); });
}

LogicalResult TextOp::verify() {
  const TextFunction *function = TextFunction::find(getFunction());
  if (!function)
    return emitOpError() << "has no function " << getFunctionAttr();
  if (Error error = function->getTable(getOptionsAttr()).takeError())
    return emitOpError() << "has bad options: " << toString(std::move(error));
  if (getCapacity() < 0 || getRepeats() < 1)
    return emitOpError("needs a capacity of at least 0, and at least 1 repeat");
  if (isPool(*this) && getNumElements(getResult()) < XLAC_TEXT_POOL_OVERHEAD)
    return emitOpError() << "needs " << XLAC_TEXT_POOL_OVERHEAD
                         << " bytes for a pool";

  SmallVector<TextFunction::Input> inputs = function->getInputs();
  if (makesText(*this) && getPool(*this))
    inputs.push_back({DType::U8, 1});
  auto fits = [&](TextFunction::Input wanted, Value input) {
    return getDType(input) == wanted.type &&
           (wanted.rank ? getRank(input) == *wanted.rank
                        : getShape(input) == getShape(getResult()));
  };
  if (!std::ranges::equal(inputs, llvm::to_vector(getInputs()), fits))
    return refuseOperands(*this);
  return verifyResultType(*this, function->result, getShape(getResult()));
}

/// The results of a function that makes text share their capacity.
std::optional<DimMap> TextOp::mapDim(unsigned operand, int64_t dim) {
  const TextFunction &function = getTextFunction(*this);
  if (function.kind != TextFunction::Reads ||
      function.getInputs()[operand].rank)
    return std::nullopt;
  return DimMap{dim};
}

OperandRole TextOp::getRole(unsigned) { return OperandRole::Computed; }

Admits TextOp::getAdmits(unsigned) { return Admits::Reshapes; }

/// The work follows the lengths of the strings, which nothing knows. This is
/// about right for words.
int64_t TextOp::getFlops() {
  constexpr int64_t flopsPerString = 256;
  return isPool(*this) ? 0 : flopsPerString * getNumElements(getResult());
}

Value TextOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>, UndoTranspose) {
  return nullptr;
}

/// Only a vector of strings to take from can be empty while the result is not.
Value TextOp::avoidEmptyOperands(CoreBuilder &b) {
  return b.splatLike(getResult(), 0);
}

FusionKind TextOp::getFusionKind() { return FusionKind::Text; }

Epilogue TextOp::getEpilogue() { return Epilogue::None; }
