//===- Ragged.cpp - Ragged tensors ----------------------------------------===//

#include "Legalizer/Node.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

void legalize::registerRaggedOps(OpRegistry &) {}
