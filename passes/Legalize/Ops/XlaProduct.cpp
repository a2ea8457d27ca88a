//===- XlaProduct.cpp - XLA's products ------------------------------------===//

#include "Legalizer/Node.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

void legalize::registerXlaProductOps(OpRegistry &) {}
