//===- Checkpoint.h - Reading the values of variables ---------------------===//

#ifndef XLAC_TENSORFLOW_CHECKPOINT_H
#define XLAC_TENSORFLOW_CHECKPOINT_H

#include "xlac/Support/Tensor.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>
#include <string>
#include <vector>

namespace xlac {
namespace proto {
class BundleEntryProto;
} // namespace proto

/// A tensor of a checkpoint, or a slice of one, as RestoreV2 names it.
struct SavedTensor {
  StringRef key;
  StringRef slice;
};

/// TensorFlow's bundle of tensors: `PREFIX.index` and its data shards. A tensor
/// is read and checked only when it is asked for.
class Checkpoint {
public:
  /// Reads the index.
  static Expected<Checkpoint> open(StringRef prefix);

  /// The paths of the index and of those of its shards that exist.
  std::vector<std::string> getFiles() const;

  bool contains(StringRef key) const {
    return !key.empty() && entries.contains(key);
  }

  /// The error for a variable or table that is restored from the missing `key`.
  std::string describeLack(StringRef key) const;

  /// The key that the checkpoint's object graph gives to the one variable
  /// called `name`; empty if there is none.
  Expected<StringRef> findInObjectGraph(StringRef name);

  /// The tensor `key`, or the part of it that `slice` names in the manner of
  /// RestoreV2: `4 3 0,2:-`. Strings point into this checkpoint.
  Expected<Tensor> read(StringRef key, StringRef slice = {});

private:
  explicit Checkpoint(StringRef prefix) : prefix(prefix) {}

  std::string getShardPath(int32_t shard) const;
  Error refuseEntry(StringRef key, const Twine &problem) const;
  Expected<proto::BundleEntryProto> getEntry(StringRef key,
                                             StringRef storedKey) const;
  Expected<StringRef> getBytes(StringRef key,
                               const proto::BundleEntryProto &entry);
  Expected<Tensor> readStored(StringRef key, StringRef storedKey, DType type,
                              ArrayRef<int64_t> shape);
  Expected<Tensor> readStrings(StringRef key,
                               const proto::BundleEntryProto &entry,
                               ArrayRef<int64_t> shape);
  Error readObjectGraph();

  std::string prefix;
  int32_t shardCount = 0;
  std::map<std::string, std::string, std::less<>> entries;
  std::map<int32_t, std::unique_ptr<llvm::MemoryBuffer>> shards;
  /// The key is empty for a name that several variables have.
  std::optional<llvm::StringMap<std::string>> keysByName;
};

} // namespace xlac

#endif // XLAC_TENSORFLOW_CHECKPOINT_H
