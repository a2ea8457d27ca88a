//===- Text.cpp - Builds ops on strings -----------------------------------===//

#include "Text.h"

#include "Indexing.h"
#include "State/State.h"

#include "xlac/Dialect/Core/Text.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// An input may be longer than `--bound`, as long as no string made of it is.
/// Room for that in every token would grow with the square of the bound, so
/// it is given up to this much.
static constexpr uint64_t spareBytes = uint64_t{1} << 20;

Value legalize::makeStrings(Node &node, ArrayRef<StringRef> texts,
                            ArrayRef<int64_t> shape) {
  return node.constant(Tensor::copyOf(DType::String, shape, texts));
}

FailureOr<StringRef> legalize::evaluateString(Node &node, StringRef input) {
  Tensor value = XLAC_TRY(node.evaluateInput(input));
  return value.getElements<StringRef>().front();
}

static ArrayAttr getOptions(Builder &builder, const TextCall &call) {
  SmallVector<Attribute> options;
  for (const TextCall::Option &option : call.options) {
    if (const auto *text = std::get_if<StringRef>(&option))
      options.push_back(builder.getStringAttr(*text));
    else
      options.push_back(builder.getI64IntegerAttr(std::get<int64_t>(option)));
  }
  return options.empty() ? nullptr : builder.getArrayAttr(options);
}

LogicalResult legalize::checkOptions(Node &node, const TextCall &call) {
  if (Error error = TextFunction::find(call.function)
                        ->getTable(getOptions(node.getBuilder(), call))
                        .takeError())
    return node.refuse("cannot be compiled: {0}", toString(std::move(error)));
  return success();
}

static Value buildText(Node &node, const TextCall &call, const Dims &dims,
                       int64_t capacity) {
  const TextFunction &function = *TextFunction::find(call.function);
  Values inputs;
  for (auto [spec, given] :
       llvm::zip_equal(function.getInputs(), call.inputs)) {
    Value input = spec.rank ? given : node.resize(given, dims);
    // Where the strings affect each other, if only by the room that they take.
    if (spec.rank || function.kind != TextFunction::Reads)
      for (int64_t axis : llvm::seq(getRank(input)))
        input = node.mask(input, axis, node.splat(spec.type, {}, 0));
    inputs.push_back(input);
  }
  OpBuilder &builder = node.getBuilder();
  return core::TextOp::create(
      builder, node.getLoc(),
      getTensorType(builder.getContext(), function.result, dims.getBounds()),
      call.function, inputs, getOptions(builder, call), capacity);
}

static Dims getResultDims(Node &node, const TextCall &call,
                          const std::optional<Dims> &dims) {
  return dims ? node.resolve(*dims) : node.getDims(call.inputs.front());
}

Expr legalize::readText(Node &node, const TextCall &call,
                        const std::optional<Dims> &dims) {
  Dims shape = getResultDims(node, call, dims);
  return {node, node.resize(buildText(node, call, shape, 0), shape)};
}

FailureOr<Expr> legalize::writeText(Node &node, const TextCall &call,
                                    TextSize size,
                                    const std::optional<Dims> &dims) {
  Dims shape = getResultDims(node, call, dims);
  std::optional<int64_t> bound = node.findBound();
  uint64_t capacity = size.total;
  if (size.isAssumed) {
    if (!bound)
      return node.refuseUnbounded("the bytes of each string that it makes");
    capacity = std::min(
        llvm::SaturatingAdd(capacity, spareBytes),
        TextSize::each(getNumElements(shape.getBounds()), *bound).total);
    size.longest = std::min<uint64_t>(size.longest, *bound);
    size.total = std::min(size.total, capacity);
  }
  if (capacity > maxElements)
    return node.refuse("may make more than {0} bytes of text", maxElements);

  Value made = buildText(node, call, shape, static_cast<int64_t>(capacity));
  node.getState().madeText[made] = size;
  Expr text(node, node.resize(made, shape));
  if (size.isAssumed)
    node.checkAtRunTime(
        readText(node, {"is_lost", {text}}).apply(UnaryKind::Not),
        "the text is over its bound of " + Twine(*bound) +
            " bytes; compile the model with a greater --bound");
  return text;
}

FailureOr<Expr> legalize::formatIntegers(Expr integers) {
  constexpr uint64_t longest = 20;
  bool hasSign = isSigned(integers.getDType());
  Expr bits = integers.to(hasSign ? DType::I64 : DType::U64).to(DType::U64);
  return writeText(integers.getNode(),
                   {"format", {bits}, {hasSign ? 'd' : 'u', 0, -1, -1}},
                   TextSize::each(getNumElements(integers), longest));
}

FailureOr<Expr> legalize::joinRuns(Expr parts, Expr starts, Expr counts,
                                   Value separator,
                                   std::optional<int64_t> longestRun) {
  Node &node = parts.getNode();
  TextSize between = TextSize::of(node, separator);
  TextSize size =
      TextSize::of(node, parts).grow(1, getNumElements(parts), between.total);
  size.longest = std::min(
      size.total,
      TextSize::each(longestRun.value_or(getNumElements(parts)), size.longest)
          .total);
  size.isAssumed |= between.isAssumed;
  return writeText(
      node,
      {"join",
       {parts, starts.to(DType::I64), counts.to(DType::I64), separator}},
      size, starts.getDims());
}

FailureOr<Expr> legalize::joinLastAxes(Expr parts, int64_t axes,
                                       StringRef separator) {
  Node &node = parts.getNode();
  Dims kept = parts.getDims().dropBack(axes);
  Size count = parts.getDims().takeBack(axes).getCount();
  Expr rows = getPositions(node, kept.getCount(), 0);
  Expr counts = rows.splatSize(count);
  Expr flat(node, node.reshape(parts, kept.getCount() * count));
  Expr joined =
      XLAC_TRY(joinRuns(flat, rows * counts, counts,
                        makeString(node, separator), count.getBound()));
  return Expr(node, node.reshape(joined, kept));
}

FailureOr<Expr> legalize::joinStrings(Node &node, ArrayRef<Value> parts,
                                      StringRef separator) {
  Dims column = node.getDims(parts.front()).join(1);
  Values columns = llvm::map_to_vector(
      parts, [&](Value part) { return node.reshape(part, column); });
  return joinLastAxes({node, node.concat(columns, std::ssize(column) - 1)}, 1,
                      separator);
}
