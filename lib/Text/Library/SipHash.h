//===- SipHash.h - The hash of StringToHashBucketStrong -----------*- C -*-===//

#ifndef XLAC_LIB_TEXT_LIBRARY_SIPHASH_H
#define XLAC_LIB_TEXT_LIBRARY_SIPHASH_H

#include "Text.h"

/// SipHash-2-4.
uint64_t xlac_siphash(uint64_t key0, uint64_t key1, text input);

#endif // XLAC_LIB_TEXT_LIBRARY_SIPHASH_H
