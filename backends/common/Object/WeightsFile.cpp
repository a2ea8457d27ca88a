//===- WeightsFile.cpp - Writes external weights --------------------------===//

#include "xlac/Backends/Common/WeightsFile.h"

#include "ProgramDigest.h"

#include "xlac/Backends/Common/Globals.h"
#include "xlac/Backends/Common/Output.h"
#include "xlac/Backends/Common/WeightsFormat.h"
#include "xlac/Support/Constants.h"

using namespace xlac;

static_assert(sizeof(xlac_weights_header) == 64,
              "the constants are aligned as the file is");

static constexpr size_t wordBytes = sizeof(uint64_t);

namespace {
/// Passes on what it is given, and sums it up.
class ChecksumStream final : public llvm::raw_ostream {
public:
  explicit ChecksumStream(llvm::raw_ostream &os)
      : raw_ostream(/*unbuffered=*/true), os(os) {}

  uint64_t getChecksum() const {
    return block.empty()
               ? sum
               : xlac_add_to_checksum(sum, block.data(), block.size());
  }

private:
  void write_impl(const char *data, size_t size) override {
    os.write(data, size);
    position += size;
    for (StringRef rest(data, size); !rest.empty();) {
      StringRef part = rest.take_front(XLAC_WEIGHTS_BLOCK - block.size());
      block += part;
      rest = rest.drop_front(part.size());
      if (block.size() == XLAC_WEIGHTS_BLOCK) {
        sum = getChecksum();
        block.clear();
      }
    }
  }

  uint64_t current_pos() const override { return position; }

  llvm::raw_ostream &os;
  std::string block;
  uint64_t sum = 0, position = 0;
};
} // namespace

/// The host is little-endian, as every target is.
template <typename T>
static void writeBytesOf(const T &value, llvm::raw_ostream &os) {
  os.write(reinterpret_cast<const char *>(&value), sizeof(T));
}

static void padToWord(llvm::raw_ostream &os) {
  os.write_zeros(llvm::offsetToAlignment(os.tell(), llvm::Align(wordBytes)));
}

static uint64_t getValuesOffset(const Program &program) {
  return llvm::alignTo(sizeof(xlac_weights_header) + program.constantBytes,
                       wordBytes);
}

void xlac::writeWeightsFile(const Program &program, llvm::raw_ostream &os) {
  assert(program.hasExternalWeights);
  xlac_weights_header header = {};
  llvm::copy(StringRef(XLAC_WEIGHTS_MAGIC), header.magic);
  header.version = XLAC_WEIGHTS_VERSION;
  header.file_bytes = getValuesOffset(program) + wordBytes;
  for (const FirstValue &value : program.firstValues)
    header.file_bytes +=
        wordBytes + llvm::alignTo(value.sourceBytes, wordBytes);
  llvm::copy(getDigest(program), header.fingerprint);

  ChecksumStream summed(os);
  writeBytesOf(header, summed);
  writeConstants(program, summed);
  padToWord(summed);
  for (const FirstValue &value : program.firstValues) {
    writeBytesOf<uint64_t>(value.sourceBytes, summed);
    summed.write(toTensor(value.external).getBytes().data(), value.sourceBytes);
    padToWord(summed);
  }
  writeBytesOf(summed.getChecksum(), os);
}

static StringRef getMessage(xlac_weights_fault fault) {
  switch (fault) {
  case XLAC_WEIGHTS_MISSING:
    return "the weights are missing; give the content of the model's .weights "
           "file as weights and weights_bytes of the context's extras";
  case XLAC_WEIGHTS_MISALIGNED:
    return "the weights are not aligned to 64 bytes";
  case XLAC_WEIGHTS_FOREIGN:
    return "the weights are not a file that xlac --external-weights wrote";
  case XLAC_WEIGHTS_OTHER_VERSION:
    return "the weights file has another version of the format; write it with "
           "the xlac that compiled this object";
  case XLAC_WEIGHTS_CUT:
    return "the weights file is cut short, or weights_bytes is less than its "
           "size";
  case XLAC_WEIGHTS_DAMAGED:
    return "the weights file is damaged: its checksum does not match";
  case XLAC_WEIGHTS_OTHER_CODE:
    return "the weights file was made for another object, whose model, options "
           "or xlac differ; link the object that was written with it";
  case XLAC_WEIGHTS_FAULT_COUNT:
    break;
  }
  llvm_unreachable("unknown fault");
}

void xlac::defineExpectedWeights(llvm::Module &module, const Program &program,
                                 std::vector<std::string> &messages) {
  xlac_expected_weights row = {};
  if (program.hasExternalWeights) {
    llvm::copy(getDigest(program), row.fingerprint);
    row.values_offset = getValuesOffset(program);
    row.first_status = messages.size();
    for (int fault : llvm::seq<int>(XLAC_WEIGHTS_FAULT_COUNT))
      messages.emplace_back(getMessage(static_cast<xlac_weights_fault>(fault)));
  }
  defineTable<xlac_expected_weights>(module, "xlac_expected_weights", row);
}
