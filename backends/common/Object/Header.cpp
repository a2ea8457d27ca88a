//===- Header.cpp - Writes the C header of a model ------------------------===//

#include "xlac/Backends/Common/Header.h"

#include "xlac/Formats/GivenShape.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace xlac;
using namespace fmt::literals;

static constexpr char interfaceText[] = {
#include "xlac/Embedded/Interface.h.inc"
};

static constexpr char headerTemplate[] =
    R"(/* {name}: compiled by xlac for {target}. */

#ifndef XLAC_MODEL_{name}_H
#define XLAC_MODEL_{name}_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

{types}{flags}{entries}
/* The workspace that a run on this many threads needs. */
size_t {name}_workspace_bytes(int32_t threads);

/* The size of the context's state. */
size_t {name}_state_bytes(void);

/* Checks the machine, fills the state and seeds the random ops. Call it before
   the first run. */
int32_t {name}_init(const xlac_context *);

{run}/* Waits for runs on a GPU, and returns their first error. On a CPU: 0. */
int32_t {name}_wait(const xlac_context *);

/* Gives back what {name}_init took. */
void {name}_release(const xlac_context *);

/* The message of a status. */
const char *{name}_error(int32_t status);

{describe}#ifdef __cplusplus
}}
#endif

#endif /* XLAC_MODEL_{name}_H */
)";

static constexpr char macrosTemplate[] = R"({batch}
/* The length of the extras' sizes, and the room that output_shapes needs. */
#define {prefix}_SIZE_COUNT {size_count}
#define {prefix}_OUTPUT_SHAPES_LENGTH {shapes_length}
{sizes}
#define {prefix}_INPUT_COUNT {input_count}
{inputs}
#define {prefix}_OUTPUT_COUNT {output_count}
{outputs})";

static constexpr char runTemplate[] =
    R"(/* Takes one pointer for each input and each output. 0 is success. */
int32_t {}_run(const void *const *inputs, void *const *outputs,
    const xlac_context *);

)";

static constexpr char describeTemplate[] =
    R"(/* The name, type and shape of each input and output. */
const xlac_model *{}_describe(void);

)";

static constexpr char signatureTemplate[] = R"(
/* ---- The signature "{key}" ---- */
{macros}
{run}{describe})";

static constexpr char batchTemplate[] = R"(
/* The size of the batch, which is sizes[0] of the context's extras. */
#define {prefix}_BATCH_LEAST {least}
#define {prefix}_BATCH_MOST {most}
)";

static constexpr char sizeTemplate[] = R"(
/* sizes[{index}] of the context's extras. */
#define {stem}_INDEX {index}
#define {stem}_NAME "{name}"
#define {stem}_LEAST {least}
#define {stem}_MOST {most}
)";

/// Every macro ends in a word without an underscore, so those of tensors with
/// distinct stems are distinct.
static constexpr char portTemplate[] = R"(
/* "{name}": {description} */
#define {stem}_INDEX {index}
#define {stem}_TYPE XLAC_{type}
#define {stem}_RANK {rank}
#define {stem}_SHAPE {{{shape}}}
{dimensions}#define {stem}_ELEMENTS {elements}
#define {stem}_BYTES {bytes}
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
      escaped += fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
  }
  return escaped;
}

/// The letters and digits of `name`, with one underscore between words: C++
/// reserves names with two.
static std::string toWord(StringRef name) {
  std::string word;
  while (!(name = name.drop_until(llvm::isAlnum)).empty()) {
    StringRef part = name.take_while(llvm::isAlnum);
    word += (word.empty() ? "" : "_") + part.str();
    name = name.drop_front(part.size());
  }
  return word;
}

static std::string toMacroWord(StringRef tensor) {
  tensor.consume_back(":0");
  return StringRef(toWord(tensor)).upper();
}

/// Appends its index to each word that is empty or taken.
static std::vector<std::string> makeDistinct(std::vector<std::string> words) {
  llvm::StringSet<> taken;
  for (auto [index, word] : llvm::enumerate(words))
    while (word.empty() || !taken.insert(word).second)
      word += (word.empty() ? "" : "_") + std::to_string(index);
  return words;
}

std::vector<std::string> xlac::getPortWords(ArrayRef<Port> ports) {
  std::vector<std::string> words;
  for (const Port &port : ports)
    words.push_back(toMacroWord(port.name));
  return makeDistinct(std::move(words));
}

std::vector<std::string> xlac::getSizeWords(const Ports &ports) {
  std::vector<std::string> words;
  for (const SizeRange &size :
       ArrayRef(ports.sizes).take_front(ports.givenCount))
    words.push_back(toMacroWord(size.name));
  for (auto [port, word] :
       llvm::zip_equal(ports.inputs, getPortWords(ports.inputs)))
    for (auto [axis, number] : llvm::enumerate(port.axes))
      if (number != core::fixedAxis && words[number].empty())
        words[number] = fmt::format("{}_DIM{}", word, axis);
  return makeDistinct(std::move(words));
}

std::vector<std::string> xlac::getSignatureWords(ArrayRef<std::string> keys) {
  auto isWord = [](StringRef key) {
    return !key.empty() && llvm::all_of(key, [](char c) {
      return llvm::isAlnum(c) || c == '_';
    });
  };
  std::vector<std::string> words(keys.size());
  llvm::StringSet<> taken;
  auto take = [&](StringRef word) {
    return !word.empty() && taken.insert(word.upper()).second;
  };
  for (auto [key, word] : llvm::zip_equal(keys, words))
    if (isWord(key) && take(key))
      word = key;
  for (auto [index, key, word] : llvm::enumerate(keys, words))
    if (word.empty())
      for (word = toWord(key); !take(word);)
        word += (word.empty() ? "" : "_") + std::to_string(index);
  return words;
}

std::string xlac::getEntryName(StringRef name, const ProgramEntry &entry) {
  return entry.word.empty() ? name.str() : (name + "_" + entry.word).str();
}

bool xlac::hasBatch(const Ports &ports) {
  return ports.givenCount == 1 &&
         llvm::none_of(ports.inputs, [](const Port &port) {
           return !port.axes.empty() &&
                  llvm::is_contained(llvm::drop_begin(port.axes), 0);
         });
}

Shape xlac::getShapeStarts(const Ports &ports) {
  Shape starts = {0};
  for (const Port &port : ports.outputs)
    starts.push_back(starts.back() + std::ssize(port.shape));
  return starts;
}

static std::string formatSizes(const Ports &ports, StringRef prefix) {
  std::string text;
  for (auto [index, word] : llvm::enumerate(getSizeWords(ports))) {
    const SizeRange &size = ports.sizes[index];
    // MLIR can give a size any name, but a literal takes only plain ones.
    std::string name = size.name;
    std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
    text += fmt::format(sizeTemplate,
                        "stem"_a = fmt::format("{}_SIZE_{}", prefix, word),
                        "index"_a = index, "name"_a = name,
                        "least"_a = size.least, "most"_a = size.most);
  }
  return text;
}

/// The macros of the axes of `port` whose sizes come at run time.
static std::string formatAxes(const Port &port, const Ports &ports,
                              StringRef stem) {
  std::string text;
  for (auto [axis, number] : llvm::enumerate(port.axes)) {
    if (number == core::fixedAxis)
      continue;
    bool isGiven = std::cmp_less(number, ports.givenCount);
    text += fmt::format("#define {}_SIZE{} {}\n", stem, axis,
                        isGiven ? std::to_string(number)
                                : "(-1) /* see output_shapes */");
    if (axis == 0 && isGiven && hasBatch(ports))
      text += fmt::format("#define {}_BATCHED 1\n", stem);
  }
  return text;
}

static std::string formatPort(const Port &port, const Ports &ports,
                              size_t index, StringRef stem) {
  std::string dimensions;
  for (auto [dim, size] : llvm::enumerate(port.shape))
    dimensions += fmt::format("#define {}_DIM{} {}\n", stem, dim, size);
  // C99 has no empty initialiser.
  Shape shape = port.shape.empty() ? Shape{1} : port.shape;
  return fmt::format(portTemplate, "name"_a = escapeForComment(port.name),
                     "description"_a =
                         escapeForComment(formatType(port, ports)),
                     "stem"_a = stem, "index"_a = index,
                     "type"_a = getName(port.type).upper(),
                     "rank"_a = port.shape.size(),
                     "shape"_a = fmt::to_string(fmt::join(shape, ", ")),
                     "dimensions"_a = dimensions,
                     "elements"_a = getNumElements(port.shape),
                     "bytes"_a = port.getByteSize()) +
         formatAxes(port, ports, stem);
}

static std::string formatInputs(const Ports &ports, const std::string &prefix) {
  std::string text;
  for (auto [index, port, word] :
       llvm::enumerate(ports.inputs, getPortWords(ports.inputs)))
    text += formatPort(port, ports, index,
                       fmt::format("{}_INPUT_{}", prefix, word));
  return text;
}

static std::string formatOutputs(const Ports &ports,
                                 const std::string &prefix) {
  std::string text;
  Shape starts = getShapeStarts(ports);
  for (auto [index, port, word] :
       llvm::enumerate(ports.outputs, getPortWords(ports.outputs))) {
    std::string stem = fmt::format("{}_OUTPUT_{}", prefix, word);
    text += formatPort(port, ports, index, stem);
    text += fmt::format("#define {}_SHAPES_START {}\n", stem, starts[index]);
  }
  return text;
}

static std::string formatMacros(const ProgramEntry &entry, StringRef name) {
  std::string prefix = StringRef(getEntryName(name, entry)).upper(), batch;
  const Ports &ports = entry.ports;
  if (hasBatch(ports))
    batch = fmt::format(batchTemplate, "prefix"_a = prefix,
                        "least"_a = ports.sizes.front().least,
                        "most"_a = ports.sizes.front().most);
  // C has no empty arrays.
  int64_t shapesLength = std::max<int64_t>(getShapeStarts(ports).back(), 1);
  return fmt::format(macrosTemplate, "prefix"_a = prefix, "batch"_a = batch,
                     "size_count"_a = ports.givenCount,
                     "shapes_length"_a = shapesLength,
                     "sizes"_a = formatSizes(ports, prefix),
                     "input_count"_a = ports.inputs.size(),
                     "inputs"_a = formatInputs(ports, prefix),
                     "output_count"_a = ports.outputs.size(),
                     "outputs"_a = formatOutputs(ports, prefix));
}

Error xlac::checkMacros(const Program &program, StringRef name) {
  llvm::StringMap<StringRef> signatureOf;
  for (const ProgramEntry &entry : program.entries) {
    std::string macros = formatMacros(entry, name);
    for (StringRef line : llvm::split(macros, '\n')) {
      if (!line.consume_front("#define "))
        continue;
      StringRef macro = line.split(' ').first;
      if (auto [other, isNew] = signatureOf.try_emplace(macro, entry.signature);
          !isNew)
        return refusal("the signatures '" + other->second + "' and '" +
                       entry.signature + "' would both have the macro " +
                       macro + "; export one of them under another key");
    }
  }
  return Error::success();
}

static std::string formatSignatures(const Program &program, StringRef name) {
  std::string text;
  for (const ProgramEntry &entry : program.entries) {
    std::string own = getEntryName(name, entry);
    text += fmt::format(signatureTemplate,
                        "key"_a = escapeForComment(entry.signature),
                        "macros"_a = formatMacros(entry, name),
                        "run"_a = fmt::format(runTemplate, own),
                        "describe"_a = fmt::format(describeTemplate, own));
    text.pop_back();
  }
  return text + "\n/* ---- For all signatures ---- */\n";
}

void xlac::writeHeader(const Program &program, StringRef name, StringRef target,
                       llvm::raw_ostream &os, ArrayRef<StringRef> flags) {
  std::string macros;
  for (StringRef flag : flags)
    macros += fmt::format("\n#define {}_{} 1\n", name.upper(), flag);
  bool isSingle = program.entries.size() == 1;
  os << fmt::format(
      headerTemplate, "name"_a = name, "target"_a = escapeForComment(target),
      "types"_a = getInterfaceTypes(), "flags"_a = macros,
      "entries"_a = isSingle ? formatMacros(program.getEntry(), name)
                             : formatSignatures(program, name),
      "run"_a = isSingle ? fmt::format(runTemplate, name) : "",
      "describe"_a = isSingle ? fmt::format(describeTemplate, name) : "");
}
