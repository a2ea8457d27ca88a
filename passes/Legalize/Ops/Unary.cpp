//===- Unary.cpp - Functions of one element, and activations --------------===//

#include "Unary.h"

#include "Builders/Elementary.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Lowering primitive(UnaryKind kind) {
  return [kind](Node &node) { return node.unary(kind, node.getInput(0)); };
}

/// A formula that takes a complex number to a real one, of the type `Tout`.
static Lowering realFormula(Expr (*function)(Expr)) {
  return [function](Node &node) -> Outputs {
    Expr result = function({node, node.getInput(0)});
    XLAC_TRY(node.checkStatedType("Tout", node.getAttr("Tout"), result));
    return result;
  };
}

static Expr buildRound(Expr x) {
  return isInteger(x.getDType()) ? x : x.apply(UnaryKind::RoundEven);
}

static Expr buildSign(Expr x) {
  if (isComplex(x.getDType())) {
    Expr length = abs(x);
    return select(length == 0, x, complex(real(x) / length, imag(x) / length));
  }
  // NaN stays, and either zero gives the positive one.
  return select(x > 0, x.splat(1), select(x < 0, x.splat(-1), abs(x)));
}

static Expr buildLeakyRelu(Expr x) {
  return leakyRelu(x, x.getNode().getFloat("alpha"));
}

static Expr buildSelu(Expr x) {
  return select(x < 0, expm1(x) * (seluScale * seluAlpha), x * seluScale);
}

void legalize::registerUnaryOps(OpRegistry &ops) {
  auto add = [&](StringRef names, StringRef types, Lowering lower) {
    ops.addSized(names, "x: T", "T: {" + types + "}", std::move(lower));
  };
  add("Abs", "real", primitive(UnaryKind::Abs));
  add("Neg", "number", primitive(UnaryKind::Neg));
  add("Sign", "signed float complex", formula(buildSign));
  add("Floor", "float", primitive(UnaryKind::Floor));
  add("Ceil", "float", primitive(UnaryKind::Ceil));
  add("Rint Round", "real", formula(buildRound));
  add("Square", "number", formula([](Expr x) { return x * x; }));
  add("Reciprocal Inv", "float complex", formula([](Expr x) { return 1 / x; }));
  add("Sqrt", "float complex", primitive(UnaryKind::Sqrt));
  add("Rsqrt", "float complex", primitive(UnaryKind::Rsqrt));
  add("Exp", "float complex", primitive(UnaryKind::Exp));
  add("Expm1", "float complex", formula(buildExpm1));
  add("Log", "float complex", primitive(UnaryKind::Log));
  add("Log1p", "float complex", formula(buildLog1p));
  add("Erf", "float", primitive(UnaryKind::Erf));
  add("Erfc", "float", primitive(UnaryKind::Erfc));

  add("Sin", "float complex", formula(buildSin));
  add("Cos", "float complex", formula(buildCos));
  add("Tan", "float complex", wideFormula(buildTan));
  add("Asin", "float complex", wideFormula(buildAsin));
  add("Acos", "float complex", wideFormula(buildAcos));
  add("Atan", "float complex", formula(buildAtan));
  add("Sinh", "float complex", wideFormula(buildSinh));
  add("Cosh", "float complex", wideFormula(buildCosh));
  add("Tanh", "float complex", primitive(UnaryKind::Tanh));
  add("Asinh", "float complex", wideFormula(buildAsinh));
  add("Acosh", "float complex", wideFormula(buildAcosh));
  add("Atanh", "float complex", wideFormula(buildAtanh));

  add("IsNan", "float", formula(isNan));
  add("IsInf", "float", formula([](Expr x) { return abs(x) == INFINITY; }));
  add("IsFinite", "float", formula(isFinite));
  ops.addSized("LogicalNot", "x: {bool}", "", primitive(UnaryKind::Not));
  add("Invert", "int", primitive(UnaryKind::Not));
  add("PopulationCount", "int", formula([](Expr x) {
        return x.apply(UnaryKind::PopCount).to(DType::U8);
      }));

  StringRef complexToReal = "T: {complex}, Tout?: {f32 f64}";
  ops.addSized("Real", "x: T", complexToReal, realFormula(real));
  ops.addSized("Imag", "x: T", complexToReal, realFormula(imag));
  ops.addSized("ComplexAbs", "x: T", complexToReal, realFormula(legalize::abs));
  ops.addSized("Angle", "x: T", complexToReal,
               realFormula([](Expr x) { return atan2(imag(x), real(x)); }));
  add("Conj", "complex", formula(legalize::conj));

  add("Sigmoid", "float complex", primitive(UnaryKind::Logistic));
  add("Relu", "real", formula(relu));
  add("Relu6", "real", formula(relu6));
  ops.addSized("LeakyRelu", "x: T", "T: {float}, alpha: float = 0.2",
               formula(buildLeakyRelu));
  add("Elu", "float", formula(elu));
  add("Selu", "float", wideFormula(buildSelu));
  add("Softplus", "float",
      wideFormula([](Expr x) { return max(x, 0) + log1p(exp(-abs(x))); }));
  add("Softsign", "float",
      wideFormula([](Expr x) { return x / (abs(x) + 1); }));
}
