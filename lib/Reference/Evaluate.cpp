//===- Evaluate.cpp - From an op to its definition ------------------------===//

#include "xlac/Reference/Evaluate.h"

#include "Ops.h"

#include "xlac/Dialect/Core/Visit.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Winograd.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::reference;

using Inputs = ArrayRef<Tensor>;

// Each op has one overload of compute() or, if it need not allocate its result,
// of evaluateOp().

static void compute(IotaOp op, Inputs, Tensor &out) { iota(op.getAxis(), out); }

static void compute(UnaryOp op, Inputs in, Tensor &out) {
  unary(op.getKind(), in[0], out);
}

static void compute(BinaryOp op, Inputs in, Tensor &out) {
  binary(op.getKind(), in[0], in[1], out);
}

static void compute(CompareOp op, Inputs in, Tensor &out) {
  compare(op.getPredicate(), in[0], in[1], out);
}

static void compute(SelectOp, Inputs in, Tensor &out) {
  select(in[0], in[1], in[2], out);
}

static void compute(BitcastOp, Inputs in, Tensor &out) {
  llvm::copy(in[0].getBytes(), out.getMutableBytes().begin());
}

static void compute(BroadcastOp op, Inputs in, Tensor &out) {
  broadcast(in[0], op.getDims(), out);
}

static void compute(TransposeOp op, Inputs in, Tensor &out) {
  transpose(in[0], op.getPermutation(), out);
}

static void compute(SliceOp op, Inputs in, Tensor &out) {
  slice(in[0], op.getStarts(), op.getStrides(), out);
}

static void compute(PadOp op, Inputs in, Tensor &out) {
  pad(in[0], in[1], op.getLow(), op.getInterior(), out);
}

static void compute(ConcatOp op, Inputs in, Tensor &out) {
  concat(in, op.getAxis(), out);
}

static void compute(GatherOp op, Inputs in, Tensor &out) {
  gather(in[0], in[1], op.getAxis(), op.getBatchDims(), out);
}

static void compute(ScatterOp op, Inputs in, Tensor &out) {
  scatter(op.getCombiner(), in[0], in[1], in[2], out);
}

static void compute(UnpackOp op, Inputs in, Tensor &out) {
  unpack(in[0], op.getBatchDims(), op.getGroups(), op.getInterleave(), out);
}

static void compute(FromWinogradOp, Inputs in, Tensor &out) {
  fromWinograd(in[0], out);
}

static void compute(MaskOp op, Inputs in, Tensor &out) {
  mask(in[0], op.getAxis(), in[1], in[2], out);
}

static void compute(TrimOp op, Inputs in, Tensor &out) {
  trim(in[0], op.getAxis(), in[1], out);
}

static void compute(SpreadOp op, Inputs in, Tensor &out) {
  spread(in[0], op.getAxis(), in.drop_front(), out);
}

static void compute(CompactOp op, Inputs in, Tensor &out) {
  compact(in[0], op.getAxis(), in.drop_front(), out);
}

static void compute(StringsOp op, Inputs in, Tensor &out) {
  strings(op.getContext(), in[0], in[1], in[2], out);
}

static void compute(TextOp op, Inputs in, Tensor &out) { text(op, in, out); }

static void compute(ReduceOp op, Inputs in, Tensor &out) {
  reduce(op.getCombiner(), in[0], op.getDims(), out);
}

static void compute(ScanOp op, Inputs in, Tensor &out) {
  scan(op.getCombiner(), in[0], op.getAxis(), out);
}

static void compute(SortOp, Inputs in, Tensor &out) { sort(in[0], out); }

static void compute(FourierOp op, Inputs in, Tensor &out) {
  fourier(convert(in[0], out.getDType()), op.getAxis(), op.getInverse(), out);
}

static void compute(WindowOp op, Inputs in, Tensor &out) {
  window(op.getCombiner(), in[0], op.getSizes(), Sliding::of(op), out);
}

static void compute(DotOp, Inputs in, Tensor &out) {
  dot(convert(in[0], out.getDType()), convert(in[1], out.getDType()), out);
}

static void compute(ConvOp op, Inputs in, Tensor &out) {
  conv(convert(in[0], out.getDType()), convert(in[1], out.getDType()),
       Sliding::of(op), op.getGroups(), out);
}

static Tensor evaluateOp(ConstantOp op, Inputs, DType) {
  return toTensor(op.getValue());
}

static Tensor evaluateOp(ReshapeOp op, Inputs in, DType) {
  return in[0].reshape(getShape(op));
}

static Tensor evaluateOp(ConvertOp, Inputs in, DType type) {
  return convert(in[0], type);
}

template <typename Op>
static Tensor evaluateOp(Op op, Inputs in, DType type) {
  Tensor out = Tensor::allocate(type, getShape(op));
  if (out.getNumElements() != 0)
    compute(op, in, out);
  return out;
}

Tensor xlac::evaluateAs(DType type, Operation *op, ArrayRef<Tensor> operands) {
  return visitOp<TensorOpInterface>(
      op, [&](auto typed) { return evaluateOp(typed, operands, type); });
}

Tensor xlac::evaluate(Operation *op, ArrayRef<Tensor> operands) {
  return evaluateAs(getDType(op->getResult(0)), op, operands);
}
