//===- Traffic.cpp - What kernels touch, and how long ago -----------------===//

#include "Traffic.h"

#include "xlac/Analysis/Contraction.h"
#include "xlac/Analysis/Indexing.h"
#include "xlac/Backends/Common/ElementEmitter.h"

#include "llvm/ADT/MapVector.h"

#include <limits>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cost;

/// The elements of the result of `fusion` that it writes, if it is a scatter
/// that leaves the others where they are.
static std::optional<int64_t> findUpdates(FusionOp fusion) {
  if (!fusion || !fusion.getInPlace())
    return std::nullopt;
  auto scatter = cast<ScatterOp>(getHero(fusion));
  return std::min(getNumElements(scatter.getUpdates()),
                  getNumElements(scatter.getResult()));
}

/// Appends the bytes that `fusion` reads of each input. Slices and gathers read
/// only a part, even through other ops.
static void appendReadBytes(FusionOp fusion, SmallVectorImpl<int64_t> &bytes) {
  DenseMap<Value, int64_t> needed;
  std::optional<int64_t> updates = findUpdates(fusion);
  for (Operation &op : llvm::reverse(*fusion.getBody())) {
    auto reader = dyn_cast<TensorOpInterface>(op);
    for (OpOperand &use : op.getOpOperands()) {
      int64_t size = getNumElements(use.get()), count = size;
      if (reader)
        count = reader.getElementsRead(use.getOperandNumber(),
                                       needed.lookup(op.getResult(0)));
      if (updates && isa<ScatterOp>(op) && use.getOperandNumber() == 0)
        count = *updates;
      int64_t &total = needed[use.get()];
      total = std::min(size, total + count);
    }
  }
  for (Value input : fusion.getBody()->getArguments())
    bytes.push_back(needed.lookup(input) * getByteWidth(getDType(input)));
}

SmallVector<Access> cost::getAccesses(const Step &step) {
  SmallVector<int64_t> bytes;
  step.op->walk([&](FusionOp group) { appendReadBytes(group, bytes); });
  std::optional<int64_t> updates = findUpdates(dyn_cast<FusionOp>(step.op));
  for (Value result : step.op->getResults())
    bytes.push_back(updates.value_or(getNumElements(result)) *
                    getByteWidth(getDType(result)));

  llvm::MapVector<Attribute, Access> accesses;
  for (auto [slot, buffer, count] : llvm::enumerate(step.buffers, bytes)) {
    Access &access = accesses[buffer];
    access.buffer = buffer;
    int64_t &own = slot < step.op->getNumOperands() ? access.readBytes
                                                    : access.writtenBytes;
    own = std::max(own, count);
  }
  return llvm::to_vector(llvm::make_second_range(accesses));
}

void ReuseTracker::add(size_t visit, int64_t bytes) {
  for (; visit < sums.size(); visit += visit & -visit)
    sums[visit] += bytes;
}

int64_t ReuseTracker::getBytesThrough(size_t visit) const {
  int64_t bytes = 0;
  for (; visit > 0; visit &= visit - 1)
    bytes += sums[visit];
  return bytes;
}

ReuseTracker::Address ReuseTracker::getAddress(const Access &access,
                                               int64_t offset) {
  Space space = access.buffer.getSpace();
  int64_t position = access.buffer.getPosition();
  if (space == Space::Input || space == Space::Output)
    return {space, position, offset};
  return {space, 0, position + offset};
}

void ReuseTracker::splitAt(const Address &address) {
  auto next = ranges.lower_bound(address);
  if (next == ranges.begin())
    return;
  auto &[start, range] = *std::prev(next);
  auto [space, slot, offset] = address;
  int64_t kept = offset - std::get<2>(start);
  if (std::get<0>(start) != space || std::get<1>(start) != slot ||
      kept >= range.bytes)
    return;
  ranges.emplace_hint(next, address, Range{range.bytes - kept, range.visit});
  range.bytes = kept;
}

llvm::iterator_range<
    std::map<ReuseTracker::Address, ReuseTracker::Range>::iterator>
ReuseTracker::findRanges(const Access &access) {
  Address begin = getAddress(access, 0),
          end = getAddress(access, access.getBytes());
  splitAt(begin);
  splitAt(end);
  return {ranges.lower_bound(begin), ranges.lower_bound(end)};
}

void ReuseTracker::visit(ArrayRef<Access> accesses, Observer observe) {
  double own = 0;
  for (const Access &access : accesses)
    own += access.getBytes();
  double all = getBytesThrough(visits);

  for (const Access &access : accesses) {
    int64_t fresh = access.getBytes();
    for (const Range &range : llvm::make_second_range(findRanges(access))) {
      // On average a byte is touched halfway through both kernels.
      double before = getBytesThrough(range.visit - 1),
             after = getBytesThrough(range.visit);
      observe(access, range.bytes, all - (before + after) / 2 + own / 2);
      fresh -= range.bytes;
    }
    observe(access, fresh, std::numeric_limits<double>::infinity());
  }

  ++visits;
  for (const Access &access : accesses) {
    if (access.getBytes() == 0)
      continue;
    auto covered = findRanges(access);
    for (const Range &range : llvm::make_second_range(covered))
      add(range.visit, -range.bytes);
    ranges.erase(covered.begin(), covered.end());
    ranges[getAddress(access, 0)] = {access.getBytes(), visits};
    add(visits, access.getBytes());
  }
}
