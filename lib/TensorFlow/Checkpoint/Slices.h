//===- Slices.h - Parts of the tensors in a checkpoint --------------------===//

#ifndef XLAC_LIB_TENSORFLOW_CHECKPOINT_SLICES_H
#define XLAC_LIB_TENSORFLOW_CHECKPOINT_SLICES_H

#include "SavedModel.pb.h"
#include "xlac/Support/Tensor.h"

#include "llvm/ADT/BitVector.h"

namespace xlac {

/// A box within a tensor.
struct Slice {
  Shape starts;
  Shape sizes;

  /// Nothing if `slice` does not lie within `shape`.
  static std::optional<Slice> get(const proto::TensorSliceProto &slice,
                                  ArrayRef<int64_t> shape);

  /// The same for a restore op's text: the whole shape, then `start,size` or
  /// `-` for each dimension, as in `4 3 0,2:-`. No text is the whole tensor.
  static std::optional<Slice> parse(StringRef text, ArrayRef<int64_t> shape);

  Slice intersect(const Slice &other) const;
};

/// The key under which a checkpoint stores `slice` of the tensor `key`.
std::string getSliceKey(StringRef key, const proto::TensorSliceProto &slice);

/// Copies what two slices of one tensor have in common, and marks in `written`
/// the elements of `target` that it sets.
void copyOverlap(const Tensor &source, const Slice &sourceSlice, Tensor &target,
                 const Slice &targetSlice, llvm::BitVector &written);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_CHECKPOINT_SLICES_H
