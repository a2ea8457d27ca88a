//===- Authorship.cpp - Recognising the files that xlac wrote -------------===//
//
// A file is judged by its content, which survives copying, version control and
// the removal of the main output.
//
//===----------------------------------------------------------------------===//

#include "xlac/Driver/Support/Authorship.h"

#include "xlac/Backends/Common/WeightsFormat.h"
#include "xlac/Driver/Support/OutputFiles.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace xlac;
namespace json = llvm::json;
namespace object = llvm::object;

static bool startsLike(StringRef content, StringRef pattern) {
  constexpr size_t enough = 4096;
  return llvm::Regex(("^" + pattern).str()).match(content.take_front(enough));
}

static std::optional<json::Object> parsePlan(StringRef content) {
  // Someone's data set is not worth parsing.
  if (!content.contains("\"workspace_bytes\""))
    return std::nullopt;
  std::optional<json::Value> value =
      llvm::expectedToOptional(json::parse(content));
  json::Object *plan = value ? value->getAsObject() : nullptr;
  if (!plan || !plan->getInteger("version") || !plan->getString("gpu") ||
      !plan->getArray("kernels") || !plan->getArray("launches"))
    return std::nullopt;
  return std::move(*plan);
}

/// The weights of a launch plan are bare numbers, so only it can vouch for
/// them.
static bool areWeightsOfPlan(StringRef path, StringRef content) {
  std::unique_ptr<llvm::MemoryBuffer> file = mapFile(getSibling(path, "json"));
  std::optional<json::Object> plan = parsePlan(file ? file->getBuffer() : "");
  const json::Object *weights = plan ? plan->getObject("weights") : nullptr;
  return weights && weights->getInteger("bytes") == std::ssize(content);
}

static bool hasCodeOrData(object::SectionRef section) {
  // Even an empty object has the note that declares its landing pads.
  auto name = llvm::expectedToOptional(section.getName());
  return section.getSize() > 0 && name != ".note.gnu.property" &&
         (section.isText() || section.isData() || section.isBSS());
}

/// Whether `content` is an object that defines a model, or nothing at all.
static bool isModelObject(StringRef content) {
  auto file = llvm::expectedToOptional(
      object::ObjectFile::createObjectFile({content, ""}));
  if (!file)
    return false;
  if (llvm::none_of((*file)->sections(), hasCodeOrData))
    return true;
  auto defines = [&](StringRef suffix) {
    return llvm::any_of((*file)->symbols(), [&](object::SymbolRef symbol) {
      auto name = llvm::expectedToOptional(symbol.getName());
      auto flags = llvm::expectedToOptional(symbol.getFlags());
      return name && name->ends_with(suffix) && flags &&
             !(*flags & object::SymbolRef::SF_Undefined);
    });
  };
  return defines("_workspace_bytes") && defines("_describe") && defines("_run");
}

bool xlac::isWrittenByXlac(StringRef path, StringRef content) {
  StringRef name = llvm::sys::path::filename(path);
  if (name.ends_with(".h"))
    return startsLike(content,
                      R"(/\* [[:alnum:]_]+: (compiled|partitioned) by xlac)");
  if (name.ends_with(".o"))
    return isModelObject(content);
  if (name.ends_with(".json"))
    return parsePlan(content).has_value();
  if (name.ends_with(".weights"))
    return content.starts_with(XLAC_WEIGHTS_MAGIC) ||
           areWeightsOfPlan(path, content);
  if (name.ends_with(".tf.pb"))
    return content.contains("\n\txlac/init\x12\x04NoOp");
  if (name.ends_with(".tf.so"))
    return llvm::identify_magic(content) != llvm::file_magic::unknown &&
           content.contains("XlacLaunch_");
  if (name.ends_with("_makefile.inc"))
    return startsLike(content, "INC =\nLIB = -lm\nCXXFLAGS =\n$");
  // NumPy writes the same bytes for the same array.
  if (name.ends_with(".npy"))
    return content.starts_with("\x93NUMPY");
  if (name == "kernels.mlir")
    return content.contains("llvm.func @xlac_") ||
           content.trim() == "module {\n}";
  if (name == "kernels.ll")
    return content.starts_with("; ModuleID = 'kernels'\n") ||
           (content.starts_with("; ModuleID = ") && content.contains("xlac_"));
  return name.ends_with(".mlir") && content.contains("xlac.phase = ");
}
