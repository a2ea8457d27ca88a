//===- Options.cpp - What every compilation is told -----------------------===//

#include "xlac/Driver/Options.h"

using namespace xlac;

// Each encoding says where it ends, so no two sequences of values give one key.
// A field of a type that has no overload here does not compile.

static void encode(const std::string &text, llvm::raw_ostream &os) {
  os << text.size() << ':' << text;
}

template <typename T>
  requires std::is_integral_v<T> || std::is_enum_v<T>
static void encode(T number, llvm::raw_ostream &os) {
  os << static_cast<uint64_t>(number) << ';';
}

template <typename T>
static void encode(const std::optional<T> &value, llvm::raw_ostream &os) {
  encode(value.has_value(), os);
  if (value)
    encode(*value, os);
}

template <typename T>
static void encode(const std::vector<T> &values, llvm::raw_ostream &os) {
  encode(values.size(), os);
  for (const T &value : values)
    encode(value, os);
}

template <typename Struct>
static void encodeFields(const Struct &value, llvm::raw_ostream &os) {
  // A binding pack names all fields, including those that are added later.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
  const auto &[... fields] = value;
#pragma clang diagnostic pop
  (encode(fields, os), ...);
}

std::string CodeOptions::getKey() const {
  std::string key;
  llvm::raw_string_ostream os(key);
  encodeFields(*this, os);
  return key;
}
