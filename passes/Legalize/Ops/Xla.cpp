//===- Xla.cpp - XLA's slices and windows ---------------------------------===//

#include "Legalizer/Node.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

void legalize::registerXlaOps(OpRegistry &) {}
