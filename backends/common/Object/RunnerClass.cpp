//===- RunnerClass.cpp - Writes the C++ class of a model ------------------===//

#include "xlac/Backends/Common/Header.h"

#include "llvm/Support/FormatVariadic.h"

using namespace xlac;
using llvm::formatv;

static constexpr char runnerText[] = {
#include "xlac/Embedded/Runner.h.inc"
};

static constexpr const char *openingText = R"(
#if defined(__cplusplus) && (__cplusplus >= 201103L || defined(_MSC_VER)) && \
    !defined(XLAC_RUNNER_{0}_H)
#define XLAC_RUNNER_{0}_H
extern "C++" {{

{1}
class {0}_runner : public xlac_instance {{
public:
  explicit {0}_runner(const xlac_threads *threads = nullptr)
      : xlac_instance(calls(), threads) {{}

  static functions calls() {{
    return {{{0}_workspace_bytes, {0}_state_bytes, {0}_init, {0}_run,
            {0}_release, {0}_error, {0}_describe};
  }
)";

static constexpr const char *batchText = R"(
  /* Runs on that many rows. The buffers have room for the most. */
  bool run(int64_t rows) {
    xlac_extras extras{};
    extras.size = sizeof(extras);
    extras.sizes = &rows;
    set_extras(&extras);
    bool succeeded = xlac_instance::run();
    set_extras(nullptr);
    return succeeded;
  }
)";

StringRef xlac::getCxxType(DType type) {
  // In the order of DType. C++11 has no type for f16 and bf16.
  static constexpr std::array names = std::to_array<llvm::StringLiteral>(
      {"bool", "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t",
       "uint32_t", "uint64_t", "uint16_t", "uint16_t", "float", "double",
       "xlac_c64", "xlac_string"});
  static_assert(names.size() == llvm::to_underlying(DType::String) + 1);
  return names[llvm::to_underlying(type)];
}

std::pair<std::string, std::string> xlac::getIndexing(ArrayRef<int64_t> shape) {
  if (shape.empty())
    return {"", "0"};
  std::string parameters = "size_t i0", offset = "i0";
  for (size_t dim : llvm::seq<size_t>(1, shape.size())) {
    parameters += formatv(", size_t i{0}", dim);
    offset = formatv(dim == 1 ? "{0} * {1} + i{2}" : "({0}) * {1} + i{2}",
                     offset, shape[dim], dim);
  }
  return {parameters, offset};
}

/// `kind` is `input` or `output`.
static void writeAccessors(ArrayRef<Port> ports, StringRef kind,
                           llvm::raw_ostream &os) {
  for (auto [slot, port, word] : llvm::enumerate(ports, getPortWords(ports))) {
    std::string name = (kind + "_" + StringRef(word).lower()).str();
    StringRef type = getCxxType(port.type);
    os << formatv(
        "\n  {0} *{1}() const {{ return static_cast<{0} *>({2}({3})); }\n",
        type, name, kind, slot);
    if (auto [parameters, offset] = getIndexing(port.shape);
        !parameters.empty())
      os << formatv("  {0} &{1}({2}) const {{ return {1}()[{3}]; }\n", type,
                    name, parameters, offset);
    os << formatv("  void set_{0}({1}{2} *data) {{ set_{3}({4}, data); }\n",
                  name, kind == "input" ? "const " : "", type, kind, slot);
  }
}

void xlac::writeRunnerClass(const Program &program, StringRef name,
                            llvm::raw_ostream &os) {
  os << formatv(openingText, name, getSharedPart(runnerText));
  writeAccessors(program.inputs, "input", os);
  writeAccessors(program.outputs, "output", os);
  os << (program.batch ? batchText : "") << "};\n\n}\n#endif\n";
}
