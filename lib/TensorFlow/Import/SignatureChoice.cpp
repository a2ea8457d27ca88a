//===- SignatureChoice.cpp - What --signature chooses ---------------------===//

#include "SignatureChoice.h"

#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace xlac;

using Signatures = std::vector<ImportedSignature>;

static const ImportedSignature *lookUp(ArrayRef<ImportedSignature> signatures,
                                       StringRef key) {
  const auto *found =
      std::ranges::find(signatures, key, &ImportedSignature::key);
  return found == signatures.end() ? nullptr : found;
}

static Error refuseKey(ArrayRef<ImportedSignature> signatures, StringRef key) {
  if (signatures.empty())
    return refusal("it has no signatures; leave --signature out");
  auto keys = llvm::map_range(signatures, std::mem_fn(&ImportedSignature::key));
  return refusal("it has no signature '" + key +
                 "'; give --signature one of '" + llvm::join(keys, "', '") +
                 "'");
}

/// Removes the first key from `list`, but not the comma after it. A key may
/// itself hold commas and spaces, so the longest that fits is taken.
static const ImportedSignature *takeKey(ArrayRef<ImportedSignature> signatures,
                                        StringRef &list) {
  for (size_t end = list.size(); end != StringRef::npos;
       end = list.take_front(end).rfind(',')) {
    StringRef text = list.take_front(end);
    for (StringRef key : {text, text.trim()}) {
      if (const ImportedSignature *signature = lookUp(signatures, key)) {
        list = list.drop_front(end);
        return signature;
      }
    }
  }
  return nullptr;
}

static Expected<Signatures> parseList(ArrayRef<ImportedSignature> signatures,
                                      StringRef list) {
  Signatures chosen;
  do {
    const ImportedSignature *signature = takeKey(signatures, list);
    if (!signature)
      return refuseKey(signatures, list.split(',').first.trim());
    if (lookUp(chosen, signature->key))
      return refusal("--signature names '" + signature->key +
                     "' twice; drop one");
    chosen.push_back(*signature);
  } while (list.consume_front(","));
  return chosen;
}

Expected<Signatures>
xlac::chooseSignatures(ArrayRef<ImportedSignature> signatures,
                       const ImportOptions &options) {
  if (!options.signature.empty())
    return parseList(signatures, options.signature);
  StringRef usual = "serving_default";
  if (const ImportedSignature *signature = lookUp(signatures, usual))
    return Signatures{*signature};
  if (signatures.size() == 1)
    return signatures.vec();
  if (signatures.empty() || !options.needsSignature)
    return Signatures();
  return refuseKey(signatures, usual);
}
