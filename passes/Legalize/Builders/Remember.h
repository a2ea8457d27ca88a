//===- Remember.h - Results that outlive one legalization -----------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_REMEMBER_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_REMEMBER_H

#include "xlac/Support/LLVM.h"

#include "llvm/Support/xxhash.h"

#include <map>

namespace xlac::legalize {

/// `compute(words)`, which depends on nothing else. A graph is lowered anew for
/// each variant and signature, so a result for many words is kept.
template <auto compute>
auto remember(ArrayRef<uint64_t> words) {
  constexpr size_t fewWords = 4096;
  if (words.size() < fewWords)
    return compute(words);
  thread_local std::map<std::pair<uint64_t, uint64_t>, decltype(compute(words))>
      results;
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(
      ArrayRef(reinterpret_cast<const uint8_t *>(words.data()),
               words.size() * sizeof(uint64_t)));
  auto [result, isNew] = results.try_emplace({hash.low64, hash.high64});
  if (isNew)
    result->second = compute(words);
  return result->second;
}

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_REMEMBER_H
