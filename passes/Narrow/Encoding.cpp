//===- Encoding.cpp - Ops that turn activations into bytes ----------------===//

#include "Encoding.h"

#include "xlac/Passes/Simplify/Matching.h"

#include "mlir/IR/PatternMatch.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::narrow;
using namespace xlac::simplify;

/// How many ops the encoding of a tensor looks back over.
static constexpr int maxOps = 12;

/// A residual connection carries its errors through the whole network, so it
/// takes only codes that are this close.
static constexpr double maxResidualError = 0.04;

/// Rounds `x` to the nearest code from `least` to `most`. Beside 2^23, the last
/// bit of an f32 is worth one, so its low byte is the code.
static Value roundToCodes(CoreBuilder &b, Value x, double least = 0,
                          double most = UINT8_MAX) {
  x = b.min(b.max(x, b.splatLike(x, least)), b.splatLike(x, most));
  x = b.add(x, b.splatLike(x, 0x1p23));
  return b.convert(b.bitcast(x, DType::I32), DType::U8);
}

//===----------------------------------------------------------------------===//
// Ranges found at run time
//===----------------------------------------------------------------------===//

ScaledCodes ScaledCodes::build(CoreBuilder &b, Value source, Value padded) {
  auto dims = llvm::to_vector(llvm::seq<int64_t>(1, getRank(source)));
  // In steps, which cannot overflow. The range holds zero, as padding needs.
  auto getEnd = [&](Combiner combiner, BinaryKind kind) {
    Value end = b.reduce(combiner, source, dims);
    return b.mul(b.binary(kind, end, b.splatLike(end, 0)),
                 b.splatLike(end, 1.0 / UINT8_MAX));
  };
  Value low = getEnd(Combiner::Min, BinaryKind::Min);
  Value width = b.sub(getEnd(Combiner::Max, BinaryKind::Max), low);
  Value steps = b.max(width, b.splatLike(low, 0x1p-120));
  Value inverses = b.div(b.splatLike(low, 1), steps);
  Value zeros = b.unary(
      UnaryKind::RoundEven,
      b.mul(b.mul(low, inverses), b.splatLike(low, -double{UINT8_MAX})));

  auto spread = [&](Value vector) {
    return b.broadcast(vector, getShape(padded), {0});
  };
  Value scaled = b.mul(padded, spread(inverses));
  return {roundToCodes(b, b.add(scaled, spread(zeros))), steps, zeros};
}

//===----------------------------------------------------------------------===//
// Known ranges
//===----------------------------------------------------------------------===//

namespace {
/// `x * scale + bias` for each channel.
struct Affine {
  SmallVector<double> scale, bias;
};

/// An op that adds or multiplies by a known number for each channel.
struct ChannelOp {
  Value input;
  BinaryKind kind;
  SmallVector<double> numbers;
};
} // namespace

/// The op that gives `value`, if that may change for the sake of its one
/// reader.
static Operation *getOwnProducer(Value value, int depth) {
  return depth < maxOps && getSoleUser(value) ? value.getDefiningOp() : nullptr;
}

static bool keepsChannels(Operation *op) {
  return getRank(op->getOperand(0)) > 0 &&
         getShape(op->getOperand(0)).back() ==
             getShape(op->getResult(0)).back();
}

static std::optional<ChannelOp> matchChannelOp(Operation *op) {
  auto binary = dyn_cast_if_present<BinaryOp>(op);
  if (!binary)
    return std::nullopt;
  BinaryKind kind = binary.getKind();
  bool commutes = kind == BinaryKind::Add || kind == BinaryKind::Mul;
  for (unsigned side : {1, 0}) {
    if (!commutes && (kind != BinaryKind::Sub || side == 0))
      break;
    if (auto numbers =
            getChannelValues(op->getOperand(side), getShape(binary).back()))
      return ChannelOp{op->getOperand(1 - side), kind, std::move(*numbers)};
  }
  return std::nullopt;
}

/// Whether `value` has a factor that can take in another one.
static bool hasFactor(Value value, int depth) {
  while (auto op = matchChannelOp(getOwnProducer(value, depth++))) {
    if (op->kind == BinaryKind::Mul)
      return true;
    value = op->input;
  }
  return false;
}

/// Builds `affine` of `value`, merged with the scales and biases that give
/// that.
static Value applyAffine(CoreBuilder &b, Value value, Affine affine,
                         int depth) {
  Operation *producer = getOwnProducer(value, depth);
  if (std::optional<ChannelOp> op = matchChannelOp(producer)) {
    for (auto [scale, bias, number] :
         llvm::zip_equal(affine.scale, affine.bias, op->numbers)) {
      if (op->kind == BinaryKind::Mul)
        scale *= number;
      else
        bias += (op->kind == BinaryKind::Add ? number : -number) * scale;
    }
    CoreBuilder merged(b.getBuilder(), b.getBuilder().getFusedLoc(
                                           {producer->getLoc(), b.getLoc()}));
    return applyAffine(merged, op->input, std::move(affine), depth + 1);
  }
  if (auto sum = dyn_cast_if_present<BinaryOp>(producer);
      sum && sum.getKind() == BinaryKind::Add &&
      hasFactor(sum.getLhs(), depth) && hasFactor(sum.getRhs(), depth)) {
    Value lhs = applyAffine(b, sum.getLhs(), affine, depth + 1);
    llvm::fill(affine.bias, 0);
    Value rhs = applyAffine(b, sum.getRhs(), affine, depth + 1);
    return CoreBuilder(b.getBuilder(), sum.getLoc()).add(lhs, rhs);
  }
  value = b.mul(value, broadcastChannels(b, affine.scale, value));
  if (llvm::count(affine.bias, 0) == std::ssize(affine.bias))
    return value;
  return b.add(value, broadcastChannels(b, affine.bias, value));
}

/// Builds the codes of `value` element by element. A relu before them costs
/// nothing, as the codes are clamped anyway.
static Value encodeElements(CoreBuilder &b, Value value, const Coding &coding,
                            int depth) {
  double least = 0, most = UINT8_MAX;
  while (auto op =
             dyn_cast_if_present<BinaryOp>(getOwnProducer(value, depth))) {
    std::optional<double> limit = getRealSplat(op.getRhs());
    bool isLower = op.getKind() == BinaryKind::Max;
    if (!limit || std::isnan(*limit) ||
        (!isLower && op.getKind() != BinaryKind::Min))
      break;
    auto codes = llvm::map_to_vector(coding.steps, [&](double step) {
      return std::clamp(std::rint(*limit / step) + coding.zero, least, most);
    });
    if (!llvm::all_equal(codes))
      break;
    (isLower ? least : most) = codes.front();
    value = op.getLhs();
    ++depth;
  }
  Affine affine = {
      llvm::map_to_vector(coding.steps, [](double step) { return 1 / step; }),
      SmallVector<double>(coding.steps.size(), coding.zero)};
  return roundToCodes(b, applyAffine(b, value, affine, depth), least, most);
}

/// Whether `op` gives the same codes from the codes of its first operand.
static bool worksOnCodes(Operation *op) {
  auto window = dyn_cast<WindowOp>(op);
  if (window)
    return window.getCombiner() != Combiner::Sum;
  if (isa<PadOp, MaskOp>(op))
    return keepsChannels(op) && isZero(op->getOperands().back());
  return isa<ReshapeOp, TrimOp>(op) && keepsChannels(op);
}

/// Builds the codes of `value` as early as possible, so that the ops on the way
/// move bytes.
static Value encode(CoreBuilder &b, Value value, const Coding &coding,
                    int depth = 0) {
  Operation *op = getOwnProducer(value, depth);
  if (Value input = skipPoolingGuard(op)) {
    // Nothing else may seem to read the input.
    Operation *test = op->getOperand(0).getDefiningOp();
    value.replaceAllUsesWith(input);
    op->erase();
    if (test->use_empty())
      test->erase();
    return encode(b, input, coding, depth);
  }
  auto concat = dyn_cast_if_present<ConcatOp>(op);
  if (!op || (!concat && !worksOnCodes(op)))
    return encodeElements(b, value, coding, depth);

  SmallVector<Value> operands(op->getOperands());
  if (concat) {
    ArrayRef<double> steps = coding.steps;
    for (Value &input : operands) {
      int64_t channels = getShape(input).back();
      Coding part = {SmallVector<double>(steps.take_front(channels)),
                     coding.zero};
      if (concat.getAxis() == getRank(value) - 1)
        steps = steps.drop_front(channels);
      input = encode(b, input, part, depth + 1);
    }
  } else {
    operands.front() = encode(b, operands.front(), coding, depth + 1);
    if (isa<PadOp, MaskOp>(op))
      operands.back() = b.splat(DType::U8, {}, coding.zero);
  }
  return recreate(b, op, operands, DType::U8, getShape(value));
}

/// Whether `value` can be computed in the kernel of a convolution.
static bool isEpilogueOfConv(Value value, int depth = 0) {
  Operation *op = value.getDefiningOp();
  if (!op || !isElementwise(op) || depth == maxOps)
    return isa_and_present<ConvOp>(op);
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    return getSoleUser(operand) && isEpilogueOfConv(operand, depth + 1);
  });
}

/// Has the other readers of the input of `codes` read those, so that only bytes
/// are stored. That costs them nothing if they are element-wise.
static void shareCodes(ConvertOp codes, const Coding &coding,
                       RewriterBase &rewriter) {
  Value value = codes.getInput();
  auto uses = llvm::filter_to_vector(
      llvm::make_pointer_range(value.getUses()),
      [&](OpOperand *use) { return use->getOwner() != codes; });
  if (coding.error > maxResidualError || !isEpilogueOfConv(value) ||
      !llvm::all_of(uses, [&](OpOperand *use) {
        Operation *op = use->getOwner();
        return isa<BinaryOp>(op) && op->getBlock() == codes->getBlock();
      }))
    return;
  for (OpOperand *use : uses) {
    OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPoint(use->getOwner());
    CoreBuilder b(rewriter, use->getOwner()->getLoc());
    Value number = b.convert(codes, DType::F32);
    if (coding.zero != 0)
      number = b.sub(number, b.splatLike(number, coding.zero));
    use->set(b.mul(number, broadcastChannels(b, coding.steps, number)));
  }
}

/// `value` before the reshapes that leave its channels alone.
static Value skipReshapesOfRows(Value value) {
  while (isa_and_present<ReshapeOp>(value.getDefiningOp()) &&
         keepsChannels(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

Value Encoder::getCodes(CoreBuilder &b, Value value, const Coding &coding) {
  Value source = skipReshapesOfRows(value);
  for (Operation *user : source.getUsers())
    if (auto entry = pending.find(user);
        entry != pending.end() && entry->second == coding)
      return b.reshape(user->getResult(0), getShape(value));

  OpBuilder beside = b.getBuilder();
  beside.setInsertionPointAfterValue(source);
  Value codes = CoreBuilder(beside, source.getLoc()).convert(source, DType::U8);
  pending[codes.getDefiningOp()] = coding;
  return b.reshape(codes, getShape(value));
}

void Encoder::finish(Operation *op, RewriterBase &rewriter) {
  auto entry = pending.find(op);
  if (entry == pending.end())
    return;
  shareCodes(cast<ConvertOp>(op), entry->second, rewriter);
  CoreBuilder b(rewriter, op->getLoc());
  rewriter.replaceOp(op, encode(b, op->getOperand(0), entry->second));
  pending.erase(entry);
}
