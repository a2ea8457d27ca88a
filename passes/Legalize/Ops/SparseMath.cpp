//===- SparseMath.cpp - Arithmetic on sparse tensors ----------------------===//

#include "Legalizer/Node.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

void legalize::registerSparseMathOps(OpRegistry &) {}
