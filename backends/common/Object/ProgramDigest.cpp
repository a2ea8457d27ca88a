//===- ProgramDigest.cpp - Tells which programs can swap their weights ----===//

#include "ProgramDigest.h"

#include "xlac/Dialect/Core/Target.h"
#include "xlac/Version.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace xlac;

namespace {
/// Lists start with their length, so that no two programs give the same text.
class Describer {
public:
  explicit Describer(const Program &program) {
    // Another version may mean something else by the same kernel.
    add(StringRef(XLAC_VERSION));
    addAll(program.entries, program.kernels, program.steps, program.constants,
           program.constantBytes, program.firstValues,
           program.seed ? program.seed->offset : -1);
  }

  StringRef getText() const { return text; }

private:
  template <typename... Fields>
  void addAll(const Fields &...fields) {
    (add(fields), ...);
  }

  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void add(T number) {
    os << static_cast<int64_t>(number) << ';';
  }

  template <std::ranges::range List>
  void add(const List &list) {
    add(std::size(list));
    for (const auto &element : list)
      add(element);
  }

  void add(const Port &port) {
    addAll(port.name, port.type, port.shape, port.axes);
  }
  void add(const SizeRange &size) { addAll(size.least, size.most); }
  void add(const Variant &variant) {
    addAll(variant.ranges, variant.firstStep, variant.endStep);
  }
  void add(const ProgramEntry &entry) {
    const Ports &ports = entry.ports;
    Cutting cutting = entry.cutting.value_or(Cutting());
    addAll(entry.signature, ports.inputs, ports.outputs, ports.sizes,
           ports.givenCount, entry.sizesOffset, entry.firstStep, entry.endStep,
           entry.variants, cutting.size, cutting.plan);
  }
  void add(core::BufferAttr buffer) {
    addAll(buffer.getSpace(), buffer.getPosition());
  }
  void add(const Step &step) { addAll(step.kind, step.target, step.buffers); }
  void add(const PlacedConstant &constant) { add(constant.offset); }
  void add(const FirstValue &value) { addAll(value.offset, value.bytes); }

  /// The text has every value that is written into the code. The target counts
  /// because weights may be prepared for its instructions.
  void add(Operation *kernel) {
    os << kernel->getParentOfType<ModuleOp>()->getAttr(core::targetAttrName);
    kernel->print(os, OpPrintingFlags().useLocalScope().assumeVerified());
  }

  std::string text;
  llvm::raw_string_ostream os{text};
};
} // namespace

std::array<uint64_t, 2> xlac::getDigest(const Program &program) {
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(
      llvm::arrayRefFromStringRef(Describer(program).getText()));
  return {hash.low64, hash.high64};
}
