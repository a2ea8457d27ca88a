//===- Node.h - What a lowering sees of its node --------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_LEGALIZER_NODE_H
#define XLAC_PASSES_LEGALIZE_LEGALIZER_NODE_H

#include "Legalizer.h"

#include "xlac/Dialect/Core/CoreBuilder.h"

#include "llvm/Support/FormatVariadic.h"

/// The value of a FailureOr, or nothing for a LogicalResult. If it is a
/// failure, returns that from the function around it.
#define XLAC_TRY(...)                                                          \
  ({                                                                           \
    auto tried = (__VA_ARGS__);                                                \
    if (::llvm::failed(tried))                                                 \
      return ::llvm::failure();                                                \
    ::xlac::legalize::detail::unwrap(tried);                                   \
  })

namespace xlac::legalize {

using core::BinaryKind;
using core::Combiner;
using core::Predicate;
using core::UnaryKind;
using mlir::Value;

namespace detail {
inline void unwrap(LogicalResult) {}
template <typename T>
T unwrap(FailureOr<T> &result) {
  return std::move(*result);
}

std::string toText(Value tensor);
std::string toText(DType type);
std::string toText(ArrayRef<int64_t> list);
inline std::string toText(StringRef text) { return text.str(); }
std::string toText(std::integral auto number) { return std::to_string(number); }
} // namespace detail

/// The type in which TensorFlow's kernels compute on elements of `type`.
inline DType getComputeType(DType type) {
  return isHalf(type) ? DType::F32 : type;
}

/// One node, and a builder of core ops at its location. The node has been
/// matched against its signature before a lowering sees it, so nothing that the
/// signature declares can fail to be read. Every failure has been reported.
class Node : public core::CoreBuilder {
public:
  Node(Legalizer &legalizer, graph::NodeOp op, const Signature &signature,
       Values inputs)
      : CoreBuilder(legalizer.getBuilder(), op.getLoc()), legalizer(legalizer),
        op(op), signature(signature), inputs(std::move(inputs)) {}

  Legalizer &getLegalizer() const { return legalizer; }
  State &getState() const { return legalizer.getState(); }
  graph::NodeOp getOp() const { return op; }

  /// Checks the inputs and attributes, and evaluates the `const` inputs.
  LogicalResult matchSignature();

  /// Reports an error that starts with the op's name. Tensors, element types
  /// and lists of integers may be arguments.
  template <typename... Arguments>
  LogicalResult refuse(const char *format,
                       const Arguments &...arguments) const {
    return report(llvm::formatv(format, detail::toText(arguments)...).str());
  }

  //===--- Inputs and attributes ------------------------------------------===//

  Value getInput(size_t index) const { return inputs[index]; }
  Value getInput(StringRef name) const { return getInputs(name).front(); }
  /// All tensors of a variadic input.
  ArrayRef<Value> getInputs(StringRef name) const;

  /// Whether `name` is an input, or an attribute that is set or has a default.
  bool has(StringRef name) const;

  // These two read an attribute or a `const` input, so that one lowering serves
  // both versions of an op such as MaxPool and MaxPoolV2.
  int64_t getInt(StringRef name) const { return getInts(name).front(); }
  Shape getInts(StringRef name) const;

  bool getBool(StringRef name) const;
  double getFloat(StringRef name) const;
  StringRef getString(StringRef name) const;
  /// For a type that no input has.
  DType getType(StringRef name) const;
  /// Null if an optional attribute is absent.
  mlir::Attribute getAttr(StringRef name) const;

  //===--- TensorFlow's rules ---------------------------------------------===//

  /// An axis in [-rank, rank), counted from the front.
  FailureOr<int64_t> resolveAxis(int64_t axis, int64_t rank) const;
  /// The same for several that must differ, in ascending order.
  FailureOr<Shape> resolveAxes(ArrayRef<int64_t> axes, int64_t rank) const;

  /// For sizes that come from the graph, before anything is computed from them.
  LogicalResult checkShape(ArrayRef<int64_t> shape) const;
  LogicalResult checkSameShape(ArrayRef<Value> tensors) const;
  /// Checks that a list has an entry for each dimension of `tensor`.
  LogicalResult checkPerDimension(StringRef name, ArrayRef<int64_t> list,
                                  Value tensor) const;
  /// Checks that `tensor` has the type that a type attribute states.
  LogicalResult checkStatedType(StringRef name, mlir::Attribute stated,
                                Value tensor) const;
  /// The same for a list of types, if the attribute is set.
  LogicalResult checkStatedTypes(StringRef name, ArrayRef<Value> tensors) const;

  /// The shape that NumPy broadcasts the two to; nothing if they do not fit.
  static std::optional<Shape> findBroadcastShape(ArrayRef<int64_t> lhs,
                                                 ArrayRef<int64_t> rhs);
  /// Broadcasts all inputs to one shape.
  FailureOr<Values> broadcastInputs();

  //===--- Building -------------------------------------------------------===//

  /// Nothing if `value` is not known at compile time.
  std::optional<Shape> tryEvaluateInts(Value value);
  /// The value of an input that must be known only in some cases.
  FailureOr<Tensor> evaluateInput(StringRef name);
  /// The same for any value, which a refusal calls `what`.
  FailureOr<Tensor> evaluate(Value value, const Twine &what);

  /// Fails the run unless all of `condition` holds. Left out if constants prove
  /// that it does.
  void checkAtRunTime(Value condition, const Twine &message);

  /// A scalar: the product of the sizes of `dims`. A lowering whose values
  /// depend on a size gets it here and nowhere else.
  Value getSize(Value tensor, ArrayRef<int64_t> dims, DType type);

  /// A constant vector of an integer type.
  Value integers(DType type, ArrayRef<int64_t> values);

  /// Converts to the compute type.
  Value widen(Value input) {
    return convert(input, getComputeType(getDType(input)));
  }

  /// A core.while of `count` iterations. `body` is called once, with a scalar
  /// i32 that counts from 0, and gives the next values, of the same types.
  FailureOr<Values>
  buildLoop(int64_t count, ArrayRef<Value> initial,
            llvm::function_ref<FailureOr<Values>(Value index,
                                                 ArrayRef<Value> current)>
                body);

  /// The scalar u64 in this node's counter, to which `amount` is then added.
  /// The counter starts at 0 and lives in the state. Not for use within the
  /// body of buildLoop().
  Value advanceCounter(int64_t amount);

  /// Lowers inline the function that an attribute's value refers to.
  FailureOr<Values> call(mlir::Attribute function, ArrayRef<Value> arguments);

private:
  LogicalResult report(const std::string &message) const;
  LogicalResult matchAttrs() const;
  LogicalResult matchInputCount() const;
  LogicalResult matchKind(const InputSpec &spec);
  LogicalResult matchInput(const InputSpec &spec);

  Legalizer &legalizer;
  mutable graph::NodeOp op;
  const Signature &signature;
  Values inputs;
  llvm::SmallDenseMap<StringRef, Tensor, 4> constants;
};

/// 0, 1, ... up to `count`.
inline Shape getSequence(int64_t count) {
  return llvm::to_vector<4>(llvm::seq(count));
}

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_LEGALIZER_NODE_H
