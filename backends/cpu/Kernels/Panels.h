//===- Panels.h - The right operand of a contraction ----------------------===//

#ifndef XLAC_BACKENDS_CPU_KERNELS_PANELS_H
#define XLAC_BACKENDS_CPU_KERNELS_PANELS_H

#include "Skeleton.h"

#include "xlac/Analysis/BlockFactors.h"
#include "xlac/Backends/Cpu/MultiplyAdd.h"

namespace xlac::cpu {

/// The columns of the right operand that one register tile covers.
struct Panel {
  Index batch, group, number;
  /// Fewer than usual in the last panel.
  int64_t columns = 0;
};

/// Reads vectors of the right operand, from its panels if it has been packed
/// for this product, and applies the ops that widen or mask them. The depth is
/// counted in steps, each of getInterleave() elements.
class PanelReader {
public:
  PanelReader(Task &task, mlir::Value rhs, const ContractionShape &shape);

  /// The instruction that the panels are interleaved for, if they are.
  const std::optional<MultiplyAdd> &getMultiplyAdd() const {
    return multiplyAdd;
  }
  int64_t getInterleave() const {
    return multiplyAdd ? multiplyAdd->getInterleave() : 1;
  }

  /// The steps that share a factor, if the instruction applies those, so that
  /// read() gives the bare codes. Otherwise zero.
  int64_t getBlockSteps() const {
    return blocks ? blocks->blockRows / getInterleave() : 0;
  }
  /// The factors of those codes.
  mlir::Value readFactors(const Panel &panel, int64_t first, int64_t count,
                          const Index &step);

  /// The columns of the panels that tiles take, and the number of those.
  int64_t getWidth() const { return width; }
  int64_t getCount() const {
    return llvm::divideCeilSigned(shape.columns, width);
  }
  /// Whether even the last vector of a row can be read whole.
  bool isPadded() const { return unpack != nullptr; }
  /// The bytes that the whole operand takes in memory.
  int64_t getStoredBytes() const;

  /// The memory in which each of those panels is one run; or null.
  const Buffer *findRuns() const;
  /// Where `panel` starts in that, and the elements of each.
  Index getStart(const Panel &panel) const;
  int64_t getRunLength() const { return shape.depth * width; }

  /// `count` columns of `panel` from its column `first` on, in the type that
  /// the multiplication takes.
  mlir::Value read(const Panel &panel, int64_t first, int64_t count,
                   const Index &step);

  /// The same from column `first` of a group, for columns of one stored panel.
  mlir::Value readColumns(const Index &batch, const Index &group,
                          const Index &first, int64_t count, const Index &step);

private:
  int64_t chooseWidth() const;
  Index getOffset(const Index &batch, const Index &group, const Index &first,
                  const Index &lanes, const Index &step) const;
  mlir::Value decode(const Index &offset, const Index &storedOffset);

  Task &task;
  mlir::Value rhs;
  ContractionShape shape;
  /// Null if `rhs` is read like any other tensor.
  core::UnpackOp unpack;
  std::optional<MultiplyAdd> multiplyAdd;
  std::optional<BlockFactors> blocks;
  int64_t width = 0;
};

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_KERNELS_PANELS_H
