//===- Export.cpp - The files that jax.export writes ----------------------===//

#include "xlac/StableHlo/Export.h"

#include "Export_generated.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace xlac;
using namespace xlac::hlo;

/// The file has no signature of its own. It starts with the place of its root,
/// which follows that root's short table of fields, and it holds an artifact.
bool Export::matches(StringRef content) {
  constexpr uint32_t maxRootOffset = 1 << 10;
  return content.size() > sizeof(uint32_t) &&
         llvm::support::endian::read32le(content.data()) < maxRootOffset &&
         content.contains("StableHLO_v");
}

Expected<Export> Export::read(StringRef content) {
  if (content.size() >= FLATBUFFERS_MAX_BUFFER_SIZE)
    return refusal("it is over 2 GiB, which a file of jax.export cannot be");
  flatbuffers::Verifier verifier(content.bytes_begin(), content.size());
  if (!schema::VerifyExportedBuffer(verifier))
    return refusal("it is a file of jax.export that is damaged or cut short; "
                   "export the model again");
  const schema::Exported &root = *schema::GetExported(content.data());
  Export file = {llvm::toStringRef(ArrayRef(root.artifact()->data(),
                                            root.artifact()->size())),
                 {},
                 root.calling_convention()};
  for (const flatbuffers::String *platform : *root.platforms())
    file.platforms.emplace_back(platform->c_str(), platform->size());
  return file;
}
