//===- Binary.cpp - Functions of several elements -------------------------===//

#include "Builders/Elementary.h"
#include "Builders/Text.h"
#include "Sizes/SizeEvaluator.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// A formula of the two inputs, broadcast to one shape.
static Lowering formula(std::function<Expr(Expr, Expr)> function) {
  return [function = std::move(function)](Node &node) -> Outputs {
    Values inputs = XLAC_TRY(node.broadcastInputs());
    return function({node, inputs[0]}, {node, inputs[1]});
  };
}

/// For a BinaryKind or a Predicate.
static Lowering primitive(auto kind) {
  return formula([kind](Expr x, Expr y) { return x.apply(kind, y); });
}

/// What to check of an input that has been broadcast to `whole`. That is the
/// smaller input itself, unless a run may use none of it.
static Expr getUsedElements(Expr whole, size_t input) {
  Node &node = whole.getNode();
  return isAtMost(1, node.getCount(whole)) ? Expr(node, node.getInput(input))
                                           : whole;
}

/// A formula that divides, for which an integer divisor of zero is an error.
static Lowering division(Expr (*function)(Expr, Expr)) {
  return formula([function](Expr x, Expr y) {
    Node &node = x.getNode();
    if (isInteger(y.getDType()) && getNumElements(y) > 0)
      node.checkAtRunTime(getUsedElements(y, 1) != 0,
                          "integer division by zero");
    return function(x, y);
  });
}

static Expr buildTruncateDiv(Expr x, Expr y) {
  Expr quotient = x / y;
  if (!isFloat(x.getDType()))
    return quotient;
  return select(quotient < 0, ceil(quotient), floor(quotient));
}

/// Where a truncating division that left `remainder` has rounded up.
static Expr wasRoundedUp(Expr remainder, Expr y) {
  return (remainder != 0) & ((remainder < 0) != (y < 0));
}

/// For integers that follow from the sizes of the feeds, such as shapes, this
/// applies `function` to them as sizes. So the result keeps a formula.
static std::optional<Expr> divideSizes(Expr x, Expr y,
                                       Size (*function)(Size, Size)) {
  Node &node = x.getNode();
  if (!node.getLegalizer().getSizes().hasSizes() || !isSigned(x.getDType()) ||
      !node.isFixed(x) || !SizeEvaluator::isSmall(x))
    return std::nullopt;
  Dims results;
  for (auto [lhs, rhs] :
       llvm::zip_equal(node.evaluateSizes(x), node.evaluateSizes(y))) {
    if (lhs.dependsOnData() || rhs.dependsOnData() || !isAtMost(1, rhs) ||
        !fitsType(lhs.getRange(), x.getDType()) ||
        !fitsType(rhs.getRange(), x.getDType()))
      return std::nullopt;
    results.push_back(function(lhs, rhs));
  }
  return Expr(node,
              node.reshape(node.integers(x.getDType(), results), x.getDims()));
}

static Expr buildFloorDiv(Expr x, Expr y) {
  if (std::optional<Expr> sizes = divideSizes(x, y, floorDiv))
    return *sizes;
  Expr quotient = x / y;
  if (isFloat(x.getDType()))
    return floor(quotient);
  if (isUnsigned(x.getDType()))
    return quotient;
  return quotient - wasRoundedUp(x % y, y).to(x.getDType());
}

static Expr buildFloorMod(Expr x, Expr y) {
  if (std::optional<Expr> sizes = divideSizes(x, y, floorMod))
    return *sizes;
  Expr remainder = x % y;
  if (isUnsigned(x.getDType()))
    return remainder;
  return select(wasRoundedUp(remainder, y), remainder + y, remainder);
}

static Expr buildPow(Expr x, Expr y) {
  if (!isInteger(x.getDType()))
    return buildPower(x, y);
  if (getNumElements(x) == 0)
    return x;
  Node &node = x.getNode();
  Expr exponent(node, node.getInput(1));
  node.checkAtRunTime(getUsedElements(y, 1) >= 0,
                      "an integer is raised to a negative power");

  return buildIntegerPower(x, y, exponent);
}

static Expr buildSquaredDifference(Expr x, Expr y) {
  Expr difference = x - y;
  return conj(difference) * difference;
}

/// `value`, except for zero wherever `guard` is zero.
static Expr zeroWhereZero(Expr guard, Expr value) {
  return select(guard == 0, value.splat(0), value);
}

static bool canNeverBroadcast(const Dims &lhs, const Dims &rhs) {
  return llvm::any_of(
      llvm::zip(llvm::reverse(lhs), llvm::reverse(rhs)), [](auto sizes) {
        auto [a, b] = sizes;
        return !mayEqual(a, b) && !mayEqual(a, 1) && !mayEqual(b, 1);
      });
}

static Lowering equality(Predicate predicate) {
  return [predicate, compare = primitive(predicate)](Node &node) -> Outputs {
    if (!node.getBool("incompatible_shape_error") &&
        canNeverBroadcast(node.getDims(node.getInput(0)),
                          node.getDims(node.getInput(1))))
      return node.splat(DType::Bool, {}, predicate == Predicate::Ne);
    return compare(node);
  };
}

static Outputs lowerApproximateEqual(Node &node) {
  Expr x(node, node.getInput(0)), y(node, node.getInput(1));
  XLAC_TRY(node.checkSameShape({x, y}));
  return abs(x - y) <= node.getFloat("tolerance");
}

/// The condition covers all dimensions, the first, or none.
static Outputs lowerSelect(Node &node) {
  Value condition = node.getInput(0), onTrue = node.getInput(1),
        onFalse = node.getInput(2);
  XLAC_TRY(node.checkSameShape({onTrue, onFalse}));
  Dims shape = node.getDims(onTrue);
  int64_t rank = getRank(condition);
  if (!node.requireEqual(node.getDims(condition),
                         rank <= 1 ? shape.takeFront(rank) : shape))
    return node.refuse(
        "has the condition {0}, but needs a scalar, or the shape "
        "or first dimension of {1}",
        condition, onTrue);
  return node.select(node.broadcast(condition, shape, getSequence(rank)),
                     onTrue, onFalse);
}

static Outputs lowerSelectV2(Node &node) {
  Values inputs = XLAC_TRY(node.broadcastInputs());
  return node.select(inputs[0], inputs[1], inputs[2]);
}

static Outputs lowerClipByValue(Node &node) {
  for (Value bound : {node.getInput(1), node.getInput(2)})
    if (getRank(bound) != 0)
      XLAC_TRY(node.checkSameShape({node.getInput(0), bound}));
  Values inputs = XLAC_TRY(node.broadcastInputs());
  return node.max(node.min(inputs[0], inputs[2]), inputs[1]);
}

static Outputs lowerComplex(Node &node) {
  Values parts = XLAC_TRY(node.broadcastInputs());
  Value result = node.binary(BinaryKind::Complex, parts[0], parts[1]);
  XLAC_TRY(node.checkStatedType("Tout", node.getAttr("Tout"), result));
  return result;
}

static Outputs lowerAddN(Node &node) {
  ArrayRef<Value> inputs = node.getInputs("inputs");
  XLAC_TRY(node.checkSameShape(inputs));
  Value sum = inputs.front();
  for (Value input : inputs.drop_front())
    sum = node.add(sum, input);
  return sum;
}

static Outputs lowerBiasAdd(Node &node) {
  Value value = node.getInput(0), bias = node.getInput(1);
  int64_t axis =
      node.getString("data_format") == "NCHW" ? 1 : getRank(value) - 1;
  if (!node.requireEqual(node.getDim(value, axis), node.getCount(bias)))
    return node.refuse(
        "needs a bias for each of the {0} channels of {1}, but has {2}",
        node.getDims(value)[axis], value, bias);
  return node.add(value, node.broadcast(bias, node.getDims(value), axis));
}

/// Neighbouring floats of one sign have neighbouring bits.
static Expr buildNextAfter(Expr x, Expr y) {
  Node &node = x.getNode();
  DType type = x.getDType();
  Expr bits(node,
            node.bitcast(x, type == DType::F64 ? DType::I64 : DType::I32));
  Expr least(node, node.integerSplat(bits.getDType(), node.getDims(x),
                                     llvm::minIntN(8 * getByteWidth(type))));
  Expr next = select((y > x) == (x > 0), bits + 1, bits - 1);
  next = select(x == 0, select(y < 0, least + 1, bits.splat(1)), next);
  return select((x < y) | (x > y), {node, node.bitcast(next, type)},
                select(isNan(x), x, y));
}

static Outputs lowerCross(Node &node) {
  Value a = node.getInput(0), b = node.getInput(1);
  XLAC_TRY(node.checkSameShape({a, b}));
  if (!node.requireEqual(node.getDims(a).back(), 3))
    return node.refuse("needs a last dimension of 3, but has {0}", a);
  Value next = node.integers(DType::I32, {1, 2, 0}),
        previous = node.integers(DType::I32, {2, 0, 1});
  auto multiply = [&](Value first, Value second) {
    int64_t axis = getRank(a) - 1;
    return Expr(node, node.gather(a, first, axis)) *
           Expr(node, node.gather(b, second, axis));
  };
  return multiply(next, previous) - multiply(previous, next);
}

static Outputs lowerAdd(Node &node) {
  if (!isString(getDType(node.getInput(0))))
    return primitive(BinaryKind::Add)(node);
  return XLAC_TRY(joinStrings(node, XLAC_TRY(node.broadcastInputs()), ""));
}

void legalize::registerBinaryOps(OpRegistry &ops) {
  StringRef pair = "x: T, y: T";
  auto add = [&](StringRef names, StringRef types, Lowering lower) {
    ops.addSized(names, pair, "T: {" + types + "}", std::move(lower));
  };
  add("Add", "number string", lowerAdd);
  add("AddV2", "number", lowerAdd);
  add("Sub", "number", primitive(BinaryKind::Sub));
  add("Mul", "number", primitive(BinaryKind::Mul));
  add("Div RealDiv", "number", division([](Expr x, Expr y) { return x / y; }));
  add("TruncateDiv", "number", division(buildTruncateDiv));
  add("FloorDiv", "real", division(buildFloorDiv));
  add("Mod TruncateMod", "real",
      division([](Expr x, Expr y) { return x % y; }));
  add("FloorMod", "real", division(buildFloorMod));
  add("Pow", "signed float complex", formula(buildPow));
  add("Minimum", "real", primitive(BinaryKind::Min));
  add("Maximum", "real", primitive(BinaryKind::Max));
  add("Atan2", "float", primitive(BinaryKind::Atan2));
  add("NextAfter", "f32 f64", formula(buildNextAfter));
  add("SquaredDifference", "number", formula(buildSquaredDifference));
  ops.addSized("Complex", pair, "T: {f32 f64}, Tout?: {complex}", lowerComplex);

  add("DivNoNan", "float complex",
      formula([](Expr x, Expr y) { return zeroWhereZero(y, x / y); }));
  add("MulNoNan", "float complex",
      formula([](Expr x, Expr y) { return zeroWhereZero(y, x * y); }));
  add("Xdivy", "float complex",
      formula([](Expr x, Expr y) { return zeroWhereZero(x, x / y); }));
  add("Xlogy", "float complex",
      formula([](Expr x, Expr y) { return zeroWhereZero(x, x * log(y)); }));
  add("Xlog1py", "float complex", formula([](Expr x, Expr y) {
        return zeroWhereZero(x, x * buildLog1p(y));
      }));

  add("BitwiseAnd", "int", primitive(BinaryKind::And));
  add("BitwiseOr", "int", primitive(BinaryKind::Or));
  add("BitwiseXor", "int", primitive(BinaryKind::Xor));
  add("LeftShift", "int", primitive(BinaryKind::ShiftLeft));
  add("RightShift", "int", primitive(BinaryKind::ShiftRight));
  ops.addSized("LogicalAnd", "x: {bool}, y: {bool}", "",
               primitive(BinaryKind::And));
  ops.addSized("LogicalOr", "x: {bool}, y: {bool}", "",
               primitive(BinaryKind::Or));

  add("Less", "real", primitive(Predicate::Lt));
  add("LessEqual", "real", primitive(Predicate::Le));
  add("Greater", "real", primitive(Predicate::Gt));
  add("GreaterEqual", "real", primitive(Predicate::Ge));
  StringRef equalityAttrs =
      "T: {any string}, incompatible_shape_error: bool = true";
  ops.addSized("Equal", pair, equalityAttrs, equality(Predicate::Eq));
  ops.addSized("NotEqual", pair, equalityAttrs, equality(Predicate::Ne));
  ops.addSized("ApproximateEqual", pair,
               "T: {float}, tolerance: float = 0.00001", lowerApproximateEqual);

  ops.addSized("Select", "condition: {bool}, t: T, e: T", "T: {any string}",
               lowerSelect);
  ops.addSized("SelectV2", "condition: {bool}, t: T, e: T", "T: {any string}",
               lowerSelectV2);
  ops.addSized("ClipByValue", "t: T, clip_value_min: T, clip_value_max: T",
               "T: {real}", lowerClipByValue);
  ops.addSized("Cross", "a: T[1+], b: T[1+]", "T: {real}", lowerCross);
  ops.addSized("AddN", "inputs: T...", "T: {number}, N: count", lowerAddN);
  ops.addSized("AccumulateNV2", "inputs: T...",
               "T: {number}, N: count, shape?: shape", lowerAddN);
  ops.addSized("BiasAdd BiasAddV1", "value: T[2+], bias: T[1]",
               "T: {number}, data_format: (NHWC NCHW) = NHWC", lowerBiasAdd);
}
