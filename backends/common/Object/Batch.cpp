//===- Batch.cpp - One program for many batch sizes -----------------------===//

#include "xlac/Backends/Common/Batch.h"

#include "xlac/Analysis/Fingerprint.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Error.h"

#include "llvm/Support/xxhash.h"

#include <set>

using namespace mlir;
using namespace xlac;

/// A size gets code of its own if pieces would take this much longer. It leaves
/// room for the error of the estimate.
static constexpr double maxSlowdown = 1.07;
/// In a shorter run, part-filled tiles and the start of each kernel take more
/// than the estimate sees.
static constexpr double shortSeconds = 5e-5;
static constexpr int64_t maxRowsOfTile = 12;
/// Bounds the time to compile, and the size of the code.
static constexpr size_t maxSizes = 24;
/// A larger batch starts with the largest piece until so few rows are left.
static constexpr int64_t maxPlannedRows = 1024;

BatchPlan BatchPlan::choose(int64_t least, int64_t most,
                            function_ref<double(int64_t)> seconds) {
  int64_t planned = std::min(most, maxPlannedRows);
  std::vector<int64_t> sizes, first(planned + 1);
  std::vector<double> best(planned + 1, HUGE_VAL);
  best[0] = 0;
  for (int64_t rows = 1; rows <= planned; ++rows) {
    for (int64_t size : sizes) {
      if (double time = seconds(size) + best[rows - size]; time <= best[rows]) {
        best[rows] = time;
        first[rows] = size;
      }
    }
    bool isShort = seconds(rows) < shortSeconds &&
                   (rows <= maxRowsOfTile || rows % maxRowsOfTile == 0) &&
                   rows <= 4 * maxRowsOfTile;
    if ((isShort || best[rows] > maxSlowdown * seconds(rows)) &&
        sizes.size() < maxSizes) {
      sizes.push_back(first[rows] = rows);
      best[rows] = seconds(rows);
    }
  }

  // Small sizes may serve only batches below the least.
  std::set<int64_t, std::greater<>> needed;
  if (most > planned)
    needed.insert(sizes.begin(), sizes.end());
  for (int64_t rows = least; rows <= planned; ++rows)
    for (int64_t left = rows; left > 0; left -= first[left])
      needed.insert(first[left]);

  BatchPlan plan = {least, most, {needed.begin(), needed.end()}, {}};
  for (int64_t size : first)
    plan.next.push_back(needed.contains(size)
                            ? llvm::find(plan.sizes, size) - plan.sizes.begin()
                            : 0);
  return plan;
}

BatchBuilder::BatchBuilder(const BatchPlan &plan, std::vector<Port> inputs,
                           std::vector<Port> outputs) {
  whole.inputs = std::move(inputs);
  whole.outputs = std::move(outputs);
  whole.batch = {plan.least, plan.most, {}, plan.next};
}

/// Returns its offset.
int64_t BatchBuilder::addConstant(ElementsAttr value) {
  Tensor tensor = toTensor(value);
  ArrayRef<char> bytes = tensor.getBytes();
  uint64_t hash = llvm::xxh3_64bits(StringRef(bytes.data(), bytes.size()));
  for (auto [unused, position] :
       llvm::make_range(constantsByHash.equal_range(hash))) {
    const PlacedConstant &known = whole.constants[position];
    if (known.value == value)
      return known.offset;
    if (toTensor(known.value).getBytes() == bytes) {
      releaseBlob(value);
      return known.offset;
    }
  }
  constantsByHash.emplace(hash, whole.constants.size());
  int64_t offset = llvm::alignTo(whole.constantBytes, 64);
  whole.constants.push_back({offset, value});
  whole.constantBytes = offset + tensor.getByteSize();
  return offset;
}

Error BatchBuilder::add(const Program &piece, int64_t rows) {
  assert(piece.stateBytes == 0 && "pieces would each change the state");
  for (auto [all, own] :
       llvm::zip_equal(llvm::concat<const Port>(whole.inputs, whole.outputs),
                       llvm::concat<const Port>(piece.inputs, piece.outputs)))
    if (own.getByteSize() != (all.isBatched
                                  ? all.getByteSize() / whole.batch->most * rows
                                  : all.getByteSize()))
      return refusal("'" + own.name + "' is " +
                     formatType(own.type, own.shape) + " for a batch of " +
                     Twine(rows) + ", but " + formatType(all.type, all.shape) +
                     " for the greatest; give each --feed one size");

  DenseMap<int64_t, int64_t> offsets;
  DenseMap<Attribute, int64_t> placed;
  for (const PlacedConstant &constant : piece.constants) {
    auto [entry, isNew] = placed.try_emplace(constant.value);
    if (isNew)
      entry->second = addConstant(constant.value);
    offsets[constant.offset] = entry->second;
  }
  SmallVector<unsigned> kernels;
  for (Operation *kernel : piece.kernels) {
    auto [entry, isNew] =
        kernelOf.try_emplace(getFingerprint(kernel), whole.kernels.size());
    if (isNew)
      whole.kernels.push_back(kernel);
    kernels.push_back(entry->second);
  }

  unsigned firstStep = whole.steps.size();
  for (Step step : piece.steps) {
    step.target = step.kind == Step::Kind::Run ? kernels[step.target]
                                               : firstStep + step.target;
    step.firstFailure += whole.failures.size();
    for (core::BufferAttr &buffer : step.buffers)
      if (buffer.getSpace() == core::Space::Constants)
        buffer =
            core::BufferAttr::get(buffer.getContext(), core::Space::Constants,
                                  offsets.lookup(buffer.getPosition()));
    whole.steps.push_back(std::move(step));
  }
  llvm::append_range(whole.failures, piece.failures);
  whole.arenaBytes = std::max(whole.arenaBytes, piece.arenaBytes);
  whole.batch->pieces.push_back(
      {rows, firstStep, static_cast<unsigned>(whole.steps.size())});
  return Error::success();
}
