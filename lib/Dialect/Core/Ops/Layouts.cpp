//===- Layouts.cpp - Ops that describe how weights are stored -------------===//

#include "Verification.h"

#include "xlac/Support/Winograd.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

//===----------------------------------------------------------------------===//
// UnpackOp
//===----------------------------------------------------------------------===//

LogicalResult UnpackOp::verify() {
  Shape shape(getShape(getInput()));
  int64_t batchDims = getBatchDims(), groups = getGroups();
  if (batchDims < 0 || std::ssize(shape) < batchDims + 3 ||
      getRank(getResult()) == 0 || shape.back() < 1 || groups < 1)
    return emitOpError("needs panels, rows and columns");
  int64_t interleave = getInterleave();
  if (interleave < 1 || shape.back() % interleave != 0)
    return emitOpError("needs panels of whole lanes");
  shape.back() /= interleave;
  shape.end()[-2] *= interleave;
  int64_t columns = getShape(getResult()).back();
  if (columns % groups != 0 ||
      shape[batchDims] !=
          groups * llvm::divideCeilSigned(columns / groups, shape.back()))
    return emitOpError("has the wrong number of panels");
  shape.erase(shape.begin() + batchDims);
  shape.back() = columns;
  return verifyResult(*this, getDType(getInput()), shape);
}

int64_t UnpackOp::getPanelWidth() {
  return getShape(getInput()).back() / getInterleave();
}

OperandRole UnpackOp::getRole(unsigned) { return OperandRole::Copied; }

Admits UnpackOp::getAdmits(unsigned) { return Admits::Reshapes; }

//===----------------------------------------------------------------------===//
// FromWinogradOp
//===----------------------------------------------------------------------===//

LogicalResult FromWinogradOp::verify() {
  Shape shape(getShape(getInput()));
  ArrayRef<int64_t> taps = getShape(getResult());
  DType type = getDType(getInput());
  if (shape.size() < 3 || shape.size() != taps.size() ||
      (type != DType::F32 && type != DType::F64))
    return emitOpError("needs a filter of f32 or f64, and keeps its rank");
  for (size_t dim = 0; dim + 2 < shape.size(); ++dim) {
    if (!Winograd::exists(shape[dim], taps[dim]))
      return emitOpError() << "has no transform of " << taps[dim] << " taps to "
                           << shape[dim] << " points";
    shape[dim] = taps[dim];
  }
  for (OpOperand &use : getResult().getUses()) {
    auto conv = dyn_cast<ConvOp>(use.getOwner());
    auto isOne = [](int64_t value) { return value == 1; };
    if (!conv || use.getOperandNumber() != 1 || conv.getGroups() != 1 ||
        !llvm::all_of(conv.getStrides(), isOne) ||
        !llvm::all_of(conv.getDilations(), isOne))
      return emitOpError("can only be the filter of a convolution without "
                         "strides, dilations or groups");
  }
  return verifyResult(*this, type, shape);
}

OperandRole FromWinogradOp::getRole(unsigned) { return OperandRole::Computed; }

Admits FromWinogradOp::getAdmits(unsigned) { return Admits::StridedViews; }
