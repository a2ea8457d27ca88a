//===- Normalization.cpp - Softmax and other normalisations ---------------===//

#include "Builders/Indexing.h"
#include "Builders/Spatial.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Expr reduceRows(Combiner combiner, Expr x) {
  return {x.getNode(), x.getNode().reduce(combiner, x, getRank(x) - 1)};
}

static Expr spreadOverRows(Expr perRow, Expr like) {
  return broadcastAlong(like.getNode(), perRow, like.getDims(),
                        getRank(like) - 1);
}

/// Shifts each row so that exp() cannot overflow on it.
static Expr subtractRowMax(Expr x) {
  return x - spreadOverRows(reduceRows(Combiner::Max, x), x);
}

static Outputs lowerSoftmax(Node &node) {
  Expr logits(node, node.getInput(0));
  Expr powers = exp(subtractRowMax(logits.widen()));
  Expr scale = 1 / reduceRows(Combiner::Sum, powers);
  return (powers * spreadOverRows(scale, powers)).to(logits.getDType());
}

static Outputs lowerLogSoftmax(Node &node) {
  Expr logits(node, node.getInput(0));
  Expr shifted = subtractRowMax(logits.widen());
  Expr total = log(reduceRows(Combiner::Sum, exp(shifted)));
  return (shifted - spreadOverRows(total, shifted)).to(logits.getDType());
}

/// The loss of each row, and its gradient. `weigh` applies the labels to the
/// negative logarithms of the probabilities.
static Values buildCrossEntropy(Expr shifted, Expr labels,
                                llvm::function_ref<Expr(Expr)> weigh) {
  DType type = getDType(shifted.getNode().getInput(0));
  Expr powers = exp(shifted), total = reduceRows(Combiner::Sum, powers);
  Expr loss = reduceRows(Combiner::Sum,
                         weigh(spreadOverRows(log(total), shifted) - shifted));
  Expr gradient = powers / spreadOverRows(total, powers) - labels;
  return {loss.to(type), gradient.to(type)};
}

static Outputs lowerCrossEntropy(Node &node) {
  Values inputs = XLAC_TRY(node.broadcastInputs());
  if (getRank(inputs[0]) != 2)
    return node.refuse("needs features and labels that broadcast to a matrix, "
                       "but has {0} and {1}",
                       node.getInput(0), node.getInput(1));
  Expr shifted = subtractRowMax(Expr(node, inputs[0]).widen());
  Expr labels = Expr(node, inputs[1]).widen();
  return buildCrossEntropy(shifted, labels,
                           [&](Expr surprise) { return labels * surprise; });
}

static Outputs lowerSparseCrossEntropy(Node &node) {
  Expr logits(node, node.getInput(0)), labels(node, node.getInput(1));
  Size classes = node.getDim(logits, 1);
  if (!node.requireEqual(node.getDim(logits, 0), node.getCount(labels)) ||
      !node.requireAtMost(1, classes))
    return node.refuse("needs at least one class, and a label for each row of "
                       "{0}, but has {1}",
                       logits, labels);
  node.checkAtRunTime(isInRange(labels, classes),
                      "a label is not in [0, " + classes.format() + ")");
  Expr shifted = subtractRowMax(logits.widen());
  Expr isLabel =
      spreadOverRows(labels, logits) ==
      Expr(node, node.iota(labels.getDType(), node.getDims(logits), 1));
  // A product would make NaN of another class's logit of negative infinity.
  return buildCrossEntropy(
      shifted, isLabel.to(shifted.getDType()), [&](Expr surprise) {
        return select(isLabel, surprise, surprise.splat(0));
      });
}

namespace {
/// The input of a batch norm in its compute type, and its dimensions.
struct Batch {
  Expr x;
  int64_t channelAxis;
  Shape otherAxes;

  Expr getPerChannel(StringRef name) const {
    return Expr(x.getNode(), x.getNode().getInput(name)).to(x.getDType());
  }
  Expr spread(Expr perChannel) const {
    return broadcastAlong(x.getNode(), perChannel, x.getDims(), otherAxes);
  }
  Expr sum(Expr values) const {
    return {x.getNode(), x.getNode().reduce(Combiner::Sum, values, otherAxes)};
  }
  /// How many elements each channel has.
  Expr getCount() const {
    Node &node = x.getNode();
    Dims shape = x.getDims();
    return {node, node.splatSize(x.getDType(), shape[channelAxis],
                                 shape.pick(otherAxes).getCount())};
  }
  /// What a centred element is multiplied by.
  Expr getFactor(Expr variance) const {
    return rsqrt(variance + x.getNode().getFloat("epsilon")) *
           getPerChannel("scale");
  }
  /// The mean is subtracted first, since scaling would round away the digits
  /// in which an element differs from a large mean.
  Expr normalize(Expr centered, Expr variance) const {
    return centered * spread(getFactor(variance)) +
           spread(getPerChannel("offset"));
  }
};
} // namespace

/// The result, the running mean and variance, and those that it was computed
/// with.
static Values normalizeByGivenStatistics(const Batch &batch) {
  Expr mean = batch.getPerChannel("mean"),
       variance = batch.getPerChannel("variance");
  Expr y = batch.normalize(batch.x - batch.spread(mean), variance);
  return {y, mean, variance, mean, variance};
}

/// The same values in training mode.
static Values normalizeByOwnStatistics(const Batch &batch) {
  Node &node = batch.x.getNode();
  Expr count = batch.getCount();
  Expr mean = batch.sum(batch.x) / count;
  Expr centered = batch.x - batch.spread(mean);
  Expr variance = batch.sum(centered * centered) / count;
  Expr y = batch.normalize(centered, variance);

  double weight = node.getFloat("exponential_avg_factor");
  auto update = [&](StringRef running, Expr latest) {
    return weight == 1
               ? latest
               : batch.getPerChannel(running) * (1 - weight) + latest * weight;
  };
  Expr unbiased = variance * (count / max(count - 1, 1));
  return {y, update("mean", mean), update("variance", unbiased), mean,
          variance};
}

/// Checks that each input in `used` has an element for each channel.
static FailureOr<Batch> readBatch(Node &node, ArrayRef<StringRef> used,
                                  StringRef input = "x") {
  Value x = node.getInput(input);
  int64_t axis = isChannelsFirst(node) ? 1 : getRank(x) - 1;
  for (StringRef name : used)
    if (!node.requireEqual(node.getCount(node.getInput(name)),
                           node.getDim(x, axis)))
      return node.refuse(
          "needs a '{0}' for each of the {1} channels of {2}, but has {3}",
          name, node.getDims(x)[axis], x, node.getInput(name));
  return Batch{Expr(node, x).widen(), axis,
               core::inferReduceShape(getSequence(getRank(x)), axis)};
}

static FailureOr<Values> lowerBatchNorm(Node &node) {
  Value x = node.getInput(0);
  bool isTraining = node.getBool("is_training");
  SmallVector<StringRef> used = {"scale", "offset"};
  if (!isTraining || node.getFloat("exponential_avg_factor") != 1)
    used.append({"mean", "variance"});
  Batch batch = XLAC_TRY(readBatch(node, used));
  Values outputs = isTraining ? normalizeByOwnStatistics(batch)
                              : normalizeByGivenStatistics(batch);
  outputs[0] = node.convert(outputs[0], getDType(x));
  return outputs;
}

/// Its sixth output is scratch for the gradient, which the CPU does not use.
static Outputs lowerBatchNormV3(Node &node) {
  Values outputs = XLAC_TRY(lowerBatchNorm(node));
  outputs.push_back(node.splat(DType::F32, {}, 0));
  return outputs;
}

/// The gradients for the input, the scale and the offset, and two empty
/// outputs. In training mode the statistics depend on the input too.
static Outputs lowerBatchNormGrad(Node &node) {
  Value x = node.getInput("x");
  XLAC_TRY(node.checkSameShape({node.getInput(0), x}));
  Batch batch = XLAC_TRY(
      readBatch(node, {"scale", "reserve_space_1", "reserve_space_2"}));
  Expr dy = Expr(node, node.getInput(0)).widen();
  Expr variance = batch.getPerChannel("reserve_space_2");
  Expr inverse = rsqrt(variance + node.getFloat("epsilon"));
  Expr centered =
      batch.x - batch.spread(batch.getPerChannel("reserve_space_1"));
  Expr offsetGrad = batch.sum(dy),
       scaleGrad = batch.sum(dy * centered) * inverse;
  if (node.getBool("is_training")) {
    Expr count = batch.getCount();
    dy = dy - batch.spread(offsetGrad / count) -
         centered * batch.spread(scaleGrad * inverse / count);
  }
  Expr dx = dy * batch.spread(batch.getFactor(variance));
  Value empty = node.splat(DType::F32, {0}, 0);
  return Values{dx.to(getDType(x)), scaleGrad, offsetGrad, empty, empty};
}

/// The first batch norm, whose statistics are always given.
static Outputs lowerGlobalBatchNorm(Node &node) {
  bool isScaled = node.getBool("scale_after_normalization");
  SmallVector<StringRef> used = {"m", "v", "beta"};
  if (isScaled)
    used.push_back("gamma");
  Batch batch = XLAC_TRY(readBatch(node, used, "t"));
  Expr factor =
      rsqrt(batch.getPerChannel("v") + node.getFloat("variance_epsilon"));
  if (isScaled)
    factor = factor * batch.getPerChannel("gamma");
  Expr centered = batch.x - batch.spread(batch.getPerChannel("m"));
  Expr scaled = centered * batch.spread(factor);
  return (scaled + batch.spread(batch.getPerChannel("beta")))
      .to(getDType(node.getInput("t")));
}

/// The sum over the channels within `depth_radius` of each.
static FailureOr<Expr> sumNearbyChannels(Expr x) {
  Node &node = x.getNode();
  Dims shape = x.getDims();
  int64_t radius =
      std::min(node.getInt("depth_radius"), shape.back().getBound());
  if (radius < 0)
    return node.refuse("has the negative depth_radius {0}", radius);
  core::Sliding sliding = core::Sliding::plain(1);
  sliding.low[0] = sliding.high[0] = radius;
  Value rows = node.reshape(x, {shape.dropBack().getCount(), shape.back(), 1});
  return Expr(node, node.reshape(node.window(Combiner::Sum, rows,
                                             2 * radius + 1, sliding),
                                 shape));
}

static FailureOr<Expr> getLocalResponse(Expr x) {
  Node &node = x.getNode();
  return XLAC_TRY(sumNearbyChannels(x * x)) * node.getFloat("alpha") +
         node.getFloat("bias");
}

/// `base` to the power -beta. The usual exponents need only roots.
static Expr attenuate(Expr base) {
  double beta = base.getNode().getFloat("beta");
  if (beta == 0.5)
    return rsqrt(base);
  if (beta != 0.75)
    return pow(base, -beta);
  Expr root = rsqrt(base);
  return root * sqrt(root);
}

static Outputs lowerLocalResponseNorm(Node &node) {
  Expr input(node, node.getInput(0)), x = input.widen();
  Expr base = XLAC_TRY(getLocalResponse(x));
  return (x * attenuate(base)).to(input.getDType());
}

static Outputs lowerLocalResponseNormGrad(Node &node) {
  XLAC_TRY(node.checkSameShape(
      {node.getInput(0), node.getInput(1), node.getInput(2)}));
  auto read = [&](size_t index) {
    return Expr(node, node.getInput(index)).widen();
  };
  Expr dy = read(0), x = read(1), y = read(2),
       base = XLAC_TRY(getLocalResponse(x));
  double beta = node.getFloat("beta");
  Expr shared = XLAC_TRY(sumNearbyChannels(dy * y / base));
  return (dy * attenuate(base) - 2 * node.getFloat("alpha") * beta * x * shared)
      .to(getDType(node.getInput(0)));
}

void legalize::registerNormalizationOps(OpRegistry &ops) {
  ops.addSized("Softmax", "logits: T[1+]", "T: {float}", lowerSoftmax);
  ops.addSized("LogSoftmax", "logits: T[1+]", "T: {float}", lowerLogSoftmax);
  ops.addSized("SoftmaxCrossEntropyWithLogits", "features: T, labels: T",
               "T: {float}", lowerCrossEntropy);
  ops.addSized("SparseSoftmaxCrossEntropyWithLogits",
               "features: T[2], labels: Tlabels[1]",
               "T: {float}, Tlabels: {index}", lowerSparseCrossEntropy);

  StringRef inputs =
      "x: T[4-5], scale: U[1], offset: U[1], mean: U[1], variance: U[1]";
  StringRef attrs =
      "T: {f16 bf16 f32}, U: {f32}, epsilon: float = 0.0001, "
      "exponential_avg_factor: float = 1, is_training: bool = true, "
      "data_format: (NHWC NCHW NDHWC NCDHW) = NHWC";
  ops.addSized("FusedBatchNorm FusedBatchNormV2", inputs, attrs,
               lowerBatchNorm);
  ops.addSized("FusedBatchNormV3", inputs, attrs, lowerBatchNormV3);

  ops.addSized("BatchNormWithGlobalNormalization",
               "t: T[4], m: T[1], v: T[1], beta: T[1], gamma: T[1]",
               "T: {float}, variance_epsilon: float, "
               "scale_after_normalization: bool",
               lowerGlobalBatchNorm);

  inputs = "y_backprop: T[4-5], x: T[4-5], scale: U[1], reserve_space_1: U[1], "
           "reserve_space_2: U[1]";
  attrs = "T: {f16 bf16 f32}, U: {f32}, epsilon: float = 0.0001, is_training: "
          "bool = true, data_format: (NHWC NCHW NDHWC NCDHW) = NHWC";
  ops.addSized("FusedBatchNormGrad FusedBatchNormGradV2", inputs, attrs,
               lowerBatchNormGrad);
  ops.addSized("FusedBatchNormGradV3", inputs + ", reserve_space_3: U", attrs,
               lowerBatchNormGrad);

  attrs = "T: {f16 bf16 f32}, depth_radius: int = 5, bias: float = 1, alpha: "
          "float = 1, beta: float = 0.5";
  ops.addSized("LRN", "input: T[4]", attrs, lowerLocalResponseNorm);
  ops.addSized("LRNGrad",
               "input_grads: T[4], input_image: T[4], output_image: T[4]",
               attrs, lowerLocalResponseNormGrad);
}
