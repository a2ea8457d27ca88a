//===- Cursor.h - Reading the numbers of MLIR's bytecode ------------------===//

#ifndef XLAC_LIB_STABLEHLO_CURSOR_H
#define XLAC_LIB_STABLEHLO_CURSOR_H

#include "xlac/Support/LLVM.h"

#include "llvm/ADT/bit.h"

namespace xlac::hlo {

/// Why an artifact cannot be read. Only the first reason is kept.
class Fault {
public:
  /// `text` follows the artifact as its subject.
  void set(const Twine &text) {
    if (reason.empty())
      reason = text.str();
  }
  void setDamaged(const Twine &what) {
    set("is damaged: " + what + "; export the model again");
  }

  explicit operator bool() const { return !reason.empty(); }
  StringRef getReason() const { return reason; }

private:
  std::string reason;
};

/// Moves through some bytes. After a fault it gives zeros and empty strings, so
/// a caller checks only where it would go on with what it has read.
class Cursor {
public:
  Cursor(StringRef bytes, Fault &fault) : rest(bytes), fault(fault) {}

  /// Also true after a fault.
  bool isAtEnd() const { return rest.empty() || fault; }
  StringRef getRest() const { return rest; }

  StringRef readBytes(uint64_t count) {
    if (count > rest.size())
      fault.setDamaged("it ends too early");
    if (fault)
      return {};
    return std::exchange(rest, rest.drop_front(count)).take_front(count);
  }
  uint8_t readByte() { return toNumber(readBytes(1)); }

  /// The first byte has a trailing zero for each further one.
  uint64_t readNumber() {
    uint8_t first = readByte();
    int further = llvm::countr_zero(first);
    uint64_t high = toNumber(readBytes(further));
    return first == 0 ? high : (high << 8 | first) >> (further + 1);
  }
  int64_t readSigned() {
    auto [magnitude, isNegative] = readFlagged();
    return static_cast<int64_t>(isNegative ? ~magnitude : magnitude);
  }
  /// A number, and a flag from its lowest bit.
  std::pair<uint64_t, bool> readFlagged() {
    uint64_t both = readNumber();
    return {both >> 1, both & 1};
  }
  /// The length of a list that follows. Each item takes a byte at least, so no
  /// length can make the reader allocate more than the file holds.
  size_t readCount() { return checkCount(readNumber()); }
  size_t checkCount(uint64_t count) {
    if (count > rest.size())
      fault.setDamaged("a list is longer than the rest of its section");
    return fault ? 0 : count;
  }
  StringRef readBlob() { return readBytes(readNumber()); }

  /// The item of `table` at `index`.
  template <typename T>
  T lookUp(const std::vector<T> &table, uint64_t index) {
    if (index >= table.size())
      fault.setDamaged("it refers past the end of a table");
    return fault ? T() : table[index];
  }
  template <typename T>
  T readFrom(const std::vector<T> &table) {
    return lookUp(table, readNumber());
  }

private:
  static uint64_t toNumber(StringRef bytes) {
    uint64_t number = 0;
    for (uint8_t byte : llvm::reverse(bytes.bytes()))
      number = number << 8 | byte;
    return number;
  }

  StringRef rest;
  Fault &fault;
};

} // namespace xlac::hlo

#endif // XLAC_LIB_STABLEHLO_CURSOR_H
