//===- Decomposition.cpp - Decompositions of matrices ---------------------===//

#include "Legalizer/Node.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

void legalize::registerDecompositionOps(OpRegistry &) {}
