//===- MultiplyAdd.cpp - Instructions that sum several products -----------===//

#include "xlac/Backends/Cpu/MultiplyAdd.h"

#include "xlac/Analysis/BlockFactors.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

std::optional<MultiplyAdd> MultiplyAdd::find(DType lhs, TargetAttr target) {
  using enum Instructions;
  // The best comes first.
  static constexpr std::pair<Instructions, DType> all[] = {
      {Vpdpbusd, DType::U8}, {Pmaddubsw, DType::U8}, {Usmmla, DType::U8},
      {Sdot, DType::I8},     {Pmaddwd, DType::I16},  {Vdpbf16ps, DType::BF16},
      {Bfdot, DType::BF16}};
  for (auto [instruction, type] : all)
    if (type == lhs && target.has(instruction))
      return MultiplyAdd(instruction, lhs);
  return std::nullopt;
}

bool MultiplyAdd::takes(Value rhs) const {
  return getDType(rhs) == getRhsType() || lhs == DType::I16 ||
         (saturates() && BlockFactors::match(rhs));
}

int64_t MultiplyAdd::getTemporaries() const {
  // A product, and a vector of ones.
  if (instruction == Instructions::Pmaddubsw)
    return 2;
  return instruction == Instructions::Pmaddwd ? 1 : 0;
}

static Value join(KernelBuilder &b, Value first, Value second) {
  return vector::ShuffleOp::create(
      b, first, second, llvm::to_vector(llvm::seq(2 * getWidth(first))));
}

Value MultiplyAdd::arrangeLeft(KernelBuilder &b, ArrayRef<Value> rows,
                               int64_t lanes) {
  Value neighbours = rows.front();
  if (rows.size() == 2)
    return join(b, neighbours, rows.back());
  Value word = LLVM::BitcastOp::create(b, b.getI32Type(), neighbours);
  return LLVM::BitcastOp::create(b,
                                 b.withWidth(getElementTypeOrSelf(neighbours),
                                             lanes * getWidth(neighbours)),
                                 b.splat(word, lanes));
}

/// The name among `names` for 128, 256 or 512 bits that suits `sums`.
static std::string chooseBySize(Value sums,
                                const std::array<StringRef, 3> &names) {
  return ("llvm.x86." + names.at(llvm::Log2_64(getWidth(sums) / 4))).str();
}

static Value addPairsOfWords(KernelBuilder &b, Value left, Value right,
                             Value sums) {
  std::string name = chooseBySize(
      sums, {"sse2.pmadd.wd", "avx2.pmadd.wd", "avx512.pmaddw.d.512"});
  return b.apply<arith::AddIOp>(sums,
                                b.call(name, sums.getType(), {left, right}));
}

static Value sumPairsOfBytes(KernelBuilder &b, Value left, Value right,
                             Value sums) {
  std::string name =
      chooseBySize(sums, {"ssse3.pmadd.ub.sw.128", "avx2.pmadd.ub.sw",
                          "avx512.pmaddubs.w.512"});
  return b.call(name, b.withWidth(b.getI16Type(), 2 * getWidth(sums)),
                {left, right});
}

Value MultiplyAdd::emitTwo(KernelBuilder &b, ArrayRef<Value> left,
                           ArrayRef<Value> right, Value factors, Value sums) {
  Value first = sumPairsOfBytes(b, left[0], right[0], sums);
  Value both = b.apply<arith::AddIOp>(
      first, sumPairsOfBytes(b, left[1], right[1], sums));
  auto twice = llvm::map_to_vector(llvm::seq(getWidth(both)),
                                   [](int64_t lane) { return lane / 2; });
  factors = b.splat(factors, getWidth(sums));
  return addPairsOfWords(
      b, both, vector::ShuffleOp::create(b, factors, factors, twice), sums);
}

/// Each register of sums is a matrix of two rows and two columns.
static Value multiplyMatrices(KernelBuilder &b, Value left, Value right,
                              Value sums) {
  Values halves;
  for (int64_t half : {0, 1}) {
    Value own = b.getLanes(sums, 4 * half, 4);
    halves.push_back(b.call("llvm.aarch64.neon.usmmla.v4i32.v16i8",
                            own.getType(),
                            {own, left, b.getLanes(right, 16 * half, 16)}));
  }
  return join(b, halves[0], halves[1]);
}

Value MultiplyAdd::getRow(KernelBuilder &b, Value sums, int64_t row) {
  int64_t first = 2 * row;
  return vector::ShuffleOp::create(
      b, sums, sums, ArrayRef{first, first + 1, first + 4, first + 5});
}

Value MultiplyAdd::emit(KernelBuilder &b, Value left, Value right,
                        Value sums) const {
  if (lhs == DType::BF16) {
    left = b.castTo<arith::BitcastOp>(left, b.getBF16Type());
    right = b.castTo<arith::BitcastOp>(right, b.getBF16Type());
  }
  auto accumulate = [&](const Twine &name) {
    return b.call(name.str(), sums.getType(), {sums, left, right});
  };
  int64_t bits = 32 * getWidth(sums);
  switch (instruction) {
  case Instructions::Pmaddwd:
    return addPairsOfWords(b, left, right, sums);
  case Instructions::Pmaddubsw: {
    Value pairs = sumPairsOfBytes(b, left, right, sums);
    return addPairsOfWords(b, pairs, b.integer(pairs.getType(), 1), sums);
  }
  case Instructions::Vpdpbusd:
    return accumulate("llvm.x86.avx512.vpdpbusd." + Twine(bits));
  case Instructions::Vdpbf16ps:
    return accumulate("llvm.x86.avx512bf16.dpbf16ps." + Twine(bits));
  case Instructions::Sdot:
    return accumulate("llvm.aarch64.neon.sdot.v4i32.v16i8");
  case Instructions::Usmmla:
    return multiplyMatrices(b, left, right, sums);
  case Instructions::Bfdot:
    return accumulate("llvm.aarch64.neon.bfdot.v4f32.v8bf16");
  case Instructions::None:
  case Instructions::ConvertF16:
    break;
  }
  llvm_unreachable("the instruction does not multiply");
}
