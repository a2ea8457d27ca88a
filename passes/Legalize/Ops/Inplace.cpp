//===- Inplace.cpp - Updates of rows --------------------------------------===//

#include "Legalizer/Node.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

void legalize::registerInplaceOps(OpRegistry &) {}
