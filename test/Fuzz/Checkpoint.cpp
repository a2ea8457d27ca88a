//===- Checkpoint.cpp - Fuzzes the reader of checkpoints ------------------===//
//
// An input is an index, the word SHARD, and the content of every data file.
//
//===----------------------------------------------------------------------===//

#include "Support.h"

#include "../../lib/TensorFlow/Checkpoint/Checksum.h"
#include "xlac/TensorFlow/Checkpoint.h"

using namespace xlac;

/// In place of the library's, which no changed input would get past.
bool xlac::hasChecksum(StringRef bytes, uint32_t masked) { return true; }

Error fuzz::parse(StringRef data) {
  auto [index, shard] = data.split("SHARD");
  for (StringRef name : {"c.data-00000-of-00001", "c.data-00000-of-00002",
                         "c.data-00001-of-00002"})
    writeFile(name, shard);
  Expected<Checkpoint> checkpoint = Checkpoint::open(
      StringRef(writeFile("c.index", index)).rsplit('.').first);
  if (!checkpoint)
    return checkpoint.takeError();
  // The variables of the seeds.
  for (StringRef key : {"b", "long", "w", "shift/.ATTRIBUTES/VARIABLE_VALUE"})
    for (StringRef slice : {"", "3 2 1,2:-", "200 50,100"})
      llvm::consumeError(checkpoint->read(key, slice).takeError());
  return checkpoint->findInObjectGraph("first").takeError();
}
