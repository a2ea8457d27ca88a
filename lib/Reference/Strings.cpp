//===- Strings.cpp - Ops that make and read strings -----------------------===//

#include "Ops.h"

#include "xlac/Dialect/Core/Text.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// A copy that lasts as long as the IR. No tensor could own it, since ops that
/// move strings do not copy their bytes.
static StringRef keep(MLIRContext *context, StringRef text) {
  return StringAttr::get(context, text).getValue();
}

void reference::strings(MLIRContext *context, const Tensor &bytes,
                        const Tensor &starts, const Tensor &lengths,
                        Tensor &out) {
  StringRef all = keep(
      context, StringRef(bytes.getBytes().data(), bytes.getBytes().size()));
  for (auto [text, start, length] : llvm::zip_equal(
           out.getMutableElements<StringRef>(), starts.getElements<int32_t>(),
           lengths.getElements<int32_t>()))
    text = all.substr(std::max(start, 0), std::max(length, 0));
}

/// Runs the text library, as compiled code does.
void reference::text(TextOp op, ArrayRef<Tensor> in, Tensor &out) {
  const TextFunction &function = getTextFunction(op);
  const TextTable &table = getTextTable(op);
  xlac_text_call call = {};
  for (auto [index, input] :
       llvm::enumerate(in.take_front(function.getInputs().size()))) {
    call.inputs[index] = input.getBytes().data();
    call.input_counts[index] = input.getNumElements();
  }
  call.result = out.getMutableBytes().data();
  call.count = out.getNumElements();
  call.table = table.words.data();
  Tensor scratch =
      Tensor::allocate(DType::U8, function.getScratchBytes(table, call.count));
  call.scratch = scratch.getMutableBytes().data();
  if (!makesText(op))
    return function.run(&call);

  // Most of a pool is never written, and so should not be zeroed.
  call.capacity = op.getCapacity();
  xlac_text_call opening = {};
  opening.count = call.capacity + XLAC_TEXT_POOL_OVERHEAD;
  std::unique_ptr<llvm::WritableMemoryBuffer> pool =
      llvm::WritableMemoryBuffer::getNewUninitMemBuffer(opening.count);
  if (!pool)
    llvm::report_bad_alloc_error("no memory for text");
  call.pool = opening.result = pool->getBufferStart();
  TextFunction::find("pool")->run(&opening);
  function.run(&call);
  for (StringRef &text : out.getMutableElements<StringRef>())
    if (std::less_equal()(pool->getBufferStart(), text.data()) &&
        std::less_equal()(text.data(), pool->getBufferEnd()))
      text = keep(op.getContext(), text);
}
