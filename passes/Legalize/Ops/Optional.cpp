//===- Optional.cpp - Optional values -------------------------------------===//

#include "Legalizer/Node.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

void legalize::registerOptionalOps(OpRegistry &) {}
