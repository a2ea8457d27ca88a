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
#include "xlac/Support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace xlac;
using namespace fmt::literals;

static constexpr char baseText[] = {
#include "xlac/Embedded/TfcompileBase.h.inc"
};

/// The macro lets the line of the class name TensorFlow's base, even in a
/// program where that name means TensorFlow's own.
static constexpr char classTemplate[] = R"(
#ifndef XLAC_CLASS_{prefix}_H
#define XLAC_CLASS_{prefix}_H

{base}
{open_namespaces}
#define XlaCompiledCpuFunction XlacCompiledCpuFunction
class {name} final : public tensorflow::XlaCompiledCpuFunction {{
#undef XlaCompiledCpuFunction
public:
  static constexpr size_t kNumArgs = {args};
  static constexpr size_t kNumResults = {results};
  static constexpr size_t kNumVariables = {variables};

  static const XlacCompiledCpuFunction::StaticData &StaticData() {{
    static const Entry args[] = {{{arg_entries}{{nullptr, 0}}}};
    static const Entry results[] = {{{result_entries}{{nullptr, 0}}}};
    static const XlacCompiledCpuFunction::StaticData data = {{
        ::{prefix}_runner::calls(), args, results, {args}, {results}, {variables}, {has_names}}};
    return data;
  }}
  static int64_t ArgSize(int32_t index) {{
    return static_cast<int64_t>(
        ::{prefix}_describe()->inputs[StaticData().args[index].slot].bytes);
  }}

  {name}(AllocMode mode = AllocMode::ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS)
      : XlacCompiledCpuFunction(StaticData(), mode) {{}}
  /* For the AllocMode of TensorFlow's own header. */
  template <typename Mode,
            typename = typename std::enable_if<std::is_enum<Mode>::value>::type>
  {name}(Mode mode) : {name}(static_cast<AllocMode>(mode)) {{}}
{accessors}}};

{close_namespaces}#endif
)";

static constexpr char accessorsTemplate[] = R"(
  {const}{type} *{name}_data() {{ return static_cast<{const}{type} *>({data}); }}
  const {type} *{name}_data() const {{ return static_cast<const {type} *>({data}); }}
  {const}{type} &{name}({parameters}) {{ return {name}_data()[{offset}]; }}
  const {type} &{name}({parameters}) const {{ return {name}_data()[{offset}]; }}
  int {name}_size() const {{
    return {bytes};
  }}
  int {name}_count() const {{
    return {elements};
  }}
)";

static constexpr char setterTemplate[] =
    "  void set_{name}_data(const void *data) {{ set_arg_data({index}, data); "
    "}}\n";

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
  std::string escaped;
  for (char c : name)
    if (llvm::isPrint(c) && !StringRef("\"?\\").contains(c))
      escaped += c;
    else
      escaped += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  return fmt::format(R"({{"{}", {}}}, )", escaped, slot);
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
  os << fmt::format(accessorsTemplate, "name"_a = name,
                    "const"_a = isConst ? "const " : "",
                    "type"_a = getCxxType(port.type),
                    "data"_a = fmt::format("{}_data({})", kind, index),
                    "parameters"_a = parameters, "offset"_a = offset,
                    "bytes"_a = port.getByteSize(),
                    "elements"_a = getNumElements(port.shape));
  if (kind == "arg")
    os << fmt::format(setterTemplate, "name"_a = name, "index"_a = index);
  return Error::success();
}

static Error writeAccessors(const TfcompileClass &type, const Program &program,
                            llvm::raw_ostream &os) {
  AccessorWriter writer(os);
  for (auto [index, argument] : llvm::enumerate(type.arguments)) {
    const Port &port = program.getPorts().inputs[argument.slot];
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
       llvm::enumerate(type.results, program.getPorts().outputs)) {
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
  std::string openings, closings;
  for (StringRef scope : scopes) {
    openings += fmt::format("namespace {} {{\n", scope);
    closings.insert(0, fmt::format("}} // namespace {}\n", scope));
  }

  std::string accessors;
  llvm::raw_string_ostream accessorStream(accessors);
  if (Error error = writeAccessors(*this, program, accessorStream))
    return error;
  os << fmt::format(
      classTemplate, "name"_a = name, "prefix"_a = prefix,
      "base"_a = getSharedPart(baseText), "open_namespaces"_a = openings,
      "close_namespaces"_a = closings, "args"_a = arguments.size(),
      "results"_a = results.size(),
      "variables"_a =
          llvm::count_if(arguments, std::mem_fn(&Argument::isVariable)),
      "arg_entries"_a = argumentRows, "result_entries"_a = resultRows,
      "has_names"_a = hasNameIndices, "accessors"_a = accessors);
  return Error::success();
}
