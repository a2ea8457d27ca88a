//===- Checksum.cpp - The checksums of a checkpoint -----------------------===//

#include "Checksum.h"

#include "llvm/Support/Endian.h"

#include <array>
#include <bit>

/// `tables[n][byte]` is the remainder of `byte` followed by n zero bytes, which
/// lets eight bytes be taken in one step.
static constexpr auto tables = [] {
  constexpr uint32_t castagnoli = 0x82f63b78;
  std::array<std::array<uint32_t, 256>, 8> result{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (auto &table : result) {
      for (int bit = 0; bit < 8; ++bit)
        crc = (crc >> 1) ^ (crc & 1 ? castagnoli : 0);
      table[byte] = crc;
    }
  }
  return result;
}();

bool xlac::hasChecksum(StringRef bytes, uint32_t masked) {
  uint32_t crc = UINT32_MAX;
  for (; bytes.size() >= 8; bytes = bytes.drop_front(8)) {
    uint64_t word = llvm::support::endian::read64le(bytes.data()) ^ crc;
    crc = 0;
    for (int i = 0; i < 8; ++i)
      crc ^= tables[7 - i][(word >> (8 * i)) & 0xff];
  }
  for (unsigned char byte : bytes.bytes())
    crc = (crc >> 8) ^ tables[0][(crc ^ byte) & 0xff];
  return std::rotr(~crc, 15) + 0xa282ead8 == masked;
}
