//===- Product.h - One product on weights of i8 ---------------------------===//

#ifndef XLAC_PASSES_NARROW_PRODUCT_H
#define XLAC_PASSES_NARROW_PRODUCT_H

#include "Encoding.h"
#include "Rounding.h"

namespace xlac::narrow {

/// A dot or convolution of f32 whose weights are to become bytes.
class Product {
public:
  /// How the left operand reaches the multiplication.
  enum class Kind : uint8_t { Floats, KnownRange, RangeOfRun };

  /// A product of floats. `weights` has the elements of its right operand, from
  /// a constant at `origin`.
  Product(mlir::Operation *op, const Tensor &weights, mlir::Location origin);

  /// Makes it a product of bytes, if that is faster and right enough. Only if
  /// it `ownsWeights` may it scale them. A run can find the range of an image
  /// only if that is whole, without the padding of a size.
  void chooseKind(bool ownsWeights, bool areImagesWhole);
  Kind getKind() const { return kind; }

  /// Gives the rows of its weights equal magnitudes, if some are so small that
  /// rounding would lose them, or if it `must`. The left operand makes up for
  /// that. All readers of the weights must do it, and none may have a known
  /// range.
  void balanceRows(bool must);

  /// The weights to round, with the shares of the left operand's channels.
  Tensor getScaledWeights() const;

  /// The norm of the errors that `codes` of those would add to the result, over
  /// that of its deviations. Zero unless samples have shown its input.
  double predictError(const Codes &codes) const;

  /// Builds the result from `stored`, which holds `codes` times their factors,
  /// and perhaps more rows of zeros in each run.
  mlir::Value build(core::CoreBuilder &b, mlir::Value stored,
                    const Codes &codes, Encoder &encoder) const;

  mlir::Operation *getOp() const { return op; }
  int64_t getGroups() const;
  ArrayRef<int64_t> getWeightsShape() const { return weights.getShape(); }

private:
  template <typename Visit>
  void forEachWeight(Visit visit) const;
  double getShare(int64_t channel) const;
  mlir::Value perChannel(core::CoreBuilder &b, ArrayRef<double> values,
                         mlir::Value like) const;
  mlir::Value getScaledInput(core::CoreBuilder &b) const;
  double predictError(const Coding &candidate) const;
  mlir::Value multiplyBytes(core::CoreBuilder &b, mlir::Value lhs,
                            mlir::Value stored) const;
  mlir::Value buildWithKnownRange(core::CoreBuilder &b, mlir::Value stored,
                                  const Codes &codes, Encoder &encoder) const;
  mlir::Value buildWithRangeOfRun(core::CoreBuilder &b, mlir::Value stored,
                                  const Codes &codes) const;

  mlir::Operation *op;
  Tensor weights;
  mlir::Location origin;
  /// Empty unless samples have shown its input, and could be summed up.
  Statistics statistics;
  bool isObserved = false;
  Kind kind = Kind::Floats;
  /// For a known range, with its coarsest step.
  Coding coding;
  double step = 1;
  /// For each channel of the left operand, what it is divided by and its
  /// weights are multiplied by. Empty if those are all 1.
  SmallVector<double> shares;
};

/// The error that one layer may add, as a part of its signal. Products of
/// trained networks mostly add a fifth to a half of this.
inline constexpr double maxLayerError = 0.05;

} // namespace xlac::narrow

#endif // XLAC_PASSES_NARROW_PRODUCT_H
