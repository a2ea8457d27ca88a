//===- Joining.cpp - Several programs as one ------------------------------===//

#include "xlac/Backends/Common/Joining.h"

#include "xlac/Analysis/Fingerprint.h"
#include "xlac/Support/Constants.h"

#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// Whether two external weights may hold `bytes` only until they are trained,
/// as two biases or two adapters that start from zero do.
static bool mayBeEqualByChance(ArrayRef<char> bytes) {
  constexpr size_t maxBytes = size_t{1} << 16;
  return bytes.size() <= maxBytes ||
         llvm::all_of(bytes, [](char byte) { return byte == 0; });
}

/// Returns its offset. The first `earlierCount` are those of earlier parts.
int64_t ProgramJoiner::addConstant(const PlacedConstant &constant,
                                   size_t earlierCount) {
  ElementsAttr value = constant.value;
  auto [entry, isNew] = offsetOf.try_emplace(value);
  if (!isNew)
    return entry->second;
  Tensor tensor = toTensor(value);
  ArrayRef<char> bytes = tensor.getBytes();
  uint64_t hash = llvm::xxh3_64bits(StringRef(bytes.data(), bytes.size()));
  for (auto [unused, position] :
       llvm::make_range(constantsByHash.equal_range(hash))) {
    const PlacedConstant &known = whole.constants[position];
    Tensor kept = toTensor(known.value);
    if (kept.getBytes() != bytes ||
        (known.origin != constant.origin && mayBeEqualByChance(bytes)))
      continue;
    // Attributes of different shapes may share a blob.
    if (position < earlierCount && kept.getBytes().data() != bytes.data())
      redundant.push_back(value);
    return entry->second = known.offset;
  }
  constantsByHash.emplace(hash, whole.constants.size());
  int64_t offset = llvm::alignTo(whole.constantBytes, 64);
  whole.constants.push_back({offset, value, constant.origin});
  whole.constantBytes = offset + tensor.getByteSize();
  return entry->second = offset;
}

ProgramJoiner::Offsets ProgramJoiner::addConstants(const Program &part) {
  Offsets offsets;
  size_t earlierCount = whole.constants.size();
  for (const PlacedConstant &constant : part.constants)
    offsets[constant.offset] = addConstant(constant, earlierCount);
  llvm::for_each(std::exchange(redundant, {}), releaseBlob);
  return offsets;
}

ProgramJoiner::Offsets ProgramJoiner::addVariables(const Program &part,
                                                   const Offsets &constants) {
  Offsets offsets;
  for (const FirstValue &own : part.firstValues) {
    size_t position = whole.firstValues.size();
    if (own.sharedName)
      position =
          sharedVariables.try_emplace(own.sharedName, position).first->second;
    if (position == whole.firstValues.size()) {
      FirstValue &added = whole.firstValues.emplace_back(own);
      added.offset = llvm::alignTo(whole.stateBytes, 64);
      if (!own.external)
        added.sourceOffset = constants.at(own.sourceOffset);
      whole.stateBytes = added.offset + added.bytes;
    }
    assert(whole.firstValues[position].bytes == own.bytes &&
           "a variable has the shape of its first value");
    offsets[own.offset] = whole.firstValues[position].offset;
  }
  if (part.seed)
    whole.seed = {offsets.at(part.seed->offset), part.seed->value};
  return offsets;
}

SmallVector<unsigned> ProgramJoiner::addKernels(const Program &part) {
  SmallVector<unsigned> indices;
  for (Operation *kernel : part.kernels) {
    auto [entry, isNew] =
        kernelOf.try_emplace(getFingerprint(kernel), whole.kernels.size());
    if (isNew)
      whole.kernels.push_back(kernel);
    indices.push_back(entry->second);
  }
  return indices;
}

static void moveTo(BufferAttr &buffer, int64_t position) {
  buffer = BufferAttr::get(buffer.getContext(), buffer.getSpace(), position);
}

void ProgramJoiner::add(const Program &part) {
  Offsets constants = addConstants(part);
  Offsets variables = addVariables(part, constants);
  SmallVector<unsigned> kernels = addKernels(part);

  unsigned firstStep = whole.steps.size();
  for (Step step : part.steps) {
    step.target = step.kind == Step::Kind::Run ? kernels[step.target]
                                               : firstStep + step.target;
    step.firstFailure += whole.failures.size();
    // An empty tensor is listed nowhere, and any offset serves it.
    for (BufferAttr &buffer : step.buffers) {
      if (buffer.getSpace() == Space::Constants)
        moveTo(buffer, constants.lookup(buffer.getPosition()));
      else if (buffer.getSpace() == Space::State)
        moveTo(buffer, variables.lookup(buffer.getPosition()));
    }
    whole.steps.push_back(std::move(step));
  }
  llvm::append_range(whole.failures, part.failures);
  whole.arenaBytes = std::max(whole.arenaBytes, part.arenaBytes);
  whole.hasExternalWeights = part.hasExternalWeights;

  ProgramEntry &entry = whole.entries.emplace_back(part.getEntry());
  entry.firstStep += firstStep;
  entry.endStep += firstStep;
  for (Variant &variant : entry.variants) {
    variant.firstStep += firstStep;
    variant.endStep += firstStep;
  }
}

Program ProgramJoiner::takeAsVariants(Ports ports) {
  ProgramEntry joined;
  joined.ports = std::move(ports);
  joined.endStep = whole.steps.size();
  // The sizes move to one place, past the temporaries of every part.
  for (const ProgramEntry &part : whole.entries)
    joined.sizesOffset = std::max(joined.sizesOffset, part.sizesOffset);
  for (const ProgramEntry &part : llvm::reverse(whole.entries)) {
    ArrayRef<SizeRange> sizes = part.ports.sizes;
    joined.variants.push_back({sizes.take_front(part.ports.givenCount),
                               part.firstStep, part.endStep});
    whole.arenaBytes = std::max<int64_t>(
        whole.arenaBytes, joined.sizesOffset + sizes.size() * sizeof(int64_t));
    for (unsigned step : llvm::seq(part.firstStep, part.endStep))
      for (BufferAttr &buffer : whole.steps[step].buffers)
        if (buffer.getSpace() == Space::Arena &&
            buffer.getPosition() >= part.sizesOffset)
          moveTo(buffer,
                 buffer.getPosition() - part.sizesOffset + joined.sizesOffset);
  }
  whole.entries = {std::move(joined)};
  return take();
}
