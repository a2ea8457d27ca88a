//===- Decomposition.cpp - Decompositions of matrices ---------------------===//

#include "Builders/Elimination.h"
#include "Builders/Householder.h"
#include "Builders/Spectra.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// A column of each matrix as a vector.
static Value restoreVectors(Expr columns, const Dims &batch) {
  Node &node = columns.getNode();
  return restoreBatch(
      {node, node.reshape(columns, columns.getDims().dropBack())}, batch);
}

/// For vectors that were not asked for, TensorFlow's kernels give a scalar.
static Value restoreIfAny(Node &node, std::optional<Expr> matrices,
                          const Dims &batch) {
  return matrices ? restoreBatch(*matrices, batch)
                  : node.splat(getDType(node.getInput(0)), {}, 0);
}

static Outputs lowerLu(Node &node) {
  Dims batch = getBatch(node);
  Expr x = XLAC_TRY(getSquareMatrices(node, batch));
  DType indexType = node.getType("output_idx_type");
  Dims rows = batch.join(node.getDim(x, rowAxis));
  if (getNumElements(x) == 0)
    return Values{restoreBatch(x, batch), node.splat(indexType, rows, 0)};
  LuFactors factors = XLAC_TRY(factorLu(x));
  checkInvertible(factors);
  return Values{restoreBatch(factors.packed, batch),
                node.reshape(factors.origins.to(indexType), rows)};
}

static Outputs lowerQr(Node &node) {
  Dims batch = getBatch(node);
  Expr x = flattenBatch(node, node.getInput(0), batch);
  Size count = node.getDim(x, rowAxis);
  if (!node.getBool("full_matrices"))
    count = minimum(count, node.getDim(x, columnAxis));
  QrFactors factors = XLAC_TRY(QrFactors::compute(x));
  return Values{restoreBatch(XLAC_TRY(factors.getQ(count)), batch),
                restoreBatch(factors.getR(count), batch)};
}

static Outputs lowerSvd(Node &node) {
  Dims batch = getBatch(node);
  Vectors wanted = !node.getBool("compute_uv")     ? Vectors::None
                   : node.getBool("full_matrices") ? Vectors::Full
                                                   : Vectors::Thin;
  SingularFactors factors = XLAC_TRY(
      factorSingular(flattenBatch(node, node.getInput(0), batch), wanted));
  return Values{restoreVectors(factors.values, batch),
                restoreIfAny(node, factors.left, batch),
                restoreIfAny(node, factors.right, batch)};
}

/// Reads only the lower triangle, and the real part of the diagonal.
static FailureOr<EigenFactors> factorInput(Node &node, Vectors wanted) {
  Expr x = XLAC_TRY(getSquareMatrices(node, getBatch(node)));
  Expr mirrored = getAdjoint(x);
  x = select(getDepthBelowDiagonal(x) >= 0, x, mirrored);
  // A single element is its own eigenvalue, whatever it is.
  Expr isSound = areFinite(x);
  Expr size(node, node.splatSize(DType::I64, isSound.getDims(),
                                 node.getDim(x, rowAxis)));
  node.checkAtRunTime(isSound | (size == 1), "a value is NaN or infinite");
  return factorSelfAdjoint(x, wanted);
}

static Outputs lowerEig(Node &node) {
  EigenFactors factors = XLAC_TRY(factorInput(
      node, node.getBool("compute_v") ? Vectors::Full : Vectors::None));
  Dims batch = getBatch(node);
  return Values{restoreVectors(factors.values, batch),
                restoreIfAny(node, factors.vectors, batch)};
}

/// The first version gives the values as a row above the vectors.
static Outputs lowerPackedEig(Node &node) {
  EigenFactors factors = XLAC_TRY(factorInput(node, Vectors::Full));
  Values parts = {getAdjoint(factors.values), *factors.vectors};
  return restoreBatch({node, node.concat(parts, rowAxis)}, getBatch(node));
}

void legalize::registerDecompositionOps(OpRegistry &ops) {
  StringRef input = "input: T[2+]", types = "T: {float complex}";
  StringRef full = ", full_matrices: bool = false";
  ops.addSized("Lu", input, types + ", output_idx_type: {index} = i32",
               lowerLu);
  ops.addSized("Qr", input, types + full, lowerQr);
  ops.addSized("Svd", input, types + ", compute_uv: bool = true" + full,
               lowerSvd);
  ops.addSized("SelfAdjointEigV2", input, types + ", compute_v: bool = true",
               lowerEig);
  ops.addSized("SelfAdjointEig", input, "T: {float}", lowerPackedEig);
}
