//===- KernelBuilder.h - Loops, indices and memory ------------------------===//
//
// What every emitter writes a kernel with. It produces the arith, vector and
// scf dialects, and addresses memory through LLVM pointers.
//
// A value is a scalar if it is the same in all lanes and a vector otherwise,
// and the helpers here take either. In registers a bool is i1, integers are
// signless, f16 and bf16 are their bits in an i16, and c64 is an i64.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_KERNELBUILDER_H
#define XLAC_BACKENDS_COMMON_KERNELBUILDER_H

#include "xlac/Analysis/Index.h"
#include "xlac/Support/DType.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"

namespace xlac {

using Values = SmallVector<mlir::Value>;

inline constexpr int64_t cacheLineBytes = 64;
inline constexpr int64_t pageBytes = 4096;

/// A dense array in memory.
struct Buffer {
  mlir::Value pointer;
  DType type;
  int64_t size;
  /// In bytes; 0 for that of an element.
  int64_t alignment = 0;
  /// Whether nothing writes to it while the kernel runs.
  bool isInvariant = false;
  /// Whether whole vectors are stored past the caches, where they are aligned.
  /// The kernel must then end with a fence. A load also fetches the next page,
  /// since the hardware's prefetcher stops at the end of one.
  bool isStreamed = false;
};

/// The number of lanes in `value`.
int64_t getWidth(mlir::Value value);

class KernelBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;
  using Type = mlir::Type;

  /// Offsets are computed in integers of `indexBits`. A target without vector
  /// units has no masked loads, so lanes that may be outside of a buffer are
  /// forced into it.
  KernelBuilder(mlir::Location loc, unsigned indexBits,
                bool vectorUnits = true);

  IndexSpace &getSpace() { return space; }
  bool hasVectorUnits() const { return vectorUnits; }

  /// Says that the target converts f16 by itself, and needs no library for it.
  void useF16Conversions() { f16Conversions = true; }
  bool hasF16Conversions() const { return f16Conversions; }

  /// Whether `value` was emitted where the insertion point can see it. Code is
  /// only ever added at the end of a block.
  bool isVisible(Value value) const;

  //===--------------------------------------------------------------------===//
  // Values
  //===--------------------------------------------------------------------===//

  Type getRegisterType(DType type);
  /// A scalar type for a width of 1, and a vector type otherwise.
  static Type withWidth(Type type, int64_t width);

  Value integer(Type type, int64_t value);
  Value real(Type type, double value);
  /// Repeats a scalar; a vector must already have `width`.
  Value splat(Value value, int64_t width);
  Value getLane(Value value, int64_t lane);
  /// The lanes [first, first + width) of `value`.
  Value getLanes(Value value, int64_t first, int64_t width);
  Value fromLanes(ArrayRef<Value> lanes);
  /// `value` in the first lanes, and the scalar `fill` in the rest.
  Value widen(Value value, int64_t width, Value fill);

  /// An op of two operands whose result has their type.
  template <typename Op>
  Value apply(Value lhs, Value rhs) {
    unify(lhs, rhs);
    return Op::create(*this, lhs, rhs);
  }
  template <typename Op>
  Value apply(Value lhs, int64_t rhs) {
    return apply<Op>(lhs, integer(lhs.getType(), rhs));
  }
  /// A cast to the element type `type`.
  template <typename Op>
  Value castTo(Value value, Type type) {
    return Op::create(*this, withWidth(type, getWidth(value)), value);
  }
  Value resizeInteger(Value value, Type type, bool isSigned);
  Value compare(mlir::arith::CmpIPredicate predicate, Value lhs, Value rhs);
  Value compare(mlir::arith::CmpIPredicate predicate, Value lhs, int64_t rhs);
  Value compare(mlir::arith::CmpFPredicate predicate, Value lhs, Value rhs);
  Value select(Value condition, Value onTrue, Value onFalse);

  /// Calls the C function `name`, declaring it if need be. `result` may be
  /// null.
  Value call(StringRef name, Type result, mlir::ValueRange arguments);

  //===--------------------------------------------------------------------===//
  // Indices
  //===--------------------------------------------------------------------===//

  Type getOffsetType() const { return offsetType; }

  /// An index for the integer `value`, which the caller knows to be in `range`.
  Index bind(Value value, Interval range);
  /// An index for `value` forced into `range`.
  Index clamp(Value value, Interval range);
  Index clamp(const Index &index, Interval range);
  Index min(const Index &lhs, const Index &rhs);
  Index max(const Index &lhs, const Index &rhs);
  /// These take indices that are not negative, and emit nothing where `rhs` is
  /// a constant. A divisor of zero counts as one.
  Index multiply(const Index &lhs, const Index &rhs);
  Index divide(const Index &lhs, const Index &rhs);
  Index divideUp(const Index &lhs, const Index &rhs);
  /// The position of `number` in a grid of `counts`, which it must be inside.
  Coordinates delinearize(Index number, ArrayRef<Index> counts);
  Value materialize(const Index &index);

  /// Whether `index` is in [0, size); null if it always is.
  Value isBelow(const Index &index, int64_t size);
  /// Whether `lhs` is less than `rhs`; null if it always is.
  Value isLess(const Index &lhs, const Index &rhs);
  /// The conjunction of two conditions, of which null ones are true.
  Value both(Value lhs, Value rhs);

  //===--------------------------------------------------------------------===//
  // Control flow
  //===--------------------------------------------------------------------===//

  /// Runs `body` for each index in [begin, end), carrying values along.
  Values loop(const Index &begin, const Index &end, ArrayRef<Value> initial,
              function_ref<Values(const Index &, ArrayRef<Value>)> body);
  void forEach(const Index &begin, const Index &end,
               function_ref<void(const Index &)> body);
  /// Replaces the values by `body` of them for as long as `condition` holds.
  Values loopWhile(ArrayRef<Value> initial,
                   function_ref<Value(ArrayRef<Value>)> condition,
                   function_ref<Values(ArrayRef<Value>)> body);
  /// A null condition is true.
  void ifThen(Value condition, function_ref<void()> body);
  /// The value of `usual` if all lanes of `condition` hold, else that of
  /// `rare`.
  Value ifAll(Value condition, Type type, function_ref<Value()> usual,
              function_ref<Value()> rare);
  Values ifAll(Value condition, mlir::TypeRange types,
               function_ref<Values()> usual, function_ref<Values()> rare);

  //===--------------------------------------------------------------------===//
  // Memory
  //===--------------------------------------------------------------------===//

  Value getAddress(const Buffer &buffer, const Index &offset);
  /// A lane whose offset is outside the buffer gets an arbitrary value.
  Value load(const Buffer &buffer, const Index &offset);
  /// Every lane's offset must be inside the buffer.
  void store(const Buffer &buffer, const Index &offset, Value value);

private:
  void unify(Value &lhs, Value &rhs);
  Value materializeAtom(unsigned number);
  Type getStorageType(DType type);
  unsigned getAlignment(const Buffer &buffer, const Index &offset,
                        int64_t width);
  Value loadStored(const Buffer &buffer, const Index &offset);
  /// The offset of each lane by itself.
  Coordinates splitLanes(const Index &offset);

  IndexSpace space;
  Type offsetType;
  bool vectorUnits, f16Conversions = false;
  std::map<Index, Value> materialized;
};

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_KERNELBUILDER_H
