//===- Text.cpp - Kernels that call the text library ----------------------===//

#include "Skeleton.h"

#include "xlac/Dialect/Core/Text.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

/// The fields of an `xlac_text_call`.
static Values getFields(Task &task, TextOp op) {
  KernelBuilder &b = task.b;
  const TextTable &table = getTextTable(op);
  Value null = LLVM::ZeroOp::create(b, b.getType<LLVM::LLVMPointerType>());
  Values fields(XLAC_TEXT_MAX_INPUTS, null);
  Shape numbers(XLAC_TEXT_MAX_INPUTS, 0);
  Value pool = getPool(op);
  if (makesText(op) && !pool)
    llvm::report_fatal_error("reserve-text has given core.text no pool");
  for (auto [index, input] :
       llvm::enumerate(op.getInputs().drop_back(pool ? 1 : 0))) {
    fields[index] = task.elements.findBuffer(input)->pointer;
    numbers[index] = getNumElements(input);
  }

  int64_t count = getNumElements(op.getResult());
  int64_t scratchBytes = getTextFunction(op).getScratchBytes(table, count);
  fields.push_back(task.elements.getResultBuffer(0).pointer);
  Tensor words =
      Tensor::copyOf<int32_t>(DType::I32, std::ssize(table.words), table.words);
  fields.push_back(table.words.empty() ? null
                                       : task.defineTable(words).pointer);
  fields.push_back(task.allocateScratch(DType::U8, scratchBytes).pointer);
  fields.push_back(pool ? task.elements.findBuffer(pool)->pointer : null);
  numbers.append({count, op.getCapacity()});
  for (int64_t number : numbers)
    fields.push_back(b.integer(b.getI64Type(), number));
  return fields;
}

/// It is one unit of work, because each string starts where the last one ends.
void cpu::emitTextKernel(Task &task, TextOp op) {
  KernelBuilder &b = task.b;
  Values fields = getFields(task, op);
  auto type = LLVM::LLVMStructType::getLiteral(
      b.getContext(), llvm::to_vector(ValueRange(fields).getTypes()));
  Value call = task.allocateScratch(DType::U8, sizeof(xlac_text_call)).pointer;
  task.forEachUnit(1, [&](const Index &) {
    Value all = LLVM::PoisonOp::create(b, type);
    for (auto [index, field] : llvm::enumerate(fields))
      all = LLVM::InsertValueOp::create(b, all, field,
                                        static_cast<int64_t>(index));
    LLVM::StoreOp::create(b, all, call);
    b.call(getTextFunction(op).getSymbol(), nullptr, call);
  });
}
