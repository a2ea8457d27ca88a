//===- Evaluate.cpp - From an op to its definition ------------------------===//

#include "xlac/Reference/Evaluate.h"

#include "Ops.h"

#include "xlac/Support/Constants.h"
#include "xlac/Support/Winograd.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::reference;

void reference::compute(Operation *operation, ArrayRef<Tensor> in,
                        Tensor &out) {
  llvm::TypeSwitch<Operation *>(operation)
      .Case([&](IotaOp op) { iota(op.getAxis(), out); })
      .Case([&](UnaryOp op) { unary(op.getKind(), in[0], out); })
      .Case([&](BinaryOp op) { binary(op.getKind(), in[0], in[1], out); })
      .Case(
          [&](CompareOp op) { compare(op.getPredicate(), in[0], in[1], out); })
      .Case([&](SelectOp) { select(in[0], in[1], in[2], out); })
      .Case([&](BitcastOp) {
        llvm::copy(in[0].getBytes(), out.getMutableBytes().begin());
      })
      .Case([&](BroadcastOp op) { broadcast(in[0], op.getDims(), out); })
      .Case([&](TransposeOp op) { transpose(in[0], op.getPermutation(), out); })
      .Case([&](SliceOp op) {
        slice(in[0], op.getStarts(), op.getStrides(), out);
      })
      .Case([&](PadOp op) {
        pad(in[0], in[1], op.getLow(), op.getInterior(), out);
      })
      .Case([&](ConcatOp op) { concat(in, op.getAxis(), out); })
      .Case([&](GatherOp op) {
        gather(in[0], in[1], op.getAxis(), op.getBatchDims(), out);
      })
      .Case([&](ScatterOp op) {
        scatter(op.getCombiner(), in[0], in[1], in[2], out);
      })
      .Case([&](UnpackOp op) {
        unpack(in[0], op.getBatchDims(), op.getGroups(), out);
      })
      .Case([&](FromWinogradOp) { fromWinograd(in[0], out); })
      .Case([&](ReduceOp op) {
        reduce(op.getCombiner(), in[0], op.getDims(), out);
      })
      .Case(
          [&](ScanOp op) { scan(op.getCombiner(), in[0], op.getAxis(), out); })
      .Case([&](SortOp) { sort(in[0], out); })
      .Case([&](WindowOp op) {
        window(op.getCombiner(), in[0], op.getSizes(), Sliding::of(op), out);
      })
      .Case([&](DotOp) { dot(in[0], in[1], out); })
      .Case([&](ConvOp op) {
        conv(in[0], in[1], Sliding::of(op), op.getGroups(), out);
      })
      .DefaultUnreachable("not a core op that computes one tensor");
}

Tensor xlac::evaluate(Operation *op, ArrayRef<Tensor> operands) {
  Value value = op->getResult(0);
  if (auto constant = dyn_cast<ConstantOp>(op))
    return toTensor(constant.getValue());
  if (isa<ReshapeOp>(op))
    return operands[0].reshape(getShape(value));
  if (isa<ConvertOp>(op))
    return convert(operands[0], getDType(value));
  Tensor result = Tensor::allocate(getDType(value), getShape(value));
  if (result.getNumElements() != 0)
    compute(op, operands, result);
  return result;
}
