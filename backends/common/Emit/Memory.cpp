//===- Memory.cpp - Loads and stores of the kernel builder ----------------===//

#include "xlac/Backends/Common/KernelBuilder.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace xlac;

/// The least that x86 needs for a non-temporal store, and what malloc gives.
static constexpr int64_t streamAlignment = 16;

static Value reverseLanes(KernelBuilder &b, Value value) {
  return vector::ShuffleOp::create(
      b, value, value,
      llvm::to_vector(llvm::reverse(llvm::seq(getWidth(value)))));
}

Type KernelBuilder::getStorageType(DType type) {
  return type == DType::Bool ? getI8Type() : getRegisterType(type);
}

Value KernelBuilder::getAddress(const Buffer &buffer, const Index &offset) {
  // The constant goes last, where it becomes a displacement.
  Value address = buffer.pointer;
  for (const Index &part :
       {offset - offset.getConstant(), Index(offset.getConstant())})
    if (part != 0)
      address = LLVM::GEPOp::create(*this, address.getType(),
                                    getStorageType(buffer.type), address,
                                    ValueRange{materialize(part)});
  return address;
}

unsigned KernelBuilder::getAlignment(const Buffer &buffer, const Index &offset,
                                     int64_t width) {
  int64_t bytes = getByteWidth(buffer.type);
  if (buffer.alignment == 0)
    return isComplex(buffer.type) || isString(buffer.type) ? bytes / 2 : bytes;
  int64_t step = offset.getConstant();
  for (Index::Term term : offset.getTerms())
    step = std::gcd(step, term.factor);
  return std::gcd(buffer.alignment, std::gcd(step, width) * bytes);
}

Coordinates KernelBuilder::splitLanes(const Index &offset) {
  Index uniform = space.getUniformPart(offset);
  std::optional<int64_t> stride = space.getLaneStride(offset);
  Value varying = stride ? nullptr : materialize(offset - uniform);
  Coordinates lanes;
  for (int64_t lane = 0; lane < space.getWidth(offset); ++lane)
    lanes.push_back(uniform + (stride
                                   ? *stride * lane
                                   : bind(getLane(varying, lane),
                                          space.getRange(offset - uniform))));
  return lanes;
}

Value KernelBuilder::loadStored(const Buffer &buffer, const Index &offset) {
  int64_t width = space.getWidth(offset);
  Interval all = Interval::below(buffer.size);
  std::optional<int64_t> stride = space.getLaneStride(offset);
  if (stride == -1)
    return reverseLanes(
        *this,
        loadStored(buffer, offset + space.getLanes(width) * 2 - (width - 1)));

  Index first = space.getUniformPart(offset);
  bool mayStray = !all.contains(space.getRange(offset));
  // Such a vector is all inside of the buffer, or all outside.
  bool isOnGrid = buffer.size % width == 0 && space.modulo(first, width) == 0;
  if (width > 1 && (stride != 1 || (mayStray && !isOnGrid && !vectorUnits)))
    return fromLanes(
        llvm::map_to_vector(splitLanes(offset), [&](const Index &lane) {
          return loadStored(buffer, lane);
        }));

  int64_t bytes = getByteWidth(buffer.type);
  if (buffer.isStreamed && width > 1)
    for (int64_t done = 0; done < width; done += cacheLineBytes / bytes)
      LLVM::Prefetch::create(
          *this, getAddress(buffer, first + done + pageBytes / bytes),
          /*rw=*/0, /*hint=*/2, /*cache=*/1);

  Type type = withWidth(getStorageType(buffer.type), width);
  if (mayStray && !isOnGrid) {
    // Even an empty mask takes hundreds of cycles on a page that is not mapped.
    Value address = getAddress(buffer, first);
    if (Value overlaps = isBelow(first + width - 1, buffer.size + width - 1))
      address =
          arith::SelectOp::create(*this, overlaps, address, buffer.pointer);
    Value mask = isBelow(offset, buffer.size);
    Value zero = arith::ConstantOp::create(*this, getZeroAttr(type));
    return LLVM::MaskedLoadOp::create(*this, type, address, mask, zero,
                                      getAlignment(buffer, first, 1));
  }
  if (mayStray)
    first = clamp(space.divide(first, width),
                  Interval::below(buffer.size / width)) *
            width;
  Value address = getAddress(buffer, first);
  auto load = LLVM::LoadOp::create(*this, type, address,
                                   getAlignment(buffer, first, width));
  load.setInvariant(buffer.isInvariant);
  return load;
}

Value KernelBuilder::load(const Buffer &buffer, const Index &offset) {
  Value value = loadStored(buffer, offset);
  return buffer.type == DType::Bool
             ? compare(arith::CmpIPredicate::ne, value, 0)
             : value;
}

void KernelBuilder::store(const Buffer &buffer, const Index &offset,
                          Value value) {
  int64_t width = space.getWidth(offset);
  if (width > 1 && space.getLaneStride(offset) != 1) {
    for (auto [lane, laneOffset] : llvm::enumerate(splitLanes(offset)))
      store(buffer, laneOffset, getLane(value, lane));
    return;
  }
  if (buffer.type == DType::Bool)
    value = castTo<arith::ExtUIOp>(value, getI8Type());
  Index first = space.getUniformPart(offset);
  value = splat(value, width);
  Value address = getAddress(buffer, first);
  unsigned alignment = getAlignment(buffer, first, width);
  Buffer ifAligned = {buffer.pointer, buffer.type, buffer.size,
                      streamAlignment};
  if (!buffer.isStreamed ||
      getAlignment(ifAligned, first, width) != streamAlignment) {
    LLVM::StoreOp::create(*this, value, address, alignment);
    return;
  }
  Value bits = LLVM::PtrToIntOp::create(*this, getI64Type(), buffer.pointer);
  Value excess = apply<arith::AndIOp>(bits, streamAlignment - 1);
  ifThen(compare(arith::CmpIPredicate::eq, excess, 0), [&] {
    LLVM::StoreOp::create(*this, value, address, streamAlignment)
        .setNontemporal(true);
  });
  ifThen(compare(arith::CmpIPredicate::ne, excess, 0),
         [&] { LLVM::StoreOp::create(*this, value, address, alignment); });
}
