//===- Header.cpp - Writes the C header of a model ------------------------===//

#include "xlac/Backends/Common/Header.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace xlac;

static constexpr char interfaceText[] = {
#include "xlac/Embedded/Interface.h.inc"
};

static constexpr const char *functionsText = R"(
/* The workspace that a run on this many threads needs. */
size_t {0}_workspace_bytes(int32_t threads);

/* The size of the context's state. */
size_t {0}_state_bytes(void);

/* Checks the machine, fills the state and seeds the random ops. Call it before
   the first run. */
int32_t {0}_init(const xlac_context *);

/* Takes one pointer for each input and each output. 0 is success. */
int32_t {0}_run(const void *const *inputs, void *const *outputs,
    const xlac_context *);

/* Waits for runs on a GPU, and returns their first error. On a CPU: 0. */
int32_t {0}_wait(const xlac_context *);

/* Gives back what {0}_init took. */
void {0}_release(const xlac_context *);

/* The message of a status. */
const char *{0}_error(int32_t status);

/* The name, type and shape of each input and output. */
const xlac_model *{0}_describe(void);
)";

StringRef xlac::getSharedPart(ArrayRef<char> header) {
  StringRef text(header.data(), header.size());
  return text.split("LINTBEGIN\n").second.rsplit("// NO").first;
}

StringRef xlac::getInterfaceTypes() { return getSharedPart(interfaceText); }

std::string xlac::escapeForComment(StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (llvm::isPrint(c) && !StringRef("*?\\\"").contains(c))
      escaped += c;
    else
      escaped += "\\x" + llvm::toHex(StringRef(&c, 1));
  }
  return escaped;
}

/// The letters and digits of a tensor's name in upper case, with one underscore
/// between words: C++ reserves names with two.
static std::string toMacroWord(StringRef name) {
  name.consume_back(":0");
  std::string word;
  while (!(name = name.drop_until(llvm::isAlnum)).empty()) {
    StringRef part = name.take_while(llvm::isAlnum);
    word += (word.empty() ? "" : "_") + part.upper();
    name = name.drop_front(part.size());
  }
  return word;
}

/// Every macro ends in a word without an underscore, so those of tensors with
/// distinct stems are distinct.
static void writePort(const Port &port, size_t index, StringRef stem,
                      llvm::raw_ostream &os) {
  auto define = [&](const Twine &suffix, const auto &value) {
    os << "#define " << stem << '_' << suffix << ' ' << value << '\n';
  };
  os << "\n/* \"" << escapeForComment(port.name)
     << "\": " << formatType(port.type, port.shape) << " */\n";
  define("INDEX", index);
  define("TYPE", "XLAC_" + getName(port.type).upper());
  define("RANK", port.shape.size());
  // C99 has no empty initialiser.
  Shape shape = port.shape.empty() ? Shape{1} : port.shape;
  define("SHAPE",
         "{" + llvm::formatv("{0}", llvm::iterator_range(shape)).str() + "}");
  for (auto [dim, size] : llvm::enumerate(port.shape))
    define("DIM" + Twine(dim), size);
  define("ELEMENTS", getNumElements(port.shape));
  define("BYTES", port.getByteSize());
  if (port.isBatched)
    define("BATCHED", 1);
}

std::vector<std::string> xlac::getPortWords(ArrayRef<Port> ports) {
  std::vector<std::string> words;
  llvm::StringSet<> taken;
  for (auto [index, port] : llvm::enumerate(ports)) {
    std::string &word = words.emplace_back(toMacroWord(port.name));
    while (word.empty() || !taken.insert(word).second)
      word += (word.empty() ? "" : "_") + std::to_string(index);
  }
  return words;
}

static void writePorts(ArrayRef<Port> ports, const std::string &prefix,
                       llvm::raw_ostream &os) {
  os << "\n#define " << prefix << "COUNT " << ports.size() << '\n';
  for (auto [index, port, word] : llvm::enumerate(ports, getPortWords(ports)))
    writePort(port, index, prefix + word, os);
}

void xlac::writeHeader(const Program &program, StringRef name, StringRef target,
                       llvm::raw_ostream &os, ArrayRef<StringRef> flags) {
  std::string guard = ("XLAC_MODEL_" + name + "_H").str();
  os << "/* " << name << ": compiled by xlac for " << escapeForComment(target)
     << ". */\n\n"
     << "#ifndef " << guard << "\n#define " << guard << "\n\n"
     << "#include <stddef.h>\n#include <stdint.h>\n\n"
     << "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
     << getInterfaceTypes();
  for (StringRef flag : flags)
    os << "\n#define " << name.upper() << '_' << flag << " 1\n";
  if (program.batch)
    os << llvm::formatv(
        "\n/* The size of the batch, which is sizes[0] of the context's "
        "extras. */\n"
        "#define {0}_BATCH_LEAST {1}\n#define {0}_BATCH_MOST {2}\n",
        name.upper(), program.batch->least, program.batch->most);
  writePorts(program.inputs, name.upper() + "_INPUT_", os);
  writePorts(program.outputs, name.upper() + "_OUTPUT_", os);
  os << llvm::formatv(functionsText, name)
     << "\n#ifdef __cplusplus\n}\n#endif\n\n#endif /* " << guard << " */\n";
}
