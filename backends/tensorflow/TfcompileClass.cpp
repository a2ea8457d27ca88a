//===- TfcompileClass.cpp - The class that users of tfcompile call --------===//
//
// Some users read the header with regular expressions. They need each namespace
// on a line of its own, the line of the class as it is, and each count as a
// literal on the line after its method's.
//
//===----------------------------------------------------------------------===//

#include "xlac/Backends/TensorFlow/TfcompileClass.h"

#include "xlac/Backends/Common/Header.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace xlac;
using llvm::formatv;

static constexpr char baseText[] = {
#include "xlac/Embedded/TfcompileBase.h.inc"
};

/// The macro lets the line of the class name TensorFlow's base, even in a
/// program where that name means TensorFlow's own.
static constexpr const char *openingText = R"(
#define XlaCompiledCpuFunction XlacCompiledCpuFunction
class {0} final : public tensorflow::XlaCompiledCpuFunction {{
#undef XlaCompiledCpuFunction
public:
  static constexpr size_t kNumArgs = {2};
  static constexpr size_t kNumResults = {3};
  static constexpr size_t kNumVariables = {4};

  static const XlacCompiledCpuFunction::StaticData &StaticData() {{
    static const Entry args[] = {{{5}{{nullptr, 0}};
    static const Entry results[] = {{{6}{{nullptr, 0}};
    static const XlacCompiledCpuFunction::StaticData data = {{
        ::{1}_runner::calls(), args, results, {2}, {3}, {4}, {7}};
    return data;
  }
  static int64_t ArgSize(int32_t index) {{
    return static_cast<int64_t>(
        ::{1}_describe()->inputs[StaticData().args[index].slot].bytes);
  }

  {0}(AllocMode mode = AllocMode::ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS)
      : XlacCompiledCpuFunction(StaticData(), mode) {{}
  /* For the AllocMode of TensorFlow's own header. */
  template <typename Mode,
            typename = typename std::enable_if<std::is_enum<Mode>::value>::type>
  {0}(Mode mode) : {0}(static_cast<AllocMode>(mode)) {{}
)";

static constexpr const char *accessorsText = R"(
  {1}{2} *{0}_data() {{ return static_cast<{1}{2} *>({3}); }
  const {2} *{0}_data() const {{ return static_cast<const {2} *>({3}); }
  {1}{2} &{0}({4}) {{ return {0}_data()[{5}]; }
  const {2} &{0}({4}) const {{ return {0}_data()[{5}]; }
  int {0}_size() const {{
    return {6};
  }
  int {0}_count() const {{
    return {7};
  }
)";

static bool isWord(StringRef text) {
  return !text.empty() && llvm::all_of(text, [](char c) {
    return llvm::isAlnum(c) || c == '_';
  });
}

static SmallVector<StringRef> splitScopes(StringRef name) {
  name.consume_front("::");
  return SmallVector<StringRef>(llvm::split(name, "::"));
}

Error TfcompileClass::checkName(StringRef qualifiedName) {
  for (StringRef part : splitScopes(qualifiedName))
    if (!isWord(part) || llvm::isDigit(part.front()))
      return usageError("--cpp_class '" + qualifiedName +
                        "' is not a name such as Model or a::b::Model");
  return Error::success();
}

/// An initialiser of the base's `Entry`, and a comma.
static std::string formatEntry(StringRef name, int64_t slot) {
  std::string text;
  llvm::raw_string_ostream os(text);
  os << "{\"";
  for (unsigned char c : name)
    if (llvm::isPrint(c) && !StringRef("\"?\\").contains(c))
      os << c;
    else
      os << llvm::format("\\%03o", c);
  os << "\", " << slot << "}, ";
  return text;
}

namespace {
class AccessorWriter {
public:
  explicit AccessorWriter(llvm::raw_ostream &os) : os(os) {}

  /// `kind` is `arg` or `result`. A stem that is no word gets no accessors.
  Error write(const Twine &stem, StringRef kind, size_t index, const Port &port,
              bool isConst = false);

private:
  llvm::raw_ostream &os;
  llvm::StringSet<> stems;
};
} // namespace

Error AccessorWriter::write(const Twine &stem, StringRef kind, size_t index,
                            const Port &port, bool isConst) {
  std::string name = stem.str();
  if (!isWord(name))
    return Error::success();
  if (!stems.insert(name).second)
    return refusal("two tensors would both be called " + name +
                   " in the class; name them differently");
  if (port.getByteSize() > INT_MAX)
    return refusal(
        "'" + port.name +
        "' has more bytes than the class can count; use xlac's own interface");
  auto [parameters, offset] = getIndexing(port.shape);
  // tfcompile treats a vector of one element as a scalar.
  if (port.shape == Shape{1})
    parameters += " = 0";
  os << formatv(accessorsText, name, isConst ? "const " : "",
                getCxxType(port.type), formatv("{0}_data({1})", kind, index),
                parameters, offset, port.getByteSize(),
                getNumElements(port.shape));
  if (kind == "arg")
    os << formatv(
        "  void set_{0}_data(const void *data) {{ set_arg_data({1}, data); }\n",
        name, index);
  return Error::success();
}

static Error writeAccessors(const TfcompileClass &type, const Program &program,
                            llvm::raw_ostream &os) {
  AccessorWriter writer(os);
  for (auto [index, argument] : llvm::enumerate(type.arguments)) {
    const Port &port = program.inputs[argument.slot];
    if (!argument.isVariable)
      if (Error error = writer.write("arg" + Twine(index), "arg", index, port))
        return error;
    if (!argument.name.empty())
      if (Error error = writer.write((argument.isVariable ? "var_" : "arg_") +
                                         argument.name,
                                     "arg", index, port, argument.isReadOnly))
        return error;
  }
  for (auto [index, result, port] :
       llvm::enumerate(type.results, program.outputs)) {
    if (!result.updates)
      if (Error error =
              writer.write("result" + Twine(index), "result", index, port))
        return error;
    if (!result.name.empty())
      if (Error error =
              writer.write("result_" + result.name, "result", index, port))
        return error;
  }
  return Error::success();
}

Error TfcompileClass::write(const Program &program, StringRef prefix,
                            llvm::raw_ostream &os) const {
  std::string argumentRows, resultRows;
  for (const Argument &argument : arguments)
    argumentRows += formatEntry(argument.name, argument.slot);
  for (const Result &result : results)
    resultRows += formatEntry(result.name, result.updates.value_or(-1));

  SmallVector<StringRef> scopes = splitScopes(qualifiedName);
  StringRef name = scopes.pop_back_val();
  os << formatv("\n#ifndef XLAC_CLASS_{0}_H\n#define XLAC_CLASS_{0}_H\n\n",
                prefix)
     << getSharedPart(baseText) << '\n';
  for (StringRef scope : scopes)
    os << "namespace " << scope << " {\n";
  os << formatv(openingText, name, prefix, arguments.size(), results.size(),
                llvm::count_if(arguments, std::mem_fn(&Argument::isVariable)),
                argumentRows, resultRows, hasNameIndices);
  if (Error error = writeAccessors(*this, program, os))
    return error;
  os << "};\n\n";
  for (StringRef scope : llvm::reverse(scopes))
    os << "} // namespace " << scope << '\n';
  os << "#endif\n";
  return Error::success();
}
