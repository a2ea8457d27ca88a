//===- Nvvm.cpp - What threads know of each other -------------------------===//

#include "Nvvm.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::cuda;

Nvvm::Nvvm(KernelBuilder &b) : b(b) {
  b.getContext()->loadDialect<NVVM::NVVMDialect>();
}

void Nvvm::registerDialect(DialectRegistry &registry) {
  registry.insert<NVVM::NVVMDialect>();
  registerNVVMDialectTranslation(registry);
}

Value Nvvm::getThreadNumber() const {
  return NVVM::ThreadIdXOp::create(b, b.getI32Type());
}

Value Nvvm::getBlockNumber() const {
  return NVVM::BlockIdXOp::create(b, b.getI32Type());
}

void Nvvm::emitBarrier() const { NVVM::Barrier0Op::create(b); }

Value Nvvm::shuffle(Value value, int64_t mask) const {
  if (int64_t width = getWidth(value); width > 1) {
    Values lanes;
    for (int64_t lane = 0; lane < width; ++lane)
      lanes.push_back(shuffle(b.getLane(value, lane), mask));
    return b.fromLanes(lanes);
  }

  // The instruction moves 32 bits.
  Type type = value.getType(), word = b.getI32Type();
  unsigned bits = type.getIntOrFloatBitWidth();
  if (bits == 64) {
    Value halves = LLVM::BitcastOp::create(b, b.withWidth(word, 2), value);
    return LLVM::BitcastOp::create(b, type, shuffle(halves, mask));
  }
  if (bits < 32) {
    Value wide = b.castTo<arith::ExtUIOp>(value, word);
    return b.castTo<arith::TruncIOp>(shuffle(wide, mask), type);
  }
  Value members = b.integer(word, -1), distance = b.integer(word, mask);
  Value lastLane = b.integer(word, warpSize - 1);
  return NVVM::ShflOp::create(b, type, members, value, distance, lastLane,
                              NVVM::ShflKind::bfly, UnitAttr());
}

Value Nvvm::call(const Twine &name, Type result, ValueRange arguments) const {
  StringAttr intrinsic = b.getStringAttr("llvm.nvvm." + name);
  if (result)
    return LLVM::CallIntrinsicOp::create(b, result, intrinsic, arguments)
        .getResult(0);
  LLVM::CallIntrinsicOp::create(b, intrinsic, arguments);
  return nullptr;
}

void Nvvm::copyAsync(Value to, Value from, int64_t bytes, Value isValid) const {
  Values arguments = {to, from};
  if (isValid)
    arguments.push_back(b.select(isValid, b.integer(b.getI32Type(), bytes),
                                 b.integer(b.getI32Type(), 0)));
  // Only the widest copy can pass the L1 cache by.
  call(Twine("cp.async.") + (bytes == 16 ? "cg" : "ca") + ".shared.global." +
           Twine(bytes) + (isValid ? ".s" : ""),
       nullptr, arguments);
}

void Nvvm::commitCopies() const { call("cp.async.commit.group", nullptr, {}); }

void Nvvm::waitForCopies(int64_t pending) const {
  call("cp.async.wait.group", nullptr, b.integer(b.getI32Type(), pending));
}

Values Nvvm::pack(Precision precision, Value lanes) const {
  Values registers;
  for (int64_t lane = 0; lane < getWidth(lanes);) {
    Value low = b.getLane(lanes, lane++);
    if (precision == Precision::TF32) {
      registers.push_back(call("f2tf32.rna", b.getI32Type(), low));
      continue;
    }
    Value high = b.getLane(lanes, lane++);
    if (precision == Precision::F16)
      registers.push_back(
          call("ff2f16x2.rn", b.withWidth(b.getF16Type(), 2), {high, low}));
    else
      registers.push_back(LLVM::BitcastOp::create(
          b, b.getI32Type(),
          call("ff2bf16x2.rn", b.withWidth(b.getBF16Type(), 2), {high, low})));
  }
  return registers;
}

Values Nvvm::multiply(Precision precision, ArrayRef<Value> left,
                      ArrayRef<Value> right, ArrayRef<Value> sums) const {
  StringRef name = "mma.m16n8k8.row.col.tf32";
  if (precision != Precision::TF32)
    name = precision == Precision::F16 ? "mma.m16n8k16.row.col.f32.f32"
                                       : "mma.m16n8k16.row.col.bf16";
  Value all =
      call(name,
           LLVM::LLVMStructType::getLiteral(
               b.getContext(), SmallVector<Type>(sums.size(), b.getF32Type())),
           llvm::to_vector(llvm::concat<const Value>(left, right, sums)));
  return llvm::map_to_vector(
      llvm::seq<int64_t>(sums.size()), [&](int64_t index) -> Value {
        return LLVM::ExtractValueOp::create(b, all, index);
      });
}
