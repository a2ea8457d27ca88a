//===- SignatureOptions.cpp - The options of each of several signatures ---===//

#include "SignatureOptions.h"

#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;

namespace {
/// One of the three options that name tensors.
struct Flag {
  StringRef name;
  std::vector<std::string> CodeOptions::*values;
  /// Where a signature has the keys that it takes.
  DictionaryAttr ImportedSignature::*tensors;
};

/// The value of such an option, as it applies to one signature.
struct Use {
  std::string text;
  /// Of the tensor; empty if the signature has none for it.
  StringRef key;
  /// Whether it was given for this signature alone.
  bool isOwn = false;
};
} // namespace

static const Flag feedFlag = {"--feed", &CodeOptions::feeds,
                              &ImportedSignature::inputs};
static const Flag constFlag = {"--const", &CodeOptions::constants,
                               &ImportedSignature::inputs};
static const Flag fetchFlag = {"--fetch", &CodeOptions::fetches,
                               &ImportedSignature::outputs};

static StringRef getTensorName(StringRef text) { return text.split('=').first; }

/// The key among `tensors` that `name` is, or whose tensor it names. Empty if
/// there is none.
static StringRef findKey(DictionaryAttr tensors, StringRef name) {
  if (std::optional<NamedAttribute> tensor = tensors.getNamed(name))
    return tensor->getName();
  TensorName wanted = TensorName::parse(name);
  for (NamedAttribute tensor : tensors) {
    auto info = cast<DictionaryAttr>(tensor.getValue());
    TensorName own = TensorName::parse(info.getAs<StringAttr>("name"));
    if (own.node == wanted.node && own.output == wanted.output)
      return tensor.getName();
  }
  return {};
}

static bool hasFixedShape(const ImportedSignature &signature, StringRef key) {
  auto shape =
      signature.inputs.getAs<DictionaryAttr>(key).getAs<graph::ShapeAttr>(
          "shape");
  return shape && shape.getDims() &&
         !llvm::is_contained(shape.getDims().asArrayRef(), -1);
}

/// What `text` means to each of `signatures`.
static SmallVector<std::optional<Use>>
findUses(const Flag &flag, StringRef text,
         ArrayRef<ImportedSignature> signatures) {
  SmallVector<std::optional<Use>> uses(signatures.size());
  for (auto [signature, use] : llvm::zip_equal(signatures, uses))
    if (StringRef key = findKey(signature.*flag.tensors, getTensorName(text));
        !key.empty())
      use = {text.str(), key};
  if (llvm::any_of(uses, std::mem_fn(&std::optional<Use>::has_value)))
    return uses;
  for (auto [signature, use] : llvm::zip_equal(signatures, uses))
    if (StringRef rest = text; rest.consume_front(signature.key + ":"))
      use = {rest.str(), findKey(signature.*flag.tensors, getTensorName(rest)),
             /*isOwn=*/true};
  return uses;
}

/// A prompt of any length and a single token may have the same key. The shape
/// is then meant for the signatures that leave something open.
static void dropNeedlessShapes(MutableArrayRef<std::optional<Use>> uses,
                               ArrayRef<ImportedSignature> signatures) {
  SmallVector<Use *> fixed;
  bool isNeeded = false;
  for (auto [signature, use] : llvm::zip_equal(signatures, uses)) {
    if (!use || use->isOwn)
      continue;
    if (hasFixedShape(signature, use->key))
      fixed.push_back(&*use);
    else
      isNeeded = true;
  }
  if (isNeeded)
    for (Use *use : fixed)
      use->text = getTensorName(use->text).str();
}

static Error refuseName(const Flag &flag, StringRef text,
                        ArrayRef<ImportedSignature> signatures) {
  llvm::SetVector<StringRef> keys;
  for (const ImportedSignature &signature : signatures)
    for (NamedAttribute tensor : signature.*flag.tensors)
      keys.insert(tensor.getName());
  std::string known =
      keys.empty() ? "" : " (they have '" + llvm::join(keys, "', '") + "')";
  return refusal(
      flag.name + ": none of the signatures has the key '" +
      getTensorName(text) + "'" + known +
      "; if it is a node, say which signature it is for, as in " + flag.name +
      " " + graph::quoteForShell((signatures.front().key + ":" + text).str()));
}

using Uses = SmallVector<Use>;

/// For each signature, the values of `flag` that apply to it.
static Expected<SmallVector<Uses>>
distribute(const Flag &flag, const Options &options,
           ArrayRef<ImportedSignature> signatures) {
  SmallVector<Uses> all(signatures.size());
  for (const std::string &text : options.*flag.values) {
    SmallVector<std::optional<Use>> uses = findUses(flag, text, signatures);
    if (llvm::none_of(uses, std::mem_fn(&std::optional<Use>::has_value))) {
      // Fixing a node does no harm to a signature that does not need it.
      if (&flag != &constFlag)
        return refuseName(flag, text, signatures);
      llvm::fill(uses, Use{text, {}});
    }
    if (&flag == &feedFlag)
      dropNeedlessShapes(uses, signatures);
    for (auto [own, use] : llvm::zip_equal(all, uses))
      if (use)
        own.push_back(std::move(*use));
  }
  return all;
}

/// Removes the values for all signatures that one of `own` overrules.
static void dropOverruled(Uses &uses, ArrayRef<Use> own) {
  llvm::erase_if(uses, [&](const Use &use) {
    return !use.isOwn && llvm::any_of(own, [&](const Use &other) {
      return other.isOwn && (use.key.empty() ? getTensorName(use.text) ==
                                                   getTensorName(other.text)
                                             : use.key == other.key);
    });
  });
}

/// A feed that was meant for another signature must not take away the inputs
/// that no option names.
static void addOtherInputs(Uses &feeds, ArrayRef<Use> given,
                           const ImportedSignature &signature) {
  if (feeds.empty())
    return;
  for (NamedAttribute input : signature.inputs)
    if (StringRef key = input.getName();
        std::ranges::find(given, key, &Use::key) == given.end())
      feeds.push_back({key.str(), key});
}

static std::vector<std::string> getTexts(ArrayRef<Use> uses) {
  auto texts = llvm::map_range(uses, std::mem_fn(&Use::text));
  return {texts.begin(), texts.end()};
}

Expected<std::vector<Options>>
xlac::distributeOptions(const Options &options,
                        ArrayRef<ImportedSignature> signatures) {
  SmallVector<Uses> feeds, constants, fetches;
  if (Error error = distribute(feedFlag, options, signatures).moveInto(feeds))
    return error;
  if (Error error =
          distribute(constFlag, options, signatures).moveInto(constants))
    return error;
  if (Error error =
          distribute(fetchFlag, options, signatures).moveInto(fetches))
    return error;

  std::vector<Options> all;
  for (auto [index, signature] : llvm::enumerate(signatures)) {
    // The default would be the ends of the whole graph, whoever they belong to.
    if (signature.outputs.empty() && fetches[index].empty())
      return refusal("the signature '" + signature.key +
                     "' has no outputs, so nothing says which nodes it runs; "
                     "export it with an output");
    Uses inputs = feeds[index];
    inputs.append(constants[index]);
    dropOverruled(feeds[index], inputs);
    dropOverruled(constants[index], inputs);
    addOtherInputs(feeds[index], inputs, signature);

    Options &own = all.emplace_back(options);
    own.signature = signature.key;
    own.feeds = getTexts(feeds[index]);
    own.constants = getTexts(constants[index]);
    own.fetches = getTexts(fetches[index]);
  }
  return all;
}
