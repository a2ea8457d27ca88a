//===- LinearAlgebra.cpp - StableHLO's and LAPACK's linear algebra --------===//
//
// On a CPU, JAX calls LAPACK. Results that are unique agree with it to
// rounding; an eigenvector or a singular vector may have the opposite sign.
//
//===----------------------------------------------------------------------===//

#include "Registrar.h"

#include "Builders/Elimination.h"
#include "Builders/Householder.h"
#include "Builders/Spectra.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// The input `a` as a batch of matrices.
struct Matrices {
  static FailureOr<Matrices> get(Node &node, bool areSquare);

  /// Another input, whose last `rank` dimensions are not of the batch.
  FailureOr<Expr> getOther(StringRef name, int64_t rank) const;
  /// Gives a result the batch of `a`, followed by `shape`.
  Value restore(Expr x, const Dims &shape) const {
    return x.getNode().reshape(x, batch.join(shape));
  }
  Value restore(Expr x) const { return restore(x, x.getDims().dropFront()); }
  /// LAPACK's status for each matrix, which is zero unless it has failed.
  Value getInfo(Expr hasFailed) const {
    return restore(hasFailed.to(DType::I32), {});
  }
  Value getSuccess() const { return all.getNode().splat(DType::I32, batch, 0); }

  Dims batch;
  Expr all;
  Size rows, columns;
};
} // namespace

FailureOr<Matrices> Matrices::get(Node &node, bool areSquare) {
  Value input = node.getInput("a");
  Dims shape = node.getDims(input).takeBack(2);
  if (areSquare && !node.requireEqual(shape[0], shape[1]))
    return node.refuse("needs square matrices, but has {0}", input);
  Dims batch = node.getDims(input).dropBack(2);
  return Matrices{batch, flattenBatch(node, input, batch),
                  node.resolve(shape[0]), node.resolve(shape[1])};
}

FailureOr<Expr> Matrices::getOther(StringRef name, int64_t rank) const {
  Node &node = all.getNode();
  Value input = node.getInput(name);
  Dims shape = node.getDims(input);
  if (getDType(input) != getDType(node.getInput("a")) ||
      !node.requireEqual(shape.dropBack(rank), batch))
    return node.refuse("needs the type and the batch of {0} in {1}",
                       node.getInput("a"), input);
  if (rank == 1)
    input = node.reshape(input, batch.join({1, shape.back()}));
  return flattenBatch(node, input, batch);
}

/// An option that is the flag `name`, or else LAPACK's letter in `letterName`.
static bool isChosen(Node &node, StringRef name, StringRef letterName,
                     char letter) {
  if (node.has(letterName))
    return node.getInt(letterName) == letter;
  auto flag = node.getOp().getAttrs().getAs<BoolAttr>(name);
  return flag ? flag.getValue() : node.getInt(name) != 0;
}

static bool isLower(Node &node) { return isChosen(node, "lower", "uplo", 'L'); }

static Expr transposeEach(Expr x) {
  return {x.getNode(), x.getNode().transpose(x, {0, 2, 1})};
}

static Expr negate(Expr condition) { return condition.apply(UnaryKind::Not); }

//===----------------------------------------------------------------------===//
// Triangular factors
//===----------------------------------------------------------------------===//

static Outputs lowerCholesky(Node &node) {
  Matrices a = XLAC_TRY(Matrices::get(node, /*areSquare=*/true));
  if (getNumElements(a.all) == 0)
    return Values{node.getInput("a"), a.getSuccess()};
  auto orient = [&](Expr x) { return isLower(node) ? x : getAdjoint(x); };
  Expr lower = XLAC_TRY(factorCholesky(orient(a.all))).lower;
  Expr hasFailed =
      reduceLines(Combiner::Max, isNan(lower), {rowAxis, columnAxis});
  return Values{a.restore(orient(lower).to(getDType(node.getInput("a")))),
                a.getInfo(hasFailed)};
}

/// Whether the node transposes its matrices, and whether it conjugates them.
static std::pair<bool, bool> getTransposition(Node &node) {
  if (node.has("transpose_a")) {
    StringRef kind = node.getString("transpose_a");
    return {kind != "NO_TRANSPOSE", kind == "ADJOINT"};
  }
  // An old JAX numbers LAPACK's letters.
  int64_t kind = node.getInt("trans_x");
  return {kind != 'N' && kind != 0, kind == 'C' || kind == 2};
}

/// Solves `a x = b`, or `x a = b`, which is the transpose of such a system.
static Outputs lowerTriangularSolve(Node &node) {
  Matrices a = XLAC_TRY(Matrices::get(node, /*areSquare=*/true));
  Expr matrices = a.all, x = XLAC_TRY(a.getOther("b", 2));
  bool isLeft = isChosen(node, "left_side", "side", 'L');
  if (!node.requireEqual(node.getDim(x, isLeft ? rowAxis : columnAxis), a.rows))
    return node.refuse("cannot solve with {0} for {1}", node.getInput("a"),
                       node.getInput("b"));
  if (getNumElements(x) == 0)
    return node.getInput("b");
  if (node.has("alpha"))
    for (Value factor : node.getInputs("alpha"))
      x = x * spread(Expr(node, factor).widen(), x);

  auto [transposes, conjugates] = getTransposition(node);
  if (conjugates)
    matrices = conj(matrices);
  bool flips = transposes == isLeft;
  if (flips)
    matrices = transposeEach(matrices);
  if (isChosen(node, "unit_diagonal", "diag", 'U'))
    matrices = select(getDepthBelowDiagonal(matrices) == 0, matrices.splat(1),
                      matrices);
  auto orient = [&](Expr rhs) { return isLeft ? rhs : transposeEach(rhs); };
  x = XLAC_TRY(solveTriangular(matrices, orient(x), isLower(node) != flips));
  return a.restore(orient(x).to(getDType(node.getInput("b"))));
}

/// LAPACK counts the rows from 1. JAX takes no singular matrix for a failure,
/// so the status need not tell of one.
static Outputs lowerLu(Node &node) {
  Matrices a = XLAC_TRY(Matrices::get(node, /*areSquare=*/false));
  Size steps = minimum(a.rows, a.columns);
  if (getNumElements(a.all) == 0)
    return Values{node.getInput("a"),
                  node.splat(DType::I32, a.batch.join(steps), 0),
                  a.getSuccess()};
  LuFactors factors = XLAC_TRY(factorLu(a.all, PivotSize::SumOfParts));
  return Values{a.restore(factors.packed), a.restore(factors.pivots + 1, steps),
                a.getSuccess()};
}

//===----------------------------------------------------------------------===//
// Orthogonal factors
//===----------------------------------------------------------------------===//

static Outputs lowerQr(Node &node) {
  Matrices a = XLAC_TRY(Matrices::get(node, /*areSquare=*/false));
  auto [packed, factors] = XLAC_TRY(QrFactors::compute(a.all)).getReflections();
  return Values{a.restore(packed), a.restore(factors, factors.getDims().back()),
                a.getSuccess()};
}

static Outputs lowerReflectionProduct(Node &node) {
  Matrices a = XLAC_TRY(Matrices::get(node, /*areSquare=*/false));
  Expr factors = XLAC_TRY(a.getOther("tau", 1));
  if (!node.requireAtMost(factors.getDims().back(), a.columns) ||
      !node.requireAtMost(a.columns, a.rows))
    return node.refuse("cannot take {0} for reflections of {1}",
                       node.getInput("tau"), node.getInput("a"));
  Expr q = XLAC_TRY(QrFactors::fromReflections(a.all, factors).getQ(a.columns));
  return Values{a.restore(q), a.getSuccess()};
}

static Outputs lowerEigen(Node &node) {
  Matrices a = XLAC_TRY(Matrices::get(node, /*areSquare=*/true));
  Expr depth = getDepthBelowDiagonal(a.all);
  Expr isGiven = isLower(node) ? depth >= 0 : depth <= 0;
  Expr x = select(isGiven, a.all, getAdjoint(a.all));
  EigenFactors factors = XLAC_TRY(factorSelfAdjoint(x, Vectors::Full));
  return Values{a.restore(*factors.vectors), a.restore(factors.values, a.rows),
                a.getInfo(negate(areFinite(x)))};
}

/// The first result is LAPACK's scratch. So are the vectors that are not asked
/// for.
static Outputs lowerSingular(Node &node) {
  Matrices a = XLAC_TRY(Matrices::get(node, /*areSquare=*/false));
  bool hasVectors = node.has("mode") ? node.getInt("mode") != 'N'
                                     : node.getInt("compute_uv") != 0;
  Vectors wanted = !hasVectors ? Vectors::None
                   : isChosen(node, "full_matrices", "mode", 'A')
                       ? Vectors::Full
                       : Vectors::Thin;
  SingularFactors factors = XLAC_TRY(factorSingular(a.all, wanted));
  Value scratch = node.getInput("a");
  return Values{scratch, a.restore(factors.values, minimum(a.rows, a.columns)),
                hasVectors ? a.restore(*factors.left) : scratch,
                hasVectors ? a.restore(getAdjoint(*factors.right)) : scratch,
                a.getSuccess()};
}

//===----------------------------------------------------------------------===//
// Registration
//===----------------------------------------------------------------------===//

/// The custom calls of a routine for the four types. That for complex numbers
/// may have a name of its own.
static std::string nameRoutines(StringRef library, StringRef real,
                                StringRef complex, StringRef suffix) {
  SmallVector<std::string> names;
  for (StringRef type : {"s", "d", "c", "z"})
    names.push_back(("@" + library + "_" + type +
                     (type == "s" || type == "d" ? real : complex) + suffix)
                        .str());
  return llvm::join(names, " ");
}

void legalize::registerHloLinearAlgebraOps(OpRegistry &registry) {
  HloRegistrar ops(registry);
  StringRef a = "a: T[2+]", ab = "a: T[2+], b: T[2+]";
  ops.add("cholesky", a, "T: {float complex}, lower: bool", lowerCholesky);
  ops.add("triangular_solve", ab,
          "T: {float complex}, left_side: bool, lower: bool, "
          "unit_diagonal: bool, transpose_a: (NO_TRANSPOSE TRANSPOSE ADJOINT)",
          lowerTriangularSolve);

  // Since 0.4.32 JAX has options as attributes. Before, they were operands,
  // followed by sizes that the tensors have anyway.
  StringRef type = "T: {f32 f64 complex}";
  auto addRoutine = [&](StringRef real, StringRef complex, StringRef inputs,
                        StringRef attrs, StringRef options,
                        const Lowering &lower) {
    ops.add(nameRoutines("lapack", real, complex, "_ffi"), inputs, type + attrs,
            lower);
    ops.add(nameRoutines("lapack", real, complex, ""),
            options + "dims: {i32}[0]..., " + inputs, type, lower);
  };
  StringRef lower = "const lower: {i32}[0], ";
  addRoutine("potrf", "potrf", a, ", uplo: int", lower, lowerCholesky);
  addRoutine("getrf", "getrf", a, "", "", lowerLu);
  addRoutine("geqrf", "geqrf", a, "", "", lowerQr);
  addRoutine("orgqr", "ungqr", "a: T[2+], tau: T[1+]", "", "",
             lowerReflectionProduct);
  addRoutine("syevd", "heevd", a, ", uplo: int, mode: int", lower, lowerEigen);
  addRoutine("gesdd", "gesdd", a, ", mode: int",
             "const full_matrices: {i32}[0], const compute_uv: {i32}[0], ",
             lowerSingular);
  ops.add(nameRoutines("lapack", "trsm", "trsm", "_ffi"),
          ab + ", alpha: T[0]...",
          type + ", side: int, uplo: int, trans_x: int, diag: int",
          lowerTriangularSolve);
  ops.add(nameRoutines("blas", "trsm", "trsm", ""),
          "const left_side: {i32}[0], " + lower +
              "const trans_x: {i32}[0], const unit_diagonal: {i32}[0], "
              "dims: {i32}[0]..., alpha: T[0], " +
              ab,
          type, lowerTriangularSolve);
}
